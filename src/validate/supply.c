/* Makes the head's arguments, and those globals that nothing else would set.
 *
 * An extent may mention a number that lies beside its pointer. So a port is walked once for each *level*,
 * which is the number of pointers on the way: a walk allocates that level, and fills the numbers on it.
 */
#include "context/context.h"
#include "diff/cursor.h"
#include "ir/allocation.h"
#include "ir/runtime.h"
#include "validate/parts.h"

#include <string.h>

/* One walk of a port. */
typedef struct {
    Supplier *supplier;
    int level;
    bool is_for_setup;
    bool has_more; /* on further levels */
} Pass;

static Pass *pass_of(const Walk *walk)
{
    return (Pass *)walk->context;
}

static bool is_fortran(const Supplier *supplier)
{
    return supplier->signature->head->interface;
}

static const char *name_at(const Supplier *supplier, const Place *place)
{
    return shown_name(supplier->analysis, place->port, place->path);
}

/* The operand by which a place is reached; NULL for a variable. */
static const Expr *holder_of(const Expr *place)
{
    return place->kind == EXPR_VAR ? NULL : place->operands[0];
}

static int level_of(const Expr *place)
{
    int level = 0;
    for (; holder_of(place); place = holder_of(place))
        level += place->kind == EXPR_ELEMENT && type_is_pointer(holder_of(place)->type);
    return level;
}

/* The nearest that gives values to a place, or to what holds it; may be NULL. */
static Setting *setting_at(const Supplier *supplier, const Place *place)
{
    Setting *found = NULL;
    FOR_EACH (Setting, setting, supplier->settings)
        if (setting->port == place->port && setting->values && is_within(place->path, setting->path) &&
            (!found || is_within(setting->path, found->path)))
            found = setting;
    return found;
}

static bool leads_to_setting(const Supplier *supplier, const Place *place)
{
    FOR_EACH (Setting, setting, supplier->settings)
        if (setting->port == place->port && is_on_path(place, setting->path))
            return true;
    return false;
}

static bool is_listed_place(const Place *place)
{
    return is_listed(place->port->independent, place->path) || is_listed(place->port->dependent, place->path);
}

static bool is_size(const Supplier *supplier, const Place *place, const Expr *value)
{
    while (value->kind == EXPR_ELEMENT)
        value = holder_of(value);
    return map_has(supplier->sizes,
                   value->kind == EXPR_FIELD ? (const void *)value->field : place->port->var);
}

/* Whether nothing in the inputs gives a global its values, so that the harness must. */
static bool is_blank(const Supplier *supplier, const Var *global)
{
    return !list_length(supplier->validation->setups) && !global->initial && !global->enclosing &&
           (global->file || global->block);
}

static bool is_mentioned(const Supplier *supplier, const Var *parameter)
{
    Map *mentions = map_new();
    block_walk(supplier->signature->head->body, count_mention, mentions);
    return map_has(mentions, parameter);
}

/* ---- Numbers ---- */

bool is_one_number(const Place *place, const Type *element)
{
    (void)element;
    return type_is_floating(place->primal->type) || type_is_integral(place->primal->type);
}

Expr *emit_asking(Builder *at, const char *routine, Expr *a, Expr *b, Expr *c)
{
    return expr_var(emit_runtime_let(at, "given", runtime_function(routine)->result, routine, a, b, c));
}

void emit_fetch(Builder *at, Expr *place, const char *routine, Expr *a, Expr *b, Expr *c)
{
    const Type *type = type_unqualified(place->type);
    Expr *value = emit_asking(at, routine, a, b, c);
    if (type->kind == TYPE_COMPLEX) {
        Expr *imaginary = emit_asking(at, routine, a ? expr_copy(a) : NULL, b ? expr_copy(b) : NULL,
                                      c ? expr_copy(c) : NULL);
        value = expr_op(OP_COMPLEX, type, expr_convert(type->element, value),
                        expr_convert(type->element, imaginary), NULL);
    }
    emit_assign(at, assignable_place(place), value);
}

