/* Array expressions: which recipe each gets, elemental operations, and temporaries. */
#include "front/fortran/translate/values/values.h"

Array *new_array(const DataType *type, int rank, ElementRecipe *recipe, void *detail)
{
    return SCRATCH(Array, .type = type, .rank = rank, .recipe = recipe, .detail = detail,
                   .readings = list_new(), .calls = list_new());
}

void copy_dimension(Array *to, int dimension, const Array *from, int from_dimension)
{
    to->extent[dimension] = from->extent[from_dimension];
    to->origin[dimension] = from->origin[from_dimension];
}

void copy_shape(Array *to, const Array *from)
{
    for (int d = 0; d < from->rank; d++)
        copy_dimension(to, d, from, d);
}

void add_operand(Array *array, const Array *operand, bool is_aligned)
{
    if (!operand)
        return;
    FOR_EACH (Reading, reading, operand->readings)
        list_add(array->readings, NEW(Reading, reading->array, reading->is_aligned && is_aligned));
    list_add_all(array->calls, operand->calls);
    array->is_costly |= operand->is_costly;
    array->low_margin = MAX(array->low_margin, is_aligned ? operand->low_margin : 0);
    array->high_margin = MAX(array->high_margin, is_aligned ? operand->high_margin : 0);
}

Array *scalar_array(const DataType *type, Expr *value)
{
    return whole_array(SCRATCH(Storage, .type = type, .place = value));
}

Expr *element_at(Translator *t, const Array *array, const Position *position)
{
    return array->recipe(t, array, position);
}

Expr *vector_element(Translator *t, const Array *vector, const Expr *index)
{
    return element_at(t, vector, &(Position){{expr_copy(index)}});
}

Expr *mask_at(Translator *t, const Array *mask, const Position *position)
{
    if (!mask)
        return NULL;
    Expr *is_absent = mask->presence ? expr_not(is_not_null(mask->presence)) : NULL;
    return join_conditions(OP_OR, is_absent, element_at(t, mask, position));
}

Expr *array_extent(const Array *array, int dimension)
{
    return index_clamped(array->extent[dimension] ? array->extent[dimension] : index_constant(0));
}

Expr *array_lower(const Array *array, int dimension)
{
    return array->lower[dimension] ? expr_copy(array->lower[dimension]) : index_constant(1);
}

Expr *array_size(const Array *array)
{
    Expr *size = index_constant(1);
    for (int d = 0; d < array->rank; d++)
        size = index_multiply(size, array_extent(array, d));
    return size;
}

void emit_for_elements(Translator *t, const Array *array, ElementEmitter *emitter, void *context)
{
    Position position = {0};
    Nest outer = enter_elements(t, array, 0, &position);
    emitter(t, element_at(t, array, &position), context);
    leave(t, outer);
}

/* ---- Temporaries ---- */

Array *temporary_like(Translator *t, const char *name, const DataType *type, const Array *like)
{
    if (type->is_polymorphic) {
        refuse(t, t->at.span, "assign it to a variable first, or use SELECT TYPE",
               "this polymorphic value would need a temporary");
        type = exact_type(type->derived);
    }
    List *extents = list_new();
    for (int d = 0; d < like->rank; d++)
        list_add(extents, like->extent[d] ? expr_copy(like->extent[d]) : index_constant(0));
    const Storage *storage = new_temporary(t, name, type, extents);
    Array *array = whole_array(storage);
    array->is_disposable = true;
    if (has_deep_copy(type)) {
        initialise_elements(t, array);
        Nest outer = enter_deferred(t);
        release_owners(t, array);
        leave(t, outer);
    }
    return array;
}

Array *result_like(Translator *t, Offer *offer, const char *name, const Array *like)
{
    bool fits = offer && offer->target->rank == like->rank && !has_deep_copy(like->type) &&
                !offer->target->type->is_polymorphic &&
                type_same(element_type(t, offer->target->type), element_type(t, like->type));
    if (!fits || may_read(offer->value, offer->target))
        return temporary_like(t, name, like->type, like);
    offer->is_taken = true;
    return assignment_target(t, offer->target, like);
}

Array *evaluated(Translator *t, const Array *array, const char *name)
{
    Array *copy = temporary_like(t, name, array->type, array);
    emit_array_copy(t, copy, array, array->is_disposable ? COPY_MOVE : COPY_CLONE);
    return copy;
}

Array *cheapened(Translator *t, Array *array)
{
    return array->is_costly ? evaluated(t, array, "values") : array;
}

