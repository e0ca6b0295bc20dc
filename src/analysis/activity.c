#include "analysis/activity.h"

#include "analysis/adopted.h"
#include "analysis/messages.h"

#include <math.h>

Activity *activity_new(Analysis *analysis)
{
    const Graph *graph = analysis->graph;
    FOR_EACH (Cell, cell, analysis->memory->cells)
        cell->has_shadow = false;
    return NEW(Activity, analysis, spread_forward(graph, EDGE_DERIVATIVE),
               spread_backward(graph, EDGE_DERIVATIVE), map_new());
}

bool any_has_shadow(const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        if (cell->has_shadow)
            return true;
    return false;
}

bool all_have_shadows(const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        if (!position_current(cell)->has_shadow)
            return false;
    return true;
}

/* Gives a shadow to a cell and to the positions above it; true if it had none. */
static bool give_shadow(const Activity *activity, Cell *cell)
{
    if (cell->has_shadow || map_has(activity->barred, cell))
        return false;
    for (; cell; cell = cell->parent)
        cell->has_shadow = true;
    return true;
}

static void shadow_reached(const Activity *activity, const Spread *spread, const CellSet *cells,
                           const StmtFacts *when)
{
    FOR_EACH_CELL (cell, cells)
        if (cell_is_floating(cell) && spread_reaches_cell(spread, cell, when))
            give_shadow(activity, cell);
}

static bool reaches_any(const Spread *spread, const CellSet *cells, const StmtFacts *when)
{
    FOR_EACH_CELL (cell, cells)
        if (spread_reaches_cell(spread, cell, when))
            return true;
    return false;
}

/* Gives shadows to the varied cells that a useful expression reads; true if it is varied at all. */
static bool shadow_inputs(const Activity *activity, const Expr *expr, const StmtFacts *when)
{
    if (!type_is_floating(expr->type))
        return false;
    if (expr_is_place(expr)) {
        shadow_reached(activity, activity->varied, expr->value ? NULL : expr->cells, when);
        return spread_reaches_place(activity->varied, expr, when);
    }
    bool is_varied = false;
    for (int i = 0; expr->kind == EXPR_OP && i < expr->count; i++)
        is_varied |= operand_has_derivative(expr, i) && shadow_inputs(activity, expr->operands[i], when);
    return is_varied;
}

static void shadow_statement(const Activity *activity, const Stmt *stmt)
{
    const StmtFacts *facts = stmt->facts;
    if (facts->is_frozen)
        return;
    FOR_EACH (Move, move, facts->moves)
        if (spread_reaches_place(activity->useful, move->target, facts) &&
            shadow_inputs(activity, move->source, facts))
            shadow_reached(activity, activity->useful, move->target->value ? NULL : move->target->cells,
                           facts);
    FOR_EACH (Copy, copy, facts->copies)
        if (reaches_any(activity->varied, copy->from, facts) &&
            reaches_any(activity->useful, copy->to, facts)) {
            shadow_reached(activity, activity->varied, copy->from, facts);
            shadow_reached(activity, activity->useful, copy->to, facts);
        }
    if (stmt_call_kind(stmt) == CALL_SPLIT && spread_reaches(activity->useful, facts->node) &&
        shadow_inputs(activity, list_at(stmt->arguments, 0), facts)) {
        shadow_reached(activity, activity->useful, facts->writes, facts);
        if (stmt->target && !stmt->target->value)
            shadow_reached(activity, activity->useful, stmt->target->cells, facts);
    }
}

typedef struct {
    const Activity *activity;
    bool has_changed;
} Closure;

/* A place is reached through one pointer whichever cell it is, so where that pointer has a shadow the cell
 * needs one. */
static void shadow_alternatives(Expr **slot, void *context)
{
    Closure *closure = context;
    const Expr *place = *slot;
    if (!expr_is_place(place) || !type_is_scalar(place->type) || !place_pointer(place) ||
        !any_has_shadow(place->cells))
        return;
    FOR_EACH_CELL (cell, place->cells)
        for (const Cell *above = cell->parent; above && !cell->has_shadow; above = above->parent)
            if (above->has_shadow && cells_have(pointer_targets(*place_pointer(place)), above))
                closure->has_changed |= give_shadow(closure->activity, cell);
}

static void shadow_pointers(const Activity *activity)
{
    const Analysis *analysis = activity->analysis;
    for (Closure closure = {activity, true}; closure.has_changed;) {
        closure.has_changed = false;
        FOR_EACH_REVERSED (Cell, cell, analysis->memory->cells)
            if (cell->holds == HOLDS_POINTER && cell_is_current(cell) && any_has_shadow(cell->targets)) {
                closure.has_changed |= give_shadow(activity, cell);
                /* An owner's shadow is allocated whenever the owner is. */
                FOR_EACH_CELL (block, cell->has_shadow && cell_is_owner(cell) ? cell->targets : NULL)
                    closure.has_changed |= give_shadow(activity, block);
            }
        FOR_EACH (Function, function, analysis->functions)
            block_walk_unshared(function->body, shadow_alternatives, &closure);
    }
}