static void ask_for(Supplier *supplier, const Place *place, const char *values)
{
    const char *option = arena_format("-set %s=%s", name_at(supplier, place), values);
    if (!list_has_text(supplier->missing, option))
        list_add(supplier->missing, option);
}

/* Whether the head reads a number or a pointer there that it never writes. */
static bool is_only_read(const Supplier *supplier, const Place *place, const Expr *value)
{
    if (value->kind == EXPR_VAR && value->var->kind != VAR_GLOBAL)
        return is_mentioned(supplier, place->port->var);
    FOR_EACH (Cell, cell, place->position ? place->position->children : NULL)
        if (cell->holds != HOLDS_CELLS)
            return !cell->is_written;
    return false;
}

static void fill(const Walk *walk, Place *place, const Type *element, Expr *count)
{
    (void)count;
    Supplier *supplier = pass_of(walk)->supplier;
    Expr *value = expr_dereference(place->primal);
    if (level_of(value) != pass_of(walk)->level)
        return;
    Setting *setting = setting_at(supplier, place);
    int kind = type_is_floating(element)         ? CHECK_REAL
               : is_size(supplier, place, value) ? CHECK_SIZE
                                                 : CHECK_INTEGER;
    bool is_global = place->port->var->kind == VAR_GLOBAL && !level_of(value);
    if (!setting && is_global && !is_blank(supplier, place->port->var))
        return;
    if (!setting && kind == CHECK_INTEGER) {
        if (!pass_of(walk)->is_for_setup && is_only_read(supplier, place, value))
            ask_for(supplier, place, element->kind == TYPE_BOOL ? "true" : "N");
        return;
    }
    if (!setting && kind == CHECK_REAL && is_global && !is_listed(place->port->independent, place->path) &&
        !is_only_read(supplier, place, value))
        return;
    if (setting && !settle_numbers(setting, element, supplier->diags))
        return;
    if (setting)
        setting->is_used = true;
    emit_fetch(&place->at, value, "adjoin_check_value", expr_string(name_at(supplier, place)),
               expr_integer(&type_int, list_index(supplier->settings, setting)),
               expr_integer(&type_int, kind | (pass_of(walk)->is_for_setup ? CHECK_MAY_CHANGE : 0)));
}

/* ---- Memory ---- */

/* The same in reals, where it cannot wrap round. */
static Expr *without_overflow(const Expr *count)
{
    if (expr_is_op(count, OP_CONVERT) && type_is_integral(count->operands[0]->type))
        return without_overflow(count->operands[0]);
    if (expr_is_op(count, OP_ADD) || expr_is_op(count, OP_SUB) || expr_is_op(count, OP_MUL))
        return expr_binary(count->op, without_overflow(count->operands[0]),
                           without_overflow(count->operands[1]));
    return expr_convert(&type_double, expr_copy(count));
}

static void refuse_extent(const Supplier *supplier, const Place *place, const Type *type)
{
    const char *name = name_at(supplier, place);
    GString *wanted = g_string_append(text_new(), name);
    for (int i = 0; i < (type->rank ? type->rank : place->depth + 1); i++)
        g_string_append_printf(wanted, "[%s]", i ? "m" : "n");
    diag_error(supplier->diags, place->port->var->span, "'%s' has no known %s", name,
               type->rank > 1 ? "shape" : "number of elements");
    if (is_listed_place(place) && type_reaches(type, type_is_floating))
        diag_help(supplier->diags, "give it in the head, in numbers or integer arguments: %s", wanted->str);
    else
        diag_help(supplier->diags, "give it as -set '%s', or give its values as -set %s=1,2,3", wanted->str,
                  name);
}

