/* A matrix of rows and a record are allocated on first use, and kept. */
#include <math.h>
#include <stdlib.h>

static double **grid;

static struct cache {
    int n;
    double *v;
} *cache;

void top(const double *x, double *y)
{
    if (!grid) {
        grid = malloc(2 * sizeof *grid);
        for (int i = 0; i < 2; i++)
            grid[i] = malloc(4 * sizeof **grid);
        cache = malloc(sizeof *cache);
        cache->v = malloc(4 * sizeof(double));
        cache->n = 4;
    }
    for (int i = 0; i < 8; i++)
        grid[i / 4][i % 4] = x[i] * x[7 - i] + x[0];
    for (int i = 0; i < cache->n; i++)
        cache->v[i] = sin(grid[0][i]);
    for (int i = 0; i < 4; i++) {
        y[i] = cache->v[i] * grid[1][i];
        cache->v[i] *= y[i];
    }
}
