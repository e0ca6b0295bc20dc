/* SUM, MAXVAL, MAXLOC and their kin, as loops that keep their running results in scalars. */
#include "front/fortran/translate/values/values.h"

typedef enum { FOLD, NORM, COUNT, TEST, EXTREME, LOCATE, FIND } Method;

typedef struct {
    const char *name;
    Method method;
    Op op;
    const char *result;  /* the name of its variable */
    int dim, mask, back; /* the places of these arguments; 0 for one that it does not have */
} Kind;

static const Kind kinds[] = {
    {"sum", FOLD, OP_ADD, "total", 1, 2},
    {"product", FOLD, OP_MUL, "total", 1, 2},
    {"norm2", NORM, OP_ADD, "squares", 1},
    {"count", COUNT, OP_ADD, "tally", 1},
    {"any", TEST, OP_OR, "is_any", 1},
    {"all", TEST, OP_AND, "are_all", 1},
    {"maxval", EXTREME, OP_GT, "greatest", 1, 2},
    {"minval", EXTREME, OP_LT, "least", 1, 2},
    {"maxloc", LOCATE, OP_GT, "greatest", 1, 2, 4},
    {"minloc", LOCATE, OP_LT, "least", 1, 2, 4},
    {"findloc", FIND, OP_EQ, "spot", 2, 3, 5},
};

typedef struct {
    const Kind *kind;
    const DataType *type; /* of the result */
    const Array *source, *mask;
    Expr *dimension; /* NULL to reduce all of them */
    Expr *wanted, *is_backward;
    Expr *shrinking; /* what a norm multiplies each element by; may be NULL */
} Reduction;

typedef struct {
    Var *value;
    Var *is_open; /* a search has met no number yet */
    List *spots;  /* of Var: a position from 1, for each dimension that is reduced */
} State;

Position position_with(const Position *others, int rank, const Expr *dimension, const Expr *inserted)
{
    Position position = {0};
    for (int d = 0; d < rank; d++) {
        Expr *choices[MOST_DIMENSIONS];
        for (int k = 0; k < rank; k++)
            choices[k] = k == d ? (Expr *)inserted : others->at[k < d ? d - 1 : d];
        position.at[d] = index_choice(dimension, choices, rank);
    }
    return position;
}

Position position_without(const Position *position, int rank, const Expr *dimension)
{
    Position others = {0};
    for (int d = 0; d < rank - 1; d++)
        others.at[d] = expr_select(index_compare(OP_GT, dimension, index_constant(d)),
                                   expr_copy(position->at[d]), expr_copy(position->at[d + 1]));
    return others;
}

static Var *start_at(Translator *t, const char *name, const Type *type, long double number)
{
    return emit_let(&t->at, name, expr_number(type, number));
}

static State start(Translator *t, const Reduction *r)
{
    const Kind *kind = r->kind;
    const Type *type = element_type(t, r->type), *element = element_type(t, r->source->type);
    State state = {.spots = list_new()};
    for (int d = 0; kind->method >= LOCATE && d < (r->dimension ? 1 : r->source->rank); d++)
        list_add(state.spots, start_at(t, "spot", type, 0));
    if (kind->method == EXTREME || kind->method == LOCATE) {
        Expr *worst = greatest_number(element);
        if (kind->op == OP_GT)
            worst =
                element->kind == TYPE_REAL ? expr_negate(worst) : expr_integer(element, -worst->integer - 1);
        state.value = emit_let(&t->at, kind->result, worst);
        /* gfortran does not vectorise a loop that tests a LOGICAL variable. */
        if (element->kind == TYPE_REAL || kind->method == LOCATE)
            state.is_open = start_at(t, "is_open", &type_int, 1);
    } else if (kind->method != FIND) {
        /* The squares of single-precision numbers neither overflow nor underflow in double precision. */
        state.value = start_at(t, kind->result, kind->method == NORM ? type_common(type, &type_double) : type,
                               kind->op == OP_MUL || kind->op == OP_AND);
    }
    return state;
}

static void note_spot(Translator *t, const State *state, const Position *reduced)
{
    FOR_EACH (Var, spot, state->spots)
        emit_assign(&t->at, expr_var(spot), index_plus(reduced->at[spot_index], 1));
}

