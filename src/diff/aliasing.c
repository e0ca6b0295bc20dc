#include "diff/aliasing.h"

typedef struct {
    const Signature *signature;
    const Analysis *analysis;
    Shadows *shadows;
    Map *contents; /* position to the List of cells in it, and in all that it leads to */
    Map *globals;  /* the region of a shadow, to the globals that lead to it */
    Map *callers;  /* function to List */
    Map *mentions; /* global to the List of functions that name it */
    Map *users;    /* global to the set of those and their callers, made on first use */
} Aliasing;

static void add_contents(List *contents, Map *seen, Cell *cell)
{
    if (!map_add(seen, cell))
        return;
    if (cell->holds != HOLDS_CELLS)
        list_add(contents, cell);
    FOR_EACH (Cell, child, cell->children)
        add_contents(contents, seen, child);
    FOR_EACH_CELL (target, cell->targets)
        add_contents(contents, seen, position_current(target));
}

static const List *contents_of(const Aliasing *aliasing, Cell *position)
{
    position = position_current(position);
    if (!map_has(aliasing->contents, position)) {
        g_autoptr(Map) seen = map_on_heap();
        add_contents(map_list(aliasing->contents, position), seen, position);
    }
    return map_get(aliasing->contents, position);
}

typedef struct {
    Map *mentions;
    Function *function;
} Mentioning;

static void note_global(Expr **slot, void *context)
{
    const Mentioning *mentioning = context;
    Var *var = (*slot)->kind == EXPR_VAR ? (*slot)->var : NULL;
    if (var && var->kind == VAR_GLOBAL && var->is_linear &&
        list_last(map_get(mentioning->mentions, var)) != mentioning->function)
        list_add(map_list(mentioning->mentions, var), mentioning->function);
}

static bool uses_global(const Aliasing *aliasing, const Function *function, const Var *shadow)
{
    if (!map_has(aliasing->users, shadow)) {
        Map *users = map_new();
        List *pending = list_copy(map_get(aliasing->mentions, shadow));
        FOR_EACH (Function, user, pending)
            if (map_add(users, user))
                list_add_all(pending, map_get(aliasing->callers, user));
        map_put(aliasing->users, shadow, users);
    }
    return map_has(map_get(aliasing->users, shadow), function);
}

/* Marks both, if another parameter has claimed this region. */
static void claim(Map *claims, const Cell *region, Var *parameter)
{
    Var *other = map_get(claims, region);
    if (other && other != parameter)
        other->may_overlap = parameter->may_overlap = true;
    map_put(claims, region, parameter);
}

typedef struct {
    const Function *function;
    Map *written; /* the set of regions */
    Map *primals, *shadows;
} Claims;

static void claim_cell(const Aliasing *aliasing, const Claims *claims, const Cell *cell, Var *parameter)
{
    bool is_written = map_has(claims->written, cell->region);
    if (is_written)
        claim(claims->primals, cell->region, parameter);
    if (!cell->has_shadow || !has_shadow_variable(aliasing->shadows, parameter) ||
        !(is_written || (aliasing->signature->mode == MODE_REVERSE && cell_is_floating(cell))))
        return;
    Var *shadow = shadow_variable(aliasing->shadows, parameter);
    claim(claims->shadows, cell->shadow_region, shadow);
    FOR_EACH (Var, global, (List *)map_get(aliasing->globals, cell->shadow_region))
        if (uses_global(aliasing, claims->function, global))
            shadow->may_overlap = global->is_target = true;
}

static void mark_function(const Aliasing *aliasing, const Function *function)
{
    const FunctionFacts *facts = facts_of(aliasing->analysis, function);
    g_autoptr(Map) written = map_on_heap();
    g_autoptr(Map) primals = map_on_heap();
    g_autoptr(Map) shadows = map_on_heap();
    FOR_EACH_CELL (cell, facts->writes)
        map_add(written, cell->region);
    FOR_EACH (Expr, entry, facts->entries)
        FOR_EACH_CELL (position, entry->value ? entry->value->targets : NULL)
            FOR_EACH (Cell, cell, contents_of(aliasing, position))
                claim_cell(aliasing, &(Claims){function, written, primals, shadows}, cell, entry->var);
}

/* The head's caller may pass one variable for two values, or an element of an array that it passes too, and
 * likewise for their adjoints. */
static void mark_adjoints_of_values(const Aliasing *aliasing)
{
    const Signature *signature = aliasing->signature;
    List *inputs = list_new();
    bool has_value = false;
    FOR_EACH (Port, port, signature->mode == MODE_REVERSE ? signature->ports : NULL) {
        if (!port->has_derivative || !port->var || port->var->kind != VAR_PARAMETER ||
            list_length(port->independent) == 0)
            continue;
        has_value |= type_is_floating(port->var->type);
        list_add(inputs, shadow_variable(aliasing->shadows, port->var));
    }
    FOR_EACH (Var, adjoint, has_value && list_length(inputs) > 1 ? inputs : NULL)
        adjoint->may_overlap |= type_is_floating(adjoint->type);
}

void mark_overlapping_parameters(const Signature *signature, const Analysis *analysis, Shadows *shadows)
{
    Aliasing aliasing = {signature, analysis, shadows, map_new(), map_new(), map_new(), map_new(), map_new()};
    FOR_EACH (Object, object, analysis->memory->objects) {
        Var *global = object->kind == OBJECT_VARIABLE ? object->var : NULL;
        if (!global || global->kind != VAR_GLOBAL || !object->whole->has_shadow)
            continue;
        FOR_EACH (Cell, cell, contents_of(&aliasing, object->whole))
            list_add_once(map_list(aliasing.globals, cell->shadow_region), shadow_variable(shadows, global));
    }
    FOR_EACH (Function, function, analysis->active) {
        block_walk_unshared(function->body, note_global, &(Mentioning){aliasing.mentions, function});
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements)
            FOR_EACH (Function, callee, stmt->facts->callees)
                list_add(map_list(aliasing.callers, callee), function);
    }
    FOR_EACH (Function, function, analysis->active)
        mark_function(&aliasing, function);
    mark_adjoints_of_values(&aliasing);
}
