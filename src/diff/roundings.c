#include "diff/roundings.h"

#include "diff/lineariser.h"
#include "ir/runtime.h"

static const Type *real_type(const Type *type)
{
    return type->kind == TYPE_COMPLEX ? type->element : type;
}

/* A copy is exact, unless it drops digits. */
static bool is_computed(const Expr *value)
{
    if (!value || !type_is_floating(value->type) || expr_is_place(value))
        return false;
    const Expr *source = expr_is_op(value, OP_CONVERT) ? value->operands[0] : NULL;
    return !source || !type_is_floating(source->type) || is_computed(source) ||
           real_type(source->type)->bytes > real_type(value->type)->bytes;
}

Expr *emit_rounded(Builder *at, const char *name, Expr *value)
{
    Var *rounded = emit_let(at, name, value);
    rounded->is_rounded = true;
    rounded->span = at->span;
    return expr_var(rounded);
}

static void mark(Builder *at, Expr **slot, const char *name)
{
    if (is_computed(*slot))
        *slot = emit_rounded(at, name, *slot);
}

static bool mark_statement(Builder *at, Stmt *stmt, void *unused)
{
    (void)unused;
    const Function *callee = stmt_callee(stmt);
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_RETURN)
        mark(at, &stmt->value, stmt->target ? place_name(stmt->target) : "return_expr");
    FOR_EACH (Var, parameter, callee && callee->body ? callee->parameters : NULL)
        if (parameter_index < list_length(stmt->arguments))
            mark(at, (Expr **)&stmt->arguments->pdata[parameter_index], parameter->name);
    return false;
}

void mark_roundings(Function *function)
{
    block_rewrite(function->body, mark_statement, NULL);
}

static bool is_rounding(const Stmt *stmt)
{
    return stmt->kind == STMT_ASSIGN && stmt_assigned(stmt) && stmt_assigned(stmt)->is_rounded;
}

void seed_roundings(const Activity *activity)
{
    FOR_EACH (Function, function, activity->analysis->functions)
        FOR_EACH (Stmt, stmt, facts_of(activity->analysis, function)->statements)
            if (is_rounding(stmt))
                spread_from_read(activity->varied, stmt->target, stmt->facts);
}

void account_for_rounding(const Lineariser *lineariser, Builder *at, const Stmt *stmt)
{
    if (!is_rounding(stmt))
        return;
    const Var *var = stmt_assigned(stmt);
    const Type *real = type_unqualified(real_type(var->type));
    bool is_complex = var->type->kind == TYPE_COMPLEX;
    for (int part = 0; part <= is_complex; part++) {
        Expr *adjoint = shadow_place(lineariser->shadows, stmt->target), *value = expr_copy(stmt->target);
        if (is_complex) {
            adjoint = expr_op(part ? OP_CIMAG : OP_CREAL, real, adjoint, NULL, NULL);
            value = expr_op(part ? OP_CIMAG : OP_CREAL, real, value, NULL, NULL);
        }
        emit_call(at, NULL, runtime_function("adjoin_add_error"), expr_string(position_in_file(var->span)),
                  expr_string(var->name), adjoint, value, expr_integer(&type_int, real->bytes), NULL)
            ->is_undo = true;
    }
}

void account_for_array(const Lineariser *lineariser, Builder *at, const Stmt *call)
{
    if (call->target && stmt_calls(call, "adjoin_watch_array"))
        emit_call(at, NULL, runtime_function("adjoin_add_errors"), expr_copy(call->target),
                  shadow_pointer(lineariser->shadows, expr_uncast(call_argument(call, 0))), NULL)
            ->is_undo = true;
}
