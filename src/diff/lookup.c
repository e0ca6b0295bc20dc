#include "diff/lookup.h"

#include "base/words.h"
#include "diff/extents.h"

#include <string.h>

static bool is_source_routine(const Function *function)
{
    return (function->body || function->unreadable) && !function->is_library && !function->is_from_header;
}

static void note_function(Expr **slot, void *mentioned)
{
    if ((*slot)->kind == EXPR_FUNCTION)
        list_add(mentioned, (*slot)->function);
}

List *mentioned_functions(const Function *function)
{
    List *mentioned = list_new();
    block_walk(function->body, note_function, mentioned);
    return mentioned;
}

int call_tree_size(Function *root)
{
    Map *seen = map_new();
    List *tree = list_of(root);
    int size = 0;
    FOR_EACH (Function, function, tree)
        if (map_add(seen, function)) {
            size += block_size(function->body);
            list_add_all(tree, mentioned_functions(function));
        }
    return size;
}

/* Of the routines that nothing but main calls, the one with the most code under it. */
static Function *default_routine(const Program *program, Diagnostics *diags)
{
    Map *called = map_new();
    FOR_EACH (Function, function, program->functions) {
        List *callees = strcmp(function->name, "main") == 0 ? NULL : mentioned_functions(function);
        FOR_EACH (Function, callee, callees)
            if (callee != function)
                map_add(called, callee);
    }
    Function *chosen = NULL;
    int roots = 0;
    int largest = -1;
    FOR_EACH (Function, function, program->functions) {
        if (!is_source_routine(function) || function->host || map_has(called, function) ||
            strcmp(function->name, "main") == 0)
            continue;
        int size = function->is_private ? 0 : 1 + call_tree_size(function);
        roots += size > 0;
        chosen = size > largest ? function : chosen;
        largest = MAX(size, largest);
    }
    if (!chosen) {
        const SourceFile *first = list_at(program->files, 0);
        diag_error(diags, (Span){first->path, 1, 1}, "there is no routine to differentiate by default");
        diag_help(diags, "name one, as in -head 'f(y)/(x)'");
    } else if (roots > 1) {
        diag_note(diags, chosen->span, "differentiating '%s', the largest of %d routines that nothing calls",
                  chosen->name, roots);
        diag_help(diags, "choose another with -head");
    }
    return chosen;
}

static void suggest(Diagnostics *diags, const char *name, const List *candidates, const char *otherwise)
{
    const char *nearest = nearest_name(name, candidates);
    if (nearest)
        diag_help(diags, "did you mean '%s'?", nearest);
    else
        diag_help(diags, "%s", otherwise);
}

static bool is_name(const char *name, const char *written, bool is_fortran)
{
    return (is_fortran ? g_ascii_strcasecmp : strcmp)(name, written) == 0;
}

bool is_routine_name(const Function *function, const char *written)
{
    return is_name(function->name, written, function->interface || function->host) ||
           ends_qualified_name(written, function->qualified_name) || g_strcmp0(written, function->label) == 0;
}

static bool is_in_module(const Function *function, const char *written)
{
    for (const Module *module = function->module; module; module = module->parent)
        if (is_name(module->name, written, true))
            return true;
    return false;
}

/* A public routine goes before a private one, and an external one before a module's. */
static int precedence(const Function *function)
{
    return function->is_private ? 0 : function->module ? 1 : 2;
}

static List *best_matches(const List *matches)
{
    int best = 0;
    List *found = list_new();
    FOR_EACH (Function, function, matches)
        best = MAX(best, precedence(function));
    FOR_EACH (Function, function, matches)
        if (precedence(function) == best)
            list_add(found, function);
    return found;
}

static void report_ambiguous(const List *found, Diagnostics *diags)
{
    const Function *last = list_last(found);
    if (last->module) {
        diag_error(diags, last->span, "several modules define a routine named '%s'", last->name);
        diag_help(diags, "say which, as in -head '%s%%%s'", last->module->name, last->name);
    } else if (last->qualified_name) {
        GString *choices = text_new();
        FOR_EACH (const Function, function, found)
            g_string_append_printf(choices, "%s%s (line %d%s%s)", function_index ? ", " : "",
                                   function->qualified_name, function->span.line,
                                   function->label ? ", linked as " : "",
                                   function->label ? function->label : "");
        diag_error(diags, last->span, "the head may mean several functions: %s", choices->str);
        diag_help(diags,
                  "give the whole name, as in -head '::gas::f<double>', or for an overload the linker's");
    } else {
        diag_error(diags, last->span, "several files define a static routine named '%s'", last->name);
        diag_help(diags, "leave out the files that define the others");
    }
}

