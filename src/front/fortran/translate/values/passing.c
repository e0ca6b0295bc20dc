/* Arguments: where they are if they can be, and otherwise copied in and out. */
#include "front/fortran/translate/values/values.h"

bool has_vector_subscript(const Array *array)
{
    for (int d = 0; d < array->section->storage->rank; d++)
        if (array->section->subscripts[d].vector)
            return true;
    return false;
}

static bool is_regular(const Array *array)
{
    return array->section && !has_vector_subscript(array) && !list_length(array->section->selections);
}

static bool is_whole(const Section *section)
{
    for (int d = 0; d < section->storage->rank; d++)
        if (!section->subscripts[d].is_whole)
            return false;
    return true;
}

static Expr *first_address(const Storage *flat)
{
    return expr_address(
        expr_element(expr_copy(flat->place), flat->first ? expr_copy(flat->first) : index_constant(0)));
}

Expr *describe_in_place(const Array *array)
{
    if (!is_regular(array))
        return NULL;
    const Storage *storage = array->section->storage;
    List *subscripts = list_new(), *extents = list_new();
    for (int d = 0, next = 0; d < storage->rank; d++) {
        const Subscript *subscript = &array->section->subscripts[d];
        Expr *first = storage->lower[d] ? index_plus(index_subtract(subscript->first, storage->lower[d]), 1)
                                        : expr_copy(subscript->first);
        Expr *last = first;
        if (subscript->stride) {
            const Expr *extent = array->extent[next] ? array->extent[next] : index_constant(0);
            last = index_add(first, index_multiply(subscript->stride, index_plus(extent, -1)));
            next++;
        }
        list_add(subscripts,
                 subscript->stride ? expr_triplet(first, last, expr_copy(subscript->stride)) : first);
        /* An assumed size is as long as the section needs. */
        list_add(extents,
                 storage->extent[d] ? expr_copy(storage->extent[d]) : index_extreme(OP_IMAX, first, last));
    }
    Expr *whole = storage->place ? expr_view(first_address(storage), extents) : expr_copy(storage->pointer);
    if (!is_whole(array->section))
        return expr_section(whole, subscripts);
    return storage->place || storage->lower[0] ? whole : expr_section(whole, NULL);
}

typedef enum { SCATTERED, PERHAPS_CONTIGUOUS, CONTIGUOUS } Layout;

static Layout layout_of(const Array *array)
{
    if (!is_regular(array))
        return SCATTERED;
    const Storage *storage = array->section->storage;
    Layout layout = storage->place || storage->pointer->type->is_contiguous ? CONTIGUOUS : PERHAPS_CONTIGUOUS;
    bool has_single = false, has_part = false;
    for (int d = 0; d < storage->rank; d++) {
        const Subscript *subscript = &array->section->subscripts[d];
        const Expr *stride = subscript->stride;
        if (stride && (has_single || (stride->kind == EXPR_INTEGER && stride->integer != 1)))
            return SCATTERED;
        if (stride && (has_part || stride->kind != EXPR_INTEGER))
            layout = PERHAPS_CONTIGUOUS;
        has_single |= !stride;
        has_part |= !subscript->is_whole;
    }
    return layout;
}

bool is_scattered(const Array *array)
{
    return layout_of(array) == SCATTERED;
}

bool is_known_contiguous(const Array *array)
{
    return layout_of(array) == CONTIGUOUS;
}

static bool may_be_written(const Array *array, Intent intent)
{
    const Node *designator = array->designator;
    if (intent == INTENT_IN || !designator || has_vector_subscript(array))
        return false;
    const Symbol *base = node_is_designator(designator) ? designator_base(designator) : NULL;
    return !base || is_behind_pointer(designator) ||
           (base->kind != SYMBOL_CONSTANT && base->intent != INTENT_IN);
}

static bool needs_values(const Array *array, Intent intent)
{
    return intent != INTENT_OUT || array->type->class == DATA_DERIVED;
}

static const char *copy_name(const Array *array)
{
    bool is_named = array->designator && node_is_designator(array->designator);
    return is_named ? arena_format("%s_copy", designator_last(array->designator)->name) : "argument";
}

static const Array *copied(Translator *t, const Array *array, Intent intent)
{
    if (!may_be_written(array, intent))
        return evaluated(t, array, copy_name(array));
    array = pinned_section(t, array);
    const Array *copy = temporary_like(t, copy_name(array), array->type, array);
    if (needs_values(array, intent))
        emit_array_copy(t, copy, array, COPY_CLONE);
    Nest outer = enter_deferred(t);
    emit_array_copy(t, array, copy, COPY_MOVE);
    leave(t, outer);
    return copy;
}

/* Leads to the array itself if it turns out to be contiguous, and otherwise to a copy. */
static const Array *copied_if_scattered(Translator *t, const Array *array, Intent intent)
{
    bool is_written = may_be_written(array, intent);
    array = is_written ? pinned_section(t, array) : array;
    Expr *described = describe_in_place(array);
    Var *packed = var_new(copy_name(array),
                          type_contiguous(type_described(element_type(t, array->type), array->rank, false)));
    Storage *storage = NEW(Storage, array->type, array->rank, .pointer = expr_var(packed));
    for (int d = 0; d < array->rank; d++)
        storage->lower[d] = index_constant(1);
    Array *shape = new_array(array->type, array->rank, NULL, NULL);
    copy_shape(shape, array);
    emit_declare(&t->at, packed);
    Var *is_copied =
        emit_let(&t->at, "is_copied",
                 expr_convert(logical_type(t), expr_not(expr_is_contiguous(expr_copy(described)))));
    const Stmt *branch = emit_if(&t->at, expr_var(is_copied));
    emit_assign(&(Builder){branch->other, t->at.span}, expr_var(packed), described);
    Nest outer = enter(t, branch->body);
    if (needs_values(array, intent))
        emit_allocation_from(t, storage, shape, array, COPY_CLONE);
    else
        allocate_initialised(t, storage, shape, array->type);
    leave(t, outer);

    Nest later = enter_deferred(t);
    outer = enter_if(t, expr_var(is_copied));
    if (is_written)
        emit_array_copy(t, array, whole_array(storage), COPY_MOVE);
    emit_release(t, storage, true);
    leave(t, outer);
    leave(t, later);
    return whole_array(storage);
}

