/* Calls: by name, through a pointer, through a binding, or of a statement function. */
#include "front/fortran/translate/procedures.h"
#include "front/fortran/translate/values/values.h"

#include "ir/runtime.h"

typedef struct {
    const Node *node;
    List *actuals; /* of Actual */
    List *labels;  /* of Node: the alternate returns */
    List *arguments;
    Storage *result;
    Var *target; /* takes what the function returns; may be NULL */
    bool is_element;
    Expr *room; /* where an array result is to go; may be NULL */
} Call;

static bool is_function_call(const Call *call)
{
    return call->node->type && call->node->type->class != DATA_NONE;
}

static const char *callee_name(const Node *call)
{
    const Symbol *named = call->a && node_is_designator(call->a) ? designator_last(call->a) : call->symbol;
    return call->text ? call->text : named ? named->name : "call";
}

/* An internal procedure that is called through a pointer finds its host's variables through globals. */
static void publish_captures(Translator *t, const Signature *signature)
{
    const Function *host = signature->function->host;
    if (list_length(signature->captures) && host->interface->is_recursive)
        refuse(t, t->at.span, "make it a module procedure, and pass it what it needs",
               "'%s' uses variables of its recursive host, and is passed as an argument",
               signature->procedure->name);
    /* Its own globals hold them already. */
    FOR_EACH (const Capture, capture, signature->function == t->function ? NULL : signature->captures) {
        Expr *value = pass_capture(t, capture);
        emit_assign(&t->at, expr_var(capture->var), value);
    }
}

Expr *procedure_address(Translator *t, const Node *procedure)
{
    bool is_procedure =
        procedure->kind == NODE_PROCEDURE || (procedure->type && procedure->type->class == DATA_PROCEDURE);
    if (!is_procedure && !node_is_intrinsic(procedure, "null"))
        refuse(t, procedure->span, "name a procedure whose source or interface is given",
               "this is not known to be a procedure");
    if (!is_procedure || procedure->kind == NODE_INTRINSIC)
        return expr_zero(procedure_type(t, &(DataType){DATA_PROCEDURE}));
    if (procedure->kind == NODE_CALL)
        return expr_copy(translate_call(t, procedure)->place);
    if (procedure->kind == NODE_VARIABLE)
        return expr_copy(storage_of(t, procedure->symbol)->place);
    if (procedure->kind == NODE_COMPONENT)
        return component_storage(t, translate_place(t, procedure->a), procedure->symbol)->place;
    const Symbol *symbol = procedure->symbol;
    if (!symbol->definition) {
        const Type *type = procedure_type(t, procedure->type ? procedure->type : &(DataType){DATA_PROCEDURE});
        Function *known = list_at(map_get(t->globals->implicit, symbol), 0);
        return expr_function(known ? known : implicit_function(t, symbol, type->element->element, NULL));
    }
    const Signature *signature = signature_of(t, symbol);
    publish_captures(t, signature);
    return expr_function(signature->function);
}

static Storage *expand_statement_function(Translator *t, const Call *call)
{
    const Symbol *function = call->node->symbol;
    List *values = list_new(), *outer = list_new();
    FOR_EACH (const Actual, actual, call->actuals) {
        const Symbol *dummy = list_at(function->dummies, actual_index);
        Expr *value = translate_scalar(t, actual->node);
        if (type_is_scalar(value->type))
            value = expr_convert(element_type(t, dummy->type), value);
        list_add(values, expr_is_place(value) ? value : expr_var(emit_let(&t->at, dummy->name, value)));
    }
    FOR_EACH (const Symbol, dummy, function->dummies) {
        list_add(outer, map_get(t->storage, dummy));
        map_put(t->storage, dummy, NEW(Storage, dummy->type, .place = list_at(values, dummy_index)));
    }
    const DataType *type = call->node->type;
    Storage *result = NULL;
    if (type->class == DATA_CHARACTER) {
        result = translate_text(t, function->expression, type);
    } else {
        Expr *value = translate_scalar(t, function->expression);
        result = new_temporary(t, function->name, type, NULL);
        emit_assign(&t->at, expr_copy(result->place), value);
    }
    FOR_EACH (const Symbol, dummy, function->dummies)
        map_put(t->storage, dummy, list_at(outer, dummy_index));
    return result;
}

