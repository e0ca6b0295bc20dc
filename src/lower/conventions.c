#include "lower/conventions.h"

#include "analysis/adopted.h"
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
    if (!signature->returns_value) {
        exit->value = NULL;
        head->result = &type_void;
    }
}

/* Gives a head, or one of its sweeps, each adjoint after its argument. `twins` leads to the routine's own
 * variables; it may be NULL. The adjoints of values are only for a routine that has the backward sweep. */
static void list_parameters(const Signature *signature, Shadows *shadows, const Sweeps *sweeps,
                            Function *function, Map *twins, bool is_backward)
{
    Builder at = {list_new(), function->span};
    Map *by_address = map_new();
    List *parameters = list_new();
    FOR_EACH (Port, port, signature->ports) {
        if (!port->var || port->var->kind == VAR_GLOBAL)
            continue;
        list_add(parameters, twins ? map_get(twins, port->var) : port->var);
        Var *adjoint = port->has_derivative ? shadow_variable(shadows, port->var) : NULL;
        bool is_of_value = adjoint && type_is_floating(adjoint->type);
        if (!adjoint || (is_of_value && !is_backward))
            continue;
        adjoint = is_of_value || twins ? map_get(sweeps->twins, adjoint) : adjoint;
        if (is_of_value && !list_length(port->dependent))
            emit_assign(&at, expr_dereference(expr_var(adjoint)), expr_zero(port->var->type));
        if (adjoint->type->kind == TYPE_RECORD) {
            Var *pointer =
                NEW(Var, adjoint->name, type_pointer(adjoint->type), VAR_PARAMETER, .is_linear = true);
            map_put(by_address, adjoint, expr_dereference(expr_var(pointer)));
            adjoint = pointer;
        }
        list_add(parameters, adjoint);
    }
    if (is_backward && list_length(sweeps->backward->parameters) > list_length(parameters))
        list_add(parameters, list_last(sweeps->backward->parameters));
    function->parameters = parameters;
    list_add_all(at.block, function->body);
    function->body = at.block;
    if (map_size(by_address))
        block_substitute(function->body, by_address);
}

void join_head_sweeps(const Signature *signature, Shadows *shadows, const Sweeps *sweeps)
{
    Function *head = sweeps->forward;
    Stmt *exit = take_return(head->body);
    Builder at = {head->body, head->span};
    if (exit && exit->value)
        exit->value = expr_var(emit_let(&at, "value", exit->value));
    list_add_all(at.block, sweeps->backward->body);
    if (exit && exit->value)
        list_add(at.block, exit);
    list_parameters(signature, shadows, sweeps, head, NULL, true);
}

void part_head_sweeps(Signature *signature, Shadows *shadows, const Sweeps *sweeps)
{
    Map *to_twins = map_new();
    FOR_EACH (Var, parameter, sweeps->forward->parameters)
        map_put(to_twins, parameter, expr_var(map_get(sweeps->twins, parameter)));
    block_substitute(sweeps->backward->body, to_twins);
    list_parameters(signature, shadows, sweeps, sweeps->backward, sweeps->twins, true);
    list_parameters(signature, shadows, sweeps, sweeps->forward, NULL, false);
    signature->backward = sweeps->backward;
    signature->twins = sweeps->twins;
}

typedef struct {
    Var *value; /* where the function delivers its own */
    const Function *function;
    Map *addressed; /* NULL until it is needed */
    List *calls;
} Lowering;

static bool is_in_memory(Lowering *lowering, const Var *var)
{
    if (type_is_scalar(var->type) && !lowering->addressed)
        lowering->addressed = addressed_variables(lowering->function->body);
    return !type_is_scalar(var->type) || map_has(lowering->addressed, var);
}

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
    Lowering *lowering = context;
    const Function *callee = stmt_callee(stmt);
    if (callee && callee->origin)
        list_add(lowering->calls, stmt);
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
    } else if (stmt->kind == STMT_DECLARE && stmt->var->starts_zero && is_in_memory(lowering, stmt->var)) {
        list_add(at->block, stmt);
        emit_zeroing(at, stmt);
        return true;
    }
    return false;
}

void lower_results(const List *functions)
{
    g_autoptr(List) calls = list_on_heap();
    FOR_EACH (Function, function, functions) {
        Lowering lowering = {.function = function, .calls = calls};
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
    FOR_EACH (Stmt, call, calls)
        retype_call(call);
}

static bool uses_workspace(const Function *function)
{
    FOR_EACH_STMT (stmt, function->body)
        if (stmt_allocation(stmt).is_deferred || stmt_allocation(stmt).is_in_workspace ||
            stmt_calls(stmt, "adjoin_alloc") || stmt_calls(stmt, "adjoin_alloc_zeroed") ||
            stmt_calls(stmt, "adjoin_free_later") || stmt_calls(stmt, "adjoin_touch") ||
            stmt_calls(stmt, "adjoin_mark") || stmt_calls(stmt, "adjoin_turn") ||
            stmt_calls(stmt, "adjoin_note_start") || stmt_calls(stmt, "adjoin_fork") ||
            stmt_calls(stmt, "adjoin_matrix") || stmt_calls(stmt, "adjoin_hessian") ||
            stmt_calls(stmt, "adjoin_mpi_begin") || stmt_calls(stmt, "adjoin_is_new") ||
            (stmt_uses_shelf(stmt) && call_argument(stmt, 0)->integer >= SHELVES))
            return true;
    return false;
}

static bool close_before_return(Builder *at, Stmt *stmt, void *closing)
{
    if (stmt->kind != STMT_RETURN)
        return false;
    if (stmt->value && stmt->value->count)
        stmt->value = expr_var(emit_let(at, "result", stmt->value));
    list_add_all(at->block, block_copy(list_of(closing), map_new()));
    return false;
}

void bracket_function(Function *function, Block *opening, Stmt *closing)
{
    block_rewrite(function->body, close_before_return, closing);
    list_add_all(opening, function->body);
    if (!block_never_ends(opening))
        list_add(opening, closing);
    function->body = opening;
}

void bracket_workspace(Function *head, const List *functions)
{
    bool is_needed = false;
    FOR_EACH (Function, function, functions)
        is_needed = is_needed || uses_workspace(function);
    if (!is_needed)
        return;
    Builder opening = {list_new(), head->span}, closing = {list_new(), head->span};
    emit_call(&opening, NULL, runtime_function("adjoin_enter"), NULL);
    bracket_function(head, opening.block, emit_call(&closing, NULL, runtime_function("adjoin_leave"), NULL));
}
