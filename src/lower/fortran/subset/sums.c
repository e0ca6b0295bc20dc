/* Subscripts and bounds as sums of terms, so that `(i - 1) + 1` prints as `i`.
 *
 * They are taken to fit in any integer of four bytes or more that they pass through. */
#include "lower/fortran/subset/subset.h"

enum { LARGEST_FACTOR = 1 << 30 };

typedef struct {
    long long factor;
    Expr *atom;
} Term;

typedef struct {
    List *terms;
    long long constant;
} Sum;

static bool is_transparent(const Type *type)
{
    return type->kind == TYPE_INTEGER && type->bytes >= type_int.bytes + type->is_unsigned;
}

static void add_atom(const Sum *sum, long long factor, Expr *atom)
{
    FOR_EACH (Term, term, sum->terms)
        if (expr_equal(term->atom, atom)) {
            term->factor += factor;
            return;
        }
    list_add(sum->terms, SCRATCH(Term, factor, atom));
}

static bool is_small(const Expr *expr, long long factor)
{
    return expr->kind == EXPR_INTEGER && expr->integer > -LARGEST_FACTOR && expr->integer < LARGEST_FACTOR &&
           ABS(factor) < LARGEST_FACTOR;
}

static Expr *combined(Op op, Expr *a, Expr *b)
{
    return expr_op(op, a->type->bytes >= b->type->bytes ? a->type : b->type, a, b, NULL);
}

static void add_scaled(Sum *sum, long long factor, const Expr *expr);

static void add_product(Sum *sum, long long factor, const Type *type, const Expr *left, const Expr *right)
{
    Expr *a = simplified(left);
    Expr *b = simplified(right);
    if (is_small(a, factor) && !a->is_named) {
        add_scaled(sum, factor * a->integer, b);
    } else if (is_small(b, factor) && !b->is_named) {
        add_scaled(sum, factor * b->integer, a);
    } else {
        bool is_narrowed = type->bytes > MAX(a->type->bytes, b->type->bytes) && a->kind != EXPR_INTEGER &&
                           b->kind != EXPR_INTEGER;
        add_atom(sum, factor, combined(OP_MUL, is_narrowed ? expr_convert(&type_offset, a) : a, b));
    }
}

static Expr *simplified_atom(const Expr *expr)
{
    Op op =
        expr->kind == EXPR_OP && is_transparent(expr->type) && !expr->type->is_unsigned ? expr->op : OP_NONE;
    if (op == OP_IMIN || op == OP_IMAX || op == OP_DIV || op == OP_REM) {
        Expr *a = simplified(expr->operands[0]);
        Expr *b = simplified(expr->operands[1]);
        if (a->kind == EXPR_INTEGER && b->kind == EXPR_INTEGER && (op == OP_IMIN || op == OP_IMAX))
            return (a->integer < b->integer) == (op == OP_IMIN) ? a : b;
        const Type *common = type_common(a->type, b->type);
        return expr_op(op, common, expr_convert(common, a), expr_convert(common, b), NULL);
    }
    Expr *atom = expr_copy(expr);
    if (op == OP_LOWER || op == OP_UPPER || op == OP_EXTENT)
        atom->type = &type_int;
    return atom;
}

static void add_scaled(Sum *sum, long long factor, const Expr *expr)
{
    Op op = expr->kind == EXPR_OP && is_transparent(expr->type) ? expr->op : OP_NONE;
    if (op == OP_ADD || op == OP_SUB) {
        add_scaled(sum, factor, expr->operands[0]);
        add_scaled(sum, op == OP_ADD ? factor : -factor, expr->operands[1]);
    } else if (op == OP_NEG) {
        add_scaled(sum, -factor, expr->operands[0]);
    } else if (op == OP_MUL) {
        add_product(sum, factor, expr->type, expr->operands[0], expr->operands[1]);
    } else if (op == OP_OFFSET) {
        add_scaled(sum, factor, expr->operands[0]);
        add_product(sum, factor, expr->type, expr->operands[1], expr->operands[2]);
    } else if (op == OP_CONVERT && is_transparent(expr->operands[0]->type)) {
        add_scaled(sum, factor, expr->operands[0]);
    } else if (!is_transparent(expr->type)) {
        add_atom(
            sum, factor,
            expr_convert(expr->type->bytes < type_int.bytes ? &type_int : &type_offset, expr_copy(expr)));
    } else {
        Expr *atom = simplified_atom(expr);
        if (is_small(atom, factor) && !atom->is_named)
            sum->constant += factor * atom->integer;
        else
            add_atom(sum, factor, atom);
    }
}

static Expr *literal(long long integer)
{
    return expr_integer(ABS(integer) <= G_MAXINT32 ? &type_int : &type_offset, integer);
}

/* `total` is NULL before the first term. */
static Expr *with_term(Expr *total, long long factor, Expr *atom)
{
    if (!total && !atom)
        return literal(factor);
    if (factor == 0)
        return total;
    Expr *term = !atom              ? literal(ABS(factor))
                 : ABS(factor) == 1 ? atom
                                    : combined(OP_MUL, literal(ABS(factor)), atom);
    if (!total)
        return factor > 0 ? term : expr_op(OP_NEG, term->type, term, NULL, NULL);
    return combined(factor > 0 ? OP_ADD : OP_SUB, total, term);
}

Expr *simplified_sum(const Expr *a, long long factor, const Expr *b, long long constant)
{
    g_autoptr(List) terms = list_on_heap();
    Sum sum = {terms, constant};
    add_scaled(&sum, 1, a);
    if (b)
        add_scaled(&sum, factor, b);
    Expr *total = NULL;
    FOR_EACH (Term, term, terms)
        total = term->factor > 0 ? with_term(total, term->factor, term->atom) : total;
    if (!total && sum.constant > 0) {
        total = literal(sum.constant);
        sum.constant = 0;
    }
    FOR_EACH (Term, term, terms)
        total = term->factor < 0 ? with_term(total, term->factor, term->atom) : total;
    return with_term(total, sum.constant, NULL);
}

Expr *simplified(const Expr *integer)
{
    return simplified_sum(integer, 0, NULL, 0);
}
