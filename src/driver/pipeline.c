#include "driver/pipeline.h"

#include "analysis/keep.h"
#include "checkpoint/checkpoint.h"
#include "context/context.h"
#include "diff/aliasing.h"
#include "diff/entry.h"
#include "diff/envelopes.h"
#include "diff/linearise.h"
#include "diff/lookup.h"
#include "diff/roundings.h"
#include "diff/seeds.h"
#include "driver/inputs.h"
#include "driver/outputs.h"
#include "higher/adopt.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "lower/conventions.h"
#include "lower/describe.h"
#include "lower/directions/directions.h"
#include "lower/interfaces.h"
#include "lower/merge.h"
#include "lower/recording.h"
#include "matrix/matrix.h"
#include "optimise/increments.h"
#include "optimise/lanes/lanes.h"
#include "optimise/partial_sums.h"
#include "optimise/plain.h"
#include "optimise/reciprocals.h"
#include "optimise/tidy.h"
#include "optimise/vectorise.h"
#include "parallel/parallel.h"
#include "prepare/hints.h"
#include "prepare/prepare.h"
#include "rules/blas.h"
#include "rules/boxes/boxes.h"
#include "rules/mpi.h"
#include "rules/own.h"
#include "storage/lifetimes.h"
#include "storage/liveness.h"
#include "storage/planner.h"
#include "storage/preaccumulate.h"
#include "storage/scratch.h"

/* One head on its way through the passes. */
typedef struct {
    const PipelineOptions *options;
    Diagnostics *diags;
    const char *tag;
    Signature *signature;
    Activity *activity;
    Block *backward_sweep;        /* the head's */
    List *functions;              /* what is generated for it */
    List *derivatives;            /* those of them that are not passive copies */
    Checkpointing *checkpointing; /* NULL for a tangent */
    const List *carried;          /* for a matrix in forward mode: see carried_cells */
    Function *wrapper;            /* the matrix's routine, which goes with the first mode; may be NULL */
    Map *lone;                    /* for its harness, if it is to have one */
} Work;

static bool is_multi(const Work *work)
{
    return work->options->request.directions.stride > 0;
}

/* The routines that the user calls. */
static List *heads_of(const Work *work)
{
    List *heads = list_of(work->signature->head);
    if (work->signature->backward)
        list_add(heads, work->signature->backward);
    return heads;
}

static void verify_all(const List *functions, const char *pass, Diagnostics *diags)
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

static bool analyse_and_prepare(Work *work, Program *program, Function *routine, const Head *head,
                                Envelopes *envelopes)
{
    const Request *request = &work->options->request;
    if (!adopt_own_rules(program, routine, request, work->diags))
        return false;
    Function *instance = function_copy(routine);
    gather_record_result(instance);
    Analysis *analysis = analyse(program, instance);
    work->signature = signature_fix(analysis, head, request, work->diags);
    if (!work->signature && !work->diags->errors) {
        analysis_release(analysis);
        analysis = analyse(program, instance);
        work->signature = signature_fix(analysis, head, request, work->diags);
    }
    if (!work->signature || work->signature->is_passive)
        return work->signature != NULL;
    envelopes_add(envelopes, work->signature, work->signature->source_activity);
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
    if (signature->mode != MODE_REVERSE || (origin->interface && origin->interface->has_result_clause) ||
        !g_str_equal(name, named_by(work->options->request.naming.variable, origin->name)))
        return false;
    FOR_EACH (Port, port, signature->ports)
        if (port->has_derivative && (!port->var || port->var->is_result))
            return true;
    return false;
}

static void name_function(const Work *work, Function *function, const char *pattern)
{
    bool is_head = list_has(heads_of(work), function);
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
    const List *tuned = work->signature->is_plain ? NULL : functions;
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
        }
    }
    add_checkpoints(work->checkpointing, functions);
    FOR_EACH (Function, function,
              work->checkpointing && work->options->request.is_profiled ? functions : NULL)
        add_profiling(function);
    FOR_EACH (Function, function, tuned) {
        if (work->signature->mode == MODE_REVERSE || function->has_directives)
            place_scratch(function, function == list_last(heads_of(work)));
    }
    FOR_EACH (Function, function, functions) {
        if (work->signature->mode == MODE_REVERSE && !is_multi(work))
            sum_by_trips(function);
        function_keep(function);
    }
    scratch_close(outer);
}

