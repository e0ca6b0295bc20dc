/* Whole blocks of memory: saving them, and the shadows of those from malloc. */
#include "adjoin.h"

#include <stdlib.h>
#include <string.h>

void *adjoin_push_zeros(size_t count, size_t size)
{
    return memset(adjoin_push_array(count, size), 0, count * size);
}

void adjoin_push_bytes(void *start, size_t bytes)
{
    if (bytes)
        memcpy(adjoin_push_array(bytes, 1), start, bytes);
}

void adjoin_pop_bytes(void *start, size_t bytes)
{
    if (bytes)
        memcpy(start, adjoin_pop_array(bytes, 1), bytes);
}

void *adjoin_calloc(const void *block, size_t bytes)
{
    void *shadow = block ? calloc(bytes ? bytes : 1, 1) : NULL;
    if (block && !shadow)
        adjoin_fail("out of memory for the derivatives of an allocated array");
    return shadow;
}

/* Doubling keeps the shadows that a growing array leaves behind within twice its size. */
void *adjoin_regrow(const void *block, void *shadow, size_t bytes)
{
    size_t held = adjoin_block_size(shadow);
    if (block && shadow && held >= bytes)
        return shadow;
    return adjoin_calloc(block, bytes / 2 < held ? 2 * held : bytes);
}
