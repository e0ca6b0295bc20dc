#include "lower/fortran/link/link.h"

#include "analysis/state.h"
#include "lower/fortran/link/linker.h"
#include "print/fortran/procedure/procedure.h"

static Linker *linker_new(const LinkInput *input, bool is_primal)
{
    Linker *linker =
        NEW(Linker, input, is_primal, .files = list_new(), .modules = list_new(), .homes = map_new(),
            .passages = map_new(), .records = map_new(), .dependents = map_new(), .copies = map_new(),
            .translated = map_new(), .replaced = map_new(), .additions = map_new(), .functions = list_new(),
            .old_names = map_new(), .module_names = map_new_by_text(), .labels = map_new_by_text(),
            .bound = map_new(), .sole_replicas = map_new());
    FOR_EACH (Record, record, input->program->records)
        map_add(linker->records, record);
    make_homes(linker);
    index_passages(linker);
    return linker;
}

static bool is_saved(const Var *global)
{
    return global->enclosing;
}

static bool is_callable(const Function *function)
{
    return function->interface && !function->host;
}

static Passage *owner_of(const Linker *linker, const Var *global)
{
    return global->enclosing ? passage_around(linker, global->enclosing) : NULL;
}

static const char *file_name(const SourceFile *file)
{
    return arena_adopt(g_path_get_basename(file->path), g_free);
}

/* A procedure and its derivatives share its SAVE variables, which therefore leave its text. */
static void translate_owners(const Linker *linker)
{
    FOR_EACH (Var, global, linker->input->program->globals) {
        const Passage *owner = map_has(linker->state.owned, global) ? owner_of(linker, global) : NULL;
        if (!owner || !map_add(linker->translated, owner))
            continue;
        FOR_EACH (Function, function, owner->functions)
            if (function->unreadable) {
                diag_error(linker->input->diags, function->unreadable->span, "%s",
                           function->unreadable->cause);
                diag_help(linker->input->diags,
                          "'%s' shares '%s' with the derivatives, so it must be read too", function->name,
                          global->name);
            }
    }
}

static void replace_file(Linker *linker, const Passage *owner, const Var *state)
{
    if (map_has(linker->replaced, owner->file))
        return;
    map_put(linker->replaced, owner->file, state);
    FOR_EACH (Passage, passage, owner->file->passages)
        FOR_EACH (Function, function, map_has(linker->translated, passage) ? passage->functions : NULL)
            place_function(linker, function, NULL);
    if (!state)
        return;
    diag_note(linker->input->diags, state->span,
              "'%s' is saved by its procedure and is set outside the head, so the output replaces %s",
              state->name, file_name(owner->file));
    diag_help(linker->input->diags, "link the output in place of %s, not beside it", file_name(owner->file));
}

/* Where the procedure is copied for its modules, its callers go over to the copy, as they do for those. */
static void settle_state(Linker *linker)
{
    FOR_EACH (Var, global, linker->state.stale) {
        const Passage *owner = owner_of(linker, global);
        if (owner && !owner->module && !copy_kind(linker, owner))
            replace_file(linker, owner, global);
    }
    FOR_EACH (Function, function, linker->input->program->functions) {
        const Passage *passage = map_get(linker->passages, function);
        if (passage && map_has(linker->state.dependent, function) &&
            (passage->module || !map_has(linker->replaced, passage->file)))
            copy_passage(linker, passage, COPY_FOR_STATE);
    }
}

/* Under -context, the copy of a main program takes the place of the original. */
static void copy_context(Linker *linker)
{
    FOR_EACH (SourceFile, source,
              list_length(linker->input->harnesses) ? linker->input->program->files : NULL)
        FOR_EACH (Passage, passage, source->passages) {
            if (passage->kind == PASSAGE_PROGRAM)
                replace_file(linker, passage, NULL);
            if (passage->kind == PASSAGE_PROGRAM ||
                (passage->kind == PASSAGE_PROCEDURE && calls_checked_head(linker, passage)))
                copy_passage(linker, passage, COPY_FOR_MODULES);
            FOR_EACH (Passage, inner, passage->inner)
                if (calls_checked_head(linker, inner))
                    copy_passage(linker, inner, COPY_FOR_MODULES);
        }
}

static const Passage *holder_of(const Linker *linker, const Var *global)
{
    const Home *home = global->block ? NULL : home_of(linker, global->module);
    return global->enclosing ? owner_of(linker, global) : home ? home->passage : NULL;
}

/* A caller that goes on setting the original's variables would get a wrong derivative, and no error. */
static void warn_of_setters(const Linker *linker)
{
    const LinkInput *input = linker->input;
    List *heads = list_new();
    FOR_EACH (Function, head, input->heads)
        list_add(heads, head->origin);
    Mentions tree = mentions_from(heads, NULL, NULL);
    List *outside = list_new();
    FOR_EACH (Function, function, input->program->functions) {
        const Passage *passage = map_get(linker->passages, function);
        if (passage && (!passage->module || function->interface->label) && !map_has(tree.seen, function) &&
            copy_kind(linker, passage) == COPY_FOR_MODULES)
            list_add(outside, function);
    }
    Map *written = mentions_from(outside, NULL, heads).written;
    FOR_EACH (Var, global, tree.globals) {
        const Passage *holder = map_has(written, global) ? holder_of(linker, global) : NULL;
        if (!holder || !copy_kind(linker, holder))
            continue;
        diag_note(input->diags, global->span,
                  "the derivatives use a copy of '%s', which is set outside the head", global->name);
        diag_help(input->diags,
                  "set it through the copied module, or through the copy of a procedure, named like %s",
                  named_by(input->naming.copy, "p"));
        return;
    }
}

