#include "shapes.h"

double gamma(double x), scaled();

struct own {
    int count;
};

static double helper(void)
{
    struct own own = {7};
    return own.count;
}

double summary(int which)
{
    Node node = make_node();
    switch (which) {
    case 0:
        return reveal(&node) + node.grade;
    case 1:
        return square(table[2]) + helper() + ticket();
    default:
        return gamma(scaled(1.5, 2));
    }
}
