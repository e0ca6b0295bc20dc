/* Integer arithmetic on subscripts and extents. Sums are collected term by term, so that the offsets of
 * positions and bounds cancel and the subscripts that remain are those that a person would write. */
#include "front/fortran/translate/values/values.h"

#include <limits.h>

enum { LARGEST_FACTOR = 1 << 24 };

typedef struct {
    long long factor;
    const Expr *atom;
} Term;

typedef struct {
    long long constant;
    List *terms;
    bool is_wide; /* some part was computed in 64 bits */
} Sum;

Expr *index_constant(long long value)
{
    return expr_integer(value >= INT_MIN && value <= INT_MAX ? &type_int : &type_offset, value);
}

static Term *find_term(const Sum *sum, const Expr *atom)
{
    FOR_EACH (Term, term, sum->terms)
        if (expr_equal(term->atom, atom))
            return term;
    return NULL;
}

static void add_atom(Sum *sum, const Expr *atom, long long factor)
{
    Term *like = find_term(sum, atom);
    if (like)
        like->factor += factor;
    else
        list_add(sum->terms, NEW(Term, factor, atom));
}

static Expr *other_bound(Op op, const Expr *bound)
{
    return expr_bound(op, expr_copy(bound->operands[0]), (int)bound->operands[1]->integer);
}

static bool is_factor(const Expr *expr, long long outer)
{
    return expr->kind == EXPR_INTEGER && expr->integer > -LARGEST_FACTOR && expr->integer < LARGEST_FACTOR &&
           ABS(outer) < LARGEST_FACTOR;
}

static void collect(Sum *sum, const Expr *expr, long long factor)
{
    Expr *const *operands = expr->operands;
    sum->is_wide |= expr->type->bytes > type_int.bytes;
    if (expr->kind == EXPR_INTEGER && (ABS(factor) == 1 || is_factor(expr, factor))) {
        sum->constant = (long long)((unsigned long long)sum->constant +
                                    (unsigned long long)factor * (unsigned long long)expr->integer);
    } else if (expr_is_op(expr, OP_ADD) || expr_is_op(expr, OP_SUB)) {
        collect(sum, operands[0], factor);
        collect(sum, operands[1], expr->op == OP_ADD ? factor : -factor);
    } else if (expr_is_op(expr, OP_NEG)) {
        collect(sum, operands[0], -factor);
    } else if (expr_is_op(expr, OP_MUL) &&
               (is_factor(operands[0], factor) || is_factor(operands[1], factor))) {
        int constant = is_factor(operands[1], factor);
        collect(sum, operands[!constant], factor * operands[constant]->integer);
    } else if (expr_is_op(expr, OP_CONVERT) && operands[0]->type->kind == TYPE_INTEGER &&
               operands[0]->type->bytes <= expr->type->bytes) {
        collect(sum, operands[0], factor);
    } else if (expr_is_op(expr, OP_UPPER)) {
        add_atom(sum, other_bound(OP_LOWER, expr), factor);
        add_atom(sum, other_bound(OP_EXTENT, expr), factor);
        sum->constant -= factor;
    } else {
        add_atom(sum, expr, factor);
    }
}

static void restore_upper_bounds(Sum *sum)
{
    FOR_EACH (Term, term, sum->terms) {
        Term *extent =
            expr_is_op(term->atom, OP_LOWER) ? find_term(sum, other_bound(OP_EXTENT, term->atom)) : NULL;
        if (extent && extent->factor == term->factor) {
            term->atom = other_bound(OP_UPPER, term->atom);
            extent->factor = 0;
            sum->constant += term->factor;
        }
    }
}

static Expr *term_magnitude(const Sum *sum, const Term *term)
{
    if (ABS(term->factor) == 1)
        return expr_copy(term->atom);
    return expr_binary(OP_MUL, expr_integer(sum->is_wide ? &type_offset : &type_int, ABS(term->factor)),
                       expr_copy(term->atom));
}

static Expr *rebuild(Sum *sum)
{
    restore_upper_bounds(sum);
    Expr *result = NULL;
    FOR_EACH (Term, term, sum->terms)
        if (term->factor > 0)
            result =
                result ? expr_binary(OP_ADD, result, term_magnitude(sum, term)) : term_magnitude(sum, term);
    long long constant = sum->constant;
    if (!result) {
        result = index_constant(constant);
        constant = 0;
    }
    FOR_EACH (Term, term, sum->terms)
        if (term->factor < 0)
            result = expr_is_number(result, 0) ? expr_negate(term_magnitude(sum, term))
                                               : expr_binary(OP_SUB, result, term_magnitude(sum, term));
    return constant ? expr_binary(constant < 0 ? OP_SUB : OP_ADD, result, index_constant(ABS(constant)))
                    : result;
}

