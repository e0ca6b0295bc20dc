/* An address is kept in an integer while it is aligned. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

static double *align(void *raw)
{
    uintptr_t address = (uintptr_t)raw;
    address = (address + 31) & ~(uintptr_t)31;
    return (double *)address;
}

static void *aligned_malloc(size_t bytes)
{
    void *raw = malloc(bytes + 32 + sizeof raw);
    size_t at = (size_t)raw + sizeof raw;
    at += 32 - at % 32;
    ((void **)at)[-1] = raw;
    return (void *)at;
}

static void aligned_free(void *p)
{
    free(((void **)p)[-1]);
}

void top(const double *x, double *y)
{
    double room[12], *v = align(room), *w = aligned_malloc(8 * sizeof *w);
    for (int i = 0; i < 8; i++)
        w[i] = sin(v[i] = x[i] * x[0]);
    for (int i = 0; i < 4; i++)
        y[i] = v[i] * w[i + 4];
    aligned_free(w);
}