static void shadow_values(const Activity *activity, const Values *values)
{
    g_autoptr(List) shadowed = list_on_heap();
    FOR_EACH (Value, value, values->all) {
        value->has_shadow = type_is_floating(value->var->type)
                                ? spread_reaches(activity->varied, value->node) &&
                                      spread_reaches(activity->useful, value->node)
                                : any_has_shadow(value->targets);
        if (value->has_shadow)
            list_add(shadowed, value);
    }
    /* A passive value that merges with an active one has a derivative of zero. */
    FOR_EACH (Value, value, shadowed)
        FOR_EACH (Value, operand, value->operands)
            if (!operand->has_shadow) {
                operand->has_shadow = true;
                list_add(shadowed, operand);
            }
}

bool is_active_read(const Activity *activity, const Expr *place, const StmtFacts *when)
{
    if (place->value)
        return place->value->has_shadow && spread_reaches(activity->varied, place->value->node);
    FOR_EACH_CELL (cell, place->cells)
        if (cell->has_shadow && spread_reaches_cell(activity->varied, cell, when))
            return true;
    return false;
}

bool is_active_expr(const Activity *activity, const Expr *expr, const StmtFacts *when)
{
    if (!type_is_floating(expr->type))
        return false;
    if (expr_is_place(expr))
        return is_active_read(activity, expr, when);
    for (int i = 0; expr->kind == EXPR_OP && i < expr->count; i++)
        if (operand_has_derivative(expr, i) && is_active_expr(activity, expr->operands[i], when))
            return true;
    return false;
}

/* The shadow of a local or of a new block starts as zero, and nobody sees how it ends. */
static bool starts_clean(const Object *object)
{
    if (object->kind == OBJECT_VARIABLE)
        return object->var->kind == VAR_LOCAL;
    return !object->outlives && stmt_call_kind(object->site) != CALL_REALLOCATE &&
           !stmt_uses_shelf(object->site);
}

bool is_active_store(const Activity *activity, const CellSet *cells, const StmtFacts *when, bool is_varied)
{
    FOR_EACH_CELL (cell, cells) {
        if (!cell->has_shadow)
            continue;
        if (cell->holds == HOLDS_POINTER)
            return true;
        bool may_be_stale = spread_reaches_cell(activity->varied, cell, when) || !starts_clean(cell->object);
        if (spread_reaches_cell(activity->useful, cell, when) && (is_varied || may_be_stale))
            return true;
    }
    return false;
}

bool erases_derivative(const Activity *activity, const Expr *place, const StmtFacts *when)
{
    bool is_bits = place->type->kind == TYPE_INTEGER && !place->value &&
                   (place->type->bytes == 1 || (place->type->is_unsigned && !place->type->enumeration));
    FOR_EACH_CELL (cell, is_bits ? place->cells : NULL)
        FOR_EACH (Cell, real, cell->parent->children)
            if (cell_is_floating(real) && is_active_store(activity, cells_of(real), when, false))
                return true;
    return false;
}

static bool is_active_move(const Activity *activity, const Move *move, const StmtFacts *when)
{
    if (erases_derivative(activity, move->target, when))
        return true;
    if (move->target->value)
        return move->target->value->has_shadow;
    return is_active_store(activity, move->target->cells, when, is_active_expr(activity, move->source, when));
}

static bool is_active_statement(const Activity *activity, const Stmt *stmt)
{
    const StmtFacts *facts = stmt->facts;
    bool is_active = any_has_shadow(facts->block) || any_has_shadow(facts->old_block);
    FOR_EACH (Move, move, facts->moves) {
        /* Passing a pointer along takes no derivative code, unless the callee has some. */
        bool is_argument = stmt->kind == STMT_CALL && move->target != stmt->target && !facts->ruled;
        bool is_local_pointer =
            type_is_pointer(move->target->type) && move->target->value && stmt->kind != STMT_RETURN;
        is_active |= !is_argument && !is_local_pointer && is_active_move(activity, move, facts);
    }
    FOR_EACH (Copy, copy, stmt_call_kind(stmt) == CALL_DEFINED ? NULL : facts->copies)
        is_active |=
            is_active_store(activity, copy->to, facts, reaches_any(activity->varied, copy->from, facts));
    if (stmt->kind == STMT_CALL && stmt->target && !type_is_pointer(stmt->target->type))
        is_active |= stmt->target->value ? stmt->target->value->has_shadow
                                         : is_active_store(activity, stmt->target->cells, facts, true);
    if (stmt->kind == STMT_CALL && stmt_call_kind(stmt) != CALL_UNKNOWN && !facts->ruled)
        is_active |= is_active_store(activity, facts->writes, facts, stmt_call_kind(stmt) == CALL_SPLIT);
    return is_active;
}

