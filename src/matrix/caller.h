/* What a routine with the original's arguments needs in order to call a derivative: shadows of its own. */
#ifndef ADJOIN_MATRIX_CALLER_H
#define ADJOIN_MATRIX_CALLER_H

#include "matrix/matrix.h"
#include "matrix/walk.h"

typedef struct {
    const MatrixMode *mode;
    Diagnostics *diags;
    Map *arguments;         /* the derivative's parameters to the routine's */
    Map *primals, *shadows; /* by Port */
    const Port *supplied;   /* whose shadow is among those already, and needs no memory; may be NULL */
    Var *sparse_plan;       /* of a tangent, whose seeds the runtime may keep; may be NULL */
} Caller;

/* One with the original's parameters and result, and an empty body. */
Function *routine_like(const Function *original, const char *name);
/* A variable for the original's result; NULL if it has none. */
Var *declare_value(Builder *at, const Function *original);
/* Appends parameters, but for one that leads to the result and so stays last. */
void add_before_result(List *parameters, const List *further);

/* `parameters` has a variable for each of the head's, and `value` is for its result, if it has one. */
Caller caller_new(const MatrixMode *mode, const List *parameters, Var *value, Diagnostics *diags);
/* One that has yet to be told what it wants. */
Walk caller_walk(const Caller *caller);
/* The widest type of real in the head's lists. */
const Type *widest_listed(const Caller *caller);

/* They start as zero, unless the derivative `clears_itself` there. */
void make_shadows_for(const Caller *caller, Builder *at);
/* The two steps of that, for one who has other memory: the variables, and a walk to the pointers in them. */
void declare_shadows(const Caller *caller, Builder *at);
Walk shadow_walk(const Caller *caller);
void release_shadows_of(const Caller *caller, Builder *at);
/* Calls the head, or one of its sweeps. */
void emit_derivative(const Caller *caller, Builder *at, Function *derivative);

/* A copy of a variable or its address, as the parameter takes it. */
Expr *fitted_argument(const Var *parameter, const Expr *own);
/* The type for a variable that is to be filled, and then passed as this one. */
const Type *writable_type(const Type *type);
/* Whether it is allocated as Fortran does, and not from raw memory. */
bool is_typed_pointer(const Type *pointer);

/* Whether the derivative starts by clearing the shadows there, unless they are seeds. */
bool clears_itself(const Cell *position);
/* For a walk's `is_run`. */
bool holds_no_pointer(const Place *place, const Type *element);

#endif
