#include "diff/entry.h"

#include "analysis/adopted.h"
#include "analysis/affine.h"
#include "analysis/keep.h"
#include "analysis/messages.h"
#include "diff/cursor.h"
#include "diff/provision.h"
#include "ir/runtime.h"

enum { LARGEST_CLEARED = 1 << 16 }; /* bytes of a global, of which a call may use only a little */

typedef struct {
    const Signature *signature;
    const Analysis *analysis;
    Shadows *shadows;
    Map *unset;       /* cells whose shadows hold rubbish, and are not cleared on entry */
    Map *accumulated; /* those among them that must get their rubbish back: overwritten independents */
    Map *read;        /* those whose entry contents a tangent may read */
    bool needs_starts;
} Entry;

/* If the caller passes one variable as both an input and an output, their one derivative holds the seed. */
static Expr *is_no_seed(const Entry *entry, const Terminal *cleared, const List *terminals)
{
    Expr *condition = NULL;
    Map *seen = map_new();
    const Object *own = cleared->cell->object;
    FOR_EACH (Terminal, other, own->kind == OBJECT_ENTRY && !own->via ? terminals : NULL) {
        const Object *object = other->cell->object;
        if (!is_seed(entry->signature, other) || !other->cell->has_shadow || object == own ||
            object->kind != OBJECT_ENTRY || object->via ||
            other->cell->shadow_region != cleared->cell->shadow_region ||
            !type_same(object->var->type, own->var->type) || type_is_described(own->var->type) ||
            !map_add(seen, object))
            continue;
        Expr *differs = expr_binary(OP_NE, expr_var(shadow_variable(entry->shadows, own->var)),
                                    expr_var(shadow_variable(entry->shadows, object->var)));
        condition = condition ? expr_binary(OP_AND, condition, differs) : differs;
    }
    return condition;
}

static void emit_clearing(const Entry *entry, Builder *at, const Terminal *terminal, const List *terminals)
{
    Expr *condition = is_no_seed(entry, terminal, terminals);
    Cursor cursor = {entry->shadows, condition ? inside(emit_if(at, condition)) : *at};
    cursor_reach(&cursor, terminal->cell->parent);
    Expr *target = cursor.shadow;
    /* A tangent's shadow is const where its primal is. */
    if (type_is_const(target->type))
        target = expr_dereference(expr_op(OP_CONVERT, type_pointer(type_unqualified(target->type)),
                                          expr_address(target), NULL, NULL));
    emit_assign(&cursor.at, target, expr_zero(target->type));
}

static bool has_any(Map *set, const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        if (map_has(set, cell))
            return true;
    return false;
}

static bool has_seed(const Entry *entry, const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        if (cell->has_shadow && cell->object->kind == OBJECT_ENTRY && !map_has(entry->unset, cell))
            return true;
    return false;
}

typedef struct {
    Entry *entry;
    Builder *at;
    Builder *before_loop; /* where the statement runs on every trip of a STMT_FOR; else NULL */
    const LoopScope *scope;
    List *written; /* the places that the block has set since it last changed a subscript */
} Guarding;

typedef enum { GUARD_TOUCH, GUARD_MARK } Guard;

static void emit_range_guard(const Guarding *guarding, Builder *at, Guard guard, const Expr *place,
                             Expr *start, Expr *bytes)
{
    /* One pointer may lead to a workspace or to a seed, and only its address tells which. */
    Builder guarded = *at;
    if (guard == GUARD_TOUCH && has_seed(guarding->entry, place->cells)) {
        guarding->entry->needs_starts = true;
        guarded = inside(emit_if(at, expr_var(emit_runtime_let(at, "is_unset", &type_int, "adjoin_is_unset",
                                                               expr_copy(start), NULL, NULL))));
    }
    emit_call(&guarded, NULL, runtime_function(guard == GUARD_TOUCH ? "adjoin_touch" : "adjoin_mark"), start,
              bytes, NULL);
}

