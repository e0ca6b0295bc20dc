#include "optimise/tidy.h"

#include "analysis/keep.h"
#include "ir/tally.h"
#include "optimise/dead.h"

static bool is_plain_declaration(const Stmt *stmt)
{
    return stmt->kind == STMT_DECLARE && !stmt->value;
}

typedef struct {
    Map *waiting;  /* variable to its declaration */
    unsigned mark; /* of those variables */
    Block *block;
} Sinking;

static void declare_waiting(Expr **slot, void *context)
{
    const Sinking *sinking = context;
    Var *var = (*slot)->kind == EXPR_VAR ? (*slot)->var : NULL;
    if (var && var->mark == sinking->mark) {
        list_add(sinking->block, map_get(sinking->waiting, var));
        map_remove(sinking->waiting, var);
        var->mark = 0;
    }
}

static void sink_own_declarations(Block *block)
{
    g_autoptr(List) statements = list_on_heap();
    g_autoptr(Map) waiting = map_on_heap();
    Sinking sinking = {waiting, mark_new(), block};
    Recent met = {0};
    Stmt passed = {.kind = STMT_DECLARE}; /* holds the comments of the declarations passed over */
    list_add_all(statements, block);
    list_truncate(block, 0);
    FOR_EACH (Stmt, stmt, statements)
        if (is_plain_declaration(stmt)) {
            map_put(waiting, stmt->var, stmt);
            var_mark(stmt->var, sinking.mark);
        }
    FOR_EACH (Stmt, stmt, statements) {
        if (is_plain_declaration(stmt)) {
            move_comment(&passed, stmt);
            move_comment(stmt, &passed);
            continue;
        }
        int first = list_length(block);
        if (map_size(waiting))
            block_survey(list_of(stmt), &met, declare_waiting, &sinking);
        list_add(block, stmt);
        move_comment(&passed, stmt);
        move_comment(stmt, list_at(block, first));
    }
}

static void sink_declarations(Block *block)
{
    bool has_declaration = false;
    FOR_EACH (Stmt, stmt, block)
        has_declaration |= is_plain_declaration(stmt);
    if (has_declaration)
        sink_own_declarations(block);
    FOR_EACH (Stmt, stmt, block)
        if (stmt->body) {
            sink_declarations(stmt->body);
            sink_declarations(stmt->other);
        }
}

typedef struct {
    Tally assignments;
    Map *replacements;
} Copies;

/* A generated variable that only ever holds another that never changes can be that other. */
static void find_copies(const Values *values, Copies *copies)
{
    FOR_EACH (Value, value, values->all)
        if (value->kind != VALUE_UNDEFINED && (value->kind == VALUE_ASSIGNED || value->kind == VALUE_ENTRY ||
                                               value->kind == VALUE_COUNTER || value->is_used))
            ++*tally_of(&copies->assignments, value->var);
    FOR_EACH (Value, value, values->all) {
        Expr *source = value_definition(value);
        if (!source || value->var->span.line || *tally_of(&copies->assignments, value->var) != 1 ||
            source->kind != EXPR_VAR || !source->value || *tally_of(&copies->assignments, source->var) != 1 ||
            source->value->kind == VALUE_UNDEFINED)
            continue;
        map_put(copies->replacements, value->var, expr_copy(source));
    }
}

static void replace_copy(Expr **slot, void *replacements)
{
    const Expr *replacement = (*slot)->kind == EXPR_VAR ? map_get(replacements, (*slot)->var) : NULL;
    if (replacement) {
        *slot = expr_copy(replacement);
        expr_walk(slot, replace_copy, replacements);
    }
}

/* `block = malloc(n); p = block;` becomes `p = malloc(n);`. */
static void name_allocations(const Block *block, Copies *copies)
{
    Map *calls = map_new();
    Map *declared = map_new();
    FOR_EACH (Stmt, stmt, block) {
        if (stmt->body) {
            name_allocations(stmt->body, copies);
            name_allocations(stmt->other, copies);
        }
        Var *var = stmt->kind == STMT_DECLARE ? stmt->var : stmt_assigned(stmt);
        if (!var || !type_is_pointer(var->type) || *tally_of(&copies->assignments, var) != 1)
            continue;
        if (stmt->kind == STMT_DECLARE)
            map_add(declared, var);
        else if (stmt_callee(stmt) && !stmt_callee(stmt)->body && !var->span.line &&
                 type_is_pointer(var->type) && var->type->element->kind == TYPE_VOID)
            map_put(calls, var, stmt);
        const Expr *source =
            stmt->kind == STMT_ASSIGN && type_is_data_pointer(var->type) ? expr_uncast(stmt->value) : NULL;
        Stmt *call =
            source && source->kind == EXPR_VAR && map_has(declared, var) ? map_get(calls, source->var) : NULL;
        if (!call || map_has(copies->replacements, source->var) || map_has(copies->replacements, var) ||
            !stmt_callee(call)->is_library || call->partner)
            continue;
        Function *typed = arena_copy(stmt_callee(call), sizeof(Function));
        typed->result = type_unqualified(var->type);
        map_put(copies->replacements, source->var, expr_convert(source->type, expr_var(var)));
        call->value = expr_function(typed);
        call->target = stmt->target;
        leave_anchor(stmt);
    }
}

