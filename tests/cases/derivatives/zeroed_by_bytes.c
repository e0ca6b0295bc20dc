/* Active reals are cleared a byte at a time, and overwritten with the bits of a constant. */
#include <stdint.h>
#include <stdlib.h>

static void clear(void *start, size_t bytes)
{
    unsigned char *p = start;
    while (bytes--)
        *p++ = 0;
}

void top(const double *x, double *y)
{
    double w[4];
    for (int i = 0; i < 4; i++)
        w[i] = x[i] * x[i + 4];
    y[0] = w[0] * w[1];
    double unused[2];
    clear(y[0] > 1e9 ? unused : w + 1, 2 * sizeof *w);
    for (int i = 1; i < 4; i++)
        y[i] = (w[i] + x[i]) * w[0];

    union {
        double real;
        uint64_t bits;
    } u = {x[7] * x[6]};

    y[1] *= u.real;
    u.bits = 0x4000000000000000;
    y[2] *= u.real;
}
