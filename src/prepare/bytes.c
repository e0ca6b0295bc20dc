/* A loop that copies or swaps objects of any type a byte at a time becomes calls of memmove, which moves
 * shadows too. The loop stays, without its stores, to count the bytes and to move its pointers on. */
#include "ir/runtime.h"
#include "prepare/prepare.h"

#include <stdlib.h>

enum { LONGEST_TRIP = 24, UNKNOWN_STEP = 1000 };

/* One trip, in terms of the values that variables have at its start. */
typedef struct {
    Map *values;  /* Var to Expr */
    List *stores; /* of Stmt, as written */
    Expr *to[2], *from[2];
    bool may_leave; /* since the first store */
} Trip;

static bool is_byte_pointer(const Type *type)
{
    return type_is_pointer(type) && type->element->kind == TYPE_INTEGER && type->element->bytes == 1;
}

static bool is_in_memory(const Expr *node, const void *addressed)
{
    return node->kind == EXPR_VAR && (node->var->kind == VAR_GLOBAL || map_has((Map *)addressed, node->var));
}

static void count_load(Expr **slot, void *count)
{
    *(int *)count += (*slot)->kind != EXPR_VAR;
}

static bool has_loads(Expr *expr)
{
    int count = 0;
    expr_walk_reads(&expr, count_load, &count);
    return count > 0;
}

static Expr *at_start(const Trip *trip, const Expr *expr)
{
    Expr *copy = expr_copy(expr);
    expr_substitute(&copy, trip->values);
    return copy;
}

/* NULL unless it is a byte whose address takes no load to find. */
static Expr *byte_address(const Trip *trip, const Expr *byte)
{
    Expr *place = at_start(trip, byte);
    while (expr_is_op(place, OP_CONVERT) && place->type->kind == TYPE_INTEGER)
        place = place->operands[0];
    bool is_byte = place->kind == EXPR_ELEMENT && is_byte_pointer(place->operands[0]->type) &&
                   !(place->type->qualifiers & QUALIFIER_VOLATILE);
    return is_byte && !has_loads(expr_address(expr_copy(place))) ? expr_address(place) : NULL;
}

static bool follow(Trip *trip, const Stmt *loop, Stmt *stmt, Map *addressed)
{
    int stores = list_length(trip->stores);
    if (stmt->kind == STMT_DECLARE)
        return !stmt->value;
    if (expr_any(stmt->value, is_in_memory, addressed) || expr_any(stmt->target, is_in_memory, addressed))
        return false;
    if (stmt->kind == STMT_IF) {
        const Stmt *exit = list_at(stmt->body, 0);
        trip->may_leave |= stores > 0;
        return exit && exit->kind == STMT_BREAK && exit->construct == loop && !list_length(stmt->other) &&
               !has_loads(at_start(trip, stmt->value));
    }
    if (stmt->kind != STMT_ASSIGN || !type_is_scalar(stmt->target->type) ||
        (stores && has_loads(stmt->value)))
        return false;
    if (stmt_assigned(stmt)) {
        Expr *value = at_start(trip, stmt->value);
        map_put(trip->values, stmt_assigned(stmt), value);
        return !has_loads(value) || byte_address(trip, stmt->value);
    }
    if (stores == 2 || trip->may_leave)
        return false;
    list_add(trip->stores, stmt);
    trip->to[stores] = byte_address(trip, stmt->target);
    trip->from[stores] = byte_address(trip, stmt->value);
    return trip->to[stores] && trip->from[stores];
}

/* How far a variable's next value is from the variable. */
static long long increment(const Var *var, const Expr *next)
{
    const Expr *sum = next->kind == EXPR_ADDRESS ? next->operands[0] : next;
    bool is_sum = (sum != next && sum->kind == EXPR_ELEMENT && is_byte_pointer(var->type)) ||
                  expr_is_op(next, OP_ADD) || expr_is_op(next, OP_SUB);
    if (!is_sum || sum->operands[0]->kind != EXPR_VAR || sum->operands[0]->var != var ||
        !(expr_is_number(sum->operands[1], 1) || expr_is_number(sum->operands[1], -1)))
        return UNKNOWN_STEP;
    return expr_is_op(next, OP_SUB) ? -sum->operands[1]->integer : sum->operands[1]->integer;
}

/* How much an address or a subscript grows from one trip to the next. */
static long long step_of(const Trip *trip, const Expr *expr)
{
    if (expr->kind == EXPR_VAR)
        return map_has(trip->values, expr->var) ? increment(expr->var, map_get(trip->values, expr->var)) : 0;
    if (expr->kind == EXPR_ADDRESS || expr_is_op(expr, OP_CONVERT))
        return step_of(trip, expr->operands[0]);
    if (expr->count != 2)
        return expr->count ? UNKNOWN_STEP : 0;
    long long left = step_of(trip, expr->operands[0]);
    long long right = step_of(trip, expr->operands[1]);
    bool is_sum = expr_is_op(expr, OP_ADD) || (expr->kind == EXPR_ELEMENT && expr->type->bytes == 1);
    if (llabs(left) > 1 || llabs(right) > 1)
        return UNKNOWN_STEP;
    return is_sum ? left + right : expr_is_op(expr, OP_SUB) ? left - right : left || right ? UNKNOWN_STEP : 0;
}

