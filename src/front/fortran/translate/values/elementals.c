/* The numeric elemental intrinsics, on the operations of the IR. Those that take no real and are not here,
 * such as POPCNT, are left to verbatim text. */
#include "front/fortran/translate/values/values.h"

#include <float.h>
#include <math.h>

/* A call whose first two arguments have been evaluated. */
typedef struct {
    Translator *t;
    const Operands *operands;
    const Type *type; /* of the result */
    Op op;            /* from the table */
    Expr *a, *b;
} Call;

typedef Expr *Form(const Call *call);

static Expr *math(Op op, Expr *a, Expr *b)
{
    return expr_op(op, a->type, a, b ? expr_convert(a->type, b) : NULL, NULL);
}

static Expr *times(Expr *a, long double factor)
{
    return expr_binary(OP_MUL, a, expr_number(a->type, factor));
}

static Expr *is_zero(const Expr *value)
{
    return expr_binary(OP_EQ, expr_copy(value), expr_zero(value->type));
}

static Expr *is_negative(const Expr *value)
{
    return expr_binary(OP_LT, expr_copy(value), expr_zero(value->type));
}

static Expr *promoted(Expr *integer)
{
    return expr_convert(type_common(integer->type, integer->type), integer);
}

/* Both operands and the result have one type. */
static Expr *direct(const Call *c)
{
    return math(c->op, expr_convert(c->type, c->a), op_info(c->op)->operands == 2 ? c->b : NULL);
}

/* The second argument is a kind. */
static Expr *rounded(const Call *c)
{
    return math(c->op, c->a, NULL);
}

static Expr *nearest_integer(const Call *c)
{
    return expr_op(OP_LROUND, c->type, c->a, NULL, NULL);
}

static Expr *part(Op op, Expr *complex)
{
    return expr_op(op, complex->type->element, complex, NULL, NULL);
}

static Expr *converted(const Call *c)
{
    return c->a->type->kind == TYPE_COMPLEX ? part(c->op, c->a) : c->a;
}

Expr *complex_of(const Type *type, Expr *real, Expr *imaginary)
{
    return expr_op(OP_COMPLEX, type, expr_convert(type->element, real),
                   expr_convert(type->element, imaginary), NULL);
}

static Expr *make_complex(const Call *c)
{
    if (!c->b)
        return c->a;
    Expr *presence = presence_of(c->t, list_at(c->operands->nodes, 1));
    return complex_of(c->type, c->a,
                      presence ? expr_select(is_not_null(presence), c->b, expr_zero(c->b->type)) : c->b);
}

static Expr *magnitude(Expr *value)
{
    if (value->type->kind == TYPE_COMPLEX)
        return part(OP_CABS, value);
    return value->type->kind == TYPE_REAL ? math(OP_FABS, value, NULL) : math(OP_IABS, promoted(value), NULL);
}

static Expr *absolute(const Call *c)
{
    return magnitude(c->a);
}

static Expr *arc_tangent(const Call *c)
{
    return math(c->b ? OP_ATAN2 : OP_ATAN, c->a, c->b);
}

static Expr *extreme_of(const Call *c, Expr *a, Expr *b)
{
    const Type *type = type_common(a->type, b->type);
    Op op = type->kind == TYPE_REAL ? c->op : c->op == OP_FMAX ? OP_IMAX : OP_IMIN;
    return math(op, expr_convert(type, a), b);
}

static Expr *extreme(const Call *c)
{
    Expr *result = extreme_of(c, c->a, c->b);
    for (int i = 2; i < list_length(c->operands->nodes); i++) {
        Expr *next = operand_value(c->t, c->operands, i);
        Expr *presence = presence_of(c->t, list_at(c->operands->nodes, i));
        if (presence) {
            result = reusable(c->t, result);
            next = expr_select(is_not_null(presence), next, expr_copy(result));
        }
        result = next ? extreme_of(c, result, next) : result;
    }
    return result;
}

