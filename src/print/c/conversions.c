/* Which casts to print.
 *
 * The IR makes every conversion explicit, yet overlooks qualifiers and does not tell `long` from `long long`.
 * So a cast is dropped where C converts the same way by itself and no compiler warns, and one is added where
 * C finds two types incompatible. A conversion that can lose a value's range or precision stays visible.
 */
#include "print/c/printer.h"

#include <stddef.h>
#include <string.h>

#define SPELLING_OF(type)                                                                                    \
    _Generic((type)0,                                                                                        \
        int: "int",                                                                                          \
        long: "long",                                                                                        \
        long long: "long long",                                                                              \
        unsigned: "unsigned int",                                                                            \
        unsigned long: "unsigned long",                                                                      \
        unsigned long long: "unsigned long long")

const Expr *cast(const Type *type, const Expr *value)
{
    return expr_op(OP_CONVERT, type, (Expr *)value, NULL, NULL);
}

const Type *printed_type(const Printer *printer, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_VAR: {
        const Type *declared = printer->routine ? map_get(printer->routine->declared_types, expr->var) : NULL;
        return declared ? declared : expr->var->type;
    }
    case EXPR_ELEMENT:
        return printed_type(printer, expr->operands[0])->element;
    case EXPR_FIELD:
        return type_qualified(field_type(expr->field), printed_type(printer, expr->operands[0])->qualifiers);
    case EXPR_ADDRESS:
        return type_pointer(printed_type(printer, expr->operands[0]));
    case EXPR_FUNCTION:
        return type_pointer(function_type(expr->function));
    case EXPR_STRING:
        return printer->is_cxx ? type_pointer(type_qualified(expr->type->element, QUALIFIER_CONST))
                               : expr->type;
    default:
        return expr->type;
    }
}

static const char *basic_spelling(const Type *type)
{
    if (strcmp(type->spelling, type_size.spelling) == 0)
        return SPELLING_OF(size_t);
    return strcmp(type->spelling, type_offset.spelling) == 0 ? SPELLING_OF(ptrdiff_t) : type->spelling;
}

static unsigned qualifiers_of(const Type *type)
{
    return type_innermost(type)->qualifiers;
}

/* As C11 6.2.7 has it, but for the outermost qualifiers. */
static bool is_compatible(const Type *a, const Type *b)
{
    if (!type_same(a, b))
        return false;
    if (a->kind == TYPE_INTEGER)
        return strcmp(basic_spelling(a), basic_spelling(b)) == 0 &&
               (!a->enumeration || !b->enumeration || a->enumeration == b->enumeration);
    if (a->kind == TYPE_POINTER && qualifiers_of(a->element) != qualifiers_of(b->element))
        return false;
    FOR_EACH (const Type, parameter, a->parameters)
        if (!is_compatible(parameter, list_at(b->parameters, parameter_index)))
            return false;
    return !a->element || is_compatible(a->element, b->element);
}

static bool is_void_pointer(const Type *type)
{
    return type->element->kind == TYPE_VOID;
}

bool is_assignable(const Printer *printer, const Type *to, const Type *from)
{
    if (!type_is_pointer(to) && printer->is_cxx)
        return !to->enumeration || is_erased(printer, to->enumeration) ||
               to->enumeration == from->enumeration;
    if (!type_is_pointer(to))
        return !to->enumeration || !from->enumeration || to->enumeration == from->enumeration;
    if (!type_is_pointer(from) || qualifiers_of(from->element) & ~qualifiers_of(to->element))
        return false;
    if (is_void_pointer(to) || (is_void_pointer(from) && !printer->is_cxx))
        return type_is_data_pointer(to) && type_is_data_pointer(from);
    return is_compatible(to->element, from->element);
}

static const Type *promoted(const Type *type)
{
    return type_common(type, type);
}

const Expr *promoted_bit_field(const Expr *expr)
{
    bool is_narrow =
        expr->kind == EXPR_FIELD && expr->field->bits && expr->field->bits < type_int.bytes * CHAR_BIT;
    if (!is_narrow || type_same(promoted(expr->type), &type_int))
        return expr;
    Expr *copy = expr_shallow_copy(expr);
    copy->type = &type_int;
    return copy;
}

/* Without the outermost cast or suffix that printing would give it. */
static const Expr *bare(const Expr *expr)
{
    if (expr->kind == EXPR_INTEGER || expr->kind == EXPR_REAL)
        return plainest_constant(expr);
    return promoted_bit_field(expr_is_op(expr, OP_CONVERT) ? expr->operands[0] : expr);
}

