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

const char *workshop_open(const char *name, Diagnostics *diags)
{
    g_autoptr(GError) error = NULL;
    handle_interrupts(pass_on);
    const char *wish = path_from(g_get_tmp_dir(), name);
    if (g_mkdir(wish, 0700) == 0)
        return wish;
    char *folder = g_dir_make_tmp(arena_format("%s-XXXXXX", name), &error);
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

int workshop_wait(GPid process)
{
    running = process;
    if (interrupt)
        kill(process, interrupt);
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR)
        continue;
    running = 0;
    return status;
}

void refuse_program(const char *program, const char *cause, Diagnostics *diags)
{
    diag_error(diags, (Span){0}, "cannot run '%s': %s", program, cause);
    diag_help(diags, "put the compiler's whole command after -compile, and adjoin's own options before it");
}

GPid workshop_start(const List *words, const char *printed, Diagnostics *diags)
{
    List *vector = list_copy(words);
    list_add(vector, NULL);
    g_autoptr(GError) error = NULL;
    GPid process = 0;
    int stream = printed ? g_open(printed, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
    /* Open descriptors include those of make's job server. */
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CHILD_INHERITS_STDIN |
                        G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    if (!interrupt && !g_spawn_async_with_fds(NULL, (char **)vector->pdata, NULL, flags, NULL, NULL, &process,
                                              -1, stream, -1, &error))
        refuse_program(list_at(words, 0), error->message, diags);
    if (stream >= 0)
        g_close(stream, NULL);
    running = process;
    return process;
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
    int stream = g_open(log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0600);
    bool has_started = g_spawn_async_with_fds(NULL, (char **)vector->pdata, NULL,
                                              G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                              &process, -1, stream, stream, &error);
    if (stream >= 0)
        g_close(stream, NULL);
    if (!has_started)
        return (Ending){arena_format("%s", error->message), ""};
    int status = workshop_wait(process);
    char *output = NULL;
    Ending ending = {NULL, g_file_get_contents(log, &output, NULL, NULL) ? arena_adopt(output, g_free) : "",
                     true};
    if (WIFSIGNALED(status))
        ending.failure = arena_format("crashed (%s)", g_strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status))
        ending.failure = arena_format("ended with status %d", WEXITSTATUS(status));
    return ending;
}