/* Evaluates the callee's declaration of its result, with the arguments in place of the dummies. */
static List *result_extents(Translator *t, const Call *call, const Signature *signature)
{
    const Symbol *procedure = signature->procedure;
    Storage *shape = stored_in(procedure->result, NULL);
    bool is_computed = declared_length(procedure->result) == LENGTH_UNKNOWN;
    const List *dummies = is_computed ? procedure->dummies : NULL;
    List *outer = list_new();
    FOR_EACH (const Symbol, dummy, dummies) {
        Expr **argument = (Expr **)&call->arguments->pdata[dummy_index];
        Passing passing = signature->passings[dummy_index];
        if (passing == PASS_VALUE && !expr_is_place(*argument) && type_is_integral((*argument)->type))
            *argument = expr_var(emit_let(&t->at, dummy->name, *argument));
        list_add(outer, map_get(t->storage, dummy));
        map_put(t->storage, dummy, passed_in(dummy, passing, expr_copy(*argument)));
    }
    FOR_EACH (const Symbol, symbol, is_computed ? procedure->definition->symbols : NULL)
        if (list_has(dummies, symbol))
            bind_bounds(t, symbol, map_get(t->storage, symbol), NULL);
    bind_bounds(t, procedure->result, shape, NULL);
    FOR_EACH (const Symbol, dummy, dummies)
        map_put(t->storage, dummy, list_at(outer, dummy_index));
    List *extents = list_new();
    for (int i = 0; i < shape->rank; i++)
        list_add(extents, shape->extent[i]);
    return extents;
}

static Var *declare_result(Translator *t, const Call *call, const Type *type)
{
    Var *var = var_new(arena_format("%s_result", callee_name(call->node)), type);
    emit_declare(&t->at, var);
    return var;
}

/* Makes room for a result that a last parameter leads to. */
static void pass_result(Translator *t, Call *call, const Signature *signature)
{
    const Symbol *result = signature->procedure->result;
    const Type *type = signature->result->type;
    check_finalisation(t, result->type);
    if (call->room) {
        call->result = stored_in(result, call->room);
        list_add(call->arguments, expr_convert(type, expr_copy(call->room)));
        return;
    }
    if (has_holder(result)) {
        call->result = stored_in(result, expr_var(declare_result(t, call, type->element)));
        emit_initialisation(t, call->result, true);
        list_add(call->arguments, expr_address(expr_copy(call->result->pointer)));
        return;
    }
    bool is_callers_length = result->type->class == DATA_CHARACTER && result->type->length == LENGTH_ASSUMED;
    call->result = new_temporary(t, arena_format("%s_result", callee_name(call->node)),
                                 is_callers_length ? call->node->type : result->type,
                                 result_extents(t, call, signature));
    Expr *place = expr_copy(call->result->place);
    list_add(
        call->arguments,
        expr_convert(type, expr_address(result->rank ? expr_element(place, expr_zero(&type_int)) : place)));
}

static bool check_match(Translator *t, const Call *call, const Signature *signature)
{
    const Symbol *procedure = signature->procedure;
    const DataType *given = procedure->result ? procedure->result->type : NULL, *wanted = call->node->type;
    const char *fault = NULL;
    if (list_length(call->actuals) != list_length(procedure->dummies))
        fault = "has another number of arguments";
    else if (is_function_call(call) && !given)
        fault = "is a subroutine";
    else if (given && is_function_call(call) &&
             (given->class != wanted->class || given->kind != wanted->kind))
        fault = "has another type";
    else if (list_length(call->labels) && procedure->result)
        fault = "is a function";
    const Span at = signature->function->span;
    bool is_first = !t->function->unreadable;
    if (fault)
        refuse(t, call->node->span, "make the call, and the caller's declarations, agree with the definition",
               "this call does not match '%s' at %s:%d, which %s", procedure->name, at.file, at.line, fault);
    if (fault && is_first)
        ((Diagnostic *)t->function->unreadable)->code = "TC30";
    return !fault;
}

static void pass_arguments(Translator *t, Call *call, const Signature *signature)
{
    FOR_EACH (const Actual, actual, call->actuals)
        list_add(call->arguments, pass_argument(t, signature, actual_index, *actual));
    if (signature->procedure->is_addressed)
        publish_captures(t, signature);
    else
        FOR_EACH (const Capture, capture, signature->captures)
            list_add(call->arguments, pass_capture(t, capture));
    const Symbol *result = signature->procedure->result;
    if (signature->result)
        pass_result(t, call, signature);
    else if (signature->function->result->kind != TYPE_VOID && (result || list_length(call->labels)))
        call->target = declare_result(t, call, signature->function->result);
    if (call->target && result)
        call->result = stored_in(result, expr_var(call->target));
}

