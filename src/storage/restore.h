/* Decides how the backward sweep gets at memory that is overwritten after the forward sweep has read it.
 *
 * Either each load is recorded, or each store saves what it overwrites and is undone on the way back, so that
 * the loads can simply be made again. Recording needs nothing of the program, so it is always possible.
 * Restoring pays where memory is read more often than written, as in a stencil or a matrix product. It needs
 * every store to be in sight, and the memory not to be part of what the routine must deliver.
 */
#ifndef ADJOIN_STORAGE_RESTORE_H
#define ADJOIN_STORAGE_RESTORE_H

#include "diff/signature.h"

typedef struct Restoration Restoration;

/* Adds the saves and the undo statements to linearised code. */
Restoration *restoration_plan(const Signature *signature, const Activity *activity);

typedef enum {
    LOAD_LOST,
    LOAD_RESTORED, /* gives the same again, once the stores that came after it are undone */
    LOAD_STABLE,   /* gives the same at any later time */
} LoadFate;

LoadFate load_fate(const Restoration *restoration, const Expr *place, const StmtFacts *when);
/* Whether a local variable is restored, and so must last beyond its scope. */
bool is_restored(const Restoration *restoration, const Object *object);

/* The statements that fill a local array which is to be computed again; NULL for any other variable. */
const List *replayed_statements(const Restoration *restoration, const Var *array);

const Signature *restoration_signature(const Restoration *restoration);

#endif
