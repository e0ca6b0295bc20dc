/* The Lennard-Jones energy of atoms in a plane, each displaced from its place in a row.
 *
 * matrix: dense hessian
 * sizes: 1 4 0 1
 * sizes: 1 10 0 1
 * sizes: 1 100 0 1
 */
#include "kernel.h"

void kernel(SIZES const double *data, const real *x, real *y)
{
    real energy = 0;
    for (int i = 1; i < n / 2; i++)
        for (int k = 0; k < i; k++) {
            real along = x[2 * i] - x[2 * k] + 2.0 * (i - k), across = x[2 * i + 1] - x[2 * k + 1];
            real inverse = 1 / (along * along + across * across), sixth = inverse * inverse * inverse;
            energy += sixth * (sixth - 1);
        }
    y[0] = data[0] * energy;
}
