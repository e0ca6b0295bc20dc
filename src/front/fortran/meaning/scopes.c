/* Scopes, and what a name means in one: by its own declarations, by USE, or through its host.
 *
 * A USE without ONLY copies nothing. A name is looked for in the module when it is first needed.
 */
#include "front/fortran/meaning/resolver.h"

static Scope *empty_scope(Resolver *resolver, ProgramUnit *unit, ParsedFile *file, Scope *host)
{
    return NEW(Scope, .unit = unit, .file = file, .host = host, .module = host ? host->module : NULL,
               .symbols = list_new(),
               .names = NEW(Names, .resolver = resolver, .own = map_new_by_text(), .declared = list_new()));
}

Scope *new_scope(Resolver *resolver, ProgramUnit *unit, ParsedFile *file, Scope *host)
{
    Scope *scope = empty_scope(resolver, unit, file, host);
    scope->names->unit = scope;
    scope->entries = list_new();
    scope->children = list_new();
    scope->uses = list_new();
    scope->captured = list_new();
    list_add(resolver->scopes, scope);
    return scope;
}

Scope *new_construct(Scope *host)
{
    Scope *scope = empty_scope(host->names->resolver, host->unit, host->file, host);
    scope->names->unit = host->names->unit;
    list_add(host->names->resolver->constructs, scope);
    return scope;
}

bool is_module(const Scope *scope)
{
    return scope->unit->kind == UNIT_MODULE || scope->unit->kind == UNIT_SUBMODULE;
}

bool is_internal(const Scope *unit)
{
    return unit->host && !unit->is_interface && !is_module(unit->host);
}

Symbol *new_symbol(Scope *scope, SymbolKind kind, const char *name, Span span)
{
    return SCRATCH(Symbol, .kind = kind, .name = name, .span = span, .scope = scope, .type = &no_type,
                   .declaration = SCRATCH(Declaration, .home = scope));
}

static void add_parts(List *parts, Symbol *symbol)
{
    if (!symbol->declaration->parts)
        list_add_once(parts, symbol);
    FOR_EACH (Symbol, part, symbol->declaration->parts)
        list_add_once(parts, part);
}

/* Only a generic can share its name. Any other clash is harmless until the name is used, so the first wins.
 */
static Symbol *merge(Symbol *first, Symbol *second)
{
    if (!first || !second)
        return first ? first : second;
    if (first == second || (first->kind != SYMBOL_GENERIC && second->kind != SYMBOL_GENERIC))
        return first;
    Symbol *both = new_symbol(first->declaration->home, SYMBOL_GENERIC, first->name, first->span);
    both->declaration->parts = list_new();
    add_parts(both->declaration->parts, first);
    add_parts(both->declaration->parts, second);
    return both;
}

Symbol *meaning_of_kind(Symbol *symbol, SymbolKind kind)
{
    if (!symbol || !symbol->declaration->parts)
        return symbol && symbol->kind == kind ? symbol : NULL;
    FOR_EACH (Symbol, part, symbol->declaration->parts)
        if (part->kind == kind)
            return part;
    return NULL;
}

Symbol *specific_meaning(Symbol *symbol)
{
    if (!symbol || symbol->kind != SYMBOL_GENERIC)
        return symbol;
    /* What an interface body declares is a variable until it is complete. */
    Symbol *procedure = meaning_of_kind(symbol, SYMBOL_PROCEDURE);
    return procedure ? procedure : meaning_of_kind(symbol, SYMBOL_VARIABLE);
}

void enter_symbol(Scope *scope, const char *name, Symbol *symbol)
{
    Names *names = scope->names;
    map_put(names->own, name, merge(map_get(names->own, name), symbol));
    if (names->found)
        map_remove(names->found, name);
    if (scope->unit->kind == UNIT_MODULE)
        map_add(names->resolver->exportable, name);
}

Symbol *declare_name(Scope *scope, const char *name, Span span)
{
    Symbol *known = specific_meaning(map_get(scope->names->own, name));
    if (known && known->declaration->home == scope && known->kind != SYMBOL_FOREIGN)
        return known;
    Symbol *symbol = new_symbol(scope, SYMBOL_VARIABLE, name, span);
    if (known)
        map_remove(scope->names->own, name);
    enter_symbol(scope, name, symbol);
    list_add(scope->names->declared, symbol);
    return symbol;
}

bool is_private_in(const Scope *module, const char *name)
{
    const Attribute *access = module->names->access ? map_get(module->names->access, name) : NULL;
    return access ? is(access->name, "private") : module->names->is_private;
}

