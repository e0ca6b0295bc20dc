#include "optimise/dead.h"

#include "ir/runtime.h"

typedef struct {
    Map *live;
    Map *parents;
    /* A construct to its jumps, and a local in memory to its stores: they matter once it does. */
    Map *dependants;
    List *pending; /* statements */
    List *merges;  /* values */
} Marking;

static void mark_statement(const Marking *marking, const Stmt *stmt)
{
    if (stmt && map_add(marking->live, stmt))
        list_add(marking->pending, stmt);
}

static void mark_value(const Marking *marking, const Value *value)
{
    if (map_add(marking->live, value))
        list_add(marking->merges, value);
}

static void mark_variable(Expr **slot, void *context)
{
    const Marking *marking = context;
    const Expr *expr = *slot;
    if (expr->kind != EXPR_VAR)
        return;
    if (expr->value)
        mark_value(marking, expr->value);
    else if (map_add(marking->live, expr->var))
        FOR_EACH (Stmt, store, (List *)map_get(marking->dependants, expr->var))
            mark_statement(marking, store);
}

static bool is_needless_call(const Stmt *call)
{
    return stmt_calls(call, "adjoin_alloc") || stmt_calls(call, "adjoin_alloc_zeroed") ||
           stmt_calls(call, "adjoin_block_size");
}

static void find_roots(const Marking *marking, const Block *block, Stmt *parent)
{
    FOR_EACH (Stmt, stmt, block) {
        map_put(marking->parents, stmt, parent);
        Var *stored = stmt->kind == STMT_ASSIGN && !stmt->target->value ? place_variable(stmt->target) : NULL;
        bool is_volatile =
            stmt->kind == STMT_ASSIGN &&
            (stmt->target->type->qualifiers | stmt->value->type->qualifiers) & QUALIFIER_VOLATILE;
        if (stored && stored->kind == VAR_LOCAL && !is_volatile)
            list_add(map_list(marking->dependants, stored), stmt);
        else if (stmt->kind == STMT_DECLARE)
            list_add(map_list(marking->dependants, stmt->var), stmt);
        else if (stmt->construct)
            list_add(map_list(marking->dependants, stmt->construct), stmt);
        else if (stmt->kind == STMT_ASSIGN ? !stmt->target->value || is_volatile
                                           : !stmt->body && !is_needless_call(stmt))
            mark_statement(marking, stmt);
        find_roots(marking, stmt->body, stmt);
        find_roots(marking, stmt->other, stmt);
    }
}

static void follow_statement(Marking *marking, const Stmt *stmt)
{
    /* A register that is assigned is not thereby read. */
    Stmt reader = *stmt;
    if (stmt->target && stmt->target->value)
        reader.target = NULL;
    if (stmt->kind == STMT_CALL && stmt->shadow && stmt->shadow->value)
        reader.shadow = NULL;
    stmt_walk(&reader, mark_variable, marking);
    mark_statement(marking, map_get(marking->parents, stmt));
    FOR_EACH (Stmt, jump, (List *)map_get(marking->dependants, stmt))
        mark_statement(marking, jump);
}

Map *find_live_code(const Block *body, const List *values_needed)
{
    Marking marking = {map_new(), map_new(), map_new(), list_new(), list_new()};
    find_roots(&marking, body, NULL);
    FOR_EACH (Value, value, values_needed)
        mark_value(&marking, value);
    for (int statements = 0, values = 0;
         statements < list_length(marking.pending) || values < list_length(marking.merges);) {
        const Value *value = list_at(marking.merges, values);
        if (!value) {
            follow_statement(&marking, list_at(marking.pending, statements++));
            continue;
        }
        values++;
        FOR_EACH (Value, operand, value->operands)
            mark_value(&marking, operand);
        if (value->kind == VALUE_ASSIGNED)
            mark_statement(&marking, value->stmt);
    }
    return marking.live;
}

static bool drop_dead(Builder *at, Stmt *stmt, void *live)
{
    if (stmt->kind == STMT_CALL && stmt->target && stmt->target->value &&
        !map_has(live, stmt->target->value) && !stmt_calls(stmt, "va_arg") && stmt_callee(stmt) &&
        (stmt_callee(stmt)->body || g_str_has_prefix(stmt_callee(stmt)->name, "adjoin_")))
        stmt->target = NULL;
    if (stmt->kind == STMT_FOR && expr_equal(stmt->value, stmt->limit))
        return true;
    if (stmt->kind == STMT_IF && map_has(live, stmt) && stmt->value->kind == EXPR_INTEGER) {
        list_add_all(at->block, stmt->value->integer ? stmt->body : stmt->other);
        return true;
    }
    if (stmt->kind == STMT_IF && map_has(live, stmt) && !list_length(stmt->body)) {
        stmt->value = expr_not(stmt->value);
        stmt->body = stmt->other;
        stmt->other = list_new();
    }
    return !map_has(live, stmt) && (stmt->kind != STMT_DECLARE || stmt->value);
}

static void note_variable(Expr **slot, void *mentioned)
{
    if ((*slot)->kind == EXPR_VAR)
        map_add(mentioned, (*slot)->var);
}

Map *mentioned_variables(const Block *block)
{
    Map *mentioned = map_new();
    block_walk(block, note_variable, mentioned);
    return mentioned;
}

static bool drop_unused_declaration(Builder *at, Stmt *stmt, void *mentioned)
{
    (void)at;
    return stmt->kind == STMT_DECLARE && !map_has(mentioned, stmt->var);
}

void remove_dead_code(Function *function)
{
    values_build(function);
    block_rewrite(function->body, drop_dead, find_live_code(function->body, NULL));
    block_rewrite(function->body, drop_unused_declaration, mentioned_variables(function->body));
}
