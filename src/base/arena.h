/* Memory for one compilation, released whole.
 *
 * A thread has one open arena at a time, and everything the compiler builds comes from it. That keeps an
 * allocator argument out of every expression builder, while a server can still compile on several threads.
 *
 * A pool is a part that can be released sooner. While one is entered, it gets what is made by SCRATCH, and
 * new containers; NEW and strings always last. Code that enters none need not know of them.
 */
#ifndef ADJOIN_BASE_ARENA_H
#define ADJOIN_BASE_ARENA_H

#include <glib.h>
#include <stdalign.h>
#include <stdbool.h>
#include <string.h>

/* NULL stands for the arena itself. Only this header and arena.c look inside. */
typedef struct Pool {
    char *chunk; /* the one being filled */
    size_t room; /* at its start, since it fills from the end */
    bool is_without_containers;
    bool is_lodging; /* see analysis/keep.h */
    GPtrArray *chunks;
    GPtrArray *blocks; /* too large for a chunk */
    GPtrArray *texts;
    void *root;
} Pool;

extern _Thread_local Pool lasting_pool, *current_pool;

void arena_open(void);
void arena_close(void);

/* Returns `object`, which is passed to `release` when the arena closes. */
void *arena_adopt(void *object, GDestroyNotify release);

Pool *pool_new(void);
/* One that takes no containers, and whose expressions are `is_lodged`. */
Pool *lodging_new(void);
/* Releases what it holds, and leaves it empty. */
void pool_clear(Pool *pool);
/* A pointer that is NULL in an empty pool. map_cache has it. */
void **pool_root(Pool *pool);

static inline Pool *pool_current(void)
{
    return current_pool;
}

/* Returns the one that was entered before. */
static inline Pool *pool_enter(Pool *pool)
{
    Pool *previous = current_pool;
    current_pool = pool;
    return previous;
}

/* Where a new container goes. */
static inline Pool *pool_for_containers(void)
{
    return current_pool && current_pool->is_without_containers ? NULL : current_pool;
}

/* What pool_take does when the chunk is full. */
void *pool_take_more(Pool *pool, size_t size);

/* Not zeroed. It is aligned for any type whose size divides `size`. */
static inline void *pool_take(Pool *pool, size_t size)
{
    pool = pool ? pool : &lasting_pool;
    if (G_UNLIKELY(size >= pool->room))
        return pool_take_more(pool, size);
    size_t alignment = size % alignof(max_align_t) ? alignof(long long) : alignof(max_align_t);
    pool->room = (pool->room - MAX(size, 1)) & ~(alignment - 1);
    return pool->chunk + pool->room;
}

/* For what is no longer used. Only a large block is released. */
void pool_give_back(Pool *pool, void *taken, size_t size);

/* Zeroed memory that lives until the arena closes. */
static inline void *arena_alloc(size_t size)
{
    return memset(pool_take(NULL, size), 0, size);
}

static inline void *arena_copy(const void *source, size_t size)
{
    return memcpy(pool_take(NULL, size), source, size);
}

char *arena_format(const char *format, ...) G_GNUC_PRINTF(1, 2);
GString *text_new(void);

#define NEW(Type, ...) ((Type *)arena_copy(&(Type){__VA_ARGS__}, sizeof(Type)))
#define NEW_ARRAY(Type, count) ((Type *)arena_alloc(sizeof(Type) * (size_t)(count)))

/* Enters a pool of its own, which scratch_close clears. It takes what this returns: the one entered before.
 */
Pool *scratch_open(void);
/* The same, except that new containers last. It is for code that builds more than the bodies of functions. */
Pool *scratch_open_without_containers(void);
void scratch_close(Pool *outer);

/* As text_new, arena_format, arena_alloc and arena_copy, in the current pool. */
GString *scratch_text(void);
char *scratch_format(const char *format, ...) G_GNUC_PRINTF(1, 2);
char *scratch_vformat(const char *format, va_list arguments) G_GNUC_PRINTF(1, 0);

static inline void *scratch_alloc(size_t size)
{
    return memset(pool_take(current_pool, size), 0, size);
}

static inline void *scratch_copy(const void *source, size_t size)
{
    return memcpy(pool_take(current_pool, size), source, size);
}

#define SCRATCH(Type, ...) ((Type *)scratch_copy(&(Type){__VA_ARGS__}, sizeof(Type)))
#define SCRATCH_ARRAY(Type, count) ((Type *)scratch_alloc(sizeof(Type) * (size_t)(count)))

/* Blocks of the heap, for containers that are freed one by one. An open arena keeps the freed ones at hand.
 */
enum { PIECE_BYTES = 576 };
void *piece_new(void);
void piece_free(void *piece);

#endif
