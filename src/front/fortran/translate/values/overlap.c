/* Whether two designators may be the same memory, by Fortran's rules: only POINTER, TARGET, EQUIVALENCE and
 * associate names let two names meet. When unsure the answer is that they may, which costs a temporary. */
#include "front/fortran/translate/values/values.h"

/* The variable and the components that a designator goes through, as the types declare them. */
typedef struct {
    List *symbols;
    const DataType *type;
    bool has_pointer, is_target;
} Route;

static bool is_parent_component(const Node *component)
{
    const Symbol *type = component->symbol->type->derived;
    for (const Symbol *extension = component->a->type->derived; type && extension;
         extension = extension->parent)
        if (extension->parent == type && list_at(extension->components, 0) == component->symbol)
            return true;
    return false;
}

static void follow(Route *route, const Node *node)
{
    const Symbol *symbol = node->symbol;
    if (node->kind == NODE_VARIABLE && symbol->selector && node_is_designator(symbol->selector)) {
        follow(route, symbol->selector);
        return;
    }
    if (node->kind == NODE_CALL || node->kind == NODE_FOREIGN) {
        route->has_pointer = true;
        return;
    }
    if (node->kind != NODE_VARIABLE && node->a)
        follow(route, node->a);
    if (node->kind == NODE_VARIABLE || (node->kind == NODE_COMPONENT && !is_parent_component(node))) {
        list_add(route->symbols, symbol);
        route->has_pointer |= symbol->is_pointer || (symbol->selector && node_is_pointer(symbol->selector));
        route->is_target |= symbol->is_target;
    }
}

static Route route_of(const Node *designator)
{
    Route route = {.symbols = list_new(), .type = designator->type};
    follow(&route, designator);
    return route;
}

bool is_behind_pointer(const Node *designator)
{
    return route_of(designator).has_pointer;
}

/* Whether one is the start of the other. */
static bool routes_agree(const Route *a, const Route *b)
{
    for (int i = 0; i < MIN(list_length(a->symbols), list_length(b->symbols)); i++)
        if (list_at(a->symbols, i) != list_at(b->symbols, i))
            return false;
    return true;
}

static bool is_floating(const DataType *type)
{
    return type->class == DATA_REAL || type->class == DATA_COMPLEX;
}

static bool is_plain_component(const Symbol *symbol)
{
    return symbol && symbol->kind == SYMBOL_COMPONENT && !symbol->is_pointer;
}

/* Whether they can meet, given that pointers may lead anywhere. */
static bool could_meet(const Route *a, const Route *b)
{
    const DataType *x = a->type, *y = b->type;
    if (x->class == DATA_DERIVED || y->class == DATA_DERIVED || x->class == DATA_FOREIGN ||
        y->class == DATA_FOREIGN)
        return true;
    if ((x->class != y->class && !(is_floating(x) && is_floating(y))) || x->kind != y->kind)
        return false;
    const Symbol *first = list_last(a->symbols), *second = list_last(b->symbols);
    return !is_plain_component(first) || !is_plain_component(second) ||
           strcmp(first->name, second->name) == 0;
}

static bool routes_may_overlap(const Route *a, const Route *b)
{
    const Symbol *x = list_at(a->symbols, 0), *y = list_at(b->symbols, 0);
    if (x && x == y && routes_agree(a, b))
        return true;
    if (a->has_pointer || b->has_pointer)
        return (a->has_pointer || a->is_target) && (b->has_pointer || b->is_target) && could_meet(a, b);
    if (!x || !y || x == y)
        return false;
    if (x->area && x->area == y->area)
        return true;
    return a->is_target && b->is_target && (x->is_dummy || y->is_dummy) && could_meet(a, b);
}

bool may_overlap(const Node *a, const Node *b)
{
    Route first = route_of(a), second = route_of(b);
    return routes_may_overlap(&first, &second);
}

typedef struct {
    const Node *designator;
    const Scope *callee;
    Map *seen;
} Search;

static bool body_may_read(const Symbol *procedure, const Node *designator, Map *seen);

