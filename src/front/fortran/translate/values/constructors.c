/* Array and structure constructors. */
#include "front/fortran/translate/values/values.h"

static Expr *listed_element(Translator *t, const Array *array, const Position *position)
{
    const List *values = array->detail;
    if (!list_length(values))
        return expr_zero(element_type(t, array->type));
    return index_choice(position->at[0], (Expr **)values->pdata, list_length(values));
}

Array *listed_array(const DataType *type, List *values)
{
    Array *array = new_array(type, 1, listed_element, values);
    array->extent[0] = index_constant(list_length(values));
    return array;
}

/* A table of literals is data rather than code. NULL for any other constructor. */
static Array *constant_table(Translator *t, const Node *constructor)
{
    enum { FEWEST_TABULATED = 5 };
    List *runs = list_new();
    const Type *element = element_type(t, constructor->type);
    FOR_EACH (Node, item, constructor->items) {
        if (!node_is_literal(item) || item->kind == NODE_BOZ ||
            !type_same(element_type(t, item->type), element))
            return NULL;
        list_add(runs, NEW(Initial, item_index, 1, item));
    }
    int count = list_length(runs);
    if (count < FEWEST_TABULATED)
        return NULL;
    return whole_array(NEW(Storage, constructor->type, 1,
                           constant_global(t, "table", type_array(element, count), runs),
                           .lower = {index_constant(1)}, .extent = {index_constant(count)}));
}

/* Whether how many values the items give may change with `index`, or is known only by evaluating them. */
static bool is_ragged(const List *items, const Symbol *index)
{
    FOR_EACH (Node, item, items)
        if (item->kind == NODE_IMPLIED
                ? node_has(item->a, node_is_variable, index) || node_has(item->a, node_is_call, NULL) ||
                      is_ragged(item->items, index) || is_ragged(item->items, item->a->d->symbol)
                : item->rank > 0)
            return true;
    return false;
}

static bool is_impure_call(const Node *node, const void *unused)
{
    (void)unused;
    const Symbol *callee = node->symbol;
    return node_is_call(node, NULL) && !(callee && callee->interface.is_pure);
}

static Expr *count_values(Translator *t, const List *items);

static Expr *count_implied(Translator *t, const Node *implied, LoopIndex *counter)
{
    if (!is_ragged(implied->items, counter->variable))
        return index_multiply(index_clamped(counter->trips), count_values(t, implied->items));
    Var *tally = new_cursor(t, "tally");
    Expr *trip;
    Nest outer = enter_counter(t, counter, true, &trip);
    advance_cursor(t, tally, count_values(t, implied->items));
    leave_counter(t, counter, outer);
    return expr_var(tally);
}

/* Of the items of an implied DO, which are then evaluated again for their values. */
static Expr *count_values(Translator *t, const List *items)
{
    Expr *count = index_constant(0);
    FOR_EACH (Node, item, items) {
        bool is_implied = item->kind == NODE_IMPLIED;
        if ((is_implied || item->rank) && node_has(is_implied ? item->a : item, is_impure_call, NULL))
            refuse(t, item->span, "declare the function PURE, or fill the array in a DO loop",
                   "the size of this part of an implied DO comes from a function that may have effects");
        count = index_add(count, is_implied   ? count_implied(t, item, counter_of(t, item->a))
                                 : item->rank ? array_size(translate_array(t, item))
                                              : index_constant(1));
    }
    return count;
}

/* An item of a constructor, with its bounds or its scalar parts evaluated. */
typedef struct {
    const Node *node;
    LoopIndex *counter;
    const Array *array;
} Item;

static Item prepare_item(Translator *t, const Node *node)
{
    if (node->kind == NODE_IMPLIED)
        return (Item){node, .counter = counter_of(t, node->a)};
    return (Item){node, .array = node->rank ? translate_array(t, node) : NULL};
}

static Expr *fill_item(Translator *t, const Array *result, const Expr *next, const Item *item);

