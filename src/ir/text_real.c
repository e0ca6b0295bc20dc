#include "ir/text_real.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The powers of ten that are written out in full. */
enum { LEAST_PLAIN_EXPONENT = -4, GREATEST_PLAIN_EXPONENT = 15 };

/* Picks one of three values by the precision of a real type. */
#define BY_PRECISION(type, single, twice, extended)                                                          \
    ((type)->bytes == type_float.bytes ? (single) : (type)->bytes == type_double.bytes ? (twice) : (extended))

long double real_rounded(long double real, const Type *type)
{
    return BY_PRECISION(type, (float)real, (double)real, real);
}

static long double parse(const char *text, const Type *type)
{
    return BY_PRECISION(type, strtof(text, NULL), strtod(text, NULL), strtold(text, NULL));
}

/* Only the decimal point depends on the locale, so it is traded for a change of exponent. */
long double real_read(const char *text, const Type *type)
{
    int mantissa = (int)strcspn(text, "e");
    int whole = (int)strcspn(text, ".e");
    int fraction = MAX(mantissa - whole - 1, 0);
    long exponent = text[mantissa] ? strtol(text + mantissa + 1, NULL, 10) : 0;
    return parse(arena_format("%.*s%.*se%ld", whole, text, fraction, text + mantissa - fraction,
                              MAX(exponent, LONG_MIN / 2) - fraction),
                 type);
}

/* Fills in the significant digits, and returns the power of ten of the first. */
static int shortest_digits(long double magnitude, const Type *type, char *digits)
{
    /* Rounding a normal number to this many digits only pads a shorter form with zeros. */
    bool is_normal = magnitude >= BY_PRECISION(type, FLT_MIN, DBL_MIN, LDBL_MIN);
    int precision = is_normal ? BY_PRECISION(type, FLT_DIG, DBL_DIG, LDBL_DIG) : 1;
    char text[2 * LDBL_DECIMAL_DIG];
    do
        g_snprintf(text, sizeof text, "%.*Le", precision++ - 1, magnitude);
    while (parse(text, type) != magnitude && precision <= LDBL_DECIMAL_DIG);

    int count = 0;
    const char *next = text;
    for (; *next != 'e'; next++)
        if (g_ascii_isdigit(*next))
            digits[count++] = *next;
    while (count > 1 && digits[count - 1] == '0')
        count--;
    digits[count] = '\0';
    return (int)strtol(next + 1, NULL, 10);
}

static const char *spelt(long double real, const Type *type)
{
    static const char zeros[GREATEST_PLAIN_EXPONENT + 1] = "000000000000000";
    char digits[LDBL_DECIMAL_DIG + 1] = "";
    int exponent = shortest_digits(fabsl(real_rounded(real, type)), type, digits);
    int count = (int)strlen(digits);
    const char *sign = signbit(real) ? "-" : "";
    if (exponent < LEAST_PLAIN_EXPONENT || exponent > GREATEST_PLAIN_EXPONENT)
        return arena_format("%s%c%s%se%d", sign, digits[0], count > 1 ? "." : "", digits + 1, exponent);
    if (exponent < 0)
        return arena_format("%s0.%.*s%s", sign, -exponent - 1, zeros, digits);
    if (count <= exponent + 1)
        return arena_format("%s%s%.*s.0", sign, digits, exponent + 1 - count, zeros);
    return arena_format("%s%.*s.%s", sign, exponent + 1, digits, digits + exponent + 1);
}

typedef struct {
    long double real;
    int bytes;
    const char *text;
} Spelling;

/* Finding the digits is slow, and a derivative repeats its constants. */
const char *real_text(long double real, const Type *type)
{
    static const char known;
    double rounded = (double)real;
    guint64 bits = 0;
    memcpy(&bits, &rounded, sizeof bits);
    const void *hash = GSIZE_TO_POINTER(bits ^ bits >> 32);
    const Spelling *spelling = map_get(map_cache(&known), hash);
    if (!spelling || spelling->real != real || !signbit(spelling->real) != !signbit(real) ||
        spelling->bytes != type->bytes) {
        spelling = NEW(Spelling, real, type->bytes, spelt(real, type));
        map_put(map_cache(&known), hash, spelling);
    }
    return spelling->text;
}
