/* Tells time loops from others. Any loop could have checkpoints, but they pay only where trips overwrite the
 * same state, or do much for what they leave behind. */
#include "checkpoint/time_loops.h"

#include "analysis/keep.h"
#include "optimise/accesses.h"
#include "storage/liveness.h"

enum { FEWEST_TRIPS = 8, HEAVY_DEPTH = 3, DEEPEST_CALL = 8 };

static bool is_active_call(const Checkpointing *checkpointing, const Stmt *stmt)
{
    const FunctionFacts *facts =
        stmt_callee(stmt) ? facts_of(checkpointing->analysis, stmt_callee(stmt)) : NULL;
    return (facts && facts->is_active) || (stmt->kind == STMT_CALL && stmt->is_undo && stmt->facts->ruled);
}

/* ---- What a counter decides ---- */

typedef struct {
    Map *variables;
    const CellSet *cells;
    Map *cyclic; /* the set of those variables that go round and round; NULL if branches do not matter */
} Taint;

static bool is_tainted(const Expr *node, const void *context)
{
    const Taint *taint = context;
    return (node->kind == EXPR_VAR && map_has(taint->variables, node->var)) ||
           (expr_is_place(node) && !node->value && !type_is_floating(node->type) &&
            cells_may_overlap(node->cells, taint->cells));
}

static bool is_cyclic(const Expr *node, const void *context)
{
    const Taint *taint = context;
    return (node->kind == EXPR_VAR && map_has(taint->cyclic, node->var)) ||
           ((expr_is_op(node, OP_REM) || expr_is_op(node, OP_BIT_AND)) &&
            expr_any(node->operands[0], is_tainted, taint));
}

/* As in `odd = !odd` or `colour = 1 - colour`. */
static bool is_toggle(const Expr *value, const Var *var)
{
    while (expr_is_op(value, OP_CONVERT))
        value = value->operands[0];
    return (expr_is_op(value, OP_NOT) || expr_is_op(value, OP_NEG) || expr_is_op(value, OP_SUB) ||
            expr_is_op(value, OP_BIT_XOR)) &&
           expr_mentions(value->operands[expr_is_op(value, OP_SUB)], var);
}

static void find_cyclic(const Block *block, const Taint *taint)
{
    FOR_EACH_STMT (stmt, taint->cyclic ? block : NULL) {
        Var *var = stmt->kind == STMT_ASSIGN ? stmt_assigned(stmt) : NULL;
        if (var && map_has(taint->variables, var) && is_toggle(stmt->value, var))
            map_add(taint->cyclic, var);
    }
}

/* Whether it has derivatives that only some trips reach, by turns. */
static bool alternates(const Checkpointing *checkpointing, Stmt *construct, const Taint *taint)
{
    if (!taint->cyclic || !construct->body ||
        !(expr_any(construct->value, is_cyclic, taint) || expr_any(construct->limit, is_cyclic, taint)))
        return false;
    FOR_EACH_STMT (stmt, list_of(construct))
        if (stmt->is_linear || is_active_call(checkpointing, stmt))
            return true;
    return false;
}

static bool has_tainted_store(const Checkpointing *checkpointing, const Block *block, const Taint *taint,
                              int depth);

static bool passes_taint(const Checkpointing *checkpointing, const Stmt *call, const Taint *taint, int depth)
{
    const Function *callee = stmt_callee(call);
    Taint inner = {map_new(), taint->cells, taint->cyclic};
    /* A rule's pivots and status do not decide where it stores. */
    bool has_rule = call->facts && call->facts->ruled;
    FOR_EACH (Expr, argument, call->arguments)
        if (!type_is_floating(argument->type) && (!has_rule || is_shadow(argument)) &&
            expr_any(argument, is_tainted, taint)) {
            map_add(inner.variables, list_at(callee->parameters, argument_index));
            if (taint->cyclic && expr_any(argument, is_cyclic, taint))
                map_add(taint->cyclic, list_at(callee->parameters, argument_index));
        }
    if (!map_size(inner.variables) && !inner.cells)
        return false;
    return !callee->body || depth == DEEPEST_CALL
               ? map_size(inner.variables) > 0
               : has_tainted_store(checkpointing, callee->body, &inner, depth + 1);
}

