#include "ir/allocation.h"

#include <string.h>

/* No library has such names. */
static const struct {
    const char *name;
    Allocation allocation;
} variants[] = {
    {"$new", {ALLOCATION_NEW}},
    {"$new_zeroed", {ALLOCATION_NEW, .is_zeroed = true}},
    {"$new_in_workspace", {ALLOCATION_NEW, .is_in_workspace = true}},
    {"$new_zeroed_in_workspace", {ALLOCATION_NEW, .is_zeroed = true, .is_in_workspace = true}},
    {"$delete", {ALLOCATION_DELETE}},
    {"$delete_later", {ALLOCATION_DELETE, .is_deferred = true}},
    {"$allocate", {ALLOCATION_ALLOCATE}},
    {"$allocate_zeroed", {ALLOCATION_ALLOCATE, .is_zeroed = true}},
    {"$deallocate", {ALLOCATION_DEALLOCATE}},
    {"$deallocate_later", {ALLOCATION_DEALLOCATE, .is_deferred = true}},
    {"$move_alloc", {ALLOCATION_MOVE}},
};

Allocation function_allocation(const Function *function)
{
    bool is_ours = function && function->is_library && function->name[0] == '$';
    for (size_t i = 0; is_ours && i < G_N_ELEMENTS(variants); i++)
        if (strcmp(function->name, variants[i].name) == 0)
            return variants[i].allocation;
    return (Allocation){ALLOCATION_NONE};
}

Allocation stmt_allocation(const Stmt *stmt)
{
    return function_allocation(stmt_callee(stmt));
}

static bool is_same(Allocation a, Allocation b)
{
    return a.kind == b.kind && a.is_zeroed == b.is_zeroed && a.is_deferred == b.is_deferred &&
           a.is_in_workspace == b.is_in_workspace;
}

void set_allocation(Stmt *call, Allocation allocation)
{
    size_t row = 0;
    while (!is_same(variants[row].allocation, allocation))
        g_assert(++row < G_N_ELEMENTS(variants));
    Function *routine =
        NEW(Function, .name = variants[row].name, .parameters = list_new(), .is_library = true,
            .result = call->target ? type_unqualified(call->target->type) : &type_void);
    FOR_EACH (Expr, argument, call->arguments)
        list_add(routine->parameters, NEW(Var, "argument", type_unqualified(argument->type), VAR_PARAMETER));
    call->value = expr_function(routine);
}

static Stmt *emit_allocation(Builder *at, AllocationKind kind, Expr *target, List *arguments)
{
    Stmt *call = emit(at, STMT_CALL);
    call->target = target;
    call->arguments = arguments;
    set_allocation(call, (Allocation){kind});
    return call;
}

Stmt *emit_allocate(Builder *at, Expr *place, const Type *type, const List *bounds)
{
    List *arguments = type_is_owner(place->type) ? list_of(expr_address(place)) : list_new();
    list_add(arguments, expr_sizeof(type));
    list_add_all(arguments, bounds);
    if (type_is_owner(place->type))
        return emit_allocation(at, ALLOCATION_ALLOCATE, NULL, arguments);
    if (place->kind == EXPR_VAR && place->var->kind == VAR_LOCAL)
        return emit_allocation(at, ALLOCATION_NEW, place, arguments);
    Var *block = var_new("fresh", type_unqualified(place->type));
    emit_declare(at, block);
    Stmt *call = emit_allocation(at, ALLOCATION_NEW, expr_var(block), arguments);
    emit_assign(at, place, expr_var(block));
    return call;
}

Stmt *emit_deallocate(Builder *at, Expr *place)
{
    if (type_is_owner(place->type))
        return emit_allocation(at, ALLOCATION_DEALLOCATE, NULL, list_of(expr_address(place)));
    Stmt *call = emit_allocation(at, ALLOCATION_DELETE, NULL, list_of(expr_copy(place)));
    emit_assign(at, place, expr_zero(place->type));
    return call;
}

Stmt *emit_move_allocation(Builder *at, Expr *from, Expr *to)
{
    List *arguments = list_of(expr_address(from));
    list_add(arguments, expr_address(to));
    return emit_allocation(at, ALLOCATION_MOVE, NULL, arguments);
}
