/* The outputs serve as scratch and as another type, and the inputs lose their const. */
#include <string.h>

#include <complex.h>

static void twice(double *v, int n)
{
    for (int i = 0; i < n; i++)
        v[i] = 2 * v[i] * v[i];
}

static double peek(double *v)
{
    return v[0] * v[7];
}

void top(const double *x, double *y)
{
    memcpy(y, x, 4 * sizeof *y);
    twice(y, 4);
    double complex *z = (double complex *)y;
    z[0] *= z[1] + ((const double complex *)x)[2];
    __real__ z[1] *= x[6];
    y[3] += peek((double *)x);
    memmove(y, y + 1, 2 * sizeof *y);
    y[2] = 1;
    y[2] *= y[0];
}
