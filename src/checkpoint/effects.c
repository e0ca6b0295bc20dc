/* What calls need in code that may be replayed: a journal for those with effects, guards for those that write
 * blocks of memory, and the runtime's consent to allocate or release one. */
#include "checkpoint/time_loops.h"

#include "ir/arrays.h"
#include "ir/runtime.h"
#include "storage/lifetimes.h"

static Expr *number(int value)
{
    return expr_integer(&type_int, value);
}

static void call_runtime(Builder *at, const char *name, Expr *a, Expr *b)
{
    emit_call(at, NULL, runtime_function(name), a, b, NULL);
}

static Stmt *emit_asking(Builder *at, const char *answer, const char *name, Expr *a, Expr *b)
{
    return emit_if(at, expr_var(emit_runtime_let(at, answer, &type_int, name, a, b, NULL)));
}

static Stmt *copy_of(Stmt *stmt)
{
    Stmt *copy = list_at(block_copy(list_of(stmt), map_new()), 0);
    copy->comment = NULL;
    return copy;
}

/* ---- The journal ---- */

static void journal_call(const Guarding *guarding, Builder *at, Stmt *call)
{
    const Checkpointing *checkpointing = guarding->checkpointing;
    Stmt *delivery = call->target ? redirect_result(at, call) : NULL;
    if (delivery)
        emit_assign(at, expr_copy(call->target), expr_zero(call->target->type));
    Builder live = {emit_if(at, expr_var(guarding->replaying))->other, at->span};
    list_add(live.block, call);
    if (call->facts && guard_for_read(checkpointing, stmt_writes(checkpointing->analysis, call)))
        call_runtime(&live, "adjoin_inputs_change", NULL, NULL);
    if (!delivery)
        return;
    Builder careful = inside(emit_if(at, expr_var(guarding->careful)));
    call_runtime(&careful, "adjoin_journal", expr_address(expr_copy(call->target)),
                 expr_sizeof(call->target->type));
    guard_statement(guarding, at, delivery);
}

/* ---- Blocks of memory ---- */

static Expr *owner_size(const Expr *address)
{
    return expr_sizeof(address->type->element);
}

static void guard_operands(const Guarding *guarding, Builder *at, Stmt *call)
{
    const Checkpointing *checkpointing = guarding->checkpointing;
    CallKind kind = stmt_call_kind(call);
    int written = call->facts ? guard_for_write(checkpointing, call->facts->writes, call->facts) : 0,
        read = 0;
    FOR_EACH (Copy, copy, call->facts && guarding->is_replayed ? call->facts->copies : NULL)
        read |= guard_for_read(checkpointing, copy->from);
    bool is_sort = stmt_calls(call, "adjoin_sort");
    if (stmt_allocation(call).kind >= ALLOCATION_ALLOCATE) {
        for (int i = 0; written && i <= (kind == CALL_HAND_OVER); i++)
            emit_guard(at, copy_of_argument(call, i), written, owner_size(call_argument(call, i)));
    } else if ((is_sort || kind == CALL_SORT) && (read | written)) {
        emit_guard(
            at, copy_of_argument(call, is_sort), read | written,
            expr_binary(OP_MUL, copy_of_argument(call, is_sort + 1), copy_of_argument(call, is_sort + 2)));
    } else if (kind >= CALL_COPY && kind <= CALL_FILL && !is_shadow(call_argument(call, 0))) {
        if (read)
            emit_guard(at, copy_of_argument(call, 1), read, expr_copy(list_last(call->arguments)));
        if (written)
            emit_guard(at, copy_of_argument(call, 0), written, expr_copy(list_last(call->arguments)));
    }
}

static int how_allocated(const Stmt *call, const Expr *pointer)
{
    FOR_EACH_CELL (block, is_shadow(pointer) ? NULL : call->facts->block)
        if (block->object->outlives)
            return IS_RESULT;
    return 0;
}