static Expr *combine(const Expr *a, const Expr *b, long long factor)
{
    Sum sum = {.terms = list_new()};
    collect(&sum, a, 1);
    collect(&sum, b, factor);
    return rebuild(&sum);
}

Expr *index_add(const Expr *a, const Expr *b)
{
    return combine(a, b, 1);
}

Expr *index_subtract(const Expr *a, const Expr *b)
{
    return combine(a, b, -1);
}

Expr *index_plus(const Expr *a, long long constant)
{
    return combine(a, index_constant(constant), 1);
}

Expr *index_multiply(const Expr *a, const Expr *b)
{
    if (is_factor(a, 1) || is_factor(b, 1))
        return is_factor(a, 1) ? combine(index_constant(0), b, a->integer) : index_multiply(b, a);
    return expr_binary(OP_MUL, expr_convert(&type_offset, expr_copy(a)), expr_copy(b));
}

bool index_distance(const Expr *a, const Expr *b, long long *distance)
{
    const Expr *difference = index_subtract(a, b);
    *distance = difference->kind == EXPR_INTEGER ? difference->integer : 0;
    return difference->kind == EXPR_INTEGER;
}

Expr *index_extreme(Op op, const Expr *a, const Expr *b)
{
    long long distance;
    if (index_distance(a, b, &distance))
        return expr_copy((distance > 0) == (op == OP_IMAX) ? a : b);
    const Type *type = type_common(a->type, b->type);
    return expr_op(op, type, expr_convert(type, expr_copy(a)), expr_convert(type, expr_copy(b)), NULL);
}

static bool is_never_negative(const Expr *expr)
{
    if (expr->kind == EXPR_INTEGER)
        return expr->integer >= 0;
    if (expr_is_op(expr, OP_CONVERT))
        return is_never_negative(expr->operands[0]);
    if (expr_is_op(expr, OP_IMAX))
        return is_never_negative(expr->operands[0]) || is_never_negative(expr->operands[1]);
    if (expr_is_op(expr, OP_ADD) || expr_is_op(expr, OP_MUL))
        return is_never_negative(expr->operands[0]) && is_never_negative(expr->operands[1]);
    return expr_is_op(expr, OP_EXTENT);
}

Expr *index_clamped(const Expr *extent)
{
    return is_never_negative(extent) ? expr_copy(extent) : index_extreme(OP_IMAX, extent, index_constant(0));
}

Expr *index_trips(const Expr *first, const Expr *last, const Expr *stride)
{
    if (stride->kind == EXPR_INTEGER && stride->integer < 0)
        return index_trips(last, first, index_constant(-stride->integer));
    Expr *trips = expr_binary(OP_DIV, index_add(index_subtract(last, first), stride), expr_copy(stride));
    return trips->kind == EXPR_INTEGER ? index_clamped(trips) : trips;
}

Expr *index_compare(Op op, const Expr *a, const Expr *b)
{
    long long distance;
    if (index_distance(a, b, &distance))
        return expr_binary(op, index_constant((distance > 0) - (distance < 0)), index_constant(0));
    if ((expr_is_op(a, OP_ADD) || expr_is_op(a, OP_SUB)) && a->operands[1]->kind == EXPR_INTEGER)
        return expr_binary(op, expr_copy(a->operands[0]),
                           combine(b, a->operands[1], a->op == OP_ADD ? -1 : 1));
    return expr_binary(op, expr_copy(a), expr_copy(b));
}

Expr *index_choice(const Expr *index, Expr *const *choices, int count)
{
    if (index->kind == EXPR_INTEGER)
        return expr_copy(choices[CLAMP(index->integer, 0, count - 1)]);
    Expr *choice = expr_copy(choices[count - 1]);
    for (int i = count - 2; i >= 0; i--)
        choice = expr_select(index_compare(OP_EQ, index, index_constant(i)), expr_copy(choices[i]), choice);
    return choice;
}

Expr *join_conditions(Op op, Expr *a, Expr *b)
{
    if (!a)
        return b;
    if (a->kind == EXPR_INTEGER)
        return (a->integer != 0) == (op == OP_AND) ? b : a;
    if (b->kind == EXPR_INTEGER)
        return (b->integer != 0) == (op == OP_AND) ? a : b;
    return expr_binary(op, a, b);
}

Expr *is_not_null(const Expr *pointer)
{
    return expr_binary(OP_NE, expr_copy(pointer), expr_zero(pointer->type));
}
