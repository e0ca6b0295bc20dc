#include "lower/link.h"

#include "analysis/state.h"
#include "lower/ownership.h"
#include "lower/tables.h"

typedef struct {
    const LinkInput *input;
    Ownership state;
    Map *addressed; /* the set of functions that are not only called */
    Map *replaced;  /* file to the global that forces it, or to NULL if -context does */
    Map *copies;    /* function or global to what the output uses in its place */
    Map *homes;     /* function or global to the file that must hold its one definition */
    Map *units;     /* file to Unit */
    List *order;    /* of Unit */
    Map *defined;   /* Unit to the set of what it defines */
    Map *names;     /* the set of linkable names */
    Tables *tables;
} Linker;

static bool has_private_address(const Expr *node, const void *unused)
{
    (void)unused;
    return (node->kind == EXPR_FUNCTION && node->function->is_private) ||
           (node->kind == EXPR_VAR && node->var->is_private && !type_is_const(node->var->type));
}

/* The original's table would lead to the original's private functions and variables, not to the output's. */
static bool is_tied_to_file(const Var *global)
{
    return global->file && !global->is_linear && !is_shared_table(global) && !global->qualified_name &&
           (global->is_private || expr_any(global->initial, has_private_address, NULL));
}

static bool is_linkable(const Function *function)
{
    return !function->is_private;
}

static Unit *unit_for(const Linker *linker, SourceFile *file)
{
    SourceFile *key = linker->input->single_name ? list_at(linker->input->program->files, 0) : file;
    if (!map_has(linker->units, key)) {
        Unit *unit =
            NEW(Unit, .source = key, .prologue = list_new(), .globals = list_new(), .functions = list_new());
        map_put(linker->units, key, unit);
        map_put(linker->defined, unit, map_new());
        list_add(linker->order, unit);
    }
    return map_get(linker->units, key);
}

static void add_prologue(const Unit *unit, const SourceFile *file)
{
    FOR_EACH (const char, line, file ? file->prologue : NULL)
        if (!list_has_text(unit->prologue, line))
            list_add(unit->prologue, line);
}

static const char *unique_name(const Linker *linker, const char *wish)
{
    const char *name = wish;
    for (int number = 0; !map_add(linker->names, name); number++)
        name = arena_format("%s%d", wish, number);
    return name;
}

typedef struct {
    const Linker *linker;
    Unit *unit;
} User;

static void use_mention(Expr **slot, void *context);

/* Finds the unit that is to define something, if it has not yet. What has an identity is defined once, in its
 * own file's unit, and made linkable if another needs it; anything else is repeated in each unit that uses
 * it. */
static Unit *claim(const User *user, const void *thing, SourceFile *home, bool *is_private, const char **name)
{
    const Linker *linker = user->linker;
    Unit *unit = home ? unit_for(linker, home) : user->unit;
    if (unit != user->unit && *is_private) {
        *is_private = false;
        *name = unique_name(linker,
                            is_named_by(linker->input->naming.copy, *name) || !map_has(linker->homes, thing)
                                ? name_in_output(linker->input, *name)
                                : *name);
    }
    return map_add(map_get(linker->defined, unit), thing) ? unit : NULL;
}

/* A split output has a file named after a source only to replace it. */
static SourceFile *home_for(const User *user, SourceFile *file)
{
    return user->linker->input->is_split && !map_has(user->linker->replaced, file) ? user->unit->source
                                                                                   : file;
}

static Var *use_global(const User *user, Var *global)
{
    const Linker *linker = user->linker;
    Shadows *shadows = global->is_linear ? shadows_holding(linker->input->shadows, global) : NULL;
    const Var *primal = shadows ? shadow_primal(shadows, global) : NULL;
    bool is_replaced = map_has(linker->replaced, global->file);
    if (primal ? type_bytes(global->type) == 0 : !is_tied_to_file(global) && !is_replaced)
        return global;
    if (!map_has(linker->copies, global)) {
        Var *copy = primal ? global : arena_copy(global, sizeof *global);
        copy->initial =
            primal && primal->initial && !global->initial && type_contains(global->type, type_is_data_pointer)
                ? shadow_initial(shadows, primal->initial)
                : expr_copy(global->initial);
        bool stays = global->file && (!primal || global->is_private || map_has(linker->units, global->file));
        copy->is_private |= primal ? linker->input->hides_shadows : !is_replaced;
        copy->label = is_replaced ? copy->label : NULL;
        copy->file = stays ? home_for(user, global->file) : user->unit->source;
        map_put(linker->copies, global, copy);
        map_put(linker->copies, copy, copy);
    }
    Var *copy = map_get(linker->copies, global);
    bool has_identity =
        primal || is_replaced || map_has(linker->state.changing, global) || map_has(linker->homes, copy);
    if (has_identity && !primal)
        map_put(linker->homes, copy, NULL);
    Unit *unit = claim(user, copy, has_identity ? copy->file : NULL, &copy->is_private, &copy->name);
    copy->enclosing = copy->is_private ? copy->enclosing : NULL;
    if (unit) {
        add_prologue(unit, global->file);
        expr_walk(&copy->initial, use_mention, &(User){linker, unit});
        list_add(unit->globals, copy);
    }
    return copy;
}

