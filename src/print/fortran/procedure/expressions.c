/* Expressions, with the parentheses that keep the IR's grouping, and LOGICAL apart from INTEGER. */
#include "print/fortran/procedure/printer.h"

static Phrase primary(const char *text)
{
    return (Phrase){text, LEVEL_PRIMARY};
}

const char *at_level(Phrase phrase, Level level)
{
    return phrase.level < level ? scratch_format("(%s)", phrase.text) : phrase.text;
}

static Phrase signed_phrase(const char *text)
{
    return (Phrase){text, *text == '-' ? LEVEL_SUM : LEVEL_PRIMARY};
}

const char *value_text(Printer *p, const Expr *value)
{
    return value_phrase(p, value).text;
}

static bool is_truth(const Expr *expr)
{
    OpForm form = expr->kind == EXPR_OP ? op_info(expr->op)->form : FORM_SPECIAL;
    return form == FORM_COMPARISON || form == FORM_LOGICAL || form == FORM_CLASSIFY ||
           expr_is_op(expr, OP_IS_CONTIGUOUS) || expr->type->kind == TYPE_BOOL ||
           (expr_is_op(expr, OP_CONVERT) && type_is_integral(expr->type) && is_truth(expr->operands[0]));
}

static bool is_plain_integer(const Expr *expr)
{
    return expr->kind == EXPR_INTEGER && expr->type->kind == TYPE_INTEGER && !expr->is_named &&
           !expr_enumerator(expr) && expr->integer > G_MININT32 && expr->integer <= G_MAXINT32 &&
           (expr->integer >= 0 || !expr->type->is_unsigned) && expr->type->bytes >= type_int.bytes;
}

/* Whether Fortran would make the same conversion by itself, beside an operand of the result's type. */
static bool is_promotion(const Expr *expr)
{
    if (!expr_is_op(expr, OP_CONVERT) || expr->is_parenthesised || is_truth(expr->operands[0]))
        return false;
    const Type *from = expr->operands[0]->type;
    const Type *to = expr->type;
    if (from->kind == TYPE_INTEGER)
        return (!from->is_unsigned || is_size(from)) &&
               (type_is_floating(to) || (to->kind == TYPE_INTEGER && to->bytes >= from->bytes));
    return type_is_floating(from) && to->kind >= from->kind && type_is_floating(to) &&
           kind_of(to) >= kind_of(from);
}

Phrase loose_phrase(Printer *p, const Expr *value)
{
    if (is_plain_integer(value))
        return signed_phrase(scratch_format("%lld", value->integer));
    return is_promotion(value) ? loose_phrase(p, value->operands[0]) : value_phrase(p, value);
}

const char *loose_text(Printer *p, const Expr *value)
{
    return loose_phrase(p, value).text;
}

static bool is_loose(const Expr *expr)
{
    return is_plain_integer(expr) || is_promotion(expr);
}

/* One operand at least keeps the type in which the operation is done. */
static Phrase operand_phrase(Printer *p, const Expr *operation, int side)
{
    const Expr *operand = operation->operands[side];
    const Expr *other = operation->operands[!side];
    int first_to_loosen =
        !is_plain_integer(operation->operands[0]) || is_plain_integer(operation->operands[1]);
    bool other_keeps_type = !is_loose(other) || side == first_to_loosen;
    bool is_as_wide = other->type->kind == operand->type->kind && other->type->bytes >= operand->type->bytes;
    return other_keeps_type && is_as_wide ? loose_phrase(p, operand) : value_phrase(p, operand);
}

static Phrase binary_phrase(Printer *p, const Expr *operation, const char *symbol, Level level)
{
    Phrase left = operand_phrase(p, operation, 0);
    const char *right = at_level(operand_phrase(p, operation, 1), level + 1);
    /* `(-a)*b` is `-a*b`. */
    const Expr *first = operation->operands[0];
    if (level == LEVEL_PRODUCT && left.level == LEVEL_SUM && (expr_is_op(first, OP_NEG) || !first->count))
        return (Phrase){scratch_format("%s%s%s", left.text, symbol, right), LEVEL_SUM};
    return (Phrase){scratch_format("%s%s%s", at_level(left, level == LEVEL_COMPARISON ? LEVEL_SUM : level),
                                   symbol, right),
                    level};
}