static Expr *remainder_of(Expr *a, Expr *p)
{
    const Type *type = type_common(a->type, p->type);
    return type->kind == TYPE_REAL ? math(OP_FMOD, expr_convert(type, a), p) : expr_binary(OP_REM, a, p);
}

static Expr *mod(const Call *c)
{
    return remainder_of(c->a, c->b);
}

Expr *modulo_of(Translator *t, Expr *a, Expr *p)
{
    p = reusable(t, p);
    Expr *rest = reusable(t, remainder_of(a, expr_copy(p)));
    bool is_positive = p->kind == EXPR_INTEGER ? p->integer > 0 : p->kind == EXPR_REAL && expr_real(p) > 0;
    Expr *is_off = is_negative(rest);
    if (!is_positive)
        is_off =
            expr_select(is_negative(p), expr_binary(OP_GT, expr_copy(rest), expr_zero(rest->type)), is_off);
    Expr *result = expr_select(is_off, expr_binary(OP_ADD, expr_copy(rest), p), rest);
    result->is_eager = expr_is_op(result, OP_SELECT);
    return result;
}

static Expr *modulo(const Call *c)
{
    return modulo_of(c->t, c->a, c->b);
}

static Expr *sign(const Call *c)
{
    if (c->type->kind == TYPE_REAL)
        return math(OP_COPYSIGN, c->a, c->b);
    Expr *size = reusable(c->t, magnitude(c->a));
    return expr_select(is_negative(c->b), expr_negate(expr_copy(size)), size);
}

static Expr *difference(const Call *c)
{
    if (c->type->kind == TYPE_REAL)
        return direct(c);
    return index_extreme(OP_IMAX, expr_binary(OP_SUB, c->a, c->b), index_constant(0));
}

static Expr *double_product(const Call *c)
{
    return expr_binary(OP_MUL, expr_convert(c->type, c->a), c->b);
}

static Expr *bessel(const Call *c)
{
    return expr_op(c->op, c->type, expr_convert(&type_int, c->a), c->b, NULL);
}

static Expr *classify(const Call *c)
{
    return expr_op(c->op, &type_int, c->a, NULL, NULL);
}

/* Where the product would overflow, the asymptotic series is exact to rounding. */
static Expr *erfc_scaled(const Call *c)
{
    enum { THRESHOLD = 26, TERMS = 7 };
    Translator *t = c->t;
    Expr *x = reusable(t, expr_convert(type_common(c->type, &type_double), c->a));
    Expr *square = expr_binary(OP_MUL, expr_copy(x), expr_copy(x));
    Expr *series = expr_number(x->type, 1);
    for (int k = TERMS; k > 0; k--)
        series = expr_binary(OP_SUB, expr_number(x->type, 1),
                             expr_binary(OP_DIV, times(series, k - 0.5L), expr_copy(square)));
    Expr *far = expr_binary(OP_DIV, series, times(expr_copy(x), (double)sqrtl(G_PI)));
    Expr *near = expr_binary(OP_MUL, math(OP_EXP, square, NULL), math(OP_ERFC, expr_copy(x), NULL));
    return expr_select(expr_binary(OP_GT, x, index_constant(THRESHOLD)), far, near);
}

/* ---- Angles in degrees ---- */

static Expr *of_degrees(const Call *c)
{
    return math(c->op, times(c->a, rounded_to(c->type, G_PI / 180)), NULL);
}

static Expr *in_degrees(const Call *c)
{
    return times(math(c->b ? OP_ATAN2 : c->op, c->a, c->b), rounded_to(c->type, 180 / G_PI));
}

static Expr *cotangent(const Call *c)
{
    return expr_binary(OP_DIV, expr_number(c->type, 1), math(OP_TAN, c->a, NULL));
}

/* ---- The model of a real ---- */

long double rounded_to(const Type *real, long double number)
{
    return real->bytes == type_float.bytes    ? (float)number
           : real->bytes == type_double.bytes ? (double)number
                                              : number;
}

