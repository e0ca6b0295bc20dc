/* Intrinsics that move elements about: TRANSPOSE, SPREAD, RESHAPE, the shifts, PACK, UNPACK, and a TRANSFER
 * between real and complex numbers. */
#include "front/fortran/translate/values/values.h"

typedef struct {
    const Array *source;
    Expr *dimension;
    const Array *shift;
    const Array *filler; /* a boundary or a pad; may be NULL */
    List *order;         /* of Expr: the dimensions of a RESHAPE's result from the fastest, counting from 0 */
} Rearrangement;

static Array *rearranged(const Node *node, ElementRecipe *recipe, Rearrangement *how)
{
    Array *result = new_array(node->type, node->rank, recipe, how);
    add_operand(result, how->source, false);
    add_operand(result, how->shift, false);
    add_operand(result, how->filler, false);
    return result;
}

static Expr *transposed_element(Translator *t, const Array *array, const Position *position)
{
    const Rearrangement *how = array->detail;
    return element_at(t, how->source, &(Position){{position->at[1], position->at[0]}});
}

static Array *transpose(Translator *t, const Node *node)
{
    const Array *source = translate_array(t, argument_at(node, 0));
    Array *result = rearranged(node, transposed_element, NEW(Rearrangement, source));
    copy_dimension(result, 0, source, 1);
    copy_dimension(result, 1, source, 0);
    result->is_transposed = !source->is_transposed;
    return result;
}

static Expr *spread_element(Translator *t, const Array *array, const Position *position)
{
    const Rearrangement *how = array->detail;
    Position within = position_without(position, array->rank, how->dimension);
    return element_at(t, how->source, &within);
}

static Array *spread(Translator *t, const Node *node)
{
    const Array *source = cheapened(t, translate_array(t, argument_at(node, 0)));
    Rearrangement *how = NEW(Rearrangement, source, dimension_argument(t, argument_at(node, 1)));
    Array *result = rearranged(node, spread_element, how);
    Position extents = {0};
    for (int d = 0; d < source->rank; d++)
        extents.at[d] = source->extent[d];
    extents = position_with(&extents, node->rank, how->dimension,
                            steadied(t, translate_integer(t, argument_at(node, 2))));
    for (int d = 0; d < node->rank; d++)
        result->extent[d] = extents.at[d];
    return result;
}

/* ---- Shifts ---- */

static Expr *length_along(const Rearrangement *how)
{
    return index_choice(how->dimension, how->source->extent, how->source->rank);
}

static Expr *element_along(Translator *t, const Rearrangement *how, const Position *others, const Expr *index)
{
    Position from = position_with(others, how->source->rank, how->dimension, index);
    return element_at(t, how->source, &from);
}

static Expr *shifted_index(Translator *t, const Rearrangement *how, const Position *position,
                           const Position *others)
{
    return index_add(index_choice(how->dimension, position->at, how->source->rank),
                     element_at(t, how->shift, others));
}

/* The amount of a shift that is one constant, else NULL. */
static const Expr *constant_shift(const Rearrangement *how)
{
    const Expr *amount =
        !how->shift->rank && how->shift->section ? how->shift->section->storage->place : NULL;
    return amount && amount->kind == EXPR_INTEGER ? amount : NULL;
}

/* Whether the shift stays inside the array at this position. */
static bool is_clear(const Array *array, const Position *position)
{
    return position->is_interior && (array->low_margin || array->high_margin);
}

static Expr *eager_choice(Expr *condition, Expr *chosen, Expr *otherwise)
{
    Expr *choice = expr_select(condition, chosen, otherwise);
    choice->is_eager = expr_is_op(choice, OP_SELECT);
    return choice;
}

static Expr *circular_element(Translator *t, const Array *array, const Position *position)
{
    const Rearrangement *how = array->detail;
    Position others = position_without(position, array->rank, how->dimension);
    Expr *index = shifted_index(t, how, position, &others), *length = length_along(how);
    const Expr *amount = constant_shift(how);
    if (is_clear(array, position))
        return element_along(t, how, &others, index);
    /* Where it can wrap only once, there is no need to divide. */
    if (!amount || ABS(amount->integer) > (length->kind == EXPR_INTEGER ? length->integer : 1))
        index = modulo_of(t, index, length);
    else if (amount->integer >= 0)
        index = eager_choice(index_compare(OP_LT, index, length), index, index_subtract(index, length));
    else
        index = eager_choice(index_compare(OP_GE, index, index_constant(0)), index, index_add(index, length));
    if (how->source->is_costly)
        index = expr_var(emit_let(&t->at, "wrapped", index));
    return element_along(t, how, &others, index);
}

