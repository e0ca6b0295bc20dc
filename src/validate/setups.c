/* Calls the user's set-up routines. Each takes any of the head's arguments, by their names. */
#include "diff/lookup.h"
#include "validate/parts.h"

Function *routine_named(const Program *program, const char *name, const char *option, Diagnostics *diags)
{
    List *names = list_new();
    FOR_EACH (Function, function, program->functions) {
        if ((!function->body && !function->unreadable) || function->is_library || function->host)
            continue;
        if (is_routine_name(function, name))
            return function;
        list_add(names, function->name);
    }
    diag_error(diags, (Span){0}, "%s names '%s', but no input defines a routine of that name", option, name);
    if (nearest_name(name, names))
        diag_help(diags, "did you mean '%s'?", nearest_name(name, names));
    else
        diag_help(diags, "add the file that defines it");
    return NULL;
}

static Port *port_for(const Supplier *supplier, const Var *parameter)
{
    FOR_EACH (Port, port, supplier->signature->ports)
        if (port->var && port->var->kind == VAR_PARAMETER && g_strcmp0(port->name, parameter->name) == 0)
            return port;
    return NULL;
}

/* Whether it takes the address of a pointer, so as to allocate that. */
static bool allocates(const Var *parameter, const Type *own)
{
    const Type *held = type_is_data_pointer(parameter->type) ? parameter->type->element : &type_void;
    return type_is_pointer(own) && type_is_pointer(held) && type_same(held->element, own->element) &&
           (!own->rank || own->rank == held->rank);
}

/* NULL if the types do not agree. What goes `after` the call hands an allocation over. */
static Expr *argument_for(Supplier *supplier, Port *port, const Var *parameter, Builder *after)
{
    Expr *own = expr_copy(map_get(supplier->primals, port));
    const Type *wanted = parameter->type, *type = own->type;
    if (allocates(parameter, type)) {
        Var *held = emit_declare(&supplier->at, var_new(port->name, wanted->element))->var;
        emit_assign(&supplier->at, expr_var(held), expr_zero(type_unqualified(held->type)));
        emit_assign(after, own, expr_var(held));
        map_add(supplier->supplied, port);
        return expr_address(expr_var(held));
    }
    supply_port(supplier, port, true);
    if (!type_is_pointer(wanted))
        return type_same(wanted, type)                                     ? own
               : type_is_pointer(type) && type_same(wanted, type->element) ? expr_dereference(own)
                                                                           : NULL;
    const Type *element = type_is_pointer(type) ? type->element : type;
    bool is_alike = type_same(type_innermost(wanted->element), type_innermost(element)) ||
                    wanted->element->kind == TYPE_VOID ||
                    (wanted->element->is_verbatim && element->is_verbatim);
    return is_alike && (!wanted->rank || wanted->rank == type->rank) ? fitted_argument(parameter, own) : NULL;
}

static void call_setup(Supplier *supplier, Function *setup)
{
    const char *head = supplier->signature->head->name;
    Builder after = {list_new(), supplier->at.span};
    List *arguments = list_new();
    FOR_EACH (Var, parameter, setup->parameters) {
        Port *port = port_for(supplier, parameter);
        Expr *argument = port ? argument_for(supplier, port, parameter, &after) : NULL;
        if (!argument) {
            diag_error(supplier->diags, setup->span,
                       port ? "the set-up routine '%s' declares '%s' otherwise than '%s' does"
                            : "the set-up routine '%s' takes '%s', which is no argument of '%s'",
                       setup->name, parameter->name ? parameter->name : "", head);
            diag_help(
                supplier->diags,
                "give it any of the head's arguments, with the same names and types, or their addresses");
            return;
        }
        list_add(arguments, argument);
    }
    Var *status = setup->result->kind == TYPE_VOID
                      ? NULL
                      : emit_declare(&supplier->at, var_new("ignored", type_unqualified(setup->result)))->var;
    emit_call(&supplier->at, status ? expr_var(status) : NULL, setup, NULL)->arguments = arguments;
    list_add_all(supplier->at.block, after.block);
}

List *call_setups(Supplier *supplier)
{
    /* A set-up routine may read a global that is given, or allocate one that is to be filled. */
    FOR_EACH (Setting, setting, supplier->settings)
        if (setting->port->var->kind == VAR_GLOBAL &&
            !type_contains(setting->port->var->type, type_is_pointer))
            supply_port(supplier, setting->port, false);
    List *setups = list_new();
    FOR_EACH (const char, name, supplier->validation->setups) {
        Function *setup = routine_named(supplier->analysis->program, name, "-setup", supplier->diags);
        if (!setup)
            continue;
        call_setup(supplier, setup);
        list_add(setups, setup);
    }
    return setups;
}
