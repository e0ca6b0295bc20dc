/* Lowers a call to a statement whose arguments have the types of the callee's parameters, even where the
 * caller saw no prototype. */
#include "front/c/reader.h"

const AstDecl *named_callee(const AstNode *call)
{
    const AstNode *callee = call->children[0];
    while (callee->kind == AST_DECAY || callee->kind == AST_DEREFERENCE || callee->kind == AST_ADDRESS)
        callee = callee->children[0];
    return callee->kind == AST_NAME && callee->decl->kind == AST_DECL_FUNCTION ? behind_helper(callee->decl)
                                                                               : NULL;
}

bool is_call_through_pointer(const AstNode *node)
{
    return node->kind == AST_CALL && !named_callee(node);
}

List *lower_arguments(Reader *reader, const AstNode *call)
{
    List *values = list_new();
    for (int i = 1; i < call->count; i++) {
        int mark = next_statement(reader);
        Expr *value = lower_value(reader, call->children[i]);
        for (int earlier = i - 2; earlier >= 0 && next_statement(reader) > mark; earlier--)
            keep_value(reader, mark, (Expr **)&values->pdata[earlier]);
        list_add(values, value);
    }
    return values;
}

Var *result_variable(Reader *reader, Var *hint, const char *name, const Type *type)
{
    if (!hint || !type_same(hint->type, type))
        return declare_temporary(reader, name, type);
    cancel_increment(reader, hint);
    return hint;
}

static bool can_convert(const Type *to, const Type *from)
{
    if (!type_is_scalar(to) || !type_is_scalar(from))
        return type_same(to, from);
    return !(type_is_pointer(to) && type_is_floating(from)) &&
           !(type_is_floating(to) && type_is_pointer(from));
}

static bool can_call(const Type *signature, const List *arguments, const Type *wanted)
{
    FOR_EACH (const Type, parameter, signature->parameters) {
        const Expr *argument = list_at(arguments, parameter_index);
        if (!argument || !can_convert(parameter, argument->type))
            return false;
    }
    return !wanted || can_convert(wanted, signature->element);
}

static const Type *implied_signature(const Type *result, const List *arguments)
{
    List *parameters = list_new();
    FOR_EACH (const Expr, argument, arguments)
        list_add(parameters, type_unqualified(argument->type));
    return type_function(result, parameters, false);
}

static const char *result_name(const Expr *callee)
{
    callee = expr_uncast(callee);
    while (callee->kind == EXPR_ELEMENT)
        callee = callee->operands[0];
    const char *name = callee->kind == EXPR_FUNCTION ? callee->function->name
                       : callee->kind == EXPR_VAR    ? callee->var->name
                       : callee->kind == EXPR_FIELD  ? callee->field->name
                                                     : "call";
    while (name[0] == '_')
        name++;
    return g_ascii_isalpha(name[0]) ? arena_format("%s_result", name) : "result";
}

/* Without a prototype or a definition, only the arguments say what the callee takes. */
static Expr *with_signature(Reader *reader, const AstNode *call, Expr *callee, const List *arguments)
{
    const AstDecl *decl = named_callee(call);
    const Type *signature = callee->type->element;
    if (decl ? decl->type->has_prototype || is_defined(reader, decl) || signature->is_variadic
             : call->children[0]->type->element->has_prototype)
        return callee;
    return converted(type_pointer(implied_signature(signature->element, arguments)), callee);
}

static Expr *emit_checked_call(Reader *reader, const AstNode *node, Expr *callee, List *arguments, Var *hint,
                               const Type *wanted)
{
    const Type *signature = callee->type->element;
    if (!can_call(signature, arguments, wanted)) {
        const Function *function = callee->function;
        refuse_code(reader, node->position,
                    arena_format("this call does not match '%s' at %s:%d", function->name,
                                 function->span.file, function->span.line),
                    "declare the function with its prototype in a header that both files include");
        return wanted ? expr_var(declare_temporary(reader, "result", wanted)) : NULL;
    }
    Var *result = NULL;
    if (wanted)
        result = result_variable(reader, type_same(wanted, signature->element) ? hint : NULL,
                                 result_name(callee), signature->element);
    Stmt *call = emit(&reader->frame.at, STMT_CALL);
    call->span = span_of(node->position);
    call->value = callee;
    call->target = result ? expr_var(result) : NULL;
    FOR_EACH (Expr, argument, arguments) {
        const Type *parameter = list_at(signature->parameters, argument_index);
        if (parameter || signature->is_variadic)
            list_add(call->arguments, parameter ? converted(parameter, argument) : argument);
    }
    pass_exception_on(reader, stmt_callee(call));
    return result ? converted(wanted, expr_var(result)) : NULL;
}

Expr *lower_call(Reader *reader, const AstNode *node, Var *hint, bool is_used)
{
    const AstDecl *decl = named_callee(node);
    Expr *value = NULL;
    if (decl && lower_builtin(reader, node, &value))
        return value;
    Expr *callee =
        decl ? expr_function(function_of(reader, decl))
             : converted(lower_type(reader, node->children[0]->type), lower_value(reader, node->children[0]));
    int mark = next_statement(reader);
    List *arguments = lower_arguments(reader, node);
    keep_value(reader, mark, &callee);
    return emit_checked_call(reader, node, with_signature(reader, node, callee, arguments), arguments, hint,
                             is_used ? lower_type(reader, node->type) : NULL);
}
