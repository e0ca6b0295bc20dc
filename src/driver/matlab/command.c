/* MATLAB files on the command line. */
#include "driver/matlab/matlab.h"

#include "base/format.h"
#include "base/generated.h"
#include "driver/c_options.h"
#include "driver/inputs.h"
#include "driver/matlab/files.h"
#include "front/matlab/directives.h"

#include <string.h>

static List *folders_of(const Job *job)
{
    List *folders = list_new();
    FOR_EACH (const char, input, job->inputs)
        list_add(folders, arena_adopt(g_path_get_dirname(input), g_free));
    FOR_EACH (const char, option, job->c_options)
        if (g_str_has_prefix(option, "-I"))
            list_add(folders, option[2] ? option + 2 : list_at(job->c_options, option_index + 1));
    return folders;
}

static List *first_names(const List *items)
{
    List *names = list_new();
    FOR_EACH (List, item, items)
        list_add(names, list_at(item, 0));
    return names;
}

static Routine *find_head(Path *path, const MatlabFile *first, const char *name, Diagnostics *diags)
{
    name = name ? name : list_at(directive_values(first, " AD_TOP "), 0);
    Routine *main = first->script ? NULL : list_at(first->routines, 0);
    Found found = name ? find_function(path, main, name) : (Found){.routine = main};
    if (found.file && found.file->fault) {
        diag_kept(diags, found.file->fault);
    } else if (!found.routine || found.is_local) {
        diag_error(diags, (Span){first->path},
                   name ? "no file here starts with the function '%s'"
                        : "this file does not start with a function%s",
                   name ? name : "");
        diag_help(diags, "name a function file's main function with -head");
    }
    return diags->errors ? NULL : found.routine;
}

/* People write g_f.m themselves too, and a backup would last only until the next run. */
static void add_output(const Job *job, Outcome *outcome, const char *name, const char *text,
                       Diagnostics *diags)
{
    const char *file = arena_format("%s.m", name);
    const char *place = path_from(job->output_folder ? job->output_folder : outcome->folder, file);
    if (g_file_test(place, G_FILE_TEST_IS_REGULAR) && !is_generated_source(place)) {
        diag_error(diags, (Span){place}, "adjoin did not write this file, and so will not replace it");
        diag_help(diags, "move it away, or write elsewhere with -O");
    }
    outcome_add_file(outcome, file, text);
}

static void differentiate(const Job *job, Path *path, const Head *head, Outcome *outcome, Diagnostics *diags)
{
    const MatlabFile *first = list_at(path->files, 0);
    Routine *routine = find_head(path, first, head->routine, diags);
    for (Mode mode = MODE_TANGENT; routine && mode <= MODE_REVERSE; mode++) {
        if (job->task == (mode == MODE_TANGENT ? TASK_REVERSE : TASK_TANGENT))
            continue;
        Specialisation specialisation = {path, mode, job->is_multi && mode == MODE_TANGENT, .head = routine};
        Signature signature = {first_names(head->independents), first_names(head->dependents),
                               .job_file = first};
        MatlabOutput output = write_public(&specialisation, signature, diags);
        if (output.text)
            add_output(job, outcome, output.name, output.text, diags);
    }
}

static bool require_plain_request(const Job *job, Diagnostics *diags)
{
    const Request *request = &job->request;
    if (request->is_matrix || request->is_recorded || request->has_context || job->validation ||
        job->output_language || job->output_name || job->full_name || job->splits_files ||
        job->shared_patterns.routine || job->patterns[MODE_TANGENT].routine ||
        job->patterns[MODE_REVERSE].routine) {
        diag_error(diags, (Span){0},
                   "for MATLAB, the command writes only g_NAME.m, d_NAME.m, a_NAME.m or NAME_p.m");
        diag_help(diags, "use admDiffFor, admDiffRev, admHessian and admDiffFD for matrices and checks: see "
                         "'adjoin -matlabpath'");
    }
    FOR_EACH (const char, input, job->inputs) {
        if (language_of(job, input) != LANGUAGE_MATLAB) {
            diag_error(diags, (Span){input}, "MATLAB cannot be mixed with another language");
            diag_help(diags, "leave this file out, and give its function a rule");
        }
    }
    return !diags->errors;
}

bool compile_matlab(const Job *job, const List *heads, Outcome *outcome, Diagnostics *diags)
{
    if (!require_plain_request(job, diags))
        return false;
    Path *path = path_new(folders_of(job), NULL, job->matlab_rules);
    FOR_EACH (const char, input, job->inputs) {
        const MatlabFile *file = path_read(path, input, ORIGIN_USER);
        diag_kept(diags, file->fault);
        if (!input_index)
            outcome->folder = g_strdup(list_at(directive_values(file, " AD_OUTPUT_DIR "), 0));
        const char *base = arena_adopt(g_path_get_basename(input), g_free);
        if (job->task == TASK_PRIMAL && !file->fault && file->script) {
            diag_error(diags, (Span){input}, "-primal writes only function files");
            diag_help(diags, "leave out scripts and classes");
        } else if (job->task == TASK_PRIMAL && !file->fault) {
            Routine *main = list_at(file->routines, 0);
            main->name = arena_format("%.*s_p", (int)strcspn(base, "."), base);
            add_output(job, outcome, main->name, write_as_read(file), diags);
        }
    }
    FOR_EACH_OF (Head, head,
                 diags->errors || job->task == TASK_PRIMAL ? NULL
                 : list_length(heads)                      ? heads
                                                           : LIST(NEW(Head, NULL)))
        differentiate(job, path, head, outcome, diags);
    FOR_EACH (MatlabFile, file, path->files)
        list_add(outcome->sources, g_strdup(file->path));
    return !diags->errors;
}

static bool only_refuses(const Routine *rule)
{
    const Stmt *first = list_at(rule->body, 0);
    return first && first->value && expr_applies(first->value, "unsupported");
}

const char *list_matlab_rules(const char *rules)
{
    Path *path = path_new(NULL, NULL, rules);
    GString *text = g_string_assign(text_new(), "arithmetic:");
    FOR_EACH_OF (const char, name, elementwise_rule_names())
        text_add(text, " %s", name);
    g_string_append(text, "\nconcatenation: horzcat vertcat cat");
    find_rule(path, "");
    FOR_EACH (MatlabFile, file, path->files) {
        GString *names = text_new();
        FOR_EACH (Routine, rule, file->routines)
            if (!g_str_has_prefix(rule->name, "adjoin_") && !only_refuses(rule))
                text_add(names, " %s", rule->name);
        const char *group = strrchr(file->path, '/') + 1;
        if (names->len && !g_str_equal(group, "adimat.m") && !g_str_equal(group, "refused.m"))
            text_add(text, "\n%.*s:%s", (int)strcspn(group, "."), group, names->str);
    }
    return text->str;
}
