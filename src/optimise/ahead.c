#include "optimise/ahead.h"

#include "diff/shadows.h"
#include "optimise/dead.h"
#include "optimise/vectoriser.h"

enum { STRETCH = 64, MOST_CALLS = 16, LARGEST_DEFINITION = 24 /* nodes */, FEWEST_TRIPS = 4 };

typedef struct {
    Stmt *loop;
    LoopScope scope;  /* to which the counter is constant */
    Map *definitions; /* of the registers whose values at this point in a trip can be known ahead */
    List *calls, *buffers;
    Var *start;
} Ahead;

static bool is_derivative_place(const Expr *node, const void *unused)
{
    (void)unused;
    return expr_is_place(node) && is_shadow(node);
}

/* The same in terms of the counter; NULL if that takes something which the loop changes. */
static Expr *foreseen(const Ahead *ahead, const Expr *expr)
{
    if (expr_any(expr, is_derivative_place, NULL))
        return NULL;
    Expr *copy = expr_copy(expr);
    expr_substitute(&copy, ahead->definitions);
    return is_loop_invariant(&ahead->scope, copy) && can_vectorise(copy, true) ? copy : NULL;
}

/* NULL if there is no room for another. */
static Var *buffer_for(const Ahead *ahead, Expr *call)
{
    FOR_EACH (Expr, known, ahead->calls)
        if (expr_equal(known, call))
            return list_at(ahead->buffers, known_index);
    if (list_length(ahead->calls) == MOST_CALLS)
        return NULL;
    list_add(ahead->calls, call);
    list_add(ahead->buffers, var_new("ahead", type_array(type_unqualified(call->type), STRETCH)));
    return list_last(ahead->buffers);
}

static Expr *slot_in(const Ahead *ahead, Var *buffer, Var *counter)
{
    return expr_element(expr_var(buffer), expr_binary(OP_SUB, expr_var(counter), expr_var(ahead->start)));
}

/* It leaves alone what may not be evaluated, and what a last digit could change by a jump. */
static Expr *with_buffers(const Ahead *ahead, Expr *expr)
{
    if (expr->kind != EXPR_OP || op_is_lazy(expr, NULL) || !expr_any(expr, op_is_expensive, NULL))
        return expr;
    Expr *call = op_is_expensive(expr, NULL) ? foreseen(ahead, expr) : NULL;
    Var *buffer = call && op_is_expensive(call, NULL) && expr_mentions(call, ahead->loop->var)
                      ? buffer_for(ahead, call)
                      : NULL;
    if (buffer)
        return slot_in(ahead, buffer, ahead->loop->var);
    Expr *copy = expr_shallow_copy(expr);
    for (int i = 0; i < copy->count; i++)
        if (operand_has_derivative(expr, i))
            copy->operands[i] = with_buffers(ahead, copy->operands[i]);
    return copy;
}

static void take_statement(const Ahead *ahead, Stmt *stmt)
{
    bool is_assignment = stmt->kind == STMT_ASSIGN && !stmt->update;
    bool is_cheap = is_assignment && stmt->target->value && !expr_any(stmt->value, op_is_expensive, NULL);
    Expr *definition = is_cheap ? foreseen(ahead, stmt->value) : NULL;
    if (is_assignment && may_be_approximate(stmt))
        stmt->value = with_buffers(ahead, stmt->value);
    FOR_EACH_STMT (inner, list_of(stmt))
        if (stmt_assigned(inner))
            map_remove(ahead->definitions, stmt_assigned(inner));
    if (definition && expr_size(definition) <= LARGEST_DEFINITION && !is_shadow(stmt->target))
        map_put(ahead->definitions, stmt->target->var, definition);
}

static void mark_approximate(Expr **slot, void *unused)
{
    (void)unused;
    if (op_is_expensive(*slot, NULL))
        (*slot)->is_approximate = true;
}

static void emit_stretches(const Ahead *ahead, Builder *at)
{
    Stmt *loop = ahead->loop;
    emit_declare(at, ahead->start);
    emit_assign(at, expr_var(ahead->start), loop->value);
    Stmt *stretches = emit(at, STMT_LOOP);
    stretches->value = expr_binary(OP_LT, expr_var(ahead->start), expr_copy(loop->limit));
    Builder stretch = inside(stretches);
    Var *end = emit_stretch_end(&stretch, loop, ahead->start, STRETCH);
    FOR_EACH (Var, buffer, ahead->buffers)
        emit_declare(&stretch, buffer);
    Stmt *filling = emit_for(&stretch, loop->var->name, expr_var(ahead->start), expr_var(end));
    filling->is_simd = true;
    Builder trip = inside(filling);
    Map *counter = map_new();
    map_put(counter, loop->var, expr_var(filling->var));
    FOR_EACH (Expr, call, ahead->calls) {
        expr_substitute(&call, counter);
        expr_walk_unshared(&call, mark_approximate, NULL);
        emit_assign(&trip, slot_in(ahead, list_at(ahead->buffers, call_index), filling->var), call);
    }
    loop->value = expr_var(ahead->start);
    loop->limit = expr_var(end);
    list_add(stretch.block, loop);
    emit_assign(&stretch, expr_var(ahead->start), expr_var(end));
}

/* Every trip must be sure to happen, or an argument's load might be out of bounds. */
static bool is_plain_loop(Stmt *loop)
{
    long long trips = 0;
    if (loop->kind != STMT_FOR || loop->is_reversed || loop->is_threaded || loop->directive ||
        block_has_loop(loop->body) || stmt_is_cut_short(loop) ||
        (polynomial_is_constant(polynomial_of_trips(loop), &trips) && trips < FEWEST_TRIPS))
        return false;
    FOR_EACH_STMT (stmt, loop->body)
        if (stmt->kind == STMT_CALL)
            return false;
    return true;
}

static bool stretch_loop(Builder *at, Stmt *loop, void *analysis)
{
    if (!is_plain_loop(loop))
        return false;
    Ahead ahead = {loop,       loop_scope(loop, stmt_writes(analysis, loop)),
                   map_new(),  list_new(),
                   list_new(), var_new("start", loop->var->type)};
    if (!is_loop_invariant(&ahead.scope, loop->limit))
        return false;
    map_remove(ahead.scope.changing, loop->var);
    FOR_EACH (Stmt, stmt, loop->body)
        take_statement(&ahead, stmt);
    if (list_length(ahead.calls))
        emit_stretches(&ahead, at);
    return list_length(ahead.calls) > 0;
}

void call_libm_ahead(const Analysis *analysis, Function *function)
{
    int size = block_size(function->body);
    block_rewrite(function->body, stretch_loop, (void *)analysis);
    if (block_size(function->body) != size)
        remove_dead_code(function);
}
