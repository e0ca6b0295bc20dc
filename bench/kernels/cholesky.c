/* The likelihood of a Gaussian process, by a factorisation in place. n = points. p = data; x = places.
 * sizes: 24 24 24
 * sizes: 400 400 400
 */
#include <math.h>
#include <stdlib.h>

static void factorise(int order, double *a)
{
    for (int i = 0; i < order; i++)
        for (int j = 0; j <= i; j++) {
            double sum = a[i * order + j];
            for (int k = 0; k < j; k++)
                sum -= a[i * order + k] * a[j * order + k];
            a[i * order + j] = i == j ? sqrt(sum) : sum / a[j * order + j];
        }
}

void kernel(const int *n, const double *p, const double *x, double *y)
{
    int order = n[0];
    double *a = malloc(order * order * sizeof(double));
    double *z = malloc(order * sizeof(double));
    for (int i = 0; i < order; i++) {
        for (int j = 0; j < i; j++)
            a[i * order + j] = exp(-8 * (x[i] - x[j]) * (x[i] - x[j]));
        a[i * order + i] = 1.1;
    }
    factorise(order, a);
    double total = 0;
    for (int i = 0; i < order; i++) {
        double sum = p[i];
        for (int k = 0; k < i; k++)
            sum -= a[i * order + k] * z[k];
        z[i] = sum / a[i * order + i];
        total += z[i] * z[i] / 2 + log(a[i * order + i]);
    }
    *y = total;
    free(a);
    free(z);
}
