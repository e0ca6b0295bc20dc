/* Computes the subscripts of a vector loop as wide as pointers, if a branch has one with a product in it.
 *
 *     if (u[i] > 0)                           if (u[i] > 0)
 *         d = w[j * n + (i - 1)];      =>         d = w[(ptrdiff_t)j * n + ((ptrdiff_t)i - 1)];
 *
 * GCC makes a branch's arithmetic unsigned when it runs both sides. A narrow subscript might then wrap round,
 * so GCC can't see that the elements lie side by side, and leaves the loop scalar.
 */
#ifndef ADJOIN_OPTIMISE_SUBSCRIPTS_H
#define ADJOIN_OPTIMISE_SUBSCRIPTS_H

#include "ir/ir.h"

void widen_subscripts(const Function *function);

#endif
