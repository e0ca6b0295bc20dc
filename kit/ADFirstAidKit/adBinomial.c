#include "adBinomial.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Schedule {
    struct Schedule *outer;
    int first, last; /* the steps still to reverse */
    int at;          /* the step that the state is before; beyond `last` after a turn */
    int target;      /* of the advances under way */
    int has_turned;
    int taken, most;
    int snapshots[]; /* their steps */
} Schedule;

static Schedule *current;
#ifdef _OPENMP
#pragma omp threadprivate(current)
#endif

void adBinomial_init(int length, int snapshots, int first)
{
    Schedule *schedule = snapshots > 0 ? malloc(sizeof *schedule + (size_t)snapshots * sizeof(int)) : NULL;
    if (!schedule) {
        fprintf(stderr, "adBinomial: error: cannot work with %d snapshots\n", snapshots);
        abort();
    }
    *schedule = (Schedule){current, first, first + length - 1, first, first, 0, 0, snapshots};
    current = schedule;
}

/* How far to go from a snapshot before the next, with `snapshots` counting that one. With s of them, and no
 * step advanced more than r times, (s + r)! / (s! r!) steps can be reversed. */
static int stride(int steps, int snapshots)
{
    double reach = 1, before = 0, two_before = 0;
    for (int r = 1; reach < steps; r++) {
        two_before = before;
        before = reach;
        reach = reach * (snapshots + r) / r;
    }
    /* One snapshot fewer reaches as far as the last repetition has added. */
    double least = steps - (reach - before);
    least = least > two_before ? least : two_before;
    return least > 1 ? (int)least : 1;
}

static int go_back(Schedule *schedule)
{
    schedule->at = schedule->target = schedule->snapshots[schedule->taken - 1];
    if (schedule->at < schedule->last)
        return ADBINOMIAL_LOOK;
    schedule->taken--;
    return ADBINOMIAL_POP;
}

int adBinomial_next(int *action, int *step)
{
    Schedule *schedule = current;
    if (!schedule)
        return 0;
    int is_saved = schedule->taken && schedule->snapshots[schedule->taken - 1] == schedule->at;
    if (schedule->last < schedule->first) {
        current = schedule->outer;
        free(schedule);
        return 0;
    }
    /* After adBinomial_resize, the last step may have a snapshot. */
    if (schedule->at > schedule->last || (schedule->at == schedule->last && is_saved)) {
        *action = go_back(schedule);
        *step = schedule->at;
        return 1;
    }
    *step = schedule->at;
    if (schedule->at == schedule->last) {
        *action = schedule->has_turned ? ADBINOMIAL_TURN : ADBINOMIAL_FIRST_TURN;
        schedule->has_turned = 1;
        schedule->last--;
    } else if (schedule->at == schedule->target && !is_saved) {
        *action = ADBINOMIAL_PUSH;
        schedule->snapshots[schedule->taken++] = schedule->at;
    } else {
        if (schedule->at == schedule->target)
            schedule->target +=
                stride(schedule->last - schedule->at + 1, schedule->most - schedule->taken + 1);
        *action = ADBINOMIAL_ADVANCE;
        schedule->at++;
    }
    return 1;
}

void adBinomial_resize(void)
{
    if (current && !current->has_turned && current->at > current->first)
        current->last = --current->at;
}

/* clang-format off */
void adbinomial_init_(const int *length, const int *snapshots, const int *first) { adBinomial_init(*length, *snapshots, *first); }
int adbinomial_next_(int *action, int *step) { return adBinomial_next(action, step); }
void adbinomial_resize_(void) { adBinomial_resize(); }
/* clang-format on */
