#include "model.h"
#include <stdlib.h>

double complex ring(double complex z)
{
    return z * z;
}

long double mixed(float a, const long double *b)
{
    return a * *b;
}

double total(const struct node *list)
{
    double s = 0;
    for (; list; list = list->next)
        s += list->id * list->value * list->value;
    return s;
}

double opaque(double t, void *data)
{
    const double *p = data;
    return t * p[0] * p[1];
}

double model(const problem *p)
{
    double s = 0;
    for (int i = 0; i < p->n; i++)
        s += p->weights[i] * p->data[i];
    return s * s;
}

double power(double x, int n)
{
    return n ? x * power(x, n - 1) : 1;
}

range bounds(double x)
{
    range r = {-x, 2, x * x};
    if (x < 0)
        return (range){0, 0, 0};
    return r;
}

int optional(double x, double *y, double *check)
{
    if (check)
        *check = x;
    if (!y)
        return 1;
    *y = x * x;
    return 0;
}

void nested(state *s)
{
    s->out.calls++;
    s->out.e = s->in.mass * s->in.v * s->in.v;
}

double *fresh(double x)
{
    double *y = malloc(2 * sizeof *y);
    y[0] = 1;
    y[1] = x * x;
    return y;
}

void handed(double x, double **out)
{
    *out = malloc(sizeof **out);
    **out = x * x;
}
