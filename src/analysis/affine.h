/* Integer expressions as polynomials, and places as a base plus a polynomial, so that loops can be asked how
 * far apart two accesses are and how each moves from trip to trip.
 *
 * Signed overflow is taken not to happen. Unsigned arithmetic narrower than a pointer may wrap, so it is
 * not looked into.
 */
#ifndef ADJOIN_ANALYSIS_AFFINE_H
#define ADJOIN_ANALYSIS_AFFINE_H

#include "analysis/values.h"

enum { MOST_FACTORS = 4 };

/* A constant times a product of expressions that are not looked into. */
typedef struct {
    long long coefficient;
    int count;
    const Expr *factors[MOST_FACTORS];
} Term;

typedef List Polynomial; /* a sum, of Term */

/* Looks through variables to their definitions, where function's values were built and those read no memory.
 */
Polynomial *polynomial_of(const Expr *integer);
/* Whether it reads no memory that something may write. */
bool is_steady(const Expr *expr);
bool polynomial_is_unsteady(const Polynomial *polynomial);
/* Of a STMT_FOR; negative if it makes none. */
Polynomial *polynomial_of_trips(const Stmt *loop);
Polynomial *polynomial_constant(long long constant);
Polynomial *polynomial_sum(const Polynomial *a, const Polynomial *b);
/* NULL if it would be too large. */
Polynomial *polynomial_product(const Polynomial *a, const Polynomial *b);
Polynomial *polynomial_difference(const Polynomial *a, const Polynomial *b);
bool polynomial_is_constant(const Polynomial *polynomial, long long *constant);
/* Whether `a` is a whole multiple of `b`, and which. */
bool polynomial_is_multiple(const Polynomial *a, const Polynomial *b, long long *factor);

bool polynomial_equal(const Polynomial *a, const Polynomial *b);
/* Writes it as `slope * var + rest`; false if either would mention the variable. */
bool polynomial_split(const Polynomial *polynomial, const Var *var, Polynomial **slope, Polynomial **rest);
/* The terms that have this factor, without it, and the others. */
Polynomial *polynomial_quotient(const Polynomial *polynomial, const Expr *factor, Polynomial **remainder);
/* NULL unless every coefficient is a multiple. */
Polynomial *polynomial_divided(const Polynomial *polynomial, long long divisor);
/* The test of expr_any, on every factor. */
bool polynomial_any(const Polynomial *polynomial, bool (*test)(const Expr *, const void *),
                    const void *context);
/* Gives a value that a factor is never below; false if none is known. */
typedef bool LeastValue(const Expr *factor, const void *context, long long *least);
bool polynomial_is_nonnegative(const Polynomial *polynomial, LeastValue *least, const void *context);

/* Where a place is: `bytes` past what the result, a variable or a pointer, holds or leads to. */
const Expr *place_base(const Expr *place, Polynomial **bytes);

/* What stays the same on every trip of a loop. */
typedef struct {
    const Stmt *loop;
    Map *changing;                /* the set of variables that it declares or assigns */
    const struct CellSet *writes; /* the cells that it may write */
    const List *nest; /* the STMT_FORs around it and then itself, where they are known; else NULL */
} LoopScope;

LoopScope loop_scope(const Stmt *loop, const struct CellSet *writes);
bool is_loop_invariant(const LoopScope *scope, const Expr *expr);

/* The address of a place on each trip of a STMT_FOR: base + offset + stride * counter, in bytes. */
typedef struct {
    const Expr *base; /* a variable that holds the place, or a pointer */
    Polynomial *offset;
    long long stride;
    bool has_gaps; /* the array may be strided, and the bytes are counted as if it were not */
} Stream;

/* False if the address has no such form. */
bool stream_of(const LoopScope *scope, const Expr *place, Stream *stream);
bool streams_share_base(const Stream *a, const Stream *b);
/* Whether two places with streams are in one array, at subscripts that differ in a dimension which the loop
 * does not move along. */
bool are_in_different_rows(const LoopScope *scope, const Expr *a, const Expr *b);
/* A copy of the address of a place that has a stream, for the trip whose counter is `counter`, in terms of
 * what is known outside the loop. NULL if that would take more than substituting definitions. */
Expr *expr_on_trip(const LoopScope *scope, const Expr *expr, const Expr *counter);

#endif
