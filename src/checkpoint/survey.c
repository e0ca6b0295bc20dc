/* Finds what replays read and overwrite, and so which stores and loads need guards. A loop that uses memory
 * in a way that a replay could not follow is left without checkpoints. */
#include "checkpoint/time_loops.h"

#include "analysis/keep.h"
#include "base/explanations.h"
#include "diff/messages.h"
#include "diff/ruled.h"
#include "ir/openmp.h"
#include "ir/runtime.h"
#include "rules/boxes/boxes.h"

static Region *region_of(const Checkpointing *checkpointing, const Cell *cell)
{
    return &checkpointing->regions[cell->region->id];
}

static bool is_input(const Checkpointing *checkpointing, const Cell *cell)
{
    const Region *region = region_of(checkpointing, cell);
    return region->read_from && region->written_until >= region->read_from && !is_text_cell(cell);
}

static int how_saved(const Checkpointing *checkpointing, const CellSet *cells)
{
    int how = IS_SAVED;
    FOR_EACH_CELL (cell, cells)
        how |= cell_is_owner(cell) ? IS_OWNER : region_of(checkpointing, cell)->is_result ? IS_RESULT : 0;
    return how;
}

int guard_for_write(const Checkpointing *checkpointing, const CellSet *cells, const StmtFacts *when)
{
    FOR_EACH_CELL (cell, cells) {
        int used_from = region_of(checkpointing, cell)->used_from;
        if (used_from && (!when || when->latest >= used_from))
            return how_saved(checkpointing, cells);
    }
    return 0;
}

int guard_for_read(const Checkpointing *checkpointing, const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        if (is_input(checkpointing, cell))
            return IS_INPUT | guard_for_write(checkpointing, cells, NULL);
    return 0;
}

static bool has_object_in(Map *set, const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        if (map_has(set, cell->object))
            return true;
    return false;
}

bool is_kept_block(const Checkpointing *checkpointing, const Stmt *call)
{
    return call->facts && call->facts->latest >= checkpointing->earliest &&
           has_object_in(checkpointing->kept, cells_union(call->facts->block, call->facts->old_block));
}

#define OBSTRUCT(loop, ...)                                                                                  \
    ((loop)->obstacle = (loop)->obstacle ? (loop)->obstacle : arena_format(__VA_ARGS__))

static const char *name_of(const Object *object)
{
    return object->var    ? arena_format("'%s'", object->var->name)
           : object->site ? arena_format("the memory from line %d", object->site->span.line)
                          : "memory";
}

/* ---- What a replay runs ---- */

typedef struct Walk {
    Checkpointing *checkpointing;
    TimeLoop *loop; /* NULL for all of the forward sweep */
    void (*visit)(const struct Walk *walk, Stmt *stmt);
    Map *visited[2];
    const Stmt *stmt;
    bool is_threaded;
} Walk;

static void walk_block(Walk walk, const Block *block)
{
    FOR_EACH (Stmt, stmt, block) {
        walk.stmt = stmt;
        walk.visit(&walk, stmt);
        Walk inner = walk;
        inner.is_threaded |= has_directive(stmt, DIRECTIVE_TRIPS) && !stmt->directive->is_wished;
        if (stmt->body) {
            walk_block(inner, stmt->body);
            walk_block(inner, stmt->other);
        }
        const Function *callee = stmt->kind == STMT_CALL ? defined_callee(stmt) : NULL;
        if (callee && !runs_once(walk.checkpointing, stmt) && map_add(walk.visited[walk.is_threaded], callee))
            walk_block(walk, callee->body);
    }
}

static void walk_trip(Checkpointing *checkpointing, TimeLoop *loop, void (*visit)(const Walk *, Stmt *))
{
    g_autoptr(Map) serial = map_on_heap();
    g_autoptr(Map) threaded = map_on_heap();
    walk_block((Walk){checkpointing, loop, visit, {serial, threaded}}, loop->forward->body);
}

/* Visits, in each of these places, the cells that a statement reads if it is run again. */
static void walk_reads(const Walk *walk, Stmt *stmt, ExprVisitor *visit)
{
    if (stmt->kind == STMT_CALL && runs_once(walk->checkpointing, stmt))
        return;
    stmt_walk_reads(stmt, visit, (void *)walk);
    if (stmt->kind != STMT_CALL || !stmt->facts || defined_callee(stmt))
        return;
    Expr block = {EXPR_ELEMENT, .type = &type_char, .cells = stmt->facts->reads}, *slot = &block;
    FOR_EACH (Copy, copy, stmt->facts->copies)
        block.cells = cells_union(block.cells, copy->from);
    visit(&slot, (void *)walk);
}

