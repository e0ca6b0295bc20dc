#include "cli/compile/invocation.h"

#include "base/words.h"
#include "driver/c_options.h"

/* Each takes the next word. */
static const char options_with_value[] =
    "-o -x -MF -MT -MQ -MJ -I -D -U -A -B -L -l -T -u -z -e -include -imacros -isystem -iquote -idirafter "
    "-iprefix -iwithprefix -iwithprefixbefore -isysroot -imultilib -include-pch -ivfsoverlay -cxx-isystem "
    "-Xclang -Xpreprocessor -Xassembler -Xlinker -mllvm -target -arch -rpath -wrapper -specs -aux-info "
    "-dumpbase -dumpbase-ext -dumpdir --param --sysroot --output --serialize-diagnostics";

static const char dialect_pattern[] =
    "^(-O.*|-nostdinc(\\+\\+)?|-m(32|64|x32)|-m(no-)?(s?sse|avx|fma|f16c|bmi).*|-(stdlib=|isysroot).*|"
    "--(sysroot|target|gcc-toolchain|gcc-install-dir)=.*|-f(template|constexpr)-depth=.*|-fpack-struct.*|"
    "-f(no-)?(openmp(=.*)?|exceptions|rtti|fast-math|finite-math-only|short-enums|short-wchar|char8_t|"
    "ms-extensions|sized-deallocation|aligned-new|operator-names|access-control|gnu-keywords))$";

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* A compiler of an unknown name is taken to have no launcher before it. */
static int find_compiler(const List *words)
{
    FOR_EACH (const char, word, words)
        if (!is_one_of(base_name(word), "distcc icecc") && !strchr(word, '=') && *word != '-' &&
            g_regex_match_simple("^([^.]*|.*-)(\\+\\+|cc|CC|cxx|clang|icp?x)(-[-.\\w]*)?$", base_name(word),
                                 G_REGEX_RAW, 0))
            return word_index;
    return 0;
}

/* `language` is what -x has chosen, or "none". NULL unless it is C or C++ that is still to be preprocessed.
 */
static Operand *as_source(const Invocation *invocation, const char *path, const char *language)
{
    const char *dot = strrchr(path, '.');
    const char *kind = g_str_equal(language, "none") && dot ? dot : language;
    bool is_header = is_one_of(kind, "c++-header .hpp .hh .hxx .h++ .hp .H .HPP .tcc .h");
    bool is_for_cxx =
        g_regex_match_simple("\\+\\+|cxx|CC|icpx", base_name(list_last(invocation->program)), G_REGEX_RAW, 0);
    bool is_cxx = is_one_of(kind, ".c .h")
                      ? is_for_cxx
                      : is_header || is_one_of(kind, "c++ .cpp .cc .cxx .c++ .cp .C .CPP");
    return is_cxx || is_one_of(kind, "c .c") ? NEW(Operand, invocation, path, -1, is_cxx, is_header) : NULL;
}

Operand *operand_like(const Invocation *invocation, const char *path)
{
    return NEW(Operand, invocation, path, -1, .is_cxx = !g_str_has_suffix(path, ".c"));
}

/* The value of an option that may have it in the same word; NULL if this is another option. */
static const char *value_of(const char *name, const char *word, const char *next)
{
    return !g_str_has_prefix(word, name) ? NULL : word[strlen(name)] ? word + strlen(name) : next;
}

/* False unless the option is about what is written. */
static bool note_product(Invocation *invocation, const char *word, const char *value)
{
    if (is_one_of(word, "-M -MM -MD -MMD")) {
        invocation->lists_dependencies = true;
        invocation->lists_system_headers = !g_str_has_prefix(word, "-MM");
    }
    invocation->adds_phony_rules |= g_str_equal(word, "-MP");
    Stop stop = is_one_of(word, "-M -MM")                   ? STOPS_AT_DEPENDENCIES
                : g_str_equal(word, "-E")                   ? STOPS_AT_TEXT
                : is_one_of(word, "-c -S -fsyntax-only -r") ? STOPS_AT_OBJECT
                                                            : STOPS_AT_PROGRAM;
    invocation->stop = MIN(invocation->stop, stop);
    if (g_str_has_prefix(word, "-MF"))
        invocation->dependency_file = value_of("-MF", word, value);
    else if (g_str_has_prefix(word, "-o") || g_str_equal(word, "--output"))
        invocation->output = value ? value : word + strlen("-o");
    else
        return stop != STOPS_AT_PROGRAM || g_str_has_prefix(word, "-M");
    return true;
}

