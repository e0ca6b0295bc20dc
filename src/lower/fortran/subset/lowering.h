/* What the steps of lower_for_fortran share. lowering.c lists them in order. */
#ifndef ADJOIN_LOWER_FORTRAN_SUBSET_LOWERING_H
#define ADJOIN_LOWER_FORTRAN_SUBSET_LOWERING_H

#include "lower/fortran/subset/subset.h"

typedef struct {
    const List *functions;
    Diagnostics *diags;
    Map *printed;   /* the set of `functions` */
    Map *declared;  /* the set of those whose callers rely on the form of their parameters */
    Map *addressed; /* the set of functions whose address is taken */
    Map *fillings;  /* the set of statements that give tables their initial values */
    Map *interior;  /* the set of pointer variables that may lead to the middle of an array */
} Lowering;

/* How one function's variables get their values. */
typedef struct {
    Map *definitions; /* Var to the List of statements that assign it or a part of it */
    Map *addressed;   /* the set of variables whose own address, or a part's, is taken */
    Map *lets;        /* a local that is assigned once, in the block that declares it, to that statement */
    Map *order;       /* a local to the position of its declaration, from 1 */
} Variables;

/* `addressed` is that set if it is known, else NULL. */
Variables survey_variables(const Function *function, Map *addressed);
/* Whether it keeps one value for as long as it lives. */
bool is_fixed(const Variables *variables, const Var *var);
/* Whether an expression reads only such variables. */
bool reads_fixed(const Variables *variables, const Expr *expr);
void retype_variables(const Function *function);
void remove_unused_variables(const Function *function);

/* library.c: aggregates, zeroing, the tape and the workspace. */
void expand_library(Function *function);
/* tables.c */
void fill_tables(const Lowering *lowering, Function *function);
/* aliases.c */
void remove_aliases(Function *function, Variables variables);
/* deletions.c */
void spare_deleted_pointers(Function *function);
/* folds.c: the same value or place, with less pointer arithmetic and reshaping. An ExprVisitor. */
void fold_pointers(Expr **slot, void *unused);

/* passing.c: each of these two surveys is told of all functions, and then settled. Forms come before shapes.
 */
typedef struct Forms Forms;
Forms *forms_new(const Lowering *lowering);
void note_forms(Forms *forms, const Function *function);
/* Gives Lowering.interior. */
Map *settle_forms(const Forms *forms);
void apply_forms(Forms *forms, const Function *function, Map *addressed);
typedef struct Uses Uses;
Uses *uses_new(void);
void note_uses(Uses *uses, const Function *function);
void settle_targets(const Lowering *lowering, const Uses *uses);

/* prefixes.c: `callees` has what the first gives for each function. */
List *find_callees(const Lowering *lowering, const Function *function);
void settle_prefixes(const Lowering *lowering, Map *callees);

/* shapes.c */
typedef struct Shapes Shapes;
Shapes *choose_parameter_shapes(const Lowering *lowering, Function *function, Map *addressed);
/* The rest of these need this, in the same pool. */
void choose_local_shapes(Shapes *shapes);
/* The subscripts (of Expr) in a layout that a flat index stands for; NULL if they can't be told apart. */
List *split_index(const Shapes *shapes, const Layout *layout, const Expr *index);
/* Whether an extent that is used has the value that one of a declaration had on entry. */
bool is_extent_of(const Shapes *shapes, const Expr *declared, const Expr *used);
/* Makes a pointer variable a flat one of rank 1. */
void make_flat(Var *pointer);

/* statements.c, over designators.c and values.c */
void restrict_to_subset(const Lowering *lowering, Function *function, const Shapes *shapes);

#endif