static Array *actual_array(Translator *t, const Node *actual)
{
    Array *array = translate_array(t, actual);
    return array->section ? array : evaluated(t, array, "argument");
}

static bool is_part_of_elements(const Node *node)
{
    return node_is_selection(node) && node->a &&
           ((node->kind != NODE_SUBSCRIPT && node->a->rank) || is_part_of_elements(node->a));
}

static bool points_to_members(const List *units)
{
    FOR_EACH (ProgramUnit, unit, units) {
        const Statement whole = {.kind = STATEMENT_BLOCK, .body = unit->body};
        const List *statements = statements_within(&whole);
        FOR_EACH (Statement, statement, statements)
            if (statement->kind == STATEMENT_POINT && is_part_of_elements(statement->b))
                return true;
        if (points_to_members(unit->units))
            return true;
    }
    return false;
}

/* gfortran 12 calls a pointer to one component of each element contiguous, so where the program makes such
 * pointers the test cannot be used. */
static bool may_skip_members(const Translator *t, const Array *array)
{
    if (!array->designator || !is_behind_pointer(array->designator))
        return false;
    Map *known = map_cache(&t->meaning->files);
    const List *unread = map_add(known, known) ? t->meaning->files : NULL;
    FOR_EACH (ParsedFile, file, unread)
        if (points_to_members(file->units))
            map_add(known, t->meaning);
    return map_has(known, t->meaning);
}

static const Array *contiguous_array(Translator *t, const Array *array, Intent intent)
{
    Layout layout = layout_of(array);
    /* Whatever only text reads is left to the user's compiler, which knows its length. */
    if (layout == CONTIGUOUS || (is_regular(array) && element_type(t, array->type)->is_verbatim))
        return array;
    return layout == SCATTERED || may_skip_members(t, array) ? copied(t, array, intent)
                                                             : copied_if_scattered(t, array, intent);
}

/* Whether its first element is within the bounds of the storage, unless that is empty. */
static bool has_first_element(const Array *array)
{
    for (int d = 0, next = 0; d < array->section->storage->rank; d++) {
        const Subscript *subscript = &array->section->subscripts[d];
        const Expr *extent = subscript->stride ? array->extent[next++] : NULL;
        if (extent && !subscript->is_whole && (extent->kind != EXPR_INTEGER || extent->integer <= 0))
            return false;
    }
    return true;
}

Expr *first_element_address(const Array *array)
{
    if (!is_regular(array))
        return NULL;
    const Storage *storage = array->section->storage;
    if (storage->place && is_whole(array->section))
        return first_address(storage);
    if (storage->place && has_first_element(array) && layout_of(array) == CONTIGUOUS) {
        Expr *firsts[MOST_DIMENSIONS];
        for (int d = 0; d < storage->rank; d++)
            firsts[d] = array->section->subscripts[d].first;
        return expr_address(storage_element(storage, firsts));
    }
    Expr *described = is_whole(array->section) ? expr_copy(storage->pointer) : describe_in_place(array);
    return expr_convert(type_pointer(described->type->element), described);
}

Expr *pass_flat(Translator *t, const Node *actual, Intent intent)
{
    Array *array = actual_array(t, actual);
    if (!array->type->is_polymorphic || array->type->class != DATA_DERIVED)
        return first_element_address(contiguous_array(t, array, intent));
    /* The parts that the declared type has need not follow each other. */
    array->type = exact_type(array->type->derived);
    return first_element_address(copied(t, array, intent));
}

Expr *pass_described(Translator *t, const Node *actual, Intent intent, bool must_be_contiguous)
{
    const Array *array = actual_array(t, actual);
    if (!is_regular(array))
        array = copied(t, array, intent);
    else if (must_be_contiguous && !array->type->is_polymorphic)
        array = contiguous_array(t, array, intent);
    return describe_in_place(array);
}

Expr *translate_reference(Translator *t, const Node *scalar)
{
    if (node_is_pointer(scalar) || node_is_allocatable(scalar))
        return translate_holder(t, scalar);
    if (node_is_designator(scalar) && scalar->kind == NODE_PART) {
        Array *part = scalar_array(scalar->type, translate_place(t, scalar));
        part->designator = scalar;
        return expr_address(element_at(t, copied(t, part, INTENT_UNSTATED), NULL));
    }
    Expr *value = translate_scalar(t, scalar);
    if (node_is_designator(scalar))
        return place_reference(t, value, scalar->type);
    if (is_number(scalar->type))
        return expr_address(
            expr_var(emit_let(&t->at, "argument", expr_convert(element_type(t, scalar->type), value))));
    if (scalar->kind == NODE_PARENTHESES && scalar->type->class == DATA_DERIVED &&
        !scalar->type->is_polymorphic)
        value = element_at(t, evaluated(t, scalar_array(scalar->type, value), "argument"), NULL);
    return place_reference(t, value, scalar->type);
}
