/* Shadows for memory that was allocated out of the derivative code's sight, and so has no known extent.
 *
 * A zone is a stretch of addresses, far longer than any array, with a twin that takes memory only where it is
 * touched. A shadow lies as far into the twin as its primal does into the zone, so arrays that overlap get
 * shadows that do.
 */
#include "internal.h"

#include <stdlib.h>

enum { MOST_ZONES = 64, REACH_BITS = 35 };

/* A zone takes the pointers within this distance of its centre, and its twin reaches twice as far. */
static const uintptr_t reach = (uintptr_t)(1ULL << REACH_BITS);

static struct {
    uintptr_t centre;
    char *twin_centre;
    size_t stride; /* by which distances are longer in the twin */
} zones[MOST_ZONES];
static _Atomic int zone_count;
static atomic_flag is_locked = ATOMIC_FLAG_INIT;

static int is_within(uintptr_t address, uintptr_t centre, uintptr_t distance)
{
    return address - centre + distance < 2 * distance;
}

static int is_mirror(const void *shadow)
{
    for (int i = 0; i < zone_count; i++)
        if (is_within((uintptr_t)shadow, (uintptr_t)zones[i].twin_centre, 2 * reach * zones[i].stride))
            return 1;
    return 0;
}

static void add_zone(uintptr_t address, size_t stride)
{
    char *twin = zone_count < MOST_ZONES ? adjoin_reserve(4 * reach * stride) : NULL;
    if (!twin)
        adjoin_fail("cannot reserve addresses for the derivatives of a global workspace; raise the limit on "
                    "address space (ulimit -v), or pass the workspace as an argument");
    zones[zone_count].centre = address - address % ADJOIN_HUGE_PAGE;
    zones[zone_count].twin_centre = twin + 2 * reach * stride;
    zones[zone_count].stride = stride;
    zone_count++;
}

void *adjoin_mirror_rows(const void *pointer, void *shadow, size_t stride)
{
    if (!pointer || (shadow && !is_mirror(shadow)))
        return shadow;
    while (atomic_flag_test_and_set(&is_locked))
        continue;
    int zone = 0;
    while (zone < zone_count &&
           (zones[zone].stride != stride || !is_within((uintptr_t)pointer, zones[zone].centre, reach)))
        zone++;
    if (zone == zone_count)
        add_zone((uintptr_t)pointer, stride);
    atomic_flag_clear(&is_locked);
    return zones[zone].twin_centre + (intptr_t)((uintptr_t)pointer - zones[zone].centre) * (intptr_t)stride;
}

void *adjoin_mirror(const void *pointer, void *shadow)
{
    return adjoin_mirror_rows(pointer, shadow, 1);
}

void *adjoin_fit_rows(const void *block, void *shadow, size_t stride)
{
    void *fitted = block ? adjoin_regrow(block, shadow, stride * adjoin_block_size(block)) : shadow;
    if (fitted != shadow)
        free(shadow);
    return fitted;
}

void *adjoin_fit(const void *block, void *shadow)
{
    return adjoin_fit_rows(block, shadow, 1);
}
