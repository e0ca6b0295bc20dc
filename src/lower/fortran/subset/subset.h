/* The part of the IR that lower_for_fortran leaves, and that Fortran can say a statement at a time.
 *
 * Pointers. Each variable, field and element that holds one has a PointerForm. Only a *designator* is
 * dereferenced or passed: the address of a place, a pointer that is not AS_ADDRESS, an OP_SECTION of one, or
 * a conversion of one to an ancestor's type. An expression of type `void *` is a TYPE(C_PTR), and assigning
 * it to a pointer of another form is C_F_POINTER. A null argument of any other type is absent.
 *
 * Arrays. Every subscript is an OP_SUBSCRIPTS, in the array's declared bounds, and an OP_SECTION may be of a
 * flat array. A flat parameter or local has Bounds, and a `shape` in which -1 is `*`. A local whose
 * declaration has a value is allocated there.
 *
 * OP_VIEW, OP_REBOUND, a conversion to an extension and a type test are each the whole value of an
 * assignment. No operand needs to be evaluated lazily. Integers of different sizes may meet in subscripts and
 * bounds.
 *
 * Functions. Each has an Interface, unless it is written in C or is verbatim. A scalar parameter is never
 * assigned unless it is a VALUE. A local pointer that may be null `is_optional`.
 */
#ifndef ADJOIN_LOWER_FORTRAN_SUBSET_SUBSET_H
#define ADJOIN_LOWER_FORTRAN_SUBSET_SUBSET_H

#include "ir/allocation.h"
#include "ir/arrays.h"

typedef enum {
    AS_ADDRESS,   /* TYPE(C_PTR) */
    AS_SCALAR,    /* a scalar dummy, POINTER or ALLOCATABLE */
    AS_FLAT,      /* an assumed-size or explicit-shape dummy, or a contiguous POINTER with no end */
    AS_DESCRIBED, /* an assumed-shape or CLASS dummy, or a POINTER or ALLOCATABLE of that kind */
    AS_PROCEDURE,
} PointerForm;

/* Of a field, an element or a result. */
PointerForm stored_form(const Type *pointer);
PointerForm variable_form(const Var *pointer);
/* Of a place, or else AS_ADDRESS. */
PointerForm place_form(const Expr *pointer);
/* Whether it is a pointer that Fortran holds with the POINTER or ALLOCATABLE attribute, when it is stored. */
bool is_holder(const Type *type);
/* A place's type as its declaration has it. */
const Type *declared_type(const Expr *place);
bool is_dummy(const Expr *expr);
bool is_null(const Expr *expr);
bool is_c_pointer(const Type *type);
/* Whether it converts a pointer to one that takes any type, or an array of strings to one of another length.
 */
bool is_loosening(const Expr *expr);
/* Whether it converts a polymorphic pointer to one whose type extends the declared one. */
bool is_downcast(const Expr *expr);

/* The variable that has to be a TARGET for a pointer to be aimed where a designator leads; NULL if the way
 * there goes through a POINTER. */
Var *designated_variable(const Expr *designator);

/* The dimensions that a flat array is declared with, the fastest first. */
typedef struct {
    int rank;
    long lower[MOST_DIMENSIONS];
    Expr *extent[MOST_DIMENSIONS]; /* NULL for `*` */
} Layout;

/* `shape` is as in Var, and may be NULL. */
Layout layout_of(const Type *array_or_pointer, const List *shape);

/* The same integer with like terms gathered, and no conversions but those that keep a product in range. */
Expr *simplified(const Expr *integer);
/* `a + factor * b + constant`, simplified. `b` may be NULL. */
Expr *simplified_sum(const Expr *a, long long factor, const Expr *b, long long constant);

bool is_c_routine(const Function *function);
bool is_from_c(const Function *function);
/* Whether it has other parameters or another result than the source's function that it was made from. */
bool has_new_signature(const Function *function);
/* The last parameter, if the function is printed with that as its result; else NULL. */
Var *result_parameter(const Function *function);
/* Whether a caller has to see its interface. */
bool needs_interface(const Function *function);
/* Whether it returns a string or structure through no interface, so that each caller declares the type. */
bool is_typed_by_caller(const Function *function);
/* A function with the interface that a pointer of this type implies. */
const Function *model_of_type(const Type *pointer);
/* The function whose parameters a call's arguments meet. */
const Function *called_model(const Stmt *call);

/* Rewrites the functions, which are all that are to be printed, and settles how they pass arguments to each
 * other. Reports what Fortran cannot say. */
void lower_for_fortran(const List *functions, Diagnostics *diags);

#endif
