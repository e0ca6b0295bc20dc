/* Prey and predators, and how far they stray from a record of their numbers. This is the file that adjoin
 * reads. */

enum { STEPS_PER_SAMPLE = 10 };

/* Lotka and Volterra's equations. */
static void rates(const double *parameters, const double *numbers, double *change)
{
    double meetings = numbers[0] * numbers[1];
    change[0] = parameters[0] * numbers[0] - parameters[1] * meetings;
    change[1] = parameters[2] * meetings - parameters[3] * numbers[1];
}

/* The parameters are the four rates and the two numbers at the start. A sample has both numbers. */
void stray(const double *parameters, int samples, double interval, const double *counted, double *residuals)
{
    double step = interval / STEPS_PER_SAMPLE;
    double numbers[2] = {parameters[4], parameters[5]};
    for (int sample = 0; sample < samples; sample++) {
        for (int k = 0; k < 2; k++)
            residuals[2 * sample + k] = numbers[k] - counted[2 * sample + k];
        for (int i = 0; i < STEPS_PER_SAMPLE; i++) {
            /* The midpoint rule. */
            double change[2], middle[2];
            rates(parameters, numbers, change);
            for (int k = 0; k < 2; k++)
                middle[k] = numbers[k] + step / 2 * change[k];
            rates(parameters, middle, change);
            for (int k = 0; k < 2; k++)
                numbers[k] += step * change[k];
        }
    }
}
