#include "adFixedPoint.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Iteration {
    struct Iteration *outer;
    double first_change; /* negative until there is one */
} Iteration;

static Iteration *current;
#ifdef _OPENMP
#pragma omp threadprivate(current)
#endif

int adFixedPoint_notReduced(double change, float factor)
{
    int starts = change < 0;
    Iteration *iteration = starts ? malloc(sizeof *iteration) : current;
    if (!iteration) {
        fprintf(stderr, "adFixedPoint: error: %s\n",
                starts ? "out of memory" : "an iteration must start with a change of -1");
        abort();
    }
    if (starts) {
        *iteration = (Iteration){current, -1};
        current = iteration;
        return 1;
    }
    if (iteration->first_change < 0)
        iteration->first_change = change;
    if (change > factor * iteration->first_change)
        return 1;
    current = iteration->outer;
    free(iteration);
    return 0;
}

int adFixedPoint_tooLarge(double change, float limit)
{
    return change < 0 || change > limit;
}

/* clang-format off */
int adfixedpoint_notreduced_(const double *change, const float *factor) { return adFixedPoint_notReduced(*change, *factor); }
int adfixedpoint_toolarge_(const double *change, const float *limit) { return adFixedPoint_tooLarge(*change, *limit); }
/* clang-format on */
