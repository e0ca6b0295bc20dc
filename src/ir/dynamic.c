#include "ir/dynamic.h"

const Type type_dynamic = {.kind = TYPE_DYNAMIC};

Routine *routine_new(const char *name, Span span)
{
    return NEW(Routine, .name = name, .span = span, .parameters = list_new(), .results = list_new(),
               .body = list_new(), .captured = list_new(), .variables = list_new(),
               .by_name = map_new_by_text(), .imports = list_new(), .assigned = map_new_by_text());
}

Var *routine_variable(Routine *routine, const char *name)
{
    Var *var = map_get(routine->by_name, name);
    if (!var) {
        var = var_new(name, &type_dynamic);
        var->number = list_length(routine->variables);
        list_add(routine->variables, var);
        map_put(routine->by_name, name, var);
    }
    return var;
}

Var *routine_temporary(Routine *routine, const char *name)
{
    /* Source is parsed whole before a name is known to be free, so this one is reserved by its prefix. */
    Var *var = routine_variable(routine, arena_format("adjoin_%s%d", name, list_length(routine->variables)));
    map_add(routine->assigned, var->name);
    return var;
}

bool ends_with_rest(const List *variables)
{
    const Var *last = list_last(variables);
    return last && (g_str_equal(last->name, "varargin") || g_str_equal(last->name, "varargout"));
}

Expr *expr_node(Op op, const List *operands)
{
    Expr *expr = expr_new(EXPR_OP, &type_dynamic, list_length(operands));
    expr->op = op;
    FOR_EACH (Expr, operand, operands)
        expr->operands[operand_index] = operand;
    return expr;
}

Expr *expr_named(Op op, const char *name, const List *operands)
{
    Expr *expr = expr_node(op, operands);
    expr->name = name;
    return expr;
}

Expr *expr_constant(double number)
{
    Expr *expr = expr_new(EXPR_REAL, &type_dynamic, 0);
    expr_literal(expr)->real = number;
    return expr;
}

Expr *expr_blank(void)
{
    return expr_named(OP_APPLY, "horzcat", NULL);
}

Expr *expr_contents(Expr *cells)
{
    return expr_node(OP_CONTENT, LIST(cells, expr_node(OP_WHOLE, NULL)));
}

bool expr_is_plain_name(const Expr *expr)
{
    const char *name = expr->kind == EXPR_STRING ? expr->name : "";
    return g_ascii_isalpha(*name) && !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")];
}

Expr *expr_text(const char *text)
{
    Expr *expr = expr_new(EXPR_STRING, &type_dynamic, 0);
    expr->name = text;
    return expr;
}

Expr *expr_link(Op op, Expr *base, const List *subscripts)
{
    List *operands = list_of(base);
    list_add_all(operands, subscripts);
    return expr_node(op, operands);
}

Expr *expr_dotted(Expr *base, const char *name)
{
    return expr_node(OP_MEMBER, LIST(base, expr_text(name)));
}

List *expr_operands(const Expr *expr, int first)
{
    return list_from((const void *const *)expr->operands + first, (size_t)MAX(expr->count - first, 0));
}

bool expr_applies(const Expr *expr, const char *name)
{
    return expr_is_op(expr, OP_APPLY) && g_str_equal(expr->name, name);
}

bool expr_is_link(const Expr *expr)
{
    return expr_is_op(expr, OP_INDEX) || expr_is_op(expr, OP_CONTENT) || expr_is_op(expr, OP_MEMBER);
}

Expr *chain_root(const Expr *chain)
{
    while (expr_is_link(chain))
        chain = chain->operands[0];
    return (Expr *)chain;
}

List *chain_links(const Expr *chain)
{
    List *links = list_new();
    for (; expr_is_link(chain); chain = chain->operands[0])
        list_insert(links, 0, chain);
    return links;
}

Expr *chain_rerooted(const Expr *chain, Expr *root)
{
    if (!expr_is_link(chain))
        return root;
    Expr *copy = expr_shallow_copy(chain);
    copy->operands[0] = chain_rerooted(chain->operands[0], root);
    for (int i = 1; i < chain->count; i++)
        copy->operands[i] = expr_copy(chain->operands[i]);
    return copy;
}

List *link_subscripts(const Expr *link)
{
    List *subscripts = list_new();
    FOR_EACH_OF (Expr, subscript, expr_operands(link, 1))
        list_add(subscripts, expr_is_op(subscript, OP_WHOLE) ? expr_text(":") : expr_copy(subscript));
    return subscripts;
}

List *chain_path(const Expr *chain)
{
    List *path = list_of(chain_root(chain));
    FOR_EACH_OF (Expr, link, chain_links(chain)) {
        const char *type = link->op == OP_MEMBER ? "." : link->op == OP_INDEX ? "()" : "{}";
        list_add_all(path, LIST(expr_text(type), expr_node(OP_CELL, link_subscripts(link))));
    }
    return path;
}

List *target_chains(const Expr *target)
{
    List *chains = list_new();
    if (target && !expr_is_op(target, OP_TARGETS))
        list_add(chains, target);
    for (int i = 0; target && expr_is_op(target, OP_TARGETS) && i < target->count; i++)
        if (!expr_is_op(target->operands[i], OP_IGNORED))
            list_add(chains, target->operands[i]);
    return chains;
}
