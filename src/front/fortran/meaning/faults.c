/* Notes what cannot be resolved, against the symbol that is being completed or else the procedure. */
#include "front/fortran/meaning/resolver.h"

/* Of one procedure or symbol, and of the names in a run for which a nearest one is sought. */
enum { MOST_FAULTS = 10, MOST_SUGGESTIONS = 200 };

static const Diagnostic **blamed(Scope *scope)
{
    const Diagnostic **blame = scope->names->resolver->blame;
    return blame ? blame : &scope->names->unit->fault;
}

static void add_fault(const Diagnostic **first, const Diagnostic *cause)
{
    Diagnostic *last = NULL;
    int count = 0;
    for (Diagnostic *known = (Diagnostic *)*first; known; known = known->next) {
        if (is(known->cause, cause->cause) || ++count == MOST_FAULTS)
            return;
        last = known;
    }
    Diagnostic *copy = arena_copy(cause, sizeof *cause);
    copy->next = NULL;
    if (last)
        last->next = copy;
    else
        *first = copy;
}

void share_fault(Scope *scope, const Diagnostic *cause)
{
    for (; cause; cause = cause->next)
        add_fault(blamed(scope), cause);
}

void fault(Scope *scope, Span span, const char *remedy, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_adopt(g_strdup_vprintf(format, arguments), g_free);
    va_end(arguments);
    share_fault(scope,
                NEW(Diagnostic, .severity = SEVERITY_ERROR, .span = span, .cause = cause, .remedy = remedy));
}

static void add_names(List *candidates, Map *seen, const Scope *scope, const char *but)
{
    if (!map_add(seen, scope))
        return;
    FOR_EACH (Symbol, symbol, scope->names->declared)
        if (!is(symbol->name, but))
            list_add(candidates, symbol->name);
    FOR_EACH (Scope, module, scope->names->wildcards)
        add_names(candidates, seen, module, but);
}

static const char *suggestion(Scope *scope, const char *name)
{
    if (scope->names->resolver->suggestions++ >= MOST_SUGGESTIONS)
        return NULL;
    List *candidates = list_new();
    Map *seen = map_new();
    for (const Scope *around = scope; around; around = around->host)
        add_names(candidates, seen, around, name);
    return nearest_name(name, candidates);
}

void fault_undeclared(Scope *scope, Span span, const char *what, const char *name)
{
    const char *nearest = suggestion(scope, name);
    fault(scope, span,
          nearest ? arena_format("did you mean '%s'?", nearest) : "declare it, or USE the module that does",
          "%s '%s'", what, name);
}

void fault_missing_module(Scope *scope, Span span, const List *imports, const char *need)
{
    GString *modules = text_new();
    Map *seen = map_new();
    FOR_EACH (Import, import, imports)
        if (map_add(seen, import->module))
            g_string_append_printf(modules, "%s'%s'", modules->len ? " or " : "", import->module->name);
    const List *files = scope->names->resolver->meaning->files;
    const ParsedFile *first = list_at(files, 0);
    const char *searched =
        list_length(files) == 1 ? first->file->path : arena_format("the %d input files", list_length(files));
    fault(scope, span, "add the file that defines the module to the command line",
          "%s needs the module %s, which was not found in %s", need, modules->str, searched);
}
