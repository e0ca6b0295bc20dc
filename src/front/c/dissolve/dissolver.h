/* What the steps of dissolving share. Those that return a bool say whether they changed anything. */
#ifndef ADJOIN_FRONT_C_DISSOLVE_DISSOLVER_H
#define ADJOIN_FRONT_C_DISSOLVE_DISSOLVER_H

#include "analysis/values.h"

/* accesses.c */

/* How one function uses its variables. */
typedef struct {
    Map *addressed, *shared; /* sets; the second are assigned by a team of threads */
    Map *blocks;             /* the set of registers that only ever lead to what the function has allocated */
    Map *assignments, *reads; /* counts */
    Map *summaries;           /* any function that is done, to the List of Access that a call of it writes */
} Usage;

/* Memory that is read or written. */
typedef struct {
    const Var *root;    /* the variable that it is part of, or the register that leads to it; may be NULL */
    bool is_indirect;   /* the latter */
    long offset, bytes; /* from the root; no bytes if they are not known */
    const Field *field; /* if it is just that scalar */
    unsigned kinds;     /* a bit for each kind of scalar that it may hold */
    bool is_release;    /* a block is freed, so no load may move past this */
    bool is_fence;      /* other threads may write anything */
} Access;

Usage usage_in(const Function *function, Map *summaries);
bool is_register(const Usage *usage, const Var *var);
/* Whether it is a register that holds the caller's argument throughout. */
bool is_incoming(const Usage *usage, const Var *var);
/* Whether the user never named it. */
bool is_generated(const Var *var);
/* Whether it ends the program or throws, however it runs. */
bool is_dead_end(const Block *block);

Access access_of(const Usage *usage, const Expr *place);
bool accesses_overlap(const Usage *usage, const Access *a, const Access *b);
/* Adds the Accesses that a statement writes, at any depth and through calls, but not in dead ends. */
void add_writes(const Usage *usage, const Stmt *stmt, List *writes);
/* What callers can see of a function's writes. It outlasts the current pool. */
List *summarise_writes(const Function *function, Map *summaries);
bool sets_pointers(const List *summary);

/* fold.c and pointers.c. These take over an expression whose operands are folded and labelled. */

Expr *fold_operation(Expr *operation);
/* Something as simple as may be that is zero just when the value is. */
Expr *fold_condition(Expr *value);
bool is_truth(const Expr *value);
bool has_integer_value(const Expr *expr, long long *value);
Expr *fold_conversion(const Type *type, Expr *value);

Expr *fold_pointer_conversion(const Type *type, Expr *pointer);
Expr *fold_element(Expr *base, Expr *index, bool is_dereference);
/* Gives the address or conversion that a pointer variable is known to hold, or NULL. */
typedef const Expr *PointerOrigin(const Expr *pointer, void *context);
/* A distance or comparison of two pointers, as one of integers; NULL if they are not plainly related. */
Expr *fold_pointer_pair(const Expr *operation, PointerOrigin *origin, void *context);

/* The steps. */

bool propagate_values(Function *function, Map *summaries);
bool straighten_control(Function *function);
bool split_records(Function *function);
bool index_cursors(Function *function);
/* What to call a variable that holds this member. */
const char *member_name(const Expr *place);

/* members.c */

/* Gives the function further parameters for members, and adds an assignment to each to `loads`. It needs the
 * function's own summary. */
bool take_members(Function *function, Block *loads, Map *summaries);
/* Adds to those the distances between two pointers of one record. */
void take_sizes(Function *function, Block *loads);
/* Gives the function its own parameters again. Returns a wrapper with those, which only loads and calls. */
Function *settle_members(Function *function, const Block *loads, Function **worker);

#endif
