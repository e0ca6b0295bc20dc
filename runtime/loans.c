/* Shadows for arrays whose extents nobody knows, lent for one call of a derivative.
 *
 * Each lies in a zone of reserved addresses, as a mirror does (mirror.c). But a zone belongs to one thread
 * and one argument, so it can hold seeds, and it is centred anew for each call.
 */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ZONES = 64, REACH_BITS = 34, MOST_BYTES_CLEARED = 1 << 16 };

/* A zone takes the pointers within this distance of its centre, and extends twice as far. */
static const uintptr_t reach = (uintptr_t)(1ULL << REACH_BITS);

typedef struct {
    char *start;
    size_t stride;
    bool is_scratch;
    char *dirty_start, *dirty_end; /* all else is zero, unless it is scratch */
    uintptr_t frame;               /* of the call that has borrowed it; 0 if none has */
    int borrower;
    uintptr_t centre;
} Zone;

typedef struct {
    uintptr_t frame; /* of the latest call to begin */
    int count;
    Zone zones[MOST_ZONES];
} Loans;

static size_t size_of_zone(size_t stride)
{
    return 4 * reach * stride;
}

static void release_loans(void *data)
{
    Loans *loans = data;
    for (int i = 0; i < loans->count; i++)
        adjoin_unreserve(loans->zones[i].start, size_of_zone(loans->zones[i].stride));
    free(loans);
}

static Loans *thread_loans(void)
{
    return adjoin_named("", release_loans, sizeof(Loans))->data;
}

/* Stacks grow down, so a loan to this depth or below is over, even if an exception skipped its end. */
void adjoin_settle_loans(void)
{
    Loans *loans = thread_loans();
    loans->frame = (uintptr_t)__builtin_frame_address(0);
    for (Zone *zone = loans->zones; zone < loans->zones + loans->count; zone++)
        zone->frame = zone->frame <= loans->frame ? 0 : zone->frame;
}

static Zone *add_zone(Loans *loans, bool is_scratch, size_t stride)
{
    char *start = loans->count < MOST_ZONES ? adjoin_reserve(size_of_zone(stride)) : NULL;
    if (!start)
        adjoin_fail("cannot reserve addresses for the derivatives of an array of unknown extent; raise the "
                    "limit on address space (ulimit -v), or use a gradient and give it every adjoint");
    loans->zones[loans->count] = (Zone){start, stride, is_scratch};
    return &loans->zones[loans->count++];
}

static void clean(Zone *zone)
{
    if (zone->dirty_end - zone->dirty_start > MOST_BYTES_CLEARED)
        adjoin_clear_reserved(zone->start, size_of_zone(zone->stride));
    else if (zone->dirty_start)
        memset(zone->dirty_start, 0, (size_t)(zone->dirty_end - zone->dirty_start));
    zone->dirty_start = zone->dirty_end = NULL;
}

static Zone *zone_for(uintptr_t address, int borrower, bool is_scratch, size_t stride)
{
    Loans *loans = thread_loans();
    Zone *unused = NULL;
    for (Zone *zone = loans->zones; zone < loans->zones + loans->count; zone++) {
        if (zone->is_scratch != is_scratch || zone->stride < stride)
            continue;
        if (zone->frame == loans->frame && zone->borrower == borrower &&
            address - zone->centre + reach < 2 * reach)
            return zone;
        unused = unused || zone->frame ? unused : zone;
    }
    Zone *zone = unused ? unused : add_zone(loans, is_scratch, stride);
    clean(zone);
    zone->frame = loans->frame;
    zone->borrower = borrower;
    zone->centre = address - address % 64;
    return zone;
}

static void mark_dirty(Zone *zone, char *start, char *end)
{
    zone->dirty_start = zone->dirty_start && zone->dirty_start < start ? zone->dirty_start : start;
    zone->dirty_end = zone->dirty_end && zone->dirty_end > end ? zone->dirty_end : end;
}

void *adjoin_lend(const void *primal, int borrower, int use, ptrdiff_t from, ptrdiff_t to, size_t stride)
{
    Zone *zone = zone_for((uintptr_t)primal, borrower, use == ADJOIN_LOAN_SCRATCH, stride);
    ptrdiff_t scale = (ptrdiff_t)stride;
    char *shadow =
        zone->start + size_of_zone(zone->stride) / 2 + (intptr_t)((uintptr_t)primal - zone->centre) * scale;
    if (use == ADJOIN_LOAN_SCRATCH)
        memset(shadow + from * scale, 0, (size_t)((to - from) * scale));
    else if (use == ADJOIN_LOAN_ZEROS)
        mark_dirty(zone, zone->start, zone->start + size_of_zone(zone->stride));
    else if (from < to)
        mark_dirty(zone, shadow + from * scale, shadow + to * scale);
    return shadow;
}
