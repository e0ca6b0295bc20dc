/* The steps from any IR to the subset. */
#include "lower/fortran/subset/lowering.h"

#include "analysis/keep.h"
#include "analysis/values.h"

static void note_function(Expr **slot, void *addressed)
{
    if ((*slot)->kind == EXPR_FUNCTION)
        map_add(addressed, (*slot)->function);
}

static void find_addressed(const Lowering *lowering, const Function *function)
{
    FOR_EACH_STMT (stmt, function->body) {
        Expr *callee = stmt_callee(stmt) ? g_steal_pointer(&stmt->value) : NULL;
        stmt_walk_unshared(stmt, note_function, lowering->addressed);
        stmt->value = callee ? callee : stmt->value;
        /* C_FUNLOC takes only a procedure that is bound to C. */
        FOR_EACH (const Expr, argument, callee && callee->function->is_library ? stmt->arguments : NULL) {
            const Function *passed =
                expr_uncast(argument)->kind == EXPR_FUNCTION ? expr_uncast(argument)->function : NULL;
            if (passed && map_has(lowering->printed, passed) && is_from_c(passed))
                ((Interface *)passed->interface)->label = passed->module ? "" : NULL;
        }
    }
}

static bool has_own_variables(const Function *function, unsigned seen)
{
    const Function *origin = function->origin;
    bool is_own = origin && origin->body != function->body && origin->parameters != function->parameters;
    FOR_EACH (Var, parameter, function->parameters)
        is_own &= var_mark(parameter, seen);
    FOR_EACH_STMT (stmt, function->body)
        is_own &= !stmt->var || var_mark(stmt->var, seen);
    return is_own;
}

/* Functions may share variables, with each other or with the source, which each is now to change in its own
 * way. */
static void part_functions(const List *functions)
{
    unsigned seen = mark_new();
    FOR_EACH (Function, function, functions) {
        if (has_own_variables(function, seen))
            continue;
        const Function *copy = function_copy(function);
        function->parameters = copy->parameters;
        function->body = copy->body;
    }
}

static void take_over(const Lowering *lowering, Function *function)
{
    if (function->interface)
        map_add(lowering->declared, function);
    function->interface =
        function->interface ? arena_copy(function->interface, sizeof(Interface)) : NEW(Interface, NULL);
    if (function->is_variadic) {
        diag_error(lowering->diags, function->span,
                   "Fortran has no way to say '%s', which takes a variable number of arguments",
                   function->name);
        diag_help(lowering->diags, "pass them in an array, or write C");
    }
}

/* A function of C whose address is taken gets its arguments as C gives them, since its callers know only its
 * type. */
static void take_c_arguments(const Lowering *lowering, const Function *function)
{
    FOR_EACH (Var, parameter, function->parameters) {
        parameter->is_value = !type_is_pointer(parameter->type) || variable_form(parameter) == AS_ADDRESS;
        parameter->may_overlap = parameter->is_target = false;
    }
    map_add(lowering->declared, function);
}

/* No user calls it, so it can take its numbers in registers. */
static void take_values(const Function *function)
{
    FOR_EACH (Var, parameter, function->parameters)
        parameter->is_value |= type_is_scalar(parameter->type) && !type_is_pointer(parameter->type);
}

static void settle_passing(const Lowering *lowering, const Function *function)
{
    if (is_from_c(function) && map_has(lowering->addressed, function))
        take_c_arguments(lowering, function);
    else if (map_has(lowering->addressed, function))
        map_add(lowering->declared, function);
    else if ((function->is_private || function->origin) && function->module &&
             !map_has(lowering->declared, function))
        take_values(function);
}

/* Fortran passes by reference, so a function changes only a copy. Gives its variables as they are then. */
static Variables copy_changed_parameters(Function *function)
{
    Variables variables = survey_variables(function, NULL);
    Builder at = {list_new(), function->span};
    Map *copies = map_new();
    FOR_EACH (Var, parameter, function->parameters) {
        bool is_own = parameter->is_value && !type_is_pointer(parameter->type) &&
                      !map_has(variables.addressed, parameter);
        if (!is_fixed(&variables, parameter) && !is_own)
            map_put(copies, parameter,
                    expr_var(emit_let(&at, arena_format("%s_copy", parameter->name), expr_var(parameter))));
    }
    if (!map_size(copies))
        return variables;
    block_substitute(function->body, copies);
    FOR_EACH_STMT (stmt, function->body)
        FOR_EACH (Var, sum, stmt->reductions)
            if (map_has(copies, sum))
                stmt->reductions->pdata[sum_index] = ((Expr *)map_get(copies, sum))->var;
    list_add_all(at.block, function->body);
    function->body = at.block;
    return survey_variables(function, NULL);
}

/* A large program does not fit the cache, so each round over the functions does all that it can. */
void lower_for_fortran(const List *functions, Diagnostics *diags)
{
    Lowering lowering = {functions, diags, map_new(), map_new(), map_new(), map_new()};
    part_functions(functions);
    FOR_EACH (Function, function, functions) {
        map_add(lowering.printed, function);
        take_over(&lowering, function);
    }
    FOR_EACH (Function, function, functions)
        if (is_from_c(function))
            fill_tables(&lowering, function);
    FOR_EACH (Function, function, functions) {
        expand_library(function);
        find_addressed(&lowering, function);
    }
    FOR_EACH (Function, function, functions)
        settle_passing(&lowering, function);
    Forms *forms = forms_new(&lowering);
    List *addressed = list_new();
    FOR_EACH (Function, function, functions) {
        Pool *outer = scratch_open();
        remove_aliases(function, copy_changed_parameters(function));
        spare_deleted_pointers(function);
        remove_unused_variables(function);
        function_keep(function);
        scratch_close(outer);
        note_forms(forms, function);
        list_add(addressed, addressed_variables(function->body));
    }
    lowering.interior = settle_forms(forms);
    /* A call has to know the shapes of its callee's parameters. */
    List *shapes = list_new();
    FOR_EACH (Function, function, functions) {
        apply_forms(forms, function, list_at(addressed, function_index));
        Pool *outer = scratch_open();
        list_add(shapes, choose_parameter_shapes(&lowering, function, list_at(addressed, function_index)));
        scratch_close(outer);
    }
    Uses *uses = uses_new();
    Map *callees = map_new();
    FOR_EACH (Function, function, functions) {
        Pool *outer = scratch_open();
        choose_local_shapes(list_at(shapes, function_index));
        restrict_to_subset(&lowering, function, list_at(shapes, function_index));
        remove_unused_variables(function);
        function_keep(function);
        note_uses(uses, function);
        scratch_close(outer);
        map_put(callees, function, find_callees(&lowering, function));
    }
    settle_targets(&lowering, uses);
    settle_prefixes(&lowering, callees);
}
