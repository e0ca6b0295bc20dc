#include "cli/compile/rules.h"

/* Of the word that starts here. */
static size_t word_length(const char *start)
{
    const char *at = start;
    while (*at && !g_ascii_isspace(*at) && !(at[0] == '\\' && at[1] == '\n'))
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return (size_t)(at - start);
}

/* Of the blanks and line breaks that start here. */
static size_t gap_length(const char *start)
{
    const char *at = start;
    while (*at && !word_length(at))
        at++;
    return (size_t)(at - start);
}

List *paths_in_rules(const char *rules)
{
    List *paths = list_new();
    for (const char *at = rules; *(at += gap_length(at));) {
        GString *path = text_new();
        for (const char *end = at + word_length(at); at < end; at++) {
            at += (at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || (at[0] == '$' && at[1] == '$');
            g_string_append_c(path, *at);
        }
        list_add(paths, path->str);
    }
    return paths;
}

static const char *escaped(const char *path)
{
    GString *word = text_new();
    g_string_assign(word, path);
    g_string_replace(word, " ", "\\ ", 0);
    g_string_replace(word, "#", "\\#", 0);
    g_string_replace(word, "$", "$$", 0);
    return word->str;
}

const char *replace_in_rules(const char *rules, const char *mark, const List *paths, bool adds_phony_rules)
{
    GString *text = text_new(), *phony = text_new();
    const List *pending = paths;
    for (const char *at = rules; *at;) {
        size_t gap = gap_length(at), length = gap + word_length(at + gap);
        if (!g_strstr_len(at, (gssize)length, mark)) {
            g_string_append_len(text, at, (gssize)length);
        } else {
            FOR_EACH (const char, path, pending) {
                g_string_append_printf(text, path_index ? " \\\n %s" : " %s", escaped(path));
                if (path_index && adds_phony_rules)
                    g_string_append_printf(phony, "%s:\n", escaped(path));
            }
            pending = NULL;
        }
        at += length;
    }
    return g_string_append(text, phony->str)->str;
}
