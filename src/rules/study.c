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

/* False if the derivative can't be followed. */
static bool seed_parameter(const Study *study, int position)
{
    const Activity *activity = study->activity;
    const Expr *entry = entry_of(study, position);
    bool is_pointer = type_is_pointer(entry->type);
    const Object *object = is_pointer ? studied_object(study, position)
                                      : map_get(activity->analysis->memory->variables, entry->var);
    if (entry->value && !is_pointer)
        spread_from(activity->varied, entry->value->node, TIME_ENTRY);
    FOR_EACH (Cell, cell, object ? object->whole->children : NULL) {
        spread_from(activity->varied, cell->id, TIME_ENTRY);
        spread_from(activity->useful, cell->id, TIME_EXIT);
    }
    return object || !is_pointer;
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

Study *study_tangent(Program *program, const OwnRule *rule)
{
    if (!rule->tangent->body)
        return NULL;
    Function *copy = function_copy(rule->tangent);
    Analysis *analysis = analyse(program, copy);
    Study *study = NEW(Study, copy, activity_new(analysis), true);
    FOR_EACH (Pairing, pairing, rule->pairings)
        study->is_linear &= pairing->derivative < 0 || seed_parameter(study, pairing->derivative);
    if (has_real_result(rule->routine))
        spread_from(study->activity->useful, facts_of(analysis, copy)->result->value->node, TIME_ENTRY);
    activity_settle(study->activity);
    FOR_EACH (Gap, gap, flow_gaps(analysis->graph))
        study->is_linear &= !spread_reaches(study->activity->varied, gap->node);
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements)
            study->is_linear &= is_linear_statement(study->activity, stmt);
    return study;
}

typedef enum { ROLE_ORDINARY = 1, ROLE_VALUE = 2, ROLE_DERIVATIVE = 4 } Role;

typedef struct {
    Map *roles; /* of objects */
    bool is_possible;
} Blending;

static unsigned roles_of(const Blending *blending, const CellSet *cells)
{
    unsigned roles = 0;
    FOR_EACH_CELL (cell, cells)
        roles |= MAX(GPOINTER_TO_UINT(map_get(blending->roles, cell->object)), ROLE_ORDINARY);
    return roles;
}

static Role role_of(Blending *blending, const Expr *place)
{
    unsigned roles = place->value ? 0 : roles_of(blending, place->cells);
    if (roles <= ROLE_ORDINARY)
        return ROLE_ORDINARY;
    blending->is_possible &=
        type_is_floating(place->type) && (roles == ROLE_VALUE || roles == ROLE_DERIVATIVE);
    return roles == ROLE_VALUE ? ROLE_VALUE : ROLE_DERIVATIVE;
}

static void blend_load(Expr **slot, void *blending)
{
    if (role_of(blending, *slot) == ROLE_VALUE)
        *slot = expr_op(OP_BLEND, (*slot)->type, *slot, expr_zero((*slot)->type), NULL);
}

static void blend_statement(Blending *blending, Stmt *stmt)
{
    /* A frozen call may take values. Any other would take their derivatives too. */
    unsigned allowed = stmt->facts->is_active ? ROLE_ORDINARY : ROLE_ORDINARY | ROLE_VALUE;
    FOR_EACH (Expr, argument, stmt->arguments)
        if (type_is_pointer(argument->type))
            blending->is_possible &= !(roles_of(blending, pointer_targets(argument)) & ~allowed);
    /* An address that is stored might be used where these loads and stores can't be seen. */
    if (stmt->kind == STMT_ASSIGN && type_is_pointer(stmt->target->type) && !stmt->target->value)
        blending->is_possible &= roles_of(blending, pointer_targets(stmt->value)) <= ROLE_ORDINARY;
    stmt_walk_reads(stmt, blend_load, blending);
    Role role = stmt->target ? role_of(blending, stmt->target) : ROLE_ORDINARY;
    if (role == ROLE_ORDINARY || stmt->kind != STMT_ASSIGN) {
        blending->is_possible &= role == ROLE_ORDINARY;
        return;
    }
    Expr *old = expr_copy(stmt->target);
    stmt->value = expr_op(OP_BLEND, old->type, role == ROLE_VALUE ? stmt->value : old,
                          role == ROLE_VALUE ? old : stmt->value, NULL);
}

/* Its memory is now another parameter's too, so it can't be `restrict`. */
static void take_role(Blending *blending, const Study *study, int position, Role role)
{
    Var *parameter = list_at(study->copy->parameters, position);
    parameter->type = type_unqualified(parameter->type);
    if (studied_object(study, position))
        map_put(blending->roles, studied_object(study, position), GUINT_TO_POINTER(role));
    else
        blending->is_possible = false;
}

bool blend_in_place(const Study *study, const List *pairings)
{
    Blending blending = {map_new(), true};
    FOR_EACH (Pairing, pairing, pairings) {
        take_role(&blending, study, pairing->value, ROLE_VALUE);
        take_role(&blending, study, pairing->derivative, ROLE_DERIVATIVE);
    }
    FOR_EACH_STMT (stmt, study->copy->body)
        blend_statement(&blending, stmt);
    return blending.is_possible;
}

Function *detach_copy(const Study *study)
{
    Function *copy = study->copy;
    FOR_EACH_STMT (stmt, copy->body) {
        if (stmt->kind != STMT_CALL)
            continue;
        stmt->is_frozen = stmt->thaws = !stmt->facts->is_active;
        if (stmt_callee(stmt))
            stmt->value = expr_function(function_origin(stmt_callee(stmt)));
    }
    copy->name = arena_format("%s_linear", copy->name);
    copy->origin = NULL;
    copy->is_private = true;
    return copy;
}
