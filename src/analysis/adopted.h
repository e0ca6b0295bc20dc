/* Calls of the runtime that stay in a derivative which is differentiated again: see higher/adopt.h.
 *
 * To most passes they are passive routines without source. Only these few lead to memory that has shadows.
 */
#ifndef ADJOIN_ANALYSIS_ADOPTED_H
#define ADJOIN_ANALYSIS_ADOPTED_H

#include "analysis/pointers.h"

typedef enum {
    ADOPTED_NONE,
    ADOPTED_STOW,    /* adjoin_stow */
    ADOPTED_UNSTOW,  /* adjoin_unstow */
    ADOPTED_PROVIDE, /* gives its second argument, or a block in its place */
    ADOPTED_RELEASE, /* adjoin_free_later */
    ADOPTED_MEASURE, /* adjoin_block_size */
    ADOPTED_TWIN,    /* does for shadows what one of those does */
} AdoptedKind;

/* The first argument of adjoin_stow, as in runtime/adjoin.h. */
enum { SHELF_INTEGERS, SHELF_SCALARS, SHELF_ARRAYS, SHELVES };

/* A copy of the runtime's routine. The blocks of all those with one `object` are one to the analyses; with
 * NULL, each call has its own. */
Function *adopted_routine(const char *name, AdoptedKind kind, const void *object);
bool stmt_is_adopted(const Stmt *stmt);
AdoptedKind stmt_adopted(const Stmt *stmt);
/* Whether it stows or unstows. */
bool stmt_uses_shelf(const Stmt *stmt);
/* Whether its block is from adjoin_mirror. */
bool stmt_gives_mirror(const Stmt *stmt);

/* Returns what the result may point to. */
const CellSet *solve_adopted(Solver *solver, Stmt *call);

#endif
