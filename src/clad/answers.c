#include "clad/answers.h"

#include "analysis/state.h"
#include "clad/adapter.h"
#include "clad/table.h"
#include "clad/terms.h"
#include "driver/outputs.h"
#include "driver/work.h"
#include "front/c/dissolve/dissolve.h"

/* Of CladRequest. A template's instances may repeat one. */
static List *read_requests(const FoundRequests *found, Diagnostics *diags)
{
    List *requests = list_new();
    for (const AstRequest **syntax = found->syntax->all; *syntax; syntax++) {
        CladRequest *request = clad_request(*syntax, map_get(found->functions, *syntax), diags);
        if (request) {
            request->has_error_model = found->syntax->has_error_model;
            list_add(requests, request);
        }
    }
    refuse_lookalikes(requests, diags);
    AstPosition misfit = found->syntax->misfit_model;
    if (misfit.file) {
        diag_error(diags, (Span){misfit.file, misfit.line, misfit.column},
                   "this model of error has the wrong type");
        diag_help(diags, "make it double getErrorVal(double adjoint, double value, const char *name)");
    }
    return requests;
}

/* An estimate's terms are in the user's own variables, so they are marked before those are dissolved. */
static void prepare_functions(const List *requests, List *functions)
{
    FOR_EACH (CladRequest, request, requests)
        if (request->kind == CLAD_ESTIMATE)
            request->marked = with_error_terms(request->function, functions);
    dissolve_abstractions(functions);
}

static bool derive(const CladRequest *request, const List *modes, LinkInput *output)
{
    switch (request->kind) {
    case CLAD_TANGENT:
        return answer_tangent(request, modes, output);
    case CLAD_JACOBIAN:
        return answer_jacobian(request, modes, output);
    case CLAD_HESSIAN:
        return answer_hessian(request, modes, output);
    default:
        return answer_gradient(request, modes, output);
    }
}

/* `all` gains what it needs. */
static bool answer(CladRequest *request, const List *modes, const LinkInput *all)
{
    LinkInput own = *all;
    if (!derive(request, modes, &own)) {
        diag_note(all->diags, request->span, "that is for the derivative of '%s' that is requested here",
                  request->function->qualified_name);
        return false;
    }
    request->adapter = list_at(own.heads, 0);
    request->functions = own.functions;
    verify_all(list_of(request->adapter), "adapting", all->diags);
    FOR_EACH (Function, function, own.functions)
        function->is_private = function != request->adapter;
    list_add((List *)all->heads, request->adapter);
    list_add_all((List *)all->functions, own.functions);
    list_add_all((List *)all->shadows, own.shadows);
    map_put(all->head_shadows, request->adapter, map_get(own.head_shadows, request->adapter));
    return !all->diags->errors;
}

static bool answer_all(const List *requests, const List *modes, LinkInput *output)
{
    output->heads = list_new();
    output->functions = list_new();
    output->shadows = list_new();
    output->head_shadows = map_new();
    FOR_EACH (CladRequest, request, requests) {
        FOR_EACH (const CladRequest, earlier, requests)
            if (earlier->adapter && have_one_answer(request, earlier)) {
                request->adapter = earlier->adapter;
                request->functions = earlier->functions;
            }
        if (!request->adapter && !answer(request, modes, output))
            return false;
    }
    return true;
}

static void list_undefined(const FoundRequests *found, const Diagnostics *diags, List *undefined)
{
    bool lacks_definition = false;
    FOR_EACH (const Diagnostic, message, diags->messages)
        lacks_definition |= g_strcmp0(message->code, "DF05") == 0;
    List *roots = list_new();
    for (const AstRequest **syntax = found->syntax->all; lacks_definition && *syntax; syntax++)
        if (map_has(found->functions, *syntax))
            list_add_once(roots, map_get(found->functions, *syntax));
    FOR_EACH_OF (const Function, function, mentions_from(roots, NULL, NULL).functions)
        if (!function->body && !function->is_library && !function->unreadable && function->label)
            list_add(undefined, function->label);
}

const char *answer_requests(const FoundRequests *found, const List *modes, LinkInput *output, List *undefined)
{
    Diagnostics *diags = output->diags;
    const List *requests = read_requests(found, diags);
    if (!diags->errors)
        prepare_functions(requests, found->undissolved);
    if (diags->errors || !answer_all(requests, modes, output)) {
        list_undefined(found, diags, undefined);
        return NULL;
    }
    output->single_name = "answers";
    output->is_attached = output->hides_shadows = true;
    const List *units = link_outputs(output);
    return units ? attached_text(found->syntax, requests, list_at(units, 0)) : NULL;
}
