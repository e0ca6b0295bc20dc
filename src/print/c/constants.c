/* Constants, as text that has exactly their value and type. */
#include "ir/text_real.h"
#include "print/c/printer.h"

#include <math.h>
#include <string.h>

static bool is_name(const char *spelling)
{
    return spelling && (g_ascii_isalpha(*spelling) || *spelling == '_') && !strchr(spelling, '\'');
}

static bool is_character(const char *spelling)
{
    return spelling && *spelling == '\'';
}

/* The value, as the constant's type holds it. */
static long long integer_of(const Expr *constant)
{
    int bits = constant->type->bytes * CHAR_BIT;
    if (constant->type->kind == TYPE_BOOL)
        return constant->integer != 0;
    if (constant->type->bytes >= type_long_long.bytes)
        return constant->integer;
    long long range = 1LL << bits, value = constant->integer & (range - 1);
    return constant->type->is_unsigned || value < range / 2 ? value : value - range;
}

static bool fits_int(const Expr *constant)
{
    long long value = integer_of(constant);
    return value <= INT_MAX && value >= (constant->type->is_unsigned ? 0 : INT_MIN);
}

static bool has_enumerator(const Expr *constant)
{
    return expr_enumerator(constant) && fits_int(constant) &&
           expr_enumerator(constant)->value == integer_of(constant);
}

static const Expr *retyped(const Expr *constant, const Type *type)
{
    if (type_same(type, constant->type))
        return constant;
    Expr *copy = expr_copy(constant);
    copy->type = type;
    if (constant->kind == EXPR_INTEGER)
        copy->integer = integer_of(constant);
    return copy;
}

const Expr *plainest_constant(const Expr *constant)
{
    if (constant->kind == EXPR_INTEGER && type_is_pointer(constant->type))
        return retyped(constant, type_pointer(&type_void));
    if (is_name(expr_spelling(constant)) && !expr_enumerator(constant))
        return constant;
    if (constant->kind == EXPR_INTEGER && fits_int(constant))
        return retyped(constant, &type_int);
    if (constant->kind == EXPR_REAL && constant->type->kind == TYPE_REAL && !isfinite(expr_real(constant)))
        return retyped(constant, &type_float);
    return constant;
}

const Expr *negative_constant_magnitude(const Expr *expr)
{
    if (expr_spelling(expr) || expr_enumerator(expr))
        return NULL;
    if (expr->kind == EXPR_REAL && expr->type->kind == TYPE_REAL && expr_real(expr) < 0)
        return expr_number(expr->type, -expr_real(expr));
    if (expr->kind == EXPR_INTEGER && !expr->type->is_unsigned && expr->integer < 0 &&
        expr->integer > INT_MIN)
        return expr_integer(expr->type, -expr->integer);
    return NULL;
}

static void print_signed(Printer *printer, const char *text, Binding context)
{
    bool is_open = parenthesis_open(printer, *text == '-' ? BINDS_UNARY : BINDS_POSTFIX, context);
    put(printer->page, text);
    parenthesis_close(printer, is_open);
}

/* A raw control character would be taken for one of the page's marks. */
static void print_quoted(Printer *printer, const char *spelling)
{
    for (; *spelling; spelling++)
        put_format(printer->page, g_ascii_iscntrl(*spelling) ? "\\%03o" : "%c", *spelling);
}

/* NULL if no suffix gives the type on every system. */
static const char *integer_suffix(const Type *type)
{
    if (type->bytes <= type_int.bytes)
        return type->is_unsigned && type->bytes == type_int.bytes ? "U" : "";
    if (strstr(type->spelling, "long long"))
        return type->is_unsigned ? "ULL" : "LL";
    if (strstr(type->spelling, "long"))
        return type->is_unsigned ? "UL" : "L";
    return NULL;
}

static const char *integer_text(const Expr *constant, const char *suffix)
{
    long long value = integer_of(constant);
    const char *spelling = expr_spelling(constant);
    bool is_negative = value < 0 && !constant->type->is_unsigned;
    if (spelling && *spelling == '0' && !is_negative)
        return arena_format("%.*s%s", (int)strcspn(spelling, "uUlL"), spelling, suffix);
    if (!is_negative)
        return arena_format("%llu%s", (unsigned long long)value, suffix);
    /* The magnitude of a type's least value does not fit in that type. */
    if (value == INT_MIN || value == LLONG_MIN)
        return arena_format("(%lld%s - 1)", value + 1, suffix);
    return arena_format("%lld%s", value, suffix);
}

