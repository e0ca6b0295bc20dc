/* Gives vector libm to loops whose own vectors go to the directions of a derivative.
 *
 * A call whose arguments depend on the counter, but on nothing that the loop changes, is made for a stretch
 * of trips beforehand:
 *
 *     for (i = start; i < end; i++) ahead[i - start] = exp(x[i]);
 *     for (i = start; i < end; i++) { ... ahead[i - start] ... }
 */
#ifndef ADJOIN_OPTIMISE_AHEAD_H
#define ADJOIN_OPTIMISE_AHEAD_H

#include "analysis/analysis.h"

/* For a tangent, whose loops have no partners. Needs values_build. */
void call_libm_ahead(const Analysis *analysis, Function *function);

#endif
