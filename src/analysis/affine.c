#include "analysis/affine.h"

#include "analysis/memory.h"
#include "ir/arrays.h"

enum { MOST_TERMS = 24, DEEPEST_DEFINITION = 12, LARGEST_COEFFICIENT = 1 << 28 };

static bool same_factors(const Term *a, const Term *b)
{
    bool is_matched[MOST_FACTORS] = {false};
    int matches = 0;
    for (int i = 0; i < a->count; i++)
        for (int j = 0; j < b->count; j++)
            if (!is_matched[j] && expr_identical(a->factors[i], b->factors[j])) {
                is_matched[j] = true;
                matches++;
                break;
            }
    return matches == a->count && matches == b->count;
}

static void add_term(Polynomial *sum, Term term)
{
    FOR_EACH (Term, like, sum)
        if (same_factors(like, &term)) {
            term.coefficient += like->coefficient;
            list_remove_at(sum, like_index);
            break;
        }
    if (term.coefficient)
        list_add(sum, scratch_copy(&term, sizeof term));
}

static Polynomial *add_scaled(Polynomial *sum, const Polynomial *addend, long long scale)
{
    bool has_no_like_terms = list_length(sum) == 0 && scale;
    FOR_EACH (Term, term, addend) {
        Term scaled = *term;
        scaled.coefficient *= scale;
        if (has_no_like_terms)
            list_add(sum, scratch_copy(&scaled, sizeof scaled));
        else
            add_term(sum, scaled);
    }
    return sum;
}

static Polynomial *multiply(const Polynomial *a, const Polynomial *b)
{
    Polynomial *product = list_new();
    FOR_EACH (Term, left, a)
        FOR_EACH (Term, right, b) {
            Term term = *left;
            term.coefficient *= right->coefficient;
            if (term.count + right->count > MOST_FACTORS || ABS(term.coefficient) > LARGEST_COEFFICIENT)
                return NULL;
            for (int i = 0; i < right->count; i++)
                term.factors[term.count++] = right->factors[i];
            add_term(product, term);
        }
    return product;
}

static bool is_unsteady(const Expr *node, const void *unused)
{
    (void)unused;
    bool is_load = expr_is_place(node) && !node->value && type_is_scalar(node->type);
    bool may_change = is_load && !node->cells;
    FOR_EACH_CELL (cell, is_load ? node->cells : NULL)
        may_change |= cell->is_written;
    return may_change;
}

bool is_steady(const Expr *expr)
{
    return !expr_any(expr, is_unsteady, NULL);
}

bool polynomial_is_unsteady(const Polynomial *polynomial)
{
    return polynomial_any(polynomial, is_unsteady, NULL);
}

/* What a variable was set to, if that means the same wherever it is written. */
static Expr *timeless_definition(const Expr *expr)
{
    Expr *definition = expr->kind == EXPR_VAR ? value_definition(expr->value) : NULL;
    return definition && !reads_memory(definition) ? definition : NULL;
}

static bool never_wraps(const Type *type)
{
    return type->kind == TYPE_INTEGER && (!type->is_unsigned || type->bytes >= type_size.bytes);
}

static Polynomial *expand(const Expr *expr, int depth);

static Polynomial *expand_operation(const Expr *expr, int depth)
{
    const Expr *first = expr->operands[0];
    if (expr->op == OP_CONVERT)
        return first->type->kind == TYPE_INTEGER && expr->type->bytes >= type_int.bytes &&
                       (expr->type->bytes >= first->type->bytes)
                   ? expand(first, depth)
                   : NULL;
    if (expr->op == OP_NEG)
        return add_scaled(list_new(), expand(first, depth), -1);
    if (expr->op == OP_MUL)
        return multiply(expand(first, depth), expand(expr->operands[1], depth));
    if (expr->op == OP_OFFSET) {
        const Polynomial *rows = multiply(expand(expr->operands[1], depth), expand(expr->operands[2], depth));
        return rows ? add_scaled(expand(first, depth), rows, 1) : NULL;
    }
    if (expr->op == OP_ADD || expr->op == OP_SUB)
        return add_scaled(expand(first, depth), expand(expr->operands[1], depth),
                          expr->op == OP_ADD ? 1 : -1);
    return NULL;
}

