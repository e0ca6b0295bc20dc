/* Records that hold reals or pointers travel by address, so that their shadows can too. The caller makes the
 * copy that passing by value promises. The head keeps its signature. */
#include "prepare/prepare.h"

static bool is_record_with_shadow(const Type *type)
{
    return type->kind == TYPE_RECORD && type_contains(type, type_may_have_shadow);
}

static bool passes_records(const Function *function)
{
    FOR_EACH (Var, parameter, function->parameters)
        if (is_record_with_shadow(parameter->type))
            return true;
    return is_record_with_shadow(function->result);
}

static bool rewrite_call(Builder *at, Stmt *call, void *converted)
{
    const Function *callee = stmt_callee(call);
    if (!callee || !map_has(converted, callee))
        return false;
    FOR_EACH (Var, parameter, callee->parameters)
        if (is_record_with_shadow(parameter->type))
            call->arguments->pdata[parameter_index] = expr_address(
                expr_var(emit_let(at, parameter->name, list_at(call->arguments, parameter_index))));
    if (!is_record_with_shadow(callee->result))
        return false;
    /* The callee may read the call's target while it writes its result. */
    Var *result = var_new("result", type_unqualified(callee->result));
    Expr *target = call->target;
    emit_declare(at, result);
    call->target = NULL;
    list_add(call->arguments, expr_address(expr_var(result)));
    list_add(at->block, call);
    if (target)
        emit_assign(at, target, expr_var(result));
    return true;
}

static bool return_through(Builder *at, Stmt *stmt, void *pointer)
{
    if (stmt->kind == STMT_RETURN && stmt->value) {
        emit_assign(at, expr_dereference(expr_var(pointer)), stmt->value);
        stmt->value = NULL;
    }
    return false;
}

static void rewrite_callee(Function *function)
{
    Map *replacements = map_new();
    FOR_EACH (Var, parameter, function->parameters) {
        if (!is_record_with_shadow(parameter->type))
            continue;
        Var *pointer = NEW(Var, parameter->name, type_pointer(type_unqualified(parameter->type)),
                           VAR_PARAMETER, parameter->span);
        map_put(replacements, parameter, expr_dereference(expr_var(pointer)));
        function->parameters->pdata[parameter_index] = pointer;
    }
    block_substitute(function->body, replacements);
    if (is_record_with_shadow(function->result)) {
        Var *pointer = NEW(Var, "result", type_pointer(type_unqualified(function->result)), VAR_PARAMETER);
        list_add(function->parameters, pointer);
        block_rewrite(function->body, return_through, pointer);
        function->result = &type_void;
    }
}

void gather_record_result(Function *head)
{
    if (!is_record_with_shadow(head->result))
        return;
    Var *result = var_new(head->name, type_unqualified(head->result));
    returns_to_breaks(head->body, result);
    Builder at = {list_new(), head->span};
    emit_declare(&at, result);
    list_add_all(at.block, head->body);
    emit(&at, STMT_RETURN)->value = expr_var(result);
    head->body = at.block;
}

bool pass_records_by_address(const Analysis *analysis)
{
    Map *converted = map_new();
    FOR_EACH (Function, function, analysis->functions) {
        bool has_active_copy = false;
        FOR_EACH (Var, parameter, function->parameters) {
            const Object *object = map_get(analysis->memory->variables, parameter);
            has_active_copy |= object && object->whole->has_shadow;
        }
        if (function != analysis->head && passes_records(function) &&
            (facts_of(analysis, function)->is_active || has_active_copy))
            map_add(converted, function);
    }
    if (map_size(converted) == 0)
        return false;
    FOR_EACH (Function, function, analysis->functions)
        block_rewrite(function->body, rewrite_call, converted);
    FOR_EACH (Function, function, analysis->functions)
        if (map_has(converted, function))
            rewrite_callee(function);
    FOR_EACH (Function, function, analysis->functions)
        retype_calls(function->body);
    return true;
}
