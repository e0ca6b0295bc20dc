#include "diff/transpose.h"

#include "diff/adjoints.h"

typedef struct {
    Map *comments; /* the facts of a source statement, to the user's words on it until they are used */
    Map *totals;   /* loop that is not counted, to the assignment that reads its number of trips */
    Sweeps *sweeps;
} Transposer;

static bool is_linear_value(const Var *var)
{
    return var->is_linear && type_is_floating(var->type);
}

/* A loop that is not counted counts its own trips, and the statement after it says how many there were. */
static bool count_trips(Builder *at, Stmt *loop, void *totals)
{
    if (loop->kind != STMT_LOOP)
        return false;
    Var *trips = emit_let(at, "trips", expr_zero(&type_long_long));
    Builder body = inside(loop);
    emit_assign(&body, expr_var(trips), expr_plus(expr_var(trips), 1));
    list_add(at->block, loop);
    emit_let(at, "trips", expr_var(trips));
    map_put(totals, loop, list_last(at->block));
    return true;
}

static void mirror(const Transposer *transposer, const Builder *at, int first, const Stmt *forward)
{
    for (int i = first; i < list_length(at->block); i++)
        map_put(transposer->sweeps->mirrors, list_at(at->block, i), forward);
    Stmt *leader = list_at(at->block, first);
    if (leader && map_get(transposer->comments, forward->facts)) {
        leader->comment = map_get(transposer->comments, forward->facts);
        map_put(transposer->comments, forward->facts, NULL);
    }
}

static void emit_adjoint_variable(Builder *at, Var *var)
{
    emit_declare(at, var);
    emit_assign(at, expr_var(var), expr_zero(var->type));
}

static void transpose_call(const Transposer *transposer, Builder *at, Stmt *call)
{
    const Sweeps *callee = map_get(transposer->sweeps->all, stmt_callee(call));
    List *forward = list_new();
    List *backward = list_new();
    FOR_EACH (Expr, argument, call->arguments) {
        bool is_adjoint = type_is_floating(argument->type) && is_shadow(argument);
        list_add(backward, is_adjoint ? expr_address(argument) : expr_copy(argument));
        if (!is_adjoint)
            list_add(forward, argument);
    }
    call->arguments = forward;
    const Var *seed = callee->seed;
    Expr *adjoint = seed ? call->shadow : NULL;
    if (seed) {
        list_add(backward, adjoint ? expr_copy(adjoint) : expr_zero(seed->type));
        call->shadow = NULL;
    }
    if (!callee->is_done || list_length(callee->backward->body))
        emit_call(at, NULL, callee->backward, NULL)->arguments = backward;
    if (adjoint)
        emit_assign(at, adjoint, expr_zero(adjoint->type));
}

static void transpose_block(const Transposer *transposer, Block *forward, Builder *at);

static void transpose_construct(const Transposer *transposer, Builder *at, const Stmt *stmt)
{
    Builder body = {list_new(), stmt->span};
    Builder other = {list_new(), stmt->span};
    transpose_block(transposer, stmt->body, &body);
    if (stmt->kind == STMT_IF)
        transpose_block(transposer, stmt->other, &other);
    if (!list_length(body.block) && !list_length(other.block))
        return;
    Stmt *reversed = NULL;
    if (stmt->kind == STMT_IF) {
        reversed = emit_if(at, expr_copy(stmt->value));
        reversed->other = other.block;
    } else if (stmt->kind == STMT_FOR) {
        reversed = emit_for(at, stmt->var->name, expr_copy(stmt->value), expr_copy(stmt->limit));
        reversed->is_reversed = !stmt->is_reversed;
        reversed->directive = stmt->directive;
        reversed->arguments = list_length(stmt->arguments) ? list_of(copy_of_argument(stmt, 0)) : NULL;
    } else {
        const Stmt *total = map_get(transposer->totals, stmt);
        reversed = emit_for(at, "trip", expr_zero(&type_int), expr_copy(total->value));
    }
    reversed->body = body.block;
}

static void transpose_statement(const Transposer *transposer, Builder *at, Stmt *stmt)
{
    if (stmt->is_linear) {
        emit_transposed_assignment(at, stmt->target, stmt->value, stmt->is_first_store);
        leave_anchor(stmt);
    } else if (stmt->is_undo) {
        Stmt *undo = arena_copy(stmt, sizeof *stmt);
        undo->is_undo = false;
        list_add(at->block, undo);
        leave_anchor(stmt);
    } else if (stmt->body) {
        transpose_construct(transposer, at, stmt);
    } else if (stmt->kind == STMT_CALL && map_has(transposer->sweeps->all, stmt_callee(stmt))) {
        transpose_call(transposer, at, stmt);
    } else if (stmt->kind == STMT_RETURN && stmt->shadow && !type_is_pointer(stmt->shadow->type)) {
        if (type_is_scalar(stmt->shadow->type))
            emit_transposed_value(at, stmt->shadow, expr_var(transposer->sweeps->seed));
        stmt->shadow = NULL;
    }
}