/* One call before a loop does for all the elements that it runs through. */
static bool hoist_guard(const Guarding *guarding, Guard guard, const Expr *place)
{
    Stream stream;
    if (!guarding->before_loop || !stream_of(guarding->scope, place, &stream) || stream.has_gaps ||
        (stream.stride && stream.stride != type_bytes(place->type)))
        return false;
    const Stmt *loop = guarding->scope->loop;
    Expr *start = expr_on_trip(guarding->scope, expr_address(expr_copy(place)), loop->value);
    if (!start)
        return false;
    Builder entered = inside(
        emit_if(guarding->before_loop, expr_binary(OP_LT, expr_copy(loop->value), expr_copy(loop->limit))));
    Expr *trips = stream.stride ? expr_binary(OP_SUB, expr_copy(loop->limit), expr_copy(loop->value))
                                : expr_integer(&type_int, 1);
    emit_range_guard(guarding, &entered, guard, place, start,
                     expr_binary(OP_MUL, trips, expr_sizeof(place->type)));
    return true;
}

static void emit_guard(const Guarding *guarding, Guard guard, const Expr *place)
{
    if (!hoist_guard(guarding, guard, place))
        emit_range_guard(guarding, guarding->at, guard, place, expr_address(expr_copy(place)),
                         expr_sizeof(place->type));
}

static bool is_just_written(const Guarding *guarding, const Expr *place)
{
    FOR_EACH (Expr, written, guarding->written)
        if (expr_equal(written, place))
            return true;
    return false;
}

static void guard_reads(const Guarding *guarding, const Expr *tangent)
{
    if (expr_is_op(tangent, OP_SELECT) && type_is_pointer(tangent->operands[0]->type)) {
        Guarding inner = *guarding;
        inner.at = SCRATCH(Builder, emit_if(guarding->at, expr_copy(tangent->operands[0]))->body,
                           guarding->at->span);
        inner.before_loop = NULL;
        guard_reads(&inner, tangent->operands[1]);
    } else if (!expr_is_place(tangent)) {
        for (int i = 0; tangent->kind == EXPR_OP && i < tangent->count; i++)
            guard_reads(guarding, tangent->operands[i]);
    } else if (type_is_floating(tangent->type) && is_shadow(tangent) &&
               has_any(guarding->entry->unset, tangent->cells) && !is_just_written(guarding, tangent)) {
        FOR_EACH_CELL (cell, tangent->cells)
            map_add(guarding->entry->read, cell);
        emit_guard(guarding, GUARD_TOUCH, tangent);
    }
}

/* The element's adjoint starts from zero. An independent's incoming one is put back once the store is undone.
 */
static void clear_adjoint(const Guarding *guarding, const Stmt *store)
{
    Builder *at = guarding->at;
    const Expr *adjoint = store->target;
    if (guarding->entry->signature->is_recorded || has_seed(guarding->entry, adjoint->cells)) {
        emit_guard(guarding, GUARD_TOUCH, adjoint);
        return;
    }
    Var *incoming = has_any(guarding->entry->accumulated, adjoint->cells)
                        ? emit_let(at, "incoming", expr_copy(adjoint))
                        : NULL;
    emit_assign(at, expr_copy(adjoint), expr_zero(adjoint->type));
    if (incoming)
        emit_assign(at, expr_copy(adjoint), expr_binary(OP_ADD, expr_copy(adjoint), expr_var(incoming)))
            ->is_undo = true;
}

typedef enum { PASS_READS, PASS_WRITES } Pass;

static bool is_store_to_unset(const Entry *entry, const Stmt *stmt)
{
    return stmt->is_linear && !stmt->target->value && has_any(entry->unset, stmt->target->cells);
}

static void guard_statement(const Guarding *guarding, const Stmt *stmt, Pass pass)
{
    const Entry *entry = guarding->entry;
    bool is_store = stmt->is_linear && !stmt->target->value;
    if (entry->signature->mode == MODE_REVERSE) {
        if (pass == PASS_WRITES && is_store_to_unset(entry, stmt))
            clear_adjoint(guarding, stmt);
    } else if (pass == PASS_WRITES) {
        if (is_store && has_any(entry->read, stmt->target->cells) && !is_just_written(guarding, stmt->target))
            emit_guard(guarding, GUARD_MARK, stmt->target);
    } else if (stmt->is_linear || (stmt->kind == STMT_RETURN && stmt->shadow)) {
        guard_reads(guarding, stmt->is_linear ? stmt->value : stmt->shadow);
    } else {
        FOR_EACH (Expr, argument, stmt->arguments)
            guard_reads(guarding, argument);
    }
}

enum { MOST_REMEMBERED = 16 };

