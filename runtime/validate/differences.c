/* Judges derivatives by central differences, with no one step to get right.
 *
 * The steps shrink by a constant ratio, and each two give an extrapolated slope. A claim that matches at two
 * steps running is right. Any other is held against the slope that its neighbours bear out best, within the
 * error that they suggest. A step at which the original fails gives NaNs, and so counts for nothing.
 */
#include "validate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 22, STEPS_AHEAD = 3, SAFETY = 10 };
/* The relative error under which slopes count as having converged. */
static const double convergence = 5e-3;

typedef struct {
    const Claim *claim;
    double ratio;
    int count;
    double steps[MOST_STEPS];
    double *centrals[MOST_STEPS];
    double *gaps[MOST_STEPS]; /* between the slopes on the two sides */
} Table;

static double *sample(const Claim *claim, double step)
{
    double *moved = adjoin_trial_new_vector(adjoin_trial_inputs.count),
           *values = adjoin_trial_new_vector(claim->count);
    for (ptrdiff_t i = 0; i < adjoin_trial_inputs.count; i++)
        moved[i] = adjoin_trial_inputs.values[i] + step * claim->direction[i];
    const Result *result = adjoin_trial_run((Run){ADJOIN_CHECK_ORIGINAL, moved, .patience = claim->patience});
    free(moved);
    if (claim->combine)
        claim->combine(result->values, values);
    else
        memcpy(values, result->values, sizeof(double) * (size_t)claim->count);
    for (ptrdiff_t i = 0; i < claim->count; i++)
        values[i] = result->is_done && isfinite(values[i]) ? values[i] : NAN;
    return values;
}

static void add_step(Table *table, double step)
{
    const Claim *claim = table->claim;
    double *centrals = sample(claim, step), *gaps = sample(claim, -step);
    for (ptrdiff_t i = 0; i < claim->count; i++) {
        double above = centrals[i], below = gaps[i];
        centrals[i] = (above - below) / (2 * step);
        gaps[i] = fabs((above - claim->values[i]) - (claim->values[i] - below)) / step;
    }
    table->steps[table->count] = step;
    table->centrals[table->count] = centrals;
    table->gaps[table->count++] = gaps;
}

/* From the second step on. */
static double slope_at(const Table *table, int step, ptrdiff_t i)
{
    double fine = table->centrals[step][i], coarse = table->centrals[step - 1][i];
    return fine + (fine - coarse) / (table->ratio * table->ratio - 1);
}

/* By the steps so far, from the third on. */
static Judgement judge_at_once(const Table *table, ptrdiff_t i)
{
    int last = table->count - 1;
    double claimed = table->claim->slopes[i], slope = slope_at(table, last, i);
    if (claimed == 0) {
        bool is_flat = slope == 0 && slope_at(table, last - 1, i) == 0;
        for (int step = 0; step < last; step++)
            is_flat &= !(fabs(table->centrals[step][i]) > 0);
        return (Judgement){is_flat ? IS_ZERO : IS_UNRESOLVED};
    }
    double error = fabs(slope / claimed - 1), before = fabs(slope_at(table, last - 1, i) / claimed - 1);
    bool agrees =
        error <= adjoin_trial_options.tolerance && before <= SAFETY * adjoin_trial_options.tolerance;
    return (Judgement){agrees ? AGREES : IS_UNRESOLVED, slope, error};
}

typedef struct {
    int step;
    double slope, error;
} Estimate;

/* A result that has lost digits to cancellation stops changing before the steps run out. Its least change is
 * then its resolution. */
static double resolution_of(const Table *table, ptrdiff_t i)
{
    double least = INFINITY, rounding = adjoin_trial_options.epsilon * table->claim->magnitudes[i];
    for (int step = 0; table->centrals[table->count - 1][i] == 0 && step < table->count; step++)
        if (table->centrals[step][i] != 0)
            least = fmin(least, fabs(table->centrals[step][i]) * table->steps[step]);
    return isinf(least) ? rounding : fmax(least, rounding);
}

/* Rounding grows as the step shrinks, so the steps ahead show how much of it there is. */
static Estimate estimate_at(const Table *table, int step, ptrdiff_t i)
{
    Estimate estimate = {step, slope_at(table, step, i), resolution_of(table, i) / table->steps[step]};
    for (int ahead = 0; ahead <= STEPS_AHEAD && step + ahead < table->count; ahead++) {
        double change = fabs(slope_at(table, step + ahead, i) - slope_at(table, step + ahead - 1, i));
        change /= ahead ? pow(table->ratio, ahead - 1) : 1;
        estimate.error = isnan(change) ? INFINITY : fmax(estimate.error, change);
    }
    return estimate;
}