static void emit_call_of(Builder *at, const Call *call, Expr *callee, List *arguments)
{
    Stmt *stmt = emit(at, STMT_CALL);
    stmt->value = callee;
    stmt->arguments = arguments;
    stmt->target = call->target ? expr_var(call->target) : NULL;
}

/* The arguments were made for the binding's interface, which passes everything by reference. */
static void call_override(Translator *t, Builder *at, const Call *call, const Symbol *procedure)
{
    Function *function = signature_of(t, procedure)->function;
    List *arguments = list_new();
    FOR_EACH (const Var, parameter, function->parameters) {
        Expr *argument = expr_copy(list_at(call->arguments, parameter_index));
        if (!argument) {
            refuse(t, call->node->span, "give it the interface of the binding that it overrides",
                   "'%s' does not match this call", procedure->name);
            return;
        }
        if (type_is_pointer(argument->type) && !type_is_pointer(parameter->type))
            argument = expr_dereference(argument);
        list_add(arguments,
                 type_is_scalar(parameter->type) ? expr_convert(parameter->type, argument) : argument);
    }
    emit_call_of(at, call, expr_function(function), arguments);
}

/* The procedures that a binding may be, with the test that chooses each. */
typedef struct {
    const char *name;
    const Expr *object;
    List *procedures;
    Map *tests;
} Overrides;

static void find_overrides(Translator *t, const Overrides *overrides, Symbol *derived)
{
    const Binding *binding = find_binding(derived, overrides->name);
    if (binding && binding->procedure && !derived->is_abstract) {
        Expr *earlier = map_get(overrides->tests, binding->procedure);
        Expr *test =
            expr_type_test(OP_IS_TYPE, expr_copy(overrides->object), element_type(t, exact_type(derived)));
        map_put(overrides->tests, binding->procedure, earlier ? expr_binary(OP_OR, earlier, test) : test);
        list_add_once(overrides->procedures, binding->procedure);
    }
    FOR_EACH (Symbol, extension, derived->extensions)
        find_overrides(t, overrides, extension);
}

static void call_binding(Translator *t, Call *call)
{
    const Node *object = call->node->b;
    const Binding *binding = find_binding(object->type->derived, call->node->text);
    const Signature *signature =
        interface_signature(t, binding->procedure ? binding->procedure : binding->interface->procedure);
    if (!check_match(t, call, signature))
        return;
    pass_arguments(t, call, signature);
    Overrides overrides = {binding->name, list_at(call->arguments, binding->passed), list_new(), map_new()};
    if (!overrides.object || !overrides.object->type->is_polymorphic)
        overrides.object =
            object->rank ? translate_target(t, object,
                                            type_described(element_type(t, object->type), object->rank, true))
                         : translate_reference(t, object);
    find_overrides(t, &overrides, object->type->derived);
    Builder branch = t->at;
    FOR_EACH (const Symbol, procedure, overrides.procedures) {
        Stmt *choice = emit_if(&branch, map_get(overrides.tests, procedure));
        Builder chosen = inside(choice);
        call_override(t, &chosen, call, procedure);
        branch.block = choice->other;
    }
    emit_failure(&branch, arena_format("'%s' is called on an object of an unknown type; give adjoin the file "
                                       "that defines that type",
                                       binding->name));
}

static List *alternate_positions(const Node *call)
{
    List *positions = list_new();
    FOR_EACH (const Node, item, call->items)
        if (item->kind == NODE_LABEL)
            list_add(positions, GINT_TO_POINTER(item_index + 1));
    return positions;
}

