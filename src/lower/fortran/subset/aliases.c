/* Does without local pointers where it can, since they cost a Fortran compiler what it knows about overlap.
 *
 *     p = &a[k]; p[i]                  a[k + i]
 *     for (p = a; p < end; p++) *p     for (p = 0; p < end; p++) a[p]
 */
#include "lower/fortran/subset/lowering.h"

enum { LARGEST_REPEATED = 16 };

typedef struct {
    Variables variables;
    Map *replacements; /* Var to Expr */
} Aliases;

static void replace(Expr **slot, void *replacements)
{
    const Expr *replacement = (*slot)->kind == EXPR_VAR ? map_get(replacements, (*slot)->var) : NULL;
    if (replacement)
        *slot = expr_copy(replacement);
    else
        fold_pointers(slot, NULL);
}

/* Whether only subscripts and bounds can make it lead elsewhere later. */
static bool has_fixed_base(const Variables *variables, const Expr *expr, bool is_place)
{
    if (expr->kind == EXPR_VAR)
        return is_place || is_fixed(variables, expr->var);
    if (expr->kind == EXPR_ADDRESS)
        return has_fixed_base(variables, expr->operands[0], true);
    if (expr_is_place(expr))
        return is_place &&
               has_fixed_base(variables, expr->operands[0], !type_is_pointer(expr->operands[0]->type));
    bool is_designator = expr_is_op(expr, OP_CONVERT) && expr->type->is_polymorphic && !is_downcast(expr);
    return expr->kind == EXPR_FUNCTION || (expr->kind == EXPR_STRING && expr->type->element->is_verbatim) ||
           ((expr_is_reshaping(expr) || is_designator) &&
            has_fixed_base(variables, expr->operands[0], false));
}

static void fix_subscripts(const Variables *variables, Builder *at, Expr **slot, const char *name)
{
    Expr *expr = *slot;
    if (expr->kind == EXPR_ADDRESS) {
        expr = expr->operands[0];
        for (int i = 0; i < expr->count; i++)
            fix_subscripts(variables, at, &expr->operands[i], name);
    } else if (!type_is_integral(expr->type) || expr_is_tuple(expr) || expr_is_op(expr, OP_OFFSET)) {
        expr = expr_own(slot);
        for (int i = 0; i < expr->count; i++)
            fix_subscripts(variables, at, &expr->operands[i], name);
    } else if (!reads_fixed(variables, expr) || expr_size(expr) > LARGEST_REPEATED) {
        Var *kept = emit_let(at, name, simplified(expr));
        map_put(variables->lets, kept, list_last(at->block));
        *slot = expr_var(kept);
    }
}

static bool is_candidate(const Aliases *aliases, const Var *var)
{
    return var && var->kind == VAR_LOCAL && type_is_pointer(var->type) && !type_is_owner(var->type) &&
           !map_has(aliases->variables.addressed, var);
}

/* In the order of the text, since one alias may be made from another. */
static void substitute_lets(const Aliases *aliases, Block *block)
{
    if (!list_length(block))
        return;
    g_autoptr(List) kept = list_on_heap();
    FOR_EACH (Stmt, stmt, block) {
        stmt_walk_unshared(stmt, replace, aliases->replacements);
        Var *var = stmt->kind == STMT_ASSIGN ? stmt_assigned(stmt) : NULL;
        bool is_place = var && stmt->value->kind == EXPR_ADDRESS;
        if (var && is_candidate(aliases, var) && map_has(aliases->variables.lets, var) &&
            has_fixed_base(&aliases->variables, stmt->value, is_place)) {
            fix_subscripts(&aliases->variables, &(Builder){kept, stmt->span}, &stmt->value,
                           arena_format("%s_at", var->name));
            map_put(aliases->replacements, var, stmt->value);
            leave_anchor(stmt);
        }
        substitute_lets(aliases, stmt->body);
        substitute_lets(aliases, stmt->other);
        list_add(kept, stmt);
    }
    list_replace(block, kept);
}

/* The variable that a pointer is a whole number of elements from; NULL if it is none. */
static Var *source_of(const Stmt *definition)
{
    const Expr *value = definition->kind == STMT_ASSIGN ? definition->value : NULL;
    if (value && value->kind == EXPR_ADDRESS && value->operands[0]->kind == EXPR_ELEMENT)
        value = value->operands[0]->operands[0];
    return value && value->kind == EXPR_VAR && !type_is_described(value->type) ? value->var : NULL;
}

static bool is_root(const Aliases *aliases, const Var *var)
{
    return var->type->kind == TYPE_ARRAY || is_fixed(&aliases->variables, var);
}

