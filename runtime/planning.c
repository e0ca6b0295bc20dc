/* Decides, as a loop runs, which trips keep their records and where checkpoints go.
 *
 * The costs are measured on the way, and each decision is made afresh from what is left of the budget. So a
 * loop whose trips change in size, or that shares the budget with others, needs no case of its own.
 */
#include "run.h"

#include <math.h>
#include <stdlib.h>

enum {
    MARGIN_SHARE = 10,   /* of the budget, for gaps in the heap and for errors of measurement */
    RESERVE_SHARE = 8,   /* of the room, at most, for what follows the loop */
    LEAST_DEFAULT = 16,  /* checkpoints that the default budget allows, whatever they take */
    LEAST_GUESS = 8,     /* trips that a loop of unknown length may still make */
    WARM_BYTES = 1 << 18 /* of records that are dropped at a time, so that they stay in the cache */
};

static double log_size(const Run *run)
{
    return run->open ? (double)run->open->log.entries.size : 0;
}

double adjoin_level(const Run *run)
{
    return (double)(adjoin_stored() - adjoin_journal_size()) - log_size(run);
}

static void note_checkpoint(Run *run, double kept)
{
    double bytes =
        log_size(run) + kept + sizeof(Checkpoint) + (double)(run->open->registers[0] * sizeof(adjoin_word));
    run->tally.checkpoint = (size_t)fmax((double)run->tally.checkpoint, bytes);
    run->results = fmax(run->results, (double)run->open->log.results);
}

void adjoin_measure(Run *run, ptrdiff_t trip)
{
    if (trip == run->measured)
        return;
    double added = fmax(adjoin_level(run) - run->level, 0);
    run->latest_trip = added / (double)(trip - run->measured);
    run->tally.largest_trip = (size_t)fmax((double)run->tally.largest_trip, ceil(run->latest_trip));
    run->measured = trip;
    if (run->is_replay)
        run->ahead = fmax(run->ahead - added, 0);
    else
        run->total += added;
    if (run->open) {
        run->open->records += added;
        note_checkpoint(run, 0);
    }
    adjoin_note_peak(false);
}

static void discard(Run *run)
{
    adjoin_discard(run);
    if (run->open)
        note_checkpoint(run, fmax(adjoin_level(run) - run->opening_level, 0));
}

static double trips_left(const Run *run, ptrdiff_t trip)
{
    return run->end < 0 ? fmax(2 * (double)trip, LEAST_GUESS) : (double)(run->end - trip);
}

/* The records of a trip that is still to come. */
static double trip_size(const Run *run, ptrdiff_t trip)
{
    double size = run->is_replay ? run->ahead / fmax(trips_left(run, trip), 1)
                  : trip         ? run->total / (double)trip
                                 : 0;
    /* Trips that grow are taken at their word; a heavy one now and then is not. */
    return fmax(run->is_replay ? size : fmax(size, fmin(run->latest_trip, 2 * size)), 1);
}

static double margin(void)
{
    return (double)adjoin_settings()->budget / MARGIN_SHARE;
}

static double room_left(const Run *run)
{
    double room = (double)adjoin_settings()->budget - margin() - (double)adjoin_stored();
    if (run->is_replay)
        return room;
    return room - fmin(fmax(room, 0) / RESERVE_SHARE,
                       run->is_followed ? INFINITY : 2 * (double)run->tally.largest_trip);
}

/* `regained` is what would be free again if the plan began further back. */
static Costs costs_of(const Run *run, ptrdiff_t trip, double regained)
{
    const Settings *settings = adjoin_settings();
    Costs costs = {room_left(run) + regained, fmax((double)run->tally.checkpoint, 1), trip_size(run, trip)};
    costs.largest_trip = fmax((double)run->tally.largest_trip, costs.trip);
    if (!run->is_replay) {
        double journaled =
            adjoin_journal_size() ? (double)(adjoin_journal_place().bytes - run->begun.journal.bytes) : 0;
        double later =
            adjoin_is_replaying() || run->end < 0 ? 0 : trips_left(run, trip) / fmax((double)trip, 1);
        costs.room -= run->results + journaled * later;
        /* What this loop holds when it ends stays held while the others run. */
        if (run->is_followed && !run->held)
            costs.room = fmax(costs.room / 2, fmin(costs.room, costs.largest_trip + 4 * costs.checkpoint));
    }
    if (settings->spill) {
        costs.room -= run->held > (run->open != NULL) ? costs.checkpoint : 2 * costs.checkpoint;
        costs.checkpoint = sizeof(Checkpoint);
    }
    if (!settings->is_explicit)
        costs.room =
            fmax(costs.room, costs.largest_trip + costs.checkpoint * (double)(LEAST_DEFAULT - run->held));
    if (run->most_checkpoints) {
        double spare = (double)(run->most_checkpoints - run->held + (run->open != NULL));
        spare =
            run->tally.checkpoint ? fmin(spare, (costs.room - costs.largest_trip) / costs.checkpoint) : spare;
        costs = (Costs){PTRDIFF_MAX / 4096 + floor(spare), 1, PTRDIFF_MAX / 4096, PTRDIFF_MAX / 4096};
    }
    return costs;
}

