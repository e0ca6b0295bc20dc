#include "driver/work.h"

#include "analysis/keep.h"
#include "diff/aliasing.h"
#include "diff/entry.h"
#include "diff/linearise.h"
#include "diff/seeds.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "lower/conventions.h"
#include "lower/describe.h"
#include "lower/interfaces.h"
#include "lower/recording.h"
#include "matrix/given.h"
#include "matrix/pinning.h"
#include "matrix/repeats.h"
#include "optimise/ahead.h"
#include "optimise/increments.h"
#include "optimise/lanes/lanes.h"
#include "optimise/moves.h"
#include "optimise/partial_sums.h"
#include "optimise/plain.h"
#include "optimise/reciprocals.h"
#include "optimise/subscripts.h"
#include "optimise/tidy.h"
#include "optimise/vectorise.h"
#include "parallel/parallel.h"
#include "prepare/prepare.h"
#include "rules/boxes/boxes.h"
#include "rules/own.h"
#include "storage/lifetimes.h"
#include "storage/liveness.h"
#include "storage/planner.h"
#include "storage/preaccumulate.h"
#include "storage/scratch.h"

List *work_heads(const Work *work)
{
    List *heads = list_of(work->signature->head);
    if (work->signature->backward)
        list_add(heads, work->signature->backward);
    return heads;
}

void verify_all(const List *functions, const char *pass, Diagnostics *diags)
{
    FOR_EACH (Function, function, functions) {
        const char *fault = diags->errors ? NULL : ir_verify(function);
        if (fault) {
            diag_error(diags, function->span, "%s left '%s' faulty: %s", pass, function->name, fault);
            diag_help(diags, "this is a fault in adjoin: please report it");
        }
    }
}

/* False if there are errors. */
static bool finish_pass(const Work *work, const List *functions, const char *pass)
{
    FOR_EACH (Function, function, work->options->trace ? functions : NULL)
        g_string_append_printf(work->options->trace, "// after %s\n%s\n", pass, ir_function_text(function));
    if (work->options->verify)
        verify_all(functions, pass, work->diags);
    return work->diags->errors == 0;
}

bool work_prepare(Work *work, Program *program, Function *routine, const Head *head, Envelopes *envelopes)
{
    const Request *request = &work->options->request;
    if (!adopt_own_rules(program, routine, request, work->diags))
        return false;
    Function *instance = function_copy(routine);
    gather_record_result(instance);
    Analysis *analysis = analyse(program, instance);
    work->signature = signature_fix(analysis, head, request, work->diags);
    while (!work->signature && !work->diags->errors) {
        analysis_release(analysis);
        analysis = analyse(program, instance);
        work->signature = signature_fix(analysis, head, request, work->diags);
    }
    if (!work->signature || work->signature->is_passive)
        return work->signature != NULL;
    envelopes_add(envelopes, work->signature, work->signature->source_activity);
    if (request->is_matrix && (!request->hessian || request->is_differentiated_again))
        refuse_kept_blocks(work->signature, analysis, work->diags);
    if (work->options->wrapping.write && !request->is_of_derivative)
        refuse_moving_blocks(work->signature, analysis, work->diags);
    if (work->diags->errors)
        return false;
    if (request->is_matrix && pin_listed_arrays(work->signature, analysis)) {
        analysis_release(analysis);
        analysis = analyse_showing(program, instance, work->signature->shown);
    }
    if (request->needs_guards) {
        Repeats repeats = plan_repeats(analysis);
        make_repeatable(&repeats);
        analysis_release(analysis);
        analysis = analyse_showing(program, instance, work->signature->shown);
    }
    Preparation preparation = {request->mode == MODE_REVERSE, map_new(), work->diags, request->is_plain};
    while (true) {
        work->activity = signature_activity(work->signature, analysis);
        if (!prepare_step(&preparation, work->activity))
            return true;
        if (!finish_pass(work, analysis->active, "preparing"))
            return false;
        analysis_release(analysis);
        analysis = analyse_showing(program, instance, work->signature->shown);
    }
}

static void open_head_with(Function *head, Block *opening)
{
    list_add_all(opening, head->body);
    head->body = opening;
}

/* Whether a result's seed is due this name. As in Tapenade, the adjoint then gets a number. */
static bool is_name_of_seed(const Work *work, const char *name)
{
    const Signature *signature = work->signature;
    const Function *origin = signature->head->origin;
    if (signature->mode != MODE_REVERSE || (origin->interface && origin->interface->result_name) ||
        !g_str_equal(name, named_by(work->options->request.naming.variable, origin->name)))
        return false;
    FOR_EACH (Port, port, signature->ports)
        if (port->has_derivative && (!port->var || port->var->is_result))
            return true;
    return false;
}

static void name_function(const Work *work, Function *function, const char *pattern)
{
    bool is_head = list_has(work_heads(work), function);
    /* A recording goes by its routine's name, which must not be that of the user's own. */
    if (is_head && work->signature->is_wrapped && work->signature->is_recorded)
        pattern = named_by(wrapper_pattern(&work->options->request), pattern);
    function->name = arena_format("%s%s", named_by(pattern, function->origin->name),
                                  is_head && work->tag ? work->tag : "");
    if (is_head && is_name_of_seed(work, function->name))
        function->name = arena_format("%s0", function->name);
    function->is_library = false;
    function->is_private |= !is_head && (work->signature->mode == MODE_REVERSE ||
                                         !type_same(function->result, function->origin->result));
    list_add(work->functions, function);
}

