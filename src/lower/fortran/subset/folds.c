/* Looks through pointer arithmetic and reshaping, so that an element is named in the array that holds it. */
#include "lower/fortran/subset/lowering.h"

#include <math.h>

static Expr *integer(long long value)
{
    return expr_integer(&type_int, value);
}

static Expr *wide_sum(Expr *a, Expr *b)
{
    if (expr_is_number(a, 0) || expr_is_number(b, 0))
        return expr_is_number(a, 0) ? b : a;
    return expr_op(OP_ADD, &type_offset, expr_convert(&type_offset, a), expr_convert(&type_offset, b), NULL);
}

static Expr *folded(Expr *expr)
{
    fold_pointers(&expr, NULL);
    return expr;
}

static Expr *bound(Op op, const Expr *described, int dimension)
{
    return folded(expr_bound(op, expr_copy(described), dimension));
}

/* Which operand of a section gives one of its dimensions. */
static int triplet_position(const Expr *section, int dimension)
{
    int position = 1;
    for (int seen = 0; !expr_is_op(section->operands[position], OP_TRIPLET) || seen++ < dimension;)
        position++;
    return position;
}

static Expr *extent_of(const Expr *reshaping, int dimension)
{
    if (reshaping->op == OP_VIEW)
        return expr_copy(reshaping->operands[1 + dimension]);
    if (reshaping->op == OP_REBOUND || reshaping->count == 1)
        return bound(OP_EXTENT, reshaping->operands[0], dimension);
    Expr *const *triplet = reshaping->operands[triplet_position(reshaping, dimension)]->operands;
    Expr *span = simplified_sum(simplified_sum(triplet[1], -1, triplet[0], 0), 1, triplet[2], 0);
    Expr *count = expr_convert(&type_offset, expr_binary(OP_DIV, span, simplified(triplet[2])));
    return simplified(expr_op(OP_IMAX, &type_offset, count, expr_zero(&type_offset), NULL));
}

static Expr *lower_of(const Expr *reshaping, int dimension)
{
    return reshaping->op == OP_REBOUND ? expr_copy(reshaping->operands[1 + dimension]) : integer(1);
}

static Expr *fold_bound(Expr *query)
{
    const Expr *array = query->operands[0];
    int dimension = (int)query->operands[1]->integer;
    if (query->op == OP_LOWER && is_dummy(array))
        return expr_integer(query->type, 1);
    if (!expr_is_reshaping(array))
        return query;
    Expr *extent = extent_of(array, dimension);
    Expr *lower = lower_of(array, dimension);
    if (query->op == OP_EXTENT || expr_is_number(lower, 1))
        return expr_convert(query->type, query->op == OP_LOWER ? lower : extent);
    Expr *value = query->op == OP_LOWER ? lower : simplified_sum(lower, 1, extent, -1);
    Expr *choice = expr_select(expr_binary(OP_GT, extent, integer(0)), value, integer(query->op == OP_LOWER));
    choice->is_eager = true;
    return expr_convert(query->type, choice);
}

/* The subscript in operand 0 of a reshaping, but for a view, that one of its own stands for. */
static Expr *inner_subscript(const Expr *reshaping, int dimension, const Expr *subscript)
{
    Expr *skipped = simplified_sum(subscript, -1, lower_of(reshaping, dimension), 0);
    if (reshaping->op == OP_REBOUND || reshaping->count == 1)
        return simplified_sum(skipped, 1, bound(OP_LOWER, reshaping->operands[0], dimension), 0);
    Expr *const *triplet = reshaping->operands[triplet_position(reshaping, dimension)]->operands;
    return simplified_sum(triplet[0], 1, expr_binary(OP_MUL, skipped, expr_copy(triplet[2])), 0);
}

static Expr *inner_triplet(const Expr *reshaping, int dimension, const Expr *triplet)
{
    Expr *stride = expr_copy(triplet->operands[2]);
    if (reshaping->op == OP_SECTION && reshaping->count > 1) {
        const Expr *own = reshaping->operands[triplet_position(reshaping, dimension)];
        stride = simplified(expr_binary(OP_MUL, stride, expr_copy(own->operands[2])));
    }
    return expr_triplet(inner_subscript(reshaping, dimension, triplet->operands[0]),
                        inner_subscript(reshaping, dimension, triplet->operands[1]), stride);
}

