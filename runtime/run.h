/* One run of a time loop, for the files that keep its checkpoints (checkpoints.c), decide where they go
 * (planning.c), answer generated code (steps.c) and iterate to a fixed point (fixed_point.c). */
#ifndef ADJOIN_RUN_H
#define ADJOIN_RUN_H

#include "checkpoint.h"

typedef struct Run Run;

/* How far the journal and the clock of blocks have got. */
typedef struct {
    JournalPlace journal;
    ptrdiff_t clock;
} Moment;

/* It stands for the trips from `first` up to but excluding `end`, whose records are dropped. Those of all the
 * loops form one stack. */
typedef struct Checkpoint {
    struct Checkpoint *below;
    const Run *run;
    const void *bracket;
    ptrdiff_t first, end;
    Moment begun, ended;
    Mark mark;
    adjoin_word *registers;
    double records; /* the bytes that those trips store */
    Log log;
} Checkpoint;

typedef enum {
    TAPING,
    PROBING,    /* a checkpoint is open, but the records stay for as long as all may yet fit */
    ADVANCING,  /* a checkpoint is open, and the records go */
    FORGETTING, /* an outer loop is advancing, so this one's will not be needed either */
} Mode;

struct Run {
    struct adjoin_countdown steps;
    Run *outer; /* while it is running */
    const char *where;
    int policy, depth;
    bool is_followed, is_eager, is_replay;
    ptrdiff_t most_checkpoints; /* 0 for any number */
    ptrdiff_t end;              /* of the trips that are being run; negative if that is not known */

    Mode mode;
    Checkpoint *open;
    ptrdiff_t until; /* where that is to end */
    ptrdiff_t held;
    ptrdiff_t spacing; /* of checkpoints, while the end is not known */
    Mark start;        /* of the run */
    Moment begun;      /* likewise */
    Endings owners;
    Moment expected; /* at the end of a replay */

    /* Measures, in bytes. */
    ptrdiff_t measured; /* the trip that they go up to */
    double level, opening_level;
    double total, latest_trip;
    double ahead; /* in a replay, the records of the trips that are left */
    double results;
    Tally tally;

    /* Of a fixed point's adjoint. */
    ptrdiff_t iterations, best_iteration;
    double first_change, best_change;
};

/* checkpoints.c */

Moment adjoin_moment(void);
Checkpoint *adjoin_top_checkpoint(void);
/* Takes over the registers. */
void adjoin_open_checkpoint(Run *run, ptrdiff_t trip, adjoin_word *registers);
void adjoin_close_checkpoint(Run *run, ptrdiff_t trip);
/* Drops the records since the open one. */
void adjoin_discard(const Run *run);
/* Does without the open one, and keeps its trips' records. */
void adjoin_drop_checkpoint(Run *run);
/* Gives a closed one's trips to the one below it. */
void adjoin_join_checkpoints(Run *run, Checkpoint *upper);
/* Puts memory back as it was at the top one, and returns that for free(). */
Checkpoint *adjoin_pop_checkpoint(Run *run);
/* Tells the other parts what the stack now calls for. */
void adjoin_settle_care(bool is_replaying);
/* After adjoin_abandon_loops. Frees each Run with its last checkpoint. */
void adjoin_abandon_checkpoints(void);

/* steps.c */

/* Stops those that are running, and frees the ones that hold no checkpoint. */
void adjoin_abandon_loops(void);

/* planning.c */

/* The bytes of records, and of all else that piles up with them. */
double adjoin_level(const Run *run);
void adjoin_measure(Run *run, ptrdiff_t trip);
/* Acts on the measures, before a trip or after the last. Returns the next trip at which to do so again. */
ptrdiff_t adjoin_decide(Run *run, ptrdiff_t trip, adjoin_word *registers);
void adjoin_decide_at_end(Run *run, ptrdiff_t trips);

/* fixed_point.c */

/* Comes before each trip of such a loop. */
void adjoin_keep_last_trips(Run *run, ptrdiff_t trip, adjoin_word *registers);

#endif
