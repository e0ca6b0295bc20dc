/* The energy of an elastic rod that bends and stretches under a load. Banded.
 *
 * matrix: sparse hessian
 * sizes: 1 100 0 100
 * sizes: 1 1000 0 1000
 * sizes: 1 100000 0 100000
 */
#include "kernel.h"

void kernel(SIZES const double *data, const real *x, real *y)
{
    real energy = 0;
    for (int i = 1; i < n - 1; i++) {
        real slope = (x[i + 1] - x[i - 1]) / 2, bend = x[i + 1] - 2 * x[i] + x[i - 1];
        energy += bend * bend / (1 + slope * slope) + slope * slope - data[i] * x[i];
    }
    y[0] = energy;
}
