/* Trips that call routines too large to inline, allocate, loop until done, and contend in a critical section.
 * also on threads */
/* also to second order: b_d */
#include <math.h>
#include <stdlib.h>

enum { N = 30 };

static double power(double base, int n, const double *table)
{
    return n ? base * power(base, n - 1, table) : table[1];
}

static double root(double a, const double *x, int i)
{
    double *r = malloc(2 * sizeof *r);
    r[0] = a;
    r[1] = x[i % 8];
    for (int k = 0; k < 2 + i % 3; k++)
        r[0] = 0.5 * (r[0] + r[1] / r[0]);
    double result = r[0] * x[(i * i) % 8];
    free(r);
    return result;
}

void top(const double *x, double *y)
{
    double u[N], best = -1, sum = 0, scale = x[2] * x[3];
#pragma omp parallel for schedule(dynamic, 2)
    for (int i = 0; i < N; i++) // explains: runs on threads
        u[i] = root(scale, x, i);
#pragma omp parallel for
    for (int i = 0; i < N; i++) { // explains: runs on one thread
#pragma omp critical
        if (u[i] + 0.01 * i > best)
            best = u[i] + 0.01 * i;
    }
#pragma omp parallel for
    for (int i = 0; i < N; i++) // explains: runs on threads
        u[i * 7 % N] *= sin(u[i * 7 % N] + x[i % 3]);
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++)
        sum += power(u[i], i % 3, x);
    y[0] = best;
    y[1] = sum;
    y[2] = u[4];
    y[3] = scale;
}
