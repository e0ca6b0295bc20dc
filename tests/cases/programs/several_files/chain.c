#include "spring.h"

static double shape(double left, double right)
{
    return right - left - 1;
}

void chain_energy(int n, const double *position, double *energy)
{
    *energy = 0;
    for (int i = 1; i < n; i++)
        *energy += spring_energy(shape(position[i - 1], position[i]));
}
