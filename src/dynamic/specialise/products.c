/* A product with a transposed factor is one step, so that neither it nor its derivative makes the transpose.
 */
#include "dynamic/specialise/specialiser.h"

static bool is_transposition(const Expr *expr)
{
    return (expr_applies(expr, "ctranspose") || expr_applies(expr, "transpose")) && expr->count == 1;
}

/* Which factor of a product in the source is transposed; -1 if neither is. */
static int transposed_factor(const Expr *call)
{
    for (int i = 0; expr_applies(call, "mtimes") && call->count == 2 && i < 2; i++)
        if (is_transposition(call->operands[i]))
            return i;
    return -1;
}

static bool is_plain_matrix(const Kind *kind)
{
    return kind->class == CLASS_FLOAT && kind->is_full && kind->shape.rank == 2 && !kind->is_zero;
}

static bool is_same_variable(const Expr *a, const Expr *b)
{
    return a->kind == EXPR_VAR && b->kind == EXPR_VAR && a->var == b->var && is_varied(a) == is_varied(b);
}

/* NULL if the two have to be taken one at a time. */
static Expr *fused_product(Specialiser *s, Expr *left, Expr *right, int transposed)
{
    const Kind *a = expr_kind(left), *b = expr_kind(right);
    if (!is_plain_matrix(a) || !is_plain_matrix(b) || !(transposed ? b : a)->is_real ||
        !(a->is_varied || b->is_varied))
        return NULL;
    if (is_same_variable(left, right))
        return CALL(s, "adjoin_gram", left, number(!transposed));
    if (!shape_is_not_scalar(&a->shape) || !shape_is_not_scalar(&b->shape))
        return NULL;
    return CALL(s, transposed ? "adjoin_times_transpose" : "adjoin_transpose_times", left, right);
}

List *call_transposed_product(Specialiser *s, const Expr *call, int results)
{
    int transposed = transposed_factor(call);
    if (transposed < 0 || results != 1)
        return NULL;
    const Expr *transposition = call->operands[transposed];
    Expr *factors[2];
    for (int i = 0; i < 2; i++)
        factors[i] = evaluate_one(s, i == transposed ? transposition->operands[0] : call->operands[i]);
    s->call = call;
    bool is_usual = !is_overridden(s, "mtimes", LIST(factors[0], factors[1])) &&
                    !is_overridden(s, transposition->name, list_of(factors[transposed]));
    Expr *product = is_usual ? fused_product(s, factors[0], factors[1], transposed) : NULL;
    if (product)
        return list_of(product);
    s->call = transposition;
    factors[transposed] = first_of(s, call_named(s, transposition->name, list_of(factors[transposed]), 1));
    s->call = call;
    return call_named(s, "mtimes", LIST(factors[0], factors[1]), 1);
}
