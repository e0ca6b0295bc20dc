/* Turns each region into serial code with marked loops.
 *
 * Most regions do the same for a team of any size. They are left as a team of one runs them, and their loops
 * keep their marks. The others are split (teams.c): those that ask for a thread's number, that share out no
 * work, or whose loops leave something in private variables other than sums.
 */
#include "parallel/parallel.h"

#include "analysis/values.h"
#include "base/explanations.h"
#include "ir/runtime.h"
#include "parallel/privates.h"
#include "parallel/regions.h"
#include "prepare/prepare.h"

enum { STAGE_PRIVATES, STAGE_REGIONS, STAGE_DONE };

typedef struct {
    const Analysis *analysis;
    Diagnostics *diags;
    Map *in_region; /* the set of statements that run in one */
    Map *doubted;   /* the set of loops */
    Map *requests;  /* loop or construct, to the arguments of the region around it in its own function */
    Map *split;     /* construct, to its Identity */
    Map *askers;    /* the set of instances that are told their thread's identity */
    Map *inlined;   /* the set of calls */
} Lowering;

static bool is_team_construct(const Stmt *stmt)
{
    return stmt->directive && stmt->kind == STMT_BLOCK && !has_directive(stmt, DIRECTIVE_CRITICAL) &&
           !has_directive(stmt, DIRECTIVE_FLUSH);
}

static bool any_statement(const Reach *reach, bool (*test)(const Stmt *))
{
    FOR_EACH (Stmt, stmt, reach->statements)
        if (test(stmt))
            return true;
    return false;
}

static bool is_thread_local(const Expr *node, const void *unused)
{
    (void)unused;
    return node->kind == EXPR_VAR && node->var->is_thread_local;
}

static bool uses_thread_local(const Stmt *stmt)
{
    FOR_EACH_EXPR (expr, stmt)
        if (expr_any(expr, is_thread_local, NULL))
            return true;
    return false;
}

static bool is_flush(const Stmt *stmt)
{
    return has_directive(stmt, DIRECTIVE_FLUSH);
}

static Reach reach_within(const Lowering *lowering, const Stmt *stmt)
{
    return reach_of(lowering->analysis, stmt->body, false);
}

/* ---- Deciding ---- */

/* Whether the trips leave something other than a sum in what `scope` declares or allocates, but `inner`
 * doesn't. */
static bool keeps_state(const Lowering *lowering, const Stmt *loop, const Reach *scope, const Stmt *inner)
{
    Reach within = reach_within(lowering, inner);
    Map *private = objects_made(lowering->analysis, scope), *own = objects_made(lowering->analysis, &within);
    FOR_EACH_CELL (cell, stmt_writes(lowering->analysis, loop))
        if (map_has(private, cell->object) && !map_has(own, cell->object))
            return true;
    List *assigned = assigned_variables(loop);
    FOR_EACH (Stmt, stmt, scope->statements)
        if (stmt->var && list_has(assigned, stmt->var) && !list_has(within.statements, stmt) &&
            !is_sum_in(loop, stmt->var))
            return true;
    return false;
}

static void plan_split(const Lowering *lowering, Stmt *construct)
{
    map_put(lowering->split, construct,
            NEW(Identity, var_new("thread", &type_int), var_new("threads", &type_int)));
}

/* The threads of a split region must meet in one function. */
static const char *plan_inlining(const Lowering *lowering, const Stmt *region, Span *where)
{
    FOR_EACH_STMT (call, region->body) {
        Reach reach = reach_of(lowering->analysis, call->kind == STMT_CALL ? list_of(call) : NULL, false);
        if (!any_statement(&reach, is_team_construct))
            continue;
        *where = call->span;
        if (!can_inline(lowering->analysis, call, call->facts->function) ||
            list_has(reach.functions, call->facts->function))
            return "it calls a routine with directives that can't be inlined";
        Reach further = reach_of(lowering->analysis, stmt_callee(call)->body, false);
        if (list_has(further.functions, stmt_callee(call)))
            return "it calls a recursive routine with directives";
        map_add(lowering->inlined, call);
    }
    return NULL;
}

static const char *plan_askers(const Lowering *lowering, const Reach *reach)
{
    FOR_EACH (Stmt, call, reach->statements) {
        Reach below = reach_of(lowering->analysis, call->kind == STMT_CALL ? list_of(call) : NULL, false);
        if (!list_length(below.functions) || !any_statement(&below, asks_identity))
            continue;
        if (!stmt_callee(call))
            return "it asks through a pointer to a function";
        map_add(lowering->askers, stmt_callee(call));
    }
    return NULL;
}

