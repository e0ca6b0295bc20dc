/* The same functions in float. tolerance: 5e-3 */
#define _GNU_SOURCE
#include <math.h>

void top(const double *x, double *y)
{
    float a = x[0], b = x[1] + 1, c = x[2], u = x[3] / 4, s, k;
    int e;
    y[0] = sqrtf(a) + cbrtf(-b) + powf(a, b) + hypotf(a, c) + expf(a) + exp2f(b) + exp10f(u) + expm1f(c) +
           logf(a) + log2f(b) + log10f(c) + log1pf(a);
    y[1] = sinf(a) + cosf(b) + tanf(u) + asinf(u) + 2 * acosf(u) + atanf(c) + atan2f(a, -b) + sinhf(a) +
           coshf(b) + tanhf(c) + asinhf(a) + acoshf(1 + b) + atanhf(u);
    y[2] = erff(a) + erfcf(b) + lgammaf(c + 1) + tgammaf(b) + j0f(a) + j1f(b) + jnf(3, c) + y0f(b) + y1f(b) +
           ynf(2, c + 2);
    sincosf(c, &s, &k);
    y[3] = fabsf(-a) + fminf(a, 9) + fmaxf(0, c) + fdimf(b, u) + fmaf(a, b, c) + fmodf(5 + u, 4 + u / 2) +
           remainderf(9 + u, 8) + copysignf(a, -b) + ldexpf(a, 2) + scalblnf(c, 1) + s + 2 * k +
           frexpf(4 + u, &e) + modff(2 + u, &s);
}