static bool make_tangent(Work *work, Shadows *shadows)
{
    if (work->signature->spares_dependents)
        remove_needless_primal(work->signature, work->activity);
    open_head_with(work->signature->head, settle_boundary(work->signature, work->activity, shadows).opening);
    FOR_EACH (Function, function, work->activity->analysis->active) {
        if (!is_multi(work))
            move_large_tangents(function, work->options->request.has_no_checkpoints);
        /* A Tapenade driver must not reach an instance, whose arguments are not the ones that it expects. */
        const char *pattern = work->options->request.naming.routine;
        bool is_set_apart = work->options->request.is_tapenade && function != work->signature->head;
        name_function(work, function, is_set_apart ? named_by(pattern, "%_part") : pattern);
        if (function != work->signature->head)
            function->comment = describe_callee(function, is_multi(work) ? PART_TANGENTS : PART_TANGENT);
    }
    return true;
}

static void split_sweeps(const Work *work, Shadows *shadows, const Plan *plan, Sweeps *sweeps)
{
    Pool *outer = scratch_open();
    transpose(work->activity->analysis, sweeps);
    if (sweeps->forward == work->signature->head)
        settle_head_result(work->signature, shadows, sweeps);
    plan_storage(plan, sweeps);
    function_keep(sweeps->forward);
    function_keep(sweeps->backward);
    scratch_close(outer);
}

static bool is_reloadable(const Expr *load, const StmtFacts *when, const void *restoration)
{
    return load_fate(restoration, load, when) != LOAD_LOST;
}

static bool make_adjoint(Work *work, Shadows *shadows)
{
    const Signature *signature = work->signature;
    const Analysis *analysis = work->activity->analysis;
    if (signature->is_recorded && !can_record(signature, analysis, work->diags))
        return false;
    remove_needless_primal(signature, work->activity);
    Block *releases = signature->is_recorded ? list_new() : take_final_releases(signature->head);
    function_keep(&(Function){.body = releases});
    work->checkpointing = find_time_loops(signature, work->activity, &work->options->request, work->diags);
    Boundary boundary = settle_boundary(signature, work->activity, shadows);
    open_head_with(signature->head, boundary.opening);
    const Restoration *restoration = restoration_plan(signature, work->activity);
    flow_release(analysis->graph);
    Map *moved_locals = extend_locals(analysis, restoration, shadows);
    FOR_EACH (Function, function, signature->is_plain ? NULL : analysis->active) {
        Pool *outer = scratch_open();
        preaccumulate(function, restoration);
        function_keep(function);
        scratch_close(outer);
    }
    report_box_extents(work->diags);
    if (!finish_pass(work, analysis->active, "choosing what to restore"))
        return false;
    const List *all = declare_sweeps(analysis, shadows);
    const Plan *plan = plan_new(analysis, restoration, moved_locals);
    if (!signature->is_plain)
        sweep_with_known_seeds(analysis, all, is_reloadable, restoration, plan_reread(plan));
    FOR_EACH (Sweeps, sweeps, all)
        if (!sweeps->is_done)
            split_sweeps(work, shadows, plan, sweeps);
    extend_allocations(analysis, all, plan_reread(plan), choose_time_loops(work->checkpointing, all),
                       releases);
    const Sweeps *head = list_last(all);
    survey_replays(work->checkpointing, head->backward->body, boundary.turn, releases);
    list_add_all(work->backward_sweep, head->backward->body);
    list_add_all(boundary.turn, head->backward->body);
    list_add_all(boundary.turn, releases);
    list_add_all(boundary.turn, boundary.closing);
    head->backward->body = boundary.turn;
    if (signature->is_recorded)
        part_head_sweeps(work->signature, shadows, head);
    else
        join_head_sweeps(signature, shadows, head);
    FOR_EACH (Sweeps, sweeps, all) {
        bool is_head = sweeps->forward == signature->head && !signature->is_recorded;
        if (signature->is_recorded)
            preserve_blocks(sweeps->forward, restoration);
        retype_calls(sweeps->forward->body);
        retype_calls(sweeps->backward->body);
        name_function(work, sweeps->forward, is_head ? work->options->request.naming.routine : "%_fwd");
        if (is_head)
            continue;
        name_function(work, sweeps->backward, "%_bwd");
        sweeps->backward->comment =
            sweeps == head ? signature->head->comment : describe_callee(sweeps->backward, PART_BACKWARD);
        sweeps->forward->comment =
            describe_callee(sweeps->forward, sweeps == head ? PART_RECORDING : PART_FORWARD);
    }
    return finish_pass(work, work->functions, "planning storage");
}

