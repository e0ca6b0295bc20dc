/* Keeps the parallelism of OpenMP's loops in their derivatives.
 *
 * Regions become ordinary serial code before differentiation, in which some counted loops are marked. The
 * passes treat those like any other. Afterwards each marked loop is checked as it then stands, and given
 * threads.
 */
#ifndef ADJOIN_PARALLEL_PARALLEL_H
#define ADJOIN_PARALLEL_PARALLEL_H

#include "analysis/analysis.h"
#include "diff/request.h"

/* Takes the next step towards code without constructs. `stage` starts at 0. If it returns true the program
 * has changed, and must be analysed again. */
bool lower_regions(const Analysis *analysis, int *stage, Diagnostics *diags);

/* Notes, from the last analysis, what memory the trips of each marked loop own or contend for. */
void survey_loops(const Analysis *analysis, const Request *request);

/* `derivatives` come callees first, and are not yet optimised. */
void run_on_threads(const List *derivatives, const Request *request);

#endif
