#include "dynamic/tidy/tidy.h"

#include "dynamic/kinds/links.h"

static void make_live(Expr **slot, void *live)
{
    if ((*slot)->kind == EXPR_VAR)
        set_put(live, (*slot)->var, true);
}

static bool is_needed(const Stmt *stmt, VarSet *live)
{
    if (stmt->kind == STMT_ASSIGN && stmt->value->kind == EXPR_VAR && stmt_assigned(stmt) == stmt->value->var)
        return false;
    bool is_kept = stmt->is_guarded || stmt->body;
    const List *roots = stmt->kind == STMT_LOOP ? NULL : assigned_by(stmt);
    FOR_EACH (Expr, root, roots)
        is_kept |= set_has(live, root->var) || root->var->kind == VAR_GLOBAL;
    FOR_EACH (Expr, root, is_kept ? roots : NULL)
        set_put(live, root->var, stmt->target && expr_is_link(stmt->target));
    if (is_kept)
        walk_reads((Stmt *)stmt, make_live, live);
    return is_kept;
}

static bool drop_unless_kept(Builder *at, Stmt *stmt, void *kept)
{
    (void)at;
    return !map_has(kept, stmt);
}

void prune(const Routine *routine)
{
    block_rewrite(routine->body, drop_unless_kept, flow_solve(routine, routine->results, is_needed).kept);
}

static bool is_stored_into(const Usage *usage, const Stmt *loop)
{
    FOR_EACH (Stmt, write, usage->writes)
        if (write->target && expr_is_link(write->target) && write->number > loop->number &&
            write->number <= last_number(loop))
            return true;
    return false;
}

/* Whether it may be several elements that follow each other in memory. */
static bool may_be_slice(const Expr *value)
{
    if (!expr_is_op(value, OP_INDEX) || expr_kind(value)->class != CLASS_FLOAT || link_is_scalar(value) ||
        kind_is_scalar(expr_kind(value)) || chain_root(value)->kind != EXPR_VAR)
        return false;
    const Shape *part = &expr_kind(value)->shape, *whole = &expr_kind(value->operands[0])->shape;
    return value->count < 3 || !amount_is_not_one(shape_along(part, 1)) ||
           !amount_at_most(amount_plus(shape_along(part, 0), amount_of(1)), shape_along(whole, 0));
}

/* A reshaped array shares memory too. */
static const Expr *unreshaped(const Expr *value)
{
    return expr_applies(value, "reshape") && value->count ? value->operands[0] : value;
}

/* Octave's slices share their array's memory, so while one is kept the next store copies the whole array. */
static void detach_slices(const Usage *usage, const Block *block, const Stmt *outermost_loop)
{
    FOR_EACH (Stmt, stmt, block) {
        const Stmt *loop = outermost_loop || stmt->kind != STMT_LOOP ? outermost_loop : stmt;
        detach_slices(usage, stmt->body, loop);
        detach_slices(usage, stmt->other, loop);
        if (loop && stmt->kind == STMT_ASSIGN && stmt->target && may_be_slice(unreshaped(stmt->value)) &&
            is_stored_into(&usage[chain_root(unreshaped(stmt->value))->var->number], loop))
            stmt->value = with_kind(APPLY("times", stmt->value, expr_constant(1)), expr_kind(stmt->value));
    }
}

/* A record holds variables of branches that were not taken, and those must exist. */
static void declare_variables(Routine *routine)
{
    Flow flow = flow_solve(routine, routine->results, is_needed);
    Builder prologue = {list_new(), routine->span};
    FOR_EACH (Var, var, flow.variables) {
        if (var->kind == VAR_GLOBAL) {
            Stmt *declaration = emit(&prologue, STMT_DECLARE);
            declaration->name = "global";
            declaration->target = expr_var(var);
        }
    }
    FOR_EACH_OF (Var, var, set_less(&flow, flow.entry, set_of(&flow, routine->parameters)))
        if (var->kind != VAR_GLOBAL)
            emit_assign(&prologue, expr_var(var), expr_blank());
    list_add_all(prologue.block, routine->body);
    routine->body = prologue.block;
}

void tidy(Routine *routine)
{
    prune(routine);
    /* A copy that has gone may have stood in the way of another. */
    for (int round = 0; round < 2; round++) {
        propagate_copies(routine);
        prune(routine);
    }
    delay_expansions(routine);
    prune(routine);
    /* Again for the conditions that the first has put together. */
    merge_expressions(routine);
    merge_expressions(routine);
    prune(routine);
    detach_slices(survey_usage(routine), routine->body, NULL);
    declare_variables(routine);
}
