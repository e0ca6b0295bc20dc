/* How each procedure takes its arguments and gives its result. translator.h has the table. */
#include "front/fortran/translate/procedures.h"
#include "front/fortran/translate/values/values.h"
#include "ir/openmp.h"

bool has_body(const Symbol *procedure)
{
    return procedure->kind == SYMBOL_PROCEDURE && procedure->definition &&
           !procedure->definition->is_interface;
}

static bool is_procedure(const Symbol *symbol)
{
    return symbol->type && symbol->type->class == DATA_PROCEDURE;
}

static bool is_polymorphic(const Symbol *symbol)
{
    return symbol->type && symbol->type->is_polymorphic && symbol->type->class == DATA_DERIVED;
}

bool has_unknown_layout(const Symbol *dummy)
{
    return dummy->shape == SHAPE_ASSUMED_RANK ||
           (is_polymorphic(dummy) && (dummy->shape == SHAPE_EXPLICIT || dummy->shape == SHAPE_ASSUMED_SIZE));
}

Passing dummy_passing(const Symbol *dummy)
{
    if (is_procedure(dummy))
        return dummy->is_pointer ? PASS_REFERENCE : PASS_VALUE;
    if (has_holder(dummy))
        return PASS_HOLDER;
    if (dummy->shape == SHAPE_ASSUMED || is_polymorphic(dummy))
        return PASS_DESCRIBED;
    if (dummy->shape != SHAPE_SCALAR)
        return PASS_FLAT;
    return dummy->is_value && !dummy->is_optional ? PASS_VALUE : PASS_REFERENCE;
}

/* Whether a copy of a scalar serves as well as the scalar, while nothing writes it by name. */
static bool can_be_copied(const Translator *t, const Symbol *variable)
{
    return variable->type && is_number(variable->type) && dummy_passing(variable) == PASS_REFERENCE &&
           !variable->is_optional && !variable->is_target && !variable->is_volatile && !variable->area &&
           !map_has(t->globals->sequenced, variable);
}

const Type *parameter_type(Translator *t, const Symbol *dummy, Passing passing)
{
    const Type *element =
        passing == PASS_HOLDER
            ? holder_type(t, dummy)
            : declared_element(t, dummy, dummy->is_result ? LENGTH_COMPUTED : LENGTH_ASSUMED);
    if (passing == PASS_VALUE)
        return element;
    if (dummy->intent == INTENT_IN)
        element = type_qualified(element, QUALIFIER_CONST);
    const Type *type = type_described(element, 0, false);
    if (passing == PASS_FLAT)
        type = type_bounded(type_pointer(element), declared_bounds(dummy));
    if (passing == PASS_DESCRIBED)
        type = type_described(element, dummy->rank, is_polymorphic(dummy));
    if (passing == PASS_DESCRIBED && dummy->is_contiguous)
        type = type_contiguous(type);
    return type_qualified(type, dummy->is_target || dummy->area ? 0 : QUALIFIER_RESTRICT);
}

static Var *parameter_new(Translator *t, const Symbol *symbol, Passing passing)
{
    return NEW(Var, symbol->name, parameter_type(t, symbol, passing), VAR_PARAMETER, symbol->span,
               .intent = symbol->intent, .is_optional = symbol->is_optional, .is_target = symbol->is_target,
               .may_overlap = symbol->area != NULL, .model = procedure_model(t, symbol->type));
}

static void add_capture(Translator *t, Signature *signature, Capture capture)
{
    Var *var = capture.var;
    if (signature->procedure->is_addressed) {
        Translator *home = scratch_translator(t, signature->procedure->definition);
        capture.var = private_global(home, arena_format("%s_%s", signature->procedure->name, var->name),
                                     type_unqualified(var->type));
        capture.var->span = var->span;
        capture.var->model = var->model;
    } else {
        list_add(signature->function->parameters, var);
    }
    list_add(signature->captures, arena_copy(&capture, sizeof capture));
}

