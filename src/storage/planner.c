#include "storage/plan.h"

#include "ir/runtime.h"
#include "optimise/dead.h"

typedef struct IndexedLoop {
    const Stmt *forward, *backward;
    Block *forward_setup;
    Expr *forward_trips; /* made with the first array */
    List *arrays;        /* the backward sweep's variables, in the order pushed */
} IndexedLoop;

Site statement_site(const Plan *plan, const Stmt *stmt)
{
    return (Site){map_get(plan->levels, map_get(plan->blocks, stmt)), map_count(plan->indices, stmt, 0)};
}

Site value_site(const Plan *plan, const Value *value)
{
    if (value->kind == VALUE_ENTRY)
        return (Site){plan->outermost, -1};
    if (value->kind == VALUE_CARRIED || value->kind == VALUE_COUNTER)
        return (Site){map_get(plan->levels, value->stmt->body), -1};
    return statement_site(plan, value->stmt);
}

bool is_shared_level(const Plan *plan, const Level *level)
{
    return level == plan->outermost && plan->sweeps->forward == plan->analysis->head;
}

static Expr *trips_of(const Stmt *loop)
{
    Expr *is_entered = expr_binary(OP_LT, expr_copy(loop->value), expr_copy(loop->limit));
    return expr_convert(&type_size,
                        expr_select(is_entered,
                                    expr_binary(OP_SUB, expr_copy(loop->limit), expr_copy(loop->value)),
                                    expr_zero(&type_int)));
}

static Expr *slot_of(Var *array, const Stmt *loop)
{
    return expr_element(expr_var(array), expr_binary(OP_SUB, expr_var(loop->var), expr_copy(loop->value)));
}

static Expr *record_indexed(Level *level, Builder *at, Expr *value, const char *name)
{
    IndexedLoop *loop = level->indexed;
    Builder setup = {loop->forward_setup, loop->forward->span};
    if (!loop->forward_trips)
        loop->forward_trips = emit_snapshot(&setup, "trips", trips_of(loop->forward));
    const Type *type = type_unqualified(value->type);
    Var *array =
        emit_runtime_let(&setup, arena_format("%s_saved", name), type_pointer(type), "adjoin_push_array",
                         expr_copy(loop->forward_trips), expr_sizeof(type), NULL);
    array->is_tape = true;
    Var *again = arena_copy(array, sizeof *array);
    list_add(loop->arrays, again);
    emit_assign(at, slot_of(array, loop->forward), value);
    return expr_var(emit_let(&level->backward, name, slot_of(again, loop->backward)));
}

/* `value` is a variable that keeps its value to the end of the block. */
static Expr *record_held(const Plan *plan, Level *level, Expr *value, const char *name)
{
    if (is_shared_level(plan, level))
        return value;
    list_add(level->pushed, value);
    return expr_var(emit_pop(&(Builder){level->pops, level->backward.span}, name, value->type));
}

static Expr *record(const Plan *plan, Level *level, Builder *at, Expr *value, const char *name, bool is_held)
{
    bool is_linear = is_shadow(value) && type_is_pointer(value->type);
    if (!is_held && !level->indexed) {
        value = expr_var(emit_let(at, name, value));
        value->var->is_linear = is_linear;
    }
    Expr *recalled =
        level->indexed ? record_indexed(level, at, value, name) : record_held(plan, level, value, name);
    recalled->var->is_linear = is_linear;
    return recalled;
}

Expr *record_value(Plan *plan, const Value *value)
{
    Site site = value_site(plan, value);
    Builder at = {site.index < 0 ? site.level->start : map_list(plan->after, value->stmt),
                  site.level->backward.span};
    return record(plan, site.level, &at, expr_var(value->var), value->var->name,
                  map_get(plan->final_values, value->var) == value);
}

