/* Loops whose tests add to the counter, some of which make no trip. */
#include <math.h>
#include <stddef.h>

static volatile int eight = 8;

static double neighbours(size_t n, const double *x)
{
    double sum = 0;
    for (size_t i = 0; i + 1 < n; i++) // explains: the loop is vectorised
        sum += x[i] * x[i + 1];
    for (size_t i = 0; i + 3 <= n; i += 3)
        sum += x[i] * sin(x[i + 2]);
    return sum;
}

void top(const double *x, double *y)
{
    int n = eight, lag = n / 3, i = 0;
    y[0] = neighbours((size_t)n, x) + neighbours((size_t)n - 8, x) + neighbours((size_t)n - 6, x);
    y[1] = y[2] = y[3] = 1;
    for (; n > lag + i; i++)
        y[1] += x[i] * x[i + lag];
    y[1] *= i;
    for (i = n - 1; i - 2 >= 0; i -= 2)
        y[2] *= x[i] - x[i - 2];
    for (i = 0; i - lag + 1 != 4; i++)
        y[3] = sin(y[3] * x[i]);
    for (i = 0; (size_t)(i - 1) < (size_t)n; i++)
        y[3] *= x[i];
}
