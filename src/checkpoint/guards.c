/* Puts guards before the stores and loads that need them.
 *
 * One guard before an innermost loop does for all the elements that an access runs through. Where that is not
 * possible, the loop is written twice, so that the usual form stays vectorised.
 */
#include "checkpoint/time_loops.h"

#include "ir/runtime.h"
#include "optimise/accesses.h"

typedef struct {
    const Guarding *guarding;
    Builder *at;
    Map *hoisted; /* the set of places whose guards are before the loop; may be NULL */
} Site;

static Expr *number(int value)
{
    return expr_integer(&type_int, value);
}

void emit_guard(Builder *at, Expr *start, int how, Expr *bytes)
{
    emit_call(at, NULL, runtime_function("adjoin_guard"), start, number(how), bytes, NULL);
}

int guard_for_adjoints(int kind, const Type *type)
{
    return kind + SIZE_UNIT * (type->kind == TYPE_COMPLEX ? type->element : type)->bytes;
}

static bool is_adjoint(const Expr *place)
{
    return expr_is_place(place) && !place->value && type_is_floating(place->type) && is_shadow(place);
}

/* A forward sweep meets the caller's adjoints only to clear them, which a replay must not do. */
static bool is_callers_adjoint(const Guarding *guarding, const Expr *place)
{
    FOR_EACH_CELL (cell, guarding->is_replayed && is_adjoint(place) ? place->cells : NULL)
        if (cell->object->outlives)
            return true;
    return false;
}

/* What the optimiser has declared holds nothing from one trip to the next. */
static bool is_in_reach(const Guarding *guarding, const Expr *place)
{
    const Var *var = place_variable(place);
    return !place->value && (!var || var->kind == VAR_GLOBAL || var->is_linear ||
                             map_has(guarding->checkpointing->declarations, var));
}

static int how_written(const Guarding *guarding, const Stmt *stmt)
{
    const Expr *place = stmt->target;
    if (!place || !is_in_reach(guarding, place))
        return 0;
    if (is_adjoint(place))
        return is_callers_adjoint(guarding, place) ? guard_for_adjoints(IS_ADJOINT, place->type) : 0;
    Expr **pointer = place_pointer(place);
    if (pointer && !place->cells && guarding->is_replayed && !is_shadow(place) &&
        !((*pointer)->kind == EXPR_VAR && (*pointer)->var->is_tape)) {
        diag_error(guarding->checkpointing->diags, stmt->span, "optimising has lost track of this store");
        diag_help(guarding->checkpointing->diags, "this is a fault in adjoin: please report it");
    }
    return guard_for_write(guarding->checkpointing, place->cells, stmt->facts);
}

static int how_read(const Guarding *guarding, const Expr *place)
{
    return guarding->is_replayed && !place->value && !is_shadow(place) && !place->type->is_verbatim
               ? guard_for_read(guarding->checkpointing, place->cells)
               : 0;
}

static const Expr *addressable(const Expr *place)
{
    return place->kind == EXPR_FIELD && place->field->bits ? place->operands[0] : place;
}

static void guard_place(const Site *site, const Expr *place, int how)
{
    if (how && !(site->hoisted && map_has(site->hoisted, place)))
        emit_guard(site->at, expr_address(expr_copy(addressable(place))), how,
                   expr_sizeof(addressable(place)->type));
}

static void guard_reads(const Site *site, const Expr *expr, bool is_read);

/* An operand that may be skipped has its guards under the same condition. */
static void guard_lazy_reads(const Site *site, const Expr *expr)
{
    guard_reads(site, expr->operands[0], true);
    for (int i = 1; i < expr->count; i++) {
        Builder at = {list_new(), site->at->span};
        guard_reads(&(Site){site->guarding, &at, site->hoisted}, expr->operands[i], true);
        Expr *condition = list_length(at.block) ? expr_copy(expr->operands[0]) : NULL;
        if (condition)
            emit_if(site->at, expr->op == OP_OR || i == 2 ? expr_not(condition) : condition)->body = at.block;
    }
}

static void guard_reads(const Site *site, const Expr *expr, bool is_read)
{
    if (!expr || expr->is_shared)
        return;
    if (op_is_lazy(expr, NULL)) {
        guard_lazy_reads(site, expr);
        return;
    }
    for (int i = 0; i < expr->count; i++)
        guard_reads(site, expr->operands[i],
                    expr->kind != EXPR_ADDRESS &&
                        (!expr_is_place(expr) || i > 0 || type_is_pointer(expr->operands[0]->type)));
    if (is_read && expr_is_place(expr))
        guard_place(site, expr, how_read(site->guarding, expr));
}

static void guard_own_reads(const Site *site, const Stmt *stmt)
{
    FOR_EACH_EXPR (expr, stmt)
        guard_reads(site, site->guarding->is_replayed ? expr : NULL, expr != stmt->target);
}

