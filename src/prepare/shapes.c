/* Follows what is known of each local described pointer, and uses it in its place: an element of a section
 * becomes an element of the array, and an assignment that keeps an allocatable's shape loses its test. The
 * analyses then see plain arrays and bounds. */
#include "analysis/coverage.h"
#include "ir/allocation.h"
#include "ir/views.h"
#include "prepare/prepare.h"

typedef struct {
    Map *assignments; /* variable to the statements that assign it */
    Map *ends;        /* block to the number of the last statement within it */
    /* Variable to what it holds: null, a view, a view of null if only the shape is known, or a size. */
    Map *known;
} Following;

static int number_block(const Following *following, const Block *block, int number)
{
    FOR_EACH (Stmt, stmt, block) {
        stmt->number = ++number;
        if (stmt_assigned(stmt))
            list_add(map_list(following->assignments, stmt_assigned(stmt)), stmt);
        number = number_block(following, stmt->other, number_block(following, stmt->body, number));
    }
    if (block)
        map_put(following->ends, block, GINT_TO_POINTER(number));
    return number;
}

/* From a statement to the end of its block. */
typedef struct {
    const Following *following;
    int first, last;
    bool is_fixed;
} Stretch;

static void check_fixed(Expr **slot, void *context)
{
    Stretch *stretch = context;
    const Expr *place = *slot;
    stretch->is_fixed &= place->value || is_hoistable_size(place);
    FOR_EACH (Stmt, stmt, place->value ? (List *)map_get(stretch->following->assignments, place->var) : NULL)
        stretch->is_fixed &= stmt->number < stretch->first || stmt->number > stretch->last;
}

static bool stays_fixed(Stretch stretch, Expr *expr)
{
    stretch.is_fixed = true;
    expr_walk_reads(&expr, check_fixed, &stretch);
    return stretch.is_fixed;
}

/* Gives each integer that may change a variable of its own. False if a pointer may change. */
static bool pin(Builder *at, Stretch stretch, Expr **slot)
{
    if (stays_fixed(stretch, *slot))
        return true;
    if ((*slot)->type->kind == TYPE_INTEGER && !expr_is_tuple(*slot)) {
        *slot = expr_var(emit_let(at, "bound", *slot));
        (*slot)->value = SCRATCH(Value, VALUE_ENTRY, (*slot)->var);
        return true;
    }
    bool is_pinned = expr_is_reshaping(*slot) || expr_is_tuple(*slot);
    for (int i = 0; is_pinned && i < (*slot)->count; i++)
        is_pinned = pin(at, stretch, &expr_own(slot)->operands[i]);
    return is_pinned;
}

static bool has_address(const Expr *known)
{
    return expr_is_reshaping(known) ? has_address(known->operands[0]) : known->kind != EXPR_INTEGER;
}

static bool is_never_null(const Expr *known)
{
    return expr_is_reshaping(known) && (!has_address(known) || known->operands[0]->kind == EXPR_ADDRESS ||
                                        is_never_null(known->operands[0]));
}

static bool are_same_size(const Expr *a, const Expr *b)
{
    const Expr *counts[] = {clamped_count(a), clamped_count(b)};
    return counts[0] && counts[1] && polynomial_equal(polynomial_of(counts[0]), polynomial_of(counts[1])) &&
           !polynomial_is_unsteady(polynomial_of(counts[0]));
}

/* 1 or 0 if it is known to be true or false, else -1. */
static int truth(const Following *following, const Expr *condition)
{
    if (condition->kind != EXPR_OP)
        return -1;
    Expr *const *operands = condition->operands;
    if (condition->op == OP_AND || condition->op == OP_OR) {
        int first = truth(following, operands[0]);
        return first == (condition->op == OP_AND) ? truth(following, operands[1]) : first;
    }
    if (condition->op != OP_EQ && condition->op != OP_NE)
        return -1;
    const Expr *known = operands[0]->kind == EXPR_VAR ? map_get(following->known, operands[0]->var) : NULL;
    if (known && type_is_pointer(known->type) && operands[1]->kind == EXPR_INTEGER &&
        (known->kind == EXPR_INTEGER || is_never_null(known)))
        return (known->kind == EXPR_INTEGER) == (condition->op == OP_EQ);
    return are_same_size(operands[0], operands[1]) ? condition->op == OP_EQ : -1;
}

