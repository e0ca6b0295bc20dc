/* The adjoint of a scalar that fills short rows is a sum against the order of memory. */
#include <math.h>

void top(const double *x, double *y)
{
    double table[6][4];
    double fill = x[7] * x[6];
    for (int j = 0; j < 6; j++)
        for (int i = 0; i < 4; i++)
            table[j][i] = fill;
    for (int i = 0; i < 4; i++) {
        y[i] = x[i];
        for (int j = 0; j < 6; j++)
            y[i] = sin(y[i] + x[j]) * table[j][i];
    }
}
