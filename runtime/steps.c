/* The calls by which a time loop and its adjoint keep in touch with the runtime. */
#include "run.h"

#include <stdlib.h>

enum { POLICY_MASK = ADJOIN_IS_REPEATED - 1 };

static ADJOIN_THREAD_LOCAL Run *innermost;
static ADJOIN_THREAD_LOCAL size_t carried_from;

void adjoin_alarm(void)
{
    for (Run *run = innermost; run; run = run->outer)
        run->steps.due = 0;
}

const char *adjoin_current_loop(void)
{
    return innermost ? innermost->where : NULL;
}

_Noreturn void adjoin_fail_diverged(void)
{
    adjoin_fail_with("%s: a replay of this loop has taken another path than its first run; compile without "
                     "-ffast-math and with -ffp-contract=off, or raise ADJOIN_MEMORY",
                     adjoin_current_loop());
}

void adjoin_carry(void)
{
    carried_from = adjoin_used(&adjoin_thread.scalars);
}

adjoin_word *adjoin_take_carried(void)
{
    size_t count = (adjoin_used(&adjoin_thread.scalars) - carried_from) / sizeof(adjoin_word);
    adjoin_word *words = adjoin_resize(NULL, (count + 1) * sizeof *words);
    for (words[0] = count; count > 0; count--)
        words[count] = adjoin_pop_word();
    return words;
}

void adjoin_push_carried(const adjoin_word *words)
{
    for (size_t i = 1; i <= words[0]; i++)
        adjoin_push_word(words[i]);
}

static void start_running(Run *run, ptrdiff_t trip)
{
    if (!innermost)
        adjoin_excuse_workspace(adjoin_used(&adjoin_thread.workspace));
    run->outer = innermost;
    innermost = run;
    run->steps.trip = run->steps.due = run->measured = trip;
    run->level = adjoin_level(run);
}

static void stop_running(const Run *run)
{
    innermost = run->outer;
    if (!innermost)
        adjoin_excuse_workspace(SIZE_MAX);
}

void *adjoin_steps(const char *where, int how, ptrdiff_t trips, ptrdiff_t checkpoints)
{
    const Settings *settings = adjoin_settings();
    Run *run = adjoin_resize(NULL, sizeof *run);
    *run = (Run){.where = where,
                 .policy = how & POLICY_MASK,
                 .depth = adjoin_depth,
                 .is_followed = how & (ADJOIN_IS_REPEATED | ADJOIN_IS_FOLLOWED),
                 .is_eager = settings->is_explicit && !(how & ADJOIN_IS_REPEATED),
                 .most_checkpoints = checkpoints > 0 ? checkpoints : settings->checkpoints,
                 .end = trips,
                 .begun = adjoin_moment()};
    if (innermost && (innermost->mode == ADVANCING || innermost->mode == FORGETTING)) {
        run->mode = FORGETTING;
        run->start = adjoin_mark_now();
    }
    start_running(run, 0);
    /* Most loops are small, and never hear from the runtime until their records fill a chunk. */
    if (run->mode == TAPING && !run->policy && !run->most_checkpoints && !run->is_eager &&
        !settings->progress && !adjoin_is_careful() && run->level < (double)settings->budget / 2)
        run->steps.due = PTRDIFF_MAX;
    return run;
}

/* Where the backward loop next calls. */
static void find_gap(Run *run)
{
    const Checkpoint *checkpoint = adjoin_top_checkpoint();
    while (run->held && checkpoint->run != run)
        checkpoint = checkpoint->below;
    ptrdiff_t gap = run->held ? checkpoint->end : -1;
    run->steps.gap = adjoin_settings()->progress && gap < run->steps.back ? run->steps.back : gap;
}

static void end_replay(Run *run)
{
    Moment now = adjoin_moment();
    if (now.journal.bytes != run->expected.journal.bytes ||
        now.journal.reads != run->expected.journal.reads || now.clock != run->expected.clock)
        adjoin_fail_diverged();
    if (run->open)
        adjoin_close_checkpoint(run, run->end);
    stop_running(run);
    adjoin_set_clock(-1);
    adjoin_end_journal_replay();
    adjoin_settle_care(false);
    find_gap(run);
}

