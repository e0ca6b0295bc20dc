/* Computes very deep expressions in stages. The derivative of a long product nests as deeply as the product
 * is long, and C compilers limit the nesting of brackets. */
#include "prepare/prepare.h"

enum { DEEPEST_EXPRESSION = 64 };

/* Returns the depth that is left. */
static int stage(Builder *at, Expr **slot)
{
    Expr *expr = *slot;
    bool is_lazy = op_is_lazy(expr, NULL);
    int depth = 0;
    for (int i = 0; expr->kind == EXPR_OP && i < (is_lazy ? 1 : expr->count); i++) {
        int below = stage(at, &expr->operands[i]);
        depth = MAX(depth, below + 1);
    }
    if (depth < DEEPEST_EXPRESSION || !type_is_floating(expr->type))
        return depth;
    *slot = expr_var(emit_let(at, "partial", expr));
    return 0;
}

static bool stage_statement(Builder *at, Stmt *stmt, void *unused)
{
    (void)unused;
    if (stmt->value && (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_RETURN))
        stage(at, &stmt->value);
    for (int i = 0; i < list_length(stmt->arguments); i++)
        stage(at, (Expr **)&stmt->arguments->pdata[i]);
    return false;
}

void limit_expression_depth(Function *function)
{
    block_rewrite(function->body, stage_statement, NULL);
}
