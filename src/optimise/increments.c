#include "optimise/increments.h"

#include "diff/shadows.h"
#include "ir/openmp.h"
#include "optimise/tidy.h"
#include "optimise/vectoriser.h"

enum { LARGEST_BODY = 600 };

/* Counts the assignments to each register. False unless the loop is straight arithmetic with some increments.
 */
static bool is_candidate(const Stmt *loop, Map *assignments)
{
    int increments = 0;
    FOR_EACH_STMT (stmt, loop->body) {
        if ((stmt->kind != STMT_ASSIGN && stmt->kind != STMT_DECLARE && stmt->kind != STMT_IF) ||
            stmt_index > LARGEST_BODY)
            return false;
        if (stmt_assigned(stmt))
            map_count(assignments, stmt_assigned(stmt), 1);
        else if (stmt->target && is_shadow(stmt->target) && is_indirect(stmt->target))
            increments++;
    }
    return increments > 2;
}

static bool is_reassigned(const Expr *node, const void *assignments)
{
    return node->kind == EXPR_VAR &&
           map_count((Map *)assignments, node->var, 0) > (node->value && node->value->kind == VALUE_ASSIGNED);
}

static bool can_wait(const Access *access, const List *accesses, Map *assignments)
{
    if (list_length(access->increments) < 2 || !access->is_unconditional || access->is_regular ||
        !is_shadow(access->place) || place_reads_memory(access->place) ||
        expr_any(access->place, is_reassigned, assignments))
        return false;
    FOR_EACH (Access, other, accesses)
        if ((other->is_read || other->is_set) && places_may_meet(other->place, access->place))
            return false;
    return true;
}

static bool merge_in(const Analysis *analysis, Stmt *loop)
{
    g_autoptr(Map) assignments = map_on_heap();
    if (!is_candidate(loop, assignments))
        return false;
    LoopScope scope = loop_scope(loop, stmt_writes(analysis, loop));
    const List *accesses = loop_accesses(&scope);
    Builder opening = {list_new(), loop->span};
    Builder closing = {list_new(), loop->span};
    FOR_EACH (Access, access, accesses) {
        if (!can_wait(access, accesses, assignments))
            continue;
        Expr *address = expr_address(expr_copy(access->place));
        emit_increment(&closing, access, address, expr_var(redirect_increments(&opening, access)), true);
    }
    list_add_all(opening.block, loop->body);
    list_add_all(opening.block, closing.block);
    loop->body = opening.block;
    return list_length(closing.block) > 0;
}

void merge_increments(const Analysis *analysis, Function *function)
{
    bool has_changed = false;
    FOR_EACH_STMT (loop, function->body)
        if (loop->kind == STMT_FOR && !loop->is_simd && !block_has_update(loop->body))
            has_changed |= merge_in(analysis, loop);
    if (!has_changed)
        return;
    tidy_sums(function);
    values_build(function);
}