static bool has_tainted_store(const Checkpointing *checkpointing, const Block *block, const Taint *taint,
                              int depth)
{
    find_cyclic(block, taint);
    FOR_EACH_STMT (stmt, block) {
        if (alternates(checkpointing, stmt, taint))
            return true;
        Var *assigned = stmt->kind == STMT_ASSIGN ? stmt_assigned(stmt) : NULL;
        if (assigned && !type_is_floating(assigned->type) && expr_any(stmt->value, is_tainted, taint))
            map_add(taint->variables, assigned);
        if (assigned && taint->cyclic && !type_is_floating(assigned->type) &&
            expr_any(stmt->value, is_cyclic, taint))
            map_add(taint->cyclic, assigned);
        if (stmt->is_linear
                ? expr_any(stmt->target, is_tainted, taint)
                : is_active_call(checkpointing, stmt) && passes_taint(checkpointing, stmt, taint, depth))
            return true;
    }
    return false;
}

bool steers_stores(const Checkpointing *checkpointing, const Block *block, Map *variables,
                   const CellSet *cells, bool counts_turns)
{
    return has_tainted_store(checkpointing, block,
                             &(Taint){variables, cells, counts_turns ? map_new() : NULL}, 0);
}

/* ---- What a loop carries ---- */

typedef struct {
    Expr **skipped; /* the old value in an increment */
    Map *read;      /* the set of variables and cells whose derivatives are */
} Reading;

static void note_read(Expr **slot, void *context)
{
    const Reading *reading = context;
    if (slot == reading->skipped || !type_is_floating((*slot)->type) || !is_shadow(*slot))
        return;
    if ((*slot)->value)
        map_add(reading->read, (*slot)->var);
    FOR_EACH_CELL (cell, (*slot)->value ? NULL : (*slot)->cells)
        map_add(reading->read, cell);
}

static bool is_caller(const Analysis *analysis, const Function *function, const Function *callee)
{
    while (callee != function && callee != analysis->head)
        callee = facts_of(analysis, callee)->caller;
    return callee == function;
}

static bool outlasts_trip(const Checkpointing *checkpointing, const Stmt *loop, const Cell *cell)
{
    const StmtFacts *declared = cell->object->kind == OBJECT_VARIABLE
                                    ? map_get(checkpointing->declarations, cell->object->var)
                                    : NULL;
    return !declared || (is_caller(checkpointing->analysis, declared->function, loop->facts->function) &&
                         !is_within_loop(declared, loop));
}

/* Whether a trip uses derivatives that an earlier one has made, other than to add to them. */
static bool carries_derivatives(const Checkpointing *checkpointing, const Stmt *loop, bool counts_memory)
{
    Reading reading = {NULL, map_new()};
    List *written = list_new();
    FOR_EACH_STMT (stmt, loop->body) {
        bool is_call = is_active_call(checkpointing, stmt);
        reading.skipped = stmt->is_linear ? incremented_operand(stmt) : NULL;
        if (stmt->is_linear || is_call)
            stmt_walk_reads(stmt, note_read, &reading);
        if (stmt->is_linear && !stmt->target->value)
            list_add(written, stmt->target->cells);
        FOR_EACH_CELL (cell, is_call && counts_memory ? stmt_writes(checkpointing->analysis, stmt) : NULL)
            if (cell->has_shadow && outlasts_trip(checkpointing, loop, cell))
                return true;
    }
    List *assigned = assigned_variables(loop);
    FOR_EACH (Var, var, assigned)
        if (map_has(reading.read, var))
            return true;
    FOR_EACH_CELL (cell, counts_memory ? cells_union_all(written) : NULL)
        if (map_has(reading.read, cell) && outlasts_trip(checkpointing, loop, cell))
            return true;
    return false;
}

static bool is_time_like(const Checkpointing *checkpointing, const Stmt *loop)
{
    Map *counters = map_new();
    map_add(counters, loop->var);
    return (loop->kind != STMT_FOR || !steers_stores(checkpointing, loop->body, counters, NULL, false)) &&
           carries_derivatives(checkpointing, loop, true);
}

