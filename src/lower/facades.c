#include "lower/facades.h"

#include "analysis/state.h"
#include "ir/leaves.h"
#include "lower/conventions.h"

static bool may_throw(const Function *function)
{
    FOR_EACH_STMT (stmt, function->body)
        if (stmt->kind == STMT_CALL && !stmt_callee(stmt))
            return true;
    if (function->body || function->is_rule_part)
        return false;
    return !function->is_library || g_str_has_prefix(function->name, "__cxa_");
}

static bool needs_guard(Function *head)
{
    bool throws = false, uses_runtime = false;
    FOR_EACH_OF (Function, function, mentions_from(list_of(head), NULL, NULL).functions) {
        throws |= may_throw(function);
        uses_runtime |= g_str_has_prefix(function->name, "adjoin_");
    }
    return throws && uses_runtime;
}

static bool has_record(const Type *type)
{
    return type->record || (type->element && has_record(type->element));
}

typedef struct {
    const LinkInput *input;
    Facade *facade;
    const Function *origin;
} Matcher;

/* A result's seed may follow the last parameter too. */
static bool is_derivative_of(const Matcher *matcher, const Var *candidate, const Var *primal)
{
    const Shadows *shadows = map_get(matcher->input->head_shadows, matcher->facade->head);
    return candidate && candidate->is_linear && primal->name &&
           g_str_equal(candidate->name, shadow_name(shadows, primal->name));
}

/* Rows of directions have the IR's type. */
static CxxDeclarator derivative_declarator(const Matcher *matcher, const CxxParameter *source)
{
    if (matcher->input->has_rows)
        return (CxxDeclarator){NULL, CXX_NUMBER};
    return matcher->facade->is_adjoint ? source->adjoint : source->tangent;
}

/* For the result, its derivative, or a pointer to either. Whatever else a head adds has a plain type. */
static CxxDeclarator further_declarator(const Matcher *matcher, const Type *type)
{
    const CxxSignature *signature = matcher->facade->signature;
    const Type *value = matcher->origin->result;
    if (signature->result.passing == CXX_BITS && type_same(type, value))
        return signature->result;
    if (signature->result.passing == CXX_BITS && type_is_pointer(type) && type_same(type->element, value))
        return signature->result_pointer;
    return (CxxDeclarator){NULL, CXX_NUMBER};
}

static void copy_leaf(Builder *at, const Path *path, const Type *leaf, void *head)
{
    (void)leaf;
    const List *parameters = ((const Function *)head)->parameters;
    emit_assign(at, path_apply(path, expr_dereference(expr_var(list_at(parameters, 1)))),
                path_apply(path, expr_dereference(expr_var(list_at(parameters, 0)))));
}

/* A tangent that is returned as an object needs the value's sizes too. */
static void copy_integers(Function *head)
{
    const Var *result = list_at(head->parameters, 0);
    Stmt *copying = emit(&(Builder){list_new(), head->span}, STMT_BLOCK);
    Builder at = inside(copying);
    emit_leaves(&at, result->type->element, type_is_integral, copy_leaf, head);
    bracket_function(head, list_new(), copying);
}

/* Returns how many of the head's parameters it has seen to. */
static int match_built_result(const Matcher *matcher)
{
    Facade *facade = matcher->facade;
    if (facade->signature->result.passing != CXX_BUILT)
        return 0;
    const List *parameters = facade->head->parameters;
    facade->parameters[0] = facade->signature->result;
    if (!facade->is_adjoint || matcher->input->returns_value)
        facade->result = facade->signature->result;
    if (!is_derivative_of(matcher, list_at(parameters, 1), list_at(parameters, 0)))
        return 1;
    facade->parameters[1] = facade->signature->result;
    if (!facade->is_adjoint)
        copy_integers((Function *)facade->head);
    return 2;
}

