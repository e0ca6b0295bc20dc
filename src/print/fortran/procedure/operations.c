/* Operations that are intrinsic functions, short formulas, or calls of the C library. */
#include "print/fortran/procedure/printer.h"

/* `$1` is the first operand, and `#1` the same as a primary. */
static const char *const formulas[OP_COUNT] = {
    [OP_REM] = "MOD($1, $2)",
    [OP_BIT_AND] = "IAND($1, $2)",
    [OP_BIT_OR] = "IOR($1, $2)",
    [OP_BIT_XOR] = "IEOR($1, $2)",
    [OP_BIT_NOT] = "NOT($1)",
    [OP_SHIFT_LEFT] = "SHIFTL($1, $2)",
    [OP_SHIFT_RIGHT] = "SHIFTA($1, $2)",
    [OP_IMIN] = "MIN($1, $2)",
    [OP_IMAX] = "MAX($1, $2)",
    [OP_IABS] = "ABS($1)",
    [OP_SQRT] = "SQRT($1)",
    [OP_HYPOT] = "HYPOT($1, $2)",
    [OP_EXP] = "EXP($1)",
    [OP_EXP2] = "(2**#1)",
    [OP_EXP10] = "(10**#1)",
    [OP_LOG] = "LOG($1)",
    [OP_LOG10] = "LOG10($1)",
    [OP_SIN] = "SIN($1)",
    [OP_COS] = "COS($1)",
    [OP_TAN] = "TAN($1)",
    [OP_ASIN] = "ASIN($1)",
    [OP_ACOS] = "ACOS($1)",
    [OP_ATAN] = "ATAN($1)",
    [OP_ATAN2] = "ATAN2($1, $2)",
    [OP_SINH] = "SINH($1)",
    [OP_COSH] = "COSH($1)",
    [OP_TANH] = "TANH($1)",
    [OP_ASINH] = "ASINH($1)",
    [OP_ACOSH] = "ACOSH($1)",
    [OP_ATANH] = "ATANH($1)",
    [OP_ERF] = "ERF($1)",
    [OP_ERFC] = "ERFC($1)",
    [OP_LGAMMA] = "LOG_GAMMA($1)",
    [OP_TGAMMA] = "GAMMA($1)",
    [OP_J0] = "BESSEL_J0($1)",
    [OP_J1] = "BESSEL_J1($1)",
    [OP_Y0] = "BESSEL_Y0($1)",
    [OP_Y1] = "BESSEL_Y1($1)",
    [OP_FABS] = "ABS($1)",
    [OP_FMIN] = "MIN($1, $2)",
    [OP_FMAX] = "MAX($1, $2)",
    [OP_FDIM] = "DIM($1, $2)",
    [OP_FMOD] = "MOD($1, $2)",
    [OP_COPYSIGN] = "SIGN($1, $2)",
    [OP_LDEXP] = "SCALE($1, $2)",
    [OP_TRUNC] = "AINT($1)",
    [OP_ROUND] = "ANINT($1)",
    [OP_CONJ] = "CONJG($1)",
    [OP_CREAL] = "REAL($1)",
    [OP_CIMAG] = "AIMAG($1)",
    [OP_CABS] = "ABS($1)",
    [OP_CARG] = "ATAN2(AIMAG($1), REAL($1))",
    [OP_ISNAN] = "(#1 /= #1)",
    [OP_ISINF] = "(ABS($1) > HUGE($1))",
    [OP_ISFINITE] = "(ABS($1) <= HUGE($1))",
    [OP_ISNORMAL] = "(ABS($1) >= TINY($1) .AND. ABS($1) <= HUGE($1))",
    [OP_SIGNBIT] = "(SIGN(HUGE($1), $1) < 0)",
    [OP_ISGREATER] = "(#1 > #2)",
    [OP_ISGREATEREQUAL] = "(#1 >= #2)",
    [OP_ISLESS] = "(#1 < #2)",
    [OP_ISLESSEQUAL] = "(#1 <= #2)",
    [OP_ISLESSGREATER] = "(#1 < #2 .OR. #1 > #2)",
    [OP_ISUNORDERED] = "(#1 /= #1 .OR. #2 /= #2)",
};

