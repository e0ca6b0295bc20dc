/* Loads source text and cuts it into lines, which may end in LF, CRLF or CR. */
#include "front/fortran/syntax/lines.h"

#include <stdlib.h>
#include <string.h>

static Lines lines_of(const char *text, size_t size, const char *path)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    const char *end = text + size;
    /* DOS ends a file with control-Z. */
    end -= size > 0 && end[-1] == '\x1A';
    if (g_str_has_prefix(text, byte_order_mark))
        text += strlen(byte_order_mark);
    return (Lines){.next = text, .end = end, .span = {.file = path}};
}

char *load_file(const char *path, Span wanted_at, Lines *lines, Diagnostics *diags)
{
    char *text = NULL;
    size_t size = 0;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(path, &text, &size, &error)) {
        diag_error(diags, wanted_at, "%s", error->message);
        diag_help(diags, "check the file's name and permissions");
        return NULL;
    }
    if (memchr(text, '\0', size) || size > G_MAXINT) {
        diag_error(diags, (Span){.file = path}, "this is not a text file of less than 2 GiB");
        diag_help(diags, "give Fortran source, saved as ASCII, Latin-1 or UTF-8");
        g_free(text);
        return NULL;
    }
    *lines = lines_of(text, size, path);
    return text;
}

/* marker: '#' number '"' file '"' flags */
static bool follow_marker(Lines *lines)
{
    if (lines->length < 3 || strncmp(lines->text, "# ", 2) != 0 || !g_ascii_isdigit(lines->text[2]))
        return false;
    g_autofree char *marker = g_strndup(lines->text, (size_t)lines->length);
    lines->span.line = (int)MIN(strtol(marker + 2, NULL, 10), G_MAXINT / 2) - 1;
    char *open = strchr(marker, '"'), *close = strrchr(marker, '"');
    if (open != close) {
        *close = '\0';
        lines->span.file = arena_adopt(g_strcompress(open + 1), g_free);
    }
    return true;
}

bool next_line(Lines *lines)
{
    do {
        if (lines->next >= lines->end)
            return false;
        lines->text = lines->next;
        lines->length = (int)MIN((ptrdiff_t)strcspn(lines->text, "\r\n"), lines->end - lines->text);
        lines->next += lines->length;
        lines->next += g_str_has_prefix(lines->next, "\r\n") ? 2 : 1;
        lines->span.line++;
    } while (follow_marker(lines));
    return true;
}

static bool has_directive(Lines lines)
{
    while (next_line(&lines))
        if (lines.text[0] == '#')
            return true;
    return false;
}

static void report_directive(const FortranInput *input, Span span, const char *message, Diagnostics *diags)
{
    bool was_sought = strstr(message, "No such file");
    if (!was_sought && !strstr(message, "no include path")) {
        diag_error(diags, span, "%s", message);
        diag_help(diags, "correct the directive, or give the -D options that the file is built with");
        return;
    }
    GString *places = text_new();
    FOR_EACH (const char, option, input->options)
        if (g_str_has_prefix(option, "-I"))
            g_string_append_printf(places, ", '%s'", option + 2);
    /* In traditional mode, cpp has moved on to the next line by the time that it looks. */
    span.line -= was_sought;
    diag_error(diags, span, "%s; looked in '%s'%s", message,
               (char *)arena_adopt(g_path_get_dirname(span.file), g_free), places->str);
    diag_help(diags, "add its folder with -I");
}

static void report_preprocessor(const FortranInput *input, const char *messages, Diagnostics *diags)
{
    g_autoptr(GRegex) pattern = g_regex_new("^(.+?):(\\d+):(?:\\d+:)? (?:fatal )?error: (.*)$",
                                            G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, messages, 0, &match)) {
        diag_error(diags, (Span){.file = input->path}, "the preprocessor failed: %s", messages);
        diag_help(diags, "check the -I, -D and -U options");
    }
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        char **parts = arena_adopt(g_match_info_fetch_all(match), (GDestroyNotify)g_strfreev);
        report_directive(input, (Span){parts[1], (int)strtol(parts[2], NULL, 10)}, parts[3], diags);
    }
}

/* As gfortran does it: in traditional mode, without C's headers or names such as `linux`. */
static char *preprocess(const FortranInput *input, Lines *lines, Diagnostics *diags)
{
    static const char *const fixed[] = {"cpp",
                                        "-traditional-cpp",
                                        "-undef",
                                        "-nostdinc",
                                        "-w",
                                        "-xc",
                                        "-D__GFORTRAN__=1",
                                        "-D_LANGUAGE_FORTRAN=1"};
    List *command = list_new();
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        list_add(command, fixed[i]);
    list_add_all(command, input->options);
    list_add(command, strchr("-@", input->path[0]) ? arena_format("./%s", input->path) : input->path);
    list_add(command, NULL);

    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
    g_autofree char *text = NULL, *messages = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)command->pdata, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &text,
                      &messages, &status, &error)) {
        diag_error(diags, (Span){.file = input->path}, "cannot run the preprocessor: %s", error->message);
        diag_help(diags, "install GCC's cpp, or preprocess the file yourself");
        return NULL;
    }
    if (!g_spawn_check_wait_status(status, NULL)) {
        report_preprocessor(input, messages, diags);
        return NULL;
    }
    *lines = lines_of(text, strlen(text), input->path);
    return g_steal_pointer(&text);
}

char *load_input(const FortranInput *input, Lines *lines, Diagnostics *diags)
{
    char *text = load_file(input->path, (Span){0}, lines, diags);
    if (!text || !(input->is_preprocessed || has_directive(*lines)))
        return text;
    bool tests_openmp = strstr(text, "_OPENMP");
    g_free(text);
    text = preprocess(input, lines, diags);
    lines->tests_openmp = tests_openmp;
    return text;
}
