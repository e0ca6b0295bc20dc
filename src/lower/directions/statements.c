/* Wide statements: declarations, allocations and the sizes that library calls are given. */
#include "analysis/adopted.h"
#include "ir/allocation.h"
#include "ir/runtime.h"
#include "lower/directions/widener.h"

/* The pointer that tells what a library call works on; NULL unless that is a shadow. */
static const Expr *shadow_operand(const Stmt *call)
{
    if (call->target && is_shadow(call->target))
        return call->target;
    FOR_EACH (Expr, argument, call->arguments)
        if (type_is_pointer(argument->type) && is_shadow(argument))
            return expr_uncast(argument);
    return call->partner ? shadow_operand(call->partner) : NULL;
}

static Expr *times_stride(const Widener *widener, Expr *amount)
{
    return expr_binary(OP_MUL, stride_of(widener), amount);
}

static bool leads_to_one(const Type *type)
{
    return type->is_single;
}

/* A push and its pop must agree, though only one of them may show what the block holds. A pointer to one
 * number grows into an array's descriptor. */
static Expr *room_on_shelf(const Widener *widener, Expr *size)
{
    enum { WORDS_IN_DESCRIPTOR = 16 };
    bool may_outgrow = size->kind == EXPR_SIZEOF && type_contains(size->measured, leads_to_one);
    Expr *stride = stride_of(widener);
    return expr_binary(OP_MUL, may_outgrow ? expr_plus(stride, WORDS_IN_DESCRIPTOR) : stride, size);
}

/* Elsewhere no type grows by more than the stride, but records and pointers may grow by less. */
static Expr *wide_size(Widener *widener, const Stmt *call, const Type *element, Expr *bytes)
{
    if (stmt_calls(call, "adjoin_stow") || stmt_calls(call, "adjoin_unstow"))
        return room_on_shelf(widener, bytes);
    const Expr *unit = expr_is_op(bytes, OP_MUL) ? bytes->operands[1] : bytes;
    /* What may be reallocated is measured later, and its size is then divided by the stride. */
    bool is_exact = unit->kind == EXPR_SIZEOF && !is_number(type_innermost(unit->measured)) &&
                    !is_spaced(widener, unit->measured) && !stmt_calls(call, "adjoin_calloc") &&
                    !stmt_calls(call, "adjoin_regrow") &&
                    (stmt_calls(call, "adjoin_pop_array") || (element && type_same(element, unit->measured)));
    if (!is_exact)
        return times_stride(widener, bytes);
    Expr *size = expr_sizeof(wide_type(widener, unit->measured));
    return unit == bytes ? size : expr_binary(OP_MUL, bytes->operands[0], size);
}

static void widen_allocation(Widener *widener, Stmt *call)
{
    List *arguments = list_new();
    FOR_EACH (Expr, argument, call->arguments) {
        if (argument->kind != EXPR_SIZEOF) {
            list_add(arguments, widen(widener, argument));
        } else if (is_number(argument->measured)) {
            list_add(arguments, argument);
            list_add(arguments, expr_integer(&type_int, 1));
            list_add(arguments, stride_of(widener));
        } else {
            list_add(arguments, expr_sizeof(wide_type(widener, argument->measured)));
        }
    }
    call->arguments = arguments;
    call->target = widen(widener, call->target);
    set_allocation(call, stmt_allocation(call));
}

/* These find the size of a shadow from its primal, so they have forms that take the stride too. */
static Function *library_callee(const Widener *widener, Stmt *call)
{
    const Function *narrow = stmt_callee(call);
    if (stmt_calls(call, "adjoin_mirror") || stmt_calls(call, "adjoin_fit")) {
        Function *wide = runtime_function(arena_format("%s_rows", narrow->name));
        wide->result = narrow->result;
        list_add(call->arguments, expr_convert(&type_size, stride_of(widener)));
        return wide;
    }
    return arena_copy(narrow, sizeof *narrow);
}

/* Emits a call whose result is a pointer of another form than its target. */
static void emit_fitted_call(const Widener *widener, Builder *at, Stmt *call, const Type *result)
{
    Expr *target = call->target;
    if (target && !type_same(target->type, result)) {
        call->target = expr_var(NEW(Var, "rows", result, .is_linear = true));
        emit_declare(at, call->target->var);
    }
    list_add(at->block, call);
    if (target != call->target)
        emit_assign(at, target, fit_pointer(widener, target->type, expr_copy(call->target)));
}

