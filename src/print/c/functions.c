/* Prototypes and definitions of functions. Both print the same signature, as -Warray-parameter wants. */
#include "print/c/printer.h"

Routine *routine_of(Printer *printer, const Function *function)
{
    Routine *routine = map_get(printer->routines, function);
    if (!routine) {
        routine = NEW(Routine, .function = function, .usage = usage_survey(function, printer->definitions),
                      .frame = frame_new(printer->names), .statics = list_new(), .declared_types = map_new());
        map_put(printer->routines, function, routine);
    }
    return routine;
}

static const char *own_name(Printer *printer, const Function *function)
{
    bool is_private = function->is_private && map_has(printer->definitions, function);
    return name_symbol(printer->names, function, function->name,
                       is_private || function_label(printer, function) ? SYMBOL_PRIVATE : SYMBOL_LINKABLE);
}

const char *function_name(Printer *printer, const Function *function)
{
    if (function->is_library) {
        bool is_known = map_has(printer->library_types, function->name);
        return is_known ? name_library(printer->names, function->name)
                        : library_function(printer, function->name, function_type(function));
    }
    if (!printer->routine || printer->routine->function != function)
        map_add(printer->used, function);
    if (!map_has(printer->needs.defined, function))
        roll_add(&printer->needs.functions, function, function);
    return own_name(printer, function);
}

typedef struct {
    const Function *function;
    int position;
} Slot;

/* Whether a signature can't mention it in the extents of this parameter. */
static bool is_out_of_reach(const Expr *node, const void *context)
{
    const Slot *slot = context;
    if (node->kind != EXPR_VAR)
        return false;
    FOR_EACH (const Var, parameter, slot->function->parameters)
        if (parameter == node->var)
            return parameter_index >= slot->position || list_length(parameter->shape) > 1;
    return true;
}

static bool is_absent(const Expr *extent)
{
    return extent->kind == EXPR_INTEGER && extent->integer == -1;
}

static bool is_shaped(const Printer *printer, const Function *function, int position)
{
    const Var *parameter = list_at(function->parameters, position);
    if (printer->is_cxx || !list_length(parameter->shape) || !type_is_pointer(parameter->type) ||
        !type_bytes(parameter->type->element))
        return false;
    if (list_length(parameter->shape) > 1 && function->is_private && map_has(printer->definitions, function))
        return false;
    FOR_EACH (const Expr, extent, parameter->shape)
        if ((extent_index && is_absent(extent)) ||
            expr_any(extent, is_out_of_reach, &(Slot){function, position}))
            return false;
    return true;
}

bool has_rows(const Printer *printer, const Function *function, int position)
{
    const Var *parameter = list_at(function->parameters, position);
    return list_length(parameter->shape) > 1 && is_shaped(printer, function, position);
}

static void print_shaped(Printer *printer, const Var *parameter, const Type *type, const char *name)
{
    print_before_name(printer, type->element);
    put_apart(printer->page, name);
    FOR_EACH (const Expr, extent, parameter->shape) {
        put(printer->page, "[");
        print_qualifiers(printer, extent_index ? 0 : type->qualifiers);
        if (!is_absent(extent)) {
            put(printer->page, !extent_index && type->qualifiers ? " " : "");
            print_expr(printer, as_index(extent), BINDS_ANY);
        }
        put(printer->page, "]");
    }
    print_after_name(printer, type->element);
}

