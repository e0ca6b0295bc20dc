/* Gathers assignments to derivatives into loops over the directions.
 *
 * What they need of the primal is worked out once, where each stood. The loop can then be put off past primal
 * statements, until one changes something that it still reads. Two rows are the same or apart, so the trips
 * are independent whatever the pointers are.
 */
#include "analysis/values.h"
#include "ir/openmp.h"
#include "lower/directions/widener.h"

enum { LONGEST_RUN = 24 };

typedef struct {
    Widener *widener;
    const Var *count; /* NULL if every row is full */
    Map *addressed;
    Map *mentions; /* derivative variable to their number */
    Map *privates; /* the set of those that one loop declares for itself */
} Looper;

/* The statements of a loop that is yet to be emitted. */
typedef struct {
    const Looper *looper;
    Builder at;
    Block *pending;
    Map *read; /* the set of variables that they mention */
    bool reads_memory;
} Run;

static bool is_derivative(const Expr *expr)
{
    return expr_is_place(expr) && is_number(expr->type) && is_shadow(expr);
}

static bool is_register(const Looper *looper, const Expr *expr)
{
    return expr->kind == EXPR_VAR && expr->var->kind != VAR_GLOBAL && !map_has(looper->addressed, expr->var);
}

static Stmt *emit_directions(const Looper *looper, Builder *at, bool is_whole_row)
{
    int first = looper->widener->is_flat;
    Expr *count =
        looper->count && !is_whole_row ? expr_var((Var *)looper->count) : stride_of(looper->widener);
    Stmt *loop = emit_for(at, "nd", expr_integer(count->type, first), expr_plus(count, first));
    loop->is_along_row = true;
    map_put(looper->widener->loops, loop, expr_plus(expr_var(loop->var), -first));
    return loop;
}

/* The derivatives that live within one trip of a loop with this body, and so need no row. */
static List *privates_of(const Looper *looper, const Block *body)
{
    Map *here = map_new();
    List *fresh = list_new(), *privates = list_new();
    FOR_EACH (Stmt, stmt, body) {
        expr_walk(&stmt->value, count_mention, here);
        if (is_register(looper, stmt->target) && !map_has(here, stmt->target->var))
            list_add(fresh, stmt->target->var);
        expr_walk(&stmt->target, count_mention, here);
    }
    FOR_EACH (Var, var, fresh)
        if (map_count(here, var, 0) == map_count(looper->mentions, var, 0))
            list_add(privates, var);
    return privates;
}

/* GCC before 12.3 makes calls of memcpy and memset of the statements of a loop that copy rows and zero them,
 * and may put those in the wrong order. Returns a copy that must not stay with the rest, if there is one. */
static Stmt *copy_among_moves(const Block *body, const List *privates)
{
    Stmt *copy = NULL;
    int moves = 0;
    FOR_EACH (Stmt, stmt, body) {
        if (stmt->target->kind == EXPR_VAR && list_has(privates, stmt->target->var))
            continue;
        moves += expr_is_place(stmt->value) || expr_is_number(stmt->value, 0);
        if (!copy && expr_is_place(stmt->value))
            copy = stmt;
    }
    return moves > 1 ? copy : NULL;
}

static void emit_loop(const Looper *looper, Block *into, Block *statements, const List *privates)
{
    Stmt *first = list_at(statements, 0);
    Stmt *loop = emit_directions(looper, &(Builder){into, first->span}, false);
    Builder body = inside(loop);
    /* Fortran reaches the parts of a split row through a pointer, which the lanes would share. */
    loop->is_simd =
        !(looper->widener->splits_complex && looper->widener->is_flat) && !block_has_update(statements);
    move_comment(first, loop);
    Map *scalars = map_new();
    FOR_EACH (Var, var, privates) {
        map_add(looper->privates, var);
        map_put(scalars, var, expr_var(emit_declare(&body, var_new(var->name, var->type))->var));
    }
    block_substitute(statements, scalars);
    list_add_all(loop->body, statements);
}

static void emit_loops(const Looper *looper, Block *into, Block *statements)
{
    if (!list_length(statements))
        return;
    const List *privates = privates_of(looper, statements);
    Stmt *copy = copy_among_moves(statements, privates);
    if (!copy) {
        emit_loop(looper, into, statements, privates);
        return;
    }
    Block *pieces[] = {list_new(), list_new(), list_new()}; /* before the copy, itself, and after */
    int piece = 0;
    FOR_EACH (Stmt, stmt, statements) {
        piece = stmt == copy ? 1 : piece ? 2 : 0;
        list_add(pieces[piece], stmt);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++)
        emit_loops(looper, into, pieces[i]);
}

static void end_run(Run *run)
{
    if (!list_length(run->pending))
        return;
    emit_loops(run->looper, run->at.block, run->pending);
    *run = (Run){run->looper, run->at, list_new(), map_new(), false};
}

static bool is_derivative_node(const Expr *node, const void *unused)
{
    (void)unused;
    return is_derivative(node);
}

static bool is_primal_load(const Expr *node, const void *looper)
{
    return expr_is_place(node) && !is_register(looper, node) && !is_shadow(node);
}

