#include "driver/inputs.h"

#include "driver/c_options.h"
#include "driver/database.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

/* `extensions` is a list such as " .f .f90 ". Letter case doesn't count. */
static bool has_extension(const char *path, const char *extensions)
{
    const char *dot = strrchr(path, '.');
    return dot && strstr(extensions, arena_adopt(g_ascii_strdown(arena_format(" %s ", dot), -1), g_free));
}

Language language_of(const Job *job, const char *path)
{
    if (job->input_language != LANGUAGE_DEFAULT)
        return job->input_language;
    if (has_extension(path, " .cpp .cc .cxx .c++ .cp .ii .hpp .hh .hxx "))
        return LANGUAGE_CXX;
    if (has_extension(path, " .c .h .i "))
        return LANGUAGE_C;
    if (has_extension(path, " .f .for .ftn .f77 .fpp "))
        return LANGUAGE_FIXED_FORM;
    if (has_extension(path, " .f90 .f95 .f03 .f08 .f18 "))
        return LANGUAGE_FREE_FORM;
    if (has_extension(path, " .m "))
        return LANGUAGE_MATLAB;
    return has_extension(path, " .ir ") ? LANGUAGE_IR : LANGUAGE_DEFAULT;
}

bool language_is_fortran(Language language)
{
    return language == LANGUAGE_FIXED_FORM || language == LANGUAGE_FREE_FORM;
}

const char *file_identity(const char *path)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0)
        return NULL;
    return arena_format("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

bool require_readable(const char *path, Diagnostics *diags)
{
    if (g_access(path, R_OK) != 0) {
        diag_error(diags, (Span){0}, "cannot read '%s': %s", path, g_strerror(errno));
        diag_help(diags, "check the path and the file's permissions");
        return false;
    }
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        diag_error(diags, (Span){0}, "cannot read '%s': it is %s", path,
                   g_file_test(path, G_FILE_TEST_IS_DIR) ? "a folder" : "not a regular file");
        diag_help(diags, "name the source files themselves, or a compile_commands.json");
        return false;
    }
    return true;
}

const char *read_text_file(const char *path, Diagnostics *diags)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    char *text = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(path, &text, NULL, &error)) {
        diag_error(diags, (Span){0}, "%s", error->message);
        diag_help(diags, "check the path and the file's permissions");
        return NULL;
    }
    arena_adopt(text, g_free);
    return g_str_has_prefix(text, byte_order_mark) ? text + strlen(byte_order_mark) : text;
}

static void refuse_language(const char *path, Diagnostics *diags)
{
    if (has_extension(path, " .xaif ")) {
        diag_error(diags, (Span){.file = path},
                   "this version of adjoin reads C, C++, Fortran and MATLAB, not XAIF");
        diag_help(diags, "leave the file out; if it does hold C, add -inputlanguage C");
        return;
    }
    diag_error(diags, (Span){.file = path}, "this is not the name of a C, C++ or Fortran source file");
    diag_help(diags,
              "name a .c, .cpp, .f or .f90 file or a compile_commands.json, or say what this one holds: "
              "-inputlanguage C, c++, fortran or fortran90");
}

/* The entries of all the job's databases. */
static List *database_entries(const Job *job, Diagnostics *diags)
{
    List *entries = list_new();
    FOR_EACH (const char, path, job->inputs) {
        if (!has_extension(path, " .json ") || !require_readable(path, diags))
            continue;
        const char *text = read_text_file(path, diags);
        if (text)
            list_add_all(entries, parse_database(path, text, diags));
    }
    return entries;
}

static List *source_paths(const Job *job, const List *entries)
{
    List *paths = list_new();
    FOR_EACH (const char, path, job->inputs)
        if (!has_extension(path, " .json "))
            list_add(paths, path);
    if (list_length(paths))
        return paths;
    /* Builds tell C from C++ by letter case. */
    FOR_EACH (SourceInput, entry, entries) {
        Language language = language_of(&(Job){0}, entry->path);
        if (g_str_has_suffix(entry->path, ".c") || language == LANGUAGE_CXX || language_is_fortran(language))
            list_add(paths, entry->path);
    }
    return paths;
}

/* Each file's options, by its identity. A file that is built several ways is read the first way. */
static Map *options_by_file(const List *entries)
{
    Map *options = map_new_by_text();
    FOR_EACH_REVERSED (SourceInput, entry, entries) {
        const char *identity = file_identity(entry->path);
        if (identity)
            map_put(options, identity, entry->options);
    }
    return options;
}

void add_mpi_headers(List *options)
{
    if (*ADJOIN_MPI_HEADERS)
        list_add_all(options, LIST("-idirafter", ADJOIN_MPI_HEADERS));
}

/* The job's own options come after the database's, so that its macros and standard win. */
static SourceInput *input_for(const Job *job, const char *path, const List *recorded)
{
    List *options = list_copy(recorded);
    list_add_all(options, job->c_options);
    add_mpi_headers(options);
    bool is_cxx = language_of(job, path) == LANGUAGE_CXX;
    if (is_cxx || language_of(job, path) == LANGUAGE_C) {
        options = options_for_c(options, is_cxx);
        list_add(options, "-isystem");
        list_add(options, job->runtime_headers);
    }
    return NEW(SourceInput, .path = path, .options = options, .is_cxx = is_cxx);
}

static void require_usable(const Job *job, const List *inputs, Diagnostics *diags)
{
    if (!list_length(inputs) && !diags->errors) {
        diag_error(diags, (Span){0},
                   list_length(job->inputs) ? "the compilation database lists no C, C++ or Fortran file"
                                            : "no input files");
        diag_help(diags, "name the source files, as in: adjoin -reverse -head 'f(y)/(x)' model.c");
    }
    FOR_EACH (SourceInput, input, inputs) {
        Language language = language_of(job, input->path);
        if (language == LANGUAGE_DEFAULT) {
            refuse_language(input->path, diags);
        } else if (language == LANGUAGE_IR && list_length(inputs) > 1) {
            diag_error(diags, (Span){.file = input->path}, "IR text must be the only input");
            diag_help(diags,
                      "put the whole program in one file: adjoin -p -outputlanguage ir -o NAME FILE...");
        }
    }
}

List *gather_inputs(const Job *job, Diagnostics *diags)
{
    if (job->parsed_inputs)
        return list_copy(job->parsed_inputs);
    const List *entries = database_entries(job, diags);
    const List *paths = source_paths(job, entries);
    Map *recorded = options_by_file(entries);
    Map *seen = map_new_by_text();
    List *inputs = list_new();
    FOR_EACH (const char, path, paths) {
        const char *identity = require_readable(path, diags) ? file_identity(path) : NULL;
        if (!identity || !map_add(seen, identity))
            continue;
        if (list_length(entries) && !map_has(recorded, identity))
            diag_note(diags, (Span){.file = path},
                      "not in the compilation database, so read with the command line's options alone");
        list_add(inputs, input_for(job, path, map_get(recorded, identity)));
    }
    require_usable(job, inputs, diags);
    return inputs;
}
