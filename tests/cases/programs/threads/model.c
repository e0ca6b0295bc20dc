#include <math.h>

/* The trip count is unknown beforehand, so the reverse routine needs its stack. */
void decay(double x, double floor_value, double *y)
{
    double value = x;
    while (value > floor_value)
        value = sin(value);
    *y = value;
}
