/* Second names for memory: pointer assignment and associate names. */
#include "front/fortran/translate/values/values.h"

static Expr *with_lower_bounds(Expr *described, const Array *bounds)
{
    List *lowers = list_new();
    bool is_needed = false;
    for (int d = 0; d < bounds->rank; d++) {
        list_add(lowers, array_lower(bounds, d));
        is_needed |= !expr_is_number(list_last(lowers), 1);
    }
    return is_needed ? expr_rebound(described, lowers) : described;
}

/* A pointer to one number in each of an array's records; NULL for any other array. */
static Expr *describe_members(Translator *t, const Array *array)
{
    if (!array->section || !is_number(array->type) || array->type->class == DATA_COMPLEX)
        return NULL;
    Section whole = *array->section;
    Array records = *array;
    whole.selections = NULL;
    records.section = &whole;
    Expr *described = describe_in_place(&records);
    if (!described || described->type->is_polymorphic)
        return NULL;
    List *path = list_new();
    const Type *type = described->type->element;
    FOR_EACH (Selection, selection, array->section->selections) {
        if (!selection->component || selection->subscripts)
            return NULL;
        const Field *field = field_of(t, selection->component);
        for (; type->record != field->owner; type = ((const Field *)list_last(path))->type)
            list_add(path, list_at(type->record->fields, 0));
        list_add(path, field);
        type = field->type;
    }
    return expr_members(described, path);
}

/* With lower bounds of 1. */
static Expr *array_target(Translator *t, const Node *target, const Array *array)
{
    Expr *described = describe_in_place(array);
    described = described ? described : describe_members(t, array);
    if (described)
        return described;
    refuse(t, target->span, "point to the array of records, and select the component through the pointer",
           "a pointer to this part of each element of an array is not supported; it must be a scalar "
           "real, integer or logical component of a type that is not polymorphic");
    return expr_zero(type_described(element_type(t, target->type), target->rank, false));
}

Expr *translate_target(Translator *t, const Node *target, const Type *pointer)
{
    if (node_is_intrinsic(target, "null"))
        return expr_zero(pointer);
    if (!type_is_data_pointer(pointer))
        return expr_convert(pointer, procedure_address(t, target));
    bool is_part = target->kind == NODE_COMPONENT && target->a->rank;
    if (!is_part && (node_is_pointer(target) || node_is_allocatable(target)))
        return convert_pointer(pointer, translate_holder(t, target));
    if (!target->rank && target->kind == NODE_PART)
        refuse(t, target->span, "point to the complex number",
               "a pointer to a part of a complex number is not supported");
    if (!target->rank)
        return convert_pointer(pointer, place_reference(t, translate_place(t, target), target->type));
    const Array *array = translate_array(t, target);
    return convert_pointer(pointer, with_lower_bounds(array_target(t, target, array), array));
}

static Expr *view_of(Expr *bare, const Array *shape)
{
    List *extents = list_new();
    for (int d = 0; d < shape->rank; d++)
        list_add(extents, array_extent(shape, d));
    return expr_view(bare, extents);
}

static Expr *remapped(Translator *t, const Node *target, const Array *shape)
{
    const Array *array = translate_array(t, target);
    Expr *described = array_target(t, target, array);
    if (shape->rank == 1 && array->rank == 1)
        return expr_section(described, list_of(expr_triplet(index_constant(1), expr_copy(shape->extent[0]),
                                                            index_constant(1))));
    if (described->type->is_polymorphic || is_scattered(array))
        refuse(t, target->span, "copy it to a contiguous array of a plain type first",
               "changing the rank of a strided or polymorphic target is not supported");
    return view_of(expr_convert(type_pointer(described->type->element), described), shape);
}

void translate_pointer_assignment(Translator *t, const Statement *statement)
{
    const Node *pointer = statement->a, *target = statement->b;
    Expr *holder = translate_holder(t, pointer->kind == NODE_SUBSCRIPT ? pointer->a : pointer);
    const Type *type = type_unqualified(holder->type);
    if (pointer->kind != NODE_SUBSCRIPT) {
        emit_assign(&t->at, holder, translate_target(t, target, type));
        return;
    }
    const Array *bounds = written_bounds(t, pointer);
    Expr *described =
        bounds->extent[0] ? remapped(t, target, bounds) : array_target(t, target, translate_array(t, target));
    emit_assign(&t->at, holder, convert_pointer(type, with_lower_bounds(described, bounds)));
}

/* ---- Associate names ---- */

static Expr *associated_place(Translator *t, const Symbol *name)
{
    const Node *selector = name->selector;
    if (selector->kind == NODE_SUBSTRING && name->is_written)
        refuse(t, selector->span, "assign to the substring itself", "'%s' names a substring, and is assigned",
               name->name);
    if (node_is_designator(selector))
        return pinned_place(t, translate_place(t, selector), is_behind_pointer(selector));
    Expr *value = translate_scalar(t, selector);
    if (node_is_pointer(selector))
        return value;
    if (is_number(selector->type))
        return expr_var(emit_let(&t->at, name->name, expr_convert(element_type(t, selector->type), value)));
    if (selector->kind == NODE_PARENTHESES && selector->type->class == DATA_DERIVED)
        return element_at(t, evaluated(t, scalar_array(selector->type, value), name->name), NULL);
    return value;
}

static Array *associated_array(Translator *t, const Symbol *name)
{
    Array *array = translate_array(t, name->selector);
    if (!array->section || has_vector_subscript(array))
        return evaluated(t, array, name->name);
    return array->designator ? pinned_section(t, array) : array;
}

void translate_association(Translator *t, const Symbol *name)
{
    const Node *selector = name->selector;
    Array *array =
        selector->rank ? associated_array(t, name) : scalar_array(selector->type, associated_place(t, name));
    if (selector->type->is_polymorphic && selector->type->class == DATA_DERIVED)
        array = array_as(t, array, name->type, name->name);
    array->is_disposable = false;
    if (selector->rank)
        map_put(t->associations, name, array);
    else
        map_put(t->storage, name, NEW(Storage, name->type, .place = element_at(t, array, NULL)));
}
