#include "cli/installation.h"

#include <string.h>

/* Quotes only where needed, since a shell's $(adjoin -cflags) keeps the quotes. */
static const char *quoted(const char *word)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "/._-+,:@%=~";
    for (const char *at = word; *at; at++)
        if (!strchr(plain, *at) && !(*at & 0x80))
            return arena_adopt(g_shell_quote(word), g_free);
    return word;
}

static const char *folder_of(const char *path)
{
    return arena_adopt(g_path_get_dirname(path), g_free);
}

/* NULL unless `prefix` holds one. */
static Installation *installation_at(const char *prefix)
{
    const char *headers = arena_adopt(g_build_filename(prefix, "include", "adjoin", NULL), g_free);
    const char *library = arena_adopt(g_build_filename(prefix, "lib", "libadjoin.a", NULL), g_free);
    if (!g_file_test(library, G_FILE_TEST_EXISTS))
        return NULL;
    /* The first option honours the output's `omp simd` pragmas; the second lets its conditional arithmetic
     * vectorise. Neither changes a value, and flang rejects both. */
    return NEW(
        Installation, .runtime_headers = headers,
        .runtime_programs = arena_adopt(g_build_filename(prefix, "lib", "adjoin", NULL), g_free),
        .matlab_path = arena_adopt(g_build_filename(prefix, "lib", "adjoin", "matlab", NULL), g_free),
        .matlab_rules = arena_adopt(g_build_filename(prefix, "lib", "adjoin", "matlab-rules", NULL), g_free),
        .tapenade_home = arena_adopt(g_build_filename(prefix, "lib", "adjoin", "tapenade", NULL), g_free),
        .shim = arena_adopt(g_build_filename(prefix, "lib", "adjoin", "adjoin-clang.so", NULL), g_free),
        .cflags = arena_format("-I%s -fopenmp-simd -fno-trapping-math", quoted(headers)), .fflags = "",
        .libs = arena_format("%s %s", quoted(library), ADJOIN_SYSTEM_LIBS));
}

Installation *find_installation(Diagnostics *diags)
{
    g_autofree char *executable = g_file_read_link("/proc/self/exe", NULL);
    if (!executable) {
        diag_error(diags, (Span){0}, "cannot tell where adjoin is installed: /proc/self/exe is missing");
        diag_help(diags, "mount /proc");
        return NULL;
    }
    /* In a build folder the executable is beside lib/; once installed it is in bin/. */
    const char *folder = folder_of(executable);
    Installation *installation = installation_at(folder);
    if (!installation)
        installation = installation_at(folder_of(folder));
    if (!installation) {
        diag_error(diags, (Span){0}, "cannot find lib/libadjoin.a in or above '%s'", folder);
        diag_help(diags, "install with 'cmake --install', or link to the executable instead of copying it");
        return NULL;
    }
    installation->executable = arena_format("%s", executable);
    return installation;
}
