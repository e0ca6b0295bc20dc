/* Picks, once storage is planned, the loops and calls whose records are worth dropping. */
#include "checkpoint/time_loops.h"

#include "base/explanations.h"
#include "ir/openmp.h"
#include "ir/runtime.h"

enum { DEEPEST_NEST = 3, LEAST_GAIN = 4, LEAST_RECORDS = GUESSED_TRIPS };

typedef struct {
    int depth; /* in chosen loops */
    bool is_threaded;
} Context;

typedef struct {
    Checkpointing *checkpointing;
    Map *candidates; /* forward loop to its TimeLoop */
    Map *partners;   /* forward loop or call to the backward one */
    Map *visited[DEEPEST_NEST + 1][2];
    List *chosen;
} Choice;

static bool records_anything(const TimeLoop *loop)
{
    FOR_EACH (Stmt, stmt, loop->statements)
        if (takes_memory(stmt))
            return true;
    return false;
}

typedef struct {
    const Checkpointing *checkpointing;
    const TimeLoop *loop;
    bool is_found;
} Search;

/* Such as a status that is passed by address. It costs next to nothing to keep. */
static bool is_local_integer(const Var *var)
{
    return var->kind == VAR_LOCAL && type_is_integral(var->type);
}

static void find_short_lived(Expr **slot, void *context)
{
    Search *search = context;
    FOR_EACH_CELL (cell, expr_is_place(*slot) && !(*slot)->value ? (*slot)->cells : NULL)
        search->is_found |=
            is_short_lived(search->checkpointing, cell->object) && !is_local_integer(cell->object->var) &&
            is_state(search->checkpointing, search->loop, cell->object) &&
            ((const StmtFacts *)map_get(search->checkpointing->declarations, cell->object->var))->is_repeated;
}

/* An inner loop's own variables would have to be kept for each outer trip, even while all fits. */
static bool would_add_records(const Checkpointing *checkpointing, const TimeLoop *loop)
{
    Search search = {checkpointing, loop, false};
    FOR_EACH (Stmt, stmt, loop->statements)
        stmt_walk_unshared(stmt, find_short_lived, &search);
    return search.is_found;
}

static bool is_worthy(const Choice *choice, TimeLoop *loop, Context context)
{
    const Checkpointing *checkpointing = choice->checkpointing;
    if (!loop->statements)
        find_trip(checkpointing, loop);
    if (context.is_threaded)
        loop->obstacle = "it is inside a loop that may run on threads";
    if (loop->hint)
        return loop->how == FIXED_POINT || records_anything(loop);
    return context.depth < DEEPEST_NEST && records_anything(loop) &&
           (context.depth == 0 || !would_add_records(checkpointing, loop));
}

static bool may_get_threads(const Stmt *stmt)
{
    return has_directive(stmt, DIRECTIVE_TRIPS) && (!stmt->directive->is_wished || stmt->is_fused);
}

static void choose_in(const Choice *choice, const Block *block, Context context)
{
    FOR_EACH (Stmt, stmt, block) {
        Context inner = {context.depth, context.is_threaded || may_get_threads(stmt)};
        TimeLoop *loop = stmt->is_time_loop ? map_get(choice->candidates, stmt) : NULL;
        if (loop && map_has(choice->partners, stmt) && !(inner.is_threaded && !context.is_threaded) &&
            is_worthy(choice, loop, context)) {
            loop->backward = map_get(choice->partners, stmt);
            list_add_once(choice->chosen, loop);
            inner.depth = MIN(context.depth + 1, DEEPEST_NEST);
        }
        choose_in(choice, stmt->body, inner);
        choose_in(choice, stmt->other, inner);
        const Function *callee = stmt->kind == STMT_CALL ? defined_callee(stmt) : NULL;
        if (callee && map_add(choice->visited[context.depth][context.is_threaded], callee))
            choose_in(choice, callee->body, context);
    }
}

/* ---- Calls ---- */

static bool has_state(const Checkpointing *checkpointing, const TimeLoop *loop, const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        if (is_state(checkpointing, loop, cell->object))
            return true;
    return false;
}

/* The cost model: a call is worth a checkpoint if it records far more than it overwrites. */
static bool is_heavy_call(const Choice *choice, const TimeLoop *call)
{
    double recorded = 0, overwritten = 0, weight = 1;
    FOR_EACH (Stmt, stmt, call->statements) {
        if (stmt->is_time_loop && list_has(choice->chosen, map_get(choice->candidates, stmt)))
            return false;
        weight = stmt->facts ? stmt->facts->weight : weight;
        Expr **pointer = stmt->target ? place_pointer(stmt->target) : NULL;
        if (calls_runtime(stmt, "adjoin_push") ||
            (pointer && (*pointer)->kind == EXPR_VAR && (*pointer)->var->is_tape))
            recorded += weight;
        else if (stmt->target && !stmt->target->value &&
                 has_state(choice->checkpointing, call, stmt->target->cells))
            overwritten += weight;
    }
    return !call->obstacle && recorded >= MAX(LEAST_GAIN * overwritten, LEAST_RECORDS);
}

