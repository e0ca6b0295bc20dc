/* Estimates of rounding error: a pass of reverse mode for each dependent sums a term for each input and each
 * stored value. */
#include "matrix.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LINES_REPORTED = 20 };

/* Sums over all the dependents. */
typedef struct {
    const char *where, *name;
    double error;
    double if_single; /* what single precision would add */
} Source;

typedef struct {
    const char *name;
    double value;
} Input;

typedef struct {
    const char *where, *name;
    double adjoint, value;
    int bytes;
} Term;

/* An array parameter, with the elements reached so far as they were on entry. */
typedef struct {
    const char *name, *start;
    size_t size;
    char *values;
    size_t bytes, room;
} Watch;

typedef struct {
    Plan *plan; /* NULL for a total */
    int model;
    double delta;
    adjoin_error_model *own;
    Input *inputs;
    ptrdiff_t noted;
    bool reports;
    Source *sources;
    size_t count, latest;

    double *total;
    bool has_terms;
    Term result; /* the head's, which is the first term to arrive but the last in a total */
    Watch *watches;
    size_t watch_count, watch_room;
} Estimate;

static ADJOIN_THREAD_LOCAL Estimate estimate;

static double epsilon_of(size_t bytes)
{
    return bytes == sizeof(float)    ? FLT_EPSILON
           : bytes == sizeof(double) ? DBL_EPSILON
                                     : (double)LDBL_EPSILON;
}

static bool is_report_wanted(void)
{
    const char *report = getenv("ADJOIN_REPORT");
    return report && strtod(report, NULL) > 0;
}

void adjoin_estimate(void *handle, int model, double delta, adjoin_error_model *own)
{
    Plan *plan = handle;
    estimate = (Estimate){plan,
                          model,
                          delta,
                          own,
                          adjoin_alloc((size_t)plan->sinks * sizeof(Input)),
                          .reports = is_report_wanted()};
    for (ptrdiff_t row = 0; row < plan->sources; row++)
        ((double *)plan->values)[row] = 0;
}

void adjoin_note_inputs(const char *name, const void *start, int kind, ptrdiff_t count)
{
    for (ptrdiff_t i = 0; i < adjoin_reals_in(kind, count) && estimate.noted < estimate.plan->sinks; i++)
        estimate.inputs[estimate.noted++] =
            (Input){name, (double)adjoin_real_at(start, i, adjoin_size_of(kind))};
}

/* A loop meets its statements in the same order each time, so the search starts at the last one met. */
static Source *source_at(const char *where, const char *name)
{
    for (size_t i = 0; i < estimate.count; i++, estimate.latest = (estimate.latest + 1) % estimate.count) {
        Source *source = &estimate.sources[estimate.latest];
        if (strcmp(source->name, name) == 0 && strcmp(source->where, where) == 0)
            return source;
    }
    estimate.latest = estimate.count++;
    estimate.sources = adjoin_resize(estimate.sources, estimate.count * sizeof(Source));
    estimate.sources[estimate.latest] = (Source){where, name};
    return &estimate.sources[estimate.latest];
}

void adjoin_add_error(const char *where, const char *name, double adjoint, double value, int bytes)
{
    const Plan *plan = estimate.plan;
    if (plan && plan->pass >= plan->sources)
        return;
    bool is_first = !estimate.has_terms;
    estimate.has_terms = true;
    if (!plan && is_first && strcmp(name, "return_expr") == 0) {
        estimate.result = (Term){where, name, adjoint, value, bytes};
        return;
    }
    /* A result that a branch has discarded may be infinite. */
    double product = adjoint == 0 || value == 0 ? 0 : fabs(adjoint * value);
    double epsilon = epsilon_of((size_t)bytes);
    double term = estimate.model == ADJOIN_ERROR_ROUNDING ? product * epsilon
                  : estimate.model == ADJOIN_ERROR_SINGLE ? product * FLT_EPSILON
                  : estimate.model == ADJOIN_ERROR_INPUT  ? fabs(adjoint) * estimate.delta
                                                          : estimate.own(adjoint, value, name);
    *(plan ? (double *)plan->values + plan->pass : estimate.total) += term;
    if (!estimate.reports)
        return;
    Source *source = source_at(where, name);
    source->error += term;
    source->if_single += product * (FLT_EPSILON - epsilon);
}

void adjoin_collect_errors(void *handle, void *shadow, int kind, ptrdiff_t count, int directions, int stride)
{
    (void)directions;
    (void)stride;
    Plan *plan = handle;
    size_t size = adjoin_size_of(kind);
    for (ptrdiff_t i = 0; i < adjoin_reals_in(kind, count) && plan->collected < estimate.noted; i++) {
        const Input *input = &estimate.inputs[plan->collected++];
        adjoin_add_error("input", input->name, (double)adjoin_real_at(shadow, i, size), input->value,
                         (int)size);
        if (kind & ADJOIN_MUST_BE_CLEARED)
            adjoin_put_real(shadow, i, size, 0);
    }
}

