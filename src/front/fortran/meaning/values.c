/* Constant values, and arithmetic on them that rounds as their kinds do. */
#include "front/fortran/meaning/constants.h"

#include <math.h>

Node *integer_value(const DataType *type, long long integer)
{
    if (type->class != DATA_INTEGER)
        return NULL;
    long long limit = type->kind < 8 ? 1LL << (8 * type->kind - 1) : 0;
    if (limit && (integer >= limit || integer < -limit))
        return NULL;
    return SCRATCH(Node, .kind = NODE_INTEGER, .type = type, .integer = integer);
}

Node *logical_value(const DataType *type, bool truth)
{
    return SCRATCH(Node, .kind = NODE_LOGICAL, .type = type, .integer = truth);
}

Node *real_value(const DataType *type, long double real)
{
    real = type->kind == 4 ? (float)real : type->kind == 8 ? (double)real : real;
    return isfinite(real) && type->class == DATA_REAL
               ? SCRATCH(Node, .kind = NODE_REAL, .type = type, .real = real)
               : NULL;
}

Node *complex_value(const Scope *scope, const DataType *type, long double real, long double imaginary)
{
    const DataType *part = type_as(scope, type, DATA_REAL);
    Node *a = real_value(part, real), *b = real_value(part, imaginary);
    return a && b ? SCRATCH(Node, .kind = NODE_COMPLEX, .type = type, .a = a, .b = b) : NULL;
}

/* Cut or padded with blanks. */
Node *string_value(const char *text, long length)
{
    if (length > MOST_FOLDED_ELEMENTS)
        return NULL;
    int width = (int)MAX(length, 0);
    return SCRATCH(Node, .kind = NODE_STRING, .type = character_type(width),
                   .text = arena_format("%-*.*s", width, width, text));
}

Node *array_value(const DataType *type, List *elements, int rank, const long *extents)
{
    Node *array = SCRATCH(Node, .kind = NODE_ARRAY, .type = type, .rank = rank, .items = elements);
    if (rank > 1) {
        array->d = SCRATCH(Node, .kind = NODE_ARRAY, .type = &no_type, .items = list_new());
        for (int i = 0; i < rank; i++)
            list_add(array->d->items,
                     SCRATCH(Node, .kind = NODE_INTEGER, .type = &no_type, .integer = extents[i]));
    }
    return array;
}

bool is_literal(const Node *node)
{
    return node->kind <= NODE_COMPLEX;
}

long double real_part(const Node *number)
{
    return number->kind == NODE_COMPLEX ? number->a->real
           : number->kind == NODE_REAL  ? number->real
                                        : (long double)number->integer;
}

long double imaginary_part(const Node *number)
{
    return number->kind == NODE_COMPLEX ? number->b->real : 0;
}

long value_extent(const Node *array, int dimension)
{
    return array->d ? ((const Node *)list_at(array->d->items, dimension))->integer
                    : list_length(array->items);
}

Node *value_element(const Node *value, long index)
{
    return value->kind == NODE_ARRAY ? list_at(value->items, (int)index) : (Node *)value;
}

Node *value_of_bits(const DataType *type, unsigned long long bits)
{
    if (type->class == DATA_INTEGER) {
        int unused = 64 - 8 * MIN(type->kind, 8);
        return integer_value(type, (long long)(bits << unused) >> unused);
    }
    if (type->class != DATA_REAL || type->kind > 8)
        return NULL;
    union {
        guint32 bits;
        float real;
    } single = {(guint32)bits};
    union {
        guint64 bits;
        double real;
    } wide = {bits};
    return real_value(type, type->kind == 4 ? single.real : wide.real);
}

/* A Hollerith constant in a number, on a little-endian machine. */
static Node *value_of_characters(const DataType *type, const char *text)
{
    unsigned long long bits = 0;
    const Node *padded = string_value(text, MIN(type->kind, 8));
    for (int i = 0; padded->text[i]; i++)
        bits |= (unsigned long long)(unsigned char)padded->text[i] << (8 * i);
    return value_of_bits(type, bits);
}

static Node *convert_elements(const Scope *scope, const Node *array, const DataType *type)
{
    Node *converted = arena_copy(array, sizeof *array);
    converted->type = type;
    converted->items = list_new();
    FOR_EACH (Node, element, array->items) {
        Node *value = convert_value(scope, element, type);
        if (!value)
            return NULL;
        list_add(converted->items, value);
    }
    return converted;
}

static Node *retyped(Node *value, const DataType *type)
{
    if (value->type == type)
        return value;
    Node *copy = arena_copy(value, sizeof *value);
    copy->type = type;
    return copy;
}

Node *convert_value(const Scope *scope, Node *value, const DataType *type)
{
    if (value->kind == NODE_ARRAY)
        return convert_elements(scope, value, type);
    if (value->kind == NODE_BOZ)
        return value_of_bits(type, (unsigned long long)value->integer);
    if (!is_literal(value))
        return type->class == DATA_DERIVED ? value : NULL;
    if (same_data_type(value->type, type))
        return retyped(value, type);
    if (value->kind == NODE_STRING && type->class == DATA_CHARACTER)
        return type->length < 0 ? value : string_value(value->text, type->length);
    if (value->kind == NODE_STRING)
        return value_of_characters(type, value->text);
    long double real = real_part(value);
    switch (type->class) {
    case DATA_INTEGER:
        return fabsl(real) < 0x1p63L ? integer_value(type, (long long)real) : NULL;
    case DATA_REAL:
        return real_value(type, real);
    case DATA_COMPLEX:
        return complex_value(scope, type, real, imaginary_part(value));
    case DATA_LOGICAL:
        return logical_value(type, real != 0);
    default:
        return NULL;
    }
}