/* The same for a subscript or triplet in each dimension. */
static List *inner_subscripts(const Expr *reshaping, Expr *const *subscripts)
{
    List *inner = list_new();
    bool is_partial = reshaping->op == OP_SECTION && reshaping->count > 1;
    int rank = is_partial ? reshaping->count - 1 : reshaping->type->rank;
    for (int i = 0, dimension = 0; i < rank; i++) {
        if (is_partial && !expr_is_op(reshaping->operands[1 + i], OP_TRIPLET)) {
            list_add(inner, expr_copy(reshaping->operands[1 + i]));
            continue;
        }
        const Expr *own = subscripts[dimension];
        list_add(inner, (expr_is_op(own, OP_TRIPLET) ? inner_triplet : inner_subscript)(reshaping,
                                                                                        dimension++, own));
    }
    return inner;
}

static Expr *element_of_view(const Expr *view, Expr *const *subscripts)
{
    int last = view->type->rank - 1;
    Expr *index = simplified_sum(subscripts[last], 0, NULL, -1);
    for (int i = last - 1; i >= 0; i--)
        index =
            expr_offset(simplified_sum(subscripts[i], 0, NULL, -1), expr_copy(view->operands[1 + i]), index);
    return folded(expr_element(view->operands[0], index));
}

/* The flat array or bare pointer whose element an address is; NULL for any other expression. */
static Expr *addressed_array(const Expr *pointer)
{
    const Expr *place = pointer->kind == EXPR_ADDRESS ? pointer->operands[0] : NULL;
    return place && place->kind == EXPR_ELEMENT && !type_is_described(place->operands[0]->type)
               ? place->operands[0]
               : NULL;
}

static Expr *fold_element(Expr *element)
{
    Expr *base = element->operands[0];
    Expr *index = element->operands[1];
    if (addressed_array(base))
        return expr_element(addressed_array(base), wide_sum(base->operands[0]->operands[1], index));
    if (base->kind == EXPR_ADDRESS && expr_is_number(index, 0))
        return base->operands[0];
    if (!expr_is_reshaping(base) || (base->count == 1 && !base->type->rank))
        return element;
    if (base->op == OP_VIEW)
        return element_of_view(base, index->operands);
    return folded(expr_subscripted(base->operands[0], inner_subscripts(base, index->operands)));
}

static Expr *fold_section(Expr *section)
{
    Expr *whole = section->operands[0];
    bool is_renumbered = expr_is_op(whole, OP_REBOUND);
    if (section->count == 1 && is_renumbered)
        return folded(expr_section(whole->operands[0], NULL));
    if (section->count == 1)
        return is_dummy(whole) || expr_is_reshaping(whole) || !whole->type->rank ? whole : section;
    if (!is_renumbered && !expr_is_op(whole, OP_SECTION))
        return section;
    return folded(expr_section(whole->operands[0], inner_subscripts(whole, section->operands + 1)));
}

static Expr *array_of(Expr *pointer)
{
    return addressed_array(pointer) ? addressed_array(pointer) : pointer;
}

static Expr *index_of(const Expr *pointer)
{
    return addressed_array(pointer) ? expr_convert(&type_offset, pointer->operands[0]->operands[1])
                                    : expr_zero(&type_offset);
}

/* Takes the constant out of a sum. */
static long long take_constant(Expr **sum)
{
    Expr *expr = *sum;
    bool is_sum = expr_is_op(expr, OP_ADD) || expr_is_op(expr, OP_SUB);
    const Expr *last = is_sum ? expr->operands[1] : expr;
    if (last->kind != EXPR_INTEGER || last->is_named || last->integer < -G_MAXINT16 ||
        last->integer > G_MAXINT16)
        return 0;
    *sum = is_sum ? expr->operands[0] : expr_zero(expr->type);
    return expr_is_op(expr, OP_SUB) ? -last->integer : last->integer;
}

/* `i + 1 < n + 1` is `i < n`, and `i < n + 1` is `i <= n`. */
static Expr *fold_integer_comparison(Expr *test)
{
    Expr *a = test->operands[0];
    Expr *b = test->operands[1];
    long long left = take_constant(&a);
    long long right = take_constant(&b);
    if (left && left == right)
        return expr_op(test->op, test->type, a, b, NULL);
    if (test->op == OP_LT && !left && right == 1 && b->kind != EXPR_INTEGER)
        return expr_op(OP_LE, test->type, a, b, NULL);
    return test;
}