static void define_function(const Linker *linker, Unit *unit, Function *function)
{
    add_prologue(unit, function->file);
    block_walk(function->body, use_mention, &(User){linker, unit});
    list_add(unit->functions, function);
}

static Function *use_function(const User *user, Function *function)
{
    const Linker *linker = user->linker;
    if (!function->body || function->is_library ||
        (map_get(linker->copies, function) == function && !function->origin &&
         !map_has(linker->replaced, function->file)))
        return function;
    if (!function->origin &&
        (!map_has(linker->copies, function) || map_get(linker->copies, function) == function)) {
        Function *copy = function_copy(function);
        bool is_replaced = map_has(linker->replaced, function->file);
        copy->name = is_replaced || function->is_private
                         ? function->name
                         : named_by(linker->input->naming.copy, function->name);
        copy->is_private |= !is_replaced;
        copy->label = is_replaced ? function->label : NULL;
        if (is_replaced || map_has(linker->addressed, function) || map_has(linker->state.dependent, function))
            map_put(linker->homes, copy, home_for(user, function->file));
        map_put(linker->copies, function, copy);
    }
    Function *copy = function->origin ? function : map_get(linker->copies, function);
    Unit *unit = claim(user, copy, map_get(linker->homes, copy), &copy->is_private, &copy->name);
    if (unit)
        define_function(linker, unit, copy);
    return copy;
}

static void use_mention(Expr **slot, void *context)
{
    Expr *expr = *slot;
    if (expr->kind == EXPR_VAR && expr->var->kind == VAR_GLOBAL)
        expr->var = use_global(context, expr->var);
    if (expr->kind == EXPR_FUNCTION)
        expr->function = use_function(context, expr->function);
    const User *user = context;
    compare_with_original(user->linker->tables, user->unit, slot);
}

static void count_function(Expr **slot, void *counts)
{
    if ((*slot)->kind == EXPR_FUNCTION)
        map_count(counts, (*slot)->function, 1);
}

/* A function whose address is used must be one function. If it is linkable, it stays the original, whose
 * address the head's caller may pass in. */
static void find_addressed(const Linker *linker)
{
    Mentions used = mentions_from(linker->input->functions, NULL, NULL);
    Map *counts = map_new();
    FOR_EACH (Function, function, used.functions)
        FOR_EACH_STMT (stmt, function->body) {
            stmt_walk_unshared(stmt, count_function, counts);
            if (stmt_callee(stmt))
                map_count(counts, stmt_callee(stmt), -1);
        }
    FOR_EACH (Var, global, used.globals) {
        expr_walk(&global->initial, count_function, counts);
        if (is_shared_table(global) && !map_has(linker->replaced, global->file))
            tables_add(linker->tables, global);
    }
    FOR_EACH (Function, function, used.functions) {
        if (map_count(counts, function, 0) == 0)
            continue;
        map_add(linker->addressed, function);
        if (!function->is_private && !map_has(linker->state.dependent, function))
            map_put(linker->copies, function, function);
    }
}

