#include "diff/blends.h"

#include "diff/lineariser.h"

typedef struct {
    const Lineariser *lineariser;
    Builder *at;
} Asking;

static void answer_tangent(Expr **slot, void *context)
{
    const Asking *asking = context;
    Expr *expr = *slot;
    if (expr_is_op(expr, OP_TANGENT)) {
        Expr *tangent = emit_tangent(asking->lineariser, asking->at, &expr->operands[0], NULL);
        *slot = tangent ? tangent : expr_zero(expr->type);
    }
}

void answer_inquiries(const Lineariser *lineariser, Builder *at, Stmt *stmt)
{
    if (stmt->kind == STMT_IF && expr_is_op(stmt->value, OP_IS_VARIED))
        stmt->value = expr_integer(
            &type_int, is_active_expr(lineariser->activity, stmt->value->operands[0], stmt->facts));
    stmt_walk_unshared(stmt, answer_tangent, &(Asking){lineariser, at});
}

static void leave_value(Expr **slot, void *unused)
{
    (void)unused;
    const Expr *expr = *slot;
    if (expr->kind == EXPR_OP && op_info(expr->op)->form == FORM_BLEND)
        *slot = expr->op == OP_BLEND ? expr->operands[0] : expr_zero(expr->type);
}

static bool remove_from(Builder *at, Stmt *stmt, void *unused)
{
    (void)at;
    bool is_blend = stmt->kind == STMT_ASSIGN && expr_is_op(stmt->value, OP_BLEND);
    stmt_walk_unshared(stmt, leave_value, unused);
    return is_blend && expr_equal(stmt->target, stmt->value);
}

void remove_blends(Block *block)
{
    block_rewrite(block, remove_from, NULL);
}
