/* Puts each useful step's tangent beside it. */
#include "dynamic/derive/deriver.h"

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

static Expr *apply_maps(Deriver *deriver, Builder *at, const Step *step)
{
    Expr *sum = NULL;
    FOR_EACH (LinearMap, map, step->maps) {
        Map *inputs = map_new();
        FOR_EACH (Var, input, map->inputs)
            map_put(inputs, input, shadow_of(deriver, list_at(map->sources, input_index)));
        rewrite_map(map, replace_input, inputs);
        list_add_all(at->block, map->code);
        sum = sum ? APPLY("plus", sum, map->result) : map->result;
    }
    return sum;
}

/* Each varied one after its tangent. */
static List *with_tangents(Deriver *deriver, const List *values)
{
    List *all = list_new();
    FOR_EACH (Expr, value, values)
        list_add_all(all, is_varied(value) ? LIST(shadow_of(deriver, value), value) : list_of(value));
    return all;
}

static void add_tangent(Deriver *deriver, Builder *at, Stmt *stmt)
{
    const Step *step = stmt->step;
    if (step->form == STEP_CALL) {
        emit_results(at, with_tangents(deriver, expr_operands(stmt->target, 0)),
                     instance_name(deriver, step->callee, "g_"), stmt->value,
                     with_tangents(deriver, stmt->arguments));
        return;
    }
    Expr *root = stmt->target && step->form != STEP_REFUSED ? chain_root(stmt->target) : NULL;
    if (step->form == STEP_STORE && !is_varied(root))
        emit_assign(at, shadow_of(deriver, root), zeros_for(root, NULL, NULL));
    list_add(at->block, stmt);
    if (!root)
        return;
    Expr *tangent = step->form == STEP_MAPPED ? apply_maps(deriver, at, step)
                    : step->form == STEP_READ_GLOBAL
                        ? APPLY("adjoin_or_zeros", shadow_of(deriver, stmt->value), root)
                        : tangent_of(deriver, stmt->value);
    emit_assign(at, chain_rerooted(stmt->target, shadow_of(deriver, root)), tangent);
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
    Routine *tangent = routine_new(instance_name(deriver, instance, "g_"), primal->span);
    tangent->parameters = variables_with_tangents(deriver, primal->parameters);
    tangent->results = variables_with_tangents(deriver, primal->results);
    clear_globals(deriver, &(Builder){tangent->body, primal->span}, instance);
    differentiate_block(deriver, primal->body);
    list_add_all(tangent->body, primal->body);
    return tangent;
}
