/* Memory that lasts from adjoin_enter to adjoin_leave. Each such bracket keeps its records in the workspace
 * itself, so leaving is a matter of moving the top back. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Addresses this far apart share a set of the first-level cache, and a load waits on a store to its twin.
     */
    CACHE_PERIOD = 4096,
    /* An odd number of lines, so that 64 blocks in a row all start in different sets. */
    STAGGER = 9 * ADJOIN_CACHE_LINE,
    STAGGERED_BLOCK = 4 * CACHE_PERIOD,
};

typedef struct Deferred {
    struct Deferred *next;
    void (*release)(void *);
    void *block;
} Deferred;

typedef struct Start {
    struct Start *next;
    uintptr_t address;
    int is_unset;
} Start;

/* The contents of a block follow this. */
typedef struct Stowed {
    struct Stowed *below;
} Stowed;

typedef struct Shelf {
    struct Shelf *next;
    Stowed *top;
} Shelf;

typedef struct Frame {
    struct Frame *outer;
    const char *base; /* of the chunk that the frame is in */
    struct adjoin_seen outer_seen;
    Deferred *deferred;
    Start *starts;
    Shelf *shelves;   /* those that last */
    size_t staggered; /* how many blocks have been */
    size_t weight;    /* of what is deferred, here and in the brackets around */
    int depth;
} Frame;

static ADJOIN_THREAD_LOCAL Frame *frame;

void adjoin_enter(void)
{
    Frame *inner = adjoin_alloc(sizeof *inner);
    *inner = (Frame){.outer = frame, .base = adjoin_thread.workspace.base, .outer_seen = adjoin_thread.seen};
    inner->weight = adjoin_weigh(0);
    inner->depth = adjoin_depth;
    frame = inner;
    adjoin_clear_seen(&adjoin_thread.seen, false);
}

static Frame *current_frame(void)
{
    if (!frame)
        adjoin_fail("the workspace was used outside adjoin_enter and adjoin_leave");
    return frame;
}

void *adjoin_detach(void)
{
    Frame *inner = current_frame();
    adjoin_thread.seen = inner->outer_seen;
    frame = inner->outer;
    return inner;
}

static void release_until(const Deferred *deferred, const Deferred *last)
{
    for (; deferred != last; deferred = deferred->next)
        deferred->release(deferred->block);
}

void adjoin_release_detached(const void *detached)
{
    release_until(((const Frame *)detached)->deferred, NULL);
}

const void *adjoin_bracket(void)
{
    return frame;
}

int adjoin_bracket_depth(void)
{
    return current_frame()->depth;
}

void *adjoin_exchange_bracket(void *bracket)
{
    Frame *former = frame;
    frame = bracket;
    return former;
}

size_t adjoin_weigh(size_t bytes)
{
    if (!frame)
        return 0;
    size_t period = bytes ? adjoin_largest_chunk() : 1;
    if (frame->weight / period != (frame->weight + bytes) / period)
        adjoin_grow(bytes, 0);
    return frame->weight += bytes;
}

Mark adjoin_mark_now(void)
{
    return (Mark){adjoin_used(&adjoin_thread.scalars), adjoin_used(&adjoin_thread.arrays),
                  adjoin_used(&adjoin_thread.workspace), current_frame()->weight, frame->deferred};
}

void adjoin_go_back(const Mark *mark)
{
    release_until(current_frame()->deferred, mark->deferred);
    frame->deferred = (Deferred *)mark->deferred;
    frame->weight = mark->weight;
    adjoin_rewind_to(&adjoin_thread.scalars, mark->scalars);
    adjoin_rewind_to(&adjoin_thread.arrays, mark->arrays);
    adjoin_rewind_to(&adjoin_thread.workspace, mark->workspace);
    /* Its table may be gone. A forward sweep may well clear an adjoint twice. */
    adjoin_clear_seen(&adjoin_thread.seen, false);
}

void adjoin_leave(void)
{
    Frame *inner = adjoin_detach();
    adjoin_release_detached(inner);
    adjoin_rewind(&adjoin_thread.workspace, inner->base, (char *)inner);
}