static Polynomial *expand(const Expr *expr, int depth)
{
    Polynomial *polynomial = NULL;
    const Expr *definition =
        depth < DEEPEST_DEFINITION && expr->kind == EXPR_VAR ? value_definition(expr->value) : NULL;
    long long constant = expr->kind == EXPR_INTEGER  ? expr->integer
                         : expr->kind == EXPR_SIZEOF ? type_bytes(expr->measured)
                                                     : LARGEST_COEFFICIENT;
    if (constant > -LARGEST_COEFFICIENT && constant < LARGEST_COEFFICIENT) {
        polynomial = polynomial_constant(constant);
    } else if (definition && is_steady(definition)) {
        polynomial = expand(definition, depth + 3);
    } else if (expr->kind == EXPR_OP && never_wraps(expr->type)) {
        polynomial = expand_operation(expr, depth);
    }
    return polynomial && list_length(polynomial) <= MOST_TERMS ? polynomial
                                                               : list_of(SCRATCH(Term, 1, 1, {expr}));
}

Polynomial *polynomial_of(const Expr *integer)
{
    static const char known;
    if (!integer->is_shared)
        return expand(integer, 0);
    /* Neither it nor its variables can change. */
    Map *polynomials = map_scratch_cache(&known);
    if (!map_has(polynomials, integer))
        map_put(polynomials, integer, expand(integer, 0));
    return list_copy(map_get(polynomials, integer));
}

Polynomial *polynomial_constant(long long constant)
{
    Polynomial *polynomial = list_new();
    add_term(polynomial, (Term){.coefficient = constant});
    return polynomial;
}

Polynomial *polynomial_sum(const Polynomial *a, const Polynomial *b)
{
    return add_scaled(list_copy(a), b, 1);
}

Polynomial *polynomial_product(const Polynomial *a, const Polynomial *b)
{
    return multiply(a, b);
}

Polynomial *polynomial_difference(const Polynomial *a, const Polynomial *b)
{
    return add_scaled(list_copy(a), b, -1);
}

bool polynomial_is_constant(const Polynomial *polynomial, long long *constant)
{
    const Term *only = list_at(polynomial, 0);
    *constant = only ? only->coefficient : 0;
    return !only || (list_length(polynomial) == 1 && only->count == 0);
}

bool polynomial_is_multiple(const Polynomial *a, const Polynomial *b, long long *factor)
{
    const Term *first = list_at(b, 0);
    FOR_EACH (Term, term, first ? a : NULL)
        if (same_factors(term, first)) {
            *factor = term->coefficient / first->coefficient;
            return list_length(add_scaled(list_copy(a), b, -*factor)) == 0;
        }
    return false;
}

bool polynomial_equal(const Polynomial *a, const Polynomial *b)
{
    return list_length(polynomial_difference(a, b)) == 0;
}

bool polynomial_split(const Polynomial *polynomial, const Var *var, Polynomial **slope, Polynomial **rest)
{
    *slope = list_new();
    *rest = list_new();
    FOR_EACH (Term, term, polynomial) {
        Term others = {term->coefficient};
        for (int i = 0; i < term->count; i++) {
            const Expr *factor = term->factors[i];
            if (factor->kind == EXPR_VAR && factor->var == var)
                continue;
            if (expr_mentions(factor, var))
                return false;
            others.factors[others.count++] = factor;
        }
        if (others.count < term->count - 1)
            return false;
        add_term(others.count < term->count ? *slope : *rest, others);
    }
    return true;
}

Polynomial *polynomial_quotient(const Polynomial *polynomial, const Expr *factor, Polynomial **remainder)
{
    Polynomial *quotient = list_new();
    *remainder = list_new();
    FOR_EACH (Term, term, polynomial) {
        Term others = {term->coefficient};
        for (int i = 0; i < term->count; i++)
            if (others.count < i || !expr_identical(term->factors[i], factor))
                others.factors[others.count++] = term->factors[i];
        add_term(others.count < term->count ? quotient : *remainder, others);
    }
    return quotient;
}

Polynomial *polynomial_divided(const Polynomial *polynomial, long long divisor)
{
    Polynomial *quotient = list_new();
    FOR_EACH (Term, term, polynomial) {
        Term part = *term;
        if (!divisor || part.coefficient % divisor)
            return NULL;
        part.coefficient /= divisor;
        add_term(quotient, part);
    }
    return quotient;
}

