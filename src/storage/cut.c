#include "storage/cut.h"

#include "diff/shadows.h"

enum { NEARBY_EXPRESSIONS = 32 };

/* Of records that spare the backward sweep some work, or most of it. They only break ties. */
#define COST_OF_USEFUL_RECORD 0.9375
#define COST_OF_PARTIAL 0.875

bool is_exact_operation(const Expr *expr)
{
    static const bool is_exact[OP_COUNT] = {
        [OP_NEG] = true,   [OP_SELECT] = true, [OP_CONVERT] = true, [OP_FABS] = true,  [OP_FMIN] = true,
        [OP_FMAX] = true,  [OP_FLOOR] = true,  [OP_CEIL] = true,    [OP_TRUNC] = true, [OP_ROUND] = true,
        [OP_CREAL] = true, [OP_CIMAG] = true,  [OP_COPYSIGN] = true};
    return !type_is_floating(expr->type) || is_exact[expr->op];
}

bool is_operand_exact(const Expr *expr, int index, bool is_exact)
{
    return !expr->is_approximate && (is_exact || !operand_has_derivative(expr, index));
}

Cut *cut_new(Network *network, LoadOrigin *origin, void *context)
{
    return SCRATCH(Cut, network, origin, context, false, map_new(), map_new());
}

static double weight_of(const Stmt *stmt)
{
    return stmt->facts ? stmt->facts->weight : 1;
}

/* A node that is made only if something turns out to lead to it. */
typedef struct {
    int node;
    double cost;
} Pending;

static void feed(const Cut *cut, Pending *pending, int from)
{
    if (from == AT_HAND)
        return;
    if (pending->node == AT_HAND)
        pending->node = network_add_node(cut->network, pending->cost);
    network_connect(cut->network, from, pending->node);
}

static int node_of(const Cut *cut, const Expr *expr, const Stmt *stmt, bool is_exact);

static void feed_path(const Cut *cut, Pending *pending, const Expr *place, const Stmt *stmt)
{
    for (int i = 0; i < place->count; i++)
        if (type_is_scalar(place->operands[i]->type))
            feed(cut, pending, node_of(cut, place->operands[i], stmt, true));
        else
            feed_path(cut, pending, place->operands[i], stmt);
}

static void feed_parts(const Cut *cut, Pending *pending, const Expr *expr, const Stmt *stmt, bool is_exact)
{
    if (expr->kind == EXPR_VAR && expr->value) {
        feed(cut, pending, node_of(cut, expr, stmt, is_exact));
    } else if (expr_is_place(expr)) {
        feed(cut, pending, cut->origin(expr, stmt, cut->context));
        feed_path(cut, pending, expr, stmt);
    } else if (expr->kind == EXPR_ADDRESS) {
        feed_path(cut, pending, expr->operands[0], stmt);
    } else if (expr->kind == EXPR_OP && is_exact && !is_exact_operation(expr)) {
        feed(cut, pending, NETWORK_SOURCE);
    } else {
        for (int i = 0; expr->kind == EXPR_OP && i < expr->count; i++)
            feed(cut, pending, node_of(cut, expr->operands[i], stmt, is_operand_exact(expr, i, is_exact)));
    }
}

static int value_node(const Cut *cut, const Value *value, bool is_exact)
{
    if (value->kind == VALUE_ENTRY || value->kind == VALUE_COUNTER || value->kind == VALUE_UNDEFINED)
        return AT_HAND;
    const Expr *formula = value_formula(value);
    bool is_live = value->is_live || !cut->knows_liveness;
    Pending pending = {map_count(cut->nodes, value, 0),
                       weight_of(value->stmt) *
                           (value->kind == VALUE_CARRIED ? guessed_trips(value->stmt) : 1)};
    bool is_known = map_has(cut->nodes, value);
    if (!is_known && (value->var->is_partial || (formula && is_indirect(formula)) ||
                      (is_live && expr_any(formula, op_is_costly, NULL))))
        pending.cost *= value->var->is_partial ? COST_OF_PARTIAL : COST_OF_USEFUL_RECORD;
    if (is_known ? formula && is_exact && formula->kind == EXPR_OP && !is_exact_operation(formula)
                 : !formula || (is_live && expr_any(formula, op_is_expensive, NULL)))
        feed(cut, &pending, NETWORK_SOURCE);
    else if (!is_known)
        feed_parts(cut, &pending, formula, value->stmt, is_exact);
    map_put(cut->nodes, value, GINT_TO_POINTER(pending.node));
    return pending.node;
}

static int node_of(const Cut *cut, const Expr *expr, const Stmt *stmt, bool is_exact)
{
    if (expr->is_shared || (expr->count == 0 && expr->kind != EXPR_VAR))
        return AT_HAND;
    is_exact |= !type_is_floating(expr->type);
    if (expr->kind == EXPR_VAR && expr->value)
        return value_node(cut, expr->value, is_exact);
    /* One record serves the same expression nearby. */
    List *recent = map_list(cut->recent, stmt->facts ? stmt->facts->parent : NULL);
    Pending pending = {AT_HAND, weight_of(stmt)};
    int oldest = MAX(list_length(recent) - NEARBY_EXPRESSIONS, 0);
    for (int i = list_length(recent) - 1; i >= oldest && pending.node == AT_HAND; i--)
        if (expr_identical(list_at(recent, i), expr))
            pending.node = map_count(cut->nodes, list_at(recent, i), 0);
    if (pending.node == AT_HAND) {
        pending.cost *= is_indirect(expr) ? COST_OF_USEFUL_RECORD : 1;
        feed_parts(cut, &pending, expr, stmt, is_exact);
        if (pending.node != AT_HAND)
            list_add(recent, expr);
    }
    if (pending.node != AT_HAND)
        map_put(cut->nodes, expr, GINT_TO_POINTER(pending.node));
    return pending.node;
}

static void need_path(const Cut *cut, const Expr *place, const Stmt *stmt)
{
    feed_path(cut, &(Pending){NETWORK_SINK}, place, stmt);
}

void cut_need(const Cut *cut, const Expr *expr, const Stmt *stmt, bool is_exact)
{
    if (!type_is_floating(expr->type) || !is_shadow(expr))
        feed(cut, &(Pending){NETWORK_SINK}, node_of(cut, expr, stmt, is_exact));
    else if (expr_is_place(expr))
        need_path(cut, expr, stmt);
    else
        for (int i = 0; i < expr->count; i++)
            cut_need(cut, expr->operands[i], stmt, false);
}

void cut_need_all(const Cut *cut, const Stmt *stmt, const Stmt *forward)
{
    bool is_linear =
        stmt->kind == STMT_ASSIGN && type_is_floating(stmt->target->type) && is_shadow(stmt->target);
    FOR_EACH_EXPR (expr, stmt) {
        if (expr == stmt->target)
            need_path(cut, expr, forward);
        else if (expr != stmt->shadow)
            cut_need(cut, expr, forward, !is_linear);
    }
}

CutSide cut_side(const Cut *cut, const void *key)
{
    int node = map_count(cut->nodes, key, 0);
    return node == AT_HAND ? BEFORE_CUT : network_side(cut->network, node);
}
