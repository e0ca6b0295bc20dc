#include "storage/lifetimes.h"

#include "analysis/adopted.h"
#include "diff/messages.h"
#include "ir/runtime.h"

enum { LARGEST_ON_STACK = 1 << 14 };

static void add_objects(Map *set, const CellSet *positions)
{
    FOR_EACH_CELL (position, positions)
        map_add(set, position->object);
}

static bool has_one_definition(const Value *value)
{
    return value->kind == VALUE_ENTRY || value_definition(value) != NULL;
}

static void pin_selected(Expr **slot, void *pinned)
{
    const Expr *expr = *slot;
    if (type_is_pointer(expr->type) && (expr_is_op(expr, OP_SELECT) || !all_have_shadows(expr->cells)) &&
        !expr_is_place(expr))
        add_objects(pinned, expr->cells);
}

/* The backward sweep recomputes a pointer that has one definition, and records any other. */
static Map *pinned_objects(const Analysis *analysis)
{
    Map *pinned = map_new();
    FOR_EACH (Cell, cell, analysis->memory->cells)
        if (cell->holds == HOLDS_POINTER && cell->has_shadow) {
            if (!cell_is_owner(cell))
                map_add(pinned, cell->object);
            add_objects(pinned, cell->targets);
        }
    FOR_EACH (Stmt, call, analysis->messages)
        add_objects(pinned, awaited_cells(call));
    FOR_EACH (Function, function, analysis->active) {
        const FunctionFacts *facts = facts_of(analysis, function);
        FOR_EACH (Value, value, facts->values->all)
            if ((value->is_used || !value->stmt) &&
                (!has_one_definition(value) || !all_have_shadows(value->targets)))
                add_objects(pinned, value->targets);
        block_walk_unshared(function->body, pin_selected, pinned);
    }
    return pinned;
}

typedef struct {
    const Analysis *analysis;
    const Restoration *restoration;
    const Shadows *shadows;
    Map *pinned;
    Map *outermost;    /* the head's declarations that last to its end */
    Map *replacements; /* variable to the place that now holds it */
    Map *moved;
} Extension;

/* The original may have used most of the machine's stack already. */
static bool is_large_shadow(const Stmt *stmt)
{
    return stmt->kind == STMT_DECLARE && stmt->var->is_linear &&
           !type_contains(stmt->var->type, type_is_owner) &&
           (stmt->value || type_bytes(stmt->var->type) > LARGEST_ON_STACK);
}

static const Type *element_of(const Var *var)
{
    const Type *element = var->type->kind == TYPE_ARRAY ? var->type->element : var->type;
    return type_qualified(type_unqualified(element), element->qualifiers & QUALIFIER_OWNER);
}

static const Type *pointer_to(const Var *var)
{
    /* Fortran must go on passing it as a scalar, also where a routine takes an array. */
    if (type_is_scalar(var->type) && !type_is_pointer(var->type) && !var->is_linear)
        return type_described(element_of(var), 0, false);
    return type_bounded(type_pointer(element_of(var)),
                        var->type->kind == TYPE_ARRAY ? var->type->bounds : NULL);
}

static Expr *length_of(const Stmt *declaration)
{
    const Type *type = declaration->var->type;
    return declaration->value ? declaration->value
                              : expr_integer(&type_size, type->kind == TYPE_ARRAY ? type->length : 1);
}

Var *emit_in_workspace(Builder *at, const Stmt *declaration, bool is_zeroed)
{
    const Var *var = declaration->var;
    Var *pointer = emit_runtime_let(
        at, var->name, pointer_to(var), is_zeroed ? "adjoin_alloc_zeroed" : "adjoin_alloc",
        expr_binary(OP_MUL, length_of(declaration), expr_sizeof(element_of(var))), NULL, NULL);
    pointer->is_linear = var->is_linear;
    return pointer;
}

