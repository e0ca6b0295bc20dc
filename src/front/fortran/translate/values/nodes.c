/* Questions about resolved expressions that need no translation. */
#include "front/fortran/translate/values/values.h"

bool node_is_given(const Node *node)
{
    return node && node->kind != NODE_ABSENT;
}

bool is_number(const DataType *type)
{
    return type->class == DATA_INTEGER || type->class == DATA_REAL || type->class == DATA_COMPLEX ||
           type->class == DATA_LOGICAL;
}

bool node_is_literal(const Node *node)
{
    return node->kind == NODE_INTEGER || node->kind == NODE_REAL || node->kind == NODE_BOZ ||
           node->kind == NODE_LOGICAL;
}

bool node_is_selection(const Node *node)
{
    return node->kind == NODE_VARIABLE || node->kind == NODE_SUBSCRIPT || node->kind == NODE_COMPONENT ||
           node->kind == NODE_PART || node->kind == NODE_SUBSTRING;
}

const Node *argument_at(const Node *call, int index)
{
    const Node *argument = list_at(call->items, index);
    return node_is_given(argument) ? argument : NULL;
}

bool node_is_intrinsic(const Node *node, const char *name)
{
    return node->kind == NODE_INTRINSIC && strcmp(node->text, name) == 0;
}

static bool nodes_have(const List *nodes, NodeTest *test, const void *context)
{
    FOR_EACH (Node, node, nodes)
        if (node_has(node, test, context))
            return true;
    return false;
}

bool statements_have(const List *statements, NodeTest *test, const void *context)
{
    FOR_EACH (Statement, statement, statements)
        if (node_has(statement->a, test, context) || node_has(statement->b, test, context) ||
            nodes_have(statement->items, test, context) || nodes_have(statement->values, test, context) ||
            statements_have(statement->body, test, context) ||
            statements_have(statement->other, test, context))
            return true;
    return false;
}

bool node_is_call(const Node *node, const void *unused)
{
    (void)unused;
    return node->kind == NODE_CALL || node->kind == NODE_FOREIGN;
}

bool node_is_variable(const Node *node, const void *symbol)
{
    return node->kind == NODE_VARIABLE && node->symbol == symbol;
}

bool node_equal(const Node *a, const Node *b)
{
    if (!a || !b)
        return a == b;
    if (a->kind != b->kind)
        return false;
    if (a->kind == NODE_INTEGER)
        return a->integer == b->integer;
    if (a->kind == NODE_REAL || a->kind == NODE_LOGICAL || node_is_call(a, NULL) || a->symbol != b->symbol ||
        g_strcmp0(a->text, b->text) != 0 || (a->kind == NODE_PART && a->integer != b->integer) ||
        list_length(a->items) != list_length(b->items))
        return false;
    FOR_EACH (Node, item, a->items)
        if (!node_equal(item, list_at(b->items, item_index)))
            return false;
    return node_equal(a->a, b->a) && node_equal(a->b, b->b) && node_equal(a->c, b->c);
}

/* The variable, component or function result that the node is all of; NULL if there is none. */
static const Symbol *whole_symbol(const Node *node)
{
    if (node->kind == NODE_VARIABLE || node->kind == NODE_COMPONENT)
        return node->symbol;
    if (node->kind != NODE_CALL)
        return NULL;
    const Scope *interface = node->symbol ? node->symbol->definition : node->a->type->interface;
    const Symbol *procedure = node->symbol && node->symbol->result ? node->symbol
                              : interface                          ? interface->procedure
                                                                   : NULL;
    return procedure ? procedure->result : NULL;
}

bool node_is_allocatable(const Node *node)
{
    return node->kind != NODE_CALL && whole_symbol(node) && whole_symbol(node)->is_allocatable;
}

bool node_is_pointer(const Node *node)
{
    return whole_symbol(node) && whole_symbol(node)->is_pointer;
}

static bool is_elemental_call(const Node *call)
{
    return call->symbol && call->symbol->interface.is_elemental;
}

bool node_is_elemental(const Node *node)
{
    if (node->kind == NODE_CALL)
        return is_elemental_call(node) && node->rank > 0;
    if (needs_text(node))
        return false;
    return node->kind == NODE_UNARY || node->kind == NODE_BINARY || node->kind == NODE_PARENTHESES ||
           node->kind == NODE_COMPLEX || (node->kind == NODE_INTRINSIC && has_elemental_form(node));
}

List *node_operands(const Node *node)
{
    if (node->kind == NODE_CALL || node->kind == NODE_INTRINSIC)
        return node->items;
    List *operands = list_with_room(pool_current(), 2);
    list_add(operands, node->a);
    if (node->b)
        list_add(operands, node->b);
    return operands;
}