static List *still_written(const List *written, const Stmt *stmt)
{
    List *assigned = assigned_variables(stmt);
    List *kept = list_new();
    FOR_EACH (Expr, place, written) {
        bool is_same = list_length(written) - place_index < MOST_REMEMBERED;
        FOR_EACH (Var, var, assigned)
            is_same &= !expr_mentions(place, var);
        if (is_same)
            list_add(kept, place);
    }
    return kept;
}

static void guard_block(Guarding guarding, Block *block, Pass pass)
{
    List *statements = list_copy(block);
    list_truncate(block, 0);
    FOR_EACH (Stmt, stmt, statements) {
        guarding.at = SCRATCH(Builder, block, stmt->span);
        int first = list_length(block);
        guard_statement(&guarding, stmt, pass);
        if (stmt->body) {
            guarding.written = still_written(guarding.written, stmt);
            Guarding inner = guarding;
            inner.before_loop = stmt->kind == STMT_FOR && !stmt_is_cut_short(stmt) ? guarding.at : NULL;
            LoopScope scope = inner.before_loop
                                  ? loop_scope(stmt, stmt_writes(guarding.entry->analysis, stmt))
                                  : (LoopScope){NULL};
            inner.scope = &scope;
            guard_block(inner, stmt->body, pass);
            if (stmt->other)
                guard_block(inner, stmt->other, pass);
        } else if (stmt_assigned(stmt) || stmt->shadow) {
            guarding.written = still_written(guarding.written, stmt);
        }
        for (int i = first; i < list_length(block); i++)
            FOR_EACH_STMT (added, list_of(list_at(block, i)))
                added->facts = stmt->facts;
        if (stmt->is_linear && !stmt->target->value && !place_reads_memory(stmt->target)) {
            guarding.written = still_written(guarding.written, stmt);
            list_add(guarding.written, stmt->target);
        }
        list_add(block, stmt);
    }
}

static bool may_need_guard(const Entry *entry, const Function *function)
{
    FOR_EACH_STMT (stmt, function->body)
        if (entry->signature->mode != MODE_REVERSE || is_store_to_unset(entry, stmt))
            return true;
    return false;
}

static void guard_functions(Entry *entry, Pass pass)
{
    FOR_EACH (Function, function, entry->analysis->active) {
        if (!may_need_guard(entry, function))
            continue;
        Pool *outer = scratch_open();
        values_build(function);
        guard_block((Guarding){.entry = entry}, function->body, pass);
        function_keep(function);
        scratch_close(outer);
    }
}

static bool may_lead_to_argument(const Cell *pointer)
{
    FOR_EACH_CELL (target, pointer->targets)
        if (target->object->kind == OBJECT_ENTRY && target->object->var->kind != VAR_GLOBAL)
            return true;
    return false;
}

/* Tells the runtime where each array of the caller's starts, so that it can tell which one an address is in.
 */
static void note_starts(const Entry *entry, Builder *at, const List *terminals)
{
    Map *seen = map_new();
    FOR_EACH (Terminal, terminal, terminals) {
        const Object *object = terminal->cell->object;
        if (object->kind != OBJECT_ENTRY || !terminal->cell->has_shadow ||
            !cell_is_floating(terminal->cell) || !map_add(seen, object))
            continue;
        if (is_behind_changing_global(object) && may_lead_to_argument(object->via))
            continue;
        Cursor cursor = {entry->shadows, *at, NULL, expr_var(shadow_variable(entry->shadows, object->var))};
        if (object->via && has_known_extent(object->via))
            cursor_reach(&cursor, object->via->parent);
        if (!object->via || has_known_extent(object->via))
            emit_call(&cursor.at, NULL, runtime_function("adjoin_note_start"), cursor.shadow,
                      expr_integer(&type_int, map_has(entry->unset, terminal->cell)), NULL);
    }
}

static Var *array_parameter(const Terminal *terminal)
{
    const Cell *cell = terminal->cell;
    bool is_direct = cell->object->kind == OBJECT_ENTRY && !cell->object->via;
    return is_direct && cell->has_shadow && cell_is_floating(cell) ? cell->object->var : NULL;
}

