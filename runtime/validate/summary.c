/* What the program reports: the agreement and the costs, or else the first call that disagrees. */
#include "validate.h"

#include <math.h>
#include <stdlib.h>

/* Beneath this, reading the clock takes much of the time. */
static const double shortest_seconds = 3e-7;

static void say_score(const char *test, Score score)
{
    adjoin_trial_report("say %-32s %8.1e  %s", test, score.error, score.has_failed ? "FAILED" : "ok");
}

static void say_scores(const Verdict *verdict)
{
    bool has_tangent = adjoin_trial_options.how & ADJOIN_CHECK_TANGENT;
    adjoin_trial_report("say \nsay %-32s %8s", "", "error");
    if (has_tangent)
        say_score("values of the tangent", verdict->values);
    if (verdict->confirmed || verdict->differences.has_failed)
        say_score(has_tangent ? "tangent against differences" : "adjoint against differences",
                  verdict->differences);
    if (has_tangent && adjoin_trial_options.how & ADJOIN_CHECK_ADJOINT)
        say_score("dot product, adjoint and tangent", verdict->products);
    if (verdict->unresolved)
        adjoin_trial_report(
            "say Differences cannot resolve %td of the derivatives: rounding, a kink or a jump hides them.",
            verdict->unresolved);
}

/* Returns the seconds. */
static double say_cost(int task, const char *name, const double *seeds, double original)
{
    double start = adjoin_seconds();
    const Result *result = adjoin_trial_run((Run){task, adjoin_trial_inputs.values, seeds});
    double seconds = result->seconds, bytes = result->bytes, patience = 1 + 5 * (adjoin_seconds() - start);
    /* State that is not put back may spoil the later calls, but not the time of the earlier. */
    seconds = fmin(seconds,
                   adjoin_trial_run((Run){task, adjoin_trial_inputs.values, seeds, true, patience})->seconds);
    char ratio[32] = "";
    if (original >= shortest_seconds)
        snprintf(ratio, sizeof ratio, "%.2f", seconds / original);
    int unit = (seconds < 1) + (seconds < 1e-3);
    adjoin_trial_report("say %-9s %7.3g %-2s %14s %8.1f MiB", name, seconds * pow(1000, unit),
                        (const char *[]){"s", "ms", "us"}[unit], ratio, bytes / (1 << 20));
    return seconds;
}

static void say_costs(void)
{
    ptrdiff_t count = adjoin_trial_inputs.count + adjoin_trial_outputs.count;
    double *seeds = adjoin_trial_new_vector(count);
    for (ptrdiff_t i = 0; i < count; i++)
        seeds[i] = 0.5 + adjoin_trial_random("seed for timing", i);
    adjoin_trial_report("say \nsay %-9s %10s %14s %12s", "", "time", "over original", "memory");
    double original = say_cost(ADJOIN_CHECK_ORIGINAL, "original", NULL, 0);
    if (adjoin_trial_options.how & ADJOIN_CHECK_TANGENT)
        say_cost(ADJOIN_CHECK_TANGENT, "tangent", seeds, original);
    if (adjoin_trial_options.how & ADJOIN_CHECK_ADJOINT)
        say_cost(ADJOIN_CHECK_ADJOINT, "adjoint", seeds, original);
    if (original < shortest_seconds)
        adjoin_trial_report(
            "say The original is too quick for a ratio of times; give larger sizes with -set.");
    free(seeds);
}

static void summarise(void)
{
    Verdict verdict = adjoin_trial_compare();
    if (!verdict.has_stopped)
        say_scores(&verdict);
    if (*verdict.cause) {
        adjoin_trial_report("error %s", verdict.cause);
        if (!verdict.is_of_original)
            adjoin_trial_report("mismatch");
        adjoin_trial_give_up("%s", verdict.remedy);
    }
    if (!verdict.confirmed) {
        adjoin_trial_report("error nothing is confirmed: %s",
                            verdict.unresolved ? "differences do not converge at these inputs"
                                               : "every derivative is zero at these inputs");
        adjoin_trial_give_up(
            "choose others with -set, and set the globals that the head reads with -set or -setup");
    }
    say_costs();
}

/* Only a fault of a derivative counts. */
static bool fails_within(int calls)
{
    adjoin_trial_call_limit = calls;
    Verdict verdict = adjoin_trial_compare();
    return *verdict.cause && !verdict.is_of_original;
}

/* Early calls are tried first: they cost least, and later ones have not yet swamped their probes. */
static void find_first_call(void)
{
    int total = adjoin_trial_run((Run){ADJOIN_CHECK_ORIGINAL, adjoin_trial_inputs.values})->calls, good = 0,
        bad = 1;
    while (good < total && !fails_within(bad)) {
        good = bad;
        bad = bad > total / 2 ? total : 2 * bad;
    }
    while (bad - good > 1) {
        int middle = good + (bad - good) / 2;
        *(fails_within(middle) ? &bad : &good) = middle;
    }
    if (good >= total)
        return;
    adjoin_trial_call_limit = bad;
    Verdict verdict = adjoin_trial_compare();
    bool is_of_adjoint = !(adjoin_trial_options.how & ADJOIN_CHECK_TANGENT) ||
                         (!verdict.values.has_failed && !verdict.differences.has_failed);
    adjoin_trial_report("call %d %d %d %s",
                        adjoin_trial_run((Run){ADJOIN_CHECK_ORIGINAL, adjoin_trial_inputs.values})->site, bad,
                        total,
                        verdict.has_stopped         ? "its derivative fails, or is not finite"
                        : verdict.values.has_failed ? "its tangent gives other values than the routine itself"
                        : is_of_adjoint             ? "its adjoint is wrong"
                                                    : "its tangent is wrong");
}

void adjoin_trial_conclude(void)
{
    adjoin_trial_settle_inputs();
    if (!adjoin_trial_inputs.count || !adjoin_trial_outputs.count) {
        adjoin_trial_report("error the %s hold no reals",
                            adjoin_trial_inputs.count ? "dependents" : "independents");
        adjoin_trial_give_up(
            "give sizes above 0 with -set, and have a -setup routine allocate what it is given");
    }
    if (adjoin_trial_options.how & ADJOIN_CHECK_PROBES) {
        find_first_call();
    } else {
        adjoin_trial_report("say %td input%s, %td output%s, %s%s precision, seed %llu",
                            adjoin_trial_inputs.count, adjoin_trial_inputs.count == 1 ? "" : "s",
                            adjoin_trial_outputs.count, adjoin_trial_outputs.count == 1 ? "" : "s",
                            adjoin_trial_sizes_text(),
                            adjoin_trial_options.how & ADJOIN_CHECK_SINGLE ? "single" : "double",
                            (unsigned long long)adjoin_trial_options.seed);
        summarise();
    }
    adjoin_trial_report("done");
    exit(EXIT_SUCCESS);
}
