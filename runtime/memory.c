/* The chunks behind the two stacks and the workspace.
 *
 * A region keeps every chunk that it has ever had, oldest first, and moves on to the oldest spare one that is
 * large enough. A repeated call therefore gets the same addresses, and takes no page faults. A new chunk is
 * twice the size of the last, and is made only once the data has outgrown that last. So whatever the mix of
 * sizes, a region holds about four times its peak at most, and the system backs only the pages that it
 * touches. Doubling stops at a small share of the budget, so that checkpoints can take a chunk's place.
 */
#include "internal.h"

#include <stdlib.h>

enum { FIRST_CHUNK_BYTES = 1 << 16, REGIONS = 3 };

_Static_assert(ADJOIN_ALIGNMENT % _Alignof(long double) == 0, "blocks must suit any scalar");

typedef struct Chunk {
    struct Chunk *newer; /* the next that the region made; a recording puts back all that follows */
    struct Chunk *below; /* while in use, the one that the region left for this */
    bool is_in_use;
    size_t offset; /* while in use, the capacity of those below */
    char *base, *limit;
    char *top; /* as it was when the region moved on */
} Chunk;

typedef struct {
    Chunk *oldest, *current;
} Chain;

/* It is on the heap because some systems take thread-local storage away before they run destructors. */
struct Pool {
    Chain chains[REGIONS];
    size_t held;
    bool is_pinned; /* spare chunks hold records that will be popped again */
    Named *named;
};

ADJOIN_THREAD_LOCAL struct adjoin_state adjoin_thread;
ADJOIN_THREAD_LOCAL int adjoin_depth;
static ADJOIN_THREAD_LOCAL Pool *pool;

static _Noreturn void fail_to_allocate(size_t bytes)
{
    adjoin_fail_with("out of memory: a derivative needs %zu bytes beyond the %zu that it holds", bytes,
                     adjoin_held());
}

void *adjoin_resize(void *block, size_t bytes)
{
    void *resized = realloc(block, bytes ? bytes : 1);
    if (!resized)
        fail_to_allocate(bytes);
    return resized;
}

static int index_of(const struct adjoin_region *region)
{
    return region == &adjoin_thread.scalars ? 0 : region == &adjoin_thread.arrays ? 1 : 2;
}

static Pool *new_pool(void)
{
    Pool *empty = adjoin_resize(NULL, sizeof *empty);
    *empty = (Pool){0};
    return empty;
}

static Pool *current_pool(void)
{
    if (!pool) {
        pool = new_pool();
        adjoin_free_at_thread_end(pool);
    }
    return pool;
}

static Chain *chain_of(const struct adjoin_region *region)
{
    return &current_pool()->chains[index_of(region)];
}

static size_t capacity_of(const Chunk *chunk)
{
    return (size_t)(chunk->limit - chunk->base);
}

/* NULL if the system refuses. */
static Chunk *try_new_chunk(size_t capacity)
{
    size_t alignment = capacity >= ADJOIN_HUGE_PAGE ? ADJOIN_HUGE_PAGE : ADJOIN_CACHE_LINE;
    capacity = (capacity + alignment - 1) / alignment * alignment;
    Chunk *chunk = malloc(sizeof *chunk + alignment + capacity);
    if (!chunk)
        return NULL;
    char *base = (char *)(chunk + 1) + adjoin_gap(chunk + 1, 0, alignment);
    *chunk = (Chunk){.base = base, .limit = base + capacity};
    if (alignment == ADJOIN_HUGE_PAGE)
        adjoin_advise_huge_pages(base, capacity);
    pool->held += capacity;
    return chunk;
}

/* Settles for less than it wishes, down to what it needs, when memory is short. */
static Chunk *new_chunk(size_t needed, size_t wished)
{
    for (; wished > needed; wished /= 2) {
        Chunk *chunk = try_new_chunk(wished);
        if (chunk)
            return chunk;
    }
    Chunk *chunk = try_new_chunk(needed);
    if (!chunk)
        fail_to_allocate(needed);
    return chunk;
}

/* `charge` is what the request counts for. */
static Chunk *spare_chunk(Chain *chain, size_t bytes, size_t charge)
{
    size_t wished = FIRST_CHUNK_BYTES;
    for (Chunk *chunk = chain->oldest; chunk; chunk = chunk->newer) {
        if (!chunk->is_in_use && capacity_of(chunk) >= bytes) {
            adjoin_grow(charge, 0);
            return chunk;
        }
        wished = capacity_of(chunk) <= PTRDIFF_MAX / 2 ? 2 * capacity_of(chunk) : bytes;
    }
    size_t largest = adjoin_largest_chunk();
    /* Requests tend to repeat, and the end of a chunk that is too short for one counts as used. */
    if (wished > largest)
        wished = bytes > largest ? bytes : largest / bytes * bytes;
    adjoin_grow(charge, wished > bytes ? wished : bytes);
    Chunk **link = &chain->oldest;
    while (*link)
        link = &(*link)->newer;
    *link = new_chunk(bytes, wished);
    return *link;
}

