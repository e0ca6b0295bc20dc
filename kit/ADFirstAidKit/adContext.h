/* Checks derivatives by condensing them to one number, with a fixed sequence of weights.
 *
 * A tangent is run twice. With DBAD_PHASE=1 in the environment its inputs are moved by a step along the
 * weights, and with 2 they are not. The difference of the two condensed results, over the step, should be
 * near the condensed tangent, and that should equal the condensed adjoint.
 *
 * `name` is for the reader of the call. Each routine has a twin for Fortran.
 */
#ifndef ADCONTEXT_LOADED
#define ADCONTEXT_LOADED

#ifdef __cplusplus
extern "C" {
#endif

/* Declares the routines for one mode and type: initNAME gives a variable its weights, and concludeNAME adds
 * it to the sums. A tangent starts from its independents, and an adjoint from its dependents. */
#define ADCONTEXT_ROUTINES(MODE, NAME, Type)                                                                 \
    void adContext##MODE##_init##NAME(const char *name, Type *value, Type *derivative);                      \
    void adContext##MODE##_init##NAME##Array(const char *name, Type *values, Type *derivatives, int count);  \
    void adContext##MODE##_conclude##NAME(const char *name, Type value, Type derivative);                    \
    void adContext##MODE##_conclude##NAME##Array(const char *name, const Type *values,                       \
                                                 const Type *derivatives, int count)

void adContextTgt_init(double step, double seed);
ADCONTEXT_ROUTINES(Tgt, Real4, float);
ADCONTEXT_ROUTINES(Tgt, Real8, double);
void adContextTgt_startConclude(void);
void adContextTgt_conclude(void);

void adContextAdj_init(double seed);
ADCONTEXT_ROUTINES(Adj, Real4, float);
ADCONTEXT_ROUTINES(Adj, Real8, double);
void adContextAdj_startConclude(void);
void adContextAdj_conclude(void);

#if !defined(__cplusplus) && !defined(__STDC_NO_COMPLEX__) && !defined(_MSC_VER)
#define ADCONTEXT_HAS_COMPLEX 1
ADCONTEXT_ROUTINES(Tgt, Complex16, double _Complex);
ADCONTEXT_ROUTINES(Adj, Complex16, double _Complex);
#endif

#ifdef __cplusplus
}
#endif

#endif
