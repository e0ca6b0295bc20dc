/* Names from modules without source.
 *
 * Any of them may be a variable, or a routine that keeps what it is given and writes all that it can. More is
 * known of the intrinsic modules, and of the routines that common libraries have for sending data away.
 */
#include "front/fortran/translate/text.h"
#include "front/fortran/translate/values/values.h"
#include "ir/netcdf.h"

#include <string.h>

static const Symbol *foreign_name_of(const Node *node)
{
    while (node->kind == NODE_FOREIGN && node->a)
        node = node->a;
    return node->kind == NODE_FOREIGN ? node->symbol : NULL;
}

/* Its name in its own module. */
static const char *own_name(const Symbol *symbol)
{
    const Import *import = list_at(symbol->imports, 0);
    return import && import->name ? import->name : symbol->name;
}

static bool is_called(const Symbol *symbol, const char *prefix)
{
    return symbol && g_str_has_prefix(own_name(symbol), prefix);
}

static bool is_standard(const Symbol *symbol)
{
    FOR_EACH (Import, import, symbol->imports)
        if (import->module->is_intrinsic && (is_called(symbol, "c_") || is_called(symbol, "ieee_")))
            return true;
    return is_called(symbol, "omp_");
}

static bool is_netcdf(const Symbol *symbol)
{
    return is_called(symbol, "nf90_");
}

static bool leaves_reals_alone(const Symbol *routine)
{
    static const char *const prefixes[] = {"nf90_put_",  "nf_put_",       "nf90mpi_put_", "h5dwrite_f",
                                           "h5awrite_f", "mpi_send",      "mpi_bsend",    "mpi_ssend",
                                           "mpi_isend",  "mpi_file_write"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (is_called(routine, prefixes[i]))
            return !is_called(routine, "mpi_sendrecv");
    return routine && is_standard(routine);
}

void check_address_taken(Text *text, const Node *data)
{
    if (data->kind != NODE_FOREIGN && type_contains(element_type(text->t, data->type), type_may_have_shadow))
        refuse(text->t, data->span, "pass the array itself, through an interface with BIND(C)",
               "an address from or for '%s' would hide where reals are stored", text->name);
}

static void say_name(Text *text, const Symbol *symbol)
{
    list_add_all(text->imports, symbol->imports);
    if (g_str_equal(text->name, "text") &&
        (is_called(symbol, "mpi_in_place") || is_called(symbol, "mpi_bottom")))
        refuse(text->t, text->t->at.span, "name it in the call of MPI itself",
               "'%s' is passed on, and would be taken for data", symbol->name);
    if (g_str_equal(text->name, "text"))
        text->name = symbol->name;
    text->shares_state |= !is_standard(symbol) && !is_called(symbol, "mpi_") && !is_netcdf(symbol);
    text->has_effects |= is_called(symbol, "omp_") || is_netcdf(symbol);
    say(text, "%s", symbol->name);
}

static void say_argument(Text *text, const Node *node, const Symbol *routine)
{
    if (node->kind == NODE_KEYWORD) {
        say(text, "%s=", node->text);
        node = node->a;
    }
    bool is_real = node->type && (node->type->class == DATA_REAL || node->type->class == DATA_COMPLEX);
    bool is_pointer_set = node->type && is_called(routine, "c_f_") && node_is_designator(node) &&
                          node->type->class != DATA_FOREIGN && designator_last(node)->is_pointer;
    if (is_called(routine, "c_loc") || (is_pointer_set && node->type->class != DATA_PROCEDURE))
        check_address_taken(text, node);
    if (is_pointer_set)
        say(text, "%s", text_holder(text, translate_holder(text->t, node)));
    else if (is_real && node->rank == 0 && is_called(routine, "ieee_value"))
        say(text, "%s", text_input(text, expr_zero(element_type(text->t, node->type))));
    else if (is_writable(node) && !(is_real && leaves_reals_alone(routine)))
        say_target(text, node);
    else
        say_value(text, node);
}

static void name_operand(Text *text, int index, NetcdfRole role)
{
    ((Var *)list_at(text->parameters, index))->name = netcdf_parameter(role);
}

static void say_netcdf_path(Text *text, const Node *path)
{
    int first = list_length(text->arguments);
    say_value(text, path);
    while (node_is_intrinsic(path, "trim") || node_is_intrinsic(path, "adjustl"))
        path = list_at(path->items, 0);
    if (path->kind == NODE_STRING && path->type->length == (long)strlen(path->text))
        text_input(text, pass_text(text->t, path, INTENT_IN));
    else if (path->kind != NODE_VARIABLE && path->kind != NODE_COMPONENT)
        return;
    if (list_length(text->arguments) == first + 1)
        name_operand(text, first, NETCDF_PATH);
}

static void say_netcdf_handle(Text *text, const Node *handle, NetcdfRole role)
{
    int first = list_length(text->arguments);
    (role == NETCDF_OPEN && is_writable(handle) ? say_target : say_value)(text, handle);
    if (!role)
        return;
    /* No call has opened this one, so it may be of any file. */
    if (whole_argument(text, handle, first) < 0)
        text_input(text, expr_integer(&type_int, 1));
    name_operand(text, list_length(text->arguments) - 1, role);
}

/* Marks the operands by which analysis/netcdf.c tells files apart. */
static bool say_netcdf_argument(Text *text, const Node *item, int index, const Symbol *routine)
{
    if (!is_netcdf(routine))
        return false;
    NetcdfRole role = netcdf_role(own_name(routine) + strlen("nf90_"));
    bool is_keyword = item->kind == NODE_KEYWORD, is_open = role == NETCDF_OPEN;
    bool is_handle = is_keyword ? g_str_equal(item->text, "ncid") || g_str_equal(item->text, "ncid_in")
                                : index == (is_open ? 2 : 0);
    bool is_path = is_open && (is_keyword ? g_str_equal(item->text, "path") : index == 0);
    if (!is_handle && !is_path && role != NETCDF_PUT && role != NETCDF_COPY)
        return false;
    const Node *value = is_keyword ? item->a : item;
    if (is_keyword)
        say(text, "%s=", item->text);
    if (is_handle)
        say_netcdf_handle(text, value, role);
    else
        (is_path ? say_netcdf_path : say_value)(text, value);
    return true;
}

void say_foreign(Text *text, const Node *node)
{
    if (!node->a) {
        say_name(text, node->symbol);
        return;
    }
    say_argument(text, node->a, NULL);
    if (!node->items) {
        say(text, "%%%s", node->text);
        return;
    }
    text->has_effects |= is_called(foreign_name_of(node), "mpi_");
    say(text, "(");
    FOR_EACH (Node, item, node->items) {
        say(text, "%s", item_index ? ", " : "");
        if (!say_netcdf_argument(text, item, item_index, foreign_name_of(node)))
            say_argument(text, item, foreign_name_of(node));
    }
    say(text, ")");
}
