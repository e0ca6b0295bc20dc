/* Increments that a part of a loop keeps to itself until all the parts are done: in a block for a known range
 * of addresses, or else in pages that are made on first use.
 *
 * They are merged in the order of the parts, so the result does not depend on which thread ran which. Only
 * what is not zero is added, so no address is touched that the loop did not touch.
 */
#include "team.h"

#include <string.h>

enum { HASH_BITS = 64, FIRST_TABLE_BITS = 5, SLOTS_PER_PAGE = 4, SIZE_MASK = 0xF0 };

ADJOIN_THREAD_LOCAL struct adjoin_pages adjoin_pages;
static ADJOIN_THREAD_LOCAL Sums *current;

static void *take_zeros(Sums *sums, size_t bytes)
{
    bytes = adjoin_padded(bytes);
    if (!sums->room || bytes > (size_t)(sums->room->limit - sums->room->top))
        sums->room = adjoin_add_segment(sums->room, bytes);
    sums->room->top += bytes;
    return memset(sums->room->top - bytes, 0, bytes);
}

static size_t slot_count(const struct adjoin_pages *pages)
{
    return pages->slots ? (size_t)1 << (HASH_BITS - pages->shift) : 0;
}

/* The slot that holds the page, or the empty one where it belongs. */
static struct adjoin_page *slot_for(uintptr_t key)
{
    size_t slot = adjoin_page_slot(key);
    while (adjoin_pages.slots[slot].key && adjoin_pages.slots[slot].key != key)
        slot = (slot + 1) & (slot_count(&adjoin_pages) - 1);
    return &adjoin_pages.slots[slot];
}

static void grow_table(void)
{
    const struct adjoin_pages old = adjoin_pages;
    adjoin_pages.shift = old.slots ? old.shift - 1 : HASH_BITS - FIRST_TABLE_BITS;
    adjoin_pages.slots = take_zeros(current, sizeof *old.slots << (HASH_BITS - adjoin_pages.shift));
    for (size_t i = 0; old.slots && i < slot_count(&old); i++)
        if (old.slots[i].key)
            *slot_for(old.slots[i].key) = old.slots[i];
}

void adjoin_begin_sums(Sums *sums)
{
    current = sums;
    grow_table();
}

void adjoin_end_sums(void)
{
    if (current)
        current->pages = adjoin_pages;
    current = NULL;
    adjoin_pages = (struct adjoin_pages){0};
}

/* adjoin_share looks only in the home slot. The page that this one displaces there can still be found. */
char *adjoin_find_page(uintptr_t key)
{
    struct adjoin_page *slot = slot_for(key), *home = &adjoin_pages.slots[adjoin_page_slot(key)];
    if (!slot->key && (adjoin_pages.count + 1) * SLOTS_PER_PAGE > slot_count(&adjoin_pages)) {
        grow_table();
        return adjoin_find_page(key);
    }
    struct adjoin_page page = *slot;
    if (!page.key) {
        page = (struct adjoin_page){key, take_zeros(current, ADJOIN_PAGE_BYTES)};
        adjoin_pages.count++;
    }
    *slot = *home;
    *home = page;
    return page.sums;
}

ptrdiff_t adjoin_block_start(void *handle, int note)
{
    const Team *team = handle;
    const Access *access = &team->accesses[note];
    return team->is_serial ? 0 : (ptrdiff_t)(adjoin_extent(team, access).first - access->base) / access->size;
}

void *adjoin_block(void *handle, int part, int note)
{
    Team *team = handle;
    Sums *sums = &team->sums[part];
    if (team->is_serial)
        return (void *)team->accesses[note].base;
    Extent extent = adjoin_extent(team, &team->accesses[note]);
    if (!sums->blocks)
        sums->blocks = take_zeros(sums, (size_t)team->count * sizeof *sums->blocks);
    return sums->blocks[note] = take_zeros(sums, extent.limit - extent.first);
}

/* The numbers may be misaligned, as in a packed structure. */
#define DEFINE_MERGE(NAME, Type)                                                                             \
    static void merge_##NAME(char *to, const char *from, size_t bytes)                                       \
    {                                                                                                        \
        for (size_t at = 0; at < bytes; at += sizeof(Type)) {                                                \
            Type sum, amount;                                                                                \
            memcpy(&amount, from + at, sizeof amount);                                                       \
            if (amount == 0)                                                                                 \
                continue;                                                                                    \
            memcpy(&sum, to + at, sizeof sum);                                                               \
            sum += amount;                                                                                   \
            memcpy(to + at, &sum, sizeof sum);                                                               \
        }                                                                                                    \
    }

DEFINE_MERGE(floats, float)
DEFINE_MERGE(doubles, double)

/* Each page of the program's memory is merged by one part. */
static bool is_for(const Team *team, int merger, uintptr_t address)
{
    return address / ADJOIN_PAGE_BYTES % (uintptr_t)team->parts == (uintptr_t)merger;
}

static void merge_block(const Team *team, int merger, const Access *access, const char *block)
{
    Extent extent = adjoin_extent(team, access);
    size_t size = access->kind == ADJOIN_SUMS_FLOATS ? sizeof(float) : sizeof(double);
    for (uintptr_t at = extent.first, next = 0; at < extent.limit; at = next) {
        next = at + (ADJOIN_PAGE_BYTES - at % ADJOIN_PAGE_BYTES + size - 1) / size * size;
        next = next < extent.limit ? next : extent.limit;
        if (is_for(team, merger, at))
            (size == sizeof(float) ? merge_floats : merge_doubles)((char *)at, block + (at - extent.first),
                                                                   next - at);
    }
}

void adjoin_merge(void *handle, int merger)
{
    const Team *team = handle;
    for (const Sums *sums = team->sums; sums < team->sums + team->parts; sums++) {
        for (int note = 0; sums->blocks && note < team->count; note++)
            if (sums->blocks[note])
                merge_block(team, merger, &team->accesses[note], sums->blocks[note]);
        for (size_t i = 0; i < slot_count(&sums->pages); i++) {
            const struct adjoin_page *page = &sums->pages.slots[i];
            bool holds_floats = (page->key & SIZE_MASK) == sizeof(float) << ADJOIN_SIZE_SHIFT;
            if (page->key && is_for(team, merger, page->key))
                (holds_floats ? merge_floats : merge_doubles)((char *)(page->key & ~(uintptr_t)SIZE_MASK),
                                                              page->sums, ADJOIN_PAGE_BYTES);
        }
    }
}
