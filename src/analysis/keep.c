#include "analysis/keep.h"

#include "analysis/values.h"

#include <stdint.h>

typedef struct {
    unsigned assigned; /* the mark of the variables that are */
    bool is_linear;    /* the statement at hand */
    Recent forgotten;  /* shared nodes */
    Map *shared;       /* a hash, to a shared node that has it */
} Keeping;

static const Value some_value = {.kind = VALUE_MERGED};

static bool is_index_arithmetic(Op op)
{
    return op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_NEG || op == OP_CONVERT ||
           op == OP_OFFSET || op == OP_SUBSCRIPTS || op == OP_IMAX;
}

static bool can_share(const Keeping *keeping, const Expr *expr)
{
    if (expr->type->kind != TYPE_INTEGER || expr->type->qualifiers & QUALIFIER_VOLATILE)
        return false;
    if (expr->kind == EXPR_VAR)
        return expr->var->kind == VAR_GLOBAL || expr->var->mark != keeping->assigned;
    for (int i = 0; i < expr->count; i++)
        if (!expr->operands[i]->is_shared)
            return false;
    return expr->kind == EXPR_INTEGER || (expr->kind == EXPR_OP && is_index_arithmetic(expr->op));
}

static const void *hash_of(const Expr *expr)
{
    uintptr_t hash = (uintptr_t)expr->type + (uintptr_t)expr_spelling(expr) + expr->op +
                     (expr->kind == EXPR_VAR ? (uintptr_t)expr->var : (uintptr_t)expr->integer << 24);
    for (int i = 0; i < expr->count; i++)
        hash = (hash ^ (uintptr_t)expr->operands[i]) * 0x01000193 + 1;
    return GSIZE_TO_POINTER(hash);
}

/* Down to the spelling and the labels. The operands are shared already. */
static bool are_interchangeable(const Expr *a, const Expr *b)
{
    if (a->kind != b->kind || a->op != b->op || a->count != b->count || a->type != b->type ||
        expr_spelling(a) != expr_spelling(b) || a->is_parenthesised != b->is_parenthesised ||
        a->is_named != b->is_named || a->is_approximate != b->is_approximate || a->value != b->value ||
        a->cells != b->cells)
        return false;
    for (int i = 0; i < a->count; i++)
        if (a->operands[i] != b->operands[i])
            return false;
    return a->kind == EXPR_VAR ? a->var == b->var
                               : a->integer == b->integer && expr_enumerator(a) == expr_enumerator(b);
}

static Expr *lasting(Expr *expr)
{
    return expr->is_scratch ? expr_shallow_copy(expr) : expr;
}

static Expr *shared(const Keeping *keeping, Expr *expr)
{
    const void *hash = hash_of(expr);
    Expr *known = map_get(keeping->shared, hash);
    if (known && are_interchangeable(known, expr))
        return known;
    expr = lasting(expr);
    expr->is_shared = true;
    map_put(keeping->shared, hash, expr);
    return expr;
}

static void forget_values(Expr *expr)
{
    if (expr->value)
        expr->value = (Value *)&some_value;
    for (int i = 0; i < expr->count; i++)
        forget_values(expr->operands[i]);
}

/* Without `keeping`, nothing more is shared. */
static Expr *kept(Keeping *keeping, Expr *expr, bool is_subscript)
{
    if (expr->is_shared) {
        if (!keeping || recent_add(&keeping->forgotten, expr))
            forget_values(expr);
        return expr;
    }
    if (expr->value)
        expr->value = (Value *)&some_value;
    if (expr->kind == EXPR_FUNCTION)
        expr->function->parameters = list_lasting(expr->function->parameters);
    for (int i = 0; i < expr->count; i++)
        expr->operands[i] =
            kept(keeping, expr->operands[i], expr->kind == EXPR_ELEMENT ? i == 1 : is_subscript);
    if (keeping && is_subscript && can_share(keeping, expr))
        return shared(keeping, expr);
    return expr->is_lodged && keeping && keeping->is_linear ? expr : lasting(expr);
}

static List *kept_all(Keeping *keeping, List *exprs)
{
    FOR_EACH (Expr, expr, exprs)
        exprs->pdata[expr_index] = kept(keeping, expr, false);
    return list_lasting(exprs);
}

static void keep_statement(Keeping *keeping, Stmt *stmt)
{
    keeping->is_linear = stmt->is_linear;
    Expr **const slots[] = {&stmt->target, &stmt->value, &stmt->limit, &stmt->shadow};
    for (size_t i = 0; i < G_N_ELEMENTS(slots); i++)
        if (*slots[i])
            *slots[i] = kept(keeping, *slots[i], false);
    if (stmt->arguments)
        stmt->arguments = kept_all(keeping, stmt->arguments);
    if (stmt->body || stmt->other) {
        stmt->body = list_lasting(stmt->body);
        stmt->other = list_lasting(stmt->other);
        stmt->reductions = list_lasting(stmt->reductions);
    }
    if (stmt->var && stmt->var->shape)
        stmt->var->shape = kept_all(keeping, stmt->var->shape);
}

void parameters_keep(Function *function)
{
    Pool *outer = pool_enter(NULL);
    FOR_EACH (Var, parameter, function->parameters)
        parameter->shape = kept_all(NULL, parameter->shape);
    function->parameters = list_lasting(function->parameters);
    pool_enter(outer);
}

void function_keep(Function *function)
{
    g_autoptr(Map) nodes = map_on_heap();
    g_autoptr(List) statements = block_gather(list_on_heap(), function->body);
    Keeping keeping = {mark_new(), .shared = nodes};
    Pool *outer = pool_enter(NULL);
    FOR_EACH (Stmt, stmt, statements)
        if (stmt_assigned(stmt) && stmt->target->type->kind == TYPE_INTEGER)
            var_mark(stmt_assigned(stmt), keeping.assigned);
    FOR_EACH (Stmt, stmt, statements)
        keep_statement(&keeping, stmt);
    parameters_keep(function);
    function->body = list_lasting(function->body);
    pool_enter(outer);
}

Expr *expr_kept(Expr *expr)
{
    Pool *outer = pool_enter(NULL);
    expr = expr ? kept(NULL, expr, false) : NULL;
    pool_enter(outer);
    return expr;
}

void program_keep(const Program *program)
{
    FOR_EACH (Function, function, program->functions)
        function_keep(function);
    FOR_EACH (Var, global, program->globals)
        global->initial = expr_kept(global->initial);
}
