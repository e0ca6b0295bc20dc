/* Where checkpoints and the journal keep their bytes: in memory, or in a private file. */
#include "checkpoint.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

char *adjoin_extend(Buffer *buffer, size_t bytes, size_t *unsettled)
{
    size_t size = buffer->size + bytes;
    if (!unsettled && size / adjoin_largest_chunk() != buffer->size / adjoin_largest_chunk())
        adjoin_grow(bytes, bytes + adjoin_largest_chunk());
    if (size > buffer->capacity) {
        buffer->capacity = size <= buffer->expected ? buffer->expected : size + size / 2;
        buffer->data = adjoin_resize(buffer->data, buffer->capacity);
    }
    if (unsettled)
        *unsettled += bytes;
    else
        adjoin_account((ptrdiff_t)bytes);
    buffer->size = size;
    return buffer->data + size - bytes;
}

void adjoin_shorten(Buffer *buffer, size_t size)
{
    adjoin_account((ptrdiff_t)size - (ptrdiff_t)buffer->size);
    if (!size)
        free(buffer->data);
    *buffer = (Buffer){size ? adjoin_resize(buffer->data, size) : NULL, size, size, 0};
}

static void check(bool has_worked, const char *action)
{
    if (!has_worked)
        adjoin_fail_with(
            "cannot %s a file for checkpoints in '%s': %s; make room there, or change ADJOIN_SPILL", action,
            adjoin_settings()->spill, strerror(errno));
}

static void seek(Spill *spill, size_t at, bool is_writing)
{
    if (!spill->file) {
        *spill = (Spill){adjoin_private_file(adjoin_settings()->spill), 0, true};
        check(spill->file, "create");
    }
    if (spill->at != at || spill->is_writing != is_writing)
        check(fseek(spill->file, (long)at, SEEK_SET) == 0, spill->is_writing ? "write" : "read");
    spill->is_writing = is_writing;
}

void adjoin_spill_write(Spill *spill, size_t at, const void *data, size_t bytes)
{
    seek(spill, at, true);
    check(fwrite(data, 1, bytes, spill->file) == bytes, "write");
    spill->at = at + bytes;
}

void adjoin_spill_read(Spill *spill, size_t at, void *data, size_t bytes)
{
    seek(spill, at, false);
    check(fread(data, 1, bytes, spill->file) == bytes, "read");
    spill->at = at + bytes;
}

void adjoin_spill_close(Spill *spill)
{
    if (spill->file)
        fclose(spill->file);
    *spill = (Spill){0};
}
