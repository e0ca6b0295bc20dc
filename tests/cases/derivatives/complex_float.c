/* Single-precision complex numbers mixed with reals. tolerance: 2e-3 */
#include <complex.h>
#include <math.h>

void top(const double *x, double *y)
{
    float complex a = x[0] + I * x[1], b = (float)x[2] + (float)x[3] * I;
    a *= b;
    a /= (float)x[4];
    b = cexpf(b) + csqrtf(b) - 1;
    b += x[5];
    double complex c = a + b;
    y[0] = crealf(a);
    y[1] = cimagf(b) * cabsf(a);
    y[2] = cargf(b + 9) * x[6];
    y[3] = cimag(c * c) * x[7];
}
