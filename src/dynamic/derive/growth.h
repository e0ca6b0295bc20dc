/* A store that makes an array grow must be undone by cropping its adjoint, which copies it. Where a loop only
 * reaches the array through subscripts that mean the same in a larger one, one crop before the loop will do.
 */
#ifndef ADJOIN_DYNAMIC_DERIVE_GROWTH_H
#define ADJOIN_DYNAMIC_DERIVE_GROWTH_H

#include "dynamic/derive/deriver.h"

/* The variables that may grow in the loop, and of which that is true. */
List *growing_freely(const Flow *useful, const Stmt *loop);

#endif
