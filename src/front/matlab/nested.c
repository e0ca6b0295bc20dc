/* Makes nested functions independent of their parents' variables.
 *
 *     function y = f(x)                 function y = f(x)
 *       a = 2 * x;                        a_of_f = 2 * x;
 *       y = g(3);                         y = g(a_of_f, 3);
 *       function r = g(k)                 function r = g(a_of_f, k)
 *         r = k * a;                        r = k * a_of_f;
 *
 * Works on names before they are resolved.
 */
#include "front/matlab/names.h"

typedef struct {
    Routine *owner;
    const char *name, *unique;
    List *sharers; /* the nested routines that mention it */
    bool is_global;
} Shared;

static bool is_within(const Routine *routine, const Routine *ancestor)
{
    while (routine && routine != ancestor)
        routine = routine->parent;
    return routine != NULL;
}

static bool declares(const Routine *routine, const char *name)
{
    const Var *var = map_get(routine->by_name, name);
    return var && (list_has(routine->parameters, var) || list_has(routine->results, var));
}

static bool is_free(const Routine *scope, const char *name)
{
    return scope->name || (!declares(scope, name) && is_free(scope->parent, name));
}

static bool note_name(Expr **slot, Routine *scope, void *names)
{
    const char *name = (*slot)->kind == EXPR_VAR      ? (*slot)->var->name
                       : expr_is_op(*slot, OP_HANDLE) ? (*slot)->name
                                                      : NULL;
    if (name && is_free(scope, name) && !list_has_text(names, name))
        list_add(names, name);
    return true;
}

static List *names_in(Routine *routine)
{
    static const char owner;
    Map *known = map_cache(&owner);
    if (!map_has(known, routine))
        walk_scoped(routine->body, routine, note_name, map_list(known, routine));
    return map_get(known, routine);
}

/* The outermost routine whose variable of this name is also this one's. */
static Routine *owner_of(Routine *routine, const char *name)
{
    Routine *owner = routine;
    for (Routine *outer = routine->parent; outer && !declares(owner, name); outer = outer->parent)
        if (declares(outer, name) || list_has_text(names_in(outer), name))
            owner = outer;
    return owner;
}

static Routine *nested_named(const MatlabFile *file, const Routine *scope, const char *name)
{
    FOR_EACH (Routine, routine, file->routines)
        if (routine->parent && g_str_equal(routine->name, name) && is_within(scope, routine->parent))
            return routine;
    return NULL;
}

static bool note_handle(Expr **slot, Routine *scope, void *has_handle)
{
    const Expr *expr = *slot;
    const char *name = expr_is_op(expr, OP_HANDLE)              ? expr->name
                       : expr->kind == EXPR_VAR && !scope->name ? expr->var->name
                                                                : "";
    *(bool *)has_handle |= nested_named(scope->file, scope, name) != NULL;
    return true;
}

/* A handle holds a copy, which an assignment would leave behind. */
static bool changes_after_handle(const Shared *shared)
{
    bool has_handle = false;
    FOR_EACH (Routine, routine, shared->owner->file->routines)
        if (routine != shared->owner && is_within(routine, shared->owner) && list_length(routine->results))
            FOR_EACH_STMT (stmt, routine->body)
                if (stmt->target && stmt->value &&
                    (expr_is_op(stmt->value, OP_HANDLE) || expr_is_op(stmt->value, OP_LAMBDA)))
                    walk_scoped(list_of(stmt), routine, note_handle, &has_handle);
    FOR_EACH (Stmt, outer, shared->owner->body) {
        walk_scoped(list_of(outer), shared->owner, note_handle, &has_handle);
        FOR_EACH_STMT (stmt, list_of(outer))
            FOR_EACH_OF (Expr, chain, target_chains(stmt->target))
                if (has_handle && g_str_equal(chain_root(chain)->var->name, shared->name))
                    return true;
    }
    return false;
}

static List *find_shared(const MatlabFile *file)
{
    List *all = list_new();
    Map *by_unique = map_new_by_text();
    FOR_EACH (Routine, routine, file->routines) {
        FOR_EACH_OF (const char, name, routine->parent ? names_in(routine) : NULL) {
            Routine *owner = owner_of(routine, name);
            const char *unique = arena_format("%s_of_%s", name, owner->name);
            if (owner == routine)
                continue;
            if (!map_has(by_unique, unique)) {
                list_add(all, NEW(Shared, owner, name, unique, list_new()));
                map_put(by_unique, unique, list_last(all));
            }
            Shared *shared = map_get(by_unique, unique);
            list_add(shared->sharers, routine);
            shared->is_global |= map_has(routine->assigned, name);
        }
    }
    FOR_EACH_REVERSED (Shared, shared, all) {
        if (!shared->is_global && !map_has(shared->owner->assigned, shared->name))
            list_remove_at(all, shared_index);
        shared->is_global = shared->is_global || changes_after_handle(shared);
        if (shared->is_global)
            shared->unique = arena_format("%s_%s", shared->unique, file_tag(file));
    }
    return all;
}

static bool rename_shared(Expr **slot, Routine *scope, void *context)
{
    const Shared *shared = context;
    if ((*slot)->kind == EXPR_VAR && g_str_equal((*slot)->var->name, shared->name) &&
        is_free(scope, shared->name))
        *slot = expr_var(routine_variable(scope, shared->unique));
    return true;
}

static bool copy_before_return(Builder *at, Stmt *stmt, void *copy)
{
    if (stmt->kind == STMT_RETURN)
        list_add_all(at->block, block_copy(copy, map_new()));
    return false;
}

