/* The loss of a logistic regression, with a penalty on the weights.
 *
 * matrix: dense hessian
 * sizes: 1 2 16 32
 * sizes: 1 10 16 160
 * sizes: 1 100 16 1600
 * sizes: 1 1000 16 16000
 */
#include "kernel.h"

void kernel(SIZES const double *data, const real *x, real *y)
{
    real loss = 0;
    for (int sample = 0; sample < width; sample++) {
        real margin = 0;
        for (int k = 0; k < n; k++)
            margin += data[sample * n + k] * x[k];
        loss += log(1 + exp(-margin / n));
    }
    for (int k = 0; k < n; k++)
        loss += 0.001 * x[k] * x[k];
    y[0] = loss;
}
