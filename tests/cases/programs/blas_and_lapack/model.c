#include "model.h"

#include <cblas.h>

#define real double
#define NAME(name) name##_double
#define BLAS(name) cblas_d##name
#define LAPACK(name) d##name##_
#include "calls.h"
#undef real
#undef NAME
#undef BLAS
#undef LAPACK

#define real float
#define NAME(name) name##_single
#define BLAS(name) cblas_s##name
#define LAPACK(name) s##name##_
#include "calls.h"

static double fixed(int i)
{
    return (i * 37 % 101 - 50.5) / 250;
}

/* Each operand is an array of its own, so that it can be passive. */
#define OPERANDS(type, call, alpha, beta, from_a, from_b, from_c, to_a)                                      \
    do {                                                                                                     \
        type a[ROOM], b[ROOM], c[ROOM];                                                                      \
        for (int i = 0; i < ROOM; i++) {                                                                     \
            a[i] = from_a;                                                                                   \
            b[i] = from_b;                                                                                   \
            c[i] = from_c;                                                                                   \
        }                                                                                                    \
        call(routine, options, n, alpha, beta, a, b, c);                                                     \
        for (int i = 0; i < ROOM; i++) {                                                                     \
            y[i] = to_a;                                                                                     \
            y[ROOM + i] = b[i];                                                                              \
            y[2 * ROOM + i] = c[i];                                                                          \
        }                                                                                                    \
    } while (0)

void model(int variant, int routine, int options, int n, const double *x, double *y)
{
    if (variant == EVERY_OPERAND)
        OPERANDS(double, call_double, 1 + x[LENGTH - 2], x[LENGTH - 1], x[i], x[ROOM + i], x[2 * ROOM + i],
                 a[i]);
    else if (variant == FIRST_OPERAND)
        OPERANDS(double, call_double, 1.5, 0, x[i], fixed(i), fixed(i + 1), 0);
    else if (variant == SECOND_OPERAND)
        OPERANDS(double, call_double, 1, 1, fixed(i), x[ROOM + i], fixed(i + 1), a[i]);
    else
        OPERANDS(float, call_single, 1 + x[LENGTH - 2], x[LENGTH - 1], x[i], x[ROOM + i], x[2 * ROOM + i],
                 a[i]);
}
