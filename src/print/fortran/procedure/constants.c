/* Literals, named constants and initial values. */
#include "ir/text_real.h"
#include "print/fortran/procedure/printer.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A statement may have 255 continuation lines. */
enum { MOST_VALUES = 200 };

const char *integer_text(const Printer *p, const Type *type, long long integer)
{
    const char *kind = has_default_kind(p, type) ? "" : scratch_format("_%d", type->bytes);
    if (type->kind == TYPE_BOOL)
        return scratch_format("%s%s", integer ? ".TRUE." : ".FALSE.", kind);
    /* An unsigned value is held as the signed one with the same bits. */
    int spare = 64 - 8 * MIN(type->bytes, 8);
    integer = (long long)((unsigned long long)integer << spare) >> spare;
    if (integer == G_MININT64 >> spare)
        return scratch_format("(%lld%s - 1%s)", integer + 1, kind, kind);
    return scratch_format("%lld%s", integer, kind);
}

/* `digits` has a point or an exponent. */
static const char *with_kind(const Printer *p, const Type *type, const char *digits)
{
    int length = (int)strcspn(digits, "eEdDqQ_");
    bool has_exponent = digits[length] && digits[length] != '_';
    long long exponent = has_exponent ? g_ascii_strtoll(digits + length + 1, NULL, 10) : 0;
    if (has_default_kind(p, type) && kind_of(type) != p->kinds.real)
        return scratch_format("%.*sD%lld", length, digits, exponent);
    return scratch_format("%.*s%s%s", length, digits, has_exponent ? scratch_format("E%lld", exponent) : "",
                          has_default_kind(p, type) ? "" : scratch_format("_%d", kind_of(type)));
}

static const char *real_literal(const Printer *p, const Type *type, long double real)
{
    /* gfortran flushes a literal to zero if it is below the least subnormal number, as 1E-45 is. */
    if (kind_of(type) == 4 && fabsl(real) < FLT_MIN)
        return with_kind(p, type, real_text(real, &type_double));
    if (isfinite(real))
        return with_kind(p, type, real_text(real, type));
    if (kind_of(type) == 4)
        return scratch_format("TRANSFER(%d_4, 0.0_4)",
                              (isnan(real) ? 0x7FC00000 : 0x7F800000) | (real < 0 ? G_MININT32 : 0));
    long long bits = isnan(real) ? 0x7FF8LL << 48 : 0x7FF0LL << 48;
    const char *text = scratch_format("TRANSFER(%lld_8, 0.0_8)", real < 0 ? bits | G_MININT64 : bits);
    return kind_of(type) == 8 ? text : scratch_format("REAL(%s, %d)", text, kind_of(type));
}

static const char *literal_text(const Printer *p, const Expr *constant)
{
    const Type *type = constant->type;
    if (constant->kind == EXPR_INTEGER)
        return integer_text(p, type, constant->integer);
    if (type->kind == TYPE_COMPLEX)
        return scratch_format("(%s, %s)", real_literal(p, type->element, 0),
                              real_literal(p, type->element, expr_real(constant)));
    /* The IR holds fewer digits than quadruple precision has. */
    const char *source = constant->is_named ? NULL : expr_spelling(constant);
    if (kind_of(type) == 16 && source && strpbrk(source, ".eEdDqQ") &&
        !(p->function && is_from_c(p->function)))
        return with_kind(p, type, source);
    return real_literal(p, type, expr_real(constant));
}

const char *constant_text(Printer *p, const Expr *constant)
{
    const char *literal = literal_text(p, constant);
    const char *wish = constant->is_named          ? expr_spelling(constant)
                       : expr_enumerator(constant) ? expr_enumerator(constant)->name
                                                   : NULL;
    if (!wish || !p->function || p->is_interface)
        return literal;
    const char *key = scratch_format("constant %s %s", wish, literal);
    const char *name = map_get(p->keyed, key);
    if (!name) {
        map_put(p->keyed, key, name = claim_name(p, arena_adopt(g_ascii_strdown(wish, -1), g_free)));
        FortranPage *outer = write_to(p, p->constants);
        put_code(p, "%s, PARAMETER :: %s = %s", type_text(p, constant->type), name, literal);
        write_to(p, outer);
    }
    return name;
}

