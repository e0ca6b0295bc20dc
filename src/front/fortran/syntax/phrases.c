/* The two source forms: comments, continuation, constants, semicolons, directives and INCLUDE lines. */
#include "front/fortran/syntax/phrases.h"

#include <stdlib.h>
#include <string.h>

enum {
    LABEL_COLUMNS = 5,
    CARD_COLUMNS = 80,
    LONGEST_HOLLERITH = 10000,
    DEEPEST_INCLUDE = 64,
    MOST_INCLUDES = 1000000,
};

typedef struct {
    GString *text;
    Span span;
    bool is_continued;
} Directive;

typedef struct {
    const FortranInput *input;
    int line_length;
    PhraseHandler *handler;
    void *context;
    Diagnostics *diags;
    Margin margin;
    List *open_files; /* the canonical paths of the included files being read */
    int includes;

    /* The phrase so far. */
    Phrase phrase;
    int capacity;
    GString *comment;
    char quote;    /* that opened the current string; else 0 */
    int hollerith; /* characters still to come */
    bool has_blank;
    bool is_conditional; /* the current line is */
    bool is_continued;   /* the last line of free form ended in an ampersand */

    /* What has been seen since the last line of code, and may belong to the next phrase. */
    GString *remarks;
    List *directives;
} Reader;

static void read_lines(Reader *r, Lines lines);

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static int skip_blanks(const Lines *line, int at)
{
    while (at < line->length && is_blank(line->text[at]))
        at++;
    return at;
}

static Span span_at(const Lines *line, int at)
{
    return (Span){line->span.file, line->span.line, at + 1};
}

/* ---- Building a phrase ---- */

static void append(Reader *r, char text, char written, Span span)
{
    Phrase *phrase = &r->phrase;
    if (phrase->length + 1 >= r->capacity) {
        r->capacity = MAX(256, 2 * r->capacity);
        phrase->text = g_realloc(phrase->text, (size_t)r->capacity);
        phrase->characters = g_renew(Character, phrase->characters, (size_t)r->capacity);
    }
    if (phrase->length == 0)
        phrase->has_conditional_line = phrase->has_plain_line = false;
    *(r->is_conditional ? &phrase->has_conditional_line : &phrase->has_plain_line) = true;
    phrase->characters[phrase->length] = (Character){span, written, r->has_blank};
    phrase->text[phrase->length++] = text;
    phrase->text[phrase->length] = '\0';
    r->has_blank = false;
}

static int count_digits(const char *text)
{
    return (int)strspn(text, "0123456789");
}

/* The length of the Hollerith constant that an H would now start, or 0 if it would not. */
static int hollerith_length(const Reader *r)
{
    const char *text = r->phrase.text;
    int first = r->phrase.length;
    while (first > 0 && g_ascii_isdigit(text[first - 1]))
        first--;
    if (first == 0 || first == r->phrase.length || (r->has_blank && r->input->form == SOURCE_FREE_FORM))
        return 0;
    char before = text[first - 1];
    bool is_format = count_digits(text) > 0 && g_str_has_prefix(text + count_digits(text), "format(");
    /* A star is a repeat count among values, but a size in `real*8 h`. */
    if (!is_format && !strchr("(),=/.", before) && !(before == '*' && strchr(text, '/')))
        return 0;
    return (int)MIN(strtol(text + first, NULL, 10), LONGEST_HOLLERITH);
}

static void add_character(Reader *r, char c, Span span)
{
    if (r->hollerith > 0) {
        r->hollerith--;
        append(r, QUOTED, c, span);
    } else if (r->quote) {
        append(r, (char)(c == r->quote ? c : QUOTED), c, span);
        if (c == r->quote)
            r->quote = '\0';
    } else if (is_blank(c)) {
        r->has_blank = true;
    } else if (c == '\'' || c == '"') {
        r->quote = c;
        append(r, c, c, span);
    } else if (c == 'h' || c == 'H') {
        r->hollerith = hollerith_length(r);
        append(r, r->hollerith ? HOLLERITH : 'h', c, span);
    } else {
        append(r, g_ascii_iscntrl(c) ? '?' : g_ascii_tolower(c), c, span);
    }
}

static void add_remark(GString *remarks, const char *text, int length)
{
    while (length > 0 && is_blank(text[length - 1]))
        length--;
    if (length > 0 && text[0] == ' ')
        text++, length--;
    if (remarks->len > 0)
        g_string_append_c(remarks, '\n');
    g_string_append_len(remarks, text, length);
}

static const char *take_comment(GString *comment)
{
    while (comment->len > 0 && comment->str[comment->len - 1] == '\n')
        g_string_truncate(comment, comment->len - 1);
    const char *taken = comment->len > 0 ? arena_copy(comment->str, comment->len + 1) : NULL;
    g_string_truncate(comment, 0);
    return taken;
}