/* Makes the statement a loop of one trip around what it was. */
static Stmt *wrap_in_loop(Stmt *stmt)
{
    Stmt *loop = emit_for(&(Builder){list_new(), stmt->span}, "once", expr_zero(&type_int),
                          expr_integer(&type_int, 1));
    list_add(loop->body, arena_copy(stmt, sizeof *stmt));
    loop->facts = stmt->facts;
    *stmt = *loop;
    return stmt;
}

/* Outside loops only, where what a call hands to the next is made once. */
static void find_heavy_calls(const Choice *choice, const Block *block, List *calls)
{
    FOR_EACH (Stmt, stmt, block) {
        if (stmt->kind == STMT_IF) {
            find_heavy_calls(choice, stmt->body, calls);
            find_heavy_calls(choice, stmt->other, calls);
        }
        const Function *callee = stmt->kind == STMT_CALL ? defined_callee(stmt) : NULL;
        if (!callee || !map_has(choice->partners, stmt) || !stmt->facts || stmt->facts->is_repeated ||
            is_never_checkpointed(choice->checkpointing->analysis->program, stmt))
            continue;
        TimeLoop *call = NEW(TimeLoop, NEW(Stmt, STMT_BLOCK, .body = list_of(stmt), .facts = stmt->facts),
                             .facts = stmt->facts);
        find_trip(choice->checkpointing, call);
        call->forward = stmt;
        if (is_heavy_call(choice, call))
            list_add(calls, call);
        else if (!call->obstacle && facts_of(choice->checkpointing->analysis, callee)->call_sites == 1)
            find_heavy_calls(choice, callee->body, calls);
    }
}

static void choose_calls(const Choice *choice)
{
    List *calls = list_new();
    find_heavy_calls(choice, choice->checkpointing->analysis->head->body, calls);
    /* The last to record is reversed at once. */
    FOR_EACH (TimeLoop, call, calls) {
        bool is_followed = call != list_last(calls);
        FOR_EACH (TimeLoop, loop, choice->chosen)
            is_followed |= loop->facts->earliest > call->facts->latest;
        if (!is_followed)
            continue;
        call->backward = wrap_in_loop(map_get(choice->partners, call->forward));
        wrap_in_loop(call->forward)->is_time_loop = true;
        call->how |= IS_FOLLOWED;
        find_trip(choice->checkpointing, call);
        list_add(choice->chosen, call);
    }
}

Map *choose_time_loops(Checkpointing *checkpointing, const List *all_sweeps)
{
    Choice choice = {checkpointing, map_new(), map_new(), .chosen = list_new()};
    for (int i = 0; i < 2 * (DEEPEST_NEST + 1); i++)
        choice.visited[i / 2][i % 2] = map_new();
    FOR_EACH (TimeLoop, loop, checkpointing->loops)
        map_put(choice.candidates, loop->forward, loop);
    FOR_EACH (Sweeps, sweeps, all_sweeps)
        FOR_EACH_STMT (stmt, sweeps->backward->body)
            if (stmt->partner && (stmt->partner->is_time_loop || defined_callee(stmt)))
                map_put(choice.partners, stmt->partner, stmt);
    const Sweeps *head = list_last(all_sweeps);
    choose_in(&choice, head->forward->body, (Context){0});
    choose_in(&choice, head->backward->body, (Context){0});
    if (!checkpointing->signature->is_plain && !checkpointing->signature->is_recorded &&
        !checkpointing->request->splits_calls)
        choose_calls(&choice);
    checkpointing->loops = choice.chosen;
    Map *outlasting = map_new();
    FOR_EACH (TimeLoop, loop, choice.chosen) {
        loop->how |= loop->facts->is_repeated ? IS_REPEATED : 0;
        FOR_EACH (TimeLoop, other, choice.chosen)
            loop->how |= other->facts->earliest > loop->facts->latest ? IS_FOLLOWED : 0;
        FOR_EACH (Stmt, stmt, loop->statements)
            FOR_EACH_CELL (block,
                           stmt->facts && call_allocates(stmt_call_kind(stmt)) ? stmt->facts->block : NULL)
                if (is_state(checkpointing, loop, block->object))
                    map_add(outlasting, block->object);
    }
    return outlasting;
}
