/* Counters whose type matters, and a temporary that the loop's derivative can keep to itself. */
#include <stddef.h>

static volatile long negative = -1;
static volatile size_t next[4] = {2, 0, 3, 1};

static double last_square(const double *x, double *y, int depth)
{
    double square = 0.5;
    if (depth > 0)
        last_square(x, y, depth - 1);
    for (int i = 0; i < depth + 5; i++) {
        square = x[i] * x[i];
        y[3] += square * square;
    }
    return square;
}

void top(const double *x, double *y)
{
    long bound = negative;
    y[0] = y[1] = y[2] = y[3] = x[0];
    for (unsigned i = 0; i < bound; i++)
        y[0] *= x[1];
    for (unsigned i = 7; i < 8; i += -1u)
        y[1] *= x[i];
    for (size_t i = 0; i < 8; i++) {
        size_t k = next[i % 4];
        if (k >= i)
            y[2] *= x[i];
    }
    last_square(x, y, 1);
}
