/* Evaluates constant expressions, of any rank. */
#include "front/fortran/meaning/constants.h"

static const DataType position_type = {.class = DATA_INTEGER, .kind = 8};

bool evaluate_integer(const Scope *scope, const Node *node, long *result)
{
    const Node *value = node->type->class == DATA_INTEGER && !node->rank ? evaluate(scope, node) : NULL;
    if (value)
        *result = value->integer;
    return value != NULL;
}

/* ---- Ranges and loops ---- */

typedef struct {
    long first, step, count;
} Steps;

/* Of a NODE_RANGE or NODE_CONTROL. `declared` (optional) has the bounds that it leaves out. */
static bool constant_steps(const Scope *scope, const Node *range, const Dimension *declared, Steps *steps)
{
    const Node *first = range->a ? range->a : declared ? declared->lower : NULL;
    const Node *last = range->b ? range->b : declared ? declared->upper : NULL;
    long end = 0, span = 0;
    steps->step = 1;
    if (!first || !last || !evaluate_integer(scope, first, &steps->first) ||
        !evaluate_integer(scope, last, &end) ||
        (range->c && !evaluate_integer(scope, range->c, &steps->step)) || !steps->step ||
        __builtin_sub_overflow(end, steps->first, &span) ||
        __builtin_add_overflow(span, steps->step, &span) || span == LONG_MIN)
        return false;
    steps->count = MAX(span / steps->step, 0);
    return true;
}

bool for_each_trip(const Scope *scope, const Node *loop, bool (*visit)(const Scope *, const Node *, void *),
                   void *context)
{
    Steps steps;
    const Symbol *index = loop->a->d->symbol;
    bool is_sound =
        index && constant_steps(scope, loop->a, NULL, &steps) && steps.count <= 16L * MOST_FOLDED_ELEMENTS;
    for (long trip = 0; is_sound && trip < steps.count; trip++) {
        index->declaration->value = integer_value(index->type, steps.first + trip * steps.step);
        FOR_EACH (Node, item, loop->items)
            is_sound = is_sound && visit(scope, item, context);
        index->declaration->value = NULL;
    }
    return is_sound;
}

/* ---- Shapes ---- */

static bool count_elements(const Scope *scope, const Node *item, void *total)
{
    if (item->kind == NODE_IMPLIED)
        return for_each_trip(scope, item, count_elements, total);
    long count = 1;
    for (int i = 0; i < item->rank; i++) {
        long extent = static_extent(scope, item, i);
        if (extent < 0 || __builtin_mul_overflow(count, extent, &count))
            return false;
    }
    return !is_unknown(item->type) && !__builtin_add_overflow(*(long *)total, count, (long *)total) &&
           *(long *)total <= MOST_FOLDED_ELEMENTS;
}

static long constructor_extent(const Scope *scope, const Node *array)
{
    long total = 0;
    FOR_EACH (Node, item, array->items)
        if (!count_elements(scope, item, &total))
            return -1;
    return total;
}

static long section_extent(const Scope *scope, const Node *section, int dimension)
{
    const Symbol *array = section->a->symbol;
    FOR_EACH (Node, subscript, section->items) {
        if (!subscript->rank || dimension-- > 0)
            continue;
        if (subscript->kind != NODE_RANGE)
            return static_extent(scope, subscript, 0);
        Steps steps;
        const Dimension *declared = array->dimensions ? &array->dimensions[subscript_index] : NULL;
        return constant_steps(scope, subscript, declared, &steps) ? steps.count : -1;
    }
    return -1;
}

static long conforming_extent(const Scope *scope, const Node *node, int dimension)
{
    long extent = node->a ? static_extent(scope, node->a, dimension) : -1;
    extent = extent < 0 && node->b ? static_extent(scope, node->b, dimension) : extent;
    FOR_EACH (Node, item, node->items)
        extent = extent < 0 ? static_extent(scope, item, dimension) : extent;
    return extent;
}

static long intrinsic_extent(const Scope *scope, const Node *call, int dimension)
{
    const char *name = call->text;
    const Node *first = list_at(call->items, 0), *second = list_at(call->items, 1);
    if (intrinsic_is_elemental(name))
        return conforming_extent(scope, call, dimension);
    if (is(name, "shape") || is(name, "lbound") || is(name, "ubound"))
        return first->rank ? first->rank : -1;
    if (is(name, "cshift") || is(name, "eoshift") || is(name, "transpose"))
        return static_extent(scope, first, is(name, "transpose") ? 1 - dimension : dimension);
    if ((is(name, "maxloc") || is(name, "minloc")) && second->kind == NODE_ABSENT)
        return first->rank;
    const Node *value = evaluate(scope, is(name, "reshape") ? second : call);
    if (!value)
        return -1;
    return is(name, "reshape") ? value_element(value, dimension)->integer : value_extent(value, dimension);
}