static Phrase negation(Phrase condition)
{
    return (Phrase){scratch_format(".NOT. %s", at_level(condition, LEVEL_PRIMARY)), LEVEL_NOT};
}

static Phrase comparison_phrase(Printer *p, const Expr *test)
{
    static const char *const symbols[] = {" == ", " /= ", " < ", " <= ", " > ", " >= "};
    static const char *const bitwise[] = {NULL, NULL, "BLT", "BLE", "BGT", "BGE"};
    const Expr *a = test->operands[0];
    const Expr *b = test->operands[1];
    int row = (int)test->op - OP_EQ;
    if (type_is_pointer(a->type))
        return pointer_test_phrase(p, test);
    if (!bitwise[row] && is_truth(a) && expr_is_number(b, 0))
        return test->op == OP_NE ? condition_phrase(p, a) : negation(condition_phrase(p, a));
    if (!bitwise[row] && is_truth(a) && is_truth(b))
        return (Phrase){scratch_format("%s %s %s", at_level(condition_phrase(p, a), LEVEL_COMPARISON),
                                       test->op == OP_EQ ? ".EQV." : ".NEQV.",
                                       at_level(condition_phrase(p, b), LEVEL_COMPARISON)),
                        LEVEL_EQV};
    if (bitwise[row] && a->type->is_unsigned)
        return primary(scratch_format("%s(%s, %s)", bitwise[row], value_text(p, a), value_text(p, b)));
    return binary_phrase(p, test, symbols[row], LEVEL_COMPARISON);
}

static Phrase logical_phrase(Printer *p, const Expr *operation)
{
    Phrase first = condition_phrase(p, operation->operands[0]);
    if (operation->op == OP_NOT)
        return negation(first);
    Level level = operation->op == OP_AND ? LEVEL_AND : LEVEL_OR;
    return (Phrase){scratch_format("%s %s %s", at_level(first, level),
                                   operation->op == OP_AND ? ".AND." : ".OR.",
                                   at_level(condition_phrase(p, operation->operands[1]), level)),
                    level};
}

Phrase condition_phrase(Printer *p, const Expr *condition)
{
    OpForm form = condition->kind == EXPR_OP ? op_info(condition->op)->form : FORM_SPECIAL;
    if (condition->kind == EXPR_INTEGER && !condition->is_named)
        return primary(condition->integer ? ".TRUE." : ".FALSE.");
    bool is_clear = expr_is_op(condition, OP_EQ);
    const Expr *tested =
        (is_clear || expr_is_op(condition, OP_NE)) && expr_is_number(condition->operands[1], 0)
            ? condition->operands[0]
            : condition;
    Phrase bit = expr_is_op(tested, OP_BIT_AND) ? bit_phrase(p, "BTEST($1, $2)", tested) : (Phrase){NULL};
    if (bit.text)
        return is_clear ? (Phrase){scratch_format(".NOT. %s", bit.text), LEVEL_NOT} : bit;
    if (form == FORM_COMPARISON)
        return comparison_phrase(p, condition);
    if (form == FORM_LOGICAL)
        return logical_phrase(p, condition);
    if (form == FORM_CLASSIFY)
        return classification_phrase(p, condition);
    if (expr_is_op(condition, OP_IS_CONTIGUOUS))
        return primary(scratch_format("IS_CONTIGUOUS(%s)", target_text(p, condition->operands[0])));
    if (expr_is_op(condition, OP_CONVERT) && is_truth(condition))
        return condition_phrase(p, condition->operands[0]);
    if (condition->type->kind == TYPE_BOOL)
        return value_phrase(p, condition);
    return (Phrase){scratch_format("%s /= 0", at_level(value_phrase(p, condition), LEVEL_SUM)),
                    LEVEL_COMPARISON};
}