/* Of a pointer that is described or owns its target, the fastest first; NULL if they are not known. */
static List *extents_of_typed(const Walk *walk, const Place *place)
{
    int rank = place->primal->type->rank;
    const List *stated = rank ? map_get(place->port->extents, place->path) : NULL;
    const Setting *setting = setting_at(pass_of(walk)->supplier, place);
    if (!stated && rank == 1 && setting)
        return list_of(expr_integer(&type_offset, count_values(setting)));
    List *extents = list_new();
    FOR_EACH (Expr, extent, stated) {
        list_add(extents, expr_copy(extent));
        expr_substitute((Expr **)&extents->pdata[extent_index], walk->arguments);
    }
    return list_length(extents) == rank ? extents : NULL;
}

static void emit_size_test(const Supplier *supplier, Place *place, Expr *count)
{
    emit_call(&place->at, NULL, runtime_function("adjoin_check_size"), expr_string(name_at(supplier, place)),
              count, expr_sizeof(place->primal->type->element), NULL);
}

static void allocate_typed(const Supplier *supplier, Place *place, const List *extents)
{
    List *bounds = list_new();
    Expr *count = NULL;
    FOR_EACH (Expr, extent, extents) {
        list_add(bounds, expr_integer(&type_int, 1));
        list_add(bounds, extent);
        count = count ? expr_binary(OP_MUL, count, without_overflow(extent)) : without_overflow(extent);
    }
    if (count)
        emit_size_test(supplier, place, count);
    Stmt *call = emit_allocate(&place->at, expr_copy(place->primal),
                               type_unqualified(place->primal->type->element), bounds);
    set_allocation(call, (Allocation){stmt_allocation(call).kind, .is_zeroed = true});
}

static bool is_plain_number(const Type *type)
{
    return type_is_floating(type_innermost(type)) || type_is_integral(type_innermost(type));
}

/* Fortran cannot keep every type in raw memory, and its lowering knows what to do for the workspace. */
static void allocate_bare(const Supplier *supplier, Place *place, const Expr *count)
{
    const Type *type = type_unqualified(place->primal->type);
    emit_size_test(supplier, place, without_overflow(count));
    Var *block =
        is_fortran(supplier) && !is_plain_number(type->element)
            ? emit_runtime_let(&place->at, "block", type, "adjoin_alloc_zeroed",
                               expr_binary(OP_MUL, expr_copy(count), expr_sizeof(type->element)), NULL, NULL)
            : emit_runtime_let(&place->at, "block", type, "adjoin_check_array",
                               expr_string(name_at(supplier, place)), expr_copy(count),
                               expr_sizeof(type->element));
    emit_assign(&place->at, assignable_place(expr_copy(place->primal)), expr_var(block));
}

/* Whether it is an array whose size the source fixes. */
static bool has_declared_extent(const Place *place)
{
    const Type *type = place->primal->type;
    return type->kind == TYPE_ARRAY
               ? type->length != LENGTH_UNKNOWN
               : !type_is_pointer(type) || (!*place->path && !place->depth && shape_extent(place->port->var));
}

static bool allocate(const Walk *walk, Place *place, Target *target)
{
    const Pass *pass = pass_of(walk);
    const Type *type = place->primal->type;
    const Setting *setting = setting_at(pass->supplier, place);
    /* A set-up routine has had its turn at a global, which is then only to be filled. */
    if (is_typed_pointer(type) && place->port->var->kind == VAR_GLOBAL &&
        list_length(pass->supplier->validation->setups))
        return true;
    if (!target->count && setting && is_plain_number(type->element))
        target->count = expr_integer(&type_offset, count_values(setting));
    const List *extents = is_typed_pointer(type) ? extents_of_typed(walk, place) : NULL;
    if (is_typed_pointer(type) ? !extents : !target->count) {
        refuse_extent(pass->supplier, place, type);
        return false;
    }
    if (level_of(place->primal) + 1 != pass->level)
        return true;
    if (extents)
        allocate_typed(pass->supplier, place, extents);
    else
        allocate_bare(pass->supplier, place, target->count);
    return true;
}

