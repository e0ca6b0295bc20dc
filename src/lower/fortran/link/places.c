/* Finds a home for each function, variable and type that is printed from the IR. */
#include "lower/fortran/link/linker.h"
#include "lower/languages/blocks.h"

static Addition *add(Linker *linker, const void *thing, Addition addition)
{
    Addition *added = arena_copy(&addition, sizeof addition);
    map_put(linker->additions, thing, added);
    return added;
}

static void move_in(Linker *linker, Addition *addition)
{
    list_add(addition->home->additions, addition);
    if (addition->home->passage)
        copy_passage(linker, addition->home->passage, COPY_FOR_MODULES);
}

static void refuse_need(const Linker *linker, Span span, const char *name, const Need *need)
{
    diag_error(linker->input->diags, span,
               "the derivative of '%s' needs '%s', which it cannot reach from there", name, need->name);
    diag_help(linker->input->diags, "move '%s' into a module that '%s' uses", need->name, name);
}

/* Where the user of something must have sight of; NULL if any place will do. */
static Home *required_home(const Need *need)
{
    const Addition *addition = need->addition;
    if (!addition)
        return need->home;
    if (addition->function)
        return addition->home->passage ? addition->home->root : NULL;
    return addition->global && addition->global->block ? NULL : addition->home;
}

static void meet_needs(Linker *linker, Home *home, const List *needs, Span span, const char *name)
{
    g_assert(home);
    FOR_EACH (Need, need, needs) {
        Home *required = required_home(need);
        if (need->addition)
            need->addition->is_shared |= need->addition->home != home;
        if (required && !home_follow(home, required)) {
            refuse_need(linker, span, name, need);
        } else if (required && need->is_restricted && required->root != home->root) {
            required->is_open = true;
            copy_passage(linker, required->passage, COPY_FOR_MODULES);
        }
    }
}

static Need *need_of(Addition *addition, const char *name)
{
    return NEW(Need, NULL, addition, addition->access == ACCESS_PRIVATE, name);
}

static List *place_mentions(Linker *linker, Survey survey, Home *user, bool is_definition);

static void use_replica(Expr **slot, void *replicas)
{
    const Expr *expr = *slot;
    if (expr->kind == EXPR_VAR && expr->var->kind == VAR_GLOBAL && map_has(replicas, expr->var))
        expr_own(slot)->var = map_get(replicas, expr->var);
    if (expr->kind == EXPR_FUNCTION && map_has(replicas, expr->function))
        expr_own(slot)->function = map_get(replicas, expr->function);
}

static Addition *place_definition(Linker *linker, const void *thing, Addition definition, Span span,
                                  const char *name)
{
    Addition *addition = add(linker, thing, definition);
    Home *home = addition->home;
    meet_needs(linker, home, place_mentions(linker, survey_definition(linker, addition), home, true), span,
               name);
    if (addition->global)
        expr_walk(&addition->global->initial, use_replica, home->replicas);
    move_in(linker, addition);
    return addition;
}

static Access access_like(bool is_private)
{
    return is_private ? ACCESS_PRIVATE : ACCESS_PUBLIC;
}

static bool holds_records(const Record *record)
{
    FOR_EACH (Field, field, record->fields) {
        const Type *type = type_innermost(field->type);
        if ((type_is_pointer(type) ? type->element : type)->record)
            return true;
    }
    return false;
}

static Addition *place_record(Linker *linker, Record *record, Home *user)
{
    if (map_has(linker->additions, record))
        return map_get(linker->additions, record);
    Home *module = record->module ? home_of(linker, record->module) : NULL;
    bool is_shadow = module && !map_has(linker->records, record);
    /* Out of its submodule, a shadow type can serve for a variable that a head sets to zero. */
    if (module && !holds_records(record))
        module = module->root;
    return place_definition(
        linker, record,
        (Addition){.record = record,
                   .home = is_shadow      ? module
                           : linker->pool ? linker->pool
                                          : (module ? module : user)->root,
                   .access = is_shadow ? access_like(record->is_private) : ACCESS_AS_NEEDED},
        record->span, record->name);
}

static Home *home_of_function(const Linker *linker, const Function *function, Home *user)
{
    const Function *origin = function_origin(function);
    const Passage *passage =
        map_has(linker->passages, origin) || origin->host ? passage_around(linker, origin) : NULL;
    Home *home = passage ? home_of_passage(linker, passage) : home_of(linker, function->module);
    home = home ? home : home_of(linker, function->file);
    return home ? home : user;
}

static bool suits_common(const Var *global)
{
    const Type *type = type_innermost(global->type);
    return !type_is_owner(type) && (type_is_pointer(type) ? type->element : type)->kind != TYPE_RECORD;
}

