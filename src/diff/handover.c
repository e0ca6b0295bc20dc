/* The adjoint of an owner that the head may reallocate or move.
 *
 * The caller's adjoint goes with a name: its seed is for the block that the name has when the head ends, and
 * its result is of the block that it had at the start. So the caller's array is set aside, and the sweeps get
 * one of their own:
 *
 *     given <- ub;  allocate ub like u;  start => ub
 *     forward sweep
 *     ub = ub + given
 *     backward sweep
 *     given = start;  ub <- given
 */
#include "diff/cursor.h"
#include "diff/provision.h"
#include "ir/arrays.h"

bool needs_handover(const Signature *signature, const Terminal *owner)
{
    const Cell *cell = owner->cell;
    return signature->mode == MODE_REVERSE && cell_is_owner(cell) && cell->has_shadow && cell->is_written &&
           (owner->is_independent || owner->is_dependent);
}

bool can_hand_over(const Terminal *owner)
{
    const Cell *cell = owner->cell;
    for (const Cell *via = cell->object->via; via; via = via->object->via)
        if (via->is_written)
            return false;
    bool holds_pointers = false;
    FOR_EACH_CELL (block, cell->targets)
        FOR_EACH (Cell, member, block->children)
            holds_pointers |=
                member->has_shadow && member->field && type_contains(member->field->type, type_is_pointer);
    return has_known_extent(cell) && !cell->parent->type->is_polymorphic && !holds_pointers;
}

typedef enum { TRANSFER_ZERO, TRANSFER_COPY, TRANSFER_ADD } TransferKind;

typedef struct {
    const Expr *to, *from;
    TransferKind kind;
} Transfer;

static void transfer_leaf(Builder *at, const Path *path, const Type *leaf, void *context)
{
    const Transfer *transfer = context;
    Expr *value = transfer->kind == TRANSFER_ZERO ? expr_zero(leaf) : path_apply(path, transfer->from);
    if (transfer->kind == TRANSFER_ADD)
        value = expr_binary(OP_ADD, path_apply(path, transfer->to), value);
    emit_assign(at, path_apply(path, transfer->to), value);
}

/* Between two pointers with the same bounds. */
static void emit_transfer(Builder at, TransferKind kind, const Expr *to, const Expr *from)
{
    Cursor cursor = {NULL, at, expr_copy(to), expr_copy(from)};
    cursor_enter(&cursor);
    emit_leaves(&cursor.at, cursor.primal->type, type_is_floating, transfer_leaf,
                &(Transfer){cursor.primal, cursor.shadow, kind});
}

/* One step, at one of the owners that a cell stands for. */
typedef struct {
    Cursor cursor;
    const Terminal *terminal;
    const Expr *given, *start;
} Step;

static Builder if_set(Builder at, const Expr *pointer)
{
    return inside(emit_if(&at, expr_copy(pointer)));
}

static void set_aside(Step *step)
{
    Cursor *cursor = &step->cursor;
    emit_move_allocation(&cursor->at, expr_copy(cursor->shadow), expr_copy(step->given));
    Builder allocated = if_set(cursor->at, cursor->primal);
    emit_allocate_like(&allocated, cursor->shadow, cursor->shadow->type->element, cursor->primal);
    emit_assign(&cursor->at, expr_copy(step->start), expr_copy(cursor->shadow));
}

static void add_seed(Step *step)
{
    const Cursor *cursor = &step->cursor;
    Builder allocated = if_set(cursor->at, cursor->shadow);
    Stmt *is_given = emit_if(&allocated, expr_copy(step->given));
    Builder given = inside(is_given);
    Builder unfit = inside(emit_if(&given, bounds_differ(step->given, cursor->shadow)));
    emit_mismatch(&unfit, cursor->shadows, step->terminal, "after it");
    emit_transfer(given, TRANSFER_ADD, cursor->shadow, step->given);
    /* A component may be workspace, but a variable that is listed is meant. */
    if (step->terminal->port->is_named && !*step->terminal->path)
        emit_mismatch(&(Builder){is_given->other, is_given->span}, cursor->shadows, step->terminal,
                      "after it");
}

