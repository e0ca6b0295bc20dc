/* Replaces a run of linear statements with its Jacobian, where that is less to record:
 *
 *     td = c * ud;                       slope = a + b * c;
 *     yd = a * ud + b * td;              yd = slope * ud;
 *
 * The forward sweep works out the slopes, while their operands are at hand.
 */
#ifndef ADJOIN_STORAGE_PREACCUMULATE_H
#define ADJOIN_STORAGE_PREACCUMULATE_H

#include "storage/restore.h"

void preaccumulate(Function *function, const Restoration *restoration);

#endif