static void replace_file(const Linker *linker, SourceFile *file, const Var *state)
{
    Diagnostics *diags = linker->input->diags;
    User user = {linker, unit_for(linker, file)};
    const char *name = arena_adopt(g_path_get_basename(file->path), g_free);
    if (file->is_cxx && state) {
        list_add(linker->input->stale, state);
        diag_error(diags, state->span,
                   "'%s' is private to this file and is set outside the head, so a copy of it would be stale",
                   state->name);
        diag_help(diags, "let the output share it: declare it outside any function, and 'extern'");
        return;
    }
    FOR_EACH (Var, global, file->globals)
        if (!global->is_private)
            use_global(&user, global);
    FOR_EACH (Function, function, file->functions) {
        if (function->unreadable) {
            diag_error(diags, function->unreadable->span, "%s", function->unreadable->cause);
            diag_help(diags, "the output must replace this file, so move '%s' to another", function->name);
        } else if (!function->is_private) {
            use_function(&user, function);
        }
    }
    if (!state) {
        user.unit->comment =
            arena_format("It checks the derivatives, and replaces %s: link it in place of that file.", name);
        return;
    }
    diag_note(diags, state->span,
              "'%s' is private to this file and is set outside the head, so the output replaces %s",
              state->name, name);
    diag_help(diags, "link the output in place of %s, not beside it", name);
    user.unit->comment = arena_format(
        "%s%sThis file replaces %s, whose private variable %s it needs: link it in place of that file.",
        user.unit->comment ? user.unit->comment : "", user.unit->comment ? "\n" : "", name, state->name);
}

/* For a file of its own. A private function has none, and is repeated wherever it is called. */
static SourceFile *own_file(const Linker *linker, const Function *function)
{
    SourceFile *file = function->is_private && !list_has(linker->input->heads, function)
                           ? NULL
                           : arena_copy(function->file, sizeof *file);
    if (file)
        unit_for(linker, file)->stem = function->name;
    return file;
}

static List *public_shadows(const LinkInput *input)
{
    List *found = list_new();
    FOR_EACH (Var, global, input->hides_shadows ? NULL : input->program->globals) {
        const List *shadows = shadow_variables(input->shadows, global);
        FOR_EACH (Var, shadow, shadows)
            if (!shadow->is_private)
                list_add(found, shadow);
    }
    return found;
}

static void reserve_names(const Linker *linker)
{
    const LinkInput *input = linker->input;
    FOR_EACH (Function, function, input->program->functions)
        if (!function->is_private && (function->body || function->is_library))
            map_add(linker->names, function->name);
    FOR_EACH (Var, global, input->program->globals)
        if (!global->is_private && global->file)
            map_add(linker->names, global->name);
    FOR_EACH (Function, head, input->heads)
        head->name = unique_name(linker, head->name);
    FOR_EACH (Function, function, input->functions) {
        if (!function->is_private && !list_has(input->heads, function))
            function->name = unique_name(linker, function->name);
        SourceFile *home = input->is_split ? own_file(linker, function) : function->file;
        map_put(linker->homes, function, home);
        if (home)
            unit_for(linker, home);
    }
    const List *shadows = public_shadows(input);
    FOR_EACH (Var, shadow, shadows)
        shadow->name = unique_name(linker, shadow->name);
}

List *link_units(const LinkInput *input)
{
    Linker linker = {input,       find_ownership(input, (Visibility){is_tied_to_file, is_linkable}),
                     map_new(),   map_new(),
                     map_new(),   map_new(),
                     map_new(),   list_new(),
                     map_new(),   map_new_by_text(),
                     tables_new()};
    FOR_EACH (Function, function, linker.state.originals)
        map_put(linker.copies, function, function);
    FOR_EACH_REVERSED (Var, global, linker.state.stale)
        map_put(linker.replaced, global->file, global);
    FOR_EACH (SourceFile, file, input->callers)
        map_put(linker.replaced, file, NULL);
    find_addressed(&linker);
    reserve_names(&linker);
    FOR_EACH (SourceFile, file, input->program->files)
        if (map_has(linker.replaced, file))
            replace_file(&linker, file, map_get(linker.replaced, file));
    FOR_EACH (Function, function, input->functions)
        if (map_get(linker.homes, function))
            use_function(&(User){&linker, unit_for(&linker, map_get(linker.homes, function))}, function);
    /* The caller sets and reads the derivatives of globals, even where the code turns out not to. */
    const List *shadows = public_shadows(input);
    FOR_EACH (Var, shadow, shadows)
        use_global(&(User){&linker, list_last(linker.order)}, shadow);
    FOR_EACH (Unit, unit, linker.order) {
        const char *name = arena_adopt(g_path_get_basename(unit->source->path), g_free);
        unit->comment = arena_format("Generated by adjoin%s%s. Build it with the flags that `adjoin -cflags` "
                                     "and `adjoin -libs` print.%s%s",
                                     input->single_name ? "" : " from ", input->single_name ? "" : name,
                                     unit->comment ? "\n" : "", unit->comment ? unit->comment : "");
    }
    return input->diags->errors ? NULL : linker.order;
}
