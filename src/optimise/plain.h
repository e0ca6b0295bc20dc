/* Makes the plain form read like its source. */
#ifndef ADJOIN_OPTIMISE_PLAIN_H
#define ADJOIN_OPTIMISE_PLAIN_H

#include "ir/stmt.h"

/* A call delivers its result and its derivative straight to their places, where the callee can't tell; and
 * a term that a zero adjoint must cancel gets an `if` and ordinary arithmetic. */
void spell_plainly(const List *functions);

#endif
