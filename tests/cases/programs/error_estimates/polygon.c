/* One step towards pi by polygons, in two forms. */
#include <math.h>

double side(double x)
{
    double square = x * x;
    double root = sqrt(4 - square);
    double next = sqrt(2 - root);
    return next;
}

static double denominator(double square)
{
    return sqrt(4 + square);
}

double stable_side(double x)
{
    double root = denominator(x * x);
    return 2 * x / (2 + root);
}

/* The first result depends on no input, and is rounded all the same. */
void clock_and_square(float x, double *y)
{
    float time = 0;
    for (int step = 0; step < 4; step++)
        time++;
    y[0] = time;
    y[1] = (double)x * x;
}
