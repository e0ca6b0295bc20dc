/* Lets a user's rule work on memory of unknown extent, which can't be copied: the rule gets the argument for
 * its derivative too, and its accesses are changed to touch only the one or the other.
 *
 *     a tangent's    yd[i] = 2 * x[i] * xd[i]     y[i] = blend(y[i], 2 * blend(x[i], 0) * x[i])
 *     an adjoint's   xb[i] += 2 * x[i] * yb       *sum += blend(2 * x[i] * yb, 0) * x[i]
 */
#include "ir/leaves.h"
#include "rules/slots.h"

typedef enum { ROLE_ORDINARY = 1, ROLE_VALUE = 2, ROLE_DERIVATIVE = 4 } Role;

typedef struct {
    const Study *study;
    const List *pairings;
    bool is_possible;
    Builder *at;
    Var *sum; /* of the function being changed, if it is part of an adjoint */
} Blending;

static unsigned roles_of(const Blending *blending, const CellSet *cells)
{
    unsigned roles = 0;
    FOR_EACH_CELL (cell, cells) {
        Role role = ROLE_ORDINARY;
        FOR_EACH (Pairing, pairing, blending->pairings)
            role = is_behind(blending->study, pairing->derivative, cell->object) ? ROLE_DERIVATIVE
                   : is_behind(blending->study, pairing->value, cell->object)    ? ROLE_VALUE
                                                                                 : role;
        roles |= role;
    }
    return roles;
}

static bool holds_reals(const Expr *place)
{
    return type_contains(place->type, type_is_floating);
}

static Role role_of(Blending *blending, const Expr *place)
{
    unsigned roles = place->value ? 0 : roles_of(blending, place->cells);
    if (roles <= ROLE_ORDINARY)
        return ROLE_ORDINARY;
    blending->is_possible &=
        (roles == ROLE_VALUE || roles == ROLE_DERIVATIVE) && !type_has_union(place->type);
    return roles == ROLE_VALUE ? ROLE_VALUE : ROLE_DERIVATIVE;
}

static bool is_rewritten(const Blending *blending, const Stmt *stmt)
{
    return list_has(blending->study->rewritten, stmt_callee(stmt));
}

/* The roles of the memory that a statement hands to code which is not changed. */
static unsigned escaping_roles(const Blending *blending, const Stmt *stmt)
{
    unsigned roles = 0;
    FOR_EACH (Expr, argument, is_rewritten(blending, stmt) ? NULL : stmt->arguments)
        if (type_is_pointer(argument->type))
            roles |= roles_of(blending, pointer_targets(argument));
    return roles | roles_of(blending, cells_union(stmt->facts->reads, stmt->facts->writes));
}

/* Its memory is now another parameter's too, so it can't be `restrict`. */
static void share_parameters(Blending *blending)
{
    const Study *study = blending->study;
    FOR_EACH (Function, function, study->rewritten)
        FOR_EACH (Var, parameter, function->parameters)
            parameter->type = type_unqualified(parameter->type);
    FOR_EACH (Pairing, pairing, blending->pairings) {
        const Var *value = list_at(study->copy->parameters, pairing->value);
        blending->is_possible &=
            !type_is_pointer(value->type) ||
            (studied_object(study, pairing->value) && studied_object(study, pairing->derivative));
    }
}

/* ---- Tangents ---- */

typedef struct {
    Blending *blending;
    const Expr *target, *source;
    Role to, from;
} Transfer;

static void blend_leaf(Builder *at, const Path *path, const Type *leaf, void *context)
{
    const Transfer *transfer = context;
    Expr *target = path_apply(path, transfer->target);
    Expr *value =
        transfer->source->kind == EXPR_AGGREGATE ? expr_zero(leaf) : path_apply(path, transfer->source);
    if (!type_is_floating(leaf)) {
        transfer->blending->is_possible &= transfer->to != ROLE_DERIVATIVE || !type_is_data_pointer(leaf);
        if (transfer->to != ROLE_DERIVATIVE)
            emit_assign(at, target, value);
        return;
    }
    if (transfer->from == ROLE_VALUE)
        value = expr_blend(value, expr_zero(leaf));
    if (transfer->to != ROLE_ORDINARY)
        value = expr_op(OP_BLEND, target->type, transfer->to == ROLE_VALUE ? value : expr_copy(target),
                        transfer->to == ROLE_VALUE ? expr_copy(target) : value, NULL);
    emit_assign(at, target, value);
}

static void blend_load(Expr **slot, void *context)
{
    Blending *blending = context;
    if (!holds_reals(*slot) || role_of(blending, *slot) != ROLE_VALUE)
        return;
    if (type_is_floating((*slot)->type)) {
        *slot = expr_blend(*slot, expr_zero((*slot)->type));
        return;
    }
    Expr *copy = expr_var(emit_declare(blending->at, var_new("value", type_unqualified((*slot)->type)))->var);
    emit_leaves(blending->at, copy->type, type_is_scalar, blend_leaf,
                &(Transfer){blending, copy, *slot, ROLE_ORDINARY, ROLE_VALUE});
    *slot = copy;
}