static const CellSet *primal_cells(const Expr *place)
{
    return place->value || (type_is_floating(place->type) && is_shadow(place)) ? NULL : place->cells;
}

/* Those that it writes itself. */
static const CellSet *own_writes(const Checkpointing *checkpointing, const Stmt *stmt)
{
    const CellSet *cells = stmt->target ? primal_cells(stmt->target) : NULL;
    if (stmt->kind != STMT_CALL || !stmt->facts || defined_callee(stmt) || runs_once(checkpointing, stmt))
        return cells;
    /* Nothing is replayed after a call that never returns. */
    return stmt_callee(stmt) && stmt_callee(stmt)->is_noreturn ? NULL
                                                               : cells_union(cells, stmt->facts->writes);
}

static void use_cells(const Walk *walk, const CellSet *cells, bool is_read)
{
    int start = walk->loop->facts->earliest;
    FOR_EACH_CELL (cell, cells) {
        Region *region = region_of(walk->checkpointing, cell);
        if (is_read)
            region->read_from = region->read_from ? MIN(region->read_from, start) : start;
        region->loops = region->loops ? region->loops : list_new();
        if (list_last(region->loops) != walk->loop)
            list_add(region->loops, walk->loop);
        if (is_text_cell(cell) || !is_state(walk->checkpointing, walk->loop, cell->object))
            continue;
        region->used_from = region->used_from ? MIN(region->used_from, start) : start;
        if (cell->object->kind == OBJECT_VARIABLE)
            map_add(walk->checkpointing->moved, cell->object->var);
        if (cell->object->kind == OBJECT_HEAP || cell->object->kind == OBJECT_ENTRY)
            map_add(walk->checkpointing->kept, cell->object);
    }
}

static void use_read(Expr **slot, void *walk)
{
    use_cells(walk, primal_cells(*slot), true);
}

static void note_uses(const Walk *walk, Stmt *stmt)
{
    Checkpointing *checkpointing = walk->checkpointing;
    walk_reads(walk, stmt, use_read);
    use_cells(walk, own_writes(checkpointing, stmt), false);
    if (stmt->kind != STMT_CALL || runs_once(checkpointing, stmt))
        return;
    if (defined_callee(stmt))
        map_add(checkpointing->replayed, defined_callee(stmt));
    FOR_EACH_CELL (block, stmt->facts ? cells_union(stmt->facts->block, stmt->facts->old_block) : NULL)
        if (is_deferred_release(stmt) || is_state(checkpointing, walk->loop, block->object))
            map_add(checkpointing->kept, block->object);
}

/* ---- What the rest of the forward sweep does to that ---- */

static void obstruct_users(const Checkpointing *checkpointing, const CellSet *cells, const char *reason)
{
    FOR_EACH_CELL (cell, cells)
        FOR_EACH (TimeLoop, loop, region_of(checkpointing, cell)->loops)
            OBSTRUCT(loop, "%s", reason);
}

/* A routine that runs once can't be made to put off a release. */
static void check_releases(const Checkpointing *checkpointing, const Function *function, Map *seen)
{
    FOR_EACH_STMT (stmt, function && map_add(seen, function) ? function->body : NULL) {
        check_releases(checkpointing, defined_callee(stmt), seen);
        FOR_EACH_CELL (cell, stmt->kind == STMT_CALL && (stmt->facts->block || stmt->facts->old_block)
                                 ? stmt->facts->clobbers
                                 : NULL)
            obstruct_users(
                checkpointing, cells_of(cell),
                arena_format("'%s' has private state, and frees %s", function->name, name_of(cell->object)));
    }
}

static void note_single_run(const Walk *walk, Stmt *call)
{
    const Checkpointing *checkpointing = walk->checkpointing;
    if (call->kind != STMT_CALL || !call->facts || call->facts->latest < checkpointing->earliest ||
        !runs_once(checkpointing, call) || stmt_calls(call, "adjoin_touch"))
        return;
    check_releases(checkpointing, defined_callee(call), map_new());
    FOR_EACH_CELL (cell, stmt_writes(checkpointing->analysis, &(Stmt){STMT_CALL, .facts = call->facts})) {
        /* A routine without source is taken to leave alone the pointers that it is not given. */
        if (cell->holds == HOLDS_POINTER && !defined_callee(call) && !cells_have(call->facts->writes, cell))
            continue;
        Region *region = region_of(checkpointing, cell);
        region->written_until = MAX(region->written_until, call->facts->latest);
    }
}

