/* Gravitating particles, by leapfrog. n = particles, steps. p = masses; x = positions.
 * sizes: 32 96 32 10
 * sizes: 500 1500 500 10
 */
#include <math.h>
#include <stdlib.h>

static void accelerate(int count, const double *mass, const double *place, double *speed, double step)
{
    for (int i = 0; i < count; i++) {
        double pull[3] = {0, 0, 0};
        for (int j = 0; j < count; j++) {
            double apart[3], squared = 0.01;
            for (int k = 0; k < 3; k++) {
                apart[k] = place[3 * j + k] - place[3 * i + k];
                squared += apart[k] * apart[k];
            }
            double strength = mass[j] / (squared * sqrt(squared));
            for (int k = 0; k < 3; k++)
                pull[k] += strength * apart[k];
        }
        for (int k = 0; k < 3; k++)
            speed[3 * i + k] += step * pull[k];
    }
}

void kernel(const int *n, const double *p, const double *x, double *y)
{
    int count = n[0];
    double step = 0.01 / count;
    double *place = malloc(3 * count * sizeof(double));
    double *speed = calloc(3 * count, sizeof(double));
    for (int i = 0; i < 3 * count; i++)
        place[i] = x[i];
    for (int t = 0; t < n[1]; t++) {
        accelerate(count, p, place, speed, step);
        for (int i = 0; i < 3 * count; i++)
            place[i] += step * speed[i];
    }
    double energy = 0;
    for (int i = 0; i < 3 * count; i++)
        energy += speed[i] * speed[i];
    *y = energy;
    free(place);
    free(speed);
}
