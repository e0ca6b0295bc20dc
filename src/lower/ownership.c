#include "lower/ownership.h"

#include "analysis/state.h"

typedef struct {
    Map *users; /* function or global to those that mention it */
    void *user;
} Usage;

static void note_user(Expr **slot, void *context)
{
    const Usage *usage = context;
    const Expr *expr = *slot;
    if (expr->kind == EXPR_FUNCTION)
        list_add(map_list(usage->users, expr->function), usage->user);
    if (expr->kind == EXPR_VAR && expr->var->kind == VAR_GLOBAL)
        list_add(map_list(usage->users, expr->var), usage->user);
}

static Map *users_among(const Mentions *mentions)
{
    Map *users = map_new();
    FOR_EACH (Function, function, mentions->functions)
        block_walk(function->body, note_user, &(Usage){users, function});
    FOR_EACH (Var, global, mentions->globals)
        expr_walk(&global->initial, note_user, &(Usage){users, global});
    return users;
}

/* The set of what leads to a global in `targets`. */
static Map *reaching(const Mentions *mentions, Map *users, Map *targets)
{
    Map *found = map_new();
    List *pending = list_new();
    FOR_EACH (Var, global, mentions->globals)
        if (map_has(targets, global))
            list_add(pending, global);
    FOR_EACH (void, thing, pending) {
        const List *own = map_get(users, thing);
        FOR_EACH (void, user, own)
            if (map_add(found, user))
                list_add(pending, user);
    }
    return found;
}

static void find_changing(const Ownership *state, const Program *program, Visibility visibility)
{
    Map *written = NULL;
    FOR_EACH (Var, global, program->globals) {
        if (!visibility.is_tied(global))
            continue;
        written = written ? written : mentions_from(program->functions, program->globals, NULL).written;
        if (map_has(written, global) || !(global->is_private || type_is_const(global->type)))
            map_add(state->changing, global);
    }
}

/* The state that the output owns is what it reaches without going through a routine that can stay the
 * original's. A routine can't if it uses owned state, so this goes on until nothing more is drawn in. */
static void find_owned(Ownership *state, const LinkInput *input, Visibility visibility)
{
    const List *functions = input->functions;
    Mentions used = mentions_from(functions, NULL, NULL);
    Map *users = users_among(&used);
    Map *stateful = reaching(&used, users, state->changing);
    FOR_EACH (Function, function, used.functions)
        if (function->body && !function->origin && visibility.is_callable(function) &&
            map_has(stateful, function) && (!input->copying || function->module))
            list_add(state->originals, function);
    for (int before = -1; before != list_length(state->originals);) {
        before = list_length(state->originals);
        Mentions own = mentions_from(functions, NULL, state->originals);
        FOR_EACH (Var, global, own.globals)
            if (map_has(state->changing, global))
                map_add(state->owned, global);
        state->dependent = reaching(&used, users, state->owned);
        FOR_EACH_REVERSED (Function, function, state->originals)
            if (map_has(state->dependent, function))
                list_remove_at(state->originals, function_index);
    }
}

static bool is_private_global(const Expr *node, const void *unused)
{
    (void)unused;
    return node->kind == EXPR_VAR && node->var->is_private;
}

/* In `if (!ready) init(4)`, the head falls back on a routine that its caller may have run with other
 * arguments. */
static void add_fallbacks(const Function *function, List *outside)
{
    FOR_EACH_STMT (test, function->body) {
        if (test->kind != STMT_IF || !expr_any(test->value, is_private_global, NULL))
            continue;
        FOR_EACH_STMT (call, list_of(test)) {
            Function *callee = stmt_callee(call);
            if (callee && callee->body && !callee->is_private && list_length(callee->parameters))
                list_add_once(outside, callee);
        }
    }
}

static Map *written_outside(const Program *program, const List *heads)
{
    Mentions tree = mentions_from(heads, NULL, NULL);
    List *outside = list_new();
    FOR_EACH (Function, function, program->functions)
        if (function->body && !function->is_private && !function->is_library && !map_has(tree.seen, function))
            list_add(outside, function);
    FOR_EACH (Function, function, tree.functions)
        add_fallbacks(function, outside);
    List *linkable = list_new();
    FOR_EACH (Var, global, program->globals)
        if (!global->is_private && !map_has(tree.seen, global))
            list_add(linkable, global);
    return mentions_from(outside, linkable, heads).written;
}

static void find_stale(const Ownership *state, const LinkInput *input)
{
    List *heads = list_new();
    FOR_EACH (Function, head, input->heads)
        list_add(heads, head->origin);
    Map *written = written_outside(input->program, heads);
    FOR_EACH (Var, global, input->program->globals) {
        if (!map_has(state->owned, global))
            continue;
        bool is_fresh = global->is_private;
        FOR_EACH (Function, head, map_has(written, global) ? heads : NULL)
            is_fresh &= ignores_entry_value(head, global);
        if (!is_fresh)
            list_add(state->stale, global);
    }
}

Ownership find_ownership(const LinkInput *input, Visibility visibility)
{
    Ownership state = {map_new(), map_new(), map_new(), list_new(), list_new()};
    find_changing(&state, input->program, visibility);
    if (map_size(state.changing))
        find_owned(&state, input, visibility);
    if (map_size(state.owned))
        find_stale(&state, input);
    return state;
}
