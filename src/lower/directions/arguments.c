/* A row can't be passed or returned by value, so those derivatives go by address. This comes before types are
 * widened, and treats each as one number still. */
#include "analysis/values.h"
#include "lower/directions/widener.h"

typedef struct {
    Widener *widener;
    Function *function;
    Map *addressed;
    Var *value, *derivative; /* where it delivers its result */
} Passing;

static const Type *pointer_to_one(const Type *type)
{
    return type_described(type_unqualified(type), 0, false);
}

static bool is_derivative_value(const Var *parameter)
{
    return parameter && parameter->is_linear && type_is_floating(parameter->type);
}

static Expr *emit_unused(Builder *at, const Type *type, bool is_linear)
{
    Var *unused = NEW(Var, "unused", type_unqualified(type), .is_linear = is_linear);
    emit_declare(at, unused);
    return expr_var(unused);
}

/* The callee reads the row as it goes, so nothing must be able to change it meanwhile. */
static Expr *address_of_row(const Passing *passing, Builder *at, const Stmt *call, const Var *parameter,
                            Expr *value)
{
    bool is_private = value->kind == EXPR_VAR && value->var->is_linear && value->var->kind != VAR_GLOBAL &&
                      !map_has(passing->addressed, value->var) &&
                      !(call->shadow && expr_mentions(call->shadow, value->var));
    if (!is_private) {
        value = expr_var(emit_let(at, parameter->name, value));
        value->var->is_linear = true;
    }
    return expr_address(value);
}

static void pass_arguments(const Passing *passing, Builder *at, Stmt *call, const Function *callee)
{
    FOR_EACH (Expr, argument, call->arguments) {
        const Var *parameter = list_at(callee->parameters, argument_index);
        if (is_derivative_value(parameter))
            call->arguments->pdata[argument_index] = address_of_row(passing, at, call, parameter, argument);
    }
    if (callee->shadow_result) {
        list_add(call->arguments,
                 expr_address(call->target ? call->target : emit_unused(at, callee->result, false)));
        list_add(call->arguments,
                 expr_address(call->shadow ? call->shadow : emit_unused(at, callee->shadow_result, true)));
        call->target = call->shadow = NULL;
    }
    if (map_has(passing->widener->counts, callee))
        list_add(call->arguments,
                 expr_convert(((Var *)map_get(passing->widener->counts, callee))->type,
                              expr_var(map_get(passing->widener->counts, passing->function))));
}

static void pass_directions(const Passing *passing, const Stmt *call)
{
    Var *count = map_get(passing->widener->counts, passing->function);
    list_truncate(call->arguments, list_length(call->arguments) - 2);
    list_add(call->arguments, count ? expr_convert(&type_int, expr_var(count)) : stride_of(passing->widener));
    list_add(call->arguments, stride_of(passing->widener));
}

static bool pass_in_statement(Builder *at, Stmt *stmt, void *context)
{
    const Passing *passing = context;
    const Function *callee = stmt_callee(stmt);
    if (callee && callee->origin)
        pass_arguments(passing, at, stmt, callee);
    if (callee && callee->is_rule_part)
        pass_directions(passing, stmt);
    if (stmt->kind != STMT_RETURN || !passing->value)
        return false;
    if (stmt->shadow)
        emit_assign(at, expr_dereference(expr_var(passing->derivative)), stmt->shadow);
    if (stmt->value)
        emit_assign(at, expr_dereference(expr_var(passing->value)), stmt->value);
    stmt->value = stmt->shadow = NULL;
    return stmt == list_last(passing->function->body);
}

static bool is_assigned(const Function *function, const Var *var)
{
    FOR_EACH_STMT (stmt, function->body)
        if (stmt_assigned(stmt) == var)
            return true;
    return false;
}

/* A head's caller may pass a row that the head writes under another name. */
static void take_rows(const Passing *passing, bool is_head)
{
    Function *function = passing->function;
    Builder entry = {list_new(), function->span};
    Map *replacements = map_new();
    Map *addressed = addressed_variables(function->body);
    FOR_EACH (Var, parameter, function->parameters) {
        if (!is_derivative_value(parameter))
            continue;
        Var *row = NEW(Var, parameter->name, pointer_to_one(parameter->type), VAR_PARAMETER, parameter->span,
                       .is_linear = true, .intent = parameter->intent);
        function->parameters->pdata[parameter_index] = row;
        map_add(passing->widener->rows, row);
        Expr *value = expr_dereference(expr_var(row));
        if (is_head || map_has(addressed, parameter) || is_assigned(function, parameter)) {
            value = expr_var(emit_let(&entry, arena_format("%s_copy", parameter->name), value));
            value->var->is_linear = true;
        }
        map_put(replacements, parameter, value);
    }
    block_substitute(function->body, replacements);
    list_add_all(entry.block, function->body);
    function->body = entry.block;
}

/* A result that has a derivative is an argument like any other. One without stays last. */
static void finish_parameters(const Passing *passing)
{
    Function *function = passing->function;
    if (passing->value) {
        list_add(function->parameters, passing->value);
        list_add(function->parameters, passing->derivative);
        function->result = &type_void;
        function->shadow_result = NULL;
    }
    Var *last = list_last(function->parameters);
    if (last && last->is_linear)
        last->is_result = false;
    Var *count = map_get(passing->widener->counts, function);
    if (count)
        list_insert(function->parameters, list_length(function->parameters) - (last && last->is_result),
                    count);
}

static Passing *passing_new(Widener *widener, Function *function)
{
    Passing *passing = NEW(Passing, widener, function, addressed_variables(function->body));
    if (function->shadow_result) {
        const char *name = function->origin->name;
        passing->value = NEW(Var, name, pointer_to_one(function->result), VAR_PARAMETER);
        passing->derivative = NEW(Var, shadow_name(widener->shadows, name),
                                  pointer_to_one(function->shadow_result), VAR_PARAMETER, .is_linear = true);
        if (type_is_floating(function->shadow_result))
            map_add(widener->rows, passing->derivative);
    }
    const SourceFile *file = function->origin->file;
    bool is_long = file && file->form != SOURCE_C && file->kinds.integer == type_long_long.bytes;
    if (!widener->request->directions.is_fixed)
        map_put(
            widener->counts, function,
            NEW(Var, "nbdirs", is_long ? &type_long_long : &type_int, VAR_PARAMETER, .intent = INTENT_IN));
    return passing;
}

void pass_rows(Widener *widener, const List *heads, const List *functions)
{
    List *all = list_new();
    FOR_EACH (Function, function, functions)
        list_add(all, passing_new(widener, function));
    FOR_EACH (Passing, passing, all)
        block_rewrite(passing->function->body, pass_in_statement, passing);
    FOR_EACH (Passing, passing, all) {
        take_rows(passing, list_has(heads, passing->function));
        finish_parameters(passing);
    }
}
