#include "storage/plan.h"

#include "diff/ruled.h"
#include "ir/runtime.h"
#include "optimise/dead.h"

/* A backward expression, with all that it takes from the forward sweep recalled. */
static Expr *resolved(Plan *plan, Site site, Expr *expr, bool is_exact)
{
    if (!is_shadow(expr) || !type_is_floating(expr->type))
        return recall(plan, site, expr, is_exact);
    if (expr_is_place(expr))
        return recall_place(plan, site, expr);
    for (int i = 0; i < expr->count; i++)
        expr->operands[i] = resolved(plan, site, expr->operands[i], false);
    return expr;
}

static void resolve_call(Plan *plan, Site site, Stmt *call)
{
    const Function *callee = stmt_callee(call);
    const List *offered = map_get(plan->offered, callee);
    if (!offered)
        map_add(plan->called_early, callee);
    List *arguments = list_new();
    FOR_EACH (Expr, argument, call->arguments)
        if (!offered || list_has(callee->parameters, list_at(offered, argument_index)))
            list_add(arguments, resolved(plan, site, argument, true));
    if (!callee->body)
        note_reread(plan, stmt_writes(plan->analysis, list_at(site.level->forward, site.index)));
    const RuledCall *ruled = stmt_ruled(call);
    for (int i = 0; ruled && i < ruled->rule->count; i++)
        if (is_reread(ruled, i) && !ruled->uses[i].is_kept)
            note_reread(plan, ruled->uses[i].place->cells);
    call->arguments = arguments;
}

static void resolve_statement(Plan *plan, Site site, Stmt *stmt)
{
    if (stmt->kind == STMT_ASSIGN) {
        bool is_restore = !is_shadow(stmt->target) || type_is_pointer(stmt->target->type);
        if (is_restore)
            note_reread(plan, stmt->target->cells);
        stmt->value = resolved(plan, site, stmt->value, is_restore);
        stmt->target = recall_place(plan, site, stmt->target);
    } else if (stmt->kind == STMT_CALL) {
        resolve_call(plan, site, stmt);
    } else if (stmt->kind == STMT_IF) {
        stmt->value = recall(plan, site, stmt->value, true);
        FOR_EACH (Stmt, inner, stmt->body)
            resolve_statement(plan, site, inner);
        FOR_EACH (Stmt, inner, stmt->other)
            resolve_statement(plan, site, inner);
    }
}

static bool has_kind(const Block *block, StmtKind kind)
{
    FOR_EACH (Stmt, stmt, block)
        if (stmt->kind == kind || has_kind(stmt->body, kind) || has_kind(stmt->other, kind))
            return true;
    return false;
}

static Level *open_level(const Plan *plan, Block *forward, Span span, int loop_depth, IndexedLoop *indexed)
{
    Level *level = SCRATCH(Level, .forward = forward, .current = list_length(forward) - 1,
                           .loop_depth = loop_depth, .backward = {list_new(), span}, .start = list_new(),
                           .pops = list_new(), .pushes = list_new(), .indexed = indexed);
    map_put(plan->levels, forward, level);
    return level;
}

static void close_level(const Plan *plan, const Level *level, Block *backward)
{
    Builder at = {level->start, level->backward.span};
    Stmt *exit = NULL;
    FOR_EACH (Stmt, stmt, level->forward) {
        list_add_all(at.block, map_get(plan->before, stmt));
        if (stmt->kind == STMT_RETURN)
            exit = stmt;
        else
            list_add(at.block, stmt);
        list_add_all(at.block, map_get(plan->after, stmt));
    }
    FOR_EACH_REVERSED (Stmt, push, level->pushes)
        list_add(at.block, push);
    if (exit)
        list_add(at.block, exit);
    list_replace(level->forward, at.block);
    list_replace(backward, level->pops);
    list_add_all(backward, level->backward.block);
}

static void plan_level(Plan *plan, Level *level, Block *backward);

