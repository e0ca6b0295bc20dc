#include "storage/restore.h"

#include "analysis/dependence.h"
#include "analysis/keep.h"
#include "analysis/timeline.h"
#include "base/explanations.h"
#include "diff/messages.h"
#include "diff/ruled.h"
#include "diff/shadows.h"
#include "ir/runtime.h"
#include "storage/cut.h"
#include "storage/liveness.h"
#include "storage/replay.h"

#include <math.h>

/* In records. Saving and restoring an element moves twice the data that recording a load does, but keeps no
 * more. */
#define COST_OF_RESTORING 1.90625
#define COST_OF_FRESH_COPY 0.5
#define COST_OF_FAILING 1e12 /* to keep an operand whose extent is not known */

enum { GUESSED_LENGTH = 32, MOST_WRITERS = 12 };

/* Regions that one access may be either of are decided together. */
typedef struct Group {
    struct Group *leader;
    double restore_cost;
    bool is_barred;
    int node; /* in the network; cutting it is restoring the group */
    bool is_restored;
} Group;

typedef struct {
    Group group;
    int last_write;
    List *writers;  /* the statements, up to one more than MOST_WRITERS */
    int first_need; /* of a load that a store may follow; 0 if there is none */
    int node;       /* that its loads come from; AT_HAND if there are none to record */
    bool is_needed, is_replayed;
    bool dies;          /* before the head ends */
    const Period *trip; /* of the loop that declares it, within which its times are counted; may be NULL */
} Region;

struct Restoration {
    const Signature *signature;
    const Analysis *analysis;
    Region *regions; /* by the id of Cell.region */
    Map *seen;       /* values whose definitions have been looked into */
    Map *replays;    /* local array to the List of statements that fill it */
    Network *network;
    const Cut *cut; /* of the function being looked at */
};

static Region *region_of(const Restoration *restoration, const Cell *cell)
{
    return &restoration->regions[cell->region->id];
}

static Group *group_of(Region *region)
{
    Group *group = &region->group;
    while (group->leader)
        group = group->leader;
    return group;
}

static Group *join(const Restoration *restoration, const CellSet *cells)
{
    Group *joined = group_of(region_of(restoration, cells->cells[0]));
    FOR_EACH_CELL (cell, cells) {
        Group *group = group_of(region_of(restoration, cell));
        if (group == joined)
            continue;
        joined->restore_cost += group->restore_cost;
        joined->is_barred |= group->is_barred;
        group->leader = joined;
    }
    return joined;
}

static bool region_is_restored(Region *region)
{
    return group_of(region)->is_restored;
}

static bool has_shadowed_pointer(const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        if (cell->holds == HOLDS_POINTER && cell->has_shadow)
            return true;
    return false;
}

/* Stores to the shadows of reals are no concern here, but those to the shadows of pointers are. */
static bool is_primal_store(const Stmt *stmt)
{
    return stmt->kind == STMT_ASSIGN && !stmt->target->value && stmt->target->cells && stmt->facts &&
           !(type_is_floating(stmt->target->type) && is_shadow(stmt->target));
}

static bool is_block_store(const Stmt *stmt)
{
    CallKind kind = stmt_call_kind(stmt);
    return (kind == CALL_COPY || kind == CALL_MOVE || kind == CALL_FILL) && stmt->facts->writes;
}

static const CellSet *written_cells(const Restoration *restoration, const Stmt *stmt)
{
    if (is_primal_store(stmt))
        return stmt->target->cells;
    const FunctionFacts *callee =
        stmt_callee(stmt) ? facts_of(restoration->analysis, stmt_callee(stmt)) : NULL;
    if (stmt_ruled(stmt) && !is_ruled_original(stmt))
        return NULL;
    if (stmt->facts && stmt_call_kind(stmt) == CALL_FREE_THROUGH)
        return stmt->facts->writes;
    /* An active routine's stores are met in it, and it can put off a free. */
    if (stmt->kind != STMT_CALL || !stmt->facts || stmt_call_kind(stmt) == CALL_FREE ||
        (callee && callee->is_active))
        return stmt->kind == STMT_CALL && stmt->target && !stmt->target->value ? stmt->target->cells : NULL;
    return stmt_writes(restoration->analysis, stmt);
}

