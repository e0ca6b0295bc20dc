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

typedef struct Frame {
    struct Frame *outer;
    const char *base; /* of the chunk that the frame is in */
    struct adjoin_seen outer_seen;
    Deferred *deferred;
    Start *starts;
    size_t staggered; /* how many blocks have been */
} Frame;

static ADJOIN_THREAD_LOCAL Frame *frame;

void adjoin_enter(void)
{
    Frame *inner = adjoin_alloc(sizeof *inner);
    *inner = (Frame){.outer = frame, .base = adjoin_thread.workspace.base, .outer_seen = adjoin_thread.seen};
    frame = inner;
    adjoin_forget_seen();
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

void adjoin_release_detached(const void *detached)
{
    for (const Deferred *deferred = ((const Frame *)detached)->deferred; deferred; deferred = deferred->next)
        deferred->release(deferred->block);
}

void adjoin_leave(void)
{
    Frame *inner = adjoin_detach();
    adjoin_release_detached(inner);
    adjoin_rewind(&adjoin_thread.workspace, inner->base, (char *)inner);
}

/* Keeps arrays of equal size from competing for cache sets. The largest start at chosen places in the cache's
 * period; for the others that would waste too much, so they take an odd number of lines. */
void *adjoin_alloc_large(size_t bytes)
{
    if (bytes > PTRDIFF_MAX)
        adjoin_fail("an array of the workspace has a size that is negative or overflows");
    size_t lines = (bytes + ADJOIN_CACHE_LINE - 1) / ADJOIN_CACHE_LINE;
    size_t padded = (lines | 1) * ADJOIN_CACHE_LINE;
    size_t period = bytes >= STAGGERED_BLOCK ? CACHE_PERIOD : ADJOIN_CACHE_LINE;
    size_t remainder = bytes >= STAGGERED_BLOCK ? ++current_frame()->staggered * STAGGER : 0;

    char *room = adjoin_take(&adjoin_thread.workspace, padded + period);
    char *block = room + adjoin_gap(room, remainder, period);
    adjoin_thread.workspace.top = block + padded;
    return block;
}

void *adjoin_alloc_zeroed(size_t bytes)
{
    return memset(adjoin_alloc(bytes), 0, bytes);
}

void adjoin_call_later(void (*release)(void *), void *block)
{
    Frame *inner = current_frame();
    Deferred *deferred = adjoin_alloc(sizeof *deferred);
    *deferred = (Deferred){inner->deferred, release, block};
    inner->deferred = deferred;
}

void adjoin_free_later(void *block)
{
    adjoin_call_later(free, block);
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
    return memset(block, is_zeroed ? 0 : UINT8_MAX, bytes);
}
