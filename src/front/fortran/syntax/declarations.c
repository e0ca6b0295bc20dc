/* Types, attributes and entities, and the statements that are made of just those. */
#include "front/fortran/syntax/parser.h"

#include <string.h>

/* ---- Types ---- */

/* length: digits | '(' value ')', after a star */
static Node *parse_length(Parser *p)
{
    if (accept(p, "(")) {
        Node *length = parse_argument(p);
        expect(p, ")");
        return length;
    }
    Node *length = node_new(NODE_INTEGER, here(p));
    length->integer = accept_digits(p);
    length->text = arena_format("%lld", length->integer);
    if (length->integer < 0)
        fail_expecting(p, "a length");
    return length;
}

/* selector: '*' length | '(' [KIND '='] expression ')' | '(' [LEN '='] value [',' [KIND '='] expression] ')'
 */
static void parse_selector(Parser *p, TypeSpec *spec, bool is_implicit)
{
    bool is_character = g_str_equal(spec->keyword, "character");
    if (accept(p, "*")) {
        if (is_character)
            spec->length = parse_length(p);
        else
            spec->bytes = accept_digits(p);
        if (!is_character && spec->bytes <= 0)
            fail_expecting(p, "a size in bytes");
        return;
    }
    /* In an IMPLICIT statement, the last brackets hold the letters. */
    if (peek(p) != '(' || (is_implicit && p->text[group_end(p, p->at)] != '('))
        return;
    const List *values = parse_arguments(p);
    FOR_EACH (Node, value, values) {
        bool is_named = value->kind == NODE_KEYWORD;
        bool is_length = is_named ? g_str_equal(value->text, "len") : is_character && value_index == 0;
        *(is_length ? &spec->length : &spec->kind) = is_named ? value->a : value;
    }
}

