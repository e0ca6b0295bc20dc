/* Collects messages and renders them as a compiler does, with the source line and a caret.
 *
 * The rendering is always valid UTF-8 without control characters, whatever bytes the source holds.
 */
#include "base/diagnostics.h"

#include <jansson.h>
#include <string.h>

enum {
    EXCERPT_BYTES = 160, /* longer source lines are cut to a window round the caret */
    TAB_WIDTH = 8,
    LONGEST_SUGGESTED_NAME = 256, /* bounds the quadratic search for a nearest name */
};

static const char *const severities[] = {
    [SEVERITY_NOTE] = "note", [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error"};

Diagnostics *diagnostics_new(void)
{
    return NEW(Diagnostics, .messages = list_new(), .by_text = map_new_by_text());
}

G_GNUC_PRINTF(4, 0)
static void add_message(Diagnostics *diags, Severity severity, Span span, const char *format,
                        va_list arguments)
{
    const char *cause = arena_adopt(g_strdup_vprintf(format, arguments), g_free);
    const char *key =
        arena_format("%s:%d:%d:%d:%s", span.file ? span.file : "", span.line, span.column, severity, cause);
    diags->latest = map_get(diags->by_text, key);
    if (diags->latest)
        return;
    diags->latest = NEW(Diagnostic, .severity = severity, .span = span, .cause = cause);
    map_put(diags->by_text, key, diags->latest);
    list_add(diags->messages, diags->latest);
    diags->errors += severity == SEVERITY_ERROR;
}

void diag_error(Diagnostics *diags, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_message(diags, SEVERITY_ERROR, span, format, arguments);
    va_end(arguments);
}

void diag_warning(Diagnostics *diags, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_message(diags, SEVERITY_WARNING, span, format, arguments);
    va_end(arguments);
}

void diag_note(Diagnostics *diags, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_message(diags, SEVERITY_NOTE, span, format, arguments);
    va_end(arguments);
}

void diag_help(Diagnostics *diags, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diags->latest->remedy = arena_adopt(g_strdup_vprintf(format, arguments), g_free);
    va_end(arguments);
}

void diag_code(Diagnostics *diags, const char *code, const char *routine)
{
    diags->latest->code = code;
    diags->latest->routine = routine;
}

void diag_kept(Diagnostics *diags, const Diagnostic *first)
{
    for (const Diagnostic *error = first; error; error = error->next) {
        diag_error(diags, error->span, "%s", error->cause);
        diags->latest->remedy = error->remedy;
        diags->latest->code = error->code;
    }
}

/* A line of source without its ending. It may hold any bytes. */
typedef struct {
    const char *start;
    size_t length;
} Line;

/* Lines end as they do for a C compiler: in LF, CRLF or a lone CR. */
static List *split_lines(const char *text, size_t size)
{
    List *lines = list_new();
    size_t start = 0;
    for (size_t at = 0; at <= size; at++) {
        if (at < size && text[at] != '\n' && text[at] != '\r')
            continue;
        list_add(lines, NEW(Line, text + start, at - start));
        at += at + 1 < size && text[at] == '\r' && text[at + 1] == '\n';
        start = at + 1;
    }
    return lines;
}

/* `sources` remembers each file's lines. Only regular files are read, since a pipe would block. */
static List *lines_of(Map *sources, const char *path)
{
    char *text = NULL;
    size_t size = 0;
    if (!map_has(sources, path) && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        g_file_get_contents(path, &text, &size, NULL))
        map_put(sources, path, split_lines(arena_adopt(text, g_free), size));
    return map_list(sources, path);
}

/* Appends the bytes as a terminal should show them from screen column `column`; returns the column after. */
static int append_visible(GString *out, const char *bytes, size_t length, int column)
{
    const char *valid = arena_adopt(g_utf8_make_valid(bytes, (gssize)length), g_free);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '\t') {
            int width = TAB_WIDTH - column % TAB_WIDTH;
            g_string_append_printf(out, "%*s", width, "");
            column += width;
        } else if (!g_unichar_iszerowidth(character)) {
            g_string_append_unichar(out, g_unichar_iscntrl(character) ? '?' : character);
            column += g_unichar_iswide(character) ? 2 : 1;
        }
    }
    return column;
}

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_';
}

