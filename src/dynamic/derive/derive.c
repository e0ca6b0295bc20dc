#include "dynamic/derive/deriver.h"
#include "dynamic/derive/haste.h"

Expr *shadow_of(Deriver *deriver, const Expr *variable)
{
    const Var *var = variable->var;
    if (!map_has(deriver->shadows, var)) {
        bool is_global = var->kind == VAR_GLOBAL;
        Var *shadow =
            var_new(is_global ? arena_format("%s%s", var->name, deriver->program->global_suffix)
                              : arena_format("%s%s", deriver->derivation.variable_prefix, var->name),
                    &type_dynamic);
        shadow->kind = is_global ? VAR_GLOBAL : VAR_LOCAL;
        map_put(deriver->shadows, var, shadow);
    }
    const Kind *kind = expr_kind(variable);
    return with_kind(expr_var(map_get(deriver->shadows, var)),
                     kind_new(kind_is_array(kind) ? CLASS_FLOAT : CLASS_ANY,
                              deriver->directions ? (Shape){0} : kind->shape));
}

bool is_varied_variable(const Var *var)
{
    return is_varied(expr_var((Var *)var));
}

Expr *zeros_for(const Expr *value, Expr *(*measure)(void *context, Expr *part), void *context)
{
    const Kind *kind = expr_kind(value);
    if (kind_is_array(kind) && kind_is_scalar(kind))
        return expr_constant(0);
    bool is_plain = kind_is_array(kind) && kind->is_full;
    if (is_plain && shape_is_constant(&kind->shape)) {
        List *extents = list_new();
        for (int i = 0; i < kind->shape.rank; i++)
            list_add(extents, expr_constant(kind->shape.extents[i].offset));
        return expr_named(OP_APPLY, "zeros", extents);
    }
    Expr *part = APPLY(is_plain ? "size" : "adjoin_zeros", expr_copy(value));
    part = measure ? measure(context, part) : part;
    return is_plain ? APPLY("zeros", part) : part;
}

typedef struct {
    ExprVisitor *replace;
    void *context;
} Rewriting;

static void rewrite_variable(Expr **slot, void *context)
{
    const Rewriting *rewriting = context;
    if ((*slot)->kind == EXPR_VAR && (*slot)->var->kind != VAR_PARAMETER)
        rewriting->replace(slot, rewriting->context);
    if (expr_is_op(*slot, OP_LAMBDA))
        expr_walk(&(*slot)->routine->expression, rewrite_variable, context);
}

void rewrite_map(LinearMap *map, ExprVisitor *replace, void *context)
{
    Rewriting rewriting = {replace, context};
    FOR_EACH_STMT (stmt, map->code) {
        stmt->value = expr_copy(stmt->value);
        stmt->target = expr_copy(stmt->target);
        stmt_walk(stmt, rewrite_variable, &rewriting);
    }
    expr_walk(&map->result, rewrite_variable, &rewriting);
}

void clear_globals(Deriver *deriver, Builder *at, const Instance *instance)
{
    if (instance == list_at(deriver->program->instances, 0) && !deriver->derivation.is_inner)
        FOR_EACH (Var, global, deriver->program->active_globals)
            emit_assign(at, shadow_of(deriver, expr_var(global)), expr_blank());
}

Stmt *emit_results(Builder *at, const List *targets, const char *name, Expr *handle, const List *arguments)
{
    Stmt *stmt = emit(at, STMT_ASSIGN);
    stmt->target = list_length(targets) > 1 ? expr_node(OP_TARGETS, targets) : list_at(targets, 0);
    stmt->value = handle ? expr_link(OP_INDEX, handle, arguments) : expr_named(OP_APPLY, name, arguments);
    stmt->is_guarded = true;
    return stmt;
}

const char *instance_name(const Deriver *deriver, const Instance *instance, const char *prefix)
{
    if (!instance)
        return NULL;
    int position = list_index(deriver->program->instances, instance);
    return position ? arena_format("%s%.40s_%d", prefix, instance->routine->name, position)
                    : arena_format("%s%s", prefix, deriver->derivation.head_name);
}

