#include "storage/liveness.h"

#include "diff/ruled.h"
#include "diff/shadows.h"

typedef struct {
    const Analysis *analysis;
    Spread *live;
    const Stmt *stmt;
} Liveness;

bool must_be_delivered(const Signature *signature, const Activity *activity, const Cell *cell)
{
    const Object *object = cell->object;
    if (object->is_exposed || !object->outlives)
        return object->is_exposed;
    if (signature->spares_dependents) {
        const Port *port = object->kind == OBJECT_ENTRY ? signature_port(signature, object->var) : NULL;
        return !port || !list_length(port->dependent);
    }
    /* The caller can't set private state again. */
    bool is_private = object->kind == OBJECT_HEAP ||
                      (object->var && object->var->kind == VAR_GLOBAL && object->var->is_private);
    return signature->with_value || is_private || !cell_is_floating(cell) ||
           !spread_reaches(activity->varied, cell->id);
}

static void need_statement(const Liveness *liveness, const Stmt *stmt)
{
    spread_from(liveness->live, stmt->facts->node, TIME_ENTRY);
}

static void need_read(Expr **slot, void *context)
{
    const Liveness *liveness = context;
    if (!is_shadow(*slot))
        spread_from_read(liveness->live, *slot, liveness->stmt->facts);
}

static bool is_volatile(const Expr *expr)
{
    if (!expr || expr->is_shared)
        return false;
    for (int i = 0; i < expr->count; i++)
        if (is_volatile(expr->operands[i]))
            return true;
    return expr_is_place(expr) && expr->type->qualifiers & QUALIFIER_VOLATILE && place_variable(expr) == NULL;
}

static bool has_effect(const Analysis *analysis, const Stmt *stmt)
{
    if (stmt->kind == STMT_DECLARE)
        return stmt->value != NULL;
    if (stmt->kind != STMT_CALL)
        return is_volatile(stmt->target) || is_volatile(stmt->value);
    if (stmt->facts->ruled)
        return !stmt->facts->ruled->rule->is_pure;
    bool is_effect = stmt->facts->may_call_unknown || !stmt->facts->callees;
    FOR_EACH (Function, callee, stmt->facts->callees) {
        CallKind kind = call_kind(callee);
        bool is_tracked =
            kind == CALL_OPERATION || kind == CALL_COPY || kind == CALL_MOVE || kind == CALL_FILL;
        is_effect |= kind == CALL_DEFINED ? facts_of(analysis, callee)->is_active : !is_tracked;
    }
    return is_effect;
}

/* What linearising added for a statement shares its facts. */
static bool is_original(const Stmt *stmt)
{
    return stmt->facts && stmt->facts->stmt == stmt;
}

static void need_operands(const Liveness *liveness, const Stmt *backward)
{
    const RuledCall *ruled = stmt_ruled(backward);
    FOR_EACH_USE (use, ruled) {
        const RuleOperand *operand = &ruled->rule->operands[use_index];
        bool is_needed = operand->is_array && (use->is_needed_on_entry || use->is_needed_on_exit);
        if (use->is_needed_on_exit && operand->is_written)
            need_statement(liveness, backward);
        else if (is_needed)
            spread_from_read(liveness->live, use->place, backward->facts);
        /* It may be kept, which takes its address. */
        if (is_needed)
            expr_walk_reads(&use->address, need_read, (void *)liveness);
    }
}

/* The statements that linearising added need what they read, and the constructs around them. */
static void need_derivative_inputs(Liveness *liveness, const Function *function)
{
    FOR_EACH_STMT (stmt, function->body) {
        liveness->stmt = stmt;
        if (stmt->kind == STMT_RETURN)
            expr_walk_reads(&stmt->shadow, need_read, liveness);
        if (!stmt->facts || stmt->kind == STMT_DECLARE ||
            (is_original(stmt) && (!stmt->facts->is_active || stmt_call_kind(stmt) != CALL_DEFINED)))
            continue;
        stmt_walk_reads(stmt, need_read, liveness);
        if (is_backward_part(stmt))
            need_operands(liveness, stmt);
        if (stmt->facts->parent)
            need_statement(liveness, stmt->facts->parent);
    }
}

/* A passive routine is called as it stands, so all of it runs if any of it does. */
static bool need_whole_callees(const Liveness *liveness, Map *whole)
{
    bool has_changed = false;
    FOR_EACH (Function, function, liveness->analysis->functions)
        FOR_EACH (Stmt, call, facts_of(liveness->analysis, function)->statements)
            FOR_EACH (Function, callee,
                      spread_reaches(liveness->live, call->facts->node) ? call->facts->callees : NULL) {
                const FunctionFacts *facts = facts_of(liveness->analysis, callee);
                if (!facts || facts->is_active || !map_add(whole, callee))
                    continue;
                has_changed = true;
                FOR_EACH (Stmt, stmt, facts->statements)
                    need_statement(liveness, stmt);
            }
    return has_changed;
}

/* A load may see a store to any cell of its region. */
static bool need_overlapping(const Liveness *liveness)
{
    const List *cells = liveness->analysis->memory->cells;
    int *latest = NEW_ARRAY(int, list_length(cells));
    FOR_EACH (Cell, cell, cells)
        if (cell->holds != HOLDS_CELLS && spread_reaches(liveness->live, cell->id))
            latest[cell->region->id] = MAX(latest[cell->region->id], spread_time(liveness->live, cell));
    bool has_changed = false;
    FOR_EACH (Cell, cell, cells) {
        int time = latest[cell->region->id];
        if (cell->holds != HOLDS_CELLS && time > 0 &&
            (!spread_reaches(liveness->live, cell->id) || spread_time(liveness->live, cell) < time)) {
            spread_from(liveness->live, cell->id, time);
            has_changed = true;
        }
    }
    return has_changed;
}

static bool prune(Builder *at, Stmt *stmt, void *live)
{
    (void)at;
    if (stmt->kind == STMT_DECLARE || !is_original(stmt) || spread_reaches(live, stmt->facts->node))
        return false;
    if (stmt->kind == STMT_RETURN && stmt->value && type_is_scalar(stmt->value->type))
        stmt->value = expr_zero(stmt->value->type);
    return stmt->kind != STMT_RETURN;
}

void remove_needless_primal(const Signature *signature, const Activity *activity)
{
    const Analysis *analysis = activity->analysis;
    Liveness liveness = {analysis, spread_backward(analysis->graph, EDGE_ANY), NULL};
    FOR_EACH (Cell, cell, analysis->memory->cells)
        if (cell->holds != HOLDS_CELLS && must_be_delivered(signature, activity, cell))
            spread_from(liveness.live, cell->id, TIME_EXIT);
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements) {
            bool is_value = stmt->kind == STMT_RETURN && function == analysis->head &&
                            (signature->returns_value || signature->spares_dependents);
            if (is_value || has_effect(analysis, stmt))
                need_statement(&liveness, stmt);
        }
    FOR_EACH (Function, function, analysis->active)
        need_derivative_inputs(&liveness, function);
    Map *whole = map_new();
    while (need_whole_callees(&liveness, whole) || need_overlapping(&liveness))
        continue;
    FOR_EACH (Function, function, analysis->active)
        block_rewrite(function->body, prune, liveness.live);
}
