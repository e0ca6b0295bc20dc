/* Calls, and the operations that C spells as calls. */
#include "print/c/printer.h"

#include <string.h>

static void print_arguments(Printer *printer, const Expr *const *arguments, int count)
{
    put(printer->page, "(" OPEN);
    for (int i = 0; i < count; i++) {
        put(printer->page, i ? "," GAP : "");
        /* The callee may be a macro, which would split a compound literal at its commas. */
        bool is_open =
            arguments[i]->kind == EXPR_AGGREGATE && parenthesis_open(printer, BINDS_ANY, BINDS_POSTFIX);
        print_expr(printer, arguments[i], BINDS_ANY);
        parenthesis_close(printer, is_open);
    }
    put(printer->page, CLOSE ")");
}

static const char *precision_suffix(const Type *type)
{
    const Type *part = type->kind == TYPE_COMPLEX ? type->element : type;
    return type_same(part, &type_double) ? "" : type_same(part, &type_float) ? "f" : "l";
}

static const char *function_for(const Expr *expr)
{
    const char *name = op_info(expr->op)->name;
    if (expr->op == OP_IABS) {
        bool is_long_long = strstr(expr->type->spelling, "long long");
        return expr->type->bytes <= type_int.bytes ? "abs" : is_long_long ? "llabs" : "labs";
    }
    const Type *type = op_info(expr->op)->form == FORM_TO_INTEGER ? expr->operands[0]->type : expr->type;
    bool gains_prefix = type->kind == TYPE_COMPLEX && expr->op != OP_CONJ && expr->op != OP_CPROJ;
    const char *prefix = expr->op == OP_DIGAMMA ? "adjoin_" : gains_prefix ? "c" : "";
    return arena_format("%s%s%s", prefix, name, precision_suffix(type));
}

/* NULL if the operation is a function. */
static const char *macro_for(Printer *printer, const Expr *expr)
{
    const char *name = op_info(expr->op)->name;
    if (printer->is_cxx && expr->op == OP_FPCLASSIFY)
        name_library(printer->names, "FP_NAN");
    if (printer->is_cxx && (expr->op == OP_FPCLASSIFY || expr->op == OP_COMPLEX))
        return name_library(printer->names, expr->op == OP_COMPLEX ? "adjoin_complex" : "adjoin_classify");
    if (op_info(expr->op)->form == FORM_CLASSIFY)
        return library_macro(printer, name, arena_format("__builtin_%s", name));
    if (expr->op == OP_STRONG_MUL || expr->op == OP_STRONG_DIV)
        return name_library(printer->names, expr->op == OP_STRONG_MUL ? "adjoin_times" : "adjoin_over");
    if (expr->op != OP_COMPLEX)
        return NULL;
    /* glibc defines these for gcc only. */
    const char *part = expr->type->element->spelling;
    name = arena_adopt(g_ascii_strup(arena_format("CMPLX%s", precision_suffix(expr->type)), -1), g_free);
    define_if_missing(printer, name, arena_format("(x, y) __builtin_complex((%s)(x), (%s)(y))", part, part));
    return name;
}

static const char *exact_function(Printer *printer, const Expr *expr)
{
    const char *name = function_for(expr);
    if (map_has(printer->library_types, name))
        return name_library(printer->names, name);
    List *parameters = list_new();
    for (int i = 0; i < expr->count; i++)
        list_add(parameters, plain_type(expr->operands[i]->type));
    return library_function(printer, name, type_function(plain_type(expr->type), parameters, false));
}

/* Whether adjoin.h has a second name for it, by which a loop can call a vector library. */
static bool has_vector_form(const Expr *expr)
{
    Op op = expr->op;
    return expr->type->kind == TYPE_REAL && expr->type->bytes <= type_double.bytes && op >= OP_CBRT &&
           op <= OP_ERFC;
}

static const char *math_function(Printer *printer, const Expr *expr)
{
    /* The second name may be a macro for the first, so both count as mentioned. */
    const char *exact = exact_function(printer, expr);
    return expr->is_approximate && has_vector_form(expr)
               ? name_library(printer->names, arena_format("adjoin_%s", exact))
               : exact;
}

