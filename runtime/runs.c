/* Saves the elements of a matrix or a strided vector, packed, and puts them back. */
#include "adjoin.h"

#include <string.h>

static size_t at_least_zero(ptrdiff_t count)
{
    return count > 0 ? (size_t)count : 0;
}

/* Everything is in bytes but `count`. */
static void copy_runs(char *to, size_t to_stride, const char *from, size_t from_stride, size_t length,
                      size_t count)
{
    if (!count || !length)
        return;
    if (to_stride == from_stride)
        memcpy(to, from, count * length);
    else if (length == sizeof(double))
        for (size_t i = 0; i < count; i++)
            memcpy(to + i * to_stride, from + i * from_stride, sizeof(double));
    else
        for (size_t i = 0; i < count; i++)
            memcpy(to + i * to_stride, from + i * from_stride, length);
}

void adjoin_push_runs(const void *start, size_t size, ptrdiff_t length, ptrdiff_t count, ptrdiff_t stride)
{
    size_t run = at_least_zero(length) * size;
    copy_runs(adjoin_push_array(at_least_zero(count), run), run, start, (size_t)stride * size, run,
              at_least_zero(count));
}

void adjoin_pop_runs(void *start, size_t size, ptrdiff_t length, ptrdiff_t count, ptrdiff_t stride)
{
    size_t run = at_least_zero(length) * size;
    copy_runs(start, (size_t)stride * size, adjoin_pop_array(at_least_zero(count), run), run, run,
              at_least_zero(count));
}
