#include "spring.h"

double stiffness = 1;

/* chain.c has another function of this name. */
static double shape(double stretch)
{
    return stretch * stretch / 2;
}

double spring_energy(double stretch)
{
    return stiffness * shape(stretch);
}
