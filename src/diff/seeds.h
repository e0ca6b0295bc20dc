/* One descent for a recursive function whose result is a sum of terms that are linear in its calls.
 *
 * The adjoint of such a sum is the function's own seed, so that of each call is known before it is made. The
 * backward sweep can then compute the value as it goes, and nothing is recorded:
 *
 *     sum += a[i] * f(...);          r = f_bwd(..., seed * a[i]);  ab[i] += seed * r;  sum += a[i] * r;
 */
#ifndef ADJOIN_DIFF_SEEDS_H
#define ADJOIN_DIFF_SEEDS_H

#include "diff/transpose.h"

/* Whether a load gives the same when the backward sweep makes it again. */
typedef bool ReloadTest(const Expr *load, const StmtFacts *when, const void *context);

/* Splits each such function among `all`, and those that it calls, and marks their Sweeps done. Adds the
 * objects that they read to `reread`. */
void sweep_with_known_seeds(const Analysis *analysis, const List *all, ReloadTest *can_reload,
                            const void *context, Map *reread);

#endif
