#include "diff/seeds.h"

#include "base/explanations.h"
#include "diff/adjoints.h"

enum { LARGEST_FUNCTION = 400, LONGEST_CHAIN = 4 };

/* One function on its way. A *sum* is a linear register whose adjoint is always the seed. */
typedef struct {
    Map *members; /* function to Sweeps */
    Sweeps *sweeps;
    Block *body;
    Map *sums;
    Map *assignments; /* how many each register has */
    bool has_failed;
} Descent;

static bool is_linear_register(const Var *var)
{
    return var && var->is_linear && type_is_floating(var->type);
}

/* The linear register that a statement sets; NULL if there is none. */
static Var *linear_target(const Stmt *stmt)
{
    const Expr *target = stmt->is_linear ? stmt->target : stmt->kind == STMT_CALL ? stmt->shadow : NULL;
    return target && target->kind == EXPR_VAR && is_linear_register(target->var) ? target->var : NULL;
}

static Expr *linear_value(const Stmt *stmt)
{
    return stmt->is_linear ? stmt->value : stmt->kind == STMT_RETURN ? stmt->shadow : NULL;
}

static bool reads_here(const Stmt *stmt, const Var *var)
{
    bool is_read = expr_mentions(linear_value(stmt), var);
    FOR_EACH (Expr, argument, stmt->arguments)
        is_read |= expr_mentions(argument, var);
    return is_read;
}

static bool mentions(const Stmt *outer, const Var *var)
{
    FOR_EACH_STMT (stmt, list_of((void *)outer))
        if (linear_target(stmt) == var || reads_here(stmt, var))
            return true;
    return false;
}

/* Whether the variable is one of the terms, and nowhere else. */
static bool is_term(const Expr *sum, const Var *var)
{
    if (!expr_is_op(sum, OP_ADD) && !expr_is_op(sum, OP_SUB))
        return sum->kind == EXPR_VAR && sum->var == var;
    return (is_term(sum->operands[0], var) && !expr_mentions(sum->operands[1], var)) ||
           (sum->op == OP_ADD && is_term(sum->operands[1], var) && !expr_mentions(sum->operands[0], var));
}

/* The innermost block that holds every statement that sets or reads it. */
static const Block *home_of(const Block *block, const Var *var)
{
    const Stmt *only = NULL;
    FOR_EACH (Stmt, stmt, block) {
        if (only && mentions(stmt, var))
            return block;
        only = mentions(stmt, var) ? stmt : only;
    }
    bool in_body = only && mentions(&(Stmt){STMT_BLOCK, .body = only->body}, var);
    bool in_other = only && mentions(&(Stmt){STMT_BLOCK, .body = only->other}, var);
    return in_body == in_other ? block : home_of(in_body ? only->body : only->other, var);
}

typedef enum { SUM_UNSET, SUM_ZERO, SUM_HOLDS_TERMS, SUM_SPOILT } SumState;

/* A sum is spoilt if it may lose a term, or take in what it held before its block began. */
static SumState after_statement(const Stmt *stmt, const Var *var, SumState state)
{
    if (linear_target(stmt) == var && reads_here(stmt, var))
        return state != SUM_UNSET && stmt->is_linear && is_term(stmt->value, var)
                   ? MAX(state, SUM_HOLDS_TERMS)
                   : SUM_SPOILT;
    if (linear_target(stmt) == var)
        return state > SUM_ZERO                                    ? SUM_SPOILT
               : stmt->is_linear && expr_is_number(stmt->value, 0) ? SUM_ZERO
                                                                   : SUM_HOLDS_TERMS;
    if (reads_here(stmt, var))
        return SUM_SPOILT;
    SumState ends[] = {state, state};
    for (int round = 0; round <= stmt_is_loop(stmt); round++)
        FOR_EACH (Stmt, inner, stmt->body)
            ends[0] = after_statement(inner, var, ends[0]);
    FOR_EACH (Stmt, inner, stmt->other)
        ends[1] = after_statement(inner, var, ends[1]);
    return MAX(ends[0], ends[1]);
}

