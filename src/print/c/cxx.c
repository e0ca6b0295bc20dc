/* What a unit has only as C++.
 *
 * All its declarations are in a namespace of its own, so that they can follow a user's source. Whatever is
 * linkable has C linkage or an asm label, and so the namespace and the mirrored types leave no trace in a
 * linker's name.
 */
#include "print/c/printer.h"

#include <string.h>

void claim_cxx_names(Printer *printer)
{
    add_cxx_words(printer->names->macros);
    /* Any header of C++ may include any of C. Its <complex.h> is another matter, so builtins stand in. */
    for (Header header = HEADER_NONE; header < HEADER_COUNT; header++)
        printer->names->has_header[header] = true;
    printer->is_barred[HEADER_COMPLEX] = true;
    printer->names->fields = map_new_by_text();
}

bool suits_cxx(const Printer *printer, const char *line)
{
    if (!g_str_has_prefix(line, "#include") && !g_str_has_prefix(line, "#if"))
        return !printer->unit->is_attached && !g_str_has_prefix(line, "#define _GNU_SOURCE");
    return !g_regex_match_simple("<(complex|tgmath|stdatomic|stdnoreturn|threads)\\.h>", line, 0, 0);
}

const char *scope_name(const Printer *printer)
{
    const Unit *unit = printer->unit;
    if (unit->scope)
        return unit->scope;
    char *name =
        arena_format("adjoin_for_%s", (char *)arena_adopt(g_path_get_basename(unit->source->path), g_free));
    return g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
}

void print_scope_start(Printer *printer)
{
    if (printer->is_cxx)
        put_line(printer->page, arena_format("namespace %s {", scope_name(printer)));
}

void print_scope_end(Printer *printer)
{
    if (!printer->is_cxx)
        return;
    put_line(printer->page, arena_format("} /* namespace %s */", scope_name(printer)));
    if (printer->needs.has_simd)
        put_c_directive(printer->page, "#if " SPLITS_LOOPS "\n#pragma GCC pop_options\n#endif");
    put_c_directive(printer->page, "#pragma GCC diagnostic pop");
}

static const char *label_of(const Printer *printer, const void *entity, bool is_private, const char *label,
                            const char *name)
{
    if (!printer->is_cxx ||
        (map_has(printer->definitions, entity) && (is_private || printer->unit->is_attached)))
        return NULL;
    return label ? label : name;
}

const char *function_label(const Printer *printer, const Function *function)
{
    bool is_claimed =
        map_has(printer->names->macros, function->name) || map_has(printer->names->claims, function->name);
    if (map_has(printer->definitions, function) && !function->label && !is_claimed)
        return NULL;
    return label_of(printer, function, function->is_private, function->label, function->name);
}

const char *global_label(const Printer *printer, const Var *var)
{
    return label_of(printer, var, var->is_private || var->enclosing, var->label, var->name);
}

void print_asm_label(Printer *printer, const char *label)
{
    if (label)
        put_format(printer->page, GAP "%s(\"%s\")", name_library(printer->names, "ADJOIN_LINKED_AS"), label);
}

void print_users_global(Printer *printer, const Var *var)
{
    put_format(printer->page, "(*::%s<", name_library(printer->names, "adjoin_cast"));
    print_type(printer, type_pointer(var->type));
    bool is_relative = g_ascii_isalpha(*var->qualified_name) || *var->qualified_name == '_';
    put_format(printer->page, ">(__builtin_addressof(%s%s)))", is_relative ? "::" : "", var->qualified_name);
}
