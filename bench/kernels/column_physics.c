/* Condensation and rain in columns of air, written with every variable declared first. n = columns, levels.
 * p = humidities; x = temperatures.
 * sizes: 1200 1200 40 30
 * sizes: 600000 600000 10000 60
 */
#include <math.h>

static double saturation(double temperature)
{
    if (temperature < 273.15)
        return 0.6 * exp(21.9 * (temperature - 273.15) / (temperature - 7.65));
    return 0.6 * exp(17.3 * (temperature - 273.15) / (temperature - 35.85));
}

void kernel(const int *n, const double *p, const double *x, double *y)
{
    int c, k;
    double rain, heat, temperature, excess, taken;
    y[0] = 0;
    for (c = 0; c < n[0]; c++) {
        rain = heat = 0;
        for (k = 0; k < n[1]; k++) {
            temperature = 260 + 0.4 * k + 10 * x[c * n[1] + k] + 0.1 * heat;
            excess = p[c * n[1] + k] - saturation(temperature);
            if (excess > 0) {
                rain += excess;
                heat += 2.5 * excess;
            } else if (rain > 0) {
                taken = fmin(rain, -0.2 * excess * sqrt(rain));
                rain -= taken;
                heat -= 2.5 * taken;
            }
        }
        y[0] += rain * rain;
    }
}
