/* A global is varied everywhere once any assignment gives it a varied value. A persistent variable becomes a
 * global with a name of its own, since its routine may be inlined in several places. */
#include "dynamic/specialise/specialiser.h"

#include "base/words.h"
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

Expr *active_global_names(const Specialiser *s)
{
    GString *names = text_new();
    FOR_EACH (const char, name, s->findings->active_globals)
        g_string_append_printf(names, " %s", name);
    return quoted(names->str);
}

/* Generated code that is differentiated again has globals for derivatives already, whose names end in its
 * order. */
const char *global_suffix(const Specialiser *s)
{
    int order = 1;
    FOR_EACH (const char, name, s->findings->active_globals) {
        const char *suffix = g_strrstr(name, "_d");
        order = suffix ? MAX(order, 1 + (int)MIN(g_ascii_strtoull(suffix + 2, NULL, 10), G_MAXSHORT)) : order;
    }
    return arena_format("_d%d", order);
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

/* The built-ins whose first argument is a function, which may be given by its name. */
static bool takes_function(const char *name)
{
    return is_one_of(name,
                     "arrayfun cellfun structfun bsxfun quad quadcc quadl quadv quadgk integral integral2 "
                     "integral3 quad2d dblquad triplequad fzero fsolve fminbnd fminsearch fminunc fmincon "
                     "lsqnonlin lsqcurvefit lsode dassl daspk dasrt ode45 ode23 ode113 ode23s ode15s "
                     "ode15i ode23t ode23tb");
}

/* The user's functions that a name or a formula mentions. */
static List *routines_in(Specialiser *s, const Routine *scope, const char *text)
{
    List *routines = list_new();
    for (char **word = arena_adopt(g_regex_split_simple("[^\\w.]+", text, 0, 0), (GDestroyNotify)g_strfreev);
         *word; word++) {
        const Routine *routine = **word ? find_function(s->path, scope, *word).routine : NULL;
        if (routine)
            list_add(routines, routine);
    }
    return routines;
}

typedef struct {
    Specialiser *s;
    bool is_found;
} Search;

/* Such a call may lead outside the tree of calls. */
static bool find_call_by_text(Expr **slot, Routine *scope, void *context)
{
    Search *search = context;
    const Expr *call = *slot, *callee = call->count ? call->operands[0] : NULL;
    if (!expr_is_op(call, OP_APPLY) || !callee ||
        !(takes_function(call->name) || is_one_of(call->name, "feval str2func")))
        return true;
    search->is_found |= callee->kind == EXPR_STRING
                            ? list_length(routines_in(search->s, scope, callee->name)) > 0
                            : !expr_is_op(callee, OP_HANDLE) && !expr_is_op(callee, OP_LAMBDA);
    return true;
}

static bool may_call_by_text(Specialiser *s, Routine *routine)
{
    Search search = {s};
    walk_scoped(routine->body, routine, find_call_by_text, &search);
    walk_scoped_expr(&routine->expression, routine, find_call_by_text, &search);
    return search.is_found;
}

bool reaches_active_global(Specialiser *s, Routine *routine)
{
    if (!list_length(s->findings->active_globals) || (routine->file && routine->file->origin == ORIGIN_RULES))
        return false;
    if (map_has(s->reaches, routine))
        return map_get(s->reaches, routine) != NULL;
    bool reaches = false;
    FOR_EACH_OF (Routine, reached, call_tree(s->path, routine, NULL)) {
        reaches |= may_call_by_text(s, reached);
        FOR_EACH_STMT (stmt, reached->body)
            reaches |= stmt->kind == STMT_DECLARE &&
                       list_has_text(s->findings->active_globals, storage_name(reached, stmt));
    }
    map_put(s->reaches, routine, reaches ? routine : NULL);
    return reaches;
}

static bool leads_to_active_global(Specialiser *s, const Kind *kind)
{
    FOR_EACH (Part, part, kind->parts)
        if (leads_to_active_global(s, part->kind))
            return true;
    return kind->routine && reaches_active_global(s, kind->routine);
}

bool any_leads_to_active_global(Specialiser *s, const List *values)
{
    FOR_EACH (Expr, value, list_length(s->findings->active_globals) ? values : NULL)
        if (leads_to_active_global(s, expr_kind(value)))
            return true;
    return false;
}

static Expr *callee_from_text(Specialiser *s, Expr *text)
{
    bool reaches = false;
    FOR_EACH_OF (Routine, routine, routines_in(s, users_scope(s), expr_kind(text)->text))
        reaches |= reaches_active_global(s, routine);
    if (reaches && g_regex_match_simple("^[\\w.]+$", expr_kind(text)->text, 0, 0))
        return handle_from_text(s, expr_kind(text)->text);
    if (reaches)
        refuse_results(s, NULL, 0, "cannot differentiate a formula in text that depends on an active global",
                       "write it as an anonymous function");
    return text;
}

static Expr *varied_callee(Specialiser *s, Expr *value)
{
    const Kind *kind = expr_kind(value);
    if (kind->text)
        return callee_from_text(s, value);
    /* A function with its Jacobian. */
    if (kind->class == CLASS_CELL && kind->parts) {
        List *callees = list_new();
        for (int i = 1; i <= list_length(kind->parts); i++)
            list_add(callees, varied_callee(s, read_link(s, OP_CONTENT, value, LIST(number(i)))));
        return make_cell(s, callees);
    }
    if (kind->class == CLASS_HANDLE && kind->parts)
        return leads_to_active_global(s, kind) ? as_varied(s, value) : value;
    return kind->is_varied ? value : as_varied(s, with_kind(as_variable(s, value), kind_unknown(false)));
}

const List *with_callee_varied(Specialiser *s, const char *name, const List *arguments)
{
    Expr *callee = list_at(arguments, 0);
    if (!list_length(s->findings->active_globals) || !callee || is_spread(callee) || !takes_function(name))
        return arguments;
    List *changed = list_copy(arguments);
    set_item(changed, 0, varied_callee(s, callee));
    return changed;
}
