/* What the directives of ir/hints.h do to a program before it is differentiated. */
#ifndef ADJOIN_PREPARE_HINTS_H
#define ADJOIN_PREPARE_HINTS_H

#include "diff/blends.h"
#include "diff/request.h"

/* Comes before any analysis. Returns the routines that DO-NOT-DIFF has changed, which can't be printed until
 * they are thawed. */
List *apply_hints(Program *program, const Request *request, Diagnostics *diags);
void thaw_routines(const List *frozen);
/* A copy that leaves every derivative as it was, but whose pointers have shadows. */
Function *frozen_routine(Program *program, Function *routine);

/* For an instance that is to get an adjoint. */
void wrap_checkpoints(const Program *program, Function *function);

#endif
