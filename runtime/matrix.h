/* What the files behind Jacobians share: the passes (matrix.c), and sparse ones (sparse.c, patterns.c).
 *
 * A pass seeds the *sources* in a few directions, and collects the *sinks*. In forward mode those are the
 * columns and the rows, and in reverse mode the other way round.
 */
#ifndef ADJOIN_MATRIX_H
#define ADJOIN_MATRIX_H

#include "checkpoint.h"

/* For each sink, the groups of sources that it depends on, in order. */
typedef struct {
    ptrdiff_t sinks, groups;
    int *starts, *members;
    /* Groups of one colour share no sink. */
    int *colours, colour_count;
} Pattern;

/* patterns.c */

/* Zeros, from malloc. */
void *adjoin_new_zeros(ptrdiff_t count, size_t size);
int *adjoin_new_integers(ptrdiff_t count);
/* Makes room for `count` members. */
Pattern adjoin_new_pattern(ptrdiff_t sinks, ptrdiff_t groups, ptrdiff_t count);
void adjoin_free_pattern(Pattern *pattern);
Pattern adjoin_transposed(const Pattern *pattern, int *origins);
void adjoin_colour_pattern(Pattern *pattern);
/* Tries harder for few colours, if that might save a pass of `width` directions, one of which checks. */
void adjoin_recolour_pattern(Pattern *pattern, int width);
/* Splits each group into `width`, of which each member's mask says which stay. */
Pattern adjoin_refined(const Pattern *pattern, const uint64_t *masks, int width, ptrdiff_t groups);
Pattern adjoin_united(const Pattern *a, const Pattern *b);

/* symmetry.c */

/* Marks more rows as long, where that saves passes. True if any is marked. */
bool adjoin_mark_long_rows(const Pattern *pattern, bool *is_long);
/* One in which the long rows have only long columns. It is coloured. */
Pattern adjoin_shortened(const Pattern *pattern, const bool *is_long, ptrdiff_t span, int width);
/* The other way, for single columns. `origins` gets, for each member, the place that has its value. */
Pattern adjoin_lengthened(const Pattern *shorter, const bool *is_long, int **origins);

typedef struct Sparse Sparse;
typedef struct Memo Memo;

typedef struct Plan {
    int how, width;
    ptrdiff_t sources, sinks;
    ptrdiff_t pass;              /* from 0 */
    ptrdiff_t seeded, collected; /* in this pass */
    void *values;
    ptrdiff_t layers, layer; /* a pass of a Hessian goes once through the derivative for each dependent */
    bool is_symmetric;
    const void *vector; /* that it is to multiply; may be NULL */
    Memo *memos;
    Endings *overwritten; /* may be NULL */
    struct Plan *outer;   /* whose head is making this one; may be NULL */
    Sparse *sparse;       /* NULL for a dense one */
    int depth;
} Plan;

static inline size_t adjoin_size_of(int kind)
{
    return (size_t)kind / ADJOIN_BYTES_UNIT;
}

/* Where one direction of a run's real is. A row of complex numbers has their parts by turns. */
static inline ptrdiff_t adjoin_slot_of(const Plan *plan, int kind, ptrdiff_t real, ptrdiff_t direction)
{
    return kind & ADJOIN_IS_COMPLEX ? (real / 2 * plan->width + direction) * 2 + real % 2
                                    : real * plan->width + direction;
}

/* matrix.c */

void adjoin_put_real(void *array, ptrdiff_t index, size_t size, long double value);
long double adjoin_real_at(const void *array, ptrdiff_t index, size_t size);
ptrdiff_t adjoin_reals_in(int kind, ptrdiff_t count);

/* repeats.c */

/* Comes before each run of the head, and before any but the first puts memory back. */
void adjoin_begin_run(Plan *plan);
void adjoin_end_runs(Plan *plan);
void adjoin_abandon_plans(void);

/* sparse.c: these take `count` rows of `width` doubles, for the sources or sinks from `first` on. */

Sparse *adjoin_open_sparse(const Plan *plan, const char *name);
/* Has the next matrix of that name start afresh. */
void adjoin_spoil_sparse(Sparse *sparse);
bool adjoin_next_sparse_pass(const Plan *plan);
/* Whether a shadow still has this pass's seeds. If not, the caller must set them. */
bool adjoin_is_seeded(const Plan *plan, const void *shadow, ptrdiff_t first);
void adjoin_seed_sparse(const Plan *plan, double *rows, ptrdiff_t first, ptrdiff_t count);
void adjoin_collect_sparse(const Plan *plan, const double *rows, ptrdiff_t first, ptrdiff_t count);

#endif