static void capture_bound(Translator *t, Signature *signature, const Symbol *array, int dimension,
                          CaptureKind kind)
{
    const char *name =
        arena_format("%s_%s%d", array->name, kind == CAPTURE_LOWER ? "lower" : "extent", dimension + 1);
    add_capture(t, signature,
                (Capture){kind, array, dimension, PASS_VALUE,
                          NEW(Var, name, &type_offset, VAR_PARAMETER, array->span)});
}

static void capture_variable(Translator *t, Signature *signature, const Symbol *variable, const Survey *host)
{
    Passing passing = dummy_passing(variable);
    if (variable->is_value && passing == PASS_VALUE)
        passing = PASS_REFERENCE;
    const Writes *meanwhile = signature->procedure->is_addressed ? &host->all : &host->internal;
    if (can_be_copied(t, variable) && !map_has(meanwhile->variables, variable))
        passing = PASS_VALUE;
    Var *parameter = parameter_new(t, variable, passing);
    parameter->intent = variable->intent == INTENT_IN ? INTENT_IN : INTENT_UNSTATED;
    add_capture(t, signature, (Capture){CAPTURE_VARIABLE, variable, 0, passing, parameter});
    for (int i = 0; i < variable->rank && variable->dimensions && passing != PASS_HOLDER; i++) {
        const Dimension *dimension = &variable->dimensions[i];
        bool may_move = may_change(&host->all, dimension->lower);
        if (may_move)
            capture_bound(t, signature, variable, i, CAPTURE_LOWER);
        if (dimension->upper && (may_move || may_change(&host->all, dimension->upper)))
            capture_bound(t, signature, variable, i, CAPTURE_EXTENT);
    }
}

static const Scope *host_procedure(const Symbol *procedure)
{
    const Scope *host = has_body(procedure) ? procedure->definition->host : NULL;
    return host && host->procedure ? host : NULL;
}

static void add_result(Translator *t, Signature *signature)
{
    const Symbol *result = signature->procedure->result;
    Function *function = signature->function;
    if (!result) {
        function->result =
            list_length(signature->procedure->interface.alternate_returns) ? &type_int : &type_void;
    } else if (result->is_pointer || !result->type ||
               ((is_number(result->type) || result->type->class == DATA_ADDRESS) && !result->rank &&
                !has_holder(result))) {
        function->result = type_unqualified(stored_type(t, result));
    } else {
        signature->result = parameter_new(t, result, dummy_passing(result));
        signature->result->is_result = true;
        list_add(function->parameters, signature->result);
    }
}

/* It is in `cache` before its parameters are, since a dummy procedure may have this same interface. */
static Signature *signature_new(Translator *t, const Symbol *procedure, bool is_exact, Map *cache)
{
    Function *function = NEW(Function, .name = procedure->name, .result = &type_void,
                             .parameters = list_new(), .span = procedure->span,
                             .interface = arena_copy(&procedure->interface, sizeof procedure->interface));
    Signature *signature =
        NEW(Signature, procedure, function, NEW_ARRAY(Passing, list_length(procedure->dummies)), list_new(),
            .is_exact = is_exact);
    map_put(cache, procedure, signature);
    bool has_known_callers = is_exact && !procedure->is_addressed && !procedure->interface.label;
    FOR_EACH (const Symbol, dummy, procedure->dummies) {
        bool is_copied =
            has_known_callers && can_be_copied(t, dummy) && !dummy->is_written && dummy->intent <= INTENT_IN;
        signature->passings[dummy_index] = is_copied ? PASS_VALUE : dummy_passing(dummy);
        Var *parameter = parameter_new(t, dummy, signature->passings[dummy_index]);
        parameter->is_value = dummy->is_value;
        list_add(function->parameters, parameter);
    }
    const Scope *host = cache == t->globals->signatures ? host_procedure(procedure) : NULL;
    FOR_EACH (const Symbol, variable, host ? procedure->definition->captured : NULL)
        capture_variable(t, signature, variable, survey_of(t, host));
    add_result(t, signature);
    return signature;
}

