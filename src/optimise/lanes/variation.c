#include "ir/runtime.h"
#include "optimise/accesses.h"
#include "optimise/lanes/nest.h"

void note_obstacle(Nest *nest, const char *obstacle)
{
    nest->obstacle = nest->obstacle ? nest->obstacle : obstacle;
}

static bool is_own_name(const Nest *nest, const Expr *expr)
{
    expr = expr_uncast(expr);
    return expr->kind == EXPR_VAR && map_has(nest->own, expr->var);
}

bool is_own_place(const Nest *nest, const Expr *place)
{
    return place->kind == EXPR_ELEMENT && is_own_name(nest, place->operands[0]);
}

/* It is the same for every lane, since their elements are interleaved. */
static bool is_own_pointer(const Nest *nest, const Expr *pointer)
{
    pointer = expr_uncast(pointer);
    return pointer->kind == EXPR_ADDRESS ? is_own_place(nest, pointer->operands[0])
                                         : type_is_pointer(pointer->type) && is_own_name(nest, pointer);
}

bool is_varying(const Nest *nest, const Expr *expr)
{
    if (!expr)
        return false;
    if (expr->kind == EXPR_ADDRESS && is_own_place(nest, expr->operands[0]))
        return is_varying(nest, expr->operands[0]->operands[1]);
    for (int i = 0; i < expr->count; i++)
        if (is_varying(nest, expr->operands[i]))
            return true;
    return expr->kind == EXPR_VAR ? map_has(nest->varying, expr->var) : is_own_place(nest, expr);
}

bool runs_per_lane(const Nest *nest, const Stmt *stmt)
{
    if (stmt->kind == STMT_ASSIGN)
        return !stmt->target->value || map_has(nest->varying, stmt->target->var);
    if (stmt->kind == STMT_IF || stmt->kind == STMT_FOR)
        return is_varying(nest, stmt->value) || is_varying(nest, stmt->limit);
    return stmt->kind == STMT_LOOP || (stmt->kind == STMT_BLOCK && list_length(stmt->body));
}

bool has_exact_call(const Stmt *outer)
{
    FOR_EACH_STMT (stmt, list_of((void *)outer))
        if (expr_any(stmt->value, op_is_expensive, NULL) &&
            (stmt->kind != STMT_ASSIGN || !may_be_approximate(stmt)))
            return true;
    return false;
}

static bool gives_block(const Stmt *call)
{
    return stmt_calls(call, "adjoin_alloc") || stmt_calls(call, "adjoin_alloc_zeroed") ||
           stmt_calls(call, "adjoin_push_array") || stmt_calls(call, "adjoin_pop_array");
}

static void vary_call(Nest *nest, const Stmt *call)
{
    const Function *callee = stmt_callee(call);
    bool is_pop = callee && callee->is_library && g_str_has_prefix(callee->name, "adjoin_pop_");
    bool is_push = callee && callee->is_library && g_str_has_prefix(callee->name, "adjoin_push_");
    if (gives_block(call)) {
        if (call->target)
            map_add(nest->own, call->target->var);
        if (is_varying(nest, list_at(call->arguments, 0)))
            note_obstacle(nest, "its trips need different amounts of memory");
    } else if (is_pop && call->partner && call->target) {
        const Expr *pushed = list_at(call->partner->arguments, 0);
        if (is_own_pointer(nest, pushed) || is_varying(nest, pushed))
            map_add(is_varying(nest, pushed) ? nest->varying : nest->own, call->target->var);
    } else if (is_push && list_length(call->arguments) == 1) {
        const Expr *pushed = list_at(call->arguments, 0);
        if (type_is_pointer(pushed->type) && is_varying(nest, pushed))
            note_obstacle(nest, "it records a pointer");
    } else if (!stmt_calls(call, "adjoin_enter") && !stmt_calls(call, "adjoin_leave")) {
        note_obstacle(
            nest, callee ? arena_format("it calls '%s'", callee->origin ? callee->origin->name : callee->name)
                         : "it calls through a pointer");
    }
}

static void vary_block(Nest *nest, const Block *block, bool is_per_lane)
{
    FOR_EACH (Stmt, stmt, block) {
        Var *assigned = stmt->kind == STMT_ASSIGN && stmt->target->value ? stmt->target->var : NULL;
        if (stmt->construct || stmt->kind == STMT_RETURN)
            note_obstacle(nest, "it is left early");
        if (stmt->kind == STMT_CALL && is_per_lane)
            note_obstacle(nest, "it records or calls under a condition that differs between trips");
        if (stmt->kind == STMT_CALL)
            vary_call(nest, stmt);
        if (stmt->kind == STMT_DECLARE && !is_per_lane && stmt->var->type->kind == TYPE_ARRAY)
            map_add(nest->own, stmt->var);
        if (assigned && (is_per_lane || is_varying(nest, stmt->value) || !map_has(nest->inner, assigned)))
            map_add(nest->varying, assigned);
        else if (assigned && is_own_pointer(nest, stmt->value))
            map_add(nest->own, assigned);
        bool is_inside = is_per_lane || runs_per_lane(nest, stmt);
        if (stmt->kind == STMT_FOR && is_inside)
            map_add(nest->varying, stmt->var);
        vary_block(nest, stmt->body, is_inside);
        vary_block(nest, stmt->other, is_inside);
    }
}

