/* Turns initialisers and DATA statements into runs of initial values. */
#include "front/fortran/meaning/constants.h"

static void add_run(Symbol *symbol, long first, long count, Node *value)
{
    if (!symbol->initial)
        symbol->initial = list_new();
    Initial *last = list_last(symbol->initial);
    if (last && last->value == value && !value->rank && last->first + last->count == first)
        last->count += count;
    else if (count > 0)
        list_add(symbol->initial, NEW(Initial, first, count, value));
}

/* The expression itself if it has no value of that type. */
static Node *stored_value(const Scope *scope, Node *expression, const DataType *type)
{
    Node *value = evaluate(scope, expression);
    value = value ? convert_value(scope, value, type) : NULL;
    return value ? value : expression;
}

void set_initial(Symbol *symbol, Node *expression)
{
    Scope *scope = symbol->declaration->home;
    bool holds_address = symbol->is_pointer || symbol->is_allocatable;
    Node *value = holds_address ? NULL : evaluate(scope, expression);
    value = value ? convert_value(scope, value, symbol->type) : NULL;
    long count = holds_address ? 1 : element_count(symbol);
    if (symbol->kind == SYMBOL_COMPONENT)
        symbol->declaration->expression = value ? value : expression;
    if (count < 0) {
        fault(scope, symbol->span, "give it constant bounds", "cannot work out the size of '%s'",
              symbol->name);
    } else if (!value || !value->rank) {
        add_run(symbol, 0, count, value ? value : expression);
    } else if (list_length(value->items) != count) {
        fault(scope, expression->span, "give one value for each element",
              "'%s' has %ld elements, but %d values", symbol->name, count, list_length(value->items));
    } else {
        FOR_EACH (Node, element, value->items)
            add_run(symbol, element_index, 1, element);
    }
}

static int by_first_element(const void *a, const void *b, void *context G_GNUC_UNUSED)
{
    long first = (*(Initial *const *)a)->first, second = (*(Initial *const *)b)->first;
    return (first > second) - (first < second);
}

/* Compilers disagree on which of two values an element gets. */
void order_initials(Scope *scope, const Symbol *symbol)
{
    if (list_length(symbol->initial) < 2)
        return;
    list_sort(symbol->initial, by_first_element, NULL);
    const Initial *furthest = NULL;
    FOR_EACH (const Initial, run, symbol->initial) {
        long end = furthest ? furthest->first + furthest->count : 0;
        if (furthest && run->first < end && is_literal(run->value) && is_literal(furthest->value) &&
            compare_values(run->value, furthest->value) != 0)
            fault(scope, symbol->span, "remove one of them", "'%s' is given two different initial values",
                  symbol->name);
        if (run->first + run->count > end)
            furthest = run;
    }
}

/* ---- DATA ---- */

typedef struct {
    Scope *scope;
    List *values; /* of Initial, whose `count` is how many are left */
    int next;
} Supply;

/* Takes up to `*count` of the next value, and says how many. NULL when they have run out, which compilers
 * allow. */
static Node *take(Supply *supply, long *count)
{
    Initial *run = list_at(supply->values, supply->next);
    if (!run)
        return NULL;
    *count = MIN(*count, run->count);
    run->count -= *count;
    supply->next += !run->count;
    return run->value;
}

/* What an element holds before any of its parts is set. */
static Node *blank_value(const Scope *scope, const DataType *type)
{
    if (type->class == DATA_DERIVED)
        return blank_structure(type->derived);
    if (type->class == DATA_CHARACTER)
        return string_value("", type->length);
    return convert_value(scope, integer_value(default_type(scope, DATA_INTEGER), 0), type);
}

/* Values are shared, so one that is to change is replaced by a copy. */
static Node *make_own(Node **slot)
{
    Node *copy = arena_copy(*slot, sizeof **slot);
    copy->items = list_copy(copy->items);
    return *slot = copy;
}

static Node **element_slot(Symbol *variable, long position)
{
    Declaration *declared = variable->declaration;
    declared->pieces = declared->pieces ? declared->pieces : map_new();
    Initial *piece = map_get(declared->pieces, GSIZE_TO_POINTER(position + 1));
    if (!piece) {
        add_run(variable, position, 1, blank_value(declared->home, variable->type));
        piece = list_last(variable->initial);
        map_put(declared->pieces, GSIZE_TO_POINTER(position + 1), piece);
    }
    return &piece->value;
}

static Node **slot_of(const Scope *scope, const Node *designator);