/* The share of the room that the records of the remaining trips would take. */
static double share_needed(const Run *run, ptrdiff_t trip, double regained)
{
    /* The margin is there for a plan that turns out a little short. */
    double room =
        room_left(run) + regained + (run->mode == TAPING && run->tally.checkpoints ? margin() / 2 : 0);
    return room > 0 ? trips_left(run, trip) * trip_size(run, trip) / room : INFINITY;
}

static bool is_forced(const Run *run)
{
    return run->most_checkpoints || (run->policy == ADJOIN_ALWAYS && !run->is_replay);
}

/* How many trips to run from a checkpoint at `first`, as judged at `trip`. */
static ptrdiff_t stretch_from(Run *run, ptrdiff_t first, ptrdiff_t trip, double regained)
{
    Costs costs = costs_of(run, trip, regained);
    double fitting = fmax(1, 1 + floor((costs.room - costs.largest_trip) / costs.trip));
    /* This many make the checkpoints of the whole loop as large as the records between two. */
    double balanced = ceil(sqrt(fmax((double)run->end, (double)trip) * costs.checkpoint / costs.trip));
    bool is_balanced = run->policy == ADJOIN_ALWAYS && !run->is_replay && !run->most_checkpoints;
    if (run->end < 0) {
        if (!run->spacing)
            run->spacing = (ptrdiff_t)(is_balanced ? 1 : fitting);
        return is_balanced ? (ptrdiff_t)fmax(balanced, (double)run->spacing) : run->spacing;
    }
    ptrdiff_t stretch = adjoin_first_stretch(run->end - first, costs);
    return is_balanced && (double)(run->end - first) <= fitting ? (ptrdiff_t)balanced : stretch;
}

/* Keeps the checkpoints of a loop of unknown length evenly spaced, in half of the room. */
static void thin_out(Run *run, ptrdiff_t trip)
{
    Costs costs = costs_of(run, trip, 0);
    double spare = (costs.room - costs.largest_trip) / costs.checkpoint;
    if (spare >= (double)run->held + 2 || !run->held)
        return;
    run->spacing *= 2;
    Checkpoint *upper = adjoin_top_checkpoint();
    while (upper && upper->run == run && upper->below && upper->below->run == run &&
           upper->below->end == upper->first) {
        Checkpoint *next = upper->below->below;
        adjoin_join_checkpoints(run, upper);
        upper = next;
    }
}

/* The records stay for as long as they fit, so nothing is run again if the estimate was too high. */
static void review_probe(Run *run, ptrdiff_t trip)
{
    const Checkpoint *open = run->open;
    double share = is_forced(run) ? INFINITY : share_needed(run, trip, 0);
    /* Records that refer to an inner loop's checkpoints can't be dropped. */
    if (adjoin_top_checkpoint() != open || share <= 0.5 ||
        (share > 1 && !is_forced(run) && run->end >= 0 && share_needed(run, trip, log_size(run)) <= 1)) {
        adjoin_drop_checkpoint(run);
        return;
    }
    bool is_full = room_left(run) + margin() / 2 < (double)run->tally.largest_trip;
    if (!is_full && !is_forced(run) && (share <= 1 || run->end < 0)) {
        run->until = PTRDIFF_MAX;
        return;
    }
    run->until = open->first + stretch_from(run, open->first, trip, open->records + log_size(run));
    if (is_full || is_forced(run) || trip >= run->until)
        run->mode = ADVANCING;
}

