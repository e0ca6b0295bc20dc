/* Every function of complex.h, parts as places, and complex arrays read as reals. */
#include <complex.h>
#include <math.h>

static void twiddle(double complex *z, int n)
{
    for (int i = 0; i < n; i++)
        z[i] *= cexp(-I * z[(i + 1) % n] / 4);
}

void top(const double *x, double *y)
{
    double complex a = __builtin_complex(x[0], x[1]), b = x[2] - I * x[3];
    double complex s =
        csqrt(a) + clog(b) * cpow(a, b) + csin(a) / ccos(b) + ctan(a) + csinh(b) * ccosh(a) + ctanh(b);
    s += casin(a) * cacos(b) + catan(a) + casinh(b) - cacosh(a) * catanh(b) + cproj(a) * conj(b) +
         cpow(a, 2) + 2 / a;
    y[0] = creal(s) * carg(a);
    y[1] = cimag(s) + cabs(b);
    double complex z[2] = {a, x[4]};
    twiddle(z, 2);
    double *parts = (double *)z;
    parts[1] *= x[5];
    long double complex l = z[0] * x[6];
    l = cexpl(l / 8) * csqrtl(l + 9) / (x[7] + I);
    y[2] = creall(l) + parts[3];
    y[3] = (double)(l * l) + cabsl(l);
}
