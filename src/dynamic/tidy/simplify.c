/* Moves signs and powers of two, which change no digit, to where they cost the least. */
#include "dynamic/kinds/links.h"
#include "dynamic/tidy/tidy.h"

#include <math.h>

static bool is_product(const Expr *expr)
{
    return expr_applies(expr, "times") && expr->count == 2;
}

/* What an expression is an exact multiple of; NULL if it is none. */
static Expr *unscaled(const Expr *expr, double *factor)
{
    int exponent = 0;
    *factor =
        is_product(expr) && expr->operands[0]->kind == EXPR_REAL ? (double)expr_real(expr->operands[0]) : -1;
    bool is_scaled =
        expr_applies(expr, "uminus") ||
        (is_product(expr) && expr->operands[0]->kind == EXPR_REAL && fabs(frexp(*factor, &exponent)) == 0.5);
    Expr *rest = is_scaled ? expr->operands[expr->count - 1] : NULL;
    return rest && expr_kind(rest)->class == CLASS_FLOAT ? rest : NULL;
}

static Expr *rebuilt(const Expr *model, const char *name, const List *operands)
{
    return simplify_node(with_kind(expr_named(OP_APPLY, name, operands), expr_kind(model)));
}

static Expr *scaled(double factor, Expr *expr)
{
    if (expr->kind == EXPR_REAL)
        return with_kind(expr_constant(factor * (double)expr_real(expr)),
                         kind_number(amount_of(factor * (double)expr_real(expr))));
    return factor == -1 ? rebuilt(expr, "uminus", list_of(expr))
                        : rebuilt(expr, "times", LIST(expr_constant(factor), expr));
}

/* Whether the first is expanded to meet the second. */
static bool is_smaller(const Expr *a, const Expr *b)
{
    const Kind *small = expr_kind(a), *large = expr_kind(b);
    for (int i = 0; small->class == CLASS_FLOAT && i < large->shape.rank; i++)
        if (amount_is(shape_along(&small->shape, i), 1) && !amount_is(large->shape.extents[i], 1))
            return true;
    return small->class == CLASS_FLOAT && kind_is_scalar(small) && !kind_is_scalar(large);
}

/* Without the negation at its front; NULL if it has none. */
static Expr *unsigned_term(const Expr *term)
{
    bool is_scaling = is_product(term) || (expr_applies(term, "rdivide") && term->count == 2);
    Expr *rest = is_scaling ? unsigned_term(term->operands[0]) : NULL;
    if (rest)
        return with_kind(APPLY(term->name, rest, term->operands[1]), expr_kind(term));
    double factor = 0;
    return expr_applies(term, "uminus") ? unscaled(term, &factor) : NULL;
}

Expr *simplify_node(Expr *expr)
{
    double factor = 0;
    Expr *first = expr->count ? expr->operands[0] : NULL,
         *second = expr->count == 2 ? expr->operands[1] : NULL;
    Expr *rest = is_product(expr) ? unscaled(second, &factor) : NULL;
    if (rest && is_smaller(first, rest))
        return rebuilt(expr, "times", LIST(scaled(factor, first), rest));
    rest = expr_applies(expr, "uminus") ? unscaled(expr, &factor) : NULL;
    if (rest && is_product(rest) && is_smaller(rest->operands[0], rest->operands[1]))
        return rebuilt(expr, "times", LIST(scaled(factor, rest->operands[0]), rest->operands[1]));
    rest = first && expr_applies(expr, "sum") && expr_kind(expr)->class == CLASS_FLOAT
               ? unscaled(first, &factor)
               : NULL;
    if (rest) {
        List *operands = expr_operands(expr, 0);
        operands->pdata[0] = rest;
        return scaled(factor, rebuilt(expr, "sum", operands));
    }
    rest = second && expr_applies(expr, "plus") ? unsigned_term(second) : NULL;
    if (rest)
        return with_kind(APPLY("minus", first, rest), expr_kind(expr));
    /* `{c{:}}{:}`, which a list passes through. */
    return first && is_spread(expr) && expr_is_op(first, OP_CELL) && first->count == 1 ? first->operands[0]
                                                                                       : expr;
}