RealModel real_model(const Type *real)
{
    if (real->bytes == type_float.bytes)
        return (RealModel){FLT_MANT_DIG, FLT_MIN, FLT_MAX, FLT_EPSILON};
    if (real->bytes == type_double.bytes)
        return (RealModel){DBL_MANT_DIG, DBL_MIN, DBL_MAX, DBL_EPSILON};
    return (RealModel){LDBL_MANT_DIG, LDBL_MIN, LDBL_MAX, LDBL_EPSILON};
}

Expr *greatest_number(const Type *type)
{
    if (type->kind == TYPE_REAL)
        return expr_number(type, real_model(type).huge);
    return expr_integer(type, G_MAXINT64 >> (64 - 8 * MIN(type->bytes, 8)));
}

static Expr *scaled(Expr *value, Expr *power)
{
    return expr_op(OP_LDEXP, value->type, value, expr_convert(&type_int, power), NULL);
}

/* `x` is cheap. */
static Expr *exponent_of(const Expr *x)
{
    return expr_select(is_zero(x), index_constant(0),
                       expr_plus(expr_op(OP_ILOGB, &type_int, expr_copy(x), NULL, NULL), 1));
}

static Expr *exponent(const Call *c)
{
    return exponent_of(reusable(c->t, c->a));
}

static Expr *scale(const Call *c)
{
    return scaled(c->a, c->b);
}

/* FRACTION too, which sets it to 0. */
static Expr *set_exponent(const Call *c)
{
    Expr *x = reusable(c->t, c->a);
    return scaled(x, index_subtract(c->b ? c->b : index_constant(0), exponent_of(x)));
}

static Expr *spacing(const Call *c)
{
    RealModel model = real_model(c->type);
    Expr *x = reusable(c->t, c->a);
    Expr *unit = scaled(expr_number(c->type, 1), index_plus(exponent_of(x), -model.digits));
    return expr_select(is_zero(x), expr_number(c->type, model.tiny),
                       math(OP_FMAX, unit, expr_number(c->type, model.tiny)));
}

static Expr *rrspacing(const Call *c)
{
    Expr *x = reusable(c->t, c->a);
    return scaled(magnitude(x), index_subtract(index_constant(real_model(c->type).digits), exponent_of(x)));
}

static Expr *nearest(const Call *c)
{
    return math(OP_NEXTAFTER, c->a, math(OP_COPYSIGN, greatest_number(c->type), c->b));
}

/* ---- Bits ---- */

static Expr *bitwise(const Call *c)
{
    if (c->type->kind == TYPE_BOOL)
        return c->op == OP_BIT_XOR ? expr_not(values_equal(expr_convert(c->type, c->a), c->b))
                                   : expr_binary(c->op == OP_BIT_AND ? OP_AND : OP_OR, c->a, c->b);
    return math(c->op, promoted(expr_convert(c->type, c->a)), c->b);
}

static Expr *bit(const Call *c)
{
    const Type *type = type_common(c->a->type, c->a->type);
    return expr_op(OP_SHIFT_LEFT, type, expr_integer(type, 1), c->b, NULL);
}

static Expr *test_bit(const Call *c)
{
    return expr_not(is_zero(math(OP_BIT_AND, promoted(c->a), bit(c))));
}

static Expr *change_bit(const Call *c)
{
    return math(c->op, promoted(c->a), c->op == OP_BIT_AND ? math(OP_BIT_NOT, bit(c), NULL) : bit(c));
}

