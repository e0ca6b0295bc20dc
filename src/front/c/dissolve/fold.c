/* Folds integers of any size, truth values and conversions. Arithmetic on reals is left as it is written. */
#include "front/c/dissolve/dissolver.h"

typedef unsigned long long Bits;

static bool is_machine_integer(const Type *type)
{
    return type_is_integral(type) && type->bytes <= (int)sizeof(Bits);
}

static long long wrapped(const Type *type, Bits bits)
{
    if (type->kind == TYPE_BOOL)
        return bits != 0;
    int spare = ((int)sizeof(Bits) - type->bytes) * CHAR_BIT;
    return type->is_unsigned ? (long long)(bits << spare >> spare) : (long long)(bits << spare) >> spare;
}

static bool compare(Op op, long long a, long long b, bool is_unsigned)
{
    bool is_less = is_unsigned ? (Bits)a < (Bits)b : a < b;
    return a == b    ? op == OP_EQ || op == OP_LE || op == OP_GE
           : is_less ? op == OP_NE || op == OP_LT || op == OP_LE
                     : op == OP_NE || op == OP_GT || op == OP_GE;
}

static bool calculate(Op op, const Type *type, long long a, long long b, Bits *result)
{
    Bits x = (Bits)a, y = (Bits)b;
    if (((op == OP_DIV || op == OP_REM) && b <= 0) ||
        ((op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT) && y >= (Bits)type->bytes * CHAR_BIT))
        return false;
    switch (op) {
    case OP_CONVERT:
        *result = x;
        return true;
    case OP_ADD:
    case OP_SUB:
        *result = op == OP_ADD ? x + y : x - y;
        return true;
    case OP_MUL:
        *result = x * y;
        return true;
    case OP_DIV:
        *result = type->is_unsigned ? x / y : (Bits)(a / b);
        return true;
    case OP_REM:
        *result = type->is_unsigned ? x % y : (Bits)(a % b);
        return true;
    case OP_NEG:
    case OP_BIT_NOT:
        *result = ~x + (op == OP_NEG);
        return true;
    case OP_BIT_AND:
    case OP_BIT_OR:
    case OP_BIT_XOR:
        *result = op == OP_BIT_AND ? x & y : op == OP_BIT_OR ? x | y : x ^ y;
        return true;
    case OP_SHIFT_LEFT:
        *result = x << y;
        return true;
    case OP_SHIFT_RIGHT:
        *result = type->is_unsigned ? x >> y : (Bits)(a >> y);
        return true;
    default:
        *result = compare(op, a, b, type->is_unsigned);
        return op_info(op)->form == FORM_COMPARISON;
    }
}

bool has_integer_value(const Expr *expr, long long *value)
{
    if (!is_machine_integer(expr->type))
        return false;
    if (expr->kind != EXPR_OP) {
        *value = expr->kind == EXPR_SIZEOF    ? type_bytes(expr->measured)
                 : expr->kind == EXPR_INTEGER ? expr->integer
                                              : 0;
        return expr->kind == EXPR_INTEGER || *value > 0;
    }
    long long a = 0, b = 0;
    Bits result = 0;
    if (expr->count > 2 || (expr->count == 2 && !has_integer_value(expr->operands[1], &b)) ||
        !has_integer_value(expr->operands[0], &a) ||
        !calculate(expr->op, expr->operands[0]->type, a, b, &result))
        return false;
    *value = wrapped(expr->type, result);
    return true;
}

static bool holds_every(const Type *wide, const Type *narrow)
{
    if (!type_is_integral(narrow) || wide->kind != TYPE_INTEGER)
        return false;
    return narrow->kind == TYPE_BOOL ||
           (wide->is_unsigned == narrow->is_unsigned ? wide->bytes >= narrow->bytes
                                                     : narrow->is_unsigned && wide->bytes > narrow->bytes);
}

bool is_truth(const Expr *value)
{
    OpForm form = value->kind == EXPR_OP ? op_info(value->op)->form : FORM_SPECIAL;
    return type_is_integral(value->type) &&
           (value->type->kind == TYPE_BOOL || form == FORM_COMPARISON || form == FORM_LOGICAL ||
            expr_is_number(value, 0) || expr_is_number(value, 1) ||
            (expr_is_op(value, OP_CONVERT) && is_truth(value->operands[0])));
}

/* Whether converting to `type` by way of a conversion gives what converting at once does. */
static bool is_needless_stage(const Type *type, const Expr *stage)
{
    const Expr *value = stage->operands[0];
    if (!type_is_integral(value->type) || !type_is_integral(stage->type) || type_is_pointer(type))
        return false;
    return is_truth(value) || holds_every(stage->type, value->type) ||
           (type->kind == TYPE_INTEGER && stage->type->kind == TYPE_INTEGER &&
            stage->type->bytes >= type->bytes);
}

