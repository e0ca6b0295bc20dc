/* Memory comes through wrappers and function pointers, and a small case uses the stack in its place. */
#include <stdlib.h>
#include <string.h>

static struct {
    void *(*take)(size_t);
    void *(*zeroed)(size_t, size_t);
    void *(*resize)(void *, size_t);
    void (*give)(void *);
} hooks = {malloc, calloc, realloc, free};

static void *checked(size_t bytes)
{
    void *p = hooks.take(bytes);
    if (!p)
        abort();
    return p;
}

static double work(const double *x, int n)
{
    double small[4], *w = n <= 4 ? small : checked(n * sizeof *w), s = 0;
    for (int i = 0; i < n; i++)
        w[i] = x[i] * (i ? w[i - 1] : 1);
    for (int i = 0; i < n; i++)
        s += w[i] * w[n - 1 - i];
    if (w != small)
        hooks.give(w);
    return s;
}

void top(const double *x, double *y)
{
    y[0] = work(x, 3);
    y[1] = work(x, 7);
    double *z = hooks.zeroed(2, sizeof *z);
    z[1] += x[7] * y[0];
    z = hooks.resize(z, 40 * sizeof *z);
    z[39] = z[1] * z[1];
    void *(*copy)(void *, const void *, size_t) = memcpy;
    copy(y + 2, z + 39, sizeof *z);
    y[3] = z[0] + z[1];
    hooks.give(z);
}
