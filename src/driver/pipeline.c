#include "driver/pipeline.h"

#include "context/context.h"
#include "diff/lookup.h"
#include "diff/roundings.h"
#include "driver/inputs.h"
#include "driver/outputs.h"
#include "driver/work.h"
#include "higher/adopt.h"
#include "higher/compose.h"
#include "lower/conventions.h"
#include "lower/directions/directions.h"
#include "lower/merge.h"
#include "matrix/matrix.h"
#include "prepare/hints.h"
#include "prepare/prepare.h"
#include "rules/blas.h"
#include "rules/boxes/boxes.h"
#include "rules/mpi.h"
#include "rules/own.h"
#include "storage/lifetimes.h"
#include "storage/scratch.h"
#include "validate/validate.h"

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
                !work_prepare(list_at(works, first + wanted_index), program, routine,
                              head_with_envelope(envelopes, routine, list_at(heads, wanted_index)),
                              envelopes))
                return false;
        const List *implied = implied_heads(envelopes, routine);
        FOR_EACH (Head, head, implied) {
            Work *work = work_new(options, head, diags);
            if (work_prepare(work, program, routine, head, envelopes))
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

/* A derivative that passes for source, so that it can be differentiated in turn. */
typedef struct {
    Shadows *shadows;
    const Disguise *disguise;
} Stage;

/* NULL after reporting errors. */
static Work *begin_stage(Program *program, const PipelineOptions *options, MatrixMode *mode,
                         Diagnostics *diags)
{
    List *works = list_new();
    if (!prepare_heads(works, program, options, diags))
        return NULL;
    Work *work = list_at(works, 0);
    Shadows *shadows = list_last(make_shadows(LIST(options), works));
    *mode = (MatrixMode){work->signature, work->activity->analysis, shadows};
    return work_differentiate(work, shadows) ? work : NULL;
}

static Stage *end_stage(Program *program, const Work *work, Shadows *shadows, Mode next)
{
    lower_results(work->functions);
    return NEW(Stage, shadows, pass_for_source(program, work->functions, shadows, next == MODE_REVERSE));
}

/* Adds the Work for the derivative of what a Hessian differentiates in the head's place, and gives that; NULL
 * after reporting errors. `modes` has the options for that derivative, and then for the adjoint. */
static const Gradient *prepare_hessian(List *works, List *stages, Program *program, const List *modes,
                                       Diagnostics *diags)
{
    const PipelineOptions *second = list_at(modes, 0), *reverse = list_at(modes, 1);
    MatrixMode mode;
    const Work *adjoint = begin_stage(program, reverse, &mode, diags);
    const Gradient *gradient =
        adjoint ? gradient_routine(&mode, list_at(reverse->request.heads, 0), diags) : NULL;
    if (!gradient)
        return NULL;
    list_add(adjoint->functions, gradient->routine);
    list_add(stages, end_stage(program, adjoint, mode.shadows, second->request.mode));
    list_add(works, work_new(second, gradient->head, diags));
    Envelopes *envelopes = envelopes_new(program, list_of(gradient->routine), &second->request, diags);
    return work_prepare(list_last(works), program, gradient->routine, gradient->head, envelopes) ? gradient
                                                                                                 : NULL;
}

/* Makes all the derivatives that a Wrapping asks for but the last. False after reporting errors. */
static bool run_early_stages(List *stages, Program *program, PipelineOptions *options, Diagnostics *diags)
{
    while (options->wrapping.write && options->request.is_differentiated_again) {
        MatrixMode mode;
        const Work *work = begin_stage(program, options, &mode, diags);
        if (!work || !options->wrapping.write(&mode, &options->request, options->wrapping.context))
            return false;
        list_add(stages, end_stage(program, work, mode.shadows, options->request.mode));
    }
    return true;
}

/* The one head that is left, which is a matrix's routine, the harness of -check or a Wrapping's; NULL after
 * reporting errors. */
static List *wrap_heads(const List *works, const Gradient *gradient, LinkInput *output)
{
    List *modes = list_new();
    FOR_EACH (Work, work, works)
        list_add(modes, NEW(MatrixMode, work->signature, work->activity->analysis,
                            list_at(output->shadows, work_index), work->carried));
    Work *first = list_at(works, 0);
    bool is_fortran = output->language == LANGUAGE_DEFAULT ? first->signature->head->origin->interface != NULL
                                                           : language_is_fortran(output->language);
    PipelineOptions *options = (PipelineOptions *)first->options;
    first->wrapper =
        options->wrapping.write
            ? options->wrapping.write(list_at(modes, 0), &options->request, options->wrapping.context)
        : first->options->trial
            ? finish_harness(first->options->trial, modes, output->diags)
            : matrix_routine(modes, gradient, &first->options->request, is_fortran, output->diags);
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
    FOR_EACH (SourceFile, file, program->files) {
        if (!file->is_cxx)
            continue;
        diag_error(diags, (Span){.file = file->path}, "-context cannot rewrite a program in C++");
        diag_help(diags, "leave it out, and test the derivatives with -check");
        return false;
    }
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

bool pipeline_derive(const List *modes, LinkInput *output)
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
        if (request->is_matrix && request->estimates_error && request->error_model.kind != ERROR_INPUT)
            mark_roundings(function);
    }
    attach_blas_rules(program);
    attach_mpi_rules(program);
    const List *frozen = apply_hints(program, request, diags);
    if (request->is_matrix) {
        modes = modes_for_matrix(program, modes, diags);
        if (!modes)
            return false;
        request = &((const PipelineOptions *)list_last(modes))->request;
    }
    List *requests = list_new();
    FOR_EACH (PipelineOptions, options, modes)
        list_add(requests, &options->request);
    List *stages = list_new();
    const Gradient *gradient = NULL;
    if (request->hessian) {
        gradient = prepare_hessian(works, stages, program, modes, diags);
        if (!gradient)
            return false;
        modes = list_of(list_at(modes, 0));
        request = list_at(requests, 0);
    } else if (!request->is_differentiated_again) {
        attach_boxes(program, requests);
    } else if (!run_early_stages(stages, program, list_last(modes), diags)) {
        return false;
    }
    bool is_wrapped = request->is_matrix || ((const PipelineOptions *)list_last(modes))->wrapping.write;
    Trial *trial = ((const PipelineOptions *)list_last(modes))->trial;
    if (trial && !plan_trial(trial, program, requests, diags))
        return false;
    FOR_EACH (PipelineOptions, options, request->hessian ? NULL : modes)
        if (!prepare_heads(works, program, options, diags))
            return false;
    if (!list_length(works))
        return true;
    if (!plan_harnesses(works, modes, program, diags))
        return false;
    output->shadows = make_shadows(modes, works);
    FOR_EACH (Work, work, works)
        output->has_implied_heads |= work->signature->is_implied;
    output->head_shadows = map_new();
    List *heads = list_new();
    FOR_EACH (Work, work, works) {
        Shadows *shadows = list_at(output->shadows, list_index(modes, work->options));
        work->signature->is_wrapped |= trial && trial->takes_result;
        if (!work_differentiate(work, shadows)) {
            if (!work->signature->is_implied)
                return false;
            list_remove_at(works, work_index--);
            continue;
        }
        /* Widening still asks what memory each shadow is of. */
        if (!is_multi(work) && !is_wrapped && !trial)
            analysis_release(work->activity->analysis);
        FOR_EACH (Function, head, work_heads(work)) {
            list_add(heads, head);
            map_put(output->head_shadows, head, shadows);
        }
    }
    heads = is_wrapped || trial ? wrap_heads(works, gradient, output) : heads;
    if (!heads)
        return false;
    retire_stand_ins();
    thaw_routines(frozen);
    if (request->directions.stride && !widen(works, program, output->shadows))
        return false;
    if (!expand_boxes(program, heads, diags))
        return false;
    FOR_EACH (Work, work, works)
        if (!work_lower(work))
            return false;
    FOR_EACH_REVERSED (const Stage, stage, stages) {
        drop_disguise(stage->disguise, ((Work *)list_at(works, 0))->functions);
        list_add((List *)output->shadows, stage->shadows);
    }
    add_harnesses(works, heads, output);
    output->heads = heads;
    output->hides_shadows = request->is_matrix;
    output->has_rows = request->directions.stride && !request->is_matrix;
    output->is_recorded = request->is_recorded && !request->is_matrix;
    output->returns_value = request->with_value || request->is_matrix;
    output->is_for_check = trial;
    output->functions = merge_instances(heads);
    verify_all(output->functions, "differentiating", diags);
    return !diags->errors;
}

List *pipeline_differentiate(const List *modes, LinkInput *output)
{
    if (!pipeline_derive(modes, output))
        return NULL;
    return output->heads ? link_outputs(output) : list_new();
}
