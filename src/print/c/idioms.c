#include "print/c/idioms.h"

enum { LONGEST_STEP = 3 };

static bool is_kind(const Stmt *stmt, StmtKind kind)
{
    return stmt && stmt->kind == kind;
}

static bool is_late(const Usage *usage, const Var *var)
{
    const VarUsage *uses = usage_of(usage, var);
    const Stmt *first = uses->first_use, *declaration = uses->declaration;
    return first && stmt_assigned(first) == var && !declaration->value &&
           (!var->span.line || first->span.line == declaration->span.line);
}

const Block *with_late_declarations(const Usage *usage, const Block *block)
{
    Block *sorted = list_new();
    FOR_EACH (const Stmt, stmt, block) {
        const Var *var = stmt_assigned(stmt);
        if (var && usage_of(usage, var)->first_use == stmt && is_late(usage, var))
            emit_declare(&(Builder){sorted, stmt->span}, stmt_assigned(stmt));
        if (stmt->kind != STMT_DECLARE || !is_late(usage, stmt->var))
            list_add(sorted, stmt);
        else if (stmt->comment) /* It stays where it was, on an empty block. */
            emit(&(Builder){sorted, stmt->span}, STMT_BLOCK)->comment = stmt->comment;
    }
    return sorted;
}

const Stmt *initial_of(const Block *block, int at)
{
    const Stmt *declare = list_at(block, at), *next = list_at(block, at + 1);
    if (!is_kind(declare, STMT_DECLARE) || declare->value || !next || stmt_assigned(next) != declare->var ||
        (stmt_callee(next) && stmt_callee(next)->needs_openmp))
        return NULL;
    FOR_EACH (const Expr, argument, next->arguments)
        if (expr_mentions(argument, declare->var))
            return NULL;
    return expr_mentions(next->value, declare->var) ? NULL : next;
}

typedef struct {
    const Usage *usage;
    const Var *temporary;
    bool is_found, is_hindered;
} Carry;

static void check_read(Expr **slot, void *context)
{
    Carry *carry = context;
    const Var *var = place_variable(*slot);
    if (var == carry->temporary)
        carry->is_found = !type_is_aggregate(var->type) || (*slot)->kind == EXPR_VAR;
    else if (!var || var->kind == VAR_GLOBAL || usage_of(carry->usage, var)->is_addressed)
        carry->is_hindered = true;
}

/* These may evaluate an operand other than once. */
static void check_operation(Expr **slot, void *context)
{
    const Expr *expr = *slot;
    if (expr->kind == EXPR_OP && (expr->op == OP_AND || expr->op == OP_OR || expr->op == OP_SELECT ||
                                  expr->op == OP_STRONG_MUL || expr->op == OP_STRONG_DIV))
        ((Carry *)context)->is_hindered = true;
}

bool is_call_used_at_once(const Usage *usage, const Block *block, int at)
{
    const Stmt *call = initial_of(block, at);
    if (!is_kind(call, STMT_CALL))
        return false;
    /* What comes from the runtime gets its type by being assigned. */
    if (stmt_callee(call) && g_str_has_prefix(stmt_callee(call)->name, "adjoin_"))
        return false;
    const Var *temporary = stmt_assigned(call);
    const VarUsage *uses = usage_of(usage, temporary);
    if (temporary->span.line || uses->reads != 1 || uses->assignments != 1 || uses->is_addressed)
        return false;
    Stmt *user = list_at(block, initial_of(block, at + 2) ? at + 3 : at + 2);
    if (!is_kind(user, STMT_ASSIGN) && !is_kind(user, STMT_RETURN) && !is_kind(user, STMT_IF))
        return false;
    Carry carry = {.usage = usage, .temporary = temporary};
    stmt_walk_reads(user, check_read, &carry);
    stmt_walk(user, check_operation, &carry);
    return carry.is_found && !carry.is_hindered && !(user->target && expr_mentions(user->target, temporary));
}