/* Shifts zeros in, by anything up to the whole width. `count` is cheap. */
static Expr *shifted(Op op, const Expr *value, const Expr *count)
{
    const Type *type = type_unqualified(value->type);
    int bytes = MAX(type->bytes, type_int.bytes);
    const Type *bits = bytes > type_int.bytes
                           ? &type_size
                           : NEW(Type, TYPE_INTEGER, bytes, .is_unsigned = true, .spelling = "unsigned int");
    Expr *pattern = expr_convert(bits, expr_copy(value));
    int spare = 8 * (bytes - type->bytes);
    if (spare && op == OP_SHIFT_RIGHT)
        pattern = math(OP_BIT_AND, pattern, index_constant((1 << 8 * type->bytes) - 1));
    pattern = expr_op(op, bits, pattern, index_plus(count, op == OP_SHIFT_LEFT ? spare : 0), NULL);
    /* A narrow result is brought into its range, since compilers refuse a constant outside it. */
    if (spare && op == OP_SHIFT_LEFT)
        pattern =
            expr_op(OP_SHIFT_RIGHT, &type_int, expr_convert(&type_int, pattern), index_constant(spare), NULL);
    return expr_select(index_compare(OP_LT, count, index_constant(8 * type->bytes)),
                       expr_convert(type, pattern), expr_zero(type));
}

static Expr *logical_shift(const Call *c)
{
    return shifted(c->op, c->a, reusable(c->t, c->b));
}

static Expr *signed_shift(const Call *c)
{
    Expr *value = promoted(c->a);
    return expr_op(OP_SHIFT_RIGHT, value->type, value,
                   index_extreme(OP_IMIN, c->b, index_constant(8 * c->type->bytes - 1)), NULL);
}

static Expr *shift_either_way(const Call *c)
{
    Expr *value = reusable(c->t, c->a), *count = reusable(c->t, c->b);
    return expr_select(index_compare(OP_LT, count, index_constant(0)),
                       shifted(OP_SHIFT_RIGHT, value, expr_negate(expr_copy(count))),
                       shifted(OP_SHIFT_LEFT, value, count));
}

static Expr *bit_field(const Call *c)
{
    const Expr *length = reusable(c->t, operand_value(c->t, c->operands, 2));
    Expr *above = shifted(OP_SHIFT_LEFT, expr_integer(type_common(c->type, c->type), -1), length);
    return math(OP_BIT_AND, promoted(shifted(OP_SHIFT_RIGHT, c->a, reusable(c->t, c->b))),
                math(OP_BIT_NOT, above, NULL));
}