long static_extent(const Scope *scope, const Node *node, int dimension)
{
    if (dimension < 0 || dimension >= node->rank)
        return -1;
    switch (node->kind) {
    case NODE_VARIABLE:
        return node->symbol->selector ? static_extent(scope, node->symbol->selector, dimension)
                                      : declared_extent(node->symbol, dimension);
    case NODE_COMPONENT:
        return node->a->rank ? static_extent(scope, node->a, dimension)
                             : declared_extent(node->symbol, dimension);
    case NODE_SUBSCRIPT:
        return node->a->kind == NODE_COMPONENT && node->a->a->rank
                   ? static_extent(scope, node->a->a, dimension)
                   : section_extent(scope, node, dimension);
    case NODE_ARRAY:
        return node->d ? value_extent(node, dimension) : constructor_extent(scope, node);
    case NODE_SUBSTRING:
    case NODE_PART:
    case NODE_PARENTHESES:
    case NODE_UNARY:
    case NODE_BINARY:
        return conforming_extent(scope, node, dimension);
    case NODE_INTRINSIC:
        return intrinsic_extent(scope, node, dimension);
    case NODE_CALL:
        return node->symbol && node->symbol->result ? declared_extent(node->symbol->result, dimension) : -1;
    default:
        return -1;
    }
}

/* ---- Designators ---- */

/* The values that one subscript takes. */
static List *subscript_values(const Scope *scope, const Node *subscript, const Dimension *declared)
{
    if (subscript->kind != NODE_RANGE) {
        Node *value = subscript->type->class == DATA_INTEGER ? evaluate(scope, subscript) : NULL;
        return !value ? NULL : value->rank ? value->items : list_of(value);
    }
    Steps steps;
    if (!constant_steps(scope, subscript, declared, &steps) || steps.count > MOST_FOLDED_ELEMENTS)
        return NULL;
    List *values = list_new();
    for (long i = 0; i < steps.count; i++)
        list_add(values, integer_value(&position_type, steps.first + i * steps.step));
    return values;
}

Node *selected_positions(const Scope *scope, const Node *subscript)
{
    const Symbol *array = subscript->a->symbol;
    if (element_count(array) < 0)
        return NULL;
    List *positions = list_of(integer_value(&position_type, 0));
    long stride = 1, extents[MOST_DIMENSIONS];
    int rank = 0;
    FOR_EACH (Node, item, subscript->items) {
        const List *values = subscript_values(scope, item, &array->dimensions[item_index]);
        if (!values || (long)list_length(values) * list_length(positions) > MOST_FOLDED_ELEMENTS)
            return NULL;
        long lower = array->dimensions[item_index].lower->integer,
             extent = declared_extent(array, item_index);
        List *next = list_new();
        FOR_EACH (Node, value, values) {
            if (value->integer < lower || value->integer > lower + extent - 1)
                return NULL;
            FOR_EACH (Node, position, positions)
                list_add(next, integer_value(&position_type,
                                             position->integer + (value->integer - lower) * stride));
        }
        positions = next;
        stride *= extent;
        if (item->rank)
            extents[rank++] = list_length(values);
    }
    return rank ? array_value(&position_type, positions, rank, extents) : list_at(positions, 0);
}

/* A symbol's value, where a scalar stands for all of its elements, in the symbol's shape. */
static Node *shaped_like(const Symbol *symbol, Node *value)
{
    long count = element_count(symbol), extents[MOST_DIMENSIONS];
    if (!value || !symbol->rank)
        return value;
    if (count < 0 || count > MOST_FOLDED_ELEMENTS || (value->rank && list_length(value->items) != count))
        return NULL;
    List *elements = value->rank ? value->items : list_new();
    while (list_length(elements) < count)
        list_add(elements, value);
    for (int i = 0; i < symbol->rank; i++)
        extents[i] = declared_extent(symbol, i);
    return array_value(symbol->type, elements, symbol->rank, extents);
}

static Node *constant_value(const Symbol *symbol)
{
    Declaration *declared = symbol->declaration;
    if (declared->value && declared->value->rank != symbol->rank)
        declared->value = shaped_like(symbol, declared->value);
    return declared->value;
}

