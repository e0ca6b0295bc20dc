#include "lower/interfaces.h"

static Expr *element_count(const List *shape)
{
    Expr *count = NULL;
    FOR_EACH (Expr, extent, shape)
        count = count ? expr_binary(OP_MUL, expr_copy(extent), count) : expr_copy(extent);
    return count;
}

/* Replaces a pointer parameter with a local that it leads to. */
static void make_local(Function *head, Builder *at, Var *parameter, const List *shape)
{
    const Type *target = parameter->type->element;
    const Type *type = type_qualified(type_unqualified(target), target->qualifiers & QUALIFIER_OWNER);
    Expr *count = element_count(shape);
    if (count)
        type = type_bounded(type_array(type, count->kind == EXPR_INTEGER ? count->integer : LENGTH_UNKNOWN),
                            parameter->type->bounds);
    Var *local =
        NEW(Var, parameter->name, type, VAR_LOCAL, parameter->span, .is_linear = parameter->is_linear,
            .starts_zero = parameter->is_linear && !type_is_scalar(type));
    emit_declare(at, local)->value = count && count->kind != EXPR_INTEGER ? count : NULL;
    if (type_is_scalar(type) && (parameter->is_linear || type_is_owner(type)))
        emit_assign(at, expr_var(local), expr_zero(type));
    Map *replacements = map_new();
    map_put(replacements, parameter,
            expr_address(count ? expr_element(expr_var(local), expr_zero(&type_int)) : expr_var(local)));
    block_substitute(head->body, replacements);
    list_remove(head->parameters, parameter);
}

/* A tangent returns the derivative of a result. A reverse routine takes that as its last argument, and has no
 * result of its own unless it delivers values. */
static void settle_result(const Signature *signature, Shadows *shadows, Builder *at, const Port *port)
{
    Function *head = signature->head;
    Var *result = port->var;
    if (signature->mode == MODE_TANGENT) {
        result->is_result = !port->has_derivative;
        if (port->has_derivative) {
            shadow_variable(shadows, result)->is_result = true;
            shadow_variable(shadows, result)->name = shadow_name(shadows, port->name);
            result->name = port->name;
        }
    } else if (signature->returns_value) {
        list_remove(head->parameters, result);
        list_add(head->parameters, result);
    } else {
        make_local(head, at, result, result->shape);
    }
}

/* Each `*` stays after the dummy that it followed, and after that one's derivative. */
static List *moved_alternate_returns(const Signature *signature)
{
    const List *old = signature->head->interface->alternate_returns;
    List *moved = old && signature->head->result->kind != TYPE_VOID ? list_new() : NULL;
    FOR_EACH (void, marker, moved ? old : NULL) {
        int position = GPOINTER_TO_INT(marker);
        for (int i = 0; i < GPOINTER_TO_INT(marker) - 1 - marker_index; i++) {
            const Port *port = list_at(signature->ports, i);
            position += port->has_derivative && !port->is_local;
        }
        list_add(moved, GINT_TO_POINTER(position));
    }
    return moved;
}

static void settle_head(const Signature *signature, Shadows *shadows)
{
    Function *head = signature->head;
    Builder at = {list_new(), head->span};
    FOR_EACH (Port, port, signature->ports) {
        if (port->is_local)
            make_local(head, &at, shadow_variable(shadows, port->var), port->var->shape);
        if (port->var && port->var->is_result)
            settle_result(signature, shadows, &at, port);
        if (port->var && port->var->intent == INTENT_OUT && signature->mode == MODE_REVERSE)
            port->var->intent = INTENT_UNSTATED;
    }
    list_add_all(at.block, head->body);
    head->body = at.block;
    const Interface *old = head->interface;
    head->interface = NEW(Interface, .label = old->label, .is_recursive = old->is_recursive,
                          .alternate_returns = moved_alternate_returns(signature), .passed = -1);
}

/* It is a subroutine with the head's arguments. */
static void settle_backward(const Signature *signature)
{
    Function *backward = signature->backward;
    Builder at = {list_new(), backward->span};
    FOR_EACH (Var, parameter, list_copy(backward->parameters)) {
        parameter->intent = parameter->intent == INTENT_OUT ? INTENT_UNSTATED : parameter->intent;
        if (parameter->is_result)
            make_local(backward, &at, parameter, NULL);
    }
    list_add_all(at.block, backward->body);
    backward->body = at.block;
    backward->interface = NEW(Interface, .label = signature->head->interface->label, .passed = -1);
}

void settle_interfaces(const Signature *signature, Shadows *shadows, const List *functions)
{
    FOR_EACH (Function, function, functions) {
        if (!signature->is_wrapped && (function == signature->head || function == signature->backward))
            continue;
        function->interface = NULL;
        function->is_private |= signature->is_wrapped;
        FOR_EACH (Var, parameter, function->parameters) {
            parameter->intent = INTENT_UNSTATED;
            parameter->is_value = parameter->is_result = false;
        }
    }
    if (signature->head->interface)
        settle_head(signature, shadows);
    if (signature->head->interface && signature->backward)
        settle_backward(signature);
}
