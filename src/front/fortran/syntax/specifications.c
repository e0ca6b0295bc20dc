/* The statements of a specification part other than plain declarations. Each rule starts after its keyword.
 */
#include "front/fortran/syntax/parser.h"

#include <string.h>

/* rename: generic-name ['=>' generic-name] */
static Entity *parse_rename(Parser *p)
{
    Entity *entity = parse_generic_name(p);
    entity->target = accept(p, "=>") ? parse_generic_name(p)->name : NULL;
    return entity;
}

/* USE attributes name [',' [ONLY ':'] [rename {',' rename}]] */
static void parse_use(Parser *p)
{
    Statement *use = add_statement(p, STATEMENT_USE);
    use->attributes = parse_attributes(p);
    use->name = expect_name(p);
    if (accept(p, ",") && accept_keyword_before(p, "only", ":")) {
        expect(p, ":");
        list_add(use->attributes, NEW(Attribute, .name = "only"));
    }
    use->entities = at_end(p) ? list_new() : parse_entities(p, parse_rename);
}

/* IMPORT [',' (ONLY ':' | ALL | NONE) | '::'] [name {',' name}] */
static void parse_import(Parser *p)
{
    if (accept(p, ","))
        expect_name(p);
    if (!accept(p, "::"))
        accept(p, ":");
    add_statement(p, STATEMENT_IMPORT)->entities =
        at_end(p) ? list_new() : parse_entities(p, parse_generic_name);
}

static char expect_letter(Parser *p)
{
    char letter = peek(p);
    if (g_ascii_isalpha(letter) || letter == '$')
        advance(p, 1);
    else
        fail_expecting(p, "a letter");
    return letter;
}

/* letters: '(' letter ['-' letter] {',' letter ['-' letter]} ')' */
static const char *parse_letters(Parser *p)
{
    GString *letters = text_new();
    expect(p, "(");
    do {
        char first = expect_letter(p), last = first;
        if (accept(p, "-"))
            last = expect_letter(p);
        for (int letter = 'a'; letter <= 'z'; letter++)
            if (letter >= first && letter <= last)
                g_string_append_c(letters, (char)letter);
    } while (accept(p, ","));
    expect(p, ")");
    return letters->str;
}

/* IMPLICIT (NONE [arguments] | type letters {',' type letters}) */
static void parse_implicit(Parser *p)
{
    if (accept_keyword(p, "none")) {
        bool covers_types = !looking_at(p, "(external)");
        if (peek(p) == '(')
            parse_arguments(p);
        if (covers_types)
            add_statement(p, STATEMENT_IMPLICIT)->name = "abcdefghijklmnopqrstuvwxyz";
        return;
    }
    do {
        Statement *implicit = add_statement(p, STATEMENT_IMPLICIT);
        implicit->spec = accept_type(p, true);
        if (!implicit->spec)
            fail_expecting(p, "a type or NONE");
        implicit->name = parse_letters(p);
    } while (accept(p, ","));
}

/* groups: ['/' [name] '/'] entity {',' entity} {[','] '/' [name] '/' entity {',' entity}} */
static void parse_groups(Parser *p, StatementKind kind)
{
    do {
        Statement *group = add_statement(p, kind);
        group->name = "";
        group->entities = list_new();
        if (accept(p, "/")) {
            group->name = peek(p) == '/' ? "" : expect_name(p);
            expect(p, "/");
        }
        do
            list_add(group->entities, parse_entity(p));
        while (accept(p, ",") && peek(p) != '/');
    } while (peek(p) == '/');
}

/* COMMON groups */
static void parse_common(Parser *p)
{
    parse_groups(p, STATEMENT_COMMON);
}

/* NAMELIST groups */
static void parse_namelist(Parser *p)
{
    parse_groups(p, STATEMENT_NAMELIST);
}

/* EQUIVALENCE arguments {',' arguments} */
static void parse_equivalence(Parser *p)
{
    do
        add_statement(p, STATEMENT_EQUIVALENCE)->items = parse_arguments(p);
    while (accept(p, ","));
}

/* DATA primary {',' primary} data-values {[','] primary {',' primary} data-values} */
static void parse_data(Parser *p)
{
    do
        parse_data_values(p, parse_list(p, parse_primary));
    while (accept(p, ",") || !at_end(p));
}