/* The shadow of such a pointer can't be put back without the adjoint that may lie over it. */
static bool is_under_adjoint(const Cell *pointer)
{
    FOR_EACH (Cell, other,
              pointer->holds == HOLDS_POINTER && pointer->has_shadow ? pointer->parent->children : NULL)
        if (other->has_shadow && cell_is_floating(other))
            return true;
    return false;
}

static bool calls_label(const Stmt *stmt, const char *label)
{
    return stmt && stmt_callee(stmt) && g_strcmp0(stmt_callee(stmt)->label, label) == 0;
}

/* An exception that nothing within the head catches ends the derivative, and so no replay follows it. */
static bool is_parting_exception(const Checkpointing *checkpointing, const Object *object)
{
    if (!calls_label(object->site, "__cxa_allocate_exception"))
        return false;
    FOR_EACH (Function, function, checkpointing->analysis->functions)
        FOR_EACH_STMT (stmt, function->body)
            if (calls_label(stmt, "__cxa_free_exception"))
                return false;
    return true;
}

/* Whatever a guard may meet must still be there when it is put back. */
static void make_lasting(const Checkpointing *checkpointing, const CellSet *cells, int how)
{
    FOR_EACH_CELL (cell, how & IS_SAVED ? cells : NULL) {
        const Object *object = cell->object;
        bool is_brief = is_short_lived(checkpointing, object);
        if (object->kind == OBJECT_VARIABLE)
            map_add(checkpointing->moved, object->var);
        if (object->kind == OBJECT_HEAP)
            map_add(checkpointing->kept, object);
        if (is_under_adjoint(cell))
            obstruct_users(checkpointing, cells,
                           arena_format("%s holds reals and pointers in one place", name_of(object)));
        else if ((object->kind == OBJECT_FOREIGN && !is_parting_exception(checkpointing, object)) ||
                 (is_brief && object->var->kind == VAR_PARAMETER))
            obstruct_users(checkpointing, cells,
                           arena_format("%s may be gone when a trip is replayed", name_of(object)));
        else if (how & IS_RESULT && is_brief && region_of(checkpointing, cell)->used_from &&
                 list_length(checkpointing->loops) > 1)
            obstruct_users(checkpointing, cells,
                           arena_format("one store may be to %s, or to a result", name_of(object)));
    }
}

/* A call after the loop must be undone too, which takes the extents of what it writes. */
static void check_written_operands(const Checkpointing *checkpointing, const Stmt *call)
{
    const RuledCall *ruled = stmt_ruled(call);
    Runs runs;
    FOR_EACH_USE (use, ruled) {
        const RuleOperand *operand = &ruled->rule->operands[use_index];
        if (operand->is_written && !use->has_parts &&
            guard_for_write(checkpointing, use->place->cells, call->facts) &&
            !operand_runs(ruled, use_index, &runs))
            obstruct_users(checkpointing, use->place->cells,
                           arena_format("the extent of '%s' in the call of '%s' is not known", operand->name,
                                        ruled->rule->name));
    }
}

static void note_guarded_write(const Walk *walk, Stmt *stmt)
{
    const CellSet *cells = own_writes(walk->checkpointing, stmt);
    if (cells && is_ruled_original(stmt) && !stmt_message(stmt))
        check_written_operands(walk->checkpointing, stmt);
    make_lasting(walk->checkpointing, cells, guard_for_write(walk->checkpointing, cells, stmt->facts));
}

/* One release that the runtime hears of makes it hear of all that it may meet. */
static void close_kept(const Checkpointing *checkpointing)
{
    const Analysis *analysis = checkpointing->analysis;
    for (int before = 0; before != map_size(checkpointing->kept);) {
        before = map_size(checkpointing->kept);
        FOR_EACH (Function, function, analysis->functions)
            FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements)
                FOR_EACH_CELL (block, stmt->kind == STMT_CALL && is_kept_block(checkpointing, stmt)
                                          ? cells_union(stmt->facts->block, stmt->facts->old_block)
                                          : NULL)
                    map_add(checkpointing->kept, block->object);
    }
}

/* ---- Obstacles within a trip ---- */