/* The first of equals wins, and a NaN only if there is nothing else. */
static void emit_contest(Translator *t, const Reduction *r, const State *state, Expr *element, Expr *mask,
                         const Position *reduced)
{
    Op op = r->kind->op;
    Expr *is_better =
        expr_select(expr_copy(r->is_backward),
                    expr_binary(op == OP_GT ? OP_GE : OP_LE, expr_copy(element), expr_var(state->value)),
                    expr_binary(op, expr_copy(element), expr_var(state->value)));
    if (state->is_open) {
        Expr *is_due = expr_var(state->is_open);
        if (list_length(state->spots) && element->type->kind == TYPE_REAL)
            is_due = join_conditions(
                OP_AND, is_due,
                join_conditions(OP_OR,
                                index_compare(OP_EQ, expr_var(list_at(state->spots, 0)), index_constant(0)),
                                expr_not(expr_op(OP_ISNAN, &type_int, expr_copy(element), NULL, NULL))));
        is_better = expr_binary(OP_OR, is_better, is_due);
        is_better->is_eager = true;
    }
    Nest outer = enter_if(t, join_conditions(OP_AND, mask, is_better));
    emit_assign(&t->at, expr_var(state->value), expr_copy(element));
    if (state->is_open)
        emit_assign(&t->at, expr_var(state->is_open),
                    element->type->kind == TYPE_REAL ? expr_op(OP_ISNAN, &type_int, element, NULL, NULL)
                                                     : expr_zero(state->is_open->type));
    note_spot(t, state, reduced);
    leave(t, outer);
}

static void emit_accumulation(Translator *t, Expr *total, Op op, Expr *term)
{
    emit_store(t, total, expr_binary(op, expr_copy(total), term));
}

static void emit_step(Translator *t, const Reduction *r, const State *state, Expr *element,
                      const Position *reduced)
{
    const Kind *kind = r->kind;
    if (kind->method == FOLD || kind->method == NORM) {
        if (r->shrinking)
            element = expr_binary(OP_MUL, element, expr_copy(r->shrinking));
        if (kind->method == NORM)
            element = expr_op(OP_POWI, state->value->type, expr_convert(state->value->type, element),
                              index_constant(2), NULL);
        emit_accumulation(t, expr_var(state->value), kind->op, element);
        return;
    }
    if (kind->method == FIND) {
        Expr *is_first = index_compare(OP_EQ, expr_var(list_at(state->spots, 0)), index_constant(0));
        element = join_conditions(OP_AND, join_conditions(OP_OR, expr_copy(r->is_backward), is_first),
                                  values_equal(element, expr_copy(r->wanted)));
    }
    Nest outer = enter_if(t, kind->op == OP_AND ? expr_not(element) : element);
    if (kind->method == COUNT)
        emit_accumulation(t, expr_var(state->value), OP_ADD, index_constant(1));
    else if (kind->method == TEST)
        emit_assign(&t->at, expr_var(state->value), expr_integer(state->value->type, kind->op == OP_OR));
    note_spot(t, state, reduced);
    leave(t, outer);
}

static void visit(Translator *t, const Reduction *r, const State *state, const Position *position,
                  const Position *reduced)
{
    Expr *mask = mask_at(t, r->mask, position);
    bool is_search = r->kind->method == EXTREME || r->kind->method == LOCATE;
    /* As the loop's last statement, a search's branch is one that prepare/winners.c takes apart. */
    bool is_joined = is_search && !r->source->is_costly;
    Nest outer = enter_if(t, is_joined ? NULL : mask);
    Expr *element = element_at(t, r->source, position);
    if (is_search)
        emit_contest(t, r, state, reusable(t, element), is_joined ? mask : NULL, reduced);
    else
        emit_step(t, r, state, element, reduced);
    leave(t, outer);
}

/* `kept` is the position in the dimensions that are not reduced. */
static State reduce(Translator *t, const Reduction *r, const Position *kept)
{
    State state = start(t, r);
    Position reduced = {0};
    if (!r->dimension) {
        Nest outer = enter_elements(t, r->source, 0, &reduced);
        visit(t, r, &state, &reduced, &reduced);
        leave(t, outer);
        return state;
    }
    Array line = {.rank = 1};
    if (r->dimension->kind == EXPR_INTEGER)
        copy_dimension(&line, 0, r->source, (int)CLAMP(r->dimension->integer, 0, r->source->rank - 1));
    else
        line.extent[0] = index_choice(r->dimension, r->source->extent, r->source->rank);
    Nest outer = enter_dimension(t, &line, 0, "k", &reduced);
    Position position = position_with(kept, r->source->rank, r->dimension, reduced.at[0]);
    visit(t, r, &state, &position, &reduced);
    leave(t, outer);
    return state;
}

