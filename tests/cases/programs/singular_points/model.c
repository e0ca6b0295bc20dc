#include <complex.h>
#include <math.h>

static double entropy(double p)
{
    double l = p * log(p);
    return p > 0 ? l : 0;
}

/* x is 0, -2, 1, 3 */
void terms(const double *x, double *y)
{
    double three = 3, zero = 0;
    int k = 0;
    y[k++] = pow(x[0], 2) + pow(x[0], three) + pow(x[0], 1) + pow(x[0], zero);
    y[k++] = pow(x[1], three) + pow(x[0], x[3]);
    y[k++] = sqrt(x[0] * x[0] * x[0] * x[0]) + x[3];
    y[k++] = entropy(x[0]) + x[3];
    double inverse = x[3] / x[0];
    y[k++] = isfinite(inverse) ? inverse : x[3];
    y[k++] = fmax(log(x[0]), x[3]);
    y[k++] = hypot(x[0], x[0]) * x[0] + cabs(x[0] + I * x[0]) * x[0] + x[3];
    y[k++] = pow(zero, x[3]) + sqrt(zero * x[3]) + x[3];
    double w[2] = {log(x[0]), x[3] * x[3]};
    y[k++] = w[1];
    y[k++] = x[3] + tanh(400 * x[1]);
    y[k++] = acos(x[2]);
    y[k++] = cbrt(x[0]) + pow(x[0], 0.5) + acosh(x[2]) + atan2(x[0], x[0]);
}
