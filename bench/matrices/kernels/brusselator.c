/* Two chemicals that react and diffuse along a tube, and vanish beyond its ends. Banded.
 *
 * matrix: sparse jacobian
 * sizes: 100 100 0 2
 * sizes: 1000 1000 0 2
 * sizes: 100000 100000 0 2
 */
#include "kernel.h"

void kernel(SIZES const double *data, const real *x, real *y)
{
    for (int i = 0; i < n; i += 2) {
        real u = x[i], v = x[i + 1], reaction = u * u * v;
        real u_around = 0, v_around = 0;
        if (i > 0) {
            u_around += x[i - 2];
            v_around += x[i - 1];
        }
        if (i + 2 < n) {
            u_around += x[i + 2];
            v_around += x[i + 3];
        }
        y[i] = 1 + reaction - 4 * u + data[0] * (u_around - 2 * u);
        y[i + 1] = 3 * u - reaction + data[1] * (v_around - 2 * v);
    }
}