/* A parameter with rows has two names: the signature's goes by its shape, and the body's by itself. */
static void print_parameter(Printer *printer, const Function *function, int position)
{
    const Var *parameter = list_at(function->parameters, position);
    const VarUsage *usage = usage_of(printer->routine->usage, parameter);
    const Type *type = parameter->type;
    if (type_is_const(type) && (usage->assignments || usage->is_addressed)) {
        type = without_const(type);
        map_put(printer->routine->declared_types, parameter, type);
    }
    bool is_defined = map_has(printer->definitions, function);
    const char *name = "";
    if (is_defined && has_rows(printer, function, position))
        name = name_declare(printer->names, parameter->shape,
                            arena_format("%s_rows", parameter->name ? parameter->name : "unnamed"),
                            RANK_PARAMETER);
    else if (is_defined || (parameter->name && *parameter->name))
        name = name_declare(printer->names, parameter, parameter->name, RANK_PARAMETER);
    if (is_shaped(printer, function, position))
        print_shaped(printer, parameter, type, name);
    else
        print_declarator(printer, type, name);
}

static void print_specifiers(Printer *printer, const Function *function)
{
    bool is_public = printer->is_cxx && !function->is_private && !function_label(printer, function);
    if (is_public && !printer->unit->is_attached)
        put(printer->page, "extern \"C\" ");
    if ((is_public && printer->unit->is_attached) || has_facade(printer, function))
        put(printer->page, arena_format("%s ", name_library(printer->names, "ADJOIN_OPAQUE")));
    if (function->runs_at_start)
        put_apart(printer->page, "__attribute__((constructor))");
    print_linkage(printer, function, function->is_private);
    /* A definition may not look to a compiler as if it never returns. */
    if (function->is_noreturn && !map_has(printer->definitions, function))
        put_apart(printer->page, printer->is_cxx ? "__attribute__((noreturn)) " : "_Noreturn");
}

static void print_signature(Printer *printer, const Function *function)
{
    const Type *result = type_unqualified(function->result);
    print_specifiers(printer, function);
    print_before_name(printer, result);
    put_apart(printer->page, own_name(printer, function));
    printer->routine = routine_of(printer, function);
    printer->names->frame = printer->routine->frame;
    put(printer->page, "(" OPEN);
    int count = list_length(function->parameters);
    for (int i = 0; i < count; i++) {
        put(printer->page, i ? "," GAP : "");
        print_parameter(printer, function, i);
    }
    if (function->is_variadic)
        put(printer->page, count ? "," GAP "..." : printer->is_cxx ? "..." : "");
    else
        put(printer->page, count ? "" : "void");
    put(printer->page, CLOSE ")");
    print_after_name(printer, result);
}

static void leave_routine(Printer *printer)
{
    printer->routine = NULL;
    printer->names->frame = NULL;
    printer->held_call = NULL;
}

void print_prototype(Printer *printer, const Function *function)
{
    print_signature(printer, function);
    print_asm_label(printer, function_label(printer, function));
    put_line(printer->page, ";");
    leave_routine(printer);
}

static void print_flat_view(Printer *printer, const Var *parameter)
{
    const Type *type = type_unqualified(parameter->type);
    print_declarator(printer, type, name_declare(printer->names, parameter, parameter->name, RANK_PARAMETER));
    put(printer->page, " = ");
    print_cast(printer, type);
    put(printer->page, name_local(printer->names, parameter->shape));
    put_line(printer->page, ";");
}

void print_function(Printer *printer, const Function *function)
{
    put_c_blank_line(printer->page);
    put_c_comment(printer->page, has_facade(printer, function) ? NULL : function->comment);
    /* Only a declaration can have a label. */
    if (function_label(printer, function))
        roll_add(&printer->needs.functions, function, function);
    map_add(printer->needs.defined, function);
    print_signature(printer, function);
    put_line(printer->page, "");
    put_line(printer->page, "{");
    printer->page->depth++;
    FOR_EACH (const Var, parameter, function->parameters)
        if (has_rows(printer, function, parameter_index))
            print_flat_view(printer, parameter);
    FOR_EACH (const Var, parameter, function->parameters)
        print_use_if_unread(printer, parameter);
    FOR_EACH (const Var, global, printer->routine->statics) {
        print_global(printer, global);
        print_use_if_unread(printer, global);
    }
    print_body(printer);
    printer->page->depth--;
    put_line(printer->page, "}");
    leave_routine(printer);
}
