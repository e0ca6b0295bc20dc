/* Works out the elements and bounds of a view, section or rebound array from those of what it is made of. */
#ifndef ADJOIN_IR_VIEWS_H
#define ADJOIN_IR_VIEWS_H

#include "ir/arrays.h"

/* `max(count, 0)`, as a ptrdiff_t. */
Expr *expr_clamped(Expr *count);
/* The count, if the expression is such a clamp; else NULL. */
Expr *clamped_count(const Expr *expr);

/* The array that `allocate` makes at `bare`, from a lower and an upper bound for each dimension. */
Expr *expr_allocated_view(Expr *bare, Expr *const *bounds, int rank);

/* An element or a bound of an expr_is_reshaping, in terms of its operands; any other node as it is. */
Expr *through_views(Expr *node);

/* Simplifies the bounds in an expression, given the test by which they tell that a dimension is not empty. */
void assume_bounds(Expr **slot, const Expr *has_elements);

#endif
