#include "cli/compile/outline.h"

static GRegex *regex_of(const char *pattern)
{
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
}

static const char *code_of(const TextFile *file)
{
    static const char comment_or_literal[] = "//[^\n]*+|/\\*.*?\\*/|R\"([^(\\s\"]*+)\\(.*?\\)\\1\"|"
                                             "\"(?:\\\\.|[^\"\\\\\n])*+\"|'(?:\\\\.\\w*+|[^'\\\\\n])'";
    Map *cache = map_cache(comment_or_literal);
    if (!map_has(cache, file)) {
        g_autoptr(GRegex) regex = regex_of(comment_or_literal);
        char *code = g_regex_replace_literal(regex, file->text, -1, 0, " ", 0, NULL);
        map_put(cache, file, code ? arena_adopt(code, g_free) : file->text);
    }
    return map_get(cache, file);
}

/* What the pattern's first group holds in each match. Most files lack `word`, which every match has. */
static List *matches(const TextFile *file, const char *word, const char *pattern)
{
    List *found = list_new();
    if (!strstr(file->text, word))
        return found;
    g_autofree char *escaped = g_regex_escape_string(word, -1);
    GString *whole = text_new();
    g_string_replace(g_string_assign(whole, pattern), "WORD", escaped, 0);
    g_autoptr(GRegex) regex = regex_of(whole->str);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, code_of(file), 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        list_add(found, arena_adopt(g_match_info_fetch(match, 1), g_free));
    return found;
}

bool has_word(const TextFile *file, const char *word)
{
    return list_length(matches(file, word, "\\b(WORD)\\b"));
}

bool has_instance(const TextFile *file, const char *name)
{
    return list_length(matches(file, name, "\\b(WORD)\\s*<"));
}

static bool names_request(const TextFile *file)
{
    FOR_EACH_OF (const char, name, LIST("differentiate", "gradient", "jacobian", "hessian", "estimate_error"))
        if (has_word(file, name))
            return true;
    return false;
}

bool may_ask(const Headers *headers)
{
    bool has_header = false;
    FOR_EACH (const Reached, each, headers->files)
        has_header |= each->is_adjoins && g_str_has_suffix(each->path, "/Differentiator.h");
    FOR_EACH (const Reached, each, has_header ? headers->files : NULL)
        if (!each->is_adjoins && names_request(each->file))
            return true;
    FOR_EACH (const char, option, has_header ? headers->source->invocation->reading : NULL)
        if (strchr(option, '=') && names_request(NEW(TextFile, option)))
            return true;
    return false;
}

bool may_define(const TextFile *file, const char *name)
{
    /* The name, any template arguments, the parameters, and what cannot follow a call. */
    static const char function[] = "\\b(WORD)\\s*(?:<[^;{}]*?>\\s*)?(\\((?:[^()]++|(?2))*+\\))"
                                   "\\s*(?:(?:[\\w&[]|->)[^;{}]*+\\{|[{:]|[\\w\\s]*=\\s*default)";
    return g_str_equal(name, "operator") ? has_word(file, name)
                                         : list_length(matches(file, name, function)) > 0;
}

List *classes_from(const TextFile *file, const char *base)
{
    static const char *const patterns[] = {"\\b(?:class|struct)\\b[^;{}]*?(\\w+)\\s*(?:<[^;{}]*?>\\s*)?(?:"
                                           "final\\s*)?:(?!:)[^;{}]*\\bWORD\\b[^;{}]*\\{",
                                           "\\busing\\s+(\\w+)\\s*=\\s*[\\w:]*\\bWORD\\s*[<;]",
                                           "\\btypedef\\s+[\\w:]*\\bWORD\\b[^;{}*&]*\\b(\\w+)\\s*;"};
    List *names = list_new();
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        list_add_all(names, matches(file, base, patterns[i]));
    return names;
}

List *plain_names(const char *qualified)
{
    g_autoptr(GRegex) extras = regex_of("(?<=\\boperator)\\b.*|(<(?:[^<>]++|(?1))*>)|\\([^()]*\\)|^\\w+ ");
    g_autofree char *plain = g_regex_replace_literal(extras, qualified, -1, 0, "", 0, NULL);
    g_auto(GStrv) parts = g_strsplit_set(plain, ":~", -1);
    List *names = list_new();
    for (char **part = parts; *part; part++)
        if (**part)
            list_add(names, arena_format("%s", *part));
    return names;
}
