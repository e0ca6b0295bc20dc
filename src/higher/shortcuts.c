/* Derivatives skip some increments whose amount is zero. That gives the right value, but no slope at zero.
 *
 *     if (a != 0) t += a * b;     is how -plain writes a strong product, which it becomes again
 *     if (sum != 0) t += sum;     follows a vector loop, since t need not exist if nothing was added to sum
 *
 * For the second, each variable that the sum passes through gets a flag, which says whether anything was.
 */
#include "analysis/values.h"
#include "higher/adopter.h"

/* Whether the front end made it, for a call inside the next statement. */
static bool is_intermediate(const Stmt *stmt)
{
    const Var *var = stmt->kind == STMT_DECLARE ? stmt->var : stmt_assigned(stmt);
    return var && !var->span.line;
}

/* The amount of a branch that holds one increment; NULL for any other statement. */
static Expr *skipped_amount(const Stmt *branch, Expr **tested)
{
    const Stmt *only =
        branch->kind == STMT_IF && !list_length(branch->other) ? list_last(branch->body) : NULL;
    FOR_EACH (Stmt, stmt, only ? branch->body : NULL)
        if (stmt != only && !is_intermediate(stmt))
            return NULL;
    if (!only || only->kind != STMT_ASSIGN || !type_is_floating(only->target->type) ||
        !(expr_is_op(only->value, OP_ADD) || expr_is_op(only->value, OP_SUB)) ||
        !expr_equal(only->target, only->value->operands[0]))
        return NULL;
    const Expr *test = expr_is_op(branch->value, OP_CONVERT) ? branch->value->operands[0] : branch->value;
    if (!expr_is_op(test, OP_NE) || !expr_is_number(test->operands[1], 0))
        return NULL;
    *tested = test->operands[0];
    return only->value->operands[1];
}

static bool restore_strong_product(Builder *at, Stmt *branch, void *unused)
{
    (void)unused;
    Expr *tested = NULL, *term = skipped_amount(branch, &tested);
    if (!term || !(expr_is_op(term, OP_MUL) || expr_is_op(term, OP_DIV)) ||
        !expr_equal(tested, term->operands[0]))
        return false;
    term->op = term->op == OP_MUL ? OP_STRONG_MUL : OP_STRONG_DIV;
    for (int i = 0; i < 2; i++)
        term->operands[i] = expr_convert(term->type, term->operands[i]);
    move_comment(branch, list_at(branch->body, 0));
    list_add_all(at->block, branch->body);
    return true;
}

typedef struct {
    Map *addressed;
    Map *flags; /* variable to its flags */
} Flagging;

/* A local scalar, or the local array of fixed length that a place is an element of; else NULL. */
static Var *carrier_of(const Flagging *flagging, const Expr *place)
{
    const Expr *whole = place->kind == EXPR_ELEMENT ? place->operands[0] : place;
    Var *var = whole->kind == EXPR_VAR ? whole->var : NULL;
    bool is_plain =
        var && (type_is_floating(var->type) || (var->type->kind == TYPE_ARRAY && var->type->length > 0 &&
                                                type_is_floating(var->type->element)));
    return is_plain && var->kind == VAR_LOCAL && !map_has(flagging->addressed, var) ? var : NULL;
}

/* True if any is new. */
static bool flag_terms(const Flagging *flagging, const Expr *sum)
{
    if (expr_is_op(sum, OP_ADD) || expr_is_op(sum, OP_SUB)) {
        bool has_new = flag_terms(flagging, sum->operands[0]);
        return flag_terms(flagging, sum->operands[1]) || has_new;
    }
    const Var *var = carrier_of(flagging, sum);
    if (!var || map_has(flagging->flags, var))
        return false;
    const Type *type = var->type->kind == TYPE_ARRAY ? type_with_element(var->type, &type_int) : &type_int;
    map_put(flagging->flags, var, var_new(arena_format("%s_is_added", var->name), type));
    return true;
}

static Expr *flag_of(const Flagging *flagging, const Expr *sum)
{
    if (expr_is_op(sum, OP_ADD) || expr_is_op(sum, OP_SUB))
        return expr_op(OP_BIT_OR, &type_int, flag_of(flagging, sum->operands[0]),
                       flag_of(flagging, sum->operands[1]), NULL);
    Var *flags = carrier_of(flagging, sum) ? map_get(flagging->flags, carrier_of(flagging, sum)) : NULL;
    if (!flags)
        return expr_integer(&type_int, !expr_is_number(sum, 0));
    return sum->kind == EXPR_VAR ? expr_var(flags)
                                 : expr_element(expr_var(flags), expr_copy(sum->operands[1]));
}

static bool is_skipped_sum(const Flagging *flagging, const Stmt *stmt)
{
    Expr *tested = NULL, *amount = skipped_amount(stmt, &tested);
    return amount && expr_equal(amount, tested) && carrier_of(flagging, amount);
}

static bool keep_flags(Builder *at, Stmt *stmt, void *context)
{
    const Flagging *flagging = context;
    if (stmt->kind == STMT_DECLARE && map_has(flagging->flags, stmt->var))
        emit_declare(at, map_get(flagging->flags, stmt->var));
    const Var *set = stmt->target ? carrier_of(flagging, stmt->target) : NULL;
    if (!set || !map_has(flagging->flags, set))
        return false;
    Expr *flag = flag_of(flagging, stmt->target);
    if (flag->type->kind == TYPE_ARRAY) {
        Stmt *loop = emit_for(at, "i", expr_zero(&type_int), expr_integer(&type_int, flag->type->length));
        emit_assign(&(Builder){loop->body, at->span}, expr_element(flag, expr_var(loop->var)),
                    expr_integer(&type_int, stmt->value->count > 0));
    } else {
        emit_assign(at, flag,
                    stmt->kind == STMT_ASSIGN ? flag_of(flagging, stmt->value) : expr_integer(&type_int, 1));
    }
    return false;
}

void undo_shortcuts(const Function *function)
{
    block_rewrite(function->body, restore_strong_product, NULL);
    Flagging flagging = {addressed_variables(function->body), map_new()};
    FOR_EACH_STMT (stmt, function->body)
        if (is_skipped_sum(&flagging, stmt)) {
            const Expr *amount = ((const Stmt *)list_last(stmt->body))->value->operands[1];
            flag_terms(&flagging, amount);
            stmt->value = flag_of(&flagging, amount);
        }
    for (bool has_changed = map_size(flagging.flags); has_changed;) {
        has_changed = false;
        FOR_EACH_STMT (stmt, function->body)
            if (stmt->kind == STMT_ASSIGN && carrier_of(&flagging, stmt->target) &&
                map_has(flagging.flags, carrier_of(&flagging, stmt->target)))
                has_changed |= flag_terms(&flagging, stmt->value);
    }
    block_rewrite(function->body, keep_flags, &flagging);
}