void emit_read_guards(const Guarding *guarding, Builder *at, Stmt *stmt)
{
    guard_own_reads(&(Site){guarding, at}, stmt);
}

static void find_callers_adjoint(Expr **slot, void *context)
{
    Site *site = context;
    if (is_callers_adjoint(site->guarding, *slot))
        site->at = NULL;
}

/* Whether it clears the caller's adjoint, or saves what that held. */
static bool meets_adjoint(const Guarding *guarding, Stmt *stmt)
{
    Site site = {guarding, &(Builder){NULL}};
    if (guarding->is_replayed)
        stmt_walk_unshared(stmt, find_callers_adjoint, &site);
    return !site.at && (stmt->kind == STMT_ASSIGN || calls_runtime(stmt, "adjoin_push"));
}

/* The guard has set aside what it held. */
static void zero_callers_adjoint(Expr **slot, void *guarding)
{
    if (is_callers_adjoint(guarding, *slot))
        *slot = expr_zero(type_unqualified((*slot)->type));
}

/* Emits a simple statement as careful code runs it. */
static void emit_careful(const Site *site, Stmt *stmt)
{
    guard_own_reads(site, stmt);
    guard_place(site, stmt->target, how_written(site->guarding, stmt));
    if (stmt->target && is_callers_adjoint(site->guarding, stmt->target))
        return;
    if (meets_adjoint(site->guarding, stmt))
        stmt_walk_reads(stmt, zero_callers_adjoint, (void *)site->guarding);
    list_add(site->at->block, stmt);
}

static void emit_if_careful(const Guarding *guarding, Builder *at, Block *careful, Stmt *usual)
{
    if (!list_length(careful) && !usual)
        return;
    Stmt *test = emit_if(at, expr_var(guarding->careful));
    test->body = careful;
    if (usual)
        list_add(test->other, usual);
}

static Stmt *copy_of(Stmt *stmt)
{
    Stmt *copy = list_at(block_copy(list_of(stmt), map_new()), 0);
    FOR_EACH_STMT (inner, list_of(stmt))
        inner->comment = NULL;
    return copy;
}

void guard_statement(const Guarding *guarding, Builder *at, Stmt *stmt)
{
    Builder careful = {list_new(), stmt->span};
    Stmt *usual = meets_adjoint(guarding, stmt) ? copy_of(stmt) : NULL;
    emit_careful(&(Site){guarding, &careful}, stmt);
    if (!usual)
        list_pop(careful.block);
    emit_if_careful(guarding, at, careful.block, usual);
    if (!usual)
        list_add(at->block, stmt);
}

/* ---- Innermost loops ---- */

bool emit_guard_before(Builder *at, const LoopScope *scope, const Expr *place, int how)
{
    const Stmt *loop = scope->loop;
    Stream stream;
    if (addressable(place) != place || !stream_of(scope, place, &stream))
        return false;
    Expr *address = expr_address(expr_copy(place));
    Expr *first = expr_on_trip(scope, address, loop->value);
    Expr *last = expr_on_trip(scope, address, expr_plus(expr_copy(loop->limit), -1));
    if (first && last && !stream.stride)
        emit_guard(at, first, how, expr_sizeof(place->type));
    else if (first && last)
        emit_call(at, NULL, runtime_function("adjoin_guard_each"), first, last, number(how),
                  expr_binary(OP_SUB, expr_convert(&type_offset, expr_copy(loop->limit)),
                              expr_convert(&type_offset, expr_copy(loop->value))),
                  expr_sizeof(place->type), NULL);
    return first && last;
}

typedef struct {
    const Expr *place;
    int how;
} Need;

typedef struct {
    const Guarding *guarding;
    List *needs;
} Needs;

static void note_read_need(Expr **slot, void *context)
{
    const Needs *needs = context;
    if (how_read(needs->guarding, *slot))
        list_add(needs->needs, SCRATCH(Need, *slot, how_read(needs->guarding, *slot)));
}

static bool is_stored_on_every_path(const Block *block, const Expr *place)
{
    FOR_EACH (Stmt, stmt, block)
        if (stmt->kind == STMT_IF
                ? is_stored_on_every_path(stmt->body, place) && is_stored_on_every_path(stmt->other, place)
                : stmt->target && expr_identical(stmt->target, place))
            return true;
    return false;
}

/* A guard may take in more than is accessed, but only memory that is sure to be there. */
static bool is_met_on_every_trip(const LoopScope *scope, const List *accesses, const Expr *place)
{
    FOR_EACH (Access, access, accesses)
        if (access->is_unconditional && expr_identical(access->place, place))
            return true;
    return is_stored_on_every_path(scope->loop->body, place);
}

