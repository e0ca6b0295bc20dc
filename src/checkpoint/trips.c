/* What a trip of a loop runs, and which memory is its own. */
#include "checkpoint/time_loops.h"

#include "ir/runtime.h"

Function *defined_callee(const Stmt *stmt)
{
    return stmt_call_kind(stmt) == CALL_DEFINED && stmt_callee(stmt)->origin ? stmt_callee(stmt) : NULL;
}

bool calls_runtime(const Stmt *stmt, const char *prefix)
{
    const Function *callee = stmt_callee(stmt);
    return callee && callee->is_library && !callee->body && g_str_has_prefix(callee->name, prefix);
}

bool takes_memory(const Stmt *stmt)
{
    return calls_runtime(stmt, "adjoin_push") || calls_runtime(stmt, "adjoin_alloc") ||
           calls_runtime(stmt, "adjoin_calloc") || calls_runtime(stmt, "adjoin_regrow") ||
           stmt_calls(stmt, "adjoin_mpi_forward") || (stmt_callee(stmt) && stmt_callee(stmt)->is_rule_part) ||
           (stmt->kind == STMT_CALL && call_allocates(stmt_call_kind(stmt)));
}

Expr *place_in_source(Span span)
{
    const char *file = arena_adopt(g_path_get_basename(span.file ? span.file : "?"), g_free);
    return expr_string(arena_format("%s:%d", file, span.line));
}

bool is_within_loop(const StmtFacts *facts, const Stmt *loop)
{
    if (facts == loop->facts)
        return loop->facts->stmt->kind == STMT_CALL;
    for (const Stmt *parent = facts->parent; parent; parent = parent->facts->parent)
        if (parent->facts == loop->facts)
            return true;
    return false;
}

static bool is_made_in(const Checkpointing *checkpointing, const TimeLoop *loop, const Object *object)
{
    const StmtFacts *facts = object->kind == OBJECT_HEAP ? object->site->facts
                             : object->kind == OBJECT_VARIABLE
                                 ? map_get(checkpointing->declarations, object->var)
                                 : NULL;
    if (object->kind == OBJECT_VARIABLE && !facts)
        return object->var->kind != VAR_GLOBAL;
    return facts && (map_has(loop->callees, facts->function) ||
                     (facts->function == loop->facts->function && is_within_loop(facts, loop->forward) &&
                      !(object->var && object->var->kind == VAR_PARAMETER)));
}

bool is_state(const Checkpointing *checkpointing, const TimeLoop *loop, const Object *object)
{
    return !is_made_in(checkpointing, loop, object) ||
           (object->kind == OBJECT_HEAP &&
            (object->outlives || object->is_exposed || map_has(loop->escaping, object)));
}

bool is_short_lived(const Checkpointing *checkpointing, const Object *object)
{
    const StmtFacts *facts = object->kind == OBJECT_VARIABLE && object->var->kind != VAR_GLOBAL
                                 ? map_get(checkpointing->declarations, object->var)
                                 : NULL;
    return facts && (facts->function != checkpointing->analysis->head || facts->parent);
}

static bool add_escaping(const TimeLoop *loop, const CellSet *positions)
{
    bool has_changed = false;
    FOR_EACH_CELL (position, positions)
        has_changed |= position->object->kind == OBJECT_HEAP && map_add(loop->escaping, position->object);
    return has_changed;
}

static void find_escaping(const Checkpointing *checkpointing, const TimeLoop *loop)
{
    const Analysis *analysis = checkpointing->analysis;
    FOR_EACH (Value, value, facts_of(analysis, loop->facts->function)->values->all) {
        const StmtFacts *declared = value->targets ? map_get(checkpointing->declarations, value->var) : NULL;
        if (!declared || value->var->kind == VAR_PARAMETER || !is_within_loop(declared, loop->forward))
            add_escaping(loop, value->targets);
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH (Cell, cell, analysis->memory->cells)
            if (cell->targets && is_state(checkpointing, loop, cell->object))
                has_changed |= add_escaping(loop, cell->targets);
    }
}

void find_trip(const Checkpointing *checkpointing, TimeLoop *loop)
{
    loop->statements = block_flatten(loop->forward->body);
    loop->callees = map_new();
    loop->escaping = map_new();
    bool allocates = false;
    FOR_EACH (Stmt, stmt, loop->statements) {
        if (stmt->kind != STMT_CALL)
            continue;
        Function *callee = defined_callee(stmt);
        allocates |= stmt->facts && stmt->facts->block;
        if (callee && map_add(loop->callees, callee))
            block_gather(loop->statements, callee->body);
    }
    if (map_has(loop->callees, loop->facts->function))
        loop->obstacle = "it is in a recursion";
    else if (allocates)
        find_escaping(checkpointing, loop);
}
