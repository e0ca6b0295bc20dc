/* A global is varied everywhere once any assignment gives it a varied value. A persistent variable becomes a
 * global with a name of its own, since its routine may be inlined in several places. */
#include "dynamic/specialise/specialiser.h"

#include "front/matlab/names.h"

static const char *storage_name(const Routine *routine, const Stmt *declaration)
{
    const char *name = declaration->target->var->name;
    if (g_str_equal(declaration->name, "global"))
        return name;
    return arena_format("kept_%.24s_%.24s_%s", name, routine->name, file_tag(routine->file));
}

static bool rename_persistent(Expr **slot, Routine *scope, void *renamed)
{
    const Var *var = (*slot)->kind == EXPR_VAR ? (*slot)->var : NULL;
    if (var && map_has(renamed, var->name) && list_index(scope->parameters, var) < 0)
        *slot = expr_var(map_get(renamed, var->name));
    return true;
}

void share_persistents(Routine *copy, const Routine *source)
{
    Map *renamed = map_new_by_text();
    FOR_EACH_STMT (stmt, copy->body) {
        if (stmt->kind != STMT_DECLARE || g_strcmp0(stmt->name, "persistent") != 0)
            continue;
        map_put(renamed, stmt->target->var->name, var_new(storage_name(source, stmt), &type_dynamic));
        stmt->name = "global";
    }
    walk_scoped(copy->body, copy, rename_persistent, renamed);
}

Var *global_named(Specialiser *s, const char *name)
{
    if (!map_has(s->globals, name)) {
        Var *global = var_new(name, &type_dynamic);
        global->kind = VAR_GLOBAL;
        global->is_mutable = true;
        map_put(s->globals, name, global);
    }
    return map_get(s->globals, name);
}

static bool is_not_constant(const Expr *expr, const void *unused)
{
    (void)unused;
    return expr->kind == EXPR_VAR || (expr_is_op(expr, OP_APPLY) &&
                                      (!find_builtin(expr->name) || builtin_has(expr->name, HAS_EFFECTS)));
}

void declare_global(Specialiser *s, const Stmt *declaration)
{
    const Routine *routine = s->frame->routine;
    const Var *var = declaration->target->var;
    set_item(s->frame->globals, var->number, global_named(s, storage_name(routine, declaration)));
    if (g_str_equal(declaration->name, "global") || routine->file->origin != ORIGIN_USER)
        return;
    FOR_EACH_STMT (stmt, routine->body)
        FOR_EACH_OF (Expr, chain, stmt->kind == STMT_ASSIGN ? target_chains(stmt->target) : NULL)
            s->program->has_private_state |=
                chain_root(chain)->var == var && expr_any(stmt->value, is_not_constant, NULL);
}

bool is_active_global(const Specialiser *s, const Var *global)
{
    return list_has_text(s->findings->active_globals, global->name);
}

Expr *read_global(Specialiser *s, Var *global)
{
    bool is_active = is_active_global(s, global);
    return let(s, expr_var(global), kind_unknown(is_active), is_active ? step_new(STEP_READ_GLOBAL) : NULL);
}

void write_global(Specialiser *s, Var *global, Expr *value)
{
    if (is_varied(value) && !is_active_global(s, global)) {
        if (s->job->outer_globals) {
            refuse_results(
                s, NULL, 0,
                arena_format(
                    "cannot differentiate through '%s': it is set in a call that is known only at run time",
                    global->name),
                "return the value instead of keeping it in a global or persistent variable");
            return;
        }
        list_add(s->findings->active_globals, global->name);
        s->must_restart = true;
    }
    Stmt *stmt = emit_assign(&s->at, expr_var(global), value);
    stmt->is_guarded = true;
    stmt->step = is_active_global(s, global) ? step_new(STEP_WRITE_GLOBAL) : NULL;
}

bool reaches_active_global(Specialiser *s, Routine *routine)
{
    if (!list_length(s->findings->active_globals) || (routine->file && routine->file->origin == ORIGIN_RULES))
        return false;
    if (map_has(s->reaches, routine))
        return map_get(s->reaches, routine) != NULL;
    bool reaches = false;
    FOR_EACH_OF (Routine, reached, call_tree(s->path, routine, NULL))
        FOR_EACH_STMT (stmt, reached->body)
            reaches |= stmt->kind == STMT_DECLARE &&
                       list_has_text(s->findings->active_globals, storage_name(reached, stmt));
    map_put(s->reaches, routine, reaches ? routine : NULL);
    return reaches;
}