/* A file's own module would have to be compiled before its users, but a COMMON block needs no order. */
static void share_through_common(Linker *linker, Addition *addition, Home *user)
{
    Var *global = addition->global;
    if (addition->home->passage || global->block || home_sees(user, addition->home) || !suits_common(global))
        return;
    global->block = NEW(SharedBlock, .members = list_of(global));
    move_in(linker, add(linker, global->block, (Addition){.block = global->block, .home = addition->home}));
}

static Addition *place_variable_of_state(Linker *linker, Var *global, Home *user)
{
    const Shadows *shadows = global->is_linear ? shadows_holding(linker->input->shadows, global) : NULL;
    const Var *primal = shadows ? shadow_primal(shadows, global) : global;
    Home *module = primal->enclosing ? NULL : home_of(linker, primal->module);
    Home *home = linker->pool ? linker->pool : module;
    if (!home)
        home = primal->enclosing ? home_of_function(linker, primal->enclosing, user) : user;
    if (primal != global && primal->label)
        global->label = shadow_name(shadows, primal->label);
    global->enclosing = primal->enclosing;
    return place_definition(
        linker, global,
        (Addition){.global = global,
                   .home = home->root,
                   .access =
                       module ? access_like(primal->is_private || module->root != module) : ACCESS_AS_NEEDED},
        primal->span, primal->name);
}

/* The text has no name for the whole, so it gets one. */
static Addition *place_overlay(Linker *linker, Var *global, const char *start)
{
    if (type_has_union(global->type)) {
        diag_error(linker->input->diags, global->span,
                   "the derivatives use '%s', which a module overlays with another type", global->name);
        diag_help(linker->input->diags, "put the variables of this EQUIVALENCE in a COMMON block");
    }
    global->initial = NULL;
    global->is_overlay = true;
    global->is_target = false;
    return place_definition(linker, global,
                            (Addition){.global = global,
                                       .home = home_of(linker, global->module),
                                       .overlaid = start,
                                       .access = ACCESS_AS_NEEDED},
                            global->span, global->name);
}

/* What never changes is repeated in each home that uses it. */
static Addition *place_global(Linker *linker, Var *global, Home *user)
{
    if (map_has(linker->additions, global))
        return map_get(linker->additions, global);
    if (overlay_start(linker, global))
        return place_overlay(linker, global, overlay_start(linker, global));
    bool is_constant =
        global->enclosing ? !map_has(linker->state.changing, global) : type_is_const(global->type);
    if (global->is_linear || linker->pool || !is_constant)
        return place_variable_of_state(linker, global, user);
    if (!map_has(user->replicas, global)) {
        Var *replica = arena_copy(global, sizeof *global);
        replica->initial = expr_copy(global->initial);
        map_put(user->replicas, global, replica);
        place_definition(linker, replica,
                         (Addition){.global = replica, .home = user, .access = ACCESS_AS_NEEDED},
                         global->span, global->name);
    }
    return map_get(linker->additions, map_get(user->replicas, global));
}

static Addition *place_at(Linker *linker, Function *function, Home *wish);

static bool is_mention_of(const Expr *node, const void *function)
{
    return node->kind == EXPR_FUNCTION && function_origin(node->function) == function;
}

static bool takes_address(const Function *user, const Function *function)
{
    FOR_EACH_STMT (stmt, user->body)
        FOR_EACH_EXPR (expr, stmt)
            if (!(stmt_callee(stmt) && expr == stmt->value) && expr_any(expr, is_mention_of, function))
                return true;
    return false;
}

static bool is_passed_around(const Function *function)
{
    const Function *host = function->host;
    FOR_EACH (Function, user, host ? host->file->functions : NULL)
        if ((user == host || user->host == host) && takes_address(user, function))
            return true;
    return false;
}

static Function *replica_of(const Function *function)
{
    Function *replica = function_copy(function);
    replica->name =
        function->host ? arena_format("%s_%s", function->host->name, function->name) : function->name;
    replica->is_private = true;
    return replica;
}

/* A passive helper is repeated too, unless its address is what derivatives know it by. */
static Addition *place_callee(Linker *linker, Function *function, Home *user)
{
    if (function->origin)
        return place_function(linker, function, user);
    if (!map_has(user->replicas, function)) {
        Function *replica = map_get(linker->sole_replicas, function);
        bool is_new = !replica;
        replica = is_new ? replica_of(function) : replica;
        map_put(user->replicas, function, replica);
        if (is_new && is_passed_around(function)) {
            map_put(linker->sole_replicas, function, replica);
            place_function(linker, replica, user);
        } else if (is_new) {
            place_at(linker, replica, user);
        }
    }
    return map_get(linker->additions, map_get(user->replicas, function));
}

