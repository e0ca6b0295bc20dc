/* Whole blocks of memory: saving them, and the shadows of those from malloc. */
#include "internal.h"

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

static size_t bytes_in_word(size_t bytes, size_t index)
{
    size_t rest = bytes - index * sizeof(adjoin_word);
    return rest < sizeof(adjoin_word) ? rest : sizeof(adjoin_word);
}

void adjoin_push_words(void *start, size_t bytes)
{
    for (size_t i = 0; i * sizeof(adjoin_word) < bytes; i++) {
        adjoin_word word = 0;
        memcpy(&word, (char *)start + i * sizeof word, bytes_in_word(bytes, i));
        adjoin_push_word(word);
    }
}

void adjoin_pop_words(void *start, size_t bytes)
{
    for (size_t i = (bytes + sizeof(adjoin_word) - 1) / sizeof(adjoin_word); i-- > 0;) {
        adjoin_word word = adjoin_pop_word();
        memcpy((char *)start + i * sizeof word, &word, bytes_in_word(bytes, i));
    }
}

void *adjoin_zeros(size_t count, size_t size)
{
    void *zeros = count && size ? calloc(count, size) : calloc(1, 1);
    if (!zeros)
        adjoin_fail("out of memory for the derivatives of an allocated array");
    return zeros;
}

void *adjoin_calloc(const void *block, size_t bytes)
{
    return block ? adjoin_zeros(bytes, 1) : NULL;
}

/* Doubling keeps the shadows that a growing array leaves behind within twice its size. */
void *adjoin_regrow(const void *block, void *shadow, size_t bytes)
{
    size_t held = adjoin_block_size(shadow);
    /* A replay must make the same choice, whatever malloc has added. */
    if (block && adjoin_is_careful())
        return adjoin_kept_zeros(held > bytes ? held : bytes);
    if (block && shadow && held >= bytes)
        return shadow;
    return adjoin_calloc(block, bytes / 2 < held ? 2 * held : bytes);
}