static Expr *filler_element(Translator *t, const Array *array, const Position *others)
{
    const Array *filler = ((const Rearrangement *)array->detail)->filler;
    if (filler && !filler->presence)
        return element_at(t, filler, others);
    Expr *zero = expr_zero(element_type(t, array->type));
    return filler ? expr_select(is_not_null(filler->presence), element_at(t, filler, others), zero) : zero;
}

static Expr *end_off_element(Translator *t, const Array *array, const Position *position)
{
    const Rearrangement *how = array->detail;
    Position others = position_without(position, array->rank, how->dimension);
    const Expr *index = shifted_index(t, how, position, &others), *amount = constant_shift(how);
    if (is_clear(array, position))
        return element_along(t, how, &others, index);
    Expr *is_inside = !amount || amount->integer < 0 ? index_compare(OP_GE, index, index_constant(0)) : NULL;
    if (!amount || amount->integer >= 0)
        is_inside = join_conditions(OP_AND, is_inside, index_compare(OP_LT, index, length_along(how)));
    Nest outer = enter_aside(t);
    Deferred inner = leave_aside(t, outer, element_along(t, how, &others, index));
    outer = enter_aside(t);
    return choose(t, array->type, is_inside, inner, leave_aside(t, outer, filler_element(t, array, &others)));
}

static Array *shift(Translator *t, const Node *node, bool is_circular)
{
    Rearrangement *how = NEW(Rearrangement, translate_array(t, argument_at(node, 0)));
    how->shift = translate_array(t, argument_at(node, 1));
    how->filler = is_circular ? NULL : translate_array(t, argument_at(node, 2));
    how->dimension = dimension_argument(t, argument_at(node, is_circular ? 2 : 3));
    Array *result = rearranged(node, is_circular ? circular_element : end_off_element, how);
    copy_shape(result, how->source);
    enum { WIDEST_MARGIN = 8 };
    const Expr *amount = expr_is_number(how->dimension, 0) ? constant_shift(how) : NULL;
    if (amount && ABS(amount->integer) <= WIDEST_MARGIN)
        *(amount->integer < 0 ? &result->low_margin : &result->high_margin) = (int)ABS(amount->integer);
    return result;
}

/* ---- RESHAPE ---- */

Expr *linear_index(const Array *array, const Position *position)
{
    Expr *index = index_constant(0);
    for (int d = array->rank - 1; d >= 0; d--)
        index = index_add(position->at[d],
                          d == array->rank - 1 ? index : index_multiply(array->extent[d], index));
    return index;
}

Array *vector_shape(const DataType *type, Expr *extent)
{
    Array *shape = new_array(type, 1, NULL, NULL);
    shape->extent[0] = extent;
    return shape;
}

void emit_flat_copy(Translator *t, const Array *vector, const Expr *first, const Array *source)
{
    Position position = {0};
    Nest outer = enter_elements(t, source, 0, &position);
    Expr *value = element_at(t, source, &position);
    emit_copy(t, vector->type, vector_element(t, vector, index_add(linear_index(source, &position), first)),
              value, COPY_CLONE);
    leave(t, outer);
}

static Array *flattened(Translator *t, Array *array, Offer *offer)
{
    if (!array || array->rank == 1)
        return array;
    Array *vector = result_like(t, offer, "elements", vector_shape(array->type, array_size(array)));
    emit_flat_copy(t, vector, index_constant(0), array);
    return vector;
}

static Expr *reshaped_element(Translator *t, const Array *array, const Position *position)
{
    const Rearrangement *how = array->detail;
    Array ordered = {.rank = array->rank};
    Position within = {0};
    FOR_EACH (Expr, dimension, how->order) {
        ordered.extent[dimension_index] = index_choice(dimension, array->extent, array->rank);
        within.at[dimension_index] = index_choice(dimension, position->at, array->rank);
    }
    const Expr *index = linear_index(&ordered, &within);
    if (!how->filler)
        return vector_element(t, how->source, index);
    const Expr *size = array_size(how->source);
    Nest outer = enter_aside(t);
    Deferred own = leave_aside(t, outer, vector_element(t, how->source, index));
    outer = enter_aside(t);
    const Expr *in_pad = expr_binary(OP_REM, index_subtract(index, size), array_size(how->filler));
    Deferred pad = leave_aside(t, outer, vector_element(t, how->filler, in_pad));
    return choose(t, array->type, index_compare(OP_LT, index, size), own, pad);
}

