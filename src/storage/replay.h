/* Finds the local arrays that the backward sweep should fill again rather than keep: those that a few cheap
 * loops make from memory which it has anyway. The stages of a time step are of this kind, so only the state
 * that each step starts from is stored. */
#ifndef ADJOIN_STORAGE_REPLAY_H
#define ADJOIN_STORAGE_REPLAY_H

#include "analysis/analysis.h"

/* Whether the backward sweep can make a load again at no further cost in storage. */
typedef bool LoadTest(const Expr *load, const StmtFacts *when, const void *context);

/* `wanted` has the declarations of the arrays that a linearised function's backward sweep reads. Returns the
 * arrays to fill again, those that others are made from too, and maps each in `writers` to its statements. */
List *find_replays(const Analysis *analysis, const Function *function, const List *wanted,
                   LoadTest *is_at_hand, const void *context, Map *writers);

#endif
