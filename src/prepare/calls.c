/* Rewrites the calls that differentiation would otherwise need cases for. */
#include "ir/runtime.h"
#include "prepare/prepare.h"

#include <errno.h>

typedef struct {
    const Activity *activity;
    bool has_changed;
} Rewriting;

static void emit_direct_call(Builder *at, const Stmt *call, Function *callee)
{
    Stmt *direct = emit_call(at, expr_copy(call->target), callee, NULL);
    FOR_EACH (Expr, argument, call->arguments) {
        const Var *parameter = list_at(callee->parameters, argument_index);
        if (parameter || callee->is_variadic)
            list_add(direct->arguments, parameter && type_is_scalar(parameter->type)
                                            ? expr_convert(parameter->type, expr_copy(argument))
                                            : expr_copy(argument));
    }
    if (callee->result->kind == TYPE_VOID)
        direct->target = NULL;
}

static bool has_active_inputs(const Activity *activity, const Stmt *call)
{
    bool is_active = false;
    FOR_EACH (Expr, argument, call->arguments)
        is_active |= type_is_floating(argument->type) && expr_is_place(argument)
                         ? spread_reaches_place(activity->varied, argument, call->facts)
                         : is_active_expr(activity, argument, call->facts);
    FOR_EACH_CELL (cell, call->facts->reads)
        is_active |= spread_reaches_cell(activity->varied, cell, call->facts);
    return is_active;
}

/* A call through a pointer becomes a choice among the functions that it may be. */
static bool dispatch(Builder *at, Stmt *call, void *context)
{
    Rewriting *rewriting = context;
    if (call->kind != STMT_CALL || stmt_callee(call) || !call->facts->callees || call->facts->ruled)
        return false;
    const StmtFacts *facts = call->facts;
    if (!facts->is_active && !(facts->may_call_unknown && has_active_inputs(rewriting->activity, call)))
        return false;
    Builder branch = *at;
    FOR_EACH (Function, callee, facts->callees) {
        if (callee == list_last(facts->callees) && !facts->may_call_unknown) {
            emit_direct_call(&branch, call, callee);
            break;
        }
        Stmt *test = emit_if(
            &branch, expr_binary(OP_EQ, expr_copy(call->value), expr_function(function_source(callee))));
        Builder body = inside(test);
        emit_direct_call(&body, call, callee);
        branch.block = test->other;
    }
    if (facts->may_call_unknown)
        emit_failure(&branch, "the function that is called through this pointer has no derivative; give "
                              "adjoin the file that defines it, and do not make it static");
    rewriting->has_changed = true;
    return true;
}

bool dispatch_indirect_calls(const Activity *activity, Function *function)
{
    Rewriting rewriting = {activity, false};
    block_rewrite(function->body, dispatch, &rewriting);
    return rewriting.has_changed;
}

static Expr *unary(Op op, const Expr *operand)
{
    return expr_op(op, operand->type, expr_copy(operand), NULL, NULL);
}

/* The call stays for the whole number that it stores; its real result is computed by an operation. */
static void expand_split(Builder *at, Stmt *call)
{
    const char *name = stmt_callee(call)->name;
    for (int i = 0; i < list_length(call->arguments); i++)
        call->arguments->pdata[i] = emit_snapshot(at, "argument", copy_of_argument(call, i));
    Expr *x = copy_of_argument(call, 0);
    Expr *target = call->target;
    Expr *result = NULL;
    if (g_str_has_prefix(name, "sincos")) {
        emit_assign(at, expr_dereference(copy_of_argument(call, 1)), unary(OP_SIN, x));
        emit_assign(at, expr_dereference(copy_of_argument(call, 2)), unary(OP_COS, x));
    } else if (g_str_has_prefix(name, "modf")) {
        emit_assign(at, expr_dereference(copy_of_argument(call, 1)), unary(OP_TRUNC, x));
        result = expr_binary(OP_SUB, x, unary(OP_TRUNC, x));
    } else {
        call->target = NULL;
        list_add(at->block, call);
        if (g_str_has_prefix(name, "frexp"))
            result =
                expr_op(OP_LDEXP, x->type, x, expr_negate(expr_dereference(copy_of_argument(call, 1))), NULL);
        else
            result = g_str_has_prefix(name, "remquo")
                         ? expr_op(OP_REMAINDER, x->type, x, copy_of_argument(call, 1), NULL)
                         : unary(OP_LGAMMA, x);
    }
    if (target && result)
        emit_assign(at, target, result);
}

