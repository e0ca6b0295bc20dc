#include "clad/adapter.h"

#include "lower/conventions.h"

Adapter *adapter_new(const CladRequest *request, int slots, Diagnostics *diags)
{
    const Function *original = request->function;
    char *name = arena_format("clad_%s%s", original->name, clad_ending(request));
    Function *routine =
        routine_like(original, g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_'));
    routine->result = &type_void;
    routine->is_noreturn = false;
    routine->comment =
        arena_format("What clad::%s gives for %s.", request->syntax->name, original->qualified_name);
    Adapter *adapter =
        NEW(Adapter, request, diags, routine, {routine->body, request->span}, list_new(),
            list_copy(routine->parameters), .positions = NEW_ARRAY(int, list_length(request->choices)));
    for (int i = 0; i < slots; i++)
        list_add(adapter->slots,
                 NEW(Var, arena_format("slot%d", i), type_pointer(&type_void), VAR_PARAMETER));
    list_add_all(routine->parameters, adapter->slots);
    FOR_EACH (const Choice, choice, request->choices)
        adapter->positions[choice_index] = choice->position;
    return adapter;
}

Expr *slot_as(const Adapter *adapter, int slot, const Type *element)
{
    return expr_convert(type_pointer(element), expr_var(list_at(adapter->slots, slot)));
}

Head *head_of(Function *function)
{
    Map *taken = map_new_by_text();
    map_add(taken, function->name);
    FOR_EACH (Var, parameter, function->parameters)
        while (!map_add(taken, parameter->name))
            parameter->name = arena_format("%s0", parameter->name);
    return NEW(Head, .routine = function->name, .function = function, .dependents = list_new(),
               .independents = list_new());
}

List *list_parameter(const Head *head, List *listed, int position)
{
    const Var *parameter = list_at(head->function->parameters, position);
    list_add(listed, LIST(parameter->name));
    return list_last(listed);
}

void list_result(const Head *head)
{
    list_add(head->dependents, LIST(head->function->name));
}

PipelineOptions *options_for(const List *modes, Mode mode, const Head *head)
{
    PipelineOptions *options = arena_copy(list_at(modes, (int)mode), sizeof *options);
    options->request.heads = LIST(head);
    options->request.fixes_interface = options->request.keeps_types = options->request.omits_callees = true;
    return options;
}

Caller adapter_caller(const Adapter *adapter, Builder *at, const MatrixMode *mode)
{
    const Function *original = mode->signature->head->origin;
    /* An adjoint delivers no value, so the variable only lends its name and type. */
    Builder nowhere = {list_new()};
    Var *value = declare_value(mode->signature->mode == MODE_TANGENT ? at : &nowhere, original);
    Caller caller = caller_new(mode, adapter->passed, value, adapter->diags);
    declare_shadows(&caller, at);
    return caller;
}

Port *port_at(const Caller *caller, int position)
{
    return list_at(caller->mode->signature->ports, position);
}

Expr *shadow_at(const Caller *caller, int position)
{
    const Expr *shadow = map_get(caller->shadows, port_at(caller, position));
    return shadow ? expr_copy(shadow) : NULL;
}

Expr *shadow_of_result(const Caller *caller)
{
    FOR_EACH (const Port, port, caller->mode->signature->ports)
        if (!port->var)
            return shadow_at(caller, port_index);
    return NULL;
}

/* To the next derivative, these shadows are ordinary variables. */
static void forget_shadows(Function *routine)
{
    lower_results(list_of(routine));
    FOR_EACH_STMT (stmt, routine->body)
        if (stmt->var)
            stmt->var->is_linear = stmt->var->starts_zero = false;
}

Head *pass_on(Adapter *adapter, const Caller *caller, Request *request)
{
    Function *derivative = caller->mode->signature->head;
    Builder unmade = {list_new()};
    emit_derivative(caller, &unmade, derivative);
    const Stmt *call = list_last(unmade.block);
    if (derivative->shadow_result)
        list_add(call->arguments, expr_address(call->target));
    adapter->passed = list_new();
    FOR_EACH (Expr, argument, call->arguments)
        list_add(adapter->passed,
                 argument->kind == EXPR_VAR ? argument->var : emit_let(&adapter->at, "place", argument));
    for (int i = 0; i < list_length(adapter->request->choices); i++)
        adapter->positions[i] =
            list_index(derivative->parameters, port_at(caller, adapter->positions[i])->var);
    forget_shadows(adapter->routine);
    Head *head = head_of(derivative);
    request->heads = list_of(head);
    request->is_of_derivative = true;
    return head;
}
