/* Arrays of several dimensions, and polymorphic objects.
 *
 * An array whose shape is declared is flat: an array place or a bare pointer, subscripted from 0. Its
 * subscript is built with expr_offset, which lets a printer tell the dimensions apart again.
 *
 * An array whose shape travels with it is reached through a described pointer (see Type), which is a scalar
 * like any other pointer: it is assigned, passed, compared and recorded whole. Its shadow has the same bounds
 * and the shadow of its dynamic type, but strides of its own. OP_CONVERT changes what is described:
 *
 *   from a rank to bare        the first element of a contiguous array, which may be empty
 *   from polymorphic           the same object, as an ancestor or as an extension that it is known to be
 *   to polymorphic from plain  the dynamic type is the operand's own
 *
 * Dimensions count from 0, the fastest first. Subscripts and bounds may be of any integer types. Builders
 * take over their operands.
 */
#ifndef ADJOIN_IR_ARRAYS_H
#define ADJOIN_IR_ARRAYS_H

#include "ir/expr.h"

/* `within + extent * rest`, as a ptrdiff_t, where `within` is meant to be below `extent`. */
Expr *expr_offset(Expr *within, Expr *extent, Expr *rest);

/* The element at these subscripts (of Expr), which count from the pointer's own lower bounds. It is an
 * EXPR_ELEMENT whose operand 1 is an OP_SUBSCRIPTS. That, like an OP_TRIPLET, has no value of its own. */
Expr *expr_subscripted(Expr *described, const List *subscripts);

/* `first:last:stride`, for expr_section. */
Expr *expr_triplet(Expr *first, Expr *last, Expr *stride);
/* Part of an array, with lower bounds of 1. `subscripts` has an integer or a triplet for each dimension, or
 * is NULL for the whole array. With no triplet among them the result has rank 0. */
Expr *expr_section(Expr *described, const List *subscripts);
/* The contiguous array with these extents, and lower bounds of 1, that starts at a bare pointer. */
Expr *expr_view(Expr *bare, const List *extents);
/* The same array with these lower bounds. */
Expr *expr_rebound(Expr *described, const List *lowers);

/* One integer, logical or real in each element of an array of records, with lower bounds of 1. `path` (of
 * Field) leads to it, through records alone. The operands after the first number those fields. */
Expr *expr_members(Expr *described, const List *path);
/* The path of an OP_MEMBERS; NULL if its numbers lead nowhere. */
List *members_path(const Expr *members);

/* OP_LOWER, OP_UPPER or OP_EXTENT, as a ptrdiff_t. An empty dimension has 1, 0 and 0. */
Expr *expr_bound(Op op, Expr *described, int dimension);
Expr *expr_is_contiguous(Expr *described);
/* OP_IS_TYPE or OP_EXTENDS. Operand 1 is an EXPR_SIZEOF, which names the type. */
Expr *expr_type_test(Op op, Expr *polymorphic, const Type *type);

/* A field of a record place or of one of its ancestors, through the parents between. */
Expr *expr_member(Expr *record, const Field *field);

/* Whether it is an OP_SECTION, OP_VIEW or OP_REBOUND: a pointer into what operand 0 points to. */
bool expr_is_reshaping(const Expr *expr);
/* Whether it is an OP_SUBSCRIPTS or OP_TRIPLET. */
bool expr_is_tuple(const Expr *expr);

#endif
