#include "prepare/prepare.h"

#include "analysis/keep.h"
#include "optimise/dead.h"
#include "parallel/parallel.h"
#include "prepare/hints.h"

static bool is_hot(const Analysis *analysis, const Function *function)
{
    const Stmt *first = list_at(facts_of(analysis, function)->statements, 0);
    return first && first->facts->is_repeated;
}

static bool is_from_fortran(const Function *function)
{
    return function->file && function->file->form != SOURCE_C;
}

static void simplify_arrays(Function *function, bool is_for_reverse)
{
    flatten_blocks(function->body);
    follow_shapes(function);
    if (is_for_reverse && declare_allocations(function->body))
        follow_shapes(function);
    name_sizes(function);
    remove_dead_code(function);
    /* The runtime's workspace is warm, unlike memory that is new on each call. */
    FOR_EACH_STMT (stmt, is_for_reverse ? function->body : NULL)
        if (stmt->kind == STMT_DECLARE && stmt->value)
            stmt->var->is_scratch = true;
}

/* Callees come first, so that they are in their final form when they are inlined. */
static bool reshape(Preparation *preparation, const Analysis *analysis, const List *active)
{
    List *pending = list_new();
    FOR_EACH (Function, function, active)
        if (map_add(preparation->reshaped, function))
            list_add(pending, function);
    FOR_EACH (Function, function, pending) {
        Pool *outer = scratch_open();
        /* This needs the function's labels, which the other steps outdate. */
        count_loops(analysis, function, preparation->is_for_reverse);
        if (preparation->is_for_reverse)
            wrap_checkpoints(analysis->program, function);
        if (!preparation->is_plain) {
            inline_small_calls(analysis, function, preparation->is_for_reverse);
            if (is_from_fortran(function))
                simplify_arrays(function, preparation->is_for_reverse);
            split_small_aggregates(function, false);
            privatise_scratch(function, !preparation->is_for_reverse);
            unroll_small_loops(function->body, is_hot(analysis, function));
            split_small_aggregates(function, is_hot(analysis, function));
        }
        function_keep(function);
        scratch_close(outer);
    }
    FOR_EACH (Function, function, pending) {
        Pool *outer = scratch_open();
        limit_expression_depth(function);
        if (preparation->is_for_reverse)
            remove_exits(function);
        flatten_blocks(function->body);
        remove_dead_code(function);
        narrow_scopes(function);
        if (!preparation->is_plain && is_from_fortran(function))
            contract_arrays(function);
        if (!preparation->is_plain)
            split_searches(function);
        function_keep(function);
        scratch_close(outer);
    }
    return list_length(pending) > 0;
}

bool prepare_step(Preparation *preparation, const Activity *activity)
{
    const Analysis *analysis = activity->analysis;
    const List *active = analysis->active;
    bool has_changed = false;
    FOR_EACH (Function, function, active)
        has_changed |= dispatch_indirect_calls(activity, function);
    if (has_changed || fix_variadic_calls(analysis, preparation->diags) ||
        lower_regions(analysis, &preparation->region_stage, preparation->diags))
        return true;
    has_changed = pass_records_by_address(analysis);
    FOR_EACH (Function, function, active) {
        has_changed |= expand_library_calls(activity, function);
        has_changed |= use_registers(analysis, function);
    }
    if (has_changed || reshape(preparation, analysis, active))
        return true;
    FOR_EACH (Function, function, preparation->is_for_reverse && !preparation->has_hoisted ? active : NULL)
        has_changed |= hoist_holders(analysis, function);
    preparation->has_hoisted = true;
    return has_changed;
}
