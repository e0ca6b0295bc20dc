/* Reads the declarations of a scope into its symbols, as they are written. */
#include "front/fortran/meaning/resolver.h"

const Attribute *find_attribute(const List *attributes, const char *name)
{
    FOR_EACH (Attribute, attribute, attributes)
        if (is(attribute->name, name))
            return attribute;
    return NULL;
}

static bool *flag_for(Symbol *symbol, const char *attribute)
{
    Declaration *declared = symbol->declaration;
    const struct {
        const char *name;
        bool *flag;
    } flags[] = {
        {"optional", &symbol->is_optional},     {"value", &symbol->is_value},
        {"pointer", &symbol->is_pointer},       {"allocatable", &symbol->is_allocatable},
        {"target", &symbol->is_target},         {"contiguous", &symbol->is_contiguous},
        {"volatile", &symbol->is_volatile},     {"threadprivate", &symbol->is_thread_local},
        {"private", &symbol->is_private},       {"external", &declared->is_external},
        {"intrinsic", &declared->is_intrinsic}, {"save", &declared->is_saved},
        {"static", &declared->is_saved},        {"automatic", &declared->is_automatic},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (is(attribute, flags[i].name))
            return flags[i].flag;
    return NULL;
}

static void apply_attribute(Symbol *symbol, const Attribute *attribute)
{
    Declaration *declared = symbol->declaration;
    const char *name = attribute->name;
    bool *flag = flag_for(symbol, name);
    if (flag)
        *flag = true;
    else if (is(name, "intent"))
        symbol->intent = is(attribute->word, "in")    ? INTENT_IN
                         : is(attribute->word, "out") ? INTENT_OUT
                                                      : INTENT_INOUT;
    else if (is(name, "dimension") && attribute->dimensions)
        declared->dimensions = attribute->dimensions;
    else if (is(name, "parameter") && symbol->kind == SYMBOL_VARIABLE)
        symbol->kind = SYMBOL_CONSTANT;
    else if (is(name, "bind"))
        declared->bind = attribute;
    else if (is(name, "pass") || is(name, "nopass"))
        declared->pass = attribute;
    else if (is(name, "public"))
        symbol->is_private = false;
    else if (is(name, "codimension"))
        declared->unsupported = "a coarray";
    else if (is(name, "kind") || is(name, "len"))
        declared->unsupported = "a parameter of a type";
}

void apply_entity(Symbol *symbol, const Statement *declaration, const Entity *entity)
{
    Declaration *declared = symbol->declaration;
    FOR_EACH (Attribute, attribute, declaration->attributes)
        apply_attribute(symbol, attribute);
    if (declaration->spec) {
        declared->spec = declaration->spec;
        declared->length = entity->length;
        if (symbol->kind != SYMBOL_PROCEDURE) {
            symbol->span = entity->span;
            symbol->comment = entity == list_at(declaration->entities, 0) ? declaration->comment : NULL;
        }
    }
    if (entity->dimensions)
        declared->dimensions = entity->dimensions;
    if (entity->initial)
        declared->initial = entity->initial;
    if (entity->is_coarray)
        declared->unsupported = "a coarray";
}

static const Attribute *access_among(const List *attributes)
{
    const Attribute *private = find_attribute(attributes, "private");
    return private ? private : find_attribute(attributes, "public");
}

static void set_access(Scope *scope, const char *name, const Attribute *access)
{
    if (!access)
        return;
    if (!scope->names->access)
        scope->names->access = map_new_by_text();
    map_put(scope->names->access, name, access);
    map_add(scope->names->resolver->exportable, name);
}

static Symbol *block_attributes(Scope *scope, const Entity *block)
{
    Names *names = scope->names;
    if (!names->blocks)
        names->blocks = map_new_by_text();
    if (!map_has(names->blocks, block->name))
        map_put(names->blocks, block->name, new_symbol(scope, SYMBOL_VARIABLE, block->name, block->span));
    return map_get(names->blocks, block->name);
}

/* These may name what another scope declares, and do not hide it. */
static bool only_qualifies(const Statement *statement)
{
    const List *attributes = statement->attributes;
    return !statement->spec && (access_among(attributes) || find_attribute(attributes, "volatile") ||
                                find_attribute(attributes, "asynchronous"));
}

static void collect_entities(Scope *scope, const Statement *statement)
{
    const Attribute *access = access_among(statement->attributes);
    if (!list_length(statement->entities)) {
        scope->names->is_private |= access && is(access->name, "private");
        scope->names->saves_all |= find_attribute(statement->attributes, "save") != NULL;
    }
    FOR_EACH (Entity, entity, statement->entities) {
        set_access(scope, entity->name, access);
        if (entity->name[0] == '/')
            apply_entity(block_attributes(scope, entity), statement, entity);
        else if (!only_qualifies(statement))
            apply_entity(declare_name(scope, entity->name, entity->span), statement, entity);
    }
}

static void collect_implicit(Scope *scope, const Statement *statement)
{
    scope->names->has_implicit_none |= !statement->spec;
    for (const char *letter = statement->name; letter && *letter; letter++)
        if (g_ascii_islower(*letter))
            scope->names->implicit[*letter - 'a'] = statement->spec;
}

static void collect_import(Scope *scope, const Statement *statement)
{
    Names *names = scope->names;
    names->hides_host &= list_length(statement->entities) > 0;
    if (!names->imported)
        names->imported = map_new_by_text();
    FOR_EACH (Entity, entity, statement->entities)
        map_add(names->imported, entity->name);
}

static void collect_enumerators(Scope *scope, const Statement *statement)
{
    Symbol *previous = NULL;
    FOR_EACH (Entity, entity, statement->entities) {
        Symbol *constant = declare_name(scope, entity->name, entity->span);
        constant->kind = SYMBOL_CONSTANT;
        constant->declaration->is_enumerator = true;
        constant->declaration->initial = entity->initial;
        constant->declaration->previous = previous;
        previous = constant;
    }
}

static void collect_named(Scope *scope, SymbolKind kind, const Statement *statement)
{
    Symbol *known = meaning_of_kind(map_get(scope->names->own, statement->name), kind);
    if (known && known->scope == scope)
        return;
    Symbol *symbol = new_symbol(scope, kind, statement->name, statement->span);
    symbol->comment = statement->comment;
    symbol->members = list_new();
    symbol->declaration->statement = statement;
    enter_symbol(scope, statement->name, symbol);
    list_add(scope->names->declared, symbol);
    set_access(scope, statement->name, access_among(statement->attributes));
}

static void collect_storage(Scope *scope, const Statement *statement)
{
    if (!scope->names->storage)
        scope->names->storage = list_new();
    list_add(scope->names->storage, statement);
    if (statement->kind == STATEMENT_NAMELIST)
        collect_named(scope, SYMBOL_NAMELIST, statement);
    if (statement->kind == STATEMENT_COMMON) {
        FOR_EACH (Entity, entity, statement->entities) {
            Symbol *member = declare_name(scope, entity->name, entity->span);
            apply_entity(member, statement, entity);
            member->declaration->is_in_common = true;
        }
    }
    if (statement->kind == STATEMENT_EQUIVALENCE) {
        FOR_EACH (Node, item, statement->items) {
            const Node *name = item;
            while (name->kind == NODE_APPLY)
                name = name->a;
            if (name->kind == NODE_NAME)
                declare_name(scope, name->text, name->span);
        }
    }
}

/* DATA may stand among the statements of any construct but a BLOCK, which has its own. */
static void collect_nested_data(Scope *scope, const List *statements)
{
    FOR_EACH (Statement, statement, statements) {
        if (statement->kind == STATEMENT_DATA)
            collect_storage(scope, statement);
        if (statement->kind != STATEMENT_BLOCK) {
            collect_nested_data(scope, statement->body);
            collect_nested_data(scope, statement->other);
        }
    }
}

static void collect_statement(Scope *scope, const Statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_USE:
        collect_use(scope, statement);
        break;
    case STATEMENT_IMPORT:
        collect_import(scope, statement);
        break;
    case STATEMENT_IMPLICIT:
        collect_implicit(scope, statement);
        break;
    case STATEMENT_DECLARE:
        collect_entities(scope, statement);
        break;
    case STATEMENT_COMMON:
    case STATEMENT_NAMELIST:
    case STATEMENT_EQUIVALENCE:
        collect_storage(scope, statement);
        break;
    case STATEMENT_TYPE:
        collect_named(scope, SYMBOL_TYPE, statement);
        break;
    case STATEMENT_BINDING:
        FOR_EACH (Entity, entity, statement->entities)
            set_access(scope, entity->name, access_among(statement->attributes));
        collect_interface(scope, statement);
        break;
    case STATEMENT_INTERFACE:
        collect_interface(scope, statement);
        break;
    case STATEMENT_ENUM:
        collect_enumerators(scope, statement);
        break;
    default:
        break;
    }
}

