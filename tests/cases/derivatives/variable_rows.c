/* Pointers to rows of variable length on the heap, and arrays that are declared on every trip. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void multiply(int n, int m, double a[n][m], double b[m][n], double (*c)[n])
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            c[i][j] = 0;
            for (int k = 0; k < m; k++)
                c[i][j] += a[i][k] * b[k][j];
        }
}

void top(const double *x, double *y)
{
    int n = 2, m = 4;
    double(*a)[m] = malloc(sizeof(double[n][m]));
    memcpy(a, x, n * sizeof *a);
    for (int k = 1; k < 4; k++) {
        double t[k][n];
        memset(t, 0, sizeof t);
        for (int i = 0; i < k; i++)
            t[i][i % 2] = a[i % 2][k] * x[i];
        a[0][k] += sin(t[k - 1][0] + t[0][1]);
    }
    multiply(n, m, a, (double(*)[n])a, (double(*)[n])y);
    free(a);
}
