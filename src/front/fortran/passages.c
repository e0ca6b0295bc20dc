#include "front/fortran/passages.h"

#include "ir/source.h"

enum { FIXED_FORM_MARGIN = 6, COLUMNS_PER_LEVEL = 2, DEEPEST_LEVEL = 12 };

typedef struct {
    Map *functions; /* by key_of */
    Map *scopes;    /* ProgramUnit to Scope */
    Map *types;     /* Scope to the Symbols of those that it defines */
    const ParsedFile *file;
    List *lines; /* of TextLine, for the file's own */
} Keeper;

static const char *key_of(const Module *module, const char *name)
{
    return module ? arena_format("%p %s", (const void *)module, name) : name;
}

/* A separate module procedure belongs to its submodule or to any ancestor. */
static Function *function_named(const Keeper *keeper, const Module *module, const char *name)
{
    Function *function = map_get(keeper->functions, key_of(module, name));
    return function || !module || !module->parent ? function : function_named(keeper, module->parent, name);
}

static const Attribute *attribute_named(const List *attributes, const char *name)
{
    FOR_EACH (Attribute, attribute, attributes)
        if (g_str_equal(attribute->name, name))
            return attribute;
    return NULL;
}

static void note_binding(const Keeper *keeper, int line, const List *attributes, const char *name)
{
    const Attribute *bind = attribute_named(attributes, "bind");
    if (bind)
        ((TextLine *)list_at(keeper->lines, line))->binding =
            bind->value && bind->value->kind == NODE_STRING ? bind->value->text : name;
}

static void note_bindings(const Keeper *keeper, const ProgramUnit *unit)
{
    note_binding(keeper, unit->first_line, unit->attributes, unit->name);
    FOR_EACH (Statement, statement, unit->body) {
        if (statement->kind == STATEMENT_ENTRY)
            note_binding(keeper, statement->line, statement->attributes, statement->name);
        if (statement->kind == STATEMENT_INTERFACE && !attribute_named(statement->attributes, "abstract"))
            FOR_EACH (ProgramUnit, body, statement->units)
                note_bindings(keeper, body);
    }
    FOR_EACH (ProgramUnit, inner, unit->units)
        note_bindings(keeper, inner);
}

static void note_components(const Keeper *keeper, const ProgramUnit *unit)
{
    FOR_EACH (Statement, type, unit->body)
        FOR_EACH (Statement, components, type->kind == STATEMENT_TYPE ? type->body : NULL) {
            TextLine *line = list_at(keeper->lines, components->line);
            line->declares_components = !line_starts_with(line, "procedure");
        }
    FOR_EACH (ProgramUnit, inner, unit->units)
        note_components(keeper, inner);
}

/* A name that the scope does not know counts too, since a procedure with a fault is only partly resolved. */
static bool means_external(Scope *scope, const char *name)
{
    const Symbol *symbol = scope ? find_symbol(scope, name) : NULL;
    return !symbol || (symbol->kind == SYMBOL_PROCEDURE && !symbol->scope && g_str_equal(symbol->name, name));
}

static void add_lines(const Keeper *keeper, const Passage *passage, Scope *scope, int first, int limit,
                      const Shelter *shelter)
{
    for (int i = first; i < limit; i++) {
        TextLine *line = list_at(keeper->lines, i);
        line->shelter = shelter;
        list_add(passage->lines, line);
        FOR_EACH_WORD (word, line_may_hold_names(line) ? line->text : "") {
            Function *external = map_get(keeper->functions, word.name);
            if (external && word_may_be_procedure(&word) && means_external(scope, word.name))
                list_add_once(passage->externals, external);
        }
    }
}

static void add_whole_modules(List *modules, const List *statements)
{
    FOR_EACH (Statement, statement, statements) {
        if (statement->kind == STATEMENT_USE && !attribute_named(statement->attributes, "only"))
            list_add(modules, statement->name);
        add_whole_modules(modules, statement->body);
        add_whole_modules(modules, statement->other);
    }
}

static const Shelter *shelter_of(const ProgramUnit *unit)
{
    Shelter *shelter = NEW(Shelter, map_new_by_text(), list_new());
    add_whole_modules(shelter->modules, unit->body);
    FOR_EACH (Statement, statement, unit->body)
        FOR_EACH (Entity, entity,
                  statement->kind == STATEMENT_DECLARE && statement->spec ? statement->entities : NULL)
            map_add(shelter->names, entity->name);
    return shelter;
}

