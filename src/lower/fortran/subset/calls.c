/* Makes each argument what its dummy needs. */
#include "lower/fortran/subset/restriction.h"

#include "analysis/ruled.h"

const Function *called_model(const Stmt *call)
{
    const Expr *callee = call->value;
    if (callee->kind == EXPR_FUNCTION)
        return callee->function;
    const Function *model = callee->kind == EXPR_VAR     ? callee->var->model
                            : callee->kind == EXPR_FIELD ? callee->field->model
                                                         : NULL;
    return model ? model : model_of_type(callee->type);
}

/* `array(first:)`. */
static Expr *rest_of(Expr *array, Expr *first)
{
    Expr *last = expr_bound(OP_UPPER, expr_copy(array), 0);
    return expr_section(array, list_of(expr_triplet(first, last, expr_integer(&type_int, 1))));
}

/* Sequence association starts at an element of any array but a POINTER or one of assumed shape. */
static Expr *restrict_sequence(Restriction *r, Expr *pointer)
{
    if (is_flat_pointer(pointer))
        return pointer;
    if (expr_is_op(pointer, OP_CONVERT) && pointer->operands[0]->type->rank &&
        type_same(pointer->type->element, pointer->operands[0]->type->element))
        return restrict_described(r, pointer->operands[0], false);
    Expr *place = pointer->kind == EXPR_ADDRESS ? pointer->operands[0] : NULL;
    if (place && place->type->kind == TYPE_ARRAY && place->kind != EXPR_ELEMENT)
        return expr_address(restrict_place(r, place));
    if (!place || place->kind != EXPR_ELEMENT || may_go_below(r, place->operands[0], place->operands[1]))
        return pointer->type->element->is_verbatim ? restrict_scalar(r, pointer)
                                                   : hold_pointer(r, pointer, AS_FLAT);
    const Expr *base = place->operands[0];
    bool is_whole = base->type->kind == TYPE_ARRAY && base->kind != EXPR_ELEMENT &&
                    expr_is_number(place->operands[1], 0) &&
                    !(base->kind == EXPR_FIELD && base->field->owner->is_union);
    if (is_whole)
        return expr_address(restrict_place(r, place->operands[0]));
    Block *before = list_new();
    Block *outer = emit_into(r, before);
    Expr *element = restrict_place(r, expr_copy(place));
    emit_into(r, outer);
    const Expr *outermost = element;
    while (outermost->operands[0]->kind == EXPR_ELEMENT && outermost->operands[0]->type->kind == TYPE_ARRAY)
        outermost = outermost->operands[0];
    Expr *array = outermost->operands[0];
    const Expr *subscripts = outermost->operands[1];
    bool is_pointer = type_is_pointer(array->type) && !(is_dummy(array) && is_flat_pointer(array)) &&
                      !type_is_owner(declared_type(array));
    bool is_run = outermost == element && subscripts->count == 1 && element->type->kind != TYPE_ARRAY;
    if (!expr_is_tuple(subscripts) || (is_pointer && !is_run))
        return hold_pointer(r, pointer, AS_FLAT);
    list_add_all(outer, before);
    return is_pointer ? rest_of(array, subscripts->operands[0]) : expr_address(element);
}

/* A generic name picks its procedure by the rank of each argument. */
static Expr *restrict_ranked(Restriction *r, Expr *pointer, int rank)
{
    List *extents = list_new();
    for (int i = 0; i < rank; i++)
        list_add(extents, expr_integer(&type_int, i < rank - 1 ? 1 : G_MAXINT32));
    Expr *whole = pointer->kind == EXPR_ADDRESS && pointer->operands[0]->kind == EXPR_ELEMENT &&
                          expr_is_number(pointer->operands[0]->operands[1], 0)
                      ? pointer->operands[0]->operands[0]
                      : pointer;
    bool is_flat = whole->type->kind == TYPE_ARRAY || is_flat_pointer(whole);
    if (is_flat && layout_of_array(whole).rank == rank)
        return restrict_sequence(r, pointer);
    return hold_pointer(r, expr_view(pointer, extents), AS_DESCRIBED);
}

/* With no interface, an element serves for a scalar and an array alike. */
static PointerForm implicit_form(const Expr *argument)
{
    const Expr *place = argument->kind == EXPR_ADDRESS ? argument->operands[0] : NULL;
    if (place && place->kind == EXPR_ELEMENT)
        return place->operands[0]->type->kind == TYPE_ARRAY || place->operands[0]->type->is_contiguous ||
                       is_flat_pointer(place->operands[0])
                   ? AS_FLAT
                   : AS_SCALAR;
    if (place || argument->kind == EXPR_STRING || place_form(argument) == AS_SCALAR)
        return AS_SCALAR;
    return stored_form(argument->type) == AS_ADDRESS ? AS_FLAT : stored_form(argument->type);
}

