/* The passes that make a Jacobian, and what each puts in the shadows and takes out of them. */
#include "matrix.h"

#include <string.h>

enum { WIDEST_SPARSE = 64, TURNED_AT_ONCE = 64 /* rows, which stay in the first cache meanwhile */ };

void *adjoin_matrix(const char *name, int how, ptrdiff_t rows, ptrdiff_t columns, int width, void *values)
{
    ptrdiff_t most = how & ADJOIN_IS_SPARSE ? INT32_MAX - 1 : PTRDIFF_MAX / (ptrdiff_t)sizeof(long double);
    if (rows < 0 || columns < 0 || rows > most || columns > most ||
        (!(how & ADJOIN_IS_SPARSE) && (double)rows * (double)columns > (double)most))
        adjoin_fail_with("%s: a matrix of %td by %td has a size that is negative or overflows", name, rows,
                         columns);
    /* An initialiser would clear it by a string instruction, which is slow to start. */
    Plan *plan = adjoin_alloc_zeroed(sizeof *plan);
    plan->how = how;
    plan->width = width;
    plan->sources = how & ADJOIN_IS_REVERSE ? rows : columns;
    plan->sinks = how & ADJOIN_IS_REVERSE ? columns : rows;
    plan->pass = -1;
    plan->values = values;
    plan->layers = 1;
    if (how & ADJOIN_IS_SPARSE)
        plan->sparse = adjoin_open_sparse(plan, name);
    return plan;
}

static int begin_layer(Plan *plan, ptrdiff_t layer)
{
    plan->layer = layer;
    plan->seeded = 0;
    adjoin_begin_run(plan);
    return (int)layer + 1;
}

/* Even an empty matrix gets one, for the original's results. */
int adjoin_next_pass(void *handle)
{
    Plan *plan = handle;
    if (plan->pass >= 0 && plan->layer + 1 < plan->layers)
        return begin_layer(plan, plan->layer + 1);
    plan->pass++;
    plan->collected = 0;
    if (plan->sparse ? !adjoin_next_sparse_pass(plan)
                     : plan->pass && plan->pass * plan->width >= plan->sources) {
        adjoin_end_runs(plan);
        return 0;
    }
    return begin_layer(plan, 0);
}

void adjoin_put_real(void *array, ptrdiff_t index, size_t size, long double value)
{
    if (size == sizeof(double))
        ((double *)array)[index] = (double)value;
    else if (size == sizeof(float))
        ((float *)array)[index] = (float)value;
    else
        ((long double *)array)[index] = value;
}

long double adjoin_real_at(const void *array, ptrdiff_t index, size_t size)
{
    return size == sizeof(double)  ? ((const double *)array)[index]
           : size == sizeof(float) ? ((const float *)array)[index]
                                   : ((const long double *)array)[index];
}

ptrdiff_t adjoin_reals_in(int kind, ptrdiff_t count)
{
    return count < 0 ? 0 : kind & ADJOIN_IS_COMPLEX ? 2 * count : count;
}

static bool is_of_doubles(int kind)
{
    return adjoin_size_of(kind) == sizeof(double) && !(kind & ADJOIN_IS_COMPLEX);
}

static void clear(const Plan *plan, void *shadow, int kind, ptrdiff_t reals)
{
    if (reals)
        memset(shadow, 0, (size_t)(reals * plan->width) * adjoin_size_of(kind));
}

static void check_room(ptrdiff_t taken, ptrdiff_t room)
{
    if (taken > room)
        adjoin_fail("an array that the head lists has changed its size");
}

static void seed_dense(const Plan *plan, void *shadow, int kind, ptrdiff_t first, ptrdiff_t reals)
{
    clear(plan, shadow, kind, reals);
    ptrdiff_t width = plan->width, lowest = plan->pass * width - first; /* the real of the first direction */
    ptrdiff_t start = lowest > 0 ? lowest : 0, end = lowest + width < reals ? lowest + width : reals;
    if (is_of_doubles(kind))
        for (ptrdiff_t i = start; i < end; i++)
            ((double *)shadow)[i * width + i - lowest] = 1;
    else
        for (ptrdiff_t i = start; i < end; i++)
            adjoin_put_real(shadow, adjoin_slot_of(plan, kind, i, i - lowest), adjoin_size_of(kind), 1);
}

