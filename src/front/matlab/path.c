#include "front/matlab/path.h"

#include "front/matlab/directives.h"
#include "front/matlab/names.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_ANCESTRY = 64 };

Path *path_new(const List *folders, const List *library, const char *rules)
{
    return NEW(Path, list_copy(folders), list_copy(library), rules, list_new(), list_new(), map_new_by_text(),
               map_new_by_text(), map_new_by_text(), .answers = {map_new_by_text(), map_new_by_text()});
}

static void read_whole(Path *path, MatlabFile *file)
{
    parse_matlab_file(file);
    read_declarations(path, file);
    resolve_names(path, file);
}

MatlabFile *path_read(Path *path, const char *name, Origin origin)
{
    const char *key = arena_adopt(g_canonicalize_filename(name, NULL), g_free);
    MatlabFile *file = map_get(path->by_path, key);
    if (file)
        return file;
    file = NEW(MatlabFile, name, arena_adopt(g_path_get_dirname(name), g_free), "", origin);
    map_put(path->by_path, key, file);
    list_add(path->files, file);
    char *text = NULL;
    gsize length = 0;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(name, &text, &length, &error)) {
        file->fault = NEW(Diagnostic, SEVERITY_ERROR, {name}, arena_format("%s", error->message),
                          "check the path and the file's permissions");
        return file;
    }
    file->text = arena_adopt(text, g_free);
    if (strlen(text) < length)
        file->fault = NEW(Diagnostic, SEVERITY_ERROR, {name, 1}, "this file holds zero bytes, as UTF-16 does",
                          "save it as UTF-8");
    else
        read_whole(path, file);
    return file;
}

MatlabFile *path_peek(const Path *path, const char *file)
{
    Path *other = path_new(path->folders, NULL, NULL);
    other->listings = path->listings;
    return path_read(other, file, ORIGIN_USER);
}

bool is_user_file(const Path *path, const char *file)
{
    return g_str_has_suffix(file, ".m") &&
           !list_has_text(path->library, arena_adopt(g_path_get_dirname(file), g_free));
}