/* Where the value is of one element of a variable or a component; NULL if that cannot be told. */
static Node **slot_in(const Scope *scope, const Node *whole, long position)
{
    if (whole->kind == NODE_VARIABLE)
        return element_slot(whole->symbol, position);
    Node **record = whole->kind == NODE_COMPONENT ? slot_of(scope, whole->a) : NULL;
    const List *components =
        record && (*record)->kind == NODE_STRUCTURE ? all_components((*record)->type->derived) : NULL;
    int index = components ? list_index(components, whole->symbol) : -1;
    if (index < 0)
        return components ? record : NULL; /* the parent component is the record itself */
    Node **slot = (Node **)&make_own(record)->items->pdata[index];
    if ((*slot)->kind == NODE_ABSENT)
        *slot = blank_value(scope, whole->type);
    if (!whole->symbol->rank || !*slot)
        return slot;
    if (!(*slot)->rank) {
        List *elements = list_new();
        for (long i = element_count(whole->symbol); i > 0; i--)
            list_add(elements, *slot);
        *slot = array_value(whole->type, elements, 1, NULL);
    }
    return position < list_length((*slot)->items) ? (Node **)&make_own(slot)->items->pdata[position] : NULL;
}

static Node **slot_of(const Scope *scope, const Node *designator)
{
    if (designator->rank)
        return NULL;
    if (designator->kind != NODE_SUBSCRIPT)
        return slot_in(scope, designator, 0);
    const Node *position = selected_positions(scope, designator);
    return position ? slot_in(scope, designator->a, position->integer) : NULL;
}

static bool set_substring(const Scope *scope, const Node *substring, Supply *supply)
{
    Node **slot = slot_of(scope, substring->a);
    long first = 1, last = substring->a->type->length, one = 1;
    if (!slot || (*slot)->kind != NODE_STRING ||
        (substring->b && !evaluate_integer(scope, substring->b, &first)) ||
        (substring->c && !evaluate_integer(scope, substring->c, &last)) || first < 1 ||
        last > (*slot)->type->length)
        return false;
    Node *given = take(supply, &one);
    const Node *piece =
        given && given->kind == NODE_STRING ? string_value(given->text, last - first + 1) : NULL;
    if (piece && first <= last) {
        const char *old = (*slot)->text;
        *slot = string_value(arena_format("%.*s%s%s", (int)first - 1, old, piece->text, old + last),
                             (long)strlen(old));
    }
    return piece || !given;
}

static bool set_elements(const Scope *scope, const Node *whole, long first, long count, Supply *supply)
{
    while (count > 0) {
        long taken = whole->kind == NODE_VARIABLE ? count : 1;
        Node *given = take(supply, &taken);
        if (!given)
            return true;
        Node *value = whole->symbol->is_pointer ? given : stored_value(scope, given, whole->type);
        if (whole->kind == NODE_VARIABLE) {
            add_run(whole->symbol, first, taken, value);
        } else {
            Node **slot = slot_in(scope, whole, first);
            if (!slot)
                return false;
            *slot = value;
        }
        first += taken;
        count -= taken;
    }
    return true;
}

static bool set_object(const Scope *scope, const Node *object, void *supply)
{
    if (object->kind == NODE_IMPLIED)
        return for_each_trip(scope, object, set_object, supply);
    Symbol *variable = designator_base(object);
    if (!variable || variable->kind != SYMBOL_VARIABLE || variable->is_dummy || object->kind == NODE_PART)
        return false;
    variable->is_static = true;
    if (object->kind == NODE_SUBSTRING)
        return set_substring(scope, object, supply);
    if (object->kind != NODE_SUBSCRIPT) {
        long count = object->symbol->is_pointer ? 1 : element_count(object->symbol);
        return count >= 0 && set_elements(scope, object, 0, count, supply);
    }
    const Node *positions = selected_positions(scope, object);
    long count = !positions ? 0 : positions->rank ? list_length(positions->items) : 1;
    for (long i = 0; i < count; i++)
        if (!set_elements(scope, object->a, value_element(positions, i)->integer, 1, supply))
            return false;
    return positions != NULL;
}

static List *resolve_values(Scope *scope, const List *written)
{
    List *runs = list_new();
    FOR_EACH (Node, item, written) {
        bool is_repeated = item->kind == NODE_BINARY && is(item->text, "*");
        long count = 1;
        if (is_repeated && !evaluate_integer(scope, resolved_copy(scope, item->a), &count))
            fault(scope, item->span, "use an integer constant", "this repeat count is not a constant");
        if (count > 0)
            list_add(runs, NEW(Initial, 0, count, resolved_copy(scope, is_repeated ? item->b : item)));
    }
    return runs;
}

void resolve_data(Scope *scope, const Statement *data)
{
    Supply supply = {scope, resolve_values(scope, data->values)};
    FOR_EACH (Node, item, data->items)
        if (!set_object(scope, resolved_copy(scope, item), &supply))
            fault(scope, item->span,
                  "name a variable of constant size, with constant subscripts within its bounds",
                  "DATA cannot set this");
}
