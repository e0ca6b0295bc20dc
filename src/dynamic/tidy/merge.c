/* Rebuilds expressions. An interpreter pays for each assignment, and for each large array that stays alive.
 */
#include "dynamic/tidy/tidy.h"

#include <string.h>

enum { LARGEST_MERGED = 48 };

typedef struct {
    Usage *usage;
    int *last_write; /* by variable: the number of the latest statement so far that assigns it */
    Map *pending;    /* of this block: the statement that assigns a variable which is read once */
    Map *merged;     /* the set of those statements that are no longer needed */
} Merger;

typedef struct {
    const Merger *merger;
    int since;
} Age;

static bool has_changed(const Expr *expr, const void *context)
{
    const Age *age = context;
    return expr->kind == EXPR_VAR &&
           (expr->var->kind == VAR_GLOBAL || age->merger->last_write[expr->var->number] > age->since);
}

/* `parent` is the expression that the slot is operand `position` of; it may be NULL. */
static bool fits(const Expr *value, const Expr *parent, int position)
{
    if (!parent || position || !expr_is_link(parent))
        return true;
    /* Only a variable may have subscripts, and after parentheses only a member may follow. */
    return chain_root(value)->kind == EXPR_VAR && !expr_is_op(value, OP_INDEX);
}

static void merge_into(Merger *merger, Expr **slot, const Expr *parent, int position)
{
    if (!*slot || expr_is_op(*slot, OP_ATTEMPT))
        return;
    Stmt *definition = (*slot)->kind == EXPR_VAR ? map_get(merger->pending, (*slot)->var) : NULL;
    if (definition && fits(definition->value, parent, position) &&
        (!parent || expr_size(definition->value) <= LARGEST_MERGED) &&
        !expr_any(definition->value, has_changed, &(Age){merger, definition->number})) {
        *slot = definition->value;
        map_add(merger->merged, definition);
    } else if ((*slot)->count) {
        /* A place may be part of several statements. */
        *slot = expr_shallow_copy(*slot);
        for (int i = 0; i < (*slot)->count; i++)
            merge_into(merger, &(*slot)->operands[i], *slot, i);
        *slot = simplify_node(*slot);
    }
}

static bool is_blank(const Expr *value)
{
    return (expr_is_op(value, OP_APPLY) && !value->count && strstr(value->name, "zcat")) ||
           (value->kind == EXPR_STRING && !*value->name);
}

static Expr *sole_value(const Block *block, const Expr *target)
{
    const Stmt *stmt = list_length(block) == 1 ? list_at(block, 0) : NULL;
    return stmt && stmt->kind == STMT_ASSIGN && !stmt->is_guarded && stmt_assigned(stmt) == target->var
               ? stmt->value
               : NULL;
}

/* `if a, r = b; else r = a; end` was `r = a && b`. */
static void restore_lazy_operator(Stmt *branch)
{
    const Stmt *first =
        branch->kind == STMT_IF && branch->value->kind == EXPR_VAR ? list_at(branch->body, 0) : NULL;
    if (!first || !stmt_assigned(first) || expr_kind(first->target)->class != CLASS_LOGICAL ||
        !kind_is_scalar(expr_kind(first->target)))
        return;
    Expr *yes = sole_value(branch->body, first->target), *no = sole_value(branch->other, first->target);
    if (!yes || !no)
        return;
    bool is_and = no->kind == EXPR_VAR && no->var == branch->value->var;
    if (is_and || (yes->kind == EXPR_VAR && yes->var == branch->value->var))
        *branch = (Stmt){STMT_ASSIGN, .number = branch->number, .target = first->target,
                         .value = expr_node(is_and ? OP_AND : OP_OR, LIST(branch->value, is_and ? yes : no))};
}

static void merge_block(Merger *merger, Block *block)
{
    Map *outer = merger->pending;
    merger->pending = map_new();
    FOR_EACH (Stmt, stmt, block) {
        const Stmt *source =
            stmt->value && stmt->value->kind == EXPR_VAR ? map_get(merger->pending, stmt->value->var) : NULL;
        /* Written in its place, an empty value would delete. */
        if (!source || !stmt->target || !expr_is_op(stmt->target, OP_INDEX) || !is_blank(source->value))
            merge_into(merger, &stmt->value, NULL, 0);
        merge_into(merger, &stmt->limit, NULL, 0);
        if (stmt->target && expr_is_link(stmt->target))
            merge_into(merger, &stmt->target, NULL, 0);
        FOR_EACH_OF (Expr, root, assigned_by(stmt))
            merger->last_write[root->var->number] = stmt->number;
        FOR_EACH_OF (Block, inner, LIST(stmt->body, stmt->other))
            merge_block(merger, inner);
        const Var *var = stmt->kind == STMT_ASSIGN && !stmt->is_guarded ? stmt_assigned(stmt) : NULL;
        const Usage *usage = var ? &merger->usage[var->number] : NULL;
        if (usage && usage->reads == 1 && list_length(usage->writes) == 1 && !usage->is_pinned)
            map_put(merger->pending, var, stmt);
        restore_lazy_operator(stmt);
    }
    Block *left = list_new();
    FOR_EACH (Stmt, stmt, block)
        if (!map_has(merger->merged, stmt))
            list_add(left, stmt);
    list_replace(block, left);
    merger->pending = outer;
}

void merge_expressions(const Routine *routine)
{
    Usage *usage = survey_usage(routine);
    merge_block(&(Merger){usage, NEW_ARRAY(int, list_length(number_variables(routine))), NULL, map_new()},
                routine->body);
}