/* ---- INCLUDE ---- */

static const char *find_include(Reader *r, const char *name, Span span)
{
    List *folders = list_of(arena_adopt(g_path_get_dirname(span.file), g_free));
    list_add(folders, arena_adopt(g_path_get_dirname(r->input->path), g_free));
    FOR_EACH (const char, option, r->input->options)
        if (g_str_has_prefix(option, "-I"))
            list_add(folders, option + 2);

    Map *tried = map_new_by_text();
    GString *places = text_new();
    FOR_EACH (const char, folder, folders) {
        bool is_whole = g_path_is_absolute(name) || g_str_equal(folder, ".");
        const char *path = is_whole ? name : arena_adopt(g_build_filename(folder, name, NULL), g_free);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return path;
        if (map_add(tried, folder))
            g_string_append_printf(places, "%s'%s'", places->len ? ", " : "", folder);
    }
    diag_error(r->diags, span, "cannot find the included file '%s'; looked in %s", name, places->str);
    diag_help(r->diags, "add its folder with -I");
    return NULL;
}

/* What programs use of a header that each compiler has its own of. It is valid in both source forms. */
static const char openmp_header[] = "      integer, external :: omp_get_thread_num, omp_get_num_threads\n"
                                    "      integer, external :: omp_get_max_threads, omp_get_num_procs\n"
                                    "      logical, external :: omp_in_parallel\n"
                                    "      double precision, external :: omp_get_wtime, omp_get_wtick\n"
                                    "      integer, parameter :: omp_lock_kind = 8\n";

static void include_file(Reader *r, const char *name, Span span)
{
    if (g_str_equal(name, "omp_lib.h")) {
        read_lines(
            r, (Lines){.next = openmp_header, .end = openmp_header + strlen(openmp_header), .span = span});
        return;
    }
    const char *path = r->includes <= MOST_INCLUDES ? find_include(r, name, span) : NULL;
    if (!path)
        return;
    char *canonical = arena_adopt(g_canonicalize_filename(path, NULL), g_free);
    if (list_has_text(r->open_files, canonical)) {
        diag_error(r->diags, span, "'%s' includes itself", name);
        diag_help(r->diags, "remove one of the INCLUDE lines that form the cycle");
        return;
    }
    if (list_length(r->open_files) == DEEPEST_INCLUDE || ++r->includes > MOST_INCLUDES) {
        diag_error(r->diags, span, "INCLUDE lines nest more than %d deep, or number more than %d",
                   DEEPEST_INCLUDE, MOST_INCLUDES);
        diag_help(r->diags, "include fewer files");
        r->includes = MOST_INCLUDES + 1;
        return;
    }
    Lines lines;
    g_autofree char *text = load_file(path, span, &lines, r->diags);
    if (!text)
        return;
    list_add(r->open_files, canonical);
    read_lines(r, lines);
    list_truncate(r->open_files, list_length(r->open_files) - 1);
}

/* include: INCLUDE string. NULL for any other phrase. */
static const char *included_name(const Phrase *phrase)
{
    int first = (int)strlen("include'");
    if (phrase->length <= first || !g_str_has_prefix(phrase->text, "include") ||
        !strchr("'\"", phrase->text[first - 1]))
        return NULL;
    char *name = arena_alloc((size_t)phrase->length);
    int at = first;
    for (; phrase->text[at] == QUOTED; at++)
        name[at - first] = phrase->characters[at].written;
    return at + 1 == phrase->length ? g_strchomp(name) : NULL;
}

/* ---- Handing phrases over ---- */

static void end_phrase(Reader *r)
{
    Phrase *phrase = &r->phrase;
    r->quote = '\0';
    r->hollerith = 0;
    if (phrase->length == 0)
        return;
    Span end = phrase->characters[phrase->length - 1].span;
    end.column++;
    phrase->characters[phrase->length] = (Character){.span = end};
    const char *name = included_name(phrase);
    if (!name) {
        phrase->comment = phrase->directive ? NULL : take_comment(r->comment);
        r->handler(phrase, r->context);
    }
    phrase->length = 0;
    if (!name)
        return;
    /* What follows the INCLUDE line has been seen already, and must wait. */
    GString *remarks = r->remarks;
    List *directives = r->directives;
    r->remarks = text_new();
    r->directives = list_new();
    bool is_conditional = r->is_conditional;
    include_file(r, name, phrase->characters[0].span);
    r->is_conditional = is_conditional;
    r->remarks = remarks;
    r->directives = directives;
}

static void end_statement(Reader *r)
{
    end_phrase(r);
    FOR_EACH (Directive, directive, r->directives) {
        for (const char *c = directive->text->str; *c; c++)
            add_character(r, *c, directive->span);
        r->phrase.directive = g_strchomp(directive->text->str);
        end_phrase(r);
        r->phrase.directive = NULL;
    }
    list_truncate(r->directives, 0);
}

