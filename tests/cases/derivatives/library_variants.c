/* The less common ways to copy, clear and compare. */
#define _GNU_SOURCE
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void top(const double *x, double *y)
{
    double a[8], b[8], c[4];
    for (int i = 0; i < 8; i++)
        a[i] = b[i] = sin(x[i]);
    bzero(a, 2 * sizeof *a);
    __builtin_memmove(a + 2, x, 2 * sizeof *a);
    __builtin_memcpy(c, b + 4, sizeof c);
    memset(b, 0xff, 2 * sizeof *b);
    b[1] = 1;
    b[0] = isnan(b[0]) ? x[0] : 0;
    for (int i = 0; i < 4; i++)
        y[i] = __builtin_expect(memcmp(a, b, sizeof a) != 0, 1)
                   ? (a[i] + a[i + 4]) * b[i] * __builtin_sqrt(c[i])
                   : 0;
}