void adjoin_seed(void *handle, void *shadow, int kind, ptrdiff_t count, int directions, int stride)
{
    (void)directions;
    (void)stride;
    Plan *plan = handle;
    ptrdiff_t first = plan->seeded, reals = adjoin_reals_in(kind, count);
    check_room(plan->seeded += reals, plan->sources);
    if (plan->sparse && adjoin_is_seeded(plan, shadow, first))
        return;
    if (plan->sparse && is_of_doubles(kind)) {
        adjoin_seed_sparse(plan, shadow, first, reals);
    } else if (plan->sparse) {
        for (ptrdiff_t i = 0; i < reals; i++) {
            double row[WIDEST_SPARSE];
            adjoin_seed_sparse(plan, row, first + i, 1);
            for (int d = 0; d < plan->width; d++)
                adjoin_put_real(shadow, adjoin_slot_of(plan, kind, i, d), adjoin_size_of(kind), row[d]);
        }
    } else {
        seed_dense(plan, shadow, kind, first, reals);
    }
}

/* Each sink's lanes lie side by side in the matrix too. Copies of a constant size need no call. */
static void copy_rows(double *to, ptrdiff_t step, const double *from, ptrdiff_t width, ptrdiff_t lanes,
                      ptrdiff_t count)
{
    if (step == width && lanes == width && count) {
        memcpy(to, from, (size_t)(count * width) * sizeof *to);
        return;
    }
    for (ptrdiff_t i = 0; i < count; i++, to += step, from += width) {
        ptrdiff_t d = 0;
        for (; d + 8 <= lanes; d += 8)
            memcpy(to + d, from + d, 8 * sizeof *to);
        for (; d + 2 <= lanes; d += 2)
            memcpy(to + d, from + d, 2 * sizeof *to);
        if (d < lanes)
            to[d] = from[d];
    }
}

/* Each lane's sinks do instead. */
static void turn_rows(double *to, ptrdiff_t step, const double *from, ptrdiff_t width, ptrdiff_t lanes,
                      ptrdiff_t count)
{
    for (ptrdiff_t first = 0; first < count; first += TURNED_AT_ONCE) {
        ptrdiff_t end = count - first < TURNED_AT_ONCE ? count : first + TURNED_AT_ONCE;
        for (ptrdiff_t d = 0; d < lanes; d++)
            for (ptrdiff_t i = first; i < end; i++)
                to[d * step + i] = from[i * width + d];
    }
}

static void collect_dense(const Plan *plan, const void *shadow, int kind, ptrdiff_t first, ptrdiff_t reals)
{
    ptrdiff_t source = plan->pass * plan->width, width = plan->width;
    ptrdiff_t lanes = plan->sources - source < width ? plan->sources - source : width;
    bool is_by_sinks = !(plan->how & ADJOIN_IS_REVERSE) == !(plan->how & ADJOIN_IS_FOR_FORTRAN);
    ptrdiff_t sink_step = is_by_sinks ? plan->sources : 1, source_step = is_by_sinks ? 1 : plan->sinks;
    ptrdiff_t start = first * sink_step + source * source_step;
    if (is_of_doubles(kind) && adjoin_size_of(plan->how) == sizeof(double)) {
        double *to = (double *)plan->values + start;
        if (is_by_sinks)
            copy_rows(to, sink_step, shadow, width, lanes, reals);
        else if (width == 1)
            copy_rows(to, 1, shadow, 1, lanes, reals);
        else
            turn_rows(to, source_step, shadow, width, lanes, reals);
        return;
    }
    for (ptrdiff_t i = 0; i < reals; i++)
        for (ptrdiff_t d = 0; d < lanes; d++)
            adjoin_put_real(plan->values, start + i * sink_step + d * source_step, adjoin_size_of(plan->how),
                            adjoin_real_at(shadow, adjoin_slot_of(plan, kind, i, d), adjoin_size_of(kind)));
}

void adjoin_collect(void *handle, void *shadow, int kind, ptrdiff_t count, int directions, int stride)
{
    (void)directions;
    (void)stride;
    Plan *plan = handle;
    ptrdiff_t first = plan->collected, reals = plan->layers ? adjoin_reals_in(kind, count) : 0;
    check_room(plan->collected += reals, plan->sinks);
    if (!plan->sparse) {
        collect_dense(plan, shadow, kind, first, reals);
    } else if (is_of_doubles(kind)) {
        adjoin_collect_sparse(plan, shadow, first, reals);
    } else {
        for (ptrdiff_t i = 0; i < reals; i++) {
            double row[WIDEST_SPARSE];
            for (int d = 0; d < plan->width; d++)
                row[d] =
                    (double)adjoin_real_at(shadow, adjoin_slot_of(plan, kind, i, d), adjoin_size_of(kind));
            adjoin_collect_sparse(plan, row, first + i, 1);
        }
    }
    if (kind & ADJOIN_MUST_BE_CLEARED)
        clear(plan, shadow, kind, reals);
}
