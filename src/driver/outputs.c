#include "driver/outputs.h"

#include "driver/primal.h"
#include "lower/descriptors/descriptors.h"
#include "lower/facades.h"
#include "lower/fortran/link/link.h"
#include "lower/languages/convert.h"
#include "lower/languages/mixed.h"

static List *link_c(const LinkInput *input)
{
    if (!input->heads)
        return primal_units(input->program, input->single_name, input->diags);
    LinkInput widened = input->copying == COPYING_ALL ? with_all_copies(input) : *input;
    return link_units(&widened);
}

static List *link_in_c(const LinkInput *input)
{
    if (!input->heads)
        name_for_c(input);
    List *units = input->heads ? link_fortran_as_c(input) : link_c(input);
    define_structures(units);
    return units && lower_for_c(units, input->program, input->diags) ? units : NULL;
}

static List *print_back_mixed(const LinkInput *input)
{
    LinkInput part = *input;
    part.program = program_in(input->program, true);
    List *units = link_c(&part);
    part.program = program_in(input->program, false);
    const List *rest = units ? link_fortran_primal(&part) : NULL;
    if (rest)
        list_add_all(units, rest);
    return rest ? units : NULL;
}

static List *link_by_language(const LinkInput *input)
{
    bool has_c = false;
    bool has_fortran = false;
    FOR_EACH (SourceFile, file, input->program->files)
        *(file->form == SOURCE_C ? &has_c : &has_fortran) = true;
    bool wants_fortran = input->language == LANGUAGE_FIXED_FORM || input->language == LANGUAGE_FREE_FORM;
    if (input->language == LANGUAGE_IR || !has_fortran)
        return wants_fortran ? link_c_as_fortran(input) : link_c(input);
    if (input->language == LANGUAGE_C || input->language == LANGUAGE_CXX)
        return link_in_c(input);
    if (!has_c)
        return input->heads ? link_fortran(input) : link_fortran_primal(input);
    if (!wants_fortran)
        return input->heads ? link_mixed(input) : print_back_mixed(input);
    diag_error(input->diags, (Span){0}, "a program in both C and Fortran cannot be written all in Fortran");
    diag_help(input->diags, "leave out -outputlanguage, so that each file keeps its language, or ask for C");
    return NULL;
}

static bool can_write_cxx(const LinkInput *input)
{
    const SourceFile *cxx = NULL;
    FOR_EACH (SourceFile, file, input->language == LANGUAGE_IR ? NULL : input->program->files)
        cxx = file->is_cxx && !cxx ? file : cxx;
    if (cxx && !input->heads) {
        diag_error(input->diags, (Span){.file = cxx->path},
                   "-p cannot print C++ back, since only what a head needs is read of it");
        diag_help(input->diags, "to see what has been read, add -outputlanguage ir");
    } else if (cxx && input->language != LANGUAGE_DEFAULT && input->language != LANGUAGE_CXX) {
        diag_error(input->diags, (Span){.file = cxx->path}, "C++ cannot be written in another language");
        diag_help(input->diags,
                  "leave out -outputlanguage; to call a derivative from C, make its head extern \"C\"");
    }
    return !input->diags->errors;
}

static bool holds_cxx(const Unit *unit)
{
    FOR_EACH (Function, function, unit->functions)
        if (function->file && function->file->is_cxx)
            return true;
    return unit->source->is_cxx;
}

List *link_outputs(const LinkInput *input)
{
    const List *facades = can_write_cxx(input) ? plan_facades(input) : NULL;
    List *units = facades ? link_by_language(input) : NULL;
    place_facades(facades, units);
    FOR_EACH (Unit, unit, units) {
        unit->is_cxx = input->language == LANGUAGE_CXX || holds_cxx(unit);
        unit->is_attached = input->is_attached && unit->source == list_at(input->program->files, 0);
    }
    return units;
}
