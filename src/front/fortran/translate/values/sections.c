/* Designators: the places of scalars, and arrays of places. */
#include "front/fortran/translate/values/values.h"

/* An assumed shape has bounds of its own, while its pointer counts from 1. */
static Expr *storage_lower(const Storage *storage, int dimension)
{
    if (storage->lower[dimension])
        return expr_copy(storage->lower[dimension]);
    return storage->place ? index_constant(1) : expr_bound(OP_LOWER, expr_copy(storage->pointer), dimension);
}

static Expr *flat_offset(const Storage *storage, Expr *const *subscripts, int dimension)
{
    Expr *within = index_subtract(subscripts[dimension], storage_lower(storage, dimension));
    if (dimension == storage->rank - 1)
        return within;
    return expr_offset(within, expr_copy(storage->extent[dimension]),
                       flat_offset(storage, subscripts, dimension + 1));
}

Expr *storage_element(const Storage *storage, Expr *const *subscripts)
{
    if (!storage->rank)
        return storage_scalar(storage);
    if (storage->place) {
        Expr *offset = flat_offset(storage, subscripts, 0);
        return expr_element(expr_copy(storage->place),
                            storage->first ? index_add(offset, storage->first) : offset);
    }
    List *own = list_new();
    for (int d = 0; d < storage->rank; d++)
        list_add(own, storage->lower[d] ? index_plus(index_subtract(subscripts[d], storage->lower[d]), 1)
                                        : expr_copy(subscripts[d]));
    return expr_subscripted(expr_copy(storage->pointer), own);
}

Expr *storage_scalar(const Storage *storage)
{
    if (storage->place)
        return expr_copy(storage->place);
    const Type *pointer = storage->pointer->type;
    if (!type_is_data_pointer(pointer))
        return expr_copy(storage->pointer);
    return expr_dereference(
        expr_convert(type_described(pointer->element, 0, false), expr_copy(storage->pointer)));
}

static Expr *complex_part(Expr *complex, bool is_imaginary)
{
    return expr_op(is_imaginary ? OP_CIMAG : OP_CREAL, complex->type->element, complex, NULL, NULL);
}

void emit_store(Translator *t, Expr *place, Expr *value)
{
    if (expr_is_place(place)) {
        emit_assign(&t->at, place, value);
        return;
    }
    Expr *whole = place->operands[0];
    bool is_imaginary = place->op == OP_CIMAG;
    Expr *parts[2];
    parts[is_imaginary] = expr_convert(place->type, value);
    parts[!is_imaginary] = complex_part(expr_copy(whole), !is_imaginary);
    emit_assign(&t->at, whole, expr_op(OP_COMPLEX, whole->type, parts[0], parts[1], NULL));
}

static Expr *section_element(Translator *t, const Array *array, const Position *position)
{
    const Section *section = array->section;
    Expr *subscripts[MOST_DIMENSIONS];
    for (int d = 0, next = 0; d < section->storage->rank; d++) {
        const Subscript *subscript = &section->subscripts[d];
        subscripts[d] = subscript->first;
        if (!subscript->stride)
            continue;
        const Expr *step = position->at[next++];
        if (subscript->vector)
            step = vector_element(t, subscript->vector, step);
        subscripts[d] = index_add(index_multiply(subscript->stride, step), subscript->first);
    }
    Expr *place = storage_element(section->storage, subscripts);
    FOR_EACH (Selection, selection, section->selections)
        place = !selection->component
                    ? complex_part(place, selection->is_imaginary)
                    : storage_element(component_storage(t, place, selection->component),
                                      selection->subscripts ? (Expr **)selection->subscripts->pdata : NULL);
    return place;
}

static Array *section_array(const DataType *type, int rank, const Section *section)
{
    Array *array = new_array(type, rank, section_element, NULL);
    array->section = section;
    array->presence = section->storage->presence;
    return array;
}

Array *whole_array(const Storage *storage)
{
    Section *section = NEW(Section, .storage = storage);
    Array *array = section_array(storage->type, storage->rank, section);
    for (int d = 0; d < storage->rank; d++) {
        Expr *lower = array->lower[d] = array->origin[d] = storage_lower(storage, d);
        array->extent[d] =
            storage->place ? storage->extent[d] : expr_bound(OP_EXTENT, expr_copy(storage->pointer), d);
        section->subscripts[d] = (Subscript){lower, index_constant(1), .is_whole = true};
    }
    return array;
}

static Expr *subscript_value(Translator *t, const Node *node, bool is_steady)
{
    Expr *value = translate_integer(t, node);
    value = value->type->kind == TYPE_INTEGER ? value : expr_convert(&type_int, value);
    return is_steady ? steadied(t, value) : value;
}

