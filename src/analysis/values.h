/* Single-assignment form, laid over a function without changing it.
 *
 * A register is a scalar local or parameter whose address is never taken. Each use of one is labelled with
 * the Value that it has there, so that analyses see single assignments while the output keeps the user's
 * variables. Anything else lives in memory, and its uses have no value.
 */
#ifndef ADJOIN_ANALYSIS_VALUES_H
#define ADJOIN_ANALYSIS_VALUES_H

#include "ir/stmt.h"

typedef enum {
    VALUE_ENTRY,     /* a parameter, on entry */
    VALUE_UNDEFINED, /* declared by `stmt`, and not yet assigned */
    VALUE_ASSIGNED,  /* by `stmt`, an assignment or a call */
    VALUE_COUNTER,   /* of `stmt`, a STMT_FOR */
    VALUE_CARRIED,   /* at the top of each trip of `stmt`: the first operand, then one from the trip before */
    VALUE_MERGED,    /* after `stmt`: one of the operands, by the path taken */
} ValueKind;

typedef struct Value {
    ValueKind kind;
    Var *var;
    Stmt *stmt;
    List *operands; /* of Value */
    bool is_used;   /* read by some expression, directly or through merges */
    bool is_live;   /* set by mark_live_values */

    /* Filled in by whole-program analyses. */
    int node;
    const struct CellSet *targets;
    bool has_shadow;
} Value;

typedef struct {
    List *all;      /* of Value */
    Map *entries;   /* parameter to Value */
    Map *in_memory; /* the set of scalars whose address is taken */
} Values;

Values *values_build(Function *function);
/* The same for a loop that has changed, and that nothing jumps out of. Each register from outside it must
 * have kept a label somewhere in it. */
Values *values_rebuild_loop(Stmt *loop);

/* The set of variables whose address the block takes. */
Map *addressed_variables(const Block *block);
/* The variables that a statement assigns whole but does not declare, at any depth, in order. */
List *assigned_variables(const Stmt *stmt);
/* The expression that a plain assignment gave to a value; NULL for other values. */
Expr *value_definition(const Value *value);
/* The same, and also a choice between two expressions, for a value that the sides of a branch do nothing
 * but set. That shares its operands with the branch. */
Expr *value_formula(const Value *value);
/* Equal, with each register holding the same value in both. */
bool expr_identical(const Expr *a, const Expr *b);
bool reads_memory(const Expr *expr);
/* Whether finding where a place is does. */
bool place_reads_memory(const Expr *place);
/* Whether it is a real whose subscript plainly comes from an array, so that loading it is a gather. */
bool is_indirect(const Expr *expr);
/* Whether an expression must not be evaluated where the source would not have. */
bool may_trap(const Expr *expr);

#endif