/* Adds the option to `plain` as it would be given without -Xclang, -Xpreprocessor or -Wp. False if it only
 * asks for a dependency file. */
static bool unwrap_option(Invocation *invocation, const char *word, const char *value, List *plain)
{
    if (!g_str_has_prefix(word, "-Wp,")) {
        if (!is_one_of(word, "-Xclang -Xpreprocessor"))
            list_add(plain, word);
        if (value && !is_one_of(word, "-Xlinker -Xassembler -mllvm"))
            list_add(plain, value);
        return true;
    }
    char **parts = arena_adopt(g_strsplit(word + strlen("-Wp,"), ",", -1), (GDestroyNotify)g_strfreev);
    if (parts[0] && is_one_of(parts[0], "-MD -MMD")) {
        note_product(invocation, parts[0], NULL);
        invocation->dependency_file = parts[1];
        return false;
    }
    for (; *parts; parts++)
        list_add(plain, *parts);
    return true;
}

static void read_meaning(Invocation *invocation, const List *plain, const char *folder)
{
    g_autoptr(GRegex) dialect = g_regex_new(dialect_pattern, G_REGEX_RAW, 0, NULL);
    FOR_EACH (const char, word, plain) {
        invocation->has_precompiled |= is_one_of(word, "-include-pch -Winvalid-pch");
        if (g_str_equal(word, "-include-pch"))
            word_index++;
        else if (is_one_of(word, "--sysroot -isysroot -target") && list_at(plain, ++word_index))
            list_add(invocation->dialect, arena_format("--%s=%s", word[1] == 't' ? "target" : "sysroot",
                                                       (const char *)list_at(plain, word_index)));
        else if (g_regex_match(dialect, word, 0, NULL))
            list_add(invocation->dialect, word);
        else
            take_c_option(plain, &word_index, folder, invocation->reading);
    }
}

static void read_arguments(Invocation *invocation, const char *folder)
{
    const char *language = "none";
    List *plain = list_new();
    FOR_EACH (const char, word, invocation->arguments) {
        if (word[0] != '-' || !word[1]) {
            Operand *source = as_source(invocation, path_from(folder, word), language);
            invocation->has_operands |= !source || !source->is_header;
            if (source) {
                source->position = word_index;
                list_add(invocation->sources, source);
            }
            continue;
        }
        const char *value =
            is_one_of(word, options_with_value) ? list_at(invocation->arguments, ++word_index) : NULL;
        if (value_of("-x", word, value)) {
            language = value_of("-x", word, value);
            invocation->has_language = true;
        } else if (!note_product(invocation, word, value) && unwrap_option(invocation, word, value, plain)) {
            list_add_all(invocation->settings, value ? LIST(word, value) : LIST(word));
        }
    }
    read_meaning(invocation, plain, folder);
}

/* No compiler knows Clad's option for finite differences without the plugin, so it is taken out. */
static void take_plugin_option(Invocation *invocation)
{
    List *given = invocation->given;
    FOR_EACH (const char, word, given) {
        if (!g_str_has_suffix(word, "-fprint-num-diff-errors"))
            continue;
        invocation->asks_for_differences = true;
        do
            list_remove_at(given, word_index--);
        while (word_index >= 0 && is_one_of(list_at(given, word_index), "-Xclang -plugin-arg-clad"));
    }
}

Invocation *read_invocation(const List *words, const char *folder)
{
    int start = find_compiler(words) + 1;
    Invocation *invocation =
        NEW(Invocation, .program = list_copy(words), .given = list_rest(words, start), .sources = list_new(),
            .settings = list_new(), .reading = list_new(), .dialect = list_new(), .stop = STOPS_AT_PROGRAM);
    list_truncate(invocation->program, start);
    take_plugin_option(invocation);
    invocation->arguments = expand_responses(invocation->given, folder);
    FOR_EACH (const char, word, invocation->given)
        invocation->has_responses |= word[0] == '@';
    read_arguments(invocation, folder);
    return invocation;
}

const char *ask_compiler(const Invocation *invocation, const List *arguments)
{
    List *words = list_copy(invocation->program);
    list_add_all(words, arguments);
    list_add(words, NULL);
    char *output = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)words->pdata, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                      NULL, NULL, &output, NULL, &status, NULL))
        return NULL;
    arena_adopt(output, g_free);
    return status ? NULL : output;
}