/* Searches the pointers that `var` is made from. False if they have several roots, or an unknown one. */
static bool find_root(const Aliases *aliases, const Var *var, Var **root, Map *seen)
{
    if (!map_add(seen, var))
        return true;
    if (!is_candidate(aliases, var) || stored_form(var->type) != AS_ADDRESS)
        return false;
    FOR_EACH (const Stmt, definition, map_get(aliases->variables.definitions, var)) {
        Var *source = source_of(definition);
        if (source && !is_root(aliases, source)) {
            if (!find_root(aliases, source, root, seen))
                return false;
            continue;
        }
        Map *order = aliases->variables.order;
        if (!source || (*root && *root != source) || map_count(order, source, 0) > map_count(order, var, 0))
            return false;
        *root = source;
    }
    return true;
}

static void use_offsets(const Aliases *aliases, const Function *function)
{
    Map *offsets = map_new();
    FOR_EACH_STMT (stmt, function->body) {
        if (stmt->kind != STMT_DECLARE || !is_candidate(aliases, stmt->var))
            continue;
        Var *root = NULL;
        g_autoptr(Map) seen = map_on_heap();
        if (!find_root(aliases, stmt->var, &root, seen) || !root)
            continue;
        Var *offset = var_new(arena_format("%s_at", stmt->var->name), &type_offset);
        map_put(offsets, stmt->var, offset);
        map_put(aliases->replacements, stmt->var,
                expr_address(expr_element(expr_var(root), expr_var(offset))));
        stmt->var = offset;
    }
    FOR_EACH_STMT (stmt, map_size(offsets) ? function->body : NULL) {
        Var *offset = stmt_assigned(stmt) ? map_get(offsets, stmt_assigned(stmt)) : NULL;
        if (offset)
            stmt->target = expr_var(offset);
        stmt_walk_unshared(stmt, replace, aliases->replacements);
        if (offset)
            stmt->value = stmt->value->kind == EXPR_ADDRESS
                              ? expr_convert(&type_offset, simplified(stmt->value->operands[0]->operands[1]))
                              : expr_zero(&type_offset);
    }
}

typedef struct {
    const Variables *variables;
    Map *changing; /* the set of variables that the loop declares or assigns */
    Map *starts;   /* a described pointer to the bare one that is set before the loop */
    Builder before;
} Hoisting;

static void hoist_start(Expr **slot, void *context)
{
    Hoisting *hoisting = context;
    Expr *base = (*slot)->kind == EXPR_ELEMENT ? (*slot)->operands[0] : NULL;
    if (!base || !expr_is_op(base, OP_CONVERT) || type_is_described(base->type))
        return;
    const Expr *array = base->operands[0];
    if (array->kind != EXPR_VAR || !array->type->rank || array->var->kind != VAR_LOCAL ||
        !type_same(array->type->element, base->type->element) || map_has(hoisting->changing, array->var) ||
        map_has(hoisting->variables->addressed, array->var))
        return;
    if (!map_has(hoisting->starts, array->var))
        map_put(hoisting->starts, array->var,
                emit_let(&hoisting->before, arena_format("%s_flat", array->var->name), base));
    (*slot)->operands[0] = expr_var(map_get(hoisting->starts, array->var));
}

/* An array that a loop takes as flat gets its flat pointer before the loop. */
static bool hoist_starts(Builder *at, Stmt *loop, void *variables)
{
    if (loop->kind != STMT_FOR)
        return false;
    g_autoptr(Map) changing = map_on_heap();
    g_autoptr(Map) starts = map_on_heap();
    FOR_EACH_STMT (stmt, loop->body)
        if (stmt->var || stmt_assigned(stmt))
            map_add(changing, stmt->var ? stmt->var : stmt_assigned(stmt));
    block_walk_unshared(loop->body, hoist_start, &(Hoisting){variables, changing, starts, *at});
    return false;
}

static bool is_local_pointer(const Var *var)
{
    return var && var->kind == VAR_LOCAL && type_is_pointer(var->type);
}

void remove_aliases(Function *function, Variables variables)
{
    Aliases aliases = {variables, map_new()};
    substitute_lets(&aliases, function->body);
    bool has_walker = false, has_described = false;
    FOR_EACH_STMT (stmt, function->body) {
        has_walker |= is_local_pointer(stmt_assigned(stmt)) && source_of(stmt);
        has_described |= is_local_pointer(stmt->var) && stmt->var->type->rank;
    }
    if (!has_walker && !has_described)
        return;
    aliases.variables = survey_variables(function, NULL);
    use_offsets(&aliases, function);
    if (has_described)
        block_rewrite(function->body, hoist_starts, &aliases.variables);
}
