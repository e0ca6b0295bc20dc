/* A cap on interest rates, by Monte Carlo. n = paths, maturities. p = the draws; x = rates and volatilities.
 * sizes: 1000 20 100 10
 * sizes: 80000 80 2000 40
 */
#include <math.h>
#include <stdlib.h>

static void evolve(int count, const double *volatility, const double *draws, double *rate)
{
    for (int t = 0; t < count; t++) {
        double shock = 1.73 * (draws[t] - 0.5), drift = 0;
        for (int i = t + 1; i < count; i++) {
            double sigma = 0.2 + 0.1 * volatility[i - t - 1];
            drift += 0.25 * sigma * rate[i] / (1 + 0.25 * rate[i]);
            rate[i] *= exp(0.25 * sigma * (drift - sigma / 2) + sigma * shock);
        }
    }
}

void kernel(const int *n, const double *p, const double *x, double *y)
{
    int count = n[1];
    double *rate = malloc(count * sizeof(double));
    double total = 0;
    for (int path = 0; path < n[0]; path++) {
        for (int i = 0; i < count; i++)
            rate[i] = 0.05 + 0.02 * x[i];
        evolve(count, x + count, p + path * count, rate);
        double discount = 1;
        for (int i = 0; i < count; i++) {
            discount /= 1 + 0.25 * rate[i];
            total += discount * fmax(rate[i] - 0.05, 0);
        }
    }
    *y = total / n[0];
    free(rate);
}
