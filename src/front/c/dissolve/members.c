/* Loads once, on entry, the members that a function only reads of the objects that it is given by reference:
 *
 *     for (i = 0; i < v->finish - v->start; i++)          v_start = v->start;  v_size = v->finish - v_start;
 *         sum += v->start[i];                             for (i = 0; i < v_size; i++)
 *                                                             sum += v_start[i];
 *
 * The rest of the body then makes a *worker*, which takes those values as parameters. Callers do the loads
 * and call that, so they need not keep the object in memory.
 */
#include "front/c/dissolve/dissolver.h"
#include "optimise/dead.h"

enum { MOST_MEMBERS = 32 };

typedef struct {
    Function *function;
    Usage usage;
    const List *writes;
    Block *loads; /* assignments to the new parameters */
} Taking;

static Expr *parameter_for(Function *function, Block *loads, const char *name, Expr *value)
{
    FOR_EACH (Stmt, load, loads)
        if (expr_equal(load->value, value))
            return expr_copy(load->target);
    Var *var = NEW(Var, name, type_unqualified(value->type), VAR_PARAMETER, function->span,
                   .is_reference = value->kind == EXPR_FIELD && value->field->is_reference);
    list_add(function->parameters, var);
    emit_assign(&(Builder){loads, function->span}, expr_var(var), value);
    return expr_var(var);
}

/* A bool is left out, since it may not be loaded before it is set. */
static bool is_steady_member(const Taking *taking, const Expr *place)
{
    const Expr *object = place;
    while (object->kind == EXPR_FIELD && !object->field->owner->is_union)
        object = object->operands[0];
    const Expr *pointer =
        object->kind == EXPR_ELEMENT && expr_is_number(object->operands[1], 0) ? object->operands[0] : NULL;
    if (object == place || !pointer || pointer->kind != EXPR_VAR || !pointer->var->is_reference ||
        !is_incoming(&taking->usage, pointer->var) || !type_is_scalar(place->type) ||
        place->type->kind == TYPE_BOOL || place->type->qualifiers & QUALIFIER_VOLATILE)
        return false;
    Access load = access_of(&taking->usage, place);
    FOR_EACH (Access, write, taking->writes)
        if (!write->is_fence && accesses_overlap(&taking->usage, &load, write))
            return false;
    return true;
}

static void take_member(Expr **slot, void *context)
{
    const Taking *taking = context;
    if (list_length(taking->loads) < MOST_MEMBERS && is_steady_member(taking, *slot))
        *slot = parameter_for(taking->function, taking->loads, member_name(*slot), *slot);
}

/* What a dead end writes is not among the function's writes. */
static void take_from(Taking *taking, const Block *block)
{
    FOR_EACH (Stmt, stmt, is_dead_end(block) ? NULL : block) {
        stmt_walk_reads(stmt, take_member, taking);
        take_from(taking, stmt->body);
        take_from(taking, stmt->other);
    }
}

bool take_members(Function *function, Block *loads, Map *summaries)
{
    Taking taking = {function, usage_in(function, summaries), map_get(summaries, function), loads};
    int before = list_length(loads);
    function->parameters = list_copy(function->parameters);
    take_from(&taking, function->body);
    return list_length(loads) > before;
}

static const Expr *loaded_member(const Block *loads, const Expr *read)
{
    FOR_EACH (Stmt, load, loads)
        if (expr_equal(load->target, read))
            return load->value;
    return NULL;
}

static void take_size(Expr **slot, void *context)
{
    const Taking *taking = context;
    const Expr *end =
        expr_is_op(*slot, OP_DISTANCE) ? loaded_member(taking->loads, (*slot)->operands[0]) : NULL;
    const Expr *start = end ? loaded_member(taking->loads, (*slot)->operands[1]) : NULL;
    if (start && expr_equal(start->operands[0], end->operands[0]))
        *slot =
            expr_convert(&type_offset, parameter_for(taking->function, taking->loads,
                                                     arena_format("%s_size", member_name(start->operands[0])),
                                                     expr_convert(&type_size, *slot)));
}

void take_sizes(Function *function, Block *loads)
{
    block_walk(function->body, take_size, &(Taking){function, .loads = loads});
}

/* Makes the loads the start of the body, and their variables locals. */
static void load_on_entry(Function *function, const Block *loads)
{
    Builder at = {list_new(), function->span};
    list_truncate(function->parameters, list_length(function->parameters) - list_length(loads));
    FOR_EACH (Stmt, load, loads) {
        load->target->var->kind = VAR_LOCAL;
        load->target->var->span = (Span){0};
        emit_declare(&at, load->target->var);
        list_add(at.block, load);
    }
    list_add_all(at.block, function->body);
    function->body = at.block;
}

/* The function's own parameter that a further one was loaded through, or the same if it is its own. */
static const Var *source_of(const Block *loads, const Var *parameter)
{
    FOR_EACH (Stmt, load, loads)
        if (stmt_assigned(load) == parameter) {
            const Expr *root = load->value;
            while (root->count)
                root = root->operands[0];
            return source_of(loads, root->var);
        }
    return parameter;
}

static Function *worker_of(const Function *function, const Block *loads, List *arguments)
{
    Map *mentioned = mentioned_variables(function->body);
    Function *worker = function_copy(function);
    List *parameters = list_new();
    FOR_EACH (Var, source, function->parameters)
        FOR_EACH (Var, parameter, function->parameters)
            if (map_has(mentioned, parameter) && source_of(loads, parameter) == source) {
                Var *own = list_at(worker->parameters, parameter_index);
                own->shape = NULL;
                list_add(parameters, own);
                list_add(arguments, expr_var(parameter));
            }
    worker->parameters = parameters;
    worker->origin = NULL;
    worker->label = NULL;
    worker->is_private = true;
    return worker;
}

static Block *call_of(Function *worker, List *arguments)
{
    Builder at = {list_new(), worker->span};
    Var *result =
        worker->result->kind == TYPE_VOID ? NULL : var_new("result", type_unqualified(worker->result));
    if (result)
        emit_declare(&at, result);
    emit_call(&at, result ? expr_var(result) : NULL, worker, NULL)->arguments = arguments;
    if (result)
        emit(&at, STMT_RETURN)->value = expr_var(result);
    return at.block;
}

Function *settle_members(Function *function, const Block *loads, Function **worker)
{
    List *arguments = list_new();
    *worker = worker_of(function, loads, arguments);
    Block *body = function->body;
    function->body = call_of(*worker, arguments);
    int count = list_length(function->body);
    load_on_entry(function, loads);
    Function *wrapper = function_copy(function);
    list_truncate(function->body, list_length(function->body) - count);
    list_add_all(function->body, body);
    return wrapper;
}
