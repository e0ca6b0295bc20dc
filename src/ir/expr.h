/* Building, comparing and walking expressions. Builders take over their operands. */
#ifndef ADJOIN_IR_EXPR_H
#define ADJOIN_IR_EXPR_H

#include "ir/ir.h"

/* A node with room for `count` operands, and nothing else filled in. */
Expr *expr_new(ExprKind kind, const Type *type, int count);
/* Drops an aggregate's trailing operands that are NULL. Nothing else may change a node's count. */
void expr_trim(Expr *aggregate);

Expr *expr_integer(const Type *type, long long integer);
/* A whole or real number in any scalar type. */
Expr *expr_number(const Type *type, long double number);
/* Zero of any type, aggregates too. */
Expr *expr_zero(const Type *type);
Expr *expr_string(const char *text);
Expr *expr_sizeof(const Type *measured);
Expr *expr_function(Function *function);
Expr *expr_var(Var *var);
Expr *expr_field(Expr *record, const Field *field);
/* These three cancel against each other: `(&a[i])[0]` is `a[i]`, and `&*p` is `p`. */
Expr *expr_element(Expr *base, Expr *index);
Expr *expr_dereference(Expr *pointer);
Expr *expr_address(Expr *place);

/* Exactly this operation; operands past its count are NULL. */
Expr *expr_op(Op op, const Type *type, Expr *a, Expr *b, Expr *c);
/* The value itself if it has that type already. */
Expr *expr_convert(const Type *type, Expr *value);
/* An operator, comparison or logical operation, after C's usual conversions. Folds integer arithmetic. */
Expr *expr_binary(Op op, Expr *a, Expr *b);
Expr *expr_negate(Expr *value);
Expr *expr_not(Expr *condition);
Expr *expr_select(Expr *condition, Expr *chosen, Expr *otherwise);
/* An integer plus a constant. */
Expr *expr_plus(Expr *value, long long constant);

/* Below the root, what is shared stays so. */
Expr *expr_copy(const Expr *expr);
/* A copy of the root alone, whose operands must then be replaced. */
Expr *expr_shallow_copy(const Expr *expr);
/* The node in a slot, ready to be changed: a shared one is first replaced by a copy. */
Expr *expr_own(Expr **slot);
bool expr_equal(const Expr *a, const Expr *b);
int expr_size(const Expr *expr);

static inline bool expr_is_place(const Expr *expr)
{
    return expr->kind == EXPR_VAR || expr->kind == EXPR_ELEMENT || expr->kind == EXPR_FIELD;
}

static inline bool expr_is_op(const Expr *expr, Op op)
{
    return expr->kind == EXPR_OP && expr->op == op;
}

static inline bool expr_has_literal(const Expr *expr)
{
    return expr->kind == EXPR_INTEGER || expr->kind == EXPR_REAL || expr->kind == EXPR_STRING ||
           expr->kind == EXPR_AGGREGATE;
}

/* For filling in a node that has one. The three below read any node. */
static inline Literal *expr_literal(const Expr *expr)
{
    return (Literal *)(void *)(expr->operands + expr->count);
}

static inline const char *expr_spelling(const Expr *expr)
{
    return expr_has_literal(expr) ? expr_literal(expr)->spelling : NULL;
}

/* 0 unless it is an EXPR_REAL. */
static inline long double expr_real(const Expr *expr)
{
    return expr->kind == EXPR_REAL ? expr_literal(expr)->real : 0;
}

/* NULL unless it is an integer constant that was written as one. */
static inline const Enumerator *expr_enumerator(const Expr *expr)
{
    return expr->kind == EXPR_INTEGER ? expr_literal(expr)->enumerator : NULL;
}

bool expr_is_number(const Expr *expr, long double number);
/* The variable that a place is part of; NULL if it is reached through a pointer. */
Var *place_variable(const Expr *place);
/* The slot of the pointer through which a place is reached; NULL if it is part of a variable. */
Expr **place_pointer(const Expr *place);
/* The variable or field that a place is an element of, or is. */
const char *place_name(const Expr *place);
/* Without the conversions from one pointer type to another around it. */
Expr *expr_uncast(const Expr *pointer);

/* Calls `visit` on the slot of every node, operands first. It may replace the node, or change it through
 * expr_own. */
typedef void ExprVisitor(Expr **slot, void *context);
void expr_walk(Expr **slot, ExprVisitor *visit, void *context);
/* Several times as quick, for a visitor with no interest in integer variables and their arithmetic. */
void expr_walk_unshared(Expr **slot, ExprVisitor *visit, void *context);

/* For a visitor that changes nothing, and needs to see a node only once: skips shared ones that were met. */
void expr_survey(Expr *expr, Recent *met, ExprVisitor *visit, void *context);

/* The same as expr_walk for every place that evaluating the expression reads: not the parts of a place's own
 * path, nor a place whose address is taken. */
void expr_walk_reads(Expr **slot, ExprVisitor *visit, void *context);
/* The same for what is read to find where a place is. */
void place_walk_reads(Expr *place, ExprVisitor *visit, void *context);

/* A visitor that counts, in a Map, how often each variable is mentioned. */
void count_mention(Expr **slot, void *mentions);

bool expr_any(const Expr *expr, bool (*test)(const Expr *node, const void *context), const void *context);
/* A test for expr_any: whether a node is a call of libm, rather than a few instructions. */
bool op_is_expensive(const Expr *node, const void *unused);
/* Another: whether it is that, a square root, or a division by a real that varies. */
bool op_is_costly(const Expr *node, const void *unused);
/* Another: whether a node may skip its operands after the first. */
bool op_is_lazy(const Expr *node, const void *unused);
bool expr_mentions(const Expr *expr, const Var *var);

#endif
