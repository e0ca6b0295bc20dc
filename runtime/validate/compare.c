/* Holds the tangent against differences, and the adjoint against the tangent; an adjoint that comes alone
 * goes against differences itself.
 *
 * Inputs and outputs are split into *groups*: single reals if they are few, else variables. Each group of
 * inputs gets a direction of its own and each group of outputs an adjoint, so that a small derivative does
 * not hide behind a large one.
 */
#include "validate.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_GROUPS = 32, MOST_SINGLE_REALS = 16, RUNS_IN_DIRECTION = 20 };
/* Inputs move in proportion to their sizes. If that leaves something unresolved, they move on a scale of at
 * least 1, and all the same way, so that their effects tend to add up. */
enum { BY_SIZE, BY_UNIT, SCALINGS };
static const double seconds_to_spend = 10, tiny = 1e-3;

typedef struct {
    Stretch all[MOST_GROUPS];
    int count;
} Groups;

/* A dot product, and the sum of its terms' sizes. */
typedef struct {
    double sum, size;
} Product;

static Verdict verdict;
static Groups sources, sinks;
static double *values; /* the original's outputs */
static double patience;
static Product gradients[SCALINGS][MOST_GROUPS][MOST_GROUPS]; /* by source, then sink */

static const char wrong_remedy[] = "look at hand-written rules and directives, and give -tolerance for an "
                                   "iteration that stops early; otherwise please report it";

PRINTS(2) static void fail(const char *remedy, const char *format, ...)
{
    if (*verdict.cause)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(verdict.cause, sizeof verdict.cause, format, arguments);
    va_end(arguments);
    verdict.remedy = remedy;
}

/* True if it is a failure. */
static bool add_to_score(Score *score, double error, bool is_failure)
{
    score->error = isnan(score->error) || score->error > error ? score->error : error;
    score->has_failed |= is_failure;
    return is_failure;
}

static Name input_name(ptrdiff_t index)
{
    return adjoin_trial_name_of(&adjoin_trial_inputs, (Stretch){NULL, index, 1});
}

static Name output_name(ptrdiff_t index)
{
    return adjoin_trial_name_of(&adjoin_trial_outputs, (Stretch){NULL, index, 1});
}

static Groups groups_of(const Side *side, double affordable)
{
    Groups groups = {{{NULL, 0, side->count}}, 1};
    if (side->count <= MOST_SINGLE_REALS && (double)side->count <= affordable)
        for (groups.count = 0; groups.count < side->count; groups.count++)
            groups.all[groups.count] = (Stretch){NULL, groups.count, 1};
    else if (side->variable_count <= MOST_GROUPS && side->variable_count <= affordable)
        for (groups.count = 0; groups.count < side->variable_count; groups.count++)
            groups.all[groups.count] = side->variables[groups.count];
    return groups;
}

/* A lone real gets 1, so that a message can give its derivative. Others get from 0.5 to 1, of either sign. */
static double weight_of(const char *use, Stretch group, ptrdiff_t index)
{
    double random = adjoin_trial_random(use, index);
    return group.count == 1 ? 1 : random < 0.5 ? random - 1 : random;
}

static double seed_of(Stretch sink, ptrdiff_t index)
{
    return weight_of("seed of an adjoint", sink, index);
}

static double move_of(int scaling, Stretch source, ptrdiff_t index)
{
    double size = fabs(adjoin_trial_inputs.values[index]),
           weight = weight_of("seed of a tangent", source, index);
    return scaling == BY_UNIT ? fabs(weight) * fmax(size, 1) : weight * (size > 0 ? size : 1);
}

static Product weighed(Stretch sink, const double *outputs)
{
    Product product = {0, 0};
    for (ptrdiff_t i = sink.first; i < sink.first + sink.count; i++) {
        product.sum += seed_of(sink, i) * outputs[i];
        product.size += fabs(seed_of(sink, i) * outputs[i]);
    }
    return product;
}

/* ---- The values ---- */

