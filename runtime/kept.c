/* Blocks that the program allocates or releases while a checkpoint is pending.
 *
 * Records, checkpoints and adjoints refer to a block by its address. So one that lives across a checkpoint,
 * or in a trip whose records are kept, stays where it is, and a replay of its allocation gets it again. Any
 * other is released with the records of its trips, and a replay allocates a new one.
 */
#include "checkpoint.h"

#include <stdlib.h>
#include <string.h>

enum { BY_BIRTH, BY_ADDRESS, INDEXES };

typedef struct {
    ptrdiff_t keys[INDEXES]; /* one that was allocated before any checkpoint is born at -1 */
    ptrdiff_t death;         /* negative while it lives */
    const void *block, *bracket;
    size_t bytes;
    adjoin_word *holder;
    void (*release)(void *);
    void *argument;
} Kept;

/* In the order of one key. */
typedef struct {
    Kept **blocks;
    size_t count;
} Index;

static ADJOIN_THREAD_LOCAL struct {
    Index indexes[INDEXES];
    size_t capacity;
    ptrdiff_t clock, latest;
    const void *bracket;
    Kept *released; /* the one whose release is about to be deferred */
} keeper;

/* Where the first block is whose key is no less. */
static size_t position_of(int by, ptrdiff_t key)
{
    size_t low = 0;
    for (size_t high = keeper.indexes[by].count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (keeper.indexes[by].blocks[middle]->keys[by] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Kept *find(int by, ptrdiff_t key)
{
    const Index *index = &keeper.indexes[by];
    size_t at = position_of(by, key);
    return at < index->count && index->blocks[at]->keys[by] == key ? index->blocks[at] : NULL;
}

static Kept *add(const void *block, size_t bytes, ptrdiff_t birth)
{
    Kept *kept = adjoin_resize(NULL, sizeof *kept);
    *kept = (Kept){{birth, (ptrdiff_t)block}, -1, block, keeper.bracket, bytes, NULL, NULL, NULL};
    bool is_full = keeper.indexes[0].count == keeper.capacity;
    keeper.capacity = is_full ? 2 * keeper.capacity + 1 : keeper.capacity;
    for (int by = 0; by < INDEXES; by++) {
        Index *index = &keeper.indexes[by];
        if (is_full)
            index->blocks = adjoin_resize(index->blocks, keeper.capacity * sizeof(Kept *));
        size_t at = position_of(by, kept->keys[by] + 1);
        memmove(index->blocks + at + 1, index->blocks + at, (index->count++ - at) * sizeof(Kept *));
        index->blocks[at] = kept;
    }
    return kept;
}

/* The caller sees to its release. */
static void drop(size_t by_birth)
{
    Kept *kept = keeper.indexes[BY_BIRTH].blocks[by_birth];
    for (int by = 0; by < INDEXES; by++) {
        Index *index = &keeper.indexes[by];
        size_t at = by == BY_BIRTH ? by_birth : position_of(by, kept->keys[by]);
        while (index->blocks[at] != kept)
            at++;
        memmove(index->blocks + at, index->blocks + at + 1, (--index->count - at) * sizeof(Kept *));
    }
    adjoin_account(kept->death < 0 ? 0 : -(ptrdiff_t)kept->bytes);
    free(kept->holder);
    free(kept);
}

static bool is_keeping(void)
{
    return keeper.bracket && keeper.bracket == adjoin_bracket();
}

static ptrdiff_t tick(void)
{
    keeper.latest += keeper.clock == keeper.latest;
    return keeper.clock++;
}

ptrdiff_t adjoin_clock(void)
{
    return keeper.clock;
}

void adjoin_set_clock(ptrdiff_t time)
{
    keeper.clock = time < 0 ? keeper.latest : time;
}

void adjoin_keep_blocks_of(const void *bracket)
{
    keeper.bracket = bracket;
}

/* The block that a replay gets again; NULL if it needs a new one. */
static const Kept *recall(int how)
{
    const Kept *kept = is_keeping() && adjoin_is_replaying() ? find(BY_BIRTH, keeper.clock) : NULL;
    if (!kept)
        return NULL;
    tick();
    if (how & ADJOIN_IS_RESULT && kept->death < 0)
        adjoin_keep_result(kept->block, kept->bytes, true);
    adjoin_fresh(kept->block, kept->bytes);
    return kept;
}

int adjoin_must_allocate(int how)
{
    const Kept *kept = recall(how);
    if (kept)
        adjoin_push_carried(kept->holder);
    return !kept;
}

static void note_block(const void *block, size_t bytes, adjoin_word *holder)
{
    if (!block && bytes && is_keeping())
        adjoin_fail_with(
            "out of memory: the program's own request for %zu bytes has failed, which a replay could "
            "not repeat",
            bytes);
    adjoin_fresh(block, block ? bytes : 0);
    ptrdiff_t birth = is_keeping() ? tick() : -1;
    if (block && is_keeping())
        add(block, bytes, birth)->holder = holder;
    else
        free(holder);
}

void adjoin_allocated(const void *block, size_t bytes)
{
    note_block(block, bytes, adjoin_take_carried());
}

static void *allocate(int how, size_t bytes, bool is_zeroed)
{
    const Kept *kept = recall(how);
    if (kept)
        return (void *)kept->block;
    void *block = adjoin_resize(NULL, bytes);
    note_block(is_zeroed ? memset(block, 0, bytes) : block, bytes, NULL);
    return block;
}

void *adjoin_kept_zeros(size_t bytes)
{
    return allocate(0, bytes, true);
}

size_t adjoin_kept_size(const void *block)
{
    const Kept *kept = find(BY_ADDRESS, (ptrdiff_t)block);
    return kept ? kept->bytes : 0;
}

int adjoin_must_release(const void *block, size_t bytes)
{
    if (!block || !is_keeping()) {
        adjoin_weigh(bytes);
        return 1;
    }
    Kept *kept = find(BY_ADDRESS, (ptrdiff_t)block);
    kept = kept ? kept : add(block, bytes, -1);
    ptrdiff_t now = tick();
    if (kept->death >= 0)
        return 0;
    adjoin_grow(kept->bytes, kept->bytes);
    adjoin_account((ptrdiff_t)kept->bytes);
    kept->death = now;
    keeper.released = kept;
    return 1;
}

bool adjoin_keep_release(void (*release)(void *), void *argument)
{
    Kept *kept = keeper.released;
    if (kept) {
        kept->release = release;
        kept->argument = argument;
    }
    keeper.released = NULL;
    return kept;
}

/* Every compiler's descriptor starts with the address, as that of ISO_Fortran_binding.h does. */
void adjoin_disown(void *owner)
{
    memset(owner, 0, sizeof(void *));
}

void *adjoin_reallocate(void *block, int how, size_t bytes)
{
    size_t held = adjoin_block_size(block);
    void *moved = allocate(how, bytes, false);
    if (block)
        memcpy(moved, block, held < bytes ? held : bytes);
    if (adjoin_must_release(block, held))
        adjoin_free_later(block);
    return moved;
}

static void release_from(ptrdiff_t from, ptrdiff_t to, bool forgets_others)
{
    const Index *index = &keeper.indexes[BY_BIRTH];
    for (size_t first = position_of(BY_BIRTH, from), at = index->count; at-- > first;) {
        const Kept *kept = index->blocks[at];
        bool has_gone = kept->death >= 0 && kept->death < to;
        if (has_gone && kept->release)
            kept->release(kept->argument);
        if (has_gone || forgets_others)
            drop(at);
    }
}

void adjoin_release_between(ptrdiff_t from, ptrdiff_t to)
{
    release_from(from, to, false);
}

void adjoin_release_from(ptrdiff_t time)
{
    release_from(time, PTRDIFF_MAX, true);
}

void adjoin_stop_keeping(void)
{
    Index *index = &keeper.indexes[BY_BIRTH];
    for (size_t at = index->count; at-- > 0;) {
        const Kept kept = *index->blocks[at];
        if (kept.bracket != adjoin_bracket())
            continue;
        drop(at);
        if (kept.release) {
            adjoin_weigh(kept.bytes);
            adjoin_call_later(kept.release, kept.argument);
        }
    }
    for (int by = 0; by < INDEXES && !index->count; by++) {
        free(keeper.indexes[by].blocks);
        keeper.indexes[by].blocks = NULL;
        keeper.capacity = 0;
    }
}

void adjoin_exclude_released(void)
{
    const Index *index = &keeper.indexes[BY_BIRTH];
    for (size_t at = 0; at < index->count; at++)
        if (index->blocks[at]->death >= 0 && index->blocks[at]->keys[BY_BIRTH] >= 0)
            adjoin_keep_result(index->blocks[at]->block, index->blocks[at]->bytes, false);
}