static List *place_mentions(Linker *linker, Survey survey, Home *user, bool is_definition)
{
    FOR_EACH (Record, record, survey.records) {
        /* Each procedure can declare these for itself. */
        bool is_local = (record->is_sequence || record->is_interoperable || record->is_union) &&
                        !record->module && !linker->pool;
        if (!is_local || is_definition || map_has(linker->additions, record))
            list_add(survey.needs, need_of(place_record(linker, record, user), record->name));
    }
    FOR_EACH (Var, global, survey.globals) {
        Addition *addition = place_global(linker, global, user);
        share_through_common(linker, addition, user);
        list_add(survey.needs, need_of(addition, global->name));
    }
    FOR_EACH (Function, function, survey.functions)
        list_add(survey.needs,
                 need_of(place_callee(linker, function, user), function_origin(function)->name));
    return survey.needs;
}

static bool suits(Home *home, const List *needs, bool may_add_order)
{
    FOR_EACH (Need, need, needs) {
        const Home *required = required_home(need);
        if (required && !home_sees(home, required) && !(may_add_order && home_can_follow(home, required)))
            return false;
    }
    return true;
}

static Home *suitable_file(const Linker *linker, const Home *wish, const List *needs, bool may_add_order)
{
    if (suits(wish->file, needs, may_add_order))
        return wish->file;
    FOR_EACH (Home, file, linker->files)
        if (suits(file, needs, may_add_order))
            return file;
    return NULL;
}

/* Something that users call stays where they expect it, even at the price of a new order between files. Any
 * other function first looks for a file that already comes late enough, and is external there. */
static Home *choose_home(const Linker *linker, Home *wish, const List *needs, bool is_expected)
{
    if (suits(wish, needs, is_expected))
        return wish;
    Home *file = suitable_file(linker, wish, needs, false);
    if (!file && !suits(wish, needs, true))
        file = suitable_file(linker, wish, needs, true);
    return file ? file : wish;
}

static Access access_of(const Linker *linker, const Function *function, const Home *wish)
{
    const Function *origin = function_origin(function);
    if (list_has(linker->input->heads, function))
        return ACCESS_PUBLIC;
    if (!wish->passage || !map_has(linker->passages, origin))
        return function->is_private ? ACCESS_AS_NEEDED : ACCESS_PUBLIC;
    const Passage *module = wish->root->passage;
    if (!map_has(module->declared, origin->name))
        return ACCESS_AS_NEEDED;
    if (map_has(module->restricted, origin->name))
        return ACCESS_PRIVATE;
    return function->is_private ? ACCESS_AS_NEEDED : ACCESS_PUBLIC;
}

static Addition *place_at(Linker *linker, Function *function, Home *wish)
{
    bool is_beside_text = map_has(linker->passages, function) && is_unnamed(linker, function);
    Addition *addition = add(linker, function,
                             (Addition){function, .home = wish, .access = access_of(linker, function, wish),
                                        .is_original = !function->origin && !is_beside_text});
    bool is_expected = addition->is_original || list_has(linker->input->heads, function);
    const List *needs = place_mentions(linker, survey_function(linker, function), wish, false);
    block_walk(map_size(wish->replicas) ? function->body : NULL, use_replica, wish->replicas);
    FOR_EACH (Var, parameter, function->parameters)
        for (int i = 0; i < list_length(parameter->shape); i++)
            expr_walk((Expr **)&parameter->shape->pdata[i], use_replica, wish->replicas);
    addition->home = choose_home(linker, wish, needs, is_expected);
    /* One that is being placed further up may have taken it to be near. */
    addition->is_shared |= addition->home != wish || (is_expected && wish->root != wish);
    if (addition->home != wish && is_expected && wish->passage) {
        addition->announcer = wish->root;
        list_add(wish->root->additions, addition);
        copy_passage(linker, wish->passage, COPY_FOR_MODULES);
    }
    meet_needs(linker, addition->home, needs, function->span, function_origin(function)->name);
    list_add(linker->functions, function);
    move_in(linker, addition);
    return addition;
}

Addition *place_function(Linker *linker, Function *function, Home *user)
{
    Addition *known = map_get(linker->additions, function);
    return known ? known : place_at(linker, function, home_of_function(linker, function, user));
}

/* The caller sets and reads the derivatives of globals, even where the code turns out not to. */
void place_shadows(Linker *linker)
{
    make_shadow_blocks(linker->input);
    FOR_EACH (Var, global, linker->input->program->globals) {
        Home *module = global->enclosing || global->block ? NULL : home_of(linker, global->module);
        module = global->is_private || module ? module : linker->pool;
        const List *shadows = module ? shadow_variables(linker->input->shadows, global) : NULL;
        FOR_EACH (Var, shadow, shadows)
            place_global(linker, shadow, module);
    }
}
