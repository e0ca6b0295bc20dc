#include "optimise/partial_sums.h"

#include "analysis/values.h"

/* What a loop's body does with an adjoint that it adds to. */
typedef struct {
    Var *var;
    int terms;          /* that a trip adds, at least */
    int other_mentions; /* and declarations */
} Sum;

/* Whether a compiler may make one straight run of the loop's body, by unrolling the loops inside. */
static bool may_be_straightened(const Stmt *loop)
{
    FOR_EACH_STMT (stmt, loop->body) {
        bool unrolls = stmt->kind == STMT_FOR && !stmt->is_simd && stmt->value->kind == EXPR_INTEGER &&
                       stmt->limit->kind == EXPR_INTEGER;
        if (!unrolls && stmt->kind != STMT_ASSIGN && stmt->kind != STMT_DECLARE && stmt->kind != STMT_IF &&
            stmt->kind != STMT_BLOCK)
            return false;
    }
    return true;
}

/* How many terms `sum = sum + a - b` adds to a local adjoint; 0 for any other statement. */
static int count_terms(const Stmt *stmt)
{
    const Var *sum = stmt_assigned(stmt);
    if (!sum || !sum->is_linear || sum->kind == VAR_GLOBAL || !type_is_floating(sum->type))
        return 0;
    int terms = 0;
    const Expr *first = stmt->value;
    for (; expr_is_op(first, OP_ADD) || expr_is_op(first, OP_SUB); first = first->operands[0])
        terms++;
    return first->kind == EXPR_VAR && first->var == sum ? terms : 0;
}

static void note_mention(Expr **slot, void *by_var)
{
    Sum *sum = (*slot)->kind == EXPR_VAR ? map_get(by_var, (*slot)->var) : NULL;
    if (sum)
        sum->other_mentions++;
}

/* A List of Sum. */
static List *find_sums(const Stmt *loop)
{
    List *sums = list_new();
    g_autoptr(Map) by_var = map_on_heap();
    FOR_EACH_STMT (stmt, loop->body) {
        if (count_terms(stmt) == 0)
            continue;
        Sum *sum = map_get(by_var, stmt_assigned(stmt));
        if (!sum) {
            sum = SCRATCH(Sum, .var = stmt_assigned(stmt));
            map_put(by_var, sum->var, sum);
            list_add(sums, sum);
        }
        sum->terms += count_terms(stmt);
        sum->other_mentions -= 2;
    }
    FOR_EACH_STMT (stmt, list_length(sums) ? loop->body : NULL) {
        stmt_walk_unshared(stmt, note_mention, by_var);
        if (stmt->kind == STMT_DECLARE && map_has(by_var, stmt->var))
            ((Sum *)map_get(by_var, stmt->var))->other_mentions++;
        if (stmt->kind != STMT_FOR)
            continue;
        FOR_EACH_STMT (repeated, stmt->body)
            if (count_terms(repeated) > 0)
                ((Sum *)map_get(by_var, stmt_assigned(repeated)))->terms++;
    }
    return sums;
}

/* `pointed_to` is NULL until it is needed. */
static void sum_apart(const Function *function, Stmt *loop, Map **pointed_to)
{
    Builder opening = {list_new(), loop->span};
    Builder closing = {list_new(), loop->span};
    g_autoptr(Map) replacements = map_on_heap();
    const List *sums = find_sums(loop);
    FOR_EACH (Sum, sum, sums) {
        if (sum->terms < 2 || sum->other_mentions > 0)
            continue;
        *pointed_to = *pointed_to ? *pointed_to : addressed_variables(function->body);
        if (map_has(*pointed_to, sum->var))
            continue;
        Var *part = emit_let(&opening, arena_format("%s_part", sum->var->name), expr_zero(sum->var->type));
        part->is_linear = true;
        map_put(replacements, sum->var, expr_var(part));
        emit_assign(&closing, expr_var(sum->var), expr_binary(OP_ADD, expr_var(sum->var), expr_var(part)));
    }
    if (list_length(opening.block) == 0)
        return;
    block_substitute(loop->body, replacements);
    list_add_all(opening.block, loop->body);
    list_add_all(opening.block, closing.block);
    loop->body = opening.block;
}

void sum_by_trips(Function *function)
{
    Map *pointed_to = NULL;
    FOR_EACH_STMT (loop, function->body)
        if (loop->kind == STMT_FOR && !loop->is_simd && may_be_straightened(loop))
            sum_apart(function, loop, &pointed_to);
}
