/* What the files behind checkpoints share.
 *
 * A checkpoint copies nothing when it is taken. Until the next, each store first saves what it overwrites,
 * once for each byte (undo.c), so no array needs a known extent. What calls with effects deliver is kept for
 * the replays (journal.c), and so are blocks of memory that anything may still refer to (kept.c).
 */
#ifndef ADJOIN_CHECKPOINT_H
#define ADJOIN_CHECKPOINT_H

#include "internal.h"

/* stores.c */

/* Bytes in memory, where they count against the budget. */
typedef struct {
    char *data;
    size_t size, capacity;
    size_t expected; /* the size that it will probably reach */
} Buffer;

/* Returns the new bytes. A worker thread passes the count that its team will settle, and any other NULL. */
char *adjoin_extend(Buffer *buffer, size_t bytes, size_t *unsettled);
/* Keeps that many bytes, and no more room. */
void adjoin_shorten(Buffer *buffer, size_t size);

/* Bytes in the directory that ADJOIN_SPILL names. The file is made on first use. */
typedef struct {
    FILE *file;
    size_t at;
    bool is_writing;
} Spill;

void adjoin_spill_write(Spill *spill, size_t at, const void *data, size_t bytes);
void adjoin_spill_read(Spill *spill, size_t at, void *data, size_t bytes);
void adjoin_spill_close(Spill *spill);

/* undo.c */

/* What memory held at a checkpoint, as far as it has been overwritten. */
typedef struct {
    Buffer entries;
    size_t last;    /* where the latest entry starts */
    size_t results; /* how many of the bytes may have to be delivered */
    size_t spilled_at, spilled;
} Log;

/* What memory held before it was first rolled back. */
typedef struct {
    Log log;
    struct adjoin_seen seen;
} Endings;

/* Adds the bytes of a range that are new to it; or, unless they are wanted, only counts them as seen. */
void adjoin_keep_ending(Endings *endings, const void *start, size_t bytes, bool is_wanted);
void adjoin_write_back(const Endings *endings);
void adjoin_forget_endings(Endings *endings);
/* Does both of those. */
void adjoin_put_back(Endings *endings);
/* Makes stores save to this log, or to none. It is careful anyway in a replay. */
void adjoin_watch(Log *log, bool is_replaying);
/* These three leave the last log that they are given empty. It must not be the one that is watched. */
void adjoin_undo(Log *log, Endings *owners);
void adjoin_merge_logs(Log *older, Log *newer);
void adjoin_forget_log(Log *log);
void adjoin_spill_log(Log *log);
/* Has the range put back as it is now by adjoin_put_results_back, or else never. */
void adjoin_keep_result(const void *start, size_t bytes, bool is_wanted);
void adjoin_put_results_back(void);
/* Does without that. */
void adjoin_forget_results(void);

/* journal.c */

void adjoin_journal_input(char *start, size_t bytes);
/* Where the journal is being written or read. */
typedef struct {
    size_t bytes;
    unsigned char reads;
} JournalPlace;

JournalPlace adjoin_journal_place(void);
/* Its bytes in memory. */
size_t adjoin_journal_size(void);
void adjoin_set_journaling(bool is_on);
/* Starts reading at `from`, and forgets what lies beyond `to`. */
void adjoin_replay_journal(JournalPlace from, size_t to);
void adjoin_end_journal_replay(void);
/* Takes out a stretch that no replay will read. Returns how far what follows has moved. */
size_t adjoin_cut_journal(size_t from, size_t to);
void adjoin_forget_journal(void);

/* kept.c: each allocation and release is a tick of a clock, which a replay sets back. */

ptrdiff_t adjoin_clock(void);
/* A negative time is the latest that there has been. */
void adjoin_set_clock(ptrdiff_t time);
/* Keeps the blocks of this bracket from now on; NULL for none. */
void adjoin_keep_blocks_of(const void *bracket);
/* Releases the blocks that came and went between two times. */
void adjoin_release_between(ptrdiff_t from, ptrdiff_t to);
/* For those that came from this time on, which no replay will allocate again. */
void adjoin_release_from(ptrdiff_t time);
/* Leaves all of the current bracket's to it. */
void adjoin_stop_keeping(void);
/* No block that the program has released holds a result. */
void adjoin_exclude_released(void);

/* steps.c */

/* Moves what has been pushed since adjoin_carry into a block from malloc, whose first word counts the rest.
 */
adjoin_word *adjoin_take_carried(void);
void adjoin_push_carried(const adjoin_word *words);
_Noreturn void adjoin_fail_diverged(void);

/* fixed_point.c */

void adjoin_note_unknowns(const void *start, int size, size_t bytes);
/* Gives the change that a test of convergence must use, on all the processes that have been heard from after
 * that time. */
typedef double Agreement(double change, uint64_t since);
/* Says that the backward sweep works with other processes. Returns the time. */
uint64_t adjoin_note_company(Agreement *agree);

/* schedule.c */

/* In bytes. */
typedef struct {
    double room, checkpoint;
    double trip, largest_trip; /* the records of one */
} Costs;

/* How many of these trips, which do not fit, to run from a checkpoint before the next decision. */
ptrdiff_t adjoin_first_stretch(ptrdiff_t trips, Costs costs);

/* report.c */

/* What one run of a loop did. */
typedef struct {
    ptrdiff_t trips, replayed, checkpoints, most_held;
    size_t largest_trip, checkpoint;
} Tally;

void adjoin_add_tally(const char *where, const Tally *tally);
/* Says how far a sweep has got, if that is wanted and it is time. `total` may be negative. */
void adjoin_show_progress(const char *where, const char *sweep, ptrdiff_t done, ptrdiff_t total);
/* Ends the head's figures, and prints them if that is wanted. */
void adjoin_report(void);

#endif
