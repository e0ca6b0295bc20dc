#include "lower/fortran/subset/subset.h"

static bool can_be_declared(const Type *type)
{
    type = type_innermost(type);
    if (type->kind == TYPE_RECORD)
        return type->record->fields && !type->record->is_library;
    return type->kind != TYPE_VOID && (type->kind != TYPE_OPAQUE || type->is_verbatim);
}

PointerForm stored_form(const Type *pointer)
{
    if (!type_is_data_pointer(pointer))
        return AS_PROCEDURE;
    if (type_is_described(pointer))
        return AS_DESCRIBED;
    bool is_single = pointer->is_single || pointer->element->is_verbatim;
    return is_single && can_be_declared(pointer->element) ? AS_SCALAR : AS_ADDRESS;
}

PointerForm variable_form(const Var *pointer)
{
    const Type *type = pointer->type;
    bool is_flat = pointer->kind != VAR_GLOBAL && type->bounds && !type_is_described(type) &&
                   type_is_data_pointer(type) && can_be_declared(type->element);
    return is_flat ? AS_FLAT : stored_form(type);
}

PointerForm place_form(const Expr *pointer)
{
    if (pointer->kind == EXPR_VAR)
        return variable_form(pointer->var);
    return expr_is_place(pointer) ? stored_form(declared_type(pointer)) : AS_ADDRESS;
}

bool is_holder(const Type *type)
{
    return type_is_pointer(type) && stored_form(type) != AS_ADDRESS;
}

const Type *declared_type(const Expr *place)
{
    switch (place->kind) {
    case EXPR_VAR:
        return place->var->type;
    case EXPR_FIELD:
        return place->field->type;
    case EXPR_ELEMENT:
        return declared_type(place->operands[0])->element;
    default:
        return place->type;
    }
}

bool is_dummy(const Expr *expr)
{
    return expr->kind == EXPR_VAR && expr->var->kind == VAR_PARAMETER;
}

bool is_null(const Expr *expr)
{
    return type_is_pointer(expr->type) && expr_uncast(expr)->kind == EXPR_INTEGER;
}

bool is_c_pointer(const Type *type)
{
    return type_is_pointer(type) && type->element->kind == TYPE_VOID && !type_is_described(type);
}

bool is_loosening(const Expr *expr)
{
    const Type *to = expr->type, *from = expr_is_op(expr, OP_CONVERT) ? expr->operands[0]->type : NULL;
    if (!from || !type_is_pointer(from) || is_c_pointer(from) || !type_is_pointer(to) ||
        !to->element->is_verbatim || from->rank != to->rank)
        return false;
    return g_str_equal(to->element->spelling, "class(*)") || (to->rank && from->element->is_verbatim);
}

bool is_downcast(const Expr *expr)
{
    if (!expr_is_op(expr, OP_CONVERT) || is_loosening(expr) || !expr->operands[0]->type->is_polymorphic ||
        !type_is_pointer(expr->type) || expr->type->element->kind == TYPE_VOID)
        return false;
    const Type *from = expr->operands[0]->type->element;
    const Type *to = expr->type->element;
    if (from->kind != TYPE_RECORD)
        return true;
    return to->kind == TYPE_RECORD && to->record != from->record && record_extends(to->record, from->record);
}

static Var *enclosing_variable(const Expr *place)
{
    if (place->kind == EXPR_VAR)
        return place->var;
    const Expr *base = place->operands[0];
    return type_is_pointer(base->type) ? designated_variable(base) : enclosing_variable(base);
}

Var *designated_variable(const Expr *designator)
{
    if (designator->kind == EXPR_ADDRESS)
        return enclosing_variable(designator->operands[0]);
    if (designator->kind == EXPR_OP)
        return designated_variable(designator->operands[0]);
    if (!expr_is_place(designator))
        return NULL;
    if (!type_is_pointer(designator->type) || type_is_owner(declared_type(designator)))
        return enclosing_variable(designator);
    return is_dummy(designator) && variable_form(designator->var) != AS_ADDRESS ? designator->var : NULL;
}

Layout layout_of(const Type *array_or_pointer, const List *shape)
{
    const Bounds *bounds = array_or_pointer->bounds;
    Layout layout = {bounds ? bounds->rank : 1};
    for (int i = 0; i < layout.rank; i++) {
        long extent = bounds                                 ? bounds->dimensions[i].extent
                      : array_or_pointer->kind == TYPE_ARRAY ? array_or_pointer->length
                                                             : LENGTH_UNKNOWN;
        Expr *given = list_length(shape) == layout.rank ? list_at(shape, layout.rank - 1 - i)
                                                        : expr_integer(&type_offset, extent);
        layout.lower[i] = bounds ? bounds->dimensions[i].lower : 1;
        layout.extent[i] = expr_is_number(given, LENGTH_UNKNOWN) ? NULL : given;
    }
    return layout;
}

bool is_c_routine(const Function *function)
{
    return !function->interface && !function->verbatim && !function_allocation(function).kind;
}

bool is_from_c(const Function *function)
{
    const SourceFile *file = function_origin(function)->file;
    return file && file->form == SOURCE_C;
}

bool has_new_signature(const Function *function)
{
    return function->origin && !type_same(function_type(function), function_type(function->origin));
}

Var *result_parameter(const Function *function)
{
    Var *last = list_last(function->parameters);
    return last && last->is_result && function->result->kind == TYPE_VOID ? last : NULL;
}

bool is_typed_by_caller(const Function *function)
{
    const Var *result = function->module ? NULL : result_parameter(function);
    const Type *type = result ? result->type->element : NULL;
    return result && (!needs_interface(function) || (type->is_verbatim && strstr(type->spelling, "len=*")));
}

bool needs_interface(const Function *function)
{
    const Interface *interface = function->interface;
    if (!interface || interface->label || interface->is_elemental || result_parameter(function) ||
        type_is_pointer(function->result))
        return !interface || !interface->is_implicit;
    FOR_EACH (const Var, parameter, interface->is_implicit ? NULL : function->parameters) {
        const Type *type = parameter->type;
        if (parameter->is_value || parameter->is_optional || parameter->is_target || parameter->may_overlap ||
            (type_is_data_pointer(type) && (type_is_described(type) || is_holder(type->element) ||
                                            type->element->qualifiers & QUALIFIER_VOLATILE)))
            return true;
    }
    return false;
}

const Function *model_of_type(const Type *pointer)
{
    if (pointer->element->model)
        return pointer->element->model;
    Function *model =
        NEW(Function, "procedure", pointer->element->element, list_new(), .interface = NEW(Interface, NULL));
    FOR_EACH (const Type, type, pointer->element->parameters) {
        Var *parameter = NEW(Var, "argument", type, VAR_PARAMETER);
        parameter->is_value = !type_is_pointer(type) || variable_form(parameter) == AS_ADDRESS;
        list_add(model->parameters, parameter);
    }
    return model;
}
