/* The stand-in for a routine that is marked as having no derivative.
 *
 * It is a copy of the routine and all beneath it, in which each real that is stored or returned first passes
 * through a frozen call. So old derivatives are cleared, pointers keep their shadows, and a second derivative
 * is zero too.
 */
#include "ir/leaves.h"
#include "rules/slots.h"

typedef struct {
    SourceFile *file;
    Map *copies;     /* by routine */
    Map *identities; /* by the spelling of a type */
} Clearing;

static Expr *emit_constant(const Clearing *clearing, Builder *at, Expr *value)
{
    const Type *type = type_unqualified(value->type);
    const char *key = arena_format("%d %d", type->kind, type->bytes);
    if (!map_has(clearing->identities, key)) {
        Var *parameter = NEW(Var, "value", type, VAR_PARAMETER);
        Function *identity = NEW(Function, "held_constant", type, list_of(parameter), list_new(), at->span,
                                 .file = clearing->file, .is_private = true);
        emit(&(Builder){identity->body, at->span}, STMT_RETURN)->value = expr_var(parameter);
        map_put(clearing->identities, key, identity);
    }
    Var *constant = emit_declare(at, var_new("constant", type))->var;
    emit_call(at, expr_var(constant), map_get(clearing->identities, key), value, NULL)->is_frozen = true;
    return expr_var(constant);
}

typedef struct {
    const Clearing *clearing;
    const Expr *place;
    const Expr *before; /* what it held, if it is cleared only where it has changed; else NULL */
} Cleared;

static void clear_leaf(Builder *at, const Path *path, const Type *leaf, void *context)
{
    (void)leaf;
    const Cleared *cleared = context;
    Expr *place = path_apply(path, cleared->place);
    Builder where =
        cleared->before
            ? inside(emit_if(at, expr_binary(OP_NE, expr_copy(place), path_apply(path, cleared->before))))
            : *at;
    emit_assign(&where, place, emit_constant(cleared->clearing, &where, expr_copy(place)));
}

static Expr *emit_cleared(const Clearing *clearing, Builder *at, Expr *value)
{
    if (type_is_floating(value->type))
        return emit_constant(clearing, at, value);
    if (value->kind == EXPR_AGGREGATE || !type_contains(value->type, type_is_floating))
        return value;
    Expr *copy = expr_var(emit_let(at, "whole", value));
    emit_leaves(at, copy->type, type_is_floating, clear_leaf, &(Cleared){clearing, copy});
    return copy;
}

static Function *cleared_copy(Clearing *clearing, Function *routine);

static bool clear_statement(Builder *at, Stmt *stmt, void *clearing)
{
    Function *callee = stmt_callee(stmt);
    bool is_stored =
        stmt->kind == STMT_ASSIGN && (!stmt_assigned(stmt) || stmt_assigned(stmt)->kind == VAR_GLOBAL);
    if (callee && call_kind(callee) == CALL_DEFINED)
        stmt->value = expr_function(cleared_copy(clearing, callee));
    else if (stmt->kind == STMT_CALL)
        stmt->is_frozen = stmt_call_kind(stmt) == CALL_UNKNOWN;
    else if (is_stored || (stmt->kind == STMT_RETURN && stmt->value))
        stmt->value = emit_cleared(clearing, at, stmt->value);
    return false;
}

static Function *cleared_copy(Clearing *clearing, Function *routine)
{
    if (!map_has(clearing->copies, routine)) {
        Function *copy = copy_as_stand_in(routine);
        copy->is_private = true;
        copy->label = NULL;
        map_put(clearing->copies, routine, copy);
        block_rewrite(copy->body, clear_statement, clearing);
    }
    return map_get(clearing->copies, routine);
}

/* Without a body, a reference is known to be an output only once it has changed. */
static void emit_frozen_call(const Clearing *clearing, Function *stand_in, Function *routine)
{
    Builder at = {stand_in->body, routine->span};
    List *outputs = list_new(), *arguments = list_new();
    FOR_EACH (Var, original, routine->parameters) {
        Var *parameter = NEW(Var, original->name, original->type, VAR_PARAMETER, routine->span);
        list_add(stand_in->parameters, parameter);
        list_add(arguments, expr_var(parameter));
        Expr *place = original->is_reference ? expr_dereference(expr_var(parameter)) : NULL;
        if (place && !type_is_const(place->type) && place->type->kind != TYPE_ARRAY &&
            type_contains(place->type, type_is_floating))
            list_add(outputs,
                     NEW(Cleared, clearing, place, expr_var(emit_let(&at, "before", expr_copy(place)))));
    }
    Var *result = routine->result->kind == TYPE_VOID
                      ? NULL
                      : emit_declare(&at, var_new("result", routine->result))->var;
    Stmt *call = emit_call(&at, result ? expr_var(result) : NULL, routine, NULL);
    call->arguments = arguments;
    call->is_frozen = true;
    FOR_EACH (Cleared, output, outputs)
        emit_leaves(&at, output->place->type, type_is_floating, clear_leaf, output);
    if (result)
        emit(&at, STMT_RETURN)->value = expr_var(result);
}

Function *stand_in_by_mark(Program *program, Function *routine)
{
    Function *stand_in = stand_in_new(program, routine, routine, routine->span);
    Clearing clearing = {stand_in->file, map_new(), map_new_by_text()};
    if (routine->body)
        return cleared_copy(&clearing, routine);
    emit_frozen_call(&clearing, stand_in, routine);
    return routine->is_variadic ? NULL : stand_in;
}
