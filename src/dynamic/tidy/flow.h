/* Backward data flow over a specialised body: which variables matter at each point, and so which statements.
 */
#ifndef ADJOIN_DYNAMIC_TIDY_FLOW_H
#define ADJOIN_DYNAMIC_TIDY_FLOW_H

#include "dynamic/step.h"

/* Of variables, by their numbers. */
typedef struct {
    size_t words;
    guint64 bits[];
} VarSet;

/* Takes a statement backwards, without those inside it, and says whether it matters. A branch or loop is only
 * given once something in it does. */
typedef bool Transfer(const Stmt *stmt, VarSet *live);

typedef struct {
    Transfer *transfer;
    List *variables; /* by number */
    Map *kept;       /* the set of the statements that matter */
    Map *heads;      /* for each loop, what matters between its trips */
    VarSet *entry;
} Flow;

/* Numbers the variables of a routine. */
List *number_variables(const Routine *routine);
/* `needed` lists the variables that matter at the end. */
Flow flow_solve(const Routine *routine, const List *needed, Transfer *transfer);

VarSet *set_of(const Flow *flow, const List *variables);
VarSet *set_copy(const VarSet *set);
bool set_has(const VarSet *set, const Var *var);
void set_put(VarSet *set, const Var *var, bool is_member);
/* True if it grew. */
bool set_unite(VarSet *set, const VarSet *other);
/* The variables of the first that the second lacks. */
List *set_less(const Flow *flow, const VarSet *set, const VarSet *other);

/* The variables that a statement assigns, in whole or in part, as their expressions. */
List *assigned_by(const Stmt *stmt);
/* Visits each variable that a statement reads, but not the root of its target. */
void walk_reads(Stmt *stmt, ExprVisitor *visit, void *context);

#endif
