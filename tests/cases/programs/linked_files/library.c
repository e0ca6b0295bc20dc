#include "shapes.h"

extern double square(double x);

struct secret {
    double value;
};

struct own {
    double cells[2];
};

double table[] = {1, 2, 3};

static double helper(void)
{
    struct own own = {{0, 5}};
    return own.cells[1];
}

Node make_node(void)
{
    static Secret secret;
    secret.value = helper() + ticket();
    return (Node){0, &secret, {0.5}, HEAVY};
}

double reveal(const Node *node)
{
    return node->secret->value + node->load.weight;
}

/* Not the library's function of this name. */
double gamma(double x)
{
    return x + 100;
}

double scaled(x, factor)
float x;
short factor;
{
    return x * factor;
}
