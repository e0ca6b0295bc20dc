/* A damped pendulum, and how badly it matches a record of its angle. This is the file that adjoin reads. */
#include <math.h>

enum { STEPS_PER_SAMPLE = 20 };

/* The parameters are the squared frequency, the damping and the angle at release. */
void misfit(const double *parameters, int samples, double interval, const double *measured, double *error)
{
    double step = interval / STEPS_PER_SAMPLE;
    double angle = parameters[2], speed = 0;
    *error = 0;
    for (int sample = 0; sample < samples; sample++) {
        double residual = angle - measured[sample];
        *error += residual * residual / samples;
        for (int i = 0; i < STEPS_PER_SAMPLE; i++) {
            /* Leapfrog, with the damping taken at the middle of the step. */
            angle += step / 2 * speed;
            speed -=
                step * (parameters[0] * sin(angle) + parameters[1] * speed) / (1 + step / 2 * parameters[1]);
            angle += step / 2 * speed;
        }
    }
}
