#include "lower/recording.h"

#include "diff/provision.h"
#include "ir/runtime.h"
#include "lower/conventions.h"

/* As in adjoin.h. */
enum { PUSHES_SCALARS = 1, PUSHES_ARRAYS = 2 };

bool can_record(const Signature *signature, const Analysis *analysis, Diagnostics *diags)
{
    FOR_EACH (Terminal, terminal, signature_terminals(signature, analysis)) {
        if (!needs_handover(signature, terminal))
            continue;
        diag_error(diags, signature->head->span,
                   "-sweeps needs listed variables to stay where they are, and '%s' may be allocated in '%s'",
                   terminal->port->name, signature->head->name);
        diag_help(diags, "allocate it before the call, or leave out -sweeps");
        return false;
    }
    return true;
}

/* The shadows of what outlives the head are cleared like those of its arguments. */
static bool is_written_backward(const Stmt *call, const Expr *pointer, const Restoration *restoration)
{
    FOR_EACH_CELL (block, call->facts ? call->facts->block : NULL)
        if (!block->object->outlives && (is_shadow(pointer) || is_restored(restoration, block->object)))
            return true;
    return false;
}

static bool preserve_block(Builder *at, Stmt *call, void *restoration)
{
    Expr *pointer = stmt_calls(call, "adjoin_regrow") ? expr_copy(call->target) : allocated_pointer(call);
    if (!pointer || !is_written_backward(call, pointer, restoration))
        return false;
    Expr *bytes = requested_bytes(at, call);
    list_add(at->block, call);
    emit_call(at, NULL, runtime_function("adjoin_preserve"), pointer, bytes, NULL);
    return true;
}

void preserve_blocks(Function *forward, const Restoration *restoration)
{
    block_rewrite(forward->body, preserve_block, (void *)restoration);
}

static int runtime_pushes(const char *name)
{
    static const char *const harmless[] = {"pop",  "alloc", "enter", "leave", "fail",
                                           "free", "apart", "touch", "is_",   "mpi_"};
    for (size_t i = 0; i < G_N_ELEMENTS(harmless); i++)
        if (g_str_has_prefix(name, harmless[i]))
            return 0;
    if (g_str_equal(name, "push_array"))
        return PUSHES_ARRAYS;
    return PUSHES_SCALARS | PUSHES_ARRAYS;
}

/* A push overwrites what has just been popped. */
static int pushes_of(const Function *function, Map *seen)
{
    int pushes = 0;
    FOR_EACH_STMT (stmt, map_add(seen, function) ? function->body : NULL) {
        const Function *callee = stmt_callee(stmt);
        if (callee && callee->body)
            pushes |= pushes_of(callee, seen);
        else if (callee && !stmt_allocation(stmt).kind && g_str_has_prefix(callee->name, "adjoin_"))
            pushes |= runtime_pushes(callee->name + strlen("adjoin_"));
    }
    return pushes;
}

/* Records may hold addresses within these. Fortran passes a constant by an address of no meaning. */
static bool must_stay(const Var *parameter)
{
    return type_is_data_pointer(parameter->type) && (parameter->is_linear || !parameter->type->is_single);
}

static Block *opening(const Signature *signature, const Function *sweep, const char *call)
{
    Builder at = {list_new(), sweep->span};
    emit_call(&at, NULL, runtime_function(call), expr_string(signature->head->name), NULL);
    FOR_EACH (Var, parameter, signature->head->parameters) {
        Var *twin = map_get(signature->twins, parameter);
        if (must_stay(parameter) && list_has(signature->backward->parameters, twin))
            emit_call(&at, NULL, runtime_function("adjoin_match"),
                      expr_var(sweep == signature->head ? parameter : twin), expr_string(parameter->name),
                      NULL);
    }
    return at.block;
}

void bracket_recording(const Signature *signature)
{
    Function *forward = signature->head, *backward = signature->backward;
    Builder closings = {list_new(), forward->span};
    emit_call(&closings, NULL, runtime_function("adjoin_recorded"),
              expr_integer(&type_int, pushes_of(backward, map_new())), NULL);
    emit_call(&closings, NULL, runtime_function("adjoin_swept"), NULL);
    bracket_function(forward, opening(signature, forward, "adjoin_record"), list_at(closings.block, 0));
    bracket_function(backward, opening(signature, backward, "adjoin_sweep"), list_at(closings.block, 1));
}
