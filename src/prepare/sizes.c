/* Makes the sizes of arrays and loops plain variables, which the later passes can compare and move. */
#include "analysis/coverage.h"
#include "analysis/memory.h"
#include "ir/allocation.h"
#include "ir/views.h"
#include "prepare/prepare.h"

/* Fortran promises that a parameter leads to as much as it is declared to. */
static bool is_always_there(const Expr *place)
{
    if (place->kind == EXPR_FIELD)
        return is_always_there(place->operands[0]);
    const Expr *base = place->kind == EXPR_ELEMENT ? place->operands[0] : NULL;
    if (!base)
        return place->var->kind == VAR_GLOBAL;
    if (base->kind != EXPR_VAR || !base->value || base->value->kind != VALUE_ENTRY ||
        base->var->is_optional || base->var->kind != VAR_PARAMETER ||
        place->operands[1]->kind != EXPR_INTEGER)
        return false;
    const Expr *extent = list_length(base->var->shape) == 1 ? list_at(base->var->shape, 0) : NULL;
    long long count = extent && extent->kind == EXPR_INTEGER ? extent->integer : base->type->is_single;
    return place->operands[1]->integer >= 0 && place->operands[1]->integer < count;
}

bool is_hoistable_size(const Expr *expr)
{
    return expr_is_place(expr) && !expr->value && expr->type->kind == TYPE_INTEGER &&
           !(expr->type->qualifiers & QUALIFIER_VOLATILE) && is_always_there(expr) && is_steady(expr);
}

typedef struct {
    Builder entry;
    List *names; /* of the assignments there */
} Naming;

static void name_size(Expr **slot, void *context)
{
    Naming *naming = context;
    if (!is_hoistable_size(*slot))
        return;
    FOR_EACH (Stmt, name, naming->names)
        if (expr_equal(name->value, *slot)) {
            *slot = expr_copy(name->target);
            return;
        }
    *slot = expr_var(emit_let(&naming->entry, place_name(*slot), *slot));
    list_add(naming->names, list_last(naming->entry.block));
}

static void drop_clamp(Expr **slot, void *positive)
{
    const Expr *count = expr_is_op(*slot, OP_IMAX) ? clamped_count(*slot) : NULL;
    if (count && expr_identical(count, positive))
        *slot = expr_copy(count);
}

/* A loop up to `max(n, 0)` makes the same trips as one up to `n`, and within it the two are equal. */
static void unclamp(Stmt *loop)
{
    long long excess = 0;
    const Polynomial *trips = polynomial_of_trips(loop);
    FOR_EACH (Term, term, trips) {
        const Expr *count =
            term->count == 1 && term->coefficient == 1 ? clamped_count(term->factors[0]) : NULL;
        if (count && is_steady(count) && loop->value->kind == EXPR_INTEGER &&
            polynomial_is_constant(polynomial_difference(trips, list_of(term)), &excess) && excess <= 0)
            block_walk(list_of(loop), drop_clamp, (void *)count);
    }
}

/* A loop from one bound of a dimension to the other need not ask whether that is empty. */
static void assume_entered(Stmt *loop)
{
    const Expr *lower = loop->value;
    const Expr *upper = expr_is_op(loop->limit, OP_ADD) && expr_is_number(loop->limit->operands[1], 1)
                            ? loop->limit->operands[0]
                            : lower;
    if (!expr_is_op(lower, OP_SELECT) || !expr_is_op(upper, OP_SELECT) ||
        !expr_is_number(lower->operands[2], 1) || !expr_is_number(upper->operands[2], 0))
        return;
    const Expr *test = lower->operands[0];
    LoopScope scope = loop_scope(loop, NULL);
    const Polynomial *trips = polynomial_sum(
        polynomial_difference(polynomial_of(upper->operands[1]), polynomial_of(lower->operands[1])),
        polynomial_constant(1));
    if (!expr_equal(test, upper->operands[0]) || !expr_is_op(test, OP_GT) ||
        !expr_is_number(test->operands[1], 0) || !polynomial_equal(trips, polynomial_of(test->operands[0])) ||
        !is_steady(test) || !is_loop_invariant(&scope, test))
        return;
    FOR_EACH_STMT (stmt, list_of(loop)) {
        assume_bounds(&stmt->value, test);
        assume_bounds(&stmt->limit, test);
        assume_bounds(&stmt->target, test);
    }
}

void name_sizes(Function *function)
{
    Naming naming = {{list_new(), function->span}, list_new()};
    values_build(function);
    FOR_EACH_STMT (stmt, function->body)
        if (stmt->kind == STMT_FOR) {
            assume_entered(stmt);
            unclamp(stmt);
        }
    FOR_EACH_STMT (stmt, function->body)
        stmt_walk_reads(stmt, name_size, &naming);
    list_add_all(naming.entry.block, function->body);
    list_replace(function->body, naming.entry.block);
}

static bool frees(const Stmt *stmt, const Var *pointer)
{
    const Expr *freed = stmt_allocation(stmt).kind == ALLOCATION_DELETE ? list_at(stmt->arguments, 0) : NULL;
    return freed && freed->kind == EXPR_VAR && freed->var == pointer;
}

/* The statement that frees what `block[start]` allocates, if it is sure to. */
static Stmt *matching_free(const Block *block, int start)
{
    const Var *pointer = stmt_assigned(list_at(block, start));
    for (int i = start + 1; i < list_length(block); i++) {
        if (frees(list_at(block, i), pointer))
            return stmt_allocation(list_at(block, i)).is_deferred ? NULL : list_at(block, i);
        const List *inside = block_flatten(list_of(list_at(block, i)));
        FOR_EACH (Stmt, stmt, inside)
            if (stmt_assigned(stmt) == pointer || frees(stmt, pointer) || stmt->kind == STMT_RETURN ||
                (stmt->construct && !list_has(inside, stmt->construct)))
                return NULL;
    }
    return NULL;
}

bool declare_allocations(Block *block)
{
    bool has_changed = false;
    for (int i = 0; i < list_length(block); i++) {
        Stmt *stmt = list_at(block, i);
        has_changed |= declare_allocations(stmt->body);
        has_changed |= declare_allocations(stmt->other);
        const Type *type =
            stmt_allocation(stmt).kind == ALLOCATION_NEW && stmt->target->value ? stmt->target->type : NULL;
        Stmt *release =
            type && type->rank && (type_is_floating(type->element) || type_is_integral(type->element))
                ? matching_free(block, i)
                : NULL;
        if (!release)
            continue;
        Var *array = NEW(Var, stmt->target->var->name, type_array(type->element, LENGTH_UNKNOWN), VAR_LOCAL,
                         stmt->target->var->span, .is_scratch = true);
        Expr *view = expr_allocated_view(expr_address(expr_element(expr_var(array), expr_zero(&type_int))),
                                         (Expr **)stmt->arguments->pdata + 1, type->rank);
        Expr *length = expr_integer(&type_offset, 1);
        for (int j = 0; j < type->rank; j++)
            length = expr_binary(OP_MUL, length, through_views(expr_bound(OP_EXTENT, view, j)));
        Builder at = {list_new(), stmt->span};
        emit_declare(&at, array)->value = length;
        list_insert(block, i++, list_last(at.block));
        *stmt = (Stmt){STMT_ASSIGN, .target = stmt->target, .value = view, .span = stmt->span,
                       .comment = stmt->comment};
        leave_anchor(release);
        has_changed = true;
    }
    return has_changed;
}
