/* Sparse Jacobians: finding the pattern, and evaluating by its colours.
 *
 * The search needs no mode of its own. A NaN in a seed reaches every sink that depends on that source, even
 * through a slope that is zero just here. It starts from one group of all the sources, and each round splits
 * every group over the directions, with one pass for each colour of the pattern so far.
 *
 * A branch may lead to entries that the pattern lacks. So every evaluation has one more direction, of random
 * numbers, whose result must be the product of the matrix with them. If it is not, the search is run again.
 */
#include "matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct Sparse {
    ptrdiff_t sources, sinks;
    int how;
    Pattern known; /* of single sources; it only ever grows */
    Pattern rows;  /* in reverse mode, its transpose */
    int *origins;  /* of that one's members */
    double *values;

    Pattern coarse; /* while the search is on */
    ptrdiff_t span; /* the sources in each of its groups */
    uint64_t *masks;

    ptrdiff_t turn; /* the colour in a search, and else the pass of this evaluation */
    bool is_fresh, is_refuted;
};

static void forget_matrix(Sparse *sparse)
{
    adjoin_free_pattern(&sparse->known);
    adjoin_free_pattern(&sparse->rows);
    free(sparse->origins);
    free(sparse->values);
    sparse->origins = NULL;
    sparse->values = NULL;
}

static void release_sparse(void *sparse)
{
    forget_matrix(sparse);
    free(sparse);
}

static size_t count_of(const Pattern *pattern)
{
    return (size_t)pattern->starts[pattern->sinks];
}

Sparse *adjoin_open_sparse(const Plan *plan, const char *name)
{
    Sparse *sparse = adjoin_named(name, release_sparse, sizeof(Sparse))->data;
    if (sparse->sources != plan->sources || sparse->sinks != plan->sinks || sparse->how != plan->how) {
        forget_matrix(sparse);
        *sparse = (Sparse){plan->sources, plan->sinks, plan->how};
    }
    sparse->is_fresh = false;
    return sparse;
}

static void adopt(Sparse *sparse, Pattern found)
{
    Pattern all = sparse->known.starts ? adjoin_united(&sparse->known, &found) : found;
    if (sparse->known.starts)
        adjoin_free_pattern(&found);
    forget_matrix(sparse);
    adjoin_colour_pattern(&all);
    sparse->known = all;
    sparse->values = adjoin_resize(NULL, count_of(&all) * sizeof *sparse->values);
    if (sparse->how & ADJOIN_IS_REVERSE) {
        sparse->origins = adjoin_resize(NULL, count_of(&all) * sizeof *sparse->origins);
        sparse->rows = adjoin_transposed(&all, sparse->origins);
    }
    sparse->is_fresh = true;
    sparse->is_refuted = false;
}

static void start_round(Sparse *sparse, Pattern pattern)
{
    adjoin_free_pattern(&sparse->coarse);
    free(sparse->masks);
    sparse->masks = NULL;
    sparse->turn = 0;
    if (sparse->span == 1) {
        adopt(sparse, pattern);
        return;
    }
    adjoin_colour_pattern(&pattern);
    sparse->coarse = pattern;
    size_t bytes = count_of(&pattern) * sizeof *sparse->masks;
    sparse->masks = memset(adjoin_resize(NULL, bytes), 0, bytes);
}

static void start_search(const Plan *plan, Sparse *sparse)
{
    Pattern whole = adjoin_new_pattern(plan->sinks, 1, plan->sinks);
    for (int sink = 0; sink <= plan->sinks; sink++)
        whole.starts[sink] = sink;
    for (sparse->span = plan->width; sparse->span < plan->sources;)
        sparse->span *= plan->width;
    start_round(sparse, whole);
}

static ptrdiff_t last_turn(const Plan *plan)
{
    return plan->sparse->known.colour_count / plan->width;
}

bool adjoin_next_sparse_pass(const Plan *plan)
{
    Sparse *sparse = plan->sparse;
    sparse->turn = plan->pass ? sparse->turn + 1 : 0;
    if (sparse->coarse.starts && sparse->turn >= sparse->coarse.colour_count) {
        sparse->span /= plan->width;
        ptrdiff_t groups = (plan->sources + sparse->span - 1) / sparse->span;
        start_round(sparse, adjoin_refined(&sparse->coarse, sparse->masks, plan->width, groups));
    } else if (!sparse->coarse.starts && (!sparse->known.starts || sparse->turn > last_turn(plan))) {
        /* Cancellation may refute even a pattern that has just been found. */
        if (sparse->known.starts && (sparse->is_fresh || !sparse->is_refuted))
            return sparse->is_refuted = false;
        start_search(plan, sparse);
    }
    return true;
}