static void note_write_times(const Restoration *restoration, const Stmt *stmt)
{
    FOR_EACH_CELL (cell, written_cells(restoration, stmt)) {
        Region *region = region_of(restoration, cell);
        region->last_write = MAX(region->last_write, period_within(stmt->facts, region->trip).latest);
        region->writers = region->writers ? region->writers : list_new();
        if (list_length(region->writers) <= MOST_WRITERS)
            list_add(region->writers, stmt);
    }
}

static bool is_stable(const Region *region, const StmtFacts *when)
{
    return !region->dies && region->last_write < when->earliest;
}

static bool follows_need(const Restoration *restoration, const CellSet *cells, const StmtFacts *when)
{
    FOR_EACH_CELL (cell, cells) {
        const Region *region = region_of(restoration, cell);
        if (region->first_need && region->first_need <= period_within(when, region->trip).latest)
            return true;
    }
    return false;
}

static double elements_in(const Type *type)
{
    return type_bytes(type) ? (double)type_bytes(type) / type_double.bytes : GUESSED_LENGTH;
}

static const CellSet *written_operand(const RuledCall *ruled, int index)
{
    const OperandUse *use = &ruled->uses[index];
    return ruled->rule->operands[index].is_written && use->address ? use->place->cells : NULL;
}

static void note_operand_costs(const Restoration *restoration, const Stmt *call)
{
    const RuledCall *ruled = stmt_ruled(call);
    for (int i = 0; i < ruled->rule->count; i++) {
        if (!follows_need(restoration, written_operand(ruled, i), call->facts))
            continue;
        Group *group = join(restoration, written_operand(ruled, i));
        group->is_barred |= guessed_elements(ruled, i) == 0;
        if (!restoration->signature->is_plain)
            group->restore_cost += COST_OF_RESTORING * guessed_elements(ruled, i) * call->facts->weight;
    }
}

static void bar_groups(const Restoration *restoration, const CellSet *written, const StmtFacts *when)
{
    FOR_EACH_CELL (cell, written)
        group_of(region_of(restoration, cell))->is_barred |= follows_need(restoration, cells_of(cell), when);
}

static void note_write_costs(const Restoration *restoration, const Stmt *stmt)
{
    const CellSet *cells = written_cells(restoration, stmt);
    if (!follows_need(restoration, cells, stmt->facts))
        return;
    if (is_ruled_original(stmt)) {
        note_operand_costs(restoration, stmt);
        bar_groups(restoration, stmt->facts->clobbers, stmt->facts);
        return;
    }
    bool is_scalar = is_primal_store(stmt) && type_is_scalar(stmt->target->type);
    bool is_block = (is_primal_store(stmt) || is_block_store(stmt)) && !has_shadowed_pointer(cells);
    if (is_scalar || is_block) {
        double elements = is_scalar ? 1 : stmt->target ? elements_in(stmt->target->type) : GUESSED_LENGTH;
        /* The plain form restores whatever it can, so that its adjoints name the source's variables. */
        join(restoration, cells)->restore_cost +=
            restoration->signature->is_plain ? 0 : COST_OF_RESTORING * elements * stmt->facts->weight;
        return;
    }
    bar_groups(restoration, cells, stmt->facts);
}

typedef struct {
    Restoration *restoration;
    const Stmt *stmt;
    Region *filled; /* by it, if it is replayed */
} Need;

