/* Forward sweeps that outlast their call, for a backward sweep that may run any number of times.
 *
 * A recording has stacks and a workspace of its own, which stand in for the thread's during each of its
 * calls. When the forward sweep ends, whatever the backward sweep will overwrite is copied, and each sweep
 * starts by putting that back.
 */
#include "checkpoint.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    char *start;
    size_t bytes;
    bool is_zero; /* and so has no copy */
} Range;

typedef struct Recording {
    Named *entry;
    struct Recording *outer; /* the one that was in use when this one's call began */
    Memory memory;           /* while it is in use, the thread's */
    void *bracket;
    int depth;
    bool is_complete;
    Mark end; /* of the forward sweep */
    struct adjoin_state end_state;
    Buffer ranges, copies, arguments;
    size_t checked; /* the bytes of `arguments` that this sweep has matched */
} Recording;

static ADJOIN_THREAD_LOCAL Recording *current;

/* Starts or ends its use. */
static void exchange(Recording *recording)
{
    adjoin_exchange_memory(&recording->memory);
    recording->bracket = adjoin_exchange_bracket(recording->bracket);
    if (recording != current)
        recording->outer = current;
    else
        recording->entry->held = adjoin_pool_holds(recording->memory.pool);
    current = recording != current ? recording : recording->outer;
}

/* The recording in use becomes empty, and its memory stays warm. */
static void erase(void)
{
    if (current->is_complete) {
        adjoin_pin_chunks(false);
        adjoin_leave();
        adjoin_empty_stacks();
    }
    current->is_complete = false;
    adjoin_shorten(&current->ranges, 0);
    adjoin_shorten(&current->copies, 0);
    adjoin_shorten(&current->arguments, 0);
}

static void release_recording(void *recording)
{
    exchange(recording);
    erase();
    exchange(recording);
    adjoin_free_pool(((Recording *)recording)->memory.pool);
    free(recording);
}

static Recording *recording_of(const char *name)
{
    Named *entry = adjoin_named(name, release_recording, sizeof(Recording));
    Recording *recording = entry->data;
    recording->entry = entry;
    recording->depth = adjoin_depth;
    return recording;
}

void adjoin_record(const char *name)
{
    exchange(recording_of(name));
    erase();
    adjoin_enter();
}

void adjoin_match(const void *argument, const char *name)
{
    if (!current->is_complete) {
        memcpy(adjoin_extend(&current->arguments, sizeof argument, NULL), &argument, sizeof argument);
        return;
    }
    if (memcmp(current->arguments.data + current->checked, &argument, sizeof argument) != 0)
        adjoin_fail_with("'%s' is not the array that %s was given; pass the same one to both sweeps, and in "
                         "Fortran one that is contiguous",
                         name, current->entry->name);
    current->checked += sizeof argument;
}

static void add_range(Range range)
{
    if (range.start && range.bytes && current && !current->is_complete)
        memcpy(adjoin_extend(&current->ranges, sizeof range, NULL), &range, sizeof range);
}

void adjoin_preserve(const void *start, size_t bytes)
{
    add_range((Range){(char *)start, bytes, false});
}

static void keep_zeros(char *start, size_t bytes, void *unused)
{
    (void)unused;
    add_range((Range){start, bytes, true});
}

/* Copies the ranges, or puts them back. */
static void transfer(bool puts_back)
{
    char *copy = current->copies.data;
    for (size_t at = 0; at < current->ranges.size; at += sizeof(Range)) {
        Range range;
        memcpy(&range, current->ranges.data + at, sizeof range);
        if (range.is_zero && puts_back)
            memset(range.start, 0, range.bytes);
        if (range.is_zero)
            continue;
        memcpy(puts_back ? range.start : copy, puts_back ? copy : range.start, range.bytes);
        copy += range.bytes;
    }
}

void adjoin_recorded(int overwritten)
{
    adjoin_preserve_region(&adjoin_thread.scalars, overwritten & ADJOIN_PUSHES_SCALARS);
    adjoin_preserve_region(&adjoin_thread.arrays, overwritten & ADJOIN_PUSHES_ARRAYS);
    adjoin_preserve_region(&adjoin_thread.workspace, true);
    adjoin_each_seen(&adjoin_thread.seen, keep_zeros, NULL);
    for (size_t at = 0; at < current->ranges.size; at += sizeof(Range)) {
        Range range;
        memcpy(&range, current->ranges.data + at, sizeof range);
        current->copies.expected += range.is_zero ? 0 : range.bytes;
    }
    adjoin_extend(&current->copies, current->copies.expected, NULL);
    transfer(false);
    adjoin_pin_chunks(true);
    current->end = adjoin_mark_now();
    current->end_state = adjoin_thread;
    current->is_complete = true;
    exchange(current);
}

void adjoin_sweep(const char *name)
{
    Recording *recording = recording_of(name);
    if (!recording->is_complete)
        adjoin_fail_with("there is no recording to sweep; call %s first, on this thread and after any "
                         "adjoin_release",
                         name);
    exchange(recording);
    recording->checked = 0;
    adjoin_thread = recording->end_state;
    transfer(true);
}

void adjoin_swept(void)
{
    adjoin_go_back(&(Mark){0, 0, current->end.workspace, current->end.weight, current->end.deferred});
    adjoin_empty_stacks();
    exchange(current);
}

bool adjoin_is_recording(void)
{
    return current;
}

int adjoin_recording_depth(void)
{
    return current ? current->depth : -1;
}

void adjoin_abandon_recording(void)
{
    current->is_complete = false;
    adjoin_pin_chunks(false);
    adjoin_empty_stacks();
    erase();
    exchange(current);
}
