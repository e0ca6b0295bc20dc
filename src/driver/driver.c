/* Runs a job: finds the inputs, reads them, transforms the program, and prints and names the results. */
#include "driver/driver.h"

#include "base/chains.h"
#include "base/explanations.h"
#include "carry/carry.h"
#include "clad/answers.h"
#include "driver/diffsizes.h"
#include "driver/fortran_inputs.h"
#include "driver/head.h"
#include "driver/includes.h"
#include "driver/inputs.h"
#include "driver/matlab/matlab.h"
#include "driver/names.h"
#include "driver/outputs.h"
#include "driver/pipeline.h"
#include "driver/primal.h"
#include "driver/recipes.h"
#include "front/c/read.h"
#include "ir/text.h"
#include "lower/languages/join.h"
#include "print/print.h"
#include "rules/boxes/boxes.h"

#include <pthread.h>
#include <string.h>

/* Passes recurse over trees as deep as the source nests. Only the pages in use take memory. */
enum { STACK_BYTES = 1 << 30 };

typedef struct {
    const Job *job;
    Outcome *outcome;
    bool had_implied_heads;
    Trial *trial;    /* NULL without -check */
    int stale_input; /* from 1: the source in C++ whose private state could not be copied */
} Run;

/* For IR text that doesn't say which files its definitions are in. */
static SourceFile *file_of_all(const Program *program, const char *path)
{
    SourceFile *file =
        NEW(SourceFile, .path = path, .prologue = list_new(), .functions = list_new(), .globals = list_new());
    FOR_EACH (Function, function, program->functions) {
        if (function->body) {
            function->file = file;
            list_add(file->functions, function);
        }
    }
    FOR_EACH (Var, global, program->globals) {
        if (global->initial || global->is_private) {
            global->file = file;
            list_add(file->globals, global);
        }
    }
    return file;
}

static Program *read_sources(const Job *job, const List *inputs, Diagnostics *diags)
{
    List *c = list_new(), *fortran = list_new();
    FOR_EACH (SourceInput, input, inputs) {
        input->has_openmp = job->has_openmp;
        list_add(language_is_fortran(language_of(job, input->path)) ? fortran : c, input);
    }
    if (!list_length(fortran))
        return read_c(c, job->shim, diags);
    if (!list_length(c))
        return read_fortran_inputs(job, fortran, diags);
    const Program *in_c = read_c(c, job->shim, diags);
    const Program *in_fortran = read_fortran_inputs(job, fortran, diags);
    if (!in_c || !in_fortran)
        return NULL;
    bool stay_apart = job->task == TASK_PRIMAL && job->output_language == LANGUAGE_DEFAULT;
    return stay_apart ? gather_programs(in_c, in_fortran) : join_programs(in_c, in_fortran, diags);
}

static Program *read_program(const Job *job, const List *inputs, Diagnostics *diags)
{
    const SourceInput *first = list_at(inputs, 0);
    if (language_of(job, first->path) != LANGUAGE_IR)
        return read_sources(job, inputs, diags);
    const char *text = read_text_file(first->path, diags);
    Program *program = text ? ir_read_text(first->path, text, diags) : NULL;
    if (program && !list_length(program->files))
        list_add(program->files, file_of_all(program, first->path));
    return program;
}

static bool writes_fortran(const Job *job, const Program *program)
{
    bool has_fortran = false;
    FOR_EACH (SourceFile, file, program->files)
        has_fortran |= file->form != SOURCE_C;
    return job->output_language == LANGUAGE_DEFAULT ? has_fortran : language_is_fortran(job->output_language);
}

static LinkInput output_for(const Job *job, Program *program, Diagnostics *diags)
{
    return (LinkInput){program,
                       .naming = output_naming(job, writes_fortran(job, program)),
                       .single_name = job->full_name ? job->full_name : job->output_name,
                       .diags = diags,
                       .stale = list_new(),
                       .language = job->output_language,
                       .is_split = job->splits_files,
                       .copying = job->copying};
}

