/* Works from the callees up: each function takes in the bodies of the small ones that it calls, which are
 * already simple, and is then simplified in rounds. A round frees one level of objects from memory. */
#include "front/c/dissolve/dissolve.h"

#include "analysis/keep.h"
#include "base/words.h"
#include "front/c/dissolve/dissolver.h"
#include "optimise/dead.h"
#include "prepare/prepare.h"

enum { MOST_ROUNDS = 16 };
/* By weight_of, but for the caller, which is in statements. */
enum {
    LARGEST_OF_LIBRARY = 600,
    LARGEST_SPECIAL = 160,
    LARGEST_METHOD = 16,
    LOOP_WEIGHT = 4,
    LARGEST_CALLER = 20000
};

typedef struct {
    bool is_started, is_done;
    bool is_recursive;      /* some call of it was met before it was done */
    bool has_private_state; /* it or its private callees use a variable that only its own file can reach */
    Function *inlined;      /* what takes the place of a call: itself, or a wrapper; may be NULL */
} Progress;

typedef struct {
    Map *progress;  /* of each function given */
    Map *summaries; /* see Usage */
    Map *headers;   /* the set of the names of the library's files */
} Dissolver;

typedef struct {
    const Dissolver *dissolver;
    int size;
    bool has_changed;
} Inlining;

/* Each node gets one parent, and no label. */
static void reset_node(Expr **slot, void *unused)
{
    (void)unused;
    expr_own(slot)->value = NULL;
}

static bool inline_call(Builder *at, Stmt *call, void *context)
{
    Inlining *inlining = context;
    const Progress *callee =
        stmt_callee(call) ? map_get(inlining->dissolver->progress, stmt_callee(call)) : NULL;
    if (!callee || !callee->inlined || call->is_frozen || inlining->size > LARGEST_CALLER)
        return false;
    stmt_walk(call, reset_node, NULL);
    call->value = expr_function(callee->inlined);
    Block *body = inlined_call(call);
    block_walk(body, reset_node, NULL);
    FOR_EACH_STMT (stmt, body) {
        if (callee->inlined->origin || !stmt->span.file ||
            map_has(inlining->dissolver->headers, stmt->span.file))
            stmt->span = call->span;
        inlining->size++;
    }
    list_add_all(at->block, body);
    inlining->has_changed = true;
    return true;
}

static void simplify(const Dissolver *dissolver, Function *function)
{
    bool has_changed = true;
    for (int round = 0; has_changed && round < MOST_ROUNDS; round++) {
        Inlining inlining = {dissolver, block_size(function->body), false};
        block_rewrite(function->body, inline_call, &inlining);
        has_changed = straighten_control(function) || inlining.has_changed;
        has_changed |= propagate_values(function, dissolver->summaries);
        int size = block_size(function->body);
        remove_dead_code(function);
        has_changed |= block_size(function->body) < size;
        has_changed |= split_records(function);
        has_changed = has_changed || straighten_control(function) || index_cursors(function);
    }
    block_walk(function->body, reset_node, NULL);
}

/* The library's variables and comments, and the compiler's own, are not the user's to read. */
static void disown_names(const Function *function)
{
    FOR_EACH (Var, parameter, function->is_from_header ? function->parameters : NULL)
        if (g_str_has_prefix(parameter->name, "__") && g_ascii_isalpha(parameter->name[2]))
            parameter->name += 2;
    FOR_EACH_STMT (stmt, function->body) {
        bool is_reserved =
            stmt->var && g_str_has_prefix(stmt->var->name, "__") && g_ascii_isalpha(stmt->var->name[2]);
        if (is_reserved)
            stmt->var->name += 2;
        if (stmt->var && (is_reserved || function->is_from_header))
            stmt->var->span = (Span){0};
        if (function->is_from_header)
            stmt->comment = NULL;
    }
}

static bool is_private_state(const Expr *node, const void *context)
{
    const Dissolver *dissolver = context;
    const Progress *callee = node->kind == EXPR_FUNCTION && node->function->is_private
                                 ? map_get(dissolver->progress, node->function)
                                 : NULL;
    return callee ? callee->has_private_state
                  : node->kind == EXPR_VAR && node->var->kind == VAR_GLOBAL && node->var->is_private &&
                        !type_is_const(node->var->type);
}

static bool has_private_state(const Dissolver *dissolver, const Function *function)
{
    bool is_found = false;
    FOR_EACH_STMT (stmt, function->body)
        FOR_EACH_EXPR (expr, stmt)
            is_found |= expr_any(expr, is_private_state, dissolver);
    return is_found;
}

static bool is_replaced(const Function *function)
{
    return function->stays_whole || function->is_passive || function->stand_in || function->stands_for ||
           function->rule || function->is_variadic || function->op;
}

/* Whether its calls may give way to a copy of its body, in the caller or in a worker. */
static bool can_copy(const Function *function, const Progress *progress)
{
    return !is_replaced(function) && !function->is_noreturn && !progress->is_recursive &&
           (function->is_private || !progress->has_private_state) &&
           !(function->file && list_length(function->file->hints) && block_has_loop(function->body));
}

