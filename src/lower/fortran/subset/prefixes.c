/* Which procedures have to be RECURSIVE, and which can stay PURE or ELEMENTAL. */
#include "lower/fortran/subset/lowering.h"

/* Tarjan's search for strongly connected components. */
typedef struct {
    const Lowering *lowering;
    Map *callees;
    Map *numbers;
    List *stack;
    Map *finished;
} Search;

/* lower_for_fortran has given each of its functions an Interface of its own. */
static Interface *interface_of(const Function *function)
{
    return (Interface *)function->interface;
}

/* A call through a pointer goes to `lowering`, which stands for every function whose address is taken. */
List *find_callees(const Lowering *lowering, const Function *function)
{
    List *callees = list_new();
    FOR_EACH_STMT (stmt, function->body)
        if (stmt->kind == STMT_CALL && !stmt_callee(stmt))
            list_add(callees, lowering);
        else if (stmt_callee(stmt) && map_has(lowering->printed, stmt_callee(stmt)))
            list_add(callees, stmt_callee(stmt));
    return callees;
}

/* Returns the lowest number that can be reached from the node and is still on the stack. */
static int visit(const Search *search, const void *node)
{
    if (map_has(search->numbers, node))
        return map_has(search->finished, node) ? G_MAXINT : map_count(search->numbers, node, 0);
    int number = map_count(search->numbers, node, map_size(search->numbers) + 1);
    int lowest = G_MAXINT;
    int depth = list_length(search->stack);
    const List *callees = map_get(search->callees, node);
    list_add(search->stack, node);
    FOR_EACH (const void, callee, callees) {
        int reached = visit(search, callee);
        lowest = MIN(lowest, reached);
    }
    if (lowest <= number && node != search->lowering)
        interface_of(node)->is_recursive = true;
    if (lowest < number)
        return lowest;
    for (int i = depth; i < list_length(search->stack); i++)
        map_add(search->finished, list_at(search->stack, i));
    list_truncate(search->stack, depth);
    return G_MAXINT;
}

static void note_c_pointer(Expr **slot, void *is_found)
{
    *(bool *)is_found |= is_c_pointer((*slot)->type);
}

static bool is_impure(Stmt *stmt)
{
    bool has_c_pointer = false;
    stmt_walk(stmt, note_c_pointer, &has_c_pointer);
    const Function *callee = stmt_callee(stmt);
    if (callee && !callee->verbatim && !function_allocation(callee).kind)
        return has_c_pointer || !callee->interface || !callee->interface->is_pure;
    const Var *aimed_at = stmt->kind == STMT_ASSIGN && type_is_data_pointer(stmt->value->type)
                              ? designated_variable(stmt->value)
                              : NULL;
    return has_c_pointer || (stmt->kind == STMT_CALL && !callee) ||
           (aimed_at &&
            (aimed_at->kind == VAR_GLOBAL || !aimed_at->is_target || aimed_at->intent == INTENT_IN));
}

static bool loses_purity(const Function *function)
{
    FOR_EACH_STMT (stmt, function->interface->is_pure ? function->body : NULL)
        if (is_impure(stmt)) {
            interface_of(function)->is_pure = false;
            return true;
        }
    return false;
}

/* A derivative may have gained an array or a second result. */
static void settle_elemental(const Function *function)
{
    Interface *interface = interface_of(function);
    FOR_EACH (const Var, parameter, function->parameters)
        interface->is_elemental &= !parameter->type->rank && !parameter->type->bounds;
    FOR_EACH (Var, parameter, interface->is_elemental ? function->parameters : NULL)
        if (!parameter->intent && !parameter->is_value)
            parameter->intent = type_is_pointer(parameter->type) ? INTENT_INOUT : INTENT_IN;
    interface->is_recursive &= !interface->is_elemental;
}

void settle_prefixes(const Lowering *lowering, Map *callees)
{
    Search search = {lowering, callees, map_new(), list_new(), map_new()};
    FOR_EACH (const Function, function, lowering->functions)
        if (map_has(lowering->addressed, function))
            list_add(map_list(callees, lowering), function);
    FOR_EACH (const Function, function, lowering->functions) {
        visit(&search, function);
        interface_of(function)->is_pure &= !has_new_signature(function);
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH (const Function, function, lowering->functions)
            has_changed |= loses_purity(function);
    }
    FOR_EACH (const Function, function, lowering->functions)
        settle_elemental(function);
}
