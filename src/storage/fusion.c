/* Fuses the two sweeps of a loop whose results only the backward sweep needs, such as one that adds up a
 * cost:
 *
 *     for (i ...) forward(i);                for (i ...) {
 *     ...                                        forward(i);
 *     for (i ...) backward(i);                   backward(i);
 *                                            }
 *
 * What a trip records is then used at once, so storage no longer grows with the number of trips. The trips
 * must carry no value from one to the next, write only to memory of their own, and read what is still there
 * later.
 */
#include "storage/plan.h"

#include "base/explanations.h"
#include "ir/runtime.h"

/* The statements that a trip may run, callees' too, and the variables and blocks that are its own. */
typedef struct {
    Plan *plan;
    Site site;
    List *statements;
    Map *own;
    const Stmt *current;
    const char *obstacle; /* to moving it into the backward sweep; NULL if there is none */
} Trip;

/* The first obstacle is kept. */
#define NOTE_OBSTACLE(trip, ...)                                                                             \
    ((trip)->obstacle = (trip)->obstacle ? (trip)->obstacle : scratch_format(__VA_ARGS__))

static void note_outlasting(Trip *trip, const Expr *target)
{
    NOTE_OBSTACLE(trip, "it writes '%s', which outlasts the trip", place_name(target));
}

/* Most loops of a large program stop at a store to a global, and so never bring in their callees. */
static void add_statements(Trip *trip, const Block *block, bool is_only_use)
{
    FOR_EACH_STMT (stmt, block) {
        const Var *stored = stmt->target ? place_variable(stmt->target) : NULL;
        if (stored && stored->kind == VAR_GLOBAL)
            note_outlasting(trip, stmt->target);
        if (trip->obstacle)
            return;
        list_add(trip->statements, stmt);
        if (stmt->var) {
            map_add(trip->own, stmt->var);
            map_add(trip->own, map_get(trip->plan->moved_locals, stmt->var));
        }
        if (is_only_use && stmt->facts)
            map_add(trip->own, stmt->facts);
        const Function *callee = stmt_callee(stmt);
        const FunctionFacts *facts = callee ? facts_of(trip->plan->analysis, callee) : NULL;
        if (callee == trip->plan->sweeps->forward)
            NOTE_OBSTACLE(trip, "it is recursive");
        if (!facts || trip->obstacle || !map_add(trip->own, callee))
            continue;
        FOR_EACH (Var, parameter, callee->parameters)
            map_add(trip->own, parameter);
        add_statements(trip, callee->body, is_only_use && facts->call_sites == 1);
    }
}

static Trip trip_of(Plan *plan, Site site, const Stmt *loop)
{
    Trip trip = {plan, site, list_new(), map_new(), NULL, NULL};
    map_add(trip.own, loop->var);
    add_statements(&trip, loop->body, true);
    return trip;
}

static bool are_own(const Trip *trip, const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells) {
        const Object *object = cell->object;
        bool is_own = object->kind == OBJECT_HEAP
                          ? !object->outlives && map_has(trip->own, object->site->facts)
                          : object->kind == OBJECT_VARIABLE && map_has(trip->own, object->var);
        if (!is_own)
            return false;
    }
    return cells != NULL;
}

static void check_load(Expr **slot, void *context)
{
    Trip *trip = context;
    const Expr *place = *slot;
    bool is_adjoint = is_shadow(place) && type_is_floating(place->type);
    bool is_register = place->value || (place->kind == EXPR_VAR && !place->cells);
    if (!is_register && !is_adjoint && !are_own(trip, place->cells) &&
        load_fate(trip->plan->restoration, place, trip->current->facts) == LOAD_LOST)
        NOTE_OBSTACLE(trip, "what it reads from '%s' may be gone by the backward sweep", place_name(place));
}

static void check_reach(Expr **slot, void *context)
{
    Trip *trip = context;
    const Expr *expr = *slot;
    if (expr->kind == EXPR_VAR && !expr->value && !map_has(trip->own, expr->var) &&
        !is_in_reach(trip->plan, expr))
        NOTE_OBSTACLE(trip, "'%s' does not last until the backward sweep", expr->var->name);
}

