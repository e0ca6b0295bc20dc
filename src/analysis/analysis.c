#include "analysis/analysis.h"

#include "analysis/flow.h"
#include "analysis/messages.h"
#include "analysis/netcdf.h"
#include "analysis/pointers.h"
#include "analysis/timeline.h"

FunctionFacts *facts_of(const Analysis *analysis, const Function *function)
{
    return map_get(analysis->facts, function);
}

const CellSet *pointer_targets(const Expr *pointer)
{
    if (pointer->kind == EXPR_VAR && pointer->value)
        return pointer->value->targets;
    if (!expr_is_place(pointer))
        return pointer->cells;
    const CellSet *targets = NULL;
    FOR_EACH_CELL (cell, pointer->cells)
        targets = cells_union(targets, cell->targets);
    return targets;
}

static void collect_writes(const Analysis *analysis, const Stmt *stmt, List *sets)
{
    if (stmt->target && !stmt->target->value && !stmt->is_linear)
        list_add(sets, stmt->target->cells);
    if (stmt->kind == STMT_CALL && stmt->facts) {
        list_add(sets, cells_union(stmt->facts->writes, stmt->facts->clobbers));
        FOR_EACH (Copy, copy, stmt->facts->copies)
            list_add(sets, copy->to);
        FOR_EACH (Function, callee, stmt->facts->callees)
            list_add(sets, facts_of(analysis, callee) ? facts_of(analysis, callee)->writes : NULL);
    }
    FOR_EACH (Stmt, inner, stmt->body)
        collect_writes(analysis, inner, sets);
    FOR_EACH (Stmt, inner, stmt->other)
        collect_writes(analysis, inner, sets);
}

const CellSet *stmt_writes(const Analysis *analysis, const Stmt *stmt)
{
    g_autoptr(List) sets = list_on_heap();
    collect_writes(analysis, stmt, sets);
    return cells_union_all(sets);
}

typedef struct {
    const Analysis *analysis;
    Map *begun, *ended;
    bool has_cycle, has_changed;
} Round;

/* Callees come first, so one round is enough but for recursion. */
static void summarise(Round *round, Function *function)
{
    FunctionFacts *facts = facts_of(round->analysis, function);
    if (!facts || !map_add(round->begun, function)) {
        round->has_cycle |= facts && !map_has(round->ended, function);
        return;
    }
    FOR_EACH (Stmt, stmt, facts->statements)
        FOR_EACH (Function, callee, stmt->facts->callees)
            summarise(round, callee);
    const CellSet *writes = cells_union(
        facts->writes, stmt_writes(round->analysis, &(Stmt){.kind = STMT_BLOCK, .body = function->body}));
    round->has_changed |= writes != facts->writes;
    facts->writes = writes;
    map_add(round->ended, function);
}

static void summarise_writes(const Analysis *analysis)
{
    Round round;
    do {
        round = (Round){analysis, map_new(), map_new(), false, false};
        FOR_EACH (Function, function, analysis->functions)
            summarise(&round, function);
    } while (round.has_cycle && round.has_changed);
}

Analysis *analyse(Program *program, Function *head)
{
    return analyse_showing(program, head, (Shown){NULL});
}

Analysis *analyse_showing(Program *program, Function *head, Shown shown)
{
    Pool *outer = pool_enter(pool_new());
    Analysis *analysis = NEW(Analysis, program, head, list_new(), NULL, map_new(), memory_new(),
                             .pool = pool_current(), .shown = shown);
    pointers_solve(analysis);
    timeline_build(analysis);
    connect_messages(analysis);
    connect_netcdf(analysis);
    summarise_writes(analysis);
    analysis->graph = flow_build(analysis);
    pool_enter(outer);
    return analysis;
}

void analysis_release(Analysis *analysis)
{
    flow_release(analysis->graph);
    pool_clear(analysis->pool);
}

static void add_cells(Map *set, const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        map_add(set, cell);
}

static void note_load(Expr **slot, void *loaded)
{
    add_cells(loaded, (*slot)->value ? NULL : (*slot)->cells);
}

Map *loaded_cells(const Analysis *analysis, const List *functions)
{
    Map *loaded = map_new();
    FOR_EACH (Function, function, functions)
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements) {
            stmt_walk_reads(stmt, note_load, loaded);
            FOR_EACH (Copy, copy, stmt->facts->copies)
                add_cells(loaded, copy->from);
        }
    return loaded;
}