/* Whether the subscripts show that no later store reaches the element. */
static bool is_never_overwritten(const Restoration *restoration, const Expr *load, const StmtFacts *when)
{
    const Region *region = load->kind == EXPR_ELEMENT && load->cells && load->cells->count == 1
                               ? region_of(restoration, load->cells->cells[0])
                               : NULL;
    if (!region || restoration->signature->is_plain || is_stable(region, when) ||
        list_length(region->writers) > MOST_WRITERS ||
        list_length(load->cells->cells[0]->parent->children) > 1 || !type_is_floating(load->type))
        return false;
    int time = period_within(when, region->trip).earliest;
    for (int round = 0; round < 2; round++)
        FOR_EACH (Stmt, writer, region->writers) {
            if (period_within(writer->facts, region->trip).latest < time)
                continue;
            if (round ? may_overwrite_later(load, when, writer, region->trip)
                      : writer->kind != STMT_ASSIGN || writer->facts->function != when->function)
                return false;
        }
    return true;
}

/* The backward sweep needs this, and may recompute a value from what its definition reads. */
static void note_need(Expr **slot, void *context)
{
    const Need *need = context;
    Restoration *restoration = need->restoration;
    const Expr *place = *slot;
    if (type_is_floating(place->type) && is_shadow(place))
        return;
    if (place->value) {
        Expr *definition = value_formula(place->value);
        if (definition && place->value->stmt->facts && !expr_any(definition, op_is_expensive, NULL) &&
            map_add(restoration->seen, place->value))
            expr_walk_reads(&definition, note_need, &(Need){restoration, place->value->stmt});
        return;
    }
    const StmtFacts *when = need->stmt->facts;
    (*slot)->is_final = is_never_overwritten(restoration, place, when);
    FOR_EACH_CELL (cell, place->cells) {
        Region *region = region_of(restoration, cell);
        region->is_needed = true;
        if (!place->is_final && !is_stable(region, when)) {
            int time = period_within(when, region->trip).earliest;
            region->first_need = region->first_need ? MIN(region->first_need, time) : time;
        }
    }
}

static int node_for(const Restoration *restoration, Region *region)
{
    region->node = region->node ? region->node : network_add_node(restoration->network, INFINITY);
    return region->node;
}

static int origin_of(const Expr *load, const Stmt *stmt, void *context)
{
    const Restoration *restoration = context;
    bool is_lost = false;
    FOR_EACH_CELL (cell, stmt->facts ? load->cells : NULL) {
        const Region *region = region_of(restoration, cell);
        is_lost |= load->is_final ? region->dies : !is_stable(region, stmt->facts);
    }
    if (!is_lost)
        return AT_HAND;
    join(restoration, load->cells);
    return node_for(restoration, region_of(restoration, load->cells->cells[0]));
}

/* One cut decides for the whole call tree. A group is a node ahead of all its loads. */
static void choose_groups(const Restoration *restoration)
{
    int count = list_length(restoration->analysis->memory->cells);
    for (int i = 0; i < count; i++) {
        Region *region = &restoration->regions[i];
        Group *group = group_of(region);
        if (!region->node || region->is_replayed)
            continue;
        if (!group->node) {
            group->node =
                network_add_node(restoration->network, group->is_barred ? INFINITY : group->restore_cost);
            network_connect(restoration->network, NETWORK_SOURCE, group->node);
        }
        network_connect(restoration->network, group->node, region->node);
    }
    network_solve(restoration->network);
    for (int i = 0; i < count; i++) {
        Group *group = &restoration->regions[i].group;
        group->is_restored = group->node && network_side(restoration->network, group->node) == IN_CUT;
    }
}

/* A backward routine needs its operands as they are just after the call, which leaves its inputs alone. */
static StmtFacts just_after(const StmtFacts *call)
{
    StmtFacts after = *call;
    after.earliest++;
    after.own.earliest++;
    return after;
}

/* Keeping a copy of an operand is to it what a record is to a load. */
static void note_operand_needs(Restoration *restoration, const Stmt *backward)
{
    const RuledCall *ruled = stmt_ruled(backward);
    StmtFacts facts = just_after(backward->facts);
    const Stmt after = {.facts = &facts};
    FOR_EACH_USE (use, ruled) {
        if (!is_reread(ruled, use_index))
            continue;
        note_need(&use->place, &(Need){restoration, &after});
        int from = origin_of(use->place, &after, restoration);
        if (from == AT_HAND)
            continue;
        double elements = guessed_elements(ruled, use_index);
        int copy =
            network_add_node(restoration->network, elements ? elements * facts.weight : COST_OF_FAILING);
        network_connect(restoration->network, from, copy);
        network_connect(restoration->network, copy, NETWORK_SINK);
    }
}

