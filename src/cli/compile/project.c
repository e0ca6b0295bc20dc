#include "cli/compile/project.h"

#include "cli/compile/outline.h"
#include "cli/compile/parsed.h"
#include "driver/c_options.h"
#include "driver/database.h"
#include "driver/inputs.h"

/* One build may have several programs, which may each define a function. The nearest definition wins. */
typedef enum { IN_COMMAND, NAMED, IN_TARGET, IN_LIBRARY, IN_OTHER_PROGRAM } Distance;

/* How many sources are parsed on the chance that a macro in them makes a definition. */
enum { MOST_GUESSES = 4 };

typedef struct {
    const Operand *source;
    Distance distance;
    Headers *headers;
    const SourceInput *input; /* NULL until it is parsed, and if that fails */
    Diagnostics *faults;      /* NULL until it is parsed */
} Member;

/* ---- Listing the sources ---- */

static const char *nearest_database(void)
{
    const char *folder = arena_adopt(g_get_current_dir(), g_free);
    for (;; folder = arena_adopt(g_path_get_dirname(folder), g_free)) {
        const char *path = path_from(folder, "compile_commands.json");
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return path;
        if (g_str_equal(folder, "/"))
            return NULL;
    }
}

/* Of Operand. */
static List *recorded_sources(Project *project)
{
    List *databases = list_new(), *sources = list_new();
    FOR_EACH (const char, path, project->named)
        if (g_str_has_suffix(path, ".json"))
            list_add(databases, path);
    if (!list_length(databases) && nearest_database())
        list_add(databases, nearest_database());
    project->has_database = list_length(databases);
    FOR_EACH (const char, path, databases) {
        const char *text = read_text_file(path, project->diags);
        const List *entries = text ? database_commands(path, text, project->diags) : NULL;
        FOR_EACH (const RecordedCommand, entry, entries) {
            const List *own =
                list_length(entry->words) ? read_invocation(entry->words, entry->folder)->sources : NULL;
            FOR_EACH (const Operand, source, own)
                if (!source->is_header && text_file(source->path) == text_file(entry->path))
                    list_add(sources, source);
        }
    }
    return sources;
}

/* CMake and Meson keep a target's objects in a folder of its own. Elsewhere, each source stands alone. */
static const char *target_of(const Operand *source)
{
    const char *object = source->invocation->output ? source->invocation->output : "";
    const char *end = strstr(object, ".dir/") ? strstr(object, ".dir/") : strstr(object, ".p/");
    if (!end)
        return source->path;
    const char *start = end;
    while (start > object && start[-1] != '/')
        start--;
    return arena_format("%.*s", (int)(end - start), start);
}

static void add_member(Project *project, const Operand *source, Distance distance)
{
    if (text_file(source->path))
        list_add(project->members, NEW(Member, source, distance));
}

static void add_named(Project *project, const char *path, const List *recorded)
{
    const Operand *source = operand_like(project->invocation, path);
    FOR_EACH_REVERSED (const Operand, each, recorded)
        source = text_file(each->path) == text_file(path) ? each : source;
    add_member(project, source, NAMED);
}

static void add_recorded(Project *project, const List *recorded)
{
    const char *own_target = target_of(list_at(project->invocation->sources, 0));
    Map *programs = map_new_by_text();
    FOR_EACH (const Operand, source, recorded)
        if (text_file(source->path) && may_define(text_file(source->path), "main"))
            map_add(programs, target_of(source));
    FOR_EACH (const Operand, source, recorded)
        add_member(project, source,
                   g_str_equal(target_of(source), own_target) ? IN_TARGET
                   : map_has(programs, target_of(source))     ? IN_OTHER_PROGRAM
                                                              : IN_LIBRARY);
}

static int compare_distances(const void *a, const void *b, void *context)
{
    (void)context;
    return (int)(*(Member *const *)a)->distance - (int)(*(Member *const *)b)->distance;
}

/* Nearest first. A source that is built in several ways is read in the nearest. */
static const List *members_of(Project *project)
{
    if (project->members)
        return project->members;
    project->members = list_new();
    FOR_EACH (const Operand, source, project->invocation->sources)
        add_member(project, source, IN_COMMAND);
    const List *recorded = recorded_sources(project);
    FOR_EACH (const char, path, project->named)
        if (!g_str_has_suffix(path, ".json"))
            add_named(project, path, recorded);
    add_recorded(project, recorded);
    list_sort(project->members, compare_distances, NULL);
    Map *seen = map_new();
    FOR_EACH (Member, member, project->members)
        if (map_add(seen, text_file(member->source->path)))
            member->headers = find_headers(member->source, project->job->runtime_headers);
        else
            list_remove_at(project->members, member_index--);
    return project->members;
}

/* ---- Choosing among them ---- */

static bool is_users(const Reached *reached)
{
    return !reached->is_system && !reached->is_adjoins;
}

