/* Gives a loop its own copy of each variable that carries nothing into it, across its trips or out of it.
 * Code that declares everything at the top then differentiates and vectorises as well as code that does not.
 */
#include "prepare/prepare.h"

typedef struct {
    Map *replacements;
    Map *mentioned;
} Renaming;

static void rename_variable(Expr **slot, void *context)
{
    const Renaming *renaming = context;
    Var *own = (*slot)->kind == EXPR_VAR ? map_get(renaming->replacements, (*slot)->var) : NULL;
    if (own) {
        expr_own(slot)->var = own;
        (*slot)->type = own->type;
        map_add(renaming->mentioned, own);
    }
}

static void declare_inside(Stmt *loop, const List *vars)
{
    Renaming renaming = {map_new(), map_new()};
    FOR_EACH (Var, var, vars)
        map_put(renaming.replacements, var,
                NEW(Var, var->name, type_unqualified(var->type), VAR_LOCAL, var->span,
                    .is_linear = var->is_linear));
    block_walk(loop->body, rename_variable, &renaming);
    Builder at = {list_new(), loop->span};
    FOR_EACH (Var, var, vars)
        if (map_has(renaming.mentioned, map_get(renaming.replacements, var)))
            emit_declare(&at, map_get(renaming.replacements, var));
    list_add_all(at.block, loop->body);
    loop->body = at.block;
}

/* Lists for each construct those around it that a jump from inside it goes to. */
static void find_destinations(const Block *block, List *open, Map *destinations)
{
    FOR_EACH (Stmt, stmt, block) {
        for (int i = list_length(open) - 1; stmt->construct && list_at(open, i) != stmt->construct; i--)
            if (!list_add_once(map_list(destinations, list_at(open, i)), stmt->construct))
                break;
        if (!stmt->body)
            continue;
        list_add(open, stmt);
        find_destinations(stmt->body, open, destinations);
        find_destinations(stmt->other, open, destinations);
        list_truncate(open, list_length(open) - 1);
    }
}

static bool crosses_edges(Map *carried, Map *destinations, const Stmt *loop, const Var *var)
{
    bool crosses = list_has(map_get(carried, loop), var);
    FOR_EACH (Stmt, construct, (List *)map_get(destinations, loop))
        crosses |= list_has(map_get(carried, construct), var);
    return crosses;
}

const Values *narrow_scopes(Function *function)
{
    const Values *values = values_build(function);
    Map *carried = map_new(); /* construct to the variables whose values cross its edges */
    Map *assigned = map_new();
    FOR_EACH (Value, value, values->all) {
        if (value->kind == VALUE_CARRIED)
            list_add(map_list(assigned, value->stmt), value->var);
        if ((value->kind == VALUE_CARRIED || value->kind == VALUE_MERGED) && value->is_used)
            list_add(map_list(carried, value->stmt), value->var);
    }
    Map *destinations = map_new();
    find_destinations(function->body, list_new(), destinations);
    bool has_changed = false;
    List *statements = block_flatten(function->body);
    FOR_EACH_REVERSED (Stmt, loop, statements) {
        if (!map_has(assigned, loop) || list_length(loop->other))
            continue;
        List *own = list_new();
        FOR_EACH (Var, var, map_list(assigned, loop))
            if (!crosses_edges(carried, destinations, loop, var))
                list_add(own, var);
        if (list_length(own))
            declare_inside(loop, own);
        has_changed |= list_length(own) > 0;
    }
    return has_changed ? NULL : values;
}