/* True if the block has a backward sweep. */
static bool note_needs(Restoration *restoration, const Block *block)
{
    bool is_reversed = false;
    FOR_EACH (Stmt, stmt, block) {
        const FunctionFacts *callee =
            stmt_callee(stmt) ? facts_of(restoration->analysis, stmt_callee(stmt)) : NULL;
        bool is_needed = note_needs(restoration, stmt->body);
        is_needed |= note_needs(restoration, stmt->other);
        is_needed |=
            stmt->is_linear || (stmt->is_undo && stmt_message(stmt)) || (callee && callee->is_active);
        if (is_backward_part(stmt)) {
            note_operand_needs(restoration, stmt);
            is_needed = true;
        }
        Need need = {restoration, stmt};
        if (stmt->kind == STMT_RETURN && stmt->shadow) {
            expr_walk_reads(&stmt->shadow, note_need, &need);
            cut_need(restoration->cut, stmt->shadow, stmt, false);
        } else if (is_needed && stmt->facts && stmt->kind != STMT_LOOP) {
            stmt_walk_reads(stmt, note_need, &need);
            cut_need_all(restoration->cut, stmt, stmt);
        }
        is_reversed |= is_needed;
    }
    return is_reversed;
}

static void find_dying(const Restoration *restoration, const Activity *activity)
{
    const Analysis *analysis = restoration->analysis;
    Map *declarations = map_new();
    FOR_EACH (Function, function, analysis->active)
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements)
            if (stmt->kind == STMT_DECLARE)
                map_put(declarations, stmt->var, stmt);
    FOR_EACH (Cell, cell, analysis->memory->cells) {
        Region *region = region_of(restoration, cell);
        const Var *var = cell->object->kind == OBJECT_VARIABLE ? cell->object->var : NULL;
        if (cell->holds == HOLDS_CELLS)
            continue;
        region->group.is_barred |=
            must_be_delivered(restoration->signature, activity, cell) && cell->is_written;
        /* The shadow of a pointer that shares its place with a real is not safe from that real's adjoint. */
        bool is_overlaid =
            cell->has_shadow && cell->holds == HOLDS_POINTER && list_length(cell->parent->children) > 1;
        const Stmt *declaration = var ? map_get(declarations, var) : NULL;
        bool is_of_head =
            list_has(analysis->head->parameters, var) ||
            (declaration && declaration->facts->function == analysis->head && !declaration->facts->parent);
        bool is_recorded = restoration->signature->is_recorded;
        bool is_lasting = !var || var->kind == VAR_GLOBAL || (is_of_head && !is_recorded);
        /* Between the sweeps of a recording, the caller may do as it likes with what the head has written. */
        region->dies |=
            !is_lasting || is_overlaid || (is_recorded && cell->object->outlives && cell->is_written);
        region->group.is_barred |=
            cell->is_contended || cell_is_owner(cell) || is_overlaid || (!is_lasting && !declaration);
        if (!is_lasting && declaration) {
            region->trip = declaration->facts->own.outer;
            region->group.restore_cost += elements_in(var->type) * declaration->facts->weight *
                                          (var->is_scratch ? COST_OF_FRESH_COPY : 1);
        }
    }
}

static bool is_saved(const Restoration *restoration, const CellSet *cells, const StmtFacts *when)
{
    return follows_need(restoration, cells, when) &&
           region_is_restored(region_of(restoration, cells->cells[0]));
}

static void save_block(Builder *at, const Expr *start, const Expr *bytes)
{
    emit_call(at, NULL, runtime_function("adjoin_push_bytes"), expr_copy(start), expr_copy(bytes), NULL);
    emit_call(at, NULL, runtime_function("adjoin_pop_bytes"), expr_copy(start), expr_copy(bytes), NULL)
        ->is_undo = true;
}

