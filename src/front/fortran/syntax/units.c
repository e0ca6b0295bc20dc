/* The statements that start a program unit or a part of one. */
#include "front/fortran/syntax/parser.h"

/* dummy: name | '*' */
static Entity *parse_dummy(Parser *p)
{
    Entity *dummy = NEW(Entity, .span = here(p));
    dummy->name = accept(p, "*") ? "*" : expect_name(p);
    return dummy;
}

/* signature: ['(' [dummy {',' dummy}] ')'] {attribute}. Returns the dummies. */
static List *parse_signature(Parser *p, List *attributes)
{
    List *dummies = list_new();
    if (accept(p, "(")) {
        if (peek(p) != ')')
            dummies = parse_entities(p, parse_dummy);
        expect(p, ")");
    }
    for (Attribute *suffix; (suffix = accept_attribute(p));)
        list_add(attributes, suffix);
    return dummies;
}

/* prefix: PURE | IMPURE | ELEMENTAL | RECURSIVE | NON_RECURSIVE | MODULE */
static const char *accept_prefix(Parser *p)
{
    static const char *const prefixes[] = {"pure", "impure", "elemental", "recursive", "non_recursive"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (accept_keyword(p, prefixes[i]))
            return prefixes[i];
    return innermost(p) && accept_keyword(p, "module") ? "module" : NULL;
}

/* In fixed form, `real function s(10)` declares an array. */
static bool accept_function_keyword(Parser *p)
{
    if (!accept_keyword(p, "function"))
        return false;
    const char *after = p->text + name_end(p, p->at);
    return !p->is_fixed_form || *after == '*' || (*after == '(' && !g_ascii_isdigit(after[1]));
}

/* procedure: {prefix | type} (SUBROUTINE name | FUNCTION name ['*' digits]) signature */
static bool accept_procedure(Parser *p)
{
    int first = p->at;
    List *attributes = list_new();
    TypeSpec *spec = NULL;
    for (;;) {
        const char *prefix = accept_prefix(p);
        TypeSpec *type = prefix || spec ? NULL : accept_type(p, false);
        if (prefix)
            list_add(attributes, NEW(Attribute, .name = prefix));
        else if (type)
            spec = type;
        else
            break;
    }
    bool is_subroutine = !spec && accept_keyword(p, "subroutine");
    if (!is_subroutine && !accept_function_keyword(p)) {
        rewind_to(p, first);
        return false;
    }
    ProgramUnit *unit = open_unit(p, is_subroutine ? "subroutine" : "function",
                                  is_subroutine ? UNIT_SUBROUTINE : UNIT_FUNCTION, expect_name(p));
    if (spec && accept(p, "*")) {
        if (g_str_equal(spec->keyword, "character"))
            spec->length = parse_primary(p);
        else
            spec->bytes = accept_digits(p);
    }
    unit->spec = spec;
    unit->attributes = attributes;
    unit->dummies = parse_signature(p, attributes);
    return true;
}

/* SUBMODULE '(' name [':' name] ')' name */
static void parse_submodule(Parser *p)
{
    expect(p, "(");
    const char *ancestor = expect_name(p);
    const char *parent = accept(p, ":") ? expect_name(p) : NULL;
    expect(p, ")");
    ProgramUnit *unit = open_unit(p, "submodule", UNIT_SUBMODULE, expect_name(p));
    unit->ancestor = ancestor;
    unit->parent = parent;
}

/* unit: procedure | MODULE PROCEDURE name | (MODULE | PROGRAM) name | BLOCK DATA [name] | submodule */
bool accept_unit(Parser *p)
{
    if (innermost(p)) {
        if (!innermost(p)->units)
            return false;
        if (!accept_keyword(p, "module procedure"))
            return accept_procedure(p);
        open_unit(p, "procedure", UNIT_MODULE_PROCEDURE, expect_name(p));
    } else if (accept_keyword(p, "module")) {
        open_unit(p, "module", UNIT_MODULE, expect_name(p));
    } else if (accept_keyword(p, "program")) {
        open_unit(p, "program", UNIT_PROGRAM, expect_name(p));
        if (peek(p) == '(')
            parse_arguments(p);
    } else if (accept_keyword(p, "block data")) {
        open_unit(p, "block data", UNIT_BLOCK_DATA, at_end(p) ? "" : expect_name(p));
    } else if (accept_keyword_before(p, "submodule", "(")) {
        parse_submodule(p);
    } else {
        return accept_procedure(p);
    }
    return true;
}

/* unit-part: CONTAINS | ENTRY name signature */
bool accept_unit_part(Parser *p)
{
    if (accept_keyword(p, "entry")) {
        Statement *entry = add_statement(p, STATEMENT_ENTRY);
        entry->name = expect_name(p);
        entry->attributes = list_new();
        entry->entities = parse_signature(p, entry->attributes);
        return true;
    }
    if (!accept_keyword(p, "contains"))
        return false;
    if (!innermost(p))
        open_unit(p, "program", UNIT_PROGRAM, "");
    while (!innermost(p)->unit)
        report_unclosed(p);
    Open *open = innermost(p);
    open->unit->contains_line = list_length(p->file->lines);
    open->units = open->unit->units;
    open->body = NULL;
    return true;
}
