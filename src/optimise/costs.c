#include "optimise/costs.h"

static void add_cost(Expr **slot, void *total)
{
    const Expr *expr = *slot;
    if (op_is_expensive(expr, NULL))
        *(double *)total += COST_OF_LIBRARY_CALL;
    else if (expr_is_op(expr, OP_DIV) || expr_is_op(expr, OP_STRONG_DIV) || expr_is_op(expr, OP_SQRT))
        *(double *)total += COST_OF_DIVIDING;
    else if (expr->count && type_is_floating(expr->type))
        *(double *)total += 1;
}

double block_cost(const Block *block)
{
    double total = 0;
    FOR_EACH (Stmt, stmt, block) {
        stmt_walk_unshared(stmt, add_cost, &total);
        total += (block_cost(stmt->body) + block_cost(stmt->other)) *
                 (stmt_is_loop(stmt) ? guessed_trips(stmt) : 1);
    }
    return total;
}
