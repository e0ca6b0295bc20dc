/* One block holds row pointers, reals and pivots, as in Numerical Recipes and LAPACK. */
#include <math.h>
#include <stdlib.h>

static double **matrix(int rows, int columns)
{
    double **m = malloc(rows * sizeof *m + rows * columns * sizeof **m);
    double *data = (double *)(m + rows);
    for (int i = 0; i < rows; i++)
        m[i] = data + i * columns;
    return m;
}

static void solve(int n, double **a, double *work, double *y)
{
    double *d = work, *e = work + n;
    int *pivot = (int *)(work + 2 * n);
    for (int i = 0; i < n; i++) {
        pivot[i] = a[i][0] > a[i][1];
        d[i] = a[i][pivot[i]];
        e[i] = d[i] * a[i][!pivot[i]];
    }
    for (int i = 0; i < n; i++)
        y[i] = e[i] / (d[n - 1 - i] + pivot[i]);
}

void top(const double *x, double *y)
{
    double **a = matrix(4, 2), *work = malloc(8 * sizeof(double) + 4 * sizeof(int));
    for (int i = 0; i < 8; i++)
        a[i / 2][i % 2] = exp(x[i]);
    solve(4, a, work, y);
    free(work);
    free(a);
}