static void use_known(Expr **slot, void *context)
{
    const Following *following = context;
    Expr *node = *slot;
    const Expr *own = node->kind == EXPR_VAR ? map_get(following->known, node->var) : NULL;
    if (own && !type_is_pointer(own->type)) {
        *slot = expr_copy(own);
        return;
    }
    const Expr *array = node->count ? node->operands[0] : NULL;
    const Expr *known = array && array->kind == EXPR_VAR ? map_get(following->known, array->var) : NULL;
    bool is_bound = expr_is_op(node, OP_LOWER) || expr_is_op(node, OP_UPPER) || expr_is_op(node, OP_EXTENT);
    if (known && expr_is_reshaping(known) &&
        (is_bound || (has_address(known) && (node->kind == EXPR_ELEMENT || expr_is_reshaping(node)))))
        expr_own(slot)->operands[0] = expr_copy(known);
    *slot = through_views(*slot);
}

static void forget(const Following *following, const Stmt *construct)
{
    const List *assigned = assigned_variables(construct);
    FOR_EACH (Var, var, assigned)
        map_remove(following->known, var);
}

/* Forgets what the statements of a loop that may run assign. Returns whether that was anything. */
static bool forget_changing(const Following *following, const Block *block)
{
    bool has_forgotten = false;
    FOR_EACH (Stmt, stmt, block) {
        Expr *condition = stmt->kind == STMT_IF ? expr_copy(stmt->value) : NULL;
        expr_walk(&condition, use_known, (void *)following);
        if (stmt_assigned(stmt) && map_has(following->known, stmt_assigned(stmt))) {
            map_remove(following->known, stmt_assigned(stmt));
            has_forgotten = true;
        }
        if (!condition || truth(following, condition) != 0)
            has_forgotten |= forget_changing(following, stmt->body);
        has_forgotten |= forget_changing(following, stmt->other);
    }
    return has_forgotten;
}

static void learn(Builder *at, Stretch stretch, Stmt *stmt)
{
    Var *var = stmt->target->var;
    const Type *type = var->type;
    Expr *known = NULL;
    if (stmt->kind == STMT_CALL && type->rank && stmt_allocation(stmt).kind == ALLOCATION_NEW) {
        Expr **bounds = (Expr **)stmt->arguments->pdata + 1;
        for (int i = 0; i < 2 * type->rank; i++)
            pin(at, stretch, &bounds[i]);
        known = expr_allocated_view(expr_zero(type_pointer(type->element)), bounds, type->rank);
    } else if (stmt->kind == STMT_ASSIGN && type->rank) {
        bool is_known =
            stmt->value->kind == EXPR_INTEGER ||
            (expr_is_reshaping(stmt->value) && has_address(stmt->value) && pin(at, stretch, &stmt->value));
        known = is_known ? stmt->value : NULL;
    } else if (stmt->kind == STMT_ASSIGN && !var->span.line && clamped_count(stmt->value) &&
               list_length(map_get(stretch.following->assignments, var)) == 1) {
        known = stays_fixed(stretch, stmt->value) ? stmt->value : NULL;
    }
    map_remove(stretch.following->known, var);
    if (known && !type->is_polymorphic)
        map_put(stretch.following->known, var, known);
}

static void follow_block(const Following *following, Block *block);

static void follow_statements(const Following *following, const Block *block, Builder *at, int last)
{
    FOR_EACH (Stmt, stmt, block) {
        while (stmt_is_loop(stmt) && map_size(following->known) &&
               (forget_changing(following, stmt->body) || forget_changing(following, stmt->other)))
            continue;
        stmt_walk(stmt, use_known, (void *)following);
        int decided = stmt->kind == STMT_IF ? truth(following, stmt->value) : -1;
        if (decided >= 0) {
            follow_statements(following, decided ? stmt->body : stmt->other, at, last);
            continue;
        }
        at->span = stmt->span;
        if (stmt_assigned(stmt) && stmt->target->value)
            learn(at, (Stretch){following, stmt->number, last}, stmt);
        for (int part = 0; stmt->body && part < 2; part++) {
            follow_block(following, part ? stmt->other : stmt->body);
            if (map_size(following->known))
                forget(following, &(Stmt){STMT_BLOCK, .body = part ? stmt->other : stmt->body});
        }
        list_add(at->block, stmt);
    }
}

static void follow_block(const Following *following, Block *block)
{
    if (!list_length(block))
        return;
    Builder at = {list_new()};
    follow_statements(following, block, &at, map_count(following->ends, block, 0));
    list_replace(block, at.block);
}

void follow_shapes(Function *function)
{
    Following following = {map_new(), map_new(), map_new()};
    values_build(function);
    number_block(&following, function->body, 0);
    follow_block(&following, function->body);
}
