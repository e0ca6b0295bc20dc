/* The program leaves its findings in a file, apart from whatever the user's code prints. Each line is one of:
 *
 *     say TEXT                        for standard output
 *     error TEXT, help TEXT           a message
 *     mismatch                        a derivative is to blame for that
 *     call SITE NUMBER TOTAL FAULT    with probes, the first call that disagrees
 *     done
 */
#include "cli/check.h"

#include "cli/build.h"
#include "cli/workshop.h"
#include "driver/c_options.h"
#include "driver/recipes.h"

#include <stdio.h>
#include <string.h>

enum { MOST_LINES_SHOWN = 30, WITHOUT_NOTES = 4 };

typedef struct {
    const char *error, *help, *call; /* each may be NULL */
    GString *text;
    bool is_mismatch, is_done;
    Ending ending;
} Findings;

static void show_lines(const char *output, bool are_last)
{
    g_auto(GStrv) lines = g_strsplit(output ? output : "", "\n", -1);
    int count = (int)g_strv_length(lines);
    count -= count && !*lines[count - 1];
    int first = are_last ? MAX(count - MOST_LINES_SHOWN, 0) : 0;
    for (int i = first; i < MIN(count, first + MOST_LINES_SHOWN); i++)
        fprintf(stderr, "%s\n", lines[i]);
}

static Findings run_program(const Command *command, const char *folder, const char *program,
                            const Recipes *recipes)
{
    const char *report = path_from(folder, "report");
    (void)remove(report);
    List *words = list_of((void *)program);
    list_add(words, report);
    list_add(words, command->seed ? command->seed : "1");
    list_add(words, command->tolerance ? command->tolerance : "0");
    for (char **setting = recipes->settings; *setting; setting++)
        list_add(words, *setting);
    Findings findings = {.text = text_new(), .ending = workshop_run(folder, words)};
    g_autofree char *text = NULL;
    g_auto(GStrv) lines = g_strsplit(g_file_get_contents(report, &text, NULL, NULL) ? text : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *rest = strchr(*line, ' ') ? arena_format("%s", strchr(*line, ' ') + 1) : "";
        if (g_str_has_prefix(*line, "say "))
            g_string_append_printf(findings.text, "%s\n", rest);
        findings.error = g_str_has_prefix(*line, "error ") ? rest : findings.error;
        findings.help = g_str_has_prefix(*line, "help ") ? rest : findings.help;
        findings.call = g_str_has_prefix(*line, "call ") ? rest : findings.call;
        findings.is_mismatch |= g_str_equal(*line, "mismatch");
        findings.is_done |= g_str_equal(*line, "done");
    }
    return findings;
}

static Span lasting_span(const Suspect *suspect)
{
    return (Span){arena_format("%s", suspect->span.file), suspect->span.line, suspect->span.column};
}

static void report_call(const char *call, const Recipes *recipes, Diagnostics *diags)
{
    g_auto(GStrv) words = g_strsplit(call, " ", 4);
    const Suspect *suspect = &g_array_index(recipes->suspects, Suspect, g_ascii_strtoull(words[0], NULL, 10));
    diag_error(diags, lasting_span(suspect), "this call of '%s' is the first that disagrees: %s",
               suspect->routine, words[3]);
    diag_help(diags, "correct the hand-written derivative of '%s'; this is call %s of the %s that have one",
              suspect->routine, words[1], words[2]);
}

/* Does it all again with probes. The mismatch stands whatever becomes of that, so its own errors go unsaid.
 */
static void locate_mismatch(const Command *command, Job job, Build build, Diagnostics *diags)
{
    Validation probing = *job.validation;
    probing.has_probes = true;
    job.validation = &probing;
    build.diags = diagnostics_new();
    Outcome *outcome = driver_run(&job);
    fputs(outcome->trace->str, stderr);
    const char *program = outcome->succeeded && outcome->recipes ? build_check(&build, outcome) : NULL;
    const char *call = program ? run_program(command, build.folder, program, outcome->recipes).call : NULL;
    const GArray *suspects = outcome->recipes ? outcome->recipes->suspects : NULL;
    if (call)
        report_call(call, outcome->recipes, diags);
    for (guint i = 0; !call && suspects && i < suspects->len; i++) {
        const Suspect *suspect = &g_array_index(suspects, Suspect, i);
        diag_note(diags, lasting_span(suspect),
                  "'%s' has a hand-written derivative, though this call is not shown to be wrong",
                  suspect->routine);
    }
    if (job.verify && !program) {
        fputs(outcome->messages, stderr);
        show_lines(build.output, false);
    }
    outcome_free(outcome);
}

static bool build_and_run(const Command *command, const Job *job, const Outcome *outcome, Build *build)
{
    Diagnostics *diags = build->diags;
    const char *program = build_check(build, outcome);
    if (!program) {
        show_lines(build->output, false);
        return false;
    }
    Findings findings = run_program(command, build->folder, program, outcome->recipes);
    if (findings.text->len)
        printf("%s: %s", outcome->recipes->head, findings.text->str);
    fflush(stdout);
    if (findings.is_done)
        return true;
    show_lines(findings.ending.output, true);
    if (findings.error) {
        diag_error(diags, (Span){0}, "%s", findings.error);
        diag_help(diags, "%s", findings.help);
    } else if (findings.ending.has_started) {
        diag_error(diags, (Span){0}, "the check %s %s",
                   findings.ending.failure ? findings.ending.failure : "ended",
                   findings.text->len ? "before it was done" : "while it was making the inputs");
        diag_help(
            diags,
            "look at the set-up routines and the sizes; CFLAGS or FFLAGS=-fsanitize=address may show more");
    } else {
        diag_error(diags, (Span){0}, "cannot run the check: %s", findings.ending.failure);
        diag_help(diags, "set TMPDIR to a folder in which you can write and run programs");
    }
    if (findings.is_mismatch)
        locate_mismatch(command, *job, *build, diags);
    return false;
}

bool run_check(const Command *command, const Installation *installation, Diagnostics *diags)
{
    Job job = command->job;
    job.validation = &command->validation;
    job.task = job.has_task ? job.task : TASK_BOTH;
    job.output_name = "adjoin_check";
    job.omits_includes = true;
    /* Notes mostly say how to link an output, and the user gets none. */
    job.message_level = job.has_message_level ? job.message_level : WITHOUT_NOTES;
    job.has_message_level = true;
    job.request.is_tapenade = false;
    job.request.specialised_routines = NULL;
    /* A compiler looks for modules in the current folder first, where those of an earlier output may lie. */
    job.shared_patterns.module = job.shared_patterns.module ? job.shared_patterns.module : "%_check";
    Outcome *outcome = driver_run(&job);
    fputs(outcome->trace->str, stderr);
    fputs(outcome->messages, stderr);
    fputs(outcome->succeeded ? outcome->explanations : "", stdout);
    Build build = {installation, outcome->succeeded ? workshop_open("adjoin-check", diags) : NULL, diags};
    bool agrees = build.folder && build_and_run(command, &job, outcome, &build);
    if (build.folder)
        workshop_close(build.folder);
    outcome_free(outcome);
    return agrees;
}
