/* Structures read as arrays of reals, arrays read as structures, and members found by offset. */
/* also as a matrix */
#include <math.h>
#include <stddef.h>
#include <stdlib.h>

typedef struct {
    double x, y, z;
} vec;

typedef union {
    struct {
        double a, b, c, d;
    };

    double e[4];
    double m[2][2];
} mat;

struct model {
    int n;
    double gain, bias;
};

static double norm(const double *v, int n)
{
    double s = 0;
    for (int i = 0; i < n; i++)
        s += v[i] * v[i];
    return sqrt(s);
}

static const size_t offsets[] = {offsetof(struct model, gain), offsetof(struct model, bias)};

void top(const double *x, double *y)
{
    vec p[2] = {{x[0], x[1], x[2]}, {x[3], 2, x[4]}};
    (&p[0].x)[2] *= x[5];
    y[0] = norm((const double *)p, 6) * p[0].z;
    const vec *q = (const vec *)(x + 2);
    y[1] = q[0].y * q[1].z;
    mat m = {{x[0], x[1], x[6], x[7]}};
    m.e[1] *= m.c;
    y[2] = m.m[0][1] * m.d - m.a;
    struct model model = {2, 0, 0};
    for (int i = 0; i < model.n; i++)
        *(double *)((char *)&model + offsets[i]) = x[i] * x[i + 3];
    y[3] = model.gain * sin(model.bias);
}
