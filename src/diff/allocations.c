/* What typed allocation does to shadows: the same, with a new block zeroed. */
#include "diff/lineariser.h"

static void emit_twin(Builder *at, const Stmt *call, Expr *target, List *arguments)
{
    Allocation allocation = stmt_allocation(call);
    allocation.is_zeroed = call_allocates(stmt_call_kind(call));
    Stmt *twin = emit(at, STMT_CALL);
    twin->target = target;
    twin->arguments = arguments;
    set_allocation(twin, allocation);
}

/* Pointers and types are replaced by their shadows; bounds stay. */
static List *shadow_arguments(Shadows *shadows, const Stmt *call)
{
    List *arguments = list_new();
    FOR_EACH (Expr, argument, call->arguments)
        list_add(arguments, type_is_pointer(argument->type) ? shadow_pointer(shadows, argument)
                            : argument->kind == EXPR_SIZEOF
                                ? expr_sizeof(shadow_type(shadows, argument->measured))
                                : expr_copy(argument));
    return arguments;
}

static bool has_shadow_owner(const Stmt *call, int index)
{
    return any_has_shadow(pointer_targets(call_argument(call, index)));
}

/* Where an owner may be one without a shadow, opens the test that it is not. */
static Builder if_shadowed(Shadows *shadows, Builder at, const Stmt *call, int index)
{
    const Expr *owner = call_argument(call, index);
    return all_have_shadows(pointer_targets(owner)) ? at
                                                    : inside(emit_if(&at, shadow_pointer(shadows, owner)));
}

static void emit_shadow_move(Shadows *shadows, Builder *at, const Stmt *call)
{
    if (!has_shadow_owner(call, 0) || !has_shadow_owner(call, 1))
        return;
    Builder guarded = if_shadowed(shadows, if_shadowed(shadows, *at, call, 0), call, 1);
    emit_twin(&guarded, call, NULL, shadow_arguments(shadows, call));
}

/* A shadow goes first, since the primal may change the bounds that it is given, or the way to it. */
void linearise_allocation(const Lineariser *lineariser, Builder *at, Stmt *call)
{
    Shadows *shadows = lineariser->shadows;
    AllocationKind kind = stmt_allocation(call).kind;
    bool has_block = any_has_shadow(call->facts->block);
    if (kind == ALLOCATION_NEW && call->target && has_block) {
        emit_twin(at, call, shadow_place(shadows, call->target), shadow_arguments(shadows, call));
    } else if (kind == ALLOCATION_NEW && call->target) {
        emit_shadow_store(lineariser, at, call->target, NULL);
    } else if (kind == ALLOCATION_DELETE && frees_own_block(call)) {
        emit_twin(at, call, NULL, shadow_arguments(shadows, call));
    } else if (kind == ALLOCATION_MOVE) {
        emit_shadow_move(shadows, at, call);
    } else if ((kind == ALLOCATION_ALLOCATE || kind == ALLOCATION_DEALLOCATE) && has_block &&
               has_shadow_owner(call, 0)) {
        Builder guarded = if_shadowed(shadows, *at, call, 0);
        emit_twin(&guarded, call, NULL, shadow_arguments(shadows, call));
    }
    list_add(at->block, call);
}