/* ---- Lines ---- */

static bool starts_with(const Lines *line, int at, const char *word)
{
    return line->length - at >= (int)strlen(word) &&
           !g_ascii_strncasecmp(line->text + at, word, strlen(word));
}

/* The text from `at` to `end`, just after a comment's marker, is a directive or a remark. */
static void read_comment(Reader *r, const Lines *line, int at, int end)
{
    bool is_openmp = starts_with(line, at, "$omp");
    if (starts_with(line, skip_blanks(line, at), "$ad "))
        at = MIN(skip_blanks(line, at), end);
    /* src/rules/own.c looks for TANGENT in the comments of every language. */
    bool is_ours = starts_with(line, at, "$ad ") &&
                   !starts_with(line, skip_blanks(line, at + (int)strlen("$ad ")), "tangent");
    if (!is_openmp && !is_ours) {
        add_remark(r->remarks, line->text + at, line->length - at);
        return;
    }
    const char *remark = memchr(line->text + at, '!', (size_t)(end - at));
    end = remark ? (int)(remark - line->text) : end;
    Directive *directive = list_last(r->directives);
    int rest = at + (int)strlen("$omp");
    bool is_marked = r->input->form == SOURCE_FIXED_FORM && rest == LABEL_COLUMNS && rest < end &&
                     !strchr(" \t0", line->text[rest]);
    if (is_openmp && directive && (directive->is_continued || is_marked)) {
        at = skip_blanks(line, rest);
        at += at < end && (is_marked || line->text[at] == '&');
        g_string_append_c(directive->text, ' ');
    } else {
        directive = NEW(Directive, text_new(), span_at(line, at));
        list_add(r->directives, directive);
    }
    while (end > at && is_blank(line->text[end - 1]))
        end--;
    directive->is_continued = end > at && line->text[end - 1] == '&';
    g_string_append_len(directive->text, line->text + at, MAX(0, end - at - directive->is_continued));
}

/* Whether the ampersand at `at` is the last thing on its line. */
static bool ends_line(const Reader *r, const Lines *line, int at)
{
    int next = skip_blanks(line, at + 1);
    return next == line->length || (!r->quote && line->text[next] == '!');
}

/* Reads code up to `end`. True if a comment ends it. */
static bool read_code(Reader *r, const Lines *line, int at, int end)
{
    if (r->remarks->len > 0)
        g_string_append_printf(r->comment, "%s%s", r->comment->len ? "\n" : "", r->remarks->str);
    g_string_truncate(r->remarks, 0);
    for (; at < end; at++) {
        char c = line->text[at];
        bool is_code = !r->quote && !r->hollerith;
        if (c == '!' && is_code) {
            add_remark(r->comment, line->text + at + 1, line->length - at - 1);
            return true;
        }
        if (c == '&' && r->input->form == SOURCE_FREE_FORM && ends_line(r, line, at)) {
            r->is_continued = true;
            at = skip_blanks(line, at + 1) - 1;
        } else if (c == ';' && is_code) {
            end_phrase(r);
        } else {
            add_character(r, c, span_at(line, at));
        }
    }
    return false;
}

static void read_free_line(Reader *r, const Lines *line)
{
    int at = skip_blanks(line, 0);
    if (at == line->length)
        return;
    if (line->text[at] == '!') {
        read_comment(r, line, at + 1, line->length);
        return;
    }
    if (!r->is_continued)
        end_statement(r);
    else if (line->text[at] == '&' && !(ends_line(r, line, at) && !r->quote))
        at++;
    else if (line->text[at] == '&')
        return;
    else
        r->has_blank = !r->quote;
    r->is_continued = false;
    read_code(r, line, at, line->length);
}

static void note_margin(Reader *r, const Lines *line, int end)
{
    int first = skip_blanks(line, end), last = line->length;
    while (last > first && is_blank(line->text[last - 1]))
        last--;
    /* An ampersand there lets one file serve as both forms. */
    if (first == last || (line->text[first] == '!' && !r->quote) ||
        (line->text[first] == '&' && ends_line(r, line, first)))
        return;
    bool is_number = last - end <= CARD_COLUMNS - STANDARD_LINE_LENGTH;
    for (int at = first; at < last; at++)
        is_number &= g_ascii_isalnum(line->text[at]) || line->text[at] == ' ' ||
                     (at > first && strchr("._-", line->text[at]));
    bool touches = r->quote || (first == end && !is_blank(line->text[end - 1]));
    Margin *margin = &r->margin;
    if (!margin->others && (!is_number || !margin->first.file))
        margin->first = span_at(line, first);
    ++*(!is_number ? &margin->others : touches ? &margin->touching : &margin->numbers);
}