static void match_parameters(const Matcher *matcher)
{
    Facade *facade = matcher->facade;
    const CxxSignature *signature = facade->signature;
    const List *parameters = facade->head->parameters;
    facade->result = further_declarator(matcher, facade->head->result);
    int at = match_built_result(matcher);
    for (int i = 0; i < signature->count; i++) {
        const Var *primal = list_at(parameters, at), *next = list_at(parameters, at + 1);
        facade->parameters[at++] = signature->parameters[i].own;
        if (is_derivative_of(matcher, next, primal))
            facade->parameters[at++] = derivative_declarator(matcher, &signature->parameters[i]);
    }
    for (; at < list_length(parameters); at++)
        facade->parameters[at] = further_declarator(matcher, ((const Var *)list_at(parameters, at))->type);
}

static void refuse_rows_of_classes(const Matcher *matcher)
{
    const Function *head = matcher->facade->head;
    FOR_EACH (const Var, parameter, head->parameters) {
        if (!parameter->is_linear || !has_record(parameter->type))
            continue;
        diag_error(
            matcher->input->diags, matcher->origin->span,
            "'%s' would hold many directions for each real in a class, which no type of the program does",
            parameter->name);
        diag_help(matcher->input->diags,
                  "use -jacobian, or differentiate a function that takes arrays of numbers");
        return;
    }
}

/* Each sweep would have its own copy, and the second needs the first's. */
static void refuse_sweeps_of_copies(const Matcher *matcher)
{
    const CxxSignature *signature = matcher->facade->signature;
    bool has_copy = signature->result.passing == CXX_BUILT;
    for (int i = 0; i < signature->count; i++)
        has_copy |= signature->parameters[i].is_copied;
    if (!has_copy || matcher->input->diags->errors)
        return;
    diag_error(matcher->input->diags, matcher->origin->span,
               "-sweeps needs objects to stay where they are, and '%s' takes or returns one by value",
               matcher->origin->qualified_name);
    diag_help(matcher->input->diags, "pass it by reference, or leave out -sweeps");
}

/* NULL if its derivatives have C linkage. */
static const CxxSignature *usable_signature(const LinkInput *input, const Function *head)
{
    const Function *origin = function_origin(head);
    const CxxSignature *signature = origin->cxx_signature;
    if (!signature || !signature->obstacle)
        return signature;
    diag_warning(input->diags, origin->span,
                 "'%s' is written as extern \"C\", with structures in place of classes, since %s", head->name,
                 signature->obstacle);
    diag_help(input->diags, "for a signature in C++, define the types of '%s' in a header",
              origin->qualified_name);
    return NULL;
}

/* NULL if the head serves as it is. */
static Facade *facade_for(const LinkInput *input, Function *head)
{
    const Function *origin = function_origin(head);
    if (!origin->file || !origin->file->is_cxx || !map_has(input->head_shadows, head))
        return NULL;
    Facade *facade =
        NEW(Facade, head->name, head, usable_signature(input, head),
            NEW_ARRAY(CxxDeclarator, list_length(head->parameters)), .is_guarded = needs_guard(head));
    if (!facade->signature && !facade->is_guarded)
        return NULL;
    facade->is_adjoint = shadows_mode(map_get(input->head_shadows, head)) == MODE_REVERSE;
    Matcher matcher = {input, facade, origin};
    if (facade->signature && input->has_rows)
        refuse_rows_of_classes(&matcher);
    if (facade->signature && input->is_recorded)
        refuse_sweeps_of_copies(&matcher);
    if (facade->signature)
        match_parameters(&matcher);
    head->name = arena_format("%s_body", head->name);
    head->is_private = true;
    return facade;
}

List *plan_facades(const LinkInput *input)
{
    List *facades = list_new();
    FOR_EACH (Function, head,
              input->is_attached || input->is_for_check || input->language == LANGUAGE_IR ? NULL
                                                                                          : input->heads) {
        const Facade *facade = facade_for(input, head);
        if (facade)
            list_add(facades, facade);
    }
    return input->diags->errors ? NULL : facades;
}

void place_facades(const List *facades, const List *units)
{
    FOR_EACH (Facade, facade, facades)
        FOR_EACH (Unit, unit, units) {
            if (!list_has(unit->functions, facade->head))
                continue;
            unit->facades = unit->facades ? unit->facades : list_new();
            list_add(unit->facades, facade);
            break;
        }
}