/* ---- Loops ---- */

static bool is_short(const Stmt *loop)
{
    long long trips = 0;
    return loop->kind == STMT_FOR && polynomial_is_constant(polynomial_of_trips(loop), &trips) &&
           trips < FEWEST_TRIPS;
}

/* How many long loops its derivatives lie in, where a call counts for several; -1 if it has none. */
static int active_depth(const Checkpointing *checkpointing, const Block *block)
{
    int deepest = -1;
    FOR_EACH (Stmt, stmt, block) {
        int depth = active_depth(checkpointing, stmt->body);
        int other = active_depth(checkpointing, stmt->other);
        depth = stmt->is_linear ? 0 : is_active_call(checkpointing, stmt) ? HEAVY_DEPTH : MAX(depth, other);
        deepest = MAX(deepest, depth + (depth >= 0 && stmt_is_loop(stmt) && !is_short(stmt)));
    }
    return deepest;
}

/* Whether its inner loops work on the trip's own variables, and so record much for what the trip leaves. */
static bool works_in_private(const Checkpointing *checkpointing, const Stmt *loop)
{
    FOR_EACH_STMT (inner, loop->body)
        FOR_EACH_STMT (stmt, stmt_is_loop(inner) ? inner->body : NULL)
            FOR_EACH_CELL (cell, stmt->is_linear && !stmt->target->value ? stmt->target->cells : NULL)
                if (outlasts_trip(checkpointing, loop, cell))
                    return false;
    return true;
}

static bool qualifies(const Checkpointing *checkpointing, const Stmt *loop, int depth)
{
    if (checkpointing->signature->is_plain || is_short(loop) || (depth == 0 && loop->facts->is_repeated))
        return false;
    if (loop->facts->is_repeated)
        return is_time_like(checkpointing, loop);
    /* Of innermost loops, only a recurrence loses nothing by keeping its records on the stack. */
    return depth + 1 >= HEAVY_DEPTH || (depth > 0 && works_in_private(checkpointing, loop)) ||
           carries_derivatives(checkpointing, loop, depth > 0) || is_time_like(checkpointing, loop);
}

/* The name of what one trip surely takes from the last; NULL if there is none. */
static const char *proven_dependence(const Checkpointing *checkpointing, Stmt *loop)
{
    if (carries_derivatives(checkpointing, loop, false))
        return "a variable";
    if (loop->kind != STMT_FOR)
        return NULL;
    LoopScope scope = loop_scope(loop, stmt_writes(checkpointing->analysis, loop));
    const List *accesses = loop_accesses(&scope);
    FOR_EACH (Access, written, accesses)
        FOR_EACH (Access, read, written->is_set && !is_shadow(written->place) ? accesses : NULL) {
            long long bytes = 0, stride = written->stream.stride;
            if (read->is_read && stride && access_distance(written, read, &bytes) && bytes &&
                bytes % stride == 0 && ABS(bytes / stride) < FEWEST_TRIPS)
                return arena_format("an element of '%s'", place_name(written->place));
        }
    return NULL;
}

static void ignore_hint(const Checkpointing *checkpointing, TimeLoop *loop, const char *name,
                        const char *reason)
{
    diag_note(checkpointing->diags, loop->hint->span, "this %s is ignored: %s", name, reason);
    diag_help(checkpointing->diags, "remove it; the derivative is right without it");
    loop->hint = NULL;
    loop->how = AS_NEEDED;
}

static void follow_hint(const Checkpointing *checkpointing, TimeLoop *loop, int depth)
{
    loop->how = loop->hint->kind == HINT_FIXED_POINT ? FIXED_POINT : ALWAYS;
    if (loop->hint->kind == HINT_FIXED_POINT) {
        const char *obstacle = prepare_fixed_point(checkpointing, loop);
        if (obstacle)
            ignore_hint(checkpointing, loop, "FP-LOOP", obstacle);
    } else if (loop->hint->kind == HINT_INDEPENDENT) {
        const char *shared = proven_dependence(checkpointing, loop->forward);
        if (shared)
            ignore_hint(checkpointing, loop, "II-LOOP",
                        arena_format("one trip uses %s that another sets", shared));
        else if (depth == 0 && (loop->facts->is_repeated || block_size(loop->forward->body) < GUESSED_TRIPS))
            loop->hint = NULL; /* its records are no larger than its arrays, and it may be vectorised */
    }
}