/* ---- Operators ---- */

Node *unary_value(const Scope *scope, const Node *operation, Node *const *operands)
{
    Node *a = operands[0];
    if (is(operation->text, "+"))
        return a;
    if (a->kind == NODE_LOGICAL)
        return logical_value(a->type, !a->integer);
    if (a->kind == NODE_COMPLEX)
        return complex_value(scope, a->type, -a->a->real, -a->b->real);
    if (a->kind == NODE_REAL)
        return real_value(a->type, -a->real);
    return a->integer == LLONG_MIN ? NULL : integer_value(a->type, -a->integer);
}

static Node *integer_power(const DataType *type, long long base, long long exponent)
{
    if (base >= -1 && base <= 1)
        return !base && exponent < 0 ? NULL
                                     : integer_value(type, !exponent      ? 1
                                                           : exponent % 2 ? base
                                                                          : base * base);
    long long result = exponent >= 0;
    for (; exponent > 0; exponent--)
        if (__builtin_mul_overflow(result, base, &result))
            return NULL;
    return integer_value(type, result);
}

static Node *integer_operation(const DataType *type, const char *op, long long a, long long b)
{
    long long result = 0;
    if (is(op, "**"))
        return integer_power(type, a, b);
    if (is(op, "/"))
        return !b || (a == LLONG_MIN && b == -1) ? NULL : integer_value(type, a / b);
    bool overflows = is(op, "+")   ? __builtin_add_overflow(a, b, &result)
                     : is(op, "-") ? __builtin_sub_overflow(a, b, &result)
                                   : __builtin_mul_overflow(a, b, &result);
    return overflows ? NULL : integer_value(type, result);
}

#define ARITHMETIC(op, a, b)                                                                                 \
    ((op) == '+' ? (a) + (b) : (op) == '-' ? (a) - (b) : (op) == '*' ? (a) * (b) : (a) / (b))

static Node *real_operation(const DataType *type, const char *op, long double a, long double b)
{
    if (is(op, "**"))
        return real_value(type, powl(a, b));
    /* Rounding a long double again could be off for a double, but never for a float. */
    if (type->kind == 8)
        return real_value(type, ARITHMETIC(op[0], (double)a, (double)b));
    return real_value(type, ARITHMETIC(op[0], a, b));
}

static Node *complex_operation(const Scope *scope, const DataType *type, const char *op, const Node *left,
                               const Node *right)
{
    long double complex a = complex_number(left), b = complex_number(right);
    long double complex result = is(op, "**") ? cpowl(a, b) : ARITHMETIC(op[0], a, b);
    return complex_value(scope, type, creall(result), cimagl(result));
}

long double complex complex_number(const Node *number)
{
    return real_part(number) + imaginary_part(number) * I;
}

int compare_values(const Node *a, const Node *b)
{
    if (a->kind == NODE_STRING && b->kind == NODE_STRING) {
        long length = MAX(a->type->length, b->type->length);
        const Node *left = string_value(a->text, length), *right = string_value(b->text, length);
        return left && right ? strcmp(left->text, right->text) : strcmp(a->text, b->text);
    }
    long double x = real_part(a), y = real_part(b);
    return x != y ? (x < y ? -1 : 1) : imaginary_part(a) != imaginary_part(b);
}

static Node *comparison_value(const Node *operation, int order)
{
    const char *op = operation->text;
    bool truth = is(op, "/=") ? order != 0 : strchr(op, order < 0 ? '<' : order > 0 ? '>' : '=') != NULL;
    return logical_value(operation->type, truth);
}

static Node *logical_operation(const Node *operation, bool a, bool b)
{
    const char *op = operation->text;
    return logical_value(operation->type, is(op, ".and.")  ? a && b
                                          : is(op, ".or.") ? a || b
                                                           : (a == b) == is(op, ".eqv."));
}

Node *binary_value(const Scope *scope, const Node *operation, Node *const *operands)
{
    const char *op = operation->text;
    Node *a = operands[0], *b = operands[1];
    if (a->kind == NODE_LOGICAL)
        return logical_operation(operation, a->integer, b->integer);
    if (a->kind == NODE_STRING && is(op, "//"))
        return string_value(arena_format("%s%s", a->text, b->text), a->type->length + b->type->length);
    if (a->kind == NODE_STRING)
        return comparison_value(operation, compare_values(a, b));
    if (!is_numeric(a->type) || !is_numeric(b->type))
        return NULL;
    const DataType *type = arithmetic_type(scope, a->type, b->type);
    a = convert_value(scope, a, type);
    b = is(op, "**") && b->kind == NODE_INTEGER ? b : convert_value(scope, b, type);
    if (!a || !b)
        return NULL;
    if (operation->type->class == DATA_LOGICAL)
        return comparison_value(operation, compare_values(a, b));
    if (type->class == DATA_INTEGER)
        return integer_operation(type, op, a->integer, b->integer);
    if (type->class == DATA_REAL)
        return real_operation(type, op, a->real, real_part(b));
    return complex_operation(scope, type, op, a, b);
}
