/* Puts each useful step's tangent beside it. */
#include "dynamic/derive/wide.h"

static Expr *tangent_of(Deriver *deriver, const Expr *value)
{
    if (!is_varied(value))
        return zeros_for(value, NULL, NULL);
    return chain_rerooted(value, shadow_of(deriver, chain_root(value)));
}

static void replace_input(Expr **slot, void *inputs)
{
    const Expr *tangent = map_get(inputs, (*slot)->var);
    *slot = tangent ? with_kind(tangent, expr_kind(*slot)) : *slot;
}

Expr *apply_maps(Builder *at, const Step *step, Map *tangents)
{
    Expr *sum = NULL;
    FOR_EACH (LinearMap, map, step->maps) {
        Map *inputs = map_new();
        FOR_EACH (Var, input, map->inputs)
            map_put(inputs, input, map_get(tangents, ((Expr *)list_at(map->sources, input_index))->var));
        rewrite_map(map, replace_input, inputs);
        list_add_all(at->block, map->code);
        sum = sum ? APPLY("plus", sum, map->result) : map->result;
    }
    return sum;
}

static Map *shadows_of_sources(Deriver *deriver, const Step *step)
{
    Map *shadows = map_new();
    FOR_EACH (LinearMap, map, step->maps)
        FOR_EACH (Expr, source, map->sources)
            map_put(shadows, source->var, shadow_of(deriver, source));
    return shadows;
}

/* Each varied one after its tangent. */
static List *with_tangents(Deriver *deriver, const List *values)
{
    List *all = list_new();
    FOR_EACH (Expr, value, values)
        list_add_all(all, is_varied(value) ? LIST(shadow_of(deriver, value), value) : list_of(value));
    return all;
}

static const char *tangent_name(const Deriver *deriver, const Instance *instance)
{
    return instance_name(deriver, instance, deriver->directions ? "d_" : "g_");
}

static void call_tangent(Deriver *deriver, Builder *at, const Stmt *call)
{
    List *arguments = with_tangents(deriver, call->arguments);
    if (deriver->directions)
        list_insert(arguments, 0, directions_of(deriver));
    emit_results(at, with_tangents(deriver, expr_operands(call->target, 0)),
                 tangent_name(deriver, call->step->callee), call->value, arguments);
}

static void add_plain_tangent(Deriver *deriver, Builder *at, Stmt *stmt)
{
    const Step *step = stmt->step;
    Expr *root = chain_root(stmt->target);
    if (step->form == STEP_STORE && !is_varied(root))
        emit_assign(at, shadow_of(deriver, root), zeros_for(root, NULL, NULL));
    list_add(at->block, stmt);
    Expr *tangent = step->form == STEP_MAPPED ? apply_maps(at, step, shadows_of_sources(deriver, step))
                    : step->form == STEP_READ_GLOBAL
                        ? APPLY("adjoin_or_zeros", shadow_of(deriver, stmt->value), root)
                        : tangent_of(deriver, stmt->value);
    emit_assign(at, chain_rerooted(stmt->target, shadow_of(deriver, root)), tangent);
}

static void add_tangent(Deriver *deriver, Builder *at, Stmt *stmt)
{
    StepForm form = stmt->step->form;
    if (form == STEP_CALL)
        call_tangent(deriver, at, stmt);
    else if (!stmt->target || form == STEP_REFUSED)
        list_add(at->block, stmt);
    else if (!deriver->directions)
        add_plain_tangent(deriver, at, stmt);
    else
        (form == STEP_MAPPED  ? widen_mapped
         : form == STEP_STORE ? widen_store
                              : widen_read)(deriver, at, stmt);
}

static void differentiate_block(Deriver *deriver, Block *block)
{
    Builder at = {list_new(), {0}};
    FOR_EACH (Stmt, stmt, block) {
        at.span = stmt->span;
        FOR_EACH_OF (Block, inner, LIST(stmt->body, stmt->other))
            differentiate_block(deriver, inner);
        if (!stmt->body && stmt->step && map_has(deriver->useful.kept, stmt))
            add_tangent(deriver, &at, stmt);
        else
            list_add(at.block, stmt);
    }
    list_replace(block, at.block);
}

static List *variables_with_tangents(Deriver *deriver, const List *variables)
{
    List *all = list_new();
    FOR_EACH (Var, var, variables)
        FOR_EACH_OF (Expr, value, with_tangents(deriver, list_of(expr_var(var))))
            list_add(all, value->var);
    return all;
}

Routine *make_tangent(Deriver *deriver, const Instance *instance)
{
    const Routine *primal = instance->routine;
    Routine *tangent = routine_new(tangent_name(deriver, instance), primal->span);
    tangent->parameters = variables_with_tangents(deriver, primal->parameters);
    if (deriver->directions)
        list_insert(tangent->parameters, 0, deriver->directions);
    tangent->results = variables_with_tangents(deriver, primal->results);
    clear_globals(deriver, &(Builder){tangent->body, primal->span}, instance);
    differentiate_block(deriver, primal->body);
    list_add_all(tangent->body, primal->body);
    return tangent;
}
