/* Which private state the output needs a copy of, and whether that copy would hold the right values. */
#ifndef ADJOIN_LOWER_OWNERSHIP_H
#define ADJOIN_LOWER_OWNERSHIP_H

#include "lower/link.h"

/* What a language lets the output reach in the original's object files. */
typedef struct {
    bool (*is_tied)(const Var *global); /* it cannot be shared with the original */
    bool (*is_callable)(const Function *function);
} Visibility;

typedef struct {
    Map *changing;   /* the set of tied globals that something writes */
    Map *owned;      /* the set of those that the output has its own of */
    Map *dependent;  /* the set of functions, among those that the output reaches, that reach one of these */
    List *originals; /* callable functions with state that no derivative touches */
    List *stale;     /* owned globals that are set outside the heads, so a copy will not do */
} Ownership;

Ownership find_ownership(const LinkInput *input, Visibility visibility);

#endif
