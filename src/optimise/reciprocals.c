#include "optimise/reciprocals.h"

#include "analysis/signs.h"
#include "base/explanations.h"
#include "diff/shadows.h"
#include "optimise/accesses.h"

enum { MOST_DIVISORS = 64 };

typedef struct {
    const Expr *divisor;
    const Stmt *first; /* to divide by it */
    List *quotients;   /* of Expr */
    bool has_derivative;
    Var *reciprocal;
} Divisor;

static bool is_quotient(const Expr *node, const void *unused)
{
    (void)unused;
    return expr_is_op(node, OP_DIV) || expr_is_op(node, OP_STRONG_DIV);
}

static void find_quotients(List *divisors, const Stmt *stmt, Expr *expr)
{
    if (expr->kind != EXPR_OP || expr->type->kind != TYPE_REAL)
        return;
    for (int i = 0; i < (op_is_lazy(expr, NULL) ? 0 : expr->count); i++)
        find_quotients(divisors, stmt, expr->operands[i]);
    if (!is_quotient(expr, NULL) || reads_memory(expr->operands[1]) || expr->operands[1]->kind == EXPR_REAL ||
        expr_any(expr->operands[1], is_quotient, NULL))
        return;
    Divisor *same = NULL;
    FOR_EACH (Divisor, divisor, divisors)
        same = expr_identical(divisor->divisor, expr->operands[1]) ? divisor : same;
    if (!same && list_length(divisors) == MOST_DIVISORS)
        return;
    if (!same) {
        same = SCRATCH(Divisor, expr->operands[1], stmt, list_new());
        list_add(divisors, same);
    }
    list_add(same->quotients, (void *)expr);
    same->has_derivative |= is_shadow(stmt->target);
}

/* `1 / a` is `b * (1 / (a * b))`, if that is known already, before the statement `first`. NULL otherwise. */
static Expr *from_product(const List *divisors, const Divisor *divisor, const Stmt **first)
{
    FOR_EACH (Divisor, product, divisors)
        for (int side = 0; side < 2 && product->reciprocal && expr_is_op(product->divisor, OP_MUL); side++) {
            const Expr *other = product->divisor->operands[!side];
            if (expr_identical(product->divisor->operands[side], divisor->divisor) &&
                is_surely_positive(other)) {
                *first = product->first;
                return expr_binary(OP_MUL, expr_copy(other), expr_var(product->reciprocal));
            }
        }
    return NULL;
}

static bool share_in_block(Block *block, const Stmt *loop)
{
    bool has_changed = false;
    List *divisors = list_new();
    FOR_EACH (Stmt, stmt, block) {
        has_changed |= share_in_block(stmt->body, stmt_is_loop(stmt) ? stmt : loop);
        has_changed |= share_in_block(stmt->other, stmt_is_loop(stmt) ? stmt : loop);
        if (loop && stmt->kind == STMT_ASSIGN && may_be_approximate(stmt))
            find_quotients(divisors, stmt, stmt->value);
    }
    LoopScope scope = list_length(divisors) ? loop_scope(loop, NULL) : (LoopScope){NULL};
    FOR_EACH (Divisor, divisor, divisors) {
        Expr *value = from_product(divisors, divisor, &divisor->first);
        if (!divisor->has_derivative ||
            (!value && list_length(divisor->quotients) < 2 && !is_loop_invariant(&scope, divisor->divisor)))
            continue;
        Builder at = {list_new(), divisor->first->span};
        Var *reciprocal = divisor->reciprocal = emit_let(
            &at, "per",
            value ? value
                  : expr_binary(OP_DIV, expr_number(divisor->divisor->type, 1), expr_copy(divisor->divisor)));
        explain(at.span, "divides once for several quotients");
        FOR_EACH (Stmt, added, at.block)
            list_insert(block, list_index(block, divisor->first), added);
        FOR_EACH (Expr, quotient, divisor->quotients) {
            quotient->op = quotient->op == OP_DIV ? OP_MUL : OP_STRONG_MUL;
            quotient->operands[1] = expr_var(reciprocal);
        }
        has_changed = true;
    }
    return has_changed;
}

void share_reciprocals(Function *function)
{
    if (share_in_block(function->body, NULL))
        values_build(function);
}