bool polynomial_any(const Polynomial *polynomial, bool (*test)(const Expr *, const void *),
                    const void *context)
{
    FOR_EACH (Term, term, polynomial)
        for (int i = 0; i < term->count; i++)
            if (expr_any(term->factors[i], test, context))
                return true;
    return false;
}

bool polynomial_is_nonnegative(const Polynomial *polynomial, LeastValue *least, const void *context)
{
    /* With each factor written as its excess over its least value, no coefficient may be negative. */
    Polynomial *shifted = list_new();
    FOR_EACH (Term, term, polynomial) {
        const Polynomial *product = polynomial_constant(term->coefficient);
        for (int i = 0; product && i < term->count; i++) {
            long long lowest = 0;
            if (!least(term->factors[i], context, &lowest))
                return false;
            Polynomial *factor = polynomial_constant(lowest);
            add_term(factor, (Term){1, 1, {term->factors[i]}});
            product = multiply(product, factor);
        }
        if (!product)
            return false;
        add_scaled(shifted, product, 1);
    }
    FOR_EACH (Term, term, shifted)
        if (term->coefficient < 0)
            return false;
    return true;
}

LoopScope loop_scope(const Stmt *loop, const struct CellSet *writes)
{
    LoopScope scope = {loop, map_new(), writes};
    FOR_EACH_STMT (stmt, list_of((void *)loop)) {
        if (stmt->var)
            map_add(scope.changing, stmt->var);
        if (stmt_assigned(stmt))
            map_add(scope.changing, stmt_assigned(stmt));
        if (stmt->kind == STMT_CALL && stmt->shadow && stmt->shadow->kind == EXPR_VAR)
            map_add(scope.changing, stmt->shadow->var);
    }
    return scope;
}

static bool is_changing(const Expr *node, const void *scope)
{
    return node->kind == EXPR_VAR && map_has(((const LoopScope *)scope)->changing, node->var);
}

typedef struct {
    const LoopScope *scope;
    bool is_invariant;
} Invariance;

static void check_read(Expr **slot, void *context)
{
    Invariance *invariance = context;
    const Expr *place = *slot;
    if (!place->value && (place->type->qualifiers & QUALIFIER_VOLATILE ||
                          cells_may_overlap(place->cells, invariance->scope->writes)))
        invariance->is_invariant = false;
}

bool is_loop_invariant(const LoopScope *scope, const Expr *expr)
{
    Invariance invariance = {scope, !expr_any(expr, is_changing, scope)};
    expr_walk_reads((Expr **)&expr, check_read, &invariance);
    return invariance.is_invariant;
}

static void add_address(const Expr *pointer, Stream *stream, int depth);

/* The number of an element among all those of a described array. */
static Expr *element_number(const Expr *element)
{
    Expr *array = element->operands[0];
    const Expr *subscripts = element->operands[1];
    Expr *number = NULL;
    for (int i = subscripts->count - 1; i >= 0; i--) {
        Expr *within = expr_binary(OP_SUB, subscripts->operands[i], expr_bound(OP_LOWER, array, i));
        number = number ? expr_offset(within, expr_bound(OP_EXTENT, array, i), number) : within;
    }
    return number;
}

static void add_place(const Expr *place, Stream *stream, int depth)
{
    if (place->kind == EXPR_VAR) {
        stream->base = place;
        return;
    }
    const Expr *outer = place->operands[0];
    stream->has_gaps |= outer->type->rank && (!outer->type->is_contiguous || outer->type->is_polymorphic);
    if (place->kind == EXPR_FIELD)
        add_term(stream->offset, (Term){.coefficient = place->field->offset});
    else
        add_scaled(stream->offset,
                   polynomial_of(outer->type->rank ? element_number(place) : place->operands[1]),
                   type_bytes(place->type));
    (type_is_pointer(outer->type) ? add_address : add_place)(outer, stream, depth);
}

static void add_address(const Expr *pointer, Stream *stream, int depth)
{
    pointer = expr_uncast(pointer);
    const Expr *definition = depth < DEEPEST_DEFINITION ? timeless_definition(pointer) : NULL;
    if (definition)
        add_address(definition, stream, depth + 1);
    else if (pointer->kind == EXPR_ADDRESS)
        add_place(pointer->operands[0], stream, depth);
    else
        stream->base = pointer;
}

