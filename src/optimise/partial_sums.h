/* Adds to an adjoint once a trip, in loops that the user's compiler may vectorise unasked.
 *
 *     for (j = 2; j >= 0; j--) {          for (j = 2; j >= 0; j--) {
 *         sb += mb[j][1];                     double sb_part = 0;
 *         sb += mb[j][0];         =>          sb_part += mb[j][1];
 *     }                                       sb_part += mb[j][0];
 *                                             sb += sb_part;
 *                                         }
 *
 * GCC 12.2 counts terms twice in the loop on the left, whose additions are not in the order of memory. The
 * adjoint of a scalar that is spread over an array has just that form.
 */
#ifndef ADJOIN_OPTIMISE_PARTIAL_SUMS_H
#define ADJOIN_OPTIMISE_PARTIAL_SUMS_H

#include "ir/ir.h"

/* Follows `vectorise`, and leaves its loops alone. */
void sum_by_trips(Function *function);

#endif
