/* A zero adjoint times an infinite slope must be zero, and where there is no slope the user chooses what
 * stands in. To see to that at each step would cost a pass over each array. Yet either case leaves the
 * gradient not finite, and a backward sweep can be repeated. So it runs without those remedies, and again
 * with them only if it has to. */
#ifndef ADJOIN_DYNAMIC_DERIVE_HASTE_H
#define ADJOIN_DYNAMIC_DERIVE_HASTE_H

#include "dynamic/step.h"

/* `routines` holds pairs of sweeps, the head's first. Takes the remedies, which are calls that are
 * `is_approximate`, out of the backward ones, and adds copies that keep them. */
void hasten(List *routines);

#endif