static bool is_sum(const Descent *descent, const Var *var)
{
    const Block *home = home_of(descent->body, var);
    const Stmt *last = NULL;
    FOR_EACH (Stmt, stmt, home)
        last = mentions(stmt, var) ? stmt : last;
    if (!last || !linear_value(last) || linear_target(last) == var || !is_term(linear_value(last), var) ||
        (last->kind != STMT_RETURN && !map_has(descent->sums, linear_target(last))))
        return false;
    SumState state = SUM_UNSET;
    for (int i = 0; list_at(home, i) != last; i++)
        state = after_statement(list_at(home, i), var, state);
    return state != SUM_SPOILT;
}

/* Any other is set once, and read only by what follows in that block. */
static bool is_set_once(const Descent *descent, const Var *var)
{
    FOR_EACH (Stmt, stmt, home_of(descent->body, var))
        if (mentions(stmt, var))
            return linear_target(stmt) == var && !reads_here(stmt, var) &&
                   map_count(descent->assignments, var, 0) == 1;
    return true;
}

static void sort_registers(Descent *descent)
{
    List *registers = list_new();
    FOR_EACH_STMT (stmt, descent->body) {
        if (stmt->kind == STMT_DECLARE && is_linear_register(stmt->var))
            list_add(registers, stmt->var);
        if (stmt_assigned(stmt))
            map_count(descent->assignments, stmt_assigned(stmt), 1);
        if (stmt->kind == STMT_CALL && linear_target(stmt))
            map_count(descent->assignments, linear_target(stmt), 1);
    }
    for (int known = -1; known != map_size(descent->sums);) {
        known = map_size(descent->sums);
        FOR_EACH (Var, var, registers)
            if (is_sum(descent, var))
                map_add(descent->sums, var);
    }
    FOR_EACH (Var, var, registers)
        descent->has_failed |= !map_has(descent->sums, var) && !is_set_once(descent, var);
}

typedef struct {
    const Descent *descent;
    const Var *kept; /* NULL keeps all but the sums */
} Filter;

static Expr *filtered(const Filter *filter, const Expr *linear)
{
    if (!is_shadow(linear) || !type_is_floating(linear->type))
        return expr_copy(linear);
    if (expr_is_place(linear)) {
        const Var *var = linear->kind == EXPR_VAR ? linear->var : NULL;
        bool is_kept = filter->kept ? var == filter->kept : !map_has(filter->descent->sums, var);
        return is_kept ? expr_copy(linear) : expr_zero(linear->type);
    }
    Expr *copy = expr_shallow_copy(linear);
    for (int i = 0; i < linear->count; i++)
        copy->operands[i] = filtered(filter, linear->operands[i]);
    return copy;
}

static bool is_in_list(const Expr *node, const void *vars)
{
    return node->kind == EXPR_VAR && !node->var->is_linear && list_has(vars, node->var);
}

/* The adjoint that a register, set by a statement of this block, is going to have. */
static Expr *emit_early_adjoint(Descent *descent, Builder *at, const Block *block, int call, const Var *var,
                                int depth)
{
    if (map_has(descent->sums, var))
        return expr_var(descent->sweeps->seed);
    Var *adjoint = emit_let(at, var->name, expr_zero(var->type));
    adjoint->is_linear = true;
    List *changed = list_new();
    for (int i = call; i < list_length(block) && !descent->has_failed; i++) {
        Stmt *stmt = list_at(block, i);
        if (stmt->var)
            list_add(changed, stmt->var);
        list_add_all(changed, assigned_variables(stmt));
        if (linear_target(stmt) == var || !mentions(stmt, var))
            continue;
        descent->has_failed = !linear_value(stmt) || depth == LONGEST_CHAIN;
        if (descent->has_failed)
            break;
        Expr *onward = stmt->is_linear
                           ? emit_early_adjoint(descent, at, block, call, stmt->target->var, depth + 1)
                           : expr_var(descent->sweeps->seed);
        Expr *part = filtered(&(Filter){descent, var}, linear_value(stmt));
        Map *renamed = map_new();
        map_put(renamed, var, expr_var(adjoint));
        expr_substitute(&part, renamed);
        Builder shares = {list_new(), stmt->span};
        emit_transposed_value(&shares, part, onward);
        FOR_EACH_STMT (share, shares.block)
            descent->has_failed |= expr_any(share->value, is_in_list, changed);
        list_add_all(at->block, shares.block);
    }
    return expr_var(adjoint);
}

