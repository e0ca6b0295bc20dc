/* Vectorises an outer loop whose inner loops can't be: several of its trips run in step, one in each lane.
 *
 *     for (i ...)                        for (start ...; start += LANES)
 *         for (j ...)                        for (j ...)
 *             s = s * a[j] + b[i];               for (lane ...)
 *                                                    s[lane] = s[lane] * a[j] + b[start + lane];
 *
 * Each trip keeps its own order of operations, so this also serves results that decide a branch. The loops
 * over the lanes are left for the vectoriser of innermost loops. The trips that fill no whole strip run as
 * before.
 */
#ifndef ADJOIN_OPTIMISE_LANES_LANES_H
#define ADJOIN_OPTIMISE_LANES_LANES_H

#include "analysis/analysis.h"

/* A loop that records is done together with its partner, which may be in another of the functions. */
void run_in_lanes(const Analysis *analysis, const List *functions);

#endif
