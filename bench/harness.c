/* Times a kernel beside one of its derivatives, on fixed pseudo-random inputs.
 *
 * Usage: harness LENGTH_OF_P LENGTH_OF_X N0 [N1 ...]
 * Prints the best seconds of the kernel and of the derivative, the seconds of the derivative's first call,
 * and the slope along one direction, which is the same in every mode. TANGENT or DIRECTIONS selects the
 * derivative's signature.
 */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void kernel(const int *n, const double *p, const double *x, double *y);
void kernel_d(const int *n, const double *p, const double *x, const double *xd, double *y, double *yd);
#ifdef DIRECTIONS
/* In Fortran, whose kernels have names that are macros here, the number of directions goes by address. */
#ifdef kernel
void kernel_dv(const int *n, const double *p, const double *x, const double *xd, double *y, double *yd,
               const int *nbdirs);
#define NBDIRS                                                                                               \
    &(int)                                                                                                   \
    {                                                                                                        \
        DIRECTIONS                                                                                           \
    }
#else
void kernel_dv(const int *n, const double *p, const double *x, const double *xd, double *y, double *yd,
               int nbdirs);
#define NBDIRS DIRECTIONS
#endif
#endif
void kernel_b(const int *n, const double *p, const double *x, double *xb, double *y, double *yb);

enum { MOST_SIZES = 8, FEWEST_ROUNDS = 3 };
static const double least_seconds = 0.3;

typedef struct {
    int n[MOST_SIZES];
    size_t inputs;
    double *p, *x, *direction, *gradient;
} Problem;

/* Counted from the first call, or a double could not hold the nanoseconds. */
static double now(void)
{
    static time_t first;
    struct timespec time;
    (void)timespec_get(&time, TIME_UTC);
    first = first ? first : time.tv_sec;
    return (double)(time.tv_sec - first) + (1e-9 * (double)time.tv_nsec);
}

/* Numbers from `low` to `low` + 1. */
static double *uniform(size_t count, double low)
{
    static uint64_t state = 1;
    double *numbers = calloc(count + 1, sizeof(double));
    for (size_t i = 0; numbers && i < count; i++) {
        state = (state * 6364136223846793005U) + 1442695040888963407U;
        numbers[i] = low + ldexp((double)(state >> 11), -53);
    }
    return numbers;
}

/* Returns the seconds that the derivative took. */
static double differentiate(const Problem *problem, double *slope)
{
    double y = 0;
    memset(problem->gradient, 0, problem->inputs * sizeof(double));
    *slope = 0;
#ifdef DIRECTIONS
    /* The last direction is that of the other modes. */
    static double *directions;
    if (!directions) {
        directions = uniform(problem->inputs * DIRECTIONS, -0.5);
        for (size_t i = 0; directions && i < problem->inputs; i++)
            directions[((i + 1) * DIRECTIONS) - 1] = problem->direction[i];
    }
    double slopes[DIRECTIONS];
#endif
    double start = now();
#ifdef DIRECTIONS
    kernel_dv(problem->n, problem->p, problem->x, directions, &y, slopes, NBDIRS);
    *slope = slopes[DIRECTIONS - 1];
#elif defined TANGENT
    kernel_d(problem->n, problem->p, problem->x, problem->direction, &y, slope);
#else
    kernel_b(problem->n, problem->p, problem->x, problem->gradient, &y, &(double){1});
#endif
    double seconds = now() - start;
    for (size_t i = 0; i < problem->inputs; i++)
        *slope += problem->gradient[i] * problem->direction[i];
    return seconds;
}

int main(int argc, char **argv)
{
    if (argc < 4 || argc > 3 + MOST_SIZES)
        return EXIT_FAILURE;
    static Problem problem;
    problem.inputs = strtoul(argv[2], NULL, 10);
    for (int i = 3; i < argc; i++)
        problem.n[i - 3] = (int)strtol(argv[i], NULL, 10);
    problem.p = uniform(strtoul(argv[1], NULL, 10), 0);
    problem.x = uniform(problem.inputs, -0.5);
    problem.direction = uniform(problem.inputs, -0.5);
    problem.gradient = uniform(problem.inputs, 0);
    if (!problem.p || !problem.x || !problem.direction || !problem.gradient)
        return EXIT_FAILURE;

    double slope = 0;
    double first = differentiate(&problem, &slope);
    double primal = INFINITY;
    double derivative = INFINITY;
    double start = now();
    for (int round = 0; round < FEWEST_ROUNDS || now() - start < least_seconds; round++) {
        double y = 0;
        double before = now();
        kernel(problem.n, problem.p, problem.x, &y);
        primal = fmin(primal, now() - before);
        derivative = fmin(derivative, differentiate(&problem, &slope));
    }
    printf("%.4g %.4g %.4g %.17g\n", primal, derivative, first, slope);
    return EXIT_SUCCESS;
}
