/* Intrinsics that ask about an argument without reading its value. */
#include "front/fortran/translate/values/values.h"

Expr *value_or(Translator *t, const Node *node, Expr *otherwise)
{
    if (!node_is_given(node))
        return otherwise;
    Expr *presence = presence_of(t, node), *value = translate_scalar(t, node);
    return presence ? expr_select(is_not_null(presence), value, otherwise) : value;
}

Expr *dimension_argument(Translator *t, const Node *node)
{
    return index_plus(steadied(t, value_or(t, node, index_constant(1))), -1);
}

/* An empty dimension has the bounds 1 and 0, which a described pointer knows by itself. */
static Expr *bound_of(const Array *array, int dimension, Op op)
{
    if (op == OP_EXTENT)
        return array_extent(array, dimension);
    Expr *lower = array_lower(array, dimension), *extent = array->extent[dimension];
    if (!extent)
        return lower;
    if (expr_is_number(lower, 1) || expr_is_op(lower, OP_LOWER))
        return op == OP_LOWER ? lower : index_plus(index_add(lower, array_extent(array, dimension)), -1);
    Expr *result = expr_select(index_compare(OP_GT, extent, index_constant(0)),
                               op == OP_LOWER ? lower : index_plus(index_add(lower, extent), -1),
                               index_constant(op == OP_LOWER));
    result->is_eager = expr_is_op(result, OP_SELECT);
    return result;
}

static Array *bounds_of(Translator *t, const Node *node, Op op)
{
    const Array *array = translate_value(t, argument_at(node, 0), NULL);
    const Type *type = element_type(t, node->type);
    List *bounds = list_new();
    for (int d = 0; d < array->rank; d++)
        list_add(bounds, expr_convert(type, bound_of(array, d, op)));
    if (node->rank) {
        /* An assignment may reallocate the array before it reads these. */
        FOR_EACH (Expr, bound, bounds)
            bounds->pdata[bound_index] = hoisted(t, bound);
        return listed_array(node->type, bounds);
    }
    if (!argument_at(node, 1))
        return scalar_array(node->type, expr_convert(type, array_size(array)));
    const Expr *dimension = dimension_argument(t, argument_at(node, 1));
    return scalar_array(node->type, index_choice(dimension, (Expr **)bounds->pdata, array->rank));
}

static Expr *is_associated(Translator *t, const Node *node)
{
    const Node *target = argument_at(node, 1);
    Expr *pointer = translate_holder(t, argument_at(node, 0));
    if (!target)
        return is_not_null(pointer);
    Expr *other = translate_target(t, target, type_unqualified(pointer->type));
    return join_conditions(OP_AND, is_not_null(pointer), expr_binary(OP_EQ, pointer, other));
}

static Expr *is_contiguous(Translator *t, const Node *array)
{
    Expr *described = describe_in_place(translate_array(t, array));
    return described ? expr_is_contiguous(described) : index_constant(0);
}

static Expr *model_number(Translator *t, const Node *node)
{
    const Type *type = element_type(t, node->type);
    if (node_is_intrinsic(node, "huge"))
        return greatest_number(type);
    return expr_number(type,
                       node_is_intrinsic(node, "tiny") ? real_model(type).tiny : real_model(type).epsilon);
}

static Expr *scalar_inquiry(Translator *t, const Node *node)
{
    const Node *subject = argument_at(node, 0);
    if (node_is_intrinsic(node, "present")) {
        const Expr *presence = presence_of(t, subject);
        return presence ? is_not_null(presence) : index_constant(1);
    }
    if (node_is_intrinsic(node, "allocated"))
        return is_not_null(translate_holder(t, subject ? subject : argument_at(node, 1)));
    if (node_is_intrinsic(node, "associated"))
        return is_associated(t, node);
    if (node_is_intrinsic(node, "is_contiguous"))
        return is_contiguous(t, subject);
    if (node_is_intrinsic(node, "huge") || node_is_intrinsic(node, "tiny") ||
        node_is_intrinsic(node, "epsilon"))
        return model_number(t, node);
    bool is_same = node_is_intrinsic(node, "same_type_as");
    if ((is_same || node_is_intrinsic(node, "extends_type_of")) && subject->type->class == DATA_DERIVED &&
        argument_at(node, 1)->type->class == DATA_DERIVED)
        return compare_types(t, is_same ? OP_IS_TYPE : OP_EXTENDS, translate_array(t, subject),
                             translate_array(t, argument_at(node, 1)));
    return NULL;
}

Array *translate_inquiry(Translator *t, const Node *intrinsic)
{
    if (node_is_intrinsic(intrinsic, "size") || node_is_intrinsic(intrinsic, "shape"))
        return bounds_of(t, intrinsic, OP_EXTENT);
    if (node_is_intrinsic(intrinsic, "lbound") || node_is_intrinsic(intrinsic, "ubound"))
        return bounds_of(t, intrinsic, node_is_intrinsic(intrinsic, "lbound") ? OP_LOWER : OP_UPPER);
    Expr *value = scalar_inquiry(t, intrinsic);
    return value ? scalar_array(intrinsic->type, value) : NULL;
}
