/* Structures of pointers, passed, returned and swapped by value. */
#include <math.h>
#include <string.h>

typedef struct {
    double *data;
    int length, stride;
} view;

typedef struct {
    view a, b;
} pair;

static view slice(view v, int from, int step)
{
    v.data += from * v.stride;
    v.stride *= step;
    v.length = (v.length - from + step - 1) / step;
    return v;
}

static pair halves(view v)
{
    return (pair){slice(v, 0, 2), slice(v, 1, 2)};
}

static double dot(view a, view b)
{
    double s = 0;
    while (a.length--) {
        s += *a.data * *b.data;
        a.data += a.stride;
        b.data += b.stride;
    }
    return s;
}

void top(const double *x, double *y)
{
    double w[10], fixed[6] = {1, 2, 3, 4};
    memcpy(w, x, 8 * sizeof *w);
    pair p = halves((view){w, 8, 1});
    for (int i = 0; i < 4; i++) {
        view t = p.a;
        p.a = p.b;
        p.b = t;
        p.a.data[i * p.a.stride] *= dot(p.a, i % 2 ? p.b : (view){fixed, 4, 1});
        y[i] = sin(0.1 * dot(p.a, halves((view){w, 8, 1}).b));
    }
}
