#include "driver/c_options.h"

#include <string.h>

typedef enum {
    TAKES_NOTHING,
    TAKES_SUFFIX, /* in the same word: -std=c11 */
    /* These are in the same word or the next. */
    TAKES_TEXT,
    TAKES_FOLDER,
    TAKES_HEADER, /* sought in the working folder, then along the include path */
} Takes;

typedef struct {
    const char *name;
    Takes takes;
    bool is_for_fortran;
} COption;

static const COption c_options[] = {
    {"-I", TAKES_FOLDER},
    {"-isystem", TAKES_FOLDER},
    {"-iquote", TAKES_FOLDER},
    {"-idirafter", TAKES_FOLDER},
    {"-D", TAKES_TEXT},
    {"-U", TAKES_TEXT},
    {"-include", TAKES_HEADER},
    {"-imacros", TAKES_HEADER},
    {"-std=", TAKES_SUFFIX},
    {"-ansi", TAKES_NOTHING},
    {"-pthread", TAKES_NOTHING},
    {"-fsigned-char", TAKES_NOTHING},
    {"-funsigned-char", TAKES_NOTHING},
    /* These decide how Eigen aligns its matrices. */
    {"-march=", TAKES_SUFFIX},
    {"-mavx", TAKES_NOTHING},
    {"-mavx2", TAKES_NOTHING},
    {"-mavx512f", TAKES_NOTHING},
    {"-mfma", TAKES_NOTHING},
    {"-cpp", TAKES_NOTHING, true},
    {"-ffixed-form", TAKES_NOTHING, true},
    {"-ffree-form", TAKES_NOTHING, true},
    {"-ffixed-line-length-", TAKES_SUFFIX, true},
    {"-ffree-line-length-", TAKES_SUFFIX, true},
    {"-fdefault-integer-8", TAKES_NOTHING, true},
    {"-fdefault-real-8", TAKES_NOTHING, true},
    {"-fdefault-double-8", TAKES_NOTHING, true},
    {"-i2", TAKES_NOTHING, true},
    {"-i4", TAKES_NOTHING, true},
    {"-i8", TAKES_NOTHING, true},
    {"-r4", TAKES_NOTHING, true},
    {"-r8", TAKES_NOTHING, true},
    {"-dr4", TAKES_NOTHING, true},
    {"-dr8", TAKES_NOTHING, true},
    {"-dr16", TAKES_NOTHING, true},
};

static const COption *find_option(const char *word)
{
    for (const COption *option = c_options; option < c_options + G_N_ELEMENTS(c_options); option++)
        if (option->takes == TAKES_NOTHING ? g_str_equal(word, option->name)
                                           : g_str_has_prefix(word, option->name))
            return option;
    return NULL;
}

const char *path_from(const char *folder, const char *path)
{
    if (!folder || g_path_is_absolute(path))
        return path;
    return arena_adopt(g_build_filename(folder, path, NULL), g_free);
}

COptionResult take_c_option(const List *words, int *position, const char *folder, List *options)
{
    const char *word = list_at(words, *position);
    const COption *option = find_option(word);
    if (!option)
        return C_OPTION_UNKNOWN;
    const char *value = word + strlen(option->name);
    if (option->takes == TAKES_SUFFIX && !*value)
        return C_OPTION_LACKS_VALUE;
    if (option->takes == TAKES_NOTHING || option->takes == TAKES_SUFFIX) {
        list_add(options, word);
        return C_OPTION_TAKEN;
    }
    if (!*value)
        value = list_at(words, ++*position);
    if (!value || !*value)
        return C_OPTION_LACKS_VALUE;
    const char *path = path_from(folder, value);
    bool is_path = option->takes == TAKES_FOLDER ||
                   (option->takes == TAKES_HEADER && g_file_test(path, G_FILE_TEST_EXISTS));
    list_add(options, option->name);
    list_add(options, is_path ? path : value);
    return C_OPTION_TAKEN;
}

bool c_option_has_value(const char *name)
{
    return find_option(name)->takes > TAKES_SUFFIX;
}

List *options_for_c(const List *options, bool is_cxx)
{
    List *kept = list_new();
    FOR_EACH (const char, name, options) {
        bool is_for_other = g_str_has_prefix(name, "-std=") && is_cxx != (strstr(name, "++") != NULL);
        if (!find_option(name)->is_for_fortran && !is_for_other)
            list_add(kept, name);
        if (c_option_has_value(name))
            list_add(kept, list_at(options, ++name_index));
    }
    return kept;
}

List *c_option_names(void)
{
    List *names = list_new();
    for (size_t i = 0; i < G_N_ELEMENTS(c_options); i++)
        list_add(names, c_options[i].name);
    return names;
}

List *split_command(const char *command)
{
    List *words = list_new();
    g_auto(GStrv) split = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_shell_parse_argv(command, NULL, &split, &error))
        return error->code == G_SHELL_ERROR_EMPTY_STRING ? words : NULL;
    for (char **word = split; *word; word++)
        list_add(words, arena_format("%s", *word));
    return words;
}

/* As GCC reads it: unlike a shell's, it has no comments, and a backslash escapes within any quotes. */
static List *split_response(const char *text)
{
    List *words = list_new();
    for (const char *at = text; *(at += strspn(at, " \t\r\n"));) {
        GString *word = text_new();
        for (char quote = 0; *at && (quote || !strchr(" \t\r\n", *at)); at++) {
            if (*at == '\\' && at[1])
                g_string_append_c(word, *++at);
            else if (quote ? *at == quote : *at == '"' || *at == '\'')
                quote = (char)(quote ? 0 : *at);
            else
                g_string_append_c(word, *at);
        }
        list_add(words, word->str);
    }
    return words;
}

List *expand_responses(const List *words, const char *folder)
{
    enum { MOST_FILES = 2000 }; /* one may name itself */
    List *expanded = list_new(), *pending = list_new();
    FOR_EACH_REVERSED (const char, word, words)
        list_add(pending, word);
    int files = 0;
    for (const char *word; (word = list_pop(pending));) {
        g_autofree char *text = NULL;
        if (word[0] != '@' || files++ > MOST_FILES ||
            !g_file_get_contents(path_from(folder, word + 1), &text, NULL, NULL)) {
            list_add(expanded, word);
            continue;
        }
        const List *inner = split_response(text);
        FOR_EACH_REVERSED (const char, each, inner)
            list_add(pending, each);
    }
    return expanded;
}
