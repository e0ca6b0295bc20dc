/* Finds the loops whose trip count is known when they start, and makes them STMT_FOR.
 *
 * Each variable that moves by a fixed step, the one tested or any other, is computed from the counter
 * instead. Then the backward sweep need not store it, and the trips no longer depend on each other through
 * it.
 */
#include "analysis/affine.h"
#include "optimise/dead.h"
#include "prepare/prepare.h"

typedef struct {
    Var *var;
    Stmt *update;
    Expr *step;
    bool is_downward;
} Induction;

typedef struct {
    const Analysis *analysis;
    bool is_for_reverse;
} Counting;

static bool is_left_early(const Stmt *loop)
{
    Map *inner = map_new();
    FOR_EACH_STMT (stmt, list_of((void *)loop)) {
        if (stmt->body && stmt != loop)
            map_add(inner, stmt);
        bool is_own_continue = stmt->kind == STMT_CONTINUE && stmt->construct == loop;
        if (stmt->kind == STMT_RETURN ||
            (stmt->construct && !is_own_continue && !map_has(inner, stmt->construct)))
            return true;
    }
    return false;
}

/* `v = v + step`, `v = v - step` or `v = &v[step]`. */
static Induction *induction_of(const LoopScope *scope, Stmt *stmt)
{
    Var *var = stmt->kind == STMT_ASSIGN ? stmt_assigned(stmt) : NULL;
    const Expr *sum = stmt->value;
    if (!var || !stmt->target->value)
        return NULL;
    if (type_is_pointer(var->type) && sum->kind == EXPR_ADDRESS && sum->operands[0]->kind == EXPR_ELEMENT)
        sum = sum->operands[0];
    else if (var->type->kind != TYPE_INTEGER || !(expr_is_op(sum, OP_ADD) || expr_is_op(sum, OP_SUB)))
        return NULL;
    if (sum->operands[0]->kind != EXPR_VAR || sum->operands[0]->var != var ||
        !is_loop_invariant(scope, sum->operands[1]))
        return NULL;
    Induction *induction = NEW(Induction, var, stmt, sum->operands[1], sum->op == OP_SUB);
    if (induction->step->kind == EXPR_INTEGER && induction->step->integer < 0 &&
        !induction->step->type->is_unsigned) {
        induction->step = expr_integer(induction->step->type, -induction->step->integer);
        induction->is_downward = !induction->is_downward;
    }
    return induction;
}

static List *find_inductions(const LoopScope *scope, const Stmt *loop)
{
    Map *updates = map_new();
    bool has_continue = false;
    FOR_EACH_STMT (stmt, list_of((void *)loop)) {
        if (stmt->var || stmt_assigned(stmt))
            map_count(updates, stmt->var ? stmt->var : stmt_assigned(stmt), 1);
        has_continue |= stmt->kind == STMT_CONTINUE && stmt->construct == loop;
    }
    List *always = list_copy(has_continue ? NULL : loop->body);
    list_add_all(always, loop->other);
    List *inductions = list_new();
    FOR_EACH (Stmt, stmt, always) {
        Induction *induction = induction_of(scope, stmt);
        if (induction && map_count(updates, induction->var, 0) == 1)
            list_add(inductions, induction);
    }
    return inductions;
}

/* The loop runs while `tested` has not passed `bound`. */
typedef struct {
    Induction *tested;
    Expr *start, *bound;
    bool is_inclusive;
    bool is_exact; /* it stops only on reaching the bound, so an unsigned one may wrap on the way */
} Test;

static Expr *starting_value(const LoopScope *scope, const Block *before, Var *var)
{
    const Stmt *last = list_last(before);
    bool is_set = last && last->kind == STMT_ASSIGN && stmt_assigned(last) == var &&
                  is_loop_invariant(scope, last->value);
    return is_set ? expr_copy(last->value) : expr_var(var);
}

static bool is_small_constant(const Expr *expr)
{
    return expr->kind == EXPR_INTEGER && expr->integer >= 0 && expr->integer <= G_MAXINT16;
}

/* Makes the test `v + k < bound` one of `v` alone. Unsigned ones are written so because the bound may be less
 * than `k`, and are taken only where the sum cannot have wrapped. */