/* ---- What is wanted ---- */

static bool is_link(const Expr *pointer)
{
    for (const Expr *above = holder_of(pointer); above; above = holder_of(above))
        if (above->type->record && above->type->record == pointer->type->element->record)
            return true;
    return false;
}

/* The rest stay null. */
static bool is_pointer_wanted(const Walk *walk, const Place *place)
{
    const Pass *pass = pass_of(walk);
    const Type *element = type_innermost(place->primal->type->element);
    if (!type_bytes(element) || (element->record && element->record->is_library) || is_link(place->primal))
        return false;
    if ((place->primal->kind == EXPR_VAR && place->port->var->kind != VAR_GLOBAL) ||
        leads_to_setting(pass->supplier, place))
        return true;
    return !pass->is_for_setup &&
           (map_has(place->port->extents, place->path) ||
            (entry_target(walk->analysis, place) && is_only_read(pass->supplier, place, place->primal)));
}

/* An unlisted pointer may be null for a reason. */
static bool is_global_wanted(const Supplier *supplier, const Place *place)
{
    const Var *global = place->port->var;
    return !type_is_const(global->type) &&
           (leads_to_setting(supplier, place) ||
            (is_blank(supplier, global) && (!type_is_pointer(place->primal->type) || place->port->is_named ||
                                            map_has(supplier->sizes, global))));
}

static void note_stated_extent(const Supplier *supplier, const Place *place)
{
    FOR_EACH (Setting, setting, place->depth ? NULL : supplier->settings) {
        if (setting->port != place->port || !setting->has_extent || !g_str_equal(setting->path, place->path))
            continue;
        setting->is_used = true;
        if (!has_declared_extent(place))
            continue;
        diag_error(supplier->diags, place->port->var->span,
                   "-set '%s' gives an extent to '%s', which needs none", setting->text, setting->name);
        diag_help(supplier->diags,
                  "brackets hold an extent, not a subscript; give all the values, as in x=0.5,1.5");
    }
}

static bool is_wanted(const Walk *walk, const Place *place)
{
    Pass *pass = pass_of(walk);
    const Type *type = place->primal->type;
    note_stated_extent(pass->supplier, place);
    if (place->port->var->kind == VAR_GLOBAL && !is_global_wanted(pass->supplier, place))
        return false;
    if (!type_is_data_pointer(type)) {
        const Type *element = type_innermost(type);
        bool is_due = level_of(place->primal) == pass->level || type_contains(type, type_is_data_pointer);
        return is_due && !(element->record && element->record->is_union) &&
               (type->kind != TYPE_ARRAY || type->length >= 0);
    }
    if (!is_pointer_wanted(walk, place))
        return false;
    pass->has_more |= level_of(place->primal) == pass->level;
    return level_of(place->primal) < pass->level;
}

/* ---- Arguments that hold no numbers ---- */

static Setting *take_whole_setting(const Supplier *supplier, const Port *port)
{
    Setting *setting = setting_at(supplier, &(Place){.port = (Port *)port, .path = ""});
    if (setting)
        setting->is_used = true;
    return setting;
}

static bool is_fortran_string(const Type *type)
{
    return type_is_data_pointer(type) && type->is_single && type->element->is_verbatim &&
           g_str_has_prefix(type->element->spelling, "CHARACTER(len=") &&
           !strchr(type->element->spelling, ':');
}

/* A string that takes its length from the caller gets this one. */
static const Type *with_length(const Type *type, int length)
{
    if (!g_str_has_prefix(type->spelling, "CHARACTER(len=*"))
        return type;
    Type *fixed = arena_copy(type, sizeof *type);
    fixed->spelling = arena_format("CHARACTER(len=%d)", length);
    fixed->bytes = length;
    return fixed;
}

