/* Bratu's model of ignition, with five points on a grid whose border is held at zero.
 *
 * matrix: sparse jacobian
 * sizes: 100 100 10 1
 * sizes: 1000 1000 25 1
 * sizes: 100000 100000 250 1
 */
#include "kernel.h"

void kernel(SIZES const double *data, const real *x, real *y)
{
    int height = n / width;
    for (int i = 0; i < n; i++)
        y[i] = x[i];
    for (int row = 1; row < height - 1; row++)
        for (int i = row * width + 1; i < (row + 1) * width - 1; i++)
            y[i] = 4 * x[i] - x[i - 1] - x[i + 1] - x[i - width] - x[i + width] - data[0] * exp(x[i]);
}
