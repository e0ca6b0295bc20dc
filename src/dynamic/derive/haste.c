#include "dynamic/derive/haste.h"

#include "dynamic/derive/deriver.h"

static List *exprs_of(const List *variables)
{
    List *exprs = list_new();
    FOR_EACH (Var, var, variables)
        list_add(exprs, expr_var(var));
    return exprs;
}

/* True if it had any. */
static bool drop_remedies(const Block *body)
{
    bool had_remedy = false;
    FOR_EACH_STMT (stmt, body) {
        if (stmt->kind == STMT_ASSIGN && expr_is_op(stmt->value, OP_APPLY) && stmt->value->is_approximate) {
            stmt->value = stmt->value->operands[0];
            had_remedy = true;
        }
    }
    return had_remedy;
}

static Expr *test_results(const Routine *sweep)
{
    Expr *only = list_length(sweep->results) == 1 ? expr_var(list_at(sweep->results, 0)) : NULL;
    if (!only || !kind_is_array(expr_kind(only)) || !expr_kind(only)->is_full)
        return expr_named(OP_APPLY, "adjoin_is_finite", exprs_of(sweep->results));
    return APPLY("isfinite", APPLY("sum", expr_node(OP_INDEX, LIST(only, expr_node(OP_WHOLE, NULL)))));
}

static void repeat_if_not_finite(Routine *hasty, const char *careful)
{
    Builder at = {list_new(), hasty->span};
    List *given = list_new();
    FOR_EACH (Var, parameter, hasty->parameters)
        list_add(given,
                 emit_assign(&at, expr_var(var_new("given", &type_dynamic)), expr_var(parameter))->target);
    list_add_all(at.block, hasty->body);
    hasty->body = at.block;
    at = inside(emit_if(&at, expr_node(OP_NOT, list_of(test_results(hasty)))));
    emit_results(&at, exprs_of(hasty->results), careful, NULL, given);
}

void hasten(List *routines)
{
    List *careful = list_new();
    Map *names = map_new_by_text();
    bool has_remedy = false;
    for (int i = 1; i < list_length(routines); i += 2) {
        const Routine *hasty = list_at(routines, i);
        Routine *copy = arena_copy(hasty, sizeof *hasty);
        copy->name = arena_format("%s_with_care", hasty->name);
        copy->body = block_copy(hasty->body, map_new());
        map_put(names, hasty->name, copy->name);
        list_add(careful, copy);
        has_remedy |= drop_remedies(hasty->body);
    }
    const Routine *head = list_at(careful, 0);
    if (!has_remedy || !list_length(head->results))
        return;
    FOR_EACH (Routine, routine, careful)
        FOR_EACH_STMT (stmt, routine->body)
            if (stmt->kind == STMT_ASSIGN && expr_is_op(stmt->value, OP_APPLY) &&
                map_has(names, stmt->value->name))
                stmt->value->name = map_get(names, stmt->value->name);
    repeat_if_not_finite(list_at(routines, 1), head->name);
    list_add_all(routines, careful);
}
