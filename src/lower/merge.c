#include "lower/merge.h"

#include "ir/text.h"

static void note_identity(Expr **slot, void *key)
{
    const Expr *expr = *slot;
    if (expr->kind == EXPR_FUNCTION &&
        (expr->function->body || expr->function->is_private || expr->function->verbatim))
        g_string_append_printf(key, " %p", (void *)function_origin(expr->function));
    if (expr->kind == EXPR_VAR && expr->var->kind == VAR_GLOBAL)
        g_string_append_printf(key, " %p", (void *)expr->var);
}

static void add_reachable(Function *function, Map *calls, List *order)
{
    if (map_has(calls, function))
        return;
    List *own = map_list(calls, function);
    FOR_EACH_STMT (stmt, function->body)
        if (stmt_callee(stmt) && stmt_callee(stmt)->origin) {
            list_add(own, stmt);
            add_reachable(stmt_callee(stmt), calls, order);
        }
    list_add(order, function);
}

static List *reachable(const List *heads, Map *calls)
{
    List *order = list_new();
    FOR_EACH (Function, head, heads)
        add_reachable(head, calls, order);
    return order;
}

static Function *first_with(Map *firsts, const char *key, Function *function)
{
    if (!map_has(firsts, key))
        map_put(firsts, key, function);
    return map_get(firsts, key);
}

static const char *key_of(const Function *function)
{
    g_autoptr(GString) key = g_string_new(NULL);
    Pool *outer = scratch_open();
    g_string_printf(key, "%p %s", (void *)function->origin, ir_function_text(function));
    block_walk(function->body, note_identity, key);
    scratch_close(outer);
    return scratch_copy(key->str, key->len + 1);
}

/* Parts the functions whose callees are apart, and returns the first of each class. */
static Map *refine(const List *functions, Map *calls, Map *kept)
{
    Map *firsts = map_new_by_text();
    g_autoptr(List) refined = list_on_heap();
    g_autoptr(GString) key = g_string_new(NULL);
    FOR_EACH (Function, function, functions) {
        g_string_printf(key, "%p", map_get(kept, function));
        FOR_EACH (Stmt, call, map_list(calls, function))
            g_string_append_printf(key, " %p", map_get(kept, stmt_callee(call)));
        list_add(refined, first_with(firsts, scratch_copy(key->str, key->len + 1), function));
    }
    FOR_EACH (Function, function, functions)
        map_put(kept, function, list_at(refined, function_index));
    return firsts;
}

/* Functions start out together if they read alike, and are parted while their callees are apart. */
List *merge_instances(const List *heads)
{
    Pool *outer = scratch_open();
    Map *calls = map_new();
    const List *functions = reachable(heads, calls);
    Map *kept = map_new();
    Map *firsts = map_new_by_text();
    List *rivals = list_new();
    Map *counts = map_new_by_text();
    FOR_EACH (Function, function, functions)
        map_count(counts, function->name, 1);
    FOR_EACH (Function, function, functions) {
        map_put(kept, function, function);
        if (map_count(counts, function->name, 0) > 1 && !list_has(heads, function))
            list_add(rivals, function);
    }
    FOR_EACH (Function, function, rivals)
        map_put(kept, function, first_with(firsts, key_of(function), function));
    for (int classes = 0; classes != map_size(firsts);) {
        classes = map_size(firsts);
        firsts = refine(rivals, calls, kept);
    }
    FOR_EACH (Function, function, functions)
        FOR_EACH (Stmt, call, map_list(calls, function))
            call->value->function = map_get(kept, stmt_callee(call));
    List *merged = list_lasting(reachable(heads, map_new()));
    scratch_close(outer);
    return merged;
}
