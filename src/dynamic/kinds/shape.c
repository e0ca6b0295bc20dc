#include "dynamic/kinds/shape.h"

Shape shape_matrix(Amount rows, Amount columns)
{
    return (Shape){2, {rows, columns}};
}

Shape shape_fixed(double rows, double columns)
{
    return shape_matrix(amount_of(rows), amount_of(columns));
}

Amount shape_along(const Shape *shape, int dimension)
{
    return !shape->rank ? (Amount){0} : dimension < shape->rank ? shape->extents[dimension] : amount_of(1);
}

Shape shape_with_extent(Shape shape, int dimension, Amount extent)
{
    if (!shape.rank || (dimension >= HIGHEST_RANK && !amount_is(extent, 1)))
        return (Shape){0};
    if (dimension >= HIGHEST_RANK)
        return shape;
    while (shape.rank <= dimension)
        shape.extents[shape.rank++] = amount_of(1);
    shape.extents[dimension] = extent;
    while (shape.rank > 2 && amount_is(shape.extents[shape.rank - 1], 1))
        shape.rank--;
    return shape;
}

Amount shape_count(const Shape *shape, int dimension)
{
    Amount count = shape_along(shape, dimension);
    for (int i = dimension + 1; i < shape->rank; i++)
        count = amount_times(count, shape->extents[i]);
    return count;
}

int shape_leading(const Shape *shape)
{
    if (shape_is_column(shape))
        return 0;
    if (shape_is_row(shape))
        return 1;
    for (int i = 0; i < shape->rank; i++)
        if (!amount_is(shape->extents[i], 1))
            return amount_is_not_one(shape->extents[i]) ? i : -1;
    return -1;
}

bool shape_is(const Shape *shape, double rows, double columns)
{
    return shape->rank == 2 && amount_is(shape->extents[0], rows) && amount_is(shape->extents[1], columns);
}

bool shape_is_scalar(const Shape *shape)
{
    return shape_is(shape, 1, 1);
}

bool shape_is_not_scalar(const Shape *shape)
{
    for (int i = 0; i < shape->rank; i++)
        if (amount_is_not_one(shape->extents[i]))
            return true;
    return false;
}

bool shape_is_row(const Shape *shape)
{
    return shape->rank == 2 && amount_is(shape->extents[0], 1);
}

bool shape_is_column(const Shape *shape)
{
    return shape->rank == 2 && amount_is(shape->extents[1], 1);
}

bool shape_is_constant(const Shape *shape)
{
    for (int i = 0; i < shape->rank; i++)
        if (!amount_is_constant(shape->extents[i]))
            return false;
    return shape->rank > 0;
}

bool shape_has_elements(const Shape *shape)
{
    for (int i = 0; i < shape->rank; i++)
        if (!amount_at_most(amount_of(1), shape->extents[i]))
            return false;
    return shape->rank > 0;
}

bool shapes_equal(const Shape *a, const Shape *b)
{
    if (!a->rank || a->rank != b->rank)
        return amounts_equal(a->identity, b->identity);
    for (int i = 0; i < a->rank; i++)
        if (!amounts_equal(a->extents[i], b->extents[i]))
            return false;
    return true;
}

static Amount expanded(Amount a, Amount b)
{
    if (amount_is(a, 1) || amounts_equal(a, b) || (amount_is_constant(b) && !amount_is(b, 1)))
        return b;
    return amount_is(b, 1) || amount_is_not_one(a) ? a : amount_is_not_one(b) ? b : (Amount){0};
}

static Shape combined(const Shape *a, const Shape *b, Amount (*combine)(Amount, Amount))
{
    if (!a->rank || !b->rank)
        return shapes_equal(a, b) ? *a : (Shape){0};
    Shape shape = {MAX(a->rank, b->rank)};
    for (int i = 0; i < shape.rank; i++)
        shape.extents[i] = combine(shape_along(a, i), shape_along(b, i));
    return shape;
}

Shape shape_expanded(const Shape *a, const Shape *b)
{
    return shape_is_scalar(a) ? *b : shape_is_scalar(b) ? *a : combined(a, b, expanded);
}

Shape shape_join(const Shape *a, const Shape *b)
{
    return combined(a, b, amount_join);
}

Shape shape_outside(Shape shape, int depth)
{
    for (int i = 0; i < shape.rank; i++)
        shape.extents[i] = amount_outside(shape.extents[i], depth);
    shape.identity = amount_outside(shape.identity, depth);
    return shape;
}

Shape shape_named(Shape shape, int depth)
{
    for (int i = 0; i < shape.rank; i++)
        if (!shape.extents[i].is_known)
            shape.extents[i] =
                amount_named((Symbol){depth, .is_whole = true, .is_count = true, .low = amount_of(0)});
    if (!shape.rank && !shape.identity.is_known)
        shape.identity = amount_named((Symbol){depth});
    return shape;
}
