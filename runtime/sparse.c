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

/* Seeds are cleared and set in blocks that stay in the first cache. */
enum { SEEDED_AT_ONCE = 128 };

/* A source's part in an evaluation. */
typedef struct {
    int colour;
    float weight; /* in the direction that checks */
} Seed;

/* The shadow of one array. If a single pass takes all the colours, its seeds are the same in every call. */
typedef struct {
    char *block, *rows;
    size_t bytes;
    ptrdiff_t first; /* source */
    bool is_lent, is_seeded;
} Lasting;

struct Sparse {
    ptrdiff_t sources, sinks;
    int how;
    Pattern known; /* of single sources; it only ever grows */
    Pattern rows;  /* in reverse mode, its transpose; with long rows, all of it */
    int *origins;  /* of that one's members */
    double *values;
    Seed *seeds, *member_seeds; /* by source, and again by member of `known`, to be read in order */
    Lasting lasting;

    bool *is_long;  /* by sink: see symmetry.c. NULL unless the matrix is symmetric and has such a row. */
    double *misses; /* then, by how much the check of each has missed, with only the entries in `known` */

    Pattern coarse; /* while the search is on */
    ptrdiff_t span; /* the sources in each of its groups */
    uint64_t *masks;
    bool *seems_long; /* NULL unless the matrix is symmetric */

    ptrdiff_t turn; /* the colour in a search, and else the pass of this evaluation */
    bool is_fresh, is_refuted;
};

static void forget_matrix(Sparse *sparse)
{
    adjoin_free_pattern(&sparse->known);
    adjoin_free_pattern(&sparse->rows);
    free(sparse->origins);
    free(sparse->values);
    free(sparse->seeds);
    free(sparse->member_seeds);
    free(sparse->is_long);
    free(sparse->misses);
    sparse->is_long = NULL;
    sparse->origins = NULL;
    sparse->values = sparse->misses = NULL;
    sparse->seeds = sparse->member_seeds = NULL;
}

static void release_sparse(void *sparse)
{
    forget_matrix(sparse);
    free(((Sparse *)sparse)->lasting.block);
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
        free(sparse->lasting.block);
        *sparse = (Sparse){plan->sources, plan->sinks, plan->how};
    }
    sparse->is_fresh = sparse->lasting.is_lent = false;
    return sparse;
}

void adjoin_spoil_sparse(Sparse *sparse)
{
    if (sparse->coarse.starts) {
        adjoin_free_pattern(&sparse->coarse);
        free(sparse->masks);
        free(sparse->seems_long);
    }
    sparse->sources = -1;
}

void *adjoin_alloc_seeds(void *handle, size_t bytes)
{
    Lasting *lasting = &((Plan *)handle)->sparse->lasting;
    if (lasting->is_lent || bytes > PTRDIFF_MAX)
        return adjoin_alloc(bytes);
    if (!lasting->block || lasting->bytes != bytes) {
        char *block = adjoin_resize(lasting->block, bytes + ADJOIN_CACHE_LINE);
        *lasting = (Lasting){block, block + adjoin_gap(block, 0, ADJOIN_CACHE_LINE), bytes};
    }
    lasting->is_lent = true;
    return lasting->rows;
}

