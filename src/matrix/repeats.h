/* Lets a head run once for each pass of a matrix, and still do only what one run does.
 *
 * What it reads and then overwrites is put back between passes: from a copy that the matrix's routine makes,
 * where that can see all of it, and else from a log that the stores keep in the first pass. Output is left
 * out of later passes.
 */
#ifndef ADJOIN_MATRIX_REPEATS_H
#define ADJOIN_MATRIX_REPEATS_H

#include "analysis/analysis.h"

typedef struct {
    const char *obstacle; /* why it cannot be done; NULL if it can */
    Span span;
    List *copied;       /* the names of the arguments and globals that lead to what is copied */
    List *logged_whole; /* of Var: private ones, which the head logs as it starts */
    Map *guarded;       /* each statement that must change, to how */
    List *changed;      /* the functions that hold them */
    const Function *head;
} Repeats;

/* The head's objects must have been given their stated extents. */
Repeats plan_repeats(const Analysis *analysis);
/* Changes the instances, which must then be analysed again. */
void make_repeatable(const Repeats *repeats);
/* The cells to copy, in a later analysis of the same head or of its gradient. */
List *copied_cells(const Analysis *analysis, const List *copied);

#endif