static bool is_inside(const Scope *scope, const Scope *outer)
{
    return scope && (scope == outer || is_inside(scope->host, outer));
}

static bool reaches_out(const Node *node, const void *context)
{
    const Search *search = context;
    if (node->kind == NODE_CALL)
        return body_may_read(node->symbol, search->designator, search->seen);
    bool is_outer = node->kind == NODE_VARIABLE && node->symbol->kind == SYMBOL_VARIABLE &&
                    (node->symbol->is_static || !is_inside(node->symbol->scope, search->callee));
    bool is_pointer = node->kind == NODE_COMPONENT && node->symbol->is_pointer;
    return (is_outer || is_pointer) && may_overlap(node, search->designator);
}

static bool body_may_read(const Symbol *procedure, const Node *designator, Map *seen)
{
    if (procedure && procedure->kind == SYMBOL_STATEMENT_FUNCTION)
        return may_read(procedure->expression, designator);
    const Scope *body = procedure ? procedure->definition : NULL;
    if (!body || body->is_interface) {
        Route route = route_of(designator);
        const Symbol *variable = list_at(route.symbols, 0);
        return route.has_pointer || route.is_target || !variable || variable->is_static;
    }
    enum { MOST_SEARCHED = 32 }; /* keeps the time for each statement bounded */
    if (!map_add(seen, body))
        return false;
    return map_size(seen) > MOST_SEARCHED ||
           statements_have(body->unit->body, reaches_out, &(Search){designator, body, seen});
}

bool callee_may_read(const Node *call, const Node *designator)
{
    Route route = route_of(designator);
    const Symbol *variable = list_at(route.symbols, 0);
    const Scope *body = call->symbol ? call->symbol->definition : NULL;
    bool is_shared = route.has_pointer || route.is_target || !variable || variable->is_static;
    bool is_external = body && body->host && !body->host->procedure;
    if (!is_shared && (is_external || (body && !body->host)))
        return false;
    /* Any override may be the one that is called. */
    if (call->text && call->b && is_shared)
        return true;
    return body_may_read(call->symbol, designator, map_new());
}

static bool any_may_read(const List *expressions, const Node *designator)
{
    FOR_EACH (Node, expression, expressions)
        if (may_read(expression, designator))
            return true;
    return false;
}

bool subscripts_may_read(const Node *designator, const Node *other)
{
    if (!designator || !node_is_selection(designator))
        return may_read(designator, other);
    return any_may_read(designator->items, other) || may_read(designator->b, other) ||
           may_read(designator->c, other) || subscripts_may_read(designator->a, other);
}

/* Whether it is an inquiry about a shape, which no store to elements of numbers changes. */
static bool asks_for_kept_shape(const Node *expression, const Node *stored)
{
    return stored->kind == NODE_SUBSCRIPT && is_number(stored->type) && expression->kind == NODE_INTRINSIC &&
           g_strv_contains((const char *[]){"size", "shape", "lbound", "ubound", NULL}, expression->text);
}

bool may_read(const Node *expression, const Node *designator)
{
    if (!expression)
        return false;
    if (node_is_selection(expression))
        return may_overlap(expression, designator) || subscripts_may_read(expression, designator);
    if (asks_for_kept_shape(expression, designator))
        return subscripts_may_read(argument_at(expression, 0), designator) ||
               may_read(argument_at(expression, 1), designator);
    if (expression->kind == NODE_CALL)
        return may_read(expression->a, designator) || any_may_read(expression->items, designator) ||
               callee_may_read(expression, designator);
    return may_read(expression->a, designator) || may_read(expression->b, designator) ||
           may_read(expression->c, designator) || any_may_read(expression->items, designator);
}

/* ---- The order of an assignment's loops ---- */

