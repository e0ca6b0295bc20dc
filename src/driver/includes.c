#include "driver/includes.h"

#include "driver/c_options.h"
#include "driver/inputs.h"
#include "driver/names.h"
#include "front/c/read.h"
#include "print/c/print.h"
#include "print/fortran/blocks.h"

#include <string.h>

typedef struct Include {
    const char *path, *text;
    bool is_fortran;
    List *directives;         /* of Inclusion, in order */
    const char *declarations; /* the new ones; may be empty */
    bool has_derivative;      /* for those, or for an include of its own */
} Include;

/* Where the text names another file. */
typedef struct {
    int start, end;
    Include *include;
} Inclusion;

typedef struct {
    const Job *job;
    const LinkInput *linked;
    Map *by_identity;
    List *includes; /* each after those that it includes */
    GRegex *directive, *word;
} Finder;

static GRegex *pattern_new(const char *pattern)
{
    return arena_adopt(g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL),
                       (GDestroyNotify)g_regex_unref);
}

/* ---- Finding them ---- */

static const char *locate(const char *name, const char *includer, const SourceInput *input)
{
    List *folders = list_of(arena_adopt(g_path_get_dirname(includer), g_free));
    FOR_EACH (const char, option, input->options)
        if (g_str_has_prefix(option, "-I") || g_str_equal(option, "-iquote"))
            list_add(folders,
                     c_option_has_value(option) ? list_at(input->options, option_index + 1) : option + 2);
    FOR_EACH (const char, folder, folders)
        if (g_file_test(path_from(folder, name), G_FILE_TEST_IS_REGULAR))
            return path_from(folder, name);
    return NULL;
}

static Include *read_include(const Finder *finder, const char *path, const SourceInput *input);

static List *find_inclusions(const Finder *finder, const char *path, const char *text,
                             const SourceInput *input)
{
    List *inclusions = list_new();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(finder->directive, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        Inclusion inclusion = {0};
        g_match_info_fetch_pos(match, 1, &inclusion.start, &inclusion.end);
        const char *found = locate(arena_adopt(g_match_info_fetch(match, 1), g_free), path, input);
        inclusion.include = found ? read_include(finder, found, input) : NULL;
        if (inclusion.include)
            list_add(inclusions, arena_copy(&inclusion, sizeof inclusion));
    }
    return inclusions;
}

static Include *read_include(const Finder *finder, const char *path, const SourceInput *input)
{
    const char *identity = file_identity(path);
    if (!identity || map_has(finder->by_identity, identity))
        return identity ? map_get(finder->by_identity, identity) : NULL;
    const char *text = read_text_file(path, diagnostics_new());
    Include *include =
        NEW(Include, path, text ? text : "", language_is_fortran(language_of(finder->job, input->path)));
    map_put(finder->by_identity, identity, include);
    include->directives = find_inclusions(finder, path, include->text, input);
    list_add(finder->includes, include);
    return include;
}

/* ---- What they declare ---- */

static void add_words(const Finder *finder, const Include *include, Map *words, Map *seen)
{
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(finder->word, include->text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 1);
        if (word && *word && !map_has(words, word))
            map_add(words, arena_format("%s", word));
    }
    FOR_EACH (Inclusion, inclusion, seen ? include->directives : NULL)
        if (map_add(seen, inclusion->include))
            add_words(finder, inclusion->include, words, seen);
}

static void add_types_from(const Include *include, const Type *type, List *types, Map *seen)
{
    while (type->element)
        type = type->element;
    if (!type->record || !map_add(seen, type->record))
        return;
    if (type->record->span.file &&
        !g_strcmp0(file_identity(type->record->span.file), file_identity(include->path)))
        list_add(types, type);
    FOR_EACH (Field, field, type->record->fields)
        add_types_from(include, field->type, types, seen);
}

static const char *declare_in_c(const Finder *finder, const Include *include)
{
    const LinkInput *linked = finder->linked;
    Map *words = map_new_by_text();
    Map *seen = map_new();
    add_words(finder, include, words, NULL);
    Supplement header = {list_new(), list_new(), list_new(), map_new_by_text()};
    FOR_EACH (Function, head, linked->heads) {
        if (head->interface)
            continue;
        if (map_has(words, head->origin->name) && !head->is_private)
            list_add(header.functions, head);
        FOR_EACH (Var, parameter, head->parameters)
            add_types_from(include, parameter->type, header.types, seen);
    }
    FOR_EACH (Var, global, linked->program->globals) {
        const List *shadows =
            global->module || global->block ? NULL : shadow_variables(linked->shadows, global);
        FOR_EACH (Var, shadow, shadows) {
            if (map_has(words, global->name) && !shadow->is_private)
                list_add(header.globals, shadow);
            add_types_from(include, shadow->type, header.types, seen);
        }
    }
    if (!list_length(header.types) && !list_length(header.globals) && !list_length(header.functions))
        return "";
    add_words(finder, include, header.known_names, map_new());
    return print_c_header(&header);
}

