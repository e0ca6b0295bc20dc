/* K&R definitions, register and volatile variables, and error paths that leave the program. */
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double blend(a, b, n)
double a, *b;
register int n;
{
    register double s = a;
    while (n--)
        s = s * b[n] + a;
    return s;
}

static void die(const char *why)
{
    fprintf(stderr, "%s\n", why);
    exit(2);
}

static double root(volatile double v)
{
    assert(v > 0);
    if (v != v)
        abort();
    v *= v + 1;
    return sqrt(v);
}

static volatile double last;

void top(const double *x, double *y)
{
    volatile double sum = 0, lost = 0;
    double w[8];
    volatile int i;
    for (i = 0; i < 8; i++) {
        w[i] = root(x[i]);
        volatile double term = w[i] - lost, next = sum + term;
        lost = (next - sum) - term;
        sum = next;
    }
    if (!(sum > 0))
        die("no sum");
    last = sum * x[0];
    y[0] = last;
    last *= last;
    y[1] = blend(x[1], w, 3) + last;
    y[2] = blend(2.0, w + 4, 4);
    y[3] = blend(sum, w, 0);
}
