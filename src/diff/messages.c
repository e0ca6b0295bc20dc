#include "diff/messages.h"

#include "ir/runtime.h"
#include "rules/mpi.h"

static bool is_awaited(const MessageRoutine *routine)
{
    return routine->action == ACTION_RECEIVE && routine->variant & IS_IMMEDIATE;
}

const CellSet *awaited_cells(const Stmt *stmt)
{
    return stmt_message(stmt) && is_awaited(stmt_message(stmt)) && stmt_ruled(stmt)->uses[0].shadow
               ? stmt_ruled(stmt)->uses[0].place->cells
               : NULL;
}

void emit_message_restore(Builder *at, Stmt *call, int index)
{
    add_to_how(call, HOW_RESTORED);
    emit_call(at, NULL, runtime_function("adjoin_mpi_restore"), copy_of_argument(call, index), NULL)
        ->is_undo = true;
}

void guard_message(Stmt *call, int index, int how)
{
    ArgumentKind kind = stmt_message(call)->arguments[index].kind;
    int slot = kind == ARGUMENT_BUFFER ? ARGUMENT_RECEIVED : (int)kind;
    add_to_how(call, how % (1 << GUARD_BITS) << (HOW_GUARDS + slot * GUARD_BITS));
}

static bool is_complex(const Type *type)
{
    return type->kind == TYPE_COMPLEX;
}

static Numbers numbers_in(const OperandUse *use)
{
    const List *places = floating_places(use->place->cells);
    const Type *type = list_length(places) ? ((const Expr *)list_at(places, 0))->type : NULL;
    long size = !type ? 0 : (is_complex(type) ? type->element : type)->bytes;
    bool hides_complex = false;
    FOR_EACH_CELL (cell, use->place->cells)
        hides_complex |= cell->parent->type && type_contains(cell->parent->type, is_complex) &&
                         (list_length(places) > 1 || !type || !is_complex(type));
    if (list_length(places) > 1 || size > type_double.bytes || hides_complex)
        return !use->shadow ? NUMBERS_NONE : hides_complex ? NUMBERS_PARTLY_COMPLEX : NUMBERS_MIXED;
    if (!type)
        return NUMBERS_NONE;
    return (is_complex(type) ? NUMBERS_COMPLEX_FLOAT : NUMBERS_FLOAT) + (size == type_double.bytes);
}

static void take_shadow(const Lineariser *lineariser, const Stmt *call, OperandUse *use, bool is_read,
                        bool is_written)
{
    const List *places = floating_places(use->place->cells);
    FOR_EACH (Expr, place, places) {
        use->is_wanted |=
            is_written && is_active_store(lineariser->activity, place->cells, call->facts, true);
        use->has_derivative |=
            use->is_wanted || (is_read && is_active_expr(lineariser->activity, place, call->facts));
    }
    if (use->has_derivative)
        use->shadow = shadow_pointer(lineariser->shadows, use->address);
}

static Expr *emit_asking(Builder *at, const char *answer, const char *routine, Expr *a, Expr *b)
{
    return expr_var(emit_runtime_let(at, answer, &type_offset, routine, a, b, NULL));
}

/* Spells out which elements of a shadow a call reads or sets, for the passes that clear the caller's
 * workspaces and watch a fixed point's adjoints. */
static void emit_footprint(const Lineariser *lineariser, const Builder *outer, const OperandUse *use,
                           bool is_received)
{
    bool is_reverse = lineariser->signature->mode == MODE_REVERSE;
    const List *places =
        use->shadow && (is_received || !is_reverse) ? floating_places(use->place->cells) : NULL;
    FOR_EACH (Expr, place, places) {
        if (!needs_footprint(lineariser, place->cells))
            continue;
        Builder at = *outer;
        Expr *start = emit_block_start(lineariser, &at, use, place->type);
        Expr *runs = emit_asking(&at, "runs", "adjoin_mpi_runs", expr_integer(&type_int, is_received),
                                 expr_integer(&type_int, type_bytes(place->type)));
        at = inside(emit_for(&at, "run", expr_zero(&type_offset), runs));
        Expr *first = emit_asking(&at, "first", "adjoin_mpi_next_run", NULL, NULL);
        Stmt *loop = emit_for(&at, "i", first, emit_asking(&at, "end", "adjoin_mpi_run_end", NULL, NULL));
        at = inside(loop);
        emit_element_use(lineariser, &at, start, expr_var(loop->var), place->cells, is_received);
    }
}

static Expr *shadow_or_null(const OperandUse *use)
{
    return use && use->shadow ? expr_copy(use->shadow) : expr_zero(type_pointer(&type_void));
}

static Stmt *emit_derivative(Builder *at, const char *name, OperandUse *const buffers[2])
{
    Function *routine = runtime_function(name);
    routine->is_rule_part = true;
    return emit_call(at, NULL, routine, shadow_or_null(buffers[0]), shadow_or_null(buffers[1]),
                     expr_integer(&type_int, 1), expr_integer(&type_int, 1), NULL);
}

static void emit_followed(const Lineariser *lineariser, Builder *at, Stmt *call)
{
    const MessageRoutine *routine = stmt_message(call);
    bool is_reverse = lineariser->signature->mode == MODE_REVERSE;
    int how = is_reverse ? HOW_FORWARD : HOW_TANGENT;
    OperandUse *buffers[2] = {NULL, NULL};
    for (int side = 0; side < 2; side++) {
        int position = buffer_position(routine, side);
        buffers[side] = position < 0 ? NULL : &stmt_ruled(call)->uses[position];
        if (buffers[side])
            take_shadow(lineariser, call, buffers[side], !side || may_be_in_place(call), side);
    }
    for (int side = 0; side < 2; side++)
        how |= buffers[side] ? (int)numbers_in(buffers[side]) << (HOW_NUMBERS + side * NUMBERS_BITS) : 0;
    add_to_how(call, how);
    list_add(at->block, call);
    for (int side = 0; side < 2; side++)
        if (buffers[side])
            emit_footprint(lineariser, at, buffers[side], side);
    if (!is_reverse) {
        emit_derivative(at, "adjoin_mpi_tangent", buffers);
        return;
    }
    /* The adjoint of what is awaited is taken at the wait. */
    OperandUse *awaited = is_awaited(routine) ? g_steal_pointer(&buffers[1]) : NULL;
    emit_derivative(at, "adjoin_mpi_backward", buffers)->is_undo = true;
    emit_call(at, NULL, runtime_function("adjoin_mpi_forward"), shadow_or_null(awaited), NULL);
}

void linearise_message(const Lineariser *lineariser, Builder *at, Stmt *call)
{
    RuledCall *ruled = stmt_ruled(call);
    FOR_EACH_USE (use, ruled)
        use->address = use->place ? expr_copy(expr_uncast(call_argument(call, use_index))) : NULL;
    ruled->is_followed = call->facts->is_active && call->facts->wire->has_shadow;
    if (ruled->is_followed)
        emit_followed(lineariser, at, call);
    else
        list_add(at->block, call);
}
