#include "analysis/analysis.h"

#include "analysis/flow.h"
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
    FOR_EACH_CELL(cell, pointer->cells)
    targets = cells_union(targets, cell->targets);
    return targets;
}

static void add_cells(List *list, const CellSet *cells)
{
    FOR_EACH_CELL(cell, cells)
    list_add(list, cell);
}

static void collect_writes(const Analysis *analysis, const Stmt *stmt, List *cells)
{
    if (stmt->target && !stmt->target->value && !stmt->is_linear)
        add_cells(cells, stmt->target->cells);
    if (stmt->kind == STMT_CALL && stmt->facts) {
        add_cells(cells, cells_union(stmt->facts->writes, stmt->facts->clobbers));
        FOR_EACH (Copy, copy, stmt->facts->copies)
            add_cells(cells, copy->to);
        FOR_EACH (Function, callee, stmt->facts->callees)
            add_cells(cells, facts_of(analysis, callee) ? facts_of(analysis, callee)->writes : NULL);
    }
    FOR_EACH (Stmt, inner, stmt->body)
        collect_writes(analysis, inner, cells);
    FOR_EACH (Stmt, inner, stmt->other)
        collect_writes(analysis, inner, cells);
}

const CellSet *stmt_writes(const Analysis *analysis, const Stmt *stmt)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    collect_writes(analysis, stmt, cells);
    return cells_from_list(cells);
}

static void summarise_writes(const Analysis *analysis)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH_REVERSED (Function, function, analysis->functions) {
            FunctionFacts *facts = facts_of(analysis, function);
            const CellSet *writes = cells_union(
                facts->writes, stmt_writes(analysis, &(Stmt){.kind = STMT_BLOCK, .body = function->body}));
            has_changed |= writes != facts->writes;
            facts->writes = writes;
        }
    }
}

Analysis *analyse(Program *program, Function *head)
{
    Analysis *analysis = NEW(Analysis, program, head, list_new(), NULL, map_new(), memory_new());
    pointers_solve(analysis);
    timeline_build(analysis);
    summarise_writes(analysis);
    analysis->graph = flow_build(analysis);
    return analysis;
}