static Var *declare_fortran_string(Supplier *supplier, const Port *port)
{
    const Setting *setting = take_whole_setting(supplier, port);
    GString *text = g_string_append(text_new(), setting ? setting->values : "");
    const Type *type = with_length(type_unqualified(port->var->type->element), MAX((int)text->len, 1));
    g_string_replace(text, "'", "''", 0);
    g_string_replace(text, "{", "{{", 0);
    Var *string = emit_declare(&supplier->at, var_new(port->name, type))->var;
    Expr *address = expr_address(expr_var(string));
    emit_call(&supplier->at, NULL,
              NEW(Function, "text", &type_void, list_of(NEW(Var, "argument", address->type, VAR_PARAMETER)),
                  .is_library = true, .verbatim = NEW(Verbatim, arena_format("{0} = '%s'", text->str))),
              address, NULL);
    map_add(supplier->supplied, port);
    return string;
}

/* False unless it is a string or a stream of C, or a routine. */
static bool supply_otherwise(Supplier *supplier, const Port *port, bool is_for_setup)
{
    const Type *type = port->var->type;
    Expr *own = expr_copy(map_get(supplier->primals, port));
    if (!type_is_pointer(type) || port->var->kind == VAR_GLOBAL)
        return false;
    if (type_same(type->element, &type_char) && type_is_const(type->element) && !is_fortran(supplier) &&
        !map_size(port->extents)) {
        const Setting *setting = take_whole_setting(supplier, port);
        emit_assign(&supplier->at, own, expr_string(setting ? setting->values : ""));
        return true;
    }
    if (type->element->alias && g_str_equal(type->element->alias->name, "FILE") && !is_for_setup) {
        emit_call(&supplier->at, own, NEW(Function, "tmpfile", own->type, list_new(), .is_library = true),
                  NULL);
        return true;
    }
    const Place place = {.port = port, .path = ""};
    const Object *target = entry_target(supplier->analysis, &place);
    if (type_is_data_pointer(type) && !type_bytes(type_innermost(type->element)) && !is_for_setup && target &&
        list_length(target->whole->children)) {
        diag_error(supplier->diags, port->var->span, "-check cannot tell what '%s' is to point to",
                   port->name);
        diag_help(supplier->diags,
                  "add -setup NAME, for a routine that takes the address of '%s' and sets it", port->name);
    }
    if (type_is_data_pointer(type))
        return false;
    const Setting *setting = take_whole_setting(supplier, port);
    Function *routine =
        setting && !g_str_equal(setting->values, "0")
            ? routine_named(supplier->analysis->program, setting->values, "-set", supplier->diags)
            : NULL;
    if (routine)
        emit_assign(&supplier->at, own, expr_function(routine));
    else if (!setting && !is_for_setup && is_mentioned(supplier, port->var))
        ask_for(supplier, &place, "ROUTINE");
    return true;
}

/* ---- Ports ---- */

static void note_size(Expr **slot, void *sizes)
{
    if ((*slot)->kind == EXPR_VAR || (*slot)->kind == EXPR_FIELD)
        list_add(sizes, *slot);
}

static void note_sizes_in(const List *extents, List *sizes)
{
    FOR_EACH (Expr, extent, extents)
        expr_walk(&extent, note_size, sizes);
}

/* The variables and components that a port's extents mention, as Expr. */
static List *sizes_of(const Supplier *supplier, const Port *port)
{
    List *paths = list_copy(port->independent), *sizes = list_new();
    list_add_all(paths, port->dependent);
    FOR_EACH (Setting, setting, supplier->settings)
        list_add(paths, setting->port == port ? setting->path : "");
    note_sizes_in(port->var->shape, sizes);
    FOR_EACH (const char, path, paths)
        for (int end = 0; end <= (int)strlen(path); end++)
            if (!path[end] || path[end] == '.')
                note_sizes_in(map_get(port->extents, arena_format("%.*s", end, path)), sizes);
    return sizes;
}

