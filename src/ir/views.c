#include "ir/views.h"

#include "ir/stmt.h"

static Expr *narrowed(const Expr *integer)
{
    while (expr_is_op(integer, OP_CONVERT) && integer->operands[0]->type->kind == TYPE_INTEGER &&
           !integer->operands[0]->type->is_unsigned && integer->type->bytes >= type_int.bytes &&
           integer->operands[0]->type->bytes >= type_int.bytes &&
           integer->operands[0]->type->bytes <= integer->type->bytes)
        integer = integer->operands[0];
    return (Expr *)integer;
}

Expr *clamped_count(const Expr *expr)
{
    expr = narrowed(expr);
    return expr_is_op(expr, OP_IMAX) && expr_is_number(expr->operands[1], 0) ? expr->operands[0] : NULL;
}

Expr *expr_clamped(Expr *count)
{
    count = narrowed(count);
    if (count->kind == EXPR_INTEGER)
        return expr_integer(&type_offset, MAX(count->integer, 0));
    bool is_size = clamped_count(count) || expr_is_op(count, OP_EXTENT);
    return expr_convert(&type_offset,
                        is_size ? count : expr_op(OP_IMAX, count->type, count, expr_zero(count->type), NULL));
}

/* `a - b + c`, with the constants together. */
static Expr *shifted(const Expr *a, const Expr *b, const Expr *c)
{
    Expr *moved = expr_copy(narrowed(a));
    if (b->kind == EXPR_INTEGER && c->kind == EXPR_INTEGER)
        return expr_plus(moved, c->integer - b->integer);
    if (b->kind == EXPR_INTEGER)
        return expr_plus(expr_binary(OP_ADD, moved, expr_copy(narrowed(c))), -b->integer);
    return expr_binary(OP_ADD, expr_binary(OP_SUB, moved, expr_copy(narrowed(b))), expr_copy(narrowed(c)));
}

static Expr *one(void)
{
    return expr_integer(&type_int, 1);
}

Expr *expr_allocated_view(Expr *bare, Expr *const *bounds, int rank)
{
    List *extents = list_new();
    List *lowers = list_new();
    bool starts_at_one = true;
    for (int i = 0; i < 2 * rank; i += 2) {
        list_add(extents, shifted(bounds[i + 1], bounds[i], one()));
        list_add(lowers, expr_copy(bounds[i]));
        starts_at_one &= expr_is_number(bounds[i], 1);
    }
    Expr *view = expr_view(bare, extents);
    return starts_at_one ? view : expr_rebound(view, lowers);
}

static Expr *extent_of(const Expr *array, int dimension)
{
    if (!expr_is_reshaping(array))
        return expr_bound(OP_EXTENT, expr_copy(array), dimension);
    if (array->op == OP_VIEW)
        return expr_clamped(expr_copy(array->operands[dimension + 1]));
    int seen = 0;
    for (int i = 1; array->op == OP_SECTION && i < array->count; i++) {
        Expr *const *triplet = array->operands[i]->operands;
        if (expr_is_op(array->operands[i], OP_TRIPLET) && seen++ == dimension)
            return expr_clamped(
                expr_binary(OP_DIV, shifted(triplet[1], triplet[0], triplet[2]), expr_copy(triplet[2])));
    }
    return extent_of(array->operands[0], dimension);
}

/* Of a dimension that is not empty. */
static Expr *lower_of(const Expr *array, int dimension)
{
    if (!expr_is_reshaping(array))
        return expr_bound(OP_LOWER, expr_copy(array), dimension);
    return array->op == OP_REBOUND ? expr_copy(array->operands[dimension + 1]) : one();
}

static Expr *is_positive(Expr *extent)
{
    return expr_binary(OP_GT, extent, expr_zero(&type_offset));
}

static Expr *bound_of(Op op, const Expr *array, int dimension)
{
    Expr *extent = extent_of(array, dimension);
    Expr *lower = lower_of(array, dimension);
    if (op == OP_EXTENT || expr_is_number(lower, 1))
        return op == OP_LOWER ? expr_convert(&type_offset, lower) : extent;
    Expr *bound = op == OP_LOWER ? lower : shifted(extent, one(), lower);
    return expr_select(is_positive(extent), expr_convert(&type_offset, bound),
                       expr_integer(&type_offset, op == OP_LOWER));
}