static bool takes_route(const Function *callee)
{
    return callee->is_private && callee->interface && callee->interface->route != ROUTE_NAME &&
           !callee->origin;
}

static Expr *restrict_pointer_argument(Restriction *r, const Function *callee, Expr *argument,
                                       const Var *parameter, PointerForm form)
{
    if (form == AS_ADDRESS)
        return restrict_address(r, argument);
    if (form == AS_PROCEDURE)
        argument = expr_uncast(argument);
    bool is_absent = is_null(argument) && parameter->is_optional;
    if (is_absent || argument->kind == EXPR_FUNCTION)
        return is_absent ? expr_zero(parameter->type) : argument;
    bool may_be_absent = parameter->is_optional && form == AS_SCALAR && is_flat_pointer(argument) &&
                         argument->var->is_optional;
    /* gfortran 12 fails on an element of a polymorphic array, if the dummy is optional. */
    bool is_of_class_array = parameter->is_optional && expr_is_op(argument, OP_SECTION) &&
                             argument->type->is_polymorphic && !argument->type->rank;
    if (is_null(argument) || expr_is_op(argument, OP_SELECT) || may_be_absent || is_of_class_array)
        return hold_pointer(r, argument, form);
    switch (form) {
    case AS_PROCEDURE:
        return restrict_place(r, argument);
    case AS_DESCRIBED:
        return restrict_described(r, argument, false);
    case AS_FLAT:
        return takes_route(callee) && parameter->type->bounds
                   ? restrict_ranked(r, argument, parameter->type->bounds->rank)
                   : restrict_sequence(r, argument);
    default:
        return restrict_scalar(r, argument);
    }
}

/* `p ? p : null` is `p`, to an optional dummy. */
static Expr *without_presence_test(Expr *argument)
{
    if (!expr_is_op(argument, OP_SELECT) || !is_null(argument->operands[2]))
        return argument;
    const Expr *tested = argument->operands[0];
    tested = expr_is_op(tested, OP_NE) && is_null(tested->operands[1]) ? tested->operands[0] : tested;
    const Expr *root = nullable_root(argument->operands[1]);
    return root && expr_equal(root, tested) ? argument->operands[1] : argument;
}

static bool mentions_hole(const Verbatim *verbatim, const char *format, int position)
{
    char hole[24];
    g_snprintf(hole, sizeof hole, "{%s%d}", format, position);
    return g_strstr_len(verbatim->text, -1, hole) != NULL;
}

static Expr *restrict_hole(Restriction *r, const Verbatim *verbatim, Expr *argument, int position)
{
    if (!mentions_hole(verbatim, "", position) && !mentions_hole(verbatim, "&", position))
        return expr_zero(&type_int);
    if (!type_is_pointer(argument->type))
        return restrict_value(r, argument);
    if (!type_is_data_pointer(argument->type))
        return expr_is_place(argument) ? restrict_place(r, argument) : expr_uncast(argument);
    if (!type_is_described(argument->type))
        return restrict_scalar(r, argument);
    bool is_subscripted = g_strstr_len(verbatim->text, -1, arena_format("{%d}(", position)) != NULL;
    if (is_subscripted && !expr_is_place(argument))
        return hold_pointer(r, argument, AS_DESCRIBED);
    return restrict_described(r, argument, is_subscripted);
}

static Expr *restrict_allocation_argument(Restriction *r, AllocationKind kind, Expr *argument)
{
    if (!type_is_pointer(argument->type))
        return argument->kind == EXPR_SIZEOF ? argument : restrict_subscript(r, argument);
    if (kind != ALLOCATION_DELETE)
        return restrict_scalar(r, argument);
    PointerForm form = type_is_described(argument->type) ? AS_DESCRIBED : AS_SCALAR;
    bool is_pointer = place_form(argument) == form && !is_dummy(argument) && !type_is_const(argument->type);
    return is_pointer ? restrict_place(r, argument) : hold_pointer(r, argument, form);
}