int adjoin_plan(void *steps)
{
    Run *run = steps;
    adjoin_word *registers = adjoin_take_carried();
    ptrdiff_t trip = run->steps.trip - 1;
    adjoin_measure(run, trip);
    if (run->is_replay && trip == run->end) {
        free(registers);
        end_replay(run);
        return 0;
    }
    ptrdiff_t due = trip + 1;
    if (run->policy == ADJOIN_FIXED_POINT && run->mode != FORGETTING)
        adjoin_keep_last_trips(run, trip, registers);
    else
        due = adjoin_decide(run, trip, registers);
    if (adjoin_settings()->progress && !run->outer && !run->is_replay) {
        adjoin_show_progress(run->where, "forward", trip, run->end);
        due = trip + 1;
    }
    run->steps.due = run->is_replay && run->end < due ? run->end : due;
    run->level = adjoin_level(run);
    return 1;
}

static void free_run(Run *run)
{
    if (run->mode != FORGETTING)
        adjoin_add_tally(run->where, &run->tally);
    free(run);
}

void adjoin_steps_end(void *steps)
{
    Run *run = steps;
    run->tally.trips = run->steps.back = run->steps.trip;
    if (run->mode != TAPING || adjoin_settings()->reports) {
        adjoin_measure(run, run->steps.trip);
        adjoin_decide_at_end(run, run->steps.trip);
    }
    stop_running(run);
    bool is_needed = run->held || (adjoin_settings()->progress && !run->outer);
    if (!is_needed)
        free_run(run);
    adjoin_push_pointer(is_needed ? run : NULL);
}

void *adjoin_steps_back(void)
{
    Run *run = adjoin_pop_pointer();
    if (run)
        find_gap(run);
    return run;
}

int adjoin_roll_back(void *steps)
{
    Run *run = steps;
    ptrdiff_t end = run->steps.back + 1;
    if (adjoin_settings()->progress && run->policy != ADJOIN_FIXED_POINT)
        adjoin_show_progress(run->where, "backward", run->tally.trips - end, run->tally.trips);
    if (!run->held || adjoin_top_checkpoint()->run != run || adjoin_top_checkpoint()->end != end) {
        find_gap(run);
        return 0;
    }
    Checkpoint *checkpoint = adjoin_pop_checkpoint(run);
    run->is_replay = true;
    run->end = end;
    run->expected = checkpoint->ended;
    run->ahead = checkpoint->records;
    run->tally.replayed += end - checkpoint->first;
    adjoin_replay_journal(checkpoint->begun.journal, checkpoint->ended.journal.bytes);
    adjoin_set_clock(checkpoint->begun.clock);
    adjoin_settle_care(true);
    start_running(run, checkpoint->first);
    adjoin_push_carried(checkpoint->registers);
    free(checkpoint->registers);
    free(checkpoint);
    return 1;
}

void adjoin_steps_done(void *steps)
{
    Run *run = steps;
    if (!run)
        return;
    /* The earlier trips of a fixed point are undone, but not reversed. */
    while (run->held) {
        Checkpoint *checkpoint = adjoin_pop_checkpoint(run);
        free(checkpoint->registers);
        free(checkpoint);
    }
    adjoin_settle_care(false);
    adjoin_put_back(&run->owners);
    if (!adjoin_top_checkpoint() || adjoin_top_checkpoint()->bracket != adjoin_bracket())
        adjoin_stop_keeping();
    free_run(run);
}

void adjoin_abandon_loops(void)
{
    while (innermost && innermost->depth >= adjoin_depth) {
        Run *run = innermost;
        stop_running(run);
        if (!run->held)
            free(run);
    }
}

void adjoin_turn(void)
{
    adjoin_note_peak(false);
    adjoin_exclude_released();
}

void adjoin_deliver(void)
{
    adjoin_put_results_back();
    adjoin_forget_journal();
    adjoin_report();
}
