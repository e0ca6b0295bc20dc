/* Fourth-order Runge-Kutta on a chain u[i]' = x[i] u[i-1]. n = equations, steps. x = the rates.
   sizes: 1000 1000 1000 100
   sizes: 100000 100000 100000 100 */
#include <stdlib.h>

static void slope(int size, const double *rate, const double *u, double *out)
{
    out[0] = rate[0];
    for (int i = 1; i < size; i++)
        out[i] = rate[i] * u[i - 1];
}

void kernel(const int *n, const double *__restrict p, const double *__restrict x, double *__restrict y)
{
    int size = n[0], steps = n[1];
    double h = 2.0 / steps;
    double *u = (double *)malloc(sizeof(double) * size);
    double *trial = (double *)malloc(sizeof(double) * size);
    double *k1 = (double *)malloc(sizeof(double) * size);
    double *k2 = (double *)malloc(sizeof(double) * size);
    double *k3 = (double *)malloc(sizeof(double) * size);
    double *k4 = (double *)malloc(sizeof(double) * size);

    for (int i = 0; i < size; i++)
        u[i] = p[i];
    for (int t = 0; t < steps; t++) {
        slope(size, x, u, k1);
        for (int i = 0; i < size; i++)
            trial[i] = u[i] + 0.5 * h * k1[i];
        slope(size, x, trial, k2);
        for (int i = 0; i < size; i++)
            trial[i] = u[i] + 0.5 * h * k2[i];
        slope(size, x, trial, k3);
        for (int i = 0; i < size; i++)
            trial[i] = u[i] + h * k3[i];
        slope(size, x, trial, k4);
        for (int i = 0; i < size; i++)
            u[i] += h / 6 * (k1[i] + 2 * k2[i] + 2 * k3[i] + k4[i]);
    }
    double total = 0;
    for (int i = 0; i < size; i++)
        total += u[i] * u[i];
    y[0] = total;

    free(u);
    free(trial);
    free(k1);
    free(k2);
    free(k3);
    free(k4);
}