/* The first that differs from the original's, or -1. */
static ptrdiff_t compare_values(Score *score, const double *others)
{
    ptrdiff_t first = -1;
    for (int k = 0; k < adjoin_trial_outputs.variable_count; k++) {
        Stretch variable = adjoin_trial_outputs.variables[k];
        /* A result that cancels keeps the rounding of its terms, which the inputs stand for. */
        double scale = 0, terms = 0;
        for (ptrdiff_t i = variable.first; i < variable.first + variable.count; i++)
            scale = fmax(scale, fabs(values[i]));
        for (ptrdiff_t i = 0; i < adjoin_trial_inputs.count; i++)
            terms = fmax(terms, fabs(adjoin_trial_inputs.values[i]));
        scale =
            fmax(scale, 100 * adjoin_trial_options.epsilon * fmin(terms, 1) / adjoin_trial_options.tolerance);
        for (ptrdiff_t i = variable.first; i < variable.first + variable.count; i++) {
            double error = others[i] == values[i] ? 0 : fabs(others[i] - values[i]) / scale;
            if (add_to_score(score, error, !(error <= adjoin_trial_options.tolerance)) && first < 0)
                first = i;
        }
    }
    return first;
}

static void run_original(void)
{
    double start = adjoin_seconds();
    const Result *result = adjoin_trial_run((Run){ADJOIN_CHECK_ORIGINAL, adjoin_trial_inputs.values});
    double seconds = adjoin_seconds() - start;
    patience = 1 + 20 * seconds;
    sources = groups_of(&adjoin_trial_inputs, seconds_to_spend / (RUNS_IN_DIRECTION * seconds));
    sinks = groups_of(&adjoin_trial_outputs, seconds_to_spend / (RUNS_IN_DIRECTION * seconds) * 4);
    if (!result->is_done) {
        fail(result->overrun
                 ? "correct that extent, in the head or with -set, or the integers that it depends on"
                 : "give it inputs that it accepts with -set, and what it needs with -setup",
             "the original %s", result->failure);
        return;
    }
    memcpy(values, result->values, sizeof(double) * (size_t)adjoin_trial_outputs.count);
    for (ptrdiff_t i = 0; i < adjoin_trial_outputs.count; i++)
        if (!isfinite(values[i]))
            fail("choose inputs in its domain, as with -set x=1:2, or make them with -setup",
                 "the original gives %s = %s at these inputs", output_name(i).text,
                 isnan(values[i]) ? "NaN" : "infinity");
    if (*verdict.cause)
        return;
    result = adjoin_trial_run((Run){ADJOIN_CHECK_ORIGINAL, adjoin_trial_inputs.values, .patience = patience});
    ptrdiff_t changed = result->is_done ? compare_values(&(Score){0}, result->values) : -1;
    if (changed >= 0)
        fail("fix the seed of its random numbers, and set all that it reads",
             "the original gives %s = %.10g in one run and %.10g in the next", output_name(changed).text,
             values[changed], result->values[changed]);
}

/* ---- The derivatives ---- */

/* NULL if it fails. */
static const Result *run_derivative(int task, const double *seeds)
{
    bool is_tangent = task == ADJOIN_CHECK_TANGENT;
    const char *mode = is_tangent ? "tangent" : "adjoint";
    const Result *result = adjoin_trial_run((Run){task, adjoin_trial_inputs.values, seeds});
    if (!result->is_done)
        fail(wrong_remedy, "the %s %s", mode, result->failure);
    for (ptrdiff_t i = 0;
         result->is_done && i < (is_tangent ? adjoin_trial_outputs : adjoin_trial_inputs).count; i++) {
        if (isfinite(result->derivatives[i]))
            continue;
        fail("if the function has no derivative at this point, choose another with -set",
             "the %s of %s is %s", mode, (is_tangent ? output_name : input_name)(i).text,
             isnan(result->derivatives[i]) ? "NaN" : "infinite");
        return NULL;
    }
    return result->is_done ? result : NULL;
}

