/* A statement is cut after a comma or at a blank where it has one in reach, at the shallowest parentheses.
 * Any other cut falls on the last column and goes on at the first, which both forms allow anywhere. */
#include "print/fortran/page.h"

#include <string.h>

enum {
    FIXED_MARGIN = 6,
    FIXED_WIDTH = 72,
    FREE_WIDTH = 100,
    INDENT = 2,
    DEEPEST = 14,
    HANGING = 4,
    COLUMNS_PER_PARENTHESIS = 12, /* what a cut may give up to be one level shallower */
};

FortranPage *fortran_page_new(SourceForm form)
{
    return NEW(FortranPage, scratch_text(), form);
}

static bool is_fixed(const FortranPage *page)
{
    return page->form == SOURCE_FIXED_FORM;
}

static int indentation(const FortranPage *page)
{
    return INDENT * CLAMP(page->depth, 0, DEEPEST);
}

/* The quote that is open after a character, or 0. */
static char quote_after(char quote, char character)
{
    if (quote)
        return (char)(character == quote ? 0 : quote);
    return (char)(character == '\'' || character == '"' ? character : 0);
}

/* How many characters go on this line; 0 if there is no good place to cut. */
static int best_cut(const char *text, int room, char quote)
{
    int best = 0;
    int best_score = G_MININT;
    for (int i = 0, depth = 0; i < room; i++) {
        quote = quote_after(quote, text[i]);
        if (quote)
            continue;
        depth += (text[i] == '(') - (text[i] == ')');
        bool is_gap = text[i + 1] == ' ' || text[i] == ',';
        bool is_joint = strchr("*/(", text[i]) && !strchr("*/)=", text[i + 1]);
        int score = i - COLUMNS_PER_PARENTHESIS * (depth + 2 * !is_gap);
        if ((is_gap || is_joint) && i >= room / 3 && score >= best_score) {
            best = i + 1;
            best_score = score;
        }
    }
    return best;
}

/* `start` begins the first line and `again` the others, which `hanging` blanks follow after a good cut. */
static void put_continued(FortranPage *page, const char *start, const char *again, int hanging,
                          const char *text)
{
    int width = is_fixed(page) ? FIXED_WIDTH : FREE_WIDTH;
    int column = (int)strlen(start);
    const char *end = text + strlen(text);
    char quote = 0;
    g_string_append(page->text, start);
    while (end - text > width - column) {
        int room = width - column - (is_fixed(page) ? 0 : 2);
        int cut = best_cut(text, room, quote);
        int taken = cut ? cut : room;
        for (int i = 0; i < taken; i++)
            quote = quote_after(quote, text[i]);
        g_string_append_len(page->text, text, taken);
        text += taken + (cut && text[taken] == ' ');
        const char *ending = is_fixed(page) ? "" : cut ? " &" : "&";
        const char *joint = cut || is_fixed(page) ? "" : "&";
        g_string_append_printf(page->text, "%s\n%s%*s%s", ending, again, cut ? hanging : 0, "", joint);
        column = (int)(strlen(again) + strlen(joint)) + (cut ? hanging : 0);
    }
    g_string_append_c(g_string_append_len(page->text, text, end - text), '\n');
}

void put_labelled(FortranPage *page, int label, const char *statement)
{
    char start[64];
    int margin = (is_fixed(page) ? FIXED_MARGIN : 0) + indentation(page);
    if (label && is_fixed(page)) {
        g_snprintf(start, sizeof start, "%*d %*s", FIXED_MARGIN - 1, label, indentation(page), "");
    } else if (label) {
        g_snprintf(start, sizeof start, "%-*s", margin, scratch_format("%d ", label));
    } else {
        memset(start, ' ', (size_t)margin);
        start[margin] = '\0';
    }
    if (!page->is_conditional)
        put_continued(page, start, is_fixed(page) ? "     &" : "", indentation(page) + HANGING, statement);
    else if (is_fixed(page))
        put_continued(page, scratch_format("!$%s", start + 2), "!$   &", indentation(page) + HANGING,
                      statement);
    else
        put_continued(page, scratch_format("!$ %s", start), "!$ ", indentation(page) + HANGING, statement);
}

void put_statement(FortranPage *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *statement = scratch_vformat(format, arguments);
    va_end(arguments);
    put_labelled(page, 0, statement);
}

/* The C preprocessor may read the file too, so nothing may open one of its comments or join two lines. */
static void put_comment_line(FortranPage *page, const char *text, int length)
{
    while (length && text[length - 1] == ' ')
        length--;
    if (is_fixed(page))
        g_string_append_printf(page->text, "C%*s", length ? FIXED_MARGIN - 1 + indentation(page) : 0, "");
    else
        g_string_append_printf(page->text, "%*s!%s", indentation(page), "", length ? " " : "");
    for (int i = 0; i < length; i++) {
        if (i && text[i - 1] == '/' && text[i] == '*')
            g_string_append_c(page->text, ' ');
        g_string_append_c(page->text, text[i]);
    }
    g_string_append(page->text, length && text[length - 1] == '\\' ? ".\n" : "\n");
}

void put_comment(FortranPage *page, const char *text)
{
    if (!text)
        return;
    /* Compilers read a fixed-form comment to its end, so one that filled its line in the source stays whole.
     */
    int room = FREE_WIDTH - indentation(page) - (is_fixed(page) ? FIXED_MARGIN : 2);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        char *rest = *line;
        for (char *c = rest; *c; c++)
            *c = g_ascii_iscntrl(*c) ? ' ' : *c;
        for (const char *end = rest + strlen(g_strchomp(rest)); end - rest > room;) {
            const char *blank = g_strrstr_len(rest, room + 1, " ");
            const char *character = g_utf8_find_prev_char(rest, rest + room + 1);
            int taken = (int)(blank && blank > rest ? blank - rest
                              : character > rest    ? character - rest
                                                    : room);
            put_comment_line(page, rest, taken);
            rest += taken + (rest[taken] == ' ');
        }
        put_comment_line(page, rest, (int)strlen(rest));
    }
}

void put_directive(FortranPage *page, const char *text)
{
    int length = (int)strcspn(text, " ");
    const char *sentinel =
        scratch_format("%*s!%.*s", is_fixed(page) ? 0 : indentation(page), "", length, text);
    put_continued(page, sentinel, scratch_format("%s%s", sentinel, is_fixed(page) ? "&" : ""), 1,
                  text + length);
}

void put_blank_line(FortranPage *page)
{
    const GString *text = page->text;
    if (text->len && !g_str_has_suffix(text->str + text->len - MIN(text->len, 2), "\n\n"))
        g_string_append_c(page->text, '\n');
}
