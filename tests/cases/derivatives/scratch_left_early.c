/* A trip leaves the routine between filling a scratch array and reading it, and frees it on the way. */
#include <stdlib.h>
static volatile int size = 9;
static void release(double *block)
{
    free(block);
}
static double early(int n, const double *x)
{
    double sum = 0, *t = malloc(n * sizeof(double));
    for (int k = 0; k < n; k++) {
        for (int i = 0; i < n; i++)
            t[i] = x[i % 8] * x[k % 8];
        if (k == n - 2) {
            free(t);
            return sum;
        }
        for (int i = 0; i < n; i++)
            sum += t[i] * t[i];
    }
    free(t);
    return sum;
}
static double wrapped(int n, const double *x)
{
    double sum = 0, *t = malloc(n * sizeof(double));
    for (int k = 0; k < n; k++) {
        for (int i = 0; i < n; i++)
            t[i] = x[i % 8] * x[k % 8];
        for (int i = 0; i < n; i++)
            sum += t[i] * t[i];
        if (k == n - 2) {
            release(t);
            return sum;
        }
    }
    free(t);
    return sum;
}
static double leaves(int n, const double *x)
{
    double sum = 0, t[n];
    for (int k = 0; k < n; k++) {
        for (int i = 0; i < n; i++)
            t[i] = x[i % 8] * x[k % 8];
        if (k == 2)
            continue;
        if (k == n - 2)
            return sum;
        for (int i = 0; i < n; i++)
            sum += t[i] * t[i];
    }
    return sum;
}
void top(const double *x, double *y)
{
    y[0] = early(size, x);
    y[1] = wrapped(size, x);
    y[2] = leaves(size, x);
    y[3] = x[0];
}
