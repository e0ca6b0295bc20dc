/* Sets of bytes, by address: those touched since adjoin_enter, those saved since a checkpoint, and others.
 *
 * Addresses are cut into spans, found through a hash table with linear probing. A span has a bit for each
 * byte, or no bits once one range has covered it, so a long range costs a look-up for each span and little
 * memory.
 */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

enum { WORD_BITS = 64, HASH_BITS = 64, SLOTS_PER_SPAN = 4, FIRST_TABLE_BITS = 5 };

static size_t slot_count(const struct adjoin_seen *seen)
{
    return (size_t)1 << (HASH_BITS - seen->shift);
}

static void *take_zeros(const struct adjoin_seen *seen, size_t bytes)
{
    return seen->is_from_malloc ? memset(adjoin_resize(NULL, bytes), 0, bytes) : adjoin_alloc_zeroed(bytes);
}

static void give_back(const struct adjoin_seen *seen, void *block)
{
    if (seen->is_from_malloc && seen->count)
        free(block);
}

void adjoin_clear_seen(struct adjoin_seen *seen, bool is_from_malloc)
{
    /* Never written, since it is too small for even one span. It spares adjoin_touch a test for NULL. */
    static struct adjoin_span no_spans[2];
    for (size_t i = 0; seen->is_from_malloc && seen->count && i < slot_count(seen); i++)
        free(seen->slots[i].bits);
    give_back(seen, seen->slots);
    *seen = (struct adjoin_seen){no_spans, HASH_BITS - 1, is_from_malloc, 0};
}

/* The slot that holds the span, or the empty one where it belongs. */
static struct adjoin_span *slot_for(const struct adjoin_seen *seen, uintptr_t last)
{
    size_t slot = adjoin_home_slot(seen, last);
    while (seen->slots[slot].last && seen->slots[slot].last != last)
        slot = (slot + 1) & (slot_count(seen) - 1);
    return &seen->slots[slot];
}

static void grow_table(struct adjoin_seen *seen)
{
    const struct adjoin_seen old = *seen;
    seen->shift = old.count ? old.shift - 1 : HASH_BITS - FIRST_TABLE_BITS;
    seen->slots = take_zeros(seen, slot_count(seen) * sizeof *seen->slots);
    for (size_t i = 0; i < slot_count(&old); i++)
        if (old.slots[i].last)
            *slot_for(seen, old.slots[i].last) = old.slots[i];
    give_back(&old, old.slots);
}

static struct adjoin_span *add_span(struct adjoin_seen *seen, uintptr_t last)
{
    if ((seen->count + 1) * SLOTS_PER_SPAN > slot_count(seen))
        grow_table(seen);
    seen->count++;
    struct adjoin_span *span = slot_for(seen, last);
    span->last = last;
    return span;
}

/* adjoin_touch looks only in the home slot. The span that it displaces stays in its run of full slots, so a
 * search still finds it. */
static void move_home(const struct adjoin_seen *seen, struct adjoin_span *span)
{
    struct adjoin_span *home = &seen->slots[adjoin_home_slot(seen, span->last)];
    struct adjoin_span displaced = *home;
    *home = *span;
    *span = displaced;
}

/* Gathers neighbouring bytes into runs for a visitor. */
typedef struct {
    RunVisitor *visit;
    void *context;
    char *start;
    size_t bytes;
} Runs;

static void end_run(Runs *runs)
{
    if (runs->bytes && runs->visit)
        runs->visit(runs->start, runs->bytes, runs->context);
    runs->bytes = 0;
}

static void add_run(Runs *runs, char *start, size_t bytes)
{
    if (runs->bytes && runs->start + runs->bytes != start)
        end_run(runs);
    runs->start = runs->bytes ? runs->start : start;
    runs->bytes += bytes;
}

/* Adds byte i for each bit i of `chosen`. */
static void add_chosen(Runs *runs, char *bytes, uint64_t chosen)
{
    if (chosen == UINT64_MAX) {
        add_run(runs, bytes, WORD_BITS);
        return;
    }
    while (chosen) {
        size_t step = (chosen & 0xFF) == 0xFF || (chosen & 0xFF) == 0 ? 8 : 1;
        if (chosen & 1)
            add_run(runs, bytes, step);
        chosen >>= step;
        bytes += chosen ? step : 0;
    }
}

