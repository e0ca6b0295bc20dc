/* Records whose shadows are smaller, or would be larger, are reached by counting bytes. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

struct item {
    long id;
    double value;
};

struct __attribute__((packed)) tight {
    float f;
    double d;
};

static int by_id(const void *a, const void *b)
{
    return (int)(((const struct item *)a)->id - ((const struct item *)b)->id);
}

static void *find(void *base, size_t n, size_t size, const void *key)
{
    return bsearch(key, base, n, size, by_id);
}

void top(const double *x, double *y)
{
    struct item a[4], key = {2, 0};

    struct {
        long k;
        double v;
    } b[4];
    struct tight *t = malloc(4 * sizeof *t);
    for (int i = 0; i < 4; i++) {
        a[i] = (struct item){i, x[i] * x[i]};
        b[i].v = sin(x[i + 4]);
        t[i].d = x[i] * x[7];
        t[i].f = x[i];
    }
    y[0] = ((struct item *)find(a, 4, sizeof *a, &key))->value;
    uintptr_t at = (uintptr_t)b;
    at += 2 * sizeof *b;
    y[1] = *(double *)(at + sizeof(long));
    y[2] = t[3].d;
    y[3] = t[2].d + 1e-9 * t[3].f;
    free(t);
}
