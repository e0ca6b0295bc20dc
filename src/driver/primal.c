#include "driver/primal.h"

#include "ir/verify.h"

/* Adds the items that are new to `seen`. */
static void add_unseen(List *list, const List *items, Map *seen)
{
    FOR_EACH (void, item, items)
        if (map_add(seen, item))
            list_add(list, item);
}

static Unit *unit_of(const List *files)
{
    Unit *unit = NEW(Unit, .source = list_at(files, 0), .prologue = list_new(), .globals = list_new(),
                     .functions = list_new());
    Map *lines = map_new_by_text();
    Map *definitions = map_new();
    FOR_EACH (SourceFile, file, files) {
        add_unseen(unit->prologue, file->prologue, lines);
        add_unseen(unit->globals, file->globals, definitions);
        add_unseen(unit->functions, file->functions, definitions);
    }
    return unit;
}

List *primal_units(const Program *program, bool single_unit, Diagnostics *diags)
{
    FOR_EACH (SourceFile, file, program->files)
        FOR_EACH (Function, function, file->functions)
            diag_kept(diags, function->unreadable);
    if (diags->errors)
        return NULL;
    if (single_unit)
        return list_of(unit_of(program->files));
    List *units = list_new();
    FOR_EACH (SourceFile, file, program->files)
        list_add(units, unit_of(list_of(file)));
    return units;
}

bool verify_program(const Program *program, Diagnostics *diags)
{
    FOR_EACH (Function, function, program->functions) {
        const char *fault = function->body ? ir_verify(function) : NULL;
        if (!fault)
            continue;
        diag_error(diags, function->span, "'%s' was read into faulty IR: %s", function->name, fault);
        diag_help(diags, "this is a fault in adjoin: please report it");
    }
    return diags->errors == 0;
}
