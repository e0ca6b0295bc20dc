/* What the steps of widening share: arguments (arguments.c), loops over the directions (loops.c), types
 * (types.c), memory with several types (overlays.c), expressions (expressions.c) and statements
 * (statements.c).
 *
 * In C a row is an array: `double *` becomes `double (*)[N]`. Fortran's arrays are *flat* instead, and gain a
 * first dimension. Memory is laid out alike in both.
 */
#ifndef ADJOIN_LOWER_DIRECTIONS_WIDENER_H
#define ADJOIN_LOWER_DIRECTIONS_WIDENER_H

#include "lower/directions/directions.h"

typedef struct {
    const Request *request;
    Shadows *shadows;
    Diagnostics *diags;
    int stride; /* the length of a row */
    bool is_flat;
    Map *counts;  /* function to its parameter for the number of directions, if it has one */
    Map *rows;    /* the set of parameters that stand for a value, and so lead to one row */
    Map *loops;   /* loop over the directions, to the direction that it is at, from 0 */
    Map *widened; /* Record, Alias or Field to its wide form; also the set of variables that have theirs */

    bool splits_complex;   /* a complex row holds all its real parts, then all its imaginary ones */
    bool spaces_pointers;  /* in an array, each pointer takes the room of a row, as a number does */
    const Expr *direction; /* NULL outside those loops */
    Span span;             /* of the statement at hand */
} Widener;

/* Integers count, since a shadow has them only where their bytes may hold reals at another time. */
static inline bool is_number(const Type *type)
{
    return type_is_floating(type) || type_is_integral(type);
}

static inline bool is_spaced(const Widener *widener, const Type *element)
{
    return widener->spaces_pointers && type_is_pointer(element);
}

static inline Expr *stride_of(const Widener *widener)
{
    return expr_integer(&type_int, widener->stride);
}

/* A function's parameter for the number of directions; NULL if that is always the stride. */
static inline Var *varying_count(const Widener *widener, const Function *function)
{
    return widener->request->directions.is_assumed ? NULL : map_get(widener->counts, function);
}

void refuse_widening(const Widener *widener, const char *cause, const char *remedy);

/* Passes derivative values and results by address, and the number of directions after them. */
void pass_rows(Widener *widener, const List *heads, const List *functions);
/* Puts every use of a derivative's value inside a loop over the directions. */
void form_loops(Widener *widener, Function *function);

/* Sets `splits_complex` if any memory is seen both as complex numbers and as reals. */
void settle_complex_layout(Widener *widener, const List *signatures, const List *functions);
/* Sets `spaces_pointers` if an array of pointers is also seen as part of something else. */
void settle_pointer_layout(Widener *widener, const List *functions);
/* Whether an element of integer type lies in an array of pointers, whose shadow is no larger than it is. */
bool is_among_pointers(const Widener *widener, const Expr *element);

const Type *wide_type(Widener *widener, const Type *type);
/* The same for a value that is not stored: a pointer to one number stays bare. */
const Type *wide_value_type(Widener *widener, const Type *type);
/* NULL for a bit-field. */
const Field *wide_field(Widener *widener, const Field *field);
/* Changes a derivative variable's type, the first time. */
void widen_variable(Widener *widener, Var *var);

/* A new expression where it differs, else the same one. */
Expr *widen(Widener *widener, Expr *expr);
/* The same, as a value for a place of a wide type. */
Expr *widen_to(Widener *widener, const Type *type, Expr *expr);
/* Part 0 or 1 of a complex derivative, where those are split. */
Expr *split_part(Widener *widener, Expr *number, int part);
/* A wide pointer as one of another type that leads to the same rows. */
Expr *fit_pointer(const Widener *widener, const Type *type, Expr *pointer);

void widen_body(Widener *widener, Function *function);

#endif
