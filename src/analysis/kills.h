/* Which reals a routine is sure to overwrite, and which it may read before it has.
 *
 * The other analyses never let a store kill a cell. Argument lists must follow Tapenade's, for which a store
 * kills a scalar, or an array that is assigned as a whole, but never what a loop or a C pointer writes. When
 * unsure, the answers are "not killed" and "exposed".
 */
#ifndef ADJOIN_ANALYSIS_KILLS_H
#define ADJOIN_ANALYSIS_KILLS_H

#include "analysis/analysis.h"

/* Sets of the cells that outlive the head or are scalar variables, for one instance with its callees. */
typedef struct {
    Map *killed;  /* on every way to its end */
    Map *exposed; /* read on some way that has not killed them */
    Map *read;    /* by its own statements */
    Map *lent;    /* written by its callees */
} Kills;

/* Each instance that the head calls, and the head, to its Kills. */
Map *find_kills(const Analysis *analysis);

/* Whether a routine overwrites the cell before it reads it. `kills` may be NULL. */
static inline bool is_dead_on_entry(const Kills *kills, const Cell *cell)
{
    return kills && map_has(kills->killed, cell) && !map_has(kills->exposed, cell);
}

#endif
