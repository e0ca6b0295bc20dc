/* Where a trip adds to one element several times, it sums in a register and adds once. A compiler can't,
 * since elements with subscripts that are loaded may coincide, and so each addition would wait for the last.
 */
#ifndef ADJOIN_OPTIMISE_INCREMENTS_H
#define ADJOIN_OPTIMISE_INCREMENTS_H

#include "analysis/analysis.h"

/* For innermost loops. Needs values_build, and leaves them built. */
void merge_increments(const Analysis *analysis, Function *function);

#endif