static void mark_volatile(Scope *scope, const Statement *statement)
{
    if (statement->kind != STATEMENT_DECLARE || statement->spec ||
        !find_attribute(statement->attributes, "volatile"))
        return;
    FOR_EACH (Entity, entity, statement->entities) {
        Symbol *known = lookup(scope, entity->name);
        (known ? known : declare_name(scope, entity->name, entity->span))->is_volatile = true;
    }
}

void collect_declarations(Scope *scope, const List *statements)
{
    FOR_EACH (Statement, statement, statements)
        collect_statement(scope, statement);
    FOR_EACH (Statement, statement, statements)
        mark_volatile(scope, statement);
    collect_nested_data(scope, statements);
}

void collect_unit(Scope *scope)
{
    UnitKind kind = scope->unit->kind;
    if (kind == UNIT_SUBROUTINE || kind == UNIT_FUNCTION || kind == UNIT_MODULE_PROCEDURE)
        collect_procedure(scope);
    collect_declarations(scope, scope->unit->body);
    FOR_EACH (ProgramUnit, unit, scope->unit->units) {
        Scope *child = new_scope(scope->names->resolver, unit, scope->file, scope);
        list_add(scope->children, child);
        collect_unit(child);
    }
    if (is_module(scope))
        FOR_EACH (Symbol, symbol, scope->names->declared)
            symbol->is_private = kind == UNIT_SUBMODULE || is_private_in(scope, symbol->name);
}
