/* Which program units the output has copies of. */
#include "lower/fortran/link/linker.h"

static const Passage *unit_around(const Linker *linker, const Passage *passage)
{
    return passage->module ? home_of(linker, passage->module)->passage : passage;
}

static void note_functions(const Linker *linker, const Passage *passage)
{
    FOR_EACH (Function, function, passage->functions)
        map_put(linker->passages, function, passage);
    FOR_EACH (Passage, inner, passage->inner)
        note_functions(linker, inner);
}

static void add_dependent(const Linker *linker, const Passage *needed, const Passage *dependent)
{
    if (needed)
        list_add(map_list(linker->dependents, needed), dependent);
}

static void note_dependence(const Linker *linker, const Passage *passage, const Passage *unit)
{
    FOR_EACH (Module, module, passage->uses)
        if (home_of(linker, module))
            add_dependent(linker, home_of(linker, module)->passage, unit);
    FOR_EACH (Function, external, passage->externals)
        add_dependent(linker, map_get(linker->passages, external), unit);
    FOR_EACH (Passage, inner, passage->inner)
        note_dependence(linker, inner, unit);
}

void index_passages(const Linker *linker)
{
    const List *sources = linker->input->program->files;
    FOR_EACH (SourceFile, source, sources)
        FOR_EACH (Passage, passage, source->passages)
            note_functions(linker, passage);
    FOR_EACH (SourceFile, source, sources)
        FOR_EACH (Passage, passage, source->passages)
            if (passage->kind == PASSAGE_MODULE || passage->kind == PASSAGE_PROCEDURE)
                note_dependence(linker, passage, passage);
    FOR_EACH (Home, home, linker->modules) {
        add_dependent(linker, home->passage, home->root->passage);
        add_dependent(linker, home->root->passage, home->passage);
    }
}

static bool calls(const Function *caller, const Function *callee)
{
    FOR_EACH_STMT (stmt, caller->body)
        if (stmt_callee(stmt) == callee)
            return true;
    return false;
}

Passage *passage_around(const Linker *linker, const Function *function)
{
    function = function_origin(function);
    if (map_has(linker->passages, function))
        return map_get(linker->passages, function);
    if (function->host)
        return passage_around(linker, function->host);
    /* The body that a procedure shares with its entries. */
    FOR_EACH (Function, entry, function->file ? function->file->functions : NULL)
        if (map_has(linker->passages, entry) && calls(entry, function))
            return map_get(linker->passages, entry);
    return NULL;
}

CopyKind copy_kind(const Linker *linker, const Passage *passage)
{
    return (CopyKind)GPOINTER_TO_INT(map_get(linker->copies, unit_around(linker, passage)));
}

static void place_translated(Linker *linker, const Passage *passage)
{
    FOR_EACH (Function, function, map_has(linker->translated, passage) ? passage->functions : NULL)
        place_function(linker, function, NULL);
    FOR_EACH (Passage, inner, passage->inner)
        place_translated(linker, inner);
}

void copy_passage(Linker *linker, const Passage *passage, CopyKind kind)
{
    const Passage *unit = unit_around(linker, passage);
    kind = unit->module ? COPY_FOR_MODULES : kind;
    if (linker->is_primal || copy_kind(linker, unit) >= kind)
        return;
    map_put(linker->copies, unit, GINT_TO_POINTER(kind));
    place_translated(linker, unit);
    const List *dependents = kind == COPY_FOR_MODULES ? map_get(linker->dependents, unit) : NULL;
    FOR_EACH (Passage, dependent, dependents)
        copy_passage(linker, dependent, kind);
}

static void copy_external(Linker *linker, const Function *function, Map *seen)
{
    const Passage *passage = map_get(linker->passages, function);
    if (!passage || !map_add(seen, passage))
        return;
    if (!passage->module && !map_has(linker->replaced, passage->file))
        copy_passage(linker, passage, COPY_FOR_CALLS);
    FOR_EACH (Function, external, passage->externals)
        copy_external(linker, external, seen);
}

void copy_externals(Linker *linker, const List *functions)
{
    Map *seen = map_new();
    FOR_EACH (Function, function, functions)
        copy_external(linker, function, seen);
}