Expr *record_expr(Plan *plan, Site site, const Expr *expr, const char *name)
{
    Stmt *stmt = list_at(site.level->forward, site.index);
    Builder at = {map_list(plan->before, stmt), stmt->span};
    Expr *value = expr_copy(expr);
    /* A branch is decided once, and the decision is both followed and recorded. */
    bool is_decision = stmt->kind == STMT_IF && expr_equal(stmt->value, expr);
    if (is_decision) {
        bool is_truth = value->kind == EXPR_OP && (op_info(value->op)->form == FORM_COMPARISON ||
                                                   op_info(value->op)->form == FORM_LOGICAL);
        value = is_truth ? value : expr_binary(OP_NE, value, expr_zero(value->type));
        stmt->value = expr_var(emit_let(&at, name, value));
        value = expr_copy(stmt->value);
    }
    Expr *recalled = record(plan, site.level, &at,
                            is_decision && site.level->indexed ? expr_convert(&type_byte, value) : value,
                            name, is_decision);
    FOR_EACH (Stmt, added, at.block)
        added->facts = stmt->facts;
    return recalled;
}

static void resolve(Plan *plan, Site site, Expr **slot)
{
    Expr *expr = *slot;
    if (!is_shadow(expr) || !type_is_floating(expr->type))
        *slot = recall(plan, site, expr, false);
    else if (expr_is_place(expr))
        *slot = recall_place(plan, site, expr);
    else
        for (int i = 0; i < expr->count; i++)
            resolve(plan, site, &expr->operands[i]);
}

static void note_reread(const Plan *plan, const CellSet *cells)
{
    FOR_EACH_CELL(cell, cells)
    map_add(plan->reread, cell->object);
}

/* A callee that is already planned has dropped the parameters that it does not need. */
static void resolve_call(Plan *plan, Site site, Stmt *call, Map *dropped)
{
    const Function *callee = stmt_callee(call);
    const List *unneeded = map_get(dropped, callee);
    List *arguments = list_new();
    if (!unneeded)
        map_add(dropped, callee->parameters);
    FOR_EACH (Expr, argument, call->arguments) {
        if (list_has(unneeded, GINT_TO_POINTER(argument_index + 1)))
            continue;
        list_add(arguments, argument);
        Expr **slot = (Expr **)&arguments->pdata[arguments->len - 1];
        if (is_shadow(argument))
            resolve(plan, site, slot);
        else
            *slot = recall(plan, site, argument, true);
    }
    if (!callee->body)
        note_reread(plan, stmt_writes(plan->analysis, list_at(site.level->forward, site.index)));
    call->arguments = arguments;
}

static void resolve_statement(Plan *plan, Site site, Stmt *stmt, Map *dropped)
{
    if (stmt->kind == STMT_ASSIGN) {
        if (!is_shadow(stmt->target) || type_is_pointer(stmt->target->type))
            note_reread(plan, stmt->target->cells);
        if (is_shadow(stmt->target) && type_is_floating(stmt->target->type))
            resolve(plan, site, &stmt->value);
        else
            stmt->value = recall(plan, site, stmt->value, true);
        stmt->target = recall_place(plan, site, stmt->target);
    } else if (stmt->kind == STMT_CALL) {
        resolve_call(plan, site, stmt, dropped);
    } else if (stmt->kind == STMT_IF) {
        stmt->value = recall_condition(plan, site, stmt->value);
        FOR_EACH (Stmt, inner, stmt->body)
            resolve_statement(plan, site, inner, dropped);
        FOR_EACH (Stmt, inner, stmt->other)
            resolve_statement(plan, site, inner, dropped);
    }
}

static bool is_innermost(const Stmt *backward)
{
    FOR_EACH_STMT (stmt, backward->body)
        if (stmt->kind == STMT_FOR || stmt->kind == STMT_CALL)
            return false;
    return true;
}

static Level *open_level(const Plan *plan, Block *forward, Span span, int loop_depth, IndexedLoop *indexed)
{
    Level *level = NEW(Level, forward, list_length(forward) - 1, loop_depth, {list_new(), span}, list_new(),
                       list_new(), list_new(), indexed);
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
    FOR_EACH_REVERSED (Expr, value, level->pushed)
        emit_push(&at, value);
    if (exit)
        list_add(at.block, exit);
    list_replace(level->forward, at.block);
    list_replace(backward, level->pops);
    list_add_all(backward, level->backward.block);
}

static void plan_level(Plan *plan, Level *level, Block *backward, Map *dropped);

