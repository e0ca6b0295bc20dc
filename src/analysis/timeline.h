/* The order of statements across the whole call tree, as one interval for each.
 *
 * Statements are numbered in the order they run. One inside a loop gets the interval of the outermost loop,
 * and one in an instance with several callers an interval that covers them all. Stores never kill a cell,
 * since it may stand for many elements, so "from when on?" and "until when?" say all there is to say about
 * it.
 */
#ifndef ADJOIN_ANALYSIS_TIMELINE_H
#define ADJOIN_ANALYSIS_TIMELINE_H

#include "analysis/analysis.h"

void timeline_build(Analysis *analysis);

/* When a statement runs within one trip of the loop whose period is `trip`, or within the head if that is
 * NULL.
 */
Period period_within(const StmtFacts *facts, const Period *trip);

#endif