Expr *fold_conversion(const Type *type, Expr *value)
{
    if (type_is_pointer(type) && type_is_pointer(value->type))
        return fold_pointer_conversion(type, value);
    if (type->kind == TYPE_BOOL)
        value = fold_condition(value);
    while (expr_is_op(value, OP_CONVERT) && is_needless_stage(type, value))
        value = value->operands[0];
    Expr *converted = expr_convert(type, value);
    long long constant = 0;
    return expr_is_op(converted, OP_CONVERT) && has_integer_value(converted, &constant)
               ? expr_integer(type, constant)
               : converted;
}

static Expr *as_truth(Expr *condition)
{
    return is_truth(condition) ? fold_conversion(&type_int, condition)
                               : expr_binary(OP_NE, condition, expr_zero(condition->type));
}

static Expr *fold_logical(Op op, Expr *a, Expr *b)
{
    a = fold_condition(a);
    if (op == OP_NOT)
        return a->kind == EXPR_INTEGER ? expr_integer(&type_int, !a->integer) : expr_not(a);
    b = fold_condition(b);
    const Expr *constant = a->kind == EXPR_INTEGER ? a : b->kind == EXPR_INTEGER ? b : NULL;
    if (!constant)
        return expr_binary(op, a, b);
    return (constant->integer != 0) == (op == OP_OR) ? expr_integer(&type_int, op == OP_OR)
                                                     : as_truth(constant == a ? b : a);
}

/* Is null just when the pointer is. */
static Expr *without_subscripts(Expr *pointer)
{
    while (pointer->kind == EXPR_ADDRESS && pointer->operands[0]->kind == EXPR_ELEMENT &&
           type_is_pointer(pointer->operands[0]->operands[0]->type))
        pointer = pointer->operands[0]->operands[0];
    return pointer;
}

Expr *fold_condition(Expr *value)
{
    if (value->kind == EXPR_FUNCTION || (value->kind == EXPR_ADDRESS && place_variable(value->operands[0]) &&
                                         !place_variable(value->operands[0])->is_weak))
        return expr_integer(&type_int, 1);
    if (value->kind != EXPR_OP)
        return without_subscripts(value);
    Expr **operands = value->operands;
    if (value->op == OP_CONVERT && (value->type->kind == TYPE_BOOL || is_truth(operands[0]) ||
                                    holds_every(value->type, operands[0]->type)))
        return fold_condition(operands[0]);
    if (value->op == OP_SELECT && expr_is_number(operands[2], 0))
        return fold_logical(OP_AND, operands[0], operands[1]);
    if (value->op == OP_SELECT && expr_is_number(operands[1], 1))
        return fold_logical(OP_OR, operands[0], operands[2]);
    return value;
}

static Expr *fold_choice(Expr *choice)
{
    Expr **operands = choice->operands;
    operands[0] = fold_condition(operands[0]);
    if (operands[0]->kind == EXPR_INTEGER)
        return operands[operands[0]->integer ? 1 : 2];
    return expr_identical(operands[1], operands[2]) ? operands[1] : choice;
}

Expr *fold_operation(Expr *operation)
{
    Expr **operands = operation->operands;
    Op op = operation->op;
    long long constant = 0;
    if (op == OP_CONVERT)
        return type_is_pointer(operation->type) && operands[0]->kind == EXPR_INTEGER && operands[0]->integer
                   ? operation /* may have a macro's name */
                   : fold_conversion(operation->type, operands[0]);
    if (op == OP_SELECT)
        return fold_choice(operation);
    if (op_info(op)->form == FORM_LOGICAL)
        return fold_logical(op, operands[0], operands[operation->count - 1]);
    /* A product with `sizeof` tells the reader, and the analyses, what is in a block. */
    bool is_size = op == OP_MUL && (operands[0]->kind == EXPR_SIZEOF || operands[1]->kind == EXPR_SIZEOF);
    if (!is_size && has_integer_value(operation, &constant))
        return expr_integer(operation->type, constant);
    if ((op == OP_EQ || op == OP_NE) && is_truth(operands[0]) && expr_is_number(operands[1], 0))
        return op == OP_NE ? as_truth(operands[0]) : fold_logical(OP_NOT, operands[0], NULL);
    if ((op == OP_EQ || op == OP_NE) && expr_is_number(operands[1], 0))
        operands[0] = without_subscripts(operands[0]);
    if ((op == OP_ADD || op == OP_MUL) && operation->type->kind == TYPE_INTEGER &&
        operands[0]->kind == EXPR_INTEGER)
        return expr_binary(op, operands[0], operands[1]);
    return expr_refolded(operation);
}