/* ---- Element by element ---- */

typedef Node *ScalarFolder(const Scope *scope, const Node *operation, Node *const *operands);

/* Gives the folder NULL for an operand that is absent, and after the last. */
static Node *map_values(const Scope *scope, const Node *operation, Node *const *values, int count,
                        ScalarFolder *folder)
{
    const Node *model = NULL;
    for (int i = 0; i < count; i++) {
        if (!values[i] || !values[i]->rank)
            continue;
        if (model && list_length(model->items) != list_length(values[i]->items))
            return NULL;
        model = values[i];
    }
    if (!model)
        return folder(scope, operation, values);
    Node *result = NEW(Node, .kind = NODE_ARRAY, .type = operation->type, .rank = model->rank, .d = model->d,
                       .items = list_new());
    Node **elements = NEW_ARRAY(Node *, count + 1);
    for (int position = 0; position < list_length(model->items); position++) {
        for (int i = 0; i < count; i++)
            elements[i] = values[i] ? value_element(values[i], position) : NULL;
        Node *element = folder(scope, operation, elements);
        if (!element || element->rank)
            return NULL;
        list_add(result->items, element);
    }
    return result;
}

static Node *map_operands(const Scope *scope, const Node *operation, ScalarFolder *folder)
{
    const Node *operands[] = {operation->a, operation->b, operation->c};
    Node *values[G_N_ELEMENTS(operands)] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(operands); i++) {
        values[i] = operands[i] ? evaluate(scope, operands[i]) : NULL;
        if (operands[i] && !values[i])
            return NULL;
    }
    return map_values(scope, operation, values, G_N_ELEMENTS(values), folder);
}

static Node *map_arguments(const Scope *scope, const Node *call)
{
    Node **values = NEW_ARRAY(Node *, list_length(call->items) + 3);
    FOR_EACH (Node, item, call->items) {
        values[item_index] = item->kind == NODE_ABSENT ? NULL : evaluate(scope, item);
        if (!values[item_index] && (item->kind != NODE_ABSENT || is_unknown(item->type)))
            return NULL;
    }
    return map_values(scope, call, values, list_length(call->items), elemental_value);
}

static Node *substring_value(const Scope *scope G_GNUC_UNUSED, const Node *substring G_GNUC_UNUSED,
                             Node *const *operands)
{
    long length = operands[0]->type->length;
    long first = operands[1] ? operands[1]->integer : 1, last = operands[2] ? operands[2]->integer : length;
    if (first > last)
        return string_value("", 0);
    return first >= 1 && last <= length ? string_value(operands[0]->text + first - 1, last - first + 1)
                                        : NULL;
}

static Node *part_value(const Scope *scope G_GNUC_UNUSED, const Node *part, Node *const *operands)
{
    return part->integer ? operands[0]->b : operands[0]->a;
}

static Node *component_value(const Scope *scope, const Node *component, Node *const *operands)
{
    const Node *record = operands[0];
    const Symbol *type = record->type->derived;
    const List *components = type ? all_components(type) : NULL;
    FOR_EACH (Symbol, candidate, components) {
        if (candidate == component->symbol) {
            const Node *item = list_at(record->items, candidate_index);
            return shaped_like(candidate, evaluate(scope, item));
        }
    }
    return NULL;
}

static Node *element_at(const Scope *scope G_GNUC_UNUSED, const Node *array, Node *const *operands)
{
    return value_element(array, operands[0]->integer);
}

static Node *subscripted_value(const Scope *scope, const Node *node)
{
    const Node *array = evaluate(scope, node->a);
    Node *positions =
        array && array->rank == list_length(node->items) ? selected_positions(scope, node) : NULL;
    return positions ? map_values(scope, array, &positions, 1, element_at) : NULL;
}

/* ---- Constructors ---- */

static bool add_elements(const Scope *scope, const Node *item, void *array)
{
    if (item->kind == NODE_IMPLIED)
        return for_each_trip(scope, item, add_elements, array);
    List *elements = ((Node *)array)->items;
    Node *value = evaluate(scope, item);
    value = value ? convert_value(scope, value, ((Node *)array)->type) : NULL;
    if (value && value->rank)
        list_add_all(elements, value->items);
    else if (value)
        list_add(elements, value);
    return value && list_length(elements) <= MOST_FOLDED_ELEMENTS;
}

