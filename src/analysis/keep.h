/* Keeps a large program small: passes work in scratch memory, and equal subscripts are stored once.
 *
 *     Pool *outer = scratch_open();
 *     some_pass(function);
 *     function_keep(function);
 *     scratch_close(outer);
 *
 * Statements, variables, types, functions and strings always last. Expressions, containers and Values that
 * the pass made are gone afterwards, but for those that are part of the function. So the pass must not hand
 * one to anything else, though it may add to a container that was made before.
 *
 * The linear statements of an adjoint are needed over several passes, and then no more. So their expressions
 * are made in a lodging pool, where function_keep leaves them for as long as they are part of a linear
 * statement.
 *
 * Most nodes of array code are subscripts, and a derivative repeats each many times. Those that use only
 * variables that the function never assigns, such as counters, have the same labels wherever they stand. They
 * become shared: expr_copy leaves them as they are, and expr_walk copies one before it replaces an operand.
 */
#ifndef ADJOIN_ANALYSIS_KEEP_H
#define ADJOIN_ANALYSIS_KEEP_H

#include "ir/stmt.h"

/* Moves all of a function out of any pool. Its registers keep a label, which says no more than that they are
 * registers until values_build is run again. */
void function_keep(Function *function);
/* The same for its parameters alone. */
void parameters_keep(Function *function);
/* The same for every function, and for the initial values of globals. */
void program_keep(const Program *program);
/* The same for one expression, which it takes over. */
Expr *expr_kept(Expr *expr);

#endif
