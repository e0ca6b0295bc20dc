/* What the writer and the reader of the IR's text must agree on. */
#ifndef ADJOIN_IR_TEXT_SYNTAX_H
#define ADJOIN_IR_TEXT_SYNTAX_H

#include "ir/ir.h"

enum { LEVEL_UNARY = 10, LEVEL_POSTFIX };

typedef struct {
    const char *sign; /* NULL if the operation is written as a call */
    int level;        /* from 1; the higher binds more tightly */
} Infix;

const Infix *text_infix(Op op);

/* The type of an operation whose text does not give one. */
const Type *text_implied_type(const Expr *operation);

/* The arithmetic type, or void, that has this one-word name; NULL if none has. */
const Type *text_named_type(const char *name);
/* NULL if the type has no such name. */
const char *text_type_name(const Type *type);

/* By TypeKind, for the types that are given by size and spelling; NULL for the other kinds. */
extern const char *const text_kind_names[TYPE_OPAQUE + 1];

bool text_is_name_byte(char byte);
/* Whether a variable of this name would be taken for something else. */
bool text_is_keyword(const char *name);

#endif
