#include "base/words.h"

#include <glib.h>
#include <string.h>

bool is_one_of(const char *word, const char *words)
{
    size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static char *without_blanks(const char *name)
{
    GString *text = g_string_new(name);
    g_string_replace(text, " ", "", 0);
    return g_string_free(text, FALSE);
}

bool ends_qualified_name(const char *name, const char *qualified)
{
    if (!qualified)
        return false;
    g_autofree char *given = without_blanks(name);
    g_autofree char *known = without_blanks(qualified);
    g_autofree char *whole = g_strconcat("::", known, NULL);
    g_autofree char *ending = g_strconcat(g_str_has_prefix(given, "::") ? "" : "::", given, NULL);
    if (!strchr(given, '<')) {
        char *kept = whole;
        int depth = 0;
        for (const char *at = whole; *at; at++) {
            depth += *at == '<';
            *kept = *at;
            kept += depth == 0;
            depth -= *at == '>' && depth > 0;
        }
        *kept = '\0';
    }
    return g_str_has_prefix(given, "::") ? g_str_equal(whole, ending) : g_str_has_suffix(whole, ending);
}
