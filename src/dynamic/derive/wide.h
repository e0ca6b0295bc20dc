/* Tangents in many directions at once. The rules know nothing of this: their maps are widened here.
 *
 * The *wide* derivative of an array v has the size [ndd, size(v)], so a statement on it is the plain one with
 * a dimension in front:
 *
 *     t = x(i);        g_t = g_x(i);       d_t = d_x(:, i);
 *     y = t * row;     g_y = g_t * row;    d_y = d_t .* reshape(row, 1, 1, []);
 *
 * A container's holds those of its parts, with [] allowed for that of []. A sparse array has no third
 * dimension, so its derivative may instead be an adjoin_directions object. Where the kinds leave that open,
 * the code tests for it. A map with no wide form is applied to each direction in turn.
 */
#ifndef ADJOIN_DYNAMIC_DERIVE_WIDE_H
#define ADJOIN_DYNAMIC_DERIVE_WIDE_H

#include "dynamic/derive/deriver.h"

/* ---- wide_layout.c. A `value` is an atom or chain of the primal, with its kind. ---- */

/* The number of directions. */
Expr *directions_of(const Deriver *deriver);
/* These answer false when unsure. A *dense* value is a full array, and a *blank* one is []. */
bool kind_is_dense(const Kind *kind);
bool kind_is_container(const Kind *kind);
bool kind_is_not_blank(const Kind *kind);
/* `extents` lists numbers, or rows of them. */
Expr *with_directions(const Deriver *deriver, const List *extents);
Expr *wide_zeros(const Deriver *deriver, const Expr *value);
/* The same for a part of a container. */
Expr *held_zeros(const Deriver *deriver, const Expr *value);
/* A wide array, reshaped to go with the value. */
Expr *shaped_for(const Deriver *deriver, Expr *wide, const Expr *value);
/* A passive array as one direction, which implicit expansion gives to all. */
Expr *lifted(const Expr *value);
/* With a column for each element of its value. */
Expr *folded(Builder *at, Expr *wide);
/* A variable that holds the expression: that itself if it is one. */
Expr *named(Builder *at, const char *name, Expr *expr);
/* The conjunction of two tests, either of which may be NULL. */
Expr *both(Expr *first, Expr *second);

/* ---- wide_operations.c ---- */

typedef enum {
    AS_PASSIVE,
    AS_ARRAY,     /* a wide array, once the step's test has passed */
    AS_CONTAINER, /* the wide derivative of a cell array, structure or handle */
    AS_PART,      /* what was taken from one, which may be anything */
    AS_NOTHING,   /* has no wide form */
} Form;

/* What an expression of a map becomes. */
typedef struct {
    Form form;
    Expr *expr;
    const Kind *kind;  /* of the plain expression */
    const Expr *value; /* of the primal, with the same size; may be NULL */
} Widened;

/* A call with some operand that is AS_ARRAY and the others passive; NULL if it has no wide form. An empty
 * `name` stands for subscripts on the first operand. `result` has no `expr`. */
Expr *widen_operation(const Deriver *deriver, Builder *at, const char *name, const List *operands,
                      const Widened *result);

/* ---- wide_maps.c and wide_chains.c. Each emits a statement and its derivative. ---- */

void widen_mapped(Deriver *deriver, Builder *at, Stmt *stmt);
void widen_read(Deriver *deriver, Builder *at, Stmt *stmt);
void widen_store(Deriver *deriver, Builder *at, Stmt *stmt);

#endif
