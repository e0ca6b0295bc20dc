#include "ir/source.h"

#include <string.h>

static bool is_name_character(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$';
}

/* Past a bracket, a character constant, a number or any other character. */
static const char *skip_token(Word *word, const char *at)
{
    const char *quote = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : NULL;
    word->depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    if (!g_ascii_isspace(*at))
        word->before = *at;
    if (quote)
        return quote + 1;
    if (!g_ascii_isdigit(*at))
        return at + 1;
    while (g_ascii_isalnum(*at))
        at++;
    return at;
}

bool next_word(Word *word)
{
    const char *at = word->text + word->end;
    if (word->end)
        word->before = at[-1];
    while (*at && !g_ascii_isalpha(*at))
        at = skip_token(word, at);
    if (!*at)
        return false;
    g_strlcpy(word->previous, word->name, sizeof word->previous);
    word->index++;
    word->start = (int)(at - word->text);
    int length = 0;
    for (; is_name_character(*at); at++)
        if (length < LONGEST_NAME)
            word->name[length++] = g_ascii_tolower(*at);
    word->name[length] = '\0';
    word->end = (int)(at - word->text);
    word->after = at[strspn(at, " \t")];
    return true;
}

bool word_is(const Word *word, const char *name)
{
    return g_str_equal(word->name, name);
}

bool line_starts_with(const TextLine *line, const char *keyword)
{
    size_t length = strlen(keyword);
    return g_ascii_strncasecmp(line->text, keyword, length) == 0 && !is_name_character(line->text[length]);
}

bool word_starts_action(const Word *word)
{
    return word->index == 1 || (word->depth == 0 && word->before == ')' &&
                                line_starts_with(&(TextLine){.text = word->text}, "if"));
}

bool word_may_be_procedure(const Word *word)
{
    bool is_argument_name = word->depth > 0 && word->after == '=' && strchr("(,", word->before) &&
                            strchr(word->text + word->end, '=')[1] != '=';
    bool is_attribute =
        word->before == '(' && (g_str_equal(word->previous, "bind") || g_str_equal(word->previous, "intent"));
    bool is_operator = word->before == '.' && word->after == '.';
    return !word_starts_action(word) && !is_argument_name && !is_attribute && !is_operator &&
           word->before != '%';
}

bool line_may_hold_names(const TextLine *line)
{
    return !line->is_directive && !line->declares_components && !line_starts_with(line, "implicit") &&
           !(line->label && line_starts_with(line, "format"));
}
