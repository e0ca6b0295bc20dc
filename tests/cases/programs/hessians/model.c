#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

double valley(int n, const double *x, float scale)
{
    double sum = 0;
    for (int i = 0; i + 1 < n; i++)
        sum += scale * x[i] * x[i] * x[i + 1];
    return sum;
}

/* It overwrites an input, and adds to its outputs. */
void powers(int m, int n, double *x, double *y)
{
    for (int k = 0; k < m; k++)
        for (int i = 0; i < n; i++)
            y[k] += (k + 1) * x[i] * x[i] * x[0];
    for (int i = 0; i < n; i++)
        x[i] = 0;
}

void square(double complex z, double complex *w)
{
    *w = z * z;
}

static void shift(int n, double *values)
{
    for (int i = 0; i < n; i++)
        values[i] += 1;
}

/* It prints, and changes memory whose extent nobody has given. */
void logged(int n, const double *x, double *weights, int *calls, double *y)
{
    static double runs[1];
    double own[2] = {0, 1}, *either = n % 2 ? runs : own;
    shift(2, own);
    shift(n, weights);
    printf("call %d\n", ++calls[n % 2]);
    *y = ++either[0];
    for (int i = 0; i < n; i++)
        *y += own[1] * weights[i] * x[i] * x[i];
}

/* It cannot run twice. */
double drawn(int n, const double *x)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += (rand() % 100) * x[i] * x[i] * x[0];
    return sum;
}

static double cell, *pointer = &cell;

double aliased(int n, const double *x)
{
    *pointer = x[0] * x[n - 1];
    return cell * cell;
}

/* Two rows are long, and cross only on one branch. */
double hubs(int n, const double *x, int crosses)
{
    double sum = crosses ? 3 * x[7] * x[n - 1] : 0;
    for (int i = 0; i < n - 1; i++)
        if (i != 7)
            sum += x[i] * x[i] * x[7] + i * x[i] * x[n - 1];
    return sum;
}
