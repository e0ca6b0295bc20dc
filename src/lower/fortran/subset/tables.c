/* Fortran can't initialise with an address, so a global of C that starts with one is set by each function
 * that uses it, unless it has been already. */
#include "lower/fortran/subset/lowering.h"

static bool is_address(const Expr *node, const void *unused)
{
    (void)unused;
    return type_is_pointer(node->type) && !is_null(node);
}

static void note_table(Expr **slot, void *tables)
{
    Var *var = (*slot)->kind == EXPR_VAR ? (*slot)->var : NULL;
    if (var && var->module && var->file && var->file->form == SOURCE_C &&
        expr_any(var->initial, is_address, NULL))
        list_add_once(tables, var);
}

/* The part of a table that gets the first address. */
static Expr *first_address(Expr *place, const Expr *initial)
{
    if (initial->kind != EXPR_AGGREGATE)
        return place;
    int i = 0;
    while (!expr_any(initial->operands[i], is_address, NULL))
        i++;
    const Record *record = place->type->record;
    Expr *part = !record ? expr_element(place, expr_integer(&type_int, i))
                         : expr_field(place, record->is_union ? initial->field : list_at(record->fields, i));
    return first_address(part, initial->operands[i]);
}

/* Whether the table might come to look as if it had not been set. */
static bool may_be_nulled(const Lowering *lowering, const Var *table)
{
    FOR_EACH (const Function, function, type_is_const(table->type) ? NULL : lowering->functions) {
        Variables variables = survey_variables(function, NULL);
        if (map_has(variables.addressed, table))
            return true;
        FOR_EACH (const Stmt, definition, map_get(variables.definitions, table))
            if (!map_has(lowering->fillings, definition) && !type_is_floating(definition->target->type) &&
                !type_is_integral(definition->target->type))
                return true;
    }
    return false;
}

void fill_tables(const Lowering *lowering, Function *function)
{
    Builder at = {list_new(), function->span};
    List *tables = list_new();
    block_walk_unshared(function->body, note_table, tables);
    FOR_EACH (Var, table, tables) {
        if (may_be_nulled(lowering, table)) {
            diag_error(lowering->diags, table->span,
                       "Fortran has no way to give '%s' an address as its initial value", table->name);
            diag_help(lowering->diags, "make it const, assign it in a routine, or write C");
        }
        expr_walk(&table->initial, note_table, tables);
        Builder unset = inside(emit_if(&at, expr_not(first_address(expr_var(table), table->initial))));
        map_add(lowering->fillings, emit_assign(&unset, expr_var(table), expr_copy(table->initial)));
    }
    list_add_all(at.block, function->body);
    function->body = at.block;
}