static Var *declare_argument(Supplier *supplier, const Port *port)
{
    if (is_fortran_string(port->var->type))
        return declare_fortran_string(supplier, port);
    Var *own = var_new(*port->name ? port->name : "unnamed", writable_type(port->var->type));
    if (type_is_data_pointer(own->type) && own->type->element->is_verbatim)
        own->type = type_with_element(own->type, with_length(own->type->element, 1));
    own->model = port->var->model;
    own->starts_zero = !type_is_scalar(own->type);
    emit_declare(&supplier->at, own);
    if (!own->starts_zero)
        emit_assign(&supplier->at, expr_var(own), expr_zero(own->type));
    return own;
}

List *open_supply(Supplier *supplier)
{
    List *arguments = list_new();
    FOR_EACH (Port, port, supplier->signature->ports) {
        if (!port->var)
            continue;
        const List *sizes = sizes_of(supplier, port);
        FOR_EACH (Expr, size, sizes) {
            map_add(supplier->sizes, size->kind == EXPR_VAR ? (const void *)size->var : size->field);
            if (size->kind == EXPR_VAR && size->var->kind == VAR_GLOBAL)
                port_of_global(supplier->signature, size->var);
        }
        Var *own = port->var->kind == VAR_GLOBAL ? port->var : declare_argument(supplier, port);
        map_put(supplier->primals, port, expr_var(own));
        if (own == port->var)
            continue;
        list_add(arguments, own);
        map_put(supplier->arguments, port->var, expr_var(own));
        if (supplier->validation->has_probes && port_index < PROBE_PARAMETERS) {
            allocate_bare(supplier, &(Place){supplier->at, port, expr_var(own), .path = ""},
                          shape_extent(port->var));
            map_add(supplier->supplied, port);
        }
    }
    return arguments;
}

void supply_port(Supplier *supplier, Port *port, bool is_for_setup)
{
    if (!port || !port->var || !map_add(supplier->supplied, port) ||
        supply_otherwise(supplier, port, is_for_setup))
        return;
    const List *sizes = sizes_of(supplier, port);
    FOR_EACH (Expr, size, sizes)
        if (size->kind == EXPR_VAR)
            supply_port(supplier, signature_port(supplier->signature, size->var), false);
    /* A walk stops at any error, and this port may have something of its own to say. */
    Diagnostics *all = supplier->diags;
    int earlier_errors = all->errors;
    all->errors = 0;
    for (Pass pass = {supplier, 0, is_for_setup, true}; pass.has_more && !all->errors; pass.level++) {
        pass.has_more = false;
        const Walk walk = {supplier->analysis,
                           NULL,
                           supplier->arguments,
                           all,
                           is_wanted,
                           is_one_number,
                           fill,
                           .supply = allocate,
                           .context = &pass};
        walk_port(&walk, &supplier->at, port, map_get(supplier->primals, port), NULL);
    }
    all->errors += earlier_errors;
}

void close_supply(Supplier *supplier)
{
    Diagnostics *diags = supplier->diags;
    const Function *head = supplier->signature->head;
    FOR_EACH (Port, port, supplier->signature->ports)
        supply_port(supplier, port, false);
    FOR_EACH (Setting, setting, diags->errors ? NULL : supplier->settings) {
        if (setting->is_used)
            continue;
        diag_error(diags, setting->port->var->span, "-set '%s' reaches nothing that it can set",
                   setting->text);
        diag_help(diags,
                  "check the names of the components; what is constant, or of another kind, needs -setup");
    }
    if (!list_length(supplier->missing))
        return;
    GString *options = text_new();
    FOR_EACH (const char, option, supplier->missing)
        g_string_append_printf(options, " %s", option);
    diag_error(diags, head->span, "'%s' reads variables for which -check has no default", head->name);
    diag_help(diags, "add%s", options->str);
}
