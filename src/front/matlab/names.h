/* Decides what each name in a parsed file is. Afterwards a name that its routine never assigns is a call, an
 * anonymous function lists what it captures, scripts stand where they were called, and nested functions
 * share no variables. A name that is assigned somewhere may still be a call until then. */
#ifndef ADJOIN_FRONT_MATLAB_NAMES_H
#define ADJOIN_FRONT_MATLAB_NAMES_H

#include "front/matlab/path.h"

void resolve_names(Path *path, MatlabFile *file);
/* The same for statements that were read later. */
void resolve_block(Path *path, Routine *routine, const Block *block);

/* Passes what nested functions read of their parents as further arguments, which come first and are listed
 * in `captured`. What they change becomes a global of a name of its own. */
void lift_nested(MatlabFile *file);

/* Calls `visit` on each expression of a block, outer ones first, and on those of its anonymous functions. It
 * goes no deeper where that returns false. */
typedef bool ScopedVisitor(Expr **slot, Routine *scope, void *context);
void walk_scoped(const Block *block, Routine *scope, ScopedVisitor *visit, void *context);
void walk_scoped_expr(Expr **slot, Routine *scope, ScopedVisitor *visit, void *context);

/* A routine and the user's routines that it may call, at any depth. `others`, unless NULL, gets the names
 * that they call which have no routine. */
List *call_tree(Path *path, Routine *routine, List *others);

#endif
