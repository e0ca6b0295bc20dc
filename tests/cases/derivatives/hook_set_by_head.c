/* The head installs private functions and data in linkable hooks, as for a library with no context argument.
 */
#include <math.h>
#include <stdlib.h>

double (*integrand)(double);
static const double *parameters;
static double gain;

static double wave(double t)
{
    return gain * sin(parameters[0] * t);
}

static double bell(double t)
{
    return exp(-parameters[1] * t * t);
}

double simpson(double a, double b)
{
    return (b - a) / 6 * (integrand(a) + 4 * integrand((a + b) / 2) + integrand(b));
}

void top(const double *x, double *y)
{
    for (int i = 0; i < 4; i++) {
        double local[2] = {x[i] * x[4], x[5]};
        parameters = i % 2 ? local : x;
        gain = x[6];
        integrand = i < 2 ? wave : bell;
        y[i] = simpson(0, x[7]);
    }
}
