/* The residuals of a sum of decaying exponentials, whose amplitudes and rates are fitted to samples. Tall.
 *
 * matrix: dense jacobian
 * sizes: 20 2 0 20
 * sizes: 50 10 0 50
 * sizes: 200 100 0 200
 */
#include "kernel.h"

void kernel(SIZES const double *data, const real *x, real *y)
{
    for (int i = 0; i < m; i++) {
        double time = 4.0 * i / m;
        real sum = -data[i];
        for (int k = 0; k < n / 2; k++)
            sum += x[2 * k] * exp(-time * x[2 * k + 1]);
        y[i] = sum;
    }
}
