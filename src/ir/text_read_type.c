/* Reads the types of the IR's text. */
#include "ir/text.h"
#include "ir/text_reader.h"
#include "ir/text_syntax.h"

#include <string.h>

enum { LARGEST_SCALAR = 16, LARGEST_ALIGNMENT = 1 << 28 };

const char *text_wish(const Token *name)
{
    return arena_format("%.*s", (int)strcspn(name->text, "'"), name->text);
}

long parse_attribute(TextReader *reader, const char *word, long most)
{
    return token_accept(reader->tokens, word) ? token_count(reader->tokens, most) : 0;
}

/* ("struct" | "union") NAME, where a name of `_` means no tag */
static Record *parse_record_name(TextReader *reader)
{
    bool is_union = token_accept(reader->tokens, "union");
    if (!is_union)
        token_expect(reader->tokens, "struct");
    const Token *name = token_take(reader->tokens, TOKEN_NAME, "the name of a record");
    Record *record = map_get(reader->records, name->text);
    if (!record) {
        const char *tag = text_wish(name);
        record =
            NEW(Record, .name = strcmp(tag, "_") == 0 ? NULL : tag, .is_union = is_union, .span = name->span);
        map_put(reader->records, name->text, record);
    }
    if (record->is_union != is_union)
        tokens_fail(reader->tokens, name->span, "'%s' is both a struct and a union", name->text);
    return record;
}

/* "[" COUNT? "]" type */
static const Type *parse_array(TextReader *reader)
{
    Span span = token_peek(reader->tokens, 0)->span;
    long length =
        token_is(token_peek(reader->tokens, 0), "]") ? LENGTH_UNKNOWN : token_count(reader->tokens, LONG_MAX);
    token_expect(reader->tokens, "]");
    const Type *element = parse_type(reader);
    if (type_innermost(element)->kind == TYPE_RECORD && !type_innermost(element)->record->fields)
        tokens_fail(reader->tokens, span, "an array holds a record that is not yet defined");
    if (length > 0 && type_bytes(element) > LONG_MAX / length)
        tokens_fail(reader->tokens, span, "this array is too large");
    return reader->tokens->has_failed ? &type_int : type_array(element, length);
}

/* "function" "(" (type | "...") , ... ")" "->" type */
static const Type *parse_signature(TextReader *reader)
{
    List *parameters = list_new();
    bool is_variadic = false;
    token_expect(reader->tokens, "(");
    for (int i = 0; token_has_item(reader->tokens, i, ")"); i++) {
        if (token_accept(reader->tokens, "..."))
            is_variadic = true;
        else
            list_add(parameters, parse_type(reader));
    }
    token_expect(reader->tokens, "->");
    return type_function(parse_type(reader), parameters, is_variadic);
}

/* "library" NAME "=" type */
static const Type *parse_alias(TextReader *reader)
{
    const char *name = text_wish(token_take(reader->tokens, TOKEN_NAME, "the name of a type"));
    token_expect(reader->tokens, "=");
    const Type *type = parse_type(reader);
    if (!map_has(reader->aliases, name))
        map_put(reader->aliases, name, NEW(Alias, .name = name, .type = type, .is_library = true));
    Type *named = arena_copy(type, sizeof *type);
    named->alias = map_get(reader->aliases, name);
    return named;
}

static bool is_spelling(const char *text)
{
    for (const char *next = text; *next; next++)
        if (!g_ascii_isprint(*next))
            return false;
    return *text;
}

/* NAME | "verbatim"? "unsigned"? ("logical" | "integer" | "real" | "opaque") BYTES SPELLING */
static const Type *parse_basic_type(TextReader *reader)
{
    bool is_verbatim = token_accept(reader->tokens, "verbatim");
    bool is_unsigned = token_accept(reader->tokens, "unsigned");
    const Token *name = token_take(reader->tokens, TOKEN_NAME, "a type");
    for (TypeKind kind = 0; kind <= TYPE_OPAQUE; kind++) {
        if (g_strcmp0(text_kind_names[kind], name->text) != 0)
            continue;
        int bytes = (int)token_count(reader->tokens, kind == TYPE_OPAQUE ? INT_MAX : LARGEST_SCALAR);
        const char *spelling = token_unquoted(reader->tokens);
        if (!is_spelling(spelling) || (!bytes && kind != TYPE_OPAQUE))
            tokens_fail(reader->tokens, name->span, "this type needs a size and a printable spelling");
        return NEW(Type, .kind = kind, .bytes = bytes, .is_unsigned = is_unsigned, .spelling = spelling,
                   .is_verbatim = is_verbatim && kind == TYPE_OPAQUE);
    }
    const Type *type = is_unsigned ? NULL : text_named_type(name->text);
    if (!type)
        tokens_fail(reader->tokens, name->span, "'%s' is not a type", name->text);
    return type ? type : &type_int;
}

static const Type *parse_complex(TextReader *reader)
{
    Span span = token_peek(reader->tokens, 0)->span;
    const Type *part = parse_type(reader);
    if (part->kind != TYPE_REAL)
        tokens_fail(reader->tokens, span, "a complex type is made of a real one");
    return part->kind == TYPE_REAL ? type_complex(part) : &type_int;
}

