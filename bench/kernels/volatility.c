/* The likelihood of a GARCH model for several series. n = days, series. p = returns; x = parameters.
 * sizes: 2000 12 500 4
 * sizes: 1000000 600 5000 200
 */
#include <math.h>

void kernel(const int *n, const double *p, const double *x, double *y)
{
    *y = 0;
    for (int series = 0; series < n[1]; series++) {
        const double *returns = p + series * n[0], *own = x + 3 * series;
        double variance = 0.1;
        for (int day = 0; day < n[0]; day++) {
            double shock = returns[day] - 0.5;
            *y += log(variance) + shock * shock / variance;
            variance = 0.01 + 0.02 * own[0] + 0.2 * own[1] * shock * shock + 0.7 * own[2] * variance;
        }
    }
}
