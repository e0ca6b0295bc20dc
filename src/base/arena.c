#include "base/arena.h"

#include "base/format.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { REUSES_MEMORY = false }; /* so that every stale use is caught */
#else
enum { REUSES_MEMORY = true };
#define ASAN_POISON_MEMORY_REGION(start, size)
#endif

/* Pools are made of chunks, which are cut from larger slabs and used again. */
enum { CHUNK_BYTES = 1 << 16, LARGEST_IN_CHUNK = CHUNK_BYTES / 4, SLAB_BYTES = 1 << 21 };

typedef struct {
    void *object;
    GDestroyNotify release;
} Adopted;

typedef struct FreePiece {
    struct FreePiece *next;
} FreePiece;

_Thread_local Pool lasting_pool, *current_pool;

static _Thread_local struct {
    GArray *adopted;
    GPtrArray *spare; /* chunks */
    GPtrArray *idle;  /* pools, for scratch_open */
    FreePiece *pieces;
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
    *pool = (Pool){.chunks = g_ptr_array_new(),
                   .blocks = g_ptr_array_new_with_free_func(g_free),
                   .texts = g_ptr_array_new_with_free_func(free_text)};
    return arena_adopt(pool, release_pool);
}

void arena_open(void)
{
    g_assert(!arena.adopted);
    arena.adopted = g_array_new(FALSE, FALSE, sizeof(Adopted));
    arena.spare = g_ptr_array_new();
    arena.idle = g_ptr_array_new();
    current_pool = NULL;
    open_pool(&lasting_pool);
}

void arena_close(void)
{
    for (guint i = arena.adopted->len; i-- > 0;) {
        const Adopted *entry = &g_array_index(arena.adopted, Adopted, i);
        entry->release(entry->object);
    }
    while (arena.pieces)
        g_free(piece_new());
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
    return pool ? &pool->root : &lasting_pool.root;
}

Pool *pool_new(void)
{
    return open_pool(NEW(Pool, 0));
}

Pool *lodging_new(void)
{
    Pool *pool = pool_new();
    pool->is_without_containers = pool->is_lodging = true;
    return pool;
}

void pool_clear(Pool *pool)
{
    while (pool->chunks->len) {
        void *chunk = g_ptr_array_steal_index_fast(pool->chunks, pool->chunks->len - 1);
        ASAN_POISON_MEMORY_REGION(chunk, CHUNK_BYTES);
        if (REUSES_MEMORY)
            g_ptr_array_add(arena.spare, chunk);
    }
    g_ptr_array_set_size(pool->blocks, 0);
    g_ptr_array_set_size(pool->texts, 0);
    pool->room = 0;
    pool->root = NULL;
}

Pool *scratch_open(void)
{
    guint idle = arena.idle->len;
    return pool_enter(idle ? g_ptr_array_steal_index_fast(arena.idle, idle - 1) : pool_new());
}

Pool *scratch_open_without_containers(void)
{
    Pool *outer = scratch_open();
    current_pool->is_without_containers = true;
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

void *pool_take_more(Pool *pool, size_t size)
{
    if (size <= LARGEST_IN_CHUNK) {
        add_chunk(pool);
        return pool_take(pool, size);
    }
    void *block = g_malloc(size);
    g_ptr_array_add(pool->blocks, block);
    return block;
}

void pool_give_back(Pool *pool, void *taken, size_t size)
{
    GPtrArray *blocks = (pool ? pool : &lasting_pool)->blocks;
    for (guint i = size > LARGEST_IN_CHUNK ? blocks->len : 0; i-- > 0;)
        if (blocks->pdata[i] == taken) {
            g_ptr_array_remove_index_fast(blocks, i);
            return;
        }
}

void *piece_new(void)
{
    FreePiece *piece = arena.pieces;
    if (!piece)
        return g_malloc(PIECE_BYTES);
    arena.pieces = piece->next;
    return piece;
}

void piece_free(void *piece)
{
    if (!REUSES_MEMORY || !arena.adopted) {
        g_free(piece);
        return;
    }
    ((FreePiece *)piece)->next = arena.pieces;
    arena.pieces = piece;
}

G_GNUC_PRINTF(2, 0) static char *format_in(Pool *pool, const char *format, va_list arguments)
{
    char usual[1024];
    va_list again;
    va_copy(again, arguments);
    size_t size = format_into(usual, sizeof usual, format, arguments) + 1;
    char *text = pool_take(pool, size);
    if (size <= sizeof usual)
        memcpy(text, usual, size);
    else
        format_into(text, size, format, again);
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

char *scratch_vformat(const char *format, va_list arguments)
{
    return format_in(current_pool, format, arguments);
}

char *scratch_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_in(current_pool, format, arguments);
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
    g_ptr_array_add(current_pool ? current_pool->texts : lasting_pool.texts, text);
    return text;
}
