/* Which part of an array some statements go through, as an interval with polynomial ends.
 *
 * Needs the function's values. A factor that is read from memory counts only if nothing writes that memory.
 */
#ifndef ADJOIN_ANALYSIS_COVERAGE_H
#define ADJOIN_ANALYSIS_COVERAGE_H

#include "analysis/affine.h"

/* In bytes, up to but excluding `limit`. */
typedef struct {
    Polynomial *first, *limit;
} Interval;

/* `loops` are the STMT_FORs that the question is asked in, outermost first. */
bool is_nonnegative_in(const Polynomial *polynomial, const List *loops);
/* The least or greatest value over the trips of those loops from `depth` inwards; NULL if it can't be said.
 */
Polynomial *extreme_over(const Polynomial *polynomial, const List *loops, int depth, bool is_greatest);
Polynomial *counter_polynomial(const Stmt *loop);
/* Whether it means the same wherever it is written in the loop. */
bool is_fixed_in(const Polynomial *polynomial, const Stmt *loop);

/* Whether two subscripts of one array name the trip in some dimension, both alike. */
bool share_a_dimension(const Stmt *loop, const Expr *a, const Expr *b);

/* An array, by the variables that lead to it. */
typedef struct {
    const Var *origin;       /* holds it, or points to its start */
    Map *names;              /* the set of that and the pointers into it */
    const Polynomial *bytes; /* its size */
} NamedArray;

bool stmt_names_array(const Stmt *stmt, const NamedArray *array);

/* Whether the statements of a block from `first` up to `limit` write each element before they read it. */
bool writes_before_reading(const NamedArray *array, const Block *block, int first, int limit);
/* Those of their stores that are the first to write the elements that they do. */
List *first_stores(const NamedArray *array, const Block *block, int first, int limit);

#endif