static Expr *fill_implied(Translator *t, const Array *result, const Expr *next, const Item *item)
{
    const List *items = item->node->items;
    Var *cursor = is_ragged(items, item->counter->variable)
                      ? emit_let(&t->at, "next", expr_convert(&type_offset, expr_copy(next)))
                      : NULL;
    const Expr *each = cursor ? NULL : count_values(t, items);
    Expr *trip;
    Nest outer = enter_counter(t, item->counter, node_has(item->node, node_is_call, NULL), &trip);
    Expr *within = cursor ? expr_var(cursor) : index_add(index_multiply(trip, each), next);
    FOR_EACH (Node, node, items) {
        Item inner = prepare_item(t, node);
        within = fill_item(t, result, within, &inner);
    }
    if (cursor)
        emit_assign(&t->at, expr_var(cursor), within);
    leave_counter(t, item->counter, outer);
    return cursor ? expr_var(cursor)
                  : index_add(next, index_multiply(index_clamped(item->counter->trips), each));
}

/* Stores the item's values from position `next` on, and returns the position after them. */
static Expr *fill_item(Translator *t, const Array *result, const Expr *next, const Item *item)
{
    if (item->counter)
        return fill_implied(t, result, next, item);
    const Array *values = item->array ? item->array : translate_value(t, item->node, NULL);
    emit_flat_copy(t, result, next, values);
    return index_add(next, array_size(values));
}

typedef struct {
    const Node *value;
    LoopIndex *counter;
} Sequence;

static Expr *sequence_element(Translator *t, const Array *array, const Position *position)
{
    const Sequence *sequence = array->detail;
    LoopIndex *counter = sequence->counter;
    bind_counter(t, counter, index_add(counter->first, index_multiply(counter->stride, position->at[0])),
                 node_has(sequence->value, node_is_call, NULL));
    Expr *value = translate_scalar(t, sequence->value);
    unbind_counter(t, counter);
    return expr_convert(element_type(t, array->type), value);
}

/* `[(f(i), i = 1, n)]` needs no memory. NULL for any other constructor. */
static Array *plain_sequence(Translator *t, const Node *constructor)
{
    const Node *implied = list_at(constructor->items, 0);
    if (list_length(constructor->items) != 1 || implied->kind != NODE_IMPLIED ||
        list_length(implied->items) != 1)
        return NULL;
    const Node *value = list_at(implied->items, 0);
    if (value->kind == NODE_IMPLIED || value->rank || !is_number(constructor->type) ||
        node_has(value, is_impure_call, NULL))
        return NULL;
    LoopIndex *counter = counter_of(t, implied->a);
    Array *array = new_array(constructor->type, 1, sequence_element, NEW(Sequence, value, counter));
    array->extent[0] = counter->trips;
    array->origin[0] = expr_is_number(counter->stride, 1) ? counter->first : NULL;
    array->is_costly = true;
    list_add(array->calls, implied);
    return array;
}

Array *translate_constructor(Translator *t, const Node *constructor, Offer *offer)
{
    Array *result = constant_table(t, constructor);
    result = result ? result : plain_sequence(t, constructor);
    if (result)
        return result;
    Item *items = NEW_ARRAY(Item, list_length(constructor->items) + 1);
    Expr *count = index_constant(0);
    FOR_EACH (Node, node, constructor->items) {
        Item item = items[node_index] = prepare_item(t, node);
        count = index_add(count, item.counter ? count_implied(t, node, item.counter)
                                 : item.array ? array_size(item.array)
                                              : index_constant(1));
    }
    result = result_like(t, offer, "values", vector_shape(constructor->type, count));
    Expr *next = index_constant(0);
    for (int i = 0; i < list_length(constructor->items); i++)
        next = fill_item(t, result, next, &items[i]);
    return result;
}

void emit_structure(Translator *t, const Expr *record, const Node *constructor)
{
    const List *components = constructor_components(constructor->type->derived);
    FOR_EACH (Symbol, component, components) {
        const Node *value = list_at(constructor->items, component_index);
        const Storage *storage = component_storage(t, expr_copy(record), component);
        if (node_is_given(value))
            emit_definition(t, storage, component, value);
        else
            emit_initial_value(t, storage, component);
    }
}

Array *translate_structure(Translator *t, const Node *constructor, Offer *offer)
{
    Array *result =
        result_like(t, offer, constructor->type->derived->name, new_array(constructor->type, 0, NULL, NULL));
    emit_structure(t, element_at(t, result, NULL), constructor);
    return result;
}