static List *transform(const Run *run, LinkInput *output, List *heads, Diagnostics *diags)
{
    const Job *job = run->job;
    const Program *program = output->program;
    bool is_for_fortran = writes_fortran(job, program);
    if (job->task == TASK_PRIMAL)
        return link_outputs(output);
    Request request = job->request;
    request.heads = heads;
    request.descriptions = list_new();
    FOR_EACH (const char, path, job->descriptions) {
        const char *text = read_text_file(path, diags);
        if (text)
            read_descriptions(path, text, request.descriptions, diags);
    }
    request.is_for_fortran = is_for_fortran;
    /* The caller can only make the derivative of an object from its class. */
    FOR_EACH (SourceFile, file, program->files)
        request.keeps_types |= file->is_cxx;
    request.directions = request.is_matrix ? request.directions : settle_directions(job, program, diags);
    if (request.is_recorded && job->task == TASK_TANGENT) {
        diag_error(diags, (Span){0}, "-sweeps is for adjoints");
        diag_help(diags, "add -reverse");
    }
    if (request.is_sparse && !request.is_matrix) {
        diag_error(diags, (Span){0}, "-sparse is for a whole matrix");
        diag_help(diags, "add -jacobian or -hessian");
    }
    List *modes = list_new();
    for (request.mode = MODE_TANGENT; request.mode <= MODE_REVERSE; request.mode++) {
        request.naming = mode_naming(job, request.mode, is_for_fortran);
        if ((request.is_matrix && !job->has_task) ||
            job->task != (request.mode == MODE_TANGENT ? TASK_REVERSE : TASK_TANGENT))
            list_add(modes, NEW(PipelineOptions, request, job->verify,
                                job->trace ? run->outcome->trace : NULL, run->trial));
    }
    return diags->errors ? NULL : pipeline_differentiate(modes, output);
}

static const char *print_ir(const Unit *unit)
{
    SourceFile file = {.path = unit->source->path,
                       .prologue = unit->prologue,
                       .functions = unit->functions,
                       .globals = unit->globals};
    return ir_program_text(&(Program){.files = list_of(&file)});
}

/* Two runs whose outputs go into one program differ in a file's name or a routine's. */
static const char *identity_of(const Job *job, const List *units)
{
    GString *text = text_new();
    FOR_EACH (Unit, unit, units) {
        g_string_append_printf(text, "%s\n", output_name(job, unit));
        FOR_EACH (Function, function, unit->functions)
            if (!function->is_private)
                g_string_append_printf(text, "%s\n", function->name);
    }
    return text->str;
}

static const List *texts_of(const Job *job, const Program *program, const List *units, Diagnostics *diags)
{
    /* One file of IR text can still say where each thing came from. */
    if (job->task == TASK_PRIMAL && job->output_language == LANGUAGE_IR && list_length(units) == 1)
        return list_of((char *)ir_program_text(program));
    bool has_cxx = false;
    FOR_EACH (Unit, unit, units)
        has_cxx |= unit->is_cxx;
    if (job->request.is_tapenade && job->output_language != LANGUAGE_IR && !has_cxx)
        return print_with_runtime(
            units, &(Cargo){job->runtime_headers, job->runtime_programs, identity_of(job, units)}, diags);
    List *texts = list_new();
    FOR_EACH (Unit, unit, units)
        list_add(texts, job->output_language == LANGUAGE_IR ? print_ir(unit) : print_source(unit, NULL));
    return texts;
}

static bool print_units(const Run *run, const Program *program, const List *units, Diagnostics *diags)
{
    const List *texts = texts_of(run->job, program, units, diags);
    FOR_EACH (const char, text, texts) {
        OutputFile file = {g_strdup(output_name(run->job, list_at(units, text_index))), g_strdup(text)};
        list_add(run->outcome->files, g_memdup2(&file, sizeof file));
        pool_give_back(NULL, (char *)text, strlen(text) + 1);
    }
    return texts != NULL;
}

