/* Decides which marked loops get threads. The loops that come from one loop of the source are decided
 * together, since the backward one reads the tape of the forward one part by part. Outer loops come first,
 * and those inside one that has threads get none. */
#include "parallel/parallel.h"

#include "analysis/keep.h"
#include "analysis/values.h"
#include "base/explanations.h"
#include "diff/shadows.h"
#include "optimise/accesses.h"
#include "optimise/tidy.h"
#include "parallel/trips.h"
#include "prepare/prepare.h"

/* As in runtime/adjoin.h. */
enum { RECORDS = 1, GIVES_TAPE = 2, TAKES_TAPE = 4, ALSO_PUSHES = 8, IS_REVERSED = 16 };

typedef struct {
    const List *derivatives;
    const Request *request;
    Map *calls;
    Map *decided; /* the set of directives */
    Map *holders; /* directive, to the functions that have its loops */
    int sites;
} Threading;

static bool is_marked(const Stmt *stmt)
{
    return has_directive(stmt, DIRECTIVE_TRIPS) && !stmt->is_threaded;
}

/* Whether a backward routine only adds, through this parameter, the adjoint of an argument passed by value.
 */
static bool is_twin(const Function *callee, int index)
{
    const Var *parameter = list_at(callee->parameters, index);
    FOR_EACH_STMT (stmt, parameter && parameter->is_linear ? callee->body : NULL)
        if (incremented_operand(stmt) && stmt->target->kind == EXPR_ELEMENT && !stmt->target->cells &&
            stmt->target->operands[0]->kind == EXPR_VAR && stmt->target->operands[0]->var == parameter)
            return true;
    return false;
}

/* Such an increment then shows in the caller, where its place is known. */
static bool catch_adjoints(Builder *at, Stmt *call, void *unused)
{
    (void)unused;
    Builder after = {list_new(), call->span};
    FOR_EACH (Expr, argument, stmt_callee(call) ? call->arguments : NULL) {
        if (!is_twin(stmt_callee(call), argument_index))
            continue;
        Expr *place = expr_dereference(argument);
        Var *caught = emit_let(at, place_name(place), expr_zero(type_unqualified(place->type)));
        caught->is_linear = true;
        call->arguments->pdata[argument_index] = expr_address(expr_var(caught));
        emit_assign(&after, place, expr_binary(OP_ADD, expr_copy(place), expr_var(caught)));
    }
    list_add(at->block, call);
    list_add_all(at->block, after.block);
    return true;
}

static void catch_below(const Threading *threading, Block *block, Map *seen)
{
    block_rewrite(block, catch_adjoints, NULL);
    FOR_EACH_STMT (call, block) {
        Function *callee = stmt_callee(call);
        if (callee && map_count(threading->calls, callee, 0) && map_add(seen, callee)) {
            catch_below(threading, callee->body, seen);
            values_build(callee);
            function_keep(callee);
        }
    }
}

static List *find_group(const Threading *threading, const Directive *directive)
{
    List *group = list_new();
    FOR_EACH (Function, function, map_list(threading->holders, directive))
        FOR_EACH_STMT (loop, function->body)
            if (loop->directive == directive && (!directive->is_wished || loop->is_fused))
                list_add(group, SCRATCH(Trips, loop, function, threading->request, threading->calls,
                                        .uses = list_new(), .sums = list_new(), .flags = list_new(),
                                        .guards = list_new(), .callees = list_new()));
    return group;
}

static void plan_tapes(const List *group)
{
    FOR_EACH (Trips, backward, group) {
        backward->how |= backward->loop->is_reversed ? IS_REVERSED : 0;
        FOR_EACH (Trips, forward, backward->pops && !backward->loop->is_fused ? group : NULL)
            if (forward->pushes && backward->loop->partner == forward->loop) {
                forward->how |= RECORDS | GIVES_TAPE;
                forward->is_coloured |= backward->is_coloured;
                backward->how |= TAKES_TAPE | (backward->pushes ? ALSO_PUSHES : 0);
            }
    }
    FOR_EACH (Trips, trips, group) {
        bool is_backward = trips->loop->partner || trips->loop->is_fused;
        if (trips->allocates && !is_backward)
            trips->how |= RECORDS;
        if (trips->pushes != trips->pops && !(trips->how & (GIVES_TAPE | TAKES_TAPE)))
            OBSTRUCT(trips, "its records are read by another loop");
    }
}

