/* Arrays that start at 1, a three-level array, and results handed out through pointers to pointers. */
#include <math.h>
#include <stdlib.h>

static double *vector(int low, int high)
{
    return (double *)malloc((high - low + 2) * sizeof(double)) - low + 1;
}

static void free_vector(double *v, int low)
{
    free((char *)(v + low - 1));
}

static int tensor(double ****out, int n)
{
    double ***t = malloc(n * sizeof *t);
    if (!t)
        return -1;
    for (int i = 0; i < n; i++) {
        t[i] = malloc(n * sizeof **t);
        for (int j = 0; j < n; j++)
            t[i][j] = calloc(n, sizeof ***t);
    }
    *out = t;
    return 0;
}

static void release(void **p)
{
    free(*p);
    *p = NULL;
}

void top(const double *x, double *y)
{
    double *v = vector(1, 8), ***t = NULL;
    if (tensor(&t, 2))
        exit(1);
    for (int i = 1; i <= 8; i++)
        v[i] = sin(x[i - 1]);
    for (int i = 0; i < 8; i++)
        t[i / 4][i / 2 % 2][i % 2] += v[i + 1] * v[8 - i / 2];
    for (int i = 0; i < 4; i++) {
        y[i] = t[i / 2][i % 2][0] * t[i / 2][i % 2][1];
        release((void **)&t[i / 2][i % 2]);
    }
    free(t[0]);
    free(t[1]);
    free(t);
    free_vector(v, 1);
}