static void refuse_calls_in_place(Builder *at, const List *terminals)
{
    List *written = list_new();
    List *inputs = list_new();
    FOR_EACH (Terminal, terminal, terminals) {
        if (array_parameter(terminal) && terminal->cell->is_written)
            list_add_once(written, array_parameter(terminal));
        if (array_parameter(terminal) && terminal->is_independent)
            list_add_once(inputs, array_parameter(terminal));
    }
    FOR_EACH (Var, output, written) {
        Expr *is_input = NULL;
        FOR_EACH (Var, input, inputs) {
            if (input == output || !type_same(input->type, output->type) ||
                output->type->qualifiers & QUALIFIER_RESTRICT)
                continue;
            Expr *is_same = expr_binary(OP_EQ, expr_var(output), expr_var(input));
            is_input = is_input ? expr_binary(OP_OR, is_input, is_same) : is_same;
        }
        if (!is_input)
            continue;
        Builder overlap = inside(emit_if(at, expr_binary(OP_AND, expr_var(output), is_input)));
        emit_failure(&overlap,
                     arena_format("'%s' is delivered, so it must not be one of the inputs; pass a copy",
                                  output->name));
    }
}

static bool is_cleared_on_entry(const Entry *entry, const Terminal *terminal)
{
    const Cell *cell = terminal->cell;
    if (!has_known_extent(cell) || (entry->signature->adds_to_adjoints && terminal->is_independent))
        return false;
    if (cell->is_boxed)
        return true;
    if (entry->signature->mode == MODE_REVERSE)
        return terminal->is_independent || cell->is_stepped || entry->signature->is_recorded;
    return cell->object->kind != OBJECT_VARIABLE || type_bytes(cell->object->var->type) <= LARGEST_CLEARED;
}

Boundary settle_boundary(const Signature *signature, const Activity *activity, Shadows *shadows)
{
    Entry entry = {signature, activity->analysis, shadows, map_new(), map_new(), map_new(), false};
    Boundary boundary = {list_new(), list_new(), list_new()};
    Builder at = {boundary.opening, signature->head->span};
    const List *terminals = signature_terminals(signature, entry.analysis);
    Map *seeds = map_new();
    FOR_EACH (Terminal, terminal, terminals)
        if (is_seed(signature, terminal) && !is_by_value(terminal->cell))
            map_add(seeds, terminal->cell);
    if (needs_arguments_apart(signature))
        refuse_calls_in_place(&at, terminals);
    provide_shadows(signature, entry.analysis, shadows, terminals, &boundary);
    Map *handled = map_new();
    FOR_EACH (Terminal, terminal, terminals) {
        Cell *cell = terminal->cell;
        bool is_given = is_by_value(cell) && terminal->port->has_derivative && !is_seed(signature, terminal);
        /* What the head allocates starts clean, unless an earlier call or sweep may have used it. */
        bool is_old = cell->object->kind != OBJECT_HEAP || signature->is_recorded ||
                      (terminal->port->var && terminal->port->var->kind == VAR_GLOBAL &&
                       stmt_allocation(cell->object->site).kind != ALLOCATION_ALLOCATE);
        if (!cell->has_shadow || !cell_is_floating(cell) || !(cell->object->outlives || is_given) ||
            !is_old || terminal->port->is_local || map_has(seeds, cell) || !map_add(handled, cell))
            continue;
        if (is_cleared_on_entry(&entry, terminal)) {
            Builder clearing = {signature->is_recorded ? boundary.turn : boundary.opening, at.span};
            emit_clearing(&entry, &clearing, terminal, terminals);
            continue;
        }
        /* Clearing it where it is first read would undo what a user's tangent has written. */
        if (cell->is_unmeasured && signature->mode == MODE_TANGENT)
            continue;
        map_add(entry.unset, cell);
        if (terminal->is_independent)
            map_add(entry.accumulated, cell);
    }
    /* A mirror's shadow is a mirror too, and holds what the last call left. */
    FOR_EACH (Cell, cell, entry.analysis->memory->cells)
        if (cell->has_shadow && cell_is_floating(cell) && cell->object->kind == OBJECT_HEAP &&
            stmt_gives_mirror(cell->object->site))
            map_add(entry.unset, cell);
    if (map_size(entry.unset)) {
        if (signature->mode == MODE_TANGENT)
            guard_functions(&entry, PASS_READS);
        guard_functions(&entry, PASS_WRITES);
    }
    if (entry.needs_starts)
        note_starts(&entry, &at, terminals);
    if (has_followed_messages(entry.analysis)) {
        emit_call(&at, NULL, runtime_function("adjoin_mpi_begin"), NULL);
        emit_call(&(Builder){boundary.closing, at.span}, NULL, runtime_function("adjoin_mpi_flush"), NULL);
    }
    return boundary;
}
