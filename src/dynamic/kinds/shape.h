/* What is known of an array's size. All zero means nothing. */
#ifndef ADJOIN_DYNAMIC_KINDS_SHAPE_H
#define ADJOIN_DYNAMIC_KINDS_SHAPE_H

#include "dynamic/kinds/amount.h"

enum { HIGHEST_RANK = 4 };

typedef struct {
    int rank; /* past which every extent is 1; 0 if that is unknown */
    Amount extents[HIGHEST_RANK];
    Amount identity; /* without a rank, a symbol that shapes which are the same have in common */
} Shape;

Shape shape_matrix(Amount rows, Amount columns);
Shape shape_fixed(double rows, double columns);
/* `dimension` counts from 0. */
Amount shape_along(const Shape *shape, int dimension);
Shape shape_with_extent(Shape shape, int dimension, Amount extent);
/* The product of the extents from `dimension` on. */
Amount shape_count(const Shape *shape, int dimension);
/* The first dimension whose extent is not 1, which reductions take; -1 if that is unknown. */
int shape_leading(const Shape *shape);

/* These answer false when unsure. */
bool shape_is_scalar(const Shape *shape);
bool shape_is_not_scalar(const Shape *shape);
bool shape_is_row(const Shape *shape);
bool shape_is_column(const Shape *shape);
bool shape_is_constant(const Shape *shape);
bool shape_is(const Shape *shape, double rows, double columns);
bool shape_has_elements(const Shape *shape);
bool shapes_equal(const Shape *a, const Shape *b);

/* That of an elementwise operation on the two. */
Shape shape_expanded(const Shape *a, const Shape *b);
Shape shape_join(const Shape *a, const Shape *b);
Shape shape_outside(Shape shape, int depth);
/* With a new symbol for each part that is unknown. */
Shape shape_named(Shape shape, int depth);

#endif
