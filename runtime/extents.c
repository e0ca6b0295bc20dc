/* Under -context: how far each array of the program reaches, since a pointer in C does not say. Nothing is
 * ever forgotten, but a later note wins. */
#include "internal.h"

enum { RECENT = 64 };

typedef struct {
    uintptr_t start;
    size_t bytes, size;
} Extent;

static ADJOIN_THREAD_LOCAL Extent *extents;
static ADJOIN_THREAD_LOCAL size_t count, room;

void adjoin_note_extent(const void *start, size_t bytes, size_t size)
{
    Extent extent = {(uintptr_t)start, bytes, size};
    /* A loop notes the same few again and again. */
    size_t at = count;
    for (size_t i = count > RECENT ? count - RECENT : 0; i < count; i++)
        at = extents[i].start == extent.start && extents[i].size == size ? i : at;
    count += at == count;
    if (count > room) {
        room = 2 * count;
        extents = adjoin_resize(extents, room * sizeof *extents);
    }
    for (; at + 1 < count; at++)
        extents[at] = extents[at + 1];
    extents[at] = extent;
}

ptrdiff_t adjoin_elements_from(const void *pointer, size_t size, const char *name)
{
    for (size_t i = count; i > 0; i--) {
        const Extent *extent = &extents[i - 1];
        uintptr_t offset = (uintptr_t)pointer - extent->start;
        bool is_alike = extent->size == 0 || size % extent->size == 0;
        if (is_alike && (offset == 0 ? extent->bytes >= size || !extent->size : offset < extent->bytes))
            return (ptrdiff_t)((extent->bytes - offset) / size);
    }
    adjoin_fail_with("-context cannot tell the size of '%s'; declare it with one, or take it from malloc",
                     name);
}
