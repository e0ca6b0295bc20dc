/* What the runtime's files share, and generated code never sees. */
#ifndef ADJOIN_INTERNAL_H
#define ADJOIN_INTERNAL_H

#include "adjoin.h"

#include <stdbool.h>
#include <stdio.h>
#ifndef ADJOIN_CARRIED
#include <stdatomic.h>
#endif

enum { ADJOIN_CACHE_LINE = 64, ADJOIN_HUGE_PAGE = 1 << 21 };

typedef struct Pool Pool;

/* named.c */

typedef struct Named {
    struct Named *next;
    void (*release)(void *data);
    void *data;
    size_t held; /* bytes that adjoin_held is to count for it */
    char name[];
} Named;

/* Its data starts as that many zeros, from malloc. */
Named *adjoin_named(const char *name, void (*release)(void *), size_t bytes);
size_t adjoin_named_hold(const Named *list);
void adjoin_forget_named(Named **list);

/* memory.c */

/* Gives back everything taken from the region since its base and top were these. */
void adjoin_rewind(struct adjoin_region *region, const char *base, char *top);
/* How far a region has got, with the ends of chunks that it has left counted as used. */
size_t adjoin_used(const struct adjoin_region *region);
void adjoin_rewind_to(struct adjoin_region *region, size_t used);
/* Frees the chunks that are not in use. */
void adjoin_trim(void);
/* From realloc, and never NULL. */
void *adjoin_resize(void *block, size_t bytes);
/* Frees the chunks of a thread that is ending. */
void adjoin_free_pool(void *ending);

/* Stacks and a workspace that the thread is not using. Zeros are a new set. */
typedef struct {
    struct adjoin_state state;
    Pool *pool;
} Memory;

void adjoin_exchange_memory(Memory *memory);
size_t adjoin_pool_holds(const Pool *owner);
Named **adjoin_named_list(void);
/* Calls adjoin_preserve on what says how far a region has got, and perhaps on what it holds. */
void adjoin_preserve_region(const struct adjoin_region *region, bool has_contents);
void adjoin_empty_stacks(void);
/* Keeps adjoin_trim from the chunks that have been emptied. */
void adjoin_pin_chunks(bool is_pinned);

/* recordings.c */

/* Whether either sweep of one is running. */
bool adjoin_is_recording(void);
/* What adjoin_depth was when that sweep began; -1 if there is none. */
int adjoin_recording_depth(void);
/* Empties that recording, whose brackets have been left, and ends its use. */
void adjoin_abandon_recording(void);

/* files.c */

/* Each routine with such a name ends what has been begun at the current adjoin_depth. */
void adjoin_abandon_files(void);

/* workspace.c */

/* Ends a bracket but keeps its memory, and all that it has put off until the second of these. */
void *adjoin_detach(void);
void adjoin_release_detached(const void *detached);

/* How much was stored at some time in the current bracket. */
typedef struct {
    size_t scalars, arrays, workspace, weight;
    const void *deferred;
} Mark;

Mark adjoin_mark_now(void);
/* Drops what has been stored since, and releases what has been deferred. */
void adjoin_go_back(const Mark *mark);
/* The bytes of the blocks whose release is deferred, after adding these. */
size_t adjoin_weigh(size_t bytes);
/* Tells one bracket from those around it. */
const void *adjoin_bracket(void);
/* What adjoin_depth was when it was entered. */
int adjoin_bracket_depth(void);
/* Makes this the current one, and returns the one that was. */
void *adjoin_exchange_bracket(void *bracket);

/* budget.c */

typedef struct {
    size_t budget;
    bool is_explicit; /* the user has set it, so it must not be exceeded */
    bool reports;
    double progress;       /* seconds between messages; 0 for none */
    ptrdiff_t checkpoints; /* that every loop is made to do with; 0 for no such limit */
    const char *spill;     /* a directory; may be NULL */
} Settings;

