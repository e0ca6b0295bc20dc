/* The set of bytes seen since adjoin_enter.
 *
 * Addresses are cut into spans, found through a hash table with linear probing. A span has a bit for each
 * byte, or no bits once one range has covered it, so a long range costs a look-up for each span and little
 * memory. The table and the bits are in the workspace, and go with it.
 */
#include "internal.h"

#include <string.h>

enum { WORD_BITS = 64, HASH_BITS = 64, SLOTS_PER_SPAN = 4, FIRST_TABLE_BITS = 5 };

void adjoin_forget_seen(void)
{
    /* Never written, since it is too small for even one span. It spares adjoin_touch a test for NULL. */
    static struct adjoin_span no_spans[2];
    adjoin_thread.seen = (struct adjoin_seen){.slots = no_spans, .shift = HASH_BITS - 1};
}

static size_t slot_count(const struct adjoin_seen *seen)
{
    return (size_t)1 << (HASH_BITS - seen->shift);
}

/* The slot that holds the span, or the empty one where it belongs. */
static struct adjoin_span *slot_for(uintptr_t last)
{
    const struct adjoin_seen *seen = &adjoin_thread.seen;
    size_t slot = adjoin_home_slot(last);
    while (seen->slots[slot].last && seen->slots[slot].last != last)
        slot = (slot + 1) & (slot_count(seen) - 1);
    return &seen->slots[slot];
}

static void grow_table(void)
{
    struct adjoin_seen *seen = &adjoin_thread.seen;
    const struct adjoin_seen old = *seen;
    seen->shift = old.count ? old.shift - 1 : HASH_BITS - FIRST_TABLE_BITS;
    seen->slots = adjoin_alloc_zeroed(slot_count(seen) * sizeof *seen->slots);
    for (size_t i = 0; i < slot_count(&old); i++)
        if (old.slots[i].last)
            *slot_for(old.slots[i].last) = old.slots[i];
}

static struct adjoin_span *add_span(uintptr_t last)
{
    struct adjoin_seen *seen = &adjoin_thread.seen;
    if ((seen->count + 1) * SLOTS_PER_SPAN > slot_count(seen))
        grow_table();
    seen->count++;
    struct adjoin_span *span = slot_for(last);
    span->last = last;
    return span;
}

/* adjoin_touch looks only in the home slot. The span that it displaces stays in its run of full slots, so a
 * search still finds it. */
static void move_home(struct adjoin_span *span)
{
    struct adjoin_span *home = &adjoin_thread.seen.slots[adjoin_home_slot(span->last)];
    struct adjoin_span displaced = *home;
    *home = *span;
    *span = displaced;
}

/* Zeroes byte i for each bit i of `chosen`. */
static void zero_chosen(char *bytes, uint64_t chosen)
{
    if (chosen == UINT64_MAX) {
        memset(bytes, 0, WORD_BITS);
        return;
    }
    while (chosen) {
        size_t step = (chosen & 0xFF) == 0xFF || (chosen & 0xFF) == 0 ? 8 : 1;
        if (chosen & 1)
            memset(bytes, 0, step);
        chosen >>= step;
        bytes += chosen ? step : 0;
    }
}

/* Sets `count` bits from bit `first`. Unless `target` is NULL, zeroes its bytes whose bits were clear. */
static void set_bits(uint64_t *bits, size_t first, size_t count, char *target)
{
    for (size_t done = 0; done < count;) {
        uint64_t *word = &bits[(first + done) / WORD_BITS];
        size_t shift = (first + done) % WORD_BITS;
        size_t width = count - done < WORD_BITS - shift ? count - done : WORD_BITS - shift;
        uint64_t unseen = ~*word >> shift & UINT64_MAX >> (WORD_BITS - width);
        *word |= unseen << shift;
        if (target && unseen)
            zero_chosen(target + done, unseen);
        done += width;
    }
}

/* The range lies within one span. */
static void see_in_span(uintptr_t address, size_t bytes, char *target)
{
    uintptr_t last = address | (ADJOIN_SPAN_BYTES - 1);
    struct adjoin_span *span = slot_for(last);
    if (!span->last) {
        span = add_span(last);
        if (target)
            memset(target, 0, bytes);
        target = NULL;
        span->bits = bytes < ADJOIN_SPAN_BYTES ? adjoin_alloc_zeroed(ADJOIN_SPAN_BYTES / 8) : NULL;
    }
    if (span->bits)
        set_bits(span->bits, address % ADJOIN_SPAN_BYTES, bytes, target);
    if (bytes == ADJOIN_SPAN_BYTES)
        span->bits = NULL;
    move_home(span);
}

/* `target` is the range itself if it is to be zeroed, or else NULL. */
static void see(uintptr_t address, size_t bytes, char *target)
{
    if (bytes > PTRDIFF_MAX)
        adjoin_fail("a derivative array has a size that is negative or overflows");
    for (size_t done = 0; done < bytes;) {
        size_t room = ADJOIN_SPAN_BYTES - (address + done) % ADJOIN_SPAN_BYTES;
        size_t part = bytes - done < room ? bytes - done : room;
        see_in_span(address + done, part, target ? target + done : NULL);
        done += part;
    }
}

void adjoin_touch_range(void *start, size_t bytes)
{
    see((uintptr_t)start, bytes, start);
}

void adjoin_mark(const void *start, size_t bytes)
{
    see((uintptr_t)start, bytes, NULL);
}