static bool calls_active(const Analysis *analysis, const Stmt *stmt)
{
    FOR_EACH (Function, callee, stmt->facts->callees)
        if (facts_of(analysis, callee) && facts_of(analysis, callee)->is_active)
            return true;
    return false;
}

static void add_post_order(const Analysis *analysis, Function *function, Map *seen, List *order)
{
    const FunctionFacts *facts = facts_of(analysis, function);
    if (!facts || !facts->is_active || !map_add(seen, function))
        return;
    FOR_EACH (Stmt, stmt, facts->statements)
        FOR_EACH (Function, callee, stmt->facts->callees)
            add_post_order(analysis, callee, seen, order);
    list_add(order, function);
}

static void note_cells(Expr **slot, void *cells)
{
    FOR_EACH_CELL (cell, (*slot)->value ? NULL : (*slot)->cells)
        if (cell_is_floating(cell) && !cell->object->outlives)
            map_add(cells, cell);
}

/* A routine that keeps refilling what derivatives read gets sweeps of its own, so that its stores can be
 * undone. */
static void add_refilling_functions(const Analysis *analysis)
{
    Map *read = map_new();
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, stmt,
                  facts_of(analysis, function)->is_active ? facts_of(analysis, function)->statements : NULL)
            if (stmt->facts->is_repeated)
                stmt_walk_reads(stmt, note_cells, read);
    FOR_EACH (Function, function, analysis->functions) {
        FunctionFacts *facts = facts_of(analysis, function);
        const Stmt *first = list_at(facts->statements, 0);
        if (!first || !first->facts->is_repeated || facts->is_callback || facts->is_frozen ||
            function->is_variadic)
            continue;
        FOR_EACH (Stmt, stmt, facts->statements)
            FOR_EACH_CELL (cell, stmt->target && !stmt->target->value ? stmt->target->cells : NULL)
                facts->is_active |= map_has(read, cell) && cell->object->kind != OBJECT_FOREIGN;
    }
}

static void find_active_functions(const Activity *activity)
{
    const Analysis *analysis = activity->analysis;
    FOR_EACH (Function, function, analysis->functions) {
        FunctionFacts *facts = facts_of(analysis, function);
        facts->is_active = function == analysis->head || (function->has_directives && !facts->is_callback);
        FOR_EACH (Stmt, stmt, facts->statements) {
            stmt->facts->is_active =
                !facts->is_callback && !stmt->facts->is_frozen && is_active_statement(activity, stmt);
            facts->is_active |= stmt->facts->is_active;
        }
    }
    if (activity->is_for_reverse)
        add_refilling_functions(analysis);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH_REVERSED (Function, function, analysis->functions) {
            FunctionFacts *facts = facts_of(analysis, function);
            FOR_EACH (Stmt, stmt, facts->statements)
                if (calls_active(analysis, stmt)) {
                    has_changed |= !facts->is_active;
                    facts->is_active = stmt->facts->is_active = true;
                }
        }
    }
}

typedef struct {
    Spread *spread;
    const Stmt *stmt;
} Seeding;

static void seed_read(Expr **slot, void *context)
{
    const Seeding *seeding = context;
    if (type_is_floating((*slot)->type))
        spread_from_read(seeding->spread, *slot, seeding->stmt->facts);
}

/* Where a real turns into a decision or a whole number, the least change in it may show. */
static void seed_decisions(Expr **slot, void *seeding)
{
    Expr *expr = *slot;
    if (expr->kind != EXPR_OP || op_info(expr->op)->form == FORM_CLASSIFY)
        return;
    for (int i = 0; i < expr->count; i++)
        if (type_is_floating(expr->operands[i]->type) && !operand_has_derivative(expr, i))
            expr_walk_reads(&expr->operands[i], seed_read, seeding);
}

static void seed_discards(Expr **slot, void *seeding)
{
    Expr *expr = *slot;
    if (expr_is_op(expr, OP_SELECT) || expr_is_op(expr, OP_FMIN) || expr_is_op(expr, OP_FMAX))
        expr_walk_reads(slot, seed_read, seeding);
}

static const Stmt *guard_of(const Value *value)
{
    return value->stmt ? value->stmt->facts->guard : NULL;
}