const Settings *adjoin_settings(void);
/* Settles the default budget, if this much may be stored. */
void adjoin_expect(double bytes);
/* Makes the thread read the environment again. */
void adjoin_forget_settings(void);
/* What counts against the budget. */
size_t adjoin_stored(void);
/* The part of that which is in neither a chunk nor a deferred block, after adding this much. */
size_t adjoin_account(ptrdiff_t bytes);
/* Comes before the thread stores `bytes` more, for which it takes `taken` more from the system. */
void adjoin_grow(size_t bytes, size_t taken);
/* The most that a chunk should hold. */
size_t adjoin_largest_chunk(void);
/* The most that was stored since the last call that resets it. */
size_t adjoin_note_peak(bool resets);
/* Says how much of the workspace holds the program's own arrays; SIZE_MAX for all. */
void adjoin_excuse_workspace(size_t bytes);

/* steps.c */

/* Makes every loop that is running consult the runtime before its next trip. */
void adjoin_alarm(void);
/* The source line of the innermost; NULL if there is none. */
const char *adjoin_current_loop(void);

/* undo.c */

/* adjoin_fresh for a block of the workspace, which a recording preserves as a whole. */
ADJOIN_ADDRESS_ONLY void adjoin_leave_alone(const void *start, size_t bytes);
/* Counts a team that begins (1) or ends (-1), whose threads take the caller's `care` and `is_replaying`. */
void adjoin_share_care(int teams);

/* kept.c */

/* True if the release belongs to a block that a replay may need, and is now kept with it. */
bool adjoin_keep_release(void (*release)(void *), void *argument);
/* Of a block that is kept so; 0 for any other. */
ADJOIN_ADDRESS_ONLY size_t adjoin_kept_size(const void *block);
/* A zeroed block from malloc, kept so. */
void *adjoin_kept_zeros(size_t bytes);

/* tracks.c */

/* While a thread runs a part of a loop, a region may be that part's. It then moves by these two. */
int adjoin_is_lent(const struct adjoin_region *region);
char *adjoin_advance_lent(struct adjoin_region *region, size_t bytes);
char *adjoin_retreat_lent(const struct adjoin_region *region);

/* seen.c */

/* Makes nothing count as seen. Memory from malloc is freed. */
void adjoin_clear_seen(struct adjoin_seen *seen, bool is_from_malloc);
/* Counts a range as seen. Each run of bytes that were not goes to `visit`, unless that is NULL. */
typedef void RunVisitor(char *start, size_t bytes, void *context);
void adjoin_see(struct adjoin_seen *seen, char *start, size_t bytes, RunVisitor *visit, void *context);
void adjoin_each_seen(const struct adjoin_seen *seen, RunVisitor *visit, void *context);

/* system.c */

/* Has adjoin_free_pool called on `pool` when the calling thread ends; NULL cancels that. */
void adjoin_free_at_thread_end(void *pool);
void adjoin_advise_huge_pages(void *start, size_t bytes);
/* Zeros that take memory only where they are touched, and are never given back; NULL on failure. */
void *adjoin_reserve(size_t bytes);
/* These take all of such a stretch. The first leaves it zero. */
void adjoin_clear_reserved(void *start, size_t bytes);
void adjoin_unreserve(void *start, size_t bytes);
/* Has malloc give the system back the pages that it has no use for. */
void adjoin_return_pages(void);
/* Since some moment in the past. A carried runtime has no clock. */
double adjoin_seconds(void);
/* The memory that the process could still take; SIZE_MAX if the system does not say. */
size_t adjoin_available_memory(void);
/* A file in that directory that only this process can reach, and that goes with it; NULL on failure. */
FILE *adjoin_private_file(const char *directory);
/* Ends the program with a message. */
#ifndef ADJOIN_CARRIED
_Noreturn void adjoin_fail_with(const char *format, ...)
#ifdef __GNUC__
    __attribute__((__format__(__printf__, 1, 2)))
#endif
    ;
#endif

/* The distance from `address` up to the next that leaves `remainder` when divided by `period`, a power of 2.
 */
static inline size_t adjoin_gap(void *address, size_t remainder, size_t period)
{
    return (remainder - (uintptr_t)address) & (period - 1);
}

#endif
