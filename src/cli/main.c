/* The `adjoin` command. Results go to standard output and messages to standard error; the status is 1 after
 * any error, and then no file has been written. Under the name `tapenade` it answers as builds made for that
 * tool expect. */
#include "cli/check.h"
#include "cli/compile/compile.h"
#include "cli/installation.h"
#include "cli/options.h"
#include "cli/write.h"
#include "driver/matlab/matlab.h"

#include <stdio.h>
#include <stdlib.h>

static FILE *message_stream(bool is_tapenade)
{
    return is_tapenade ? stdout : stderr;
}

/* With -json, `json` gets the job's messages, to be printed with the command's own. */
static bool run_job(Command *command, const Installation *installation, Diagnostics *diags, const char **json)
{
    if (!require_output_folder(command->output_folder, diags))
        return false;
    if (command->checks)
        return run_check(command, installation, diags);
    Outcome *outcome = driver_run(&command->job);
    fputs(outcome->trace->str, stderr);
    bool wants_json = command->job.wants_json;
    if (outcome->succeeded)
        fputs(outcome->explanations, wants_json ? stderr : stdout);
    /* A job that could not be started has only plain text. */
    if (wants_json && *outcome->messages == '[')
        *json = arena_format("%s", outcome->messages);
    else
        fputs(outcome->messages, message_stream(command->job.request.is_tapenade && !wants_json));
    const char *folder = command->output_folder ? command->output_folder : outcome->folder;
    const List *written = outcome->succeeded && require_output_folder(folder, diags)
                              ? write_outputs(outcome, folder, diags)
                              : NULL;
    FOR_EACH (const char, path, wants_json ? NULL : written)
        printf("@@ Created file %s\n", path);
    outcome_free(outcome);
    return written != NULL;
}

typedef struct {
    const char *file, *rules;
    bool succeeded;
} MatlabRequest;

static void *print_reply(void *argument)
{
    MatlabRequest *request = argument;
    arena_open();
    Diagnostics *diags = diagnostics_new();
    const char *reply = answer_matlab_request(request->file, request->rules, diags);
    request->succeeded = reply && puts(reply) >= 0;
    fputs(diagnostics_render(diags), stderr);
    arena_close();
    return NULL;
}

static void run_deeply(void *(*work)(void *), void *argument, Diagnostics *diags)
{
    int failure = run_with_deep_stack(work, argument);
    if (failure) {
        diag_error(diags, (Span){0}, "cannot start a thread with a 1 GiB stack: %s", g_strerror(failure));
        diag_help(diags, "raise the limit on address space (ulimit -v)");
    }
}

static bool answer_matlab(const char *file, const Installation *installation, Diagnostics *diags)
{
    MatlabRequest request = {file, installation->matlab_rules};
    run_deeply(print_reply, &request, diags);
    return request.succeeded;
}

typedef struct {
    const Command *command;
    const Installation *installation;
} CompileRequest;

static void *launch_compiler(void *argument)
{
    const CompileRequest *request = argument;
    arena_open();
    Diagnostics *diags = diagnostics_new();
    run_compiler_command(request->command, request->installation, diags);
    fputs(diagnostics_render(diags), stderr);
    arena_close();
    return NULL;
}

static void complete_job(Command *command, const Installation *installation)
{
    command->job.output_folder = command->output_folder;
    command->job.shim = installation->shim;
    command->job.runtime_headers = installation->runtime_headers;
    command->job.runtime_programs = installation->runtime_programs;
    command->job.matlab_rules = installation->matlab_rules;
}

static bool run_command(const List *words, bool is_tapenade, Diagnostics *diags, const char **json)
{
    Command *command = parse_command(words, diags);
    if (!command)
        return false;
    command->job.request.is_tapenade = is_tapenade;
    if (command->wants_help) {
        for (const char *const *section = command_help; *section; section++)
            fputs(*section, stdout);
        return true;
    }
    if (command->wants_version && !is_tapenade) {
        puts("adjoin " ADJOIN_VERSION);
        return true;
    }
    const Installation *installation = find_installation(diags);
    if (!installation)
        return false;
    if (command->wants_version) {
        /* Builds take the second word for the release whose interface they get, and the kit from the home. */
        printf("Tapenade 3.16 (compatible) - adjoin " ADJOIN_VERSION "\n@@ TAPENADE_HOME=%s\n",
               installation->tapenade_home);
        return true;
    }
    complete_job(command, installation);
    if (command->compiler_words) {
        run_deeply(launch_compiler, &(CompileRequest){command, installation}, diags);
        return false;
    }
    if (command->matlab_request)
        return answer_matlab(command->matlab_request, installation, diags);
    if (command->wants_matlab_path || command->wants_matlab_rules) {
        puts(command->wants_matlab_path ? installation->matlab_path
                                        : list_matlab_rules(installation->matlab_rules));
        return true;
    }
    if (command->wants_cflags)
        puts(installation->cflags);
    if (command->wants_fflags)
        puts(installation->fflags);
    if (command->wants_libs)
        puts(installation->libs);
    return command->wants_cflags || command->wants_fflags || command->wants_libs ||
           run_job(command, installation, diags, json);
}

int main(int argc, char **argv)
{
    arena_open();
    List *words = list_new();
    for (int i = 1; i < argc; i++)
        list_add(words, argv[i]);
    Diagnostics *diags = diagnostics_new();
    g_autofree char *name = g_path_get_basename(argc ? argv[0] : "");
    bool is_tapenade = g_str_has_prefix(name, "tapenade");
    const char *json = NULL;
    bool succeeded = run_command(words, is_tapenade, diags, &json);
    /* The options may be too faulty to have been read. */
    if (json || (!succeeded && list_has_text(words, "-json")))
        fputs(diagnostics_json(diags, json), stdout);
    else
        fputs(diagnostics_render(diags), message_stream(is_tapenade));
    arena_close();
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