static void need_derivative(VarSet *useful, const Expr *value)
{
    if (is_varied(value) && value->kind == EXPR_VAR)
        set_put(useful, value->var, true);
}

static bool is_useful(const Stmt *stmt, VarSet *useful)
{
    const Step *step = stmt->body ? NULL : stmt->step;
    bool is_kept = step && (step->form == STEP_CALL || step->form == STEP_WRITE_GLOBAL || !stmt->target);
    FOR_EACH_OF (Expr, root, stmt->body ? NULL : assigned_by(stmt)) {
        is_kept |= step && set_has(useful, root->var);
        set_put(useful, root->var, false);
    }
    if (!is_kept)
        return false;
    FOR_EACH (LinearMap, map, step->maps)
        FOR_EACH (Expr, source, map->sources)
            need_derivative(useful, source);
    FOR_EACH (Expr, argument, stmt->arguments)
        need_derivative(useful, argument);
    if (step->form == STEP_READ || step->form == STEP_STORE || step->form == STEP_WRITE_GLOBAL)
        need_derivative(useful, is_varied(stmt->value) ? chain_root(stmt->value) : stmt->value);
    if (step->form == STEP_STORE)
        need_derivative(useful, chain_root(stmt->target));
    return true;
}

/* Puts the error in the place of each refused step that is useful. */
static void raise_refusals(const Deriver *deriver, Block *block, bool is_certain, Diagnostics *diags)
{
    FOR_EACH (Stmt, stmt, block) {
        FOR_EACH_OF (Block, inner, LIST(stmt->body, stmt->other))
            raise_refusals(deriver, inner, false, diags);
        const Diagnostic *refusal =
            !stmt->body && stmt->step && map_has(deriver->useful.kept, stmt) ? stmt->step->refusal : NULL;
        if (!refusal)
            continue;
        if (is_certain)
            diag_error(diags, refusal->span, "%s", refusal->cause);
        else if (!stmt->step->is_precaution)
            diag_warning(diags, refusal->span, "if this is reached, the derivative stops: %s",
                         refusal->cause);
        if (is_certain || !stmt->step->is_precaution)
            diag_help(diags, "%s", refusal->remedy);
        const char *where =
            refusal->span.file ? arena_format("%s:%d", refusal->span.file, refusal->span.line) : "adjoin";
        stmt->value =
            APPLY("adjoin_refuse", expr_text(where), expr_text(refusal->cause), expr_text(refusal->remedy));
        stmt->is_guarded = true;
    }
}

/* What the specialiser has made for attempts that it threw away is not called. */
static void add_callees(List *instances, const Instance *instance)
{
    FOR_EACH_STMT (stmt, instance->routine->body)
        if (stmt->kind == STMT_CALL && stmt->step->callee)
            list_add_once(instances, stmt->step->callee);
}

List *derive(const Specialised *program, Derivation derivation, Diagnostics *diags)
{
    Deriver deriver = {program, derivation, map_new()};
    deriver.directions = program->is_wide ? var_new("ndd", &type_dynamic) : NULL;
    List *instances = list_of(list_at(program->instances, 0)), *routines = list_new();
    FOR_EACH (Instance, instance, instances) {
        add_callees(instances, instance);
        List *dependents = list_new();
        FOR_EACH (Var, result, instance->routine->results)
            if (is_varied_variable(result))
                list_add(dependents, result);
        deriver.useful = flow_solve(instance->routine, dependents, is_useful);
        raise_refusals(&deriver, instance->routine->body, !instance_index, diags);
        deriver.useful = flow_solve(instance->routine, dependents, is_useful);
        list_add_all(routines, program->mode == MODE_TANGENT ? list_of(make_tangent(&deriver, instance))
                                                             : make_sweeps(&deriver, instance));
    }
    if (program->mode == MODE_REVERSE)
        hasten(routines);
    FOR_EACH (Routine, routine, routines) {
        /* An error has no results to assign. */
        FOR_EACH_STMT (stmt, routine->body)
            stmt->target =
                stmt->kind == STMT_ASSIGN && expr_applies(stmt->value, "adjoin_refuse") ? NULL : stmt->target;
        tidy(routine);
    }
    return routines;
}