/* Nothing in such a module is active, so its user may not expect a copy. */
static void warn_of_opened_modules(const Linker *linker)
{
    FOR_EACH (Home, home, linker->modules) {
        if (!home->is_open || list_length(home->additions))
            continue;
        diag_note(linker->input->diags, home->passage->span,
                  "the derivatives need what '%s' keeps private, so they use a copy of it",
                  home->module->name);
        diag_help(linker->input->diags, "use '%s' in its place wherever you set its variables",
                  copied_module_name(linker->input, home->module->name));
    }
}

static const char *describe_file(const Linker *linker, const Home *file)
{
    GString *text = text_new();
    g_string_append(text, "Generated by adjoin");
    if (!linker->input->single_name)
        g_string_append_printf(text, " from %s", file_name(list_at(file->sources, 0)));
    g_string_append(text, ". Build it with the flags that `adjoin -cflags` and `adjoin -libs` print.");
    bool has_copies = false;
    FOR_EACH (SourceFile, source, file->sources) {
        const Var *state = map_get(linker->replaced, source);
        if (state)
            g_string_append_printf(
                text,
                "\nThis file replaces %s, whose saved variables it needs: link it in place of "
                "that file.",
                file_name(source));
        else if (map_has(linker->replaced, source))
            g_string_append_printf(
                text, "\nIt checks the derivatives, and replaces %s: link it in place of that file.",
                file_name(source));
        FOR_EACH (Passage, passage, source->passages)
            has_copies |= passage->kind != PASSAGE_PROGRAM && copy_kind(linker, passage) == COPY_FOR_MODULES;
    }
    if (has_copies)
        g_string_append_printf(
            text,
            "\nA module %s is a copy of M, with variables of its own. Use it in place of M, "
            "and call %s in place of an external procedure P that uses M.",
            upper_case(copied_module_name(linker->input, "m")),
            upper_case(named_by(linker->input->naming.copy, "p")));
    return text->str;
}

static List *finish(Linker *linker)
{
    Diagnostics *diags = linker->input->diags;
    name_everything(linker);
    if (!diags->errors)
        lower_for_fortran(linker->functions, diags);
    FOR_EACH (Home, home, linker->modules)
        home->passed = copy_kind(linker, home->passage) ? passed_derivatives(linker, home) : NULL;
    List *units = list_new();
    FOR_EACH (Home, file, diags->errors ? NULL : linker->files) {
        Unit *unit = lay_out(linker, file);
        if (!unit)
            continue;
        unit->comment = linker->is_primal ? NULL : describe_file(linker, file);
        list_add(units, unit);
    }
    return diags->errors ? NULL : units;
}

List *link_fortran(const LinkInput *input)
{
    Linker *linker = linker_new(input, false);
    linker->state = find_ownership(input, (Visibility){is_saved, is_callable});
    translate_owners(linker);
    if (input->diags->errors)
        return NULL;
    place_shadows(linker);
    FOR_EACH (Function, function, input->functions)
        if (is_unnamed(linker, function))
            place_function(linker, function, list_at(linker->files, 0));
    copy_context(linker);
    settle_state(linker);
    if (input->copying)
        copy_externals(linker, input->copying == COPYING_ALL
                                   ? input->program->functions
                                   : mentions_from(input->functions, NULL, NULL).functions);
    if (map_size(linker->copies) && !list_length(input->harnesses))
        warn_of_setters(linker);
    warn_of_opened_modules(linker);
    return finish(linker);
}

/* Whether a function and its helpers can be said where the source has them. */
static bool fits_in(const Linker *linker, Home *home, const Function *function, Map *seen)
{
    if (!map_add(seen, function))
        return true;
    if (!function->body)
        return false;
    Survey survey = survey_function(linker, function);
    FOR_EACH (Need, need, survey.needs)
        if (!home_sees(home, need->home) || (need->is_restricted && need->home->root != home->root))
            return false;
    FOR_EACH (Var, global, survey.globals)
        if (overlay_start(linker, global))
            return false;
    FOR_EACH (Function, helper, survey.functions)
        if (!fits_in(linker, home, helper, seen))
            return false;
    return true;
}

static void translate_if_possible(Linker *linker, const Passage *passage, Map *faulty_hosts)
{
    FOR_EACH (Passage, inner, passage->inner)
        translate_if_possible(linker, inner, faulty_hosts);
    bool is_possible = list_length(passage->functions) && !passage->is_only_text;
    FOR_EACH (Function, function, passage->functions)
        is_possible = is_possible && !function->interface->is_pure && !function->interface->is_elemental &&
                      !is_unnamed(linker, function) && !map_has(faulty_hosts, function) &&
                      fits_in(linker, home_of_passage(linker, passage), function, map_new());
    if (!is_possible)
        return;
    map_add(linker->translated, passage);
    FOR_EACH (Function, function, passage->functions)
        place_function(linker, function, NULL);
}

List *link_fortran_primal(const LinkInput *input)
{
    const Program *program = input->program;
    Linker *linker = linker_new(input, true);
    linker->state = find_ownership(input, (Visibility){is_saved, is_callable});
    Map *faulty_hosts = map_new();
    FOR_EACH (Function, function, program->functions) {
        if (!function->unreadable)
            continue;
        map_add(faulty_hosts, function->host);
        diag_note(input->diags, function->unreadable->span, "'%s' is copied as it is: %s", function->name,
                  function->unreadable->cause);
    }
    FOR_EACH (SourceFile, source, program->files)
        FOR_EACH (Passage, passage, source->passages)
            translate_if_possible(linker, passage, faulty_hosts);
    FOR_EACH (Function, function, input->functions)
        place_function(linker, function, NULL);
    return finish(linker);
}