/* So that a copy of the text compiles. */
static void declare_borrowed(const Keeper *keeper, const Passage *passage, const Scope *scope)
{
    static const char *const classes[] = {[DATA_INTEGER] = "INTEGER",
                                          [DATA_REAL] = "REAL",
                                          [DATA_COMPLEX] = "COMPLEX",
                                          [DATA_LOGICAL] = "LOGICAL"};
    int line = scope->unit->first_line;
    FOR_EACH (Statement, statement, scope->unit->body)
        if (statement->kind == STATEMENT_USE || statement->kind == STATEMENT_IMPLICIT)
            line = statement->line;
    const TextLine *before = list_at(keeper->lines, line);
    FOR_EACH_REVERSED (Symbol, function, scope->borrowed) {
        const DataType *type = function->result->type;
        list_insert(
            passage->lines, list_index(passage->lines, before) + 1,
            NEW(TextLine,
                arena_format("%s(%d), EXTERNAL :: %s", classes[type->class], type->kind, function->name),
                .depth = before->depth));
    }
}

/* Projects strip procedures from the modules that they differentiate, and leave their names in ONLY lists. */
static void drop_missing_names(const Keeper *keeper, Scope *scope)
{
    FOR_EACH (Statement, use, scope->unit->body) {
        if (use->kind != STATEMENT_USE)
            continue;
        GString *kept = text_new();
        bool has_missing = false;
        FOR_EACH (Entity, entity, use->entities) {
            const Symbol *symbol = find_symbol(scope, entity->name);
            has_missing |= symbol && symbol->is_missing;
            if (!symbol || !symbol->is_missing)
                g_string_append_printf(kept, "%s %s%s%s", kept->len ? "," : "", entity->name,
                                       entity->target ? " => " : "", entity->target ? entity->target : "");
        }
        bool is_only = attribute_named(use->attributes, "only");
        if (has_missing)
            ((TextLine *)list_at(keeper->lines, use->line))->text = arena_format("USE %s%s%s", use->name,
                                                                                 is_only     ? ", ONLY:"
                                                                                 : kept->len ? ","
                                                                                             : "",
                                                                                 kept->str);
    }
}

static void add_text(const Keeper *keeper, Passage *passage, const ProgramUnit *unit)
{
    Scope *scope = map_get(keeper->scopes, unit);
    const Shelter *shelter = shelter_of(unit);
    int next = unit->first_line;
    FOR_EACH (ProgramUnit, inner, unit->units) {
        add_lines(keeper, passage, scope, next, inner->first_line, shelter);
        add_text(keeper, passage, inner);
        next = inner->end_line + 1;
    }
    add_lines(keeper, passage, scope, next, unit->end_line + 1, shelter);
    if (scope)
        drop_missing_names(keeper, scope);
    if (scope && scope->borrowed)
        declare_borrowed(keeper, passage, scope);
    FOR_EACH (Module, module, scope ? scope->uses : NULL)
        list_add_once(passage->uses, module);
    FOR_EACH (Symbol, symbol, scope ? scope->symbols : NULL)
        passage->is_only_text |= symbol->area && symbol->area->common && list_length(symbol->initial);
}

static void add_function(const Keeper *keeper, const Passage *passage, const char *name)
{
    Function *function = function_named(keeper, passage->module, name);
    if (function)
        list_add(passage->functions, function);
}

static void add_functions(const Keeper *keeper, const Passage *passage, const ProgramUnit *unit)
{
    const Scope *scope = map_get(keeper->scopes, unit);
    add_function(keeper, passage, unit->name);
    FOR_EACH (Symbol, entry, scope ? scope->entries : NULL)
        add_function(keeper, passage, entry->name);
}

static List *names_in(const Statement *statement)
{
    List *names = list_new();
    if (statement->name && statement->kind != STATEMENT_DECLARE)
        list_add(names, statement->name);
    FOR_EACH (Entity, entity, statement->kind == STATEMENT_DECLARE ? statement->entities : NULL)
        list_add(names, entity->name);
    return names;
}

