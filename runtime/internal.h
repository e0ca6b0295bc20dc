/* What the runtime's files share, and generated code never sees. */
#ifndef ADJOIN_INTERNAL_H
#define ADJOIN_INTERNAL_H

#include "adjoin.h"

enum { ADJOIN_CACHE_LINE = 64, ADJOIN_HUGE_PAGE = 1 << 21 };

/* memory.c */

/* Gives back everything taken from the region since its base and top were these. */
void adjoin_rewind(struct adjoin_region *region, const char *base, char *top);
/* Frees the chunks of a thread that is ending. */
void adjoin_free_pool(void *ending);

/* workspace.c */

/* Ends a bracket but keeps its memory, and all that it has put off until the second of these. */
void *adjoin_detach(void);
void adjoin_release_detached(const void *detached);

/* tracks.c */

/* While a thread runs a part of a loop, a region may be that part's. It then moves by these two. */
int adjoin_is_lent(const struct adjoin_region *region);
char *adjoin_advance_lent(struct adjoin_region *region, size_t bytes);
char *adjoin_retreat_lent(const struct adjoin_region *region);

/* touch.c */

/* Makes nothing count as seen. */
void adjoin_forget_seen(void);

/* system.c */

/* Has adjoin_free_pool called on `pool` when the calling thread ends; NULL cancels that. */
void adjoin_free_at_thread_end(void *pool);
void adjoin_advise_huge_pages(void *start, size_t bytes);
/* Zeros that take memory only where they are touched, and are never given back; NULL on failure. */
void *adjoin_reserve(size_t bytes);

/* The distance from `address` up to the next that leaves `remainder` when divided by `period`, a power of 2.
 */
static inline size_t adjoin_gap(const void *address, size_t remainder, size_t period)
{
    return (remainder - (uintptr_t)address) & (period - 1);
}

#endif
