#include "base/arena.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { REUSES_CHUNKS = false }; /* so that every stale use is caught */
#else
enum { REUSES_CHUNKS = true };
#define ASAN_POISON_MEMORY_REGION(start, size)
#endif

/* Pools are made of chunks, which are cut from larger slabs and used again. */
enum { CHUNK_BYTES = 1 << 16, SLAB_BYTES = 1 << 21 };

struct Pool {
    GPtrArray *chunks;
    GPtrArray *blocks; /* too large for a chunk */
    GPtrArray *texts;
    char *chunk; /* the one being filled */
    size_t room; /* at its start, since it fills from the end */
    void *root;
    bool is_without_containers;
};

typedef struct {
    void *object;
    GDestroyNotify release;
} Adopted;

static _Thread_local struct {
    GArray *adopted;
    GPtrArray *spare; /* chunks */
    GPtrArray *idle;  /* pools, for scratch_open */
    Pool lasting;
    Pool *current;
} arena;

static void release_pool(void *pool)
{
    g_ptr_array_unref(((Pool *)pool)->chunks);
    g_ptr_array_unref(((Pool *)pool)->blocks);
    g_ptr_array_unref(((Pool *)pool)->texts);
}

static void free_text(void *text)
{
    g_string_free(text, TRUE);
}

static Pool *open_pool(Pool *pool)
{
    *pool = (Pool){g_ptr_array_new(), g_ptr_array_new_with_free_func(g_free),
                   g_ptr_array_new_with_free_func(free_text)};
    return arena_adopt(pool, release_pool);
}

void arena_open(void)
{
    g_assert(!arena.adopted);
    arena.adopted = g_array_new(FALSE, FALSE, sizeof(Adopted));
    arena.spare = g_ptr_array_new();
    arena.idle = g_ptr_array_new();
    arena.current = NULL;
    open_pool(&arena.lasting);
}

void arena_close(void)
{
    for (guint i = arena.adopted->len; i-- > 0;) {
        const Adopted *entry = &g_array_index(arena.adopted, Adopted, i);
        entry->release(entry->object);
    }
    g_ptr_array_unref(arena.spare);
    g_ptr_array_unref(arena.idle);
    g_array_unref(arena.adopted);
    arena.adopted = NULL;
}

void *arena_adopt(void *object, GDestroyNotify release)
{
    Adopted entry = {object, release};
    g_array_append_val(arena.adopted, entry);
    return object;
}

void **pool_root(Pool *pool)
{
    return pool ? &pool->root : &arena.lasting.root;
}

Pool *pool_new(void)
{
    return open_pool(NEW(Pool, 0));
}

void pool_clear(Pool *pool)
{
    while (pool->chunks->len) {
        void *chunk = g_ptr_array_steal_index_fast(pool->chunks, pool->chunks->len - 1);
        ASAN_POISON_MEMORY_REGION(chunk, CHUNK_BYTES);
        if (REUSES_CHUNKS)
            g_ptr_array_add(arena.spare, chunk);
    }
    g_ptr_array_set_size(pool->blocks, 0);
    g_ptr_array_set_size(pool->texts, 0);
    pool->room = 0;
    pool->root = NULL;
}

Pool *pool_enter(Pool *pool)
{
    Pool *previous = arena.current;
    arena.current = pool;
    return previous;
}

Pool *pool_current(void)
{
    return arena.current;
}

Pool *pool_for_containers(void)
{
    return arena.current && arena.current->is_without_containers ? NULL : arena.current;
}

Pool *scratch_open(void)
{
    guint idle = arena.idle->len;
    return pool_enter(idle ? g_ptr_array_steal_index_fast(arena.idle, idle - 1) : pool_new());
}

Pool *scratch_open_without_containers(void)
{
    Pool *outer = scratch_open();
    arena.current->is_without_containers = true;
    return outer;
}

void scratch_close(Pool *outer)
{
    Pool *scratch = pool_enter(outer);
    pool_clear(scratch);
    scratch->is_without_containers = false;
    g_ptr_array_add(arena.idle, scratch);
}

static void add_chunk(Pool *pool)
{
    if (!arena.spare->len) {
        char *slab = arena_adopt(g_malloc(SLAB_BYTES), g_free);
        for (size_t at = 0; at < SLAB_BYTES; at += CHUNK_BYTES)
            g_ptr_array_add(arena.spare, slab + at);
    }
    pool->chunk = g_ptr_array_steal_index_fast(arena.spare, arena.spare->len - 1);
    pool->room = CHUNK_BYTES;
    g_ptr_array_add(pool->chunks, pool->chunk);
}

static void *add_block(const Pool *pool, size_t size)
{
    void *block = g_malloc(size);
    g_ptr_array_add(pool->blocks, block);
    return block;
}

void *pool_take(Pool *pool, size_t size)
{
    pool = pool ? pool : &arena.lasting;
    size = MAX(size, 1);
    if (size > pool->room) {
        if (size > CHUNK_BYTES / 4)
            return add_block(pool, size);
        add_chunk(pool);
    }
    /* A type's alignment divides its size. */
    size_t alignment = size % alignof(max_align_t) ? alignof(long long) : alignof(max_align_t);
    pool->room = (pool->room - size) & ~(alignment - 1);
    return pool->chunk + pool->room;
}

void *arena_alloc(size_t size)
{
    return memset(pool_take(NULL, size), 0, size);
}

void *arena_copy(const void *source, size_t size)
{
    return memcpy(pool_take(NULL, size), source, size);
}

void *scratch_alloc(size_t size)
{
    return memset(pool_take(arena.current, size), 0, size);
}

void *scratch_copy(const void *source, size_t size)
{
    return memcpy(pool_take(arena.current, size), source, size);
}

G_GNUC_PRINTF(2, 0) static char *format_in(Pool *pool, const char *format, va_list arguments)
{
    char usual[256];
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(usual, sizeof usual, format, arguments) + 1;
    char *text = pool_take(pool, size);
    if (size <= sizeof usual)
        memcpy(text, usual, size);
    else
        vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

char *arena_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_in(NULL, format, arguments);
    va_end(arguments);
    return text;
}

char *scratch_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_in(arena.current, format, arguments);
    va_end(arguments);
    return text;
}

GString *text_new(void)
{
    return arena_adopt(g_string_new(NULL), free_text);
}

GString *scratch_text(void)
{
    GString *text = g_string_new(NULL);
    g_ptr_array_add(arena.current ? arena.current->texts : arena.lasting.texts, text);
    return text;
}
