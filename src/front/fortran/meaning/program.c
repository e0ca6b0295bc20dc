/* Resolves a whole program, whose files and modules may come in any order. */
#include "front/fortran/meaning/resolver.h"

typedef struct {
    Resolver *resolver;
    Map *stages; /* a module's Scope, to how far it has been collected */
    List *path;  /* of Scope: the modules that are being collected, outermost first */
} Ordering;

static void enter_module(Resolver *resolver, Scope *scope)
{
    const ProgramUnit *unit = scope->unit;
    const char *key = unit->ancestor ? arena_format("%s:%s", unit->ancestor, unit->name) : unit->name;
    const Scope *other = map_get(resolver->modules, key);
    scope->module = NEW(Module, .name = unit->name, .file = scope->file->file, .uses = list_new());
    if (!other) {
        map_put(resolver->modules, key, scope);
        return;
    }
    diag_error(resolver->diags, unit->span, "the module '%s' is defined twice", unit->name);
    diag_help(resolver->diags, "leave out this definition, or the one at %s:%d", other->unit->span.file,
              other->unit->span.line);
}

static void collect_module(Ordering *ordering, Scope *module, Span needed_at);

static void collect_used_modules(Ordering *ordering, const List *statements, const List *units)
{
    FOR_EACH (Statement, statement, statements) {
        Scope *used = statement->kind == STATEMENT_USE && !find_attribute(statement->attributes, "intrinsic")
                          ? map_get(ordering->resolver->modules, statement->name)
                          : NULL;
        if (used)
            collect_module(ordering, used, statement->span);
        collect_used_modules(ordering, statement->body, statement->units);
        collect_used_modules(ordering, statement->other, NULL);
    }
    FOR_EACH (ProgramUnit, unit, units)
        collect_used_modules(ordering, unit->body, unit->units);
}

static void report_cycle(Ordering *ordering, const Scope *module, Span span)
{
    GString *cycle = text_new();
    FOR_EACH (Scope, step, ordering->path)
        if (step == module || cycle->len)
            g_string_append_printf(cycle, "'%s' uses ", step->unit->name);
    diag_error(ordering->resolver->diags, span, "the module '%s' depends on itself: %s'%s'",
               module->unit->name, cycle->str, module->unit->name);
    diag_help(ordering->resolver->diags, "move what the modules share into one of its own");
}

static void attach_submodule(Ordering *ordering, Scope *submodule)
{
    const ProgramUnit *unit = submodule->unit;
    const char *key = unit->parent ? arena_format("%s:%s", unit->ancestor, unit->parent) : unit->ancestor;
    Scope *parent = map_get(ordering->resolver->modules, key);
    if (!parent) {
        diag_error(ordering->resolver->diags, unit->span,
                   "'%s', which the submodule '%s' extends, was not found in the input files", key,
                   unit->name);
        diag_help(ordering->resolver->diags, "add the file that defines it to the command line");
        return;
    }
    collect_module(ordering, parent, unit->span);
    submodule->host = parent;
    submodule->module->parent = parent->module;
}

static void collect_module(Ordering *ordering, Scope *module, Span needed_at)
{
    Stage stage = (Stage)map_count(ordering->stages, module, 0);
    if (stage == STAGE_COMPLETING)
        report_cycle(ordering, module, needed_at);
    if (stage != STAGE_COLLECTED)
        return;
    Resolver *resolver = ordering->resolver;
    int errors = resolver->diags->errors;
    map_count(ordering->stages, module, 1);
    list_add(ordering->path, module);
    if (module->unit->kind == UNIT_SUBMODULE)
        attach_submodule(ordering, module);
    collect_used_modules(ordering, module->unit->body, module->unit->units);
    list_truncate(ordering->path, list_length(ordering->path) - 1);
    map_count(ordering->stages, module, 1);
    if (resolver->diags->errors > errors) {
        module->host = NULL;
        return;
    }
    collect_unit(module);
    list_add(resolver->meaning->scopes, module);
    list_add(resolver->meaning->modules, module->module);
}

/* False if the modules have no order. */
static bool collect_program(Resolver *resolver)
{
    int errors = resolver->diags->errors;
    List *units = list_new();
    FOR_EACH (ParsedFile, file, resolver->meaning->files)
        FOR_EACH (ProgramUnit, unit, file->units)
            list_add(units, new_scope(resolver, unit, file, NULL));
    FOR_EACH (Scope, scope, units)
        if (is_module(scope))
            enter_module(resolver, scope);
    Ordering ordering = {resolver, map_new(), list_new()};
    FOR_EACH (Scope, scope, units)
        if (is_module(scope))
            collect_module(&ordering, scope, scope->unit->span);
    if (resolver->diags->errors > errors)
        return false;
    FOR_EACH (Scope, scope, units) {
        if (!is_module(scope)) {
            collect_unit(scope);
            list_add(resolver->meaning->scopes, scope);
        }
    }
    return true;
}

/* A host comes first, since what it declares implicitly is its procedures' too. */
static void resolve_unit(Scope *scope)
{
    complete_scope(scope);
    if (scope->procedure)
        complete(scope, scope->procedure);
    FOR_EACH (Symbol, entry, scope->entries) {
        complete(scope, entry);
        share_result(entry);
    }
    const Symbol *dummy = assumed_rank_dummy(scope->procedure);
    if (dummy)
        fault(scope, dummy->span,
              "call it by name from the head, with no SAVE variable in it, or give the dummy a rank",
              "the rank of the dummy '%s' is not known", dummy->name);
    scope->names->is_left_as_parsed = dummy || (scope->host && scope->host->names->is_left_as_parsed);
    if (!scope->names->is_left_as_parsed)
        resolve_body(scope);
    else if (scope->host)
        share_fault(scope, scope->host->fault);
    FOR_EACH (Scope, child, scope->children)
        resolve_unit(child);
}

Meaning *resolve_program(List *files, DefaultKinds kinds, Diagnostics *diags)
{
    Meaning *meaning =
        NEW(Meaning, .files = files, .scopes = list_new(), .modules = list_new(), .types = list_new(),
            .procedures = list_new(), .commons = list_new(), .kinds = kinds);
    Resolver *resolver =
        NEW(Resolver, .meaning = meaning, .diags = diags, .modules = map_new_by_text(),
            .missing = map_new_by_text(), .exportable = map_new_by_text(), .externals = map_new_by_text(),
            .labelled = map_new_by_text(), .intrinsics = map_new_by_text(), .scopes = list_new(),
            .constructs = list_new(), .layouts = list_new(), .equivalences = list_new());
    if (!collect_program(resolver)) {
        meaning->scopes = list_new();
        return meaning;
    }
    FOR_EACH (Scope, scope, resolver->scopes) {
        register_definitions(scope);
        keep_parsed(scope);
    }
    FOR_EACH (Scope, scope, meaning->scopes)
        resolve_unit(scope);
    FOR_EACH (Scope, scope, resolver->scopes) {
        if (scope->is_interface) {
            complete(scope, scope->procedure);
            complete_scope(scope);
        }
    }
    finish_types(meaning);
    lay_out_storage(resolver);
    find_routes(resolver);
    find_usage(resolver);
    FOR_EACH (Scope, scope, meaning->scopes)
        if (!scope->procedure && scope->unit->kind != UNIT_PROGRAM)
            diag_kept(diags, scope->fault);
    return meaning;
}
