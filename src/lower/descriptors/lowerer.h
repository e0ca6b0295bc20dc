/* What the parts of the lowering to C share. It builds new expressions, and leaves the old ones, with their
 * old types, as they were. */
#ifndef ADJOIN_LOWER_DESCRIPTORS_LOWERER_H
#define ADJOIN_LOWER_DESCRIPTORS_LOWERER_H

#include "ir/allocation.h"
#include "ir/arrays.h"

typedef struct {
    Diagnostics *diags;
    Span span;           /* of what is being lowered */
    List *described;     /* of Type: one of each kind of described pointer so far */
    List *structures;    /* of Type: theirs, in step */
    Map *done;           /* the set of Records, Vars and Functions whose types are C's */
    const List *records; /* the program's; a dynamic type is a place among them */
    List *other_records;
} Lowerer;

/* The parts of a described pointer's value. They are copied for each use. */
typedef struct {
    int rank;
    Expr *base, *type;
    Expr *lower[MOST_DIMENSIONS], *extent[MOST_DIMENSIONS], *stride[MOST_DIMENSIONS];
} Descriptor;

/* ---- types.c ---- */

void refuse_in_c(const Lowerer *lowerer, const char *what);
const Type *c_type(Lowerer *lowerer, const Type *type);
Var *c_variable(Lowerer *lowerer, Var *var);
/* The number that stands for a dynamic type. */
Expr *type_number(Lowerer *lowerer, const Type *type);

/* ---- expressions.c ---- */

Expr *c_expr(Lowerer *lowerer, const Expr *expr);
Expr *c_condition(Lowerer *lowerer, const Expr *expr);
/* As a ptrdiff_t. */
Expr *c_index(Lowerer *lowerer, const Expr *expr);

/* ---- arrays.c ---- */

/* Of a pointer of any kind. */
Descriptor describe(Lowerer *lowerer, const Expr *pointer);
/* The value of a pointer of this old type. */
Expr *c_pointer(Lowerer *lowerer, const Descriptor *descriptor, const Type *type);
Expr *c_element(Lowerer *lowerer, const Expr *element);
/* An operation of FORM_ARRAY that gives a number, or a comparison of described pointers. */
Expr *c_inquiry(Lowerer *lowerer, const Expr *expr);
/* Fills in the bounds of a contiguous array from its first `dimension + 1` extents. */
void set_dimension(Descriptor *descriptor, int dimension, Expr *lower, Expr *extent);

/* ---- references.c ---- */

void pass_by_reference(const List *functions, const List *callers);

#endif