static void refuse_region(const Lowering *lowering, Span where, const char *obstacle)
{
    diag_error(lowering->diags, where, "the work of this parallel region depends on thread numbers, and %s",
               obstacle);
    diag_help(lowering->diags,
              "share the work out with a loop directive instead, and synchronise only by barriers "
              "and critical sections");
}

static void plan_loops(const Lowering *lowering, const Reach *reach)
{
    FOR_EACH (Stmt, loop, reach->statements) {
        if (!has_directive(loop, DIRECTIVE_TRIPS) || !keeps_state(lowering, loop, reach, loop))
            continue;
        Stmt *construct = loop->facts->parent;
        if (construct && has_directive(construct, DIRECTIVE_LOOP) &&
            !keeps_state(lowering, loop, reach, construct) && !unsplittable(construct, &(Span){0}))
            plan_split(lowering, construct);
        else
            map_add(lowering->doubted, loop);
    }
}

static void plan_region(const Lowering *lowering, Stmt *region)
{
    Reach reach = reach_within(lowering, region);
    bool asks = any_statement(&reach, asks_identity),
         splits = asks || !any_statement(&reach, is_team_construct);
    FOR_EACH (Stmt, stmt, reach.statements) {
        map_add(lowering->in_region, stmt);
        if (has_directive(stmt, DIRECTIVE_TRIPS))
            splits |= keeps_state(lowering, stmt, &reach, stmt->facts->parent ? stmt->facts->parent : stmt);
    }
    FOR_EACH_STMT (stmt, region->body)
        map_put(lowering->requests, stmt, region->arguments);
    Span where = region->span;
    const char *obstacle = any_statement(&reach, uses_thread_local) ? "it uses a threadprivate variable"
                           : any_statement(&reach, is_flush) ? "its threads signal to each other with a flush"
                                                             : unsplittable(region, &where);
    if (splits && !obstacle)
        obstacle = plan_inlining(lowering, region, &where);
    if (asks && !obstacle)
        obstacle = plan_askers(lowering, &reach);
    if (splits && !obstacle)
        plan_split(lowering, region);
    else if (asks)
        refuse_region(lowering, where, obstacle);
    else
        plan_loops(lowering, &reach);
    if (splits && obstacle)
        explain(region->span, "the region is run as by a team of one thread: %s", obstacle);
}

/* ---- Rewriting ---- */

typedef struct {
    Lowering *lowering;
    Function *function;
    Identity identity; /* its variables are NULL where the runtime is to be asked */
} Rewriting;

static void tell_identity(const Rewriting *rewriting, Stmt *call)
{
    const Identity *identity = &rewriting->identity;
    if (map_has(rewriting->lowering->askers, stmt_callee(call))) {
        list_insert(call->arguments, 0,
                    identity->size ? expr_var(identity->size) : expr_integer(&type_int, 1));
        list_insert(call->arguments, 0, identity->size ? expr_var(identity->thread) : expr_zero(&type_int));
    } else if (asks_identity(call) && identity->size && call->target) {
        Var *answer = stmt_calls(call, "omp_get_thread_num") ? identity->thread : identity->size;
        call->kind = STMT_ASSIGN;
        call->value = expr_convert(type_unqualified(call->target->type), expr_var(answer));
        call->arguments = NULL;
    }
}

static void mark_loop(const Rewriting *rewriting, Stmt *loop, Directive directive)
{
    const Lowering *lowering = rewriting->lowering;
    directive.is_doubted |= map_has(lowering->doubted, loop) || !map_has(lowering->in_region, loop);
    directive.is_lowered = true;
    loop->directive = arena_copy(&directive, sizeof directive);
    const Expr *asked = list_at(map_get(lowering->requests, loop), 0);
    loop->arguments = asked ? list_of(expr_copy(asked)) : NULL;
}

/* The other threads of the caller's team would do all the work again. */
static void require_no_team(Builder *at)
{
    Var *size = emit_thread_query(at, "threads", "omp_get_num_threads");
    Builder failing = inside(emit_if(at, expr_binary(OP_GT, expr_var(size), expr_integer(&type_int, 1))));
    emit_failure(&failing,
                 "this directive shares work among the caller's threads: differentiate the routine that "
                 "has the parallel region");
}

static void rewrite_block(Rewriting rewriting, Block *block, bool is_split);

