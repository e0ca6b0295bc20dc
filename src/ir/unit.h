/* One file of output, as a printer takes it. */
#ifndef ADJOIN_IR_UNIT_H
#define ADJOIN_IR_UNIT_H

#include "ir/ir.h"

/* Whatever the definitions mention but the unit does not define (types, prototypes, external variables) is
 * for the printer to declare, unless it is a library's. Linkable names are printed as they are; private and
 * local ones are numbered where they would clash. */
typedef struct {
    SourceFile *source; /* the input that it is named after */
    const char *comment;
    List *prologue;  /* of strings, as in SourceFile */
    List *globals;   /* of Var, to define */
    List *functions; /* to define, in this order */
} Unit;

#endif