static bool drop_replaced(Builder *at, Stmt *stmt, void *replacements)
{
    (void)at;
    return stmt->kind == STMT_ASSIGN && map_has(replacements, stmt_assigned(stmt));
}

void tidy_variables(Function *function, const Values *values)
{
    values = values ? values : values_build(function);
    Copies copies = {tally_new(), map_new()};
    find_copies(values, &copies);
    int plain_copies = map_size(copies.replacements);
    name_allocations(function->body, &copies);
    FOR_EACH_STMT (stmt, map_size(copies.replacements) ? function->body : NULL)
        stmt_walk_reads(stmt, replace_copy, copies.replacements);
    const Stmt *last = list_last(function->body);
    if (last && last->kind == STMT_RETURN && !last->value)
        list_pop(function->body);
    if (map_size(copies.replacements) > plain_copies) {
        /* An allocation's new variable must be declared before it. */
        sink_declarations(function->body);
        remove_dead_code(function);
    } else if (plain_copies) {
        block_rewrite(function->body, drop_replaced, copies.replacements);
    }
    sink_declarations(function->body);
}

void tidy_sums(Function *function)
{
    values_build(function);
    propagate_zeros(function);
    sweep_dead_code(function);
    tidy_variables(function, NULL);
}

static bool is_idle(const Function *function)
{
    const Stmt *first = list_at(function->body, 0);
    return !first || first->kind == STMT_RETURN;
}

static bool drop_idle_call(Builder *at, Stmt *call, void *caller)
{
    (void)at;
    const Function *callee = stmt_callee(call);
    return callee && callee != caller && callee->origin && !call->target && !call->shadow && is_idle(callee);
}

static bool drop_parameters(Function *function, unsigned mentioned, const List *calls, bool keeps_primals)
{
    int before = list_length(function->parameters);
    FOR_EACH_REVERSED (Var, parameter, function->parameters) {
        if (parameter->mark == mentioned ||
            (keeps_primals && !(parameter->is_linear && function->is_private)))
            continue;
        list_remove_at(function->parameters, parameter_index);
        FOR_EACH (Stmt, call, calls)
            list_remove_at(call->arguments, parameter_index);
    }
    FOR_EACH (Var, parameter, keeps_primals ? NULL : function->parameters)
        parameter->shape = NULL;
    return list_length(function->parameters) < before;
}

static bool drop_result(Function *function, const List *calls)
{
    FOR_EACH (Stmt, call, calls)
        if (call->target || call->shadow)
            return false;
    Stmt *last = list_last(function->body);
    if (!last || last->kind != STMT_RETURN)
        return false;
    list_truncate(function->body, list_length(function->body) - 1);
    function->result = &type_void;
    function->shadow_result = NULL;
    return true;
}

typedef struct {
    bool keeps_primals;
    Map *heads;
    Map *calls, *callers; /* function to List */
    Map *visited, *clean; /* sets of functions: the second have no dead code */
} Interfaces;

static void find_calls(Interfaces *interfaces, const List *functions)
{
    interfaces->calls = map_new();
    interfaces->callers = map_new();
    FOR_EACH (Function, function, functions)
        FOR_EACH_STMT (stmt, function->body)
            if (stmt_callee(stmt) && stmt_callee(stmt)->origin) {
                list_add(map_list(interfaces->calls, stmt_callee(stmt)), stmt);
                list_add(map_list(interfaces->callers, stmt_callee(stmt)), function);
            }
}

static void revisit_callers(const Interfaces *interfaces, const Function *function)
{
    const List *callers = map_get(interfaces->callers, function);
    FOR_EACH (Function, caller, callers)
        map_remove(interfaces->clean, caller);
}

static void clean(const Interfaces *interfaces, Function *function)
{
    Pool *outer = scratch_open();
    values_build(function);
    if (map_add(interfaces->visited, function))
        propagate_zeros(function);
    bool was_idle = is_idle(function);
    block_rewrite(function->body, drop_idle_call, function);
    unsigned mentioned = sweep_dead_code(function);
    bool has_changed =
        !map_has(interfaces->heads, function) &&
        drop_parameters(function, mentioned, map_get(interfaces->calls, function), interfaces->keeps_primals);
    if (has_changed || was_idle != is_idle(function))
        revisit_callers(interfaces, function);
    function_keep(function);
    scratch_close(outer);
}

/* Callees come first, so parameters go in one round. A result goes a round after its last use. */
void remove_dead_interfaces(const List *functions, const List *heads, bool keeps_primals)
{
    Interfaces interfaces = {keeps_primals, map_new(), .visited = map_new(), .clean = map_new()};
    FOR_EACH (Function, head, heads)
        map_add(interfaces.heads, head);
    find_calls(&interfaces, functions);
    while (map_size(interfaces.clean) < list_length(functions)) {
        FOR_EACH (Function, function, functions)
            if (map_add(interfaces.clean, function))
                clean(&interfaces, function);
        FOR_EACH (Function, function, keeps_primals ? NULL : functions) {
            if (map_has(interfaces.heads, function) ||
                !drop_result(function, map_get(interfaces.calls, function)))
                continue;
            map_remove(interfaces.clean, function);
            if (is_idle(function))
                revisit_callers(&interfaces, function);
        }
    }
    FOR_EACH (Function, function, functions)
        FOR_EACH (Stmt, call, (List *)map_get(interfaces.calls, function))
            call->value->type = type_pointer(function_type(function));
}
