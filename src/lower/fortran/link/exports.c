/* A module that passes on another's entity by name passes on its derivatives too, as drivers expect. */
#include "lower/fortran/link/linker.h"

/* The name of what a public addition is the derivative of; NULL if it is none. */
static const char *primal_name(const Linker *linker, const Addition *addition)
{
    const LinkInput *input = linker->input;
    if (addition->access != ACCESS_PUBLIC)
        return NULL;
    if (addition->function)
        return list_has(input->heads, addition->function) ? addition->function->origin->name : NULL;
    const Shadows *shadows = addition->global && addition->global->is_linear
                                 ? shadows_holding(input->shadows, addition->global)
                                 : NULL;
    return shadows ? shadow_primal(shadows, addition->global)->name : NULL;
}

static bool is_derivative_of(const Linker *linker, const Addition *addition, const char *name)
{
    if (addition->record && addition->access == ACCESS_PUBLIC)
        return g_str_equal(addition->record->name, copied_module_name(linker->input, name));
    return g_strcmp0(primal_name(linker, addition), name) == 0;
}

/* The public names that it has from a USE: those in its ONLY lists or, if it is private, in its PUBLIC ones.
 */
static List *passed_names(const Passage *module)
{
    List *names = module->is_private ? list_copy(module->exceptions) : list_new();
    FOR_EACH (TextLine, line, module->is_private ? NULL : module->lines) {
        bool is_listed = false;
        FOR_EACH_WORD (word, line_starts_with(line, "use") ? line->text : "") {
            if (is_listed && word.before != '>' && word.after != '=' &&
                !list_has_text(module->exceptions, word.name))
                list_add(names, arena_format("%s", word.name));
            is_listed |= word_is(&word, "only") && word.after == ':';
        }
    }
    return names;
}

/* Whether the name would collide with one of the module's, or of a module that uses it. */
static bool is_declared_from(const Linker *linker, Home *home, const char *name)
{
    FOR_EACH (Home, user, linker->modules)
        if (map_has(user->passage->declared, name) && home_sees(user, home))
            return true;
    return false;
}

List *passed_derivatives(const Linker *linker, Home *home)
{
    List *passed = list_new();
    const List *names = linker->is_primal || home->root != home ? NULL : passed_names(home->passage);
    Map *taken = map_new_by_text();
    FOR_EACH (Addition, addition, names ? home->additions : NULL)
        if (!addition->block)
            map_add(taken, name_of(addition));
    FOR_EACH (const char, name, names)
        FOR_EACH (Home, source, map_has(home->passage->declared, name) ? NULL : linker->modules)
            FOR_EACH (Addition, addition,
                      map_has(source->passage->declared, name) && home_sees(home, source) ? source->additions
                                                                                          : NULL)
                if (addition->home == source && source->root == source &&
                    is_derivative_of(linker, addition, name) &&
                    !is_declared_from(linker, home, name_of(addition)) && map_add(taken, name_of(addition)))
                    list_add(passed, addition);
    return passed;
}