static void plan_loop(Plan *plan, Site site, Stmt *forward, Stmt *backward)
{
    backward->value = recall(plan, site, backward->value, true);
    backward->limit = recall(plan, site, backward->limit, true);
    if (backward->arguments)
        backward->arguments = list_of(recall(plan, site, call_argument(backward, 0), true));
    Level *level = open_level(plan, forward->body, forward->span, site.level->loop_depth + 1, NULL);
    bool is_counted = forward->kind == STMT_FOR && !plan->is_plain;
    bool is_innermost = !has_kind(backward->body, STMT_FOR) && !has_kind(backward->body, STMT_CALL);
    /* Of an innermost loop that could be fused, only the decisions would be recorded. */
    if (is_counted && (!is_innermost || has_kind(backward->body, STMT_IF)) &&
        can_fuse(plan, site, forward, backward)) {
        level->is_shared = true;
        backward->var = forward->var;
    } else if (is_counted && is_innermost && !forward->is_time_loop) {
        level->indexed = SCRATCH(IndexedLoop, forward, backward, map_list(plan->before, forward),
                                 .arrays = list_new(), .pushes = list_new());
    }
    level->is_fused = level->is_shared || site.level->is_fused;
    backward->partner = level->is_shared ? NULL : forward;
    if (forward->kind == STMT_FOR)
        map_put(plan->recalled[true], forward->var, expr_var(backward->var));
    plan_level(plan, level, backward->body);
    if (level->indexed)
        pop_arrays(&site.level->backward, level->indexed);
    if (level->is_shared)
        fuse(plan, site, forward, backward);
}

static void plan_branch(Plan *plan, Site site, const Stmt *forward, Stmt *backward)
{
    backward->value = recall_condition(plan, site, backward->value);
    /* A branch with one side may be taken rarely, and an array would have a slot for every trip. */
    IndexedLoop *indexed =
        (list_length(backward->body) && list_length(backward->other)) || site.level->is_fused
            ? site.level->indexed
            : NULL;
    for (int side = 0; side < 2; side++) {
        Level *level = open_level(plan, side ? forward->other : forward->body, forward->span,
                                  site.level->loop_depth, indexed);
        level->is_fused = site.level->is_fused;
        level->holder = site.level->is_shared && level->is_fused ? site.level->start : site.level->holder;
        plan_level(plan, level, side ? backward->other : backward->body);
    }
}

static void plan_level(Plan *plan, Level *level, Block *backward)
{
    FOR_EACH (Stmt, stmt, backward) {
        Stmt *forward = map_get(plan->sweeps->mirrors, stmt);
        Site site = forward ? statement_site(plan, forward) : (Site){NULL};
        int first = list_length(level->backward.block);
        if (forward) {
            level->current = site.index;
            level->backward.span = forward->span;
        }
        if (forward && stmt_is_loop(forward)) {
            plan_loop(plan, site, forward, stmt);
        } else if (forward && forward->kind == STMT_IF) {
            plan_branch(plan, site, forward, stmt);
        } else if (forward) {
            resolve_statement(plan, site, stmt);
            if (stmt_callee(stmt) && stmt_callee(stmt)->body && stmt_callee(forward))
                stmt->partner = forward;
        }
        list_add(level->backward.block, stmt);
        move_comment(stmt, list_at(level->backward.block, first));
    }
    close_level(plan, level, backward);
}

static int origin_of(const Expr *load, const Stmt *stmt, void *plan)
{
    return can_load_again(plan, statement_site(plan, stmt), load) ? AT_HAND : NETWORK_SOURCE;
}

/* Goes through the backward sweep as plan_level will, and only notes what it needs. */
static void rehearse_level(const Plan *plan, Level *level, const Block *backward)
{
    FOR_EACH (Stmt, stmt, backward) {
        const Stmt *forward = map_get(plan->sweeps->mirrors, stmt);
        if (!forward)
            continue;
        level->current = statement_site(plan, forward).index;
        bool is_construct = stmt_is_loop(forward) || forward->kind == STMT_IF;
        cut_need_all(plan->cut, stmt, forward);
        for (int side = 0; side < 2; side++) {
            const Block *part = side ? stmt->other : stmt->body;
            if (is_construct && list_length(part))
                rehearse_level(plan, map_get(plan->levels, side ? forward->other : forward->body), part);
            if (is_construct || !part)
                continue;
            FOR_EACH_STMT (inner, part)
                cut_need_all(plan->cut, inner, forward);
        }
    }
}

static void open_all_levels(const Plan *plan, const Block *block)
{
    FOR_EACH_STMT (stmt, block)
        for (int side = 0; stmt->body && side < 2; side++)
            if (side ? stmt->other : stmt->body)
                open_level(plan, side ? stmt->other : stmt->body, stmt->span, 0, NULL);
}