/* One subscript in terms of the array's own bounds, and the extent that it gives. */
static Subscript read_subscript(Translator *t, const Array *array, int dimension, const Node *node,
                                bool is_steady, Expr **extent)
{
    if (node->kind != NODE_RANGE && !node->rank)
        return (Subscript){.first = subscript_value(t, node, is_steady)};
    if (node->kind != NODE_RANGE) {
        Array *vector = translate_array(t, node);
        *extent = vector->extent[0];
        return (Subscript){index_constant(0), index_constant(1), .vector = vector};
    }
    Expr *lower = array_lower(array, dimension);
    Expr *upper =
        array->extent[dimension] ? index_plus(index_add(lower, array->extent[dimension]), -1) : NULL;
    Expr *first = node->a ? subscript_value(t, node->a, true) : lower;
    Expr *last = node->b ? subscript_value(t, node->b, true) : upper;
    Expr *stride = node->c ? subscript_value(t, node->c, true) : index_constant(1);
    *extent = last ? index_trips(first, last, stride) : NULL;
    long long before, after;
    bool is_whole = last && upper && expr_is_number(stride, 1) && index_distance(first, lower, &before) &&
                    index_distance(last, upper, &after) && !before && !after;
    return (Subscript){first, stride, .is_whole = is_whole};
}

static Array *subscripted(Translator *t, const Array *array, const Node *node)
{
    Section *section = arena_copy(array->section, sizeof *section);
    Array *result = section_array(node->type, 0, section);
    for (int d = 0, next = 0; d < section->storage->rank; d++) {
        Subscript *outer = &section->subscripts[d];
        if (!outer->stride)
            continue;
        Subscript inner = read_subscript(t, array, next, list_at(node->items, next), node->rank > 0,
                                         &result->extent[result->rank]);
        const Expr *skipped = index_subtract(inner.first, array_lower(array, next++));
        *outer = (Subscript){index_add(outer->first, index_multiply(outer->stride, skipped)),
                             inner.stride ? index_multiply(outer->stride, inner.stride) : NULL, inner.vector,
                             outer->is_whole && inner.is_whole};
        add_operand(result, inner.vector, false);
        if (inner.stride && !inner.vector && expr_is_number(outer->stride, 1))
            result->origin[result->rank] = outer->first;
        result->rank += inner.stride != NULL;
    }
    return result;
}

/* The array with a component or a complex part selected from each element. */
static Array *selected(Translator *t, const Node *node)
{
    const Node *part = node->kind == NODE_SUBSCRIPT ? node->a : node;
    Selection *selection = NEW(Selection, .component = part->kind == NODE_COMPONENT ? part->symbol : NULL,
                               .is_imaginary = part->kind == NODE_PART && part->integer);
    const Array *parent = designate(t, part->a);
    if (node->kind == NODE_SUBSCRIPT) {
        selection->subscripts = list_new();
        FOR_EACH (Node, subscript, node->items)
            list_add(selection->subscripts, subscript_value(t, subscript, true));
    }
    Section *section = arena_copy(parent->section, sizeof *section);
    section->selections = list_copy(section->selections);
    list_add(section->selections, selection);
    Array *result = section_array(node->type, parent->rank, section);
    copy_shape(result, parent);
    for (int d = 0; d < section->storage->rank; d++)
        add_operand(result, section->subscripts[d].vector, false);
    return result;
}

static bool is_part_of_array(const Node *node)
{
    return (node->kind == NODE_COMPONENT || node->kind == NODE_PART) && node->a->rank > 0;
}

static const Array *association_of(const Translator *t, const Node *node)
{
    return node->kind == NODE_VARIABLE && node->symbol->selector ? map_get(t->associations, node->symbol)
                                                                 : NULL;
}

static Storage *variable_storage(Translator *t, const Symbol *variable)
{
    Storage *storage = storage_of(t, variable);
    if (!always_counts_from_one(variable))
        return storage;
    storage = arena_copy(storage, sizeof *storage);
    for (int d = 0; d < storage->rank; d++)
        storage->lower[d] = index_constant(1);
    return storage;
}

static Storage *find_storage(Translator *t, const Node *node, bool is_steady)
{
    if (node->kind == NODE_VARIABLE)
        return variable_storage(t, node->symbol);
    if (node->kind == NODE_CALL)
        return translate_call(t, node);
    if (node->kind != NODE_COMPONENT)
        return translate_text(t, node, NULL);
    Expr *record = translate_place(t, node->a);
    return component_storage(t, is_steady ? steadied_place(t, record) : record, node->symbol);
}

