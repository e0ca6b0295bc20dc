/* Fits the pendulum of model.c to a record of its angle, by gradient descent. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* From: adjoin -reverse -with-value -head 'misfit(error)/(parameters)' model.c */
void misfit_b(const double *parameters, double *parametersb, int samples, double interval,
              const double *measured, double *error, double *errorb);

enum { PARAMETERS = 3, SAMPLES = 20, MOST_STEPS = 10000 };

/* Simulated with parameters 4, 0.3 and 1.2, plus noise of 0.01. */
static const double interval = 0.2;
static const double measured[SAMPLES] = {1.21,  1.14,  0.92,  0.59, 0.21, -0.18, -0.53, -0.79, -0.9, -0.9,
                                         -0.77, -0.57, -0.27, 0.04, 0.32, 0.56,  0.68,  0.73,  0.63, 0.46};

typedef struct {
    double parameters[PARAMETERS];
    double error, gradient[PARAMETERS];
} Guess;

/* One call gives the error and its whole gradient. It adds to the gradient, and uses up the seed. */
static void evaluate(Guess *guess)
{
    double seed = 1;
    for (int i = 0; i < PARAMETERS; i++)
        guess->gradient[i] = 0;
    misfit_b(guess->parameters, guess->gradient, SAMPLES, interval, measured, &guess->error, &seed);
}

static double steepness(const Guess *guess)
{
    return hypot(guess->gradient[0], hypot(guess->gradient[1], guess->gradient[2]));
}

static void report(int step, const Guess *guess)
{
    printf("%4d %10.6f %12.4f %8.4f %8.4f\n", step, guess->error, guess->parameters[0], guess->parameters[1],
           guess->parameters[2]);
}

int main(void)
{
    Guess best = {.parameters = {3, 0.1, 1}};
    evaluate(&best);
    puts("step      error  frequency^2  damping    angle");
    double rate = 1;
    int step = 0;
    for (; step < MOST_STEPS && steepness(&best) > 1e-6; step++) {
        if (step % 50 == 0)
            report(step, &best);
        Guess next = best;
        for (int i = 0; i < PARAMETERS; i++)
            next.parameters[i] -= rate * best.gradient[i];
        evaluate(&next);
        rate *= next.error < best.error ? 1.5 : 0.5;
        if (next.error < best.error)
            best = next;
    }
    report(step, &best);
    return step < MOST_STEPS ? EXIT_SUCCESS : EXIT_FAILURE;
}
