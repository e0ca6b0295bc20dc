/* The IR has a scalar dummy by value where nothing writes it. In C, a signature must not depend on the body.
 */
#include "lower/descriptors/lowerer.h"

static bool is_referenced(const Function *function, const Var *parameter)
{
    bool is_procedure =
        function->interface && !function->host && !function->is_library && !function->verbatim;
    return is_procedure && !parameter->is_value && !type_is_pointer(parameter->type);
}

static bool pass_addresses(Builder *at, Stmt *call, void *unused)
{
    (void)unused;
    const Function *callee = stmt_callee(call);
    FOR_EACH (Var, parameter, callee ? callee->parameters : NULL) {
        Expr *argument = list_at(call->arguments, parameter_index);
        if (is_referenced(callee, parameter))
            call->arguments->pdata[parameter_index] =
                expr_address(expr_var(emit_let(at, parameter->name, expr_copy(argument))));
    }
    return false;
}

static void take_addresses(Function *function)
{
    Builder at = {list_new(), function->span};
    Map *replacements = map_new();
    List *parameters = list_copy(function->parameters);
    FOR_EACH (Var, parameter, function->parameters) {
        if (!is_referenced(function, parameter))
            continue;
        Var *pointer =
            NEW(Var, arena_format("%s_ref", parameter->name),
                type_pointer(type_qualified(parameter->type, QUALIFIER_CONST)), .kind = VAR_PARAMETER);
        parameters->pdata[parameter_index] = pointer;
        map_put(replacements, parameter,
                expr_var(emit_let(&at, parameter->name, expr_dereference(expr_var(pointer)))));
    }
    function->parameters = parameters;
    if (!function->body || !map_size(replacements))
        return;
    block_substitute(function->body, replacements);
    list_add_all(at.block, function->body);
    function->body = at.block;
}

static void retype(Expr **slot, void *unused)
{
    (void)unused;
    if ((*slot)->kind == EXPR_FUNCTION)
        *slot = expr_function((*slot)->function);
}

void pass_by_reference(const List *functions, const List *callers)
{
    FOR_EACH (Function, caller, callers)
        block_rewrite(caller->body, pass_addresses, NULL);
    FOR_EACH (Function, function, functions)
        take_addresses(function);
    FOR_EACH (Function, caller, callers)
        block_walk(caller->body, retype, NULL);
}