static void emit_move(Builder *at, Var *to, Var *from, Var *bytes)
{
    emit_call(at, NULL, runtime_function("memmove"), expr_var(to), expr_var(from), expr_var(bytes), NULL);
}

/* A loop that reads what it has just written repeats a pattern, which memmove does not. */
static void emit_overlap_check(Builder *at, Var *ahead, Var *behind, Var *bytes)
{
    Expr *distance = expr_binary(OP_SUB, expr_convert(&type_size, expr_var(ahead)),
                                 expr_convert(&type_size, expr_var(behind)));
    Builder overlap = inside(
        emit_if(at, expr_binary(OP_AND, expr_copy(distance), expr_binary(OP_LT, distance, expr_var(bytes)))));
    emit_failure(&overlap, "this loop copies bytes over those that it has yet to read; use memmove");
}

static void emit_moves(Builder *at, Stmt *loop, const Trip *trip, bool is_descending)
{
    const Type *pointer = type_pointer(&type_char);
    Var *to = emit_let(at, "to", expr_convert(pointer, trip->to[0]));
    Var *from = emit_let(at, "from", expr_convert(pointer, trip->from[0]));
    Var *bytes = emit_let(at, "bytes", expr_zero(&type_size));
    FOR_EACH (Stmt, store, trip->stores) {
        store->target = expr_var(bytes);
        store->value = expr_plus(expr_var(bytes), store_index == 0);
    }
    list_add(at->block, loop);
    Builder moving = inside(emit_if(at, expr_var(bytes)));
    for (int i = 0; i < 2 && is_descending; i++) {
        Expr *back =
            expr_binary(OP_SUB, expr_integer(&type_offset, 1), expr_convert(&type_offset, expr_var(bytes)));
        emit_assign(&moving, expr_var(i ? to : from),
                    expr_address(expr_element(expr_var(i ? to : from), back)));
    }
    bool is_swap = trip->to[1];
    if (is_swap || !is_descending)
        emit_overlap_check(&moving, to, from, bytes);
    if (is_swap || is_descending)
        emit_overlap_check(&moving, from, to, bytes);
    Var *held =
        is_swap ? emit_runtime_let(&moving, "held", pointer, "malloc", expr_var(bytes), NULL, NULL) : NULL;
    if (held)
        emit_move(&moving, held, to, bytes);
    emit_move(&moving, to, from, bytes);
    if (held) {
        emit_move(&moving, from, held, bytes);
        emit_call(&moving, NULL, runtime_function("free"), expr_var(held), NULL);
    }
}

static bool rewrite_loop(Builder *at, Stmt *loop, void *addressed)
{
    if (loop->kind != STMT_LOOP || list_length(loop->body) + list_length(loop->other) > LONGEST_TRIP ||
        (loop->value && (has_loads(loop->value) || expr_any(loop->value, is_in_memory, addressed))))
        return false;
    Trip trip = {.values = map_new(), .stores = list_new()};
    List *statements = list_copy(loop->body);
    list_add_all(statements, loop->other);
    FOR_EACH (Stmt, stmt, statements)
        if (!follow(&trip, loop, stmt, addressed))
            return false;
    if (!trip.to[0] ||
        (trip.to[1] && !(expr_equal(trip.to[1], trip.from[0]) && expr_equal(trip.from[1], trip.to[0]))))
        return false;
    /* A byte that is carried to the next trip could steer the loop. */
    FOR_EACH (Stmt, stmt, statements)
        if (stmt->kind == STMT_IF && has_loads(at_start(&trip, stmt->value)))
            return false;
    long long step = step_of(&trip, trip.to[0]);
    if (llabs(step) != 1 || step_of(&trip, trip.from[0]) != step ||
        (loop->value && has_loads(at_start(&trip, loop->value))))
        return false;
    emit_moves(at, loop, &trip, step < 0);
    return true;
}

static void note_cast_to_bytes(Expr **slot, void *found)
{
    const Expr *cast = *slot;
    *(bool *)found |= expr_is_op(cast, OP_CONVERT) && is_byte_pointer(cast->type) &&
                      type_is_pointer(cast->operands[0]->type) && !is_byte_pointer(cast->operands[0]->type);
}

void widen_byte_loops(Function *function)
{
    bool takes_objects_apart = false;
    block_walk(function->body, note_cast_to_bytes, &takes_objects_apart);
    if (takes_objects_apart)
        block_rewrite(function->body, rewrite_loop, addressed_variables(function->body));
}