static bool differentiate(Work *work, Shadows *shadows)
{
    const Analysis *analysis = work->activity->analysis;
    Function *head = work->signature->head;
    bool is_tangent = work->signature->mode == MODE_TANGENT;
    head->comment = describe_head(work->signature, analysis, shadows, &work->options->request.directions);
    if (work->signature->is_wrapped && is_tangent && work->options->request.is_repeated)
        work->carried = carried_cells(analysis);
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
    remove_dead_interfaces(derivatives, heads_of(work), is_tangent);
    if (lodging)
        pool_clear(lodging);
    label_sweep(head->body, work->backward_sweep);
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
    if (work->signature->is_plain)
        spell_plainly(derivatives);
    settle_interfaces(work->signature, shadows, work->functions);
    return true;
}

/* All the heads share the derivatives of globals, so they are widened together. */
static bool widen(const List *works, const Program *program, const List *shadows)
{
    const Work *first = list_at(works, 0);
    List *derivatives = list_new();
    List *signatures = list_new();
    FOR_EACH (Work, work, works) {
        list_add_all(derivatives, work->derivatives);
        list_add(signatures, work->signature);
        if (work->wrapper)
            list_add(derivatives, work->wrapper);
    }
    if (!widen_directions(&first->options->request, program, shadows, signatures, derivatives, first->diags))
        return false;
    FOR_EACH (Work, work, works)
        FOR_EACH (Function, function, work->signature->mode == MODE_TANGENT ? work->derivatives : NULL)
            move_large_tangents(function, work->options->request.has_no_checkpoints);
    return true;
}

static bool lower(const Work *work)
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

/* Nobody has asked for an implied head, so its messages go nowhere, and its errors only do away with it. */
static Work *work_new(const PipelineOptions *options, const Head *head, Diagnostics *diags)
{
    return NEW(Work, options, head && head->is_implied ? diagnostics_new() : diags, head ? head->tag : NULL,
               .backward_sweep = list_new(), .functions = list_new(), .derivatives = list_new());
}

/* Adds a Work for each head in turn, and then for each that is implied. Callers are analysed first. */
static bool prepare_heads(List *works, Program *program, const PipelineOptions *options, Diagnostics *diags)
{
    const List *heads = options->request.heads;
    List *named = list_new();
    int first = list_length(works);
    for (int i = 0; i < MAX(list_length(heads), 1); i++) {
        list_add(named, lookup_routine(program, list_at(heads, i), diags));
        list_add(works, work_new(options, list_at(heads, i), diags));
    }
    if (diags->errors)
        return false;
    Envelopes *envelopes = envelopes_new(program, named, &options->request, diags);
    FOR_EACH (Function, routine, envelope_routines(envelopes)) {
        FOR_EACH (Function, wanted, named)
            if (wanted == routine &&
                !analyse_and_prepare(list_at(works, first + wanted_index), program, routine,
                                     head_with_envelope(envelopes, routine, list_at(heads, wanted_index)),
                                     envelopes))
                return false;
        const List *implied = implied_heads(envelopes, routine);
        FOR_EACH (Head, head, implied) {
            Work *work = work_new(options, head, diags);
            if (analyse_and_prepare(work, program, routine, head, envelopes))
                list_add(works, work);
        }
    }
    FOR_EACH_REVERSED (Work, work, works)
        if (work->signature->is_passive)
            list_remove_at(works, work_index);
    return true;
}

/* One for each mode. */
static List *make_shadows(const List *modes, const List *works)
{
    List *activities = list_new();
    List *fields = list_new();
    FOR_EACH (Work, work, works) {
        list_add(activities, work->activity);
        list_add_all(fields, work->signature->shown.fields);
    }
    List *all = list_new();
    FOR_EACH (PipelineOptions, options, modes)
        list_add(all, options_index ? shadows_in_mode(list_at(all, 0), &options->request)
                                    : shadows_new(&options->request, activities, fields));
    return all;
}

/* NULL after reporting errors. */
static const List *modes_for_matrix(Program *program, const List *modes, Diagnostics *diags)
{
    List *requests = list_new();
    FOR_EACH (PipelineOptions, options, modes)
        list_add(requests, &options->request);
    const List *chosen = choose_matrix_modes(program, requests, diags);
    List *kept = chosen ? list_new() : NULL;
    FOR_EACH (PipelineOptions, options, chosen ? modes : NULL)
        if (list_has(chosen, &options->request))
            list_add(kept, options);
    return kept;
}

/* The one head that is left; NULL after reporting errors. */
static List *wrap_in_matrix(const List *works, LinkInput *output)
{
    List *modes = list_new();
    FOR_EACH (Work, work, works)
        list_add(modes, NEW(MatrixMode, work->signature, work->activity->analysis,
                            list_at(output->shadows, work_index), work->carried));
    Work *first = list_at(works, 0);
    bool is_fortran = output->language == LANGUAGE_DEFAULT ? first->signature->head->origin->interface != NULL
                                                           : language_is_fortran(output->language);
    first->wrapper = matrix_routine(modes, &first->options->request, is_fortran, output->diags);
    if (!first->wrapper)
        return NULL;
    map_put(output->head_shadows, first->wrapper, list_at(output->shadows, 0));
    return list_of(first->wrapper);
}

