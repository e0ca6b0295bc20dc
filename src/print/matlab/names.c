#include "print/matlab/print.h"

#include <string.h>

enum { LONGEST_STEM = 56 }; /* MATLAB's names have at most 63 characters */

typedef struct {
    Map *taken;
    Map *wishes; /* how many variables have had to give up each name */
    Map *named;
} Namer;

static void reserve_function(Expr **slot, void *context)
{
    Namer *namer = context;
    const Expr *expr = *slot;
    if (expr_is_op(expr, OP_APPLY) || expr_is_op(expr, OP_HANDLE))
        map_add(namer->taken, arena_format("%.*s", (int)strcspn(expr->name, "."), expr->name));
    if (expr->kind == EXPR_VAR && (expr->var->kind == VAR_GLOBAL || expr->var->keeps_name))
        map_add(namer->taken, expr->var->name);
    if (expr_is_op(expr, OP_LAMBDA))
        expr_walk(&expr->routine->expression, reserve_function, namer);
}

static void name_variable(Namer *namer, Var *var)
{
    if (var->kind == VAR_GLOBAL || var->keeps_name || !map_add(namer->named, var))
        return;
    const char *stem = arena_format("%s%.*s", *var->name == '_' ? "v" : "", LONGEST_STEM, var->name);
    const char *name = stem;
    while (map_has(namer->taken, name))
        name = arena_format("%s_%d", stem, map_count(namer->wishes, stem, 1));
    map_add(namer->taken, name);
    var->name = name;
}

static void name_all(Namer *namer, const List *variables)
{
    if (ends_with_rest(variables) && ((Var *)list_last(variables))->kind == VAR_PARAMETER)
        map_add(namer->named, list_last(variables));
    FOR_EACH (Var, var, variables)
        name_variable(namer, var);
}

static void name_mentioned(Expr **slot, void *namer)
{
    const Expr *expr = *slot;
    if (expr->kind == EXPR_VAR || expr_is_op(expr, OP_NAME))
        name_variable(namer, expr->var);
    if (expr_is_op(expr, OP_LAMBDA)) {
        name_all(namer, expr->routine->parameters);
        expr_walk(&expr->routine->expression, name_mentioned, namer);
    }
}

void name_variables(const List *routines)
{
    /* The two sweeps of a function share variables, so one set of names serves all. */
    Namer namer = {map_new_by_text(), map_new_by_text(), map_new()};
    static const char *const printed[] = {"Inf",       "NaN",     "true",     "false",     "subsref",
                                          "substruct", "complex", "varargin", "varargout", "nargin",
                                          "nargout",   "ans",     "do",       "until"};
    for (size_t i = 0; i < G_N_ELEMENTS(printed); i++)
        map_add(namer.taken, printed[i]);
    FOR_EACH (Routine, routine, routines)
        block_walk(routine->body, reserve_function, &namer);
    FOR_EACH (Routine, routine, routines) {
        name_all(&namer, routine->parameters);
        name_all(&namer, routine->results);
        block_walk(routine->body, name_mentioned, &namer);
    }
}