static void give_back(Step *step)
{
    Cursor *cursor = &step->cursor;
    Stmt *was_allocated = emit_if(&cursor->at, expr_copy(step->start));
    Builder result = inside(was_allocated);
    emit_deallocate(&result, expr_copy(step->given));
    emit_allocate_like(&result, step->given, step->given->type->element, step->start);
    emit_transfer(result, TRANSFER_COPY, step->given, step->start);
    /* Where the caller gave nothing, what the head allocated stays, as workspace for the next call. */
    Builder otherwise = {was_allocated->other, was_allocated->span};
    emit_transfer(if_set(otherwise, step->given), TRANSFER_ZERO, step->given, step->given);
    Builder returned = if_set(cursor->at, step->given);
    set_allocation(emit_deallocate(&returned, expr_copy(cursor->shadow)),
                   (Allocation){ALLOCATION_DEALLOCATE, .is_deferred = true});
    emit_move_allocation(&returned, expr_copy(step->given), expr_copy(cursor->shadow));
}

/* Where `given` and `start` are kept: in two variables or, for the owners in an array, in `many`. */
typedef struct {
    Shadows *shadows;
    const Terminal *terminal;
    Var *given, *start, *many;
} Keeping;

static Var *declare_linear(Builder *at, const char *name, const Type *type)
{
    Var *var = var_new(name, type);
    var->is_linear = true;
    emit_declare(at, var);
    emit_assign(at, expr_var(var), expr_zero(type));
    return var;
}

static void emit_increment(Builder *at, Var *count)
{
    emit_assign(at, expr_var(count), expr_plus(expr_var(count), 1));
}

static void emit_step(const Keeping *keeping, Builder at, void (*take)(Step *))
{
    Var *index = keeping->many ? emit_let(&at, "k", expr_zero(&type_int)) : NULL;
    Step step = {{keeping->shadows, at}, keeping->terminal};
    cursor_reach(&step.cursor, keeping->terminal->cell->parent);
    if (index) {
        const List *fields = keeping->many->type->element->record->fields;
        Expr *kept = expr_subscripted(expr_var(keeping->many), list_of(expr_var(index)));
        emit_increment(&step.cursor.at, index);
        step.given = expr_field(kept, list_at(fields, 0));
        step.start = expr_field(kept, list_at(fields, 1));
    } else {
        step.given = expr_var(keeping->given);
        step.start = expr_var(keeping->start);
    }
    take(&step);
}

static Var *allocate_many(Builder *at, Var *count, const char *name, const Type *owner)
{
    Record *record =
        NEW(Record, arena_format("%s_keeper", name), list_new(), 2L * owner->bytes, .span = at->span);
    list_add(record->fields, NEW(Field, "given", owner, record));
    list_add(record->fields, NEW(Field, "start", type_unqualified(owner), record, owner->bytes));
    Var *many = declare_linear(at, arena_format("%s_kept", name),
                               type_contiguous(type_described(type_record(record), 1, false)));
    List *bounds = list_of(expr_integer(&type_int, 1));
    list_add(bounds, expr_var(count));
    set_allocation(emit_allocate(at, expr_var(many), type_record(record), bounds),
                   (Allocation){ALLOCATION_NEW, .is_zeroed = true});
    return many;
}

void emit_handover(const Signature *signature, Shadows *shadows, const Terminal *owner,
                   const Boundary *boundary)
{
    Span span = signature->head->span;
    Builder opening = {boundary->opening, span};
    Builder counting = {list_new(), span};
    Var *count = emit_let(&counting, "count", expr_zero(&type_int));
    Cursor counter = {shadows, counting};
    cursor_reach(&counter, owner->cell->parent);
    emit_increment(&counter.at, count);

    const Field *field = owner->cell->parent->field;
    const char *name = shadow_name(shadows, field ? field->name : owner->port->name);
    const Type *type = type_qualified(type_unqualified(counter.shadow->type), QUALIFIER_OWNER);
    Keeping keeping = {shadows, owner};
    if (block_has_loop(counting.block)) {
        list_add_all(opening.block, counting.block);
        keeping.many = allocate_many(&opening, count, name, type);
    } else {
        keeping.given = declare_linear(&opening, arena_format("%s_given", name), type);
        keeping.start = declare_linear(&opening, arena_format("%s_start", name), type_unqualified(type));
    }
    emit_step(&keeping, opening, set_aside);
    if (owner->is_dependent)
        emit_step(&keeping, (Builder){boundary->turn, span}, add_seed);
    emit_step(&keeping, (Builder){boundary->closing, span}, give_back);
    if (keeping.many)
        emit_deallocate(&(Builder){boundary->closing, span}, expr_var(keeping.many));
}
