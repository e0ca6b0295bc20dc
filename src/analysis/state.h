/* Who uses a file's private state, which decides whether the output may keep a copy of it. */
#ifndef ADJOIN_ANALYSIS_STATE_H
#define ADJOIN_ANALYSIS_STATE_H

#include "ir/stmt.h"

/* What some code mentions, and what that mentions in turn, through bodies and initial values. */
typedef struct {
    List *functions, *globals;
    Map *seen;
    Map *
        written; /* the set of globals that it may change, and of pointer members that it may write through */
} Mentions;

/* Does not look into the functions in `opaque`. */
Mentions mentions_from(const List *functions, const List *globals, const List *opaque);

/* Whether the head gives all of a global a value before anything reads it. */
bool is_set_before_use(const Function *head, const Var *global);
/* The same, or it never mentions the global at all. */
bool ignores_entry_value(const Function *head, const Var *global);

#endif