static int precision_bytes(const Type *type)
{
    return type->kind == TYPE_COMPLEX ? type->element->bytes : type->bytes;
}

static bool can_hold_all(const Type *to, const Type *from)
{
    if (type_is_pointer(to) || type_is_pointer(from) || to->kind == TYPE_BOOL || to->kind < from->kind)
        return false;
    if (type_is_floating(to))
        return precision_bytes(to) >= precision_bytes(from) + type_is_integral(from);
    return to->is_unsigned == from->is_unsigned ? to->bytes >= from->bytes
                                                : from->is_unsigned && to->bytes > from->bytes;
}

/* Whether the bare form stands for the same number. */
static bool keeps_value(const Expr *expr, const Expr *plain)
{
    return !expr_is_op(expr, OP_CONVERT) || can_hold_all(expr->type, plain->type);
}

static bool is_variable(const Expr *node, const void *context)
{
    (void)context;
    return node->kind == EXPR_VAR && !type_is_const(node->type);
}

/* An integer that goes to a real, or to an integer no narrower, draws a warning only if it is a constant. */
static bool is_routine(const Expr *expr, const Expr *plain)
{
    if (keeps_value(expr, plain))
        return true;
    bool widens = type_is_floating(expr->type) ||
                  (expr->type->kind == TYPE_INTEGER && expr->type->bytes >= plain->type->bytes);
    return widens && type_is_integral(plain->type) && expr_any(plain, is_variable, NULL);
}

static const Enumeration *enumeration_of(const Expr *expr)
{
    return expr_enumerator(expr) ? expr_enumerator(expr)->owner : expr->type->enumeration;
}

static bool is_foreign(const Expr *expr, const Enumeration *enumeration)
{
    return enumeration && enumeration_of(expr) && enumeration_of(expr) != enumeration;
}

static const Expr *as_assigned_pointer(const Printer *printer, const Type *type, const Expr *value)
{
    if (value->kind == EXPR_INTEGER)
        return bare(value);
    const Expr *source = expr_uncast(value);
    if (is_assignable(printer, type, printed_type(printer, source)))
        return source;
    return is_assignable(printer, type, printed_type(printer, value)) ? value : cast(type, source);
}

const Expr *as_assigned(const Printer *printer, const Type *type, const Expr *value)
{
    if (type_is_pointer(type))
        return as_assigned_pointer(printer, type, value);
    if (!type_is_scalar(type))
        return value;
    const Expr *plain = is_routine(value, bare(value)) ? bare(value) : value;
    bool needs_cast =
        printer->is_cxx ? !is_assignable(printer, type, &type_int) : is_foreign(plain, type->enumeration);
    return needs_cast ? cast(type, plain) : plain;
}

const Expr *as_listed(const Printer *printer, const Type *type, const Expr *value)
{
    const Expr *plain = as_assigned(printer, type, value);
    if (!printer->is_cxx || !type_is_scalar(type) || type_is_pointer(type) || expr_is_op(plain, OP_CONVERT))
        return plain;
    if (plain->kind == EXPR_INTEGER && plain->integer >= (type->is_unsigned ? 0 : SCHAR_MIN) &&
        plain->integer <= SCHAR_MAX)
        return plain;
    bool is_exact =
        plain == value && (type_is_floating(type) || plain->kind != EXPR_OP) && type->bytes >= type_int.bytes;
    return is_exact ? plain : cast(type, plain);
}

const Expr *as_promoted(const Expr *operand)
{
    const Expr *plain = bare(operand);
    return type_is_integral(plain->type) && type_same(promoted(plain->type), operand->type) ? plain : operand;
}

const Expr *as_variadic(const Expr *argument)
{
    const Expr *plain = bare(argument);
    bool is_promotion = (type_same(plain->type, &type_float) && type_same(argument->type, &type_double)) ||
                        (type_is_integral(plain->type) && plain->type->bytes < type_int.bytes &&
                         type_same(argument->type, &type_int));
    return is_promotion ? plain : argument;
}

const Expr *as_index(const Expr *index)
{
    const Expr *plain = keeps_value(index, bare(index)) ? bare(index) : index;
    /* For -Wchar-subscripts. */
    return plain->type->bytes == 1 && strcmp(plain->type->spelling, "char") == 0 ? cast(&type_int, plain)
                                                                                 : plain;
}