static bool check_label_field(Reader *r, const Lines *line, int end)
{
    for (int at = 0; at < end; at++)
        if (!is_blank(line->text[at]) && !g_ascii_isdigit(line->text[at])) {
            diag_error(r->diags, span_at(line, at), "in fixed form, columns 1 to 5 hold only a label");
            diag_help(r->diags, "start the statement in column 7; if the file is in free form, name it .f90 "
                                "or give -inputlanguage fortran90");
            return false;
        }
    return true;
}

static void read_fixed_line(Reader *r, const Lines *line)
{
    const char *text = line->text;
    /* A tab stands for the rest of the label field, and a digit after it marks a continuation. */
    const char *tab = memchr(text, '\t', (size_t)MIN(line->length, LABEL_COLUMNS + 1));
    int label_end = tab ? (int)(tab - text) : MIN(line->length, LABEL_COLUMNS);
    bool continues = tab ? tab[1] >= '1' && tab[1] <= '9'
                         : line->length > LABEL_COLUMNS && !strchr(" 0", text[LABEL_COLUMNS]);
    int code = label_end + 1 + (tab && continues);
    int width = r->line_length - LABEL_COLUMNS - 1;
    int end = line->length - code > width ? code + width : line->length;

    int first = skip_blanks(line, 0);
    if (first == line->length)
        return;
    if (strchr("cCdD*", text[0]) || (text[first] == '!' && (tab || first != LABEL_COLUMNS))) {
        read_comment(r, line, first + 1, MAX(end, first + 1));
        return;
    }
    if (first >= end) {
        note_margin(r, line, end);
        return;
    }
    if (text[0] == '&') {
        continues = true;
        code = 1;
    } else if (starts_with(line, first, "include")) {
        continues = false;
        code = first;
        label_end = 0;
    } else if (!check_label_field(r, line, label_end)) {
        return;
    }
    if (!continues) {
        end_statement(r);
        for (int at = 0; at < label_end; at++)
            add_character(r, text[at], span_at(line, at));
    }
    if (read_code(r, line, code, end))
        return;
    note_margin(r, line, end);
    /* A constant that goes on takes in the blanks that fill its line. */
    int filled = r->line_length == G_MAXINT ? STANDARD_LINE_LENGTH - LABEL_COLUMNS - 1 : width;
    for (int at = MAX(end, code); at < code + filled && (r->quote || r->hollerith); at++)
        add_character(r, ' ', span_at(line, end));
}

/* Where the dollar sign of a conditional line is; 0 for any other line. */
static int sentinel_at(const Reader *r, const Lines *line)
{
    bool is_fixed = r->input->form == SOURCE_FIXED_FORM;
    int at = is_fixed ? 1 : skip_blanks(line, 0) + 1;
    if (at >= line->length || line->text[at] != '$' || !strchr(is_fixed ? "!cC*" : "!", line->text[at - 1]))
        return 0;
    int next = at + 1;
    while (is_fixed && next < MIN(line->length, LABEL_COLUMNS) && strchr(" 0123456789", line->text[next]))
        next++;
    bool is_code = next == line->length || is_blank(line->text[next]) ||
                   (is_fixed ? next == LABEL_COLUMNS : line->text[next] == '&');
    return is_code ? at : 0;
}

static void read_lines(Reader *r, Lines lines)
{
    while (next_line(&lines)) {
        int sentinel = r->input->reads_sentinels ? sentinel_at(r, &lines) : 0;
        r->is_conditional = sentinel > 0;
        if (sentinel)
            lines.text = arena_format("%*s%.*s", sentinel + 1, "", lines.length - sentinel - 1,
                                      lines.text + sentinel + 1);
        if (lines.text[0] == '#') {
            if (starts_with(&lines, skip_blanks(&lines, 1), "pragma"))
                continue;
            diag_error(r->diags, span_at(&lines, 0), "the preprocessor does not see this directive");
            diag_help(r->diags, "bring this file in with #include rather than INCLUDE");
        } else if (r->input->form == SOURCE_FIXED_FORM) {
            read_fixed_line(r, &lines);
        } else {
            read_free_line(r, &lines);
        }
    }
    r->is_continued = false;
    end_statement(r);
}

Margin read_phrases(const FortranInput *input, Lines lines, int line_length, PhraseHandler *handler,
                    void *context, Diagnostics *diags)
{
    Reader reader = {input,
                     line_length,
                     handler,
                     context,
                     diags,
                     .open_files = list_new(),
                     .comment = text_new(),
                     .remarks = text_new(),
                     .directives = list_new()};
    read_lines(&reader, lines);
    g_free(reader.phrase.text);
    g_free(reader.phrase.characters);
    return reader.margin;
}