static Expr *element_of(const Expr *array, const List *subscripts)
{
    if (!expr_is_reshaping(array))
        return expr_subscripted(expr_copy(array), subscripts);
    const Expr *whole = array->operands[0];
    if (array->op == OP_VIEW) {
        Expr *offset = NULL;
        FOR_EACH_REVERSED (Expr, subscript, subscripts) {
            Expr *within = expr_plus(subscript, -1);
            offset = offset ? expr_offset(within, expr_copy(array->operands[subscript_index + 1]), offset)
                            : within;
        }
        return expr_element(expr_copy(whole), offset);
    }
    List *inner = list_new();
    bool is_whole = array->op == OP_REBOUND || array->count == 1;
    FOR_EACH (Expr, subscript, is_whole ? subscripts : NULL)
        list_add(inner,
                 shifted(subscript, lower_of(array, subscript_index), lower_of(whole, subscript_index)));
    for (int i = 1, used = 0; !is_whole && i < array->count; i++) {
        Expr *const *triplet = array->operands[i]->operands;
        if (!expr_is_op(array->operands[i], OP_TRIPLET)) {
            list_add(inner, expr_copy(array->operands[i]));
            continue;
        }
        Expr *steps = expr_binary(OP_MUL, list_at(subscripts, used++), expr_copy(triplet[2]));
        list_add(inner, shifted(steps, triplet[2], triplet[0]));
    }
    return element_of(whole, inner);
}

static bool starts_at_address(const Expr *array)
{
    return array->op == OP_VIEW ||
           (expr_is_reshaping(array->operands[0]) && starts_at_address(array->operands[0]));
}

static bool is_valid_subscript(const Expr *subscript, const Expr *array, int dimension)
{
    const Expr *lower = lower_of(array, dimension), *extent = narrowed(extent_of(array, dimension));
    subscript = narrowed(subscript);
    if (subscript->kind != EXPR_INTEGER || lower->kind != EXPR_INTEGER)
        return expr_equal(subscript, narrowed(lower));
    long long skipped = subscript->integer - lower->integer;
    return !skipped || (skipped > 0 && extent->kind == EXPR_INTEGER && skipped < extent->integer);
}

/* An empty section may start anywhere, and Fortran can name no element outside an array. */
static bool may_start_outside(const Expr *array)
{
    for (int i = 1, dimension = 0; array->op == OP_SECTION && i < array->count; i++) {
        if (!expr_is_op(array->operands[i], OP_TRIPLET))
            continue;
        const Expr *extent = narrowed(extent_of(array, dimension++));
        if (!(extent->kind == EXPR_INTEGER && extent->integer > 0) &&
            !is_valid_subscript(array->operands[i]->operands[0], array->operands[0], i - 1))
            return true;
    }
    return array->op != OP_VIEW && may_start_outside(array->operands[0]);
}

static Expr *first_address(const Expr *array)
{
    List *lowers = list_new();
    for (int i = 0; i < array->type->rank; i++)
        list_add(lowers, lower_of(array, i));
    return expr_address(element_of(array, lowers));
}

static void choose_first(Expr **slot, void *condition)
{
    if (expr_is_op(*slot, OP_SELECT) && expr_equal((*slot)->operands[0], condition))
        *slot = expr_copy((*slot)->operands[1]);
}

static bool is_choice(const Expr *node, const void *unused)
{
    (void)unused;
    return expr_is_op(node, OP_SELECT);
}

static void fold_views(Expr **slot, void *unused)
{
    (void)unused;
    if (expr_is_op(*slot, OP_CONVERT))
        *slot = through_views(*slot);
}

void assume_bounds(Expr **slot, const Expr *has_elements)
{
    if (!expr_any(*slot, is_choice, NULL))
        return;
    *slot = expr_copy(*slot);
    expr_walk(slot, choose_first, (void *)has_elements);
    expr_walk(slot, fold_views, NULL);
    expr_substitute(slot, map_new());
}

Expr *through_views(Expr *node)
{
    if (expr_is_op(node, OP_CONVERT) && node->type->kind == TYPE_INTEGER &&
        type_same(narrowed(node->operands[0])->type, node->type))
        return narrowed(node->operands[0]);
    const Expr *array = node->count ? node->operands[0] : NULL;
    if (!array || !expr_is_reshaping(array) || array->type->is_polymorphic)
        return node;
    if (expr_is_op(node, OP_LOWER) || expr_is_op(node, OP_UPPER) || expr_is_op(node, OP_EXTENT))
        return bound_of(node->op, array, (int)node->operands[1]->integer);
    if (expr_is_op(node, OP_CONVERT) && type_is_pointer(node->type) && !type_is_described(node->type) &&
        type_same(node->type->element, array->type->element) && starts_at_address(array) &&
        !may_start_outside(array))
        return expr_convert(node->type, first_address(array));
    if (node->kind != EXPR_ELEMENT || !expr_is_op(node->operands[1], OP_SUBSCRIPTS))
        return node;
    List *subscripts = list_new();
    for (int i = 0; i < node->operands[1]->count; i++) {
        Expr *subscript = expr_copy(node->operands[1]->operands[i]);
        assume_bounds(&subscript, is_positive(extent_of(array, i)));
        list_add(subscripts, subscript);
    }
    Expr *element = element_of(array, subscripts);
    element->cells = node->cells;
    return element;
}
