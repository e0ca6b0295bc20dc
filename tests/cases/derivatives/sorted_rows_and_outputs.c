/* qsort on the rows of a matrix, on the outputs, on a member, and with a comparison that counts. */
#include <stdlib.h>
#include <string.h>

static int comparisons;

static int ascending(const void *a, const void *b)
{
    comparisons++;
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(const double *v, size_t n)
{
    double *c = malloc(n * sizeof *c);
    memcpy(c, v, n * sizeof *c);
    qsort(c, n, sizeof *c, ascending);
    double m = c[n / 2];
    free(c);
    return m;
}

void top(const double *x, double *y)
{
    double rows[4][2];

    struct {
        int n;
        double v[4];
    } sample = {4, {x[0], x[3], x[5], 1}};

    comparisons = 0;
    memcpy(rows, x, sizeof rows);
    qsort(rows, 4, sizeof rows[0], ascending);
    qsort(sample.v, sample.n, sizeof(double), ascending);
    for (int i = 0; i < 4; i++)
        y[i] = rows[i][1] * sample.v[i] + median(x + i, 5);
    qsort(y, 4, sizeof *y, ascending);
    y[0] *= y[3] * (comparisons > 0);
}
