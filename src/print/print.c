#include "print/print.h"

#include "print/c/print.h"
#include "print/fortran/print.h"

const char *print_source(const Unit *unit, const RuntimeUse *use)
{
    Pool *outer = scratch_open();
    const char *text = unit->pieces ? print_fortran(unit, use) : print_c(unit, use);
    text = arena_copy(text, strlen(text) + 1);
    scratch_close(outer);
    return text;
}

bool is_runtime_name(const char *name)
{
    return g_str_has_prefix(name, "adjoin_");
}

const char *runtime_label(const char *name, const char *tag)
{
    return arena_format("%s_%s", name, tag);
}

const char *use_routine(const RuntimeUse *use, const char *name)
{
    if (!use || !is_runtime_name(name))
        return arena_format("%s", name);
    if (!list_has_text(use->routines, name))
        list_add(use->routines, arena_format("%s", name));
    return runtime_label(name, use->tag);
}
