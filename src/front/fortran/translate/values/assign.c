/* Intrinsic assignment: as if the whole value were computed first, but with a temporary only where no order
 * of the loops gives the same result. */
#include "front/fortran/translate/values/values.h"

/* The target's own subscripts, with constant extents where either side has them. */
static Array loop_shape(const Array *target, const Array *source)
{
    Array shape = *target;
    for (int d = 0; d < source->rank; d++)
        if (!shape.extent[d] || (source->extent[d] && source->extent[d]->kind == EXPR_INTEGER))
            shape.extent[d] = source->extent[d];
    return shape;
}

typedef struct {
    const Array *to, *from, *mask;
    CopyKind kind;
} Copy;

static void copy_element(Translator *t, const Copy *copy, const Position *position)
{
    Nest masked = enter_if(t, mask_at(t, copy->mask, position));
    Expr *value = element_at(t, copy->from, position);
    emit_copy(t, copy->to->type, element_at(t, copy->to, position), value, copy->kind);
    leave(t, masked);
}

/* One loop for the interior of a column, whose subscripts are then plain, and one for both margins. */
static void copy_column_in_parts(Translator *t, const Copy *copy, const Array *shape, Position position)
{
    int low = copy->from->low_margin, margins = low + copy->from->high_margin;
    Array part = {.rank = 1, .extent = {index_plus(shape->extent[0], -margins)}};
    part.origin[0] = shape->origin[0] ? index_plus(shape->origin[0], low) : index_constant(1 + low);
    const Expr *interior = index_clamped(part.extent[0]);
    Nest loop = enter_dimension(t, &part, 0, "i", &position);
    position.at[0] = index_plus(position.at[0], low);
    position.is_interior = true;
    copy_element(t, copy, &position);
    leave(t, loop);

    part = (Array){.rank = 1, .extent = {index_extreme(OP_IMIN, shape->extent[0], index_constant(margins))}};
    loop = enter_dimension(t, &part, 0, "edge", &position);
    Expr *edge = position.at[0];
    position.at[0] = expr_var(emit_let(
        &t->at, "skipped",
        expr_select(index_compare(OP_LT, edge, index_constant(low)), edge, index_add(edge, interior))));
    position.is_interior = false;
    copy_element(t, copy, &position);
    leave(t, loop);
}

static void copy_elements(Translator *t, const Copy *copy, Order order)
{
    const Array shape = loop_shape(copy->to, copy->from);
    bool is_in_parts = (copy->from->low_margin || copy->from->high_margin) && shape.extent[0] &&
                       !is_short(shape.extent[0]) && !((order.forward | order.reversed) & 1);
    Array loops = shape;
    if (is_in_parts)
        loops.extent[0] = index_constant(1);
    Position position = {0};
    Nest outer = enter_elements(t, &loops, order.reversed, &position);
    if (is_in_parts)
        copy_column_in_parts(t, copy, &shape, position);
    else
        copy_element(t, copy, &position);
    leave(t, outer);
}

void emit_array_copy(Translator *t, const Array *to, const Array *from, CopyKind kind)
{
    copy_elements(t, &(Copy){to, from, NULL, kind}, (Order){0});
}

static CopyKind assignment_kind(const Array *target, const Array *source)
{
    bool is_used_once = source->is_disposable && source->rank == target->rank;
    return is_used_once && !has_defined_parts(target->type) ? COPY_MOVE : COPY_ASSIGN;
}

/* Whether a copy that empties the target first could destroy its source. */
static bool shares_owners(const Array *target, const Array *source)
{
    if (!target->designator || !has_deep_copy(target->type) || source->is_disposable)
        return false;
    FOR_EACH (Reading, reading, source->readings)
        if (may_overlap(target->designator, reading->array->designator))
            return true;
    return false;
}

void emit_assignment(Translator *t, const Array *target, Array *source, const Array *mask)
{
    Order order = {0};
    bool is_safe =
        !shares_owners(target, source) && (!target->rank || find_safe_order(target, source, &order));
    if (!is_safe) {
        Array *values =
            temporary_like(t, "values", source->type->is_polymorphic ? target->type : source->type, source);
        order = (Order){0};
        copy_elements(t,
                      &(Copy){values, source, source->rank ? mask : NULL,
                              source->is_disposable ? COPY_MOVE : COPY_CLONE},
                      order);
        source = values;
    }
    copy_elements(t, &(Copy){target, source, mask, assignment_kind(target, source)}, order);
}