/* pointer: "contiguous"? "single"? "class"? ("rank" COUNT)? "*" type */
static const Type *parse_pointer(TextReader *reader)
{
    bool is_contiguous = token_accept(reader->tokens, "contiguous");
    bool is_single = token_accept(reader->tokens, "single");
    bool is_polymorphic = token_accept(reader->tokens, "class");
    int rank = (int)parse_attribute(reader, "rank", MOST_DIMENSIONS);
    token_expect(reader->tokens, "*");
    const Type *target = parse_type(reader);
    if (!is_single && !is_polymorphic && !rank)
        return type_pointer(target);
    const Type *type = type_described(target, rank, is_polymorphic);
    return is_contiguous ? type_contiguous(type) : type;
}

/* type: QUALIFIER type | pointer | "complex" type | array | signature | record name | alias | basic type */
static const Type *parse_nested_type(TextReader *reader)
{
    Tokens *tokens = reader->tokens;
    if (token_accept(tokens, "const"))
        return type_qualified(parse_type(reader), QUALIFIER_CONST);
    if (token_accept(tokens, "volatile"))
        return type_qualified(parse_type(reader), QUALIFIER_VOLATILE);
    if (token_accept(tokens, "restrict"))
        return type_qualified(parse_type(reader), QUALIFIER_RESTRICT);
    if (token_accept(tokens, "owner"))
        return type_qualified(parse_type(reader), QUALIFIER_OWNER);
    if (g_strv_contains((const char *[]){"*", "contiguous", "single", "class", "rank", NULL},
                        token_peek(tokens, 0)->text))
        return parse_pointer(reader);
    if (token_accept(tokens, "complex"))
        return parse_complex(reader);
    if (token_accept(tokens, "["))
        return parse_array(reader);
    if (token_accept(tokens, "function"))
        return parse_signature(reader);
    if (token_accept(tokens, "library"))
        return parse_alias(reader);
    if (token_is(token_peek(tokens, 0), "struct") || token_is(token_peek(tokens, 0), "union"))
        return type_record(parse_record_name(reader));
    return parse_basic_type(reader);
}

const Type *parse_type(TextReader *reader)
{
    const Type *type = tokens_descend(reader->tokens) ? parse_nested_type(reader) : &type_int;
    reader->tokens->depth--;
    return type;
}

/* NAME ":" type ("at" OFFSET)? ("bits" WIDTH)? ("align" BYTES)? "parent"? ";", where `_'3` is an anonymous
 * field 3 */
static Field *parse_field(TextReader *reader, Record *record)
{
    const Token *name = token_take(reader->tokens, TOKEN_NAME, "the name of a field");
    Field *field = NEW(Field, .name = strchr(name->text, '\'') ? NULL : name->text, .owner = record);
    token_expect(reader->tokens, ":");
    field->type = parse_type(reader);
    field->offset = parse_attribute(reader, "at", LONG_MAX / TEXT_DEEPEST_NESTING);
    field->bits = (int)parse_attribute(reader, "bits", (long)LARGEST_SCALAR * CHAR_BIT);
    field->alignment = (int)parse_attribute(reader, "align", LARGEST_ALIGNMENT);
    field->is_parent = token_accept(reader->tokens, "parent");
    token_expect(reader->tokens, ";");

    Map *fields = map_get(reader->fields, record);
    if (map_has(fields, name->text))
        tokens_fail(reader->tokens, name->span, "there are two fields '%s'", name->text);
    map_put(fields, name->text, field);
    if (field->is_parent && (field->type->kind != TYPE_RECORD || map_size(fields) > 1))
        tokens_fail(reader->tokens, name->span, "a parent is a record, and comes first");
    else if (field->is_parent)
        record_add_extension(field->type->record, record);
    if (field->bits && !type_is_integral(field->type))
        tokens_fail(reader->tokens, name->span, "a bit-field is an integer");
    if (type_innermost(field->type)->kind == TYPE_RECORD && !type_innermost(field->type)->record->fields)
        tokens_fail(reader->tokens, name->span, "'%s' holds a record that is not yet defined", name->text);
    return field;
}

/* How deep a walk of the type goes, which enters the records that are held by value. */
static int height_of(const TextReader *reader, const Type *type)
{
    int height = type->record ? map_count(reader->heights, type->record, 0) : 0;
    if (type->element && !(type->kind == TYPE_POINTER && type->element->kind == TYPE_RECORD))
        height = height_of(reader, type->element);
    FOR_EACH (const Type, parameter, type->parameters) {
        int own = height_of(reader, parameter);
        height = MAX(height, own);
    }
    return height + 1;
}

/* record name ("size" BYTES)? ("pack" BYTES)? ("align" BYTES)? (";" | "{" field* "}") */
void parse_record(TextReader *reader, bool is_library)
{
    Span span = token_peek(reader->tokens, 0)->span;
    Record *record = parse_record_name(reader);
    if (record->fields)
        tokens_fail(reader->tokens, span, "this record is defined twice");
    record->is_library = is_library;
    record->size = parse_attribute(reader, "size", LONG_MAX);
    record->packing = (int)parse_attribute(reader, "pack", LARGEST_ALIGNMENT);
    record->alignment = (int)parse_attribute(reader, "align", LARGEST_ALIGNMENT);
    if (token_accept(reader->tokens, ";"))
        return;
    token_expect(reader->tokens, "{");
    map_put(reader->fields, record, map_new_by_text());
    List *fields = list_new();
    int height = 0;
    while (!token_accept(reader->tokens, "}") && !reader->tokens->has_failed) {
        Field *field = parse_field(reader, record);
        int own = height_of(reader, field->type);
        height = MAX(height, own);
        list_add(fields, field);
    }
    record->fields = fields;
    tokens_check_depth(reader->tokens, map_count(reader->heights, record, height));
}