const Expr *as_condition(const Expr *condition)
{
    while (expr_is_op(condition, OP_CONVERT) && (condition->type->kind == TYPE_BOOL ||
                                                 can_hold_all(condition->type, condition->operands[0]->type)))
        condition = condition->operands[0];
    /* Compilers suspect a slip where one of these is taken for a truth value. */
    const Expr *core = condition;
    while (expr_is_op(core, OP_NEG) || expr_is_op(core, OP_CONVERT))
        core = core->operands[0];
    if (core->kind == EXPR_REAL || expr_enumerator(core) || expr_is_op(core, OP_MUL) ||
        expr_is_op(core, OP_SHIFT_LEFT) || expr_is_op(core, OP_SELECT))
        return expr_op(OP_NE, &type_int, (Expr *)condition, expr_zero(condition->type), NULL);
    return promoted_bit_field(condition);
}

const Expr *as_cast(const Printer *printer, const Type *type, const Expr *operand)
{
    if (type->kind == TYPE_BOOL)
        return as_condition(operand);
    if (printer->is_cxx && operand->type->kind == TYPE_COMPLEX && type->kind != TYPE_COMPLEX)
        return expr_op(OP_CREAL, operand->type->element, (Expr *)operand, NULL, NULL);
    if (printer->is_cxx && type_is_pointer(operand->type) && type->bytes < type_size.bytes)
        return cast(&type_size, operand);
    if (!type_is_pointer(type) || type_is_data_pointer(type) || !type_is_pointer(operand->type) ||
        type_is_data_pointer(operand->type) || type_same(type, operand->type))
        return promoted_bit_field(operand);
    /* -Wcast-function-type accepts a cast by way of this type. */
    const Type *neutral = type_pointer(type_function(&type_void, NULL, false));
    return type_same(type, neutral) || type_same(operand->type, neutral) ? operand : cast(neutral, operand);
}

const Expr *as_stored(const Field *field, const Expr *value)
{
    const Expr *constant = expr_is_op(value, OP_CONVERT) ? value->operands[0] : value;
    if (!field->bits || field->type->kind != TYPE_INTEGER ||
        field->bits >= (type_long_long.bytes * CHAR_BIT) - 1 || constant->kind != EXPR_INTEGER)
        return value;
    long long range = 1LL << field->bits, kept = constant->integer & (range - 1);
    kept = field->type->is_unsigned || kept < range / 2 ? kept : kept - range;
    return kept == constant->integer ? value : expr_integer(value->type, kept);
}

const Expr *as_partner(const Expr *operand, const Expr *other)
{
    const Expr *plain = bare(operand);
    if (plain == operand || type_is_pointer(plain->type))
        return operand;
    /* Beside a complex number, compilers differ on whether an integer gains an imaginary part. */
    const Type *type = type_common(operand->type, other->type);
    if (type->kind == TYPE_COMPLEX && plain->type->kind != operand->type->kind)
        return operand;
    bool is_implied = type_same(type_common(plain->type, other->type), type) &&
                      precision_bytes(operand->type) == precision_bytes(type) &&
                      (type->kind == TYPE_COMPLEX || type_same(operand->type, type));
    return is_implied && is_routine(operand, plain) ? plain : operand;
}

/* -Wsign-compare wants to see a signed value made unsigned. */
static const Expr *as_compared(const Expr *operand, const Expr *other)
{
    const Expr *plain = as_partner(operand, other);
    return operand->type->is_unsigned && plain != operand && !keeps_value(operand, plain) ? operand : plain;
}

static void match_pointers(const Printer *printer, const Expr **a, const Expr **b)
{
    if ((*b)->kind == EXPR_INTEGER)
        *b = bare(*b);
    else if ((*a)->kind == EXPR_INTEGER)
        *a = bare(*a);
    else if (!is_compatible(printed_type(printer, *a)->element, printed_type(printer, *b)->element))
        *b = cast(printed_type(printer, *a), *b);
}

void as_matched(const Printer *printer, const Expr **a, const Expr **b)
{
    if (type_is_pointer((*a)->type)) {
        match_pointers(printer, a, b);
        return;
    }
    *b = as_compared(*b, *a);
    *a = as_compared(*a, *b);
    if (is_foreign(*b, enumeration_of(*a)))
        *b = cast(plain_type((*b)->type), *b);
}
