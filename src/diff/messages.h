/* The derivatives of MPI's calls. runtime/mpi/messages.h shows their form. */
#ifndef ADJOIN_DIFF_MESSAGES_H
#define ADJOIN_DIFF_MESSAGES_H

#include "analysis/messages.h"
#include "diff/lineariser.h"

void linearise_message(const Lineariser *lineariser, Builder *at, Stmt *call);

/* These two have the runtime do, for what a followed call writes, what generated code does for a store: put
 * it back in the backward sweep, and guard it for checkpoints. */
void emit_message_restore(Builder *at, Stmt *call, int index);
void guard_message(Stmt *call, int index, int how);
/* The cells whose shadows the runtime reaches after the call has returned; NULL for any other statement. */
const CellSet *awaited_cells(const Stmt *stmt);

#endif