/* An own array may be subscripted, and have a pointer set into it that is the same for every lane. */
static bool is_tame(const Nest *nest, const Expr *expr)
{
    if (is_own_place(nest, expr))
        return expr->operands[0]->kind == EXPR_VAR && type_is_scalar(expr->type) &&
               !type_is_pointer(expr->type) && is_tame(nest, expr->operands[1]);
    if (is_own_pointer(nest, expr) || is_own_name(nest, expr))
        return false;
    for (int i = 0; i < expr->count; i++)
        if (!is_tame(nest, expr->operands[i]))
            return false;
    return true;
}

static bool handles_own_tamely(const Nest *nest, const Stmt *stmt)
{
    if (stmt->kind == STMT_CALL)
        return !stmt->target || !map_has(nest->own, stmt->target->var) ||
               !map_has(nest->varying, stmt->target->var);
    if (stmt->kind == STMT_ASSIGN && is_own_name(nest, stmt->target))
        return is_own_pointer(nest, stmt->value) && !map_has(nest->varying, stmt->target->var) &&
               (expr_uncast(stmt->value)->kind == EXPR_VAR ||
                is_tame(nest, expr_uncast(stmt->value)->operands[0]));
    return (!stmt->target || is_tame(nest, stmt->target)) && (!stmt->value || is_tame(nest, stmt->value)) &&
           (!stmt->limit || is_tame(nest, stmt->limit));
}

static void check_locals(Nest *nest, const Block *block, Map *addressed)
{
    FOR_EACH (Stmt, stmt, block) {
        const Var *var = stmt->kind == STMT_DECLARE ? stmt->var : NULL;
        if (var &&
            (map_has(nest->own, var) ? is_varying(nest, stmt->value)
                                     : !type_is_scalar(var->type) || map_has(addressed, var) ||
                                           (type_is_described(var->type) && map_has(nest->varying, var))))
            note_obstacle(nest, arena_format("each lane would need its own '%s'", var->name));
        if (!runs_per_lane(nest, stmt)) {
            check_locals(nest, stmt->body, addressed);
            check_locals(nest, stmt->other, addressed);
        }
    }
}

static bool pushes_per_lane(const Nest *nest, const Stmt *loop)
{
    FOR_EACH_STMT (stmt, loop->body)
        if (stmt_callee(stmt) && g_str_has_prefix(stmt_callee(stmt)->name, "adjoin_push_") && !stmt->target &&
            is_varying(nest, list_at(stmt->arguments, 0)))
            return true;
    return false;
}

/* A loop's arrays of records are pushed before it, and popped before its adjoint. What lanes push inside the
 * loop would join them on that stack, and be on top. */
static void check_record_order(Nest *nest, const Block *block)
{
    bool has_arrays = false;
    FOR_EACH (Stmt, stmt, block) {
        has_arrays |= stmt_calls(stmt, "adjoin_push_array") && (!stmt->target || stmt->target->var->is_tape);
        if (has_arrays && stmt->kind == STMT_FOR && pushes_per_lane(nest, stmt))
            note_obstacle(nest, "an inner loop records both in arrays and on the stack");
        has_arrays &= stmt->kind != STMT_FOR;
        check_record_order(nest, stmt->body);
        check_record_order(nest, stmt->other);
    }
}

void find_variation(Nest *nest)
{
    FOR_EACH_STMT (stmt, nest->loops)
        map_add(nest->inner, stmt->var);
    FOR_EACH (Stmt, loop, nest->loops)
        map_add(nest->varying, loop->var);
    for (int known = -1; !nest->obstacle && known != map_size(nest->varying) + map_size(nest->own);) {
        known = map_size(nest->varying) + map_size(nest->own);
        FOR_EACH (Stmt, loop, nest->loops)
            vary_block(nest, loop->body, false);
    }
    FOR_EACH (Stmt, loop, nest->obstacle ? NULL : nest->loops) {
        check_locals(nest, loop->body, addressed_variables(loop->body));
        check_record_order(nest, loop->body);
        FOR_EACH_STMT (stmt, loop->body)
            if (!handles_own_tamely(nest, stmt))
                note_obstacle(nest, "the address of a trip's own array is passed on");
    }
}
