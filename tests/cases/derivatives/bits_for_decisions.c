/* The bits of an active real may steer, hash and classify, as long as no derivative goes through them. */
#include <math.h>
#include <stdint.h>
#include <string.h>

static int is_nan(double v)
{
    uint64_t u;
    memcpy(&u, &v, sizeof u);
    return (u & ~(1ULL << 63)) > 0x7ff0000000000000;
}

static int is_negative(double v)
{
    union {
        double d;
        int64_t i;
    } u = {v};

    return u.i < 0;
}

static int exponent(double v)
{
    union {
        double d;
        uint64_t i;
    } u;

    u.d = v;
    return (int)(u.i >> 52 & 0x7ff) - 1023;
}

void top(const double *x, double *y)
{
    for (int i = 0; i < 4; i++) {
        double t = x[i] - x[i + 4];
        y[i] = is_nan(t) ? 0 : is_negative(t) ? t * t : sin(t);
        y[i] += ldexp(x[i], -exponent(x[i] * 100));
    }
}
