/* DEALLOCATE makes its pointer null, where the IR's deletion leaves it as it is. A backward sweep may still
 * ask whether that pointer was null, or for its bounds, so the block is then deallocated through a copy. */
#include "ir/allocation.h"
#include "lower/fortran/subset/lowering.h"

static void note_mention(Expr **slot, void *mentioned)
{
    if ((*slot)->kind == EXPR_VAR)
        map_add(mentioned, (*slot)->var);
}

static bool is_reset_by(const Stmt *next, const Expr *pointer)
{
    return next && next->kind == STMT_ASSIGN && expr_equal(next->target, pointer);
}

static bool delete_copy(Builder *at, Stmt *call, void *chosen)
{
    if (!map_has(chosen, call))
        return false;
    Var *copy = emit_let(at, "freed", list_at(call->arguments, 0));
    call->arguments = list_of(expr_var(copy));
    list_add(emit_if(at, expr_var(copy))->body, call);
    return true;
}

static bool is_deletion(const Stmt *stmt)
{
    Allocation allocation = stmt_allocation(stmt);
    return allocation.kind == ALLOCATION_DELETE && !allocation.is_deferred &&
           expr_is_place(list_at(stmt->arguments, 0));
}

void spare_deleted_pointers(Function *function)
{
    g_autoptr(List) statements = block_gather(list_on_heap(), function->body);
    g_autoptr(Map) mentioned_later = map_on_heap();
    g_autoptr(Map) chosen = map_on_heap();
    bool has_deletion = false;
    FOR_EACH (const Stmt, stmt, statements)
        has_deletion |= is_deletion(stmt);
    const Stmt *next = NULL;
    FOR_EACH_REVERSED (Stmt, stmt, has_deletion ? statements : NULL) {
        const Expr *pointer = is_deletion(stmt) ? list_at(stmt->arguments, 0) : NULL;
        bool is_local = pointer && pointer->kind == EXPR_VAR && pointer->var->kind == VAR_LOCAL;
        if (pointer && !is_reset_by(next, pointer) && (!is_local || map_has(mentioned_later, pointer->var)))
            map_add(chosen, stmt);
        stmt_walk(stmt, note_mention, mentioned_later);
        next = stmt;
    }
    if (map_size(chosen))
        block_rewrite(function->body, delete_copy, chosen);
}
