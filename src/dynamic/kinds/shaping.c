/* The shapes of built-ins' results, from their arguments. Each gives up on a form of call that it doesn't
 * know.
 */
#include "dynamic/kinds/builtins.h"

static const Amount unknown = {0};

static const Kind *kind_at(const List *arguments, int index)
{
    return index < list_length(arguments) && index >= 0 ? expr_kind(list_at(arguments, index))
                                                        : kind_unknown(false);
}

static const Shape *shape_at(const List *arguments, int index)
{
    return &kind_at(arguments, index)->shape;
}

/* From 0; -1 if it is not a constant. */
static int dimension_at(const List *arguments, int index)
{
    Amount value = kind_value(kind_at(arguments, index));
    return amount_is_constant(value) && value.offset >= 1 && value.offset <= MOST_ENTRIES
               ? (int)value.offset - 1
               : -1;
}

Shape shape_of_scalar(const List *arguments)
{
    /* Octave's norm has options for rows and columns. */
    const char *option = kind_at(arguments, list_length(arguments) - 1)->text;
    bool is_by_lines = option && (g_str_equal(option, "rows") || g_str_has_prefix(option, "col"));
    return is_by_lines && list_length(arguments) > 1 ? (Shape){0} : shape_fixed(1, 1);
}

Shape shape_of_row(const List *arguments)
{
    (void)arguments;
    return shape_matrix(amount_of(1), unknown);
}

Shape shape_of_matrix(const List *arguments)
{
    (void)arguments;
    return shape_matrix(unknown, unknown);
}

Shape shape_of_first(const List *arguments)
{
    return *shape_at(arguments, 0);
}

Shape shape_of_second(const List *arguments)
{
    return *shape_at(arguments, 1);
}

Shape shape_of_last(const List *arguments)
{
    return shape_of_filled(list_of(list_last(arguments)));
}

Shape shape_of_elementwise(const List *arguments)
{
    Shape shape = *shape_at(arguments, 0);
    for (int i = 1; i < list_length(arguments); i++)
        shape = shape_expanded(&shape, shape_at(arguments, i));
    return shape;
}

/* Extents given one by one, or as one row. An empty one is left unknown. */
static Shape listed_shape(const List *sizes)
{
    Shape shape = shape_fixed(1, 1);
    const Kind *row = kind_at(sizes, 0);
    if (list_length(sizes) == 1 && kind_is_scalar(row))
        return shape_matrix(amount_count(kind_value(row)), amount_count(kind_value(row)));
    Amount length = shape_count(&row->shape, 0);
    if (list_length(sizes) == 1 &&
        (!amount_is_constant(length) || length.offset < 2 || length.offset > MOST_ENTRIES))
        return (Shape){0};
    int count = list_length(sizes) == 1 ? (int)length.offset : list_length(sizes);
    for (int i = 0; i < count; i++) {
        Amount size = list_length(sizes) > 1 ? kind_value(kind_at(sizes, i))
                      : row->count           ? row->entries[i]
                                             : unknown;
        shape = shape_with_extent(shape, i, amount_count(size));
    }
    return shape;
}

Shape shape_of_filled(const List *arguments)
{
    List *sizes = list_new();
    FOR_EACH (Expr, argument, arguments) {
        Class class = expr_kind(argument)->class;
        if (class == CLASS_TEXT && !argument_index)
            return (Shape){0};
        if (class == CLASS_TEXT)
            break;
        /* It may be the name of a class, after a whole row of extents. */
        if (class == CLASS_ANY && argument_index == 1 && !kind_is_scalar(kind_at(arguments, 0)))
            return (Shape){0};
        list_add(sizes, argument);
    }
    return listed_shape(sizes);
}

Shape shape_of_reshaped(const List *arguments)
{
    List *sizes = list_rest(arguments, 1);
    Shape shape = listed_shape(sizes);
    Amount rest = amount_of(1), total = shape_count(shape_at(arguments, 0), 0);
    int open = -1;
    FOR_EACH_OF (Expr, size, list_length(sizes) > 1 ? sizes : NULL) {
        if (shape_is(&expr_kind(size)->shape, 0, 0))
            open = size_index;
        else
            rest = amount_times(rest, kind_value(expr_kind(size)));
    }
    if (open >= 0 && amount_is_constant(rest) && rest.offset > 0 &&
        (amount_is_constant(total) || rest.offset == 1))
        return shape_with_extent(shape, open,
                                 rest.offset == 1 ? total : amount_of(total.offset / rest.offset));
    return shape;
}