static void choose_records(Plan *plan, Network *network)
{
    plan->cut = cut_new(network, origin_of, plan);
    plan->cut->knows_liveness = true;
    open_all_levels(plan, plan->outermost->forward);
    rehearse_level(plan, plan->outermost, plan->sweeps->backward->body);
    network_solve(network);
}

static void index_statements(const Plan *plan, const Block *block)
{
    FOR_EACH (Stmt, stmt, block) {
        map_put(plan->blocks, stmt, block);
        map_count(plan->indices, stmt, stmt_index);
        if (stmt->kind == STMT_DECLARE)
            map_put(plan->declarations, stmt->var, stmt);
        index_statements(plan, stmt->body);
        index_statements(plan, stmt->other);
    }
}

static void note_wanted(Expr **slot, void *wanted)
{
    if ((*slot)->kind == EXPR_VAR && (*slot)->value)
        map_add(wanted, (*slot)->value);
}

/* The values that the backward sweep needs, itself or to recompute another, and that have no one definition.
 */
static List *sure_records(const Plan *plan)
{
    Map *needed = map_new();
    List *sure = list_new();
    FOR_EACH_REVERSED (Value, value, plan->sweeps->values->all) {
        Expr *definition = value_definition(value);
        if (!map_has(plan->wanted, value) && !map_has(needed, value))
            continue;
        if (definition)
            expr_walk(&definition, note_wanted, needed);
        else if (!value->var->is_linear)
            list_add(sure, value);
    }
    return sure;
}

/* Its callers then need not recall what it does not use. One that recursion has already called keeps all. */
static void drop_parameters(const Plan *plan)
{
    Function *backward = plan->sweeps->backward;
    if (plan->sweeps->forward == plan->analysis->head || map_has(plan->called_early, backward))
        return;
    Map *mentioned = mentioned_variables(backward->body);
    const List *offered = backward->parameters;
    map_put(plan->offered, backward, offered);
    backward->parameters = list_new();
    FOR_EACH (Var, parameter, offered)
        if (map_has(mentioned, parameter))
            list_add(backward->parameters, parameter);
}

static void plan_function(Plan *plan)
{
    const Sweeps *sweeps = plan->sweeps;
    const Function *forward = sweeps->forward;
    index_statements(plan, forward->body);
    FOR_EACH (Value, value, sweeps->values->all)
        map_put(plan->final_values, value->var, value);
    block_survey(sweeps->backward->body, &(Recent){0}, note_wanted, plan->wanted);
    mark_live_values(forward->body, sure_records(plan));
    plan->outermost = open_level(plan, forward->body, forward->span, 0, NULL);
    plan->outermost->is_shared =
        forward == plan->analysis->head && !restoration_signature(plan->restoration)->is_recorded;
    FOR_EACH (Value, value, sweeps->values->all)
        if ((value->kind == VALUE_CARRIED || value->kind == VALUE_MERGED) && value->is_live)
            map_add(plan->carrying, value->stmt);
    g_autoptr(Network) network = network_new();
    if (!plan->is_plain)
        choose_records(plan, network);
    plan_level(plan, plan->outermost, sweeps->backward->body);
    drop_parameters(plan);
}

Plan *plan_new(const Analysis *analysis, const Restoration *restoration, Map *moved_locals)
{
    return NEW(Plan, .analysis = analysis, .restoration = restoration,
               .is_plain = restoration_signature(restoration)->is_plain, .reread = map_new(),
               .offered = map_new(), .called_early = map_new(), .moved_locals = moved_locals);
}

void plan_storage(const Plan *whole, const Sweeps *sweeps)
{
    Plan plan = *whole;
    Map **own[] = {&plan.blocks,      &plan.indices,      &plan.levels,       &plan.before,
                   &plan.after,       &plan.declarations, &plan.final_values, &plan.wanted,
                   &plan.recalled[0], &plan.recalled[1],  &plan.costs[0],     &plan.costs[1],
                   &plan.records,     &plan.writes,       &plan.carrying};
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        *own[i] = map_new();
    plan.sweeps = sweeps;
    plan_function(&plan);
}

Map *plan_reread(const Plan *plan)
{
    return plan->reread;
}
