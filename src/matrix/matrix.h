/* Whole Jacobians. The head is differentiated as usual, in one mode or both, for a few directions at once. A
 * routine with the original's arguments then makes the shadows, and calls those derivatives once for each
 * pass that the runtime asks for (runtime/matrix.c).
 *
 * The columns are the independents' reals, and the rows the dependents', in the order of the head's lists.
 */
#ifndef ADJOIN_MATRIX_MATRIX_H
#define ADJOIN_MATRIX_MATRIX_H

#include "diff/shadows.h"
#include "diff/signature.h"

/* Completes a Request for each mode that the user allows, and returns those that are worth having; NULL after
 * reporting errors. */
const List *choose_matrix_modes(Program *program, const List *requests, Diagnostics *diags);

/* A copy of a head, which may be NULL, with its empty lists filled in; NULL after reporting errors. */
Head *head_with_lists(const Analysis *analysis, const Head *given, Diagnostics *diags);

/* One mode's derivative, before it is widened. */
typedef struct {
    const Signature *signature;
    const Analysis *analysis;
    Shadows *shadows;
    const List *carried; /* of Cell: see copied_cells */
} MatrixMode;

/* A Hessian is the Jacobian of a routine around the adjoint. That has the original's parameters and three
 * more: which of the dependents' reals is meant, how many reals the independents have, and room for its
 * gradient. */
typedef struct {
    Function *routine, *original;
    const Head *head; /* to differentiate it by */
    MatrixMode adjoint;
} Gradient;

/* `head` is the adjoint's. NULL after reporting errors. */
Gradient *gradient_routine(const MatrixMode *adjoint, const Head *head, Diagnostics *diags);

/* `modes` is of MatrixMode, the tangent first; for a Hessian, it is of the `gradient`, which is otherwise
 * NULL. NULL after reporting errors. */
Function *matrix_routine(const List *modes, const Gradient *gradient, const Request *request, bool is_fortran,
                         Diagnostics *diags);

/* What the files share. */

/* What the runtime is told of a run of these numbers, and of a dense matrix of them. */
int kind_of_run(const Type *element);
/* Calls one of the runtime's routines that seed or collect a run of shadows. */
void emit_run(Builder *at, const char *name, Var *plan, Expr *first, const Type *element, Expr *count,
              bool must_be_cleared);
/* Opens the loop over a plan's passes, and gives the variable that holds what adjoin_next_pass said. */
Var *emit_pass_loop(Builder *at, Var *plan, Builder *pass);

/* Declares a variable that holds the number of reals in a list of Listed. `*formula` gets that as one
 * expression, or NULL if it takes a loop. `primals` gives each Port its expression. */
Var *emit_count(const MatrixMode *mode, Builder *at, const char *name, const List *listed, Map *primals,
                Map *arguments, Expr **formula, Diagnostics *diags);

#endif
