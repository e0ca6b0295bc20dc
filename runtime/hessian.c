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
    plan->is_symmetric = dependents == 1;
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

void adjoin_collect_diagonal(void *handle, void *shadow, int kind, ptrdiff_t count, int directions,
                             int stride)
{
    (void)directions;
    (void)stride;
    Plan *plan = handle;
    ptrdiff_t first = plan->collected - plan->layer * plan->sources, reals = adjoin_reals_in(kind, count);
    plan->collected += reals;
    for (ptrdiff_t d = 0; plan->layers && d < plan->width; d++) {
        ptrdiff_t source = plan->pass * plan->width + d, real = source - first;
        if (real >= 0 && real < reals && source < plan->sources)
            adjoin_put_real(
                plan->values, plan->layer * plan->sources + source, adjoin_size_of(plan->how),
                adjoin_real_at(shadow, adjoin_slot_of(plan, kind, real, d), adjoin_size_of(kind)));
    }
    if (kind & ADJOIN_MUST_BE_CLEARED && reals)
        memset(shadow, 0, (size_t)(reals * plan->width) * adjoin_size_of(kind));
}
