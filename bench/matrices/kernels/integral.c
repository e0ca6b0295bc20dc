/* A nonlinear integral equation, whose Green's function takes a running sum from each end. Square.
 *
 * matrix: dense jacobian
 * sizes: 2 2 0 2
 * sizes: 10 10 0 10
 * sizes: 100 100 0 100
 * sizes: 1000 1000 0 1000
 */
#include "kernel.h"

void kernel(SIZES const double *data, const real *x, real *y)
{
    double step = 1.0 / (n + 1);
    real below = 0, above = 0;
    for (int i = 0; i < n; i++) {
        double at = (i + 1) * step;
        real shifted = x[i] + data[i];
        below += at * (shifted * shifted * shifted);
        y[i] = x[i] + step / 2 * (1 - at) * below;
    }
    for (int i = n - 1; i >= 0; i--) {
        double at = (i + 1) * step;
        real shifted = x[i] + data[i];
        y[i] += step / 2 * at * above;
        above += (1 - at) * (shifted * shifted * shifted);
    }
}
