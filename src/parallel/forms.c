/* Says which elements an access runs through, in terms that are known before the loop starts. */
#include "parallel/trips.h"

#include "analysis/values.h"
#include "ir/arrays.h"
#include "ir/runtime.h"
#include "optimise/accesses.h"

enum { DEEPEST_DEFINITION = 10, MOST_SPANS = 8 };

/* Keeps polynomial_of from looking behind a variable, to others that may since have changed. */
static const Value opaque = {.kind = VALUE_MERGED};

bool is_fixed_load(const Trips *trips, const Expr *place)
{
    if (!place->cells || cells_may_overlap(place->cells, trips->written))
        return false;
    FOR_EACH_CELL (cell, place->cells)
        if (map_has(trips->loop->directive->own, cell->object))
            return false;
    FOR_EACH (Use, use, trips->uses)
        if (use->kind != USE_READS && places_may_meet(use->place, place))
            return false;
    return true;
}

/* A copy in which the trip's own variables, but for counters, have given way to their definitions if they
 * can. */
static Expr *spelt(const Trips *trips, const Expr *expr, int depth)
{
    bool is_inner = expr->kind == EXPR_VAR && map_has(trips->scope.changing, expr->var);
    const Expr *definition = is_inner && depth < DEEPEST_DEFINITION ? value_definition(expr->value) : NULL;
    if (definition)
        return spelt(trips, definition, depth + 1);
    Expr *copy = expr_shallow_copy(expr);
    copy->is_shared = false;
    copy->value = expr->value ? (Value *)&opaque : NULL;
    for (int i = 0; i < expr->count; i++)
        copy->operands[i] = spelt(trips, expr->operands[i], depth);
    return copy;
}

typedef struct {
    const Trips *trips;
    bool is_known;
} Knowledge;

static void check_load(Expr **slot, void *context)
{
    Knowledge *knowledge = context;
    knowledge->is_known &= (*slot)->value || is_fixed_load(knowledge->trips, *slot);
}

static bool is_inner_variable(const Expr *node, const void *trips)
{
    return node->kind == EXPR_VAR && map_has(((const Trips *)trips)->scope.changing, node->var);
}

static bool is_known_before(const Trips *trips, const Use *use, Expr *expr)
{
    Knowledge knowledge = {trips, !expr_any(expr, is_inner_variable, trips)};
    expr_walk_reads(&expr, check_load, &knowledge);
    return knowledge.is_known && !(use->is_conditional && may_trap(expr));
}

static bool is_known_polynomial(const Trips *trips, const Use *use, const Polynomial *polynomial)
{
    FOR_EACH (Term, term, polynomial)
        for (int i = 0; i < term->count; i++)
            if (!is_known_before(trips, use, (Expr *)term->factors[i]))
                return false;
    return polynomial != NULL;
}

/* No fewer than the trips that an inner loop makes. */
static Polynomial *most_trips(const Trips *trips, const Use *use, const Polynomial *first, const Expr *limit)
{
    Polynomial *count = polynomial_difference(polynomial_of(limit), first);
    if (is_known_polynomial(trips, use, count))
        return count;
    if (expr_is_op(limit, OP_CONVERT))
        return most_trips(trips, use, first, limit->operands[0]);
    const Expr *test = expr_is_op(limit, OP_SELECT) ? limit->operands[0] : NULL;
    bool is_lesser = test && expr_is_op(test, OP_LT) && expr_equal(test->operands[0], limit->operands[1]) &&
                     expr_equal(test->operands[1], limit->operands[2]);
    count = NULL;
    for (int i = 0; i < 2 && !count && (is_lesser || expr_is_op(limit, OP_IMIN)); i++)
        count = most_trips(trips, use, first, limit->operands[i + is_lesser]);
    return count;
}

/* Puts a loop's first value in the place of its counter, and returns the counter's slope. */
static Polynomial *take_slope(const Trips *trips, const Use *use, Form *form, const Stmt *loop,
                              Polynomial **first)
{
    Polynomial *slope = NULL, *rest = NULL;
    if (!polynomial_split(form->start, loop->var, &slope, &rest) || !is_known_polynomial(trips, use, slope))
        return NULL;
    const Expr *value = spelt(trips, loop->value, 0);
    /* A bound fits its counter. */
    while (expr_is_op(value, OP_CONVERT) && value->operands[0]->type->kind == TYPE_INTEGER &&
           value->type->bytes >= type_int.bytes)
        value = value->operands[0];
    *first = polynomial_of(value);
    const Polynomial *moved = polynomial_product(slope, *first);
    form->start = moved ? polynomial_sum(rest, moved) : NULL;
    return moved ? slope : NULL;
}

static Expr *bare_base(const Expr *base, const Expr *place, Form *form)
{
    Expr *copy = expr_copy(base);
    if (base == place || !type_is_pointer(base->type))
        return expr_address(base->type->kind == TYPE_ARRAY ? expr_element(copy, expr_zero(&type_int)) : copy);
    if (!base->type->rank)
        return base->type->is_polymorphic ? NULL : copy;
    List *lowers = list_new();
    for (int i = 0; i < base->type->rank; i++)
        list_add(lowers, expr_bound(OP_LOWER, expr_copy(base), i));
    form->has_gaps = !base->type->is_contiguous;
    return base->type->is_polymorphic ? NULL : expr_address(expr_subscripted(copy, lowers));
}

