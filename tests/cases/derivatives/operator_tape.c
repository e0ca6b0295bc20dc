/* A small tape of nodes with pointers to their operands and methods, evaluated in order. */
#include <math.h>

typedef struct node {
    void (*run)(struct node *);
    const struct node *in[2];

    union {
        double constant;
        int power;
    } with;

    double out;
} node;

static void constant(node *n)
{
    n->out = n->with.constant;
}

static void times(node *n)
{
    n->out = n->in[0]->out * n->in[1]->out;
}

static void power(node *n)
{
    n->out = pow(n->in[0]->out, n->with.power);
}

void top(const double *x, double *y)
{
    node g[12], *n = g;
    for (int i = 0; i < 4; i++) {
        *n++ = (node){constant, .with.constant = x[i] * x[i + 4]};
        *n = (node){power, {n - 1}, {.power = i - 1}};
        n++;
        *n = (node){times, {n - 1, g}};
        n++;
    }
    for (n = g; n != g + 12; n++)
        n->run(n);
    for (int i = 0; i < 4; i++)
        y[i] = g[3 * i + 2].out;
}
