/* Makes differentiated code short and quick to interpret. It keeps results, and the order of effects. */
#ifndef ADJOIN_DYNAMIC_TIDY_TIDY_H
#define ADJOIN_DYNAMIC_TIDY_TIDY_H

#include "dynamic/tidy/flow.h"

/* Drops what no result or effect needs. */
void prune(const Routine *routine);
/* All of the passes, after which operands are no longer atoms. */
void tidy(Routine *routine);

/* How a variable is used. Statements are counted in order, each before those inside it. */
typedef struct {
    List *writes; /* the statements that assign it */
    int reads;
    int first_read;
    int last_read;  /* or the end of a loop that reads it on each trip */
    bool is_pinned; /* has to keep its name */
} Usage;

/* By the variable's number. Also numbers the statements. */
Usage *survey_usage(const Routine *routine);
/* The number of the last statement inside, or its own. */
int last_number(const Stmt *stmt);

void propagate_copies(const Routine *routine);
/* Leaves an adjoint that is the same along a dimension unexpanded, for as long as arithmetic will expand it.
 */
void delay_expansions(const Routine *routine);
/* An equal expression that costs less, given that its operands are simplified. It rounds alike. */
Expr *simplify_node(Expr *expr);
/* Puts each value that is used once into the expression that uses it. */
void merge_expressions(const Routine *routine);

#endif
