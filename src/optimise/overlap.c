#include "analysis/memory.h"
#include "ir/runtime.h"
#include "optimise/vectoriser.h"

enum { MOST_TESTS = 24, WIDEST_RANGE = 256 };

/* The addresses that several accesses a constant distance apart run through. */
typedef struct {
    const Access *lowest;
    long long spread; /* bytes from there to the highest */
    Expr *start, *bytes;
} Range;

static Range *range_of(const Vectoriser *vectoriser, const Access *access)
{
    FOR_EACH (Range, range, vectoriser->ranges) {
        long long above = 0;
        if (!access_distance(access, range->lowest, &above) || ABS(above) > WIDEST_RANGE ||
            access_writes(access) != access_writes(range->lowest))
            continue;
        range->spread = MAX(range->spread, above) - MIN(above, 0);
        range->lowest = above < 0 ? access : range->lowest;
        return range;
    }
    list_add(vectoriser->ranges, SCRATCH(Range, access));
    return list_last(vectoriser->ranges);
}

/* Whether it goes through a pointer that can only lead to the start of a block. */
static bool is_from_start(const Access *access)
{
    const Expr *base = access->stream.base;
    FOR_EACH_CELL (cell, access->place->cells)
        if (cell->object->has_inner_pointers ||
            (cell->object->kind != OBJECT_HEAP && cell->object->kind != OBJECT_VARIABLE) ||
            cell->object->outlives)
            return false;
    return access->is_regular && access->place->cells && base->kind == EXPR_VAR && base->value &&
           !type_is_described(base->type) && access->place->kind == EXPR_ELEMENT &&
           expr_identical(access->place->operands[0], base);
}

static void add_distinct(List *pairs, const Expr *a, const Expr *b)
{
    for (int i = 0; i < list_length(pairs); i += 2) {
        const Expr *first = list_at(pairs, i);
        const Expr *second = list_at(pairs, i + 1);
        if ((expr_equal(first, a) && expr_equal(second, b)) ||
            (expr_equal(first, b) && expr_equal(second, a)))
            return;
    }
    list_add(pairs, a);
    list_add(pairs, b);
}

bool add_overlap_test(const Vectoriser *vectoriser, const Access *a, const Access *b)
{
    long long distance = 0;
    if (is_from_start(a) && is_from_start(b) && !streams_share_base(&a->stream, &b->stream) &&
        type_same(a->stream.base->type, b->stream.base->type)) {
        add_distinct(vectoriser->distinct, a->stream.base, b->stream.base);
        return true;
    }
    if (!is_computable(&vectoriser->scope, a) || !is_computable(&vectoriser->scope, b) ||
        a->stream.has_gaps || b->stream.has_gaps || access_distance(a, b, &distance))
        return false;
    Range *one = range_of(vectoriser, a);
    Range *other = range_of(vectoriser, b);
    for (int i = 0; i < list_length(vectoriser->tests); i += 2) {
        const Range *first = list_at(vectoriser->tests, i);
        const Range *second = list_at(vectoriser->tests, i + 1);
        if ((first == one && second == other) || (first == other && second == one))
            return true;
    }
    list_add(vectoriser->tests, one);
    list_add(vectoriser->tests, other);
    return list_length(vectoriser->tests) <= 2 * MOST_TESTS;
}

static long long elements_in(const Range *range, long long bytes)
{
    long long size = type_bytes(range->lowest->place->type);
    return (bytes + size - 1) / size;
}

Expr *emit_overlap_tests(const Vectoriser *vectoriser, Builder *at)
{
    const Stmt *loop = vectoriser->loop;
    Expr *last = expr_plus(expr_copy(loop->limit), -1);
    Expr *trips = emit_snapshot(
        at, "length",
        expr_convert(&type_size, expr_binary(OP_SUB, expr_copy(loop->limit), expr_copy(loop->value))));
    FOR_EACH (Range, range, vectoriser->ranges) {
        long long stride = elements_in(range, ABS(range->lowest->stream.stride));
        Expr *elements = expr_plus(expr_binary(OP_MUL, expr_copy(trips), expr_integer(&type_int, stride)),
                                   elements_in(range, range->spread) + 1 - stride);
        range->start = address_on_trip(&vectoriser->scope, range->lowest,
                                       range->lowest->stream.stride < 0 ? last : loop->value);
        range->bytes = expr_binary(OP_MUL, elements, expr_sizeof(range->lowest->place->type));
    }
    Expr *are_apart = NULL;
    for (int i = 0; i < list_length(vectoriser->distinct); i += 2) {
        Expr *differ = expr_binary(OP_NE, expr_copy(list_at(vectoriser->distinct, i)),
                                   expr_copy(list_at(vectoriser->distinct, i + 1)));
        are_apart = are_apart ? expr_binary(OP_AND, are_apart, differ) : differ;
    }
    for (int i = 0; i < list_length(vectoriser->tests); i += 2) {
        const Range *a = list_at(vectoriser->tests, i);
        const Range *b = list_at(vectoriser->tests, i + 1);
        Var *apart = var_new("apart", &type_int);
        emit_declare(at, apart);
        emit_call(at, expr_var(apart), runtime_function("adjoin_apart"), expr_copy(a->start),
                  expr_copy(a->bytes), expr_copy(b->start), expr_copy(b->bytes), NULL);
        are_apart = are_apart ? expr_binary(OP_AND, are_apart, expr_var(apart)) : expr_var(apart);
    }
    return are_apart;
}
