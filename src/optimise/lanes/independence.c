/* Trips may run together if they share nothing but what they read, and sums that they only add to. */
#include "ir/arrays.h"
#include "optimise/accesses.h"
#include "optimise/lanes/nest.h"

enum { MOST_PAIRS = 20000 };

typedef struct {
    const Expr *place;
    const List *loops; /* around it, from the nest's own inwards */
    bool is_write, is_increment;
} Touch;

typedef struct {
    Nest *nest;
    const List *loops;
    List *touches;
    Expr **skipped;
} Survey;

static bool is_private(const Nest *nest, const Expr *place)
{
    return is_own_place(nest, place) ||
           (place_variable(place) && map_has(nest->inner, place_variable(place)));
}

static void note_read(Expr **slot, void *context)
{
    const Survey *survey = context;
    const Expr *place = *slot;
    if (slot == survey->skipped || is_private(survey->nest, place))
        return;
    if (!place->value)
        list_add(survey->touches, SCRATCH(Touch, place, survey->loops));
    else if (map_has(survey->nest->varying, place->var))
        note_obstacle(survey->nest, arena_format("'%s' is carried from trip to trip", place->var->name));
}

static void survey_block(Survey survey, const Block *block)
{
    FOR_EACH (Stmt, stmt, block) {
        bool is_store = stmt->kind == STMT_ASSIGN && !is_private(survey.nest, stmt->target);
        survey.skipped = is_store && (may_be_approximate(stmt) || type_is_integral(stmt->target->type))
                             ? incremented_operand(stmt)
                             : NULL;
        stmt_walk_reads(stmt, note_read, &survey);
        if (is_store && !stmt->target->value)
            list_add(survey.touches,
                     SCRATCH(Touch, stmt->target, survey.loops, true, survey.skipped != NULL));
        else if (is_store && !survey.skipped)
            note_obstacle(survey.nest,
                          arena_format("'%s' is carried from trip to trip", stmt->target->var->name));
        Survey inside = survey;
        if (stmt->kind == STMT_FOR) {
            List *loops = list_copy(survey.loops);
            list_add(loops, stmt);
            inside.loops = loops;
        }
        survey_block(inside, stmt->body);
        survey_block(inside, stmt->other);
    }
}

/* Whether `a`, in one trip, ends before `b` starts in the next. */
static bool ends_before_next(const Touch *a, const Polynomial *in_a, const Touch *b, const Polynomial *in_b,
                             const Polynomial *slope)
{
    const Stmt *loop = list_at(a->loops, 0);
    const Polynomial *last = extreme_over(in_a, a->loops, 1, true);
    const Polynomial *first = extreme_over(in_b, b->loops, 1, false);
    if (!last || !first || !is_fixed_in(last, loop) || !is_fixed_in(first, loop))
        return false;
    List *entered = list_copy(a->loops);
    list_add_all(entered, b->loops);
    const Polynomial *end = polynomial_sum(last, polynomial_constant(type_bytes(a->place->type)));
    return is_nonnegative_in(slope, entered) &&
           is_nonnegative_in(polynomial_difference(polynomial_sum(first, slope), end), entered);
}

/* What is left of an offset without the whole rows that inner loops move by; NULL if they move otherwise. */
static const Polynomial *within_row(const Touch *touch, const Polynomial *offset, const Polynomial *row)
{
    long long rows = 0;
    for (int i = 1; i < list_length(touch->loops); i++) {
        Polynomial *slope = NULL;
        Polynomial *rest = NULL;
        if (!polynomial_split(offset, ((const Stmt *)list_at(touch->loops, i))->var, &slope, &rest) ||
            (list_length(slope) && !polynomial_is_multiple(slope, row, &rows)))
            return NULL;
        offset = rest;
    }
    return is_fixed_in(offset, list_at(touch->loops, 0)) ? offset : NULL;
}

/* The trips are the columns of a matrix whose rows are as long as the loop. */
static bool are_in_own_columns(const Touch *a, const Polynomial *in_a, const Touch *b, const Polynomial *in_b,
                               const Polynomial *slope)
{
    const Stmt *loop = list_at(a->loops, 0);
    const Polynomial *row = polynomial_product(slope, polynomial_of_trips(loop));
    long long rows = 0;
    if (!row || !polynomial_equal(slope, polynomial_constant(type_bytes(a->place->type))) ||
        !is_fixed_in(row, loop))
        return false;
    in_a = within_row(a, in_a, row);
    in_b = within_row(b, in_b, row);
    return in_a && in_b &&
           (polynomial_equal(in_a, in_b) ||
            polynomial_is_multiple(polynomial_difference(in_a, in_b), row, &rows));
}

static bool stay_in_own_trips(const LoopScope *scope, const Touch *a, const Touch *b)
{
    const Stmt *loop = scope->loop;
    Polynomial *offsets[2] = {NULL};
    Polynomial *slopes[2] = {NULL};
    const Expr *base = place_base(a->place, &offsets[0]);
    if (!expr_identical(base, place_base(b->place, &offsets[1])) ||
        !type_same(a->place->type, b->place->type) ||
        (type_is_pointer(base->type) && !is_loop_invariant(scope, base)))
        return false;
    if (a->place->kind == EXPR_ELEMENT && b->place->kind == EXPR_ELEMENT &&
        expr_identical(a->place->operands[0], base) && expr_identical(b->place->operands[0], base) &&
        share_a_dimension(loop, a->place->operands[1], b->place->operands[1]))
        return true;
    for (int i = 0; i < 2; i++)
        if (!polynomial_split(offsets[i], loop->var, &slopes[i], &offsets[i]))
            return false;
    if (!list_length(slopes[0]) || !polynomial_equal(slopes[0], slopes[1]) || !is_fixed_in(slopes[0], loop))
        return false;
    return (ends_before_next(a, offsets[0], b, offsets[1], slopes[0]) &&
            ends_before_next(b, offsets[1], a, offsets[0], slopes[0])) ||
           are_in_own_columns(a, offsets[0], b, offsets[1], slopes[0]);
}

void check_independence(Nest *nest, const Stmt *loop)
{
    Survey survey = {nest, list_of((void *)loop), list_new()};
    survey_block(survey, loop->body);
    LoopScope scope = loop_scope(loop, stmt_writes(nest->analysis, loop));
    int pairs = 0;
    FOR_EACH (Touch, write, survey.touches)
        FOR_EACH (Touch, other, write->is_write && !nest->obstacle ? survey.touches : NULL) {
            if ((write->is_increment && other->is_increment) || !places_may_meet(write->place, other->place))
                continue;
            if (++pairs > MOST_PAIRS || !stay_in_own_trips(&scope, write, other))
                note_obstacle(nest, meeting_text(write->place, other->place));
        }
}