static void move_offset(const LoopScope *scope, const Expr *start, const Expr **tested, Op *op, Expr **bound)
{
    const Expr *sum = *tested;
    if (sum->type->kind != TYPE_INTEGER || !(expr_is_op(sum, OP_ADD) || expr_is_op(sum, OP_SUB)))
        return;
    int side = sum->op == OP_ADD && is_loop_invariant(scope, sum->operands[0]);
    const Expr *offset = sum->operands[!side];
    if (!is_loop_invariant(scope, offset))
        return;
    Expr *limit = expr_convert(sum->type, expr_copy(*bound));
    if (!sum->type->is_unsigned) {
        *bound = expr_binary(sum->op == OP_ADD ? OP_SUB : OP_ADD, limit, expr_copy(offset));
    } else if (sum->op == OP_ADD && (*op == OP_LT || *op == OP_LE) && is_small_constant(start) &&
               is_small_constant(offset) && offset->integer > 0) {
        Expr *gap = expr_integer(sum->type, offset->integer - (*op == OP_LE));
        *bound = expr_select(expr_binary(OP_GT, expr_copy(limit), expr_copy(gap)),
                             expr_binary(OP_SUB, limit, gap), expr_zero(sum->type));
        *op = OP_LT;
    } else {
        return;
    }
    *tested = sum->operands[side];
}

static bool match_side(const LoopScope *scope, const Block *before, Induction *induction, int side,
                       Test *test)
{
    static const Op mirrored[OP_COUNT] = {
        [OP_LT] = OP_GT, [OP_GT] = OP_LT, [OP_LE] = OP_GE, [OP_GE] = OP_LE, [OP_NE] = OP_NE};
    const Expr *condition = scope->loop->value;
    const Expr *tested = condition->operands[side];
    Expr *bound = condition->operands[!side];
    Op op = side ? mirrored[condition->op] : condition->op;
    Expr *start = starting_value(scope, before, induction->var);
    /* A counter that is widened for the test takes the same values, unless it or the bound is negative. */
    if (expr_is_op(tested, OP_CONVERT) && tested->type->kind == TYPE_INTEGER &&
        tested->type->bytes >= induction->var->type->bytes && !induction->is_downward &&
        (tested->type->is_unsigned ? start->kind == EXPR_INTEGER && start->integer >= 0
                                   : !induction->var->type->is_unsigned))
        tested = tested->operands[0];
    /* What is converted to unsigned must not be negative, as a sum may be. */
    if (tested == condition->operands[side] || !condition->operands[side]->type->is_unsigned)
        move_offset(scope, start, &tested, &op, &bound);
    if (tested->kind != EXPR_VAR || tested->var != induction->var || induction->step->kind != EXPR_INTEGER ||
        induction->step->integer <= 0 || induction->step->integer > G_MAXINT ||
        !is_loop_invariant(scope, bound))
        return false;
    bool is_unit = expr_is_number(induction->step, 1);
    bool is_towards = induction->is_downward ? op == OP_GT || op == OP_GE : op == OP_LT || op == OP_LE;
    /* An unsigned counter may be meant to wrap past a bound that it can't reach. */
    bool may_wrap = tested->type->is_unsigned && (op == OP_NE ? tested->type->bytes < type_size.bytes
                                                              : induction->is_downward && !is_unit);
    *test = (Test){induction, start, expr_convert(tested->type, expr_copy(bound)), op == OP_LE || op == OP_GE,
                   op == OP_NE};
    return (is_towards || (op == OP_NE && is_unit)) && !may_wrap;
}

static bool match_test(const LoopScope *scope, const Block *before, const List *inductions, Test *test)
{
    const Expr *condition = scope->loop->value;
    if (condition->kind != EXPR_OP || op_info(condition->op)->form != FORM_COMPARISON)
        return false;
    FOR_EACH (Induction, induction, inductions)
        if (match_side(scope, before, induction, 0, test) || match_side(scope, before, induction, 1, test))
            return true;
    return false;
}

static Expr *trip_count(const Test *test)
{
    const Induction *tested = test->tested;
    Expr *low = expr_copy(tested->is_downward ? test->bound : test->start);
    Expr *high = expr_copy(tested->is_downward ? test->start : test->bound);
    Expr *is_entered = expr_binary(test->is_inclusive ? OP_LE : OP_LT, expr_copy(low), expr_copy(high));
    Expr *span = type_is_pointer(low->type) ? expr_op(OP_DISTANCE, &type_offset, high, low, NULL)
                                            : expr_binary(OP_SUB, high, low);
    if (test->is_exact)
        return span;
    Expr *steps = expr_binary(OP_DIV, expr_plus(span, test->is_inclusive ? 0 : -1),
                              expr_integer(&type_int, tested->step->integer));
    return expr_select(is_entered, expr_plus(steps, 1), expr_zero(&type_int));
}