static bool has_own_address(const Checkpointing *checkpointing, const Cell *pointer)
{
    FOR_EACH_CELL (target, pointer->targets)
        if (target->object->kind == OBJECT_HEAP || is_short_lived(checkpointing, target->object))
            return true;
    return false;
}

static void check_read(Expr **slot, void *context)
{
    const Walk *walk = context;
    const CellSet *cells = primal_cells(*slot);
    int how = guard_for_read(walk->checkpointing, cells);
    make_lasting(walk->checkpointing, cells, how);
    if ((*slot)->type->qualifiers & QUALIFIER_VOLATILE && !place_variable(*slot))
        OBSTRUCT(walk->loop, "it reads volatile memory");
    FOR_EACH_CELL (cell, how ? cells : NULL) {
        if (walk->is_threaded)
            OBSTRUCT(walk->loop, "a parallel loop in it reads %s, which a call with effects may write",
                     name_of(cell->object));
        bool has_callback = walk->stmt->facts && walk->stmt->facts->callbacks;
        if (cell_is_owner(cell) || has_own_address(walk->checkpointing, cell) || has_callback ||
            stmt_call_kind(walk->stmt) == CALL_REALLOCATE)
            OBSTRUCT(walk->loop, "a call with effects may write %s, where a replay can't do the same",
                     name_of(cell->object));
    }
}

static bool needs_setting_up(const Cell *cell, bool is_zeroed)
{
    FOR_EACH (Cell, child, cell->children)
        if (needs_setting_up(child, is_zeroed))
            return true;
    return cell->holds == HOLDS_POINTER && (cell_is_owner(cell) || (cell->has_shadow && is_zeroed));
}

/* A fixed point's adjoints must be left where the same trip finds them again. */
static bool moves_fixed_point(const TimeLoop *loop, const Stmt *allocation)
{
    const Stmt *parent = allocation->facts->parent;
    return loop->how % IS_REPEATED == FIXED_POINT && !(parent && parent->is_refit);
}

static void check_allocation(const Walk *walk, const Stmt *call)
{
    CallKind kind = stmt_call_kind(call);
    bool is_typed = stmt_allocation(call).kind;
    FOR_EACH_CELL (
        block, call_allocates(kind) && is_kept_block(walk->checkpointing, call) ? call->facts->block : NULL) {
        const Object *object = block->object;
        bool outlasts = is_state(walk->checkpointing, walk->loop, object);
        const Type *made = !is_typed      ? &type_void
                           : call->target ? call->target->type
                                          : call_argument(call, 0)->type->element;
        if ((kind == CALL_ALLOCATE_THROUGH && !is_typed) ||
            (made->is_polymorphic && walk->checkpointing->request->directions.stride) ||
            (kind == CALL_ALLOCATE_LOCAL && (outlasts || !stmt_calls(call, "adjoin_alloc"))) ||
            (outlasts &&
             (walk->is_threaded || moves_fixed_point(walk->loop, call) ||
              needs_setting_up(object->whole, is_typed || kind == CALL_ALLOCATE_ZEROED || object->outlives))))
            OBSTRUCT(walk->loop, "a replay could not get %s again as it was", name_of(object));
    }
}

static void check_statement(const Walk *walk, Stmt *stmt)
{
    const Checkpointing *checkpointing = walk->checkpointing;
    walk_reads(walk, stmt, check_read);
    if (stmt->kind != STMT_CALL || !stmt->facts)
        return;
    if (stmt_ruled(stmt) && stmt_ruled(stmt)->obstacle)
        OBSTRUCT(walk->loop, "%s", stmt_ruled(stmt)->obstacle);
    for (int i = 0; stmt_ruled(stmt) && i < stmt_ruled(stmt)->rule->count; i++)
        if (stmt_ruled(stmt)->uses[i].has_parts && walk->loop->how % IS_REPEATED == FIXED_POINT)
            OBSTRUCT(walk->loop, "it passes a structure to the black box '%s'", stmt_ruled(stmt)->rule->name);
    if (!runs_once(checkpointing, stmt)) {
        check_allocation(walk, stmt);
    } else if (stmt->target && (walk->is_threaded || type_is_described(stmt->target->type))) {
        OBSTRUCT(walk->loop, "the result of the call at line %d can't be journaled", stmt->span.line);
    } else if (stmt->target && type_contains(stmt->target->type, type_is_data_pointer)) {
        FOR_EACH_CELL (cell, cells_union(stmt->facts->reads, stmt_writes(checkpointing->analysis, stmt)))
            if (region_of(checkpointing, cell)->read_from &&
                !is_state(checkpointing, walk->loop, cell->object))
                OBSTRUCT(walk->loop, "the call at line %d may return the address of %s", stmt->span.line,
                         name_of(cell->object));
    }
}

