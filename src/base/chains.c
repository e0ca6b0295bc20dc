#include "base/chains.h"

enum { MOST_CALLS = 10 };

static bool holds(const Reached *routine, Span span)
{
    return span.line >= routine->start.line && span.line <= routine->last_line &&
           g_strcmp0(span.file, routine->start.file) == 0;
}

/* The innermost, since a lambda lies within its function. */
static const Reached *routine_at(const List *routines, Span span)
{
    const Reached *found = NULL;
    FOR_EACH (const Reached, routine, routines)
        if (holds(routine, span) &&
            (!found || routine->start.line > found->start.line ||
             (routine->start.line == found->start.line && routine->is_suspect > found->is_suspect)))
            found = routine;
    return found;
}

/* Returns the user's routine that has the call. */
static const Reached *leave_library(Diagnostic *error, const Reached *routine)
{
    const Reached *inner = routine, *outer = NULL;
    for (; routine->is_library && routine->caller; routine = routine->caller)
        outer = routine;
    if (!outer)
        return routine;
    error->span = outer->call;
    error->cause = outer == inner
                       ? arena_format("%s, in '%s'", error->cause, inner->name)
                       : arena_format("%s, in '%s' under '%s'", error->cause, inner->name, outer->name);
    return routine;
}

static void add_chain(List *messages, Diagnostic *error, const Reached *routine)
{
    routine = leave_library(error, routine);
    for (int count = 0; routine->caller && count < MOST_CALLS; count++) {
        Diagnostic *note =
            NEW(Diagnostic, SEVERITY_NOTE, routine->call, arena_format("'%s' is called here", routine->name));
        routine = leave_library(note, routine->caller);
        list_add(messages, note);
    }
}

void add_call_chains(Diagnostics *diags)
{
    List *messages = list_new();
    FOR_EACH (Diagnostic, message, diags->messages) {
        const Reached *routine =
            message->severity == SEVERITY_ERROR ? routine_at(diags->reached, message->span) : NULL;
        list_add(messages, message);
        if (routine)
            add_chain(messages, message, routine);
    }
    diags->messages = messages;
}