static void save_operands(const Restoration *restoration, Builder *at, Stmt *call)
{
    RuledCall *ruled = stmt_ruled(call);
    for (int i = 0; i < ruled->rule->count; i++) {
        if (!is_saved(restoration, written_operand(ruled, i), call->facts))
            continue;
        explain(call->span, "saves what it overwrites in its argument %d, for the backward sweep to put back",
                i + 1);
        if (stmt_message(call)) {
            emit_message_restore(at, call, i);
            continue;
        }
        emit_runs_call(at, "adjoin_push_runs", ruled, i);
        emit_runs_call(at, "adjoin_pop_runs", ruled, i)->is_undo = true;
    }
    emit_kept_entries(at, ruled);
}

/* If the original call has gone, the values on entry are still there. */
static void keep_operands(const Restoration *restoration, Builder *at, const Stmt *backward)
{
    RuledCall *ruled = stmt_ruled(backward);
    StmtFacts after = just_after(backward->facts);
    FOR_EACH_USE (use, ruled) {
        use->is_lost = is_reread(ruled, use_index) && load_fate(restoration, use->place, &after) == LOAD_LOST;
        use->is_kept = use->is_lost && guessed_elements(ruled, use_index);
        if (use->is_kept || use->is_needed_on_entry)
            explain(backward->span, "keeps a copy of argument %d", use_index + 1);
        else if (is_reread(ruled, use_index))
            explain(backward->span, "reads argument %d again in the backward sweep", use_index + 1);
    }
    emit_kept_entries(at, ruled);
    emit_kept_exits(at, ruled);
}

static bool add_ruled_saves(const Restoration *restoration, Builder *at, Stmt *stmt)
{
    int first = list_length(at->block);
    bool is_backward = is_backward_part(stmt);
    if (is_backward)
        keep_operands(restoration, at, stmt);
    else
        save_operands(restoration, at, stmt);
    for (int i = first; i < list_length(at->block); i++)
        ((Stmt *)list_at(at->block, i))->facts = stmt->facts;
    return is_backward;
}

static bool add_save(Builder *at, Stmt *stmt, void *context)
{
    const Restoration *restoration = context;
    if (is_ruled_original(stmt) || is_backward_part(stmt))
        return add_ruled_saves(restoration, at, stmt);
    if (!(is_primal_store(stmt) || is_block_store(stmt)) ||
        !is_saved(restoration, written_cells(restoration, stmt), stmt->facts))
        return false;
    const Stmt *previous = list_last(at->block);
    explain(stmt->span, "saves what it overwrites%s, for the backward sweep to put back",
            stmt->target ? arena_format(" in '%s'", place_name(stmt->target)) : "");
    int first = list_length(at->block);
    if (stmt->kind == STMT_CALL || !stmt->target) {
        save_block(at, list_at(stmt->arguments, 0), list_last(stmt->arguments));
    } else if (type_is_scalar(stmt->target->type)) {
        Var *old = emit_let(at, "old", expr_copy(stmt->target));
        old->is_linear = is_shadow(stmt->target);
        emit_assign(at, expr_copy(stmt->target), expr_var(old))->is_undo = true;
    } else if (!previous || previous->var != stmt_assigned(stmt) || !previous->var) {
        save_block(at, expr_address(expr_copy(stmt->target)), expr_sizeof(stmt->target->type));
    }
    for (int i = first; i < list_length(at->block); i++)
        ((Stmt *)list_at(at->block, i))->facts = stmt->facts;
    return false;
}

static bool is_at_hand_anyway(const Expr *load, const StmtFacts *when, const void *context)
{
    const Restoration *restoration = context;
    FOR_EACH_CELL (cell, load->cells) {
        Region *region = region_of(restoration, cell);
        if (!is_stable(region, when) && (!region->first_need || group_of(region)->is_barred))
            return false;
    }
    return load->cells != NULL;
}