static void transpose_block(const Transposer *transposer, Block *forward, Builder *at)
{
    Builder declarations = {list_new(), at->span};
    Builder statements = {list_new(), at->span};
    FOR_EACH_REVERSED (Stmt, stmt, forward) {
        /* What an undo puts back is what the statement after it changed. */
        const Stmt *next = stmt->is_undo ? list_at(forward, stmt_index + 1) : NULL;
        const Stmt *mirrored = next && next->kind != STMT_IF && !stmt_is_loop(next) ? next : stmt;
        int first = list_length(statements.block);
        statements.span = stmt->span;
        if (stmt->kind == STMT_DECLARE && is_linear_value(stmt->var) &&
            !map_has(transposer->sweeps->values->in_memory, stmt->var)) {
            emit_adjoint_variable(&declarations, stmt->var);
            leave_anchor(stmt);
        }
        transpose_statement(transposer, &statements, stmt);
        mirror(transposer, &statements, first, mirrored);
    }
    if (list_length(statements.block)) {
        list_add_all(at->block, declarations.block);
        list_add_all(at->block, statements.block);
    }
}

/* A record result's shadow is a local of the head, and the seed takes its place. */
static Var *take_seed(Shadows *shadows, Function *function)
{
    const Stmt *last = list_last(function->body);
    if (function->shadow_result->kind != TYPE_RECORD)
        return NEW(Var, shadow_name(shadows, function->name), function->shadow_result, VAR_PARAMETER,
                   .is_linear = true);
    Var *seed = last->shadow->var;
    FOR_EACH (Stmt, stmt, function->body)
        if (stmt->var == seed)
            leave_anchor(stmt);
    seed->kind = VAR_PARAMETER;
    return seed;
}

static Sweeps *sweeps_new(Shadows *shadows, Function *function, Map *all)
{
    Function *backward = arena_copy(function, sizeof *function);
    Sweeps *sweeps = NEW(Sweeps, function, backward, .twins = map_new(), .all = all);
    backward->parameters = list_new();
    backward->body = list_new();
    backward->result = &type_void;
    backward->shadow_result = NULL;
    backward->is_noreturn = false;
    FOR_EACH (Var, parameter, function->parameters) {
        Var *twin = arena_copy(parameter, sizeof *parameter);
        twin->type = is_linear_value(parameter) ? type_described(parameter->type, 0, false)
                                                : type_unqualified(parameter->type);
        twin->shape = NULL;
        map_put(sweeps->twins, parameter, twin);
        list_add(backward->parameters, twin);
    }
    if (function->shadow_result && !type_is_pointer(function->shadow_result)) {
        sweeps->seed = take_seed(shadows, function);
        list_add(backward->parameters, sweeps->seed);
        function->shadow_result = NULL;
    }
    return sweeps;
}

/* The adjoint of a parameter that is passed by value is gathered in a local, and added to the caller's last.
 */
static void transpose_function(const Transposer *transposer)
{
    Sweeps *sweeps = transposer->sweeps;
    Function *forward = sweeps->forward;
    block_rewrite(forward->body, count_trips, transposer->totals);
    sweeps->values = values_build(forward);
    Builder before = {list_new(), forward->span};
    Builder body = {list_new(), forward->span};
    transpose_block(transposer, forward->body, &body);
    List *parameters = list_new();
    FOR_EACH (Var, parameter, forward->parameters) {
        if (!is_linear_value(parameter)) {
            list_add(parameters, parameter);
            continue;
        }
        Expr *outer = expr_dereference(expr_var(map_get(sweeps->twins, parameter)));
        parameter->kind = VAR_LOCAL;
        emit_adjoint_variable(&before, parameter);
        emit_assign(&body, outer, expr_binary(OP_ADD, expr_copy(outer), expr_var(parameter)));
    }
    forward->parameters = parameters;
    list_add_all(before.block, body.block);
    sweeps->backward->body = before.block;
    sweeps->is_done = true;
}

/* A comment on a declaration is about the assignment that follows it. */
static void note_comments(Map *comments, const List *statements)
{
    const char *comment = NULL;
    FOR_EACH (Stmt, stmt, statements) {
        comment = stmt->comment ? stmt->comment : comment;
        if (stmt->kind == STMT_DECLARE)
            continue;
        if (comment && stmt->facts && !map_has(comments, stmt->facts))
            map_put(comments, stmt->facts, comment);
        comment = NULL;
    }
}

List *declare_sweeps(const Analysis *analysis, Shadows *shadows)
{
    Map *by_function = map_new();
    List *all = list_new();
    FOR_EACH (Function, function, analysis->active) {
        list_add(all, sweeps_new(shadows, function, by_function));
        map_put(by_function, function, list_last(all));
    }
    return all;
}

void transpose(const Analysis *analysis, Sweeps *sweeps)
{
    Transposer transposer = {map_new(), map_new(), sweeps};
    note_comments(transposer.comments, facts_of(analysis, sweeps->forward)->statements);
    note_comments(transposer.comments, block_flatten(sweeps->forward->body));
    sweeps->mirrors = map_new();
    transpose_function(&transposer);
}