static char *use_chunk(struct adjoin_region *region, Chunk *chunk)
{
    chain_of(region)->current = chunk;
    *region = (struct adjoin_region){0};
    if (chunk)
        *region = (struct adjoin_region){chunk->top, chunk->limit, chunk->below ? chunk->base : NULL};
    return region->top;
}

char *adjoin_advance(struct adjoin_region *region, size_t bytes)
{
    if (adjoin_is_lent(region))
        return adjoin_advance_lent(region, bytes);
    Chain *chain = chain_of(region);
    bool is_programs_own = region == &adjoin_thread.workspace && !adjoin_current_loop();
    Chunk *chunk = spare_chunk(chain, bytes, is_programs_own ? 0 : bytes);
    if (chain->current)
        chain->current->top = region->top;
    chunk->below = chain->current;
    chunk->offset = chunk->below ? chunk->below->offset + capacity_of(chunk->below) : 0;
    chunk->top = chunk->base;
    chunk->is_in_use = true;
    return use_chunk(region, chunk);
}

char *adjoin_retreat(struct adjoin_region *region)
{
    if (adjoin_is_lent(region))
        return adjoin_retreat_lent(region);
    Chunk *chunk = chain_of(region)->current;
    chunk->is_in_use = false;
    return use_chunk(region, chunk->below);
}

void adjoin_rewind(struct adjoin_region *region, const char *base, char *top)
{
    while (region->base != base)
        adjoin_retreat(region);
    region->top = top;
}

size_t adjoin_used(const struct adjoin_region *region)
{
    const Chunk *chunk = pool ? pool->chains[index_of(region)].current : NULL;
    if (!chunk)
        return 0;
    return chunk->offset + (adjoin_is_lent(region) ? 0 : (size_t)(region->top - chunk->base));
}

void adjoin_rewind_to(struct adjoin_region *region, size_t used)
{
    const Chain *chain = chain_of(region);
    while (chain->current && chain->current->below && chain->current->offset >= used)
        adjoin_retreat(region);
    if (chain->current)
        region->top = chain->current->base + (used - chain->current->offset);
}

Named **adjoin_named_list(void)
{
    return &current_pool()->named;
}

void adjoin_exchange_memory(Memory *memory)
{
    Memory other = *memory;
    *memory = (Memory){adjoin_thread, pool};
    adjoin_thread = other.state;
    pool = other.pool ? other.pool : new_pool();
}

void adjoin_preserve_region(const struct adjoin_region *region, bool has_contents)
{
    Chain *chain = chain_of(region);
    adjoin_preserve((const void *)&chain->current, sizeof(Chunk *));
    for (Chunk *chunk = chain->current; chunk; chunk = chunk->below) {
        adjoin_preserve((const void *)&chunk->below, sizeof *chunk - offsetof(Chunk, below));
        const char *top = chunk == chain->current ? region->top : chunk->top;
        adjoin_preserve(chunk->base, has_contents ? (size_t)(top - chunk->base) : 0);
    }
}

void adjoin_pin_chunks(bool is_pinned)
{
    pool->is_pinned = is_pinned;
}

size_t adjoin_held(void)
{
    return (pool ? pool->held + adjoin_named_hold(pool->named) : 0) + adjoin_account(0);
}

size_t adjoin_pool_holds(const Pool *owner)
{
    return owner ? owner->held : 0;
}

static void free_chunks(Pool *owner, bool even_in_use)
{
    for (int i = 0; i < REGIONS; i++)
        for (Chunk **link = &owner->chains[i].oldest; *link;) {
            Chunk *chunk = *link;
            if (chunk->is_in_use && !even_in_use) {
                link = &chunk->newer;
            } else {
                *link = chunk->newer;
                owner->held -= capacity_of(chunk);
                free(chunk);
            }
        }
}

void adjoin_trim(void)
{
    if (pool && !pool->is_pinned)
        free_chunks(pool, false);
}

void adjoin_free_pool(void *ending)
{
    adjoin_forget_named(&((Pool *)ending)->named);
    free_chunks(ending, true);
    /* Another destructor may yet call a derivative on this thread. */
    if (ending == pool) {
        pool = NULL;
        adjoin_thread = (struct adjoin_state){0};
    }
    free(ending);
}

static void release_region(struct adjoin_region *region)
{
    Chain *chain = chain_of(region);
    if (chain->current && region->top == chain->current->base)
        adjoin_retreat(region);
}

void adjoin_empty_stacks(void)
{
    adjoin_rewind_to(&adjoin_thread.scalars, 0);
    adjoin_rewind_to(&adjoin_thread.arrays, 0);
    release_region(&adjoin_thread.scalars);
    release_region(&adjoin_thread.arrays);
}

void adjoin_release(void)
{
    adjoin_forget_settings();
    if (!pool)
        return;
    adjoin_forget_named(&pool->named);
    release_region(&adjoin_thread.scalars);
    release_region(&adjoin_thread.arrays);
    release_region(&adjoin_thread.workspace);
    adjoin_trim();
    if (pool->held == 0 && !adjoin_is_recording()) {
        adjoin_free_at_thread_end(NULL);
        adjoin_free_pool(pool);
    }
}
