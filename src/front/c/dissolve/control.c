/* Gives back their plain shapes to the branches and loops that calls in their conditions had bent:
 *
 *     while (1) { if (!(i < n)) break; ... }          while (i < n) ...
 *     holds = a;  if (holds) holds = b;               holds = a && b;
 *     if (c) r = p;  else r = q;                      r = c ? p : q;
 *     if (p) free(p);                                 free(p);
 */
#include "analysis/library.h"
#include "front/c/dissolve/dissolver.h"
#include "prepare/prepare.h"

typedef struct {
    Usage usage;
    bool has_changed;
} Straightening;

static Stmt *only_statement(const Block *block, StmtKind kind)
{
    Stmt *stmt = list_length(block) == 1 ? list_at(block, 0) : NULL;
    return stmt && stmt->kind == kind ? stmt : NULL;
}

static bool restore_test(Stmt *loop)
{
    int position = 0;
    while (position < list_length(loop->body) &&
           ((Stmt *)list_at(loop->body, position))->kind == STMT_DECLARE &&
           !((Stmt *)list_at(loop->body, position))->value)
        position++;
    const Stmt *test = list_at(loop->body, position);
    const Stmt *jump = test && test->kind == STMT_IF ? only_statement(test->body, STMT_BREAK) : NULL;
    if (loop->value || !jump || jump->construct != loop || list_length(test->other))
        return false;
    for (int i = 0; i < position; i++)
        if (expr_mentions(test->value, ((Stmt *)list_at(loop->body, i))->var))
            return false;
    loop->value = expr_is_op(test->value, OP_NOT) ? test->value->operands[0] : expr_not(test->value);
    list_remove_at(loop->body, position);
    return true;
}

static bool join_conditions(const Usage *usage, Stmt *before, const Stmt *branch)
{
    const Stmt *then = only_statement(branch->body, STMT_ASSIGN);
    const Var *flag = then ? stmt_assigned(then) : NULL;
    bool is_negated = expr_is_op(branch->value, OP_NOT);
    const Expr *tested = is_negated ? branch->value->operands[0] : branch->value;
    if (!flag || list_length(branch->other) || !before || before->kind != STMT_ASSIGN ||
        stmt_assigned(before) != flag || !is_register(usage, flag) || !expr_equal(tested, then->target) ||
        !is_truth(before->value) || !is_truth(then->value) || expr_mentions(then->value, flag))
        return false;
    before->value =
        expr_convert(flag->type, expr_binary(is_negated ? OP_OR : OP_AND, before->value, then->value));
    return true;
}

static bool make_choice(Builder *at, const Stmt *branch)
{
    const Stmt *then = only_statement(branch->body, STMT_ASSIGN);
    const Stmt *otherwise = only_statement(branch->other, STMT_ASSIGN);
    const Var *var = then && otherwise ? stmt_assigned(then) : NULL;
    if (!var || var != stmt_assigned(otherwise) || !is_generated(var) || !type_is_scalar(var->type) ||
        type_is_floating(var->type))
        return false;
    emit_assign(at, then->target,
                expr_op(OP_SELECT, var->type, branch->value, then->value, otherwise->value));
    return true;
}

static bool free_regardless(Builder *at, const Stmt *branch)
{
    const Stmt *call = list_length(branch->other) ? NULL : only_statement(branch->body, STMT_CALL);
    const Expr *tested = branch->value;
    if (expr_is_op(tested, OP_NE) && expr_is_number(tested->operands[1], 0))
        tested = tested->operands[0];
    if (!call || stmt_call_kind(call) != CALL_FREE ||
        !expr_equal(expr_uncast(tested), expr_uncast(call_argument(call, 0))))
        return false;
    list_add(at->block, call);
    return true;
}

static bool straighten(Builder *at, Stmt *stmt, void *context)
{
    Straightening *straightening = context;
    if (stmt->kind == STMT_BLOCK && !stmt->directive)
        straightening->has_changed |= nest_exits(stmt);
    if (stmt->kind == STMT_LOOP)
        straightening->has_changed |= restore_test(stmt);
    bool is_gone = stmt->kind == STMT_IF
                       ? join_conditions(&straightening->usage, list_last(at->block), stmt) ||
                             make_choice(at, stmt) || free_regardless(at, stmt)
                       : stmt->kind == STMT_LOOP && stmt->value && expr_is_number(stmt->value, 0);
    straightening->has_changed |= is_gone;
    return is_gone;
}

bool straighten_control(Function *function)
{
    Straightening straightening = {usage_in(function, NULL), false};
    block_rewrite(function->body, straighten, &straightening);
    flatten_blocks(function->body);
    return straightening.has_changed;
}