MatlabFile *path_read_text(Path *path, const char *text, Span span, Origin origin)
{
    MatlabFile *file = NEW(MatlabFile, span.file, NULL, text, origin);
    read_whole(path, file);
    if (file->fault)
        file->fault = NEW(Diagnostic, SEVERITY_ERROR, span, file->fault->cause, file->fault->remedy);
    return file;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const List *path_listing(Path *path, const char *folder)
{
    if (map_has(path->listings, folder))
        return map_get(path->listings, folder);
    List *names = map_list(path->listings, folder);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        list_add(names, arena_format("%s", name));
    qsort((void *)names->pdata, names->len, sizeof(char *), compare_names);
    return names;
}

static Found main_of(MatlabFile *file)
{
    Routine *routine = file->script ? NULL : list_at(file->routines, 0);
    FOR_EACH (Routine, method, file->class_name ? file->routines : NULL)
        routine = g_str_equal(method->name, file->class_name) ? method : routine;
    return (Found){file, routine};
}

static bool holds(Path *path, const char *folder, const char *name)
{
    const List *names = path_listing(path, folder);
    return names->len &&
           bsearch((const void *)&name, (const void *)names->pdata, names->len, sizeof name, compare_names);
}

/* The packages of a dotted name become folders. */
static Found find_in_folder(Path *path, const char *folder, const char *name, Origin origin)
{
    for (const char *dot; (dot = strchr(name, '.')); name = dot + 1) {
        const char *package = arena_format("+%.*s", (int)(dot - name), name);
        if (!holds(path, folder, package))
            return (Found){0};
        folder = arena_format("%s/%s", folder, package);
    }
    static const char *const compiled[] = {"mex", "mexa64", "oct", "p"};
    for (size_t i = 0; i < G_N_ELEMENTS(compiled); i++)
        if (holds(path, folder, arena_format("%s.%s", name, compiled[i])))
            return (Found){.is_compiled = true};
    const char *file = arena_format("%s.m", name), *class_folder = arena_format("%s/@%s", folder, name);
    if (holds(path, folder, strrchr(class_folder, '@')) && holds(path, class_folder, file))
        folder = class_folder;
    if (holds(path, folder, file))
        return main_of(
            path_read(path, g_str_equal(folder, ".") ? file : arena_format("%s/%s", folder, file), origin));
    return (Found){0};
}

static Found find_in_folders(Path *path, const List *folders, const char *name, Origin origin)
{
    Map *answers = path->answers[origin];
    if (!map_has(answers, name)) {
        Found found = {0};
        FOR_EACH (const char, folder, folders)
            if (!found.file && !found.is_compiled)
                found = find_in_folder(path, folder, name, origin);
        if (origin == ORIGIN_USER && !found.file && !found.is_compiled)
            list_add(path->missing, name);
        map_put(answers, name, arena_copy(&found, sizeof found));
    }
    return *(Found *)map_get(answers, name);
}

/* A nested function is seen from its parent, and from whatever else is nested there. */
static Routine *find_in_file(const Routine *scope, const char *name)
{
    for (const Routine *parent = scope;; parent = parent->parent) {
        FOR_EACH (Routine, routine, scope->file->routines)
            if (routine->parent == parent && !routine->is_method && g_str_equal(routine->name, name))
                return routine;
        if (!parent)
            return NULL;
    }
}

static Found find_local(Path *path, const Routine *scope, const char *name)
{
    MatlabFile *file = scope->file;
    Routine *routine = find_in_file(scope, name);
    /* The main function goes by its file's name, whatever it calls itself. */
    if (routine && routine != main_of(file).routine)
        return (Found){file, routine, true};
    if (!file->folder)
        return (Found){0};
    bool is_private = g_str_has_suffix(file->folder, "/private") || g_str_equal(file->folder, "private");
    Found found = find_in_folder(path, is_private ? file->folder : arena_format("%s/private", file->folder),
                                 name, file->origin);
    found.is_local = found.file != NULL;
    return found;
}

static Found find_imported(Path *path, const Routine *scope, const char *name)
{
    for (; scope; scope = scope->parent) {
        FOR_EACH (const char, import, scope->imports) {
            const char *last = strrchr(import, '.');
            if (!last || (!g_str_equal(last + 1, "*") && !g_str_equal(last + 1, name)))
                continue;
            Found found =
                find_function(path, NULL, arena_format("%.*s.%s", (int)(last - import), import, name));
            found.is_local = true;
            if (found.file)
                return found;
        }
    }
    return (Found){0};
}

Found find_function(Path *path, const Routine *scope, const char *name)
{
    if (scope && scope->file && scope->file->origin == ORIGIN_RULES)
        return scope->file->users_scope ? find_function(path, scope->file->users_scope, name) : (Found){0};
    Found found = scope && scope->file ? find_local(path, scope, name) : (Found){0};
    if (!found.file && !found.is_compiled)
        found = find_imported(path, scope, name);
    if (!found.file && !found.is_compiled)
        found = find_in_folders(path, path->folders, name, ORIGIN_USER);
    const char *dot = strrchr(name, '.');
    Routine *method =
        dot && !found.file ? find_method(path, arena_format("%.*s", (int)(dot - name), name), dot + 1) : NULL;
    return method && method->is_static ? (Found){method->file, method} : found;
}

Found find_in_library(Path *path, const char *name)
{
    return find_in_folders(path, path->library, name, ORIGIN_LIBRARY);
}

static Service declared_service(const MatlabFile *file)
{
    return strstr(file->text, "\n%serves all calls\n")         ? SERVES_ALL
           : strstr(file->text, "\n%serves users' tangents\n") ? SERVES_USERS_TANGENTS
                                                               : SERVES_VARIED;
}

Routine *find_rule(Path *path, const char *name)
{
    if (!path->rule_by_name) {
        path->rule_by_name = map_new_by_text();
        FOR_EACH_OF (const char, entry, path_listing(path, path->rules)) {
            if (!g_str_has_suffix(entry, ".m"))
                continue;
            MatlabFile *file = path_read(path, arena_format("%s/%s", path->rules, entry), ORIGIN_RULES);
            if (file->fault)
                g_error("%s:%d: %s", file->path, file->fault->span.line, file->fault->cause);
            file->service = declared_service(file);
            FOR_EACH (Routine, rule, file->routines)
                map_put(path->rule_by_name, rule->name, rule);
        }
    }
    return map_get(path->rule_by_name, name);
}

static Routine *find_inherited(Path *path, const char *class_name, const char *name, int depth)
{
    const MatlabFile *file = find_in_folders(path, path->folders, class_name, ORIGIN_USER).file;
    if (!file || depth > DEEPEST_ANCESTRY)
        return NULL;
    FOR_EACH (Routine, routine, file->routines)
        if (routine->is_method && g_str_equal(routine->name, name))
            return routine;
    const char *own_file = arena_format("%s/%s.m", file->folder, name);
    Routine *method = strstr(file->folder, "@") && holds(path, file->folder, strrchr(own_file, '/') + 1)
                          ? main_of(path_read(path, own_file, ORIGIN_USER)).routine
                          : NULL;
    FOR_EACH (const char, superclass, file->superclasses)
        method = method ? method : find_inherited(path, superclass, name, depth + 1);
    return method;
}

Routine *find_method(Path *path, const char *class_name, const char *name)
{
    return find_inherited(path, class_name, name, 0);
}

bool has_method(Path *path, const char *name)
{
    FOR_EACH (MatlabFile, file, path->files)
        if (file->class_name && find_method(path, file->class_name, name))
            return true;
    return false;
}

const char *file_tag(const MatlabFile *file)
{
    return arena_format("%05x", g_str_hash(file->text) & 0xFFFFF);
}