static void pop_arrays(Builder *at, const IndexedLoop *loop)
{
    Expr *trips = list_length(loop->arrays) ? emit_snapshot(at, "trips", trips_of(loop->backward)) : NULL;
    FOR_EACH_REVERSED (Var, array, loop->arrays) {
        Function *pop = runtime_function("adjoin_pop_array");
        pop->result = array->type;
        emit_declare(at, array);
        emit_call(at, expr_var(array), pop, expr_copy(trips), expr_sizeof(array->type->element), NULL);
    }
}

static void plan_loop(Plan *plan, Site site, const Stmt *forward, Stmt *backward, Map *dropped)
{
    backward->value = recall(plan, site, backward->value, true);
    backward->limit = recall(plan, site, backward->limit, true);
    IndexedLoop *indexed = NULL;
    if (forward->kind == STMT_FOR) {
        map_put(plan->recalled[true], forward->var, expr_var(backward->var));
        if (is_innermost(backward))
            indexed =
                NEW(IndexedLoop, forward, backward, map_list(plan->before, forward), .arrays = list_new());
    }
    plan_level(plan, open_level(plan, forward->body, forward->span, site.level->loop_depth + 1, indexed),
               backward->body, dropped);
    if (indexed)
        pop_arrays(&site.level->backward, indexed);
}

static void plan_level(Plan *plan, Level *level, Block *backward, Map *dropped)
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
            plan_loop(plan, site, forward, stmt, dropped);
        } else if (forward && forward->kind == STMT_IF) {
            stmt->value = recall_condition(plan, site, stmt->value);
            plan_level(plan,
                       open_level(plan, forward->body, forward->span, level->loop_depth, level->indexed),
                       stmt->body, dropped);
            plan_level(plan,
                       open_level(plan, forward->other, forward->span, level->loop_depth, level->indexed),
                       stmt->other, dropped);
        } else if (forward) {
            resolve_statement(plan, site, stmt, dropped);
        }
        list_add(level->backward.block, stmt);
        move_comment(stmt, list_at(level->backward.block, first));
    }
    close_level(plan, level, backward);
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

/* `dropped` maps a backward sweep to the positions, from 1, of the parameters that it lost. It also holds the
 * parameter lists of those that were called before they were planned, which must stay whole. */
static void drop_parameters(Function *backward, Map *dropped)
{
    Map *mentioned = mentioned_variables(backward->body);
    bool is_fixed = map_has(dropped, backward->parameters);
    List *unneeded = map_list(dropped, backward);
    List *kept = list_new();
    FOR_EACH (Var, parameter, backward->parameters)
        list_add(is_fixed || map_has(mentioned, parameter) ? kept : unneeded,
                 is_fixed || map_has(mentioned, parameter) ? (void *)parameter
                                                           : GINT_TO_POINTER(parameter_index + 1));
    backward->parameters = kept;
}

Map *plan_storage(const Analysis *analysis, const Restoration *restoration, const List *all)
{
    Map *reread = map_new();
    Map *dropped = map_new();
    FOR_EACH (Sweeps, sweeps, all) {
        Function *forward = sweeps->forward;
        Plan plan = {analysis,
                     restoration,
                     sweeps,
                     .blocks = map_new(),
                     .indices = map_new(),
                     .levels = map_new(),
                     .before = map_new(),
                     .after = map_new(),
                     .declarations = map_new(),
                     .final_values = map_new(),

                     .wanted = map_new(),
                     .recalled = {map_new(), map_new()},
                     .costs = {map_new(), map_new()},
                     .records = map_new(),
                     .writes = map_new(),
                     .reread = reread};
        index_statements(&plan, forward->body);
        FOR_EACH (Value, value, sweeps->values->all)
            map_put(plan.final_values, value->var, value);
        block_walk(sweeps->backward->body, note_wanted, plan.wanted);
        plan.live = find_live_code(forward->body, sure_records(&plan));
        plan.outermost = open_level(&plan, forward->body, forward->span, 0, NULL);
        plan_level(&plan, plan.outermost, sweeps->backward->body, dropped);
        if (forward != analysis->head)
            drop_parameters(sweeps->backward, dropped);
    }
    FOR_EACH (Sweeps, sweeps, all) {
        retype_calls(sweeps->forward->body);
        retype_calls(sweeps->backward->body);
    }
    return reread;
}