static Shape multiplied(const Shape *a, const Shape *b)
{
    Shape shape = a->rank && b->rank ? shape_fixed(1, 1) : (Shape){0};
    for (int i = 0; i < MAX(a->rank, b->rank); i++)
        shape = shape_with_extent(shape, i, amount_times(shape_along(a, i), shape_along(b, i)));
    return shape;
}

Shape shape_of_tiled(const List *arguments)
{
    FOR_EACH_OF (Expr, copies, list_length(arguments) > 2 ? list_rest(arguments, 1) : NULL)
        if (!kind_is_scalar(expr_kind(copies)))
            return (Shape){0};
    Shape copies = listed_shape(list_rest(arguments, 1));
    return multiplied(shape_at(arguments, 0), &copies);
}

Shape shape_of_kronecker(const List *arguments)
{
    return list_length(arguments) == 2 ? multiplied(shape_at(arguments, 0), shape_at(arguments, 1))
                                       : (Shape){0};
}

Shape shape_of_permuted(const List *arguments)
{
    const Kind *order = kind_at(arguments, 1);
    Shape shape = kind_is_constant(order) ? shape_fixed(1, 1) : (Shape){0};
    for (int i = 0; shape.rank && i < order->count; i++) {
        double from = order->entries[i].offset;
        shape = from >= 1 && from <= MOST_ENTRIES
                    ? shape_with_extent(shape, i, shape_along(shape_at(arguments, 0), (int)from - 1))
                    : (Shape){0};
    }
    return shape;
}

Shape shape_of_squeezed(const List *arguments)
{
    const Shape *given = shape_at(arguments, 0);
    Shape shape = shape_fixed(1, 1);
    for (int i = 0, kept = 0; given->rank > 2 && i < given->rank; i++) {
        if (amount_is_not_one(given->extents[i]))
            shape = shape_with_extent(shape, kept++, given->extents[i]);
        else if (!amount_is(given->extents[i], 1))
            return (Shape){0};
    }
    return given->rank > 2 ? shape : *given;
}

Shape shape_of_transposed(const List *arguments)
{
    return shape_matrix(shape_along(shape_at(arguments, 0), 1), shape_along(shape_at(arguments, 0), 0));
}

/* Along the dimension in the argument at `position`, or else the leading one. */
static Shape reduced(const Shape *shape, const List *arguments, int position)
{
    if (g_strcmp0(kind_at(arguments, position)->text, "all") == 0)
        return shape_fixed(1, 1);
    bool is_given = list_length(arguments) > position;
    int dimension = is_given ? dimension_at(arguments, position) : shape_leading(shape);
    if (dimension < 0 ||
        (!is_given && !shape_has_elements(shape) && !shape_is_row(shape) && !shape_is_column(shape)))
        return (Shape){shape->rank};
    Shape result = shape_with_extent(*shape, dimension, amount_of(1));
    /* Octave reduces [] as if it were a column. */
    bool may_be_blank = shape->rank == 2 && !amount_at_most(amount_of(1), shape->extents[0]) &&
                        !amount_at_most(amount_of(1), shape->extents[1]);
    return may_be_blank && dimension != 1 ? shape_with_extent(result, 1, unknown) : result;
}

Shape shape_of_reduced(const List *arguments)
{
    return reduced(shape_at(arguments, 0), arguments, 1);
}

/* Octave's statistics take an empty row along its first dimension. */
static Shape averaged(const List *arguments, int position)
{
    const Shape *shape = shape_at(arguments, 0);
    return list_length(arguments) <= position && shape_is_row(shape) && !shape_has_elements(shape)
               ? shape_of_row(arguments)
               : reduced(shape, arguments, position);
}

Shape shape_of_averaged(const List *arguments)
{
    return averaged(arguments, 1);
}

Shape shape_of_deviation(const List *arguments)
{
    return averaged(arguments, 2);
}

Shape shape_of_extreme(const List *arguments)
{
    const Shape *shape = shape_at(arguments, 0);
    if (list_length(arguments) == 2)
        return shape_of_elementwise(arguments);
    /* That of nothing is empty. */
    bool is_reduction = list_length(arguments) == 1 || shape_is(shape_at(arguments, 1), 0, 0);
    return !is_reduction               ? (Shape){0}
           : shape_has_elements(shape) ? reduced(shape, arguments, 2)
                                       : (Shape){shape->rank};
}

Shape shape_of_dot(const List *arguments)
{
    const Shape *shape = shape_at(arguments, 0);
    return list_length(arguments) == 2 && (shape_is_row(shape) || shape_is_column(shape))
               ? shape_fixed(1, 1)
               : reduced(shape, arguments, 2);
}

