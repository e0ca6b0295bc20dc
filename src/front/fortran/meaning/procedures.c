/* Procedures: their dummies and results, their interfaces, and which definition an external name means. */
#include "front/fortran/meaning/resolver.h"

static void describe(Symbol *procedure, Scope *scope, const List *dummies, const List *attributes)
{
    procedure->definition = scope;
    procedure->dummies = list_new();
    procedure->interface.alternate_returns = NULL;
    procedure->interface.passed = -1;
    FOR_EACH (Entity, entity, dummies) {
        if (is(entity->name, "*")) {
            if (!procedure->interface.alternate_returns)
                procedure->interface.alternate_returns = list_new();
            list_add(procedure->interface.alternate_returns, GINT_TO_POINTER(entity_index + 1));
            continue;
        }
        Symbol *dummy = declare_name(scope, entity->name, entity->span);
        dummy->is_dummy = true;
        list_add(procedure->dummies, dummy);
    }
    const Attribute *bind = find_attribute(attributes, "bind");
    if (bind)
        procedure->declaration->bind = bind;
}

static void declare_result(Symbol *procedure, const List *attributes)
{
    const Attribute *result = find_attribute(attributes, "result");
    const char *name = result && result->word ? result->word : procedure->name;
    procedure->result = declare_name(procedure->definition, name, procedure->span);
    procedure->result->is_result = true;
    procedure->interface.result_name = result ? name : NULL;
}

static void describe_unit(Symbol *procedure, Scope *scope, const ProgramUnit *unit)
{
    describe(procedure, scope, unit->dummies, unit->attributes);
    Interface *interface = &procedure->interface;
    interface->is_elemental = find_attribute(unit->attributes, "elemental");
    interface->is_recursive = find_attribute(unit->attributes, "recursive");
    interface->is_pure = find_attribute(unit->attributes, "pure") ||
                         (interface->is_elemental && !find_attribute(unit->attributes, "impure"));
    if (unit->kind == UNIT_FUNCTION) {
        declare_result(procedure, unit->attributes);
        procedure->result->declaration->spec = unit->spec;
    }
}

/* Makes a defined procedure known in its host, or for an external one, within itself. */
static Symbol *define(Scope *scope, const char *name, Span span)
{
    Scope *host = scope->host;
    Symbol *procedure = new_symbol(host ? host : scope, SYMBOL_PROCEDURE, name, span);
    procedure->scope = host;
    if (host) {
        enter_symbol(host, name, procedure);
        list_add(host->names->declared, procedure);
    }
    return procedure;
}

static void name_itself(Scope *scope, Symbol *procedure)
{
    if (!scope->host && !map_has(scope->names->own, procedure->name))
        enter_symbol(scope, procedure->name, procedure);
}

static bool is_separate(const ProgramUnit *unit)
{
    return unit->kind == UNIT_MODULE_PROCEDURE || find_attribute(unit->attributes, "module");
}

/* What an ancestor's interface declares, for a separate module procedure; may be NULL. */
static Symbol *separate_interface(Scope *scope)
{
    if (!scope->host || !is_separate(scope->unit))
        return NULL;
    Symbol *procedure = meaning_of_kind(lookup(scope->host, scope->unit->name), SYMBOL_PROCEDURE);
    return procedure && procedure->definition && procedure->definition->is_interface ? procedure : NULL;
}

static void collect_entries(Scope *scope)
{
    FOR_EACH (Statement, entry, scope->unit->body) {
        if (entry->kind != STATEMENT_ENTRY)
            continue;
        Symbol *procedure = define(scope, entry->name, entry->span);
        procedure->entry = entry;
        procedure->comment = entry->comment;
        procedure->interface = scope->procedure->interface;
        describe(procedure, scope, entry->entities, entry->attributes);
        if (scope->procedure->result)
            declare_result(procedure, entry->attributes);
        name_itself(scope, procedure);
        list_add(scope->entries, procedure);
    }
}

void collect_procedure(Scope *scope)
{
    const ProgramUnit *unit = scope->unit;
    if (scope->is_interface || scope->names->is_copy) {
        describe_unit(scope->procedure, scope, unit);
        return;
    }
    Symbol *declared = separate_interface(scope);
    scope->procedure = declared ? declared : define(scope, unit->name, unit->span);
    scope->procedure->span = unit->span;
    if (unit->comment)
        scope->procedure->comment = unit->comment;
    if (unit->kind == UNIT_MODULE_PROCEDURE && declared) {
        const ProgramUnit *interface = declared->definition->unit;
        describe_unit(declared, scope, interface);
        collect_declarations(scope, interface->body);
    } else {
        describe_unit(scope->procedure, scope, unit);
        if (unit->kind == UNIT_MODULE_PROCEDURE)
            fault(scope, unit->span, "declare it in an INTERFACE block of the module",
                  "the separate module procedure '%s' has no interface", unit->name);
    }
    name_itself(scope, scope->procedure);
    collect_entries(scope);
}

/* ---- Interface blocks ---- */

