/* Varied data that goes where no derivative can follow: into text, a file or a handle object. That does no
 * harm until it comes back, so what may read it gives results whose derivatives are errors. */
#include "dynamic/specialise/specialiser.h"

#include "front/matlab/names.h"

#include <string.h>

static const char text_readers[] =
    " str2double str2num sscanf textscan strread str2func inline hex2num jsondecode eval evalc ";
static const char file_writers[] =
    " fwrite fprintf fputs fdisp dlmwrite csvwrite xlswrite writematrix writecell h5write ncwrite setenv "
    "putenv setappdata system unix dos ";
static const char file_readers[] =
    " load fread fscanf dlmread csvread xlsread readmatrix readcell readtable importdata textscan textread "
    "h5read ncread getappdata ";
/* These give text, which may never be taken for a number. */
static const char line_readers[] = " fileread fgetl fgets readlines getenv system unix dos ";

static bool is_among(const char *name, const char *names)
{
    size_t length = strlen(name);
    for (const char *found = names; length && (found = strstr(found + 1, name));)
        if (found[-1] == ' ' && found[length] == ' ')
            return true;
    return false;
}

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

typedef struct {
    Specialiser *s;
    const char *names;
    List *routines;
    bool is_found;
} Search;

static bool note_call(Expr **slot, Routine *scope, void *context)
{
    Search *search = context;
    if (expr_is_op(*slot, OP_APPLY) || expr_is_op(*slot, OP_HANDLE)) {
        const Routine *callee = find_function(search->s->path, scope, (*slot)->name).routine;
        if (callee)
            list_add_once(search->routines, callee);
        search->is_found |= !callee && is_among((*slot)->name, search->names);
    }
    return !search->is_found;
}

static bool may_call(Specialiser *s, Routine *routine, const char *names)
{
    Search search = {s, names, list_of(routine)};
    FOR_EACH (Routine, reached, search.routines) {
        walk_scoped(reached->body, reached, note_call, &search);
        walk_scoped_expr(&reached->expression, reached, note_call, &search);
    }
    return search.is_found;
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

bool may_touch_leak(Specialiser *s, Routine *routine, const List *arguments)
{
    return (s->findings->leak_to_object && any_handle_object(arguments)) ||
           (any_tainted(arguments) &&
            (may_call(s, routine, text_readers) || may_call(s, routine, file_writers))) ||
           (s->findings->leak_to_file &&
            (may_call(s, routine, file_readers) || may_call(s, routine, line_readers)));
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

/* Itself, or through a handle among its arguments, as `cellfun` does. */
static bool reads_text(Specialiser *s, const char *name, const List *arguments)
{
    FOR_EACH (Expr, argument, arguments) {
        const Kind *kind = expr_kind(argument);
        const char *callee = kind->class == CLASS_HANDLE ? kind->name : kind->text;
        if (kind->routine ? may_call(s, kind->routine, text_readers)
                          : callee && is_among(callee, text_readers))
            return true;
    }
    return is_among(name, text_readers);
}

static bool writes_out(const char *name, const List *arguments)
{
    const Kind *first = expr_kind(list_at(arguments, 0));
    bool is_shown = *name == 'f' && (first->class == CLASS_TEXT || first->text || kind_is_constant(first));
    return !is_shown && is_among(name, file_writers);
}

List *call_on_leaks(Specialiser *s, const char *name, Found found, const List *arguments, int results)
{
    if (in_rule(s))
        return NULL;
    bool is_tainted = any_tainted(arguments), takes_object = false;
    FOR_EACH (Expr, argument, arguments)
        takes_object |= expr_kind(argument)->class == CLASS_OBJECT && !expr_kind(argument)->name;
    bool is_method = takes_object && (found.file ? !found.is_local && has_method(s->path, name)
                                                 : !find_builtin(name) || has_method(s->path, name));
    bool is_writer = !found.file && (is_tainted || any_varied(arguments)) && writes_out(name, arguments);
    bool is_reader = !found.file && results && s->findings->leak_to_file &&
                     (is_among(name, file_readers) || is_among(name, line_readers));
    bool is_parser = !found.file && results && is_tainted && reads_text(s, name, arguments);
    if (!is_method && !is_writer && !is_reader && !is_parser)
        return NULL;
    if (is_writer)
        note_leak(s, &s->findings->leak_to_file);
    if (is_method && (is_tainted || any_varied(arguments)))
        note_leak(s, &s->findings->leak_to_object);
    Expr *call = expr_named(OP_APPLY, name, all_passive(arguments));
    if (is_parser)
        return refuse_results(s, call, results, "cannot differentiate through text that holds active data",
                              "pass the number itself");
    if (is_method && results && s->findings->leak_to_object)
        return refuse_object(s, call, results);
    if (is_reader && is_among(name, file_readers))
        return refuse_file(s, call, results);
    List *kinds = list_new();
    for (int i = 0; is_reader && i < results; i++)
        list_add(kinds, kind_tainted(kind_unknown(false)));
    return emit_passive(s, call, kinds, results, true);
}