static void note_access(Passage *passage, const ProgramUnit *unit)
{
    FOR_EACH (Statement, statement, unit->body)
        passage->is_private |= statement->kind == STATEMENT_DECLARE && !list_length(statement->entities) &&
                               attribute_named(statement->attributes, "private");
    FOR_EACH (Statement, statement, unit->body) {
        if (attribute_named(statement->attributes, passage->is_private ? "public" : "private"))
            list_add_all(passage->exceptions, names_in(statement));
        FOR_EACH (Entity, entity,
                  attribute_named(statement->attributes, "protected") ? statement->entities : NULL)
            map_add(passage->restricted, entity->name);
    }
}

static void declare(const Passage *passage, const char *name)
{
    if (map_add(passage->declared, name))
        list_add(passage->names, name);
    if (passage->is_private != list_has_text(passage->exceptions, name))
        map_add(passage->restricted, name);
}

static void note_interface(const Keeper *keeper, const Passage *passage, const Statement *interface)
{
    Generic *generic = NEW(Generic, interface->name, list_new());
    FOR_EACH (ProgramUnit, body, interface->units)
        declare(passage, body->name);
    FOR_EACH (Entity, entity, interface->entities) {
        Function *function = function_named(keeper, passage->module, entity->name);
        if (function)
            list_add(generic->specifics, function);
    }
    if (interface->name && !g_str_has_suffix(interface->name, ")"))
        list_add(passage->generics, generic);
}

static const char *first_member(const Area *area)
{
    FOR_EACH (Symbol, member, area->members)
        if (member->offset == 0)
            return member->name;
    return area->name;
}

static void note_names(const Keeper *keeper, const Passage *passage, const Scope *scope)
{
    FOR_EACH (Symbol, symbol, scope->symbols) {
        declare(passage, symbol->name);
        if (symbol->area && !symbol->area->common && list_length(symbol->area->members) > 1)
            map_put(passage->overlays, symbol->name, first_member(symbol->area));
    }
    FOR_EACH (ProgramUnit, inner, scope->unit->units)
        declare(passage, inner->name);
    FOR_EACH (Statement, statement, scope->unit->body) {
        bool declares = statement->kind == STATEMENT_TYPE || statement->kind == STATEMENT_INTERFACE ||
                        statement->kind == STATEMENT_NAMELIST;
        if (declares && statement->name)
            declare(passage, statement->name);
        if (statement->kind == STATEMENT_INTERFACE)
            note_interface(keeper, passage, statement);
    }
    FOR_EACH (Symbol, type, map_list(keeper->types, scope))
        FOR_EACH (Symbol, component, type->components)
            if (component->is_private)
                map_add(passage->restricted, arena_format("%s%%%s", type->name, component->name));
}

/* Rewrites the declaration of an array that was read as ALLOCATABLE, so that a copy of its module compiles.
 */
static void defer_shape(const Keeper *keeper, const Passage *passage, const ProgramUnit *unit,
                        const Symbol *array)
{
    FOR_EACH (Statement, statement, unit->body)
        FOR_EACH (Entity, entity, statement->kind == STATEMENT_DECLARE ? statement->entities : NULL) {
            if (!g_str_equal(entity->name, array->name) ||
                !(entity->dimensions || attribute_named(statement->attributes, "dimension")))
                continue;
            TextLine *line = list_at(keeper->lines, statement->line);
            const char *pattern = arena_format("\\b(%s)\\s*(\\((?:[^()]|(?2))*\\))",
                                               entity->dimensions ? array->name : "dimension");
            g_autoptr(GRegex) bounds = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
            GString *colons = text_new();
            for (int i = 0; i < array->rank; i++)
                g_string_append(colons, i ? ", :" : ":");
            line->text = arena_adopt(
                g_regex_replace(bounds, line->text, -1, 0, arena_format("\\1(%s)", colons->str), 0, NULL),
                g_free);
            list_insert(passage->lines, list_index(passage->lines, line) + 1,
                        NEW(TextLine, arena_format("ALLOCATABLE :: %s", array->name), .depth = line->depth));
            return;
        }
}

static Passage *passage_of(const Keeper *keeper, const ProgramUnit *unit);

