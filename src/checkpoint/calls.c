/* Which calls a replay makes again. */
#include "checkpoint/time_loops.h"

#include "analysis/ruled.h"
#include "ir/runtime.h"

/* Of a routine without derivatives, and all that it calls. */
typedef struct {
    bool has_effects;
    bool must_stay; /* the output can't have a copy of it: it has state of its own, or threads */
    bool reads_changing, writes_memory;
} Nature;

bool is_text_cell(const Cell *cell)
{
    return cell->parent->type && type_innermost(cell->parent->type)->is_verbatim;
}

bool is_deferred_release(const Stmt *call)
{
    return stmt_calls(call, "adjoin_free_later") || stmt_allocation(call).is_deferred;
}

static bool has_written_cell(const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        if (cell->is_written)
            return true;
    return false;
}

typedef struct {
    const Checkpointing *checkpointing;
    const Function *function;
    Nature *nature;
} Inspection;

static bool is_shared_memory(const Inspection *inspection, const Cell *cell)
{
    const Object *object = cell->object;
    const StmtFacts *declared = object->kind == OBJECT_VARIABLE
                                    ? map_get(inspection->checkpointing->declarations, object->var)
                                    : NULL;
    return object->kind != OBJECT_FOREIGN && !(object->var && object->var->is_library) &&
           !(declared && declared->function == inspection->function);
}

static void inspect_expr(Expr **slot, void *context)
{
    const Inspection *inspection = context;
    const Expr *expr = *slot;
    const Var *global = expr->kind == EXPR_VAR && expr->var->kind == VAR_GLOBAL ? expr->var : NULL;
    inspection->nature->must_stay |= global && (global->is_private || global->enclosing) &&
                                     !type_is_const(global->type) &&
                                     !map_has(inspection->checkpointing->active_globals, global);
    FOR_EACH_CELL (cell, expr_is_place(expr) && !expr->value ? expr->cells : NULL)
        inspection->nature->reads_changing |= cell->is_written && is_shared_memory(inspection, cell);
}

static const Nature *nature_of(const Checkpointing *checkpointing, const Function *function)
{
    if (map_has(checkpointing->natures, function))
        return map_get(checkpointing->natures, function);
    Nature *nature = NEW(Nature, .must_stay = function->has_directives || function->is_variadic);
    map_put(checkpointing->natures, function, nature);
    Inspection inspection = {checkpointing, function, nature};
    block_walk_unshared(function->body, inspect_expr, &inspection);
    FOR_EACH_STMT (stmt, function->body) {
        const Nature *inner = defined_callee(stmt) ? nature_of(checkpointing, defined_callee(stmt)) : NULL;
        nature->has_effects |=
            inner ? inner->has_effects : stmt->kind == STMT_CALL && runs_once(checkpointing, stmt);
        nature->reads_changing |=
            inner ? inner->reads_changing : stmt->kind == STMT_CALL && has_written_cell(stmt->facts->reads);
        /* A private routine can only be called from a copy of its caller. */
        nature->must_stay |= inner && inner->must_stay && defined_callee(stmt)->is_private;
        nature->writes_memory |= stmt->kind == STMT_CALL && stmt->facts->block && !inner;
        FOR_EACH_CELL (cell, stmt->body ? NULL : stmt_writes(checkpointing->analysis, stmt))
            nature->writes_memory |= is_shared_memory(&inspection, cell) && !is_text_cell(cell);
    }
    return nature;
}

static bool routine_runs_once(const Checkpointing *checkpointing, const Function *callee)
{
    const FunctionFacts *facts = facts_of(checkpointing->analysis, callee);
    if (!facts || facts->is_active)
        return false;
    const Nature *nature = nature_of(checkpointing, callee);
    return nature->must_stay ? nature->has_effects || nature->writes_memory || nature->reads_changing
                             : nature->has_effects && !nature->writes_memory;
}

/* A routine of libm's kind, or text that compares constants. */
static bool is_pure(const Stmt *call, const Function *callee)
{
    if (callee->is_stateless)
        return !call->facts || (!call->facts->writes && !has_written_cell(call->facts->reads));
    bool has_real = false;
    FOR_EACH (Expr, argument, call->arguments) {
        if (type_is_pointer(argument->type))
            return false;
        has_real |= type_is_floating(argument->type);
    }
    return has_real && callee->is_library && !callee->verbatim && type_is_floating(callee->result);
}

static bool is_of_text(const Stmt *allocation)
{
    const Type *type = allocation->target ? allocation->target->type : call_argument(allocation, 0)->type;
    while (type_is_pointer(type))
        type = type->element;
    return type->is_verbatim;
}

static bool frees_foreign_block(const Stmt *call)
{
    FOR_EACH_CELL (block, call->facts ? call->facts->block : NULL)
        if (block->object->kind != OBJECT_FOREIGN)
            return false;
    return call->facts && call->facts->block;
}

bool runs_once(const Checkpointing *checkpointing, const Stmt *call)
{
    const Function *callee = stmt_callee(call);
    if (!callee || callee->is_noreturn)
        return !callee;
    if (stmt_allocation(call).kind)
        return is_of_text(call);
    if (stmt_ruled(call) && callee->rule)
        return !callee->rule->is_pure && !stmt_ruled(call)->is_followed;
    if (calls_runtime(call, "adjoin_"))
        return calls_runtime(call, "adjoin_file") || stmt_calls(call, "adjoin_touch") ||
               stmt_calls(call, "adjoin_mark");
    CallKind kind = stmt_call_kind(call);
    if (kind == CALL_DEFINED)
        return routine_runs_once(checkpointing, callee);
    if (kind == CALL_FREE)
        return frees_foreign_block(call);
    if (kind >= CALL_OPERATION && kind <= CALL_SEARCH)
        return false;
    return !(callee->needs_openmp && type_is_integral(callee->result)) && !callee->is_rule_part &&
           !is_pure(call, callee);
}