static Function *named_routine(const Program *program, const Head *head, Diagnostics *diags)
{
    const char *name = head->routine;
    List *names = list_new();
    List *found = list_new();
    Function *declared = NULL;
    FOR_EACH (Function, function, program->functions) {
        bool is_match = is_routine_name(function, name);
        declared = is_match ? function : declared;
        if (!is_source_routine(function) || function->host)
            continue;
        list_add(names, function->name);
        if (is_match && (!head->module || is_in_module(function, head->module)))
            list_add(found, function);
    }
    found = best_matches(found);
    const SourceFile *first = list_at(program->files, 0);
    if (list_length(found) > 1) {
        report_ambiguous(found, diags);
    } else if (list_length(found) == 0 && declared && declared->host) {
        diag_error(diags, declared->span,
                   "'%s' is internal to '%s', so nothing else could call its derivative", name,
                   declared->host->name);
        diag_help(diags, "differentiate '%s', or move '%s' into a module", declared->host->name, name);
    } else if (list_length(found) == 0 && declared && is_source_routine(declared)) {
        diag_error(diags, declared->span, "the head puts '%s' in module '%s', but it is in %s", name,
                   head->module, declared->module ? arena_format("'%s'", declared->module->name) : "none");
        diag_help(diags, "name the routine alone");
    } else if (list_length(found) == 0 && declared) {
        diag_error(diags, declared->span, "cannot differentiate '%s': its definition was not found", name);
        diag_help(diags, "add the file that defines it");
    } else if (list_length(found) == 0) {
        const char *nearest = nearest_name(name, names);
        Span span = {first->path, 1, 1};
        FOR_EACH (Function, function, program->functions)
            span = function->name == nearest ? function->span : span;
        diag_error(diags, span, "the head names '%s', but no input defines a routine of that name", name);
        suggest(diags, name, names, "add the file that defines it, or correct -head");
    }
    return list_length(found) == 1 ? list_at(found, 0) : NULL;
}

Function *lookup_routine(const Program *program, const Head *head, Diagnostics *diags)
{
    Function *routine = head && head->function  ? head->function
                        : head && head->routine ? named_routine(program, head, diags)
                                                : default_routine(program, diags);
    if (routine && routine->unreadable) {
        diag_kept(diags, routine->unreadable);
        return NULL;
    }
    return routine;
}

static Port *add_port(Signature *signature, Var *var, const char *name)
{
    Port *port = NEW(Port, var, name, list_new(), list_new(), .active_paths = map_new_by_text(),
                     .dead_paths = map_new_by_text(), .extents = map_new_by_text());
    list_add(signature->ports, port);
    return port;
}

/* Fortran's names are kept in lower case. */
static const char *folded(const Signature *signature, const char *written)
{
    return signature->head->interface ? arena_adopt(g_ascii_strdown(written, -1), g_free) : written;
}

static const Type *without_indirection(const Type *type)
{
    while (type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER)
        type = type->element;
    return type;
}

static void collect_members(const Type *type, List *members)
{
    FOR_EACH (Field, field, type->kind == TYPE_RECORD ? type->record->fields : NULL) {
        if (field->name && !field->is_parent)
            list_add(members, field);
        else
            collect_members(field->type, members);
    }
}

/* A polymorphic object may have these too. */
static void collect_extended_members(const Type *type, List *members)
{
    FOR_EACH (Record, extension, type->kind == TYPE_RECORD ? type->record->extensions : NULL) {
        FOR_EACH (Field, field, extension->fields)
            if (!field->is_parent)
                list_add(members, field);
        collect_extended_members(type_record(extension), members);
    }
}

