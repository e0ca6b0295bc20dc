/* The values of transformational intrinsics on constants. */
#include "front/fortran/meaning/constants.h"
#include "front/fortran/meaning/intrinsic_table.h"

#include <math.h>

static Node *operate(const Scope *scope, const char *op, const DataType *type, Node *a, Node *b)
{
    Node operation = {.kind = NODE_BINARY, .text = op, .type = type};
    return a && b ? binary_value(scope, &operation, (Node *[]){a, b}) : NULL;
}

static Node *number(const Scope *scope, const DataType *type, int value)
{
    return convert_value(scope, integer_value(default_type(scope, DATA_INTEGER), value), type);
}

static bool is_selected(const Node *mask, long position)
{
    const Node *element = mask ? value_element(mask, position) : NULL;
    return !mask || (element && element->integer);
}

/* ---- Reductions of a whole array ---- */

static Node *accumulate(const Scope *scope, const Node *call, const Node *array, const Node *mask)
{
    const char *name = call->text;
    const char *op = is(name, "product") ? "*" : is(name, "all") ? ".and." : is(name, "any") ? ".or." : "+";
    Node *total = number(scope, call->type, is(name, "product") || is(name, "all"));
    FOR_EACH (Node, element, array->items) {
        Node *term = is(name, "count")   ? convert_value(scope, element, call->type)
                     : is(name, "norm2") ? operate(scope, "*", call->type, element, element)
                                         : element;
        if (is_selected(mask, element_index))
            total = operate(scope, op, call->type, total, term);
    }
    return total && is(name, "norm2") ? real_value(call->type, sqrtl(total->real)) : total;
}

/* -1 if no element is selected. */
static int extreme_position(const char *name, const Node *array, const Node *mask)
{
    int best = -1, sign = g_str_has_prefix(name, "max") ? 1 : -1;
    FOR_EACH (Node, element, array->items)
        if (is_selected(mask, element_index) &&
            (best < 0 || sign * compare_values(element, value_element(array, best)) > 0))
            best = element_index;
    return best;
}

static Node *reduction_value(const Scope *scope, const Node *call, Node *const *arguments)
{
    const char *name = call->text;
    const Node *array = arguments[0];
    const Node *mask = is(intrinsic_keyword(name, 2), "mask") ? arguments[2] : NULL;
    if (array->rank > 1 && arguments[1])
        return NULL;
    if (is(name, "maxval") || is(name, "minval"))
        return list_at(array->items, extreme_position(name, array, mask));
    if (!is(name, "maxloc") && !is(name, "minloc"))
        return accumulate(scope, call, array, mask);
    if (array->rank > 1 || arguments[4])
        return NULL;
    Node *position = integer_value(call->type, extreme_position(name, array, mask) + 1);
    return call->rank && position ? array_value(call->type, list_of(position), 1, NULL) : position;
}

/* ---- Products ---- */

static Node *product_value(const Scope *scope, const Node *call, const Node *a, const Node *b)
{
    long inner = value_extent(b, 0),
         extents[2] = {a->rank == 2 ? value_extent(a, 0) : 1, b->rank == 2 ? value_extent(b, 1) : 1};
    if (a->rank > 2 || b->rank > 2 || value_extent(a, a->rank - 1) != inner || !is_numeric(call->type) ||
        (!call->rank && a->type->class == DATA_COMPLEX) ||
        extents[0] * extents[1] * inner > MOST_FOLDED_ELEMENTS)
        return NULL;
    List *elements = list_new();
    for (long position = 0; position < extents[0] * extents[1]; position++) {
        long row = position % extents[0], column = position / extents[0];
        Node *total = number(scope, call->type, 0);
        for (long k = 0; k < inner; k++)
            total = operate(scope, "+", call->type, total,
                            operate(scope, "*", call->type, value_element(a, row + k * extents[0]),
                                    value_element(b, k + column * inner)));
        if (!total)
            return NULL;
        list_add(elements, total);
    }
    return call->rank ? array_value(call->type, elements, call->rank, extents) : list_at(elements, 0);
}

/* ---- Rearrangements ---- */

/* The result's element with subscripts s, from 0, is the source's at the sum of s[i] * strides[i]. */
static Node *gather(const Node *call, const List *source, const long *extents, const long *strides)
{
    long count = 1;
    for (int i = 0; i < call->rank; i++)
        if (extents[i] < 0 || __builtin_mul_overflow(count, extents[i], &count) ||
            count > MOST_FOLDED_ELEMENTS)
            return NULL;
    List *elements = list_new();
    for (long position = 0; position < count; position++) {
        long from = 0, rest = position;
        for (int i = 0; i < call->rank && extents[i] > 0; rest /= extents[i++])
            from += rest % extents[i] * strides[i];
        if (from >= list_length(source))
            return NULL;
        list_add(elements, list_at(source, (int)from));
    }
    return array_value(call->type, elements, call->rank, extents);
}

