/* Each source is looked at ever more closely, for as long as it may hold a request: as text, then by Clang.
 * If none does, the compiler takes this process's place. */
#include "cli/compile/compile.h"

#include "cli/compile/attach.h"
#include "cli/compile/outline.h"
#include "cli/compile/parsed.h"
#include "cli/compile/project.h"
#include "cli/workshop.h"
#include "cli/write.h"
#include "driver/c_options.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const Command *command;
    const Installation *installation;
    const Invocation *invocation;
    Additions additions;
    Project project;
    List *attachments;
    Diagnostics *diags;
} Launch;

/* A precompiled header and its users must agree in their options. */
static bool needs_flags(const Headers *headers)
{
    const Operand *source = headers->source;
    bool is_needed = source->is_header || source->invocation->has_precompiled || !list_length(headers->files);
    FOR_EACH (const Reached, each, headers->files)
        is_needed |= each->is_adjoins;
    return is_needed && source->is_cxx;
}

static Additions additions_for(const Invocation *invocation, const List *sources,
                               const Installation *installation)
{
    bool has_flags = false, is_seen = true;
    FOR_EACH (const Headers, headers, sources) {
        has_flags |= needs_flags(headers);
        is_seen &= list_length(headers->files) > 0;
    }
    Additions additions = {has_flags ? split_command(installation->cflags) : list_new(), list_new()};
    /* Without this, a request in a source that comes through a pipe says why it cannot be compiled. */
    if (has_flags && is_seen)
        list_add(additions.before, "-DADJOIN_COMPILING");
    if (invocation->stop == STOPS_AT_PROGRAM && invocation->has_operands) {
        list_add_all(additions.after, invocation->has_language ? LIST("-x", "none") : NULL);
        list_add_all(additions.after, split_command(installation->libs));
    }
    return additions;
}

static bool compiler_accepts(const Launch *launch, const Operand *source)
{
    List *words = list_copy(launch->additions.before);
    list_add_all(words, launch->invocation->settings);
    list_add_all(words, LIST("-fsyntax-only", "-w", "-x", "c++", source->path));
    return ask_compiler(launch->invocation, words) != NULL;
}

/* The source is in error only if the user's compiler says so, and is then left to it. False if it is not. */
static bool leave_to_compiler(const Launch *launch, const Operand *source, const Diagnostics *faults)
{
    if (!compiler_accepts(launch, source))
        return true;
    (void)fputs(diagnostics_render(faults), stderr);
    diag_note(launch->diags, (Span){.file = source->path},
              "%s accepts this source, but adjoin reads it with Clang to find its derivatives",
              (const char *)list_last(launch->invocation->program));
    return false;
}

static bool allows_differences(const Launch *launch)
{
    FOR_EACH (const char, word, launch->invocation->arguments)
        if (g_str_has_prefix(word, "-DCLAD_NO_NUM_DIFF") || g_str_equal(word, "CLAD_NO_NUM_DIFF"))
            return false;
    return launch->command->job.request.takes_differences || launch->invocation->asks_for_differences;
}

/* Tries again for as long as other sources have something to add, and only then takes differences. */
static Outcome *differentiate(Launch *launch, Selection *selection)
{
    Job job = launch->command->job;
    job.answers_requests = true;
    job.request.takes_differences = false;
    job.parsed_inputs = selection->inputs;
    for (;;) {
        launch->project.diags = diagnostics_new();
        while (add_overriders(&launch->project, selection))
            continue;
        Outcome *outcome = arena_adopt(driver_run(&job), (GDestroyNotify)outcome_free);
        if (parse_in_full(selection->inputs, &job, launch->project.diags))
            continue;
        if (outcome->succeeded)
            return outcome;
        if (add_definitions(&launch->project, selection, outcome->undefined))
            continue;
        if (job.request.takes_differences || !allows_differences(launch))
            return outcome;
        job.request.takes_differences = true;
    }
}

static List *dependencies_of(const Launch *launch, const Selection *selection)
{
    List *paths = LIST(launch->installation->executable, launch->installation->shim);
    list_add_all(paths, launch->command->job.descriptions);
    Map *seen = map_new();
    FOR_EACH_OF (const Headers, headers, list_rest(selection->headers, 1))
        FOR_EACH (const Reached, each, headers->files)
            if ((launch->invocation->lists_system_headers || !each->is_system) && map_add(seen, each->file))
                list_add(paths, each->path);
    return paths;
}