/* Adds the members through which a type leads to reals; true if it does. */
static bool keep_real_fields(const Type *type, List *kept, Map *has_reals)
{
    type = without_indirection(type);
    if (type->kind != TYPE_RECORD)
        return type_is_floating(type);
    if (map_has(has_reals, type->record))
        return map_get(has_reals, type->record);
    map_put(has_reals, type->record, NULL);
    FOR_EACH (Field, field, type->record->fields)
        if (keep_real_fields(field->type, kept, has_reals)) {
            list_add(kept, field);
            map_put(has_reals, type->record, field);
        }
    return map_get(has_reals, type->record);
}

/* The path of a listed variable's components; NULL after reporting errors. */
static const char *resolve_components(const Signature *signature, const Analysis *analysis, const Port *port,
                                      const List *words, Diagnostics *diags)
{
    Span span = port->var ? port->var->span : signature->head->span;
    const Type *type = without_indirection(port->var ? port->var->type : signature->head->result);
    const char *path = "";
    for (int i = 1; i < list_length(words); i++) {
        const char *word = folded(signature, list_at(words, i));
        if (*word == '[') {
            Expr *extent = resolve_extent(signature, analysis, word + 1, diags);
            if (!extent)
                return NULL;
            /* Another entry may have given it already. */
            if (*(const char *)list_at(words, i - 1) != '[')
                map_put(port->extents, path, list_new());
            list_add(map_get(port->extents, path), extent);
            continue;
        }
        List *members = list_new();
        List *names = list_new();
        collect_members(type, members);
        collect_extended_members(type, members);
        type = NULL;
        FOR_EACH (Field, member, members) {
            list_add(names, member->name);
            if (strcmp(member->name, word) != 0)
                continue;
            type = without_indirection(member->type);
            if (signature->is_literal)
                list_add(signature->shown.fields, member);
        }
        if (!type) {
            diag_error(diags, span, "'%s%s' has no component named '%s'", port->name, path, word);
            suggest(diags, word, names, "correct the list in -head");
            return NULL;
        }
        path = arena_format("%s.%s", path, word);
    }
    bool is_untyped = type->kind == TYPE_VOID && port->var;
    if (!type_is_floating(type) && type->kind != TYPE_RECORD && !is_untyped) {
        diag_error(diags, span, "'%s%s' is listed in the head, but holds no real numbers", port->name, path);
        diag_help(diags, "take it out of the list: only floating-point values have derivatives");
        return NULL;
    }
    if (signature->is_literal)
        keep_real_fields(type, signature->shown.fields, map_new());
    return path;
}

static bool may_be_listed(const Signature *signature, const Var *global)
{
    return !global->enclosing && !global->is_library &&
           !(global->is_private && global->file != signature->head->file);
}

/* Of several globals with one name, the head's own module has the first claim, and then those that it uses.
 */
static int nearness(const Signature *signature, const Var *global)
{
    if (global->module && global->module == signature->head->module)
        return 3;
    return signature_port(signature, global) ? 2 : 1;
}

/* In C++ a result goes by its function's own name too, even where it is built through a first parameter. */
static Port *cxx_result(const Signature *signature, const char *name)
{
    const Function *head = signature->head;
    if (!head->qualified_name ||
        !(g_str_equal(name, head->name) || ends_qualified_name(name, head->qualified_name)))
        return NULL;
    Port *first = list_at(signature->ports, 0);
    if (head->result->kind != TYPE_VOID)
        return signature_port(signature, NULL);
    return first && g_strcmp0(first->name, "result") == 0 ? first : NULL;
}