static void widen_library_call(Widener *widener, Builder *at, Stmt *call, const Expr *shadow)
{
    Expr *last = list_last(call->arguments);
    if (last && type_same(last->type, &type_size)) {
        list_pop(call->arguments);
        list_add(call->arguments, wide_size(widener, call, shadow->type->element, last));
    }
    Function *callee = library_callee(widener, call);
    callee->parameters = list_copy(callee->parameters);
    FOR_EACH (Expr, argument, call->arguments) {
        Var *parameter = list_at(callee->parameters, argument_index);
        if (type_is_described(parameter->type)) {
            parameter = NEW(Var, parameter->name, wide_type(widener, parameter->type), VAR_PARAMETER);
            callee->parameters->pdata[argument_index] = parameter;
        }
        call->arguments->pdata[argument_index] = widen_to(widener, parameter->type, argument);
    }
    if (type_is_pointer(callee->result))
        callee->result = wide_value_type(widener, callee->result);
    call->value = expr_function(callee);
    call->target = widen(widener, call->target);
    emit_fitted_call(widener, at, call, callee->result);
    if (stmt_calls(call, "adjoin_block_size"))
        emit_assign(at, expr_copy(call->target),
                    expr_binary(OP_DIV, expr_copy(call->target), stride_of(widener)));
}

static bool widen_call(Widener *widener, Builder *at, Stmt *call)
{
    Function *callee = stmt_callee(call);
    const Expr *shadow = callee && callee->is_library ? shadow_operand(call) : NULL;
    if (shadow && stmt_allocation(call).kind) {
        widen_allocation(widener, call);
        return false;
    }
    if (shadow && type_is_pointer(shadow->type)) {
        widen_library_call(widener, at, call, shadow);
        return true;
    }
    if (stmt_adopted(call) == ADOPTED_TWIN)
        list_add(call->arguments, room_on_shelf(widener, list_pop(call->arguments)));
    FOR_EACH (Expr, argument, call->arguments) {
        const Var *parameter = callee ? list_at(callee->parameters, argument_index) : NULL;
        call->arguments->pdata[argument_index] = parameter && parameter->is_linear
                                                     ? widen_to(widener, parameter->type, argument)
                                                     : widen(widener, argument);
    }
    call->target = widen(widener, call->target);
    return false;
}

static void widen_declaration(Widener *widener, Stmt *declaration)
{
    Var *var = declaration->var;
    widen_variable(widener, var);
    declaration->value = widen(widener, declaration->value);
    if (var->is_linear && declaration->value &&
        (is_number(var->type->element) || is_spaced(widener, var->type->element)))
        declaration->value = times_stride(widener, expr_convert(&type_offset, declaration->value));
}

static void widen_assignment(Widener *widener, Builder *at, Stmt *stmt)
{
    stmt->is_linear = false;
    if (widener->splits_complex && stmt->target->type->kind == TYPE_COMPLEX && is_shadow(stmt->target)) {
        const Type *part = stmt->target->type->element;
        Var *whole = emit_let(at, "whole", widen(widener, stmt->value));
        emit_assign(at, split_part(widener, expr_copy(stmt->target), 0),
                    expr_op(OP_CREAL, part, expr_var(whole), NULL, NULL));
        stmt->target = split_part(widener, stmt->target, 1);
        stmt->value = expr_op(OP_CIMAG, part, expr_var(whole), NULL, NULL);
    } else {
        stmt->target = widen(widener, stmt->target);
        stmt->value = widen_to(widener, stmt->target->type, stmt->value);
    }
}

static void widen_block(Widener *widener, Block *block)
{
    Builder at = {list_new()};
    FOR_EACH (Stmt, stmt, block) {
        at.span = stmt->span;
        widener->span = stmt->span.line ? stmt->span : widener->span;
        if (stmt->kind == STMT_CALL) {
            if (widen_call(widener, &at, stmt))
                continue;
        } else if (stmt->kind == STMT_DECLARE) {
            widen_declaration(widener, stmt);
        } else if (stmt->kind == STMT_ASSIGN) {
            widen_assignment(widener, &at, stmt);
        } else {
            stmt->value = widen(widener, stmt->value);
            stmt->limit = widen(widener, stmt->limit);
            widener->direction = map_get(widener->loops, stmt);
            widen_block(widener, stmt->body);
            widen_block(widener, stmt->other);
            widener->direction = NULL;
        }
        list_add(at.block, stmt);
    }
    if (block)
        list_replace(block, at.block);
}

void widen_body(Widener *widener, Function *function)
{
    widener->span = function->span;
    widen_block(widener, function->body);
    retype_calls(function->body);
}