static void place_function(Translator *t, Signature *signature)
{
    const Symbol *procedure = signature->procedure;
    const Scope *host = host_procedure(procedure);
    Function *function = signature->function;
    function->is_private = procedure->is_private || host;
    list_add(t->globals->program->functions, function);
    if (!has_body(procedure)) {
        function->module = procedure->scope ? procedure->scope->module : NULL;
        function->is_stateless = procedure->interface.is_pure;
        list_add(t->globals->bodiless, signature);
        return;
    }
    const Scope *definition = procedure->definition;
    function->span = procedure->entry ? procedure->entry->span : definition->unit->span;
    function->comment = procedure->entry ? procedure->entry->comment : definition->unit->comment;
    function->file = definition->file->file;
    function->module = definition->module;
    function->host = host ? signature_of(t, host->procedure)->function : NULL;
}

const Signature *signature_of(Translator *t, const Symbol *procedure)
{
    Signature *signature = map_get(t->globals->signatures, procedure);
    if (!signature) {
        bool is_exact = has_body(procedure) && !procedure->definition->fault;
        signature = signature_new(t, procedure, is_exact, t->globals->signatures);
        place_function(t, signature);
    }
    return signature;
}

const Signature *interface_signature(Translator *t, const Symbol *procedure)
{
    if (!map_has(t->globals->interfaces, procedure))
        list_add(t->globals->bodiless, signature_new(t, procedure, false, t->globals->interfaces));
    return map_get(t->globals->interfaces, procedure);
}

const Function *procedure_model(Translator *t, const DataType *type)
{
    const Scope *interface = type && type->class == DATA_PROCEDURE ? type->interface : NULL;
    const Symbol *procedure = interface ? interface->procedure : NULL;
    Function *model = procedure ? interface_signature(t, procedure)->function : NULL;
    /* The output can name a public one, whether it is a module procedure or an abstract interface. */
    const Scope *home = model && !procedure->is_private && !procedure->is_dummy ? interface->host : NULL;
    if (home && !home->procedure && !home->host && home->module && !home->module->parent)
        model->module = home->module;
    return model;
}

const Type *procedure_type(Translator *t, const DataType *type)
{
    const Function *model = procedure_model(t, type);
    if (model) {
        Type *modelled = arena_copy(function_type(model), sizeof *modelled);
        modelled->model = model;
        return type_pointer(modelled);
    }
    const Type *result = type->result && is_number(type->result) ? element_type(t, type->result) : &type_void;
    return type_pointer(type_function(result, list_new(), false));
}

static bool takes(const Function *function, const Type *result, const List *arguments)
{
    if (!type_same(function->result, result) || list_length(function->parameters) != list_length(arguments))
        return false;
    FOR_EACH (const Var, parameter, function->parameters)
        if (!type_same(parameter->type, ((const Expr *)list_at(arguments, parameter_index))->type))
            return false;
    return true;
}

Function *implicit_function(Translator *t, const Symbol *procedure, const Type *result, const List *arguments)
{
    List *known = map_list(t->globals->implicit, procedure);
    FOR_EACH (Function, function, known)
        if (takes(function, result, arguments))
            return function;
    Interface *interface = arena_copy(&procedure->interface, sizeof *interface);
    interface->is_implicit = true;
    Function *function = NEW(Function, .name = procedure->name, .result = result, .parameters = list_new(),
                             .span = procedure->span, .interface = interface);
    FOR_EACH (const Expr, argument, arguments)
        list_add(function->parameters, NEW(Var, arena_format("argument%d", argument_index + 1),
                                           type_pointer(type_unqualified(argument->type->element)),
                                           VAR_PARAMETER, procedure->span));
    note_openmp_routine(function);
    list_add(known, function);
    list_add(t->globals->program->functions, function);
    return function;
}
