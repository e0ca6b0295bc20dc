#include "optimise/dead.h"

#include "ir/runtime.h"

typedef struct {
    const Stmt *stmt, *parent;
    bool is_live;
} Entry;

typedef struct {
    Entry *entries; /* by Stmt.number */
    int count;
    unsigned seen;    /* the mark of variables in memory */
    Recent *followed; /* shared expressions */
    /* A construct to its jumps, and a local in memory to its stores: they matter once it does. */
    Map *dependants;
    List *pending;     /* statements */
    List *merges;      /* values */
    bool keeps_stores; /* to locals that nothing in the body reads */
} Marking;

/* NULL for a statement that has been removed since the values were built. */
static Entry *entry_of(const Marking *marking, const Stmt *stmt)
{
    bool is_there = stmt->number < marking->count && marking->entries[stmt->number].stmt == stmt;
    return is_there ? &marking->entries[stmt->number] : NULL;
}

static void mark_statement(const Marking *marking, const Stmt *stmt)
{
    Entry *entry = entry_of(marking, stmt);
    if (entry && entry->is_live)
        return;
    if (entry)
        entry->is_live = true;
    list_add(marking->pending, stmt);
}

static void mark_value(const Marking *marking, Value *value)
{
    if (!value->is_live)
        list_add(marking->merges, value);
    value->is_live = true;
}

static void mark_dependants(const Marking *marking, const void *key)
{
    const List *dependants = map_get(marking->dependants, key);
    FOR_EACH (Stmt, stmt, dependants)
        mark_statement(marking, stmt);
}

static void mark_variables(const Marking *marking, const Expr *expr)
{
    if (expr->kind == EXPR_VAR && expr->value)
        mark_value(marking, expr->value);
    else if (expr->kind == EXPR_VAR && expr->var->kind == VAR_LOCAL && var_mark(expr->var, marking->seen))
        mark_dependants(marking, expr->var);
    else if (expr->count && (!expr->is_shared || recent_add(marking->followed, expr)))
        for (int i = 0; i < expr->count; i++)
            mark_variables(marking, expr->operands[i]);
}

static bool is_needless_call(const Stmt *call)
{
    return (stmt_callee(call) && stmt_callee(call)->has_no_effects) || stmt_calls(call, "adjoin_alloc") ||
           stmt_calls(call, "adjoin_alloc_zeroed") || stmt_calls(call, "adjoin_block_size");
}

static void find_roots(Marking *marking, const Block *block, Stmt *parent)
{
    FOR_EACH (Stmt, stmt, block) {
        stmt->number = marking->count;
        marking->entries[marking->count++] = (Entry){stmt, parent, false};
        Var *stored = stmt->kind == STMT_ASSIGN && !stmt->target->value ? place_variable(stmt->target) : NULL;
        bool is_volatile =
            stmt->kind == STMT_ASSIGN &&
            (stmt->target->type->qualifiers | stmt->value->type->qualifiers) & QUALIFIER_VOLATILE;
        if (stored && stored->kind == VAR_LOCAL && !is_volatile && !marking->keeps_stores)
            list_add(map_list(marking->dependants, stored), stmt);
        else if (stmt->kind == STMT_DECLARE && stmt->value)
            list_add(map_list(marking->dependants, stmt->var), stmt);
        else if (stmt->construct)
            list_add(map_list(marking->dependants, stmt->construct), stmt);
        else if (stmt->kind == STMT_BLOCK ? stmt->directive != NULL
                 : stmt->kind == STMT_ASSIGN
                     ? !stmt->target->value || is_volatile
                     : stmt->kind != STMT_DECLARE && !stmt->body && !is_needless_call(stmt))
            mark_statement(marking, stmt);
        if (stmt->body) {
            find_roots(marking, stmt->body, stmt);
            find_roots(marking, stmt->other, stmt);
        }
    }
}

static void follow_statement(const Marking *marking, const Stmt *stmt)
{
    FOR_EACH_EXPR (expr, stmt)
        if (!expr->value || !stmt_sets_whole(stmt, expr))
            mark_variables(marking, expr);
    const Entry *entry = entry_of(marking, stmt);
    if (entry && entry->parent)
        mark_statement(marking, entry->parent);
    if (stmt->body)
        mark_dependants(marking, stmt);
}

static Marking mark_live_code(const Block *body, const List *values_needed, bool keeps_stores)
{
    Marking marking = {SCRATCH_ARRAY(Entry, block_size(body)),
                       0,
                       mark_new(),
                       scratch_alloc(sizeof(Recent)),
                       map_new(),
                       list_new(),
                       list_new(),
                       keeps_stores};
    find_roots(&marking, body, NULL);
    FOR_EACH (Value, value, values_needed)
        mark_value(&marking, value);
    while (list_length(marking.pending) || list_length(marking.merges)) {
        const Value *value = list_pop(marking.merges);
        if (!value) {
            follow_statement(&marking, list_pop(marking.pending));
            continue;
        }
        FOR_EACH (Value, operand, value->operands)
            mark_value(&marking, operand);
        if (value->kind == VALUE_ASSIGNED)
            mark_statement(&marking, value->stmt);
    }
    return marking;
}

void mark_live_values(const Block *body, const List *values_needed)
{
    /* The backward sweep may read any of them. */
    mark_live_code(body, values_needed, true);
}

static bool drop_dead(Builder *at, Stmt *stmt, void *marking)
{
    bool is_live = entry_of(marking, stmt)->is_live;
    if (stmt->kind == STMT_CALL && stmt->target && stmt->target->value && !stmt->target->value->is_live &&
        !stmt_calls(stmt, "va_arg") && stmt_callee(stmt) &&
        (stmt_callee(stmt)->body || g_str_has_prefix(stmt_callee(stmt)->name, "adjoin_")))
        stmt->target = NULL;
    if (stmt->kind == STMT_FOR && expr_equal(stmt->value, stmt->limit))
        return true;
    if (stmt->kind == STMT_IF && is_live && stmt->value->kind == EXPR_INTEGER) {
        list_add_all(at->block, stmt->value->integer ? stmt->body : stmt->other);
        return true;
    }
    if (stmt->kind == STMT_IF && is_live && !list_length(stmt->body)) {
        stmt->value = expr_not(stmt->value);
        stmt->body = stmt->other;
        stmt->other = list_new();
    }
    return !is_live && (stmt->kind != STMT_DECLARE || stmt->value);
}

static void note_variable(Expr **slot, void *mentioned)
{
    if ((*slot)->kind == EXPR_VAR)
        map_add(mentioned, (*slot)->var);
}

Map *mentioned_variables(const Block *block)
{
    Map *mentioned = map_new();
    block_survey(block, &(Recent){0}, note_variable, mentioned);
    return mentioned;
}

static void mark_mention(Expr **slot, void *mark)
{
    if ((*slot)->kind == EXPR_VAR)
        var_mark((*slot)->var, *(unsigned *)mark);
}

static bool drop_unused_declaration(Builder *at, Stmt *stmt, void *mark)
{
    (void)at;
    return stmt->kind == STMT_DECLARE && stmt->var->mark != *(unsigned *)mark;
}

unsigned sweep_dead_code(const Function *function)
{
    Marking marking = mark_live_code(function->body, NULL, false);
    block_rewrite(function->body, drop_dead, &marking);
    unsigned mentioned = mark_new();
    block_survey(function->body, &(Recent){0}, mark_mention, &mentioned);
    block_rewrite(function->body, drop_unused_declaration, &mentioned);
    return mentioned;
}

void remove_dead_code(Function *function)
{
    values_build(function);
    sweep_dead_code(function);
}