bool is_idle(const Usage *usage, const Stmt *stmt)
{
    if (stmt->kind == STMT_DECLARE)
        return !stmt->value && !usage_of(usage, stmt->var)->last_mentioned_at;
    return stmt->kind == STMT_ASSIGN && stmt->value->kind == EXPR_VAR &&
           stmt->value->var == stmt_assigned(stmt) && stmt->value->var->kind != VAR_GLOBAL &&
           !(stmt->value->type->qualifiers & QUALIFIER_VOLATILE);
}

static bool is_plain_declaration(const Usage *usage, const Block *block, int at)
{
    const Stmt *stmt = list_at(block, at);
    if (!is_kind(stmt, STMT_DECLARE) || initial_of(block, at) || stmt->var->alignment)
        return false;
    const Type *type = stmt->var->type;
    return usage_of(usage, stmt->var)->reads && !type->qualifiers && (type->spelling || type->record);
}

bool continues_declaration(const Usage *usage, const Block *block, int at)
{
    if (!is_plain_declaration(usage, block, at - 1) || !is_plain_declaration(usage, block, at))
        return false;
    const Stmt *previous = list_at(block, at - 1), *stmt = list_at(block, at);
    const Type *a = previous->var->type, *b = stmt->var->type;
    return !stmt->comment && stmt->span.line == previous->span.line && type_same(a, b) &&
           a->alias == b->alias && a->enumeration == b->enumeration &&
           g_strcmp0(a->spelling, b->spelling) == 0;
}

bool has_step(const Stmt *loop)
{
    if (loop->kind != STMT_LOOP || !list_length(loop->other) || list_length(loop->other) > LONGEST_STEP)
        return false;
    FOR_EACH (const Stmt, step, loop->other)
        if (step->comment || step->update || (stmt_callee(step) && stmt_callee(step)->needs_openmp) ||
            (step->kind != STMT_ASSIGN && step->kind != STMT_CALL))
            return false;
    return true;
}

static bool is_stepped(const Stmt *loop, const Var *var)
{
    if (!var || !loop || !has_step(loop))
        return false;
    FOR_EACH (const Stmt, step, loop->other)
        if (stmt_assigned(step) == var)
            return type_is_scalar(var->type);
    return false;
}

int loop_start_length(const Usage *usage, const Block *block, int at)
{
    const Stmt *first = list_at(block, at), *loop = list_at(block, at + 2);
    if (stmt_callee(first) && stmt_callee(first)->needs_openmp)
        return 0;
    if (is_stepped(list_at(block, at + 1), stmt_assigned(first)))
        return 1;
    if (!initial_of(block, at) || !is_stepped(loop, first->var))
        return 0;
    const VarUsage *counter = usage_of(usage, first->var);
    return counter->reads && counter->last_mentioned_at <= usage_of_construct(usage, loop)->last ? 2 : 0;
}

typedef struct {
    const Usage *usage;
    int position;
} Since;

static bool is_declared_since(const Expr *node, const void *context)
{
    const Since *since = context;
    return node->kind == EXPR_VAR && usage_of(since->usage, node->var)->declared_at > since->position;
}

const Stmt *closing_test(const Usage *usage, const Stmt *loop)
{
    const ConstructUsage *construct = usage_of_construct(usage, loop);
    const Stmt *test = list_last(list_length(loop->other) ? loop->other : loop->body);
    if (loop->value || !is_kind(test, STMT_IF) || list_length(test->body) + list_length(test->other) != 1)
        return NULL;
    const Stmt *jump = list_last(list_length(test->body) ? test->body : test->other);
    if (jump->kind != STMT_BREAK || jump->construct != loop || jump->comment)
        return NULL;
    /* C's `continue` goes straight to the test. */
    if (construct->is_continued && list_length(loop->other) != 1)
        return NULL;
    return expr_any(test->value, is_declared_since, &(Since){usage, construct->first}) ? NULL : test;
}

bool needs_scope(const Usage *usage, const Block *block)
{
    FOR_EACH (const Stmt, stmt, block)
        if (stmt->kind == STMT_DECLARE && !is_idle(usage, stmt) &&
            !loop_start_length(usage, block, stmt_index) && !is_call_used_at_once(usage, block, stmt_index))
            return true;
    return false;
}
