#include "analysis/coverage.h"

#include "analysis/memory.h"

/* Inside a loop, its number of trips is positive. */
static bool least_in_loops(const Expr *factor, const void *loops, long long *least)
{
    bool is_known = false;
    FOR_EACH (Stmt, loop, loops) {
        long long excess = 0;
        if (!polynomial_is_constant(
                polynomial_difference(list_of(SCRATCH(Term, 1, 1, {factor})), polynomial_of_trips(loop)),
                &excess))
            continue;
        *least = is_known ? MAX(*least, excess + 1) : excess + 1;
        is_known = true;
    }
    return is_known;
}

static Polynomial *at_trip(const Polynomial *slope, const Polynomial *rest, const Polynomial *counter)
{
    const Polynomial *product = polynomial_product(slope, counter);
    return product ? polynomial_sum(rest, product) : NULL;
}

Polynomial *extreme_over(const Polynomial *polynomial, const List *loops, int depth, bool is_greatest)
{
    Polynomial *extreme = (Polynomial *)polynomial;
    for (int i = list_length(loops) - 1; extreme && i >= depth; i--) {
        const Stmt *loop = list_at(loops, i);
        Polynomial *slope = NULL;
        Polynomial *rest = NULL;
        if (!polynomial_split(extreme, loop->var, &slope, &rest))
            return NULL;
        if (!list_length(slope))
            continue;
        bool rises = polynomial_is_nonnegative(slope, least_in_loops, loops);
        if (!rises &&
            !polynomial_is_nonnegative(polynomial_difference(list_new(), slope), least_in_loops, loops))
            return NULL;
        extreme =
            at_trip(slope, rest,
                    rises == is_greatest ? polynomial_sum(polynomial_of(loop->limit), polynomial_constant(-1))
                                         : polynomial_of(loop->value));
    }
    return extreme;
}

static bool is_same_counter(const Expr *node, const void *found)
{
    const Expr **counter = (const Expr **)found;
    bool is_same = node->kind == EXPR_VAR && node->var == (*counter)->var;
    *counter = is_same ? node : *counter;
    return is_same;
}

/* Only a use of the counter has its label. */
Polynomial *counter_polynomial(const Stmt *loop)
{
    const Expr *counter = expr_var(loop->var);
    FOR_EACH_STMT (stmt, loop->body)
        if (expr_any(stmt->target, is_same_counter, (const void *)&counter) ||
            expr_any(stmt->value, is_same_counter, (const void *)&counter) ||
            expr_any(stmt->limit, is_same_counter, (const void *)&counter))
            return list_of(SCRATCH(Term, 1, 1, {counter}));
    return list_of(SCRATCH(Term, 1, 1, {counter}));
}

bool is_nonnegative_in(const Polynomial *polynomial, const List *loops)
{
    const Polynomial *least = extreme_over(polynomial, loops, 0, false);
    return least && polynomial_is_nonnegative(least, least_in_loops, loops);
}

static bool is_in_set(const Expr *node, const void *variables)
{
    return node->kind == EXPR_VAR && map_has((Map *)variables, node->var);
}

bool is_fixed_in(const Polynomial *polynomial, const Stmt *loop)
{
    return !polynomial_is_unsteady(polynomial) &&
           !polynomial_any(polynomial, is_in_set, loop_scope(loop, NULL).changing);
}

static bool moves_only_with(const Stmt *loop, const Expr *a, const Expr *b)
{
    Polynomial *slope = NULL;
    Polynomial *rest = NULL;
    long long step = 0;
    return polynomial_equal(polynomial_of(a), polynomial_of(b)) &&
           polynomial_split(polynomial_of(a), loop->var, &slope, &rest) &&
           polynomial_is_constant(slope, &step) && step && is_fixed_in(rest, loop);
}

bool share_a_dimension(const Stmt *loop, const Expr *a, const Expr *b)
{
    if (expr_is_op(a, OP_SUBSCRIPTS) && expr_is_op(b, OP_SUBSCRIPTS)) {
        for (int i = 0; i < a->count; i++)
            if (moves_only_with(loop, a->operands[i], b->operands[i]))
                return true;
        return false;
    }
    if (expr_is_op(a, OP_OFFSET) && expr_is_op(b, OP_OFFSET) &&
        expr_identical(a->operands[1], b->operands[1]))
        return moves_only_with(loop, a->operands[0], b->operands[0]) ||
               share_a_dimension(loop, a->operands[2], b->operands[2]);
    return moves_only_with(loop, a, b);
}

static bool names_here(const Stmt *stmt, const NamedArray *array)
{
    bool is_named = expr_any(stmt->target, is_in_set, array->names) ||
                    expr_any(stmt->value, is_in_set, array->names) ||
                    expr_any(stmt->limit, is_in_set, array->names);
    FOR_EACH (Expr, argument, stmt->arguments)
        is_named |= expr_any(argument, is_in_set, array->names);
    return is_named;
}

