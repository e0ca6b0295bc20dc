#include "cli/compile/headers.h"

#include "cli/compile/rules.h"
#include "driver/c_options.h"
#include "driver/inputs.h"

typedef enum { INCLUDES_QUOTED, INCLUDES_ANGLED, INCLUDES_NEXT, INCLUDES_MACRO, DEFINES_MACRO } DirectiveKind;

typedef struct {
    DirectiveKind kind;
    const char *name;
} Directive;

typedef struct {
    const char *path;
    bool is_system, is_for_quoted;
} Folder;

/* ---- One file ---- */

static const char name_letters[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_";

static const char *skip_blanks(const char *at)
{
    for (;;) {
        at += strspn(at, " \t");
        const char *end = g_str_has_prefix(at, "/*") ? strstr(at + 2, "*/") : NULL;
        if (end)
            at = end + 2;
        else if (at[0] == '\\' && (at[1] == '\n' || at[1] == '\r'))
            at += 1 + strspn(at + 1, "\r\n");
        else
            return at;
    }
}

static Directive *directive_new(DirectiveKind kind, const char *name, size_t length)
{
    char *copy = memcpy(arena_alloc(length + 1), name, length);
    return length ? NEW(Directive, kind, copy) : NULL;
}

/* `at` follows a '#'. NULL if it is of no interest. */
static Directive *read_directive(const char *at)
{
    const char *word = skip_blanks(at);
    at = skip_blanks(word + strspn(word, name_letters));
    if (g_str_has_prefix(word, "define"))
        return directive_new(DEFINES_MACRO, at, strspn(at, name_letters));
    if (!g_str_has_prefix(word, "include") && !g_str_has_prefix(word, "import"))
        return NULL;
    if (*at != '"' && *at != '<')
        return directive_new(INCLUDES_MACRO, at, strspn(at, name_letters));
    DirectiveKind kind = g_str_has_prefix(word, "include_next") ? INCLUDES_NEXT
                         : *at == '"'                           ? INCLUDES_QUOTED
                                                                : INCLUDES_ANGLED;
    return directive_new(kind, at + 1, strcspn(at + 1, "\">\n"));
}

static TextFile *load_file(const char *path)
{
    const char *text =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? read_text_file(path, diagnostics_new()) : NULL;
    if (!text)
        return NULL;
    TextFile *file = NEW(TextFile, text, list_new());
    for (const char *at = text; (at = strchr(at, '#'));) {
        const Directive *directive = read_directive(++at);
        if (directive)
            list_add(file->directives, directive);
    }
    return file;
}

TextFile *text_file(const char *path)
{
    /* Keyed by path, and by identity. */
    static const char owner;
    Map *cache = map_cache(&owner);
    if (!map_has(cache, &owner))
        map_put(cache, &owner, map_new_by_text());
    Map *files = map_get(cache, &owner);
    if (!map_has(files, path)) {
        const char *identity = file_identity(path);
        if (identity && !map_has(files, identity))
            map_put(files, identity, load_file(path));
        map_put(files, path, identity ? map_get(files, identity) : NULL);
    }
    return map_get(files, path);
}

/* ---- The search ---- */

typedef struct {
    Headers *headers;
    const char *own_folder;
    List *folders; /* of Folder, in the compiler's order */
    Map *seen;     /* the TextFiles that have been reached */
    Map *macros;   /* the names of those that are defined anywhere */
    List *computed;
} Search;

static List *values_of(const List *options, const char *name)
{
    List *values = list_new();
    FOR_EACH (const char, option, options)
        if (c_option_has_value(option) && list_at(options, ++option_index) && g_str_equal(option, name))
            list_add(values, list_at(options, option_index));
    return values;
}

static List *listed_in(const char *variable)
{
    List *paths = list_new();
    g_auto(GStrv) parts = g_strsplit(g_getenv(variable) ? g_getenv(variable) : "", ":", -1);
    for (char **part = parts; *part; part++)
        list_add(paths, arena_format("%s", **part ? *part : "."));
    return paths;
}

static List *folders_of(const List *options, const char *own_folder)
{
    const struct {
        const List *paths;
        bool is_system, is_for_quoted;
    } groups[] = {{values_of(options, "-iquote"), .is_for_quoted = true},
                  {LIST(own_folder)},
                  {values_of(options, "-I")},
                  {listed_in("CPATH")},
                  {values_of(options, "-isystem"), true},
                  {listed_in("CPLUS_INCLUDE_PATH"), true},
                  {LIST("/usr/local/include", "/usr/include"), true},
                  {values_of(options, "-idirafter"), true}};
    List *folders = list_new();
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        FOR_EACH (const char, path, groups[i].paths)
            list_add(folders, NEW(Folder, path, groups[i].is_system, groups[i].is_for_quoted));
    return folders;
}

/* NULL if there is no such file. */
static const TextFile *reach(Search *search, const char *path, bool is_system)
{
    TextFile *file = text_file(path);
    if (file && map_add(search->seen, file))
        list_add(search->headers->files,
                 NEW(Reached, file, path, is_system, g_str_has_prefix(path, search->own_folder)));
    return file;
}

static const TextFile *reach_in_folders(Search *search, const Directive *directive, bool is_system)
{
    FOR_EACH (const Folder, folder, search->folders) {
        const TextFile *file =
            folder->is_for_quoted && directive->kind == INCLUDES_ANGLED
                ? NULL
                : reach(search, path_from(folder->path, directive->name), is_system || folder->is_system);
        if (file && directive->kind != INCLUDES_NEXT)
            return file;
    }
    return NULL;
}

static void reach_quoted(Search *search, const Reached *from, const Directive *directive)
{
    const char *folder = strchr(from->path, '/') ? arena_adopt(g_path_get_dirname(from->path), g_free) : NULL;
    const TextFile *file = reach(search, path_from(folder, directive->name), from->is_system);
    if (!file || from == list_at(search->headers->files, 0))
        list_add(
            search->headers->quoted,
            NEW(Quoted, directive->name, file ? file : reach_in_folders(search, directive, from->is_system)));
}

static void follow(Search *search, const Reached *from)
{
    FOR_EACH (const Directive, directive, from->file->directives) {
        if (directive->kind == DEFINES_MACRO)
            map_add(search->macros, directive->name);
        else if (directive->kind == INCLUDES_MACRO)
            list_add(search->computed, directive->name);
        else if (directive->kind == INCLUDES_QUOTED)
            reach_quoted(search, from, directive);
        else
            reach_in_folders(search, directive, from->is_system);
    }
}

Headers *find_headers(const Operand *source, const char *own_folder)
{
    const List *options = source->invocation->reading;
    Headers *headers = NEW(Headers, source, list_new(), list_new(), .is_complete = true);
    Search search = {headers,   own_folder,        folders_of(options, own_folder),
                     map_new(), map_new_by_text(), list_new()};
    if (!reach(&search, source->path, false))
        return headers;
    List *forced = values_of(options, "-include");
    list_add_all(forced, values_of(options, "-imacros"));
    FOR_EACH (const char, name, forced)
        reach_quoted(&search, &(Reached){.path = ""}, &(Directive){INCLUDES_QUOTED, name});
    FOR_EACH (const Reached, each, headers->files)
        follow(&search, each);
    FOR_EACH_OF (const char, definition, values_of(options, "-D"))
        map_add(search.macros, arena_format("%.*s", (int)strspn(definition, name_letters), definition));
    /* Libraries have hooks of this kind, which hardly anyone defines. */
    FOR_EACH (const char, macro, search.computed)
        headers->is_complete &= !map_has(search.macros, macro);
    return headers;
}

void complete_headers(Headers *headers, const Invocation *compiler, const char *own_folder)
{
    if (headers->is_complete)
        return;
    const Operand *source = headers->source;
    List *words = LIST("-M", "-MG", "-w", "-DADJOIN_COMPILING", "-I", own_folder);
    list_add_all(words, options_for_c(source->invocation->reading, source->is_cxx));
    list_add_all(words, source->invocation->dialect);
    list_add_all(words, LIST("-x", source->is_cxx ? "c++" : "c", source->path));
    const char *rule = ask_compiler(compiler, words);
    Search search = {headers, own_folder, .seen = map_new()};
    FOR_EACH (const Reached, each, headers->files)
        map_add(search.seen, each->file);
    FOR_EACH_OF (const char, path, paths_in_rules(rule ? rule : ""))
        reach(&search, path, g_str_has_prefix(path, "/usr/"));
    headers->is_complete = rule != NULL;
}
