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

typedef struct {
    List *calls; /* of generated functions */
    int size;
} Outline;

static const Outline *outline_of(Map *outlines, const Function *function)
{
    Outline *outline = map_get(outlines, function);
    if (outline)
        return outline;
    outline = SCRATCH(Outline, list_new());
    map_put(outlines, function, outline);
    FOR_EACH_STMT (stmt, function->body) {
        outline->size++;
        if (stmt_callee(stmt) && stmt_callee(stmt)->origin)
            list_add(outline->calls, stmt);
    }
    return outline;
}

static void add_reachable(Function *function, Map *outlines, Map *seen, List *order)
{
    if (!map_add(seen, function))
        return;
    const List *calls = outline_of(outlines, function)->calls;
    FOR_EACH (Stmt, call, calls)
        add_reachable(stmt_callee(call), outlines, seen, order);
    list_add(order, function);
}

static List *reachable(const List *heads, Map *outlines)
{
    List *order = list_new();
    Map *seen = map_new();
    FOR_EACH (Function, head, heads)
        add_reachable(head, outlines, seen, order);
    return order;
}

/* What functions that read alike have in common, and is quick to find. */
static const char *likeness_of(Map *outlines, const Function *function)
{
    return scratch_format("%s %d", function->name, outline_of(outlines, function)->size);
}

static Function *first_with(Map *firsts, const char *key, Function *function)
{
    Function *first = map_get(firsts, key);
    if (!first)
        map_put(firsts, key, function);
    return first ? first : function;
}

static const char *key_of(const Function *function)
{
    GString *key = scratch_text();
    Pool *outer = scratch_open();
    g_string_printf(key, "%p ", (void *)function->origin);
    g_string_append(key, ir_function_text(function));
    block_walk(function->body, note_identity, key);
    scratch_close(outer);
    return key->str;
}

/* Parts the functions whose callees are apart, and returns the first of each class. */
static Map *refine(const List *functions, Map *outlines, Map *kept)
{
    Map *firsts = map_new_by_text();
    g_autoptr(List) refined = list_on_heap();
    g_autoptr(GString) key = g_string_new(NULL);
    FOR_EACH (Function, function, functions) {
        g_string_printf(key, "%p", map_get(kept, function));
        FOR_EACH (Stmt, call, outline_of(outlines, function)->calls)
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
    Map *outlines = map_new();
    const List *functions = reachable(heads, outlines);
    Map *kept = map_new();
    Map *firsts = map_new_by_text();
    List *rivals = list_new();
    Map *counts = map_new_by_text();
    FOR_EACH (Function, function, functions)
        map_count(counts, likeness_of(outlines, function), 1);
    FOR_EACH (Function, function, functions) {
        map_put(kept, function, function);
        if (map_count(counts, likeness_of(outlines, function), 0) > 1 && !list_has(heads, function))
            list_add(rivals, function);
    }
    FOR_EACH (Function, function, rivals)
        map_put(kept, function, first_with(firsts, key_of(function), function));
    for (int classes = 0; classes != map_size(firsts);) {
        classes = map_size(firsts);
        firsts = refine(rivals, outlines, kept);
    }
    FOR_EACH (Function, function, functions)
        FOR_EACH (Stmt, call, outline_of(outlines, function)->calls)
            call->value->function = map_get(kept, stmt_callee(call));
    List *merged = list_lasting(reachable(heads, outlines));
    scratch_close(outer);
    return merged;
}