static void collect_interface_body(Scope *scope, ProgramUnit *unit)
{
    Scope *body = new_scope(scope->names->resolver, unit, scope->file, scope);
    body->is_interface = true;
    body->names->hides_host = !is_separate(unit);
    Symbol *name = declare_name(scope, unit->name, unit->span);
    if (is_separate(unit)) {
        name->kind = SYMBOL_PROCEDURE;
        body->procedure = name;
    } else {
        name->declaration->is_external = true;
        name->declaration->interface = body;
        body->procedure = new_symbol(scope, SYMBOL_PROCEDURE, unit->name, unit->span);
    }
    body->procedure->comment = unit->comment;
    collect_unit(body);
}

static void add_specific(Scope *scope, const char *name, Span span, const char *specific)
{
    Symbol *known = map_get(scope->names->own, name);
    Symbol *generic = known && known->declaration->parts ? list_last(known->declaration->parts) : known;
    if (!generic || generic->kind != SYMBOL_GENERIC || generic->scope != scope) {
        generic = new_symbol(scope, SYMBOL_GENERIC, name, span);
        generic->declaration->specifics = list_new();
        enter_symbol(scope, name, generic);
        list_add(scope->names->declared, generic);
    }
    if (specific)
        list_add(generic->declaration->specifics, specific);
}

void collect_interface(Scope *scope, const Statement *block)
{
    bool is_generic = block->kind == STATEMENT_INTERFACE && block->name;
    FOR_EACH (ProgramUnit, unit, block->units)
        collect_interface_body(scope, unit);
    if (is_generic) {
        add_specific(scope, block->name, block->span, NULL);
        FOR_EACH (ProgramUnit, unit, block->units)
            add_specific(scope, block->name, block->span, unit->name);
    }
    FOR_EACH (Entity, entity, block->entities)
        add_specific(scope, is_generic ? block->name : entity->name, block->span,
                     is_generic ? entity->name : entity->target);
}

/* ---- Definitions ---- */

static void set_label(Symbol *procedure)
{
    const Attribute *bind = procedure->declaration->bind;
    if (bind && !procedure->label)
        procedure->label = procedure->interface.label =
            binding_label(procedure->definition, bind, procedure->name);
}

static void register_definition(Resolver *resolver, Symbol *procedure)
{
    set_label(procedure);
    if (procedure->label)
        map_put(resolver->labelled, procedure->label, procedure);
    const Symbol *other = procedure->scope ? NULL : map_get(resolver->externals, procedure->name);
    if (other) {
        diag_error(resolver->diags, procedure->span, "'%s' is defined twice", procedure->name);
        diag_help(resolver->diags, "leave out this definition, or the one at %s:%d", other->span.file,
                  other->span.line);
    } else if (!procedure->scope) {
        map_put(resolver->externals, procedure->name, procedure);
    }
    list_add(resolver->meaning->procedures, procedure);
}

void register_definitions(Scope *scope)
{
    /* An interface stands for a separate module procedure whose submodule is not given. */
    Symbol *procedure = scope->procedure;
    if (!procedure || procedure->definition != scope || (scope->is_interface && !is_separate(scope->unit)))
        return;
    register_definition(scope->names->resolver, procedure);
    FOR_EACH (Symbol, entry, scope->entries)
        register_definition(scope->names->resolver, entry);
}

void complete_procedure(Symbol *procedure)
{
    Scope *scope = procedure->definition;
    if (!scope)
        return;
    FOR_EACH (Symbol, dummy, procedure->dummies)
        complete(scope, dummy);
    if (procedure->result) {
        complete(scope, procedure->result);
        procedure->type = procedure->result->type;
        procedure->rank = procedure->result->rank;
    }
    set_label(procedure);
}

void share_result(Symbol *entry)
{
    Scope *scope = entry->definition;
    Symbol *own = entry->result;
    for (int i = -1; own && list_at(scope->entries, i) != entry; i++) {
        Symbol *earlier = (i < 0 ? scope->procedure : (Symbol *)list_at(scope->entries, i))->result;
        if (earlier == own || earlier->rank || own->rank || !same_data_type(earlier->type, own->type))
            continue;
        list_remove(scope->symbols, own);
        map_put(scope->names->own, own->name, earlier);
        entry->result = earlier;
        return;
    }
}

/* ---- Procedures that are only declared ---- */

void make_procedure(Scope *scope, Symbol *symbol, bool is_function)
{
    Declaration *declared = symbol->declaration;
    declared->is_external = true;
    if (declared->stage == STAGE_COLLECTED)
        complete(scope, symbol);
    else if (symbol->type->class != DATA_PROCEDURE)
        symbol->type = callable_type(NULL, declared->spec ? symbol->type : NULL);
    if (symbol->kind == SYMBOL_VARIABLE && !symbol->is_dummy && !symbol->is_pointer) {
        symbol->kind = SYMBOL_PROCEDURE;
        declared->is_stub = true;
    }
    if (is_function && !symbol->type->result && !symbol->type->interface)
        symbol->type = callable_type(NULL, implicit_type(declared->home, symbol->name));
}