static bool move_local(Builder *at, Stmt *stmt, void *context)
{
    const Extension *extension = context;
    Var *var = stmt->kind == STMT_DECLARE ? stmt->var : NULL;
    Var *primal = var && var->is_linear ? shadow_primal(extension->shadows, var) : var;
    const Object *object = primal ? map_get(extension->analysis->memory->variables, primal) : NULL;
    if (!object)
        return false;
    bool must_last =
        var->is_linear ? map_has(extension->pinned, object) : is_restored(extension->restoration, object);
    bool lasts = map_has(extension->outermost, stmt);
    /* Its first stores save what it held before, which must not be undefined. */
    var->starts_zero |= lasts && must_last;
    if (lasts ? !is_large_shadow(stmt) || var->type->kind != TYPE_ARRAY : !must_last)
        return false;
    Var *pointer = emit_in_workspace(at, stmt, var->is_linear);
    map_put(extension->replacements, var, pointer);
    map_put(extension->moved, pointer, var);
    return true;
}

void redirect_to_pointer(Expr **slot, void *replacements)
{
    Expr *expr = *slot;
    Var *pointer = expr->kind == EXPR_VAR ? map_get(replacements, expr->var) : NULL;
    if (pointer) {
        Expr *start = expr_var(pointer);
        *slot = expr_dereference(
            expr->type->kind == TYPE_ARRAY
                ? expr_op(OP_CONVERT, type_pointer(type_unqualified(expr->type)), start, NULL, NULL)
                : start);
        (*slot)->cells = expr->cells;
    } else if (expr->kind == EXPR_ADDRESS) {
        *slot = expr_address(expr->operands[0]);
    } else if (expr->kind == EXPR_ELEMENT && expr->operands[0]->is_dereference &&
               expr->operands[0]->type->kind == TYPE_ARRAY) {
        /* `(*(T (*)[n])p)[i]` is `p[i]`. */
        Expr *start = expr_uncast(expr->operands[0]->operands[0]);
        if (type_is_pointer(start->type) && type_same(start->type->element, expr->type))
            expr->operands[0] = start;
    }
}

Stmt *redirect_result(Builder *at, Stmt *call)
{
    Var *result = var_new("result", type_unqualified(call->target->type));
    result->is_linear = is_shadow(call->target);
    emit_declare(at, result);
    Stmt *delivery = emit_assign(&(Builder){list_new(), call->span}, call->target, expr_var(result));
    delivery->facts = call->facts;
    call->target = expr_var(result);
    return delivery;
}

static bool deliver_to_moved(Builder *at, Stmt *call, void *unused)
{
    (void)unused;
    if (call->kind != STMT_CALL || !call->target || call->target->kind == EXPR_VAR)
        return false;
    Stmt *delivery = redirect_result(at, call);
    list_add(at->block, call);
    list_add(at->block, delivery);
    return true;
}

/* Guards are yet to be made from these. */
static void redirect_operands(const RuledCall *ruled, Map *replacements)
{
    for (int i = 0; ruled && i < ruled->rule->count; i++)
        expr_walk(&ruled->uses[i].address, redirect_to_pointer, replacements);
}

Map *extend_locals(const Analysis *analysis, const Restoration *restoration, const Shadows *shadows)
{
    Extension extension = {analysis,  restoration, shadows,  pinned_objects(analysis),
                           map_new(), map_new(),   map_new()};
    FOR_EACH (Stmt, stmt, restoration_signature(restoration)->is_recorded ? NULL : analysis->head->body)
        map_add(extension.outermost, stmt);
    FOR_EACH (Function, function, analysis->active) {
        int before = map_size(extension.replacements);
        block_rewrite(function->body, move_local, &extension);
        if (map_size(extension.replacements) == before)
            continue;
        block_walk(function->body, redirect_to_pointer, extension.replacements);
        FOR_EACH_STMT (stmt, function->body)
            redirect_operands(stmt_ruled(stmt), extension.replacements);
        block_rewrite(function->body, deliver_to_moved, NULL);
    }
    return extension.moved;
}

/* A shadow on the runtime's stack, and the constructs that lie within its scope. */
typedef struct {
    const Expr *length;
    const Type *element;
    Map *inner;
    Var *block; /* from the heap instead; may be NULL */
} Reservation;

static void emit_release(Builder *at, const Reservation *reservation)
{
    if (reservation->block)
        emit_call(at, NULL, runtime_function("free"), expr_var(reservation->block), NULL);
    else
        emit_call(at, NULL, runtime_function("adjoin_pop_array"), expr_copy(reservation->length),
                  expr_sizeof(reservation->element), NULL);
}

static bool release_before_exit(Builder *at, Stmt *stmt, void *context)
{
    const Reservation *reservation = context;
    if (stmt->kind == STMT_RETURN || (stmt->construct && !map_has(reservation->inner, stmt->construct)))
        emit_release(at, reservation);
    return false;
}

