/* WHERE. Each assignment finishes before the next begins, and a mask keeps the values that it had. Where no
 * element depends on another, that is the same as one loop with branches in it, which needs no memory. */
#include "front/fortran/translate/values/values.h"

static void add_statements(List *all, const Statement *statement)
{
    list_add(all, statement);
    FOR_EACH (Statement, inner, statement->body)
        add_statements(all, inner);
    FOR_EACH (Statement, inner, statement->other)
        add_statements(all, inner);
}

List *statements_within(const Statement *statement)
{
    List *all = list_new();
    add_statements(all, statement);
    return all;
}

/* Whether each element of the expression reads `target` only at that same element. */
static bool is_local_to(const Node *expression, const Node *target)
{
    if (!node_is_given(expression))
        return true;
    if (expression->rank && node_equal(expression, target))
        return !subscripts_may_read(target, target);
    if (!expression->rank || !node_is_elemental(expression))
        return !may_read(expression, target);
    const List *operands = node_operands(expression);
    FOR_EACH (Node, operand, operands)
        if (!is_local_to(operand, target))
            return false;
    return expression->kind != NODE_CALL || !callee_may_read(expression, target);
}

static bool is_gathered(const Node *node, const void *unused)
{
    (void)unused;
    FOR_EACH (Node, item, node->kind == NODE_SUBSCRIPT ? node->items : NULL)
        if (item->kind != NODE_RANGE && item->rank)
            return true;
    return false;
}

static bool can_be_fused(const List *statements)
{
    FOR_EACH (Statement, writer, statements) {
        if (writer->kind == STATEMENT_WHERE || writer->kind == STATEMENT_CONTINUE)
            continue;
        if (writer->kind != STATEMENT_ASSIGN || !is_number(writer->a->type) ||
            node_has(writer->a, is_gathered, NULL))
            return false;
        FOR_EACH (Statement, reader, statements)
            if (!is_local_to(reader->a, writer->a) || !is_local_to(reader->b, writer->a))
                return false;
    }
    return true;
}

static void emit_branches(Translator *t, const List *statements, Map *arrays, const Position *position)
{
    FOR_EACH (Statement, statement, statements) {
        if (statement->kind == STATEMENT_CONTINUE)
            continue;
        t->at.span = statement->span;
        Expr *first = element_at(t, map_get(arrays, statement->a), position);
        if (statement->kind == STATEMENT_ASSIGN) {
            emit_store(t, first, element_at(t, map_get(arrays, statement->b), position));
            continue;
        }
        const Stmt *branch = emit_if(&t->at, first);
        Nest side = enter(t, branch->body);
        emit_branches(t, statement->body, arrays, position);
        leave(t, side);
        side = enter(t, branch->other);
        emit_branches(t, statement->other, arrays, position);
        leave(t, side);
    }
}

static void emit_fused(Translator *t, const Statement *where, const List *statements)
{
    Map *arrays = map_new();
    const Array *shape = NULL;
    FOR_EACH (Statement, statement, statements) {
        if (statement->kind == STATEMENT_CONTINUE)
            continue;
        const Array *first = translate_array(t, statement->a);
        map_put(arrays, statement->a, first);
        if (statement->kind == STATEMENT_ASSIGN) {
            map_put(arrays, statement->b, translate_array(t, statement->b));
            shape = shape ? shape : first;
        }
    }
    if (!shape)
        return;
    Position position = {0};
    Nest outer = enter_elements(t, shape, 0, &position);
    emit_branches(t, list_of((void *)where), arrays, &position);
    leave(t, outer);
}

/* One side of a stored mask, which is defined only where the outer one holds. */
typedef struct {
    const Array *outer, *stored;
    bool is_negated;
} Side;

static Expr *side_element(Translator *t, const Array *array, const Position *position)
{
    const Side *side = array->detail;
    Expr *own = element_at(t, side->stored, position);
    return join_conditions(OP_AND, mask_at(t, side->outer, position), side->is_negated ? expr_not(own) : own);
}

static void emit_masked(Translator *t, const Statement *statement, const Array *mask);

static void emit_side(Translator *t, const List *statements, Side side)
{
    const Array *mask = new_array(side.stored->type, side.stored->rank, side_element, &side);
    FOR_EACH (Statement, statement, statements) {
        Nest outer = enter(t, t->at.block);
        t->at.span = statement->span;
        emit_masked(t, statement, mask);
        leave(t, outer);
    }
}

static void emit_masked(Translator *t, const Statement *statement, const Array *mask)
{
    if (statement->kind == STATEMENT_CALL) {
        emit_elemental_call(t, statement->a, mask);
    } else if (statement->kind == STATEMENT_ASSIGN) {
        Array *source = translate_array(t, statement->b);
        emit_assignment(t, stored_section(t, statement->a), source, mask);
    } else if (statement->kind == STATEMENT_WHERE) {
        Array *condition = translate_array(t, statement->a);
        const Array *stored = temporary_like(t, "mask", condition->type, condition);
        emit_assignment(t, stored, condition, mask);
        emit_side(t, statement->body, (Side){mask, stored, false});
        emit_side(t, statement->other, (Side){mask, stored, true});
    }
}

void translate_where(Translator *t, const Statement *statement)
{
    enum { MOST_FUSED = 256 }; /* the test is quadratic */
    const List *statements = statements_within(statement);
    if (list_length(statements) <= MOST_FUSED && can_be_fused(statements))
        emit_fused(t, statement, statements);
    else
        emit_masked(t, statement, NULL);
}
