#include "higher/compose.h"

#include "higher/adopt.h"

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
    stmt->facts = NULL;
    if (stmt->var)
        disguise_variable(disguise, stmt->var);
    stmt_walk(stmt, disguise_mention, disguise);
}

Disguise *pass_for_source(Program *program, const List *functions)
{
    Disguise *disguise = NEW(Disguise, program, functions, map_new(), list_new());
    FOR_EACH (Function, function, functions) {
        map_put(disguise->origins, function, function->origin);
        function->origin = NULL;
        FOR_EACH (Var, parameter, function->parameters)
            disguise_variable(disguise, parameter);
        FOR_EACH_STMT (stmt, function->body)
            disguise_statement(disguise, stmt);
    }
    list_add_all(program->globals, disguise->globals);
    adopt_derivatives(functions, false);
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
