/* Puts the arguments of an intrinsic in order, and gives its result a type and a rank. */
#include "front/fortran/meaning/constants.h"
#include "front/fortran/meaning/intrinsic_table.h"

static int position_of(const Intrinsic *intrinsic, const char *keyword)
{
    for (int i = 0; i < intrinsic->count; i++)
        if (is(intrinsic->arguments[i].keyword, keyword))
            return i;
    return -1;
}

static const Node *given(const Intrinsic *intrinsic, const List *items, const char *keyword)
{
    const Node *item = list_at(items, position_of(intrinsic, keyword));
    return item && item->kind != NODE_ABSENT ? item : NULL;
}

/* NULL if the arguments do not fit. */
static List *order_arguments(const Intrinsic *intrinsic, const Node *call)
{
    bool is_open = takes_any_number(intrinsic);
    Node *ordered[MOST_ARGUMENTS] = {0};
    List *items = list_new();
    int next = 0;
    FOR_EACH (Node, argument, call->items) {
        Node *value = argument->kind == NODE_KEYWORD ? argument->a : argument;
        if (value->kind == NODE_RANGE || value->kind == NODE_LABEL || value->kind == NODE_STAR)
            return NULL;
        if (is_open) {
            list_add(items, value);
            continue;
        }
        /* A mask may stand in the place of `dim`. */
        next += value->type->class == DATA_LOGICAL && next < intrinsic->count &&
                is(intrinsic->arguments[next].keyword, "dim");
        int position = argument->kind == NODE_KEYWORD ? position_of(intrinsic, argument->text) : next++;
        if (position < 0 || position >= intrinsic->count || ordered[position])
            return NULL;
        ordered[position] = value;
    }
    if (is_open)
        return list_length(items) >= 2 ? items : NULL;
    if (is(intrinsic->name, "allocated")) {
        ordered[0] = ordered[0] ? ordered[0] : ordered[1];
        return ordered[0] ? list_of(ordered[0]) : NULL;
    }
    for (int i = 0; i < intrinsic->count; i++) {
        if (!ordered[i] && !intrinsic->arguments[i].is_optional)
            return NULL;
        list_add(items, ordered[i] ? ordered[i] : absent_node(call->span));
    }
    return items;
}

static const DataType *common_type(const Scope *scope, const List *items)
{
    const DataType *type = NULL;
    FOR_EACH (Node, item, items) {
        if (item->type->class == DATA_FOREIGN)
            return &foreign_value;
        if (item->kind == NODE_ABSENT ||
            (item->kind == NODE_BOZ && (type || item_index + 1 < list_length(items))))
            continue;
        if (type && type->class == DATA_CHARACTER && item->type->length != type->length)
            type = character_type(LENGTH_COMPUTED);
        type = !type                                        ? item->type
               : is_numeric(type) && is_numeric(item->type) ? arithmetic_type(scope, type, item->type)
                                                            : type;
    }
    return type ? type : &foreign_value;
}

/* The type of a value that is taken from a variable. */
static const DataType *value_of(const Node *argument)
{
    const DataType *type = argument->type;
    return type->class == DATA_CHARACTER && type->length < 0 ? character_type(LENGTH_COMPUTED) : type;
}

static const DataType *result_type(const Scope *scope, Gives gives, const List *items)
{
    const Node *first = list_at(items, 0);
    bool is_complex = first && first->type->class == DATA_COMPLEX;
    switch (gives) {
    case GIVES_FIRST:
    case GIVES_SECOND:
        return value_of(list_at(items, gives == GIVES_SECOND));
    case GIVES_COMMON:
        return common_type(scope, items);
    case GIVES_PART:
        return is_complex ? type_as(scope, first->type, DATA_REAL) : value_of(list_at(items, 0));
    case GIVES_INTEGER:
        return default_type(scope, DATA_INTEGER);
    case GIVES_ADDRESS:
        return intrinsic_type(scope, DATA_INTEGER, 8);
    case GIVES_REAL:
        return is_complex ? type_as(scope, first->type, DATA_REAL) : default_type(scope, DATA_REAL);
    case GIVES_DOUBLE:
    case GIVES_DOUBLE_COMPLEX:
        return double_type(scope, gives == GIVES_DOUBLE ? DATA_REAL : DATA_COMPLEX);
    case GIVES_COMPLEX:
    case GIVES_LOGICAL:
        return default_type(scope, gives == GIVES_COMPLEX ? DATA_COMPLEX : DATA_LOGICAL);
    case GIVES_LETTER:
    case GIVES_TEXT:
        return character_type(gives == GIVES_LETTER ? 1 : LENGTH_COMPUTED);
    case GIVES_NOTHING:
        break;
    }
    return &no_type;
}

