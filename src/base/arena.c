#include "base/arena.h"

#include <stdalign.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 18 };

typedef struct {
    void *object;
    GDestroyNotify release;
} Adopted;

static _Thread_local struct {
    GArray *adopted;
    char *next;
    size_t room;
} arena;

void arena_open(void)
{
    g_assert(!arena.adopted);
    arena.adopted = g_array_new(FALSE, FALSE, sizeof(Adopted));
    arena.room = 0;
}

void arena_close(void)
{
    for (guint i = arena.adopted->len; i-- > 0;) {
        const Adopted *entry = &g_array_index(arena.adopted, Adopted, i);
        entry->release(entry->object);
    }
    g_array_unref(arena.adopted);
    arena.adopted = NULL;
}

void *arena_adopt(void *object, GDestroyNotify release)
{
    Adopted entry = {object, release};
    g_array_append_val(arena.adopted, entry);
    return object;
}

void *arena_alloc(size_t size)
{
    size = (MAX(size, 1) + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
    if (size > CHUNK_BYTES / 8)
        return arena_adopt(g_malloc0(size), g_free);
    if (size > arena.room) {
        arena.next = arena_adopt(g_malloc0(CHUNK_BYTES), g_free);
        arena.room = CHUNK_BYTES;
    }
    void *memory = arena.next;
    arena.next += size;
    arena.room -= size;
    return memory;
}

void *arena_copy(const void *source, size_t size)
{
    return memcpy(arena_alloc(size), source, size);
}

char *arena_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_adopt(text, g_free);
}