static Expr *restrict_argument(Restriction *r, const Stmt *call, const Function *callee, bool is_implicit,
                               int position)
{
    Expr *argument = list_at(call->arguments, position);
    const Var *parameter = list_at(callee->parameters, position);
    if (callee->verbatim)
        return restrict_hole(r, callee->verbatim, argument, position);
    if (function_allocation(callee).kind)
        return restrict_allocation_argument(r, function_allocation(callee).kind, argument);
    if (!type_is_pointer(argument->type))
        return restrict_value(r, argument);
    if (!parameter || is_c_routine(callee))
        return restrict_address(r, argument);
    argument = parameter->is_optional ? without_presence_test(argument) : argument;
    /* A compiler compares the calls in a file, so a scalar must not go as the start of a section. */
    if (is_implicit &&
        (ruled_rank(callee, position) == 0 || (stmt_callee(call) && parameter->type->is_single)))
        return restrict_pointer_argument(r, callee, argument, parameter, AS_SCALAR);
    return restrict_pointer_argument(r, callee, argument, parameter,
                                     is_implicit ? implicit_form(argument) : variable_form(parameter));
}

/* An absent argument is left out, and those after it go by keyword, which only a source's names can serve as.
 */
static void pass_null_pointers(Restriction *r, const Stmt *call, const Function *callee)
{
    bool is_followed = false;
    bool has_keywords = !callee->origin && !is_from_c(callee) && stmt_callee(call);
    FOR_EACH_REVERSED (Expr, argument, has_keywords ? NULL : call->arguments) {
        bool is_absent = is_null(argument) && !is_c_pointer(argument->type);
        /* gfortran's run-time checks reject a null pointer to a procedure, so that case goes by keyword. */
        if (is_absent && is_followed && type_is_data_pointer(argument->type))
            call->arguments->pdata[argument_index] =
                hold_pointer(r, argument, variable_form(list_at(callee->parameters, argument_index)));
        is_followed |= !is_absent;
    }
}

/* Emits the call, with a target that can take its result as it comes. */
static void emit_restricted_call(Restriction *r, Stmt *call, const Function *callee)
{
    Expr *target = call->target;
    const Type *result = callee->result;
    bool gives_holder = is_holder(result) && !is_c_routine(callee) && !function_allocation(callee).kind;
    bool is_direct =
        target ? !gives_holder || place_form(target) == stored_form(result) : result->kind == TYPE_VOID;
    if (is_direct && target) {
        call->target = restrict_place(r, target);
    } else if (!is_direct) {
        call->target = expr_var(new_local(r, target ? "result" : "unused", result));
        call->target->var->is_optional = type_is_pointer(result);
    }
    list_add(r->at.block, call);
    if (!is_direct && target)
        restrict_assignment(r, target, expr_copy(call->target));
}

void restrict_call(Restriction *r, Stmt *call)
{
    bool is_implicit = call->value != expr_uncast(call->value) && !is_from_c(r->function);
    const Function *callee = called_model(call);
    is_implicit |= callee->interface && callee->interface->is_implicit;
    const Var *result = callee->interface && !callee->module ? result_parameter(callee) : NULL;
    if (result && result->type->bounds && !result->shape)
        refuse_in_fortran(r, arena_format("the shape of the result of '%s' again", callee->name),
                          "put that function in a module, or give the shape as an argument");
    const Type *returned = result ? ((const Expr *)list_last(call->arguments))->type->element : NULL;
    if (returned && returned->is_verbatim && strstr(returned->spelling, "len=:") &&
        is_typed_by_caller(callee))
        refuse_in_fortran(r, arena_format("the computed length of the result of '%s' again", callee->name),
                          "declare that function with a constant length");
    if (callee->is_variadic)
        refuse_in_fortran(
            r, arena_format("a call of '%s', which takes a variable number of arguments", callee->name),
            "call it from a C routine that takes a fixed number, or write C");
    for (int i = 0; i < list_length(call->arguments); i++)
        call->arguments->pdata[i] = restrict_argument(r, call, callee, is_implicit, i);
    if (!callee->verbatim && !function_allocation(callee).kind)
        pass_null_pointers(r, call, callee);
    Expr *pointer = expr_uncast(call->value);
    /* A call through a component might pass its object once more. */
    bool may_pass_object = pointer->kind == EXPR_FIELD && pointer->field->model;
    if (pointer->kind != EXPR_FUNCTION)
        call->value = expr_is_place(pointer) && !may_pass_object && !type_is_data_pointer(pointer->type)
                          ? restrict_place(r, pointer)
                          : hold_pointer(r, call->value, AS_PROCEDURE);
    else
        call->value = pointer;
    emit_restricted_call(r, call, callee);
}
