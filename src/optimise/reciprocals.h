/* Divides once and multiplies thereafter, where a loop divides by one thing several times or on every trip.
 * The derivative of a quotient always does. Results that decide a branch keep their divisions. */
#ifndef ADJOIN_OPTIMISE_RECIPROCALS_H
#define ADJOIN_OPTIMISE_RECIPROCALS_H

#include "ir/stmt.h"

/* Needs the function's values, and keeps them up to date. */
void share_reciprocals(Function *function);

#endif
