#include "dynamic/tidy/flow.h"

#include <string.h>

enum { WORD_BITS = 64 };

typedef struct {
    List *variables;
    unsigned mark;
} Numbering;

static void give_number(Numbering *numbering, Var *var)
{
    if (var_mark(var, numbering->mark)) {
        var->number = list_length(numbering->variables);
        list_add(numbering->variables, var);
    }
}

static void number_mentioned(Expr **slot, void *numbering)
{
    if ((*slot)->kind == EXPR_VAR)
        give_number(numbering, (*slot)->var);
}

List *number_variables(const Routine *routine)
{
    Numbering numbering = {list_new(), mark_new()};
    FOR_EACH_OF (List, variables, LIST(routine->parameters, routine->results))
        FOR_EACH (Var, var, variables)
            give_number(&numbering, var);
    block_walk(routine->body, number_mentioned, &numbering);
    return numbering.variables;
}

VarSet *set_of(const Flow *flow, const List *variables)
{
    size_t words = (size_t)list_length(flow->variables) / WORD_BITS + 1;
    VarSet *set = arena_alloc(sizeof(VarSet) + sizeof(guint64) * words);
    set->words = words;
    FOR_EACH (Var, var, variables)
        set_put(set, var, true);
    return set;
}

VarSet *set_copy(const VarSet *set)
{
    return arena_copy(set, sizeof(VarSet) + sizeof(guint64) * set->words);
}

bool set_has(const VarSet *set, const Var *var)
{
    return set->bits[var->number / WORD_BITS] >> var->number % WORD_BITS & 1;
}

void set_put(VarSet *set, const Var *var, bool is_member)
{
    guint64 bit = (guint64)1 << var->number % WORD_BITS, *word = &set->bits[var->number / WORD_BITS];
    *word = is_member ? *word | bit : *word & ~bit;
}

bool set_unite(VarSet *set, const VarSet *other)
{
    guint64 added = 0;
    for (size_t i = 0; i < set->words; i++) {
        added |= other->bits[i] & ~set->bits[i];
        set->bits[i] |= other->bits[i];
    }
    return added != 0;
}

List *set_less(const Flow *flow, const VarSet *set, const VarSet *other)
{
    List *variables = list_new();
    for (size_t i = 0; i < set->words; i++)
        for (guint64 rest = set->bits[i] & ~other->bits[i]; rest; rest &= rest - 1)
            list_add(variables, list_at(flow->variables, (int)i * WORD_BITS + __builtin_ctzll(rest)));
    return variables;
}

List *assigned_by(const Stmt *stmt)
{
    List *roots =
        target_chains(stmt->kind == STMT_IF && expr_is_op(stmt->value, OP_ATTEMPT) ? stmt->value->operands[0]
                                                                                   : stmt->target);
    FOR_EACH (Expr, chain, roots)
        roots->pdata[chain_index] = chain_root(chain);
    return roots;
}

void walk_reads(Stmt *stmt, ExprVisitor *visit, void *context)
{
    if (stmt->value && !expr_is_op(stmt->value, OP_ATTEMPT))
        expr_walk(&stmt->value, visit, context);
    expr_walk(&stmt->limit, visit, context);
    for (int i = 0; i < list_length(stmt->arguments); i++)
        expr_walk((Expr **)&stmt->arguments->pdata[i], visit, context);
    for (Expr *link = stmt->target; link && expr_is_link(link); link = link->operands[0])
        for (int i = 1; i < link->count; i++)
            expr_walk(&link->operands[i], visit, context);
}

static bool flow_block(Flow *flow, const Block *block, VarSet *live);

static bool flow_loop(Flow *flow, const Stmt *loop, VarSet *live)
{
    if (!map_has(flow->heads, loop))
        map_put(flow->heads, loop, set_copy(live));
    VarSet *head = map_get(flow->heads, loop);
    set_unite(head, live);
    for (bool has_grown = true; has_grown;) {
        memcpy(live->bits, head->bits, sizeof(guint64) * head->words);
        bool is_kept =
            flow_block(flow, loop->body, live) || (loop->target && set_has(head, loop->target->var));
        if (loop->target)
            set_put(live, loop->target->var, false);
        has_grown = set_unite(head, live);
        has_grown |= is_kept && map_add(flow->kept, loop);
    }
    memcpy(live->bits, head->bits, sizeof(guint64) * head->words);
    return map_has(flow->kept, loop);
}

static bool flow_block(Flow *flow, const Block *block, VarSet *live)
{
    bool has_kept = false;
    FOR_EACH_REVERSED (Stmt, stmt, block) {
        bool is_kept = false;
        if (stmt->kind == STMT_IF) {
            VarSet *other = g_memdup2(live, sizeof(VarSet) + sizeof(guint64) * live->words);
            is_kept = flow_block(flow, stmt->body, live);
            is_kept |= flow_block(flow, stmt->other, other);
            set_unite(live, other);
            g_free(other);
        } else {
            is_kept = stmt->kind == STMT_LOOP    ? flow_loop(flow, stmt, live)
                      : stmt->kind == STMT_BREAK ? map_has(flow->kept, stmt->construct)
                                                 : flow->transfer(stmt, live);
        }
        if (is_kept && stmt->body)
            flow->transfer(stmt, live);
        if (is_kept)
            map_add(flow->kept, stmt);
        has_kept |= is_kept;
    }
    return has_kept;
}

Flow flow_solve(const Routine *routine, const List *needed, Transfer *transfer)
{
    Flow flow = {transfer, number_variables(routine), map_new(), map_new()};
    flow.entry = set_of(&flow, needed);
    flow_block(&flow, routine->body, flow.entry);
    return flow;
}
