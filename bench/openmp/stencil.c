/* Nonlinear diffusion on a square, in time. `x` has `*size` elements, and the cost goes to `y[0]`. */
#include <math.h>
#include <stdlib.h>

enum { STEPS = 20 };

static void step(int n, const double *u, double *v)
{
#pragma omp parallel for
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++) {
            double here = u[i * n + j];
            double around = u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1] + u[i * n + j + 1];
            v[i * n + j] = here + 0.1 * (around - 4 * here) / sqrt(1 + here * here);
        }
}

void kernel(const int *size, const double *x, double *y)
{
    int n = (int)sqrt(*size);
    double *u = malloc(sizeof *u * (size_t)(n * n)), *v = malloc(sizeof *v * (size_t)(n * n)), cost = 0;
#pragma omp parallel for
    for (int i = 0; i < n * n; i++)
        u[i] = v[i] = x[i];
    for (int time = 0; time < STEPS; time++) {
        step(n, u, v);
        step(n, v, u);
    }
#pragma omp parallel for reduction(+ : cost)
    for (int i = 0; i < n * n; i++)
        cost += u[i] * u[i];
    y[0] = cost;
    free(u);
    free(v);
}