/* Negative if it cannot be told. */
static long special_rank(const Scope *scope, const char *name, const List *items)
{
    const Node *first = list_at(items, 0), *second = list_at(items, 1), *third = list_at(items, 2);
    if (is(name, "matmul"))
        return first->rank + second->rank - 2;
    if (is(name, "spread"))
        return first->rank + 1;
    if (is(name, "transfer"))
        return second->rank || third->kind != NODE_ABSENT;
    return second->rank == 1 ? static_extent(scope, second, 0) : -1;
}

static long result_rank(const Scope *scope, const Intrinsic *intrinsic, const List *items)
{
    const Node *first = list_at(items, 0);
    bool has_dim = given(intrinsic, items, "dim");
    int highest = 0;
    switch (intrinsic->family->rank) {
    case RANK_ELEMENTAL:
        FOR_EACH (Node, item, items)
            highest = MAX(highest, item->rank);
        return highest;
    case RANK_0:
    case RANK_1:
        return intrinsic->family->rank == RANK_1;
    case RANK_OF_FIRST:
    case RANK_OF_SECOND:
        return ((const Node *)list_at(items, intrinsic->family->rank == RANK_OF_SECOND))->rank;
    case RANK_REDUCED:
    case RANK_LOCATED:
        if (!first->rank && !is_unknown(first->type))
            return -1;
        return has_dim ? MAX(first->rank - 1, 0) : intrinsic->family->rank == RANK_LOCATED;
    case RANK_INQUIRED:
        return !has_dim;
    case RANK_SPECIAL:
        break;
    }
    return special_rank(scope, intrinsic->name, items);
}

static bool has_unknown(const List *items)
{
    FOR_EACH (Node, item, items)
        if (is_unknown(item->type))
            return true;
    return false;
}

/* Only what would mislead the translation is checked. */
static bool suits(const Intrinsic *intrinsic, const List *items)
{
    const Node *dim = given(intrinsic, items, "dim"), *array = list_at(items, 0);
    if (dim && dim->kind == NODE_INTEGER && array->rank &&
        (dim->integer < 1 || dim->integer > array->rank + is(intrinsic->name, "spread")))
        return false;
    bool computes = intrinsic->family->rank == RANK_ELEMENTAL && !is(intrinsic->name, "merge");
    FOR_EACH (Node, item, computes ? items : NULL)
        if (item->type->class == DATA_DERIVED || item->type->class == DATA_PROCEDURE)
            return false;
    return true;
}

Node *conversion(const Scope *scope, Node *value, const DataType *type)
{
    if (same_data_type(value->type, type))
        return value;
    Node *call = NEW(Node, .kind = NODE_INTRINSIC, .span = value->span, .rank = value->rank, .type = type,
                     .items = list_of(value));
    call->text = type->class == DATA_INTEGER ? "int" : type->class == DATA_REAL ? "real" : "cmplx";
    if (type->class == DATA_COMPLEX)
        list_add(call->items, absent_node(value->span));
    list_add(call->items, integer_value(default_type(scope, DATA_INTEGER), type->kind));
    fold(scope, call);
    return call;
}

static const DataType *call_type(Scope *scope, const Intrinsic *intrinsic, const List *items)
{
    Gives gives = intrinsic->specific ? intrinsic->specific->gives : GIVES_NOTHING;
    if (gives == GIVES_NOTHING || takes_any_number(intrinsic))
        gives = intrinsic->family->gives;
    const DataType *type = result_type(scope, gives, items);
    if (is(intrinsic->name, "cmplx") && type->class != DATA_COMPLEX)
        type =
            type->class == DATA_REAL ? type_as(scope, type, DATA_COMPLEX) : default_type(scope, DATA_COMPLEX);
    const Node *kind = given(intrinsic, items, "kind");
    return kind && type->class >= DATA_INTEGER && type->class <= DATA_LOGICAL
               ? type_of_kind(scope, type->class, kind)
               : type;
}

bool resolve_intrinsic(Scope *scope, Node *node, const char *name, bool is_function)
{
    if (is(name, "atan") && list_length(node->items) == 2)
        name = "atan2";
    const Intrinsic *intrinsic = find_intrinsic(name, is_function);
    List *items = intrinsic ? order_arguments(intrinsic, node) : NULL;
    if (!items || !suits(intrinsic, items))
        return false;
    long rank = result_rank(scope, intrinsic, items);
    if ((rank < 0 && !has_unknown(items)) || rank > MOST_DIMENSIONS)
        return false;
    *node = (Node){.kind = NODE_INTRINSIC,
                   .span = node->span,
                   .text = intrinsic->name,
                   .items = items,
                   .type = rank < 0 ? &foreign_value : call_type(scope, intrinsic, items),
                   .rank = (int)MAX(rank, 0)};
    fold(scope, node);
    /* AMAX0 and its kin compare first, and convert afterwards. */
    if (takes_any_number(intrinsic) && intrinsic->specific && intrinsic->specific->gives != GIVES_NOTHING)
        *node = *conversion(scope, arena_copy(node, sizeof *node),
                            result_type(scope, intrinsic->specific->gives, NULL));
    return true;
}
