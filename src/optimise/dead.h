/* Removes what a function computes and never uses. It looks at one function only, so it keeps every store
 * that another could see. */
#ifndef ADJOIN_OPTIMISE_DEAD_H
#define ADJOIN_OPTIMISE_DEAD_H

#include "analysis/values.h"

/* The set of statements and values that matter, by the labels that values_build last left. */
Map *find_live_code(const Block *body, const List *values_needed);
void remove_dead_code(Function *function);

/* The set of variables that a block mentions. */
Map *mentioned_variables(const Block *block);

#endif
