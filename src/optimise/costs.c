#include "optimise/costs.h"

enum { GUESSED_TRIPS = 32 };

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

double guessed_trips(const Stmt *loop)
{
    if (loop->kind == STMT_FOR && loop->value->kind == EXPR_INTEGER && loop->limit->kind == EXPR_INTEGER)
        return MAX((double)loop->limit->integer - (double)loop->value->integer, 1);
    return GUESSED_TRIPS;
}

double block_cost(const Block *block)
{
    double total = 0;
    FOR_EACH (Stmt, stmt, block) {
        stmt_walk(stmt, add_cost, &total);
        total += (block_cost(stmt->body) + block_cost(stmt->other)) *
                 (stmt_is_loop(stmt) ? guessed_trips(stmt) : 1);
    }
    return total;
}
