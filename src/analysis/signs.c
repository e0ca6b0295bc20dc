#include "analysis/signs.h"

#include "analysis/values.h"

enum { MOST_NODES_SEEN = 64 };

typedef enum { SIGN_UNKNOWN, SIGN_NOT_NEGATIVE, SIGN_POSITIVE } Sign;

static Sign sign_of(const Expr *expr, int *budget)
{
    if (!expr || expr->type->kind != TYPE_REAL || --*budget < 0)
        return SIGN_UNKNOWN;
    if (expr->kind == EXPR_REAL)
        return expr_real(expr) > 0 ? SIGN_POSITIVE : expr_real(expr) == 0 ? SIGN_NOT_NEGATIVE : SIGN_UNKNOWN;
    if (expr->kind != EXPR_OP)
        return sign_of(expr->kind == EXPR_VAR ? value_definition(expr->value) : NULL, budget);
    const Expr *a = expr->operands[0];
    const Expr *b = expr->operands[expr->count - 1];
    if (expr->op == OP_FABS || (expr->op == OP_MUL && expr_identical(a, b)) ||
        ((expr->op == OP_POWI || expr->op == OP_POW) && expr_is_number(b, 2)))
        return SIGN_NOT_NEGATIVE;
    if (expr->op == OP_SQRT)
        return sign_of(a, budget);
    if (expr->op != OP_ADD && expr->op != OP_MUL)
        return SIGN_UNKNOWN;
    Sign first = sign_of(a, budget);
    Sign second = first ? sign_of(b, budget) : SIGN_UNKNOWN;
    /* A product may underflow. */
    return !second ? SIGN_UNKNOWN : expr->op == OP_ADD ? MAX(first, second) : SIGN_NOT_NEGATIVE;
}

bool is_surely_positive(const Expr *expr)
{
    return sign_of(expr, &(int){MOST_NODES_SEEN}) == SIGN_POSITIVE;
}
