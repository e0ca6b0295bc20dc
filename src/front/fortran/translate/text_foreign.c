/* Names from modules without source.
 *
 * Any of them may be a variable, or a routine that keeps what it is given and writes all that it can. More is
 * known of the intrinsic modules, and of the routines that common libraries have for sending data away.
 */
#include "front/fortran/translate/text.h"

static const Symbol *foreign_name_of(const Node *node)
{
    while (node->kind == NODE_FOREIGN && node->a)
        node = node->a;
    return node->kind == NODE_FOREIGN ? node->symbol : NULL;
}

/* Whether its name in its own module starts so. */
static bool is_called(const Symbol *symbol, const char *prefix)
{
    const Import *import = symbol ? list_at(symbol->imports, 0) : NULL;
    return symbol && g_str_has_prefix(import && import->name ? import->name : symbol->name, prefix);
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

static bool opens_netcdf(const Symbol *routine)
{
    return is_called(routine, "nf90_open") || is_called(routine, "nf90_create");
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

/* What is put into a file is taken to be in the variable that holds its handle, so that forcing and
 * diagnostics do not meet. Only `get` may see it there. */
static bool say_netcdf_argument(Text *text, const Node *item, int index, const Symbol *routine)
{
    bool is_keyword = item->kind == NODE_KEYWORD, is_put = is_called(routine, "nf90_put_");
    bool is_handle = (is_keyword ? g_str_equal(item->text, "ncid") : index == 0) && !opens_netcdf(routine);
    if (!is_netcdf(routine) || !(is_handle || is_put))
        return false;
    const Node *value = is_keyword ? item->a : item;
    if (is_keyword)
        say(text, "%s=", item->text);
    say_value(text, value);
    if (is_handle && (is_put || is_called(routine, "nf90_get_")))
        link_netcdf_handle(text, value, is_put);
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
    if (opens_netcdf(foreign_name_of(node)))
        link_netcdf_open(text, is_called(foreign_name_of(node), "nf90_open"));
    say(text, ")");
}