static bool needs_own_frame(const Function *function)
{
    FOR_EACH (Var, parameter, function->parameters)
        if (parameter->type->kind == TYPE_OPAQUE)
            return true;
    FOR_EACH_STMT (stmt, function->body)
        if (stmt->directive || stmt_call_kind(stmt) == CALL_ALLOCATE_LOCAL ||
            (stmt_callee(stmt) && is_one_of(stmt_callee(stmt)->name, "setjmp _setjmp __sigsetjmp")))
            return true;
    return false;
}

static int weight_of(const Block *block)
{
    int weight = 0;
    FOR_EACH (Stmt, stmt, block)
        if (stmt->kind != STMT_DECLARE && !(stmt->kind == STMT_IF && is_dead_end(stmt->body)))
            weight += (stmt_is_loop(stmt) ? LOOP_WEIGHT : 1) + weight_of(stmt->body) + weight_of(stmt->other);
    return weight;
}

static bool handles_objects(const Function *function)
{
    FOR_EACH (Var, parameter, function->parameters)
        if ((type_is_pointer(parameter->type) ? parameter->type->element : parameter->type)->kind ==
            TYPE_RECORD)
            return true;
    return function->result->kind == TYPE_RECORD || type_is_pointer(function->result);
}

/* What a C programmer might have written stays a function, and is inlined later if it is in a loop. */
static int largest_inlined(const Dissolver *dissolver, const Function *function)
{
    if (function->is_from_header)
        return LARGEST_OF_LIBRARY;
    if (!handles_objects(function))
        return 0;
    bool is_special = sets_pointers(map_get(dissolver->summaries, function)) ||
                      (function->qualified_name && strstr(function->qualified_name, "operator"));
    return is_special ? LARGEST_SPECIAL : LARGEST_METHOD;
}

/* Returns a wrapper around its worker; NULL if it takes no members. */
static Function *load_members_once(const Dissolver *dissolver, Function *function, const Progress *progress)
{
    Block *loads = list_new();
    while (take_members(function, loads, dissolver->summaries))
        simplify(dissolver, function);
    if (!list_length(loads))
        return NULL;
    take_sizes(function, loads);
    simplify(dissolver, function);
    Function *worker = NULL;
    Function *wrapper = settle_members(function, loads, &worker);
    remove_dead_code(function);
    block_walk(function->body, reset_node, NULL);
    map_put(dissolver->summaries, worker, summarise_writes(worker, dissolver->summaries));
    map_put(
        dissolver->progress, worker,
        NEW(Progress, .is_started = true, .is_done = true, .has_private_state = progress->has_private_state));
    list_insert(function->file->functions, MAX(list_index(function->file->functions, function), 0), worker);
    function_keep(worker);
    function_keep(wrapper);
    return wrapper;
}

static void dissolve_body(const Dissolver *dissolver, Function *function, Progress *progress)
{
    disown_names(function);
    block_walk(function->body, reset_node, NULL);
    simplify(dissolver, function);
    progress->has_private_state = has_private_state(dissolver, function);
    if (is_replaced(function))
        return;
    map_put(dissolver->summaries, function, summarise_writes(function, dissolver->summaries));
    bool is_small =
        weight_of(function->body) <= largest_inlined(dissolver, function) && !needs_own_frame(function);
    bool is_copied = can_copy(function, progress);
    Function *wrapper =
        !is_small || !is_copied || (block_has_loop(function->body) && !function->is_from_header)
            ? load_members_once(dissolver, function, progress)
            : NULL;
    progress->inlined = !is_copied ? NULL : is_small ? function : wrapper;
}

static void dissolve(const Dissolver *dissolver, Function *function);

static void dissolve_mentioned(Expr **slot, void *dissolver)
{
    if ((*slot)->kind == EXPR_FUNCTION)
        dissolve(dissolver, (*slot)->function);
}

static void dissolve(const Dissolver *dissolver, Function *function)
{
    Progress *progress = map_get(dissolver->progress, function);
    if (progress && progress->is_started)
        progress->is_recursive |= !progress->is_done;
    if (!progress || progress->is_started)
        return;
    progress->is_started = true;
    block_walk(function->body, dissolve_mentioned, (void *)dissolver);
    Pool *outer = scratch_open();
    dissolve_body(dissolver, function, progress);
    function_keep(function);
    scratch_close(outer);
    progress->is_done = true;
}

/* One of adjoin's own derivatives must keep its shape, to be differentiated again. */
static bool calls_runtime(const Function *function)
{
    FOR_EACH_STMT (stmt, function->is_from_header ? NULL : function->body)
        if (stmt_callee(stmt) && stmt_callee(stmt)->is_library &&
            g_str_has_prefix(stmt_callee(stmt)->name, "adjoin_"))
            return true;
    return false;
}

void dissolve_abstractions(const List *functions)
{
    Dissolver dissolver = {map_new(), map_new(), map_new_by_text()};
    FOR_EACH (Function, function, functions) {
        if (function->body && !calls_runtime(function))
            map_put(dissolver.progress, function, NEW(Progress, .is_started = false));
        if (function->is_from_header && function->span.file)
            map_add(dissolver.headers, function->span.file);
    }
    /* What the compiler writes for a user's class counts as a header's, but lies in the user's file. */
    FOR_EACH (Function, function, functions)
        if (!function->is_from_header && function->span.file)
            map_remove(dissolver.headers, function->span.file);
    FOR_EACH (Function, function, functions)
        dissolve(&dissolver, function);
}
