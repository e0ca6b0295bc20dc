/* Finds which parts of a loop may run at the same time, from the addresses that its accesses run through.
 *
 * Parts whose numbers leave one remainder have one colour, and run together. A stencil's adjoint needs two.
 * With as many colours as parts, the loop runs in order on one thread, which is always right.
 */
#include "team.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 8 };

int adjoin_note(void *handle, int kind, const void *base, ptrdiff_t start, ptrdiff_t step, size_t size)
{
    Team *team = handle;
    if (team->count == team->capacity) {
        team->capacity = team->capacity ? 2 * team->capacity : FIRST_CAPACITY;
        team->accesses = adjoin_checked(realloc(team->accesses, (size_t)team->capacity * sizeof(Access)));
    }
    ptrdiff_t bytes = (ptrdiff_t)size;
    team->accesses[team->count] = (Access){kind, (uintptr_t)base, start * bytes, step * bytes, bytes};
    return team->count++;
}

void adjoin_note_span(void *handle, ptrdiff_t slope, ptrdiff_t count)
{
    const Team *team = handle;
    Access *access = &team->accesses[team->count - 1];
    access->is_empty |= count < 1;
    if (count <= 1 || slope == 0)
        return;
    access->start += slope < 0 ? slope * access->size * (count - 1) : 0;
    access->slopes[access->spans] = (slope < 0 ? -slope : slope) * access->size;
    access->counts[access->spans++] = count;
}

static ptrdiff_t magnitude(ptrdiff_t number)
{
    return number < 0 ? -number : number;
}

/* The bytes that one trip spreads over, by the spans that are no steeper than `steepest`. */
static ptrdiff_t width_of(const Access *access, ptrdiff_t steepest)
{
    ptrdiff_t width = access->size;
    for (int i = 0; i < access->spans; i++)
        width += access->slopes[i] <= steepest ? access->slopes[i] * (access->counts[i] - 1) : 0;
    return width;
}

Extent adjoin_extent(const Team *team, const Access *access)
{
    ptrdiff_t travel = access->step * (team->trips - 1);
    uintptr_t first = access->base + (uintptr_t)(access->start + (travel < 0 ? travel : 0));
    bool is_empty = access->is_empty || team->trips == 0;
    return (Extent){first, is_empty ? first
                                    : first + (uintptr_t)(magnitude(travel) + width_of(access, PTRDIFF_MAX))};
}

static ptrdiff_t common_divisor(ptrdiff_t a, ptrdiff_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* What the spans that are steeper than a trip's step all move by a multiple of. */
static ptrdiff_t period_of(const Access *access, ptrdiff_t period)
{
    for (int i = 0; i < access->spans; i++)
        if (access->slopes[i] > magnitude(access->step))
            period = common_divisor(access->slopes[i], period);
    return period;
}

static ptrdiff_t floor_quotient(ptrdiff_t number, ptrdiff_t positive)
{
    return number / positive - (number % positive < 0);
}

typedef struct {
    Team *team;
    bool *is_barred; /* by the distance between two parts */
} Conflicts;

/* Trips meet whose distance, times the step, lies strictly between `low` and `high`. */
static void bar_distances(const Conflicts *conflicts, ptrdiff_t low, ptrdiff_t high, ptrdiff_t step,
                          bool may_reorder)
{
    Team *team = conflicts->team;
    ptrdiff_t least = floor_quotient(low, step) + 1, most = floor_quotient(high - 1, step);
    ptrdiff_t nearest = least > 0 ? least : most < 0 ? -most : 1;
    ptrdiff_t farthest = magnitude(least) > magnitude(most) ? magnitude(least) : magnitude(most);
    if (least > most || farthest == 0 || nearest >= team->trips)
        return;
    team->is_serial |= !may_reorder;
    ptrdiff_t shortest = team->trips / team->parts;
    for (ptrdiff_t apart = nearest / (shortest + 1); apart < team->parts && (apart - 1) * shortest < farthest;
         apart++)
        conflicts->is_barred[apart] = true;
}

static void compare_streams(const Conflicts *conflicts, const Access *a, const Access *b, bool may_reorder)
{
    ptrdiff_t step = magnitude(a->step), travel = step * (conflicts->team->trips - 1);
    ptrdiff_t gap = (ptrdiff_t)(b->base + (uintptr_t)b->start - a->base - (uintptr_t)a->start);
    ptrdiff_t period = period_of(a, period_of(b, 0));
    ptrdiff_t below = width_of(a, step), above = width_of(b, step);
    if (period <= travel || period < below || period < above) {
        bar_distances(conflicts, gap - width_of(a, PTRDIFF_MAX), gap + width_of(b, PTRDIFF_MAX), step,
                      may_reorder);
        return;
    }
    /* The trips are the columns of a matrix, so only the place within a row counts. */
    gap -= floor_quotient(gap, period) * period;
    for (ptrdiff_t shifted = gap - 2 * period; shifted <= gap + period; shifted += period)
        bar_distances(conflicts, shifted - below, shifted + above, step, may_reorder);
}

static bool is_private(const Access *access)
{
    return access->kind == ADJOIN_SUMS_FLOATS || access->kind == ADJOIN_SUMS_DOUBLES;
}

static bool may_conflict(const Access *a, const Access *b)
{
    if (is_private(a) || is_private(b))
        return !(is_private(a) || a->kind == ADJOIN_ADDS) || !(is_private(b) || b->kind == ADJOIN_ADDS);
    return a->kind != ADJOIN_OWNS && b->kind != ADJOIN_OWNS &&
           (a->kind != ADJOIN_READS || b->kind != ADJOIN_READS);
}

static void compare(const Conflicts *conflicts, const Access *a, const Access *b)
{
    Extent one = adjoin_extent(conflicts->team, a), other = adjoin_extent(conflicts->team, b);
    if (!may_conflict(a, b) || a->is_empty || b->is_empty || one.limit <= other.first ||
        other.limit <= one.first)
        return;
    if (is_private(a) || is_private(b) || a->step != b->step || a->step == 0)
        conflicts->team->is_serial = true;
    else
        compare_streams(conflicts, a, b, a->kind == ADJOIN_ADDS && b->kind == ADJOIN_ADDS);
}

static bool is_enough(const Conflicts *conflicts, int colours)
{
    for (int apart = colours; apart < conflicts->team->parts; apart += colours)
        if (conflicts->is_barred[apart])
            return false;
    return true;
}

int adjoin_colours(void *handle)
{
    Team *team = handle;
    if (!team->is_serial) {
        Conflicts conflicts = {team, adjoin_checked(calloc((size_t)team->parts, sizeof(bool)))};
        for (int i = 0; i < team->count; i++)
            for (int j = 0; j <= i; j++)
                compare(&conflicts, &team->accesses[i], &team->accesses[j]);
        while (!is_enough(&conflicts, team->colours))
            team->colours++;
        free(conflicts.is_barred);
    }
    if (team->is_serial)
        team->colours = team->parts;
    return team->colours;
}
