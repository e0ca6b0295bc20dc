/* Holds SECOND, a derivative of FIRST, against differences of FIRST, which is a derivative of a case's `top`.
 * Both `x` and the seed vary. FIRST_IS_REVERSE and SECOND_IS_REVERSE give the modes, and FIRST_ROW and
 * SECOND_ROW the numbers of directions. The argument is the tolerance. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef FIRST
#define FIRST top_b
#define SECOND top_b_d
#define FIRST_IS_REVERSE 1
#define SECOND_IS_REVERSE 0
#define FIRST_ROW 1
#define SECOND_ROW 1
#endif

enum { INPUTS = 8, OUTPUTS = 4, POINTS = 8, FEWEST_SMOOTH_POINTS = 2, TOO_ROUGH = 3 };
/* Where each argument of FIRST starts, in one vector that holds them all. */
enum {
    X = 0,
    XS = X + INPUTS,
    Y = XS + INPUTS * FIRST_ROW,
    YS = Y + OUTPUTS,
    ALL = YS + OUTPUTS * FIRST_ROW
};

#ifdef FORTRAN
typedef const int *Count;
#define COUNT(count) (&(int){count})
#else
typedef int Count;
#define COUNT(count) (count)
#endif

#if FIRST_ROW > 1
#define FIRST_COUNT(what) , what
#else
#define FIRST_COUNT(what)
#endif
#if SECOND_ROW > 1
#define SECOND_COUNT(what) , what
#else
#define SECOND_COUNT(what)
#endif

void FIRST(double *, double *, double *, double *FIRST_COUNT(Count));
void SECOND(double *, double *, double *, double *, double *, double *, double *,
            double *FIRST_COUNT(Count) SECOND_COUNT(Count));

static int is_seed(int i)
{
    return FIRST_IS_REVERSE ? i >= YS : i >= XS && i < Y;
}

static int is_result(int i)
{
    return FIRST_IS_REVERSE ? i >= XS && i < Y : i >= YS;
}

static double uniform(double lowest, double highest)
{
    static unsigned long long state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return lowest + ((highest - lowest) * ldexp((double)(state >> 11), -53));
}

static double weighted_first(const double *point, const double *direction, double step, const double *weights)
{
    double v[ALL], sum = 0;
    for (int i = 0; i < ALL; i++)
        v[i] = point[i] + step * direction[i];
    FIRST(v + X, v + XS, v + Y, v + YS FIRST_COUNT(COUNT(FIRST_ROW)));
    for (int i = 0; i < ALL; i++)
        sum += is_result(i) ? weights[i] * v[i] : 0;
    return sum;
}

static double difference(const double *point, const double *direction, double step, const double *weights)
{
    return (weighted_first(point, direction, step, weights) -
            weighted_first(point, direction, -step, weights)) /
           (2 * step);
}

static double weighted_second(const double *point, const double *direction, const double *weights)
{
    const double *before = SECOND_IS_REVERSE ? weights : direction;
    const double *after = SECOND_IS_REVERSE ? direction : weights;
    double v[ALL], d[ALL][SECOND_ROW], sum = 0;
    memcpy(v, point, sizeof v);
    for (int i = 0; i < ALL; i++)
        for (int k = 0; k < SECOND_ROW; k++)
            d[i][k] = before[i] * (SECOND_ROW - k);
    SECOND(v + X, d[X], v + XS, d[XS], v + Y, d[Y], v + YS,
           d[YS] FIRST_COUNT(COUNT(FIRST_ROW)) SECOND_COUNT(COUNT(SECOND_ROW)));
    for (int i = 0; i < ALL; i++)
        sum += after[i] != 0 ? after[i] * d[i][SECOND_ROW - 1] : 0;
    return sum;
}

int main(int argc, char **argv)
{
    double tolerance = strtod(argv[argc - 1], NULL), step = tolerance < 1e-4 ? 1e-5 : 1e-2;
    int smooth = 0;
    for (int trial = 0; trial < POINTS; trial++) {
        double point[ALL], direction[ALL], weights[ALL];
        for (int i = 0; i < ALL; i++) {
            /* A seed of zero still has a slope, which a shortcut for zeros would lose. */
            point[i] = i < XS ? uniform(0.27, 1.73) : is_seed(i) && trial % 4 ? uniform(-1, 1) : 0;
            direction[i] = i < XS || is_seed(i) ? uniform(-1, 1) : 0;
            weights[i] = is_result(i) ? uniform(-1, 1) : 0;
        }
        double wanted = difference(point, direction, step / 2, weights);
        double allowed = tolerance * (1 + fabs(wanted));
        if (!(fabs(difference(point, direction, step, weights) - wanted) <= allowed))
            continue;
        smooth++;
        double got = weighted_second(point, direction, weights);
        if (!(fabs(got - wanted) <= 8 * allowed)) {
            fprintf(stderr, "at point %d, the second derivative is %.17g, not %.17g\n", trial, got, wanted);
            return EXIT_FAILURE;
        }
    }
    if (smooth < FEWEST_SMOOTH_POINTS)
        fputs("the first derivative is not smooth enough to judge\n", stderr);
    return smooth < FEWEST_SMOOTH_POINTS ? TOO_ROUGH : EXIT_SUCCESS;
}