/* The last declared goes first, so that the first declared is released last. */
static void reserve_shadows(Block *block, Map *replacements, bool is_stack_taken)
{
    FOR_EACH_REVERSED (Stmt, stmt, block) {
        reserve_shadows(stmt->body, replacements, is_stack_taken);
        reserve_shadows(stmt->other, replacements, is_stack_taken);
        if (!is_large_shadow(stmt) || stmt->var->type->kind != TYPE_ARRAY)
            continue;
        Builder scope = {list_new(), stmt->span};
        Reservation reservation = {emit_snapshot(&scope, "length", length_of(stmt)), element_of(stmt->var),
                                   map_new()};
        Expr *length = expr_copy(reservation.length), *size = expr_sizeof(reservation.element);
        Var *pointer =
            emit_runtime_let(&scope, stmt->var->name, pointer_to(stmt->var),
                             is_stack_taken ? "adjoin_zeros" : "adjoin_push_zeros", length, size, NULL);
        reservation.block = is_stack_taken ? pointer : NULL;
        pointer->is_linear = true;
        map_put(replacements, stmt->var, pointer);
        move_comment(stmt, list_at(scope.block, 0));
        for (int i = stmt_index + 1; i < list_length(block); i++)
            list_add(scope.block, list_at(block, i));
        FOR_EACH_STMT (inner, scope.block)
            map_add(reservation.inner, inner);
        block_rewrite(scope.block, release_before_exit, &reservation);
        if (!block_never_ends(scope.block))
            emit_release(&scope, &reservation);
        list_truncate(block, stmt_index);
        list_add_all(block, scope.block);
    }
}

void move_large_tangents(Function *function, bool is_stack_taken)
{
    Map *replacements = map_new();
    reserve_shadows(function->body, replacements, is_stack_taken);
    block_walk(function->body, redirect_to_pointer, replacements);
}

static void check_release_input(Expr **slot, void *is_movable)
{
    *(bool *)is_movable &=
        (*slot)->value || type_is_owner((*slot)->type) || ((*slot)->kind == EXPR_VAR && !(*slot)->cells);
}

static bool none_outlives(const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        if (cell->object->outlives)
            return false;
    return true;
}

/* Whether a statement only lets go of the head's own blocks, and reads nothing that the backward sweep may
 * put back. */
static bool is_private_release(Stmt *outer)
{
    bool is_movable = true;
    FOR_EACH_STMT (stmt, list_of(outer)) {
        if (stmt->kind == STMT_CALL)
            is_movable &= stmt_allocation(stmt).kind && call_frees(stmt_call_kind(stmt)) && stmt->facts &&
                          none_outlives(stmt->facts->block) && none_outlives(stmt->facts->writes);
        else if (stmt->kind == STMT_ASSIGN)
            is_movable &= stmt->target->kind == EXPR_VAR && stmt->target->var->kind == VAR_LOCAL &&
                          type_is_described(stmt->target->type) && expr_is_number(stmt->value, 0);
        else
            is_movable &= stmt->kind == STMT_IF || stmt->kind == STMT_FOR;
        stmt_walk_reads(stmt, check_release_input, &is_movable);
    }
    return is_movable;
}

Block *take_final_releases(const Function *head)
{
    Block *releases = list_new();
    FOR_EACH_REVERSED (Stmt, stmt, head->body) {
        if (stmt->kind == STMT_RETURN)
            continue;
        if (!is_private_release(stmt))
            break;
        list_insert(releases, 0, list_remove_at(head->body, stmt_index));
    }
    return releases;
}

typedef struct {
    bool is_last; /* the backward sweep is over */
    Map *reread;
    Map *primals, *shadows; /* the sets of objects whose blocks, or shadows, go in the workspace */
} Placement;

static bool are_all_in(Map *set, const CellSet *positions)
{
    FOR_EACH_CELL (position, positions)
        if (!map_has(set, position->object))
            return false;
    return positions != NULL;
}

static bool is_any_in(Map *set, const CellSet *positions)
{
    FOR_EACH_CELL (position, positions)
        if (map_has(set, position->object))
            return true;
    return false;
}

