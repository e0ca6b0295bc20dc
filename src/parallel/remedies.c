/* Chooses how to keep the trips of a loop from colliding.
 *
 * A directive vouches for the source's accesses, and so for all that mirror its writes. What mirrors its
 * reads is an increment, and those of different trips may meet. They can be made in any order.
 */
#include "parallel/trips.h"

#include "analysis/values.h"
#include "diff/shadows.h"
#include "optimise/accesses.h"

static bool are_rivals(const Use *a, const Use *b)
{
    return a->is_suspect && b->is_suspect && (a->kind != USE_READS || b->kind != USE_READS) &&
           places_may_meet(a->place, b->place);
}

static bool is_number(const Use *use)
{
    return use->place->type->kind == TYPE_REAL && use->place->type->bytes <= type_double.bytes;
}

static bool share_base(const Use *a, const Use *b)
{
    return a->form && b->form && expr_identical(a->form->base, b->form->base);
}

/* Every rival is the same element, and each trip has another. */
static bool is_apart(const Trips *trips, const Use *use)
{
    long long step = 0;
    if (!use->form || list_length(use->form->slopes) || !polynomial_is_constant(use->form->step, &step) ||
        !step)
        return false;
    FOR_EACH (Use, other, trips->uses)
        if (are_rivals(use, other) &&
            !(share_base(use, other) && polynomial_equal(use->form->index, other->form->index)))
            return false;
    return true;
}

static bool has_only_increments(const Trips *trips, const Use *use)
{
    FOR_EACH (Use, other, trips->uses)
        if (are_rivals(use, other) && other->kind != USE_ADDS)
            return false;
    return use->kind == USE_ADDS;
}

/* Whether the trip can do without seeing the increment. */
static bool can_wait(const Trips *trips, const Use *use)
{
    bool is_later = false;
    FOR_EACH (Use, other, trips->uses) {
        is_later |= other == use;
        bool may_follow =
            is_later || (use->nest && other->nest == use->nest) || (!use->loops && !other->loops);
        if (other->kind != USE_ADDS && may_follow && places_may_meet(use->place, other->place))
            return false;
    }
    /* A checkpoint's guard must see the element itself. */
    FOR_EACH_CELL (cell, is_shadow(use->place) ? NULL : use->place->cells)
        if (cell->is_guarded)
            return false;
    return is_number(use) && use->may_defer && !cells_may_overlap(use->place->cells, trips->written);
}

/* The runtime can compare it with its rivals, and may find them apart. */
static bool is_stream(const Trips *trips, const Use *use)
{
    if (!use->form || trips->request->directions.stride)
        return false;
    FOR_EACH (Use, other, trips->uses) {
        if (!are_rivals(use, other) || !other->form)
            continue;
        if (share_base(use, other)
                ? use->kind == USE_ADDS && !polynomial_equal(use->form->step, other->form->step)
                : use->form->has_gaps || other->form->has_gaps)
            return false;
    }
    return use->kind == USE_READS || list_length(use->form->step);
}

static bool can_be_atomic(const Use *use)
{
    bool is_integer = use->place->type->kind == TYPE_INTEGER &&
                      !(use->place->kind == EXPR_FIELD && use->place->field->bits);
    return use->may_change && (is_number(use) || is_integer);
}

static Remedy remedy_for(Trips *trips, const Use *use)
{
    bool has_rival = false, is_multi = trips->request->directions.stride;
    FOR_EACH (Use, other, trips->uses)
        has_rival |= are_rivals(use, other);
    if (!has_rival || is_apart(trips, use))
        return REMEDY_NONE;
    if (is_stream(trips, use))
        return REMEDY_COLOURS;
    if (has_only_increments(trips, use) && can_be_atomic(use)) {
        bool has_range = use->form && !use->form->has_gaps && !list_length(use->form->step) && !is_multi;
        return !can_wait(trips, use) ? REMEDY_ATOMIC : has_range ? REMEDY_BLOCK : REMEDY_DEFERRED;
    }
    OBSTRUCT(trips, "one trip may write an element of '%s' that another uses", place_name(use->place));
    return REMEDY_NONE;
}

/* An atomic increment is no use beside a plain one. */
static bool spread_atomics(Trips *trips)
{
    bool has_spread = false;
    FOR_EACH (Use, use, trips->uses)
        FOR_EACH (Use, other, use->remedy == REMEDY_ATOMIC ? trips->uses : NULL) {
            if (other->remedy != REMEDY_COLOURS || !are_rivals(use, other))
                continue;
            if (!can_be_atomic(other) || !has_only_increments(trips, other))
                OBSTRUCT(trips, "several trips may write one element of '%s'", place_name(other->place));
            other->remedy = REMEDY_ATOMIC;
            has_spread = true;
        }
    return has_spread;
}

void choose_remedies(Trips *trips)
{
    FOR_EACH (Use, use, trips->uses)
        use->form = use->is_suspect ? form_of(trips, use) : NULL;
    FOR_EACH (Use, use, trips->uses)
        use->remedy = use->is_suspect && !trips->obstacle ? remedy_for(trips, use) : REMEDY_NONE;
    while (spread_atomics(trips))
        continue;
    FOR_EACH (Use, use, trips->uses)
        trips->is_coloured |= use->remedy == REMEDY_COLOURS;
    if (list_length(trips->guards) && !guarding_loop(trips))
        OBSTRUCT(trips, "it zeroes the derivatives of a workspace as it meets them");
}
