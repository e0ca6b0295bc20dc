/* Infinite slopes that meet zero derivatives, and powers of zero and of negative numbers. */
#include <math.h>

void top(const double *x, double *y)
{
    double zero = x[0] - x[0];
    double unused = sqrt(zero);
    y[0] = x[1] > 2 ? unused : x[1] * x[2];
    y[1] = pow(zero, 2) + pow(-x[3], 2);
    y[2] = pow(x[4] - 2, 3);
    y[3] = x[5] < 0 ? log(x[5] - 2) : x[6] * x[7];
}