static Symbol *exported(Scope *module, const char *name)
{
    if (is_private_in(module, name))
        return NULL;
    Symbol *symbol = lookup_here(module, name);
    if (!symbol && module->names->access && map_has(module->names->access, name))
        return guess_foreign(module, name);
    return symbol;
}

Symbol *lookup_here(Scope *scope, const char *name)
{
    Names *names = scope->names;
    Symbol *symbol = map_get(names->own, name);
    bool may_be_extended = !symbol || symbol->kind == SYMBOL_GENERIC || symbol->kind == SYMBOL_TYPE;
    if (!names->wildcards || !may_be_extended || !map_has(names->resolver->exportable, name))
        return symbol;
    if (map_has(names->found, name))
        return map_get(names->found, name);
    FOR_EACH (Scope, module, names->wildcards)
        if (!names->renamed || !list_has(map_get(names->renamed, name), module))
            symbol = merge(symbol, exported(module, name));
    map_put(names->found, name, symbol);
    return symbol;
}

Scope *host_for(const Scope *scope, const char *name)
{
    const Names *names = scope->names;
    return !names->hides_host || (names->imported && map_has(names->imported, name)) ? scope->host : NULL;
}

Symbol *lookup(Scope *scope, const char *name)
{
    Symbol *symbol = NULL;
    for (; scope && !symbol; scope = host_for(scope, name))
        symbol = lookup_here(scope, name);
    return symbol;
}

Symbol *find_symbol(Scope *scope, const char *name)
{
    Symbol *symbol = lookup(scope, name);
    return symbol && symbol->declaration->linked ? symbol->declaration->linked : symbol;
}

/* ---- USE ---- */

static void open_module(Scope *scope, Module *module)
{
    if (!scope->names->open_modules)
        scope->names->open_modules = list_new();
    list_add_once(scope->names->open_modules, module);
}

static void add_wildcard(Scope *scope, Scope *module)
{
    Names *names = scope->names;
    if (!names->wildcards) {
        names->wildcards = list_new();
        names->found = map_new_by_text();
    }
    list_add_once(names->wildcards, module);
    if (!module->names->is_private)
        FOR_EACH (Module, open, module->names->open_modules)
            open_module(scope, open);
}

/* Stands for a name that the module lacks, and is a fault only for what uses it. */
static Symbol *missing_name(Scope *module, const char *name, Span span)
{
    Symbol *symbol = foreign_name(module, module->module, name, name);
    Resolver *resolver = module->names->resolver;
    const Diagnostic **outer = resolver->blame;
    resolver->blame = &symbol->declaration->fault;
    if (lookup_here(module, name))
        fault(module, span, "make it PUBLIC", "'%s' is private to the module '%s'", name,
              module->module->name);
    else
        fault_undeclared(module, span, arena_format("the module '%s' has no", module->module->name), name);
    resolver->blame = outer;
    symbol->is_missing = true;
    return symbol;
}

static Symbol *used_name(Scope *module, const char *name, const Entity *entity)
{
    Symbol *symbol = exported(module, name);
    if (symbol)
        return symbol;
    if (module->module->is_intrinsic)
        return foreign_name(module, module->module, name, entity->name);
    symbol = is_private_in(module, name) ? NULL : guess_foreign(module, name);
    return symbol ? symbol : missing_name(module, name, entity->span);
}

static Scope *module_for(Resolver *resolver, const Statement *use)
{
    Scope *module =
        find_attribute(use->attributes, "intrinsic") ? NULL : map_get(resolver->modules, use->name);
    if (module || find_attribute(use->attributes, "non_intrinsic"))
        return module;
    return intrinsic_module(resolver, use->name);
}

void collect_use(Scope *scope, const Statement *use)
{
    Resolver *resolver = scope->names->resolver;
    Scope *source = module_for(resolver, use);
    Module *module = source ? source->module : module_without_source(resolver, use->name);
    list_add_once(scope->names->unit->uses, module);
    if (scope->module && scope->module != module)
        list_add_once(scope->module->uses, module);

    FOR_EACH (Entity, entity, use->entities) {
        const char *name = entity->target ? entity->target : entity->name;
        if (entity->target && source) {
            scope->names->renamed = scope->names->renamed ? scope->names->renamed : map_new_by_text();
            list_add(map_list(scope->names->renamed, name), source);
        }
        enter_symbol(scope, entity->name,
                     source ? used_name(source, name, entity)
                            : foreign_name(scope, module, name, entity->name));
    }
    if (find_attribute(use->attributes, "only"))
        return;
    if (source)
        add_wildcard(scope, source);
    if (!source || module->is_intrinsic)
        open_module(scope, module);
}