void print_math(Printer *printer, const Expr *expr)
{
    const char *macro = macro_for(printer, expr);
    put(printer->page, macro ? macro : math_function(printer, expr));
    /* A macro goes by the types of its arguments, and so do overloads and -Wabsolute-value. */
    bool keeps_casts = macro || printer->is_cxx || printer->has_generic_math || expr->op == OP_FABS ||
                       expr->op == OP_IABS || expr->op == OP_CABS;
    const Expr *arguments[3] = {0};
    for (int i = 0; i < expr->count; i++)
        arguments[i] = keeps_casts ? expr->operands[i]
                                   : as_assigned(printer, expr->operands[i]->type, expr->operands[i]);
    print_arguments(printer, arguments, expr->count);
}

static bool is_variadic_macro(const Function *callee)
{
    return callee && callee->is_library && g_str_has_prefix(callee->name, "va_");
}

static void print_variadic_macro(Printer *printer, const Stmt *call)
{
    const Function *callee = stmt_callee(call);
    put_format(printer->page, "%s(", name_library(printer->names, callee->name));
    FOR_EACH (const Expr, argument, call->arguments) {
        put(printer->page, argument_index ? ", " : "");
        /* Differentiation may have added parameters after the one that the source names. */
        Var *last = list_last(printer->routine->function->parameters);
        if (argument_index == 1 && last && strcmp(callee->name, "va_start") == 0)
            argument = expr_var(last);
        print_expr(printer, argument->kind == EXPR_ADDRESS ? argument->operands[0] : argument, BINDS_ANY);
    }
    if (strcmp(callee->name, "va_arg") == 0) {
        put(printer->page, ", ");
        print_type(printer, type_unqualified(call->target ? call->target->type : callee->result));
    }
    put(printer->page, ")");
}

static void print_plain_call(Printer *printer, const Stmt *call, const Type *type)
{
    const Function *callee = stmt_callee(call);
    const Expr **arguments = NEW_ARRAY(const Expr *, list_length(call->arguments));
    FOR_EACH (const Expr, argument, call->arguments) {
        const Type *parameter = list_at(type->parameters, argument_index);
        if (!parameter)
            arguments[argument_index] = as_variadic(argument);
        else if (callee && has_rows(printer, callee, argument_index))
            arguments[argument_index] = cast(type_pointer(&type_void), expr_uncast(argument));
        else if (printer->is_cxx && callee && callee->is_library && type_is_floating(parameter))
            arguments[argument_index] = argument; /* its type chooses among overloads */
        else
            arguments[argument_index] = as_assigned(printer, parameter, argument);
    }
    if (callee)
        put(printer->page, function_name(printer, callee));
    else
        print_expr(printer, call->value, BINDS_POSTFIX);
    if (type->element->kind == TYPE_RECORD)
        need_type(printer, type->element);
    print_arguments(printer, arguments, list_length(call->arguments));
}

/* What the IR takes for any pointer may be declared as one to void, or in string.h as one to a constant. */
static const Type *declared_result(const Printer *printer, const Function *callee, const Type *result)
{
    if (!printer->is_cxx || !callee || !callee->is_library || !type_is_pointer(result))
        return result;
    const Claim *claim = map_get(printer->names->claims, callee->name);
    return type_pointer(
        type_qualified(&type_void, claim && claim->header == HEADER_STRING ? QUALIFIER_CONST : 0));
}

void print_call(Printer *printer, const Stmt *call, Binding context)
{
    if (is_variadic_macro(stmt_callee(call))) {
        print_variadic_macro(printer, call);
        return;
    }
    const Type *type = printed_type(printer, call->value)->element;
    const Type *result = declared_result(printer, stmt_callee(call), type->element);
    bool needs_cast = call->target && !is_assignable(printer, call->target->type, result);
    bool is_open = needs_cast && parenthesis_open(printer, BINDS_UNARY, context);
    if (needs_cast)
        print_cast(printer, call->target->type);
    print_plain_call(printer, call, type);
    parenthesis_close(printer, is_open);
}