static void fill_module(const Keeper *keeper, Passage *passage, const ProgramUnit *unit)
{
    Scope *scope = map_get(keeper->scopes, unit);
    passage->inner = list_new();
    passage->generics = list_new();
    passage->exceptions = list_new();
    passage->names = list_new();
    passage->overlays = map_new_by_text();
    passage->declared = map_new_by_text();
    passage->restricted = map_new_by_text();
    add_lines(keeper, passage, scope, unit->first_line,
              unit->contains_line < 0 ? unit->end_line : unit->contains_line, NULL);
    list_add_all(passage->uses, scope->module->uses);
    drop_missing_names(keeper, scope);
    FOR_EACH (Symbol, symbol, scope->symbols)
        if (symbol->has_false_bounds)
            defer_shape(keeper, passage, unit, symbol);
    note_access(passage, unit);
    note_names(keeper, passage, scope);
    FOR_EACH (ProgramUnit, inner, unit->units)
        list_add(passage->inner, passage_of(keeper, inner));
}

static Passage *passage_of(const Keeper *keeper, const ProgramUnit *unit)
{
    static const PassageKind kinds[] = {
        [UNIT_PROGRAM] = PASSAGE_PROGRAM,           [UNIT_MODULE] = PASSAGE_MODULE,
        [UNIT_SUBMODULE] = PASSAGE_MODULE,          [UNIT_BLOCK_DATA] = PASSAGE_BLOCK_DATA,
        [UNIT_SUBROUTINE] = PASSAGE_PROCEDURE,      [UNIT_FUNCTION] = PASSAGE_PROCEDURE,
        [UNIT_MODULE_PROCEDURE] = PASSAGE_PROCEDURE};
    const Scope *scope = map_get(keeper->scopes, unit);
    Passage *passage = NEW(
        Passage, kinds[unit->kind], unit->span, keeper->file->file, scope ? scope->module : NULL,
        .lines = list_new(), .uses = list_new(), .functions = list_new(), .externals = list_new(),
        .is_only_text = unit->kind == UNIT_MODULE_PROCEDURE || attribute_named(unit->attributes, "module"));
    if (passage->kind == PASSAGE_MODULE)
        fill_module(keeper, passage, unit);
    else
        add_text(keeper, passage, unit);
    if (passage->kind == PASSAGE_PROCEDURE)
        add_functions(keeper, passage, unit);
    return passage;
}

static List *text_lines(const ParsedFile *file)
{
    int margin = 1 + (file->file->form == SOURCE_FIXED_FORM ? FIXED_FORM_MARGIN : 0);
    List *lines = list_new();
    int depth = 0;
    FOR_EACH (SourceLine, line, file->lines) {
        const SourceLine *previous = list_at(file->lines, line_index - 1);
        if (!previous || previous->span.line != line->span.line)
            depth = CLAMP((line->span.column - margin) / COLUMNS_PER_LEVEL, 0, DEEPEST_LEVEL);
        list_add(lines, NEW(TextLine, line->text, line->comment, NULL, line->label, depth, line->is_directive,
                            line->is_conditional));
    }
    return lines;
}

static void index_scopes(const Keeper *keeper, const List *scopes)
{
    FOR_EACH (Scope, scope, scopes) {
        map_put(keeper->scopes, scope->unit, scope);
        index_scopes(keeper, scope->children);
    }
}

void keep_passages(const Meaning *meaning, const Program *program)
{
    Keeper keeper = {map_new_by_text(), map_new(), map_new(), NULL, NULL};
    FOR_EACH (Symbol, type, meaning->types)
        list_add(map_list(keeper.types, type->scope), type);
    index_scopes(&keeper, meaning->scopes);
    FOR_EACH (Function, function, program->functions)
        if (function->interface && !function->host && (function->body || function->unreadable))
            map_put(keeper.functions, key_of(function->module, function->name), function);
    FOR_EACH (ParsedFile, file, meaning->files) {
        keeper.file = file;
        keeper.lines = text_lines(file);
        file->file->passages = list_new();
        FOR_EACH (ProgramUnit, unit, file->units) {
            note_bindings(&keeper, unit);
            note_components(&keeper, unit);
            list_add(file->file->passages, passage_of(&keeper, unit));
        }
    }
}