/* Keeps arrays of equal size from competing for cache sets. The largest start at chosen places in the cache's
 * period; for the others that would waste too much, so they take an odd number of lines. */
static void *take_staggered(size_t bytes)
{
    size_t lines = (bytes + ADJOIN_CACHE_LINE - 1) / ADJOIN_CACHE_LINE;
    size_t padded = (lines | 1) * ADJOIN_CACHE_LINE;
    size_t period = bytes >= STAGGERED_BLOCK ? CACHE_PERIOD : ADJOIN_CACHE_LINE;
    size_t remainder = bytes >= STAGGERED_BLOCK ? ++current_frame()->staggered * STAGGER : 0;

    char *room = adjoin_take(&adjoin_thread.workspace, padded + period);
    char *block = room + adjoin_gap(room, remainder, period);
    adjoin_thread.workspace.top = block + padded;
    return block;
}

void *adjoin_alloc_large(size_t bytes)
{
    if (bytes > PTRDIFF_MAX)
        adjoin_fail("an array of the workspace has a size that is negative or overflows");
    void *block = bytes >= ADJOIN_LARGE_BLOCK ? take_staggered(bytes)
                                              : adjoin_take(&adjoin_thread.workspace, adjoin_padded(bytes));
    adjoin_leave_alone(block, adjoin_padded(bytes));
    return block;
}

void *adjoin_alloc_zeroed(size_t bytes)
{
    return memset(adjoin_alloc(bytes), 0, bytes);
}

void adjoin_call_later(void (*release)(void *), void *block)
{
    if (adjoin_keep_release(release, block))
        return;
    Frame *inner = current_frame();
    Deferred *deferred = adjoin_alloc(sizeof *deferred);
    *deferred = (Deferred){inner->deferred, release, block};
    inner->deferred = deferred;
}

void adjoin_free_later(void *block)
{
    adjoin_call_later(free, block);
}

static Shelf *lasting_shelf(int number)
{
    Shelf **link = &current_frame()->shelves;
    for (int i = ADJOIN_SHELVES;; i++) {
        if (!*link)
            *link = adjoin_alloc_zeroed(sizeof **link);
        if (i == number)
            return *link;
        link = &(*link)->next;
    }
}

void *adjoin_stow_lasting(int shelf, size_t count, size_t size)
{
    if (size != 0 && count > PTRDIFF_MAX / size)
        adjoin_fail("an array to be saved has a size that is negative or overflows");
    Shelf *place = lasting_shelf(shelf);
    Stowed *block = adjoin_alloc_zeroed(ADJOIN_ALIGNMENT + count * size);
    block->below = place->top;
    place->top = block;
    return (char *)block + ADJOIN_ALIGNMENT;
}

void *adjoin_unstow_lasting(int shelf)
{
    Shelf *place = lasting_shelf(shelf);
    Stowed *block = place->top;
    place->top = block->below;
    return (char *)block + ADJOIN_ALIGNMENT;
}

void adjoin_note_start(const void *start, int is_unset)
{
    Frame *inner = current_frame();
    Start *noted = adjoin_alloc(sizeof *noted);
    *noted = (Start){inner->starts, (uintptr_t)start, is_unset};
    inner->starts = noted;
}

int adjoin_is_unset(const void *address)
{
    const Start *nearest = NULL;
    for (const Start *start = current_frame()->starts; start; start = start->next) {
        /* An array that is passed twice holds a seed if it does in either role. */
        int is_nearer = !nearest || start->address > nearest->address ||
                        (start->address == nearest->address && !start->is_unset);
        if (start->address <= (uintptr_t)address && is_nearer)
            nearest = start;
    }
    return nearest && nearest->is_unset;
}

void *adjoin_alloc_checked(size_t bytes, int is_zeroed)
{
    void *block = malloc(bytes ? bytes : 1);
    if (!block)
        adjoin_fail("out of memory for an array of the workspace");
    adjoin_free_later(block);
    adjoin_weigh(bytes);
    adjoin_fresh(block, bytes);
    return memset(block, is_zeroed ? 0 : UINT8_MAX, bytes);
}
