/* What a Fortran statement does to an unformatted file, in terms of the arguments of its verbatim call. */
#ifndef ADJOIN_IR_FILES_H
#define ADJOIN_IR_FILES_H

#include "ir/ir.h"

/* As runtime/adjoin.h numbers them. */
typedef enum {
    FILE_READ,
    FILE_WRITE,
    FILE_REWIND,
    FILE_BACKSPACE,
    FILE_END,
    FILE_OPEN,
    FILE_CLOSE
} FileAction;

/* A specifier, or an item of a list. */
typedef struct {
    int argument;       /* that is its value or leads to it; -1 if the text spells it out */
    long long constant; /* of a specifier that has no argument */
    int bytes;          /* of each element; 0 if not known */
    bool is_real;
} FileOperand;

typedef struct Transfer {
    FileAction action;
    const FileOperand *unit, *position; /* the second is REC= or POS=, and may be NULL */
    List *items;                        /* of FileOperand */
    bool hides_reals;                   /* some are not among the items */
} Transfer;

#endif
