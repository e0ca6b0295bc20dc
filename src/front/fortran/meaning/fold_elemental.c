/* The values of elemental intrinsics on constant scalars. */
#include "front/fortran/meaning/constants.h"

#include <float.h>
#include <math.h>

static const struct {
    const char *name;
    long double (*real)(long double);
    long double complex (*complex_function)(long double complex);
} functions[] = {
    {"sqrt", sqrtl, csqrtl},
    {"exp", expl, cexpl},
    {"log", logl, clogl},
    {"log10", log10l},
    {"sin", sinl, csinl},
    {"cos", cosl, ccosl},
    {"tan", tanl, ctanl},
    {"asin", asinl, casinl},
    {"acos", acosl, cacosl},
    {"atan", atanl, catanl},
    {"sinh", sinhl, csinhl},
    {"cosh", coshl, ccoshl},
    {"tanh", tanhl, ctanhl},
    {"asinh", asinhl, casinhl},
    {"acosh", acoshl, cacoshl},
    {"atanh", atanhl, catanhl},
    {"erf", erfl},
    {"erfc", erfcl},
    {"gamma", tgammal},
    {"log_gamma", lgammal},
};

static int function_index(const char *name)
{
    for (int i = 0; i < (int)G_N_ELEMENTS(functions); i++)
        if (is(functions[i].name, name))
            return i;
    return -1;
}

bool is_transcendental(const char *name)
{
    return function_index(name) >= 0 || is(name, "atan2") || is(name, "hypot") || is(name, "norm2");
}

static Node *function_value(const Scope *scope, const Node *call, const Node *x)
{
    int index = function_index(call->text);
    if (x->kind == NODE_REAL)
        return real_value(call->type, is(call->text, "sqrt") && x->type->kind == 8
                                          ? sqrt((double)x->real)
                                          : functions[index].real(x->real));
    if (x->kind != NODE_COMPLEX || !functions[index].complex_function)
        return NULL;
    long double complex result = functions[index].complex_function(complex_number(x));
    return complex_value(scope, call->type, creall(result), cimagl(result));
}

/* Every integer of 64 bits is a long double, so these serve integers too. NaN for any other intrinsic. */
static long double arithmetic(const char *name, long double a, long double b)
{
    if (is(name, "abs"))
        return fabsl(a);
    if (is(name, "sign"))
        return copysignl(a, b);
    if (is(name, "dim"))
        return fmaxl(a - b, 0);
    if (is(name, "mod") || is(name, "modulo")) {
        long double rest = fmodl(a, b);
        return is(name, "modulo") && rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
    }
    if (is(name, "aint"))
        return truncl(a);
    if (is(name, "anint") || is(name, "nint"))
        return roundl(a);
    if (is(name, "floor") || is(name, "ceiling"))
        return is(name, "floor") ? floorl(a) : ceill(a);
    if (is(name, "atan2") || is(name, "hypot"))
        return is(name, "atan2") ? atan2l(a, b) : hypotl(a, b);
    return is(name, "dprod") ? a * b : NAN;
}

static long double next_after(const DataType *type, long double x, long double direction)
{
    long double far = copysignl(INFINITY, direction);
    return type->kind == 4   ? nextafterf((float)x, (float)far)
           : type->kind == 8 ? nextafter((double)x, (double)far)
                             : nextafterl(x, far);
}

/* Those that take a real apart. NaN for any other. */
static long double representation(const char *name, const Node *x, long double b)
{
    int exponent = 0, shift = (int)fmaxl(fminl(b, 1 << 20), -(1 << 20));
    long double fraction = frexpl(x->real, &exponent);
    if (is(name, "exponent") || is(name, "fraction"))
        return is(name, "exponent") ? exponent : fraction;
    if (is(name, "scale") || is(name, "set_exponent"))
        return ldexpl(is(name, "scale") ? x->real : fraction, shift);
    if (is(name, "nearest"))
        return next_after(x->type, x->real, b);
    if (is(name, "spacing") && x->real != 0)
        return fmaxl(next_after(x->type, fabsl(x->real), 1) - fabsl(x->real), x->type->kind == 4 ? FLT_MIN
                                                                              : x->type->kind == 8
                                                                                  ? DBL_MIN
                                                                                  : LDBL_MIN);
    return NAN;
}

