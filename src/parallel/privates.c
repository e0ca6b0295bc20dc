/* Moves into a loop's trips the private variables that carry nothing from one trip to another. */
#include "parallel/privates.h"

#include "analysis/values.h"
#include "optimise/dead.h"
#include "parallel/regions.h"

static List *shared_loops(const Block *block)
{
    List *loops = list_new();
    FOR_EACH_STMT (stmt, block)
        if (has_directive(stmt, DIRECTIVE_TRIPS))
            list_add(loops, stmt);
    return loops;
}

/* Nothing says which trips a thread gets, so what only the trips mention can't outlast one. An array that two
 * loops mention may, under static schedules. */
static void sink_declaration(const Block *scope, Stmt *declaration, Map *mentions)
{
    Var *var = declaration->var;
    List *users = list_new();
    int outside = map_count(mentions, var, 0);
    const List *loops = shared_loops(scope);
    FOR_EACH (Stmt, loop, loops) {
        g_autoptr(Map) within = map_on_heap();
        block_walk(loop->body, count_mention, within);
        outside -= map_count(within, var, 0);
        if (map_count(within, var, 0))
            list_add(users, loop);
    }
    if (outside || !list_length(users) || (!type_is_scalar(var->type) && list_length(users) > 1))
        return;
    FOR_EACH (Stmt, loop, users)
        redeclare_in(loop, var, declaration->value);
    leave_anchor(declaration);
}

static void sink_in(Block *block, bool is_private, Map *mentions)
{
    FOR_EACH (Stmt, stmt, block) {
        if (is_private && stmt->kind == STMT_DECLARE)
            sink_declaration(block, stmt, mentions);
        sink_in(stmt->body, is_private || (stmt->directive && stmt->kind == STMT_BLOCK), mentions);
        sink_in(stmt->other, is_private, mentions);
    }
}

static bool is_live_across(const Values *values, const Stmt *loop, const Var *var)
{
    FOR_EACH (Value, value, values->all)
        if (value->stmt == loop && value->var == var && value->is_used)
            return true;
    return var->kind == VAR_GLOBAL || !type_is_scalar(var->type) || map_has(values->in_memory, var);
}

void privatise_in_trips(Function *function, bool is_orphaned)
{
    const List *loops = shared_loops(function->body);
    const Values *values = values_build(function);
    FOR_EACH (Stmt, loop, loops) {
        const List *assigned = assigned_variables(loop);
        FOR_EACH (Var, var, assigned)
            if (!is_live_across(values, loop, var))
                redeclare_in(loop, var, NULL);
    }
    Map *mentions = map_new();
    block_walk(function->body, count_mention, mentions);
    sink_in(function->body, is_orphaned, mentions);
}
