/* Aligned and stack allocation, a block that shrinks, and a pointer aligned by hand. */
#include <alloca.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

static double spread(const double *v, int n)
{
    double *t = alloca(n * sizeof *t), s = 0;
    for (int i = 0; i < n; i++)
        t[i] = v[i] * v[n - 1 - i];
    while (n--)
        s = s * 0.5 + t[n] * t[0];
    return s;
}

void top(const double *x, double *y)
{
    double *a, *b = aligned_alloc(64, 64);
    void *raw = malloc(8 * sizeof(double) + 32);
    if (posix_memalign((void **)&a, 32, 8 * sizeof *a) != 0)
        exit(1);
    double *c = (double *)(((uintptr_t)raw + 31) & ~(uintptr_t)31), *d = malloc(8 * sizeof *d);
    for (int i = 0; i < 8; i++) {
        a[i] = sin(x[i]);
        b[i] = a[i] * x[7 - i];
        c[i] = b[i] * b[i];
        d[i] = c[i] + a[i];
    }
    y[0] = d[7] * d[6];
    d = realloc(d, 3 * sizeof *d);
    y[1] = spread(d, 3);
    d = realloc(d, 5 * sizeof *d);
    d[3] = 2;
    d[4] = c[4];
    y[2] = spread(d, 5);
    y[3] = spread(b, 8);
    free(a);
    free(b);
    free(raw);
    free(d);
}