static bool report(const Launch *launch, const Outcome *outcome)
{
    const Project *project = &launch->project;
    (void)fprintf(stderr, "%s%s%s%s", outcome->trace->str, outcome->explanations ? outcome->explanations : "",
                  outcome->messages, diagnostics_render(project->diags));
    if (list_length(outcome->undefined) && !project->diags->errors)
        diag_note(launch->diags, (Span){0},
                  "%s; name further sources, or a database, with -sources FILE before -compile",
                  project->has_database ? "no source in the compilation database has the definition"
                                        : "there is no compile_commands.json in or above this folder");
    return outcome->succeeded && !project->diags->errors;
}

/* Its text is yet to be made. */
static Attachment *attachment_for(const Headers *headers)
{
    char *name = arena_adopt(g_path_get_basename(headers->source->path), g_free);
    return NEW(Attachment, headers, arena_format("%s.answers.h", g_strdelimit(name, "\"\\", '_')));
}

/* The text is kept if the user has given a folder. */
static bool keep_answers(const Launch *launch, const Attachment *attachment, const Outcome *outcome)
{
    OutputFile *file = list_at(outcome->files, 0);
    g_free(file->name);
    file->name = g_strdup(attachment->name);
    const char *folder = launch->command->output_folder;
    return !folder ||
           (require_output_folder(folder, launch->diags) && write_outputs(outcome, folder, launch->diags));
}

/* Leaves the text empty if none is needed. False if the compiler is not to succeed. */
static bool answer_source(Launch *launch, Attachment *attachment)
{
    const Operand *source = attachment->headers->source;
    Diagnostics *faults = diagnostics_new();
    attachment->text = "";
    SourceInput *input = parse_operand(source, true, launch->invocation, &launch->command->job, faults);
    if (!input)
        return leave_to_compiler(launch, source, faults);
    Selection selection = {LIST(input), LIST(attachment->headers)};
    const Outcome *outcome = differentiate(launch, &selection);
    if (!report(launch, outcome))
        return false;
    const OutputFile *file = list_at(outcome->files, 0);
    if (!file)
        return true;
    attachment->text = file->text;
    attachment->dependencies = dependencies_of(launch, &selection);
    return keep_answers(launch, attachment, outcome);
}

static bool answer_only_source(void *context)
{
    Launch *launch = context;
    return answer_source(launch, list_at(launch->attachments, 0));
}

static void become_compiler(const Launch *launch)
{
    List *words = list_copy(launch->invocation->program);
    list_add_all(words, launch->additions.before);
    list_add_all(words, launch->invocation->given);
    list_add_all(words, launch->additions.after);
    list_add(words, NULL);
    execvp(list_at(words, 0), (char **)words->pdata);
    refuse_program(list_at(words, 0), g_strerror(errno), launch->diags);
}

static void end_like(int status)
{
    if (WIFSIGNALED(status)) {
        (void)signal(WTERMSIG(status), SIG_DFL);
        (void)raise(WTERMSIG(status));
    }
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 1);
}

/* The Headers of each source. Those of C matter only if the command has C++ too. */
static List *survey_sources(const Invocation *invocation, const char *own_folder)
{
    bool has_cxx = false;
    FOR_EACH (const Operand, source, invocation->sources)
        has_cxx |= source->is_cxx;
    List *sources = list_new();
    FOR_EACH (const Operand, source, has_cxx ? invocation->sources : NULL) {
        list_add(sources, find_headers(source, own_folder));
        complete_headers(list_last(sources), invocation, own_folder);
    }
    return sources;
}

void run_compiler_command(const Command *command, const Installation *installation, Diagnostics *diags)
{
    const Invocation *invocation = read_invocation(command->compiler_words, NULL);
    const List *sources = survey_sources(invocation, installation->runtime_headers);
    Launch launch = {command,
                     installation,
                     invocation,
                     additions_for(invocation, sources, installation),
                     {invocation, &command->job, command->other_sources},
                     list_new(),
                     diags};
    bool is_late = can_take_late_text(invocation);
    FOR_EACH (Headers, headers, sources) {
        if (!headers->source->is_cxx || headers->source->is_header || !may_ask(headers))
            continue;
        Attachment *attachment = attachment_for(headers);
        if (!is_late && !answer_source(&launch, attachment))
            return;
        if (is_late || *attachment->text)
            list_add(launch.attachments, attachment);
    }
    if (!list_length(launch.attachments)) {
        become_compiler(&launch);
        return;
    }
    int status = run_attached(invocation, launch.additions, sources, launch.attachments,
                              is_late ? &(LateText){answer_only_source, &launch} : NULL, diags);
    if (status != -1)
        end_like(status);
}
