/* Calls of libm that a matrix's tangent may make before their loop, beside some that it may not.
 * also as a matrix
 * also as a Hessian */
#include <math.h>

enum { LONG = 150 }; /* more than two stretches */

void top(const double *x, double *y)
{
    double w[LONG], sum = 0, carried = x[0];
    for (int i = 0; i < LONG; i++) {
        double angle = x[i % 8] + 0.01 * i;
        w[i] = sin(angle) * cos(angle);
        if (i % 3 == 0)
            angle = x[1];
        sum += exp(-angle);
        carried = 0.5 * cos(carried) + 0.001 * log(x[(i + 1) % 8]);
    }
    y[0] = sum / LONG;
    y[1] = carried;
    for (int i = 1; i < LONG; i++)
        w[i] += 0.5 * sin(w[i - 1]);
    y[2] = w[LONG - 1] + w[64];
    y[3] = 0;
    for (int i = 3; i < LONG + 10; i++)
        y[3] += i < LONG ? 0.01 * exp(w[i]) : 0.01 * tanh(x[i % 8]);
}