static const char *kind_argument(const Printer *p, const Type *type)
{
    return has_default_kind(p, type) && (type_is_integral(type) || kind_of(type) == p->kinds.real)
               ? ""
               : scratch_format(", KIND=%d", kind_of(type));
}

static Phrase truth_as(Printer *p, const Type *type, const Expr *truth)
{
    Phrase condition = condition_phrase(p, truth);
    if (type->kind != TYPE_BOOL)
        return primary(scratch_format("MERGE(%s, %s, %s)", value_text(p, expr_number(type, 1)),
                                      value_text(p, expr_zero(type)), condition.text));
    bool is_default =
        has_default_kind(p, type) && (truth->type->kind != TYPE_BOOL || has_default_kind(p, truth->type));
    return is_default ? condition : primary(scratch_format("LOGICAL(%s, %d)", condition.text, type->bytes));
}

static Phrase inquiry_phrase(Printer *p, const Type *type, const Expr *inquiry)
{
    const char *name = inquiry->op == OP_LOWER ? "LBOUND" : inquiry->op == OP_UPPER ? "UBOUND" : "SIZE";
    return primary(scratch_format("%s(%s, %lld%s)", name, target_text(p, inquiry->operands[0]),
                                  inquiry->operands[1]->integer + 1, kind_argument(p, type)));
}

static bool is_inquiry(const Expr *expr)
{
    return expr_is_op(expr, OP_LOWER) || expr_is_op(expr, OP_UPPER) || expr_is_op(expr, OP_EXTENT);
}

static Phrase to_integer(Printer *p, const Type *type, const Expr *operand)
{
    static const char *const roundings[OP_COUNT] = {
        [OP_FLOOR] = "FLOOR", [OP_CEIL] = "CEILING", [OP_ROUND] = "NINT",
        [OP_TRUNC] = "INT",   [OP_LROUND] = "NINT",  [OP_LLROUND] = "NINT"};
    const Type *from = operand->type;
    if (type_is_pointer(from))
        return primary(
            scratch_format("TRANSFER(%s, %s)", address_text(p, operand), integer_text(p, type, 0)));
    if (operand->kind == EXPR_INTEGER && !operand->is_named)
        return signed_phrase(integer_text(p, type, operand->integer));
    if (is_inquiry(operand))
        return inquiry_phrase(p, type, operand);
    if (type->is_unsigned && type_is_floating(from) && type->bytes < type_long_long.bytes)
        operand = expr_convert(&type_long_long, (Expr *)operand);
    if (operand->kind == EXPR_OP && roundings[operand->op])
        return primary(scratch_format("%s(%s%s)", roundings[operand->op], value_text(p, operand->operands[0]),
                                      kind_argument(p, type)));
    if (from->kind == TYPE_INTEGER && from->bytes == type->bytes)
        return value_phrase(p, operand);
    const char *text = scratch_format("INT(%s%s)", value_text(p, operand), kind_argument(p, type));
    if (from->kind == TYPE_INTEGER && from->is_unsigned && from->bytes < type->bytes)
        text = scratch_format("IAND(%s, %s)", text, integer_text(p, type, (1LL << 8 * from->bytes) - 1));
    return primary(text);
}

Phrase conversion_phrase(Printer *p, const Type *type, const Expr *operand)
{
    const Type *from = operand->type;
    if (type->kind == TYPE_BOOL || is_truth(operand))
        return truth_as(p, type, operand);
    if (type->kind == TYPE_INTEGER)
        return to_integer(p, type, operand);
    if (from->is_unsigned && !is_size(from) && from->bytes == type_long_long.bytes)
        return primary(scratch_format("REAL(%s(%s), %d)", support_unsigned(p, "REAL"), value_text(p, operand),
                                      kind_of(type)));
    if (from->is_unsigned && !is_size(from))
        operand = expr_convert(&type_long_long, (Expr *)operand);
    if (type->kind == TYPE_COMPLEX && operand->kind == EXPR_REAL && from->kind == TYPE_REAL &&
        kind_of(from) == kind_of(type) && !operand->is_named)
        return primary(scratch_format("(%s, %s)", value_text(p, operand), value_text(p, expr_zero(from))));
    bool is_double = type->kind == TYPE_REAL && has_default_kind(p, type) && kind_of(type) != p->kinds.real;
    if (is_double)
        return primary(scratch_format("DBLE(%s)", value_text(p, operand)));
    const char *kind =
        from->kind == TYPE_COMPLEX ? scratch_format(", KIND=%d", kind_of(type)) : kind_argument(p, type);
    return primary(scratch_format("%s(%s%s)", type->kind == TYPE_COMPLEX ? "CMPLX" : "REAL",
                                  value_text(p, operand), kind));
}

