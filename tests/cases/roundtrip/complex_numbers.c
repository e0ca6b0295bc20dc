/* Complex arithmetic, through the type-generic names too. */
/* also as C++ */
#include <stdio.h>
#include <tgmath.h>

static const double complex unit = 0.6 + 0.8 * I;

static void show(double complex z)
{
    printf("%.6g %.6g\n", creal(z), cimag(z));
}

int main(void)
{
    double x = 0.5;
    float narrow = 0.1f;
    int exponent;
    double complex z = x + 2 * I, w;
    float complex f = z;
    __real__ w = 3;
    __imag__ w = -1;
    __imag__ w *= 2;
    double *part = &__imag__ z;
    *part += 1;
    z *= x;
    z /= unit;
    x += w;
    show(z);
    show(-w * f + x);
    show(sin(z) + pow(z, 2) + conj(w) + csqrtf(f));
    printf("%.6g %.6g %.17g %.17g\n", fabs(z), carg(w), sqrt(narrow), sqrt((double)narrow));
    printf("%g %g %d %d\n", cimag(x), frexp(x, &exponent), z == x, !w);
    return 0;
}