/* FORMAT '(' anything ')' */
static void parse_format(Parser *p)
{
    add_statement(p, STATEMENT_FORMAT)->name = spell(p, p->at, true);
    if (peek(p) != '(' || p->text[p->phrase->length - 1] != ')')
        fail_expecting(p, "a format between brackets");
    p->at = p->phrase->length;
}

/* TYPE attributes name ['(' name {',' name} ')'] */
static void parse_type_definition(Parser *p)
{
    Statement *type = add_statement(p, STATEMENT_TYPE);
    type->attributes = parse_attributes(p);
    type->name = expect_name(p);
    if (accept(p, "(")) {
        type->entities = parse_entities(p, parse_entity);
        expect(p, ")");
    }
    open_construct(p, "type", type)->name = type->name;
}

static Statement *open_interface(Parser *p)
{
    Statement *interface = add_statement(p, STATEMENT_INTERFACE);
    interface->attributes = list_new();
    interface->entities = list_new();
    Open *open = open_construct(p, "interface", interface);
    open->units = interface->units = list_new();
    open->body = interface->body = NULL;
    open->name = interface->name = at_end(p) ? NULL : parse_generic_name(p)->name;
    return interface;
}

/* INTERFACE [generic-name] */
static void parse_interface(Parser *p)
{
    open_interface(p);
}

/* ABSTRACT INTERFACE */
static void parse_abstract_interface(Parser *p)
{
    list_add(open_interface(p)->attributes, NEW(Attribute, .name = "abstract"));
}

/* ENUM ',' BIND '(' C ')' */
static void parse_enum(Parser *p)
{
    Statement *enumeration = add_statement(p, STATEMENT_ENUM);
    enumeration->entities = list_new();
    expect(p, ",");
    accept_attribute(p);
    open_construct(p, "enum", enumeration)->body = enumeration->body = NULL;
}

/* GENERIC attributes generic-name '=>' name {',' name} */
static void parse_generic(Parser *p)
{
    Statement *binding = add_statement(p, STATEMENT_BINDING);
    binding->name = "generic";
    binding->attributes = parse_attributes(p);
    const char *name = parse_generic_name(p)->name;
    expect(p, "=>");
    binding->entities = parse_entities(p, parse_generic_name);
    FOR_EACH (Entity, entity, binding->entities) {
        entity->target = entity->name;
        entity->name = name;
    }
}

/* binding: (PROCEDURE ['(' name ')'] | FINAL) attributes rename {',' rename} */
static bool accept_binding(Parser *p)
{
    bool is_final = accept_keyword(p, "final");
    if (!is_final && !accept_keyword(p, "procedure"))
        return false;
    Statement *binding = add_statement(p, STATEMENT_BINDING);
    binding->name = is_final ? "final" : "procedure";
    if (accept(p, "(")) {
        binding->spec = NEW(TypeSpec, .keyword = "procedure", .name = expect_name(p));
        expect(p, ")");
    }
    binding->attributes = parse_attributes(p);
    binding->entities = parse_entities(p, parse_rename);
    return true;
}

/* member: CONTAINS | binding | ([MODULE] PROCEDURE | ENUMERATOR) ['::'] entity {',' entity} */
bool accept_member(Parser *p)
{
    Open *open = innermost(p);
    if (is_inside(p, "type")) {
        if (open->statement->other)
            return accept_binding(p);
        if (!accept_keyword(p, "contains"))
            return false;
        open->body = open->statement->other = list_new();
        return true;
    }
    if (!(is_inside(p, "enum") && accept_keyword(p, "enumerator")) &&
        !(is_inside(p, "interface") &&
          (accept_keyword(p, "module procedure") || accept_keyword(p, "procedure"))))
        return false;
    accept(p, "::");
    list_add_all(open->statement->entities, parse_entities(p, parse_entity));
    return true;
}

bool accept_specification(Parser *p)
{
    static const struct {
        const char *keyword;
        void (*parse)(Parser *p);
    } rules[] = {
        {"use", parse_use},
        {"import", parse_import},
        {"implicit", parse_implicit},
        {"common", parse_common},
        {"namelist", parse_namelist},
        {"equivalence", parse_equivalence},
        {"data", parse_data},
        {"format", parse_format},
        {"interface", parse_interface},
        {"abstract interface", parse_abstract_interface},
        {"enum", parse_enum},
        {"generic", parse_generic},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (accept_keyword(p, rules[i].keyword)) {
            rules[i].parse(p);
            return true;
        }
    if (accept_declaration(p))
        return true;
    if (!accept_keyword(p, "type"))
        return false;
    parse_type_definition(p);
    return true;
}
