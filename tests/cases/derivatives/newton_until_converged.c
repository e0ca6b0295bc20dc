/* A callee whose trip count depends on active data. */
#include <math.h>

static double eccentric_anomaly(double mean_anomaly, double eccentricity)
{
    double angle = mean_anomaly, change;
    do {
        change = (angle - eccentricity * sin(angle) - mean_anomaly) / (1 - eccentricity * cos(angle));
        angle -= change;
    } while (fabs(change) > 1e-13);
    return angle;
}

void top(const double *x, double *y)
{
    for (int i = 0; i < 4; i++)
        y[i] = eccentric_anomaly(x[i], 0.4 * x[i + 4]);
}