bool stmt_names_array(const Stmt *stmt, const NamedArray *array)
{
    for (int part = 0; part < 2; part++)
        FOR_EACH (Stmt, inner, part ? stmt->other : stmt->body)
            if (stmt_names_array(inner, array))
                return true;
    return names_here(stmt, array);
}

static bool is_in_array(const NamedArray *array, const Expr *place)
{
    if (place->kind == EXPR_VAR)
        return !type_is_pointer(place->type) && is_in_set(place, array->names);
    const Expr *root = place;
    while (root->count)
        root = root->operands[0];
    return is_in_set(root, array->names);
}

/* NULL if it is not known where in the array the place is. */
static Interval *interval_of(const NamedArray *array, const Expr *place)
{
    Polynomial *offset = NULL;
    const Expr *base = place_base(place, &offset);
    if (base->kind != EXPR_VAR || base->var != array->origin || !type_bytes(place->type) ||
        polynomial_is_unsteady(offset))
        return NULL;
    return SCRATCH(Interval, offset, polynomial_sum(offset, polynomial_constant(type_bytes(place->type))));
}

/* Joins it to the intervals that it follows or precedes. */
static void add_interval(List *intervals, Interval interval)
{
    FOR_EACH (Interval, other, intervals) {
        bool follows = polynomial_equal(other->limit, interval.first);
        bool is_same =
            polynomial_equal(other->first, interval.first) && polynomial_equal(other->limit, interval.limit);
        if (!follows && !is_same && !polynomial_equal(interval.limit, other->first))
            continue;
        list_remove_at(intervals, other_index);
        add_interval(intervals, is_same   ? interval
                                : follows ? (Interval){other->first, interval.limit}
                                          : (Interval){interval.first, other->limit});
        return;
    }
    list_add(intervals, scratch_copy(&interval, sizeof interval));
}

static bool least_of_size(const Expr *factor, const void *unused, long long *least)
{
    (void)factor;
    (void)unused;
    *least = 0;
    return true;
}

/* Two loops of `n - 2` trips may both be empty while the product of their counts is positive. Two plain sizes
 * are taken never to be negative together. */
static bool may_both_be_negative(const Polynomial *a, const Polynomial *b)
{
    return !polynomial_is_nonnegative(a, least_of_size, NULL) &&
           !polynomial_is_nonnegative(b, least_of_size, NULL);
}

/* What the trips from `first` up to `limit` cover, if each trip's interval starts where its neighbour's ends.
 */
static Interval *swept(const Interval *trip, const Stmt *loop, const Polynomial *first,
                       const Polynomial *limit)
{
    Polynomial *slope = NULL;
    Polynomial *rest = NULL;
    if (!polynomial_split(trip->first, loop->var, &slope, &rest) || !is_fixed_in(slope, loop) ||
        !is_fixed_in(rest, loop) ||
        !polynomial_equal(slope, polynomial_difference(trip->limit, trip->first)) ||
        polynomial_is_unsteady(polynomial_of_trips(loop)) ||
        may_both_be_negative(slope, polynomial_of_trips(loop)))
        return NULL;
    Interval *whole = SCRATCH(Interval, at_trip(slope, rest, first), at_trip(slope, rest, limit));
    return whole->first && whole->limit ? whole : NULL;
}

static List *surely_written(const NamedArray *array, const Block *block);

static void add_written(const NamedArray *array, const Stmt *stmt, List *intervals)
{
    if (stmt->kind == STMT_ASSIGN && is_in_array(array, stmt->target) && interval_of(array, stmt->target))
        add_interval(intervals, *interval_of(array, stmt->target));
    if ((stmt->kind != STMT_FOR && stmt->kind != STMT_IF) || !stmt_names_array(stmt, array) ||
        stmt_is_cut_short(stmt))
        return;
    const List *inside = surely_written(array, stmt->body);
    const List *otherwise = surely_written(array, stmt->other);
    FOR_EACH (Interval, part, inside) {
        const Interval *whole =
            stmt->kind == STMT_FOR ? swept(part, stmt, polynomial_of(stmt->value), polynomial_of(stmt->limit))
                                   : NULL;
        FOR_EACH (Interval, other, otherwise)
            if (polynomial_equal(part->first, other->first) && polynomial_equal(part->limit, other->limit))
                whole = part;
        if (whole)
            add_interval(intervals, *whole);
    }
}

static List *surely_written(const NamedArray *array, const Block *block)
{
    List *intervals = list_new();
    FOR_EACH (Stmt, stmt, block)
        add_written(array, stmt, intervals);
    return intervals;
}

typedef struct {
    const NamedArray *array;
    List *loops;
    List *written; /* of Interval */
    bool is_exposed;
} Reading;

static bool is_whole(const Reading *reading)
{
    FOR_EACH (Interval, interval, reading->written)
        if (!list_length(interval->first) && polynomial_equal(interval->limit, reading->array->bytes))
            return !polynomial_is_unsteady(reading->array->bytes);
    return false;
}

