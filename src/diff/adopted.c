/* What the runtime's calls in a derivative do to the shadows of its own derivative: the same again. */
#include "analysis/adopted.h"
#include "diff/lineariser.h"
#include "ir/runtime.h"

static bool has_shadowed_target(const Stmt *call)
{
    return call->target && call->target->value && call->target->value->has_shadow;
}

static void emit_twin(const Lineariser *lineariser, Builder *at, const Stmt *call, const char *name,
                      List *arguments)
{
    Function *twin = adopted_routine(name, ADOPTED_TWIN, NULL);
    Expr *target = has_shadowed_target(call) ? shadow_place(lineariser->shadows, call->target) : NULL;
    twin->result = target ? type_unqualified(target->type) : twin->result;
    emit_call(at, target, twin, list_at(arguments, 0), list_at(arguments, 1), list_at(arguments, 2), NULL);
}

static List *copied_arguments(const Stmt *call)
{
    List *copies = list_new();
    FOR_EACH (Expr, argument, call->arguments)
        list_add(copies, expr_copy(argument));
    return copies;
}

/* Every block that could have a shadow gets the room for one, since a pop that gives its block to nobody does
 * not show what that holds. */
static void linearise_shelving(const Lineariser *lineariser, Builder *at, Stmt *call)
{
    bool is_stow = stmt_adopted(call) == ADOPTED_STOW;
    if (is_stow)
        list_add(at->block, call);
    if (call_argument(call, 0)->integer % SHELVES != SHELF_INTEGERS)
        emit_twin(lineariser, at, call, stmt_callee(call)->name, copied_arguments(call));
    if (!is_stow)
        list_add(at->block, call);
}

static void linearise_provision(const Lineariser *lineariser, Builder *at, Stmt *call)
{
    if (!has_shadowed_target(call)) {
        list_add(at->block, call);
        return;
    }
    Expr *old = emit_snapshot(at, "old", copy_of_argument(call, 1));
    Expr *shadow = expr_var(emit_linear_let(
        lineariser, at, "old", shadow_pointer(lineariser->shadows, expr_uncast(copy_of_argument(call, 1)))));
    list_add(at->block, call);
    List *arguments = list_of(expr_copy(call->target));
    const char *name = stmt_callee(call)->name;
    if (stmt_calls(call, "adjoin_regrow")) {
        /* The derivative uses all that malloc has given it, and moves the contents itself. */
        Expr *stays = expr_binary(OP_EQ, expr_convert(old->type, expr_copy(call->target)), old);
        list_add(arguments, expr_select(stays, shadow, expr_zero(shadow->type)));
        list_add(arguments, expr_var(emit_runtime_let(at, "bytes", &type_size, "adjoin_block_size",
                                                      expr_copy(call->target), NULL, NULL)));
    } else {
        list_add(arguments, shadow);
        name = g_str_has_prefix(name, "adjoin_fit") ? "adjoin_fit" : "adjoin_mirror";
    }
    emit_twin(lineariser, at, call, name, arguments);
}

void linearise_adopted_call(const Lineariser *lineariser, Builder *at, Stmt *call)
{
    if (stmt_uses_shelf(call)) {
        linearise_shelving(lineariser, at, call);
    } else if (stmt_adopted(call) == ADOPTED_PROVIDE) {
        linearise_provision(lineariser, at, call);
    } else {
        if (frees_own_block(call))
            emit_call(at, NULL, stmt_callee(call),
                      shadow_pointer(lineariser->shadows, copy_of_argument(call, 0)), NULL);
        list_add(at->block, call);
    }
}