static bool remove_objects(Map *set, const CellSet *positions)
{
    bool has_changed = false;
    FOR_EACH_CELL (position, positions)
        has_changed |= map_remove(set, position->object);
    return has_changed;
}

/* A block can go in the workspace if every free that it may meet can be dropped. */
static void keep_droppable(const Analysis *analysis, Map *set)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH (Function, function, analysis->functions)
            FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements) {
                const StmtFacts *facts = stmt->facts;
                bool is_seen = facts_of(analysis, function)->is_active && stmt_callee(stmt);
                has_changed |= remove_objects(set, facts->old_block);
                if (!is_seen || !are_all_in(set, facts->block))
                    has_changed |= remove_objects(set, facts->block);
            }
    }
}

/* True if the call is no longer needed. */
static bool place_typed_block(const Placement *placement, Stmt *call, const CellSet *block)
{
    Allocation allocation = stmt_allocation(call);
    bool is_of_shadow = is_shadow(call->target ? call->target : list_at(call->arguments, 0));
    bool is_in_workspace = are_all_in(is_of_shadow ? placement->shadows : placement->primals, block);
    allocation.is_in_workspace = allocation.kind == ALLOCATION_NEW && is_in_workspace;
    allocation.is_deferred |= !placement->is_last && call_frees(stmt_call_kind(call)) &&
                              (is_of_shadow || is_any_in(placement->reread, block));
    set_allocation(call, allocation);
    return allocation.kind == ALLOCATION_DELETE && is_in_workspace;
}

static bool place_block(Builder *at, Stmt *call, void *context)
{
    const Placement *placement = context;
    const CellSet *block = call->kind == STMT_CALL && call->facts ? call->facts->block : NULL;
    if (stmt_allocation(call).kind)
        return call->facts && place_typed_block(placement, call, block);
    if (stmt_calls(call, "free")) {
        bool is_of_shadow = is_shadow(list_at(call->arguments, 0));
        if (is_of_shadow || is_any_in(placement->reread, block))
            call->value = expr_function(runtime_function("adjoin_free_later"));
        return are_all_in(is_of_shadow ? placement->shadows : placement->primals, block);
    }
    bool is_shadow_block = stmt_calls(call, "adjoin_calloc") && are_all_in(placement->shadows, block);
    bool is_primal_block =
        (stmt_calls(call, "malloc") || stmt_calls(call, "calloc")) && are_all_in(placement->primals, block);
    if (!is_shadow_block && !is_primal_block)
        return false;
    Function *allocator =
        runtime_function(stmt_calls(call, "malloc") ? "adjoin_alloc" : "adjoin_alloc_zeroed");
    allocator->result = stmt_callee(call)->result;
    emit_call(at, call->target, allocator, allocated_bytes(call), NULL);
    return true;
}

static bool has_workspace_form(const Stmt *site)
{
    AllocationKind typed = stmt_allocation(site).kind;
    if (!typed)
        return stmt_call_kind(site) != CALL_REALLOCATE && !stmt_adopted(site);
    return typed == ALLOCATION_NEW && site->target && !site->target->type->is_polymorphic &&
           (type_is_floating(site->target->type->element) || type_is_integral(site->target->type->element));
}

void extend_allocations(const Analysis *analysis, const List *all, Map *reread, Map *outlasting,
                        Block *releases)
{
    Placement placement = {false, reread, map_new(), map_new()};
    FOR_EACH (Object, object, analysis->memory->objects) {
        const Stmt *site = object->site;
        if (object->kind != OBJECT_HEAP || object->outlives || object->is_exposed ||
            map_has(outlasting, object) || !has_workspace_form(site))
            continue;
        map_add(placement.shadows, object);
        /* A block that is freed in a loop and not needed again should be, or memory would grow. */
        if ((stmt_calls(site, "malloc") || stmt_calls(site, "calloc") || stmt_allocation(site).kind) &&
            (map_has(reread, object) || !site->facts->is_repeated))
            map_add(placement.primals, object);
    }
    keep_droppable(analysis, placement.shadows);
    keep_droppable(analysis, placement.primals);
    FOR_EACH (Sweeps, sweeps, all) {
        block_rewrite(sweeps->forward->body, place_block, &placement);
        block_rewrite(sweeps->backward->body, place_block, &placement);
    }
    placement.is_last = true;
    block_rewrite(releases, place_block, &placement);
}
