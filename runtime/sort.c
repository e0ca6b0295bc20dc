/* The permutation that qsort applies, found by having qsort itself sort the indices, so that ties fall as
 * they do in the original program. */
#include "adjoin.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *base;
    size_t size;
    int (*compare)(const void *, const void *);
} Sorting;

/* qsort passes its comparison no context. */
static ADJOIN_THREAD_LOCAL Sorting sorting;

static int compare_indices(const void *a, const void *b)
{
    return sorting.compare(sorting.base + *(const size_t *)a * sorting.size,
                           sorting.base + *(const size_t *)b * sorting.size);
}

void adjoin_sort(void *order, void *base, size_t count, size_t size,
                 int (*compare)(const void *, const void *))
{
    if (count == 0)
        return;
    size_t *indices = order;
    for (size_t i = 0; i < count; i++)
        indices[i] = i;
    Sorting outer = sorting; /* a comparison may itself sort */
    sorting = (Sorting){base, size, compare};
    qsort(indices, count, sizeof *indices, compare_indices);
    sorting = outer;

    char *unsorted = memcpy(adjoin_calloc(base, count * size), base, count * size);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)base + (i * size), unsorted + (indices[i] * size), size);
    free(unsorted);
}