static bool run_adjoint(int sink)
{
    Stretch group = sinks.all[sink];
    double *seeds = adjoin_trial_new_vector(adjoin_trial_outputs.count);
    for (ptrdiff_t i = group.first; i < group.first + group.count; i++)
        seeds[i] = seed_of(group, i);
    const Result *result = run_derivative(ADJOIN_CHECK_ADJOINT, seeds);
    free(seeds);
    for (int scaling = 0; result && scaling < SCALINGS; scaling++)
        for (int source = 0; source < sources.count; source++) {
            Stretch moved = sources.all[source];
            Product *product = &gradients[scaling][source][sink];
            *product = (Product){0, 0};
            for (ptrdiff_t i = moved.first; i < moved.first + moved.count; i++) {
                double term = result->derivatives[i] * move_of(scaling, moved, i);
                *product = (Product){product->sum + term, product->size + fabs(term)};
            }
        }
    return result;
}

/* Turns a derivative along a direction into one by the input, if that is a lone real. */
static double shown(int scaling, int source, double derivative)
{
    Stretch group = sources.all[source];
    return group.count == 1 ? derivative / move_of(scaling, group, group.first) : derivative;
}

static void compare_products(int scaling, int source, const double *slopes)
{
    for (int sink = 0; sink < sinks.count; sink++) {
        Product forward = weighed(sinks.all[sink], slopes), backward = gradients[scaling][source][sink];
        /* What cancels to nothing keeps the rounding of its neighbours. */
        double around = weighed(sinks.all[sink], values).size;
        for (int other = 0; other < sinks.count; other++)
            around = fmax(around, gradients[scaling][source][other].size);
        for (int other = 0; other < sources.count; other++)
            around = fmax(around, gradients[scaling][other][sink].size);
        double scale = fmax(fmax(forward.size, backward.size),
                            20 * adjoin_trial_options.epsilon * around / adjoin_trial_options.tolerance);
        double error = forward.sum == backward.sum ? 0 : fabs(forward.sum - backward.sum) / scale;
        if (add_to_score(&verdict.products, error, !(error <= adjoin_trial_options.tolerance)))
            fail(wrong_remedy, "the derivative of %s by %s is %.10g in the adjoint, but %.10g in the tangent",
                 adjoin_trial_name_of(&adjoin_trial_outputs, sinks.all[sink]).text,
                 adjoin_trial_name_of(&adjoin_trial_inputs, sources.all[source]).text,
                 shown(scaling, source, backward.sum), shown(scaling, source, forward.sum));
    }
}

static void weigh_sinks(const double *outputs, double *combined)
{
    for (int sink = 0; sink < sinks.count; sink++)
        combined[sink] = weighed(sinks.all[sink], outputs).sum;
}

/* Each of these gives the slopes, values and magnitudes of a claim; false if it cannot. */

static bool claim_by_adjoint(int scaling, int source, double *slopes, double *sums, double *magnitudes)
{
    weigh_sinks(values, sums);
    for (int sink = 0; sink < sinks.count; sink++) {
        slopes[sink] = gradients[scaling][source][sink].sum;
        magnitudes[sink] = weighed(sinks.all[sink], values).size;
    }
    return true;
}

static bool claim_by_tangent(const double *direction, double *slopes, double *outputs, double *magnitudes)
{
    const Result *result = run_derivative(ADJOIN_CHECK_TANGENT, direction);
    if (!result)
        return false;
    ptrdiff_t wrong = compare_values(&verdict.values, result->values);
    if (wrong >= 0)
        fail(wrong_remedy, "the value of %s is %.10g in the tangent, but %.10g in the original",
             output_name(wrong).text, result->values[wrong], values[wrong]);
    for (ptrdiff_t i = 0; i < adjoin_trial_outputs.count; i++) {
        slopes[i] = result->derivatives[i];
        outputs[i] = values[i];
        magnitudes[i] = fabs(values[i]);
    }
    return true;
}

