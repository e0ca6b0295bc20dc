/* The program that `adjoin -check` builds around a generated harness: see src/validate/validate.h.
 *
 * The harness makes the inputs once. Every run of the original or of a derivative is then a process of its
 * own, forked from that state. So a head needs no state put back, and a crash is a result like any other.
 *
 * The link allows a name to be defined twice, so all that is shared here has a prefix that the runtime lacks.
 */
#ifndef ADJOIN_VALIDATE_H
#define ADJOIN_VALIDATE_H

#include "../internal.h"

#define PRINTS(format) __attribute__((__format__(__printf__, format, (format) + 1)))

/* ---- main.c ---- */

typedef struct {
    uint64_t seed;
    double tolerance;
    char **settings; /* each NAME=VALUES */
    int setting_count;
    int how;        /* what adjoin_check_begin was told */
    double epsilon; /* of the narrowest real that has a derivative */
} Options;

extern Options adjoin_trial_options;

/* Adds a line to the file that the command reads. src/cli/check.c says what it may start with. */
void adjoin_trial_report(const char *format, ...) PRINTS(1);
/* Reports the remedy for the last error, and ends the program. */
_Noreturn void adjoin_trial_give_up(const char *format, ...) PRINTS(1);
/* Of doubles, all zero. */
double *adjoin_trial_new_vector(ptrdiff_t count);

/* ---- inputs.c ---- */

/* A stretch of the reals in one of the head's lists. */
typedef struct {
    const char *name; /* NULL if it spans several variables */
    ptrdiff_t first, count;
} Stretch;

typedef struct {
    Stretch *variables;
    int variable_count;
    double *values; /* before the head runs */
    ptrdiff_t count;
} Side;

extern Side adjoin_trial_inputs, adjoin_trial_outputs;

/* From 0 up to 1, and the same for the same seed, name and index. */
double adjoin_trial_random(const char *name, ptrdiff_t index);
/* Fails if a setting has more or fewer values than its variable. */
void adjoin_trial_settle_inputs(void);
/* The integers that were given or assumed, each followed by a comma. */
const char *adjoin_trial_sizes_text(void);

typedef struct {
    char text[96];
} Name;

Name adjoin_trial_name_of(const Side *side, Stretch stretch);

/* ---- arrays.c ---- */

/* Has a process that runs off an array of the harness's leave that array's number, from 1, here. */
void adjoin_trial_watch_arrays(volatile int *overrun);
Stretch adjoin_trial_array_numbered(int number);
/* The first call copies the arrays, and each later one puts them back. */
void adjoin_trial_rewind_arrays(void);

/* ---- runs.c ---- */

typedef struct {
    int task;
    const double *inputs, *seeds; /* the second is NULL for the original */
    bool is_timed;                /* it is repeated, and only `seconds` counts */
    double patience;              /* in seconds; 0 for any time. With a limit, what it prints is dropped */
} Run;

/* It lasts until the next run. */
typedef struct {
    double *values, *derivatives;
    double seconds, bytes;
    int calls, site; /* of hand-written rules: how many there were, and the last */
    int overrun;
    bool is_done;
    char failure[200]; /* how it ended, unless it is done */
} Result;

/* With probes, a run stops after this many calls of hand-written rules. */
extern int adjoin_trial_call_limit;

const Result *adjoin_trial_run(Run run);

/* ---- differences.c ---- */

typedef struct {
    enum { IS_ZERO, AGREES, IS_UNRESOLVED, DISAGREES } kind;
    double slope, error; /* by differences, and relative to that */
} Judgement;

/* The derivatives along one direction, as a tangent or adjoint has them. */
typedef struct {
    const double *direction;
    ptrdiff_t count;
    const double *slopes;
    /* Turns the outputs into the `count` numbers that the slopes are of; NULL if those are the outputs. */
    void (*combine)(const double *outputs, double *combined);
    const double *values, *magnitudes; /* of those numbers, at the inputs */
    double patience;
} Claim;

void adjoin_trial_judge(const Claim *claim, Judgement *judgements);

/* ---- compare.c ---- */

typedef struct {
    double error; /* the worst, relative */
    bool has_failed;
} Score;

typedef struct {
    Score values, differences, products;
    ptrdiff_t confirmed, unresolved;
    char cause[400]; /* of the first failure; empty if there is none */
    const char *remedy;
    bool is_of_original; /* no derivative is to blame for that */
    bool has_stopped;    /* at that, so the scores are not complete */
} Verdict;

Verdict adjoin_trial_compare(void);

/* ---- summary.c ---- */

/* All that the first process does once the inputs are made. */
_Noreturn void adjoin_trial_conclude(void);

#endif