static bool blend_statement(Builder *at, Stmt *stmt, void *context)
{
    Blending *blending = context;
    blending->at = at;
    /* A frozen call may take values. Any other would take their derivatives too. */
    unsigned allowed = stmt->facts->is_active ? ROLE_ORDINARY : ROLE_ORDINARY | ROLE_VALUE;
    blending->is_possible &= !(escaping_roles(blending, stmt) & ~allowed);
    /* An address that is stored might be used where these loads and stores can't be seen. */
    bool sees_all = list_length(blending->study->rewritten) ==
                    list_length(blending->study->activity->analysis->functions);
    if (!sees_all && stmt->kind == STMT_ASSIGN && type_is_pointer(stmt->target->type) && !stmt->target->value)
        blending->is_possible &= roles_of(blending, pointer_targets(stmt->value)) <= ROLE_ORDINARY;
    stmt_walk_reads(stmt, blend_load, blending);
    Role role = stmt->target ? role_of(blending, stmt->target) : ROLE_ORDINARY;
    if (role == ROLE_ORDINARY || stmt->kind != STMT_ASSIGN) {
        blending->is_possible &= role == ROLE_ORDINARY;
        return false;
    }
    blending->is_possible &= stmt->value->kind != EXPR_AGGREGATE || stmt->value->count == 0;
    emit_leaves(at, stmt->target->type, type_is_scalar, blend_leaf,
                &(Transfer){blending, stmt->target, stmt->value, role, ROLE_ORDINARY});
    return true;
}

bool blend_in_place(const Study *study, const List *pairings)
{
    Blending blending = {study, pairings, true};
    share_parameters(&blending);
    FOR_EACH (Function, function, study->rewritten)
        block_rewrite(function->body, blend_statement, &blending);
    return blending.is_possible;
}

/* ---- Adjoints ---- */

/* What an assignment adds to its target; NULL if it is of another form. */
static Expr *increment_of(const Stmt *stmt)
{
    const Expr *value = stmt->kind == STMT_ASSIGN ? expr_uncast(stmt->value) : NULL;
    if (!value || !(expr_is_op(value, OP_ADD) || expr_is_op(value, OP_SUB)))
        return NULL;
    if (expr_equal(expr_uncast(value->operands[0]), stmt->target))
        return value->op == OP_ADD ? value->operands[1]
                                   : expr_op(OP_NEG, value->type, value->operands[1], NULL, NULL);
    return value->op == OP_ADD && expr_equal(expr_uncast(value->operands[1]), stmt->target)
               ? value->operands[0]
               : NULL;
}

static void forbid_adjoint(Expr **slot, void *context)
{
    Blending *blending = context;
    blending->is_possible &= !holds_reals(*slot) || role_of(blending, *slot) != ROLE_DERIVATIVE;
}

static void check_accumulation(Blending *blending, Stmt *stmt)
{
    Role role = stmt->target ? role_of(blending, stmt->target) : ROLE_ORDINARY;
    Expr *increment = role == ROLE_DERIVATIVE ? increment_of(stmt) : NULL;
    blending->is_possible &= !(escaping_roles(blending, stmt) & ROLE_DERIVATIVE) &&
                             (role == ROLE_ORDINARY || (increment && !type_is_pointer(increment->type)));
    if (increment)
        expr_walk_reads(&increment, forbid_adjoint, blending);
    else
        stmt_walk_reads(stmt, forbid_adjoint, blending);
}

bool only_accumulates(const Study *study, const Pairing *pairing)
{
    Blending blending = {study, list_of((void *)pairing), true};
    FOR_EACH (Function, function, study->rewritten)
        FOR_EACH_STMT (stmt, function->body)
            check_accumulation(&blending, stmt);
    return blending.is_possible;
}

static bool sum_statement(Builder *at, Stmt *stmt, void *context)
{
    Blending *blending = context;
    if (is_rewritten(blending, stmt)) {
        stmt->value = expr_function(stmt_callee(stmt));
        list_add(stmt->arguments, expr_var(blending->sum));
    }
    if (!stmt->target || role_of(blending, stmt->target) != ROLE_DERIVATIVE)
        return false;
    Expr *increment = increment_of(stmt), *sum = expr_dereference(expr_var(blending->sum));
    if (type_is_floating(stmt->target->type))
        emit_assign(at, sum,
                    expr_binary(OP_ADD, expr_copy(sum),
                                expr_binary(OP_MUL, expr_blend(increment, expr_zero(increment->type)),
                                            stmt->target)));
    return true;
}

void sum_in_place(const Study *study, const List *pairings)
{
    Blending blending = {study, pairings, true};
    share_parameters(&blending);
    FOR_EACH (Function, function, study->rewritten)
        list_add(function->parameters, NEW(Var, "sum", type_pointer(&type_double), VAR_PARAMETER));
    FOR_EACH (Function, function, study->rewritten) {
        blending.sum = list_last(function->parameters);
        block_rewrite(function->body, sum_statement, &blending);
    }
}