/* From 1 to 2. */
static float weight_of(ptrdiff_t source)
{
    uint64_t mixed = (uint64_t)(source + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return 1 + (float)(int32_t)((mixed ^ mixed >> 29) * UINT64_C(0xBF58476D1CE4E5B9) >> 41) * 0x1p-23F;
}

static void tabulate_seeds(Sparse *sparse)
{
    const Pattern *pattern = &sparse->known;
    sparse->seeds = adjoin_resize(NULL, (size_t)pattern->groups * sizeof(Seed));
    sparse->member_seeds = adjoin_resize(NULL, count_of(pattern) * sizeof(Seed));
    for (ptrdiff_t source = 0; source < pattern->groups; source++)
        sparse->seeds[source] = (Seed){pattern->colours[source], weight_of(source)};
    for (size_t at = 0; at < count_of(pattern); at++)
        sparse->member_seeds[at] = sparse->seeds[pattern->members[at]];
}

static void adopt(Sparse *sparse, Pattern found, int width)
{
    const Pattern *old = sparse->is_long ? &sparse->rows : &sparse->known;
    Pattern all = old->starts ? adjoin_united(old, &found) : found;
    if (old->starts)
        adjoin_free_pattern(&found);
    forget_matrix(sparse);
    bool *is_long = sparse->seems_long;
    sparse->seems_long = NULL;
    if (is_long && adjoin_mark_long_rows(&all, memset(is_long, 0, (size_t)all.sinks * sizeof *is_long))) {
        sparse->is_long = is_long;
        sparse->misses = adjoin_new_zeros(all.sinks, sizeof *sparse->misses);
        sparse->known = adjoin_shortened(&all, is_long, 1, width);
        sparse->rows = adjoin_lengthened(&sparse->known, is_long, &sparse->origins);
        adjoin_free_pattern(&all);
    } else {
        free(is_long);
        adjoin_colour_pattern(&all);
        adjoin_recolour_pattern(&all, width);
        sparse->known = all;
    }
    tabulate_seeds(sparse);
    sparse->values = adjoin_resize(NULL, count_of(&sparse->known) * sizeof *sparse->values);
    if (sparse->how & ADJOIN_IS_REVERSE && !sparse->is_long) {
        sparse->origins = adjoin_resize(NULL, count_of(&all) * sizeof *sparse->origins);
        sparse->rows = adjoin_transposed(&all, sparse->origins);
    }
    sparse->is_fresh = true;
    sparse->lasting.is_seeded = false;
    sparse->is_refuted = false;
}

static void start_round(Sparse *sparse, Pattern pattern, int width)
{
    adjoin_free_pattern(&sparse->coarse);
    free(sparse->masks);
    sparse->masks = NULL;
    sparse->turn = 0;
    if (sparse->span == 1 && sparse->seems_long) {
        int *origins = NULL;
        Pattern whole = adjoin_lengthened(&pattern, sparse->seems_long, &origins);
        free(origins);
        adjoin_free_pattern(&pattern);
        pattern = whole;
    }
    if (sparse->span == 1) {
        adopt(sparse, pattern, width);
        return;
    }
    if (sparse->seems_long && adjoin_mark_long_rows(&pattern, sparse->seems_long)) {
        sparse->coarse = adjoin_shortened(&pattern, sparse->seems_long, sparse->span, width);
        adjoin_free_pattern(&pattern);
    } else {
        adjoin_colour_pattern(&pattern);
        sparse->coarse = pattern;
    }
    sparse->masks = adjoin_new_zeros((ptrdiff_t)count_of(&sparse->coarse), sizeof *sparse->masks);
}

static void start_search(const Plan *plan, Sparse *sparse)
{
    Pattern whole = adjoin_new_pattern(plan->sinks, 1, plan->sinks);
    for (int sink = 0; sink <= plan->sinks; sink++)
        whole.starts[sink] = sink;
    for (sparse->span = plan->width; sparse->span < plan->sources;)
        sparse->span *= plan->width;
    sparse->seems_long = plan->is_symmetric ? adjoin_new_zeros(plan->sinks, sizeof(bool)) : NULL;
    start_round(sparse, whole, plan->width);
}

static double tolerance_of(const Sparse *sparse)
{
    return adjoin_size_of(sparse->how) == sizeof(float) ? 0x1p-16 : 0x1p-42;
}

/* Finishes their checks, now that their columns are there. */
static void check_long_rows(Sparse *sparse)
{
    const Pattern *rows = &sparse->rows;
    for (ptrdiff_t sink = 0; sparse->is_long && sink < rows->sinks; sink++) {
        if (!sparse->is_long[sink])
            continue;
        double miss = sparse->misses[sink], scale = 0;
        for (int at = rows->starts[sink]; at < rows->starts[sink + 1]; at++) {
            double term = sparse->values[sparse->origins[at]] * sparse->seeds[rows->members[at]].weight;
            miss += sparse->is_long[rows->members[at]] ? 0 : term;
            scale += fabs(term);
        }
        sparse->misses[sink] = 0;
        sparse->is_refuted |= fabs(miss) > tolerance_of(sparse) * scale;
    }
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
        start_round(sparse, adjoin_refined(&sparse->coarse, sparse->masks, plan->width, groups), plan->width);
    } else if (!sparse->coarse.starts && (!sparse->known.starts || sparse->turn > last_turn(plan))) {
        check_long_rows(sparse);
        /* Cancellation may refute even a pattern that has just been found. */
        if (sparse->known.starts && (sparse->is_fresh || !sparse->is_refuted))
            return sparse->is_refuted = false;
        start_search(plan, sparse);
    }
    return true;
}

