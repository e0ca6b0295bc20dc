/* Loops that only add into sums, through functions that have vector forms. */
#include <math.h>

void top(const double *x, double *y)
{
    double exponentials = 0, waves = 0, squares = 0;
    for (int i = 0; i < 8; i++) {
        exponentials += exp(x[i]);
        waves += sin(x[i]) * cos(x[7 - i]);
        squares += x[i] * x[i];
    }
    y[0] = log(exponentials);
    y[1] = waves;
    y[2] = sqrt(squares);
    y[3] = waves / squares;
}
