/* Lets the runtime drop the records of a time loop's trips, and have those trips run again.
 *
 * Nothing here decides what is dropped: runtime/planning.c does, from the budget. The code that is added
 * costs a test for each trip and for each inner loop while all fits. runtime/adjoin.h shows its form.
 *
 * A replay must find memory as the first run did, and must not repeat an effect. So while a checkpoint is
 * pending, stores to what the loop uses are *guarded*, and calls with effects are journaled.
 */
#ifndef ADJOIN_CHECKPOINT_CHECKPOINT_H
#define ADJOIN_CHECKPOINT_CHECKPOINT_H

#include "diff/entry.h"
#include "diff/transpose.h"

typedef struct Checkpointing Checkpointing;

/* The steps, in order. The first runs on linearised code, and marks the loops that may qualify. */
Checkpointing *find_time_loops(const Signature *signature, const Activity *activity, const Request *request,
                               Diagnostics *diags);
/* After planning. Returns the set of heap objects that outlast the trip which allocates them. */
Map *choose_time_loops(Checkpointing *checkpointing, const List *all_sweeps);
/* After blocks have been placed. Starts the blocks before and after the head's backward sweep with its own
 * calls. */
void survey_replays(Checkpointing *checkpointing, const Block *backward, Block *turn, Block *ending);
/* For the head, or the two sweeps of a callee, once their loops are in their final form. */
void add_checkpoints(const Checkpointing *checkpointing, const List *functions);

/* Whether an instance without derivatives has been given guards, and so differs from its source. */
bool is_guarded_copy(const Checkpointing *checkpointing, const Function *instance);

/* Has each statement that stores something tell the runtime its source line. */
void add_profiling(Function *function);

#endif
