/* Varied data that goes where no derivative can follow: into text, a file or a handle object. That does no
 * harm until it comes back, so what may read it gives results whose derivatives are errors. */
#include "dynamic/specialise/specialiser.h"

#include "base/words.h"
#include "front/matlab/names.h"

#include <string.h>

static const char text_readers[] =
    "str2double str2num sscanf textscan strread str2func inline hex2num jsondecode eval evalc";
static const char file_writers[] =
    "fwrite fprintf fputs fdisp dlmwrite csvwrite xlswrite writematrix writecell h5write ncwrite setenv "
    "putenv setappdata system unix dos ";
static const char file_readers[] =
    "load fread fscanf dlmread csvread xlsread readmatrix readcell readtable importdata textscan textread "
    "h5read ncread getappdata ";
/* These give text, which may never be taken for a number. */
static const char line_readers[] = "fileread fgetl fgets readlines getenv system unix dos";

/* Their first argument is no file. */
static const char unnamed_stores[] =
    "setenv putenv getenv setappdata getappdata system unix dos cellfun arrayfun";

void note_leak(Specialiser *s, const Span **leak)
{
    s->must_restart |= !*leak;
    *leak = *leak ? *leak : arena_copy(&s->at.span, sizeof(Span));
}

bool holds_taint(const Kind *kind)
{
    FOR_EACH (Part, part, kind->parts)
        if (holds_taint(part->kind))
            return true;
    return kind->is_tainted || (kind->element && holds_taint(kind->element));
}

bool any_tainted(const List *values)
{
    FOR_EACH (Expr, value, values)
        if (holds_taint(expr_kind(value)))
            return true;
    return false;
}

const Kind *kind_tainted(const Kind *kind)
{
    if (kind->class == CLASS_FLOAT || kind->class == CLASS_LOGICAL || kind->class == CLASS_INTEGER)
        return kind;
    Kind *tainted = kind_copy(kind);
    tainted->is_tainted = true;
    return tainted;
}

static bool may_call(Specialiser *s, Routine *routine, const char *names)
{
    List *called = list_new();
    call_tree(s->path, routine, called);
    FOR_EACH (const char, name, called)
        if (is_one_of(name, names))
            return true;
    return false;
}

static bool holds_handle_object(const Kind *kind)
{
    FOR_EACH (Part, part, kind->parts)
        if (holds_handle_object(part->kind))
            return true;
    return (kind->class == CLASS_OBJECT && !kind->name) ||
           (kind->element && holds_handle_object(kind->element));
}

static bool any_handle_object(const List *values)
{
    FOR_EACH (Expr, value, values)
        if (holds_handle_object(expr_kind(value)))
            return true;
    return false;
}

/* Whether a handle among the arguments may call one of these. */
static bool passes_one_of(Specialiser *s, const List *arguments, const char *names)
{
    FOR_EACH (Expr, argument, arguments) {
        const Kind *kind = expr_kind(argument);
        if (kind->class == CLASS_HANDLE &&
            (kind->routine ? may_call(s, kind->routine, names) : kind->name && is_one_of(kind->name, names)))
            return true;
    }
    return false;
}

static bool reaches(Specialiser *s, Routine *routine, const List *arguments, const char *names)
{
    return may_call(s, routine, names) || passes_one_of(s, arguments, names);
}

bool may_touch_leak(Specialiser *s, Routine *routine, const List *arguments)
{
    return (s->findings->leak_to_object && any_handle_object(arguments)) ||
           (any_tainted(arguments) &&
            (reaches(s, routine, arguments, text_readers) || reaches(s, routine, arguments, file_writers))) ||
           (s->findings->leak_to_file &&
            (reaches(s, routine, arguments, file_readers) || reaches(s, routine, arguments, line_readers)));
}

/* A pattern for the file that a call names first, or was opened on. It leaves out the folder and the
 * extension, which may be written in several ways. */
static const char *file_pattern(const List *arguments)
{
    FOR_EACH (Expr, argument, arguments) {
        const Kind *kind = expr_kind(argument);
        const char *name = kind->class == CLASS_FLOAT ? kind->name : kind->text;
        if (!name)
            break;
        if (*name == '-')
            continue;
        char *base = arena_adopt(g_ascii_strdown(name, -1), g_free);
        for (char *slash; (slash = strpbrk(base, "/\\"));)
            base = slash + 1;
        return arena_format("%.*s", (int)strcspn(base, "."), base);
    }
    return "*";
}

void note_written(Specialiser *s, const List *arguments)
{
    note_leak(s, &s->findings->leak_to_file);
    if (!list_has_text(s->findings->written, file_pattern(arguments))) {
        list_add(s->findings->written, file_pattern(arguments));
        s->must_restart = true;
    }
}

