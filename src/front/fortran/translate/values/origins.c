/* Finds the local allocatables that always count from 1, whose subscripts then need no LBOUND. Only their own
 * procedure's statements allocate them, so those tell. */
#include "front/fortran/translate/values/values.h"

static bool is_local_allocatable(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_VARIABLE && symbol->is_allocatable && is_number(symbol->type) &&
           !symbol->is_dummy && !symbol->is_result && !symbol->is_static && !symbol->is_shared_allocatable;
}

static bool is_one(const Node *lower)
{
    return !lower || (lower->kind == NODE_INTEGER && lower->integer == 1);
}

typedef struct {
    List *offset; /* of Symbol: those that may have another lower bound */
    Map *takers;  /* a local allocatable, to a List of those that take their bounds from it */
} Flow;

/* Notes that the array gets the bounds of a value. */
static void take_bounds(Flow *flow, const Symbol *array, const Node *value)
{
    bool is_whole = value->kind == NODE_VARIABLE || value->kind == NODE_COMPONENT;
    const Symbol *source = is_whole && value->symbol->rank ? value->symbol : NULL;
    if (source && is_local_allocatable(source)) {
        list_add(map_list(flow->takers, source), array);
        return;
    }
    bool is_offset =
        node_is_pointer(value) || (source && (source->shape == SHAPE_DEFERRED || source->selector));
    for (int d = 0; source && !is_offset && d < source->rank; d++)
        is_offset = !is_one(source->dimensions[d].lower);
    if (is_offset)
        list_add(flow->offset, array);
}

static void note_allocation(Flow *flow, const Statement *allocate, const Node *item)
{
    const Node *object = item->kind == NODE_SUBSCRIPT ? item->a : item;
    if (object->kind != NODE_VARIABLE)
        return;
    FOR_EACH (Node, bounds, item->items)
        if (bounds->kind == NODE_RANGE && !is_one(bounds->a))
            list_add(flow->offset, object->symbol);
    FOR_EACH (Node, specifier, item == object ? allocate->values : NULL)
        take_bounds(flow, object->symbol, specifier->a);
}

static void find_offset_arrays(const ProgramUnit *unit, Map *found)
{
    Flow flow = {list_new(), map_new()};
    const Statement whole = {.kind = STATEMENT_BLOCK, .body = unit->body};
    const List *statements = statements_within(&whole);
    FOR_EACH (Statement, statement, statements) {
        if (statement->kind == STATEMENT_ASSIGN && statement->a->kind == NODE_VARIABLE && statement->a->rank)
            take_bounds(&flow, statement->a->symbol, statement->b);
        FOR_EACH (Node, item, statement->kind == STATEMENT_ALLOCATE ? statement->items : NULL)
            note_allocation(&flow, statement, item);
    }
    FOR_EACH (Symbol, array, flow.offset)
        if (map_add(found, array))
            list_add_all(flow.offset, map_list(flow.takers, array));
}

bool always_counts_from_one(const Symbol *variable)
{
    if (!variable->rank || !is_local_allocatable(variable))
        return false;
    const ProgramUnit *unit = variable->scope->unit;
    Map *offset = map_cache(&unit->body);
    if (map_add(offset, unit))
        find_offset_arrays(unit, offset);
    return !map_has(offset, variable);
}
