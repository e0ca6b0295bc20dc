/* The operations by which a stand-in for a user's rule parts values from derivatives: see rules/own.h. */
#ifndef ADJOIN_DIFF_BLENDS_H
#define ADJOIN_DIFF_BLENDS_H

#include "ir/stmt.h"

/* Leaves the value of each, and drops the stores that then change nothing. */
void remove_blends(Block *block);

#endif
