/* The area of a surface over a grid, with two triangles in each cell.
 *
 * matrix: sparse hessian
 * sizes: 1 100 10 1
 * sizes: 1 1000 25 1
 * sizes: 1 100000 250 1
 */
#include "kernel.h"

void kernel(SIZES const double *data, const real *x, real *y)
{
    int height = n / width;
    real area = 0;
    for (int row = 0; row < height - 1; row++)
        for (int i = row * width; i < (row + 1) * width - 1; i++) {
            real south = x[i + 1] - x[i], north = x[i + width + 1] - x[i + width];
            real west = x[i + width] - x[i], east = x[i + width + 1] - x[i + 1];
            area += sqrt(1 + south * south + west * west) + sqrt(1 + north * north + east * east);
        }
    y[0] = data[0] * area;
}
