/* Code that visits every scalar of an aggregate. */
#ifndef ADJOIN_IR_LEAVES_H
#define ADJOIN_IR_LEAVES_H

#include "ir/stmt.h"

/* The way from an aggregate to one of its scalars. */
typedef struct Path {
    const struct Path *before; /* NULL at the aggregate itself */
    const Field *field;        /* or else: */
    const Expr *index;
} Path;

typedef void LeafEmitter(Builder *at, const Path *path, const Type *leaf, void *context);

/* Calls `emitter` for each scalar that passes the test, inside loops over any arrays. Of the scalars of one
 * type that a union lays over each other, it takes one. */
void emit_leaves(Builder *at, const Type *type, bool (*test)(const Type *), LeafEmitter *emitter,
                 void *context);

/* The scalar at the end of a path, in a copy of `aggregate`. */
Expr *path_apply(const Path *path, const Expr *aggregate);

/* Like type_contains, but through pointers and extensions too. */
bool type_reaches(const Type *type, bool (*test)(const Type *));

#endif
