/* An Asian option under local volatility, by Monte Carlo. n = paths, dates. p = the noise; x = volatilities.
 * sizes: 2000 20 100 20
 * sizes: 1000000 100 10000 100
 */
#include <math.h>

void kernel(const int *n, const double *p, const double *x, double *y)
{
    int paths = n[0], dates = n[1];
    double step = 1.0 / dates, total = 0;
    for (int path = 0; path < paths; path++) {
        double price = 1, mean = 0;
        for (int t = 0; t < dates; t++) {
            double volatility = (0.3 + 0.2 * x[t]) / (0.5 + 0.5 * price);
            double noise = 3.46 * (p[path * dates + t] - 0.5);
            price *= exp(volatility * (sqrt(step) * noise - 0.5 * volatility * step));
            mean += price * step;
        }
        if (mean > 1)
            total += mean - 1;
    }
    *y = total / paths;
}
