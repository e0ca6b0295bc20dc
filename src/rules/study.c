/* Looks into a user's tangent: whether it is visibly linear, and how it uses its parameters. */
#include "analysis/ruled.h"
#include "rules/own.h"

static const Expr *entry_of(const Study *study, int position)
{
    return list_at(facts_of(study->activity->analysis, study->copy)->entries, position);
}

const Object *studied_object(const Study *study, int position)
{
    const Value *value = study ? entry_of(study, position)->value : NULL;
    return value && value->targets ? value->targets->cells[0]->object : NULL;
}

bool is_behind(const Study *study, int position, const Object *object)
{
    const Var *parameter = entry_of(study, position)->var;
    return object->var == parameter && (object->kind == OBJECT_ENTRY || !type_is_pointer(parameter->type));
}

/* Of Cell. */
static List *reals_behind(const Study *study, int position)
{
    List *cells = list_new();
    FOR_EACH (Cell, cell, study->activity->analysis->memory->cells)
        if (cell_is_floating(cell) && is_behind(study, position, cell->object))
            list_add(cells, cell);
    return cells;
}

bool study_writes(const Study *study, int position)
{
    FOR_EACH_OF (Cell, cell, reals_behind(study, position))
        if (cell->is_written)
            return true;
    return false;
}

/* False if the derivative can't be followed. */
static bool seed_parameter(const Study *study, int position)
{
    const Activity *activity = study->activity;
    const Expr *entry = entry_of(study, position);
    bool is_pointer = type_is_pointer(entry->type);
    if (entry->value && !is_pointer)
        spread_from(activity->varied, entry->value->node, TIME_ENTRY);
    FOR_EACH_OF (Cell, cell, reals_behind(study, position)) {
        spread_from(activity->varied, cell->id, TIME_ENTRY);
        spread_from(activity->useful, cell->id, TIME_EXIT);
    }
    return !is_pointer || studied_object(study, position);
}

typedef struct {
    const Activity *activity;
    const StmtFacts *when;
} Moment;

static bool is_derivative(const Expr *node, const void *context)
{
    const Moment *moment = context;
    return expr_is_place(node) && type_is_floating(node->type) &&
           spread_reaches_place(moment->activity->varied, node, moment->when);
}

static bool is_nonlinear(const Expr *node, const void *moment)
{
    unsigned varied = 0;
    for (int i = 0; node->kind == EXPR_OP && i < node->count; i++)
        if (type_is_floating(node->operands[i]->type) && expr_any(node->operands[i], is_derivative, moment))
            varied |= 1U << i;
    switch (varied ? node->op : OP_ADD) {
    case OP_ADD:
    case OP_SUB:
    case OP_NEG:
    case OP_COMPLEX:
    case OP_CONJ:
    case OP_CREAL:
    case OP_CIMAG:
        return false;
    case OP_CONVERT:
        return !type_is_floating(node->type);
    case OP_MUL:
        return varied == 3;
    case OP_DIV:
        return varied != 1;
    case OP_SELECT:
        return varied & 1;
    default:
        return true;
    }
}

/* A library's routine is linear in derivatives if its own derivative needs the value of none. */
static bool is_linear_call(const Activity *activity, const Stmt *call)
{
    CallKind kind = stmt_call_kind(call);
    if (kind != CALL_RULED)
        return !call->facts->is_active || (kind != CALL_SPLIT && kind != CALL_SORT && stmt_callee(call));
    if (call->facts->wire)
        return true;
    StmtFacts after = *call->facts;
    after.latest++;
    settle_uses(activity, call);
    bool is_linear = true;
    FOR_EACH_USE (use, call->facts->ruled)
        if (use->is_needed_on_entry || use->is_needed_on_exit)
            is_linear &= !expr_any(use->place, is_derivative,
                                   &(Moment){activity, use->is_needed_on_exit ? &after : call->facts});
    return is_linear;
}

static bool is_linear_statement(const Activity *activity, const Stmt *stmt)
{
    Moment moment = {activity, stmt->facts};
    bool is_linear = !(stmt->body && expr_any(stmt->value, is_derivative, &moment));
    FOR_EACH_EXPR (expr, stmt)
        is_linear &= !expr_any(expr, is_nonlinear, &moment);
    return is_linear && (stmt->kind != STMT_CALL || is_linear_call(activity, stmt));
}

static bool is_constant_term(const Expr *term, const Moment *moment)
{
    return !expr_is_number(expr_uncast(term), 0) && !expr_any(term, is_derivative, moment);
}

static bool adds_constant(const Expr *node, const void *moment)
{
    return (expr_is_op(node, OP_ADD) || expr_is_op(node, OP_SUB)) && expr_any(node, is_derivative, moment) &&
           (is_constant_term(node->operands[0], moment) || is_constant_term(node->operands[1], moment));
}

static bool has_constant_term(const Study *study, const OwnRule *rule, const Stmt *stmt)
{
    Moment moment = {study->activity, stmt->facts};
    bool sets_derivative = false;
    FOR_EACH_CELL (cell, stmt->kind == STMT_ASSIGN && !stmt->target->value ? stmt->target->cells : NULL)
        FOR_EACH (Pairing, pairing, cell_is_floating(cell) ? rule->pairings : NULL)
            sets_derivative |=
                pairing->derivative >= 0 && is_behind(study, pairing->derivative, cell->object);
    return (sets_derivative && type_is_floating(stmt->target->type) &&
            is_constant_term(stmt->value, &moment)) ||
           expr_any(stmt->value, adds_constant, &moment);
}

Study *study_tangent(Program *program, const OwnRule *rule)
{
    if (!rule->tangent->body)
        return NULL;
    Function *copy = function_copy(rule->tangent);
    Analysis *analysis = analyse(program, copy);
    Study *study = NEW(Study, copy, activity_new(analysis), true, false, list_of(copy));
    FOR_EACH (Function, instance, rule->kind == RULE_OWN ? NULL : analysis->functions)
        if (instance != copy && !facts_of(analysis, instance)->is_callback)
            list_add((List *)study->rewritten, instance);
    FOR_EACH (Pairing, pairing, rule->pairings)
        study->is_linear &= pairing->derivative < 0 || seed_parameter(study, pairing->derivative);
    if (has_real_result(rule->tangent))
        spread_from(study->activity->useful, facts_of(analysis, copy)->result->value->node, TIME_ENTRY);
    activity_settle(study->activity);
    FOR_EACH (Gap, gap, flow_gaps(analysis->graph))
        study->is_linear &= !spread_reaches(study->activity->varied, gap->node);
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements) {
            study->is_linear &= is_linear_statement(study->activity, stmt);
            study->has_constant_term |= rule->kind != RULE_OWN && has_constant_term(study, rule, stmt);
        }
    return study;
}

Function *detach_copy(const Study *study, List *made)
{
    FOR_EACH (Function, function, study->rewritten) {
        FOR_EACH_STMT (stmt, function->body) {
            if (stmt->kind != STMT_CALL || list_has(study->rewritten, stmt_callee(stmt)))
                continue;
            stmt->is_frozen = stmt->thaws = !stmt->facts->is_active;
            if (stmt_callee(stmt))
                stmt->value = expr_function(function_origin(stmt_callee(stmt)));
        }
        function->name = arena_format("%s_linear", function->name);
        function->origin = NULL;
        function->label = NULL;
        function->is_private = true;
        list_add(made, function);
    }
    return study->copy;
}
