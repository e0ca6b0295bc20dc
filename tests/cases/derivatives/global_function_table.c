/* Function pointers in linkable globals, in closures with void pointers, and as results. */
#include <math.h>

typedef double unary(double);

static double cube(double v)
{
    return v * v * v;
}

double soft(double v)
{
    return log(1 + exp(v));
}

unary *activations[] = {cube, soft, tanh, cos};
unary *current = soft;

struct closure {
    double (*call)(double, void *);
    void *data;
};

static double scaled(double t, void *data)
{
    return t * *(double *)data;
}

static double composed(double t, void *data)
{
    struct closure *c = data;
    return c[0].call(c[1].call(t, c[1].data), c[1].data);
}

static unary *pick(int k)
{
    return k ? sqrt : cube;
}

void top(const double *x, double *y)
{
    double a = x[4] * x[5];
    struct closure parts[2] = {{scaled, &a}, {scaled, &a}}, whole = {composed, parts};
    for (int i = 0; i < 4; i++) {
        current = activations[3 - i];
        y[i] = activations[i](x[i]) * (*current)(x[7]) + whole.call(x[6], whole.data) * pick(i % 2)(a);
    }
}
