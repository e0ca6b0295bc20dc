/* Conditional, logical and comma operators whose operands change active variables. */
#include <math.h>

static double bump(double *v, double by)
{
    return *v *= by;
}

typedef struct {
    double a, b;
} two;

void top(const double *x, double *y)
{
    double a = x[0], b = x[1], w[3] = {x[2], x[3], x[4]}, *p = w;
    two s = {x[5], x[6]}, t = {x[7], 1};
    y[0] = a > b ? (a *= b) : (b += a * a, bump(&a, b));
    (void)((a > 1 && bump(p++, a) > 1) || (b = sin(b)) > 0.5 || bump(p, *p));
    *(a < b ? &a : &b) *= *p;
    (x[2] > 1 ? &s : &t)->b += a;
    s = x[3] > 1 ? t : (two){s.b * b, s.a};
    y[1] = (x[4] > 1 ? s : t).b * (a -= b);
    y[2] = a++ * --b;
    y[3] = (a > b ? w : w + 1)[1] * w[0] * s.a * a;
    while ((a *= 0.5) > 0.1 && (y[3] += a * b, 1))
        b = -b;
}
