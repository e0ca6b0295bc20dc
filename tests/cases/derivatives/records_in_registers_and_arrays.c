/* Records with arrays, constant members and anonymous members are assigned, chained and selected from calls.
 */
#include <math.h>

typedef struct {
    double m[2][2];
} mat;

typedef struct {
    const double scale;

    struct {
        double a;

        union {
            double b, beta;
        };
    };
} fixed;

static mat multiply(mat a, mat b)
{
    mat c = {0};
    for (int i = 0; i < 8; i++)
        c.m[i / 4][i / 2 % 2] += a.m[i / 4][i % 2] * b.m[i % 2][i / 2 % 2];
    return c;
}

static fixed make(double v)
{
    return (fixed){v, {v * v, {sin(v)}}};
}

static mat saved;

void top(const double *x, double *y)
{
    mat a = {{{x[0], x[1]}, {x[2], x[3]}}}, b, c, all[3] = {a, [2] = {{{x[4]}, {x[5], 1}}}};
    b = c = multiply(a, all[2]);
    a = multiply(a, a);
    saved = a;
    a = a;
    all[1] = multiply(b, saved);
    const fixed f = make(x[6]), g = f;
    y[0] = multiply(c, a).m[1][0];
    y[1] = make(x[7]).beta * g.scale;
    y[2] = all[1].m[0][0] * g.a;
    y[3] = (b = all[0]).m[1][1] * g.b;
}