/* Subscripts keep their arithmetic, from which a printer tells dimensions apart. */
static bool is_worth_hoisting(const Run *run, const Expr *expr)
{
    if (!is_number(expr->type) || is_register(run->looper, expr))
        return false;
    bool is_decision = expr->kind == EXPR_OP && (op_info(expr->op)->form == FORM_COMPARISON ||
                                                 op_info(expr->op)->form == FORM_LOGICAL);
    return (expr_is_place(expr) || is_decision || (expr->kind == EXPR_OP && type_is_floating(expr->type))) &&
           !is_shadow(expr) && !expr_any(expr, is_derivative_node, NULL);
}

/* One division then serves all the directions. */
static Expr *as_product(const Run *run, Expr *expr)
{
    bool is_quotient = expr_is_op(expr, OP_DIV) || expr_is_op(expr, OP_STRONG_DIV);
    if (!is_quotient || run->looper->widener->request->is_plain || expr->type->kind != TYPE_REAL ||
        expr_any(expr->operands[1], is_derivative_node, NULL))
        return expr;
    Expr *reciprocal = expr_binary(OP_DIV, expr_number(expr->type, 1), expr->operands[1]);
    return expr_op(expr->op == OP_DIV ? OP_MUL : OP_STRONG_MUL, expr->type, expr->operands[0], reciprocal,
                   NULL);
}

static Expr *hoist(Run *run, Expr *expr)
{
    if (is_worth_hoisting(run, expr))
        return expr_var(emit_let(&run->at, type_is_floating(expr->type) ? "factor" : "index", expr));
    if (!expr->count)
        return expr;
    Expr *copy = expr_shallow_copy(as_product(run, expr));
    for (int i = 0; i < copy->count; i++)
        if (i == 0 || !op_is_lazy(copy, NULL))
            copy->operands[i] = hoist(run, copy->operands[i]);
    return copy;
}

static void note_read(Expr **slot, void *context)
{
    Run *run = context;
    if ((*slot)->kind == EXPR_VAR)
        map_add(run->read, (*slot)->var);
    run->reads_memory |= is_primal_load(*slot, run->looper);
}

static void join_run(Run *run, Stmt *stmt)
{
    /* An update names its place once. */
    stmt->value = hoist(run, stmt->update ? stmt->value->operands[1] : stmt->value);
    stmt->target = hoist(run, stmt->target);
    if (stmt->update)
        stmt->value = expr_op(OP_ADD, stmt->value->type, expr_copy(stmt->target), stmt->value, NULL);
    stmt_walk(stmt, note_read, run);
    list_add(run->pending, stmt);
    if (list_length(run->pending) == LONGEST_RUN)
        end_run(run);
}

static bool may_go_first(const Run *run, const Stmt *stmt)
{
    if (stmt->kind != STMT_ASSIGN)
        return stmt->kind == STMT_DECLARE || (stmt->kind == STMT_BLOCK && !list_length(stmt->body));
    if (is_register(run->looper, stmt->target) && !type_is_aggregate(stmt->target->type))
        return !map_has(run->read, stmt->target->var);
    return !run->reads_memory && !is_shadow(stmt->target) && type_is_floating(stmt->target->type);
}

/* A row goes on the stack a number at a time, and comes back last first. */
static void emit_stack_loop(const Looper *looper, Builder *at, Stmt *call)
{
    Stmt *loop = emit_directions(looper, at, false);
    Builder body = inside(loop);
    Expr *target = call->target;
    loop->is_reversed = !list_length(call->arguments);
    if (target)
        call->target = expr_var(emit_declare(&body, var_new("popped", target->type))->var);
    list_add(loop->body, call);
    if (target)
        emit_assign(&body, target, expr_copy(call->target));
}

static bool moves_derivative(const Stmt *stmt)
{
    const Function *callee = stmt_callee(stmt);
    const Expr *pushed = list_at(stmt->partner ? stmt->partner->arguments : stmt->arguments, 0);
    return callee && callee->is_library && pushed && type_is_floating(pushed->type) && is_shadow(pushed);
}

static void form_in_block(const Looper *looper, Block *block)
{
    Run run = {looper, {list_new()}, list_new(), map_new(), false};
    FOR_EACH (Stmt, stmt, block) {
        run.at.span = stmt->span;
        bool sets_row = stmt->kind == STMT_ASSIGN && is_derivative(stmt->target);
        if (sets_row && type_is_floating(stmt->target->type)) {
            join_run(&run, stmt);
            continue;
        }
        if (!may_go_first(&run, stmt))
            end_run(&run);
        form_in_block(looper, stmt->body);
        form_in_block(looper, stmt->other);
        /* A row of integers lies over part of a row of reals, so all of it is erased. */
        if (sets_row)
            list_add(emit_directions(looper, &run.at, true)->body, stmt);
        else if (moves_derivative(stmt))
            emit_stack_loop(looper, &run.at, stmt);
        else
            list_add(run.at.block, stmt);
    }
    end_run(&run);
    if (block)
        list_replace(block, run.at.block);
}

static bool drop_private(Builder *at, Stmt *stmt, void *privates)
{
    (void)at;
    return stmt->kind == STMT_DECLARE && map_has(privates, stmt->var);
}

void form_loops(Widener *widener, Function *function)
{
    Looper looper = {widener, varying_count(widener, function), addressed_variables(function->body),
                     map_new(), map_new()};
    block_walk(function->body, count_mention, looper.mentions);
    form_in_block(&looper, function->body);
    block_rewrite(function->body, drop_private, looper.privates);
}