/* ---- One total, as Clad has it ---- */

/* An exception may have cut the last estimate short. */
static void forget_watches(void)
{
    while (estimate.watch_count)
        free(estimate.watches[--estimate.watch_count].values);
    free(estimate.watches);
    estimate.watches = NULL;
}

void adjoin_begin_total(void *total, adjoin_error_model *own)
{
    forget_watches();
    estimate = (Estimate){.model = own ? ADJOIN_ERROR_OWN : ADJOIN_ERROR_SINGLE,
                          .own = own,
                          .reports = is_report_wanted(),
                          .total = total};
}

void adjoin_end_total(void)
{
    const Term *result = &estimate.result;
    if (result->name)
        adjoin_add_error(result->where, result->name, result->adjoint, result->value, result->bytes);
    forget_watches();
    adjoin_end_estimate();
}

ptrdiff_t adjoin_watch_array(const void *start, const char *name, size_t size)
{
    if (estimate.watch_count == estimate.watch_room) {
        estimate.watch_room = 2 * estimate.watch_room + 8;
        estimate.watches = adjoin_resize(estimate.watches, estimate.watch_room * sizeof(Watch));
    }
    estimate.watches[estimate.watch_count] = (Watch){name, start, size};
    return (ptrdiff_t)estimate.watch_count++;
}

void adjoin_reach(ptrdiff_t watch, const void *element)
{
    Watch *array = &estimate.watches[watch];
    if ((const char *)element < array->start + array->bytes)
        return;
    size_t bytes = (size_t)((const char *)element - array->start) + array->size;
    if (bytes > array->room) {
        array->room = 2 * bytes;
        array->values = adjoin_resize(array->values, array->room);
    }
    memcpy(array->values + array->bytes, array->start + array->bytes, bytes - array->bytes);
    array->bytes = bytes;
}

void adjoin_add_errors(ptrdiff_t watch, const void *adjoint)
{
    const Watch *array = &estimate.watches[watch];
    for (ptrdiff_t i = 0; adjoint && (size_t)i * array->size < array->bytes; i++)
        adjoin_add_error("input", array->name, (double)adjoin_real_at(adjoint, i, array->size),
                         (double)adjoin_real_at(array->values, i, array->size), (int)array->size);
}

/* ---- The report ---- */

static int by_falling_error(const void *a, const void *b)
{
    double first = ((const Source *)a)->error, second = ((const Source *)b)->error;
    return (first < second) - (first > second);
}

static int by_rising_cost(const void *a, const void *b)
{
    double first = ((const Source *)a)->if_single, second = ((const Source *)b)->if_single;
    return (first > second) - (first < second);
}

static void print_ranks(const char *title, Source *sources, size_t count, double total)
{
    qsort(sources, count, sizeof *sources, by_falling_error);
    (void)fprintf(stderr, "adjoin: %s:\n", title);
    for (const Source *source = sources; source < sources + count && source < sources + MOST_LINES_REPORTED;
         source++)
        (void)fprintf(stderr, "  %5.1f%%  %.3e  %s%s%s\n", total > 0 ? 100 * source->error / total : 0,
                      source->error, source->where, *source->where ? ": " : "", source->name);
}

/* Leaves one source for each name, and returns how many there are. */
static size_t merge_by_name(Source *sources, size_t count)
{
    size_t names = 0;
    for (size_t i = 0; i < count; i++) {
        Source source = sources[i];
        size_t at = 0;
        while (at < names && strcmp(sources[at].name, source.name) != 0)
            at++;
        if (at == names)
            sources[names++] = (Source){"", source.name};
        sources[at].error += source.error;
        sources[at].if_single += source.if_single;
    }
    return names;
}

static void print_singles(Source *variables, size_t count, double total, double tolerance)
{
    qsort(variables, count, sizeof *variables, by_rising_cost);
    (void)fprintf(stderr, "adjoin: within %g, these could all be in single precision:", tolerance);
    size_t i = 0;
    for (; i < count && total + variables[i].if_single <= tolerance; i++) {
        total += variables[i].if_single;
        (void)fprintf(stderr, " %s", variables[i].name);
    }
    (void)fputs(i ? "\n" : " none\n", stderr);
}

void adjoin_end_estimate(void)
{
    if (!estimate.sources)
        return;
    double total = 0;
    for (size_t i = 0; i < estimate.count; i++)
        total += estimate.sources[i].error;
    print_ranks("the error by line", estimate.sources, estimate.count, total);
    size_t variables = merge_by_name(estimate.sources, estimate.count);
    print_ranks("by variable", estimate.sources, variables, total);
    const char *tolerance = getenv("ADJOIN_TOLERANCE");
    if (tolerance && estimate.model == ADJOIN_ERROR_ROUNDING)
        print_singles(estimate.sources, variables, total, strtod(tolerance, NULL));
    free(estimate.sources);
    estimate = (Estimate){NULL};
}
