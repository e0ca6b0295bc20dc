/* Evaluates the scalars of an array statement before its loops. What one statement loads twice gets one
 * variable, so that the subscripts of `a(g%first:) = a(g%first:) + 1` are still seen to be equal. */
#include "front/fortran/translate/values/values.h"

/* Whether no store to an array can change it. */
static bool is_register(const Expr *expr)
{
    return expr->kind == EXPR_VAR && !expr->var->is_target && !(expr->type->qualifiers & QUALIFIER_VOLATILE);
}

static bool is_literal(const Expr *expr)
{
    if (expr_is_op(expr, OP_CONVERT) || expr_is_op(expr, OP_NEG))
        return is_literal(expr->operands[0]);
    if (expr_is_op(expr, OP_COMPLEX))
        return is_literal(expr->operands[0]) && is_literal(expr->operands[1]);
    return expr->kind == EXPR_INTEGER || expr->kind == EXPR_REAL;
}

static const char *name_for(const Expr *value)
{
    if (value->kind == EXPR_FIELD)
        return value->field->name;
    if (value->kind == EXPR_VAR)
        return value->var->name;
    return value->kind == EXPR_ELEMENT ? name_for(value->operands[0]) : "scalar";
}

/* Notes the variables that the statement assigns. False if it may change the value. */
static bool keeps_value(Stmt *outer, const Expr *value, List *assigned)
{
    FOR_EACH_STMT (stmt, list_of(outer)) {
        if (stmt->kind == STMT_CALL && stmt_allocation(stmt).kind != ALLOCATION_NEW)
            return false;
        if (stmt->kind == STMT_LABEL)
            return false;
        if (!stmt->target || (type_is_floating(stmt->target->type) && !type_is_floating(value->type)))
            continue;
        if (!is_register(stmt->target) || expr_mentions(value, stmt->target->var))
            return false;
        list_add(assigned, stmt->target->var);
    }
    return true;
}

/* A variable that the current statement has already loaded with this value; NULL if there is none. */
static Var *earlier_load(const Translator *t, const Expr *value)
{
    enum { FARTHEST = 64 };
    List *assigned = list_new();
    FOR_EACH_REVERSED (Stmt, stmt, t->at.block) {
        if (stmt->span.line != t->at.span.line || stmt->span.column != t->at.span.column ||
            list_length(t->at.block) - stmt_index > FARTHEST)
            break;
        const Stmt *before = list_at(t->at.block, stmt_index - 1);
        if (stmt->kind == STMT_ASSIGN && is_register(stmt->target) && before &&
            before->kind == STMT_DECLARE && before->var == stmt->target->var &&
            !list_has(assigned, before->var) && expr_equal(stmt->value, value))
            return before->var;
        if (!keeps_value(stmt, value, assigned))
            break;
    }
    return NULL;
}

static Expr *loaded(Translator *t, Expr *value)
{
    Var *earlier = type_is_integral(value->type) ? earlier_load(t, value) : NULL;
    return expr_var(earlier ? earlier : emit_let(&t->at, name_for(value), value));
}

Expr *hoisted(Translator *t, Expr *value)
{
    return is_literal(value) || is_register(value) ? value : loaded(t, value);
}

Expr *reusable(Translator *t, Expr *value)
{
    enum { LARGEST_REPEATED = 24 };
    bool is_cheap = is_literal(value) || (expr_is_place(value) && expr_size(value) <= LARGEST_REPEATED);
    return is_cheap ? value : expr_var(emit_let(&t->at, "operand", value));
}

typedef struct {
    Translator *t;
    bool is_lasting;
    bool has_pointers;
} Fixing;

static void fix_integer(const Fixing *fixing, Expr **slot);

static void fix_place(const Fixing *fixing, Expr **slot)
{
    Expr *place = *slot;
    bool may_be_moved = fixing->has_pointers && expr_is_place(place) && type_is_pointer(place->type) &&
                        !type_is_owner(place->type) &&
                        !(place->kind == EXPR_VAR && place->var->kind == VAR_PARAMETER);
    if (may_be_moved) {
        *slot = expr_var(emit_let(&fixing->t->at, name_for(place), place));
        return;
    }
    for (int i = 0; i < place->count; i++)
        (i == 0 ? fix_place : fix_integer)(fixing, &place->operands[i]);
}

static void fix_integer(const Fixing *fixing, Expr **slot)
{
    Expr *expr = *slot;
    bool is_bound = expr_is_op(expr, OP_LOWER) || expr_is_op(expr, OP_UPPER) || expr_is_op(expr, OP_EXTENT);
    bool is_arithmetic = expr_is_op(expr, OP_ADD) || expr_is_op(expr, OP_SUB) || expr_is_op(expr, OP_MUL) ||
                         expr_is_op(expr, OP_NEG) || expr_is_op(expr, OP_DIV) || expr_is_tuple(expr) ||
                         (expr_is_op(expr, OP_CONVERT) && expr->operands[0]->type->kind == TYPE_INTEGER);
    if (is_bound) {
        fix_place(fixing, &expr->operands[0]);
    } else if (expr_is_op(expr, OP_OFFSET)) {
        /* Its extent is that of a Storage, which never changes. */
        fix_integer(fixing, &expr->operands[0]);
        fix_integer(fixing, &expr->operands[2]);
    } else if (is_arithmetic) {
        for (int i = 0; i < expr->count; i++)
            fix_integer(fixing, &expr->operands[i]);
    } else if (expr->kind == EXPR_INTEGER || expr->kind == EXPR_SIZEOF) {
        return;
    } else {
        *slot = fixing->is_lasting ? loaded(fixing->t, expr) : hoisted(fixing->t, expr);
    }
}

static Expr *fixed(const Fixing *fixing, Expr *expr, bool is_place)
{
    if (expr)
        (is_place ? fix_place : fix_integer)(fixing, &expr);
    return expr;
}

Expr *steadied(Translator *t, Expr *integer)
{
    return fixed(&(Fixing){t, false, false}, integer, false);
}

Expr *steadied_place(Translator *t, Expr *place)
{
    return fixed(&(Fixing){t, false, false}, place, true);
}

Expr *pinned(Translator *t, const Expr *integer, bool has_pointers)
{
    return fixed(&(Fixing){t, true, has_pointers}, expr_copy(integer), false);
}

Expr *pinned_place(Translator *t, const Expr *place, bool has_pointers)
{
    return fixed(&(Fixing){t, true, has_pointers}, expr_copy(place), true);
}