List *vector_values(Translator *t, const Node *vector, int count)
{
    const Initial *initial = vector->kind == NODE_VARIABLE && vector->symbol->kind == SYMBOL_CONSTANT
                                 ? list_at(vector->symbol->initial, 0)
                                 : NULL;
    if (initial && initial->count == count && initial->value->kind == NODE_ARRAY)
        vector = initial->value;
    bool is_listed = vector->kind == NODE_ARRAY && list_length(vector->items) == count;
    FOR_EACH (Node, item, is_listed ? vector->items : NULL)
        is_listed &= item->kind != NODE_IMPLIED && !item->rank;
    const Array *array = is_listed ? NULL : translate_array(t, vector);
    List *values = list_new();
    for (int i = 0; i < count; i++)
        list_add(values, steadied(t, array ? vector_element(t, array, index_constant(i))
                                           : translate_scalar(t, list_at(vector->items, i))));
    return values;
}

/* ---- Elemental operations ---- */

static Expr *elemental_element(Translator *t, const Array *array, const Position *position)
{
    Operands operands = *(const Operands *)array->detail;
    operands.position = position;
    return apply_elemental(t, &operands);
}

/* How good a source of the result's extent it is: an absent argument has none, and a constant is best. */
static int extent_merit(const Array *operand, int dimension)
{
    const Expr *extent = operand->extent[dimension];
    return !extent || operand->presence ? 0 : extent->kind == EXPR_INTEGER ? 2 : 1;
}

Array *elemental_array(Translator *t, const Node *node)
{
    List *nodes = node_operands(node);
    Operands *operands = NEW(Operands, node, nodes, NEW_ARRAY(Array *, list_length(nodes) + 1));
    Array *result = new_array(node->type, 0, elemental_element, operands);
    const Array *best[MOST_DIMENSIONS] = {0};
    FOR_EACH (Node, item, nodes) {
        const Array *operand = operands->arrays[item_index] = translate_operand(t, item, NULL);
        add_operand(result, operand, true);
        for (int d = 0; operand && d < operand->rank; d++) {
            if (best[d] && extent_merit(operand, d) <= extent_merit(best[d], d))
                continue;
            best[d] = operand;
            copy_dimension(result, d, operand, d);
            result->rank = operand->rank;
        }
    }
    if (node->kind == NODE_CALL)
        list_add(result->calls, node);
    result->is_costly = true;
    result->is_disposable = node->kind == NODE_CALL;
    return result;
}

/* ---- Any expression ---- */

static Array *function_result(Translator *t, const Node *call)
{
    if (node_is_pointer(call))
        return designate(t, call);
    Array *result = whole_array(translate_call(t, call));
    memset((void *)result->lower, 0, sizeof result->lower);
    result->is_disposable = true;
    return result;
}

static Array *transformation(Translator *t, const Node *node, Offer *offer)
{
    Array *result = translate_inquiry(t, node);
    result = result ? result : translate_reduction(t, node, offer);
    result = result ? result : translate_product(t, node, offer);
    return result ? result : translate_rearrangement(t, node, offer);
}

Array *translate_value(Translator *t, const Node *node, Offer *offer)
{
    Array *result = translate_address(t, node);
    if (result)
        return result;
    if (node_is_elemental(node))
        result = node->rank ? elemental_array(t, node) : scalar_array(node->type, translate_scalar(t, node));
    else if (node->kind == NODE_CALL)
        result = function_result(t, node);
    else if (needs_text(node))
        result = NULL;
    else if (node->kind == NODE_ARRAY)
        result = translate_constructor(t, node, offer);
    else if (node->kind == NODE_STRUCTURE)
        result = translate_structure(t, node, offer);
    else if (node->kind == NODE_INTRINSIC)
        result = transformation(t, node, offer);
    else if (node_is_selection(node))
        result = designate(t, node);
    else if (node_is_literal(node))
        result = scalar_array(node->type, translate_scalar(t, node));
    return result ? result : whole_array(translate_text(t, node, NULL));
}

Array *translate_operand(Translator *t, const Node *node, Offer *offer)
{
    if (!node_is_given(node))
        return NULL;
    if (node->rank || !is_number(node->type) || presence_of(t, node))
        return translate_value(t, node, offer);
    return scalar_array(node->type, hoisted(t, translate_scalar(t, node)));
}

Array *translate_array(Translator *t, const Node *node)
{
    return translate_operand(t, node, NULL);
}
