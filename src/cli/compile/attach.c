#include "cli/compile/attach.h"

#include "cli/compile/rules.h"
#include "cli/workshop.h"
#include "driver/c_options.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    const Attachment *attachment;
    const char *path;     /* the source's */
    const char *stand_in; /* the copy's */
    const char *mark;     /* a part of that which no other path has */
    int pipe[2];          /* for a text that comes late */
} Copy;

/* With its final slash, and empty for a bare name. */
static const char *folder_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return arena_format("%.*s", slash ? (int)(slash + 1 - path) : 0, path);
}

/* A backslash goes before each of `special`. */
static const char *escaped(const char *text, const char *special)
{
    GString *result = text_new();
    for (; *text; text++)
        g_string_append_printf(result, "%s%c", strchr(special, *text) ? "\\" : "", *text);
    return result->str;
}

static bool write_file(const char *path, const char *text, GFileSetContentsFlags flags, Diagnostics *diags)
{
    g_autoptr(GError) error = NULL;
    if (g_file_set_contents_full(path, text, -1, flags, 0666, &error))
        return true;
    diag_error(diags, (Span){0}, "%s", error->message);
    diag_help(diags, "make room there; TMPDIR names the folder for temporary files");
    return false;
}

/* ---- Before the compiler runs ---- */

/* The same command has the same folder each time, so that a cache such as ccache knows it again. */
static const char *workshop_name(const Invocation *invocation)
{
    GString *text = text_new();
    g_string_assign(text, arena_adopt(g_get_current_dir(), g_free));
    FOR_EACH (const char, word, invocation->arguments)
        g_string_append_printf(text, "\n%s", word);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA1, text->str, -1);
    return arena_format("adjoin-%.16s", sum);
}

/* A copy finds the headers beside its source through -iquote, but so does every other file. */
static bool would_change_headers(const List *sources, const List *copies)
{
    FOR_EACH (const Headers, headers, sources)
        FOR_EACH (const Quoted, quoted, headers->quoted) {
            const TextFile *found = NULL;
            FOR_EACH (const Copy, copy, copies) {
                if (quoted->file == text_file(copy->path))
                    return true;
                found = found ? found : text_file(path_from(folder_part(copy->path), quoted->name));
            }
            if (found && found != quoted->file)
                return true;
        }
    return false;
}

static const char *source_text(const Copy *copy, bool is_included)
{
    /* GCC gives this warning for any file but the main one, which it tells by name. */
    static const char start[] =
        "#ifndef __clang__\n#pragma GCC diagnostic ignored \"-Wsubobject-linkage\"\n#endif\n";
    if (is_included)
        return arena_format("%s#include \"%s\"\n", start,
                            path_from(arena_adopt(g_get_current_dir(), g_free), copy->path));
    return arena_format("%s#line 1 \"%s\"\n%s\n\n", start, escaped(copy->path, "\\\""),
                        text_file(copy->path)->text);
}

/* The user's warnings are meant for the user's code, so the generated text is a system header. Its last line
 * shows that it is whole. */
static const char *attached_header(const Copy *copy)
{
    return arena_format("#pragma GCC system_header\n%s\n#define ADJOIN_ANSWERED\n", copy->attachment->text);
}

/* The compiler inherits the end that is read. */
static bool link_to_pipe(const char *path, int ends[2], Diagnostics *diags)
{
    if (g_unix_open_pipe(ends, FD_CLOEXEC, NULL) && fcntl(ends[0], F_SETFD, 0) == 0 &&
        symlink(arena_format("/proc/self/fd/%d", ends[0]), path) == 0)
        return true;
    diag_error(diags, (Span){0}, "cannot make a pipe at '%s': %s", path, g_strerror(errno));
    diag_help(diags, "set TMPDIR to a folder that can hold symbolic links");
    return false;
}