/* ---- The whole ---- */

static void note_global(Expr **slot, void *globals)
{
    if ((*slot)->kind == EXPR_VAR && (*slot)->var->kind == VAR_GLOBAL)
        map_add(globals, (*slot)->var);
}

/* The backward sweep too, since it has the forward code of fused loops. */
static void walk_sweeps(Checkpointing *checkpointing, const Block *backward,
                        void (*visit)(const Walk *, Stmt *))
{
    Walk walk = {checkpointing, NULL, visit, {map_new(), map_new()}};
    walk_block(walk, checkpointing->analysis->head->body);
    bool is_needed = false;
    FOR_EACH (TimeLoop, loop, checkpointing->loops)
        is_needed |= loop->facts->is_repeated;
    walk_block(walk, is_needed ? backward : NULL);
}

static void survey(Checkpointing *checkpointing, const Block *backward)
{
    const List *cells = checkpointing->analysis->memory->cells;
    checkpointing->regions = NEW_ARRAY(Region, list_length(cells));
    checkpointing->replayed = map_new();
    checkpointing->moved = map_new();
    checkpointing->kept = map_new();
    checkpointing->earliest = TIME_EXIT;
    FOR_EACH (Cell, cell, cells)
        if (map_has(checkpointing->results, cell))
            region_of(checkpointing, cell)->is_result = true;
    FOR_EACH (TimeLoop, loop, checkpointing->loops) {
        checkpointing->earliest = MIN(checkpointing->earliest, loop->facts->earliest);
        walk_trip(checkpointing, loop, note_uses);
    }
    walk_sweeps(checkpointing, NULL, note_single_run);
    walk_sweeps(checkpointing, backward, note_guarded_write);
    close_kept(checkpointing);
    FOR_EACH (TimeLoop, loop, checkpointing->loops)
        walk_trip(checkpointing, loop, check_statement);
    close_kept(checkpointing);
}

/* True if any goes. */
static bool drop_obstructed(Checkpointing *checkpointing)
{
    int before = list_length(checkpointing->loops);
    FOR_EACH_REVERSED (TimeLoop, loop, checkpointing->loops)
        if (loop->obstacle) {
            report_obstacle(checkpointing, loop);
            list_remove_at(checkpointing->loops, loop_index);
        }
    return list_length(checkpointing->loops) < before;
}

void report_obstacle(const Checkpointing *checkpointing, const TimeLoop *loop)
{
    explain(loop->forward->span, "it has no checkpoints, so all its records are kept: %s", loop->obstacle);
    if (loop->hint && loop->hint->kind != HINT_CHECKPOINT) {
        diag_note(checkpointing->diags, loop->hint->span, "this directive is ignored: %s", loop->obstacle);
        diag_help(checkpointing->diags, "the derivative is right, but keeps the records of every trip");
    }
}

/* True if a time loop is reached from it. */
static bool find_leading(const Checkpointing *checkpointing, const Block *block, Map *seen)
{
    bool is_leading = false;
    FOR_EACH_STMT (stmt, block) {
        const Function *callee = stmt->kind == STMT_CALL ? defined_callee(stmt) : NULL;
        if (callee && map_add(seen, callee) && find_leading(checkpointing, callee->body, seen))
            map_add(checkpointing->leading, callee);
        is_leading |= callee ? map_has(checkpointing->leading, callee)
                             : stmt->is_time_loop && map_has(checkpointing->by_forward, stmt);
    }
    return is_leading;
}

