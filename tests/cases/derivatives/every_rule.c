/* Every function of math.h that has a rule, in double and long double. */
/* also to second order: d_d b_d */
#define _GNU_SOURCE
#include <math.h>
#define TERMS(T, S)                                                                                          \
    static void terms##S(T a, T b, T c, double *y)                                                           \
    {                                                                                                        \
        T u = a / 2, whole, s, k;                                                                            \
        int e;                                                                                               \
        y[0] += sqrt##S(a) + cbrt##S(-b) + pow##S(a, b) + hypot##S(a, c) + exp##S(a) + exp2##S(b) +          \
                exp10##S(u) + expm1##S(c) + log##S(a) + log2##S(b) + log10##S(c) + log1p##S(a) - a / b;      \
        y[1] += sin##S(a) + cos##S(b) + tan##S(u) + asin##S(u) + 2 * acos##S(u) + atan##S(c) +               \
                atan2##S(a, -b) + sinh##S(a) + cosh##S(b) + tanh##S(c) + asinh##S(a) + acosh##S(1 + b) +     \
                atanh##S(u);                                                                                 \
        y[2] += erf##S(a) + erfc##S(b) + lgamma##S(c) + tgamma##S(a) + lgamma##S(-u / 2) + j0##S(a) +        \
                j1##S(b) + jn##S(3, c) + y0##S(a) + y1##S(b) + yn##S(2, c + 1) + lgamma##S##_r(b, &e);       \
        y[3] += fabs##S(a - 1) + fmin##S(a, b) + 2 * fmax##S(b, c) + fdim##S(a, c) + fma##S(a, b, c) +       \
                fmod##S(5 * a, b) + remainder##S(7 * b, c) + copysign##S(a, b - 1) + ldexp##S(a, 2) +        \
                scalbn##S(b, -1) + scalbln##S(c, 3) + nextafter##S(a, b) + nexttoward##S(b, c);              \
        y[3] += a * (floor##S(b) + ceil##S(b) + trunc##S(c) + round##S(c) + rint##S(b) + nearbyint##S(c) +   \
                     logb##S(b) + ilogb##S(c) + lround##S(b) + llround##S(b) + lrint##S(c) + llrint##S(c));  \
        sincos##S(c, &s, &k);                                                                                \
        y[0] += s + 2 * k;                                                                                   \
        y[1] += frexp##S(5 * a, &e);                                                                         \
        y[1] += e * b;                                                                                       \
        y[2] += modf##S(3 * b, &whole);                                                                      \
        y[2] += whole * c;                                                                                   \
        y[3] += remquo##S(4 * c, a, &e);                                                                     \
    }
TERMS(double, )
TERMS(long double, l)

void top(const double *x, double *y)
{
    y[0] = y[1] = y[2] = y[3] = 0;
    terms(x[0], x[1], x[2], y);
    termsl(x[3], x[4], x[5], y);
    y[0] *= x[6] * x[7];
}