/* From 1 to 2, and exact in single precision. */
static double weight_of(ptrdiff_t source)
{
    uint64_t mixed = (uint64_t)(source + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return 1 + (double)(int32_t)((mixed ^ mixed >> 29) * UINT64_C(0xBF58476D1CE4E5B9) >> 41) * 0x1p-23;
}

void adjoin_seed_sparse(const Plan *plan, double *rows, ptrdiff_t first, ptrdiff_t count)
{
    const Sparse *sparse = plan->sparse;
    ptrdiff_t width = plan->width, lowest = sparse->turn * width,
              checking = sparse->known.colour_count - lowest;
    memset(rows, 0, (size_t)(count * width) * sizeof *rows);
    for (ptrdiff_t source = first; source < first + count; source++, rows += width) {
        if (sparse->coarse.starts) {
            if (sparse->coarse.colours[source / sparse->span] == sparse->turn)
                rows[source % sparse->span / (sparse->span / width)] = NAN;
            continue;
        }
        ptrdiff_t direction = sparse->known.colours[source] - lowest;
        if (direction >= 0 && direction < width)
            rows[direction] = 1;
        if (checking < width)
            rows[checking] = weight_of(source);
    }
}

static void note_reached(const Plan *plan, const double *row, ptrdiff_t sink)
{
    const Sparse *sparse = plan->sparse;
    const Pattern *pattern = &sparse->coarse;
    uint64_t mask = 0;
    for (int direction = 0; direction < plan->width; direction++)
        mask |= (uint64_t)(row[direction] != 0) << direction;
    for (int at = pattern->starts[sink]; mask && at < pattern->starts[sink + 1]; at++)
        if (pattern->colours[pattern->members[at]] == sparse->turn)
            sparse->masks[at] = mask;
}

void adjoin_collect_sparse(const Plan *plan, const double *rows, ptrdiff_t first, ptrdiff_t count)
{
    Sparse *sparse = plan->sparse;
    const Pattern *pattern = &sparse->known;
    ptrdiff_t width = plan->width, lowest = sparse->turn * width, checking = pattern->colour_count - lowest;
    double tolerance = adjoin_size_of(plan->how) == sizeof(float) ? 0x1p-16 : 0x1p-42;
    for (ptrdiff_t sink = first; sink < first + count; sink++, rows += width) {
        if (sparse->coarse.starts) {
            note_reached(plan, rows, sink);
            continue;
        }
        double product = 0, scale = 0;
        for (int at = pattern->starts[sink]; at < pattern->starts[sink + 1]; at++) {
            ptrdiff_t direction = pattern->colours[pattern->members[at]] - lowest;
            if (direction >= 0 && direction < width)
                sparse->values[at] = rows[direction];
            double term = checking < width ? sparse->values[at] * weight_of(pattern->members[at]) : 0;
            product += term;
            scale += fabs(term);
        }
        sparse->is_refuted |= checking < width && fabs(product - rows[checking]) > tolerance * scale;
    }
}

void adjoin_give_rows(void *handle, int capacity, void *starts, void *columns)
{
    const Plan *plan = handle;
    const Sparse *sparse = plan->sparse;
    const Pattern *rows = sparse->origins ? &sparse->rows : &sparse->known;
    int base = (plan->how & ADJOIN_IS_FOR_FORTRAN) != 0, count = rows->starts[rows->sinks];
    for (ptrdiff_t row = 0; row <= rows->sinks; row++)
        ((int *)starts)[row] = rows->starts[row] + base;
    if (count > capacity || !count)
        return;
    for (int at = 0; at < count; at++)
        ((int *)columns)[at] = rows->members[at] + base;
    if (!sparse->origins && adjoin_size_of(plan->how) == sizeof(double))
        memcpy(plan->values, sparse->values, (size_t)count * sizeof(double));
    else
        for (int at = 0; at < count; at++)
            adjoin_put_real(plan->values, at, adjoin_size_of(plan->how),
                            sparse->values[sparse->origins ? sparse->origins[at] : at]);
}
