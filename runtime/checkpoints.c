/* The stack of checkpoints. */
#include "run.h"

#include <stdlib.h>

static ADJOIN_THREAD_LOCAL Checkpoint *top;
static ADJOIN_THREAD_LOCAL int open_count;

Moment adjoin_moment(void)
{
    return (Moment){adjoin_journal_place(), adjoin_clock()};
}

Checkpoint *adjoin_top_checkpoint(void)
{
    return top;
}

void adjoin_settle_care(bool is_replaying)
{
    adjoin_watch(top ? &top->log : NULL, is_replaying);
    adjoin_set_journaling(open_count > 0);
    adjoin_keep_blocks_of(is_replaying ? adjoin_bracket() : top ? top->bracket : NULL);
}

void adjoin_open_checkpoint(Run *run, ptrdiff_t trip, adjoin_word *registers)
{
    Checkpoint *checkpoint = adjoin_resize(NULL, sizeof *checkpoint);
    *checkpoint = (Checkpoint){.below = top,
                               .run = run,
                               .bracket = adjoin_bracket(),
                               .first = trip,
                               .begun = adjoin_moment(),
                               .mark = adjoin_mark_now()};
    checkpoint->registers = registers;
    /* Logs of one size take each other's place in the heap, and leave no gaps. */
    checkpoint->log.entries.expected = run->tally.checkpoint;
    adjoin_account((ptrdiff_t)(sizeof *checkpoint + registers[0] * sizeof *registers));
    top = run->open = checkpoint;
    open_count++;
    run->held++;
    adjoin_settle_care(adjoin_is_replaying());
    run->opening_level = adjoin_level(run);
}

static void count_checkpoint(Run *run)
{
    run->tally.checkpoints++;
    run->tally.most_held = run->held > run->tally.most_held ? run->held : run->tally.most_held;
}

static void end_opening(Run *run)
{
    run->open = NULL;
    run->mode = TAPING;
    adjoin_set_journaling(--open_count > 0);
}

void adjoin_close_checkpoint(Run *run, ptrdiff_t trip)
{
    run->open->end = trip;
    run->open->ended = adjoin_moment();
    count_checkpoint(run);
    end_opening(run);
}

void adjoin_discard(const Run *run)
{
    adjoin_go_back(run->open ? &run->open->mark : &run->start);
    adjoin_release_between(run->open ? run->open->begun.clock : run->begun.clock, adjoin_clock());
}

/* Its log stays with it. */
static void unlink_checkpoint(Run *run, const Checkpoint *checkpoint)
{
    Checkpoint **link = &top;
    while (*link != checkpoint)
        link = &(*link)->below;
    *link = checkpoint->below;
    run->held--;
    adjoin_account(-(ptrdiff_t)(sizeof *checkpoint + checkpoint->registers[0] * sizeof(adjoin_word)));
    adjoin_watch(NULL, adjoin_is_replaying());
}

static void remove_checkpoint(Run *run, Checkpoint *checkpoint)
{
    unlink_checkpoint(run, checkpoint);
    if (checkpoint->below)
        adjoin_merge_logs(&checkpoint->below->log, &checkpoint->log);
    adjoin_forget_log(&checkpoint->log);
    free(checkpoint->registers);
    free(checkpoint);
    adjoin_settle_care(adjoin_is_replaying());
}

void adjoin_drop_checkpoint(Run *run)
{
    Checkpoint *checkpoint = run->open;
    end_opening(run);
    remove_checkpoint(run, checkpoint);
    if (!adjoin_is_replaying() && !(top && top->bracket == adjoin_bracket()))
        adjoin_stop_keeping();
    if (!adjoin_is_careful())
        adjoin_forget_journal();
}

void adjoin_join_checkpoints(Run *run, Checkpoint *upper)
{
    Checkpoint *lower = upper->below;
    lower->end = upper->end;
    lower->ended = upper->ended;
    lower->records += upper->records;
    remove_checkpoint(run, upper);
    adjoin_release_between(lower->begun.clock, lower->ended.clock);
}

Checkpoint *adjoin_pop_checkpoint(Run *run)
{
    Checkpoint *checkpoint = top;
    unlink_checkpoint(run, checkpoint);
    adjoin_undo(&checkpoint->log, &run->owners);
    adjoin_go_back(&checkpoint->mark);
    adjoin_release_from(checkpoint->ended.clock);
    if (run->policy == ADJOIN_FIXED_POINT)
        adjoin_release_between(checkpoint->begun.clock, checkpoint->ended.clock);
    return checkpoint;
}

void adjoin_abandon_checkpoints(void)
{
    while (top && top->run->depth >= adjoin_depth) {
        Run *run = (Run *)top->run;
        if (run->open == top)
            end_opening(run);
        remove_checkpoint(run, top);
        if (!run->held)
            free(run);
    }
}
