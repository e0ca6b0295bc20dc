/* A search for a least or greatest value depends only on the last trip that improved on it. So the loop
 * merely finds that trip, which is then made again; activity analysis sees that the loop itself needs no
 * derivative.
 *
 *     for (i ...) {                      before = m;
 *         c = f(x, i);                   for (i ...) { c = f(x, i); if (c < m) { m = c; winner = i; } }
 *         if (c < m)                     if (there is a winner) m = f(x, winner);
 *             m = c;                     else m = before;
 *     }
 */
#include "base/explanations.h"
#include "optimise/dead.h"
#include "prepare/prepare.h"

/* Spells `m = fmax(m, c)` and `m = c > m ? c : m` as a branch; NULL for any other statement. */
static Stmt *as_branch(const Stmt *stmt)
{
    const Expr *value = stmt->value;
    if (stmt->kind == STMT_IF)
        return list_length(stmt->other) ? NULL : (Stmt *)stmt;
    bool is_extreme = stmt->kind == STMT_ASSIGN && (expr_is_op(value, OP_FMAX) || expr_is_op(value, OP_FMIN));
    if (!is_extreme && !(stmt->kind == STMT_ASSIGN && expr_is_op(value, OP_SELECT)))
        return NULL;
    Expr *const *choices = value->operands + !is_extreme;
    int kept = expr_equal(choices[1], stmt->target);
    if (!expr_equal(choices[kept], stmt->target))
        return NULL;
    Expr *takes_first = expr_copy(value->operands[0]);
    Builder at = {list_new(), stmt->span};
    if (is_extreme) {
        /* A tie goes to the first operand, and a NaN is passed over. */
        Expr *is_better =
            expr_binary(value->op == OP_FMAX ? OP_GE : OP_LE, takes_first, expr_copy(choices[1]));
        takes_first =
            expr_binary(OP_OR, is_better, expr_op(OP_ISNAN, &type_int, expr_copy(choices[1]), NULL, NULL));
    }
    Stmt *branch = emit_if(&at, kept ? takes_first : expr_not(takes_first));
    emit_assign(&(Builder){branch->body, stmt->span}, expr_copy(stmt->target), expr_copy(choices[!kept]));
    branch->comment = stmt->comment;
    return branch;
}

static bool has_effects(const Block *block, Map *seen)
{
    FOR_EACH_STMT (stmt, block) {
        const Function *callee = stmt_callee(stmt);
        if (stmt->kind == STMT_CALL &&
            (stmt_call_kind(stmt) != CALL_DEFINED ||
             !type_same(function_type(callee), function_type(function_origin(callee)))))
            return true;
        if (callee && map_add(seen, callee) && has_effects(callee->body, seen))
            return true;
        const Var *stored = stmt->target ? place_variable(stmt->target) : NULL;
        if (stmt->target && (!stored || stored->kind == VAR_GLOBAL))
            return true;
    }
    return false;
}

static bool is_active(const Stmt *stmt)
{
    FOR_EACH_STMT (inner, list_of((void *)stmt))
        if (inner->facts && inner->facts->is_active)
            return true;
    return false;
}

/* The trip that wins, as a block of its own: the loop's body with its last branch taken. NULL unless only
 * that branch changes anything outside the body, and only its condition looks at what it changes. */
static Block *winning_trip(const Stmt *loop, const Stmt *branch, const List *results)
{
    Block *trip = list_copy(loop->body);
    list_truncate(trip, list_length(trip) - 1);
    Map *before = mentioned_variables(trip);
    Map *inputs = map_new();
    List *assigned = list_new();
    FOR_EACH (Stmt, stmt, branch->body) {
        if (stmt->kind != STMT_ASSIGN && stmt->kind != STMT_DECLARE)
            return NULL;
        FOR_EACH (Var, result, results)
            if (expr_mentions(stmt->value, result) && !list_has(assigned, result))
                map_add(inputs, result);
        if (stmt_assigned(stmt))
            list_add(assigned, stmt_assigned(stmt));
    }
    FOR_EACH (Var, result, results)
        if (map_has(before, result) || map_has(inputs, result))
            return NULL;
    list_add_all(trip, branch->body);
    Map *declared = map_new();
    FOR_EACH_STMT (stmt, trip) {
        map_add(declared, stmt->var ? (void *)stmt->var : stmt);
        bool is_outer_part = stmt->target && stmt->target->kind != EXPR_VAR &&
                             !map_has(declared, place_variable(stmt->target));
        if (is_outer_part || stmt->kind == STMT_RETURN ||
            (stmt->construct && !map_has(declared, stmt->construct)))
            return NULL;
    }
    return block_copy(trip, map_new());
}

static bool are_registers(const List *vars, Map *addressed)
{
    FOR_EACH (Var, var, vars)
        if (!type_is_scalar(var->type) || map_has(addressed, var))
            return false;
    return list_length(vars) > 0;
}

static bool split_search(Builder *at, Stmt *loop, void *addressed)
{
    const Stmt *last = loop->kind == STMT_FOR ? list_last(loop->body) : NULL;
    Stmt *branch = last && is_active(last) ? as_branch(last) : NULL;
    if (!branch)
        return false;
    List *results = assigned_variables(loop);
    Block *trip = are_registers(results, addressed) && !has_effects(loop->body, map_new())
                      ? winning_trip(loop, branch, results)
                      : NULL;
    if (!trip)
        return false;
    explain(loop->span, "is a search, so only the trip that wins is differentiated");
    /* The limit is the one value that the counter never has. */
    Var *winner = emit_let(at, "winner", expr_copy(loop->limit));
    Builder none = {list_new(), at->span};
    FOR_EACH (Var, result, results)
        emit_assign(&none, expr_var(result),
                    expr_var(emit_let(at, arena_format("first_%s", result->name), expr_var(result))));
    emit_assign(&(Builder){branch->body, branch->span}, expr_var(winner), expr_var(loop->var));
    loop->body->pdata[list_length(loop->body) - 1] = branch;
    list_add(at->block, loop);

    Map *counter = map_new();
    map_put(counter, loop->var, expr_var(winner));
    block_substitute(trip, counter);
    /* The search's calls are passive now, so they need instances of their own. */
    FOR_EACH_STMT (stmt, loop->body)
        if (stmt_callee(stmt))
            stmt->value->function = function_origin(stmt_callee(stmt));
    Stmt *found = emit_if(at, expr_binary(OP_NE, expr_var(winner), expr_copy(loop->limit)));
    found->body = trip;
    found->other = none.block;
    return true;
}

void split_searches(Function *function)
{
    block_rewrite(function->body, split_search, addressed_variables(function->body));
}