static void emit_joint_call(Descent *descent, Builder *at, const Block *block, int index)
{
    Stmt *call = list_at(block, index);
    const Sweeps *callee = map_get(descent->members, stmt_callee(call));
    List *arguments = list_new();
    FOR_EACH (Expr, argument, call->arguments)
        list_add(arguments,
                 type_is_floating(argument->type) && is_shadow(argument) ? expr_address(argument) : argument);
    list_add(arguments, linear_target(call)
                            ? emit_early_adjoint(descent, at, block, index, linear_target(call), 0)
                            : expr_zero(callee->seed->type));
    if (linear_target(call) && !map_has(descent->sums, linear_target(call)))
        emit_assign(at, expr_copy(call->shadow), expr_zero(call->shadow->type));
    Stmt *joint = emit_call(at, call->target, callee->backward, NULL);
    joint->arguments = arguments;
    joint->facts = call->facts;
}

typedef struct {
    const Descent *descent;
    Builder *at;
} Snapshots;

static void take_snapshot(Expr **slot, void *context)
{
    const Snapshots *snapshots = context;
    const Var *var = (*slot)->kind == EXPR_VAR ? (*slot)->var : NULL;
    if (var && !is_linear_register(var) &&
        map_count(snapshots->descent->assignments, var, 0) > (var->kind == VAR_LOCAL)) {
        *slot = expr_var(emit_let(snapshots->at, var->name, *slot));
        (*slot)->var->is_linear = var->is_linear;
    }
}

/* Each block ends with the transposes of its own linear statements. */
static Block *joint_block(Descent *descent, const Block *block)
{
    Builder at = {list_new(), {0}};
    List *transposes = list_new();
    FOR_EACH (Stmt, stmt, block) {
        at.span = stmt->span;
        Var *target = linear_target(stmt);
        if (linear_value(stmt)) {
            bool is_seeded = !target || map_has(descent->sums, target);
            Expr *rest = filtered(&(Filter){descent}, linear_value(stmt));
            Builder later = {list_new(), stmt->span};
            expr_walk(&rest, take_snapshot, &(Snapshots){descent, &at});
            emit_transposed_value(&later, rest, expr_var(is_seeded ? descent->sweeps->seed : target));
            list_add(transposes, later.block);
            if (!is_seeded)
                emit_assign(&at, expr_var(target), expr_zero(target->type));
        } else if (stmt->kind == STMT_CALL && map_has(descent->members, stmt_callee(stmt))) {
            emit_joint_call(descent, &at, block, stmt_index);
        } else if (stmt->kind != STMT_RETURN) {
            Stmt *copy = arena_copy(stmt, sizeof *stmt);
            copy->body = stmt->body ? joint_block(descent, stmt->body) : NULL;
            copy->other = stmt->other ? joint_block(descent, stmt->other) : NULL;
            list_add(at.block, copy);
        }
    }
    FOR_EACH_REVERSED (Block, later, transposes)
        list_add_all(at.block, later);
    return at.block;
}

/* NULL if the function is not of the kind. */
static Block *joint_body(Map *members, Sweeps *sweeps)
{
    const Function *forward = sweeps->forward;
    Builder opening = {list_new(), forward->span};
    Builder closing = {list_new(), forward->span};
    Map *renamed = map_new();
    List *adjoints = list_new();
    FOR_EACH (Var, parameter, forward->parameters) {
        Var *own = map_get(sweeps->twins, parameter);
        if (is_linear_register(parameter)) {
            Expr *outer = expr_dereference(expr_var(own));
            own = emit_let(&opening, parameter->name, expr_zero(parameter->type));
            own->is_linear = true;
            list_add(adjoints, own);
            emit_assign(&closing, outer, expr_binary(OP_ADD, expr_copy(outer), expr_var(own)));
        }
        map_put(renamed, parameter, own);
    }
    Descent descent = {members, sweeps, block_copy(forward->body, renamed), map_new(), map_new()};
    sort_registers(&descent);
    FOR_EACH (Var, adjoint, adjoints)
        descent.has_failed |= map_has(descent.assignments, adjoint);
    if (descent.has_failed)
        return NULL;
    const Stmt *exit = list_last(descent.body);
    list_add_all(opening.block, joint_block(&descent, descent.body));
    list_add_all(opening.block, closing.block);
    emit(&opening, STMT_RETURN)->value = exit->value;
    return descent.has_failed ? NULL : opening.block;
}