static void check_read(Expr **slot, void *context)
{
    Reading *reading = context;
    if (!is_in_array(reading->array, *slot))
        return;
    const Interval *read = interval_of(reading->array, *slot);
    FOR_EACH (Interval, written, read ? reading->written : NULL)
        if (is_nonnegative_in(polynomial_difference(read->first, written->first), reading->loops) &&
            is_nonnegative_in(polynomial_difference(written->limit, read->limit), reading->loops))
            return;
    reading->is_exposed = true;
}

/* What a trip can count on from the trips before it. */
static void add_earlier_trips(const Reading *reading, const Stmt *loop)
{
    const Polynomial *counter = counter_polynomial(loop);
    const List *each = stmt_is_cut_short(loop) ? NULL : surely_written(reading->array, loop->body);
    FOR_EACH (Interval, part, each) {
        const Interval *done = loop->is_reversed
                                   ? swept(part, loop, polynomial_sum(counter, polynomial_constant(1)),
                                           polynomial_of(loop->limit))
                                   : swept(part, loop, polynomial_of(loop->value), counter);
        if (done)
            add_interval(reading->written, *done);
    }
}

static void read_statements(Reading *reading, const Block *block, int first, int limit)
{
    for (int i = first; i < limit && !reading->is_exposed && !is_whole(reading); i++) {
        Stmt *stmt = list_at(block, i);
        if (!stmt_names_array(stmt, reading->array))
            continue;
        stmt_walk_reads(stmt, check_read, reading);
        reading->is_exposed |= stmt->kind == STMT_CALL;
        for (int part = 0; part < 2 && stmt->body; part++) {
            Reading inner = {reading->array, list_copy(reading->loops), list_copy(reading->written)};
            if (stmt->kind == STMT_FOR && !part) {
                list_add(inner.loops, stmt);
                add_earlier_trips(&inner, stmt);
            }
            const Block *body = part ? stmt->other : stmt->body;
            read_statements(&inner, body, 0, list_length(body));
            reading->is_exposed |= inner.is_exposed;
        }
        add_written(reading->array, stmt, reading->written);
    }
}

bool writes_before_reading(const NamedArray *array, const Block *block, int first, int limit)
{
    Reading reading = {array, list_new(), list_new()};
    read_statements(&reading, block, first, limit);
    return !reading.is_exposed;
}

typedef struct {
    const NamedArray *array;
    List *loops;
    List *earlier; /* of Interval: what the stores so far may have written */
    List *firsts;
    bool is_lost; /* track of what has been written */
} Storing;

/* Whether no two trips of the loops around it store to one element. */
static bool is_one_to_one(const Interval *element, const List *loops)
{
    const Interval *covered = element;
    FOR_EACH_REVERSED (Stmt, loop, loops)
        covered =
            covered ? swept(covered, loop, polynomial_of(loop->value), polynomial_of(loop->limit)) : NULL;
    return covered != NULL;
}

static void note_store(Storing *storing, Stmt *store, bool is_alone)
{
    const Interval *element = interval_of(storing->array, store->target);
    if (!element) {
        storing->is_lost = true;
        return;
    }
    bool is_first = is_alone && is_one_to_one(element, storing->loops);
    FOR_EACH (Interval, earlier, is_first ? storing->earlier : NULL)
        is_first &=
            is_nonnegative_in(polynomial_difference(element->first, earlier->limit), storing->loops) ||
            is_nonnegative_in(polynomial_difference(earlier->first, element->limit), storing->loops);
    Interval *bound = is_first ? SCRATCH(Interval, extreme_over(element->first, storing->loops, 0, false),
                                         extreme_over(element->limit, storing->loops, 0, true))
                               : NULL;
    if (is_first)
        list_add(storing->firsts, store);
    if (bound && bound->first && bound->limit)
        list_add(storing->earlier, bound);
    else
        storing->is_lost = true;
}

static void find_first_stores(Storing *storing, Stmt *stmt, bool is_alone)
{
    if (storing->is_lost || !stmt_names_array(stmt, storing->array))
        return;
    storing->is_lost = stmt->kind == STMT_CALL || stmt->kind == STMT_LOOP;
    if (stmt->kind == STMT_ASSIGN && is_in_array(storing->array, stmt->target))
        note_store(storing, stmt, is_alone);
    if (stmt->kind == STMT_FOR)
        list_add(storing->loops, stmt);
    for (int part = 0; part < 2; part++)
        FOR_EACH (Stmt, inner, part ? stmt->other : stmt->body)
            find_first_stores(storing, inner, is_alone);
    if (stmt->kind == STMT_FOR)
        list_remove(storing->loops, stmt);
}

List *first_stores(const NamedArray *array, const Block *block, int first, int limit)
{
    Storing storing = {array, list_new(), list_new(), list_new()};
    for (int i = first; i < limit; i++) {
        /* In a loop, a store further down may come earlier. */
        int stores = 0;
        FOR_EACH_STMT (stmt, list_of(list_at(block, i)))
            stores += stmt->kind == STMT_CALL ? names_here(stmt, array)
                                              : stmt->target && is_in_array(array, stmt->target);
        find_first_stores(&storing, list_at(block, i), stores == 1);
    }
    return storing.firsts;
}
