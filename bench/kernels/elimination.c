/* The logarithm of a determinant, by elimination in place. n = order. x = the matrix, less a large diagonal.
 * sizes: 0 400 20
 * sizes: 0 90000 300
 */
#include <math.h>
#include <stdlib.h>

void kernel(const int *n, const double *p, const double *x, double *y)
{
    (void)p;
    int order = n[0];
    double *a = malloc(order * order * sizeof(double));
    for (int i = 0; i < order * order; i++)
        a[i] = x[i];
    for (int i = 0; i < order; i++)
        a[i * order + i] += order;
    double total = 0;
    for (int k = 0; k < order; k++) {
        total += log(a[k * order + k]);
        for (int i = k + 1; i < order; i++) {
            double factor = a[i * order + k] / a[k * order + k];
            for (int j = k + 1; j < order; j++)
                a[i * order + j] -= factor * a[k * order + j];
        }
    }
    *y = total;
    free(a);
}