Form *form_of(const Trips *trips, const Use *use)
{
    if (!use->loops || list_length(use->loops) > MOST_SPANS || !type_is_scalar(use->place->type) ||
        type_is_described(use->place->type))
        return NULL;
    Form *form = SCRATCH(Form, .slopes = list_new(), .counts = list_new());
    Polynomial *bytes = NULL, *first = NULL;
    const Expr *place = spelt(trips, use->place, 0);
    form->base = bare_base(place_base(place, &bytes), place, form);
    form->index = form->start = polynomial_divided(bytes, type_bytes(place->type));
    if (!form->base || !form->index || !is_known_before(trips, use, form->base))
        return NULL;
    FOR_EACH_REVERSED (Stmt, loop, use->loops) {
        Polynomial *slope = loop->kind == STMT_FOR ? take_slope(trips, use, form, loop, &first) : list_new();
        if (slope && !list_length(slope))
            continue;
        Polynomial *count = slope ? most_trips(trips, use, first, spelt(trips, loop->limit, 0)) : NULL;
        if (!count)
            return NULL;
        list_add(form->slopes, slope);
        list_add(form->counts, count);
    }
    form->step = take_slope(trips, use, form, trips->loop, &first);
    return form->step && is_known_polynomial(trips, use, form->start) ? form : NULL;
}

Expr *polynomial_expr(const Polynomial *polynomial)
{
    Expr *sum = expr_zero(&type_offset);
    FOR_EACH (Term, term, polynomial) {
        Expr *product = expr_integer(&type_offset, ABS(term->coefficient));
        for (int i = 0; i < term->count; i++)
            product = expr_binary(OP_MUL, product, expr_convert(&type_offset, expr_copy(term->factors[i])));
        sum = expr_binary(term->coefficient < 0 ? OP_SUB : OP_ADD, sum, product);
    }
    return sum;
}

/* ---- The calls that zero a workspace's derivatives ---- */

typedef struct {
    Knowledge knowledge;
    Map *needed; /* the set of variables and statements */
} Slice;

static void note_needed(Expr **slot, void *context)
{
    Slice *slice = context;
    if ((*slot)->kind == EXPR_VAR)
        map_add(slice->needed, (*slot)->var);
}

static bool grow_slice(Slice *slice, const Block *block)
{
    bool has_needed = false;
    FOR_EACH (Stmt, stmt, block) {
        bool is_needed = grow_slice(slice, stmt->body);
        is_needed |= grow_slice(slice, stmt->other);
        is_needed |= map_has(slice->needed, stmt) || stmt->construct ||
                     map_has(slice->needed, stmt->kind == STMT_DECLARE ? stmt->var : stmt_assigned(stmt));
        if (!is_needed)
            continue;
        has_needed = true;
        map_add(slice->needed, stmt);
        if (stmt->construct)
            map_add(slice->needed, stmt->construct);
        stmt_walk(stmt, note_needed, slice);
        stmt_walk_reads(stmt, check_load, &slice->knowledge);
        slice->knowledge.is_known &= stmt->kind != STMT_CALL || stmt_calls(stmt, "adjoin_is_unset") ||
                                     list_has(slice->knowledge.trips->guards, stmt);
        slice->knowledge.is_known &= stmt->kind != STMT_DECLARE || type_is_scalar(stmt->var->type);
    }
    return has_needed;
}

static bool drop_unneeded(Builder *at, Stmt *stmt, void *dropped)
{
    (void)at;
    return map_has(dropped, stmt);
}

Stmt *guarding_loop(const Trips *trips)
{
    Slice slice = {{trips, true}, map_new()};
    FOR_EACH (Stmt, guard, trips->guards)
        map_add(slice.needed, guard);
    Map *dropped = map_new();
    for (int size = 0; size < map_size(slice.needed);) {
        size = map_size(slice.needed);
        grow_slice(&slice, trips->loop->body);
    }
    const List *assigned = assigned_variables(trips->loop);
    FOR_EACH (Var, var, assigned)
        slice.knowledge.is_known &= !map_has(slice.needed, var);
    Stmt *copy = list_at(block_copy(list_of(trips->loop), map_new()), 0);
    const List *copies = block_flatten(copy->body);
    FOR_EACH_STMT (stmt, trips->loop->body)
        if (!map_has(slice.needed, stmt))
            map_add(dropped, list_at(copies, stmt_index));
    block_rewrite(copy->body, drop_unneeded, dropped);
    FOR_EACH_STMT (stmt, list_of(copy)) {
        stmt->directive = NULL;
        stmt->comment = NULL;
        stmt->arguments = stmt->kind == STMT_FOR ? NULL : stmt->arguments;
    }
    return slice.knowledge.is_known ? copy : NULL;
}
