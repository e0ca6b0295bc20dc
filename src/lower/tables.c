#include "lower/tables.h"

#include "analysis/state.h"

struct Tables {
    Map *places;    /* private function to a place that starts with its address */
    Map *originals; /* Unit to a Map from such a function to the variable that keeps the address */
    Map *followed;  /* the set of tables that were reached through a pointer */
};

static void find_private_state(Expr **slot, void *context)
{
    bool *has_state = context;
    const Expr *node = *slot;
    bool is_variable = node->kind == EXPR_VAR && node->var->is_private;
    if (!is_variable && (node->kind != EXPR_FUNCTION || !node->function->is_private))
        return;
    const Mentions mentions = is_variable ? mentions_from(NULL, list_of(node->var), NULL)
                                          : mentions_from(list_of(node->function), NULL, NULL);
    FOR_EACH (Var, global, mentions.globals)
        *has_state |= global->is_private && !type_is_const(global->type);
}

bool is_shared_table(const Var *global)
{
    if (global->is_private || type_is_const(global->type) || !global->initial)
        return false;
    bool has_state = false;
    Expr *initial = global->initial;
    expr_walk(&initial, find_private_state, &has_state);
    return !has_state;
}

Tables *tables_new(void)
{
    return NEW(Tables, map_new(), map_new(), map_new());
}

static void add_places(const Tables *tables, Expr *place, const Expr *initial)
{
    const Expr *bare = expr_uncast(initial);
    if (bare->kind == EXPR_FUNCTION && bare->function->is_private)
        map_put(tables->places, bare->function, place);
    const Var *pointee = initial->kind == EXPR_ADDRESS ? place_variable(initial->operands[0]) : NULL;
    if (pointee && pointee->initial && type_same(pointee->type, place->type->element) &&
        map_add(tables->followed, pointee))
        add_places(tables, expr_dereference(expr_copy(place)), pointee->initial);
    for (int i = 0; initial->kind == EXPR_AGGREGATE && i < initial->count; i++) {
        const Record *record = initial->type->record;
        Expr *part = !record ? expr_element(expr_copy(place), expr_integer(&type_int, i))
                             : expr_field(expr_copy(place),
                                          record->is_union ? initial->field : list_at(record->fields, i));
        add_places(tables, part, initial->operands[i]);
    }
}

void tables_add(const Tables *tables, Var *table)
{
    if (type_contains(table->type, type_is_pointer))
        add_places(tables, expr_var(table), table->initial);
}

static Var *original_address(const Tables *tables, Unit *unit, const Function *function)
{
    if (!map_has(tables->originals, unit))
        map_put(tables->originals, unit, map_new());
    Map *known = map_get(tables->originals, unit);
    if (map_has(known, function))
        return map_get(known, function);
    const Expr *place = map_get(tables->places, function);
    Var *address = NEW(Var, arena_format("original_%s", function->name), type_unqualified(place->type),
                       VAR_GLOBAL, .file = unit->source, .is_private = true);
    Function *finder =
        NEW(Function, arena_format("find_%s", address->name), &type_void, list_new(), list_new(),
            function->span, .file = unit->source, .is_private = true, .runs_at_start = true);
    emit_assign(&(Builder){finder->body, function->span}, expr_var(address), expr_copy(place));
    list_add(unit->globals, address);
    list_add(unit->functions, finder);
    map_put(known, function, address);
    return address;
}

void compare_with_original(const Tables *tables, Unit *unit, Expr **slot)
{
    Expr *test = *slot;
    for (int side = 0; side < 2 && (expr_is_op(test, OP_EQ) || expr_is_op(test, OP_NE)); side++) {
        const Expr *compared = expr_uncast(test->operands[side]);
        if (compared->kind != EXPR_FUNCTION || !map_has(tables->places, function_origin(compared->function)))
            continue;
        Expr *other = expr_copy(test);
        Var *address = original_address(tables, unit, function_origin(compared->function));
        other->operands[side] = expr_convert(test->operands[side]->type, expr_var(address));
        *slot = expr_binary(test->op == OP_EQ ? OP_OR : OP_AND, test, other);
        return;
    }
}
