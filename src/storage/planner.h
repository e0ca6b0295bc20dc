/* The storage planner: gives the backward sweep the forward sweep's values that it speaks of.
 *
 * A value is recomputed unless a minimum cut (cut.h) finds it better recorded. It is then
 * recorded: in an array indexed by the counter inside an innermost loop, which can then still be
 * vectorised; in a variable in the head's outermost block; and elsewhere on the stack, at the end of its
 * block. A decision is made again only from recorded or loaded reals, by exact operations, so that it can't
 * come out otherwise.
 */
#ifndef ADJOIN_STORAGE_PLANNER_H
#define ADJOIN_STORAGE_PLANNER_H

#include "diff/transpose.h"
#include "storage/restore.h"

typedef struct Plan Plan;

/* `moved_locals` is from extend_locals. */
Plan *plan_new(const Analysis *analysis, const Restoration *restoration, Map *moved_locals);
/* Callees come first. Afterwards, calls need retype_calls. */
void plan_storage(const Plan *whole, const Sweeps *sweeps);
/* The set of objects that the backward sweeps read or restore. */
Map *plan_reread(const Plan *plan);

#endif