static Phrase formula_phrase(Printer *p, const char *formula, const Expr *operation)
{
    Phrase operands[2] = {value_phrase(p, operation->operands[0])};
    if (operation->count > 1)
        operands[1] = value_phrase(p, operation->operands[1]);
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *c = formula; *c; c++)
        if (*c == '$' || *c == '#') {
            g_string_append(text, at_level(operands[c[1] == '2'], *c == '#' ? LEVEL_PRIMARY : LEVEL_EQV));
            c++;
        } else {
            g_string_append_c(text, *c);
        }
    return (Phrase){scratch_copy(text->str, text->len + 1), LEVEL_PRIMARY};
}

Phrase classification_phrase(Printer *p, const Expr *operation)
{
    return formula_phrase(p, formulas[operation->op], operation);
}

/* A call of a C function that has no effects. */
static const char *c_call_text(Printer *p, const char *name, const Type *result, const List *arguments)
{
    Function *routine = NEW(Function, name, result, list_new(), .is_library = true, .is_stateless = true);
    g_autoptr(List) texts = list_on_heap();
    FOR_EACH (const Expr, argument, arguments) {
        list_add(routine->parameters, NEW(Var, "argument", argument->type, VAR_PARAMETER));
        list_add(texts, value_text(p, argument));
    }
    return scratch_format("%s(%s)", support_routine(p, routine), joined(texts));
}

/* C has no quadruple precision, so that goes by way of its longest. */
static const Type *nearest_in_c(const Type *type)
{
    return type->kind == TYPE_REAL && type->bytes > type_double.bytes ? &type_long_double : type;
}

static Phrase library_phrase(Printer *p, const Expr *operation)
{
    g_autoptr(List) arguments = list_on_heap();
    int bytes = 0;
    for (int i = 0; i < operation->count; i++) {
        Expr *operand = operation->operands[i];
        const Type *type = nearest_in_c(operand->type);
        bytes = bytes || !type_is_floating(type) ? bytes
                                                 : (type->kind == TYPE_COMPLEX ? type->element : type)->bytes;
        list_add(arguments, kind_of(type) == kind_of(operand->type)
                                ? operand
                                : expr_op(OP_CONVERT, type, operand, NULL, NULL));
    }
    const char *name =
        scratch_format("%s%s%s", operation->op == OP_DIGAMMA ? "adjoin_" : "", op_info(operation->op)->name,
                       bytes == type_float.bytes    ? "f"
                       : bytes == type_double.bytes ? ""
                                                    : "l");
    const Type *result = nearest_in_c(operation->type);
    const char *text = c_call_text(p, name, result, arguments);
    if (kind_of(result) != kind_of(operation->type))
        text = scratch_format("REAL(%s, %d)", text, kind_of(operation->type));
    return (Phrase){text, LEVEL_PRIMARY};
}

static Phrase power_phrase(Printer *p, const Expr *power)
{
    const Expr *exponent = power->operands[1];
    const char *base = at_level(value_phrase(p, power->operands[0]), LEVEL_PRIMARY);
    bool is_square = expr_is_number(exponent, 2) && !exponent->is_named;
    return (Phrase){
        scratch_format("%s**%s", base, is_square ? "2" : at_level(value_phrase(p, exponent), LEVEL_PRIMARY)),
        LEVEL_POWER};
}

static const char *converted_text(Printer *p, const Type *type, const Expr *operand)
{
    return value_text(p, expr_convert(type, (Expr *)operand));
}

