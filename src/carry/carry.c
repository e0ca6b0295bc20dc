#include "carry/carry.h"

#include "carry/excerpt.h"
#include "ir/text.h"

#include <string.h>

#define INCLUDE_LINE "#include <adjoin.h>"

enum { TAG_LENGTH = 8 };

static const char *read_part(const char *folder, const char *name, Diagnostics *diags)
{
    g_autoptr(GError) error = NULL;
    char *text = NULL;
    if (g_file_get_contents(arena_format("%s/%s", folder, name), &text, NULL, &error))
        return arena_adopt(text, g_free);
    diag_error(diags, (Span){0}, "a part of adjoin is missing: %s", error->message);
    diag_help(diags, "build and install adjoin again");
    return NULL;
}

/* NULL if the program has them all, but for the header's macros. */
static const char *first_missing(const Program *runtime, const List *names, const char *header)
{
    Map *definitions = definitions_by_name(runtime);
    FOR_EACH (const char, name, names)
        if (!map_has(definitions, name) && !header_has(header, "#define ", name))
            return name;
    return NULL;
}

/* NULL after an error, or a note. The rules for BLAS take several times as long to read as all the rest. */
static const Program *runtime_with(const List *names, const char *header, const Cargo *cargo,
                                   Diagnostics *diags)
{
    static const char *const files[] = {"runtime_p.ir", "runtime_and_blas_p.ir"};
    const char *missing = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        const char *text = read_part(cargo->programs, files[i], diags);
        const Program *runtime = text ? ir_read_text(files[i], text, diags) : NULL;
        missing = runtime ? first_missing(runtime, names, header) : NULL;
        if (!missing)
            return runtime;
    }
    diag_note(diags, (Span){0}, "the output calls '%s', which it cannot carry, so it needs adjoin's library",
              missing);
    diag_help(diags, "compile it with what 'tapenade -cflags' prints, and link it with 'tapenade -libs'");
    return NULL;
}

/* The printer puts it before any of the user's code. */
static const char *include_in(const Unit *unit, const char *text)
{
    return unit->pieces ? NULL : strstr(text, "\n" INCLUDE_LINE "\n");
}

static const char *with_header(const Unit *unit, const char *text, const char *header)
{
    const char *include = include_in(unit, text);
    return include ? arena_format("%.*s\n%s%s", (int)(include - text), text, header,
                                  include + strlen("\n" INCLUDE_LINE))
                   : text;
}

/* Returns the position of the one that is to carry the runtime, or -1. Fortran can call a runtime in C, but
 * not the other way round. */
static int print_all(const List *units, const RuntimeUse *use, List *texts)
{
    int in_c = -1, first = -1;
    FOR_EACH (Unit, unit, units) {
        list_add(texts, print_source(unit, use));
        in_c = in_c < 0 && include_in(unit, list_last(texts)) ? unit_index : in_c;
        first = first < 0 && use && list_length(use->routines) ? unit_index : first;
    }
    return in_c < 0 ? first : in_c;
}

static void carry_in_c(const List *units, int host, List *texts, const Excerpt *excerpt, const char *header,
                       const RuntimeUse *use)
{
    Unit *unit = list_at(units, host);
    header = excerpt_in_c(excerpt, unit, header, use->tag);
    texts->pdata[host] = arena_format("%s%s", print_source(unit, NULL), excerpt_ending_in_c(excerpt));
    FOR_EACH (const char, text, texts)
        texts->pdata[text_index] = (char *)with_header(list_at(units, text_index), text, header);
}

/* No comment may send the user after flags that are not needed. */
static List *without_advice(const List *units)
{
    g_autoptr(GRegex) advice = g_regex_new(" Build it with the flags[^.]*\\.", 0, 0, NULL);
    List *copies = list_new();
    FOR_EACH (Unit, unit, units) {
        Unit *copy = arena_copy(unit, sizeof *unit);
        if (unit->comment)
            copy->comment =
                arena_adopt(g_regex_replace_literal(advice, unit->comment, -1, 0, "", 0, NULL), g_free);
        list_add(copies, copy);
    }
    return copies;
}

List *print_with_runtime(const List *units, const Cargo *cargo, Diagnostics *diags)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, cargo->identity, -1);
    RuntimeUse use = {arena_format("%.*s", TAG_LENGTH, digest), list_new()};
    const List *carriers = without_advice(units);
    List *texts = list_new();
    int host = print_all(carriers, &use, texts);
    if (host < 0)
        return texts;
    const char *header = read_part(cargo->headers, "adjoin.h", diags);
    const Program *runtime = header ? runtime_with(use.routines, header, cargo, diags) : NULL;
    if (!runtime) {
        list_truncate(texts, 0);
        print_all(units, NULL, texts);
        return diags->errors ? NULL : texts;
    }
    Excerpt excerpt = excerpt_of(runtime, use.routines);
    const Unit *unit = list_at(carriers, host);
    if (unit->pieces)
        texts->pdata[host] = arena_format("%s%s", (char *)list_at(texts, host),
                                          excerpt_in_fortran(&excerpt, unit->form, use.tag, diags));
    else
        carry_in_c(carriers, host, texts, &excerpt, header, &use);
    return diags->errors ? NULL : texts;
}
