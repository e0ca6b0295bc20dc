/* How a function's variables get their values. */
#include "lower/fortran/subset/lowering.h"

#include "analysis/values.h"
#include "ir/tally.h"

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

Variables survey_variables(const Function *function, Map *addressed)
{
    Variables variables = {map_new(), addressed ? addressed : addressed_variables(function->body), map_new(),
                           map_new()};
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

/* Adds `step` to the count of a variable, for each mention. */
static void count_mentions(const Expr *expr, Tally *counts, int step)
{
    if (expr->kind == EXPR_VAR)
        *tally_of(counts, expr->var) += step;
    for (int i = 0; i < expr->count; i++)
        if (expr->operands[i]->count || expr->operands[i]->kind == EXPR_VAR)
            count_mentions(expr->operands[i], counts, step);
}

static bool is_in_set(Builder *at, Stmt *stmt, void *set)
{
    (void)at;
    return map_has(set, stmt);
}

void remove_unused_variables(const Function *function)
{
    Tally counts = tally_new();
    g_autoptr(Map) unused = map_on_heap();
    g_autoptr(List) statements = block_gather(list_on_heap(), function->body);
    FOR_EACH (Stmt, stmt, statements) {
        FOR_EACH_EXPR (expr, stmt)
            if (stmt->kind != STMT_ASSIGN || !stmt_sets_whole(stmt, expr))
                count_mentions(expr, &counts, 1);
        FOR_EACH (Expr, extent, stmt->var ? stmt->var->shape : NULL)
            count_mentions(extent, &counts, 1);
    }
    FOR_EACH_REVERSED (Stmt, stmt, statements) {
        Var *var = stmt->kind == STMT_ASSIGN    ? stmt_assigned(stmt)
                   : stmt->kind == STMT_DECLARE ? stmt->var
                                                : NULL;
        if (!var || var->kind != VAR_LOCAL || *tally_of(&counts, var) > 0)
            continue;
        map_add(unused, stmt);
        if (stmt->value)
            count_mentions(stmt->value, &counts, -1);
    }
    if (!map_size(unused))
        return;
    /* A variable whose last reader went only after one of its assignments was kept stays declared. */
    FOR_EACH (Stmt, stmt, statements)
        if (stmt_assigned(stmt) && !map_has(unused, stmt))
            ++*tally_of(&counts, stmt_assigned(stmt));
    FOR_EACH (Stmt, stmt, statements)
        if (stmt->kind == STMT_DECLARE && !stmt->value && *tally_of(&counts, stmt->var) > 0)
            map_remove(unused, stmt);
    block_rewrite(function->body, is_in_set, unused);
}