static void emit_allocation(Builder *at, Stmt *call)
{
    Expr *owner = call->target ? NULL : call_argument(call, 0);
    Expr *pointer = allocated_pointer(call);
    Expr *bytes = requested_bytes(at, call);
    Stmt *test =
        emit_asking(at, "is_new", "adjoin_must_allocate", number(how_allocated(call, pointer)), NULL);
    Builder fresh = inside(test), again = {test->other, at->span};
    list_add(fresh.block, call);
    call_runtime(&fresh, "adjoin_carry", NULL, NULL);
    if (owner) {
        call_runtime(&fresh, "adjoin_push_words", expr_copy(owner), owner_size(owner));
        call_runtime(&again, "adjoin_pop_words", expr_copy(owner), owner_size(owner));
    } else {
        emit_push(&fresh, expr_copy(pointer));
        emit_assign(&again, expr_copy(pointer),
                    emit_pop_of(&again, "block", list_last(fresh.block), pointer));
    }
    if (stmt_call_kind(call) == CALL_ALLOCATE_ZEROED)
        emit_call(&again, NULL, runtime_function("memset"), expr_copy(pointer), number(0), expr_copy(bytes),
                  NULL);
    call_runtime(&fresh, "adjoin_allocated", expr_copy(pointer), bytes);
}

static Expr *held_bytes(Builder *at, const Stmt *call, const Expr *pointer)
{
    if (!stmt_allocation(call).kind)
        return expr_var(
            emit_runtime_let(at, "bytes", &type_size, "adjoin_block_size", expr_copy(pointer), NULL, NULL));
    Expr *bytes = expr_integer(&type_offset, type_bytes(pointer->type->element));
    for (int i = 0; i < pointer->type->rank; i++)
        bytes = expr_binary(OP_MUL, bytes, expr_bound(OP_EXTENT, expr_copy(pointer), i));
    return bytes;
}

static void emit_release(Builder *outer, Stmt *call)
{
    Allocation allocation = stmt_allocation(call);
    Expr *argument = call_argument(call, 0);
    Expr *pointer = allocation.kind == ALLOCATION_DEALLOCATE ? expr_dereference(expr_copy(argument))
                                                             : expr_copy(argument);
    Builder at = allocation.kind ? inside(emit_if(outer, expr_copy(pointer))) : *outer;
    Stmt *test = emit_asking(&at, "is_held", "adjoin_must_release", pointer, held_bytes(&at, call, pointer));
    list_add(test->body, call);
    allocation.is_deferred = true;
    if (allocation.kind)
        set_allocation(call, allocation);
    else
        call->value = expr_function(runtime_function("adjoin_free_later"));
    if (allocation.kind == ALLOCATION_DEALLOCATE)
        call_runtime(&(Builder){test->other, at.span}, "adjoin_disown", expr_copy(argument), NULL);
}

static void emit_kept_form(Builder *at, Stmt *call)
{
    if (stmt_call_kind(call) == CALL_REALLOCATE) {
        Function *reallocate = runtime_function("adjoin_reallocate");
        reallocate->result = stmt_callee(call)->result;
        emit_call(at, call->target, reallocate, call_argument(call, 0),
                  number(how_allocated(call, call->target)), call_argument(call, 1), NULL);
    } else if (allocated_pointer(call)) {
        emit_allocation(at, call);
    } else {
        emit_release(at, call);
    }
}

void guard_call(const Guarding *guarding, Builder *at, Stmt *call)
{
    const Checkpointing *checkpointing = guarding->checkpointing;
    if (guarding->is_replayed && runs_once(checkpointing, call)) {
        journal_call(guarding, at, call);
        return;
    }
    bool is_late = !call->facts || call->facts->latest >= checkpointing->earliest;
    bool is_deferred = is_deferred_release(call) && is_late;
    bool is_kept = !is_deferred && (allocated_pointer(call) || call_frees(stmt_call_kind(call))) &&
                   is_kept_block(checkpointing, call) && !runs_once(checkpointing, call);
    bool has_guarded_target = call->target && !call->target->value &&
                              (is_kept || guard_for_write(checkpointing, call->target->cells, call->facts));
    Stmt *delivery = has_guarded_target ? redirect_result(at, call) : NULL;
    Builder careful = {list_new(), call->span};
    Block *usual = list_new();
    if (calls_runtime(call, "adjoin_push") && !stmt_calls(call, "adjoin_push_runs")) {
        guard_statement(guarding, at, call);
    } else {
        emit_read_guards(guarding, &careful, call);
        guard_operands(guarding, &careful, call);
        if (is_kept) {
            list_add(usual, copy_of(call));
            emit_kept_form(&careful, call);
        }
        if (list_length(careful.block)) {
            Stmt *test = emit_if(at, expr_var(guarding->careful));
            test->body = careful.block;
            test->other = usual;
        }
        if (is_deferred)
            emit_release(at, call);
        else if (!is_kept)
            list_add(at->block, call);
    }
    if (delivery)
        guard_statement(guarding, at, delivery);
}