/* The owner's parameter or result keeps the old name. Since it is passed on, the new one must have a value.
 */
static void connect_owner(const Shared *shared, Builder *prologue)
{
    Routine *owner = shared->owner;
    Var *old = routine_variable(owner, shared->name), *new = routine_variable(owner, shared->unique);
    emit_assign(prologue, expr_var(new), expr_blank());
    if (list_has(owner->parameters, old)) {
        Expr *is_given = APPLY("exist", expr_text(shared->name), expr_text("var"));
        Builder given = inside(emit_if(prologue, is_given));
        emit_assign(&given, expr_var(new), expr_var(old));
    }
    if (list_has(owner->results, old)) {
        Builder epilogue = {list_new(), owner->span};
        emit_assign(&epilogue, expr_var(old), expr_var(new));
        block_rewrite(owner->body, copy_before_return, epilogue.block);
        list_add_all(owner->body, epilogue.block);
    }
}

/* False if the routine has it already. */
static bool capture(Routine *routine, const char *unique, const char *name)
{
    Var *var = routine_variable(routine, unique);
    var->comment = name;
    map_add(routine->assigned, unique);
    return list_add_once(routine->captured, var);
}

static bool declares_global(const Routine *routine, const char *name)
{
    FOR_EACH_STMT (stmt, routine->body)
        if (stmt->kind == STMT_DECLARE && g_str_equal(stmt->target->var->name, name))
            return true;
    return false;
}

static void separate(Shared *shared)
{
    bool was_global = declares_global(shared->owner, shared->name);
    shared->unique = was_global ? shared->name : shared->unique;
    shared->is_global |= was_global;
    List *routines = list_of(shared->owner);
    list_add_all(routines, shared->sharers);
    FOR_EACH (Routine, routine, routines) {
        walk_scoped(routine->body, routine, rename_shared, shared);
        map_add(routine->assigned, shared->unique);
        Builder prologue = {list_new(), routine->span};
        if (shared->is_global) {
            Stmt *declaration = emit(&prologue, STMT_DECLARE);
            declaration->name = "global";
            declaration->target = expr_var(routine_variable(routine, shared->unique));
            declaration->target->var->comment = was_global ? NULL : shared->name;
        }
        if (routine == shared->owner && !was_global)
            connect_owner(shared, &prologue);
        else if (!shared->is_global)
            capture(routine, shared->unique, shared->name);
        list_add_all(prologue.block, routine->body);
        routine->body = prologue.block;
    }
    shared->owner->shares_state |= shared->is_global && !was_global;
}

/* A routine must also have what the nested ones that it calls need. */
static void capture_for_callees(const MatlabFile *file)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (Routine, routine, file->routines) {
            FOR_EACH_OF (const char, name, routine->parent ? names_in(routine) : NULL) {
                const Routine *callee = nested_named(file, routine, name);
                FOR_EACH (Var, var, callee ? callee->captured : NULL)
                    if (!map_has(routine->assigned, var->name))
                        has_grown |= capture(routine, var->name, var->comment);
            }
        }
    }
}

static Expr *call_with_captured(Routine *scope, const Routine *callee, const List *arguments)
{
    List *all = list_new();
    FOR_EACH (Var, var, callee->captured)
        list_add(all, expr_var(routine_variable(scope, var->name)));
    list_add_all(all, arguments);
    return expr_named(OP_APPLY, callee->name, all);
}

static Expr *handle_with_captured(Routine *scope, const Routine *callee)
{
    Routine *lambda = routine_new(NULL, callee->span);
    lambda->parent = scope;
    lambda->file = scope->file;
    Var *rest = routine_variable(lambda, "varargin");
    list_add(lambda->parameters, rest);
    map_add(lambda->assigned, rest->name);
    lambda->expression = call_with_captured(lambda, callee, list_of(expr_contents(expr_var(rest))));
    Expr *handle = expr_node(OP_LAMBDA, NULL);
    handle->routine = lambda;
    return handle;
}

static bool pass_captured(Expr **slot, Routine *scope, void *unused)
{
    (void)unused;
    const Expr *expr = *slot;
    const Expr *named = expr_is_op(expr, OP_INDEX) ? expr->operands[0] : expr;
    const char *name = named->kind == EXPR_VAR       ? named->var->name
                       : expr_is_op(expr, OP_HANDLE) ? expr->name
                                                     : "";
    if (named == expr && scope->name && list_length(scope->captured) && g_str_equal(name, "nargin")) {
        *slot = APPLY("minus", expr, expr_constant(list_length(scope->captured)));
        return false;
    }
    const Routine *callee = map_has(scope->assigned, name) ? NULL : nested_named(scope->file, scope, name);
    if (callee && list_length(callee->captured))
        *slot = expr_is_op(expr, OP_HANDLE) ? handle_with_captured(scope, callee)
                                            : call_with_captured(scope, callee, expr_operands(expr, 1));
    return true;
}

void lift_nested(MatlabFile *file)
{
    const List *all = find_shared(file);
    if (!list_length(all))
        return;
    FOR_EACH (Shared, shared, all)
        separate(shared);
    capture_for_callees(file);
    FOR_EACH (Routine, routine, file->routines) {
        walk_scoped(routine->body, routine, pass_captured, NULL);
        FOR_EACH_REVERSED (Var, var, routine->captured)
            list_insert(routine->parameters, 0, var);
    }
}