Symbol *characteristics(const Symbol *procedure)
{
    if (procedure->kind == SYMBOL_STATEMENT_FUNCTION ||
        (procedure->kind == SYMBOL_PROCEDURE && !procedure->declaration->is_stub))
        return (Symbol *)procedure;
    return procedure->type->interface ? procedure->type->interface->procedure : NULL;
}

static void adopt_interface(Symbol *shared, const Symbol *interface)
{
    shared->definition = interface->definition;
    shared->dummies = interface->dummies;
    shared->result = interface->result;
    shared->type = interface->type;
    shared->rank = interface->rank;
    shared->interface = interface->interface;
    shared->interface.label = shared->label;
}

/* The label of a stub: its own, or that of the interface body that declares it. */
static const char *label_of(const Symbol *stub, const Symbol *interface)
{
    if (stub->label || !interface || !interface->declaration->bind)
        return stub->label;
    return stub->declaration->interface ? interface->label : stub->name;
}

Symbol *link_procedure(Symbol *procedure)
{
    Declaration *declared = procedure->declaration;
    if (!declared->is_stub || declared->linked)
        return declared->linked ? declared->linked : procedure;
    Resolver *resolver = declared->home->names->resolver;
    Symbol *interface = characteristics(procedure);
    if (interface)
        complete(declared->home, interface);
    const char *label = label_of(procedure, interface);
    const char *key = label ? arena_format("%s %s", procedure->name, label) : procedure->name;
    Symbol *shared = label ? map_get(resolver->labelled, label) : NULL;
    if (!shared)
        shared = map_get(resolver->externals, key);
    if (!shared) {
        shared = new_symbol(declared->home, SYMBOL_PROCEDURE, procedure->name, procedure->span);
        shared->scope = NULL;
        shared->label = label;
        shared->interface = (Interface){.is_implicit = true, .passed = -1};
        shared->declaration->stage = STAGE_COMPLETE;
        map_put(resolver->externals, key, shared);
        list_add(resolver->meaning->procedures, shared);
    }
    if (!shared->definition && interface && interface->definition->is_interface)
        adopt_interface(shared, interface);
    else if (!shared->definition && procedure->type->result)
        shared->type = procedure->type->result;
    return declared->linked = shared;
}

/* ---- Intrinsics as arguments ---- */

static Node *name_node(const char *name, Span span)
{
    return NEW(Node, .kind = NODE_NAME, .text = name, .span = span);
}

/* `function name(x, y) result(r); r = name(x, y)`, with the result's type still to be found. */
static ProgramUnit *wrapper_unit(const char *name, const char *keyword, int count, Span span)
{
    List *dummies = list_new(), *arguments = list_new();
    for (int i = 0; i < count; i++) {
        list_add(dummies, NEW(Entity, .name = i ? "y" : "x", .span = span));
        list_add(arguments, name_node(i ? "y" : "x", span));
    }
    List *body = list_of(NEW(Statement, .kind = STATEMENT_DECLARE, .span = span, .entities = dummies,
                             .spec = NEW(TypeSpec, .keyword = keyword),
                             .attributes = list_of(NEW(Attribute, .name = "intent", .word = "in"))));
    list_add(body, NEW(Statement, .kind = STATEMENT_ASSIGN, .span = span, .a = name_node("r", span),
                       .b = NEW(Node, .kind = NODE_APPLY, .span = span, .a = name_node(name, span),
                                .items = arguments)));
    List *attributes = list_of(NEW(Attribute, .name = "result", .word = "r"));
    list_add(attributes, NEW(Attribute, .name = "pure"));
    return NEW(ProgramUnit, .kind = UNIT_FUNCTION, .name = name, .span = span, .dummies = dummies,
               .attributes = attributes, .body = body, .first_line = -1, .contains_line = -1, .end_line = -1);
}

Symbol *intrinsic_procedure(Scope *scope, const char *name, Span span)
{
    Resolver *resolver = scope->names->resolver;
    int count = 0;
    const char *keyword = specific_argument_type(name, &count);
    Symbol *procedure = map_get(resolver->intrinsics, name);
    if (procedure || !keyword)
        return procedure;
    Scope *body = new_scope(resolver, wrapper_unit(name, keyword, count, span), scope->file, NULL);
    collect_unit(body);
    map_remove(body->names->own, name);
    procedure = body->procedure;
    procedure->is_intrinsic = true;

    const Statement *assignment = list_last(body->unit->body);
    procedure->result->type = resolved_copy(body, assignment->b)->type;
    procedure->result->declaration->stage = STAGE_COMPLETE;
    list_add(body->symbols, procedure->result);
    map_put(resolver->intrinsics, name, procedure);
    list_add(resolver->meaning->procedures, procedure);
    list_add(resolver->meaning->scopes, body);
    return procedure;
}

bool is_defined_externally(const Scope *scope, const char *name)
{
    const Symbol *procedure = map_get(scope->names->resolver->externals, name);
    return procedure && procedure->definition && !procedure->definition->is_interface;
}
