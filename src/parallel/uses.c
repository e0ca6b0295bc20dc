/* Finds what the trips of a loop do that other trips could notice. */
#include "parallel/trips.h"

#include "analysis/library.h"
#include "analysis/values.h"
#include "diff/shadows.h"
#include "ir/allocation.h"
#include "ir/runtime.h"
#include "optimise/accesses.h"
#include "optimise/dead.h"
#include "parallel/regions.h"

typedef struct {
    Trips *trips;
    Use around; /* what the next use starts from */
    Expr **skipped;
    List *callers;
} Walk;

static bool is_reverse(const Trips *trips)
{
    return trips->request->mode == MODE_REVERSE;
}

static bool all_are_in(const CellSet *cells, Map *objects)
{
    FOR_EACH_CELL (cell, cells)
        if (!map_has(objects, cell->object))
            return false;
    return cells != NULL;
}

static bool is_own(const Walk *walk, const Expr *place)
{
    const Var *var = place_variable(place);
    Expr **pointer = place_pointer(place);
    if (var && var->kind != VAR_GLOBAL &&
        (!walk->around.loops || (!place->cells && map_has(walk->trips->scope.changing, var))))
        return true;
    if (var ? var->is_tape : (*pointer)->kind == EXPR_VAR && (*pointer)->var->is_tape)
        return true;
    /* A callee's adjoint of an argument that was passed by value leads to a variable of the trip. */
    bool is_twin = !var && !place->cells && !walk->around.loops && (*pointer)->kind == EXPR_VAR &&
                   (*pointer)->var->kind == VAR_PARAMETER && (*pointer)->type->is_single;
    return is_twin || all_are_in(place->cells, walk->trips->loop->directive->own);
}

static bool is_guarded(const Trips *trips, const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        if (map_has(trips->loop->directive->guarded, cell->object))
            return true;
    return false;
}

static void add_use(const Walk *walk, UseKind kind, const Expr *place)
{
    Trips *trips = walk->trips;
    if (place_variable(place) && place_variable(place)->is_thread_local)
        OBSTRUCT(trips, "it uses '%s', of which each thread has its own", place_variable(place)->name);
    if (place->value || is_own(walk, place))
        return;
    Use *use = scratch_copy(&walk->around, sizeof *use);
    use->kind = kind;
    use->place = place;
    use->is_suspect = trips->loop->directive->is_doubted || is_guarded(trips, place->cells) ||
                      (kind == USE_ADDS && is_reverse(trips) && is_shadow(place));
    list_add(trips->uses, use);
}

static void note_read(Expr **slot, void *context)
{
    const Walk *walk = context;
    if (slot != walk->skipped)
        add_use(walk, USE_READS, *slot);
}

static void note_address(Expr **slot, void *trips)
{
    if ((*slot)->kind == EXPR_VAR && (*slot)->var->is_thread_local)
        OBSTRUCT((Trips *)trips, "it uses '%s', of which each thread has its own", (*slot)->var->name);
}

static bool note_runtime_call(const Walk *walk, Stmt *call, const char *name)
{
    static const char *const harmless[] = {"enter", "leave", "fail", "apart", "is_unset", NULL};
    Trips *trips = walk->trips;
    bool is_guard = g_str_equal(name, "touch") || g_str_equal(name, "mark");
    if (is_guard && walk->around.loops)
        list_add(trips->guards, call);
    else if (is_guard)
        OBSTRUCT(trips, "a routine that it calls zeroes the derivatives of a workspace as it meets them");
    else if (g_str_has_prefix(name, "push"))
        trips->pushes = true;
    else if (g_str_has_prefix(name, "pop"))
        trips->pops = true;
    else if (g_str_has_prefix(name, "alloc") || g_str_equal(name, "calloc") ||
             g_str_equal(name, "free_later"))
        trips->allocates = true;
    else
        return g_strv_contains(harmless, name);
    return true;
}

static void note_library_call(const Walk *walk, Stmt *call)
{
    Trips *trips = walk->trips;
    const Directive *directive = trips->loop->directive;
    const Function *callee = stmt_callee(call);
    const char *name = callee ? callee->name : "a function through a pointer";
    CallKind kind = stmt_call_kind(call);
    trips->allocates |= stmt_allocation(call).is_deferred || stmt_allocation(call).is_in_workspace;
    bool is_runtime = g_str_has_prefix(name, "adjoin_") && !stmt_allocation(call).kind;
    if (is_runtime && !note_runtime_call(walk, call, name + strlen("adjoin_")))
        OBSTRUCT(trips, "it calls '%s', which keeps state for one thread", name);
    if (g_str_has_prefix(name, "omp_") && strstr(name, "_lock"))
        OBSTRUCT(trips, "it uses a lock");
    if (is_runtime || (callee && (callee->is_noreturn || callee->is_stateless)) || kind == CALL_OPERATION)
        return;
    const CellSet *writes = call->facts ? call->facts->writes : NULL;
    trips->written = cells_union(trips->written, writes);
    bool is_local =
        kind != CALL_UNKNOWN && kind < CALL_OPEN && (!writes || all_are_in(writes, directive->own));
    bool reads_shared = kind == CALL_COPY || kind == CALL_MOVE;
    bool is_vouched = !directive->is_doubted && !call->is_guarded && !is_guarded(trips, writes);
    if (!is_vouched && (!is_local || reads_shared))
        OBSTRUCT(trips, "it calls '%s', whose effects may need an order", name);
}