static void expand_posix_memalign(Builder *at, const Stmt *call)
{
    /* aligned_alloc wants a multiple of the alignment. */
    Expr *units = expr_binary(
        OP_DIV, expr_binary(OP_ADD, copy_of_argument(call, 2), expr_plus(copy_of_argument(call, 1), -1)),
        copy_of_argument(call, 1));
    Expr *place = expr_dereference(expr_uncast(copy_of_argument(call, 0)));
    Var *block = emit_runtime_let(at, "block", place->type, "aligned_alloc", copy_of_argument(call, 1),
                                  expr_binary(OP_MUL, units, copy_of_argument(call, 1)), NULL);
    Builder success = inside(emit_if(at, expr_var(block)));
    emit_assign(&success, place, expr_var(block));
    if (call->target)
        emit_assign(at, call->target,
                    expr_select(expr_var(block), expr_zero(&type_int), expr_integer(&type_int, ENOMEM)));
}

static bool expand(Builder *at, Stmt *call, void *context)
{
    Rewriting *rewriting = context;
    CallKind kind = stmt_call_kind(call);
    bool is_block_operation = kind == CALL_COPY || kind == CALL_MOVE || kind == CALL_FILL;
    if (kind == CALL_OPERATION && call->target) {
        emit_assign(at, call->target,
                    expr_op(stmt_callee(call)->op, call->target->type, copy_of_argument(call, 0),
                            copy_of_argument(call, 1), copy_of_argument(call, 2)));
    } else if (kind == CALL_SPLIT && call->facts->is_active) {
        expand_split(at, call);
    } else if (kind == CALL_ALLOCATE_THROUGH && call->facts->is_active && !stmt_allocation(call).kind) {
        expand_posix_memalign(at, call);
    } else if (kind == CALL_ALLOCATE_LOCAL && rewriting->activity->is_for_reverse &&
               !g_str_has_prefix(stmt_callee(call)->name, "adjoin_alloc")) {
        /* The backward sweep may need it after the routine has returned. */
        emit_call(at, call->target, runtime_function("adjoin_alloc"), copy_of_argument(call, 0), NULL);
    } else if (is_block_operation && call->target) {
        Expr *target = call->target;
        call->arguments->pdata[0] = emit_snapshot(at, "destination", copy_of_argument(call, 0));
        call->target = NULL;
        list_add(at->block, call);
        emit_assign(at, target, copy_of_argument(call, 0));
    } else {
        return false;
    }
    rewriting->has_changed = true;
    return true;
}

bool expand_library_calls(const Activity *activity, Function *function)
{
    Rewriting rewriting = {activity, false};
    block_rewrite(function->body, expand, &rewriting);
    return rewriting.has_changed;
}

static bool call_into_register(Builder *at, Stmt *call, void *addressed)
{
    Expr *target = call->target;
    if (call->kind != STMT_CALL || !target || !type_is_scalar(target->type))
        return false;
    bool is_register = target->kind == EXPR_VAR && target->var->kind != VAR_GLOBAL &&
                       !map_has(addressed, target->var) && !(target->type->qualifiers & QUALIFIER_VOLATILE);
    if (is_register)
        return false;
    Var *result = var_new("result", type_unqualified(target->type));
    emit_declare(at, result);
    call->target = expr_var(result);
    list_add(at->block, call);
    emit_assign(at, target, expr_var(result));
    return true;
}

static bool is_written(const Cell *cell)
{
    FOR_EACH (Cell, child, cell->children)
        if (is_written(child))
            return true;
    return cell->is_written;
}

bool use_registers(const Analysis *analysis, Function *function)
{
    int before = block_size(function->body);
    Map *addressed = addressed_variables(function->body);
    block_rewrite(function->body, call_into_register, addressed);

    Builder entry = {list_new(), function->span};
    Map *copies = map_new();
    FOR_EACH (Var, parameter, function->parameters) {
        const Object *object = map_get(analysis->memory->variables, parameter);
        bool is_in_memory =
            type_is_scalar(parameter->type) &&
            (map_has(addressed, parameter) || parameter->type->qualifiers & QUALIFIER_VOLATILE);
        /* The caller of a head keeps its own record, whatever the head does to the copy. */
        bool is_overwritten = function == analysis->head && parameter->type->kind == TYPE_RECORD && object &&
                              is_written(object->whole);
        if (!is_in_memory && !is_overwritten)
            continue;
        Var *copy = var_new(arena_format("%s_copy", parameter->name), parameter->type);
        parameter->type = type_unqualified(parameter->type);
        emit_declare(&entry, copy);
        emit_assign(&entry, expr_var(copy), expr_var(parameter));
        map_put(copies, parameter, expr_var(copy));
    }
    if (list_length(entry.block)) {
        block_substitute(function->body, copies);
        list_add_all(entry.block, function->body);
        function->body = entry.block;
    }
    return block_size(function->body) != before;
}
