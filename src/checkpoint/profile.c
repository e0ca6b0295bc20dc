/* -profile: tells the runtime which source line each stretch of the stacks and the workspace is for. */
#include "checkpoint/time_loops.h"

#include "ir/runtime.h"

static bool add_charge(Builder *at, Stmt *stmt, void *unused)
{
    (void)unused;
    if (stmt->kind != STMT_CALL || !(takes_memory(stmt) || is_deferred_release(stmt)) || !stmt->span.file)
        return false;
    list_add(at->block, stmt);
    emit_call(at, NULL, runtime_function("adjoin_charge"), place_in_source(stmt->span), NULL);
    return true;
}

void add_profiling(Function *function)
{
    block_rewrite(function->body, add_charge, NULL);
}