static void find_in_block(Checkpointing *checkpointing, const Block *block, const Hint *outer)
{
    FOR_EACH (Stmt, stmt, block) {
        const Hint *hint = stmt_is_loop(stmt) ? hint_at(checkpointing->analysis->program, stmt->span) : NULL;
        /* A loop that was added for a call with a rule only shows what that call touches. */
        bool is_own_loop = stmt_is_loop(stmt) && stmt->facts && !stmt->facts->ruled;
        int depth = is_own_loop ? active_depth(checkpointing, stmt->body) : -1;
        bool is_for_call = hint && (hint->kind == HINT_NO_CHECKPOINT ||
                                    (hint->kind == HINT_CHECKPOINT && !stmt->is_time_loop));
        TimeLoop loop = {stmt, .facts = stmt->facts, .hint = hint == outer || is_for_call ? NULL : hint};
        stmt->is_time_loop = false;
        if (checkpointing->signature->is_recorded) {
            if (depth >= 0 && loop.hint && loop.hint->kind != HINT_INDEPENDENT)
                ignore_hint(checkpointing, &loop, "directive", "-sweeps keeps all records");
            depth = -1;
        }
        if (depth >= 0 && loop.hint)
            follow_hint(checkpointing, &loop, depth);
        if (depth >= 0 && (loop.hint || qualifies(checkpointing, stmt, depth))) {
            stmt->is_time_loop = true;
            list_add(checkpointing->loops,
                     NEW(TimeLoop, stmt, .facts = stmt->facts, .hint = loop.hint,
                         .how = loop.hint ? loop.how : AS_NEEDED, .unknowns = loop.unknowns));
            FOR_EACH_CELL (cell, stmt_writes(checkpointing->analysis, stmt))
                cell->is_stepped = true;
        }
        find_in_block(checkpointing, stmt->body, hint ? hint : outer);
        find_in_block(checkpointing, stmt->other, hint ? hint : outer);
    }
}

static void index_declarations(const Checkpointing *checkpointing)
{
    FOR_EACH (Function, function, checkpointing->analysis->functions) {
        const List *statements = facts_of(checkpointing->analysis, function)->statements;
        FOR_EACH (Var, parameter, list_length(statements) ? function->parameters : NULL)
            map_put(checkpointing->declarations, parameter, ((const Stmt *)list_at(statements, 0))->facts);
        FOR_EACH (Stmt, stmt, statements)
            if (stmt->kind == STMT_DECLARE)
                map_put(checkpointing->declarations, stmt->var, stmt->facts);
    }
}

Checkpointing *find_time_loops(const Signature *signature, const Activity *activity, const Request *request,
                               Diagnostics *diags)
{
    Checkpointing *checkpointing =
        NEW(Checkpointing, signature, activity->analysis, request, diags, .loops = list_new(),
            .by_forward = map_new(), .declarations = map_new(), .natures = map_new(),
            .active_globals = map_new(), .replayed = map_new(), .leading = map_new(), .moved = map_new(),
            .kept = map_new(), .copies = map_new(), .results = map_new());
    FOR_EACH (Cell, cell, activity->analysis->memory->cells)
        if (cell->holds != HOLDS_CELLS && cell->object->outlives && cell->is_written &&
            must_be_delivered(signature, activity, cell))
            map_add(checkpointing->results, cell);
    index_declarations(checkpointing);
    FOR_EACH (Function, function, activity->analysis->active) {
        if (!block_has_loop(function->body) || request->has_no_checkpoints)
            continue;
        Pool *outer = scratch_open();
        /* The loops' subscripts are followed through the definitions of variables. */
        values_build(function);
        find_in_block(checkpointing, function->body, NULL);
        function_keep(function);
        scratch_close(outer);
    }
    return checkpointing;
}
