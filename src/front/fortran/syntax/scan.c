/* The cursor over one statement: names, keywords, punctuation, looking ahead and reporting errors. */
#include "front/fortran/syntax/parser.h"

#include <string.h>

enum { LONGEST_QUOTATION = 32, LARGEST_DIGITS = 100000000 };

Span here(const Parser *p)
{
    return p->phrase->characters[p->at].span;
}

char peek(const Parser *p)
{
    return p->text[p->at];
}

bool at_end(const Parser *p)
{
    return !peek(p);
}

void fail(Parser *p, const char *remedy, const char *format, ...)
{
    if (!p->has_failed) {
        va_list arguments;
        va_start(arguments, format);
        g_autofree char *cause = g_strdup_vprintf(format, arguments);
        va_end(arguments);
        diag_error(p->diags, here(p), "%s", cause);
        diag_help(p->diags, "%s", remedy);
    }
    p->has_failed = true;
    p->at = p->phrase->length;
}

void fail_expecting(Parser *p, const char *what)
{
    if (at_end(p)) {
        fail(p,
             p->is_fixed_form ? "complete the statement, or mark its next line in column 6"
                              : "complete the statement, or end the line with '&' to continue it",
             "expected %s before the end of the statement", what);
        return;
    }
    char found[LONGEST_QUOTATION + 1] = {0};
    for (int i = 0; i < CLAMP(name_end(p, p->at) - p->at, 1, LONGEST_QUOTATION); i++)
        found[i] = p->phrase->characters[p->at + i].written;
    fail(p, "correct the statement; look for a missing operator, comma or bracket", "expected %s, not '%s'",
         what, found);
}

void advance(Parser *p, int length)
{
    p->phrase->characters[p->at].starts_token = true;
    p->at += length;
}

void rewind_to(Parser *p, int at)
{
    while (!p->has_failed && p->at > at)
        p->phrase->characters[--p->at].starts_token = false;
}

static bool text_has(const Parser *p, int at, const char *symbol)
{
    while (*symbol && p->text[at] == *symbol)
        at++, symbol++;
    return !*symbol;
}

bool looking_at(const Parser *p, const char *symbol)
{
    return text_has(p, p->at, symbol);
}

bool accept(Parser *p, const char *symbol)
{
    if (!looking_at(p, symbol))
        return false;
    advance(p, (int)strlen(symbol));
    return true;
}

void expect(Parser *p, const char *symbol)
{
    if (!accept(p, symbol))
        fail_expecting(p, arena_format("'%s'", symbol));
}

static bool is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$';
}

static bool starts_afresh(const Parser *p, int at)
{
    return !p->is_fixed_form && p->phrase->characters[at].follows_blank;
}

bool accept_keyword_before(Parser *p, const char *keyword, const char *symbol)
{
    int at = p->at;
    for (const char *c = keyword; *c; c++) {
        if (*c == ' ')
            continue;
        if (p->text[at] != *c || (starts_afresh(p, at) && c > keyword && c[-1] != ' '))
            return false;
        at++;
    }
    /* Free form needs a blank between a keyword and a name, unless the keyword ends in an optional one. */
    bool runs_on = !p->is_fixed_form && is_word_character(p->text[at]) && !starts_afresh(p, at);
    if ((runs_on && !g_str_has_suffix(keyword, " ")) || !text_has(p, at, symbol))
        return false;
    while (*keyword) {
        size_t length = strcspn(keyword, " ");
        if (!p->at || p->is_fixed_form || p->phrase->characters[p->at].follows_blank)
            p->phrase->characters[p->at].starts_token = true;
        p->at += (int)length;
        keyword += length + (keyword[length] == ' ');
    }
    return true;
}

bool accept_keyword(Parser *p, const char *keyword)
{
    return peek(p) == keyword[0] && accept_keyword_before(p, keyword, "");
}

int name_end(const Parser *p, int at)
{
    if (!g_ascii_isalpha(p->text[at]))
        return at;
    do
        at++;
    while (is_word_character(p->text[at]) && !starts_afresh(p, at));
    return at;
}

static int bracket_step(char c)
{
    return (c == '(' || c == '[') - (c == ')' || c == ']');
}

int group_end(const Parser *p, int at)
{
    for (int depth = 0; p->text[at];) {
        depth += bracket_step(p->text[at++]);
        if (depth <= 0)
            break;
    }
    return at;
}

bool comes_later(const Parser *p, int at, const char *symbol)
{
    for (; p->text[at] && bracket_step(p->text[at]) >= 0; at = group_end(p, at))
        if (text_has(p, at, symbol))
            return true;
    return false;
}

const char *accept_name(Parser *p)
{
    int length = name_end(p, p->at) - p->at;
    if (length == 0)
        return NULL;
    char *name = memcpy(arena_alloc((size_t)length + 1), p->text + p->at, (size_t)length);
    advance(p, length);
    return name;
}

const char *expect_name(Parser *p)
{
    const char *name = accept_name(p);
    if (!name)
        fail_expecting(p, "a name");
    return name ? name : "";
}

const char *accept_name_and_equals(Parser *p)
{
    int end = name_end(p, p->at);
    if (end == p->at || p->text[end] != '=' || p->text[end + 1] == '=' || p->text[end + 1] == '>')
        return NULL;
    const char *name = accept_name(p);
    advance(p, 1);
    return name;
}

int accept_digits(Parser *p)
{
    int value = 0, end = p->at;
    for (; g_ascii_isdigit(p->text[end]) && (end == p->at || !starts_afresh(p, end)); end++)
        value = MIN(value, LARGEST_DIGITS) * 10 + p->text[end] - '0';
    if (end == p->at)
        return -1;
    advance(p, end - p->at);
    return value;
}

static bool needs_blank(const Parser *p, int at)
{
    const Character *character = &p->phrase->characters[at];
    if (!character->starts_token)
        return character->follows_blank && !p->is_fixed_form;
    char before = p->text[at - 1], c = p->text[at];
    return character->follows_blank ||
           ((is_word_character(before) || before == ')') && (is_word_character(c) || strchr("'\"", c)));
}

/* Replaces the count that `out` ends in, and the Hollerith at `at`, with a string. Returns its last place. */
static int quote_hollerith(const Parser *p, int at, GString *out)
{
    while (out->len > 0 && g_ascii_isdigit(out->str[out->len - 1]))
        g_string_truncate(out, out->len - 1);
    if (out->len > 0 && !strchr("(, ", out->str[out->len - 1]))
        g_string_append_c(out, ',');
    g_string_append_c(out, '\'');
    while (p->text[at + 1] == QUOTED) {
        char c = p->phrase->characters[++at].written;
        g_string_append_len(out, c == '\'' ? "''" : &c, c == '\'' ? 2 : 1);
    }
    g_string_append(out, strchr(",)", p->text[at + 1]) ? "'" : "',");
    return at;
}

const char *spell(Parser *p, int first, bool quotes_holleriths)
{
    GString *out = g_string_truncate(p->scratch, 0);
    for (int at = first; at < p->phrase->length; at++) {
        if (quotes_holleriths && p->text[at] == HOLLERITH) {
            at = quote_hollerith(p, at, out);
            continue;
        }
        if (at > first && needs_blank(p, at))
            g_string_append_c(out, ' ');
        g_string_append_c(out, p->phrase->characters[at].written);
    }
    return arena_copy(out->str, out->len + 1);
}
