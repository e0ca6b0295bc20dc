/* Questions about what a construct runs. */
#include "parallel/regions.h"

#include "optimise/accesses.h"

static void gather(const Analysis *analysis, const Reach *reach, const Block *block, bool enters_regions)
{
    FOR_EACH (Stmt, stmt, block) {
        if (!enters_regions && has_directive(stmt, DIRECTIVE_REGION))
            continue;
        list_add(reach->statements, stmt);
        gather(analysis, reach, stmt->body, enters_regions);
        gather(analysis, reach, stmt->other, enters_regions);
        FOR_EACH (Function, callee, stmt->kind == STMT_CALL && stmt->facts ? stmt->facts->callees : NULL)
            if (facts_of(analysis, callee) && list_add_once(reach->functions, callee))
                gather(analysis, reach, callee->body, enters_regions);
    }
}

Reach reach_of(const Analysis *analysis, const Block *block, bool enters_regions)
{
    Reach reach = {list_new(), list_new()};
    gather(analysis, &reach, block, enters_regions);
    return reach;
}

Map *objects_made(const Analysis *analysis, const Reach *reach)
{
    Map *made = map_new(), *objects = map_new();
    bool is_only_caller = true;
    FOR_EACH (Function, function, reach->functions) {
        is_only_caller &= facts_of(analysis, function)->call_sites == 1;
        FOR_EACH (Var, parameter, function->parameters)
            map_add(made, parameter);
    }
    FOR_EACH (Stmt, stmt, reach->statements) {
        if (stmt->var)
            map_add(made, stmt->var);
        if (is_only_caller)
            map_add(made, stmt);
    }
    FOR_EACH (Object, object, analysis->memory->objects)
        if (object->kind == OBJECT_HEAP ? !object->outlives && map_has(made, object->site)
                                        : object->kind == OBJECT_VARIABLE && map_has(made, object->var))
            map_add(objects, object);
    return objects;
}

bool is_sum_in(const Stmt *loop, const Var *var)
{
    g_autoptr(Map) mentions = map_on_heap();
    block_walk(loop->body, count_mention, mentions);
    FOR_EACH_STMT (stmt, loop->body)
        if (stmt_assigned(stmt) == var && incremented_operand(stmt))
            map_count(mentions, var, -2);
    return map_count(mentions, var, 0) == 0 && !type_is_pointer(var->type);
}

void redeclare_in(Stmt *loop, Var *var, const Expr *length)
{
    Stmt *declaration = emit_declare(&(Builder){list_new(), loop->span}, arena_copy(var, sizeof *var));
    declaration->var->kind = VAR_LOCAL;
    declaration->var->intent = INTENT_UNSTATED;
    declaration->var->is_value = false;
    declaration->value = length ? expr_copy(length) : NULL;
    Map *replacements = map_new();
    map_put(replacements, var, expr_var(declaration->var));
    block_substitute(loop->body, replacements);
    list_insert(loop->body, 0, declaration);
}

bool is_collective(const Stmt *stmt)
{
    if (has_directive(stmt, DIRECTIVE_REGION))
        return false;
    if (has_directive(stmt, DIRECTIVE_LOOP) || has_directive(stmt, DIRECTIVE_SINGLE) ||
        has_directive(stmt, DIRECTIVE_WORKSHARE) || has_directive(stmt, DIRECTIVE_BARRIER) ||
        has_directive(stmt, DIRECTIVE_BROADCAST))
        return true;
    for (int side = 0; side < 2; side++)
        FOR_EACH (Stmt, inner, side ? stmt->other : stmt->body)
            if (is_collective(inner))
                return true;
    return false;
}

bool asks_identity(const Stmt *stmt)
{
    const Function *callee = stmt_callee(stmt);
    return callee && !callee->body &&
           (g_str_equal(callee->name, "omp_get_thread_num") ||
            g_str_equal(callee->name, "omp_get_num_threads"));
}
