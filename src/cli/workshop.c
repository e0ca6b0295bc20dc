#include "cli/workshop.h"

#include "driver/c_options.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
static volatile sig_atomic_t interrupt, running;

static void pass_on(int number)
{
    interrupt = number;
    if (running)
        kill(running, number);
}

static void handle_interrupts(void (*handler)(int))
{
    for (size_t i = 0; i < G_N_ELEMENTS(interrupts); i++)
        if (signal(interrupts[i], handler) == SIG_IGN)
            (void)signal(interrupts[i], SIG_IGN);
}

const char *workshop_open(Diagnostics *diags)
{
    g_autoptr(GError) error = NULL;
    handle_interrupts(pass_on);
    char *folder = g_dir_make_tmp("adjoin-check-XXXXXX", &error);
    if (folder)
        return arena_adopt(folder, g_free);
    diag_error(diags, (Span){0}, "%s", error->message);
    diag_help(diags, "set TMPDIR to a folder in which you can write and run programs");
    return NULL;
}

static void remove_all(const char *path)
{
    g_autoptr(GDir) entries = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open(path, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        remove_all(path_from(path, name));
    (void)g_remove(path);
}

void workshop_close(const char *folder)
{
    remove_all(folder);
    handle_interrupts(SIG_DFL);
    if (interrupt)
        (void)raise(interrupt);
}

Ending workshop_run(const char *folder, const List *words)
{
    if (interrupt)
        return (Ending){"was interrupted", "", true};
    const char *log = path_from(folder, "output");
    List *vector = list_copy(words);
    list_add(vector, NULL);
    g_autoptr(GError) error = NULL;
    GPid process = 0;
    int stream = g_open(log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0600), status = 0;
    bool has_started = g_spawn_async_with_fds(NULL, (char **)vector->pdata, NULL,
                                              G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                              &process, -1, stream, stream, &error);
    if (stream >= 0)
        g_close(stream, NULL);
    if (!has_started)
        return (Ending){arena_format("%s", error->message), ""};
    running = process;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR)
        continue;
    running = 0;
    char *output = NULL;
    Ending ending = {NULL, g_file_get_contents(log, &output, NULL, NULL) ? arena_adopt(output, g_free) : "",
                     true};
    if (WIFSIGNALED(status))
        ending.failure = arena_format("crashed (%s)", g_strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status))
        ending.failure = arena_format("ended with status %d", WEXITSTATUS(status));
    return ending;
}