/* intrinsic-type: (INTEGER | REAL | DOUBLE PRECISION | ...) [selector] */
static TypeSpec *accept_intrinsic_type(Parser *p, bool is_implicit)
{
    static const char *const types[][2] = {
        {"integer", "integer"},     {"real", "real"},       {"double precision", "doubleprecision"},
        {"complex", "complex"},     {"logical", "logical"}, {"double complex", "doublecomplex"},
        {"character", "character"}, {"byte", "byte"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (accept_keyword(p, types[i][0])) {
            TypeSpec *spec = NEW(TypeSpec, .keyword = types[i][1]);
            parse_selector(p, spec, is_implicit);
            return spec;
        }
    return NULL;
}

/* type-name: intrinsic-type | name [arguments] | '*' */
TypeSpec *parse_type_name(Parser *p)
{
    int first = p->at;
    TypeSpec *spec = accept_intrinsic_type(p, false);
    if (spec && strchr("):", peek(p)))
        return spec;
    rewind_to(p, first);
    spec = NEW(TypeSpec, .keyword = "type", .name = accept(p, "*") ? "*" : expect_name(p));
    spec->parameters = peek(p) == '(' ? parse_arguments(p) : NULL;
    return spec;
}

/* type-prefix: [type-name '::'] */
TypeSpec *accept_type_prefix(Parser *p)
{
    int end = name_end(p, p->at);
    if (looking_at(p, "double"))
        end = name_end(p, end);
    if (end > p->at && p->text[end] == '*')
        end += 1 + (int)strspn(p->text + end + 1, "0123456789");
    if (end > p->at && p->text[end] == '(')
        end = group_end(p, end);
    if (!g_str_has_prefix(p->text + end, "::"))
        return NULL;
    TypeSpec *spec = parse_type_name(p);
    expect(p, "::");
    return spec;
}

/* type: intrinsic-type | (TYPE | CLASS) '(' type-name ')' */
TypeSpec *accept_type(Parser *p, bool is_implicit)
{
    bool is_class = accept_keyword_before(p, "class", "(");
    if (!is_class && !accept_keyword_before(p, "type", "("))
        return accept_intrinsic_type(p, is_implicit);
    expect(p, "(");
    TypeSpec *spec = parse_type_name(p);
    if (is_class && spec->name)
        spec->keyword = "class";
    expect(p, ")");
    return spec;
}

/* ---- Attributes ---- */

/* dimension: '..' | [expression ':'] (expression | '*') | [expression] ':' */
static Node *parse_dimension(Parser *p)
{
    Span span = here(p);
    if (accept(p, ".."))
        return node_new(NODE_STAR, span);
    Node *bound = parse_argument(p);
    if (bound->kind == NODE_RANGE)
        return bound;
    Node *range = node_new(NODE_RANGE, span);
    range->b = bound;
    return range;
}

/* dimensions: '(' dimension {',' dimension} ')' */
static List *parse_dimensions(Parser *p)
{
    expect(p, "(");
    List *dimensions = parse_list(p, parse_dimension);
    expect(p, ")");
    return dimensions;
}

/* codimensions: '[' dimension {',' dimension} ']' */
static bool accept_codimensions(Parser *p)
{
    if (!accept(p, "["))
        return false;
    parse_list(p, parse_dimension);
    expect(p, "]");
    return true;
}

/* detail: '(' (IN OUT | name) [',' NAME '=' expression] ')' */
static void parse_attribute_detail(Parser *p, Attribute *attribute)
{
    expect(p, "(");
    attribute->word = accept_keyword_before(p, "in out", ")") ? "inout" : expect_name(p);
    if (accept(p, ",")) {
        accept_name_and_equals(p);
        attribute->value = parse_expression(p);
    }
    expect(p, ")");
}

/* attribute: keyword [detail | dimensions | codimensions] */
Attribute *accept_attribute(Parser *p)
{
    static const char *const detailed[] = {"intent", "bind", "extends", "pass", "result"};
    static const char *const plain[] = {
        "abstract",        "allocatable", "asynchronous", "automatic",     "codimension", "contiguous",
        "deferred",        "dimension",   "external",     "intrinsic",     "kind",        "len",
        "non_overridable", "nopass",      "optional",     "parameter",     "pass",        "pointer",
        "private",         "protected",   "public",       "save",          "sequence",    "static",
        "target",          "value",       "volatile",     "non_intrinsic",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(detailed); i++)
        if (accept_keyword_before(p, detailed[i], "(")) {
            Attribute *attribute = NEW(Attribute, .name = detailed[i]);
            parse_attribute_detail(p, attribute);
            return attribute;
        }
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
        if (accept_keyword(p, plain[i])) {
            Attribute *attribute =
                NEW(Attribute, .name = g_str_equal(plain[i], "static") ? "save" : plain[i]);
            if (g_str_equal(plain[i], "dimension") && peek(p) == '(')
                attribute->dimensions = parse_dimensions(p);
            accept_codimensions(p);
            return attribute;
        }
    return NULL;
}

/* attributes: {',' attribute} ['::'] */
List *parse_attributes(Parser *p)
{
    List *attributes = list_new();
    /* `character*8, a` has a comma and no attribute. */
    while (accept(p, ",") && comes_later(p, p->at, "::")) {
        Attribute *attribute = accept_attribute(p);
        if (attribute)
            list_add(attributes, attribute);
        else
            fail_expecting(p, "an attribute");
    }
    if (!accept(p, "::") && attributes->len > 0)
        fail_expecting(p, "'::'");
    return attributes;
}

/* ---- Entities ---- */

/* generic-name: name | OPERATOR '(' operator ')' | ASSIGNMENT '(=)' | (READ | WRITE) '(' name ')' */
Entity *parse_generic_name(Parser *p)
{
    Entity *entity = SCRATCH(Entity, .span = here(p));
    entity->name = expect_name(p);
    if (!accept(p, "("))
        return entity;
    const char *inside = accept_operator(p);
    if (!inside)
        inside = accept(p, "=") ? "=" : expect_name(p);
    entity->name = arena_format("%s(%s)", entity->name, inside);
    expect(p, ")");
    return entity;
}

/* data-value: [primary '*'] [sign] primary */
static Node *parse_data_value(Parser *p)
{
    Node *node = node_new(NODE_UNARY, here(p));
    if (peek(p) == '+' || peek(p) == '-') {
        node->text = accept(p, "+") ? "+" : accept(p, "-") ? "-" : NULL;
        node->a = parse_primary(p);
        return node;
    }
    node->a = parse_primary(p);
    if (p->depth > 0 || !accept(p, "*"))
        return node->a;
    node->kind = NODE_BINARY;
    node->text = "*";
    p->depth++;
    node->b = parse_data_value(p);
    p->depth--;
    return node;
}

/* data-values: '/' data-value {',' data-value} '/' */
void parse_data_values(Parser *p, List *objects)
{
    Statement *data = add_statement(p, STATEMENT_DATA);
    data->items = objects;
    expect(p, "/");
    data->values = parse_list(p, parse_data_value);
    expect(p, "/");
}

/* entity: name [dimensions] [codimensions] ['*' length] [('=' | '=>') expression] | '/' name '/' */
Entity *parse_entity(Parser *p)
{
    Entity *entity = SCRATCH(Entity, .span = here(p));
    if (accept(p, "/")) {
        entity->name = arena_format("/%s/", expect_name(p));
        expect(p, "/");
        return entity;
    }
    entity->name = expect_name(p);
    entity->length = accept(p, "*") ? parse_length(p) : NULL;
    entity->dimensions = peek(p) == '(' ? parse_dimensions(p) : NULL;
    entity->is_coarray = accept_codimensions(p);
    if (accept(p, "*"))
        entity->length = parse_length(p);
    if (accept(p, "=>") || accept(p, "="))
        entity->initial = parse_expression(p);
    return entity;
}

/* typed-entity: entity [data-values] */
static Entity *parse_typed_entity(Parser *p)
{
    Entity *entity = parse_entity(p);
    if (peek(p) == '/') {
        Node *object = node_new(NODE_NAME, entity->span);
        object->text = entity->name;
        parse_data_values(p, list_of(object));
    }
    return entity;
}

List *parse_entities(Parser *p, Entity *(*parse_item)(Parser *p))
{
    List *entities = list_new();
    do
        list_add(entities, parse_item(p));
    while (accept(p, ","));
    return entities;
}

/* ---- Statements ---- */

void declare(Parser *p, TypeSpec *spec, List *attributes, List *entities)
{
    Statement *statement = add_statement(p, STATEMENT_DECLARE);
    statement->spec = spec;
    statement->attributes = attributes;
    statement->entities = entities;
}

/* procedure-type: PROCEDURE ['(' [type | name] ')'] */
static TypeSpec *accept_procedure_type(Parser *p)
{
    if (!accept_keyword(p, "procedure"))
        return NULL;
    TypeSpec *spec = NEW(TypeSpec, .keyword = "procedure");
    if (!accept(p, "("))
        return spec;
    int first = p->at;
    spec->result = accept_type(p, false);
    if (peek(p) != ')') {
        rewind_to(p, first);
        spec->result = NULL;
        spec->name = expect_name(p);
    }
    expect(p, ")");
    return spec;
}

/* attribute-statement: attribute ['::'] [entity {',' entity}] | PARAMETER '(' entity {',' entity} ')' */
static bool accept_attribute_statement(Parser *p)
{
    Attribute *attribute = accept_attribute(p);
    if (!attribute)
        return false;
    bool is_access = g_str_equal(attribute->name, "public") || g_str_equal(attribute->name, "private");
    if (g_str_equal(attribute->name, "pointer") && peek(p) == '(') {
        add_statement(p, STATEMENT_UNSUPPORTED)->name = "Cray pointer";
        parse_list(p, parse_primary);
        return true;
    }
    bool is_bracketed = g_str_equal(attribute->name, "parameter") && accept(p, "(");
    accept(p, "::");
    declare(p, NULL, list_of(attribute),
            at_end(p) ? list_new() : parse_entities(p, is_access ? parse_generic_name : parse_entity));
    if (is_bracketed)
        expect(p, ")");
    return true;
}

/* declaration: (type | procedure-type) attributes typed-entity {',' typed-entity} | attribute-statement */
bool accept_declaration(Parser *p)
{
    TypeSpec *spec = accept_type(p, false);
    if (!spec)
        spec = accept_procedure_type(p);
    if (!spec)
        return accept_attribute_statement(p);
    Statement *statement = add_statement(p, STATEMENT_DECLARE);
    statement->spec = spec;
    statement->attributes = parse_attributes(p);
    statement->entities = parse_entities(p, parse_typed_entity);
    return true;
}