static bool write_copy(Copy *copy, bool is_included, Diagnostics *diags)
{
    static const char check[] = "#ifndef ADJOIN_ANSWERED\n#error adjoin has not made the derivatives that "
                                "this source asks for\n#endif\n";
    const char *folder = folder_part(copy->stand_in), *name = copy->attachment->name;
    const char *header = path_from(folder, name);
    (void)g_mkdir_with_parents(folder, 0700);
    return (copy->attachment->text
                ? write_file(header, attached_header(copy), G_FILE_SET_CONTENTS_NONE, diags)
                : link_to_pipe(header, copy->pipe, diags)) &&
           write_file(copy->stand_in,
                      arena_format("%s#include \"%s\"\n%s", source_text(copy, is_included), name, check),
                      G_FILE_SET_CONTENTS_NONE, diags);
}

/* The copy is as deep in empty folders as its source is in full ones, so that "../x.h" finds nothing there.
 */
static Copy *plan_copy(const Attachment *attachment, int number, const char *workshop)
{
    const char *path = attachment->headers->source->path;
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    return NEW(Copy, attachment, path, arena_format("%s/%d%s", workshop, number, whole),
               arena_format("%s/%d/", strrchr(workshop, '/') + 1, number));
}

/* What debug information calls the source's folder. */
static const char *recorded_folder(const Invocation *invocation, const char *path)
{
    const char *folder = folder_part(path);
    FOR_EACH_REVERSED (const char, word, invocation->settings) {
        if (!g_str_has_prefix(word, "-ffile-prefix-map=") && !g_str_has_prefix(word, "-fdebug-prefix-map="))
            continue;
        g_auto(GStrv) parts = g_strsplit(word, "=", 3);
        if (parts[2] && g_str_has_prefix(folder, parts[1]))
            return arena_format("%s%s", parts[2], folder + strlen(parts[1]));
    }
    return folder;
}

/* A command that had response files may be too long to go without. NULL after reporting an error. */
static List *as_response(const List *arguments, const char *workshop, Diagnostics *diags)
{
    GString *text = text_new();
    FOR_EACH (const char, word, arguments)
        g_string_append_printf(text, "\"%s\"\n", escaped(word, "\\\""));
    const char *path = path_from(workshop, "arguments");
    return write_file(path, text->str, G_FILE_SET_CONTENTS_NONE, diags) ? LIST(arena_format("@%s", path))
                                                                        : NULL;
}

/* Writes the copies. NULL after reporting an error. */
static List *arguments_for(const Invocation *invocation, Additions additions, const List *sources,
                           const List *copies, Diagnostics *diags)
{
    bool are_included = would_change_headers(sources, copies);
    List *words = list_copy(additions.before), *rest = list_copy(invocation->arguments);
    FOR_EACH (Copy, copy, copies) {
        if (!write_copy(copy, are_included, diags))
            return NULL;
        if (!are_included)
            list_add_all(words, LIST("-iquote", arena_adopt(g_path_get_dirname(copy->path), g_free)));
        rest->pdata[copy->attachment->headers->source->position] = (void *)copy->stand_in;
        list_add(rest, arena_format("-ffile-prefix-map=%s=%s", folder_part(copy->stand_in),
                                    recorded_folder(invocation, copy->path)));
    }
    list_add_all(words, rest);
    list_add_all(words, additions.after);
    return words;
}

/* ---- While it runs ---- */

bool can_take_late_text(const Invocation *invocation)
{
    g_autofree char *found = g_find_program_in_path(list_at(invocation->program, 0));
    g_autofree char *real = found ? realpath(found, NULL) : NULL;
    return list_length(invocation->program) == 1 && list_length(invocation->sources) == 1 &&
           invocation->stop >= STOPS_AT_OBJECT && real &&
           g_regex_match_simple("(g\\+\\+|gcc|clang(\\+\\+)?)[-.0-9]*$", real, G_REGEX_RAW, 0);
}

static bool send_text(const Copy *copy, const LateText *late)
{
    close(copy->pipe[0]);
    bool is_filled = late->fill(late->context);
    /* A compiler that has stopped says why itself. */
    void (*on_closed)(int) = signal(SIGPIPE, SIG_IGN);
    FILE *stream = fdopen(copy->pipe[1], "w");
    if (stream) {
        (void)fputs(is_filled ? attached_header(copy) : "", stream);
        (void)fclose(stream);
    }
    (void)signal(SIGPIPE, on_closed);
    return is_filled;
}

/* ---- After it has run ---- */