/* `a < b ? b - a : 0`, which is how a loop's trips are counted. */
static Expr *fold_choice(Expr *choice)
{
    const Expr *test = choice->operands[0];
    const Type *type = choice->type;
    bool is_order = expr_is_op(test, OP_LT) || expr_is_op(test, OP_LE) || expr_is_op(test, OP_GT);
    if (!is_order || type->kind != TYPE_INTEGER || type->is_unsigned ||
        !type_same(type, test->operands[0]->type) || !expr_is_number(choice->operands[2], 0))
        return choice;
    int larger = test->op != OP_GT;
    Expr *trips = simplified_sum(test->operands[larger], -1, test->operands[!larger], test->op == OP_LE);
    if (!expr_equal(trips, simplified(choice->operands[1])))
        return choice;
    return expr_op(OP_IMAX, type, expr_convert(type, trips), choice->operands[2], NULL);
}

/* Pointers into one array compare as their subscripts do. */
static Expr *fold_comparison(Expr *test)
{
    Expr *a = test->operands[0];
    Expr *b = test->operands[1];
    if (a->type->kind == TYPE_INTEGER && !a->type->is_unsigned)
        return fold_integer_comparison(test);
    if (!type_is_data_pointer(a->type) || type_is_described(a->type) || !expr_equal(array_of(a), array_of(b)))
        return test;
    return expr_convert(test->type,
                        expr_binary(test->op == OP_DISTANCE ? OP_SUB : test->op, index_of(a), index_of(b)));
}

static Expr *fold_conversion(Expr *conversion)
{
    Expr *operand = conversion->operands[0];
    const Type *type = conversion->type;
    /* gfortran takes the conversion of an infinite constant for an overflow. */
    if (type->kind == TYPE_REAL && operand->kind == EXPR_REAL && operand->type->kind == TYPE_REAL &&
        !isfinite(expr_real(operand)))
        return expr_number(type, expr_real(operand));
    if (!type_is_pointer(type) || !type_is_pointer(operand->type))
        return conversion;
    if (is_null(operand))
        return expr_zero(type);
    if (type_is_described(type))
        return conversion;
    if (expr_is_op(operand, OP_REBOUND) || (expr_is_op(operand, OP_SECTION) && operand->count == 1))
        return folded(expr_convert(type, operand->operands[0]));
    bool is_detour = expr_is_op(operand, OP_CONVERT) && type_is_data_pointer(operand->operands[0]->type) &&
                     !type_is_described(operand->type) && !type_is_described(operand->operands[0]->type);
    if (is_detour || expr_is_op(operand, OP_VIEW))
        return folded(expr_convert(type, operand->operands[0]));
    /* Characters of any length, and procedures of any interface, are passed as they are. */
    bool is_alike = type->element->is_verbatim && operand->type->element->is_verbatim &&
                    !type_is_described(operand->type);
    return is_alike || type_same(type, operand->type) ? operand : conversion;
}

void fold_pointers(Expr **slot, void *unused)
{
    (void)unused;
    Expr *expr = *slot;
    Op op = expr->kind == EXPR_OP ? expr->op : OP_NONE;
    if (expr->kind == EXPR_ELEMENT)
        *slot = fold_element(expr);
    else if (expr->kind == EXPR_ADDRESS)
        *slot = expr_address(expr->operands[0]);
    else if (op == OP_LOWER || op == OP_UPPER || op == OP_EXTENT)
        *slot = fold_bound(expr);
    else if (op == OP_SECTION)
        *slot = fold_section(expr);
    else if (op == OP_REBOUND && expr_is_op(expr->operands[0], OP_REBOUND))
        expr->operands[0] = expr->operands[0]->operands[0];
    else if (op == OP_SELECT)
        *slot = fold_choice(expr);
    else if (op == OP_CONVERT)
        *slot = fold_conversion(expr);
    else if (op == OP_DISTANCE || (op && op_info(op)->form == FORM_COMPARISON))
        *slot = fold_comparison(expr);
}
