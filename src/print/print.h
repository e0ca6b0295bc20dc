/* A Unit as source, in its own language. */
#ifndef ADJOIN_PRINT_PRINT_H
#define ADJOIN_PRINT_PRINT_H

#include "ir/unit.h"

/* For output that carries the runtime: see carry/carry.h. */
typedef struct {
    const char *tag; /* ends the linkable names of its routines */
    List *routines;  /* of strings: the printers add those that they name, without the tag */
} RuntimeUse;

/* `use` is NULL for output that links the library. The text is in the arena. */
const char *print_source(const Unit *unit, const RuntimeUse *use);

/* Whether what has this name is the runtime's. */
bool is_runtime_name(const char *name);
/* What a carried routine is linked by. */
const char *runtime_label(const char *name, const char *tag);
/* Notes a routine that is called, and returns what it is linked by. It may be anyone's, and `use` NULL. */
const char *use_routine(const RuntimeUse *use, const char *name);

#endif
