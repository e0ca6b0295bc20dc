#include "print/fortran/blocks.h"

#include <string.h>

enum { LINE_ROOM = 66 }; /* columns 7 to 72 */

/* Fixed form ignores an ampersand in column 73, and free form takes the one in column 6 for its own. */
static void put_statement(GString *text, const char *statement)
{
    g_string_append(text, "      ");
    for (; strlen(statement) > LINE_ROOM; statement += LINE_ROOM)
        g_string_append_printf(text, "%.*s&\n     &", LINE_ROOM, statement);
    g_string_append_printf(text, "%s\n", statement);
}

static const char *dimensions_of(const Type *type)
{
    if (type->kind != TYPE_ARRAY)
        return "";
    if (!type->bounds)
        return arena_format("(%ld)", type_bytes(type) / type_bytes(type_innermost(type)));
    GString *text = text_new();
    for (int i = 0; i < type->bounds->rank; i++) {
        long lower = type->bounds->dimensions[i].lower;
        g_string_append_printf(text, "%s%s%ld", i ? ", " : "", lower == 1 ? "" : arena_format("%ld:", lower),
                               lower + type->bounds->dimensions[i].extent - 1);
    }
    return arena_format("(%s)", text->str);
}

const char *print_block_for_include(const SharedBlock *block, Map *taken)
{
    GString *text = text_new();
    FOR_EACH (Var, member, block->members) {
        const Type *number = type_innermost(member->type);
        if (!type_is_floating(number))
            return "";
        const char *name = member->name;
        for (int i = 0; !map_add(taken, name); i++)
            name = arena_format("%s%d", member->name, i);
        bool is_complex = number->kind == TYPE_COMPLEX;
        put_statement(text, arena_format("%s(KIND=%d) %s%s", is_complex ? "COMPLEX" : "REAL",
                                         (is_complex ? number->element : number)->bytes, name,
                                         dimensions_of(member->type)));
        put_statement(text, arena_format("COMMON /%s/ %s", block->name, name));
    }
    return text->str;
}
