/* Cleans up generated code, for the compiler and for the reader. */
#ifndef ADJOIN_OPTIMISE_TIDY_H
#define ADJOIN_OPTIMISE_TIDY_H

#include "analysis/values.h"

/* Drops the arithmetic on derivatives that are known to be zero. A C compiler may not, since 0 + x is not x.
 * It needs values_build, whose labels then still serve sweep_dead_code. */
void propagate_zeros(const Function *function);
/* Moves each declaration down to its variable's first use, and merges away copies, in a function that has no
 * dead code. It takes the values if they are up to date, or else NULL, and leaves them built. */
void tidy_variables(Function *function, const Values *values);
/* Cleans up after a pass that has given sums variables of their own. */
void tidy_sums(Function *function);
/* Removes zeros and dead code from the functions, which come callees first, and with them the parameters,
 * results and calls that nothing needs. `heads` keep their signatures, and with `keeps_primals` all keep
 * their original parameters. */
void remove_dead_interfaces(const List *functions, const List *heads, bool keeps_primals);

#endif
