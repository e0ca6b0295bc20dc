#include "analysis/values.h"
#include "diff/shadows.h"
#include "optimise/tidy.h"

static bool is_zero(const Expr *expr)
{
    return expr_is_number(expr, 0);
}

/* As in the tangent of a square. */
static bool are_one_product(const Expr *a, const Expr *b)
{
    return expr_is_op(a, OP_MUL) && expr_is_op(b, OP_MUL) && expr_equal(a->operands[0], b->operands[1]) &&
           expr_equal(a->operands[1], b->operands[0]);
}

/* Simplifies a linear expression, given the set of variables that are zero. */
static Expr *simplified(Expr *expr, Map *zeros)
{
    if (expr->kind == EXPR_VAR && map_has(zeros, expr->var))
        return expr_zero(expr->type);
    if (expr->kind != EXPR_OP || !is_shadow(expr) || !type_is_floating(expr->type))
        return expr;
    bool are_all_zero = true;
    for (int i = expr->op == OP_SELECT; i < expr->count; i++) {
        bool is_term =
            expr->op == OP_ADD || expr->op == OP_SUB || expr->op == OP_SELECT || is_shadow(expr->operands[i]);
        expr->operands[i] = simplified(expr->operands[i], zeros);
        are_all_zero &= !is_term || is_zero(expr->operands[i]);
    }
    if (are_all_zero)
        return expr_zero(expr->type);
    if (expr->op != OP_ADD && expr->op != OP_SUB)
        return expr;
    if (expr->op == OP_ADD && are_one_product(expr->operands[0], expr->operands[1]))
        return expr_binary(OP_MUL, expr_integer(&type_int, 2), expr->operands[1]);
    if (is_zero(expr->operands[1]))
        return expr_convert(expr->type, expr->operands[0]);
    if (is_zero(expr->operands[0]))
        return expr_convert(expr->type,
                            expr->op == OP_ADD ? expr->operands[1] : expr_negate(expr->operands[1]));
    return expr;
}

static void forget(Map *zeros, const List *vars)
{
    FOR_EACH (Var, var, vars)
        map_remove(zeros, var);
}

static void propagate(Block *block, Map *zeros);

static void propagate_into(const Stmt *stmt, Map *zeros)
{
    List *assigned = assigned_variables(stmt);
    List *were_zero = list_new();
    FOR_EACH (Var, var, stmt->kind == STMT_IF ? assigned : NULL)
        if (map_has(zeros, var))
            list_add(were_zero, var);
    if (stmt->kind != STMT_IF)
        forget(zeros, assigned);
    propagate(stmt->body, zeros);
    forget(zeros, assigned);
    FOR_EACH (Var, var, were_zero)
        map_add(zeros, var);
    propagate(stmt->other, zeros);
    forget(zeros, assigned);
}

static void propagate(Block *block, Map *zeros)
{
    List *statements = list_copy(block);
    if (block)
        list_truncate(block, 0);
    FOR_EACH (Stmt, stmt, statements) {
        if (stmt->body)
            propagate_into(stmt, zeros);
        if (stmt->kind == STMT_CALL && stmt->shadow)
            forget(zeros, assigned_variables(stmt));
        if (stmt->kind == STMT_ASSIGN && type_is_floating(stmt->target->type) && is_shadow(stmt->target)) {
            stmt->value = simplified(stmt->value, zeros);
            if (expr_equal(stmt->value, stmt->target))
                continue;
            if (stmt->target->value && is_zero(stmt->value))
                map_add(zeros, stmt->target->var);
            else if (stmt->target->value)
                map_remove(zeros, stmt->target->var);
        }
        list_add(block, stmt);
    }
}

void propagate_zeros(const Function *function)
{
    propagate(function->body, map_new());
}