static void set_bits(uint64_t *bits, char *start, size_t count, Runs *runs)
{
    size_t first = (uintptr_t)start % ADJOIN_SPAN_BYTES;
    for (size_t done = 0; done < count;) {
        uint64_t *word = &bits[(first + done) / WORD_BITS];
        size_t shift = (first + done) % WORD_BITS;
        /* Most ranges have been seen before. */
        for (; shift == 0 && done + WORD_BITS < count && *word == UINT64_MAX; word++)
            done += WORD_BITS;
        size_t width = count - done < WORD_BITS - shift ? count - done : WORD_BITS - shift;
        uint64_t unseen = ~*word >> shift & UINT64_MAX >> (WORD_BITS - width);
        *word |= unseen << shift;
        add_chosen(runs, start + done, unseen);
        done += width;
    }
}

/* The range lies within one span. */
static void see_in_span(struct adjoin_seen *seen, char *start, size_t bytes, Runs *runs)
{
    uintptr_t last = (uintptr_t)start | (ADJOIN_SPAN_BYTES - 1);
    struct adjoin_span *span = slot_for(seen, last);
    if (!span->last) {
        span = add_span(seen, last);
        if (bytes < ADJOIN_SPAN_BYTES)
            span->bits = take_zeros(seen, ADJOIN_SPAN_BYTES / 8);
        else
            add_run(runs, start, bytes);
    }
    if (span->bits)
        set_bits(span->bits, start, bytes, runs);
    if (bytes == ADJOIN_SPAN_BYTES) {
        give_back(seen, span->bits);
        span->bits = NULL;
    }
    move_home(seen, span);
}

void adjoin_see(struct adjoin_seen *seen, char *start, size_t bytes, RunVisitor *visit, void *context)
{
    if (bytes > PTRDIFF_MAX)
        adjoin_fail("a derivative array has a size that is negative or overflows");
    if (!seen->slots)
        adjoin_clear_seen(seen, true);
    Runs runs = {visit, context, NULL, 0};
    for (size_t done = 0; done < bytes;) {
        size_t room = ADJOIN_SPAN_BYTES - ((uintptr_t)start + done) % ADJOIN_SPAN_BYTES;
        size_t part = bytes - done < room ? bytes - done : room;
        see_in_span(seen, start + done, part, &runs);
        done += part;
    }
    end_run(&runs);
}

void adjoin_each_seen(const struct adjoin_seen *seen, RunVisitor *visit, void *context)
{
    Runs runs = {visit, context, NULL, 0};
    for (size_t i = 0; i < slot_count(seen); i++) {
        const struct adjoin_span *span = &seen->slots[i];
        char *start =
            (char *)(span->last - span->last % ADJOIN_SPAN_BYTES); // NOLINT(performance-no-int-to-ptr)
        for (size_t at = 0; span->last && at < ADJOIN_SPAN_BYTES; at += WORD_BITS)
            add_chosen(&runs, start + at, span->bits ? span->bits[at / WORD_BITS] : UINT64_MAX);
    }
    end_run(&runs);
}

static void zero_run(char *start, size_t bytes, void *unused)
{
    (void)unused;
    memset(start, 0, bytes);
}

void adjoin_touch_range(void *start, size_t bytes)
{
    adjoin_see(&adjoin_thread.seen, start, bytes, zero_run, NULL);
}

void adjoin_mark(const void *start, size_t bytes)
{
    adjoin_see(&adjoin_thread.seen, (char *)start, bytes, NULL, NULL);
}

static void note_run(char *start, size_t bytes, void *is_new)
{
    (void)start;
    (void)bytes;
    *(int *)is_new = 1;
}

int adjoin_is_new(const void *start, size_t bytes)
{
    int is_new = 0;
    adjoin_see(&adjoin_thread.seen, (char *)start, bytes, note_run, &is_new);
    return is_new;
}