typedef struct {
    Threading *threading;
    const Trips *trips;
} Emitting;

static bool replace_loop(Builder *at, Stmt *stmt, void *context)
{
    const Emitting *emitting = context;
    if (stmt == emitting->trips->loop)
        emit_parts(at, emitting->trips, emitting->threading->sites++);
    return stmt == emitting->trips->loop;
}

static void bar_inner_loops(const Threading *threading, const Block *block)
{
    FOR_EACH_STMT (stmt, block)
        if (is_marked(stmt))
            map_add(threading->decided, stmt->directive);
}

static void give_threads(Threading *threading, const List *group)
{
    FOR_EACH (Trips, trips, group) {
        explain(trips->loop->span, "the loop runs on threads");
        bar_inner_loops(threading, trips->loop->body);
        FOR_EACH (Function, callee, trips->callees)
            bar_inner_loops(threading, callee->body);
        block_rewrite(trips->function->body, replace_loop, &(Emitting){threading, trips});
    }
    FOR_EACH (Trips, trips, group)
        FOR_EACH (Function, callee, trips->callees)
            if (map_count(threading->calls, callee, 0))
                function_keep(callee);
}

static void decide(Threading *threading, const Directive *directive)
{
    Pool *outer = scratch_open();
    const List *group = find_group(threading, directive);
    const List *holders = list_length(group) ? map_list(threading->holders, directive) : NULL;
    FOR_EACH (Trips, trips, threading->request->mode == MODE_REVERSE ? group : NULL)
        catch_below(threading, trips->loop->body, map_new());
    FOR_EACH (Function, function, holders)
        values_build(function);
    /* The terms of an error are summed by the thread that asked for it. */
    bool is_obstructed = threading->request->estimates_error;
    FOR_EACH (Trips, trips, group) {
        find_uses(trips);
        choose_remedies(trips);
        is_obstructed |= trips->obstacle != NULL;
    }
    plan_tapes(is_obstructed ? NULL : group);
    FOR_EACH (Trips, trips, group) {
        is_obstructed |= trips->obstacle != NULL;
        if (trips->obstacle)
            explain(trips->loop->span, "the loop runs on one thread: %s", trips->obstacle);
    }
    give_threads(threading, is_obstructed ? NULL : group);
    FOR_EACH (Function, function, holders)
        function_keep(function);
    scratch_close(outer);
}

static void tidy(Function *function)
{
    Pool *outer = scratch_open();
    tidy_variables(function, narrow_scopes(function));
    function_keep(function);
    scratch_close(outer);
}

static void count_calls(const Threading *threading)
{
    FOR_EACH (Function, function, threading->derivatives)
        map_count(threading->calls, function, 1);
    FOR_EACH (Function, function, threading->derivatives)
        FOR_EACH_STMT (stmt, function->body)
            if (stmt_callee(stmt) && map_count(threading->calls, stmt_callee(stmt), 0))
                map_count(threading->calls, stmt_callee(stmt), 1);
}

void run_on_threads(const List *derivatives, const Request *request)
{
    Threading threading = {derivatives, request, map_new(), map_new(), map_new()};
    List *directives = list_new();
    FOR_EACH_REVERSED (Function, function, derivatives) {
        bool has_marks = false;
        FOR_EACH_STMT (loop, function->body)
            if (is_marked(loop)) {
                list_add(directives, loop->directive);
                list_add_once(map_list(threading.holders, loop->directive), function);
                has_marks = true;
            }
        if (has_marks)
            tidy(function);
    }
    if (list_length(directives))
        count_calls(&threading);
    FOR_EACH (const Directive, directive, directives)
        if (map_add(threading.decided, directive))
            decide(&threading, directive);
    FOR_EACH (Function, function, list_length(directives) ? derivatives : NULL)
        FOR_EACH_STMT (loop, function->body)
            if (is_marked(loop)) {
                loop->directive = NULL;
                loop->arguments = NULL;
            }
}