const Expr *place_base(const Expr *place, Polynomial **bytes)
{
    Stream stream = {.offset = list_new()};
    add_place(place, &stream, 0);
    *bytes = stream.offset;
    return stream.base;
}

bool stream_of(const LoopScope *scope, const Expr *place, Stream *stream)
{
    *stream = (Stream){.offset = list_new()};
    add_place(place, stream, 0);
    bool is_held =
        stream->base->kind == EXPR_VAR && (place == stream->base || !type_is_pointer(stream->base->type));
    if (!is_loop_invariant(scope, is_held ? expr_address((Expr *)stream->base) : stream->base))
        return false;
    Polynomial *fixed = list_new();
    FOR_EACH (Term, term, stream->offset) {
        if (term->count == 1 && term->factors[0]->kind == EXPR_VAR &&
            term->factors[0]->var == scope->loop->var) {
            stream->stride = term->coefficient;
            continue;
        }
        for (int i = 0; i < term->count; i++)
            if (!is_loop_invariant(scope, term->factors[i]))
                return false;
        list_add(fixed, term);
    }
    stream->offset = fixed;
    return true;
}

static bool always_differ(const LoopScope *scope, const Expr *a, const Expr *b)
{
    long long difference = 0;
    return polynomial_is_constant(polynomial_difference(polynomial_of(a), polynomial_of(b)), &difference) &&
           difference && is_loop_invariant(scope, a) && is_loop_invariant(scope, b);
}

static bool differ_in_a_dimension(const LoopScope *scope, const Expr *a, const Expr *b)
{
    if (expr_is_op(a, OP_SUBSCRIPTS) && expr_is_op(b, OP_SUBSCRIPTS)) {
        for (int i = 0; i < a->count; i++)
            if (always_differ(scope, a->operands[i], b->operands[i]))
                return true;
        return false;
    }
    if (expr_is_op(a, OP_OFFSET) && expr_is_op(b, OP_OFFSET) &&
        expr_identical(a->operands[1], b->operands[1]))
        return differ_in_a_dimension(scope, a->operands[2], b->operands[2]);
    return always_differ(scope, a, b);
}

bool are_in_different_rows(const LoopScope *scope, const Expr *a, const Expr *b)
{
    if (a->kind != EXPR_ELEMENT || b->kind != EXPR_ELEMENT || !expr_identical(a->operands[0], b->operands[0]))
        return false;
    /* Through a pointer that moves, one trip's element 0 is another's element 1. */
    Expr *base = a->operands[0];
    return is_loop_invariant(scope, type_is_pointer(base->type) ? base : expr_address(base)) &&
           differ_in_a_dimension(scope, a->operands[1], b->operands[1]);
}

bool streams_share_base(const Stream *a, const Stream *b)
{
    return expr_identical(a->base, b->base);
}

typedef struct {
    const LoopScope *scope;
    const Expr *counter;
    int depth;
    bool has_failed;
} Trip;

static void substitute_trip(Expr **slot, void *context)
{
    Trip *trip = context;
    const Expr *node = *slot;
    if (!is_changing(node, trip->scope))
        return;
    if (node->var == trip->scope->loop->var) {
        *slot = expr_copy(trip->counter);
        return;
    }
    const Expr *definition = trip->depth++ < DEEPEST_DEFINITION ? timeless_definition(node) : NULL;
    trip->has_failed |= !definition;
    if (definition) {
        *slot = expr_copy(definition);
        expr_walk(slot, substitute_trip, trip);
    }
    trip->depth--;
}

Expr *expr_on_trip(const LoopScope *scope, const Expr *expr, const Expr *counter)
{
    Trip trip = {scope, counter, 0, false};
    Expr *copy = expr_copy(expr);
    expr_walk(&copy, substitute_trip, &trip);
    expr_substitute(&copy, map_new());
    return trip.has_failed ? NULL : copy;
}

Polynomial *polynomial_of_trips(const Stmt *loop)
{
    return polynomial_difference(polynomial_of(loop->limit), polynomial_of(loop->value));
}