static void print_integer(Printer *printer, const Expr *constant, Binding context)
{
    const Type *type = constant->type;
    const char *suffix = integer_suffix(type);
    bool is_spelt_as_int =
        has_enumerator(constant) || (is_character(expr_spelling(constant)) && fits_int(constant));
    if (!suffix || (is_spelt_as_int && *suffix)) {
        const Type *widest = type->is_unsigned
                                 ? NEW(Type, .kind = TYPE_INTEGER, .bytes = type_long_long.bytes,
                                       .is_unsigned = true, .spelling = "unsigned long long")
                                 : &type_long_long;
        Expr *literal = expr_copy(constant);
        literal->type = fits_int(constant) ? &type_int : widest;
        print_expr(printer, cast(type, literal), context);
    } else if (has_enumerator(constant) && is_erased(printer, expr_enumerator(constant)->owner)) {
        print_signed(printer, integer_text(constant, suffix), context);
    } else if (has_enumerator(constant)) {
        put(printer->page, enumerator_name(printer, expr_enumerator(constant)));
    } else if (is_spelt_as_int) {
        print_quoted(printer, expr_spelling(constant));
    } else {
        print_signed(printer, integer_text(constant, suffix), context);
    }
}

static const char *real_literal(const Expr *constant)
{
    const Type *type = constant->type;
    const char *suffix = type_same(type, &type_double) ? "" : type_same(type, &type_float) ? "f" : "L";
    return arena_format("%s%s", real_text(expr_real(constant), type), suffix);
}

/* M_PI and its like are not ISO C, so math.h leaves them out under -std=c11. */
static void print_macro(Printer *printer, const Expr *constant)
{
    if (constant->kind == EXPR_REAL && g_str_has_prefix(expr_spelling(constant), "M_"))
        define_if_missing(printer, expr_spelling(constant), arena_format(" %s", real_literal(constant)));
    put(printer->page, name_library(printer->names, expr_spelling(constant)));
}

static void print_real(Printer *printer, const Expr *constant, Binding context)
{
    const Type *type = constant->type;
    long double real = real_rounded(expr_real(constant), type);
    if (!isfinite(real) && !type_same(type, &type_float)) {
        print_expr(printer, cast(type, expr_number(&type_float, real)), context);
    } else if (!isfinite(real)) {
        const char *name = isnan(real) ? library_macro(printer, "NAN", "__builtin_nanf(\"\")")
                                       : library_macro(printer, "INFINITY", "__builtin_inff()");
        print_signed(printer, arena_format("%s%s", signbit(real) ? "-" : "", name), context);
    } else if (expr_spelling(constant) && strpbrk(expr_spelling(constant), ".eEpP") &&
               !(printer->is_cxx &&
                 strpbrk(expr_spelling(constant), "xX"))) { /* hexadecimal from C++17 only */
        print_signed(printer, expr_spelling(constant), context);
    } else {
        print_signed(printer, real_literal(constant), context);
    }
}

/* A product with I would not do: its real part can be -0 or NaN. */
static void print_imaginary(Printer *printer, const Expr *constant)
{
    const Type *part = constant->type->element;
    if (expr_real(constant) == 1 && type_same(part, &type_float) && !printer->is_cxx)
        put(printer->page, library_macro(printer, "I", "__builtin_complex(0.0f, 1.0f)"));
    else
        print_math(printer, expr_op(OP_COMPLEX, constant->type, expr_number(part, 0),
                                    expr_number(part, expr_real(constant)), NULL));
}

void print_constant(Printer *printer, const Expr *constant, Binding context)
{
    const Type *type = constant->type;
    if (constant->kind == EXPR_STRING)
        print_quoted(printer, expr_spelling(constant));
    else if (type_is_pointer(type) && type->element->kind != TYPE_VOID)
        print_expr(printer, cast(type, plainest_constant(constant)), context);
    else if (type_is_pointer(type))
        put(printer->page, name_library(printer->names, "NULL"));
    else if (is_name(expr_spelling(constant)) && !expr_enumerator(constant) &&
             !(printer->is_cxx && type->kind == TYPE_COMPLEX))
        print_macro(printer, constant);
    else if (constant->kind == EXPR_INTEGER)
        print_integer(printer, constant, context);
    else if (type->kind == TYPE_REAL)
        print_real(printer, constant, context);
    else
        print_imaginary(printer, constant);
}