bool adjoin_is_seeded(const Plan *plan, const void *shadow, ptrdiff_t first)
{
    Lasting *lasting = &plan->sparse->lasting;
    if (!lasting->is_lent || shadow != lasting->rows)
        return false;
    bool was_seeded = lasting->is_seeded && lasting->first == first;
    lasting->is_seeded = !plan->sparse->coarse.starts && last_turn(plan) == 0;
    lasting->first = first;
    return was_seeded && lasting->is_seeded;
}

static void seed_for_search(const Plan *plan, double *rows, ptrdiff_t first, ptrdiff_t end)
{
    const Sparse *sparse = plan->sparse;
    /* Indices have 4 bytes, and so narrow a division is quicker. */
    uint32_t width = (uint32_t)plan->width, part_span = (uint32_t)(sparse->span / plan->width);
    for (ptrdiff_t source = first; source < end; source++, rows += width) {
        uint32_t part = (uint32_t)source / part_span;
        if (sparse->coarse.colours[part / width] == sparse->turn)
            rows[part % width] = NAN;
    }
}

static void seed_colours(const Plan *plan, double *rows, ptrdiff_t first, ptrdiff_t end)
{
    const Sparse *sparse = plan->sparse;
    const Seed *seeds = sparse->seeds;
    ptrdiff_t width = plan->width, lowest = sparse->turn * width,
              checking = sparse->known.colour_count - lowest;
    if (last_turn(plan) == 0) {
        for (ptrdiff_t source = first; source < end; source++, rows += width) {
            rows[seeds[source].colour] = 1;
            rows[checking] = seeds[source].weight;
        }
        return;
    }
    for (ptrdiff_t source = first; source < end; source++, rows += width) {
        ptrdiff_t direction = seeds[source].colour - lowest;
        if (direction >= 0 && direction < width)
            rows[direction] = 1;
        if (checking < width)
            rows[checking] = seeds[source].weight;
    }
}

