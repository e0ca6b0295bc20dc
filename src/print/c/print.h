/* The C printer. */
#ifndef ADJOIN_PRINT_C_PRINT_H
#define ADJOIN_PRINT_C_PRINT_H

#include "print/print.h"

const char *print_c(const Unit *unit, const RuntimeUse *use);

/* Declarations to follow a header of the user's. */
typedef struct {
    List *types, *globals, *functions;
    Map *
        known_names; /* the set of the words in that header; a type with such a name is taken to be its own */
} Supplement;

/* Each type is defined under a guard, since another header may need it too. */
const char *print_c_header(const Supplement *header);

#endif
