#include "higher/compose.h"

#include "higher/adopt.h"
#include "ir/runtime.h"

struct Disguise {
    Program *program;
    const List *functions;
    Map *origins;
    List *globals;
};

static void disguise_variable(Disguise *disguise, Var *var)
{
    if (!var->is_linear)
        return;
    var->is_linear = var->starts_zero = false;
    if (var->kind == VAR_GLOBAL)
        list_add(disguise->globals, var);
}

static void disguise_mention(Expr **slot, void *disguise)
{
    if ((*slot)->kind == EXPR_VAR)
        disguise_variable(disguise, (*slot)->var);
}

/* What the passes have marked is about the first derivative. Only a pop's partner still says something. */
static void disguise_statement(Disguise *disguise, Stmt *stmt)
{
    stmt->is_linear = stmt->is_undo = stmt->is_fused = stmt->is_first_store = stmt->is_time_loop = false;
    stmt->is_threaded = stmt->is_simd = false;
    stmt->partner = stmt->kind == STMT_CALL ? stmt->partner : NULL;
    stmt->is_frozen &= !stmt->thaws;
    stmt->facts = NULL;
    if (stmt->var)
        disguise_variable(disguise, stmt->var);
    stmt_walk(stmt, disguise_mention, disguise);
}

/* No front end clears an array of unknown length as a whole, or calls straight into memory. The first follows
 * the array's declaration. */
static bool spell_as_source(Builder *at, Stmt *stmt, void *unused)
{
    (void)unused;
    const Stmt *previous = list_last(at->block);
    if (previous && previous->kind == STMT_DECLARE && previous->value &&
        stmt_assigned(stmt) == previous->var) {
        emit_call(at, NULL, runtime_function("memset"),
                  expr_address(expr_element(stmt->target, expr_zero(&type_int))), expr_zero(&type_int),
                  expr_binary(OP_MUL, expr_copy(previous->value), expr_sizeof(previous->var->type->element)),
                  NULL);
        return true;
    }
    if (stmt->kind != STMT_CALL || !stmt->target || stmt_assigned(stmt))
        return false;
    Expr *place = stmt->target;
    stmt->target = expr_var(emit_declare(at, var_new("result", type_unqualified(place->type)))->var);
    list_add(at->block, stmt);
    emit_assign(at, place, expr_copy(stmt->target));
    return true;
}

Disguise *pass_for_source(Program *program, const List *functions, Shadows *shadows, bool is_for_reverse)
{
    Disguise *disguise = NEW(Disguise, program, functions, map_new(), list_new());
    FOR_EACH (Function, function, functions) {
        map_put(disguise->origins, function, function->origin);
        function->origin = function->stand_in = function->stands_for = NULL;
        block_rewrite(function->body, spell_as_source, NULL);
        FOR_EACH (Var, parameter, function->parameters)
            disguise_variable(disguise, parameter);
        FOR_EACH_STMT (stmt, function->body)
            disguise_statement(disguise, stmt);
    }
    /* The linker does this for the last derivative. More globals may turn up on the way. */
    FOR_EACH (Var, global, disguise->globals) {
        const Var *primal = shadow_primal(shadows, global);
        if (primal && primal->initial && type_contains(global->type, type_is_data_pointer))
            global->initial = shadow_initial(shadows, primal->initial);
        if (global->initial)
            expr_walk(&global->initial, disguise_mention, disguise);
    }
    list_add_all(program->globals, disguise->globals);
    adopt_derivatives(functions, is_for_reverse);
    return disguise;
}

void drop_disguise(const Disguise *disguise, const List *made)
{
    FOR_EACH (Function, function, made)
        if (map_has(disguise->origins, function->origin))
            function->origin = map_get(disguise->origins, function->origin);
    FOR_EACH (Function, function, disguise->functions)
        function->origin = map_get(disguise->origins, function);
    FOR_EACH (Var, global, disguise->globals)
        global->is_linear = true;
}