Array *stored_section(Translator *t, const Node *designator)
{
    Array *target = designate(t, designator);
    Section *section = arena_copy(target->section, sizeof *section);
    for (int d = 0; d < section->storage->rank; d++) {
        const Array *vector = section->subscripts[d].vector;
        if (vector && subscripts_may_read(designator, designator))
            section->subscripts[d].vector = evaluated(t, vector, "subscripts");
    }
    target->section = section;
    return target;
}

Array *assignment_target(Translator *t, const Node *designator, const Array *like)
{
    Array *target = stored_section(t, designator);
    if (node_is_allocatable(designator) && like->rank == designator->rank)
        emit_reallocation(t, target->section->storage, like);
    for (int d = 0; d < like->rank; d++)
        target->extent[d] = loop_shape(target, like).extent[d];
    return target;
}

/* Whether the value has the shape of the allocatable, since that is one of its operands. */
static bool conforms_to(const Node *value, const Node *allocatable)
{
    const List *operands = node_is_elemental(value) ? node_operands(value) : NULL;
    FOR_EACH (Node, operand, operands)
        if (node_equal(operand, allocatable) || conforms_to(operand, allocatable))
            return true;
    return false;
}

/* Goes through a new allocation, since the dynamic type may change, and the old may hold the value. */
static void assign_afresh(Translator *t, const Node *designator, const Node *value)
{
    const Array *source = translate_array(t, value);
    const Storage *holder = whole_storage(t, designator);
    const Array *shape = source->rank == holder->rank ? source : whole_array(holder);
    CopyKind kind = assignment_kind(shape, source);
    if (!may_read(value, designator) && shape == source) {
        emit_release(t, holder, true);
        emit_allocation_from(t, holder, shape, source, kind);
        return;
    }
    bool is_owner = type_is_owner(holder->pointer->type);
    Storage *fresh = arena_copy(holder, sizeof *holder);
    fresh->pointer = is_owner ? new_owner(t, "fresh", holder->pointer->type)
                              : expr_var(emit_let(&t->at, "fresh", expr_zero(holder->pointer->type)));
    emit_allocation_from(t, fresh, shape, source, kind);
    emit_release(t, holder, true);
    if (is_owner)
        emit_move_allocation(&t->at, expr_copy(fresh->pointer), expr_copy(holder->pointer));
    else
        emit_assign(&t->at, expr_copy(holder->pointer), expr_copy(fresh->pointer));
}

static void assign_number(Translator *t, const Node *designator, const Node *value)
{
    Expr *number = translate_scalar(t, value);
    if (node_is_allocatable(designator))
        emit_store(t,
                   element_at(t, assignment_target(t, designator, scalar_array(value->type, number)), NULL),
                   number);
    else
        emit_store(t, translate_place(t, designator), number);
}

/* Lets a function write its array straight to the target, if it knows nothing else of that. */
static bool assign_result(Translator *t, const Node *designator, const Node *call)
{
    const Symbol *result = call->kind == NODE_CALL && call->symbol && !call->a ? call->symbol->result : NULL;
    if (!result || result->shape != SHAPE_EXPLICIT || !is_number(designator->type) ||
        !type_same(element_type(t, designator->type), element_type(t, call->type)) ||
        node_is_allocatable(designator) || node_has(designator, node_is_call, NULL) ||
        may_read(call, designator))
        return false;
    Nest outer = enter_aside(t);
    const Array *target = designate(t, designator);
    Deferred room = leave_aside(t, outer, is_known_contiguous(target) ? first_element_address(target) : NULL);
    if (!room.value)
        return false;
    list_add_all(t->at.block, room.block);
    translate_call_into(t, call, room.value);
    list_add_all(t->at.block, room.cleanup);
    return true;
}

static void translate_assignment(Translator *t, const Node *designator, const Node *value)
{
    if (!designator->rank && is_number(designator->type)) {
        assign_number(t, designator, value);
        return;
    }
    if (designator->type->is_polymorphic && node_is_allocatable(designator)) {
        assign_afresh(t, designator, value);
        return;
    }
    if (assign_result(t, designator, value))
        return;
    Offer offer = {designator, value};
    Array *source = translate_operand(t, value, &offer);
    if (offer.is_taken)
        return;
    bool may_resize = node_is_allocatable(designator) && source->rank == designator->rank &&
                      !conforms_to(value, designator);
    if (!may_resize) {
        emit_assignment(t, stored_section(t, designator), source, NULL);
        return;
    }
    /* Reallocation would take away what the value is made from. */
    if (source->rank && may_read(value, designator) && !(source->section && source->is_disposable)) {
        const Array *original = source;
        source = evaluated(t, original, "values");
        for (int d = 0; d < source->rank; d++)
            source->lower[d] = hoisted(t, array_lower(original, d));
    }
    emit_assignment(t, assignment_target(t, designator, source), source, NULL);
}

