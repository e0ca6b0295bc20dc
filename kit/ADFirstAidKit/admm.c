#include "admm.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Block {
    struct Block *next; /* older */
    char *start;
    uintptr_t old;
    int bytes, count;
} Block;

static Block *blocks;
#ifdef _OPENMP
#pragma omp threadprivate(blocks)
#endif

static void fail(const char *cause)
{
    fprintf(stderr, "admm: error: %s\n", cause);
    abort();
}

void ADMM_register(void *block, void *old, int bytes, int count)
{
    Block *added = malloc(sizeof *added);
    if (!added)
        fail("out of memory");
    *added = (Block){blocks, block, (uintptr_t)old, bytes, count};
    blocks = added;
}

void ADMM_unregister(void *block, int *count)
{
    Block **link = &blocks;
    while (*link && (*link)->start != block)
        link = &(*link)->next;
    Block *found = *link;
    if (!found)
        fail("a block is unregistered that was not registered");
    if (count)
        *count = found->count;
    *link = found->next;
    free(found);
}

void ADMM_rebase(void **pointer)
{
    for (const Block *block = blocks; block; block = block->next) {
        uintptr_t offset = (uintptr_t)*pointer - block->old;
        if (offset == 0 || offset < (uintptr_t)block->bytes) {
            *pointer = block->start + offset;
            return;
        }
    }
}

void ADMM_registerShadowed(void *block, void *old, int bytes, void *shadow, void *old_shadow,
                           int shadow_bytes, int count)
{
    ADMM_register(block, old, bytes, count);
    ADMM_register(shadow, old_shadow, shadow_bytes, count);
}

void ADMM_unregisterShadowed(void *block, void *shadow, int *count)
{
    ADMM_unregister(shadow, NULL);
    ADMM_unregister(block, count);
}

void ADMM_rebaseShadowed(void **pointer, void **shadow)
{
    ADMM_rebase(pointer);
    ADMM_rebase(shadow);
}
