#include "analysis/dependence.h"

#include "analysis/coverage.h"
#include "analysis/inequalities.h"
#include "ir/arrays.h"

enum { LARGEST_COEFFICIENT = 1 << 12 };

typedef enum { SIDE_LOAD, SIDE_STORE, SIDE_BOTH } Side;

/* A product of factors, on the side whose trips give it its value. */
typedef struct {
    Polynomial *monomial;
    Side side;
} Unknown;

typedef struct {
    const Expr *places[2];
    List *loops[2];      /* around each, outermost first */
    List *subscripts[2]; /* of Polynomial, one for each dimension */
    List *unknowns;
    System bounds;
} Question;

/* False if loops in a caller come into it. */
static bool find_loops(const StmtFacts *facts, const Period *trip, List *loops)
{
    const Period *outer = facts->own.outer;
    for (const Stmt *above = facts->parent; above && outer != trip; above = above->facts->parent) {
        if (stmt_is_loop(above)) {
            list_insert(loops, 0, above);
            outer = above->facts->own.outer;
        }
    }
    return facts->own.latest && outer == trip;
}

static int unknown_for(const Question *question, Polynomial *monomial, Side side)
{
    bool is_fixed = !polynomial_is_unsteady(monomial);
    for (int i = 0; i < 2; i++)
        is_fixed = is_fixed && (!list_length(question->loops[i]) ||
                                is_fixed_in(monomial, list_at(question->loops[i], 0)));
    FOR_EACH (Unknown, unknown, polynomial_is_unsteady(monomial) ? NULL : question->unknowns)
        if (unknown->side == (is_fixed ? SIDE_BOTH : side) && polynomial_equal(unknown->monomial, monomial))
            return unknown_index;
    list_add(question->unknowns, SCRATCH(Unknown, monomial, is_fixed ? SIDE_BOTH : side));
    return list_length(question->unknowns) - 1;
}

/* Adds `scale` times a polynomial; false if it does not fit. */
static bool add_terms(const Question *question, Inequality *inequality, const Polynomial *polynomial,
                      Side side, int scale)
{
    FOR_EACH (Term, term, polynomial) {
        Term *unit = scratch_copy(term, sizeof *term);
        unit->coefficient = 1;
        int unknown = term->count ? unknown_for(question, list_of(unit), side) : 0;
        if (unknown >= MOST_UNKNOWNS || ABS(term->coefficient) > LARGEST_COEFFICIENT)
            return false;
        *(term->count ? &inequality->terms[unknown] : &inequality->constant) +=
            scale * (int)term->coefficient;
    }
    return true;
}

/* `a >= b + gap`. */
static void require(const Question *question, System *system, const Polynomial *a, Side side_of_a,
                    const Polynomial *b, Side side_of_b, int gap)
{
    Inequality inequality = {.constant = -gap};
    if (add_terms(question, &inequality, a, side_of_a, 1) &&
        add_terms(question, &inequality, b, side_of_b, -1))
        system_add(system, inequality);
}

static void require_bounds(Question *question, Side side)
{
    FOR_EACH (Stmt, loop, question->loops[side]) {
        if (loop->kind != STMT_FOR)
            continue;
        const Polynomial *counter = counter_polynomial(loop);
        require(question, &question->bounds, counter, side, polynomial_of(loop->value), side, 0);
        require(question, &question->bounds, polynomial_of(loop->limit), side, counter, side, 1);
    }
}

static bool is_always(const Question *question, const Polynomial *a, const Polynomial *b, int gap, Side side)
{
    System system = question->bounds;
    require(question, &system, b, side, a, side, 1 - gap);
    return system_is_contradictory(&system);
}

/* A factor that multiplies something which the loops change, as the length of a row does. */
static const Expr *row_length(const Question *question, const Polynomial *offset, Side side)
{
    const Stmt *outermost = list_at(question->loops[side], 0);
    FOR_EACH (Term, term, outermost ? offset : NULL)
        for (int i = 0; term->count > 1 && i < term->count; i++)
            if (is_fixed_in(polynomial_of(term->factors[i]), outermost))
                return term->factors[i];
    return NULL;
}

/* Splits `row * length + column`, where the column is sure to be within the row. */
static bool split_flat(const Question *question, Polynomial **flat)
{
    const Expr *length = row_length(question, flat[0], SIDE_LOAD);
    length = length ? length : row_length(question, flat[1], SIDE_STORE);
    for (Side side = SIDE_LOAD; side <= SIDE_STORE; side++) {
        Polynomial *column = flat[side];
        if (length)
            flat[side] = polynomial_quotient(flat[side], length, &column);
        if (length && !(is_always(question, column, list_new(), 0, side) &&
                        is_always(question, polynomial_of(length), column, 1, side)))
            return false;
        list_add(question->subscripts[side], column);
    }
    return !length || split_flat(question, flat);
}