static Node *reshape_value(const Node *call, Node *const *arguments)
{
    const Node *shape = arguments[1], *pad = arguments[2], *order = arguments[3];
    long extents[MOST_DIMENSIONS] = {0}, strides[MOST_DIMENSIONS] = {0}, count = 1;
    if (list_length(shape->items) != call->rank || (order && list_length(order->items) != call->rank))
        return NULL;
    for (int i = 0; i < call->rank; i++) {
        long dimension = order ? value_element(order, i)->integer - 1 : i;
        if (dimension < 0 || dimension >= call->rank)
            return NULL;
        extents[dimension] = value_element(shape, dimension)->integer;
        strides[dimension] = count;
        if (__builtin_mul_overflow(count, extents[dimension], &count) || count > MOST_FOLDED_ELEMENTS)
            return NULL;
    }
    List *source = list_copy(arguments[0]->items);
    while (pad && list_length(pad->items) && list_length(source) < count)
        list_add_all(source, pad->items);
    return gather(call, source, extents, strides);
}

static Node *spread_value(const Node *call, Node *source, long added, long copies)
{
    long extents[MOST_DIMENSIONS] = {0}, strides[MOST_DIMENSIONS] = {0}, stride = 1;
    if (added < 0 || added >= call->rank)
        return NULL;
    for (int i = 0; i < call->rank; i++) {
        extents[i] = i == added ? MAX(copies, 0) : value_extent(source, i - (i > added));
        strides[i] = i == added ? 0 : stride;
        stride *= i == added ? 1 : extents[i];
    }
    return gather(call, source->rank ? source->items : list_of(source), extents, strides);
}

static Node *vector_value(const Node *call, const Node *array, const Node *second)
{
    List *elements = list_new();
    long count = list_length(array->items);
    FOR_EACH (Node, element, array->items) {
        if (second && is(call->text, "cshift"))
            list_add(elements,
                     value_element(array, (element_index + second->integer % count + count) % count));
        else if (is_selected(second, element_index))
            list_add(elements, element);
    }
    return array_value(call->type, elements, 1, NULL);
}

/* Between integers and reals of one size. */
static Node *transfer_value(const Node *call, const Node *source)
{
    if (call->rank || source->type->kind != call->type->kind || source->type->kind > 8)
        return NULL;
    if (source->kind == NODE_INTEGER || source->kind == NODE_BOZ)
        return value_of_bits(call->type, (unsigned long long)source->integer);
    if (source->kind != NODE_REAL)
        return NULL;
    union {
        float real;
        guint32 bits;
    } single = {(float)source->real};
    union {
        double real;
        guint64 bits;
    } wide = {(double)source->real};
    return value_of_bits(call->type, source->type->kind == 4 ? single.bits : wide.bits);
}

static Node *string_result(const Node *call, const Node *string, const Node *copies)
{
    if (is(call->text, "trim"))
        return string_value(string->text, trimmed_length(string));
    if (!is(call->text, "repeat") || !copies ||
        copies->integer > MOST_FOLDED_ELEMENTS / MAX(string->type->length, 1))
        return NULL;
    GString *text = text_new();
    for (long i = 0; i < copies->integer; i++)
        g_string_append(text, string->text);
    return string_value(text->str, (long)text->len);
}

static Node *array_result(const Scope *scope, const Node *call, Node *const *arguments)
{
    static const char *const reductions[] = {"sum",    "product", "all",    "any",    "count", "norm2",
                                             "maxval", "minval",  "maxloc", "minloc", NULL};
    const char *name = call->text;
    const Node *array = arguments[0], *second = arguments[1];
    if (g_strv_contains(reductions, name))
        return reduction_value(scope, call, arguments);
    if ((is(name, "matmul") || is(name, "dot_product")) && second && second->rank)
        return product_value(scope, call, array, second);
    if (is(name, "reshape") && second)
        return reshape_value(call, arguments);
    if (is(name, "transpose") && array->rank == 2)
        return gather(call, array->items,
                      (long[MOST_DIMENSIONS]){value_extent(array, 1), value_extent(array, 0)},
                      (long[MOST_DIMENSIONS]){value_extent(array, 0), 1});
    if ((is(name, "pack") && !arguments[2]) || (is(name, "cshift") && second && array->rank == 1))
        return vector_value(call, array, second);
    return NULL;
}

Node *transformed_value(const Scope *scope, const Node *call)
{
    const char *name = call->text;
    Node *arguments[MOST_ARGUMENTS] = {0};
    FOR_EACH (Node, item, call->items) {
        bool is_needed = item->type->class != DATA_NONE && !(is(name, "transfer") && item_index == 1);
        arguments[item_index] = is_needed ? evaluate(scope, item) : NULL;
        if (is_needed && !arguments[item_index])
            return NULL;
    }
    Node *first = arguments[0];
    if (is(name, "selected_real_kind") || (first && is(name, "selected_int_kind")) ||
        (first && first->kind == NODE_STRING && is(name, "selected_char_kind")))
        return selected_kind(call, arguments);
    if (!first || call->type->class == DATA_NONE)
        return NULL;
    if (is(name, "transfer"))
        return transfer_value(call, first);
    if (is(name, "spread") && arguments[1] && arguments[2])
        return spread_value(call, first, arguments[1]->integer - 1, arguments[2]->integer);
    if (first->kind == NODE_STRING)
        return string_result(call, first, arguments[1]);
    return first->rank ? array_result(scope, call, arguments) : NULL;
}