Shape shape_of_differences(const List *arguments)
{
    const Shape *shape = shape_at(arguments, 0);
    int dimension = list_length(arguments) > 2 ? dimension_at(arguments, 2) : shape_leading(shape);
    Amount order = list_length(arguments) > 1 ? kind_value(kind_at(arguments, 1)) : amount_of(1);
    Amount left = amount_minus(shape_along(shape, MAX(dimension, 0)), order);
    return dimension >= 0 && amount_at_most(amount_of(1), left) ? shape_with_extent(*shape, dimension, left)
                                                                : (Shape){shape->rank};
}

Shape shape_of_transform(const List *arguments)
{
    const Shape *shape = shape_at(arguments, 0);
    if (list_length(arguments) == 1 || shape_is(shape_at(arguments, 1), 0, 0))
        return *shape;
    int dimension = list_length(arguments) > 2   ? dimension_at(arguments, 2)
                    : shape_is_not_scalar(shape) ? shape_leading(shape)
                                                 : -1;
    return dimension < 0
               ? (Shape){0}
               : shape_with_extent(*shape, dimension, amount_count(kind_value(kind_at(arguments, 1))));
}

/* A scalar operand makes a product or quotient elementwise. `shape` is that of the matrix operation, and `a`
 * the operand in doubt. Where the inner extents are known to be equal, both readings give one shape. */
static Shape matrix_or_scaled(Shape shape, const Shape *a, const Shape *b, bool have_same_inner)
{
    if (have_same_inner && a->rank == 2 && b->rank == 2)
        return shape;
    if (!shape_is_not_scalar(a))
        shape = shape_is_scalar(a) ? *b : shape_join(&shape, b);
    return shape;
}

Shape shape_of_product(const List *arguments)
{
    const Shape *a = shape_at(arguments, 0), *b = shape_at(arguments, 1);
    if (list_length(arguments) != 2)
        return (Shape){0};
    if (shape_is_scalar(a) || shape_is_scalar(b))
        return shape_expanded(a, b);
    bool have_same_inner = amounts_equal(shape_along(a, 1), shape_along(b, 0));
    Shape shape = shape_matrix(shape_along(a, 0), shape_along(b, 1));
    return matrix_or_scaled(matrix_or_scaled(shape, a, b, have_same_inner), b, a, have_same_inner);
}

Shape shape_of_left_division(const List *arguments)
{
    const Shape *a = shape_at(arguments, 0), *b = shape_at(arguments, 1);
    return matrix_or_scaled(shape_matrix(shape_along(a, 1), shape_along(b, 1)), a, b,
                            amounts_equal(shape_along(a, 0), shape_along(b, 0)));
}

Shape shape_of_right_division(const List *arguments)
{
    const Shape *a = shape_at(arguments, 0), *b = shape_at(arguments, 1);
    return matrix_or_scaled(shape_matrix(shape_along(a, 0), shape_along(b, 0)), b, a,
                            amounts_equal(shape_along(a, 1), shape_along(b, 1)));
}

Shape shape_of_diagonal(const List *arguments)
{
    const Shape *shape = shape_at(arguments, 0);
    if (list_length(arguments) == 1 && (shape_is_row(shape) || shape_is_column(shape)))
        return shape_matrix(shape_count(shape, 0), shape_count(shape, 0));
    if (list_length(arguments) == 1 && amounts_equal(shape_along(shape, 0), shape_along(shape, 1)) &&
        shape_has_elements(shape))
        return shape_matrix(shape_along(shape, 0), amount_of(1));
    return shape_matrix(unknown, unknown);
}

Shape shape_of_spaced(const List *arguments)
{
    Amount count =
        list_length(arguments) > 2 ? amount_count(kind_value(kind_at(arguments, 2))) : amount_of(100);
    bool has_scalar_ends = kind_is_scalar(kind_at(arguments, 0)) && kind_is_scalar(kind_at(arguments, 1));
    return shape_matrix(has_scalar_ends ? amount_of(1) : unknown,
                        amount_at_most(amount_of(1), count) ? count : unknown);
}

Shape shape_of_sparse(const List *arguments)
{
    int count = list_length(arguments), first = count == 2 ? 0 : 3;
    if (count == 1)
        return *shape_at(arguments, 0);
    return shape_matrix(amount_count(kind_value(kind_at(arguments, first))),
                        amount_count(kind_value(kind_at(arguments, first + 1))));
}

Shape shape_of_found(const List *arguments)
{
    const Shape *shape = shape_at(arguments, 0);
    if (amount_at_most(amount_of(2), shape_along(shape, 0)))
        return shape_matrix(unknown, amount_of(1));
    return shape_matrix(shape_is_row(shape) && shape_is_not_scalar(shape) ? amount_of(1) : unknown, unknown);
}