static bool has_converged(Estimate estimate)
{
    return estimate.error < convergence * fabs(estimate.slope);
}

static double bound_of(Estimate estimate)
{
    return SAFETY * estimate.error + adjoin_trial_options.tolerance * fabs(estimate.slope);
}

static Estimate best_estimate(const Table *table, ptrdiff_t i)
{
    Estimate best = {0, 0, INFINITY};
    for (int step = 2; step < table->count - 1; step++) {
        Estimate next = estimate_at(table, step, i);
        if (has_converged(next) == has_converged(best) ? next.error < best.error : has_converged(next))
            best = next;
    }
    return best;
}

/* A function may have one slope from afar and another from near by, as beside a kink. */
static bool agrees_elsewhere(const Table *table, ptrdiff_t i, Estimate best, Estimate *other)
{
    for (int step = 2; step < table->count - 1; step++) {
        *other = estimate_at(table, step, i);
        if (has_converged(*other) && fabs(other->slope - table->claim->slopes[i]) <= bound_of(*other) &&
            fabs(other->slope - best.slope) > bound_of(*other) + bound_of(best))
            return true;
    }
    return false;
}

/* The gap does not close there, and any slope within it will do. */
static bool is_within_kink(const Table *table, ptrdiff_t i, Estimate best)
{
    double gap = table->gaps[best.step][i];
    return table->gaps[best.step + 1][i] > 0.7 * gap &&
           fabs(best.slope - table->claim->slopes[i]) <= 0.55 * gap + bound_of(best);
}

/* `largest` is the size of the values and slopes around, whose rounding may leave a zero not quite zero. */
static Judgement judge_in_the_end(const Table *table, ptrdiff_t i, double largest)
{
    double claimed = table->claim->slopes[i];
    Estimate best = best_estimate(table, i), other;
    if (isinf(best.error))
        return (Judgement){IS_UNRESOLVED};
    if (fabs(best.slope - claimed) > bound_of(best) && agrees_elsewhere(table, i, best, &other))
        best = other;
    double miss = fabs(best.slope - claimed);
    double rounding =
        SAFETY * SAFETY * adjoin_trial_options.epsilon * fmax(table->claim->magnitudes[i], fmin(largest, 1));
    Judgement judgement = {DISAGREES, best.slope, miss / fmax(fabs(best.slope), fabs(claimed))};
    bool may_be_zero = fabs(best.slope) <= bound_of(best);
    bool is_rough = best.error * table->steps[best.step] > sqrt(adjoin_trial_options.epsilon) * largest;
    bool ends_flat = claimed == 0 && table->centrals[table->count - 1][i] == 0;
    if (may_be_zero && (ends_flat || !is_rough) && fabs(claimed) <= rounding)
        judgement.kind = IS_ZERO;
    else if (miss <= bound_of(best))
        judgement.kind = has_converged(best) ? AGREES : IS_UNRESOLVED;
    else if ((is_rough && !has_converged(best)) || is_within_kink(table, i, best))
        judgement.kind = IS_UNRESOLVED;
    return judgement;
}

void adjoin_trial_judge(const Claim *claim, Judgement *judgements)
{
    Table table = {claim, adjoin_trial_options.how & ADJOIN_CHECK_SINGLE ? 2 : 4};
    double largest = 0;
    for (ptrdiff_t i = 0; i < claim->count; i++) {
        judgements[i] = (Judgement){IS_UNRESOLVED};
        largest = fmax(largest, claim->magnitudes[i]);
    }
    for (ptrdiff_t open = claim->count; open && table.count < MOST_STEPS;) {
        add_step(&table, pow(table.ratio, -table.count) / 16);
        for (ptrdiff_t i = 0; table.count > 2 && i < claim->count; i++) {
            if (judgements[i].kind != IS_UNRESOLVED)
                continue;
            judgements[i] = judge_at_once(&table, i);
            open -= judgements[i].kind != IS_UNRESOLVED;
        }
    }
    for (ptrdiff_t i = 0; i < claim->count; i++)
        largest = judgements[i].kind == AGREES ? fmax(largest, fabs(claim->slopes[i])) : largest;
    for (ptrdiff_t i = 0; i < claim->count; i++)
        if (judgements[i].kind == IS_UNRESOLVED)
            judgements[i] = judge_in_the_end(&table, i, largest);
    for (int step = 0; step < table.count; step++) {
        free(table.centrals[step]);
        free(table.gaps[step]);
    }
}
