/* What lets the head run once for each pass of a matrix: the memory that every pass must find as the first
 * did.
 */
#include "matrix.h"

#include <stdlib.h>
#include <string.h>

struct Memo {
    Memo *next;
    void *start;
    size_t bytes;
    char held[];
};

/* The one whose passes are under way; may be NULL. */
static ADJOIN_THREAD_LOCAL Plan *current;

void adjoin_remember(void *handle, const void *start, ptrdiff_t count, size_t size)
{
    Plan *plan = handle;
    if (count <= 0 || (!plan->sparse && plan->sources <= plan->width && plan->layers <= 1))
        return;
    Memo *memo = adjoin_alloc(sizeof *memo + (size_t)count * size);
    *memo = (Memo){plan->memos, (void *)start, (size_t)count * size};
    memcpy(memo->held, start, memo->bytes);
    plan->memos = memo;
}

int adjoin_is_repeating(void)
{
    return current && (current->pass || current->layer);
}

void adjoin_keep_old(const void *start, size_t bytes)
{
    if (!current)
        return;
    if (!current->overwritten) {
        /* Not from the workspace, where the derivative's own bracket would end its life. */
        current->overwritten = adjoin_resize(NULL, sizeof *current->overwritten);
        *current->overwritten = (Endings){0};
        adjoin_clear_seen(&current->overwritten->seen, true);
    }
    adjoin_keep_ending(current->overwritten, start, bytes, true);
}

void adjoin_begin_run(Plan *plan)
{
    if (!plan->pass && !plan->layer) {
        plan->outer = current;
        plan->depth = adjoin_depth;
        current = plan;
        return;
    }
    for (const Memo *memo = plan->memos; memo; memo = memo->next)
        memcpy(memo->start, memo->held, memo->bytes);
    if (plan->overwritten)
        adjoin_write_back(plan->overwritten);
}

void adjoin_end_runs(Plan *plan)
{
    current = plan->outer;
    if (plan->overwritten)
        adjoin_forget_endings(plan->overwritten);
    free(plan->overwritten);
}

void adjoin_abandon_plans(void)
{
    while (current && current->depth >= adjoin_depth) {
        if (current->sparse)
            adjoin_spoil_sparse(current->sparse);
        adjoin_end_runs(current);
    }
}
