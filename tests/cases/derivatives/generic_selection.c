/* Type-generic mathematics, _Generic, compound literals in loops, and designated initialisers. */
#include <math.h>

#include <tgmath.h>
#define SQUARE(v) _Generic((v), long double: squarel, default: square)(v)

static inline double square(double v)
{
    return v * v;
}

static inline long double squarel(long double v)
{
    return v * v;
}

static double horner(const double c[static 3], double t)
{
    return c[0] + t * (c[1] + t * c[2]);
}

struct options {
    double step, weight[3];

    struct {
        int n;
        double tolerance;
    } stop;
};

static double run(struct options o)
{
    return o.step * o.weight[1] + o.weight[2] + o.stop.n * o.stop.tolerance;
}

static _Thread_local double carry;

void top(const double *x, double *y)
{
    carry = 1;
    for (int i = 0; i < 4; i++) {
        double *p = (double[4]){[1] = x[i], carry};
        p[0] += p[1] * p[2];
        p[3] += x[7];
        carry = tanh(horner(p, p[3]) / 9);
        y[i] = SQUARE(carry) + SQUARE((long double)x[4]) +
               run((struct options){.weight[1] = x[5], .step = carry, .stop = {i, x[6]}});
    }
}