Array *refolded(const Array *vector, const Array *shape)
{
    Rearrangement *how = NEW(Rearrangement, vector, .order = list_new());
    Array *result = new_array(vector->type, shape->rank, reshaped_element, how);
    for (int d = 0; d < shape->rank; d++)
        list_add(how->order, index_constant(d));
    copy_shape(result, shape);
    add_operand(result, vector, false);
    return result;
}

static bool has_size(const Array *array, const Expr *size)
{
    Expr *product = index_constant(1);
    for (int d = 0; d < array->rank; d++)
        product = array->extent[d] && product ? index_multiply(product, array->extent[d]) : NULL;
    long long distance;
    return (product && index_distance(product, size, &distance) && !distance) ||
           (index_distance(array_size(array), size, &distance) && !distance);
}

static Array *reshape(Translator *t, const Node *node, Offer *offer)
{
    Array *source = translate_array(t, argument_at(node, 0));
    const List *extents = vector_values(t, argument_at(node, 1), node->rank);
    if (node->rank == 1 && has_size(source, list_at(extents, 0)) && source->rank > 1)
        return flattened(t, source, offer);
    Rearrangement *how = NEW(Rearrangement, flattened(t, source, NULL), .order = list_new());
    how->filler = flattened(t, translate_array(t, argument_at(node, 2)), NULL);
    const List *order = argument_at(node, 3) ? vector_values(t, argument_at(node, 3), node->rank) : NULL;
    Array *result = rearranged(node, reshaped_element, how);
    for (int d = 0; d < node->rank; d++) {
        list_add(how->order, order ? index_plus(list_at(order, d), -1) : index_constant(d));
        result->extent[d] = list_at(extents, d);
    }
    return result;
}

/* ---- PACK and UNPACK ---- */

void advance_cursor(Translator *t, Var *cursor, const Expr *step)
{
    emit_assign(&t->at, expr_var(cursor), index_add(expr_var(cursor), step));
}

Var *new_cursor(Translator *t, const char *name)
{
    return emit_let(&t->at, name, expr_zero(&type_offset));
}

/* Counts the elements that pass the mask, and gathers them if there is a `vector` for them. */
static Var *gather(Translator *t, const Array *source, const Array *mask, const Array *vector)
{
    Var *cursor = new_cursor(t, vector ? "next" : "tally");
    Position position = {0};
    Nest loops = enter_elements(t, source, 0, &position);
    Nest masked = enter_if(t, element_at(t, mask, &position));
    if (vector)
        emit_copy(t, vector->type, vector_element(t, vector, expr_var(cursor)),
                  element_at(t, source, &position), COPY_CLONE);
    advance_cursor(t, cursor, index_constant(1));
    leave(t, masked);
    leave(t, loops);
    return cursor;
}

static Array *pack(Translator *t, const Node *node, Offer *offer)
{
    const Array *source = translate_array(t, argument_at(node, 0));
    Array *mask = translate_array(t, argument_at(node, 1));
    const Array *rest = translate_array(t, argument_at(node, 2));
    if (rest && rest->presence)
        refuse(t, node->span, "test it with PRESENT, and call PACK with and without it",
               "the VECTOR of this PACK is an optional argument");
    mask = !rest && list_length(mask->calls) ? evaluated(t, mask, "mask") : mask;
    Expr *size = rest ? rest->extent[0] : expr_var(gather(t, source, mask, NULL));
    Array *result = result_like(t, offer, "packed", vector_shape(node->type, size));
    if (rest)
        emit_array_copy(t, result, rest, COPY_CLONE);
    gather(t, source, mask, result);
    return result;
}