static bool declares_block(const Include *include, const SharedBlock *block)
{
    const char *named = arena_format("^[ \\t]*common[^!\\n]*/[ \\t]*\\Q%s\\E[ \\t]*/", block->name);
    return g_regex_match(pattern_new(named), include->text, 0, NULL) ||
           (!*block->name &&
            g_regex_match(pattern_new("^[ \\t]*common[ \\t]+[a-z]"), include->text, 0, NULL));
}

static const char *declare_in_fortran(const Finder *finder, const Include *include)
{
    GString *text = text_new();
    Map *blocks = map_new();
    Map *taken = map_new_by_text();
    Include folded = {.text = arena_adopt(g_ascii_strdown(include->text, -1), g_free)};
    add_words(finder, &folded, taken, NULL);
    FOR_EACH (Var, global, finder->linked->program->globals)
        FOR_EACH (Shadows, shadows, global->block ? finder->linked->shadows : NULL) {
            const SharedBlock *block =
                has_shadow_variable(shadows, global) && is_shadow_exchanged(shadows, global)
                    ? shadow_variable(shadows, global)->block
                    : NULL;
            if (block && map_add(blocks, block) && declares_block(include, global->block))
                g_string_append(text, print_block_for_include(block, taken));
        }
    return text->str;
}

/* ---- Their text ---- */

static const char *guard_of(const char *name)
{
    char *stem =
        arena_adopt(g_ascii_strup(name, strrchr(name, '.') ? strrchr(name, '.') - name : -1), g_free);
    return arena_format("%s%s_LOADED", g_ascii_isdigit(*stem) ? "H" : "",
                        g_strcanon(stem, G_CSET_A_2_Z G_CSET_DIGITS, '_'));
}

static const char *text_of(const Job *job, const Include *include)
{
    GString *text = text_new();
    if (!include->is_fortran) {
        const char *guard = guard_of(include_name(job, include->path));
        g_string_append_printf(text, "#ifndef %s\n#define %s\n", guard, guard);
    }
    int done = 0;
    FOR_EACH (Inclusion, inclusion, include->directives) {
        if (!inclusion->include->has_derivative)
            continue;
        g_string_append_printf(text, "%.*s%s", inclusion->start - done, include->text + done,
                               include_name(job, inclusion->include->path));
        done = inclusion->end;
    }
    g_string_append_printf(text, "%s\n%s%s", include->text + done, include->declarations,
                           include->is_fortran ? "" : "#endif\n");
    return text->str;
}

void add_derivative_includes(const Job *job, const List *inputs, const LinkInput *linked, Outcome *outcome)
{
    /* Comments and strings match first, and so give no word. */
    Finder finder = {job,
                     linked,
                     map_new_by_text(),
                     list_new(),
                     pattern_new("^[ \\t]*#?[ \\t]*include[ \\t]*[\"'<]([^\"'>\\r\\n]+)"),
                     pattern_new("/\\*(?s:.*?)\\*/|//.*|\"[^\"\\n]*\"|(\\w+)")};
    FOR_EACH (SourceInput, input, inputs) {
        /* The output for C++ declares its own mirrors of classes. */
        const char *text = input->is_cxx ? NULL : read_text_file(input->path, diagnostics_new());
        find_inclusions(&finder, input->path, text ? text : "", input);
    }
    Map *names = map_new_by_text();
    FOR_EACH (OutputFile, file, outcome->files)
        map_add(names, file->name);
    FOR_EACH (Include, include, finder.includes) {
        list_add(outcome->sources, g_strdup(include->path));
        include->declarations = (include->is_fortran ? declare_in_fortran : declare_in_c)(&finder, include);
        bool is_wanted = *include->declarations;
        FOR_EACH (Inclusion, inclusion, include->directives)
            is_wanted |= inclusion->include->has_derivative;
        include->has_derivative = is_wanted && map_add(names, include_name(job, include->path));
        if (include->has_derivative)
            outcome_add_file(outcome, include_name(job, include->path), text_of(job, include));
    }
}