/* ---- Strings ---- */

/* Reads what follows a backslash. */
static char escaped(const char **at)
{
    static const char letters[] = "abfnrtve";
    const char *c = *at;
    int value = 0;
    if (*c == 'x') {
        for (c++; g_ascii_isxdigit(*c); c++)
            value = (16 * value + g_ascii_xdigit_value(*c)) & 0xFF;
    } else if (g_ascii_isdigit(*c)) {
        for (; c < *at + 3 && *c >= '0' && *c <= '7'; c++)
            value = 8 * value + g_ascii_digit_value(*c);
    } else {
        value = strchr(letters, *c) ? "\a\b\f\n\r\t\v\033"[strchr(letters, *c) - letters] : *c;
        c++;
    }
    *at = c;
    return (char)value;
}

static GString *characters_of(const char *spelling)
{
    GString *characters = text_new();
    bool is_inside = false;
    for (const char *c = spelling; *c;) {
        char character = *c++;
        if (character == '"')
            is_inside = !is_inside;
        else if (is_inside)
            g_string_append_c(characters, character == '\\' ? escaped(&c) : character);
    }
    return characters;
}

const char *string_text(const Expr *string, bool is_c, int *length)
{
    GString *characters = characters_of(expr_spelling(string));
    GString *text = g_string_assign(text_new(), "'");
    *length = (int)characters->len + is_c;
    for (int i = 0; i < *length; i++) {
        char character = characters->str[i];
        if (g_ascii_iscntrl(character) || character == '\\')
            g_string_append_printf(text, "'//ACHAR(%d)//'", character);
        else
            g_string_append_len(text, character == '\'' ? "''" : &characters->str[i],
                                1 + (character == '\''));
    }
    g_string_append_c(text, '\'');
    return g_str_has_suffix(text->str, ")//''") && is_c
               ? g_string_truncate(text, text->len - strlen("//''"))->str
               : text->str;
}

/* ---- Initial values ---- */

static const char *initial_text(Printer *p, const Type *type, const Expr *initial);

/* Of every element in order, but for trailing zeros. NULL stands for zero. */
static void gather_elements(const Type *type, const Expr *initial, long first, Map *elements, long *count)
{
    if (type->kind != TYPE_ARRAY) {
        map_put(elements, GSIZE_TO_POINTER(first + 1), initial);
        *count = first + 1;
        return;
    }
    long stride = 1;
    for (const Type *inner = type->element; inner->kind == TYPE_ARRAY; inner = inner->element)
        stride *= inner->length;
    for (int i = 0; initial && i < initial->count; i++)
        gather_elements(type->element, initial->operands[i], first + i * stride, elements, count);
}

static const char *elements_text(Printer *p, const Type *type, Map *elements, long first, long limit)
{
    g_autoptr(List) texts = list_on_heap();
    for (long i = first; i < limit; i++)
        list_add(texts, initial_text(p, type_innermost(type), map_get(elements, GSIZE_TO_POINTER(i + 1))));
    return joined(texts);
}

static const char *array_text(Printer *p, const Type *type, const Expr *initial)
{
    g_autoptr(Map) elements = map_on_heap();
    long count = 0;
    gather_elements(type, initial, 0, elements, &count);
    const char *zero = initial_text(p, type_innermost(type), NULL);
    if (!count)
        return zero;
    Layout layout = full_layout(type, NULL);
    g_autoptr(List) extents = list_on_heap();
    long length = 1;
    for (int i = 0; i < layout.rank; i++) {
        length *= layout.extent[i]->integer;
        list_add(extents, scratch_format("%lld", layout.extent[i]->integer));
    }
    const char *start = type_innermost(type)->kind == TYPE_RECORD || type_is_pointer(type_innermost(type))
                            ? ""
                            : scratch_format("%s :: ", type_text(p, type));
    const char *values = scratch_format("[%s%s]", start, elements_text(p, type, elements, 0, count));
    if (count < length)
        return scratch_format("RESHAPE(%s, [%s], [%s%s])", values, joined(extents), start, zero);
    return layout.rank == 1 ? values : scratch_format("RESHAPE(%s, [%s])", values, joined(extents));
}