static void rewrite_statement(Rewriting rewriting, Builder *at, Stmt *stmt, bool is_split)
{
    const Lowering *lowering = rewriting.lowering;
    bool is_region = has_directive(stmt, DIRECTIVE_REGION);
    const Identity *identity = is_region || !is_split ? map_get(lowering->split, stmt) : NULL;
    if (is_region)
        rewriting.identity = identity ? *identity : (Identity){NULL};
    if (stmt->kind == STMT_CALL)
        tell_identity(&rewriting, stmt);
    if (has_directive(stmt, DIRECTIVE_TRIPS) && !is_split)
        mark_loop(&rewriting, stmt, *stmt->directive);
    FOR_EACH (Stmt, loop, has_directive(stmt, DIRECTIVE_WORKSHARE) && !is_split ? stmt->body : NULL)
        if (loop->kind == STMT_FOR)
            loop->directive = NEW(Directive, DIRECTIVE_TRIPS, .is_doubted = true);
    rewrite_block(rewriting, stmt->body, identity || (is_split && !is_region));
    rewrite_block(rewriting, stmt->other, is_split);
    if (identity) {
        /* A stencil's adjoint needs two parts for each thread. */
        split_construct(at, stmt, is_region ? stmt->arguments : map_get(lowering->requests, stmt), *identity,
                        is_region ? 1 : 2);
        return;
    }
    if (is_team_construct(stmt) && !is_region && !map_has(lowering->in_region, stmt))
        require_no_team(at);
    if (stmt->kind == STMT_BLOCK && (is_region || !is_split)) {
        stmt->directive = NULL;
        stmt->arguments = NULL;
    }
    list_add(at->block, stmt);
}

static void rewrite_block(Rewriting rewriting, Block *block, bool is_split)
{
    Builder at = {list_new()};
    FOR_EACH (Stmt, stmt, block) {
        at.span = stmt->span;
        rewrite_statement(rewriting, &at, stmt, is_split);
    }
    if (block)
        list_replace(block, at.block);
}

static void rewrite_function(Lowering *lowering, Function *function)
{
    Rewriting rewriting = {lowering, function};
    if (map_has(lowering->askers, function)) {
        rewriting.identity = (Identity){NEW(Var, "thread", &type_int, VAR_PARAMETER, .is_value = true),
                                        NEW(Var, "threads", &type_int, VAR_PARAMETER, .is_value = true)};
        list_insert(function->parameters, 0, rewriting.identity.size);
        list_insert(function->parameters, 0, rewriting.identity.thread);
        function->has_directives = true;
    }
    rewrite_block(rewriting, function->body, false);
}

static bool inline_planned(Builder *at, Stmt *call, void *inlined)
{
    if (map_has(inlined, call))
        list_add_all(at->block, inlined_call(call));
    return map_has(inlined, call);
}

static void mark_guarded(const Analysis *analysis, const Stmt *critical)
{
    Reach reach = reach_of(analysis, critical->body, true);
    FOR_EACH (Stmt, stmt, reach.statements)
        stmt->is_guarded = true;
}

static bool lower_all(const Analysis *analysis, int *stage, Diagnostics *diags)
{
    Lowering lowering = {analysis, diags, map_new(), map_new(), map_new(), map_new(), map_new(), map_new()};
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH_STMT (stmt, function->body) {
            if (has_directive(stmt, DIRECTIVE_REGION))
                plan_region(&lowering, stmt);
            if (has_directive(stmt, DIRECTIVE_CRITICAL))
                mark_guarded(analysis, stmt);
        }
    *stage = map_size(lowering.inlined) ? STAGE_PRIVATES : STAGE_DONE;
    FOR_EACH (Function, function, diags->errors ? NULL : analysis->functions) {
        if (map_size(lowering.inlined))
            block_rewrite(function->body, inline_planned, lowering.inlined);
        else
            rewrite_function(&lowering, function);
    }
    FOR_EACH (Function, function, analysis->functions)
        retype_calls(function->body);
    return true;
}

static bool is_orphaned(const Function *function)
{
    FOR_EACH_STMT (stmt, function->body)
        if (has_directive(stmt, DIRECTIVE_REGION))
            return false;
    return true;
}

bool lower_regions(const Analysis *analysis, int *stage, Diagnostics *diags)
{
    if (*stage != STAGE_PRIVATES)
        return *stage == STAGE_REGIONS && lower_all(analysis, stage, diags);
    *stage = STAGE_DONE;
    FOR_EACH (Function, function, analysis->functions)
        if (function->has_directives) {
            privatise_in_trips(function, is_orphaned(function));
            *stage = STAGE_REGIONS;
        }
    return *stage == STAGE_REGIONS;
}
