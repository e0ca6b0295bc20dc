/* A virtual function is a choice among its overriders in all the files, by the table that the object points
 * to:
 *
 *     if (self->table == Rubber's) return Rubber_stress((Rubber *)self, strain);
 */
#include "front/c/reader.h"
#include "ir/runtime.h"

static Expr *whole_object(Var *self, long offset)
{
    if (!offset)
        return expr_var(self);
    Expr *bytes = expr_convert(type_pointer(&type_char), expr_var(self));
    return expr_address(expr_element(bytes, expr_integer(&type_offset, offset)));
}

/* `callee` is a pointer to a function. */
static void forward_call(Reader *reader, const AstDecl *decl, Expr *callee, long offset)
{
    const Function *function = reader->frame.function;
    const Type *signature = callee->type->element;
    Var *result =
        function->result->kind == TYPE_VOID ? NULL : declare_temporary(reader, "result", signature->element);
    Stmt *call = emit(&reader->frame.at, STMT_CALL);
    call->value = callee;
    call->target = result ? expr_var(result) : NULL;
    FOR_EACH (Var, parameter, function->parameters)
        list_add(call->arguments,
                 converted(list_at(signature->parameters, parameter_index),
                           whole_object(parameter, parameter_index == decl->index ? offset : 0)));
    pass_exception_on(reader, stmt_callee(call));
    emit_return(reader, result ? converted(function->result, expr_var(result)) : NULL);
}

static bool has_equal(const List *exprs, const Expr *wanted)
{
    FOR_EACH (const Expr, expr, exprs)
        if (expr_equal(expr, wanted))
            return true;
    return false;
}

static bool is_namesake(const AstOverrider *one, const AstOverrider *other)
{
    return g_strcmp0(one->hidden_name, other->hidden_name) == 0 && one->position == other->position &&
           one->table->integer != other->table->integer;
}

/* An object of a class that is private to its file may have been made there, and then only its table's name
 * tells the class. Where two files have classes of one name, neither is recognised. */
static void recognise_by_name(Reader *reader, const List *overriders, Var *table)
{
    FOR_EACH (const AstOverrider, overrider, overriders) {
        bool is_unique = overrider->hidden_name;
        FOR_EACH (const AstOverrider, other, is_unique ? overriders : NULL)
            is_unique &= !is_namesake(overrider, other);
        if (is_unique)
            emit_call(&reader->frame.at, expr_var(table), runtime_function("adjoin_table_if_named"),
                      expr_var(table), expr_string(overrider->hidden_name),
                      expr_integer(&type_offset, overrider->position), lower_value(reader, overrider->table),
                      NULL);
    }
}

void lower_dispatch(Reader *reader, const AstDecl *decl)
{
    Builder *at = &reader->frame.at;
    Var *table = emit_let(at, "table", lower_value(reader, decl->body));
    recognise_by_name(reader, map_get(reader->overriders, decl->label), table);
    List *known = list_new();
    FOR_EACH (const AstOverrider, overrider, map_get(reader->overriders, decl->label)) {
        Expr *own = lower_value(reader, overrider->table);
        if (has_equal(known, own))
            continue;
        list_add(known, own);
        Block *outer = divert(reader, emit_if(at, expr_binary(OP_EQ, expr_var(table), own))->body);
        forward_call(reader, decl, expr_function(function_of(reader, overrider->function)),
                     overrider->offset);
        divert(reader, outer);
    }
    if (decl->value) {
        const Type *slots = type_pointer(type_pointer(function_type(reader->frame.function)));
        forward_call(
            reader, decl,
            expr_element(expr_convert(slots, expr_var(table)), expr_integer(&type_int, decl->value - 1)), 0);
        return;
    }
    emit_failure(
        at, "this object is of a class that adjoin has not seen; give it the file that defines the class");
    emit_return(reader, NULL);
}