static bool is_movable_call(const Trip *trip, const Stmt *call)
{
    CallKind kind = stmt_call_kind(call);
    const Function *callee = stmt_callee(call);
    if ((call->facts && call->facts->ruled) || (callee && callee->is_library && callee->is_passive))
        return false;
    if (kind == CALL_DEFINED || (callee && (g_str_has_prefix(callee->name, "adjoin_push") ||
                                            g_str_has_prefix(callee->name, "adjoin_alloc"))))
        return true;
    if (kind == CALL_COPY || kind == CALL_MOVE || !call->facts)
        return false;
    if (stmt_allocation(call).kind && call->facts->writes && !are_own(trip, call->facts->writes))
        return false;
    return kind == CALL_FILL || kind == CALL_HAND_OVER
               ? are_own(trip, call->facts->writes)
               : kind != CALL_REALLOCATE && !call->facts->callbacks && are_own(trip, call->facts->block);
}

static bool is_movable_store(const Trip *trip, const Expr *target)
{
    Expr **pointer = place_pointer(target);
    if (!pointer)
        return target->value || map_has(trip->own, place_variable(target));
    return are_own(trip, target->cells) || ((*pointer)->kind == EXPR_VAR && (*pointer)->var->is_tape);
}

/* What the backward sweep reads may yet be recorded, and so become part of the trip. */
static void check_backward(Trip *trip, const Block *backward)
{
    FOR_EACH_STMT (stmt, backward) {
        const Stmt *mirrored = map_get(trip->plan->sweeps->mirrors, stmt);
        trip->current = mirrored ? mirrored : trip->current;
        stmt_walk_reads(stmt, check_load, trip);
        stmt_walk(stmt, check_reach, trip);
    }
}

static const char *find_obstacle(Plan *plan, Site site, const Stmt *loop, const Stmt *backward)
{
    if (map_has(plan->carrying, loop))
        return "a later trip or statement needs a value that it computes";
    Trip trip = trip_of(plan, site, loop);
    if (trip.obstacle)
        return trip.obstacle;
    FOR_EACH (Stmt, stmt, trip.statements) {
        trip.current = stmt;
        if (stmt->target && !is_movable_store(&trip, stmt->target))
            note_outlasting(&trip, stmt->target);
        if (stmt->kind == STMT_CALL && !is_movable_call(&trip, stmt))
            NOTE_OBSTACLE(&trip, "it makes a call that has effects");
        stmt_walk_reads(stmt, check_load, &trip);
        if (trip.obstacle)
            return trip.obstacle;
    }
    block_walk(loop->body, check_reach, &trip);
    check_backward(&trip, backward->body);
    return trip.obstacle;
}

bool can_fuse(Plan *plan, Site site, const Stmt *loop, const Stmt *backward)
{
    const char *obstacle = find_obstacle(plan, site, loop, backward);
    if (obstacle)
        explain(loop->span, "the sweeps are not fused: %s", obstacle);
    return !obstacle;
}

static void note_load(Expr **slot, void *plan)
{
    if (!(*slot)->value)
        note_reread(plan, (*slot)->cells);
}

static void recall_input(Expr **slot, void *context)
{
    const Trip *trip = context;
    const Expr *expr = *slot;
    if (expr->kind == EXPR_VAR && !map_has(trip->own, expr->var))
        *slot = expr->value ? recall(trip->plan, trip->site, expr, true)
                            : recall_place(trip->plan, trip->site, expr);
}

void fuse(Plan *plan, Site site, Stmt *forward, Stmt *backward)
{
    Trip trip = trip_of(plan, site, forward);
    bool allocates = false;
    FOR_EACH (Stmt, stmt, trip.statements) {
        stmt_walk_reads(stmt, note_load, plan);
        allocates |= stmt_calls(stmt, "adjoin_alloc_zeroed") || stmt_calls(stmt, "adjoin_calloc") ||
                     call_allocates(stmt_call_kind(stmt));
    }
    explain(forward->span,
            "the sweeps are fused: each trip runs just before its adjoint, so nothing piles up");
    Builder at = {list_new(), forward->span};
    if (allocates)
        emit_call(&at, NULL, runtime_function("adjoin_enter"), NULL);
    /* The sums that the loop makes are not needed, so each trip gets its own. */
    Map *copies = map_new();
    List *sums = assigned_variables(forward);
    FOR_EACH (Var, sum, sums) {
        Var *copy = emit_let(&at, sum->name, expr_zero(sum->type));
        copy->is_linear = sum->is_linear;
        map_put(copies, sum, expr_var(copy));
        map_add(trip.own, copy);
    }
    block_substitute(forward->body, copies);
    block_substitute(backward->body, copies);
    block_walk(forward->body, recall_input, &trip);
    list_add_all(at.block, forward->body);
    list_add_all(at.block, backward->body);
    if (allocates)
        emit_call(&at, NULL, runtime_function("adjoin_leave"), NULL);
    backward->body = at.block;
    backward->is_fused = true;
    leave_anchor(forward);
}
