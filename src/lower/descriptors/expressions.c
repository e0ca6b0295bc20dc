/* Expressions, with C's types and only C's operations. */
#include "lower/descriptors/lowerer.h"

/* Of an expression that is built by repeating an operand. */
enum { LARGEST_EXPANSION = 200, MOST_FACTORS = 16 };

Expr *c_index(Lowerer *lowerer, const Expr *expr)
{
    return expr_convert(&type_offset, c_expr(lowerer, expr));
}

Expr *c_condition(Lowerer *lowerer, const Expr *expr)
{
    return type_is_described(expr->type) ? describe(lowerer, expr).base : c_expr(lowerer, expr);
}

/* By squaring, as Fortran compilers do it. */
static Expr *product_of(const Expr *base, long long count)
{
    if (count <= 1)
        return count ? expr_copy(base) : expr_number(base->type, 1);
    Expr *half = product_of(base, count / 2);
    Expr *square = expr_op(OP_MUL, base->type, half, expr_copy(half), NULL);
    return count % 2 ? expr_op(OP_MUL, base->type, square, expr_copy(base), NULL) : square;
}

static Expr *power(Expr *base, Expr *exponent)
{
    const Type *type = type_unqualified(base->type);
    long long count = exponent->kind == EXPR_INTEGER ? exponent->integer : MOST_FACTORS + 1;
    if (ABS(count) <= MOST_FACTORS && (count == 2 || ABS(count) * expr_size(base) <= LARGEST_EXPANSION) &&
        expr_size(base) <= LARGEST_EXPANSION) {
        Expr *product = product_of(base, ABS(count));
        return count < 0 ? expr_op(OP_DIV, type, expr_number(type, 1), product, NULL) : product;
    }
    /* A long double holds every integer's power exactly, where that fits. */
    const Type *wide = type_is_floating(type)         ? type
                       : type->bytes > type_int.bytes ? &type_long_double
                                                      : &type_double;
    return expr_convert(type,
                        expr_op(OP_POW, wide, expr_convert(wide, base), expr_convert(wide, exponent), NULL));
}

static Expr *extreme(Op op, Expr *a, Expr *b)
{
    if (expr_size(a) + expr_size(b) <= LARGEST_EXPANSION)
        return expr_select(expr_binary(op == OP_IMIN ? OP_LT : OP_GT, expr_copy(a), expr_copy(b)), a, b);
    const Type *wide = &type_long_double;
    return expr_convert(a->type, expr_op(op == OP_IMIN ? OP_FMIN : OP_FMAX, wide, expr_convert(wide, a),
                                         expr_convert(wide, b), NULL));
}

static Expr *converted(Lowerer *lowerer, const Expr *conversion)
{
    const Expr *operand = conversion->operands[0];
    Expr *value = c_condition(lowerer, operand);
    bool is_truth = operand->type->kind == TYPE_BOOL ||
                    (operand->kind == EXPR_OP && (op_info(operand->op)->form == FORM_COMPARISON ||
                                                  op_info(operand->op)->form == FORM_LOGICAL));
    if (conversion->type->kind == TYPE_BOOL && !is_truth)
        value = expr_binary(OP_NE, value, expr_zero(value->type));
    return expr_convert(c_type(lowerer, conversion->type), value);
}

/* A copy of the root, over lowered operands. */
static Expr *rebuilt(Lowerer *lowerer, const Expr *expr)
{
    Expr *copy = expr_shallow_copy(expr);
    copy->type = c_type(lowerer, expr->type);
    bool is_logical = expr->kind == EXPR_OP && op_info(expr->op)->form == FORM_LOGICAL;
    for (int i = 0; i < expr->count; i++) {
        bool is_test = is_logical || (expr_is_op(expr, OP_SELECT) && i == 0);
        copy->operands[i] = (is_test ? c_condition : c_expr)(lowerer, expr->operands[i]);
    }
    return copy;
}

static Expr *c_operation(Lowerer *lowerer, const Expr *expr)
{
    Expr *const *operands = expr->operands;
    if (expr->op == OP_OFFSET)
        return expr_binary(OP_ADD, c_index(lowerer, operands[0]),
                           expr_binary(OP_MUL, c_index(lowerer, operands[1]), c_index(lowerer, operands[2])));
    OpForm form = op_info(expr->op)->form;
    if (form == FORM_ARRAY || (form == FORM_COMPARISON && type_is_described(operands[0]->type)))
        return c_inquiry(lowerer, expr);
    if (expr->op == OP_POWI)
        return power(c_expr(lowerer, operands[0]), c_expr(lowerer, operands[1]));
    if (expr->op == OP_IMIN || expr->op == OP_IMAX)
        return extreme(expr->op, c_expr(lowerer, operands[0]), c_expr(lowerer, operands[1]));
    return expr->op == OP_CONVERT ? converted(lowerer, expr) : rebuilt(lowerer, expr);
}

Expr *c_expr(Lowerer *lowerer, const Expr *expr)
{
    if (expr_is_reshaping(expr) || (type_is_described(expr->type) && !expr_is_place(expr))) {
        Descriptor descriptor = describe(lowerer, expr);
        return c_pointer(lowerer, &descriptor, expr->type);
    }
    if (expr->kind == EXPR_OP)
        return c_operation(lowerer, expr);
    if (expr->kind == EXPR_ELEMENT && type_is_described(expr->operands[0]->type))
        return c_element(lowerer, expr);
    if (expr->kind == EXPR_VAR)
        return expr_var(c_variable(lowerer, expr->var));
    if (expr->kind == EXPR_SIZEOF)
        return expr_sizeof(c_type(lowerer, expr->measured));
    Expr *copy = rebuilt(lowerer, expr);
    if (expr->kind == EXPR_INTEGER || expr->kind == EXPR_REAL)
        expr_literal(copy)->spelling = NULL;
    return copy;
}
