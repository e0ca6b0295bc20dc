/* Complex numbers that a routine reads as pairs of reals. Checked also in many directions. */
#include <complex.h>

static double weighted_squares(const void *numbers, int count)
{
    const double *parts = numbers;
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += parts[i] * parts[i] * (i + 1);
    return sum;
}

void top(const double *x, double *y)
{
    double complex z[4];
    for (int i = 0; i < 4; i++)
        z[i] = (x[2 * i] + I * x[2 * i + 1]) * (x[0] - I);
    for (int i = 0; i < 4; i++)
        y[i] = weighted_squares(z, 2 * i + 2);
}
