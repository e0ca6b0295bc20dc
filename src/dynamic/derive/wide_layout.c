/* Small expressions that know where the directions are. */
#include "dynamic/derive/wide.h"

Expr *directions_of(const Deriver *deriver)
{
    return expr_var(deriver->directions);
}

bool kind_is_dense(const Kind *kind)
{
    return kind_is_array(kind) && kind->is_full;
}

bool kind_is_container(const Kind *kind)
{
    return kind->class >= CLASS_CELL;
}

bool kind_is_not_blank(const Kind *kind)
{
    const Shape *shape = &kind->shape;
    return !kind->may_be_unset && !kind->may_be_empty &&
           (amount_at_most(amount_of(1), shape_along(shape, 0)) ||
            amount_at_most(amount_of(1), shape_along(shape, 1)));
}

Expr *with_directions(const Deriver *deriver, const List *extents)
{
    List *all = list_of(directions_of(deriver));
    list_add_all(all, extents);
    return expr_named(OP_APPLY, "horzcat", all);
}

/* The arguments by which zeros or reshape make `leading` arrays like the value. */
static List *extents_after(Expr *leading, const Expr *value)
{
    const Shape *shape = &expr_kind(value)->shape;
    if (!shape_is_constant(shape))
        return list_of(APPLY("horzcat", leading, APPLY("size", expr_copy(value))));
    List *extents = list_of(leading);
    for (int i = 0; i < (shape_is_column(shape) ? 1 : shape->rank); i++)
        list_add(extents, expr_constant(shape->extents[i].offset));
    return extents;
}

Expr *wide_zeros(const Deriver *deriver, const Expr *value)
{
    const Kind *kind = expr_kind(value);
    if (kind_is_dense(kind) || (kind_is_array(kind) && kind_is_scalar(kind)))
        return expr_named(OP_APPLY, "zeros", extents_after(directions_of(deriver), value));
    return APPLY("adjoin_wide_zeros", expr_copy(value), directions_of(deriver));
}

Expr *held_zeros(const Deriver *deriver, const Expr *value)
{
    const Kind *kind = expr_kind(value);
    return kind_is_array(kind) && shape_is(&kind->shape, 0, 0) ? expr_blank() : wide_zeros(deriver, value);
}

static Expr *reshaped_after(Expr *array, Expr *leading, const Expr *value)
{
    const Shape *shape = &expr_kind(value)->shape;
    List *arguments = list_of(array);
    list_add_all(arguments, shape_is_column(shape) ? LIST(leading, expr_blank())
                            : shape_is_row(shape)  ? LIST(leading, expr_constant(1), expr_blank())
                                                   : extents_after(leading, value));
    return expr_named(OP_APPLY, "reshape", arguments);
}

Expr *shaped_for(const Deriver *deriver, Expr *wide, const Expr *value)
{
    return reshaped_after(wide, directions_of(deriver), value);
}

Expr *lifted(const Expr *value)
{
    const Kind *kind = expr_kind(value);
    Expr *full =
        kind->is_full || expr_has_literal(value) ? expr_copy(value) : APPLY("full", expr_copy(value));
    if (kind_is_scalar(kind) || value->kind == EXPR_REAL)
        return full;
    return shape_is_column(&kind->shape) ? APPLY("transpose", full)
                                         : reshaped_after(full, expr_constant(1), value);
}

Expr *named(Builder *at, const char *name, Expr *expr)
{
    if (expr->kind == EXPR_VAR)
        return expr;
    Var *var = var_new(name, &type_dynamic);
    emit_assign(at, expr_var(var), expr);
    return expr_var(var);
}

Expr *folded(Builder *at, Expr *wide)
{
    return expr_link(OP_INDEX, named(at, "d", wide),
                     LIST(expr_node(OP_WHOLE, NULL), expr_node(OP_WHOLE, NULL)));
}

Expr *both(Expr *first, Expr *second)
{
    return first && second ? expr_node(OP_AND, LIST(first, second)) : first ? first : second;
}