static Expr *advanced(const Induction *induction, const Expr *start, Expr *trips)
{
    const Type *type = induction->var->type;
    Expr *step = expr_copy(induction->step);
    if (!type_is_pointer(type))
        return expr_binary(induction->is_downward ? OP_SUB : OP_ADD, expr_copy(start),
                           expr_binary(OP_MUL, expr_convert(type, trips), step));
    Expr *distance = expr_binary(OP_MUL, expr_convert(&type_offset, trips), expr_convert(&type_offset, step));
    return expr_address(
        expr_element(expr_copy(start), induction->is_downward ? expr_negate(distance) : distance));
}

static bool may_fault(const Expr *node, const void *unused)
{
    (void)unused;
    return node->kind == EXPR_ELEMENT || expr_is_op(node, OP_DIV) || expr_is_op(node, OP_REM);
}

/* A loop that makes no trip does not compute its steps. */
static Expr *final_value(const Induction *induction, const Expr *start, const Expr *trips)
{
    Expr *value = advanced(induction, start, expr_copy(trips));
    return expr_any(induction->step, may_fault, NULL)
               ? expr_select(expr_binary(OP_GT, expr_copy(trips), expr_zero(trips->type)), value,
                             expr_copy(start))
               : value;
}

/* Whether the counter can simply take the variable's place. */
static bool is_plain_counter(const Stmt *loop, const Induction *induction)
{
    Block *after = list_new();
    bool is_after = false;
    for (int part = 0; part < 2; part++)
        FOR_EACH (Stmt, stmt, part ? loop->other : loop->body) {
            if (is_after)
                list_add(after, stmt);
            is_after |= stmt == induction->update;
        }
    return !map_has(mentioned_variables(after), induction->var) &&
           induction->var->type->kind == TYPE_INTEGER && expr_is_number(induction->step, 1);
}

/* Its bounds are the variable's own, so the loop reads as it was written. */
static Stmt *emit_plain_loop(Builder *at, const Test *test)
{
    bool is_downward = test->tested->is_downward;
    Expr *first =
        is_downward ? expr_plus(expr_copy(test->bound), !test->is_inclusive) : expr_copy(test->start);
    Expr *limit = is_downward ? expr_plus(expr_copy(test->start), 1)
                              : expr_plus(expr_copy(test->bound), test->is_inclusive);
    Stmt *loop = emit_for(at, test->tested->var->name, first, expr_convert(test->tested->var->type, limit));
    loop->var->type = type_unqualified(test->tested->var->type);
    loop->var->span = test->tested->var->span;
    loop->is_reversed = is_downward;
    return loop;
}

static Expr *trips_before(const Stmt *loop)
{
    if (loop->is_reversed)
        return expr_binary(OP_SUB, expr_plus(expr_copy(loop->limit), -1), expr_var(loop->var));
    return expr_binary(OP_SUB, expr_var(loop->var), expr_copy(loop->value));
}

/* Before a loop, at the top of each trip, and after it. */
typedef struct {
    Builder *before, *entry, *after;
} Around;

static void emit_final_value(Builder *after, const Induction *induction, const Expr *start, const Expr *trips)
{
    Builder moved = may_trap(induction->step) ? inside(emit_if(after, expr_copy(trips))) : *after;
    emit_assign(&moved, expr_var(induction->var), final_value(induction, start, trips));
}

static void derive_induction(const Around *around, const Stmt *loop, const Induction *induction, Expr *start,
                             const Expr *trips)
{
    start = emit_snapshot(around->before, arena_format("first_%s", induction->var->name), start);
    emit_final_value(around->after, induction, start, trips);
    emit_assign(around->entry, expr_var(induction->var), advanced(induction, start, trips_before(loop)));
}

