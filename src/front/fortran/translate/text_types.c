/* Gives a value from a module without source the type that its place in a statement calls for.
 *
 * Such a value is taken to be a scalar. If it is an array, the compiler rejects the output.
 */
#include "front/fortran/translate/text.h"

typedef struct {
    const DataType *integer, *logical, *string;
} Wanted;

static void expect_type(Node *node, const DataType *type)
{
    if (node && type && node->type && node->type->class == DATA_FOREIGN && !node->type->spelling &&
        node->kind != NODE_ABSENT && node->kind != NODE_RANGE && node->rank == 0)
        node->type = type;
}

static void expect_each(const List *nodes, const DataType *type)
{
    FOR_EACH (Node, node, nodes)
        expect_type(node, type);
}

/* What a procedure writes must be passed where it is, and a value would not be. */
static void type_arguments(const Node *call)
{
    FOR_EACH (Symbol, dummy, call->symbol ? call->symbol->dummies : NULL)
        if (dummy->rank == 0 && dummy->type && dummy->type->class != DATA_PROCEDURE &&
            !dummy->type->is_polymorphic && !dummy->is_pointer && !dummy->is_allocatable &&
            (dummy->intent == INTENT_IN || dummy->is_value ||
             (!dummy->is_written && !dummy->scope->is_interface)))
            expect_type(list_at(call->items, dummy_index), dummy->type);
}

static void type_parts(Node *node, const Wanted *wanted)
{
    if (!node)
        return;
    if (node->kind == NODE_RANGE || node->kind == NODE_CONTROL || node->kind == NODE_SUBSTRING) {
        expect_type(node->kind == NODE_SUBSTRING ? NULL : node->a, wanted->integer);
        expect_type(node->b, wanted->integer);
        expect_type(node->c, wanted->integer);
    } else if (node->kind == NODE_BINARY && g_str_equal(node->text, "//")) {
        expect_type(node, wanted->string);
    } else if (node->kind == NODE_SUBSCRIPT) {
        expect_each(node->items, wanted->integer);
    } else if (node->kind == NODE_CALL) {
        type_arguments(node);
    }
    type_parts(node->a, wanted);
    type_parts(node->kind == NODE_CALL ? NULL : node->b, wanted);
    type_parts(node->c, wanted);
    FOR_EACH (Node, item, node->items)
        type_parts(item, wanted);
}

/* The first type that is known among a selector and its cases. */
static const DataType *selected_type(const Statement *select, const Wanted *wanted)
{
    if (select->a->type->class != DATA_FOREIGN)
        return select->a->type;
    FOR_EACH (Statement, branch, select->body)
        FOR_EACH (Node, item, branch->items)
            if (item->kind != NODE_RANGE && item->type->class != DATA_FOREIGN)
                return item->type->class == DATA_CHARACTER ? NULL : item->type;
    return wanted->integer;
}

static void type_statements(const List *statements, const Wanted *wanted)
{
    FOR_EACH (Statement, statement, statements) {
        if (statement->kind < STATEMENT_ASSIGN)
            continue;
        if (statement->kind == STATEMENT_IF || statement->kind == STATEMENT_DO)
            expect_type(statement->kind == STATEMENT_IF ? statement->a : statement->b, wanted->logical);
        if (statement->kind == STATEMENT_COMPUTED_GOTO)
            expect_type(statement->a, wanted->integer);
        if (statement->kind == STATEMENT_SELECT_CASE) {
            const DataType *type = selected_type(statement, wanted);
            expect_type(statement->a, type);
            FOR_EACH (Statement, branch, statement->body)
                expect_each(branch->items, type);
        }
        type_parts(statement->a, wanted);
        type_parts(statement->b, wanted);
        FOR_EACH (Node, item, statement->items)
            type_parts(item, wanted);
        FOR_EACH (Node, item, statement->values)
            type_parts(item, wanted);
        type_statements(statement->body, wanted);
        type_statements(statement->other, wanted);
    }
}

void type_foreign_values(Translator *t)
{
    int kind = t->meaning->kinds.integer;
    type_statements(t->scope->unit->body,
                    &(Wanted){NEW(DataType, DATA_INTEGER, kind, true),
                              NEW(DataType, DATA_LOGICAL, kind, true),
                              NEW(DataType, DATA_CHARACTER, 1, .length = LENGTH_COMPUTED)});
}