bool may_be_written(const Specialiser *s, const List *arguments)
{
    const char *read = file_pattern(arguments);
    FOR_EACH (const char, written, s->findings->written)
        if (g_pattern_match_simple(read, written) || g_pattern_match_simple(written, read))
            return true;
    return false;
}

List *refuse_object(Specialiser *s, Expr *call, int results)
{
    return refuse_results(
        s, call, results,
        arena_format("cannot differentiate through a handle object, which gets active data on line %d",
                     s->findings->leak_to_object->line),
        "keep that data in a structure, a cell array or a value class");
}

List *refuse_file(Specialiser *s, Expr *call, int results)
{
    return refuse_results(
        s, call, results,
        arena_format("cannot differentiate through a file or other store, which gets active data on line %d",
                     s->findings->leak_to_file->line),
        "keep that data in a variable");
}

void require_value(Specialiser *s, Expr *container)
{
    Fork fork = fork_open(s, COMPUTE(s, "isa", container, quoted("handle")));
    compute_all(s, "adjoin_refuse",
                LIST(quoted(arena_format("%s:%d", s->at.span.file, s->at.span.line)),
                     quoted("cannot differentiate through a handle object, which gets active data here"),
                     quoted("keep that data in a structure, a cell array or a value class")),
                0);
    fork_else(s, &fork, NULL);
    fork_close(s, &fork, NULL);
}

/* Itself, or through what it is given to call, as `cellfun` does. */
static bool calls_one_of(Specialiser *s, const char *name, const List *arguments, const char *names)
{
    const char *first = list_length(arguments) ? expr_kind(list_at(arguments, 0))->text : NULL;
    return is_one_of(name, names) || passes_one_of(s, arguments, names) ||
           (first && is_one_of(name, "cellfun arrayfun") && is_one_of(first, names));
}

/* The identifier keeps the file's name. */
static List *open_file(Specialiser *s, const List *arguments, int results)
{
    Kind *kind = kind_plain(CLASS_FLOAT, shape_fixed(1, 1));
    kind->name = expr_kind(list_at(arguments, 0))->text;
    bool is_named = kind->name && !g_str_equal(kind->name, "all");
    return emit_passive(s, expr_named(OP_APPLY, "fopen", all_passive(arguments)),
                        is_named ? list_of(kind) : NULL, results, true);
}

static bool writes_out(const char *name, const List *arguments)
{
    const Kind *first = expr_kind(list_at(arguments, 0));
    bool is_shown = *name == 'f' && (first->class == CLASS_TEXT || first->text || kind_is_constant(first));
    return !is_shown && is_one_of(name, file_writers);
}

List *call_on_leaks(Specialiser *s, const char *name, Found found, const List *arguments, int results)
{
    if (in_rule(s))
        return NULL;
    if (!found.file && list_length(arguments) && g_str_equal(name, "fopen"))
        return open_file(s, arguments, results);
    bool is_tainted = any_tainted(arguments), takes_object = false;
    FOR_EACH (Expr, argument, arguments)
        takes_object |= expr_kind(argument)->class == CLASS_OBJECT && !expr_kind(argument)->name;
    bool is_method = takes_object && (found.file ? !found.is_local && has_method(s->path, name)
                                                 : !find_builtin(name) || has_method(s->path, name));
    bool is_writer = !found.file && (is_tainted || any_varied(arguments)) && writes_out(name, arguments);
    const List *files = is_one_of(name, unnamed_stores) ? NULL : arguments;
    bool may_read = !found.file && results && may_be_written(s, files);
    bool reads_numbers = may_read && calls_one_of(s, name, arguments, file_readers);
    bool is_reader = reads_numbers || (may_read && calls_one_of(s, name, arguments, line_readers));
    bool is_parser = !found.file && results && is_tainted && calls_one_of(s, name, arguments, text_readers);
    if (!is_method && !is_writer && !is_reader && !is_parser)
        return NULL;
    if (is_writer)
        note_written(s, files);
    bool is_parsed = is_method && parser_takes(s, list_at(arguments, 0), name, list_rest(arguments, 1));
    if (is_method && !is_parsed && (is_tainted || any_varied(arguments)))
        note_leak(s, &s->findings->leak_to_object);
    Expr *call = expr_named(OP_APPLY, name, all_passive(arguments));
    if (is_parser)
        return refuse_results(s, call, results, "cannot differentiate through text that holds active data",
                              "pass the number itself");
    if (is_method && results && s->findings->leak_to_object)
        return refuse_object(s, call, results);
    if (reads_numbers)
        return refuse_file(s, call, results);
    List *kinds = list_new();
    for (int i = 0; is_reader && i < results; i++)
        list_add(kinds, kind_tainted(kind_unknown(false)));
    return emit_passive(s, call, kinds, results, true);
}
