/* TYPE(C_PTR) and what works on it. In adjoin's own output it is a pointer like any other, so that the output
 * can be differentiated again. Elsewhere an address is followed only if it never leaves one call. */
#include "front/fortran/translate/text.h"
#include "front/fortran/translate/values/values.h"

static bool is_call_of(const Node *node, const char *name)
{
    return node_is_intrinsic(node, name) || (node->kind == NODE_FOREIGN && node->a && node->items &&
                                             node->a->symbol && strcmp(node->a->symbol->name, name) == 0);
}

static const Node *without_keyword(const Node *call, int index, const char *keyword)
{
    FOR_EACH (Node, item, call->items)
        if (item->kind == NODE_KEYWORD && strcmp(item->text, keyword) == 0)
            return item->a;
    const Node *item = argument_at(call, index);
    return item && item->kind != NODE_KEYWORD ? item : NULL;
}

/* NULL if its elements do not follow each other. */
static Expr *start_of(Translator *t, const Node *target)
{
    /* Only messages for the runtime are strings, each with a null at its end. */
    const Initial *message =
        target->kind == NODE_SUBSTRING && target->a->symbol ? list_at(target->a->symbol->initial, 0) : NULL;
    const Node *text = message ? message->value : NULL;
    while (text && text->kind == NODE_BINARY)
        text = text->a;
    if (target->kind == NODE_SUBSTRING)
        return text && text->kind == NODE_STRING ? expr_string(text->text) : NULL;
    return target->rank ? first_element_address(translate_array(t, target)) : translate_reference(t, target);
}

static bool is_address(const Node *node)
{
    return node && node->type && node->type->class == DATA_ADDRESS;
}

Array *translate_address(Translator *t, const Node *node)
{
    if (node->kind == NODE_CALL && is_address(node) && node->symbol &&
        g_str_has_prefix(node->symbol->name, "adjoin_reference"))
        return scalar_array(node->type,
                            expr_convert(element_type(t, node->type),
                                         expr_address(translate_holder(t, list_at(node->items, 0)))));
    const Node *operand = node->kind == NODE_INTRINSIC ? argument_at(node, 0) : NULL;
    bool is_transfer = node_is_intrinsic(node, "transfer") && (is_address(node) || is_address(operand));
    if (!is_transfer && !(node->kind == NODE_INTRINSIC && g_str_has_prefix(node->text, "c_")))
        return NULL;
    const Type *type = element_type(t, node->type);
    Expr *value = !operand                           ? expr_zero(type)
                  : node_is_intrinsic(node, "c_loc") ? start_of(t, operand)
                                                     : translate_scalar(t, operand);
    if (!value || !type_is_scalar(value->type)) {
        refuse(t, node->span, "differentiate the original with -hessian", "this address cannot be followed");
        value = expr_zero(type);
    }
    if (node_is_intrinsic(node, "c_associated"))
        value = expr_binary(OP_NE, value, expr_zero(value->type));
    return scalar_array(node->type, expr_convert(type, value));
}

static Expr *given_address(Translator *t, const Node *address, const Node *pointer)
{
    const Type *element = element_type(t, pointer->type);
    if (is_address(address))
        return expr_convert(pointer->rank ? type_pointer(element) : type_described(element, 0, false),
                            translate_scalar(t, address));
    const Node *target = is_call_of(address, "c_loc") ? without_keyword(address, 0, "x") : NULL;
    bool is_followed = target && (is_number(target->type) || target->type->class == DATA_DERIVED) &&
                       type_same(element_type(t, target->type), element);
    return is_followed ? start_of(t, target) : NULL;
}

bool translate_c_f_pointer(Translator *t, const Node *call)
{
    const Node *address = is_call_of(call, "c_f_pointer") ? without_keyword(call, 0, "cptr") : NULL;
    const Node *pointer = address ? without_keyword(call, 1, "fptr") : NULL;
    const Node *extents = address ? without_keyword(call, 2, "shape") : NULL;
    Expr *bare = pointer && node_is_pointer(pointer) && (!pointer->rank || extents)
                     ? given_address(t, address, pointer)
                     : NULL;
    if (bare)
        emit_assign(&t->at, translate_holder(t, pointer),
                    pointer->rank ? expr_view(bare, vector_values(t, extents, pointer->rank)) : bare);
    return bare != NULL;
}

bool translate_keeping(Translator *t, const Statement *statement)
{
    const Node *pointer = statement->a->kind == NODE_COMPONENT ? statement->a->a : statement->a;
    if (pointer->type->class != DATA_DERIVED || !g_str_equal(pointer->type->derived->name, "adjoin_kept"))
        return false;
    if (pointer != statement->a) {
        Stmt *call = emit(&t->at, STMT_CALL);
        list_add(call->arguments, translate_holder(t, statement->b));
        set_allocation(call, (Allocation){ALLOCATION_DELETE, .is_deferred = true});
    }
    return true;
}