static Array *unpack(Translator *t, const Node *node, Offer *offer)
{
    const Array *vector = translate_array(t, argument_at(node, 0));
    const Array *mask = translate_array(t, argument_at(node, 1));
    const Array *field = translate_array(t, argument_at(node, 2));
    Array *shape = new_array(node->type, mask->rank, NULL, NULL);
    copy_shape(shape, mask);
    Array *result = result_like(t, offer, "unpacked", shape);
    Var *cursor = new_cursor(t, "next");
    Position position = {0};
    Nest loops = enter_elements(t, result, 0, &position);
    const Stmt *branch = emit_if(&t->at, element_at(t, mask, &position));
    Nest side = enter(t, branch->body);
    emit_copy(t, node->type, element_at(t, result, &position), vector_element(t, vector, expr_var(cursor)),
              COPY_CLONE);
    advance_cursor(t, cursor, index_constant(1));
    leave(t, side);
    side = enter(t, branch->other);
    emit_copy(t, node->type, element_at(t, result, &position), element_at(t, field, &position), COPY_CLONE);
    leave(t, side);
    leave(t, loops);
    return result;
}

/* How many reals make one; 0 for a type that is not made of reals. */
static int reals_in(const DataType *type)
{
    return type->class == DATA_COMPLEX ? 2 : type->class == DATA_REAL;
}

/* What lies past the end of the source is undefined, so its last element serves. */
static Expr *transferred_real(Translator *t, const Array *vector, const Expr *index)
{
    bool is_complex = vector->type->class == DATA_COMPLEX;
    const Expr *at = is_complex ? expr_binary(OP_DIV, expr_copy(index), index_constant(2)) : index;
    Expr *element = vector_element(t, vector, index_extreme(OP_IMIN, at, index_plus(vector->extent[0], -1)));
    if (!is_complex)
        return element;
    const Type *part = type_unqualified(element->type->element);
    return expr_select(
        index_compare(OP_EQ, expr_binary(OP_REM, expr_copy(index), index_constant(2)), index_constant(0)),
        expr_op(OP_CREAL, part, expr_copy(element), NULL, NULL),
        expr_op(OP_CIMAG, part, element, NULL, NULL));
}

static Expr *transferred_element(Translator *t, const Array *array, const Position *position)
{
    const Rearrangement *how = array->detail;
    const Expr *first = index_multiply(position->at[0], index_constant(reals_in(array->type)));
    Expr *real = transferred_real(t, how->source, first);
    return array->type->class == DATA_REAL
               ? real
               : complex_of(element_type(t, array->type), real,
                            transferred_real(t, how->source, index_plus(first, 1)));
}

/* NULL if it would take the bits of a number apart. */
static Array *transfer(Translator *t, const Node *node)
{
    const DataType *from = argument_at(node, 0)->type, *to = node->type;
    if (!reals_in(from) || !reals_in(to) || from->kind != to->kind)
        return NULL;
    const Array *source = translate_value(t, argument_at(node, 0), NULL);
    Expr *count = source->rank ? steadied(t, array_size(source)) : index_constant(1);
    Array *vector = temporary_like(t, "transferred", from, vector_shape(from, count));
    emit_flat_copy(t, vector, index_constant(0), source);
    Array *result = rearranged(node, transferred_element, NEW(Rearrangement, vector));
    if (!node->rank)
        return scalar_array(to, transferred_element(t, result, &(Position){{index_constant(0)}}));
    Expr *reals = index_plus(index_multiply(count, index_constant(reals_in(from))), reals_in(to) - 1);
    result->extent[0] = argument_at(node, 2) ? steadied(t, translate_integer(t, argument_at(node, 2)))
                                             : expr_binary(OP_DIV, reals, index_constant(reals_in(to)));
    return result;
}

Array *translate_rearrangement(Translator *t, const Node *intrinsic, Offer *offer)
{
    if (!is_number(intrinsic->type) && intrinsic->type->class != DATA_DERIVED)
        return NULL;
    if (node_is_intrinsic(intrinsic, "transpose"))
        return transpose(t, intrinsic);
    if (node_is_intrinsic(intrinsic, "spread"))
        return spread(t, intrinsic);
    if (node_is_intrinsic(intrinsic, "cshift") || node_is_intrinsic(intrinsic, "eoshift"))
        return shift(t, intrinsic, node_is_intrinsic(intrinsic, "cshift"));
    if (node_is_intrinsic(intrinsic, "reshape"))
        return reshape(t, intrinsic, offer);
    if (node_is_intrinsic(intrinsic, "transfer"))
        return transfer(t, intrinsic);
    if (node_is_intrinsic(intrinsic, "pack"))
        return pack(t, intrinsic, offer);
    return node_is_intrinsic(intrinsic, "unpack") ? unpack(t, intrinsic, offer) : NULL;
}