/* gfortran compiles BTEST and IBSET better than the shift that they stand for. */
Phrase bit_phrase(Printer *p, const char *formula, const Expr *operation)
{
    const Expr *mask = operation->operands[1];
    if (!expr_is_op(mask, OP_SHIFT_LEFT) || !expr_is_number(mask->operands[0], 1))
        return (Phrase){NULL};
    return formula_phrase(
        p, formula, expr_op(operation->op, operation->type, operation->operands[0], mask->operands[1], NULL));
}

Phrase math_phrase(Printer *p, const Expr *operation)
{
    Op op = operation->op;
    const Type *type = operation->type;
    Expr *const *operands = operation->operands;
    Phrase setting = op == OP_BIT_OR ? bit_phrase(p, "IBSET($1, $2)", operation) : (Phrase){NULL};
    if (setting.text)
        return setting;
    if (op == OP_POW || op == OP_POWI)
        return power_phrase(p, operation);
    if (op == OP_COMPLEX && operands[0]->kind == EXPR_REAL && operands[1]->kind == EXPR_REAL)
        return formula_phrase(p, "($1, $2)", operation);
    if (op == OP_COMPLEX || op == OP_LROUND || op == OP_LLROUND)
        return formula_phrase(
            p, scratch_format("%s, KIND=%d)", op == OP_COMPLEX ? "CMPLX($1, $2" : "NINT($1", kind_of(type)),
            operation);
    if (op == OP_STRONG_MUL || op == OP_STRONG_DIV)
        return (Phrase){scratch_format("%s(%s, %s)", strong_helper(p, op, type),
                                       converted_text(p, type, operands[0]),
                                       converted_text(p, type, operands[1])),
                        LEVEL_PRIMARY};
    /* gfortran would fuse it with a sine of the same operand, into a call that it can't vectorise. */
    if (op == OP_COS && p->is_in_simd && operation->is_approximate)
        return formula_phrase(p, "COS($1 + 0)", operation);
    return formulas[op] ? formula_phrase(p, formulas[op], operation) : library_phrase(p, operation);
}

bool is_size(const Type *type)
{
    return g_strcmp0(type->alias ? type->alias->name : type->spelling, type_size.spelling) == 0;
}

/* Narrow operands are worked on in 64 bits, where nothing overflows. Sizes are taken never to. */
Phrase unsigned_phrase(Printer *p, const Expr *operation)
{
    static const char *const routines[OP_COUNT] = {[OP_ADD] = "SUM",
                                                   [OP_SUB] = "DIFFERENCE",
                                                   [OP_MUL] = "PRODUCT",
                                                   [OP_DIV] = "QUOTIENT",
                                                   [OP_REM] = "REMAINDER"};
    const Type *type = operation->type;
    Op op = operation->op;
    if (op == OP_SHIFT_RIGHT)
        return formula_phrase(p, "SHIFTR($1, $2)", operation);
    if (op == OP_NEG)
        return unsigned_phrase(p, expr_op(OP_SUB, type, expr_zero(type), operation->operands[0], NULL));
    bool is_division = op == OP_DIV || op == OP_REM;
    const Expr *first = operation->operands[0];
    bool has_size = is_size(type) || operation->operands[operation->count - 1]->kind == EXPR_SIZEOF;
    if (!routines[op] || (has_size && !(is_division && first->kind == EXPR_INTEGER && first->integer < 0)))
        return (Phrase){NULL};
    if (type->bytes == type_long_long.bytes)
        return (Phrase){scratch_format("%s(%s, %s)", support_unsigned(p, routines[op]),
                                       converted_text(p, type, first),
                                       converted_text(p, type, operation->operands[1])),
                        LEVEL_PRIMARY};
    Expr *wide[2];
    for (int i = 0; i < 2; i++) {
        Expr *operand = operation->operands[i];
        wide[i] =
            expr_op(OP_CONVERT, &type_long_long,
                    is_division ? operand : expr_op(OP_CONVERT, &type_int, operand, NULL, NULL), NULL, NULL);
    }
    return conversion_phrase(p, type, expr_op(op, &type_long_long, wide[0], wide[1], NULL));
}
