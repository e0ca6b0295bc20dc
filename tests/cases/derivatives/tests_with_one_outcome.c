/* Inlining and unrolling settle these tests, which must then not be left for the compiler to warn of. */
#include <stddef.h>

static double square(double a, double *slope)
{
    if (slope != NULL)
        *slope = 2 * a;
    if (slope)
        *slope += a;
    return a * a;
}

static double entry(const double *v, int i, int j)
{
    return i == j ? v[i] : v[i] * v[j];
}

void top(const double *x, double *y)
{
    int first = x[0] > 5;
    for (unsigned k = 0; k < 4; k++) {
        double slope, sum = square(x[k], &slope) * entry(x, first, first);
        for (unsigned j = 0; j < 3; j++)
            if (k >= j)
                sum += x[k - j] * x[j];
        y[k] = sum + slope * square(x[k + 4], NULL);
    }
}