static bool is_printed(const char *output)
{
    return !output || g_str_equal(output, "-") || g_str_equal(output, "/dev/stdout");
}

static const char *without_suffix(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? arena_format("%.*s", (int)(dot - path), path) : path;
}

/* Wherever some compiler would put the rules. */
static List *dependency_files(const Invocation *invocation, const List *copies)
{
    const char *output = invocation->output;
    if (invocation->dependency_file || invocation->stop == STOPS_AT_DEPENDENCIES)
        return LIST(invocation->dependency_file ? invocation->dependency_file : output);
    List *paths = output ? LIST(arena_format("%s.d", without_suffix(output))) : list_new();
    FOR_EACH (const Copy, copy, copies) {
        const char *stem = without_suffix(strrchr(copy->stand_in, '/') + 1);
        list_add_all(paths,
                     LIST(arena_format("%s.d", stem), arena_format("%s-%s.d", output ? output : "a", stem)));
    }
    return paths;
}

static const char *mended(const Invocation *invocation, const List *copies, const char *text, bool is_rules)
{
    FOR_EACH (const Copy, copy, copies) {
        if (is_rules) {
            List *paths = LIST(copy->path);
            list_add_all(paths, copy->attachment->dependencies);
            text = replace_in_rules(text, copy->mark, paths, invocation->adds_phony_rules);
        } else {
            GString *marked = g_string_assign(text_new(), text);
            g_string_replace(marked, folder_part(copy->stand_in), escaped(folder_part(copy->path), "\\\""),
                             0);
            text = marked->str;
        }
    }
    return text;
}

/* NULL unless it is a regular file. */
static const char *contents_of(const char *path)
{
    char *text = NULL;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &text, NULL, NULL)
               ? arena_adopt(text, g_free)
               : NULL;
}

static void mend_file(const Invocation *invocation, const List *copies, const char *path, bool is_rules,
                      Diagnostics *diags)
{
    const char *text = is_printed(path) ? NULL : contents_of(path);
    const char *right = text ? mended(invocation, copies, text, is_rules) : NULL;
    if (text && !g_str_equal(text, right))
        write_file(path, right, G_FILE_SET_CONTENTS_CONSISTENT, diags);
}

/* Even a compiler that has failed may have written rules, and make would stop at a path that is gone. */
static void mend_outputs(const Invocation *invocation, const List *copies, const char *printed,
                         Diagnostics *diags)
{
    bool is_text = invocation->stop == STOPS_AT_TEXT;
    if (printed && contents_of(printed))
        (void)fputs(mended(invocation, copies, contents_of(printed), !is_text), stdout);
    (void)fflush(stdout);
    if (is_text)
        mend_file(invocation, copies, invocation->output, false, diags);
    FOR_EACH_OF (const char, path,
                 invocation->lists_dependencies ? dependency_files(invocation, copies) : NULL)
        mend_file(invocation, copies, path, true, diags);
}

int run_attached(const Invocation *invocation, Additions additions, const List *sources,
                 const List *attachments, const LateText *late, Diagnostics *diags)
{
    const char *workshop = workshop_open(workshop_name(invocation), diags);
    if (!workshop)
        return -1;
    List *copies = list_new();
    FOR_EACH (const Attachment, attachment, attachments)
        list_add(copies, plan_copy(attachment, attachment_index, workshop));
    const List *arguments = arguments_for(invocation, additions, sources, copies, diags);
    if (arguments && invocation->has_responses)
        arguments = as_response(arguments, workshop, diags);
    int status = -1;
    if (arguments) {
        bool prints = (invocation->stop <= STOPS_AT_TEXT && is_printed(invocation->output)) ||
                      (invocation->dependency_file && is_printed(invocation->dependency_file));
        const char *printed = prints ? path_from(workshop, "printed") : NULL;
        List *words = list_copy(invocation->program);
        list_add_all(words, arguments);
        GPid compiler = workshop_start(words, printed, diags);
        bool has_text = !compiler || !late || send_text(list_at(copies, 0), late);
        status = compiler ? workshop_wait(compiler) : -1;
        status = has_text ? status : -1;
        mend_outputs(invocation, copies, printed, diags);
    }
    workshop_close(workshop);
    return diags->errors ? -1 : status;
}