static void walk_block(Walk walk, const Block *block);

static void note_call(Walk walk, Stmt *call)
{
    Trips *trips = walk.trips;
    Function *callee = stmt_callee(call);
    if (!callee || !callee->body) {
        note_library_call(&walk, call);
        return;
    }
    if (callee == trips->function || list_has(walk.callers, callee)) {
        OBSTRUCT(trips, "it is recursive");
        return;
    }
    int calls = map_count(trips->calls, callee, 0);
    if (!list_add_once(trips->callees, callee))
        return;
    walk.around = (Use){.is_conditional = true,
                        .may_defer = walk.around.may_defer && calls == 2,
                        .may_change = calls > 0,
                        .nest = walk.around.nest};
    list_add(walk.callers, callee);
    walk_block(walk, callee->body);
    list_pop(walk.callers);
}

static void walk_block(Walk walk, const Block *block)
{
    FOR_EACH (Stmt, stmt, walk.trips->obstacle ? NULL : block) {
        walk.around.stmt = stmt;
        walk.skipped =
            stmt->target && !type_is_pointer(stmt->target->type) ? incremented_operand(stmt) : NULL;
        stmt_walk_reads(stmt, note_read, &walk);
        stmt_walk_unshared(stmt, note_address, walk.trips);
        if (stmt->target)
            add_use(&walk, walk.skipped ? USE_ADDS : USE_SETS, stmt->target);
        if (stmt->shadow && stmt->kind == STMT_CALL)
            add_use(&walk, USE_SETS, stmt->shadow);
        Walk inner = walk;
        inner.around.is_conditional |= stmt->kind != STMT_FOR;
        if (stmt_is_loop(stmt) && !inner.around.nest)
            inner.around.nest = stmt;
        if (stmt_is_loop(stmt) && inner.around.loops) {
            inner.around.loops = list_copy(walk.around.loops);
            list_add(inner.around.loops, stmt);
        }
        if (stmt->kind == STMT_CALL)
            note_call(walk, stmt);
        walk_block(inner, stmt->body);
        walk_block(inner, stmt->other);
        walk.around.is_conditional |= stmt->kind != STMT_FOR && stmt->body && stmt_is_cut_short(stmt);
    }
}

/* Threads of the source that store to one flag store the same, or only one of them does. */
static bool note_flag(const Trips *trips, const Var *var)
{
    Map *mentions = map_new();
    block_walk(trips->loop->body, count_mention, mentions);
    FOR_EACH_STMT (stmt, trips->loop->body)
        if (stmt_assigned(stmt) == var && stmt->kind == STMT_ASSIGN && !stmt->is_guarded) {
            map_count(mentions, var, -1);
            list_add(trips->flags, stmt);
        }
    return type_is_integral(var->type) && !trips->loop->directive->is_doubted &&
           map_count(mentions, var, 0) == 0;
}

/* As a section's own results are. */
static bool is_for_one_trip(const Stmt *loop, const Var *var)
{
    int users = 0;
    bool is_chosen = false;
    FOR_EACH (Stmt, stmt, loop->body) {
        if (!map_has(mentioned_variables(list_of(stmt)), var))
            continue;
        const Expr *test = stmt->kind == STMT_IF && !list_length(stmt->other) ? stmt->value : NULL;
        is_chosen = test && expr_is_op(test, OP_EQ) && test->operands[0]->kind == EXPR_VAR &&
                    test->operands[0]->var == loop->var && test->operands[1]->kind == EXPR_INTEGER;
        users++;
    }
    return users == 1 && is_chosen;
}

static void check_registers(Trips *trips)
{
    Map *registers = map_new();
    FOR_EACH_STMT (stmt, trips->loop->body) {
        if (stmt_assigned(stmt) && (stmt->target->value || !stmt->target->cells))
            map_add(registers, stmt_assigned(stmt));
        if (stmt->kind == STMT_CALL && stmt->shadow && stmt->shadow->kind == EXPR_VAR)
            map_add(registers, stmt->shadow->var);
    }
    const List *assigned = assigned_variables(trips->loop);
    FOR_EACH (Var, var, assigned) {
        if (!map_has(registers, var) || is_for_one_trip(trips->loop, var))
            continue;
        if (is_sum_in(trips->loop, var))
            list_add(trips->sums, var);
        else if (!note_flag(trips, var))
            OBSTRUCT(trips, "'%s' is carried from trip to trip, and is not a sum", var->name);
    }
}

void find_uses(Trips *trips)
{
    trips->scope = loop_scope(trips->loop, NULL);
    if (stmt_is_cut_short(&(Stmt){STMT_BLOCK, .body = list_of(trips->loop)}))
        OBSTRUCT(trips, "a trip may leave it");
    FOR_EACH_STMT (stmt, trips->loop->body)
        if (stmt->kind == STMT_BREAK && stmt->construct == trips->loop)
            OBSTRUCT(trips, "a trip may leave it");
    check_registers(trips);
    walk_block(
        (Walk){trips, {.loops = list_new(), .may_defer = true, .may_change = true}, .callers = list_new()},
        trips->loop->body);
}
