/* A Hessian is the Jacobian of gradients, with a layer of rows for each dependent. */
#include "matrix.h"

#include <limits.h>
#include <string.h>

void *adjoin_hessian(const char *name, int how, ptrdiff_t dependents, ptrdiff_t unknowns, int width,
                     void *values, const void *vector)
{
    if (dependents < 0 || unknowns < 0 || dependents >= INT_MAX ||
        (unknowns && dependents > PTRDIFF_MAX / unknowns))
        adjoin_fail_with("%s: %td Hessians of order %td have a size that is negative or overflows", name,
                         dependents, unknowns);
    Plan *plan = adjoin_matrix(name, how, dependents * unknowns, vector ? 1 : unknowns, width, values);
    plan->layers = dependents;
    plan->vector = vector;
    return plan;
}

void adjoin_seed_vector(void *handle, void *shadow, int kind, ptrdiff_t count, int directions, int stride)
{
    (void)directions;
    (void)stride;
    Plan *plan = handle;
    ptrdiff_t first = plan->seeded, reals = adjoin_reals_in(kind, count);
    plan->seeded += reals;
    size_t size = adjoin_size_of(kind), given = adjoin_size_of(plan->how);
    if (size == given && reals)
        memcpy(shadow, (const char *)plan->vector + (size_t)first * size, (size_t)reals * size);
    for (ptrdiff_t i = 0; size != given && i < reals; i++)
        adjoin_put_real(shadow, i, size, adjoin_real_at(plan->vector, first + i, given));
}

/* The run is a whole gradient, with the precision of the result. */
void adjoin_collect_diagonal(void *handle, void *shadow, int kind, ptrdiff_t count, int directions,
                             int stride)
{
    (void)directions;
    (void)stride;
    const Plan *plan = handle;
    size_t size = adjoin_size_of(kind);
    for (ptrdiff_t d = 0, i = plan->pass * plan->width; plan->layers && d < plan->width && i < count;
         d++, i++)
        adjoin_put_real(plan->values, plan->layer * count + i, size,
                        adjoin_real_at(shadow, i * plan->width + d, size));
}
