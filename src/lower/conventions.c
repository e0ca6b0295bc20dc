#include "lower/conventions.h"

#include "ir/runtime.h"

static Stmt *take_return(Block *body)
{
    Stmt *last = list_last(body);
    if (!last || last->kind != STMT_RETURN)
        return NULL;
    list_truncate(body, list_length(body) - 1);
    return last;
}

void settle_head_result(const Signature *signature, Shadows *shadows, const Sweeps *sweeps)
{
    Function *head = sweeps->forward;
    Stmt *exit = list_last(head->body);
    /* A returned pointer leads into an argument, whose adjoint holds the seed already. */
    if (head->shadow_result)
        list_add(sweeps->backward->parameters, NEW(Var, shadow_name(shadows, head->name), head->shadow_result,
                                                   VAR_PARAMETER, .is_linear = true));
    head->shadow_result = NULL;
    if (!exit || exit->kind != STMT_RETURN)
        return;
    exit->shadow = NULL;
    if (!signature->with_value) {
        exit->value = NULL;
        head->result = &type_void;
    }
}

void join_head_sweeps(const Signature *signature, Shadows *shadows, const Sweeps *sweeps)
{
    Function *head = sweeps->forward;
    Builder at = {list_new(), head->span};
    Map *by_address = map_new();
    head->parameters = list_new();
    FOR_EACH (Port, port, signature->ports) {
        if (!port->var || port->var->kind == VAR_GLOBAL)
            continue;
        list_add(head->parameters, port->var);
        Var *adjoint = port->has_derivative ? shadow_variable(shadows, port->var) : NULL;
        if (adjoint && type_is_floating(adjoint->type)) {
            adjoint = map_get(sweeps->twins, adjoint);
            if (!list_length(port->dependent))
                emit_assign(&at, expr_dereference(expr_var(adjoint)), expr_zero(port->var->type));
        } else if (adjoint && adjoint->type->kind == TYPE_RECORD) {
            Var *pointer =
                NEW(Var, adjoint->name, type_pointer(adjoint->type), VAR_PARAMETER, .is_linear = true);
            map_put(by_address, adjoint, expr_dereference(expr_var(pointer)));
            adjoint = pointer;
        }
        if (adjoint)
            list_add(head->parameters, adjoint);
    }
    if (list_length(sweeps->backward->parameters) > list_length(head->parameters))
        list_add(head->parameters, list_last(sweeps->backward->parameters));

    Stmt *exit = take_return(head->body);
    list_add_all(at.block, head->body);
    if (exit && exit->value)
        exit->value = expr_var(emit_let(&at, "value", exit->value));
    list_add_all(at.block, sweeps->backward->body);
    if (exit && exit->value)
        list_add(at.block, exit);
    head->body = at.block;
    if (map_size(by_address))
        block_substitute(head->body, by_address);
}

typedef struct {
    Var *value; /* where the function delivers its own */
    Map *addressed;
} Lowering;

/* An initialiser sets only a union's first member. */
static void emit_zeroing(Builder *at, const Stmt *declaration)
{
    Var *var = declaration->var;
    if (!type_has_union(var->type) || declaration->value)
        emit_assign(at, expr_var(var), expr_zero(var->type));
    else
        emit_call(at, NULL, runtime_function("memset"), expr_address(expr_var(var)), expr_zero(&type_int),
                  expr_sizeof(var->type), NULL);
}

static bool lower_statement(Builder *at, Stmt *stmt, void *context)
{
    const Lowering *lowering = context;
    const Function *callee = stmt_callee(stmt);
    if (stmt->kind == STMT_RETURN && lowering->value) {
        if (stmt->value)
            emit_assign(at, expr_dereference(expr_var(lowering->value)), stmt->value);
        stmt->value = stmt->shadow;
        stmt->shadow = NULL;
    } else if (callee && callee->shadow_result) {
        Expr *target =
            stmt->target ? stmt->target : expr_var(var_new("unused", type_unqualified(callee->result)));
        if (!stmt->target)
            emit_declare(at, target->var);
        list_add(stmt->arguments, expr_address(target));
        stmt->target = stmt->shadow;
        stmt->shadow = NULL;
    } else if (stmt->kind == STMT_DECLARE && stmt->var->starts_zero &&
               (!type_is_scalar(stmt->var->type) || map_has(lowering->addressed, stmt->var))) {
        list_add(at->block, stmt);
        emit_zeroing(at, stmt);
        return true;
    }
    return false;
}

void lower_results(const List *functions)
{
    FOR_EACH (Function, function, functions) {
        Lowering lowering = {NULL, addressed_variables(function->body)};
        if (function->shadow_result) {
            lowering.value = NEW(Var, function->origin->name,
                                 type_described(type_unqualified(function->result), 0, false), VAR_PARAMETER);
            list_add(function->parameters, lowering.value);
        }
        block_rewrite(function->body, lower_statement, &lowering);
    }
    FOR_EACH (Function, function, functions) {
        function->result = function->shadow_result ? function->shadow_result : function->result;
        function->shadow_result = NULL;
    }
    FOR_EACH (Function, function, functions)
        retype_calls(function->body);
}

static bool uses_workspace(const Function *function)
{
    FOR_EACH_STMT (stmt, function->body)
        if (stmt_allocation(stmt).is_deferred || stmt_allocation(stmt).is_in_workspace ||
            stmt_calls(stmt, "adjoin_alloc") || stmt_calls(stmt, "adjoin_alloc_zeroed") ||
            stmt_calls(stmt, "adjoin_free_later") || stmt_calls(stmt, "adjoin_touch") ||
            stmt_calls(stmt, "adjoin_mark") || stmt_calls(stmt, "adjoin_turn") ||
            stmt_calls(stmt, "adjoin_note_start") || stmt_calls(stmt, "adjoin_fork"))
            return true;
    return false;
}

static bool leave_before_return(Builder *at, Stmt *stmt, void *unused)
{
    (void)unused;
    if (stmt->kind != STMT_RETURN)
        return false;
    if (stmt->value && stmt->value->count)
        stmt->value = expr_var(emit_let(at, "result", stmt->value));
    emit_call(at, NULL, runtime_function("adjoin_leave"), NULL);
    return false;
}

void bracket_workspace(Function *head, const List *functions)
{
    bool is_needed = false;
    FOR_EACH (Function, function, functions)
        is_needed |= uses_workspace(function);
    if (!is_needed)
        return;
    Builder at = {list_new(), head->span};
    emit_call(&at, NULL, runtime_function("adjoin_enter"), NULL);
    block_rewrite(head->body, leave_before_return, NULL);
    list_add_all(at.block, head->body);
    if (!block_never_ends(at.block))
        emit_call(&at, NULL, runtime_function("adjoin_leave"), NULL);
    head->body = at.block;
}
