/* Removes what a function computes and never uses. It looks at one function only, so it keeps every store
 * that another could see. */
#ifndef ADJOIN_OPTIMISE_DEAD_H
#define ADJOIN_OPTIMISE_DEAD_H

#include "analysis/values.h"

void remove_dead_code(Function *function);

/* These two go by the labels that values_build last left, and only one may follow each build. */
void mark_live_values(const Block *body, const List *values_needed);
/* Removes dead code, and returns the mark of the variables that are still mentioned. */
unsigned sweep_dead_code(const Function *function);

/* The set of variables that a block mentions. */
Map *mentioned_variables(const Block *block);

#endif
