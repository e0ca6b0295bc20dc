#include "lower/languages/convert.h"

#include "analysis/state.h"
#include "lower/fortran/link/link.h"
#include "lower/languages/blocks.h"
#include "lower/languages/join.h"
#include "print/c/standard.h"
#include "rules/blas.h"

static bool is_entry_point(const Function *function)
{
    bool is_procedure = function->interface && !function->host;
    return function->body && !function->is_library && !function->is_private &&
           (is_in_c(function) ? !g_str_equal(function->name, "main") : is_procedure);
}

static bool sets_any(Function *function, const List *heads, const List *globals)
{
    Map *written = mentions_from(list_of(function), NULL, heads).written;
    FOR_EACH (Var, global, globals)
        if (map_has(written, global))
            return true;
    return false;
}

/* The routines outside the heads' call tree that give its variables their values. */
static List *find_setters(const LinkInput *input)
{
    List *heads = list_new();
    FOR_EACH (Function, head, input->heads)
        list_add(heads, head->origin);
    Mentions tree = mentions_from(heads, NULL, NULL);
    List *setters = list_new();
    FOR_EACH (Function, function, list_length(tree.globals) ? input->program->functions : NULL)
        if (is_entry_point(function) && !map_has(tree.seen, function) &&
            sets_any(function, heads, tree.globals))
            list_add(setters, function);
    FOR_EACH (Function, setter, setters) {
        diag_note(input->diags, setter->span, "'%s' sets variables of which the output has its own",
                  setter->name);
        diag_help(input->diags, "call '%s' to set those", named_by(input->naming.copy, setter->name));
    }
    return setters;
}

static void redirect(Expr **slot, void *copies)
{
    if ((*slot)->kind == EXPR_FUNCTION && map_has(copies, (*slot)->function))
        (*slot)->function = map_get(copies, (*slot)->function);
}

/* Treats passive functions as generated ones that users call. */
static LinkInput with_copies(const LinkInput *input, const List *passive, const char *pattern, Map *copies)
{
    List *heads = list_copy(input->heads);
    List *functions = list_copy(input->functions);
    FOR_EACH (Function, function, passive) {
        Function *copy = function_copy(function);
        copy->name = named_by(pattern, function->name);
        map_put(copies, function, copy);
        list_add(heads, copy);
        list_add(functions, copy);
    }
    LinkInput widened = *input;
    widened.heads = heads;
    widened.functions = functions;
    return widened;
}

LinkInput with_all_copies(const LinkInput *input)
{
    List *passive = list_new();
    FOR_EACH (Function, function, input->program->functions)
        if (is_entry_point(function))
            list_add(passive, function);
    return with_copies(input, passive, input->naming.copy, map_new());
}

static bool report_unreadable(const List *functions, Diagnostics *diags)
{
    FOR_EACH (Function, function, functions) {
        if (!function->unreadable)
            continue;
        diag_error(diags, function->unreadable->span, "%s", function->unreadable->cause);
        diag_help(diags, "'%s' must be read to be written in another language", function->name);
    }
    return diags->errors > 0;
}

List *link_c_as_fortran(const LinkInput *input)
{
    const Program *program = input->program;
    List *passive = input->heads ? find_setters(input) : list_new();
    FOR_EACH (Function, function, input->heads ? NULL : program->functions)
        if (function->body && !function->is_private && !function->is_library)
            list_add(passive, function);
    Map *copies = map_new();
    LinkInput widened = with_copies(input, passive, input->heads ? input->naming.copy : "%", copies);
    Mentions used = mentions_from(widened.functions, NULL, NULL);
    if (report_unreadable(input->heads ? used.functions : program->functions, input->diags))
        return NULL;
    FOR_EACH (Function, function, used.functions)
        block_walk(function->body, redirect, copies);

    return input->heads ? link_fortran(&widened) : link_fortran_primal(&widened);
}

