#include "library.h"
#include <stdlib.h>

static double twice(double a)
{
    return 2 * a;
}

void top(int n, const double *x, double *y)
{
    double *u = malloc(sizeof(double) * (size_t)n);
    double pair[2] = {x[0], x[1]};
    for (int i = 0; i < n; i++)
        u[i] = x[i];
    *y = 0;
    for (int step = 0; step < 3; step++) {
        square(n, u);
        /* The derivative has an argument for the third, though it is passive here. */
        *y += blend(u[0], &u[1], 2.0);
        *y += halve(&pair[0]) * apply(twice, "abc", pair[0]) * pair[1];
        twist(pair);
    }
    double total = x[2];
    scale(&(Vector){n, u}, &total);
    *y += total;
    free(u);
}
