/* Whether a store can reach the element that a load has read, when both are affine in the loops around them.
 *
 * In a factorisation in place, a triangular solve or a recurrence, the array goes on being written, but never
 * where it has been read. The backward sweep can then load those elements again.
 */
#ifndef ADJOIN_ANALYSIS_DEPENDENCE_H
#define ADJOIN_ANALYSIS_DEPENDENCE_H

#include "analysis/analysis.h"

/* `store` is an assignment in the same function, whose values are built. Only what happens within one trip of
 * the loop whose period is `trip` counts; NULL means the whole head. Answers true when unsure. */
bool may_overwrite_later(const Expr *load, const StmtFacts *reader, const Stmt *store, const Period *trip);

#endif