/* Appends underscores to a name that C or something earlier has. */
static const char *claim(Map *taken, Map *standard, const char *name)
{
    while (map_has(standard, name) || !map_add(taken, name))
        name = arena_format("%s_", name);
    return name;
}

static void name_functions(const Program *program, Map *taken, Map *standard)
{
    Map *counts = map_new_by_text();
    FOR_EACH (Function, function, program->functions)
        map_count(counts, function->name, function->body && !function->host);
    FOR_EACH (Function, function, program->functions) {
        if (is_in_c(function) || function->is_library || function->verbatim)
            continue;
        const char *label = function->interface ? function->interface->label : NULL;
        const char *name = function->module && map_count(counts, function->name, 0) > 1
                               ? arena_format("%s_%s", function->module->name, function->name)
                               : function->name;
        /* What a module keeps private may be called from another file, through a generic or a binding. */
        function->is_private = function->body && (!function->interface || function->host);
        if (label && *label)
            function->name = label;
        else if (function->body && !function->is_private)
            function->name = claim(taken, standard, name);
        else if (!function->body && (map_has(standard, name) || is_blas_routine(function)))
            function->name = arena_format("%s_", name);
    }
}

static void name_global(const LinkInput *input, Var *global, Map *taken, Map *standard)
{
    const char *owner = global->module->name;
    global->name = global->label
                       ? global->label
                       : claim(taken, standard,
                               arena_format("%s_%s", input->heads ? copied_module_name(input, owner) : owner,
                                            global->name));
    global->is_private = false;
    const List *shadows = shadow_variables(input->shadows, global);
    FOR_EACH (Var, shadow, shadows) {
        shadow->name = shadow_name(shadows_holding(input->shadows, shadow), global->name);
        shadow->is_private = false;
    }
}

void name_for_c(const LinkInput *input)
{
    const Program *program = input->program;
    Map *taken = map_new_by_text();
    Map *standard = standard_claims();
    name_functions(program, taken, standard);
    Map *listed = map_new();
    FOR_EACH (SourceFile, file, program->files)
        FOR_EACH (Var, global, file->globals)
            map_add(listed, global);
    FOR_EACH (Var, global, program->globals) {
        bool is_shared = !global->enclosing && (global->block || (global->module && global->module->file));
        if (is_shared && !global->block)
            name_global(input, global, taken, standard);
        if (is_shared && !map_has(listed, global)) {
            global->file = global->file ? global->file : list_at(program->files, 0);
            list_add(global->file->globals, global);
        }
    }
}

List *link_fortran_as_c(const LinkInput *input)
{
    name_for_c(input);
    make_shadow_blocks(input);
    LinkInput widened = with_copies(input, find_setters(input), input->naming.copy, map_new());
    Mentions used = mentions_from(widened.functions, NULL, NULL);
    if (report_unreadable(used.functions, input->diags))
        return NULL;
    /* No original is there to be called. */
    FOR_EACH (Function, function, input->program->functions)
        function->is_private |= function->body != NULL;
    List *units = link_units(&widened);
    FOR_EACH (Var, global, units ? used.globals : NULL)
        if (!global->is_private && !global->is_linear && global->file)
            list_add_once(((Unit *)list_at(units, 0))->globals, global);
    FOR_EACH (Var, global, used.globals)
        if (global->block && !global->is_linear && !global->block->label)
            global->block->label =
                arena_format("%s_diff_", *global->block->name ? global->block->name : "blank");
    return units;
}

void define_structures(const List *units)
{
    Structures *structures = structures_new();
    Map *defined = map_new();
    FOR_EACH (Unit, unit, units) {
        FOR_EACH (Function, function, unit->functions)
            block_walk(function->body, use_structure, structures);
        List *globals = list_new();
        FOR_EACH (Var, global, unit->globals)
            if (!global->block || map_add(defined, global->block))
                list_add(globals, global->block ? structure_of(structures, global->block) : global);
        unit->globals = globals;
    }
}
