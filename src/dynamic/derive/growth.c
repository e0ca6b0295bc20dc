#include "dynamic/derive/growth.h"

static bool is_named_member(const Expr *link)
{
    return link->op == OP_MEMBER && link->operands[1]->kind == EXPR_STRING;
}

/* Whether a chain selects the same, however much the store has added. */
static bool is_unaffected(const Expr *chain, const Stmt *store)
{
    const List *links = chain_links(chain);
    FOR_EACH_OF (Expr, grown, chain_links(store->target)) {
        const Expr *link = list_at(links, grown_index);
        if (!link || link->op != grown->op || link->count != grown->count)
            return false;
        if (is_named_member(link) && is_named_member(grown) &&
            !g_str_equal(link->operands[1]->name, grown->operands[1]->name))
            return true;
        for (int i = 1; link->op != OP_MEMBER && i < link->count; i++)
            if ((expr_is_op(link->operands[i], OP_WHOLE) && !expr_is_op(grown->operands[i], OP_WHOLE)) ||
                is_spread(link->operands[i]))
                return false;
    }
    return true;
}

static void note_access(Map *accesses, const Expr *chain)
{
    if (chain_root(chain)->kind == EXPR_VAR)
        list_add(map_list(accesses, chain_root(chain)->var), chain);
}

List *growing_freely(const Flow *useful, const Stmt *loop)
{
    Map *accesses = map_new();
    List *stores = list_new(), *variables = list_new();
    FOR_EACH_STMT (stmt, loop->body) {
        FOR_EACH_OF (Expr, chain, stmt->body ? NULL : target_chains(stmt->target))
            note_access(accesses, chain);
        if (stmt->body || !stmt->step || !map_has(useful->kept, stmt))
            continue;
        FOR_EACH (LinearMap, map, stmt->step->maps)
            FOR_EACH (Expr, source, map->sources)
                note_access(accesses, source);
        FOR_EACH (Expr, argument, stmt->arguments)
            note_access(accesses, argument);
        if (stmt->value && is_varied(stmt->value))
            note_access(accesses, stmt->value);
        if (stmt->step->form == STEP_STORE && stmt->step->first_new >= 0) {
            list_add(stores, stmt);
            list_add_once(variables, chain_root(stmt->target)->var);
        }
    }
    FOR_EACH (Stmt, store, stores) {
        const Var *var = chain_root(store->target)->var;
        FOR_EACH_OF (Expr, chain, list_has(variables, var) ? map_get(accesses, var) : NULL)
            if (!is_unaffected(chain, store))
                list_remove(variables, var);
    }
    return variables;
}