static void add_side_files(const Run *run, const List *inputs, const LinkInput *output,
                           const Diagnostics *diags)
{
    const Job *job = run->job;
    if (job->task != TASK_PRIMAL && job->output_language == LANGUAGE_DEFAULT && !job->omits_includes &&
        output->heads)
        add_derivative_includes(job, inputs, output, run->outcome);
    const SourceInput *first = list_at(inputs, 0);
    if (job->request.is_tapenade || job->has_message_level)
        outcome_add_file(run->outcome, log_name(job, first->path), diagnostics_log(diags))->is_log = true;
}

/* Errors are shown at any level. */
static void drop_minor_messages(const Job *job, Diagnostics *diags)
{
    static const int least_levels[] = {[SEVERITY_NOTE] = 5, [SEVERITY_WARNING] = 1, [SEVERITY_ERROR] = 0};
    FOR_EACH_REVERSED (Diagnostic, message, job->has_message_level ? diags->messages : NULL)
        if (job->message_level < least_levels[message->severity])
            list_remove_at(diags->messages, message_index);
}

static bool answer_source(const Run *run, const List *inputs, Diagnostics *diags)
{
    const Job *job = run->job;
    SourceInput *first = list_at(inputs, 0);
    first->is_attached = true;
    first->requests = NEW(FoundRequests, NULL);
    Program *program = read_program(job, inputs, diags);
    if (!program || !first->requests->syntax)
        return program != NULL;
    LinkInput output = output_for(job, program, diags);
    List *modes = list_new(), *undefined = list_new();
    for (Request request = job->request; list_length(modes) <= MODE_REVERSE;) {
        request.mode = (Mode)list_length(modes);
        request.naming = mode_naming(job, request.mode, false);
        list_add(modes, NEW(PipelineOptions, request, job->verify, job->trace ? run->outcome->trace : NULL));
    }
    const char *text = answer_requests(first->requests, modes, &output, undefined);
    FOR_EACH (const char, label, undefined)
        list_add(run->outcome->undefined, g_strdup(label));
    if (text)
        outcome_add_file(run->outcome, "answers.cpp", text);
    return text != NULL;
}

static void announce_inclusion(const char *path, const List *units, Diagnostics *diags)
{
    const char *name = arena_adopt(g_path_get_basename(path), g_free);
    diag_note(diags, (Span){.file = path},
              "a variable that is private to this file is set outside the head, so the output includes %s",
              name);
    diag_help(diags, "link the output in place of %s, not beside it", name);
    FOR_EACH (Unit, unit, units)
        if (unit->source->is_cxx)
            unit->comment = arena_format(
                "%s\nThis file includes %s, whose private variables it needs: link it in place of that file.",
                unit->comment, name);
}

static bool compile(Run *run, Diagnostics *diags)
{
    List *heads = list_new();
    FOR_EACH (const char, text, run->job->heads)
        list_add_all(heads, parse_heads(text, diags));
    add_listed_variables(heads, run->job->dependents, run->job->independents, diags);
    FOR_EACH (const char, input, diags->errors ? NULL : run->job->inputs)
        if (language_of(run->job, input) == LANGUAGE_MATLAB)
            return compile_matlab(run->job, heads, run->outcome, diags);
    const List *inputs = gather_inputs(run->job, diags);
    if (diags->errors)
        return false;
    List *names = list_new();
    FOR_EACH (Head, head, heads)
        if (head->routine)
            list_add(names, head->routine);
    FOR_EACH (SourceInput, input, inputs) {
        input->heads = names;
        input->is_included = input_index + 1 == run->job->included_input;
        list_add(run->outcome->sources, g_strdup(input->path));
    }
    if (run->job->answers_requests)
        return answer_source(run, inputs, diags);

    Program *program = read_program(run->job, inputs, diags);
    if (!program || (run->job->verify && !verify_program(program, diags)))
        return false;
    LinkInput output = output_for(run->job, program, diags);
    run->trial = run->job->validation ? NEW(Trial, run->job->validation) : NULL;
    const List *units = transform(run, &output, heads, diags);
    if (run->trial && run->trial->original)
        run->outcome->recipes = recipes_new(program, inputs, run->trial);
    run->had_implied_heads = output.has_implied_heads;
    const Var *stale = list_at(output.stale, 0);
    FOR_EACH (SourceInput, input, stale ? inputs : NULL) {
        /* An #include has no way to escape these. */
        if (g_str_equal(input->path, stale->span.file) && !strpbrk(input->path, "\"\n"))
            run->stale_input = input_index + 1;
    }
    FOR_EACH (SourceInput, input, units ? inputs : NULL)
        if (input->is_included)
            announce_inclusion(input->path, units, diags);
    if (!units || !require_distinct_names(run->job, units, diags))
        return false;
    if (!print_units(run, program, units, diags))
        return false;
    add_side_files(run, inputs, &output, diags);
    return true;
}