Storage *whole_storage(Translator *t, const Node *node)
{
    return find_storage(t, node, true);
}

static Array *find_array(Translator *t, const Node *node)
{
    const Array *association = association_of(t, node);
    if (association) {
        Array *copy = arena_copy(association, sizeof *association);
        copy->readings = list_new();
        return copy;
    }
    if (is_part_of_array(node) || (node->kind == NODE_SUBSCRIPT && is_part_of_array(node->a)))
        return selected(t, node);
    if (node->kind == NODE_SUBSCRIPT) {
        const Array *whole =
            node_is_designator(node->a) ? designate(t, node->a) : translate_array(t, node->a);
        return subscripted(t, whole->section ? whole : evaluated(t, whole, "values"), node);
    }
    return whole_array(whole_storage(t, node));
}

Array *designate(Translator *t, const Node *designator)
{
    bool is_whole = designator->kind == NODE_VARIABLE || designator->kind == NODE_COMPONENT;
    Array *array = designator->rank || is_whole || designator->kind == NODE_CALL
                       ? find_array(t, designator)
                       : scalar_array(designator->type, steadied_place(t, translate_place(t, designator)));
    array->designator = designator;
    list_add(array->readings, NEW(Reading, array, array->rank > 0));
    return array;
}

static Expr *element_place(Translator *t, const Node *node)
{
    const Node *whole = node->a;
    if (association_of(t, whole) || (whole->kind != NODE_VARIABLE && whole->kind != NODE_COMPONENT))
        return element_at(t, find_array(t, node), NULL);
    const Storage *storage = find_storage(t, whole, false);
    Expr *subscripts[MOST_DIMENSIONS];
    for (int d = 0; d < storage->rank; d++)
        subscripts[d] = subscript_value(t, list_at(node->items, d), false);
    return storage_element(storage, subscripts);
}

Expr *translate_place(Translator *t, const Node *scalar_designator)
{
    const Node *node = scalar_designator;
    if (node->kind == NODE_SUBSCRIPT)
        return element_place(t, node);
    if (node->kind == NODE_PART)
        return complex_part(translate_place(t, node->a), node->integer != 0);
    if (node->kind == NODE_VARIABLE || node->kind == NODE_COMPONENT)
        return storage_scalar(find_storage(t, node, false));
    return translate_scalar(t, node);
}

Expr *translate_holder(Translator *t, const Node *designator)
{
    const Storage *storage = find_storage(t, designator, false);
    return expr_copy(storage->pointer ? storage->pointer : storage->place);
}

Expr *presence_of(Translator *t, const Node *node)
{
    bool is_optional = node && node->kind == NODE_VARIABLE && node->symbol->is_optional;
    return is_optional ? expr_copy(storage_of(t, node->symbol)->presence) : NULL;
}

static Selection *pinned_selection(Translator *t, const Selection *selection)
{
    Selection *copy = arena_copy(selection, sizeof *selection);
    copy->subscripts = selection->subscripts ? list_new() : NULL;
    FOR_EACH (Expr, subscript, selection->subscripts)
        list_add(copy->subscripts, pinned(t, subscript, true));
    return copy;
}

/* Of a whole dimension, the bounds go with the storage. */
Array *pinned_section(Translator *t, const Array *array)
{
    bool has_pointers = array->designator && is_behind_pointer(array->designator);
    Storage *storage = arena_copy(array->section->storage, sizeof *storage);
    storage->place = pinned_place(t, storage->place, has_pointers);
    storage->pointer = pinned_place(t, storage->pointer, has_pointers);
    const Array *whole = whole_array(storage);
    Section *section = NEW(Section, .storage = storage, .selections = list_new());
    FOR_EACH (Selection, selection, array->section->selections)
        list_add(section->selections, pinned_selection(t, selection));
    Array *result = arena_copy(array, sizeof *array);
    result->section = section;
    for (int d = 0, next = 0; d < storage->rank; d++) {
        Subscript *subscript = &section->subscripts[d];
        *subscript = array->section->subscripts[d];
        subscript->first = subscript->is_whole ? whole->lower[d] : pinned(t, subscript->first, true);
        if (!subscript->stride)
            continue;
        subscript->stride = pinned(t, subscript->stride, true);
        result->extent[next] = subscript->is_whole ? whole->extent[d] : pinned(t, array->extent[next], true);
        result->lower[next] = array->lower[next] ? subscript->first : NULL;
        result->origin[next] = array->origin[next] ? subscript->first : NULL;
        next++;
    }
    return result;
}