/* Returns the set of places that it has seen to. */
static Map *hoist_guards(const Guarding *guarding, Builder *at, Stmt *loop, const List *needs)
{
    Map *hoisted = map_new();
    if (loop->kind != STMT_FOR || stmt_is_cut_short(loop))
        return hoisted;
    LoopScope scope = loop_scope(loop, stmt_writes(guarding->checkpointing->analysis, loop));
    const List *accesses = loop_accesses(&scope);
    Builder entered = {list_new(), loop->span};
    FOR_EACH (Need, need, needs) {
        bool is_done = false;
        FOR_EACH (Need, earlier, needs)
            is_done |= earlier->how == need->how && map_has(hoisted, earlier->place) &&
                       expr_identical(earlier->place, need->place);
        if (is_done || (is_met_on_every_trip(&scope, accesses, need->place) &&
                        emit_guard_before(&entered, &scope, need->place, need->how)))
            map_add(hoisted, need->place);
    }
    if (list_length(entered.block))
        emit_if(at, expr_binary(OP_LT, expr_copy(loop->value), expr_copy(loop->limit)))->body = entered.block;
    return hoisted;
}

static bool make_careful(Builder *at, Stmt *stmt, void *context)
{
    const Site *site = context;
    emit_careful(&(Site){site->guarding, at, site->hoisted}, stmt);
    return true;
}

static void guard_innermost(const Guarding *guarding, Builder *at, Stmt *loop)
{
    Needs needs = {guarding, list_new()};
    bool is_changed = false;
    FOR_EACH_STMT (stmt, loop->body) {
        if (guarding->is_replayed)
            stmt_walk_reads(stmt, note_read_need, &needs);
        if (how_written(guarding, stmt))
            list_add(needs.needs, SCRATCH(Need, stmt->target, how_written(guarding, stmt)));
        is_changed |= meets_adjoint(guarding, stmt);
    }
    Builder careful = {list_new(), loop->span};
    Map *hoisted = list_length(needs.needs) ? hoist_guards(guarding, &careful, loop, needs.needs) : NULL;
    bool has_inner_guards = hoisted && map_size(hoisted) < list_length(needs.needs);
    Stmt *usual = is_changed || has_inner_guards ? copy_of(loop) : NULL;
    if (usual) {
        block_rewrite(loop->body, make_careful, &(Site){guarding, NULL, hoisted});
        loop->is_simd &= !has_inner_guards;
        loop->reductions = loop->is_simd ? loop->reductions : NULL;
        list_add(careful.block, loop);
    }
    emit_if_careful(guarding, at, careful.block, usual);
    if (!usual)
        list_add(at->block, loop);
}

static bool is_innermost(const Stmt *loop)
{
    FOR_EACH_STMT (stmt, loop->body)
        if (stmt_is_loop(stmt) || (stmt->kind == STMT_CALL && !calls_runtime(stmt, "adjoin_push")))
            return false;
    return true;
}

/* ---- Blocks ---- */

static void guard_condition(const Guarding *guarding, Builder *at, Stmt *construct)
{
    Builder careful = {list_new(), construct->span};
    emit_read_guards(guarding, &careful, construct);
    emit_if_careful(guarding, at, careful.block, NULL);
}

static void guard_construct(const Guarding *guarding, Builder *at, Stmt *stmt)
{
    Guarding inner = *guarding;
    bool is_time_loop = stmt->is_time_loop && map_has(guarding->checkpointing->by_forward, stmt);
    inner.is_replayed |= is_time_loop;
    guard_condition(guarding, at, stmt);
    if (stmt->kind == STMT_FOR && !is_time_loop && !stmt->is_threaded && is_innermost(stmt)) {
        guard_innermost(guarding, at, stmt);
        return;
    }
    guard_block(&inner, stmt->body);
    guard_block(&inner, stmt->other);
    if (stmt->kind == STMT_LOOP)
        guard_condition(
            guarding,
            &(Builder){list_length(stmt->other) || stmt_is_cut_short(stmt) ? stmt->other : stmt->body,
                       stmt->span},
            stmt);
    list_add(at->block, stmt);
}

void guard_block(const Guarding *guarding, Block *block)
{
    if (!list_length(block))
        return;
    Builder at = {list_new()};
    FOR_EACH (Stmt, stmt, block) {
        int first = list_length(at.block);
        at.span = stmt->span;
        if (stmt->body)
            guard_construct(guarding, &at, stmt);
        else if (stmt->kind == STMT_CALL)
            guard_call(guarding, &at, stmt);
        else
            guard_statement(guarding, &at, stmt);
        if (list_at(at.block, first) != stmt)
            move_comment(stmt, list_at(at.block, first));
    }
    list_replace(block, at.block);
}
