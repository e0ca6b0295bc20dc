/* Finds members of COMMON that old code uses past their ends, to reach their neighbours. The standard forbids
 * that, so it is assumed only where declarations or constants suggest it. A false alarm costs speed, and
 * the members' own names in a head. */
#include "front/fortran/translate/procedures.h"

static Common *common_of(const Node *node)
{
    return node->kind == NODE_VARIABLE && node->symbol->area ? node->symbol->area->common : NULL;
}

/* The values that an integer is known to reach. */
typedef struct {
    bool is_known;
    long long least, greatest;
} Reach;

static Reach reach_between(long long a, long long b)
{
    return (Reach){llabs(a) <= G_MAXINT && llabs(b) <= G_MAXINT, MIN(a, b), MAX(a, b)};
}

static Reach reach_of(const Node *node, const List *constructs);

static Reach counter_reach(const Symbol *counter, const List *constructs)
{
    FOR_EACH (const Statement, loop, constructs) {
        if (loop->kind != STATEMENT_DO || !loop->a || loop->a->d->symbol != counter)
            continue;
        Reach first = reach_of(loop->a->a, NULL), last = reach_of(loop->a->b, NULL);
        if (first.is_known && last.is_known)
            return reach_between(first.least, last.least);
    }
    return (Reach){0};
}

static Reach reach_of(const Node *node, const List *constructs)
{
    if (node->kind == NODE_INTEGER)
        return reach_between(node->integer, node->integer);
    if (node->kind == NODE_VARIABLE)
        return counter_reach(node->symbol, constructs);
    if (node->kind == NODE_PARENTHESES)
        return reach_of(node->a, constructs);
    if (node->kind != NODE_BINARY)
        return (Reach){0};
    Reach a = reach_of(node->a, constructs), b = reach_of(node->b, constructs);
    if (!a.is_known || !b.is_known)
        return (Reach){0};
    if (g_str_equal(node->text, "+"))
        return reach_between(a.least + b.least, a.greatest + b.greatest);
    if (g_str_equal(node->text, "-"))
        return reach_between(a.least - b.greatest, a.greatest - b.least);
    return g_str_equal(node->text, "*") ? reach_between(a.least * b.least, a.greatest * b.greatest)
                                        : (Reach){0};
}

/* How many elements come before the furthest that is known to be picked; negative if one precedes them all.
 */
static long long furthest_offset(const Node *element, const List *constructs)
{
    const Bounds *bounds = declared_bounds(element->a->symbol);
    long long least = 0, greatest = 0, stride = 1;
    FOR_EACH (const Node, subscript, element->items) {
        Reach reach = reach_of(subscript, constructs);
        if (reach.is_known) {
            least += stride * (reach.least - bounds->dimensions[subscript_index].lower);
            greatest += stride * (reach.greatest - bounds->dimensions[subscript_index].lower);
        }
        stride *= bounds->dimensions[subscript_index].extent;
    }
    return least < 0 ? least : greatest;
}

static bool is_member_element(const Node *node)
{
    return node->kind == NODE_SUBSCRIPT && !node->rank && common_of(node->a) &&
           declared_length(node->a->symbol) != LENGTH_UNKNOWN && list_length(node->items) == node->a->rank;
}

/* Old code declares a length of 1 for one that it does not know. A named constant that is 1 means just that.
 */
static bool has_placeholder_length(const Symbol *array)
{
    return declared_length(array) == 1 && array->dimensions[array->rank - 1].is_literal;
}

Common *common_overrun_by_subscript(const Node *node, const List *constructs)
{
    if (!is_member_element(node))
        return NULL;
    long length = declared_length(node->a->symbol);
    long long offset = furthest_offset(node, constructs);
    bool is_placeholder = has_placeholder_length(node->a->symbol) &&
                          ((const Node *)list_at(node->items, 0))->kind != NODE_INTEGER;
    return is_placeholder || offset < 0 || offset >= length ? common_of(node->a) : NULL;
}

/* Whether a call has a constant that could count more elements than these, and no more than the block has. */
static bool has_greater_count(const Node *call, long long elements, const Symbol *member)
{
    long long bytes = 0;
    FOR_EACH (const Area, area, member->area->common->areas)
        bytes += area->bytes;
    FOR_EACH (const Node, item, call->items)
        if (item->kind == NODE_INTEGER && item->integer > elements &&
            item->integer <= bytes / MAX(member->type->kind, 1))
            return true;
    return false;
}

Common *common_overrun_by_call(const Node *call, const Node *actual, const Symbol *dummy)
{
    const Node *member = is_member_element(actual) ? actual->a : actual;
    if (!common_of(member) || (dummy->shape != SHAPE_EXPLICIT && dummy->shape != SHAPE_ASSUMED_SIZE))
        return NULL;
    long long left = declared_length(member->symbol) - (member == actual ? 0 : furthest_offset(actual, NULL));
    /* Old code declares a length of 1 for one that it does not know. */
    long length = declared_length(dummy);
    bool runs_on = length > 1 ? length > left : left == 1 || has_greater_count(call, left, member->symbol);
    return runs_on ? common_of(member) : NULL;
}