static void gather_components(Printer *p, const Record *record, const Expr *initial, List *texts)
{
    FOR_EACH (const Field, field, record->fields) {
        const Expr *value = initial && field_index < initial->count ? initial->operands[field_index] : NULL;
        if (field->is_parent)
            gather_components(p, field->type->record, value, texts);
        else
            list_add(texts, is_holder(field->type) ? "NULL()" : initial_text(p, field->type, value));
    }
}

static const char *record_text(Printer *p, const Type *type, const Expr *initial)
{
    g_autoptr(List) texts = list_on_heap();
    if (!type->record->is_union) {
        gather_components(p, type->record, initial, texts);
    } else if (initial && initial->count) {
        int word = union_word(type->record);
        list_add(texts, scratch_format("RESHAPE(TRANSFER(%s, [0_%d]), [%ld], [0_%d])",
                                       initial_text(p, initial->field->type, initial->operands[0]), word,
                                       type->record->size / word, word));
    } else {
        list_add(texts, "0");
    }
    return scratch_format("%s(%s)", name_of_record(p, type->record), joined(texts));
}

static const char *initial_text(Printer *p, const Type *type, const Expr *initial)
{
    if (type->kind == TYPE_ARRAY)
        return array_text(p, type, initial);
    if (type->kind == TYPE_RECORD)
        return record_text(p, type, initial);
    if (type->kind == TYPE_OPAQUE) {
        add_imports(p, initial ? initial->type->imports : NULL);
        return initial && expr_spelling(initial) ? expr_spelling(initial) : "''";
    }
    /* The functions that use a table of addresses fill it in. */
    if (type_is_pointer(type))
        return is_holder(type) ? scratch_format("%s(NULL())", name_of_record(p, box_of(p, type)->record))
                               : "C_NULL_PTR";
    return value_text(p, initial ? initial : expr_zero(type));
}

/* One statement for each run of a column that is not all zero, as static storage is to begin with. */
static void print_data(Printer *p, const Var *var, Map *elements, long count)
{
    Layout layout = full_layout(var->type, NULL);
    long height = (long)layout.extent[0]->integer;
    for (long first = 0, limit = 0; first < count; first = limit) {
        limit = MIN(count, MIN(first + MOST_VALUES, (first / height + 1) * height));
        bool is_zero = true;
        for (long i = first; i < limit; i++) {
            const Expr *value = map_get(elements, GSIZE_TO_POINTER(i + 1));
            is_zero &= !value || expr_is_number(value, 0);
        }
        long lower = layout.lower[0] + first % height;
        List *subscripts = list_of(scratch_format("%ld:%ld", lower, lower + limit - first - 1));
        for (long i = 1, rest = first / height; i < layout.rank; rest /= layout.extent[i++]->integer)
            list_add(subscripts, scratch_format("%lld", layout.lower[i] + rest % layout.extent[i]->integer));
        if (!is_zero)
            put_code(p, "DATA %s(%s) /%s/", name_of_variable(p, var), joined(subscripts),
                     elements_text(p, var->type, elements, first, limit));
    }
}

static bool is_foreign(const Type *type)
{
    return type->kind == TYPE_OPAQUE && !g_str_has_prefix(type->spelling, "CHARACTER");
}

const char *initialiser_text(Printer *p, const Var *var, FortranPage *data)
{
    const Type *type = var->type;
    if (is_holder(type) && var->initial && expr_uncast(var->initial)->kind == EXPR_FUNCTION)
        return scratch_format(" => %s", target_text(p, expr_uncast(var->initial)));
    if (is_holder(type))
        return type_is_owner(type) ? "" : " => NULL()";
    if (!var->initial && (type_contains(type, is_foreign) || type_innermost(type)->kind == TYPE_OPAQUE))
        return "";
    g_autoptr(Map) elements = map_on_heap();
    long count = 0;
    gather_elements(type, var->initial, 0, elements, &count);
    if (count <= MOST_VALUES)
        return scratch_format(" = %s", initial_text(p, type, var->initial));
    FortranPage *outer = write_to(p, data);
    print_data(p, var, elements, count);
    write_to(p, outer);
    return "";
}