/* Squares that overflow are summed again, of elements that are scaled by a power of two. */
static Expr *norm_from(Translator *t, const Reduction *r, Var *squares, const Position *position)
{
    const Type *type = squares->type;
    Expr *norm = expr_op(OP_SQRT, type, expr_var(squares), NULL, NULL);
    if (element_type(t, r->type)->bytes != type_double.bytes)
        return norm;
    const long double growth = 0x1p600L;
    Var *scale = start_at(t, "scale", type, 1);
    Expr *has_overflowed = expr_binary(OP_GT, expr_var(squares), greatest_number(type));
    has_overflowed->is_approximate = true;
    Nest outer = enter_if(t, has_overflowed);
    Reduction again = *r;
    again.shrinking = expr_number(type, 1 / growth);
    State state = reduce(t, &again, position);
    emit_assign(&t->at, expr_var(squares), expr_var(state.value));
    emit_assign(&t->at, expr_var(scale), expr_number(type, growth));
    leave(t, outer);
    return expr_binary(OP_MUL, expr_var(scale), norm);
}

static Expr *reduced_element(Translator *t, const Array *array, const Position *position)
{
    const Reduction *r = array->detail;
    State state = reduce(t, r, position);
    Expr *value = expr_var(r->kind->method >= LOCATE ? list_at(state.spots, 0) : state.value);
    if (r->kind->method == NORM)
        value = norm_from(t, r, state.value, position);
    return expr_convert(element_type(t, r->type), value);
}

/* Sums across the slower dimensions a column at a time, so that memory is read in order. */
static Array *sum_by_columns(Translator *t, const Reduction *r, const Array *shape, Offer *offer)
{
    Array *totals = result_like(t, offer, "totals", shape);
    emit_array_copy(t, totals, scalar_array(r->type, expr_zero(element_type(t, r->type))), COPY_CLONE);
    Position position = {0};
    Nest loops = enter_elements(t, r->source, 0, &position);
    Nest masked = enter_if(t, mask_at(t, r->mask, &position));
    Position kept = position_without(&position, r->source->rank, r->dimension);
    emit_accumulation(t, element_at(t, totals, &kept), OP_ADD, element_at(t, r->source, &position));
    leave(t, masked);
    leave(t, loops);
    return totals;
}

bool is_short(const Expr *extent)
{
    enum { LONGEST_SHORT = 8 };
    return extent && extent->kind == EXPR_INTEGER && extent->integer <= LONGEST_SHORT;
}

static Array *partial_reduction(Translator *t, Reduction *r, Offer *offer)
{
    const Array *source = r->source;
    Array *result = new_array(r->type, source->rank - 1, reduced_element, r);
    Position extents = {0};
    for (int d = 0; d < source->rank; d++)
        extents.at[d] = source->extent[d];
    extents = position_without(&extents, source->rank, r->dimension);
    bool is_fixed = r->dimension->kind == EXPR_INTEGER;
    for (int d = 0; d < result->rank; d++) {
        result->extent[d] = extents.at[d];
        result->origin[d] = is_fixed ? source->origin[d + (d >= r->dimension->integer)] : NULL;
    }
    if (r->kind->method == FOLD && r->kind->op == OP_ADD && is_fixed && r->dimension->integer > 0 &&
        !is_short(source->extent[0]) && !is_short(index_choice(r->dimension, source->extent, source->rank)))
        return sum_by_columns(t, r, result, offer);
    add_operand(result, source, false);
    add_operand(result, r->mask, false);
    result->is_costly = true;
    return result;
}

static const Node *argument_if(const Node *call, int index)
{
    return index ? argument_at(call, index) : NULL;
}

Array *translate_reduction(Translator *t, const Node *intrinsic, Offer *offer)
{
    const Kind *kind = kinds;
    while (!node_is_intrinsic(intrinsic, kind->name))
        if (++kind == kinds + G_N_ELEMENTS(kinds))
            return NULL;
    if (!is_number(argument_at(intrinsic, 0)->type))
        return NULL;
    Reduction *r = NEW(Reduction, kind, intrinsic->type, translate_array(t, argument_at(intrinsic, 0)));
    /* A norm may go over its elements twice. */
    if (kind->method == NORM && list_length(r->source->calls))
        r->source = evaluated(t, r->source, "terms");
    r->mask = translate_operand(t, argument_if(intrinsic, kind->mask), NULL);
    r->wanted = kind->method == FIND ? hoisted(t, translate_scalar(t, argument_at(intrinsic, 1))) : NULL;
    r->is_backward = hoisted(t, value_or(t, argument_if(intrinsic, kind->back), index_constant(0)));
    if (argument_at(intrinsic, kind->dim) && r->source->rank > 1) {
        r->dimension = dimension_argument(t, argument_at(intrinsic, kind->dim));
        return partial_reduction(t, r, offer);
    }
    if (!intrinsic->rank)
        return scalar_array(r->type, reduced_element(t, &(Array){.detail = r}, NULL));
    State state = reduce(t, r, NULL);
    List *spots = list_new();
    FOR_EACH (Var, spot, state.spots)
        list_add(spots, expr_var(spot));
    return listed_array(r->type, spots);
}
