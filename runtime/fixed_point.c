/* The adjoint of a loop that converges to a fixed point z = G(z, x), by Christianson's two phases.
 *
 * The forward sweep only iterates. The backward sweep reverses one converged trip again and again. Each time
 * it adds one term of the series for (I - dG/dz)^-1 to the adjoint of x, and leaves the next in that of z.
 * The last trip may have been cut short by the test of convergence, so it is the one before that is repeated.
 */
#include "run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { KEPT_TRIPS = 2, LEAST_PATIENCE = 1000, PATIENCE_PER_TRIP = 4, MOST_ITERATIONS = 10000000 };

/* Of the sum of squares, where the directive gives no limit. */
#define DEFAULT_REDUCTION 1e-20
#define DEFAULT_RESIDUAL 1e-6

typedef struct {
    const char *start;
    size_t bytes;
    int size;
} Range;

/* The adjoints that the backward sweep has noted in one trip, and the sum of the squares of others. */
typedef struct Unknowns {
    struct Unknowns *outer;
    Buffer ranges;
    struct adjoin_seen seen;
    double squares;
    uint64_t since; /* when it began, by the clock of `company` */
} Unknowns;

static ADJOIN_THREAD_LOCAL Unknowns *unknowns;
static ADJOIN_THREAD_LOCAL struct {
    Agreement *agree;
    uint64_t clock;
} company;

uint64_t adjoin_note_company(Agreement *agree)
{
    company.agree = agree;
    return ++company.clock;
}

void adjoin_keep_last_trips(Run *run, ptrdiff_t trip, adjoin_word *registers)
{
    if (run->is_replay && run->held && run->iterations == 1) {
        free(registers);
        return;
    }
    if (run->open) {
        adjoin_discard(run);
        adjoin_close_checkpoint(run, trip);
    }
    Checkpoint *last = adjoin_top_checkpoint();
    if (!run->is_replay && run->held > KEPT_TRIPS) {
        adjoin_join_checkpoints(run, last->below);
        /* Only an outer loop could replay what has been joined. */
        size_t cut = adjoin_is_replaying() || last->below->below
                         ? 0
                         : adjoin_cut_journal(last->below->begun.journal.bytes, last->begun.journal.bytes);
        last->begun.journal.bytes -= cut;
        last->ended.journal.bytes -= cut;
    }
    adjoin_open_checkpoint(run, trip, registers);
    run->mode = run->is_replay ? TAPING : ADVANCING;
}

static void add_range(char *start, size_t bytes, void *range)
{
    Range added = {start, bytes, ((const Range *)range)->size};
    memcpy(adjoin_extend(&unknowns->ranges, sizeof added, NULL), &added, sizeof added);
}

void adjoin_note_unknowns(const void *start, int size, size_t bytes)
{
    if (unknowns)
        adjoin_see(&unknowns->seen, (char *)start, bytes, add_range, &(Range){.size = size});
}

void adjoin_add_unknown(double adjoint)
{
    unknowns->squares += adjoint * adjoint;
}

static double number_at(const void *address, int size)
{
    return size == sizeof(float)    ? *(const float *)address
           : size == sizeof(double) ? *(const double *)address
                                    : (double)*(const long double *)address;
}

static double take_change(void)
{
    const Range *ranges = (const void *)unknowns->ranges.data;
    for (size_t i = 0; i < unknowns->ranges.size / sizeof *ranges; i++)
        for (size_t at = 0; at < ranges[i].bytes; at += (size_t)ranges[i].size)
            adjoin_add_unknown(number_at(ranges[i].start + at, ranges[i].size));
    double change = unknowns->squares;
    adjoin_shorten(&unknowns->ranges, 0);
    adjoin_clear_seen(&unknowns->seen, true);
    unknowns->squares = 0;
    return change;
}

static bool has_converged(Run *run, double change, double reduction, double residual)
{
    if (run->best_iteration == 0)
        run->first_change = change;
    if (run->best_iteration == 0 || change < run->best_change) {
        run->best_change = change;
        run->best_iteration = run->iterations;
    }
    if (reduction > 0 || residual > 0
            ? change <= reduction * run->first_change || change <= residual
            : change <= DEFAULT_REDUCTION * run->first_change && change <= DEFAULT_RESIDUAL)
        return isfinite(change);
    if (!isfinite(change) || run->iterations > MOST_ITERATIONS ||
        run->iterations - run->best_iteration > LEAST_PATIENCE + PATIENCE_PER_TRIP * run->tally.trips)
        adjoin_fail_with(
            "%s: the adjoint of this fixed-point loop does not converge: in %td iterations its change "
            "went from %g to %g; make the iteration contract, or remove FP-LOOP",
            run->where, run->iterations, run->first_change, change);
    return false;
}

ptrdiff_t adjoin_iterate(void *steps, double reduction, double residual)
{
    Run *run = steps;
    if (!run)
        return -1;
    if (run->iterations == 0) {
        Unknowns *inner = adjoin_resize(NULL, sizeof *inner);
        *inner = (Unknowns){.outer = unknowns, .since = company.clock};
        unknowns = inner;
    }
    double change = take_change();
    bool is_tested = run->iterations > (run->tally.trips > 1);
    if (is_tested && company.clock > unknowns->since)
        change = company.agree(change, unknowns->since);
    if (is_tested && has_converged(run, change, reduction, residual)) {
        Unknowns *inner = unknowns;
        unknowns = inner->outer;
        free(inner);
        return -1;
    }
    run->iterations++;
    run->steps.back = run->steps.gap = adjoin_top_checkpoint()->end;
    return run->steps.back - 1;
}