/* Under -context, each routine that is named as a head gets a harness, once. False after errors. */
static bool plan_harnesses(const List *works, const List *modes, const Program *program, Diagnostics *diags)
{
    const Request *request = &((const PipelineOptions *)list_last(modes))->request;
    if (!request->has_context || !has_main_program(program))
        return true;
    if (list_length(modes) > 1 || request->directions.stride || request->is_recorded || request->is_matrix) {
        diag_error(diags, (Span){0},
                   "-context checks one mode in one direction, with both sweeps in one routine");
        diag_help(diags, "run once with -d and once with -b, without -multi, -jacobian and -sweeps; or leave "
                         "out the main program");
        return false;
    }
    Map *routines = map_new();
    FOR_EACH (Work, work, works)
        if (!work->signature->is_implied && map_add(routines, work->signature->head->origin))
            work->lone = lone_parameters(work->signature, work->activity->analysis);
    return true;
}

static void add_harnesses(const List *works, List *heads, LinkInput *output)
{
    List *harnesses = list_new();
    FOR_EACH (Work, work, works) {
        Shadows *shadows = list_at(output->shadows, 0);
        Function *harness =
            work->lone ? make_harness(work->signature, shadows, work->lone, output->diags) : NULL;
        if (!harness)
            continue;
        lower_results(list_of(harness));
        list_add(harnesses, harness);
        list_add(heads, harness);
        map_put(output->head_shadows, harness, shadows);
    }
    output->harnesses = harnesses;
    output->callers = list_length(harnesses) ? call_harnesses(output->program, harnesses) : NULL;
}

List *pipeline_differentiate(const List *modes, LinkInput *output)
{
    Program *program = output->program;
    Diagnostics *diags = output->diags;
    const Request *request = &((const PipelineOptions *)list_last(modes))->request;
    List *works = list_new();
    if (adopt_derivatives(program->functions, request->mode == MODE_REVERSE))
        FOR_EACH (PipelineOptions, options, modes)
            options->request.has_no_checkpoints = true;
    FOR_EACH (Function, function, program->functions) {
        trace_integer_addresses(function);
        widen_byte_loops(function);
        if (request->estimates_error && request->error_model.kind != ERROR_INPUT)
            mark_roundings(function);
    }
    attach_blas_rules(program);
    attach_mpi_rules(program);
    const List *frozen = apply_hints(program, request, diags);
    if (request->is_matrix) {
        modes = modes_for_matrix(program, modes, diags);
        if (!modes)
            return NULL;
        request = &((const PipelineOptions *)list_last(modes))->request;
    }
    List *requests = list_new();
    FOR_EACH (PipelineOptions, options, modes)
        list_add(requests, &options->request);
    attach_boxes(program, requests);
    FOR_EACH (PipelineOptions, options, modes)
        if (!prepare_heads(works, program, options, diags))
            return NULL;
    if (!list_length(works))
        return list_new();
    if (!plan_harnesses(works, modes, program, diags))
        return NULL;
    output->shadows = make_shadows(modes, works);
    FOR_EACH (Work, work, works)
        output->has_implied_heads |= work->signature->is_implied;
    output->head_shadows = map_new();
    List *heads = list_new();
    FOR_EACH (Work, work, works) {
        Shadows *shadows = list_at(output->shadows, list_index(modes, work->options));
        if (!differentiate(work, shadows)) {
            if (!work->signature->is_implied)
                return NULL;
            list_remove_at(works, work_index--);
            continue;
        }
        /* Widening still asks what memory each shadow is of. */
        if (!is_multi(work) && !request->is_matrix)
            analysis_release(work->activity->analysis);
        FOR_EACH (Function, head, heads_of(work)) {
            list_add(heads, head);
            map_put(output->head_shadows, head, shadows);
        }
    }
    heads = request->is_matrix ? wrap_in_matrix(works, output) : heads;
    if (!heads)
        return NULL;
    retire_stand_ins();
    thaw_routines(frozen);
    if (request->directions.stride && !widen(works, program, output->shadows))
        return NULL;
    if (!expand_boxes(program, heads, diags))
        return NULL;
    FOR_EACH (Work, work, works)
        if (!lower(work))
            return NULL;
    add_harnesses(works, heads, output);
    output->heads = heads;
    output->functions = merge_instances(heads);
    verify_all(output->functions, "differentiating", diags);
    return diags->errors ? NULL : link_outputs(output);
}
