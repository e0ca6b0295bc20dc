/* Where a car ends up, from its throttle and steering at each step. Wide.
 *
 * matrix: dense jacobian
 * sizes: 4 2 0 2
 * sizes: 4 10 0 2
 * sizes: 4 100 0 2
 * sizes: 4 1000 0 2
 */
#include "kernel.h"

void kernel(SIZES const double *data, const real *x, real *y)
{
    double step = 4.0 / n, drag = data[1];
    real east = 0, north = 0, heading = 0, speed = data[0];
    for (int k = 0; k < n / 2; k++) {
        speed += step * (x[2 * k] - drag * speed * speed);
        heading += step * speed * x[2 * k + 1];
        east += step * speed * cos(heading);
        north += step * speed * sin(heading);
    }
    y[0] = east;
    y[1] = north;
    y[2] = heading;
    y[3] = speed;
}
