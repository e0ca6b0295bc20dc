/* Recognising the runs of IR statements that C writes as one. Each looks at a block from position `at`. */
#ifndef ADJOIN_PRINT_C_IDIOMS_H
#define ADJOIN_PRINT_C_IDIOMS_H

#include "print/c/usage.h"

/* The block with declarations moved down to their first assignments, where the source did not set them apart.
 */
const Block *with_late_declarations(const Usage *usage, const Block *block);

/* The assignment or call that gives the variable declared here its first value at once, or NULL. */
const Stmt *initial_of(const Block *block, int at);

/* Whether a temporary is declared here only to carry a call's result to the next statement, where the call
 * can stand instead without a change in the order of effects. */
bool is_call_used_at_once(const Usage *usage, const Block *block, int at);

/* Whether it does nothing: an assignment of a variable to itself, or the declaration of one never used. */
bool is_idle(const Usage *usage, const Stmt *stmt);

/* Whether a plain declaration starts here that can share a line with the one before. */
bool continues_declaration(const Usage *usage, const Block *block, int at);

/* Whether the `other` of a STMT_LOOP fits in the head of a `for`. */
bool has_step(const Stmt *loop);

/* How many statements from here are the first clause of a `for`, which comes next; 0 if there is none. */
int loop_start_length(const Usage *usage, const Block *block, int at);

/* The branch that ends a STMT_LOOP which is a `do`, or NULL. */
const Stmt *closing_test(const Usage *usage, const Stmt *loop);

/* Whether it declares a variable, other than in the head of a `for`. */
bool needs_scope(const Usage *usage, const Block *block);

#endif