/* A passive instance stands for its source again, unless preparing changed its signature. */
static void settle_passive_calls(const Work *work)
{
    Map *generated = map_new();
    FOR_EACH (Function, function, work->functions)
        map_add(generated, function);
    FOR_EACH (Function, function, work->functions)
        FOR_EACH_STMT (stmt, function->body) {
            Function *callee = stmt_callee(stmt);
            if (callee && callee->origin && !map_has(generated, callee) &&
                !is_guarded_copy(work->checkpointing, callee) &&
                type_same(function_type(callee), function_type(callee->origin))) {
                stmt->value->function = function_source(callee);
            } else if (callee && callee->origin && map_add(generated, callee)) {
                name_function(work, callee, work->options->request.naming.copy);
                callee->is_private = true;
            }
        }
}

static void label_sweep(const Block *body, const Block *sweep)
{
    Map *members = map_new();
    FOR_EACH (Stmt, stmt, sweep)
        map_add(members, stmt);
    FOR_EACH (Stmt, stmt, body)
        if (map_has(members, stmt)) {
            move_comment(&(Stmt){.comment = "The backward sweep."}, stmt);
            return;
        }
}

/* One function, or the two sweeps of one. */
static void optimise(const Work *work, const List *functions)
{
    const Analysis *analysis = work->activity->analysis;
    bool is_last = !work->options->request.is_differentiated_again;
    const List *tuned = work->signature->is_plain || !is_last ? NULL : functions;
    Pool *outer = scratch_open();
    FOR_EACH (Function, function, functions) {
        tidy_variables(function, narrow_scopes(function));
        skip_zeroing(function);
    }
    FOR_EACH (Function, function, tuned)
        share_reciprocals(function);
    /* Many directions fill the vector lanes by themselves. */
    run_in_lanes(analysis, is_multi(work) ? NULL : tuned);
    FOR_EACH (Function, function, tuned) {
        if (!is_multi(work)) {
            merge_increments(analysis, function);
            vectorise(analysis, function);
        } else if (work->signature->is_wrapped && work->signature->mode == MODE_TANGENT) {
            call_libm_ahead(analysis, function);
        }
    }
    add_checkpoints(work->checkpointing, functions);
    FOR_EACH (Function, function,
              work->checkpointing && work->options->request.is_profiled ? functions : NULL)
        add_profiling(function);
    FOR_EACH (Function, function, tuned) {
        if (work->signature->mode == MODE_REVERSE || function->has_directives)
            place_scratch(function, function == list_last(work_heads(work)));
    }
    FOR_EACH (Function, function, functions) {
        if (work->signature->mode == MODE_REVERSE && !is_multi(work))
            sum_by_trips(function);
        if (is_last) {
            widen_subscripts(function);
            keep_moves_in_order(function);
        }
        function_keep(function);
    }
    scratch_close(outer);
}

bool work_differentiate(Work *work, Shadows *shadows)
{
    const Analysis *analysis = work->activity->analysis;
    Function *head = work->signature->head;
    bool is_tangent = work->signature->mode == MODE_TANGENT;
    head->comment = describe_head(work->signature, analysis, shadows, &work->options->request.directions);
    work->carried = copied_cells(analysis, work->options->request.copied);
    if (work->signature->is_wrapped || work->options->trial || work->options->wrapping.write)
        mark_given_pointers(analysis);
    survey_loops(analysis, &work->options->request);
    find_sensitive_statements(work->activity);
    Pool *lodging = is_tangent ? NULL : lodging_new();
    Pool *outer = pool_enter(lodging);
    linearise(work->signature, work->activity, shadows);
    pool_enter(outer);
    report_box_extents(work->diags);
    if (work->options->request.is_for_fortran)
        mark_overlapping_parameters(work->signature, analysis, shadows);
    if (!finish_pass(work, analysis->active, "linearising") ||
        !(is_tangent ? make_tangent : make_adjoint)(work, shadows))
        return false;
    List *derivatives = work->derivatives;
    list_add_all(derivatives, work->functions);
    remove_dead_interfaces(derivatives, work_heads(work), is_tangent);
    if (lodging)
        pool_clear(lodging);
    label_sweep(head->body, work->backward_sweep);
    if (!work->options->request.is_differentiated_again)
        run_on_threads(derivatives, &work->options->request);
    for (int i = 0; i < list_length(derivatives); i++) {
        List *together = list_of(list_at(derivatives, i));
        if (!is_tangent && (list_last(together) != head || work->signature->backward))
            list_add(together, list_at(derivatives, ++i));
        optimise(work, together);
    }
    if (!finish_pass(work, derivatives, "optimising"))
        return false;
    settle_passive_calls(work);
    if (work->signature->is_plain && !work->options->request.is_differentiated_again)
        spell_plainly(derivatives);
    settle_interfaces(work->signature, shadows, work->functions);
    return true;
}

bool work_lower(const Work *work)
{
    List *functions = list_copy(work->functions);
    if (work->wrapper)
        list_add(functions, work->wrapper);
    lower_results(functions);
    if (work->signature->backward)
        bracket_recording(work->signature);
    else
        bracket_workspace(work->signature->head, work->functions);
    if (work->wrapper)
        bracket_workspace(work->wrapper, list_of(work->wrapper));
    return finish_pass(work, functions, "lowering");
}