static void seed_guarded_read(Expr **slot, void *context)
{
    const Seeding *seeding = context;
    if (!(*slot)->value || guard_of((*slot)->value) != seeding->stmt->facts->guard)
        seed_read(slot, context);
}

/* A result may be discarded if it is read under a branch, or overwritten under one. */
static void seed_masks(Spread *masked, const FunctionFacts *facts)
{
    FOR_EACH (Stmt, stmt, facts->statements) {
        Seeding seeding = {masked, stmt};
        if (!stmt->facts->is_active)
            continue;
        stmt_walk_unshared(stmt, seed_discards, &seeding);
        if (stmt->facts->guard)
            stmt_walk_reads(stmt, seed_guarded_read, &seeding);
        if (stmt->facts->guard && stmt->target && !stmt->target->value)
            seed_read(&stmt->target, &seeding);
    }
    FOR_EACH (Value, value, facts->values->all)
        FOR_EACH (Value, operand,
                  value->has_shadow && value->stmt && value->stmt->kind == STMT_IF ? value->operands : NULL)
            if (guard_of(operand) != value->stmt)
                spread_from(masked, operand->node, TIME_ENTRY);
}

static bool is_singular(const Expr *expr, const void *unused)
{
    (void)unused;
    static const bool has_pole_or_domain[OP_COUNT] = {
        [OP_DIV] = true,   [OP_SQRT] = true,   [OP_POW] = true,     [OP_LOG] = true,  [OP_LOG2] = true,
        [OP_LOG10] = true, [OP_LOG1P] = true,  [OP_ASIN] = true,    [OP_ACOS] = true, [OP_ACOSH] = true,
        [OP_ATANH] = true, [OP_LGAMMA] = true, [OP_TGAMMA] = true,  [OP_FMOD] = true, [OP_Y0] = true,
        [OP_Y1] = true,    [OP_YN] = true,     [OP_DIGAMMA] = true, [OP_EXP] = true};
    if (expr->kind != EXPR_OP || !type_is_floating(expr->type))
        return false;
    const Expr *last = expr->operands[expr->count - 1];
    if (expr->op == OP_POWI)
        return last->kind != EXPR_INTEGER || last->integer < 0;
    if (last->kind == EXPR_REAL && (expr->op == OP_DIV || (expr->op == OP_POW && expr_real(last) >= 0 &&
                                                           expr_real(last) == floorl(expr_real(last)))))
        return false;
    return has_pole_or_domain[expr->op];
}

bool has_singular_operation(const Expr *expr)
{
    return expr_any(expr, is_singular, NULL);
}

bool is_hazardous(const Activity *activity, const Expr *expr, const StmtFacts *when)
{
    if (expr_is_place(expr))
        return spread_reaches_place(activity->hazardous, expr, when);
    for (int i = 0; i < expr->count; i++)
        if (is_hazardous(activity, expr->operands[i], when))
            return true;
    return is_singular(expr, NULL);
}

void find_sensitive_statements(Activity *activity)
{
    const Analysis *analysis = activity->analysis;
    activity->hazardous = spread_forward(analysis->graph, EDGE_DERIVATIVE);
    Spread *steering = spread_backward(analysis->graph, EDGE_DATA);
    Spread *masked = spread_backward(analysis->graph, EDGE_DERIVATIVE);
    FOR_EACH (Function, function, analysis->functions) {
        seed_masks(masked, facts_of(analysis, function));
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements) {
            Seeding seeding = {steering, stmt};
            stmt_walk_unshared(stmt, seed_decisions, &seeding);
            if (stmt->body && stmt->value && type_is_floating(stmt->value->type))
                expr_walk_reads(&stmt->value, seed_read, &seeding);
            if (stmt->kind != STMT_IF && stmt->kind != STMT_LOOP && has_singular_operation(stmt->value))
                spread_from(activity->hazardous, stmt->facts->node, TIME_ENTRY);
        }
    }
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements) {
            stmt->facts->steers = spread_reaches(steering, stmt->facts->node);
            stmt->facts->is_maskable = spread_reaches(masked, stmt->facts->node);
        }
}

void activity_settle(Activity *activity)
{
    const Analysis *analysis = activity->analysis;
    FOR_EACH (Cell, cell, analysis->memory->cells)
        for (Cell *above = cell->has_shadow ? cell->parent : NULL; above; above = above->parent)
            above->has_shadow = true;
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements)
            shadow_statement(activity, stmt);
    shadow_pointers(activity);
    FOR_EACH (Function, function, analysis->functions)
        shadow_values(activity, facts_of(analysis, function)->values);
    settle_wires(activity);
    find_active_functions(activity);
    activity->analysis->active = list_new();
    add_post_order(analysis, analysis->head, map_new(), analysis->active);
}