static Node *bits_value(const Node *call, Node *const *operands)
{
    const char *name = call->text;
    int width = 8 * MIN(operands[0]->type->kind, 8);
    unsigned long long mask = ~0ULL >> (64 - width), a = (unsigned long long)operands[0]->integer;
    long long b = operands[1] ? operands[1]->integer : 0;
    if (is(name, "not"))
        return value_of_bits(call->type, ~a);
    if (is(name, "iand") || is(name, "ior") || is(name, "ieor")) {
        unsigned long long other = (unsigned long long)b;
        return value_of_bits(call->type, is(name, "iand")  ? a & other
                                         : is(name, "ior") ? a | other
                                                           : a ^ other);
    }
    if (b <= -width || b >= width)
        return NULL;
    if (is(name, "ishft") && b < 0)
        return value_of_bits(call->type, (a & mask) >> -b);
    if (b < 0)
        return NULL;
    if (is(name, "ishft") || is(name, "shiftl") || is(name, "shiftr"))
        return value_of_bits(call->type, is(name, "shiftr") ? (a & mask) >> b : a << b);
    if (is(name, "shifta"))
        return integer_value(call->type, operands[0]->integer >> b);
    if (is(name, "ibset") || is(name, "ibclr"))
        return value_of_bits(call->type, is(name, "ibset") ? a | 1ULL << b : a & ~(1ULL << b));
    if (is(name, "ibits") && operands[2]->integer >= 0 && operands[2]->integer < width)
        return value_of_bits(call->type, a >> b & ((1ULL << operands[2]->integer) - 1));
    return is(name, "btest") ? logical_value(call->type, a >> b & 1) : NULL;
}

long trimmed_length(const Node *string)
{
    long length = string->type->length;
    while (length > 0 && string->text[length - 1] == ' ')
        length--;
    return length;
}

static long find_in_string(const char *name, const char *text, const char *sought, bool is_backward)
{
    long found = 0, length = (long)strlen(text);
    for (long at = 0; at <= length && (!found || is_backward); at++) {
        bool is_in_set = at < length && strchr(sought, text[at]);
        if (is(name, "index") ? g_str_has_prefix(text + at, sought)
                              : at < length && is_in_set == is(name, "scan"))
            found = at + 1;
    }
    return found;
}

static Node *string_function(const Node *call, Node *const *operands)
{
    const char *name = call->text, *text = operands[0]->text;
    long length = operands[0]->type->length;
    if (is(name, "ichar") || is(name, "iachar"))
        return integer_value(call->type, (unsigned char)text[0]);
    if (is(name, "len_trim"))
        return integer_value(call->type, trimmed_length(operands[0]));
    if (is(name, "adjustl"))
        return string_value(text + strspn(text, " "), length);
    if ((is(name, "index") || is(name, "scan") || is(name, "verify")) && operands[1]->kind == NODE_STRING)
        return integer_value(
            call->type, find_in_string(name, text, operands[1]->text, operands[2] && operands[2]->integer));
    return NULL;
}

static Node *extreme_value(const Scope *scope, const Node *call, Node *const *operands)
{
    Node *best = operands[0];
    for (int i = 1; operands[i]; i++)
        if (is(call->text, "max") ? compare_values(operands[i], best) > 0
                                  : compare_values(operands[i], best) < 0)
            best = operands[i];
    return convert_value(scope, best, call->type);
}

static Node *complex_function(const Scope *scope, const Node *call, const Node *z)
{
    if (is(call->text, "conjg"))
        return complex_value(scope, call->type, z->a->real, -z->b->real);
    if (is(call->text, "abs"))
        return real_value(call->type, hypotl(z->a->real, z->b->real));
    return is(call->text, "aimag") ? z->b : NULL;
}

Node *elemental_value(const Scope *scope, const Node *call, Node *const *operands)
{
    const char *name = call->text;
    Node *a = operands[0], *b = operands[1];
    if (is(name, "merge"))
        return operands[2]->integer ? a : b;
    if (!is_literal(a) || call->type->class == DATA_NONE)
        return NULL;
    if (is(name, "max") || is(name, "min"))
        return extreme_value(scope, call, operands);
    if (a->kind == NODE_STRING)
        return string_function(call, operands);
    if (is(name, "cmplx") && b)
        return complex_value(scope, call->type, real_part(a), real_part(b));
    if (is(name, "int") || is(name, "real") || is(name, "cmplx") || is(name, "logical"))
        return convert_value(scope, a, call->type);
    /* Other characters cannot stand in a literal. */
    if (is(name, "char") || is(name, "achar"))
        return a->integer >= ' ' && a->integer <= '~' ? string_value((char[]){(char)a->integer, 0}, 1) : NULL;
    if (function_index(name) >= 0)
        return function_value(scope, call, a);
    if (a->kind == NODE_COMPLEX)
        return complex_function(scope, call, a);
    long double second = b ? real_part(b) : 0, result = arithmetic(name, real_part(a), second);
    if (isnan(result) && a->kind == NODE_REAL)
        result = representation(name, a, second);
    if (isfinite(result))
        return convert_value(scope, real_value(intrinsic_type(scope, DATA_REAL, 10), result), call->type);
    return a->type->class == DATA_INTEGER ? bits_value(call, operands) : NULL;
}
