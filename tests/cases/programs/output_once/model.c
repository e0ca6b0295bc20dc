#include <stdio.h>

static double step(int number, double value, FILE *factors)
{
    int factor = fgetc(factors) - '0';
    printf("step %d: %g\n", number, value);
    return factor * value * value;
}

void iterate(double x, FILE *factors, double *y)
{
    for (int i = 0; i < 3; i++)
        x = step(i, x, factors);
    *y = x;
}