void emit_definition(Translator *t, const Storage *storage, const Symbol *component, const Node *value)
{
    if (component->is_pointer) {
        emit_assign(&t->at, expr_copy(storage->pointer ? storage->pointer : storage->place),
                    translate_target(t, value, (storage->pointer ? storage->pointer : storage->place)->type));
        return;
    }
    if (component->is_allocatable && node_is_intrinsic(value, "null"))
        return;
    if (!is_number(storage->type) && storage->type->class != DATA_DERIVED) {
        emit_text_definition(t, storage, component->is_allocatable, value);
        return;
    }
    if (!component->is_allocatable && !storage->rank && value->kind == NODE_STRUCTURE) {
        emit_structure(t, storage_scalar(storage), value);
        return;
    }
    if (!component->is_allocatable) {
        const Array *source = storage->rank ? translate_array(t, value) : translate_value(t, value, NULL);
        if (source->rank && source->rank != storage->rank)
            source = refolded(source, whole_array(storage));
        emit_array_copy(t, whole_array(storage), source, COPY_CLONE);
        return;
    }
    /* An allocatable that is not allocated leaves the component so. */
    const Array *source = translate_value(t, value, NULL);
    Nest outer =
        enter_if(t, node_is_allocatable(value) ? is_not_null(source->section->storage->pointer) : NULL);
    emit_allocation_from(t, storage, source, source, source->is_disposable ? COPY_MOVE : COPY_CLONE);
    leave(t, outer);
}

/* An argument in brackets, as the right side of a defined assignment is, is a value taken beforehand. */
static void protect_inputs(Translator *t, const Node *call, Array **arguments, bool is_assignment)
{
    FOR_EACH (Node, item, call->items) {
        if (!arguments[item_index] || (node_is_designator(item) && !(is_assignment && item_index == 1)))
            continue;
        bool is_safe = true;
        FOR_EACH (Symbol, dummy, call->symbol->dummies) {
            Order order;
            const Array *other = arguments[dummy_index];
            if (dummy->intent != INTENT_IN && other && other->rank && dummy_index != item_index)
                is_safe &= find_safe_order(other, arguments[item_index], &order) && !order.reversed;
        }
        if (!is_safe)
            arguments[item_index] = evaluated(t, arguments[item_index], "values");
    }
}

void emit_elemental_call(Translator *t, const Node *call, const Array *mask)
{
    const Array *calls = elemental_array(t, call);
    protect_inputs(t, call, ((const Operands *)calls->detail)->arrays, list_length(call->items) == 2);
    Position position = {0};
    Nest loops = enter_elements(t, calls, 0, &position);
    Nest masked = enter_if(t, mask_at(t, mask, &position));
    element_at(t, calls, &position);
    leave(t, masked);
    leave(t, loops);
}

static bool translate_data_call(Translator *t, const Node *call)
{
    if (node_is_intrinsic(call, "move_alloc")) {
        translate_move_alloc(t, call);
        return true;
    }
    bool has_array = false;
    FOR_EACH (Node, item, call->items)
        has_array |= item->rank > 0;
    if (call->kind != NODE_CALL || !call->symbol || !call->symbol->interface.is_elemental || !has_array)
        return false;
    emit_elemental_call(t, call, NULL);
    return true;
}

bool translate_data_statement(Translator *t, const Statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_ASSIGN:
        translate_assignment(t, statement->a, statement->b);
        return true;
    case STATEMENT_POINT:
        translate_pointer_assignment(t, statement);
        return true;
    case STATEMENT_WHERE:
        translate_where(t, statement);
        return true;
    case STATEMENT_FORALL:
        translate_forall(t, statement);
        return true;
    case STATEMENT_ALLOCATE:
        translate_allocate(t, statement);
        return true;
    case STATEMENT_DEALLOCATE:
        translate_deallocate(t, statement);
        return true;
    case STATEMENT_NULLIFY:
        FOR_EACH (Node, item, statement->items) {
            Expr *pointer = translate_holder(t, item);
            emit_assign(&t->at, pointer, expr_zero(pointer->type));
        }
        return true;
    default:
        return statement->kind == STATEMENT_CALL && translate_data_call(t, statement->a);
    }
}
