#include "driver/names.h"

#include <string.h>

static const char *first_of(const char *own, const char *shared, const char *usual, bool is_folded)
{
    const char *pattern = own ? own : shared ? shared : usual;
    return is_folded ? arena_adopt(g_ascii_strdown(pattern, -1), g_free) : pattern;
}

static const char *for_directions(const Job *job, const char *pattern)
{
    return job->is_multi && !job->request.is_matrix ? arena_format("%sv", pattern) : pattern;
}

Naming mode_naming(const Job *job, Mode mode, bool is_for_fortran)
{
    static const Naming usual[] = {[MODE_TANGENT] = {"%_d", "%d"}, [MODE_REVERSE] = {"%_b", "%b"}};
    /* These link beside the ordinary derivatives. */
    static const Naming for_matrix[] = {[MODE_TANGENT] = {"%_jd", "%_jd"}, [MODE_REVERSE] = {"%_jb", "%_jb"}};
    static const Naming for_errors = {"%_eb", "%_eb"};
    static const Naming for_hessians[][2] = {
        [HESSIAN_WHOLE] = {{"%_hd", "%_hd"}, {"%_hb", "%_hb", "%_hb"}},
        [HESSIAN_PRODUCT] = {{"%_vd", "%_vd"}, {"%_vb", "%_vb", "%_vb"}},
        [HESSIAN_DIAGONAL] = {{"%_gd", "%_gd"}, {"%_gb", "%_gb", "%_gb"}}};
    const Naming *own = job->request.estimates_error ? &for_errors
                        : job->request.hessian       ? &for_hessians[job->request.hessian][mode]
                        : job->request.is_matrix     ? &for_matrix[mode]
                                                     : &job->patterns[mode];
    const Naming *shared = &job->shared_patterns;
    /* One output has one copy of each module. */
    const char *module = job->task != TASK_BOTH               ? own->module
                         : shared->module                     ? shared->module
                         : job->patterns[MODE_REVERSE].module ? job->patterns[MODE_REVERSE].module
                                                              : job->patterns[MODE_TANGENT].module;
    return (Naming){
        for_directions(job, first_of(own->routine, shared->routine, usual[mode].routine, is_for_fortran)),
        first_of(own->variable, shared->variable, usual[mode].variable, is_for_fortran),
        for_directions(job, first_of(module, shared->module, "%_diff", is_for_fortran)),
        first_of(NULL, shared->copy, "%_nodiff", is_for_fortran)};
}

Naming output_naming(const Job *job, bool is_for_fortran)
{
    Naming naming = mode_naming(job, job->task == TASK_TANGENT ? MODE_TANGENT : MODE_REVERSE, is_for_fortran);
    if (job->task == TASK_BOTH)
        naming.routine = for_directions(job, "%_db");
    if (job->request.is_matrix)
        naming.routine = wrapper_pattern(&job->request);
    if (job->task == TASK_PRIMAL)
        naming.routine = "%_p";
    return naming;
}

static const char *output_extension(const Job *job, const Unit *unit)
{
    static const char *const asked[] = {
        [LANGUAGE_C] = "c", [LANGUAGE_FIXED_FORM] = "f", [LANGUAGE_FREE_FORM] = "f90", [LANGUAGE_IR] = "ir"};
    static const char *const own[] = {
        [SOURCE_C] = "c", [SOURCE_FIXED_FORM] = "f", [SOURCE_FREE_FORM] = "f90"};
    const char *dot = strrchr(unit->source->path, '.');
    if (unit->is_cxx && job->output_language != LANGUAGE_IR)
        return unit->source->is_cxx && dot && !strpbrk(dot, "/hH") && strcmp(dot, ".c") != 0 ? dot + 1
                                                                                             : "cpp";
    if (job->output_language != LANGUAGE_DEFAULT)
        return asked[job->output_language];
    return unit->form == SOURCE_FREE_FORM && g_str_has_suffix(unit->source->path, ".f03") ? "f03"
                                                                                          : own[unit->form];
}

const char *include_name(const Job *job, const char *path)
{
    const char *name = arena_adopt(g_path_get_basename(path), g_free);
    const char *extension = strrchr(name, '.') ? strrchr(name, '.') : name + strlen(name);
    const char *stem = arena_format("%.*s", (int)(extension - name), name);
    return arena_format("%s%s", named_by(output_naming(job, false).routine, stem), extension);
}

/* As Tapenade names it: an input loses its folder and last extension, a name from -o only its folder. */
static const char *file_name(const Job *job, const char *input, const char *extension)
{
    const char *name = job->output_name ? arena_format("%s.", job->output_name) : input;
    const char *derived = include_name(job, name);
    const char *dot = strrchr(derived, '.');
    return arena_format("%.*s.%s", (int)(dot ? (size_t)(dot - derived) : strlen(derived)), derived,
                        extension);
}

const char *output_name(const Job *job, const Unit *unit)
{
    if (job->full_name)
        return job->full_name;
    return unit->stem ? arena_format("%s.%s", unit->stem, output_extension(job, unit))
                      : file_name(job, unit->source->path, output_extension(job, unit));
}

const char *log_name(const Job *job, const char *first_input)
{
    return file_name(job, first_input, "msg");
}

bool require_distinct_names(const Job *job, const List *units, Diagnostics *diags)
{
    Map *owners = map_new_by_text();
    FOR_EACH (Unit, unit, units) {
        const char *name = output_name(job, unit);
        const Unit *owner = map_get(owners, name);
        if (owner) {
            diag_error(diags, (Span){0}, "'%s' and '%s' would both be written to '%s'", owner->source->path,
                       unit->source->path, name);
            diag_help(diags, job->full_name
                                 ? "leave out -outputfullname"
                                 : "ask for a single output file with -o NAME, or rename one of them");
        }
        map_put(owners, name, unit);
    }
    return diags->errors == 0;
}