static bool should_tape(const Run *run, ptrdiff_t trip)
{
    bool is_last = run->end - trip == 1;
    if (is_forced(run))
        return is_last && (run->is_replay || trip > 0);
    if (run->is_replay || run->tally.checkpoints)
        return is_last || (run->end >= 0 && share_needed(run, trip, 0) <= 1);
    if (!run->tally.checkpoint && trip == 0)
        return !run->is_eager && adjoin_stored() < adjoin_settings()->budget / 2;
    /* A probe is worth its room if the loop may yet outgrow the budget. */
    return is_last || share_needed(run, trip, 0) <= 0.5 ||
           (share_needed(run, trip, 0) <= 1 && share_needed(run, trip, -(double)run->tally.checkpoint) > 1);
}

/* False if it does not take the registers. */
static bool choose(Run *run, ptrdiff_t trip, adjoin_word *registers)
{
    if (should_tape(run, trip))
        return false;
    bool is_probe = !run->is_replay && !run->tally.checkpoints &&
                    (!run->tally.checkpoint || (!is_forced(run) && share_needed(run, trip, 0) <= 1));
    /* A loop that has been told what to do has no use for the first trip's records. */
    Mode mode = is_probe && !is_forced(run) ? PROBING : ADVANCING;
    ptrdiff_t stretch = 1;
    if (!is_probe || run->most_checkpoints) {
        if (run->end < 0)
            thin_out(run, trip);
        stretch = stretch_from(run, trip, trip, 0);
        /* Records that are no larger than their checkpoint may as well stay. */
        if (run->end >= 0 && !is_forced(run) && !adjoin_settings()->spill && stretch == 1 &&
            run->tally.largest_trip <= run->tally.checkpoint &&
            room_left(run) > 2 * (double)run->tally.checkpoint + (double)run->tally.largest_trip)
            return false;
    }
    Checkpoint *below = adjoin_top_checkpoint();
    adjoin_open_checkpoint(run, trip, registers);
    if (below && mode == ADVANCING && adjoin_settings()->spill)
        adjoin_spill_log(&below->log);
    run->mode = mode;
    run->until = trip + stretch;
    return true;
}

/* Whether a loop of unknown length has room for a checkpoint after the open one. */
static bool can_go_on(Run *run, ptrdiff_t trip)
{
    Costs costs = costs_of(run, trip, 0);
    return run->end >= 0 || run->held > 1 || costs.room - costs.largest_trip >= 2 * costs.checkpoint;
}

ptrdiff_t adjoin_decide(Run *run, ptrdiff_t trip, adjoin_word *registers)
{
    adjoin_expect(trips_left(run, trip) * trip_size(run, trip));
    if (run->mode == PROBING)
        review_probe(run, trip);
    if (run->mode == ADVANCING || run->mode == FORGETTING)
        discard(run);
    if (run->mode == ADVANCING && trip >= run->until && can_go_on(run, trip))
        adjoin_close_checkpoint(run, trip);
    if (run->mode != TAPING || !choose(run, trip, registers))
        free(registers);
    if (run->mode == TAPING && run->tally.largest_trip && !run->tally.checkpoints)
        return PTRDIFF_MAX;
    double stride = fmin((double)adjoin_largest_chunk(), WARM_BYTES) / trip_size(run, trip);
    ptrdiff_t next = trip + (run->measured > 0 || run->is_replay ? (ptrdiff_t)fmax(stride, 1) : 1);
    if (run->mode == TAPING && (is_forced(run) || share_needed(run, trip, 0) > 1))
        return trip + 1;
    return run->open && run->until > trip && run->until < next ? run->until : next;
}

void adjoin_decide_at_end(Run *run, ptrdiff_t trips)
{
    if (run->mode == PROBING) {
        /* A single trip stands for a call, which has no other way to leave room for what follows. */
        double limit = (double)adjoin_settings()->budget * (trips == 1 ? 0.5 : 1 - 1.0 / RESERVE_SHARE);
        bool makes_room = run->is_followed && adjoin_top_checkpoint() == run->open &&
                          (double)adjoin_stored() > limit && run->open->records > 2 * log_size(run);
        if (makes_room)
            run->mode = ADVANCING;
        else
            adjoin_drop_checkpoint(run);
    }
    if (run->mode != TAPING)
        discard(run);
    if (run->open)
        adjoin_close_checkpoint(run, trips);
}