static Port *find_port(Signature *signature, const Program *program, const char *written, Diagnostics *diags)
{
    const char *name = folded(signature, written);
    List *names = list_new();
    FOR_EACH (Port, port, signature->ports) {
        if (port->var && port->var->kind == VAR_GLOBAL)
            continue;
        const Interface *interface = !port->var || port->var->is_result ? signature->head->interface : NULL;
        if (strcmp(port->name, name) == 0 || (interface && g_strcmp0(interface->result_name, name) == 0))
            return port;
        list_add(names, port->name);
    }
    Port *named_result = cxx_result(signature, name);
    if (named_result)
        return named_result;
    List *nearest = list_new();
    FOR_EACH (Var, global, program->globals) {
        if (!may_be_listed(signature, global))
            continue;
        list_add(names, global->name);
        int lead = strcmp(global->name, name) != 0
                       ? -1
                       : nearness(signature, global) -
                             (list_length(nearest) ? nearness(signature, list_last(nearest)) : 0);
        if (lead > 0)
            nearest = list_new();
        if (lead >= 0)
            list_add(nearest, global);
    }
    Var *global = list_last(nearest);
    if (list_length(nearest) == 1)
        return signature_port(signature, global) ? signature_port(signature, global)
                                                 : add_port(signature, global, global->name);
    if (global) {
        diag_error(diags, global->span, "several modules or COMMON blocks have a variable named '%s'", name);
        diag_help(diags, "rename one of them, or pass the one that is meant to '%s' as an argument",
                  signature->head->name);
        return NULL;
    }
    diag_error(diags, signature->head->span, "'%s' has no argument, result or global named '%s'",
               signature->head->name, name);
    suggest(diags, name, names, "correct the list in -head; a local variable cannot be listed");
    return NULL;
}

static void list_ports(Signature *signature, const Analysis *analysis, const List *listed, bool is_dependent,
                       Diagnostics *diags)
{
    FOR_EACH (List, words, listed) {
        Port *port = find_port(signature, analysis->program, list_at(words, 0), diags);
        const char *path = port ? resolve_components(signature, analysis, port, words, diags) : NULL;
        if (path) {
            list_add(is_dependent ? port->dependent : port->independent, path);
            list_add(is_dependent ? signature->dependents : signature->independents, NEW(Listed, port, path));
            port->is_named = true;
        }
    }
    /* An empty list takes whatever the caller can reach. */
    FOR_EACH (Port, port, list_length(listed) ? NULL : signature->ports) {
        bool is_hidden = port->var && port->var->kind == VAR_GLOBAL &&
                         (port->var->is_private || type_is_const(port->var->type));
        if (!is_hidden && ((port->var && !port->var->is_result) || is_dependent))
            list_add(is_dependent ? port->dependent : port->independent, "");
    }
}

void list_all_reals(Signature *signature)
{
    FOR_EACH (Port, port, signature->ports) {
        const Var *var = port->var;
        if ((var && var->kind == VAR_GLOBAL &&
             (!may_be_listed(signature, var) || (var->is_private && !port->is_named) ||
              type_is_const(var->type))) ||
            !keep_real_fields(var ? var->type : signature->head->result, signature->shown.fields, map_new()))
            continue;
        /* What a global points to is listed only as an empty list would have it. */
        port->is_named |= !var || var->kind != VAR_GLOBAL || !type_contains(var->type, type_is_pointer);
        list_add(port->dependent, "");
        if (var && !var->is_result)
            list_add(port->independent, "");
    }
}

bool lookup_ports(Signature *signature, const Analysis *analysis, const Head *head, Diagnostics *diags)
{
    int errors = diags->errors;
    FOR_EACH (Var, parameter, signature->head->parameters)
        add_port(signature, parameter,
                 parameter->is_result ? signature->head->name
                 : parameter->name    ? parameter->name
                                      : "");
    if (signature->head->result->kind != TYPE_VOID)
        add_port(signature, NULL, signature->head->name);
    FOR_EACH (Var, global, analysis->program->globals)
        if (map_has(analysis->memory->variables, global) && !global->is_library)
            add_port(signature, global, global->enclosing ? "" : global->name);
    if (!signature->is_implied) {
        list_ports(signature, analysis, head ? head->dependents : NULL, true, diags);
        list_ports(signature, analysis, head ? head->independents : NULL, false, diags);
    }
    FOR_EACH (List, words, head ? head->measured : NULL) {
        const Port *port = find_port(signature, analysis->program, list_at(words, 0), diags);
        if (port)
            resolve_components(signature, analysis, port, words, diags);
    }
    FOR_EACH (Listing, listing, head ? head->inherited : NULL) {
        const Port *port = signature_port(
            signature,
            listing->global ? listing->global : list_at(signature->head->parameters, listing->position));
        if (port)
            list_add(listing->is_dependent ? port->dependent : port->independent, listing->path);
    }
    return diags->errors == errors;
}
