/* Brings one function's statements into the subset. Each function takes over an expression and returns its
 * replacement, after emitting at `at` whatever has to come first. */
#ifndef ADJOIN_LOWER_FORTRAN_SUBSET_RESTRICTION_H
#define ADJOIN_LOWER_FORTRAN_SUBSET_RESTRICTION_H

#include "lower/fortran/subset/lowering.h"

typedef struct {
    const Lowering *lowering;
    const Function *function;
    const Shapes *shapes;
    Builder at;
    Block *entry;   /* runs before the body */
    List *views;    /* of Stmt: the pointers that `entry` sets, as assignments before they were restricted */
    Map *loops;     /* a counter to its STMT_FOR */
    Map *allocated; /* the set of locals that are allocated where they are declared */
    List *recent;   /* likewise, those set in `body` since anything but a real number was last stored */
    const Expr *dereferenced; /* a pointer that is known not to be null */
    const Var *chosen;        /* where the latest choice that became an IF leaves its value */
} Restriction;

void refuse_in_fortran(const Restriction *r, const char *what, const char *remedy);
Var *new_local(Restriction *r, const char *name, const Type *type);
/* Makes `block` the place to emit at, and returns the one that was. */
Block *emit_into(Restriction *r, Block *block);

/* values.c */
Expr *restrict_value(Restriction *r, Expr *value);
Expr *restrict_condition(Restriction *r, Expr *condition);
Expr *restrict_subscript(Restriction *r, const Expr *subscript);

/* places.c */
Expr *restrict_place(Restriction *r, Expr *place);
/* What an expression was restricted to, moved if it can be into the old node, which nothing else may use.
 * Most nodes of array code are elements, and so take no new memory. */
Expr *in_node_of(Expr *old, Expr *restricted);
/* The dimensions of an array place or a flat pointer. */
Layout layout_of_array(const Expr *array);
bool is_flat_pointer(const Expr *expr);
/* Whether C code may subscript this pointer below where it points. */
bool may_go_below(const Restriction *r, const Expr *pointer, const Expr *index);

/* designators.c */
/* A TYPE(C_PTR). */
Expr *restrict_address(Restriction *r, Expr *pointer);
/* The same as an integer. */
Expr *restrict_location(Restriction *r, Expr *pointer);
/* A designator of the one element that a bare pointer leads to. */
Expr *restrict_scalar(Restriction *r, Expr *pointer);
/* A designator of what a described pointer leads to. Its bounds may differ unless `keeps_bounds`. */
Expr *restrict_described(Restriction *r, Expr *pointer, bool keeps_bounds);
/* A new local POINTER with this value, of a form that is not AS_ADDRESS. */
Expr *hold_pointer(Restriction *r, Expr *pointer, PointerForm form);
/* Emits `target = value`, where the target has been restricted. */
void assign_pointer(Restriction *r, Expr *target, Expr *value);
/* The place whose being null makes the pointer so; NULL if it can't be null, or is no designator. */
Expr *nullable_root(Expr *pointer);

/* calls.c */
void restrict_call(Restriction *r, Stmt *call);

/* statements.c */
void restrict_assignment(Restriction *r, Expr *target, Expr *value);
/* Emits an IF that assigns one of the two values of an OP_SELECT. */
void restrict_choice(Restriction *r, const Expr *target, Expr *choice);

#endif
