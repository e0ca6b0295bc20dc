/* Blocks are freed before the backward sweep needs them, in loops, in callees and in passive code. */
/* also to second order: b_dv */
#include <stdlib.h>
#include <string.h>

static double *weights(int n)
{
    double *w = malloc(n * sizeof *w);
    for (int i = 0; i < n; i++)
        w[i] = 1.0 / (i + n);
    return w;
}

static int *order(int n)
{
    int *p = malloc(n * sizeof *p);
    for (int i = 0; i < n; i++)
        p[i] = (i * 3 + n) % 8;
    return p;
}

static void discard(void *p)
{
    free(p);
}

static void scrub(int *p, int n)
{
    memset(p, 0, n * sizeof *p);
    free(p);
}

void top(const double *x, double *y)
{
    for (int k = 0; k < 4; k++) {
        int n = k + 3, *p = order(n);
        double *w = weights(n), *t = malloc(n * sizeof *t);
        y[k] = 1;
        for (int i = 0; i < n; i++)
            t[i] = x[p[i]] * w[i];
        for (int i = 0; i < n; i++)
            y[k] *= t[i] + w[i];
        discard(w);
        scrub(p, n);
        discard(t);
    }
}
