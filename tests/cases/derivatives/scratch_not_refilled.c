/* Loops that seem to fill an array again, but leave some of it as it was. */
#include <stdlib.h>

static volatile int one = 1, seven = 7;

/* Both loops are empty, though the product of their counts is 1. */
static double interior(int n, const double *x)
{
    double t[40], sum = 0;
    for (int i = 0; i < 40; i++)
        t[i] = x[i % 8];
    for (int k = 0; k < 3; k++) {
        for (int i = 0; i < n - 2; i++)
            for (int j = 0; j < n - 2; j++)
                t[i * (n - 2) + j] = x[k] * x[j];
        for (int i = 0; i < (n - 2) * (n - 2); i++)
            sum += t[i] * t[i];
    }
    return sum;
}

static double one_more(const double *x)
{
    double t[8], sum = 0;
    for (int i = 0; i < 8; i++)
        t[i] = x[i];
    for (int k = 0; k < 3; k++) {
        int m = k + 2;
        for (int i = 0; i < m; i++)
            t[i] = x[k] * x[i];
        m++;
        for (int i = 0; i < m; i++)
            sum += t[i] * t[i];
    }
    return sum;
}

static double wrapping(int n, const double *x)
{
    double t[300], sum = 0;
    for (int i = 0; i < 300; i++)
        t[i] = x[i % 8];
    for (int k = 0; k < 3; k++) {
        for (int i = 0; i < n; i++)
            t[(unsigned char)(i + 250)] = x[k] * x[i];
        for (int i = 0; i < n; i++)
            sum += t[i + 250] * t[i + 250];
    }
    return sum;
}

/* The block is filled in the branch that allocates it, and read after. */
static double kept(int n, const double *x)
{
    double *t;
    if (n > 0) {
        t = malloc(8 * sizeof *t);
        for (int k = 0; k < n; k++)
            for (int i = 0; i < 8; i++)
                t[i] = x[k] * x[i];
    } else {
        abort();
    }
    double result = t[3] * t[5];
    free(t);
    return result;
}

void top(const double *x, double *y)
{
    y[0] = interior(one, x);
    y[1] = one_more(x) + kept(seven, x);
    y[2] = wrapping(seven, x);
    y[3] = interior(seven, x);
}