/* The extents of a rule's operands are known only until the code is optimised. */
static bool guard_operands(Builder *at, Stmt *call, void *context)
{
    const Guarding *guarding = context;
    const RuledCall *ruled = stmt_ruled(call);
    for (int i = 0; ruled && !call->is_undo && i < ruled->rule->count; i++) {
        const OperandUse *use = &ruled->uses[i];
        const RuleOperand *operand = &ruled->rule->operands[i];
        Runs runs;
        int how = !use->address
                      ? 0
                      : (operand->is_read ? guard_for_read(guarding->checkpointing, use->place->cells) : 0) |
                            (operand->is_written && is_ruled_original(call)
                                 ? guard_for_write(guarding->checkpointing, use->place->cells, call->facts)
                                 : 0);
        if (ruled->is_followed && operand->is_written && is_ruled_original(call))
            guard_message(call, i, how);
        /* A black box is taken to leave a structure's allocations as they are. */
        else if (how && use->has_parts && is_ruled_original(call))
            emit_part_guards(at, call_argument(call, i), how & ~IS_OWNER);
        else if (how && !stmt_message(call) &&
                 (is_ruled_original(call) || stmt_calls(call, "adjoin_push_runs")) &&
                 operand_runs(ruled, i, &runs))
            emit_call(at, NULL, runtime_function("adjoin_guard_runs"), expr_copy(use->address),
                      expr_integer(&type_int, how), runs.length, runs.count, runs.stride,
                      expr_sizeof(use->place->type), NULL);
    }
    return false;
}

/* True if it, or anything that it calls, gets guards. */
static bool guard_passive(const Checkpointing *checkpointing, Function *function)
{
    Pool *outer = scratch_open();
    int before = block_size(function->body);
    Guarding guarding;
    block_rewrite(function->body, guard_operands, &(Guarding){checkpointing});
    guard_function(checkpointing, function, &guarding);
    declare_flags(&guarding, function);
    values_build(function);
    function_keep(function);
    scratch_close(outer);
    return block_size(function->body) != before;
}

static void note_passive_callee(const Walk *walk, Stmt *call)
{
    Function *callee = call->kind == STMT_CALL ? defined_callee(call) : NULL;
    const FunctionFacts *facts = callee ? facts_of(walk->checkpointing->analysis, callee) : NULL;
    if (facts && !facts->is_active && !runs_once(walk->checkpointing, call))
        list_add_once(walk->checkpointing->passives, callee);
}

static void guard_passives(Checkpointing *checkpointing, const Block *backward)
{
    const List *passives = checkpointing->passives = list_new();
    walk_sweeps(checkpointing, backward, note_passive_callee);
    FOR_EACH (Function, function, passives)
        if (guard_passive(checkpointing, function))
            map_add(checkpointing->copies, function);
    for (int before = 0; before != map_size(checkpointing->copies);) {
        before = map_size(checkpointing->copies);
        FOR_EACH (Function, function, passives)
            FOR_EACH_STMT (call, function->body)
                if (map_has(checkpointing->copies, stmt_callee(call)))
                    map_add(checkpointing->copies, function);
    }
}

void survey_replays(Checkpointing *checkpointing, const Block *backward, Block *turn, Block *ending)
{
    const Analysis *analysis = checkpointing->analysis;
    FOR_EACH (Function, function, list_length(checkpointing->loops) ? analysis->active : NULL)
        block_walk_unshared(function->body, note_global, checkpointing->active_globals);
    drop_obstructed(checkpointing);
    while (list_length(checkpointing->loops)) {
        survey(checkpointing, backward);
        if (!drop_obstructed(checkpointing))
            break;
    }
    if (list_length(checkpointing->loops) || checkpointing->request->is_profiled) {
        Block *calls = list_new();
        emit_call(&(Builder){calls, analysis->head->span}, NULL, runtime_function("adjoin_turn"), NULL);
        emit_call(&(Builder){calls, analysis->head->span}, NULL, runtime_function("adjoin_deliver"), NULL);
        list_insert(turn, 0, list_at(calls, 0));
        list_insert(ending, 0, list_at(calls, 1));
    }
    if (!list_length(checkpointing->loops))
        return;
    FOR_EACH (TimeLoop, loop, checkpointing->loops)
        map_put(checkpointing->by_forward, loop->forward, loop);
    Map *seen = map_new();
    find_leading(checkpointing, analysis->head->body, seen);
    find_leading(checkpointing, backward, seen);
    FOR_EACH (Cell, cell, analysis->memory->cells)
        cell->is_guarded = cell->holds != HOLDS_CELLS && region_of(checkpointing, cell)->used_from;
    FOR_EACH (Function, function, analysis->active)
        block_rewrite(function->body, guard_operands, &(Guarding){checkpointing});
    guard_passives(checkpointing, backward);
}

bool is_guarded_copy(const Checkpointing *checkpointing, const Function *instance)
{
    return checkpointing && map_has(checkpointing->copies, instance);
}
