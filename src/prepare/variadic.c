/* An active variadic function takes its further arguments as an array of slots, and its va_list is a pointer
 * into that array. Each slot has a member for every kind of argument that is passed. */
#include "prepare/prepare.h"

#include <string.h>

typedef struct {
    const Analysis *analysis;
    Map *converted;
    Record *slot;
    const Type *cursor;
    Var *rest; /* of the function being rewritten */
    Diagnostics *diags;
} Conversion;

static bool is_va_list(const Type *type)
{
    return type->kind == TYPE_OPAQUE && strcmp(type->spelling, "va_list") == 0;
}

static const Field *slot_member(const Conversion *conversion, const Type *type)
{
    Record *slot = conversion->slot;
    type = type_is_integral(type)       ? &type_long_long
           : type_is_data_pointer(type) ? type_pointer(&type_void)
                                        : type_unqualified(type);
    FOR_EACH (Field, field, slot->fields)
        if (type_same(field->type, type))
            return field;
    const char *kind = type_is_floating(type)   ? "real"
                       : type_is_integral(type) ? "integer"
                       : type_is_pointer(type)  ? "pointer"
                                                : "record";
    Field *field = NEW(Field, arena_format("%s%d", kind, list_length(slot->fields)), type, slot, slot->size);
    slot->size +=
        (type_bytes(type) + type_long_double.bytes - 1) / type_long_double.bytes * type_long_double.bytes;
    list_add(slot->fields, field);
    return field;
}

static void pack_arguments(Builder *at, const Conversion *conversion, Stmt *call, int fixed)
{
    int count = list_length(call->arguments) - fixed;
    Var *slots = var_new("arguments", type_array(conversion->cursor->element, MAX(count, 1)));
    emit_declare(at, slots);
    emit_assign(at, expr_var(slots), expr_zero(slots->type));
    for (int i = 0; i < count; i++) {
        Expr *argument = list_at(call->arguments, fixed + i);
        Expr *slot = expr_element(expr_var(slots), expr_integer(&type_int, i));
        emit_assign(at, expr_field(slot, slot_member(conversion, argument->type)), argument);
    }
    list_truncate(call->arguments, fixed);
    list_add(call->arguments, expr_address(expr_element(expr_var(slots), expr_integer(&type_int, 0))));
}

static bool rewrite_call(Builder *at, Stmt *call, void *context)
{
    const Conversion *conversion = context;
    const Function *callee = stmt_callee(call);
    if (callee && callee->is_variadic && map_has(conversion->converted, callee))
        pack_arguments(at, conversion, call, list_length(callee->parameters));
    return false;
}

static bool rewrite_macro(Builder *at, Stmt *call, void *context)
{
    const Conversion *conversion = context;
    CallKind kind = stmt_call_kind(call);
    Expr *list = list_at(call->arguments, 0);
    if (kind == CALL_VA_START || kind == CALL_VA_COPY)
        emit_assign(at, list,
                    kind == CALL_VA_COPY ? list_at(call->arguments, 1) : expr_var(conversion->rest));
    if (kind == CALL_VA_ARG) {
        if (call->target)
            emit_assign(
                at, call->target,
                expr_field(expr_dereference(expr_copy(list)), slot_member(conversion, call->target->type)));
        emit_assign(at, list, expr_address(expr_element(expr_copy(list), expr_integer(&type_int, 1))));
    }
    return kind >= CALL_VA_START;
}

static const Type *retyped(const Conversion *conversion, const Type *type)
{
    if (type_is_pointer(type) && is_va_list(type->element))
        return type_pointer(conversion->cursor);
    return is_va_list(type) ? conversion->cursor : type;
}

static void retype_list(Expr **slot, void *context)
{
    (*slot)->type = retyped(context, (*slot)->type);
}

static void rewrite_callee(Conversion *conversion, Function *function)
{
    FOR_EACH (Var, parameter, function->parameters)
        parameter->type = retyped(conversion, parameter->type);
    FOR_EACH_STMT (stmt, function->body)
        if (stmt->var)
            stmt->var->type = retyped(conversion, stmt->var->type);
    block_walk(function->body, retype_list, conversion);
    if (function->is_variadic) {
        conversion->rest = NEW(Var, "arguments", conversion->cursor, VAR_PARAMETER);
        list_add(function->parameters, conversion->rest);
        function->is_variadic = false;
    }
    block_rewrite(function->body, rewrite_macro, conversion);
}

/* Whatever is handed the list must take it in its new form. */
static void add_receivers(const Conversion *conversion, const Function *function, List *functions)
{
    FOR_EACH (Stmt, stmt, facts_of(conversion->analysis, function)->statements) {
        bool passes_list = false;
        FOR_EACH (Expr, argument, stmt_call_kind(stmt) < CALL_VA_START ? stmt->arguments : NULL)
            passes_list |= retyped(conversion, argument->type) != argument->type;
        if (passes_list && stmt_call_kind(stmt) != CALL_DEFINED) {
            diag_error(conversion->diags, stmt->span,
                       "an active variadic function passes its va_list to a routine without source");
            diag_help(conversion->diags, "move this call to a variadic function of its own");
        } else if (passes_list && map_add(conversion->converted, stmt_callee(stmt))) {
            list_add(functions, stmt_callee(stmt));
        }
    }
}

bool fix_variadic_calls(const Analysis *analysis, Diagnostics *diags)
{
    Record *slot = NEW(Record, .name = "variadic_argument", .fields = list_new());
    Conversion conversion = {analysis, map_new(), slot, type_pointer(type_record(slot)), NULL, diags};
    List *functions = list_new();
    FOR_EACH (Function, function, analysis->functions) {
        if (!function->is_variadic || !facts_of(analysis, function)->is_active)
            continue;
        if (function == analysis->head) {
            diag_error(diags, function->span,
                       "the head '%s' is variadic, so its arguments cannot be paired with derivatives",
                       function->name);
            diag_help(diags, "differentiate a routine that calls it");
            return true;
        }
        map_add(conversion.converted, function);
        list_add(functions, function);
    }
    FOR_EACH (Function, function, functions)
        add_receivers(&conversion, function, functions);
    if (!list_length(functions) || diags->errors)
        return list_length(functions) > 0;
    slot_member(&conversion, &type_double);
    FOR_EACH (Function, function, analysis->functions)
        block_rewrite(function->body, rewrite_call, &conversion);
    FOR_EACH (Function, function, functions)
        rewrite_callee(&conversion, function);
    FOR_EACH (Function, function, analysis->functions)
        retype_calls(function->body);
    return true;
}