static void *run_in_arena(void *argument)
{
    Run *run = argument;
    arena_open();
    Diagnostics *diags = diagnostics_new();
    if (run->job->explain)
        explanations_open();
    run->outcome->succeeded = compile(run, diags);
    add_call_chains(diags);
    drop_minor_messages(run->job, diags);
    run->outcome->explanations = g_strdup(run->job->explain ? explanations_close() : "");
    run->outcome->messages =
        g_strdup(run->job->wants_json ? diagnostics_json(diags, NULL) : diagnostics_render(diags));
    arena_close();
    return NULL;
}

OutputFile *outcome_add_file(Outcome *outcome, const char *name, const char *text)
{
    list_add(outcome->files, g_memdup2(&(OutputFile){g_strdup(name), g_strdup(text)}, sizeof(OutputFile)));
    return list_last(outcome->files);
}

static void free_output_file(OutputFile *file)
{
    g_free(file->name);
    g_free(file->text);
    g_free(file);
}

int run_with_deep_stack(void *(*work)(void *), void *argument)
{
    /* GLib's threads have no stack size to set. */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_t thread;
    int failure = pthread_create(&thread, &attributes, work, argument);
    pthread_attr_destroy(&attributes);
    return failure ? failure : pthread_join(thread, NULL);
}

Outcome *driver_run(const Job *job)
{
    Outcome *outcome = g_new0(Outcome, 1);
    outcome->files = list_on_heap();
    outcome->sources = list_on_heap();
    outcome->undefined = list_on_heap();
    outcome->trace = g_string_new(NULL);

    Run run = {job, outcome};
    int failure = run_with_deep_stack(run_in_arena, &run);
    if (failure)
        outcome->messages = g_strdup_printf("adjoin: error: cannot start a thread with a 1 GiB stack: %s\n"
                                            "help: raise the limit on address space (ulimit -v)\n",
                                            g_strerror(failure));
    if (run.stale_input && !job->included_input && !job->validation) {
        outcome_free(outcome);
        Job including = *job;
        including.included_input = run.stale_input;
        return driver_run(&including);
    }
    if (outcome->succeeded || !run.had_implied_heads || !job->request.is_tapenade ||
        job->request.omits_callees)
        return outcome;
    /* What nobody has asked for must not make a job fail. */
    outcome_free(outcome);
    Job plainer = *job;
    plainer.request.omits_callees = true;
    return driver_run(&plainer);
}

void outcome_free(Outcome *outcome)
{
    FOR_EACH (OutputFile, file, outcome->files)
        free_output_file(file);
    list_free(outcome->files);
    FOR_EACH (char, path, outcome->sources)
        g_free(path);
    list_free(outcome->sources);
    FOR_EACH (char, label, outcome->undefined)
        g_free(label);
    list_free(outcome->undefined);
    recipes_free(outcome->recipes);
    g_free(outcome->folder);
    g_free(outcome->messages);
    g_free(outcome->explanations);
    g_string_free(outcome->trace, TRUE);
    g_free(outcome);
}