/* The array that the statement fills is at hand if what it loads is. */
static void note_ingredient(Expr **slot, void *context)
{
    const Need *need = context;
    note_need(slot, context);
    int from = (*slot)->value ? AT_HAND : origin_of(*slot, need->stmt, need->restoration);
    if (from != AT_HAND)
        network_connect(need->restoration->network, from, node_for(need->restoration, need->filled));
}

/* An array that is replayed needs no storage, but what it is made from does. */
static void choose_replays(Restoration *restoration, const Function *function)
{
    const Analysis *analysis = restoration->analysis;
    List *wanted = list_new();
    FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements) {
        const Object *object =
            stmt->kind == STMT_DECLARE ? map_get(analysis->memory->variables, stmt->var) : NULL;
        if (object && stmt->var->type->kind == TYPE_ARRAY && region_of(restoration, object->whole)->dies &&
            region_of(restoration, object->whole)->is_needed)
            list_add(wanted, stmt);
    }
    const List *arrays =
        find_replays(analysis, function, wanted, is_at_hand_anyway, restoration, restoration->replays);
    FOR_EACH (Var, array, arrays) {
        const Object *object = map_get(analysis->memory->variables, array);
        Region *region = region_of(restoration, object->whole);
        region->group.is_barred = region->is_replayed = true;
        FOR_EACH_STMT (stmt, (List *)map_get(restoration->replays, array))
            if (stmt->facts && !stmt->is_linear)
                stmt_walk_reads(stmt, note_ingredient, &(Need){restoration, stmt, region});
    }
}

const List *replayed_statements(const Restoration *restoration, const Var *array)
{
    return map_get(restoration->replays, array);
}

Restoration *restoration_plan(const Signature *signature, const Activity *activity)
{
    const Analysis *analysis = activity->analysis;
    g_autoptr(Network) network = network_new();
    Restoration *restoration =
        NEW(Restoration, signature, analysis, NEW_ARRAY(Region, list_length(analysis->memory->cells)),
            .replays = map_new(), .network = network);
    find_dying(restoration, activity);
    FOR_EACH (Function, function, analysis->active)
        FOR_EACH_STMT (stmt, function->body)
            note_write_times(restoration, stmt);
    FOR_EACH (Function, function, analysis->active) {
        Pool *outer = scratch_open();
        values_build(function);
        restoration->seen = map_new();
        restoration->cut = cut_new(network, origin_of, restoration);
        note_needs(restoration, function->body);
        if (!signature->is_plain)
            choose_replays(restoration, function);
        function_keep(function);
        scratch_close(outer);
    }
    FOR_EACH (Function, function, analysis->active)
        FOR_EACH_STMT (stmt, function->body)
            note_write_costs(restoration, stmt);
    choose_groups(restoration);
    FOR_EACH (Function, function, analysis->active)
        block_rewrite(function->body, add_save, restoration);
    return restoration;
}

LoadFate load_fate(const Restoration *restoration, const Expr *place, const StmtFacts *when)
{
    if (!when || !place->cells || place->type->qualifiers & QUALIFIER_VOLATILE)
        return LOAD_LOST;
    LoadFate fate = LOAD_STABLE;
    FOR_EACH_CELL (cell, place->cells) {
        Region *region = region_of(restoration, cell);
        if (is_stable(region, when) || (place->is_final && (!region->dies || region_is_restored(region))))
            continue;
        if (place->is_final || !region_is_restored(region) || !region->first_need ||
            period_within(when, region->trip).earliest < region->first_need)
            return LOAD_LOST;
        fate = LOAD_RESTORED;
    }
    return fate;
}

static bool has_restored_cell(const Restoration *restoration, const Cell *cell)
{
    FOR_EACH (Cell, child, cell->children)
        if (has_restored_cell(restoration, child))
            return true;
    return cell->holds != HOLDS_CELLS && region_is_restored(region_of(restoration, cell));
}

bool is_restored(const Restoration *restoration, const Object *object)
{
    return has_restored_cell(restoration, object->whole);
}

const Signature *restoration_signature(const Restoration *restoration)
{
    return restoration->signature;
}