void adjoin_seed_sparse(const Plan *plan, double *rows, ptrdiff_t first, ptrdiff_t count)
{
    for (ptrdiff_t done = 0; done < count; done += SEEDED_AT_ONCE) {
        ptrdiff_t block = count - done < SEEDED_AT_ONCE ? count - done : SEEDED_AT_ONCE;
        double *start = rows + done * plan->width;
        memset(start, 0, (size_t)(block * plan->width) * sizeof *rows);
        if (plan->sparse->coarse.starts)
            seed_for_search(plan, start, first + done, first + done + block);
        else
            seed_colours(plan, start, first + done, first + done + block);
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

/* Whether the product of a sink's entries with the weights misses by more than rounding. */
static bool refutes(const Sparse *sparse, ptrdiff_t sink, double miss, double tolerance)
{
    if (sparse->is_long && sparse->is_long[sink]) {
        sparse->misses[sink] = miss;
        return false;
    }
    double scale = 0;
    for (int at = sparse->known.starts[sink]; at < sparse->known.starts[sink + 1]; at++)
        scale += fabs(sparse->values[at] * sparse->member_seeds[at].weight);
    return fabs(miss) > tolerance * scale;
}

/* Takes the colours of a pass that is not the only one. */
static void take_colours(const Plan *plan, const double *rows, ptrdiff_t first, ptrdiff_t end)
{
    const Sparse *sparse = plan->sparse;
    const Seed *seeds = sparse->member_seeds;
    double *values = sparse->values;
    ptrdiff_t width = plan->width, lowest = sparse->turn * width, at = sparse->known.starts[first];
    for (ptrdiff_t sink = first; sink < end; sink++, rows += width)
        for (ptrdiff_t stop = sparse->known.starts[sink + 1]; at < stop; at++)
            if ((size_t)(seeds[at].colour - lowest) < (size_t)width)
                values[at] = rows[seeds[at].colour - lowest];
}

/* Checks the last pass. If that is also the first, it takes the colours as it goes. */
static void check_sinks(const Plan *plan, const double *rows, ptrdiff_t first, ptrdiff_t end)
{
    Sparse *sparse = plan->sparse;
    const Seed *seeds = sparse->member_seeds;
    const int *starts = sparse->known.starts;
    double *values = sparse->values;
    double tolerance = tolerance_of(sparse);
    ptrdiff_t width = plan->width, checking = sparse->known.colour_count % width, at = starts[first];
    bool is_only_pass = sparse->turn == 0;
    for (ptrdiff_t sink = first; sink < end; sink++, rows += width) {
        double product = 0;
        ptrdiff_t stop = starts[sink + 1];
        if (is_only_pass)
            for (; at < stop; at++)
                product += (values[at] = rows[seeds[at].colour]) * seeds[at].weight;
        else
            for (; at < stop; at++)
                product += values[at] * seeds[at].weight;
        /* The product is at most the scale, and so settles nearly every sink without that. */
        double miss = product - rows[checking];
        if (ADJOIN_RARELY(fabs(miss) > tolerance * fabs(product)))
            sparse->is_refuted |= refutes(sparse, sink, miss, tolerance);
    }
}

void adjoin_collect_sparse(const Plan *plan, const double *rows, ptrdiff_t first, ptrdiff_t count)
{
    if (plan->sparse->coarse.starts) {
        for (ptrdiff_t i = 0; i < count; i++)
            note_reached(plan, rows + i * plan->width, first + i);
        return;
    }
    if (last_turn(plan) > 0)
        take_colours(plan, rows, first, first + count);
    if (plan->sparse->turn == last_turn(plan))
        check_sinks(plan, rows, first, first + count);
}

static void give_indices(int *to, const int *from, ptrdiff_t count, bool counts_from_one)
{
    if (!counts_from_one)
        memcpy(to, from, (size_t)count * sizeof *to);
    for (ptrdiff_t i = 0; counts_from_one && i < count; i++)
        to[i] = from[i] + 1;
}

void adjoin_give_rows(void *handle, int capacity, void *starts, void *columns)
{
    const Plan *plan = handle;
    const Sparse *sparse = plan->sparse;
    const Pattern *rows = sparse->origins ? &sparse->rows : &sparse->known;
    int count = rows->starts[rows->sinks];
    give_indices(starts, rows->starts, rows->sinks + 1, plan->how & ADJOIN_IS_FOR_FORTRAN);
    if (count > capacity || !count)
        return;
    give_indices(columns, rows->members, count, plan->how & ADJOIN_IS_FOR_FORTRAN);
    if (adjoin_size_of(plan->how) != sizeof(double))
        for (int at = 0; at < count; at++)
            adjoin_put_real(plan->values, at, adjoin_size_of(plan->how),
                            sparse->values[sparse->origins ? sparse->origins[at] : at]);
    else if (sparse->origins)
        for (int at = 0; at < count; at++)
            ((double *)plan->values)[at] = sparse->values[sparse->origins[at]];
    else
        memcpy(plan->values, sparse->values, (size_t)count * sizeof(double));
}