static bool split_dimensions(const Question *question, const Expr *a, const Expr *b)
{
    if (expr_is_op(a, OP_SUBSCRIPTS)) {
        for (int i = 0; i < a->count; i++) {
            list_add(question->subscripts[0], polynomial_of(a->operands[i]));
            list_add(question->subscripts[1], polynomial_of(b->operands[i]));
        }
        return true;
    }
    if (!expr_is_op(a, OP_OFFSET) || !expr_is_op(b, OP_OFFSET) ||
        !expr_identical(a->operands[1], b->operands[1]))
        return split_flat(question, (Polynomial *[]){polynomial_of(a), polynomial_of(b)});
    list_add(question->subscripts[0], polynomial_of(a->operands[0]));
    list_add(question->subscripts[1], polynomial_of(b->operands[0]));
    return split_dimensions(question, a->operands[2], b->operands[2]);
}

static bool is_one_array(const Question *question, const Expr *a, const Expr *b)
{
    if (!expr_identical(a, b))
        return false;
    for (int i = 0; i < 2; i++) {
        const Stmt *outermost = list_at(question->loops[i], 0);
        const Polynomial *name = list_of(SCRATCH(Term, 1, 1, {a}));
        if (polynomial_is_unsteady(name) || (outermost && !is_fixed_in(name, outermost)))
            return false;
    }
    return true;
}

/* Both are elements of one array, or of arrays within one. */
static bool find_subscripts(const Question *question, const Expr *a, const Expr *b)
{
    if (a->kind != EXPR_ELEMENT || b->kind != EXPR_ELEMENT || !type_same(a->type, b->type))
        return false;
    const Expr *outer[] = {a->operands[0], b->operands[0]};
    if (is_one_array(question, outer[0], outer[1]) ||
        (outer[0]->type->kind == TYPE_ARRAY && find_subscripts(question, outer[0], outer[1])))
        return split_dimensions(question, a->operands[1], b->operands[1]);
    Polynomial *flat[2] = {NULL};
    if (a != question->places[0] || outer[0]->type->rank || outer[1]->type->rank ||
        !is_one_array(question, place_base(a, &flat[0]), place_base(b, &flat[1])))
        return false;
    for (int i = 0; i < 2; i++)
        flat[i] = polynomial_divided(flat[i], type_bytes(a->type));
    return flat[0] && flat[1] && split_flat(question, flat);
}

static void require_equal(const Question *question, System *system, const Polynomial *loaded,
                          const Polynomial *stored)
{
    require(question, system, loaded, SIDE_LOAD, stored, SIDE_STORE, 0);
    require(question, system, stored, SIDE_STORE, loaded, SIDE_LOAD, 0);
}

bool may_overwrite_later(const Expr *load, const StmtFacts *reader, const Stmt *store, const Period *trip)
{
    Question question = {
        {load, store->target}, {list_new(), list_new()}, {list_new(), list_new()}, list_new()};
    if (!find_loops(reader, trip, question.loops[0]) || !find_loops(store->facts, trip, question.loops[1]))
        return true;
    require_bounds(&question, SIDE_LOAD);
    require_bounds(&question, SIDE_STORE);
    if (!find_subscripts(&question, load, store->target))
        return true;
    System meeting = question.bounds;
    FOR_EACH (Polynomial, loaded, question.subscripts[0])
        require_equal(&question, &meeting, loaded, list_at(question.subscripts[1], loaded_index));
    /* The store comes later if it is on a later trip of some loop around both, and the same trip of those
     * outside that one. */
    FOR_EACH (Stmt, loop, question.loops[0]) {
        if (loop != list_at(question.loops[1], loop_index))
            break;
        const Polynomial *counter = loop->kind == STMT_FOR ? counter_polynomial(loop) : NULL;
        System later = meeting;
        if (counter)
            require(&question, &later, counter, loop->is_reversed ? SIDE_LOAD : SIDE_STORE, counter,
                    loop->is_reversed ? SIDE_STORE : SIDE_LOAD, 1);
        if (!system_is_contradictory(&later))
            return true;
        if (counter)
            require_equal(&question, &meeting, counter, counter);
    }
    return store->facts->own.latest >= reader->own.earliest && !system_is_contradictory(&meeting);
}