static bool is_procedure_pointer(const Type *type)
{
    return type_is_pointer(type) && !type_is_data_pointer(type);
}

static Phrase size_phrase(Printer *p, const Type *type)
{
    const Type *element = type_innermost(type);
    /* To work out STORAGE_SIZE, gfortran turns the C_PTR dummies of a component's interface into integers. */
    bool is_as_in_c = p->function && is_from_c(p->function) && type_contains(element, is_procedure_pointer);
    if (is_as_in_c || (element->kind != TYPE_RECORD && !is_holder(element) && !element->is_verbatim))
        return primary(integer_text(p, &type_size, MAX(type_bytes(type), element->kind == TYPE_VOID)));
    const char *key = scratch_format("mold %s", type_text(p, element));
    if (!map_has(p->keyed, key))
        map_put(p->keyed, key, var_new("mold", type_described(element, 0, false)));
    const char *text = scratch_format("STORAGE_SIZE(%s, 8)/8", name_of_variable(p, map_get(p->keyed, key)));
    for (; type->kind == TYPE_ARRAY; type = type->element)
        text = scratch_format("%s*%ld", text, type->length);
    return (Phrase){text, LEVEL_PRODUCT};
}

static Phrase operation_phrase(Printer *p, const Expr *operation)
{
    Expr *const *operands = operation->operands;
    if (operation->op == OP_CONVERT)
        return conversion_phrase(p, operation->type, operands[0]);
    if (operation->op == OP_SELECT)
        return primary(scratch_format("MERGE(%s, %s, %s)", value_text(p, operands[1]),
                                      value_text(p, operands[2]), condition_phrase(p, operands[0]).text));
    if (is_inquiry(operation))
        return inquiry_phrase(p, operation->type, operation);
    if (is_truth(operation))
        return truth_as(p, operation->type, operation);
    Phrase wrapping = operation->type->is_unsigned ? unsigned_phrase(p, operation) : (Phrase){NULL};
    if (wrapping.text)
        return wrapping;
    switch (operation->op) {
    case OP_ADD:
        return binary_phrase(p, operation, " + ", LEVEL_SUM);
    case OP_SUB:
        return binary_phrase(p, operation, " - ", LEVEL_SUM);
    case OP_MUL:
        return binary_phrase(p, operation, "*", LEVEL_PRODUCT);
    case OP_DIV:
        return binary_phrase(p, operation, "/", LEVEL_PRODUCT);
    case OP_NEG:
        return (Phrase){scratch_format("-%s", at_level(value_phrase(p, operands[0]), LEVEL_PRODUCT)),
                        LEVEL_SUM};
    default:
        return math_phrase(p, operation);
    }
}

Phrase value_phrase(Printer *p, const Expr *value)
{
    switch (value->kind) {
    case EXPR_INTEGER:
    case EXPR_REAL:
        return signed_phrase(constant_text(p, value));
    case EXPR_SIZEOF:
        return size_phrase(p, value->measured);
    case EXPR_AGGREGATE:
        return primary(expr_spelling(value)                             ? expr_spelling(value)
                       : type_innermost(value->type)->kind == TYPE_BOOL ? ".FALSE."
                                                                        : "0");
    case EXPR_OP: {
        Phrase phrase = operation_phrase(p, value);
        return value->is_parenthesised && type_is_floating(value->type)
                   ? primary(at_level(phrase, LEVEL_PRIMARY))
                   : phrase;
    }
    default:
        return primary(place_text(p, value));
    }
}
