/* &&, || and ?: stay expressions if the operands that they may skip are pure, and otherwise become IFs. */
#include "front/c/reader.h"

static Expr *truth_of(Expr *value)
{
    OpForm form = value->kind == EXPR_OP ? op_info(value->op)->form : FORM_SPECIAL;
    if (form == FORM_COMPARISON || form == FORM_LOGICAL)
        return value;
    return expr_binary(OP_NE, value, expr_zero(value->type));
}

/* Lowers an operand that may be skipped, with its effects in `effects`. */
static Expr *lower_apart(Reader *reader, const AstNode *node, Var *hint, Block *effects)
{
    Block *outer = divert(reader, effects);
    Expr *value = lower_sequenced(reader, node, hint);
    divert(reader, outer);
    return value;
}

static void finish_arm(Reader *reader, Block *arm, Var *var, Expr *value)
{
    Block *outer = divert(reader, arm);
    assign_variable(reader, var, value);
    divert(reader, outer);
}

Expr *lower_logical(Reader *reader, const AstNode *node)
{
    const AstNode *first = node->children[0];
    Expr *left = lower_sequenced(reader, first, NULL);
    Block *effects = list_new();
    Expr *right = lower_apart(reader, node->children[1], NULL, effects);
    if (!list_length(effects))
        return expr_op(node->op, &type_int, left, right, NULL);

    /* One variable serves a whole chain. */
    bool is_chained =
        first->kind == AST_BINARY && op_info(first->op)->form == FORM_LOGICAL && left->kind == EXPR_VAR;
    Var *holds = is_chained ? left->var : save_value(reader, "holds", truth_of(left))->var;
    finish_arm(reader, effects, holds, truth_of(right));
    emit_if(&reader->frame.at, node->op == OP_AND ? expr_var(holds) : expr_not(expr_var(holds)))->body =
        effects;
    return expr_var(holds);
}

Expr *lower_conditional(Reader *reader, const AstNode *node, Var *hint)
{
    const Type *type = type_unqualified(lower_type(reader, node->type));
    bool is_hinted = hint && type_same(hint->type, type);
    Var *result = is_hinted ? hint : var_new("chosen", type);
    if (!is_hinted)
        map_add(reader->temporaries, result);

    Expr *condition = lower_sequenced(reader, node->children[0], NULL);
    Block *body = list_new();
    Block *other = list_new();
    Expr *chosen =
        node->children[1] ? lower_apart(reader, node->children[1], result, body) : expr_copy(condition);
    Expr *otherwise = lower_apart(reader, node->children[2], result, other);
    if (type_is_scalar(type) && !list_length(body) && !list_length(other))
        return expr_op(OP_SELECT, type, condition, converted(type, chosen), converted(type, otherwise));

    if (!is_hinted)
        emit_declare(&reader->frame.at, result);
    finish_arm(reader, body, result, chosen);
    finish_arm(reader, other, result, otherwise);
    Stmt *branch = emit_if(&reader->frame.at, condition);
    branch->body = body;
    branch->other = other;
    return expr_var(result);
}

static Block *effects_apart(Reader *reader, const AstNode *node)
{
    Block *outer = divert(reader, list_new());
    if (node)
        lower_sequenced_effects(reader, node);
    return divert(reader, outer);
}

void lower_branch_effects(Reader *reader, const AstNode *node)
{
    Expr *condition = lower_sequenced(reader, node->children[0], NULL);
    Block *body = effects_apart(reader, node->op == OP_OR ? NULL : node->children[1]);
    Block *other = effects_apart(reader, node->op == OP_AND ? NULL : node->children[node->count - 1]);
    if (list_length(body)) {
        Stmt *branch = emit_if(&reader->frame.at, condition);
        branch->body = body;
        branch->other = other;
    } else if (list_length(other)) {
        emit_if(&reader->frame.at, expr_not(condition))->body = other;
    }
}