/* Whether subscripts of the two, where they overlap at all, count in the same array. */
static bool share_subscripts(const Array *a, const Array *b)
{
    if (!a->section || !b->section || !a->section->storage->rank)
        return false;
    const Storage *x = a->section->storage, *y = b->section->storage;
    Route first = route_of(a->designator), second = route_of(b->designator);
    int depth = list_length(first.symbols), other_depth = list_length(second.symbols);
    FOR_EACH (Selection, selection, a->section->selections)
        depth -= selection->component != NULL;
    FOR_EACH (Selection, selection, b->section->selections)
        other_depth -= selection->component != NULL;
    if (x->rank != y->rank || depth != other_depth || !routes_agree(&first, &second))
        return false;
    /* Without a pointer, the same component of two records is the same memory or none of it. */
    return !first.has_pointer || (x->place && y->place && expr_equal(x->place, y->place)) ||
           (x->pointer && y->pointer && expr_equal(x->pointer, y->pointer));
}

typedef struct {
    const Expr *least, *greatest; /* NULL where it is not known */
} Interval;

static Interval interval_of(const Subscript *subscript, const Expr *extent)
{
    if (!subscript->stride)
        return (Interval){subscript->first, subscript->first};
    if (subscript->vector || subscript->stride->kind != EXPR_INTEGER || !extent)
        return (Interval){0};
    const Expr *last = index_add(subscript->first, index_multiply(subscript->stride, index_plus(extent, -1)));
    return subscript->stride->integer > 0 ? (Interval){subscript->first, last}
                                          : (Interval){last, subscript->first};
}

static bool is_below(Interval a, Interval b)
{
    long long distance;
    return a.greatest && b.least && index_distance(b.least, a.greatest, &distance) && distance > 0;
}

typedef enum { APART, SHIFTED, TANGLED } Relation;

/* If SHIFTED, the element read at position p is the one stored at p + shifts. */
static Relation relate_sections(const Array *stored, const Array *read, long long *shifts)
{
    Relation relation = stored->rank == read->rank ? SHIFTED : TANGLED;
    for (int d = 0, i = 0, j = 0; d < stored->section->storage->rank; d++) {
        const Subscript *a = &stored->section->subscripts[d], *b = &read->section->subscripts[d];
        Interval first = interval_of(a, stored->extent[i]), second = interval_of(b, read->extent[j]);
        if (is_below(first, second) || is_below(second, first))
            return APART;
        long long distance = 0;
        bool is_parallel = a->stride && b->stride && !a->vector && !b->vector &&
                           expr_equal(a->stride, b->stride) && index_distance(b->first, a->first, &distance);
        long long stride = is_parallel && a->stride->kind == EXPR_INTEGER ? a->stride->integer : 0;
        if (stride && distance % stride)
            return APART;
        if (is_parallel && i == j && (stride || !distance))
            shifts[i] = stride ? distance / stride : 0;
        else if (a->stride || b->stride)
            relation = TANGLED;
        i += a->stride != NULL;
        j += b->stride != NULL;
    }
    return relation;
}

/* Adds the direction that one reading needs. False if there is none. */
static bool constrain_order(const Array *target, const Reading *reading, Order *order)
{
    if (!may_overlap(target->designator, reading->array->designator))
        return true;
    long long shifts[MOST_DIMENSIONS] = {0};
    Relation relation =
        share_subscripts(target, reading->array) ? relate_sections(target, reading->array, shifts) : TANGLED;
    if (relation != SHIFTED || !reading->is_aligned)
        return relation == APART;
    int outermost = target->rank - 1;
    while (outermost >= 0 && !shifts[outermost])
        outermost--;
    if (outermost >= 0)
        *(shifts[outermost] > 0 ? &order->forward : &order->reversed) |= 1U << outermost;
    return true;
}

bool find_safe_order(const Array *target, const Array *source, Order *order)
{
    *order = (Order){0};
    if (!target->designator)
        return true;
    FOR_EACH (Node, call, source->calls)
        if ((call->kind == NODE_CALL ? callee_may_read : may_read)(call, target->designator))
            return false;
    FOR_EACH (Reading, reading, source->readings)
        if (!constrain_order(target, reading, order))
            return false;
    return !(order->forward & order->reversed);
}
