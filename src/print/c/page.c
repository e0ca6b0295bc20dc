#include "print/c/page.h"

#include <string.h>

enum {
    WIDTH = 100,
    INDENT = 4,
    DEEPEST_INDENT = 80,    /* so that text grows no faster than nesting */
    DEEPEST_ALIGNMENT = 64, /* a group that starts further right is indented instead */
    NARROWEST_COMMENT = 60,
};

Page *page_new(void)
{
    return NEW(Page, .text = text_new(), .line = text_new());
}

void put(Page *page, const char *piece)
{
    g_string_append(page->line, piece);
}

void put_format(Page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(page->line, format, arguments);
    va_end(arguments);
}

void put_apart(Page *page, const char *piece)
{
    guchar last = page->line->len ? (guchar)page->line->str[page->line->len - 1] : ' ';
    if (*piece && (g_ascii_isalnum(last) || strchr("_$}", last) || last > SCHAR_MAX))
        put(page, " ");
    put(page, piece);
}

static int margin(const Page *page)
{
    return MIN(page->depth * INDENT, DEEPEST_INDENT);
}

static void start_line(GString *text, int indent)
{
    for (int i = 0; i < indent; i++)
        g_string_append_c(text, ' ');
}

static bool is_break(char mark)
{
    return mark == *GAP || mark == *SEAM;
}

static int width_of(char mark)
{
    return mark != *OPEN && mark != *CLOSE && mark != *SEAM;
}

/* For each break in the line, the width from there to the next break that is no deeper in groups. */
static int *measure_stretches(const GString *line)
{
    struct Pending {
        int at, depth, start;
    } *pending = g_new(struct Pending, line->len + 1);
    int *stretches = g_new0(int, line->len + 1);
    int count = 0, depth = 0, shallowest = 0, width = 0;
    for (int at = 0; at <= (int)line->len; at++) {
        char mark = line->str[at];
        depth = mark ? depth + (mark == *OPEN) - (mark == *CLOSE) : 0;
        shallowest = MIN(shallowest, depth);
        if (is_break(mark) || !mark) {
            for (; count && pending[count - 1].depth >= MIN(depth, shallowest + 1); count--)
                stretches[pending[count - 1].at] = width - pending[count - 1].start;
            pending[count++] = (struct Pending){at, depth, width};
            shallowest = depth;
        }
        width += width_of(mark);
    }
    g_free(pending);
    return stretches;
}

static void put_wrapped(Page *page)
{
    int *stretches = measure_stretches(page->line);
    int *indents = g_new0(int, page->line->len + 1);
    int depth = 0, column = margin(page);
    bool may_break = *page->line->str != '#';
    indents[0] = column + INDENT;
    for (gsize at = 0; at < page->line->len; at++) {
        char mark = page->line->str[at];
        if (mark == *OPEN) {
            int hanging = MIN(indents[depth] + INDENT, MAX(DEEPEST_ALIGNMENT, indents[0]));
            indents[++depth] = column <= DEEPEST_ALIGNMENT ? column : hanging;
        } else if (mark == *CLOSE) {
            depth--;
        } else if (may_break && is_break(mark) && column + stretches[at] > WIDTH &&
                   column > indents[depth] + INDENT) {
            g_string_append_c(page->text, '\n');
            column = indents[depth];
            start_line(page->text, column);
        } else if (mark != *SEAM) {
            g_string_append_c(page->text, mark == *GAP ? ' ' : mark);
            column++;
        }
    }
    g_free(indents);
    g_free(stretches);
}

void put_line(Page *page, const char *piece)
{
    put(page, piece);
    start_line(page->text, margin(page));
    put_wrapped(page);
    g_string_append_c(page->text, '\n');
    g_string_truncate(page->line, 0);
}

void put_c_directive(Page *page, const char *lines)
{
    g_string_append_printf(page->text, "%s\n", lines);
}

void put_c_blank_line(Page *page)
{
    const GString *text = page->text;
    if (text->len > 1 && !strchr("\n{:", text->str[text->len - 2]))
        g_string_append_c(page->text, '\n');
}

void put_page(Page *page, const Page *other)
{
    if (!other->text->len)
        return;
    put_c_blank_line(page);
    g_string_append(page->text, other->text->str);
}

/* Whether a character would complete a comment marker or a trigraph. */
static bool would_combine(const GString *text, gunichar next)
{
    const char *end = text->str + text->len;
    if (text->len >= 2 && strcmp(end - 2, "??") == 0)
        return next <= SCHAR_MAX && strchr("=/'()!<>-", (int)next);
    return text->len && ((end[-1] == '*' && next == '/') || (end[-1] == '/' && next == '*'));
}

/* Valid UTF-8 whose only control characters are line feeds and tabs. Stray bytes are taken as Latin-1. */
static char *harmless(const char *words)
{
    GString *text = text_new();
    while (*words) {
        gunichar next = g_utf8_get_char_validated(words, -1);
        bool is_valid = g_unichar_validate(next);
        next = is_valid ? next : (guchar)*words;
        words = is_valid ? g_utf8_next_char(words) : words + 1;
        if (next == '\r' && *words != '\n')
            next = '\n';
        if (next != '\n' && next != '\t' && !g_unichar_isprint(next))
            next = ' ';
        if (would_combine(text, next))
            g_string_append_c(text, ' ');
        g_string_append_unichar(text, next);
    }
    return text->str;
}

/* Adds the line, cut at spaces into parts that fit. The rest of an indented line hangs further in. */
static void add_folded(List *lines, char *line, size_t room)
{
    int hang = (int)MIN(2 * strspn(line, " "), room / 2);
    int indent = 0;
    for (size_t left = strlen(line); left + (size_t)indent > room; indent = hang) {
        char *cut = g_strrstr_len(line, (gssize)room - indent + 1, " ");
        if (!cut || cut < line + strspn(line, " "))
            break;
        *cut = '\0';
        list_add(lines, arena_format("%*s%s", indent, "", g_strchomp(line)));
        left -= (size_t)(cut + 1 - line);
        line = cut + 1;
    }
    list_add(lines, arena_format("%*s%s", indent, "", line));
}

/* Each line after the first starts with a space, so a backslash before it splices nothing together. */
void put_c_comment(Page *page, const char *words)
{
    if (!words)
        return;
    size_t room = (size_t)MAX(WIDTH - margin(page), NARROWEST_COMMENT) - strlen("/* ");
    List *lines = list_new();
    for (char *line = g_strstrip(harmless(words)), *end; line && *line; line = end) {
        end = strchr(line, '\n');
        if (end)
            *end++ = '\0';
        add_folded(lines, g_strchomp(line), room);
    }
    if (list_length(lines))
        put_c_blank_line(page);
    FOR_EACH (const char, line, lines) {
        put(page, line_index == 0 ? "/* " : *line ? " * " : " *");
        put(page, line);
        put_line(page, list_length(lines) == 1 ? " */" : "");
    }
    if (list_length(lines) > 1)
        put_line(page, " */");
}
