#include "clad/terms.h"

#include "analysis/adopted.h"
#include "diff/roundings.h"

typedef struct {
    Map *twins; /* the source's functions to their copies */
    List *copies;
    Map *declarations; /* Var to Stmt */
    Map *calls;        /* a temporary to the call that sets it */
    Map *watches;      /* an array parameter to the Var that holds its number */
} Marker;

static bool is_temporary(const Expr *place)
{
    const Var *var = place_variable(place);
    return var && !var->span.line;
}

/* The call that has returned a reference to this place; may be NULL. */
static const Stmt *call_behind(const Marker *marker, const Expr *place)
{
    const Expr *pointer = place->kind == EXPR_ELEMENT ? place->operands[0] : NULL;
    return pointer && pointer->kind == EXPR_VAR ? map_get(marker->calls, pointer->var) : NULL;
}

static bool is_plain_copy(const Marker *marker, const Expr *value)
{
    while (expr_is_op(value, OP_CONVERT))
        value = value->operands[0];
    if (!expr_is_place(value) || is_temporary(value))
        return false;
    /* std::max and its kin take reals, where an accessor takes its container. */
    const Stmt *call = call_behind(marker, value);
    const Expr *first = call ? call_argument(call, 0) : NULL;
    return !first || !type_is_pointer(first->type) || !type_is_floating(first->type->element);
}

/* An element of a container goes by the container's name. */
static const char *name_of(const Marker *marker, const Expr *place)
{
    const Stmt *call = call_behind(marker, place);
    const Expr *object = call && list_length(call->arguments) ? expr_uncast(call_argument(call, 0)) : NULL;
    object = object && object->kind == EXPR_ADDRESS ? object->operands[0] : object;
    return place_name(object && expr_is_place(object) ? object : place);
}

static bool has_term(const Marker *marker, const Stmt *stmt)
{
    if (!stmt->target || !type_is_floating(stmt->target->type) || is_temporary(stmt->target))
        return false;
    const Var *var = place_variable(stmt->target);
    const Stmt *declaration =
        var && var->type->kind == TYPE_ARRAY ? map_get(marker->declarations, var) : NULL;
    return !declaration || declaration->span.line != stmt->span.line ||
           declaration->span.column != stmt->span.column;
}

/* Comes before a statement, for the elements of array parameters that it uses. */
static void note_elements(const Marker *marker, Builder *at, const Expr *expr)
{
    Expr **pointer = expr_is_place(expr) && expr->type->kind == TYPE_REAL ? place_pointer(expr) : NULL;
    Var *watch = pointer && (*pointer)->kind == EXPR_VAR ? map_get(marker->watches, (*pointer)->var) : NULL;
    if (watch) {
        emit_call(at, NULL, adopted_routine("adjoin_reach", ADOPTED_NONE, NULL), expr_var(watch),
                  expr_address(expr_copy(expr)), NULL);
    } else if (expr_is_op(expr, OP_SELECT)) {
        Stmt *choice = emit_if(at, expr_copy(expr->operands[0]));
        note_elements(marker, &(Builder){choice->body, at->span}, expr->operands[1]);
        note_elements(marker, &(Builder){choice->other, at->span}, expr->operands[2]);
        if (!list_length(choice->body) && !list_length(choice->other))
            list_pop(at->block);
    } else if (expr->kind == EXPR_OP && type_is_floating(expr->type)) {
        for (int i = 0; i < expr->count; i++)
            note_elements(marker, at, expr->operands[i]);
    }
}

static bool mark_statement(Builder *at, Stmt *stmt, void *context)
{
    const Marker *marker = context;
    if (stmt->kind == STMT_DECLARE)
        map_put(marker->declarations, stmt->var, stmt);
    if (stmt->kind != STMT_ASSIGN && stmt->kind != STMT_CALL && stmt->kind != STMT_RETURN)
        return false;
    if (stmt->kind == STMT_CALL && stmt_assigned(stmt) && is_temporary(stmt->target))
        map_put(marker->calls, stmt_assigned(stmt), stmt);
    FOR_EACH_EXPR (expr, stmt)
        note_elements(marker, at, expr);
    if (stmt->kind == STMT_CALL && has_term(marker, stmt)) {
        Expr *target = stmt->target;
        stmt->target = expr_var(emit_declare(at, var_new("result", type_unqualified(target->type)))->var);
        list_add(at->block, stmt);
        emit_assign(at, target, emit_rounded(at, name_of(marker, target), expr_copy(stmt->target)));
        return true;
    }
    bool is_result = stmt->kind == STMT_RETURN && stmt->value && type_is_floating(stmt->value->type);
    if ((is_result || has_term(marker, stmt)) && !is_plain_copy(marker, stmt->value))
        stmt->value =
            emit_rounded(at, is_result ? "return_expr" : name_of(marker, stmt->target), stmt->value);
    return false;
}

static bool may_leave_array(const Function *function, const Var *pointer)
{
    FOR_EACH_STMT (stmt, function->body)
        if (stmt_assigned(stmt) == pointer &&
            (stmt->kind == STMT_CALL || !expr_mentions(stmt->value, pointer)))
            return true;
    return false;
}

/* The backward sweep meets them last, and so in their own order. */
static void mark_parameters(const Marker *marker, Builder *at, const Function *function)
{
    FOR_EACH_REVERSED (Var, parameter, function->parameters) {
        const Type *element =
            type_is_pointer(parameter->type) ? type_innermost(parameter->type->element) : NULL;
        if (type_is_floating(parameter->type)) {
            Var *local =
                emit_let(at, parameter->name, emit_rounded(at, parameter->name, expr_var(parameter)));
            local->span = function->span;
            Map *replacements = map_new();
            map_put(replacements, parameter, expr_var(local));
            block_substitute(function->body, replacements);
        } else if (element && element->kind == TYPE_REAL && !may_leave_array(function, parameter)) {
            Var *watch = emit_declare(at, var_new("watch", &type_offset))->var;
            emit_call(at, expr_var(watch), adopted_routine("adjoin_watch_array", ADOPTED_NONE, NULL),
                      expr_var(parameter), expr_string(parameter->name), expr_sizeof(element), NULL);
            map_put(marker->watches, parameter, watch);
        }
    }
}

static Function *twin_of(Marker *marker, Function *function)
{
    if (!function->body || function->is_library || function->stand_in)
        return function;
    if (map_has(marker->twins, function))
        return map_get(marker->twins, function);
    Function *copy = function_copy(function);
    copy->origin = NULL;
    copy->is_private = true;
    map_put(marker->twins, function, copy);
    list_add(marker->copies, copy);
    FOR_EACH_STMT (stmt, copy->body)
        if (stmt_callee(stmt) && !stmt_callee(stmt)->stays_whole)
            stmt->value = expr_function(twin_of(marker, stmt_callee(stmt)));
    if (copy->is_from_header)
        return copy;
    Builder opening = {list_new(), copy->span};
    mark_parameters(marker, &opening, copy);
    block_rewrite(copy->body, mark_statement, marker);
    list_add_all(opening.block, copy->body);
    copy->body = opening.block;
    return copy;
}

Function *with_error_terms(Function *function, List *copies)
{
    return twin_of(&(Marker){map_new(), copies, map_new(), map_new(), map_new()}, function);
}
