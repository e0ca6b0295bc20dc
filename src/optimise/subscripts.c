#include "optimise/subscripts.h"

#include "ir/stmt.h"

static bool is_product(const Expr *node, const void *unused)
{
    (void)unused;
    return expr_is_op(node, OP_MUL);
}

static bool has_dimensions(const Expr *node, const void *unused)
{
    (void)unused;
    return node->kind == EXPR_OP && op_info(node->op)->form == FORM_ARRAY;
}

static bool has_narrow_subscript(const Expr *node, const void *counter)
{
    const Expr *subscript = node->kind == EXPR_ELEMENT ? node->operands[1] : NULL;
    return subscript && type_same(subscript->type, &type_int) &&
           (expr_is_op(subscript, OP_ADD) || expr_is_op(subscript, OP_SUB)) &&
           expr_mentions(subscript, counter) && expr_any(subscript, is_product, NULL) &&
           !expr_any(subscript, has_dimensions, NULL);
}

static bool chooses_narrow_subscript(const Expr *node, const void *counter)
{
    return op_is_lazy(node, NULL) && expr_any(node, has_narrow_subscript, counter);
}

static bool needs_widening(const Block *block, const Var *counter, bool is_in_branch)
{
    FOR_EACH (Stmt, stmt, block) {
        FOR_EACH_EXPR (expr, stmt)
            if (expr_any(expr, is_in_branch ? has_narrow_subscript : chooses_narrow_subscript, counter))
                return true;
        if (needs_widening(stmt->body, counter, true) || needs_widening(stmt->other, counter, true))
            return true;
    }
    return false;
}

static Expr *widened(const Expr *integer)
{
    bool is_arithmetic =
        expr_is_op(integer, OP_ADD) || expr_is_op(integer, OP_SUB) || is_product(integer, NULL);
    return is_arithmetic
               ? expr_binary(integer->op, widened(integer->operands[0]), widened(integer->operands[1]))
               : expr_convert(&type_offset, expr_copy(integer));
}

/* Those outside the branches change too, so that equal elements still look alike. */
static void widen_subscript(Expr **slot, void *counter)
{
    if (has_narrow_subscript(*slot, counter))
        (*slot)->operands[1] = widened((*slot)->operands[1]);
}

void widen_subscripts(const Function *function)
{
    FOR_EACH_STMT (stmt, function->body)
        if (stmt->is_simd && needs_widening(stmt->body, stmt->var, false))
            block_walk_unshared(stmt->body, widen_subscript, stmt->var);
}