/* Fills in the judgements that are unresolved; true if some still are. */
static bool compare_along(int scaling, int source, Judgement *judgements, ptrdiff_t count)
{
    bool has_tangent = adjoin_trial_options.how & ADJOIN_CHECK_TANGENT, is_open = false;
    Stretch group = sources.all[source];
    double *direction = adjoin_trial_new_vector(adjoin_trial_inputs.count),
           *slopes = adjoin_trial_new_vector(3 * count);
    Judgement *found = adjoin_zeros((size_t)count, sizeof *found);
    for (ptrdiff_t i = group.first; i < group.first + group.count; i++)
        direction[i] = move_of(scaling, group, i);
    bool has_claim = has_tangent
                         ? claim_by_tangent(direction, slopes, slopes + count, slopes + 2 * count)
                         : claim_by_adjoint(scaling, source, slopes, slopes + count, slopes + 2 * count);
    if (has_claim)
        adjoin_trial_judge(&(Claim){direction, count, slopes, has_tangent ? NULL : weigh_sinks,
                                    slopes + count, slopes + 2 * count, patience},
                           found);
    for (ptrdiff_t i = 0; has_claim && i < count; i++) {
        if (judgements[i].kind != IS_UNRESOLVED)
            continue;
        judgements[i] = found[i];
        is_open |= found[i].kind == IS_UNRESOLVED;
        if ((found[i].kind == AGREES || found[i].kind == DISAGREES) &&
            add_to_score(&verdict.differences, found[i].error, found[i].kind == DISAGREES))
            fail(wrong_remedy, "the derivative of %s by %s is %.10g in the %s, but %.10g by differences",
                 (has_tangent ? output_name(i) : adjoin_trial_name_of(&adjoin_trial_outputs, sinks.all[i]))
                     .text,
                 adjoin_trial_name_of(&adjoin_trial_inputs, group).text, shown(scaling, source, slopes[i]),
                 has_tangent ? "tangent" : "adjoint", shown(scaling, source, found[i].slope));
    }
    if (has_claim && has_tangent && adjoin_trial_options.how & ADJOIN_CHECK_ADJOINT)
        compare_products(scaling, source, slopes);
    verdict.has_stopped |= !has_claim;
    free(found);
    free(slopes);
    free(direction);
    return is_open;
}

static bool has_tiny_input(Stretch group)
{
    for (ptrdiff_t i = group.first; i < group.first + group.count; i++)
        if (adjoin_trial_inputs.values[i] != 0 && fabs(adjoin_trial_inputs.values[i]) < tiny)
            return true;
    return false;
}

static void compare_source(int source)
{
    ptrdiff_t count =
        adjoin_trial_options.how & ADJOIN_CHECK_TANGENT ? adjoin_trial_outputs.count : sinks.count;
    Judgement *judgements = adjoin_zeros((size_t)count, sizeof *judgements);
    for (ptrdiff_t i = 0; i < count; i++)
        judgements[i].kind = IS_UNRESOLVED;
    bool is_open = compare_along(BY_SIZE, source, judgements, count);
    /* What a tiny move leaves unchanged need not have a zero derivative. */
    for (ptrdiff_t i = has_tiny_input(sources.all[source]) ? 0 : count; i < count; i++) {
        is_open |= judgements[i].kind == IS_ZERO;
        judgements[i].kind = judgements[i].kind == IS_ZERO ? IS_UNRESOLVED : judgements[i].kind;
    }
    if (is_open)
        compare_along(BY_UNIT, source, judgements, count);
    for (ptrdiff_t i = 0; i < count; i++) {
        verdict.confirmed += judgements[i].kind == AGREES;
        verdict.unresolved += judgements[i].kind == IS_UNRESOLVED;
    }
    free(judgements);
}

Verdict adjoin_trial_compare(void)
{
    verdict = (Verdict){0};
    values = values ? values : adjoin_trial_new_vector(adjoin_trial_outputs.count);
    run_original();
    verdict.has_stopped = verdict.is_of_original = *verdict.cause;
    for (int sink = 0; adjoin_trial_options.how & ADJOIN_CHECK_ADJOINT && sink < sinks.count; sink++)
        verdict.has_stopped = verdict.has_stopped || !run_adjoint(sink);
    for (int source = 0; !verdict.has_stopped && source < sources.count; source++)
        compare_source(source);
    return verdict;
}
