/* Makes innermost loops fit for the C compiler to vectorise, and says so with `omp simd`.
 *
 * The compiler can't know that a shadow never overlaps a primal or a tape, may not reorder sums, and leaves
 * libm scalar. This pass can, except for results that steer a branch. What stands in the way is moved:
 *
 *   - increments of one element become a reduction;
 *   - increments that collide across trips, as a stencil's adjoints do, go to a buffer and are added later;
 *   - indirect reads and increments go through buffers too, if there is enough arithmetic to pay for it;
 *   - arrays that may overlap are tested before the loop, which stays as it was beside the fast one.
 */
#ifndef ADJOIN_OPTIMISE_VECTORISE_H
#define ADJOIN_OPTIMISE_VECTORISE_H

#include "analysis/analysis.h"

/* Needs values_build. */
void vectorise(const Analysis *analysis, Function *function);

/* Needs the values of the loop's function. */
bool would_vectorise(const Analysis *analysis, Stmt *loop);

#endif