/* The TextFiles that the selected sources read. */
static Map *files_of(const Selection *selection)
{
    Map *files = map_new();
    FOR_EACH (const Headers, headers, selection->headers)
        FOR_EACH (const Reached, each, headers->files)
            map_add(files, each->file);
    return files;
}

static bool is_selected(const Selection *selection, const Member *member)
{
    FOR_EACH (const Headers, headers, selection->headers)
        if (text_file(headers->source->path) == text_file(member->source->path))
            return true;
    return false;
}

static bool parse_member(const Project *project, Member *member)
{
    if (!member->faults) {
        member->faults = diagnostics_new();
        member->input =
            parse_operand(member->source, false, project->invocation, project->job, member->faults);
    }
    return member->input != NULL;
}

static void report_faults(const Project *project, const Member *member)
{
    diag_kept(project->diags, list_at(member->faults->messages, 0));
}

static void select_member(const Project *project, Selection *selection, const Member *member)
{
    complete_headers(member->headers, project->invocation, project->job->runtime_headers);
    list_add(selection->inputs, member->input);
    list_add(selection->headers, member->headers);
}

/* Whether it has a class that descends from one of `bases`, in a file that is not `known`, or is an
 * instance of a template that does. */
static bool extends(const Member *member, const List *bases, Map *known)
{
    List *family = list_copy(bases);
    FOR_EACH (const char, base, family)
        FOR_EACH (const Reached, each, member->headers->files)
            FOR_EACH_OF (const char, name, is_users(each) ? classes_from(each->file, base) : list_new()) {
                if (!map_has(known, each->file) || has_instance(text_file(member->source->path), name))
                    return true;
                if (!list_has_text(family, name))
                    list_add(family, name);
            }
    return false;
}

bool add_overriders(Project *project, Selection *selection)
{
    List *bases = list_new();
    FOR_EACH_OF (const char, qualified, dispatching_classes(selection->inputs)) {
        const char *name = list_last(plain_names(qualified));
        if (name && !list_has_text(bases, name))
            list_add(bases, name);
    }
    int before = list_length(selection->inputs);
    Map *known = files_of(selection);
    FOR_EACH (Member, member, list_length(bases) ? members_of(project) : NULL) {
        if (member->distance == IN_OTHER_PROGRAM || is_selected(selection, member) ||
            !extends(member, bases, known))
            continue;
        if (!parse_member(project, member)) {
            report_faults(project, member);
            continue;
        }
        select_member(project, selection, member);
        known = files_of(selection);
    }
    return list_length(selection->inputs) > before;
}

/* `names` are those of the function and its scopes. A header that is `known` has given what it has. */
static bool seems_to_define(const Member *member, const List *names, Map *known)
{
    const char *name = list_last(names), *scope = list_at(names, list_length(names) - 2);
    FOR_EACH (const Reached, each, member->headers->files)
        if (is_users(each) && (!each_index || !map_has(known, each->file)) && may_define(each->file, name) &&
            (!scope || has_word(each->file, scope) || !g_str_equal(name, "operator")))
            return true;
    return false;
}

/* The nearest of the candidates (Members) that has it; NULL if there is none, or after reporting a tie. */
static const Member *definer_among(const Project *project, const List *candidates, const char *label,
                                   const char *name)
{
    const Member *found = NULL;
    FOR_EACH (Member, member, candidates) {
        if (found && member->distance > found->distance)
            break;
        if (!parse_member(project, member)) {
            report_faults(project, member);
        } else if (parsed_defines(member->input, label)) {
            if (found) {
                diag_error(project->diags, (Span){0}, "'%s' is defined both in %s and in %s", name,
                           found->source->path, member->source->path);
                diag_help(project->diags, "name the one that is linked, with -sources FILE before -compile");
                return NULL;
            }
            found = member;
        }
    }
    return found;
}

static const Member *find_definer(Project *project, const Selection *selection, const char *label)
{
    const char *name = parsed_name(selection->inputs, label);
    const List *names = name ? plain_names(name) : NULL;
    List *likely = list_new(), *possible = list_new();
    Map *known = files_of(selection);
    FOR_EACH (const Member, member, list_length(names) ? members_of(project) : NULL) {
        if (is_selected(selection, member))
            continue;
        if (seems_to_define(member, names, known))
            list_add(likely, member);
        else if (member->distance == NAMED || (list_length(possible) < MOST_GUESSES &&
                                               has_word(text_file(member->source->path), list_last(names))))
            list_add(possible, member);
    }
    int errors = project->diags->errors;
    const Member *found = definer_among(project, likely, label, name);
    return found || project->diags->errors > errors ? found : definer_among(project, possible, label, name);
}

bool add_definitions(Project *project, Selection *selection, const List *labels)
{
    int before = list_length(selection->inputs);
    FOR_EACH (const char, label, labels) {
        bool is_found = false;
        FOR_EACH (const SourceInput, input, selection->inputs)
            is_found |= parsed_defines(input, label);
        const Member *member = is_found ? NULL : find_definer(project, selection, label);
        if (member)
            select_member(project, selection, member);
    }
    return list_length(selection->inputs) > before;
}