/* The backward sweep can't know its trips from its bounds, so it has to count them. */
static void uncount_loop(Builder *at, Stmt *loop)
{
    Var *counter = loop->var;
    Expr *bound = loop->is_reversed ? loop->value : loop->limit;
    emit_declare(at, counter);
    emit_assign(at, expr_var(counter), loop->is_reversed ? expr_plus(loop->limit, -1) : loop->value);
    Builder step = {list_new(), at->span};
    emit_assign(&step, expr_var(counter), expr_plus(expr_var(counter), loop->is_reversed ? -1 : 1));
    *loop = (Stmt){.kind = STMT_LOOP,
                   .span = loop->span,
                   .comment = loop->comment,
                   .name = loop->name,
                   .value = expr_binary(loop->is_reversed ? OP_GE : OP_LT, expr_var(counter), bound),
                   .body = loop->body,
                   .other = step.block,
                   .facts = loop->facts};
}

/* For a loop that the front end has counted. */
static bool derive_inductions(const Counting *counting, Builder *at, Stmt *loop)
{
    bool has_candidate = false;
    FOR_EACH (Stmt, stmt, loop->body)
        has_candidate |= stmt->kind == STMT_ASSIGN && stmt->target->value &&
                         !type_is_floating(stmt->target->type) &&
                         expr_mentions(stmt->value, stmt->target->var);
    if (!has_candidate || !counting->is_for_reverse)
        return false;
    LoopScope scope = loop_scope(loop, stmt_writes(counting->analysis, loop));
    const List *inductions = find_inductions(&scope, loop);
    if (!list_length(inductions))
        return false;
    Builder entry = {list_new(), at->span};
    Builder after = {list_new(), at->span};
    Expr *span = expr_binary(OP_SUB, expr_copy(loop->limit), expr_copy(loop->value));
    Expr *trips =
        emit_snapshot(at, "trips",
                      expr_select(expr_binary(OP_LT, expr_copy(loop->value), expr_copy(loop->limit)), span,
                                  expr_zero(&type_int)));
    FOR_EACH (Induction, induction, inductions)
        derive_induction(&(Around){at, &entry, &after}, loop, induction, expr_var(induction->var), trips);
    list_add_all(entry.block, loop->body);
    loop->body = entry.block;
    list_add(at->block, loop);
    list_add_all(at->block, after.block);
    return true;
}

static bool count_loop(Builder *at, Stmt *old, void *context)
{
    const Counting *counting = context;
    if (old->kind == STMT_FOR && !is_left_early(old))
        return derive_inductions(counting, at, old);
    if (old->kind == STMT_FOR && counting->is_for_reverse) {
        uncount_loop(at, old);
        return false;
    }
    if (old->kind != STMT_LOOP || !old->value || is_left_early(old))
        return false;
    LoopScope scope = loop_scope(old, stmt_writes(counting->analysis, old));
    List *inductions = find_inductions(&scope, old);
    Test test;
    if (!match_test(&scope, at->block, inductions, &test))
        return false;
    bool is_plain = is_plain_counter(old, test.tested);
    if (!counting->is_for_reverse && block_has_loop(old->body) && !(is_plain && list_length(inductions) == 1))
        return false;
    continues_to_breaks(old);
    /* Later passes may not move a division that could trap, but the loop is sure to make this one. */
    if (may_trap(test.bound) && !reads_memory(test.bound))
        test.bound = expr_var(emit_let(at, "bound", test.bound));

    Builder entry = {list_new(), at->span};
    Builder after = {list_new(), at->span};
    Builder detached = {list_new(), at->span};
    Expr *trips = emit_snapshot(at, "trips", trip_count(&test));
    Stmt *loop = is_plain ? emit_plain_loop(&detached, &test)
                          : emit_for(&detached, "trip", expr_zero(&type_int), expr_copy(trips));
    FOR_EACH (Induction, induction, inductions) {
        Var *var = induction->var;
        bool is_counter = is_plain && induction == test.tested;
        Expr *start = induction == test.tested ? expr_copy(test.start) : expr_var(var);
        if (!is_counter) {
            derive_induction(&(Around){at, &entry, &after}, loop, induction, start, trips);
            continue;
        }
        emit_final_value(&after, induction, start, trips);
        Map *replacements = map_new();
        map_put(replacements, var, expr_var(loop->var));
        list_remove(old->body, induction->update);
        block_substitute(old->body, replacements);
    }
    list_add_all(loop->body, entry.block);
    list_add_all(loop->body, old->body);
    list_add(at->block, loop);
    list_add_all(at->block, after.block);
    return true;
}

void count_loops(const Analysis *analysis, Function *function, bool is_for_reverse)
{
    block_rewrite(function->body, count_loop, &(Counting){analysis, is_for_reverse});
}
