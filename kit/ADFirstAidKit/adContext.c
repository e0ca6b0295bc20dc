#include "adContext.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef ADCONTEXT_ENTRY
#define ADCONTEXT_ENTRY void
#endif

static struct {
    double seed, fraction;
    double step; /* 0 unless the inputs are moved */
    double result, derivative;
} check;

static double next_weight(void)
{
    check.fraction += check.seed;
    check.fraction -= (double)(long long)check.fraction;
    return 1 + check.fraction;
}

/* clang-format off */
#define PARTS(Real) \
    static void start_##Real(Real *values, Real *derivatives, long long count) \
    { \
        for (long long i = 0; i < count; i++) { \
            derivatives[i] = (Real)next_weight(); \
            if (check.step != 0) \
                values[i] += (Real)(check.step * derivatives[i]); \
        } \
    } \
    static void add_##Real(const Real *values, const Real *derivatives, long long count) \
    { \
        for (long long i = 0; i < count; i++) { \
            double weight = (Real)next_weight(); \
            check.result += values ? weight * values[i] : 0; \
            check.derivative += weight * derivatives[i]; \
        } \
    }

PARTS(float)
PARTS(double)

/* A `Type` is `parts` of `Real`. An adjoint leaves its values unspecified, so they are read only if `reads`. */
#define ROUTINES(MODE, mode, reads, NAME, lower, Type, Real, parts) \
    ADCONTEXT_ENTRY adContext##MODE##_init##NAME##Array(const char *name, Type *values, Type *derivatives, int count) \
    { (void)name; start_##Real((Real *)values, (Real *)derivatives, (long long)count * parts); } \
    ADCONTEXT_ENTRY adContext##MODE##_conclude##NAME##Array(const char *name, const Type *values, const Type *derivatives, int count) \
    { (void)name; add_##Real(reads ? (const Real *)values : NULL, (const Real *)derivatives, (long long)count * parts); } \
    ADCONTEXT_ENTRY adContext##MODE##_init##NAME(const char *name, Type *value, Type *derivative) \
    { adContext##MODE##_init##NAME##Array(name, value, derivative, 1); } \
    ADCONTEXT_ENTRY adContext##MODE##_conclude##NAME(const char *name, Type value, Type derivative) \
    { adContext##MODE##_conclude##NAME##Array(name, &value, &derivative, 1); } \
    ADCONTEXT_ENTRY adcontext##mode##_init##lower##_(const char *name, Type *value, Type *derivative) \
    { adContext##MODE##_init##NAME(name, value, derivative); } \
    ADCONTEXT_ENTRY adcontext##mode##_init##lower##array_(const char *name, Type *values, Type *derivatives, const int *count) \
    { adContext##MODE##_init##NAME##Array(name, values, derivatives, *count); } \
    ADCONTEXT_ENTRY adcontext##mode##_conclude##lower##_(const char *name, const Type *value, const Type *derivative) \
    { adContext##MODE##_conclude##NAME##Array(name, value, derivative, 1); } \
    ADCONTEXT_ENTRY adcontext##mode##_conclude##lower##array_(const char *name, const Type *values, const Type *derivatives, const int *count) \
    { adContext##MODE##_conclude##NAME##Array(name, values, derivatives, *count); }
#define BOTH_MODES(...) ROUTINES(Tgt, tgt, 1, __VA_ARGS__) ROUTINES(Adj, adj, 0, __VA_ARGS__)

BOTH_MODES(Real4, real4, float, float, 1)
BOTH_MODES(Real8, real8, double, double, 1)
#ifdef ADCONTEXT_HAS_COMPLEX
BOTH_MODES(Complex16, complex16, double _Complex, double, 2)
#endif

ADCONTEXT_ENTRY adcontexttgt_init_(const double *step, const double *seed) { adContextTgt_init(*step, *seed); }
ADCONTEXT_ENTRY adcontexttgt_startconclude_(void) { adContextTgt_startConclude(); }
ADCONTEXT_ENTRY adcontexttgt_conclude_(void) { adContextTgt_conclude(); }
ADCONTEXT_ENTRY adcontextadj_init_(const double *seed) { adContextAdj_init(*seed); }
ADCONTEXT_ENTRY adcontextadj_startconclude_(void) { adContextAdj_startConclude(); }
ADCONTEXT_ENTRY adcontextadj_conclude_(void) { adContextAdj_conclude(); }
/* clang-format on */

ADCONTEXT_ENTRY adContextAdj_init(double seed)
{
    check.seed = seed;
    check.fraction = check.step = 0;
}

ADCONTEXT_ENTRY adContextTgt_init(double step, double seed)
{
    const char *phase = getenv("DBAD_PHASE");
    adContextAdj_init(seed);
    if (phase && strcmp(phase, "1") == 0)
        check.step = step;
    printf("Tangent check, with a seed of %g; the inputs are moved by %g\n", seed, check.step);
}

/* Each mode's outputs get the weights that the other's inputs have. */
ADCONTEXT_ENTRY adContextAdj_startConclude(void)
{
    check.fraction = check.result = check.derivative = 0;
}

ADCONTEXT_ENTRY adContextTgt_startConclude(void)
{
    adContextAdj_startConclude();
}

ADCONTEXT_ENTRY adContextTgt_conclude(void)
{
    printf("Condensed result: %24.16e\n", check.result);
    if (check.step == 0)
        printf("Condensed tangent: %24.16e\n", check.derivative);
    fflush(stdout);
}

ADCONTEXT_ENTRY adContextAdj_conclude(void)
{
    printf("Condensed adjoint: %24.16e\n", check.derivative);
    fflush(stdout);
}