typedef struct {
    ReloadTest *can_reload;
    const void *context;
    const Stmt *stmt;
    bool holds;
} Purity;

static void check_load(Expr **slot, void *context)
{
    Purity *purity = context;
    const Expr *load = *slot;
    if (!load->value && !(is_shadow(load) && type_is_floating(load->type)))
        purity->holds &= purity->can_reload(load, purity->stmt->facts, purity->context);
}

/* Whether it only computes, from memory that is still the same when the backward sweep gets to its call. */
static bool is_pure(Purity purity, const Sweeps *sweeps)
{
    Function *function = sweeps->forward;
    const Stmt *exit = list_last(function->body);
    if (!sweeps->seed || !type_is_floating(function->result) || !exit || exit->kind != STMT_RETURN ||
        block_size(function->body) > LARGEST_FUNCTION)
        return false;
    values_build(function);
    FOR_EACH_STMT (stmt, function->body) {
        purity.stmt = stmt;
        if ((stmt->target && !stmt->target->value) || stmt->is_undo ||
            (stmt->kind == STMT_CALL && !map_has(sweeps->all, stmt_callee(stmt))))
            return false;
        stmt_walk_reads(stmt, check_load, &purity);
    }
    return purity.holds;
}

static void add_callees(const Sweeps *sweeps, Map *members, List *order)
{
    FOR_EACH_STMT (stmt, sweeps->forward->body)
        if (stmt->kind == STMT_CALL && !map_has(members, stmt_callee(stmt)) &&
            map_has(sweeps->all, stmt_callee(stmt))) {
            map_put(members, stmt_callee(stmt), map_get(sweeps->all, stmt_callee(stmt)));
            list_add(order, map_get(members, stmt_callee(stmt)));
        }
}

static void note_reread(Expr **slot, void *reread)
{
    FOR_EACH_CELL (cell, (*slot)->value ? NULL : (*slot)->cells)
        map_add(reread, cell->object);
}

static bool drop_linear(Builder *at, Stmt *stmt, void *members)
{
    (void)at;
    FOR_EACH_REVERSED (Expr, argument, map_has(members, stmt_callee(stmt)) ? stmt->arguments : NULL)
        if (type_is_floating(argument->type) && is_shadow(argument))
            list_remove_at(stmt->arguments, argument_index);
    stmt->shadow = NULL;
    return stmt->is_linear || (stmt->kind == STMT_DECLARE && is_linear_register(stmt->var));
}

static void commit(Sweeps *sweeps, Map *members, Block *joint, Map *reread)
{
    Function *forward = sweeps->forward;
    FOR_EACH_STMT (stmt, forward->body)
        stmt_walk_reads(stmt, note_reread, reread);
    block_rewrite(forward->body, drop_linear, members);
    FOR_EACH_REVERSED (Var, parameter, forward->parameters)
        if (is_linear_register(parameter))
            list_remove_at(forward->parameters, parameter_index);
    forward->has_no_effects = true;
    sweeps->backward->body = joint;
    sweeps->backward->result = forward->result;
    sweeps->is_done = true;
    explain(
        forward->span,
        "the seed of each call is known before it, so one descent gives the adjoint and nothing is recorded");
}

void sweep_with_known_seeds(const Analysis *analysis, const List *all, ReloadTest *can_reload,
                            const void *context, Map *reread)
{
    Purity purity = {can_reload, context, .holds = true};
    FOR_EACH_REVERSED (Sweeps, root, all) {
        if (root->is_done || facts_of(analysis, root->forward)->call_sites < 2 || !root->seed)
            continue;
        Map *members = map_new();
        List *order = list_new();
        add_callees(root, members, order);
        bool is_fit = true;
        FOR_EACH (Sweeps, member, is_fit ? order : NULL) {
            is_fit = !member->is_done && is_pure(purity, member);
            add_callees(member, members, order);
        }
        List *bodies = list_new();
        FOR_EACH (Sweeps, member, is_fit && map_has(members, root->forward) ? order : NULL) {
            Block *joint = joint_body(members, member);
            is_fit = joint != NULL;
            list_add(bodies, joint);
        }
        FOR_EACH (Block, joint, is_fit ? bodies : NULL)
            commit(list_at(order, joint_index), members, joint, reread);
    }
}