static Node *constructed_array(const Scope *scope, const Node *constructor)
{
    if (constructor->d)
        return (Node *)constructor;
    Node *array = array_value(constructor->type, list_new(), 1, NULL);
    FOR_EACH (Node, item, constructor->items)
        if (!add_elements(scope, item, array))
            return NULL;
    return array;
}

Node *default_value(const Symbol *component)
{
    const Node *given = component->declaration->expression;
    if (given || component->is_pointer || component->is_allocatable || component->type->class != DATA_DERIVED)
        return given ? (Node *)given : absent_node(component->span);
    return blank_structure(component->type->derived);
}

Node *blank_structure(Symbol *type)
{
    Node *record = NEW(Node, .kind = NODE_STRUCTURE, .span = type->span, .type = type->type, .symbol = type,
                       .items = list_new());
    const List *components = all_components(type);
    FOR_EACH (Symbol, component, components)
        list_add(record->items, default_value(component));
    return record;
}

/* A component that has no value, such as a null pointer, keeps its expression. */
static Node *constructed_record(const Scope *scope, const Node *constructor)
{
    Node *record = arena_copy(constructor, sizeof *constructor);
    record->items = list_new();
    const List *components = all_components(constructor->type->derived);
    FOR_EACH (Symbol, component, components) {
        Node *item = list_at(constructor->items, component_index);
        Node *value = item->kind == NODE_ABSENT ? default_value(component) : evaluate(scope, item);
        value = value && item->kind != NODE_ABSENT ? convert_value(scope, value, component->type) : value;
        if (!value && !is(item->text, "null") && item->kind != NODE_PROCEDURE)
            return NULL;
        list_add(record->items, value ? value : item);
    }
    return record;
}

Node *evaluate(const Scope *scope, const Node *node)
{
    if (is_literal(node))
        return (Node *)node;
    if (node->type->class == DATA_FOREIGN)
        return NULL;
    switch (node->kind) {
    case NODE_VARIABLE:
        return constant_value(node->symbol);
    case NODE_PARENTHESES:
        return evaluate(scope, node->a);
    case NODE_UNARY:
        return node->symbol ? NULL : map_operands(scope, node, unary_value);
    case NODE_BINARY:
        return node->symbol ? NULL : map_operands(scope, node, binary_value);
    case NODE_SUBSTRING:
        return map_operands(scope, node, substring_value);
    case NODE_PART:
        return map_operands(scope, node, part_value);
    case NODE_COMPONENT:
        return map_operands(scope, node, component_value);
    case NODE_SUBSCRIPT:
        return subscripted_value(scope, node);
    case NODE_ARRAY:
        return constructed_array(scope, node);
    case NODE_STRUCTURE:
        return constructed_record(scope, node);
    case NODE_INTRINSIC:
        if (intrinsic_is_elemental(node->text))
            return map_arguments(scope, node);
        return is_inquiry(node->text) ? inquiry_value(scope, node) : transformed_value(scope, node);
    default:
        return NULL;
    }
}

/* ---- Folding in place ---- */

/* A long double is too short for the widest kind, and a compiler rounds powers and functions correctly. */
static bool is_exact(const Node *node)
{
    const DataType *type = node->type;
    bool is_floating = type->class == DATA_REAL || type->class == DATA_COMPLEX;
    bool computes = node->kind == NODE_UNARY || node->kind == NODE_BINARY || node->kind == NODE_INTRINSIC;
    if (!is_floating || !computes)
        return true;
    if (type->kind == LARGEST_KIND)
        return false;
    return is(node->text, "**") ? node->b->type->class == DATA_INTEGER
                                : node->kind != NODE_INTRINSIC || !is_transcendental(node->text);
}

/* Scalar operands have been folded already, so only a literal can have a value. */
static bool may_have_value(const Node *node)
{
    if (node->kind == NODE_UNARY || node->kind == NODE_BINARY)
        return is_literal(node->a) && (!node->b || is_literal(node->b));
    if (node->kind != NODE_INTRINSIC) {
        const Symbol *base = designator_base(node);
        return !base || base->kind == SYMBOL_CONSTANT;
    }
    FOR_EACH (Node, item, node->items)
        if (!item->rank && !is_literal(item) && item->kind != NODE_ABSENT)
            return is_inquiry(node->text);
    return true;
}

void fold(const Scope *scope, Node *node)
{
    const Node *value = !node->rank && may_have_value(node) && is_exact(node) ? evaluate(scope, node) : NULL;
    if (!value || !is_literal(value))
        return;
    Span span = node->span;
    *node = *value;
    node->span = span;
    node->symbol = NULL;
}