static void append_excerpt(GString *out, const Line *line, Span span)
{
    size_t caret = MIN((size_t)MAX(span.column, 1) - 1, line->length);
    size_t first = line->length > EXCERPT_BYTES && caret > EXCERPT_BYTES / 2 ? caret - EXCERPT_BYTES / 2 : 0;
    size_t end = MIN(line->length, first + EXCERPT_BYTES);
    const char *number = span.line > 0 ? arena_format("%5d", span.line) : "     ";
    const char *cut = first > 0 ? "..." : "";

    g_string_append_printf(out, "%s | %s", number, cut);
    int column = append_visible(out, line->start + first, caret - first, (int)strlen(cut));
    append_visible(out, line->start + caret, end - caret, column);
    g_string_append(out, end < line->length ? "...\n" : "\n");
    if (span.column <= 0)
        return;
    g_string_append_printf(out, "%*s | %*s^", (int)strlen(number), "", column, "");
    for (size_t at = caret + 1; at < end && is_word_byte(line->start[caret]) && is_word_byte(line->start[at]);
         at++)
        g_string_append_c(out, '~');
    g_string_append_c(out, '\n');
}

/* Appends text of any number of lines, and ends the last. */
static void append_lines(GString *out, const char *text)
{
    const List *lines = split_lines(text, strlen(text));
    FOR_EACH (Line, line, lines) {
        append_visible(out, line->start, line->length, 0);
        g_string_append_c(out, '\n');
    }
}

static const char *describe_place(Span span)
{
    if (!span.file)
        return "adjoin";
    if (span.line <= 0)
        return span.file;
    if (span.column <= 0)
        return arena_format("%s:%d", span.file, span.line);
    return arena_format("%s:%d:%d", span.file, span.line, span.column);
}

static const Line *quoted_line(const Diagnostic *message, Map *sources)
{
    if (message->quoted)
        return NEW(Line, message->quoted, strlen(message->quoted));
    if (message->span.file && message->span.line > 0)
        return list_at(lines_of(sources, message->span.file), message->span.line - 1);
    return NULL;
}

const char *diagnostics_render(const Diagnostics *diags)
{
    GString *out = text_new();
    Map *sources = map_new_by_text();
    FOR_EACH (Diagnostic, message, diags->messages) {
        append_lines(out, arena_format("%s: %s: %s%s", describe_place(message->span),
                                       severities[message->severity], message->cause,
                                       message->code ? arena_format(" [%s]", message->code) : ""));
        const Line *line = quoted_line(message, sources);
        if (line)
            append_excerpt(out, line, message->span);
        if (message->remedy)
            append_lines(out, arena_format("help: %s", message->remedy));
    }
    return out->str;
}

const char *diagnostics_log(const Diagnostics *diags)
{
    GString *out = text_new();
    FOR_EACH (Diagnostic, message, diags->messages)
        append_lines(
            out,
            arena_format("%d %s: %s%s%s", message_index + 1,
                         message->routine     ? message->routine
                         : message->span.file ? "File"
                                              : "Command",
                         message->code ? arena_format("(%s) ", message->code) : "", message->cause,
                         message->span.file ? arena_format(" (%s)", describe_place(message->span)) : ""));
    return out->str;
}

static json_t *json_text(const char *text)
{
    return text ? json_string(arena_adopt(g_utf8_make_valid(text, -1), g_free)) : json_null();
}

static json_t *json_position(int number)
{
    return number > 0 ? json_integer(number) : json_null();
}

const char *diagnostics_json(const Diagnostics *diags, const char *earlier)
{
    json_t *all = earlier ? json_loads(earlier, 0, NULL) : json_array();
    FOR_EACH (Diagnostic, message, diags->messages)
        json_array_append_new(
            all, json_pack("{ss so so so so so so so}", "severity", severities[message->severity], "code",
                           json_text(message->code), "file", json_text(message->span.file), "line",
                           json_position(message->span.line), "column", json_position(message->span.column),
                           "routine", json_text(message->routine), "message", json_text(message->cause),
                           "help", json_text(message->remedy)));
    const char *text = arena_adopt(json_dumps(all, JSON_INDENT(1)), free);
    json_decref(all);
    return arena_format("%s\n", text);
}

/* The fewest insertions, deletions, replacements and swaps of neighbours that turn one name into the other,
 * whatever their letter case. */
static int edit_distance(const char *a, const char *b)
{
    int rows[3][LONGEST_SUGGESTED_NAME + 1] = {{0}};
    int a_length = (int)strlen(a), b_length = (int)strlen(b);
    for (int j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (int i = 1; i <= a_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (int j = 1; j <= b_length; j++) {
            int replaced = above[j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            row[j] = MIN(replaced, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

const char *nearest_name(const char *name, const List *candidates)
{
    size_t length = strlen(name);
    if (length > LONGEST_SUGGESTED_NAME)
        return NULL;
    const char *nearest = NULL;
    int allowed = (int)(length + 2) / 3;
    FOR_EACH (const char, candidate, candidates) {
        int distance = strlen(candidate) > LONGEST_SUGGESTED_NAME ? INT_MAX : edit_distance(name, candidate);
        if (distance <= allowed) {
            nearest = candidate;
            allowed = distance - 1;
        }
    }
    return nearest;
}
