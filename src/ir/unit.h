/* One file of output, as a printer takes it. */
#ifndef ADJOIN_IR_UNIT_H
#define ADJOIN_IR_UNIT_H

#include "ir/ir.h"
#include "ir/language.h"

typedef enum {
    PIECE_TEXT,        /* `lines` */
    PIECE_PROCEDURE,   /* `function` */
    PIECE_INTERFACE,   /* an interface body for `function`, in `module` */
    PIECE_USES,        /* what `module` needs for `records` and `globals` */
    PIECE_DEFINITIONS, /* of those */
    PIECE_BLOCK_DATA,  /* `name`, for `block` */
} PieceKind;

/* A stretch of a Fortran file. */
typedef struct {
    PieceKind kind;
    int depth;         /* of indentation */
    bool is_set_apart; /* by a blank line before it */
    const List *lines; /* of TextLine */
    const Function *function;
    const Module *module;
    const List *records, *globals;
    const SharedBlock *block;
    const char *name;
} Piece;

/* Whatever the definitions mention but the unit does not define (types, prototypes, external variables) is
 * for the printer to declare, unless it is a library's. Linkable names are printed as they are; private and
 * local ones are numbered where they would clash. */
typedef struct {
    SourceFile *source; /* the input that it is named after */
    const char *comment;
    List *prologue;  /* of strings, as in SourceFile */
    List *globals;   /* of Var, to define */
    List *functions; /* to define, in this order */

    bool is_cxx;
    /* It is C++ to be compiled after its source, in one translation unit. Nothing in it is then linkable, but
     * the text that follows can call each function that is not private, as SCOPE::NAME. */
    bool is_attached;
    List *facades;     /* of Facade: see ir/facade.h. May be NULL. */
    const char *scope; /* the namespace of C++; NULL for one that is named after `source` */

    /* A Fortran file is laid out by its linker. */
    SourceForm form;
    List *pieces;        /* of Piece */
    const char *support; /* the name of the module for the printer's own helpers */

    const char *stem; /* its name without an extension, if it is not named after `source` */
} Unit;

#endif