static const struct {
    const char *name;
    Form *form;
    Op op;
} forms[] = {
    {"abs", absolute},
    {"acos", direct, OP_ACOS},
    {"acosd", in_degrees, OP_ACOS},
    {"acosh", direct, OP_ACOSH},
    {"aimag", converted, OP_CIMAG},
    {"aint", rounded, OP_TRUNC},
    {"and", bitwise, OP_BIT_AND},
    {"anint", rounded, OP_ROUND},
    {"asin", direct, OP_ASIN},
    {"asind", in_degrees, OP_ASIN},
    {"asinh", direct, OP_ASINH},
    {"atan", arc_tangent},
    {"atan2", direct, OP_ATAN2},
    {"atan2d", in_degrees, OP_ATAN},
    {"atand", in_degrees, OP_ATAN},
    {"atanh", direct, OP_ATANH},
    {"bessel_j0", direct, OP_J0},
    {"bessel_j1", direct, OP_J1},
    {"bessel_jn", bessel, OP_JN},
    {"bessel_y0", direct, OP_Y0},
    {"bessel_y1", direct, OP_Y1},
    {"bessel_yn", bessel, OP_YN},
    {"btest", test_bit},
    {"ceiling", rounded, OP_CEIL},
    {"cmplx", make_complex},
    {"complex", make_complex},
    {"conjg", direct, OP_CONJ},
    {"cos", direct, OP_COS},
    {"cosd", of_degrees, OP_COS},
    {"cosh", direct, OP_COSH},
    {"cotan", cotangent},
    {"dim", difference, OP_FDIM},
    {"dprod", double_product},
    {"erf", direct, OP_ERF},
    {"erfc", direct, OP_ERFC},
    {"erfc_scaled", erfc_scaled},
    {"exp", direct, OP_EXP},
    {"exponent", exponent},
    {"floor", rounded, OP_FLOOR},
    {"fraction", set_exponent},
    {"gamma", direct, OP_TGAMMA},
    {"hypot", direct, OP_HYPOT},
    {"iand", bitwise, OP_BIT_AND},
    {"ibclr", change_bit, OP_BIT_AND},
    {"ibits", bit_field},
    {"ibset", change_bit, OP_BIT_OR},
    {"ieee_copy_sign", direct, OP_COPYSIGN},
    {"ieee_is_finite", classify, OP_ISFINITE},
    {"ieee_is_nan", classify, OP_ISNAN},
    {"ieee_next_after", direct, OP_NEXTAFTER},
    {"ieee_rem", direct, OP_REMAINDER},
    {"ieee_rint", rounded, OP_RINT},
    {"ieee_scalb", scale},
    {"ieor", bitwise, OP_BIT_XOR},
    {"int", converted, OP_CREAL},
    {"ior", bitwise, OP_BIT_OR},
    {"ishft", shift_either_way},
    {"isnan", classify, OP_ISNAN},
    {"log", direct, OP_LOG},
    {"log10", direct, OP_LOG10},
    {"log_gamma", direct, OP_LGAMMA},
    {"logical", converted},
    {"lshift", logical_shift, OP_SHIFT_LEFT},
    {"max", extreme, OP_FMAX},
    {"min", extreme, OP_FMIN},
    {"mod", mod},
    {"modulo", modulo},
    {"nearest", nearest},
    {"nint", nearest_integer},
    {"not", bitwise, OP_BIT_NOT},
    {"or", bitwise, OP_BIT_OR},
    {"real", converted, OP_CREAL},
    {"rrspacing", rrspacing},
    {"rshift", signed_shift},
    {"scale", scale},
    {"set_exponent", set_exponent},
    {"shifta", signed_shift},
    {"shiftl", logical_shift, OP_SHIFT_LEFT},
    {"shiftr", logical_shift, OP_SHIFT_RIGHT},
    {"sign", sign},
    {"sin", direct, OP_SIN},
    {"sind", of_degrees, OP_SIN},
    {"sinh", direct, OP_SINH},
    {"spacing", spacing},
    {"sqrt", direct, OP_SQRT},
    {"tan", direct, OP_TAN},
    {"tand", of_degrees, OP_TAN},
    {"tanh", direct, OP_TANH},
    {"xor", bitwise, OP_BIT_XOR},
};

/* -1 if there is none. */
static int form_index(const char *name)
{
    for (int i = 0; i < (int)G_N_ELEMENTS(forms); i++)
        if (*name == *forms[i].name && strcmp(name, forms[i].name) == 0)
            return i;
    return -1;
}

bool has_elemental_form(const Node *intrinsic)
{
    return form_index(intrinsic->text) >= 0 || node_is_intrinsic(intrinsic, "merge");
}

/* Only the side that is chosen passes a derivative, whatever the other is. */
static Expr *merge(Translator *t, const Operands *operands)
{
    Expr *condition = operand_value(t, operands, 2);
    Deferred chosen = operand_aside(t, operands, 0), otherwise = operand_aside(t, operands, 1);
    Expr *result = choose(t, operands->node->type, condition, chosen, otherwise);
    if (expr_is_op(result, OP_SELECT) && result->operands[0] == condition)
        result->is_eager = !is_guard(list_at(operands->nodes, 2));
    return result;
}

Expr *apply_intrinsic(Translator *t, const Operands *operands)
{
    int index = form_index(operands->node->text);
    if (index < 0)
        return merge(t, operands);
    Call call = {t, operands, element_type(t, operands->node->type), forms[index].op};
    call.a = operand_value(t, operands, 0);
    call.b = operand_value(t, operands, 1);
    Expr *result = forms[index].form(&call);
    return call.type->kind == TYPE_BOOL ? result : expr_convert(call.type, result);
}