static void call_without_interface(Translator *t, Call *call)
{
    FOR_EACH (const Actual, actual, call->actuals)
        list_add(call->arguments, pass_implicitly(t, actual->node));
    const Node *node = call->node;
    const Type *result = list_length(call->labels) ? &type_int : element_type(t, node->type);
    if (result->kind != TYPE_VOID && !type_is_scalar(result)) {
        call->result = new_temporary(t, arena_format("%s_result", callee_name(node)), node->type, NULL);
        list_add(call->arguments, expr_address(expr_copy(call->result->place)));
        result = &type_void;
    } else if (result->kind != TYPE_VOID) {
        call->target = declare_result(t, call, result);
        call->result =
            is_function_call(call) ? NEW(Storage, node->type, .place = expr_var(call->target)) : NULL;
    }
    if (!node->a) {
        Function *function = implicit_function(t, node->symbol, result, call->arguments);
        if (call->result && !call->target)
            ((Var *)list_last(function->parameters))->is_result = true;
        if (list_length(call->labels))
            ((Interface *)function->interface)->alternate_returns = alternate_positions(node);
        emit_call_of(&t->at, call, expr_function(function), call->arguments);
        return;
    }
    List *parameters = list_new();
    FOR_EACH (const Expr, argument, call->arguments)
        list_add(parameters, type_pointer(type_unqualified(argument->type->element)));
    const Type *type = type_pointer(type_function(result, parameters, false));
    emit_call_of(&t->at, call, expr_convert(type, procedure_address(t, node->a)), call->arguments);
}

static const Signature *callee_signature(Translator *t, const Node *call)
{
    if (!call->a)
        return call->symbol && call->symbol->definition ? signature_of(t, call->symbol) : NULL;
    const Scope *interface = call->a->type ? call->a->type->interface : NULL;
    return interface && interface->procedure ? interface_signature(t, interface->procedure) : NULL;
}

/* Only a variable has a model, which says how to write the call. */
static Expr *called_pointer(Translator *t, const Node *call, const Function *model)
{
    Expr *pointer = expr_convert(type_pointer(function_type(model)), procedure_address(t, call->a));
    if (pointer->kind == EXPR_VAR)
        return pointer;
    Var *held = emit_let(&t->at, callee_name(call), pointer);
    held->model = model;
    return expr_var(held);
}

static void call_procedure(Translator *t, Call *call)
{
    const Signature *signature = callee_signature(t, call->node);
    if (!signature) {
        call_without_interface(t, call);
    } else if (check_match(t, call, signature)) {
        Expr *callee = expr_function(signature->function);
        if (call->node->a)
            callee = called_pointer(t, call->node, signature->function);
        pass_arguments(t, call, signature);
        emit_call_of(&t->at, call, callee, call->arguments);
    }
}

/* Stands for the result of a call that has been refused. */
static Storage *missing_result(Translator *t, const Call *call)
{
    List *extents = list_new();
    for (int i = 0; i < call->node->rank && !call->is_element; i++)
        list_add(extents, expr_integer(&type_int, 1));
    return new_temporary(t, "result", call->node->type, extents);
}

static Storage *translate_any_call(Translator *t, const Node *node, Expr *const *elements, Expr *room)
{
    Call call = {node, list_new(), list_new(), list_new(), .is_element = elements != NULL, .room = room};
    FOR_EACH (const Node, item, node->items) {
        if (item->kind == NODE_LABEL)
            list_add(call.labels, item);
        else
            list_add(call.actuals, NEW(Actual, item, elements ? elements[item_index] : NULL));
    }
    if (!node->a && node->symbol && node->symbol->kind == SYMBOL_STATEMENT_FUNCTION)
        return expand_statement_function(t, &call);

    Block *outer = open_cleanup(t);
    if (node->text && node->b && node->b->type->is_polymorphic)
        call_binding(t, &call);
    else
        call_procedure(t, &call);
    close_cleanup(t, outer);
    FOR_EACH (const Node, label, call.target ? call.labels : NULL)
        emit_goto_if(t, expr_binary(OP_EQ, expr_var(call.target), expr_integer(&type_int, label_index + 1)),
                     (int)label->integer);
    if (call.result && !call.target)
        release_later(t, call.result, call.result->pointer != NULL);
    return call.result || !is_function_call(&call) ? call.result : missing_result(t, &call);
}

Storage *translate_element_call(Translator *t, const Node *call, Expr *const *elements)
{
    return translate_any_call(t, call, elements, NULL);
}

Storage *translate_call(Translator *t, const Node *call)
{
    check_string_dummies(t, call->symbol);
    const Symbol *result = call->symbol ? call->symbol->result : NULL;
    if (result && result->type->class == DATA_CHARACTER && result->type->length == LENGTH_ASSUMED &&
        call->type->length == LENGTH_COMPUTED)
        refuse(t, call->span, "declare the function with a constant length",
               "'%s' is a CHARACTER*(*) function, and is declared here with a computed length",
               call->symbol->name);
    return translate_any_call(t, call, NULL, NULL);
}

void translate_call_into(Translator *t, const Node *call, Expr *room)
{
    translate_any_call(t, call, NULL, room);
}
