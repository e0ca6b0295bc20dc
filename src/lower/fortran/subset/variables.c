/* How a function's variables get their values. */
#include "lower/fortran/subset/lowering.h"

#include "analysis/values.h"

static void survey_block(const Variables *variables, const Block *block, Map *homes)
{
    FOR_EACH (Stmt, stmt, block) {
        if (stmt->var) {
            map_put(homes, stmt->var, block);
            map_count(variables->order, stmt->var, map_size(variables->order) + 1);
        }
        Var *assigned = stmt->target ? place_variable(stmt->target) : NULL;
        if (assigned) {
            List *definitions = map_list(variables->definitions, assigned);
            list_add(definitions, stmt);
            if (list_length(definitions) == 1 && stmt_assigned(stmt) && map_get(homes, assigned) == block &&
                !map_has(variables->addressed, assigned))
                map_put(variables->lets, assigned, stmt);
            else
                map_remove(variables->lets, assigned);
        }
        if (stmt->body) {
            survey_block(variables, stmt->body, homes);
            survey_block(variables, stmt->other, homes);
        }
    }
}

Variables survey_variables(const Function *function)
{
    Variables variables = {map_new(), addressed_variables(function->body), map_new(), map_new()};
    g_autoptr(Map) homes = map_on_heap();
    survey_block(&variables, function->body, homes);
    return variables;
}

bool is_fixed(const Variables *variables, const Var *var)
{
    return map_has(variables->lets, var) ||
           (var->kind != VAR_GLOBAL && !map_has(variables->definitions, var) &&
            !map_has(variables->addressed, var));
}

static bool may_change(const Expr *node, const void *variables)
{
    return expr_is_place(node) && (node->kind != EXPR_VAR || !is_fixed(variables, node->var));
}

bool reads_fixed(const Variables *variables, const Expr *expr)
{
    return !expr_any(expr, may_change, variables);
}

static void retype(Expr **slot, void *unused)
{
    (void)unused;
    if ((*slot)->kind == EXPR_VAR)
        (*slot)->type = (*slot)->var->type;
}

void retype_variables(const Function *function)
{
    block_walk_unshared(function->body, retype, NULL);
}

typedef struct {
    Map *counts;
    int step;
} Mentions;

static void step_mention(Expr **slot, void *context)
{
    const Mentions *mentions = context;
    if ((*slot)->kind == EXPR_VAR)
        map_count(mentions->counts, (*slot)->var, mentions->step);
}

static void count_shape(const Var *var, Mentions *mentions)
{
    for (int i = 0; i < list_length(var->shape); i++)
        expr_walk((Expr **)&var->shape->pdata[i], step_mention, mentions);
}

static bool is_in_set(Builder *at, Stmt *stmt, void *set)
{
    (void)at;
    return map_has(set, stmt);
}

void remove_unused_variables(const Function *function)
{
    g_autoptr(Map) counts = map_on_heap();
    g_autoptr(Map) unused = map_on_heap();
    g_autoptr(List) statements = block_gather(list_on_heap(), function->body);
    Mentions mentions = {counts, 1};
    FOR_EACH (Stmt, stmt, statements) {
        stmt_walk(stmt, step_mention, &mentions);
        if (stmt->var)
            count_shape(stmt->var, &mentions);
        if (stmt->kind == STMT_ASSIGN && stmt_assigned(stmt))
            map_count(counts, stmt_assigned(stmt), -1);
    }
    mentions.step = -1;
    FOR_EACH_REVERSED (Stmt, stmt, statements) {
        const Var *var = stmt->kind == STMT_ASSIGN    ? stmt_assigned(stmt)
                         : stmt->kind == STMT_DECLARE ? stmt->var
                                                      : NULL;
        if (!var || var->kind != VAR_LOCAL || map_count(counts, var, 0) > 0)
            continue;
        map_add(unused, stmt);
        expr_walk(&stmt->value, step_mention, &mentions);
    }
    /* A variable whose last reader went only after one of its assignments was kept stays declared. */
    FOR_EACH (Stmt, stmt, statements)
        if (!map_has(unused, stmt) && stmt_assigned(stmt))
            map_count(counts, stmt_assigned(stmt), 1);
    FOR_EACH (Stmt, stmt, statements)
        if (stmt->kind == STMT_DECLARE && !stmt->value && map_count(counts, stmt->var, 0) > 0)
            map_remove(unused, stmt);
    block_rewrite(function->body, is_in_set, unused);
}
