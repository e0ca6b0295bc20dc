/* Checks that a request can be answered, as far as its function's type tells. */
#include "clad/request.h"

#include "ir/leaves.h"

static const Var *parameter_at(const CladRequest *request, int position)
{
    return list_at(request->function->parameters, position);
}

AstPassing passing_at(const CladRequest *request, int position)
{
    int own = position - request->syntax->is_method;
    return own < 0 ? AST_BY_REFERENCE : request->syntax->passing[own];
}

const Choice *choice_at(const CladRequest *request, int position)
{
    FOR_EACH (const Choice, choice, request->choices)
        if (choice->position == position)
            return choice;
    return NULL;
}

bool is_array_at(const CladRequest *request, int position)
{
    const Type *type = parameter_at(request, position)->type;
    return passing_at(request, position) == AST_BY_VALUE && type_is_pointer(type) &&
           (type_is_floating(type->element) || type_is_integral(type->element));
}

bool holds_reals(const Type *type)
{
    return type_reaches(type, type_is_floating) ||
           (type_is_pointer(type) && type->element->kind == TYPE_VOID);
}

const char *choice_path(const Choice *choice)
{
    const char *path = "";
    FOR_EACH (const Field, field, choice->fields)
        path = field->name && !field->is_parent ? arena_format("%s.%s", path, field->name) : path;
    return path;
}

static const char *tangent_ending(const CladRequest *request)
{
    const Choice *choice = list_at(request->choices, 0);
    return arena_format("_d%sarg%d%s%s", request->order > 1 ? arena_format("%d", request->order) : "",
                        MAX(choice->position - request->syntax->is_method, 0),
                        g_strdelimit(arena_format("%s", choice_path(choice)), ".", '_'),
                        choice->is_indexed ? arena_format("_%ld", choice->first) : "");
}

const char *clad_ending(const CladRequest *request)
{
    static const char *const stems[] = {"", "_dvec", "_grad", "_jac", "_hessian", "_error"};
    if (request->kind == CLAD_TANGENT)
        return tangent_ending(request);
    GString *ending = text_new();
    g_string_append(ending, stems[request->kind]);
    if (request->syntax->options & CLAD_DIAGONAL_ONLY)
        g_string_append(ending, "_diagonal");
    int first = request->syntax->is_method, count = list_length(request->function->parameters);
    bool has_all = true;
    for (int i = first; i < count; i++)
        has_all &= choice_at(request, i) != NULL;
    for (int i = first; !has_all && i < count; i++)
        if (choice_at(request, i))
            g_string_append_printf(ending, "_%d", i - first);
    return ending->str;
}

bool have_one_answer(const CladRequest *a, const CladRequest *b)
{
    bool is_same = a->function == b->function && g_str_equal(clad_ending(a), clad_ending(b)) &&
                   list_length(a->choices) == list_length(b->choices);
    FOR_EACH (const Choice, choice, is_same ? a->choices : NULL) {
        const Choice *other = list_at(b->choices, choice_index);
        is_same &= choice->first == other->first && choice->count == other->count;
    }
    return is_same;
}

/* ---- Checks ---- */

static bool refuse(const CladRequest *request, Diagnostics *diags, const char *cause, const char *remedy)
{
    diag_error(diags, request->span, "%s", cause);
    diag_help(diags, "%s", remedy);
    return false;
}

static bool check_definition(const CladRequest *request, Diagnostics *diags)
{
    const Function *function = request->function;
    if (function->unreadable) {
        diag_kept(diags, function->unreadable);
    } else if (function->is_library) {
        refuse(request, diags, arena_format("'%s' is the library's, and cannot be requested", function->name),
               "request a function or a lambda that calls it");
    } else if (!function->body) {
        refuse(
            request, diags,
            arena_format("cannot differentiate '%s': its definition was not found", function->qualified_name),
            "define it in this source or a header, or tell adjoin which source does");
        diag_code(diags, "DF05", function->name);
    }
    return function->body && !function->is_library;
}

static bool check_options(const CladRequest *request, Diagnostics *diags)
{
    unsigned options = request->syntax->options;
    unsigned allowed = request->kind == CLAD_PARTIALS  ? CLAD_VECTOR_MODE
                       : request->kind == CLAD_HESSIAN ? CLAD_DIAGONAL_ONLY
                                                       : 0;
    if (options & ~(CLAD_ORDER_BITS | allowed))
        return refuse(request, diags, arena_format("%s does not have this option", request->syntax->name),
                      "vector_mode is for differentiate, diagonal_only is for hessian, and an order is at "
                      "most 255");
    if (request->order > 1 && request->kind != CLAD_TANGENT)
        return refuse(request, diags, "only a derivative in one scalar can have a higher order",
                      "leave out the order, or use clad::hessian");
    return true;
}

static bool is_writable(const Type *type)
{
    return type_is_data_pointer(type) && holds_reals(type) &&
           (!type_is_const(type->element) || type_contains(type->element, type_is_data_pointer));
}

static bool has_output(const CladRequest *request)
{
    const Type *result = request->function->result;
    if (request->kind == CLAD_TANGENT)
        return type_contains(result, type_is_floating);
    if (request->kind != CLAD_JACOBIAN && type_reaches(result, type_is_floating))
        return result->kind == TYPE_REAL;
    FOR_EACH (const Var, parameter, request->function->parameters)
        if (is_writable(parameter->type) &&
            (request->kind == CLAD_JACOBIAN ? is_array_at(request, parameter_index)
                                            : choice_at(request, parameter_index) &&
                                                  passing_at(request, parameter_index) != AST_BY_COPY))
            return request->kind != CLAD_HESSIAN && request->kind != CLAD_PARTIALS;
    return false;
}

static bool check_output(const CladRequest *request, Diagnostics *diags)
{
    static const char *const remedies[] = {
        [CLAD_TANGENT] = "return one; for results that are written to arrays, use clad::jacobian",
        [CLAD_PARTIALS] = "return one; for results that are written to arrays, use clad::jacobian",
        [CLAD_GRADIENT] = "return one, or write the results through a selected pointer and seed its adjoint",
        [CLAD_JACOBIAN] = "write the results to an array parameter; for a returned one, use clad::gradient",
        [CLAD_HESSIAN] = "return one",
        [CLAD_ESTIMATE] = "return one, or write the results through a selected pointer and seed its adjoint"};
    return has_output(request) ||
           refuse(request, diags,
                  arena_format("'%s' has no real result for %s to take", request->function->qualified_name,
                               request->syntax->name),
                  remedies[request->kind]);
}

static CladKind kind_of(const AstRequest *syntax)
{
    static const char *const names[] = {"differentiate", "", "gradient", "jacobian", "hessian"};
    CladKind kind = CLAD_TANGENT;
    while (kind < CLAD_ESTIMATE && !g_str_equal(names[kind], syntax->name))
        kind++;
    return kind == CLAD_TANGENT && syntax->options & CLAD_VECTOR_MODE ? CLAD_PARTIALS : kind;
}

CladRequest *clad_request(const AstRequest *syntax, Function *function, Diagnostics *diags)
{
    CladRequest *request =
        NEW(CladRequest, syntax, {syntax->position.file, syntax->position.line, syntax->position.column},
            kind_of(syntax), MAX((int)(syntax->options & CLAD_ORDER_BITS), 1), function, list_new());
    bool is_sound = syntax->cause ? refuse(request, diags, syntax->cause, syntax->remedy)
                                  : check_definition(request, diags) && check_options(request, diags) &&
                                        resolve_selection(request, diags) && check_output(request, diags);
    return is_sound ? request : NULL;
}
