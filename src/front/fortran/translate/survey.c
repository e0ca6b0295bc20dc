/* Looks through a procedure before it is translated: what it may write, and where its jumps go. */
#include "front/fortran/translate/procedures.h"

#include <string.h>

typedef void NodeVisitor(const Node *node, void *context);

static void visit_nodes(const Node *node, NodeVisitor *visit, void *context)
{
    if (!node)
        return;
    visit(node, context);
    visit_nodes(node->a, visit, context);
    visit_nodes(node->b, visit, context);
    visit_nodes(node->c, visit, context);
    visit_nodes(node->d, visit, context);
    FOR_EACH (const Node, item, node->items)
        visit_nodes(item, visit, context);
}

static bool is_executable(const Statement *statement)
{
    return statement->kind >= STATEMENT_ASSIGN;
}

static void visit_operands(const Statement *statement, NodeVisitor *visit, void *context)
{
    visit_nodes(statement->a, visit, context);
    visit_nodes(statement->b, visit, context);
    FOR_EACH (const Node, item, statement->items)
        visit_nodes(item, visit, context);
    FOR_EACH (const Node, value, statement->values)
        visit_nodes(value, visit, context);
}

static bool has_other_names(const Symbol *variable)
{
    return variable->is_pointer || variable->is_target ||
           (variable->area && list_length(variable->area->members) > 1);
}

static void note_write(Writes *writes, const Node *node)
{
    if (node && node->kind == NODE_KEYWORD)
        node = node->a;
    if (!node)
        return;
    FOR_EACH (const Node, item, node->kind == NODE_IMPLIED ? node->items : NULL)
        note_write(writes, item);
    FOR_EACH (const Symbol, member, node->symbol ? node->symbol->members : NULL)
        map_add(writes->variables, member);
    for (; node && node->kind != NODE_VARIABLE; node = node->a) {
        if (node->kind == NODE_CALL || (node->kind == NODE_COMPONENT && node->symbol->is_pointer))
            writes->has_shared_store = true;
        if (node->kind != NODE_FOREIGN && !node_is_designator(node))
            return;
    }
    if (!node)
        return;
    map_add(writes->variables, node->symbol);
    writes->has_shared_store |= has_other_names(node->symbol);
    note_write(writes, node->symbol->selector);
}

/* The dummy that takes each item of a call in turn, where that is known. */
static const Symbol *next_dummy(const Node *call, const Node *item, int *position)
{
    const Symbol *callee = call->a || call->text ? NULL : call->symbol;
    return callee && item->kind != NODE_LABEL ? list_at(callee->dummies, (*position)++) : NULL;
}

static void note_call(Writes *writes, const Node *call)
{
    const Symbol *callee = call->a ? NULL : call->symbol;
    bool is_function = call->type && call->type->class != DATA_NONE;
    if (callee && is_function && callee->interface.is_pure)
        return;
    if (callee && callee->kind == SYMBOL_STATEMENT_FUNCTION)
        return;
    writes->has_calls = true;
    int position = 0;
    FOR_EACH (const Node, item, call->items) {
        const Symbol *dummy = next_dummy(call, item, &position);
        bool is_read = callee && dummy &&
                       (dummy->intent == INTENT_IN || dummy->is_value ||
                        (has_body(callee) && !callee->definition->fault && !dummy->is_written));
        if (!is_read)
            note_write(writes, item);
    }
}

static void note_node_writes(const Node *node, void *context)
{
    Writes *writes = context;
    if (node->kind == NODE_CONTROL)
        note_write(writes, node->d);
    if (node->kind == NODE_CALL)
        note_call(writes, node);
    if (node->kind == NODE_CALL && node->symbol && node->symbol->kind == SYMBOL_STATEMENT_FUNCTION)
        visit_nodes(node->symbol->expression, note_node_writes, writes);
    if (node->kind == NODE_FOREIGN) {
        writes->has_calls = true;
        FOR_EACH (const Node, item, node->items)
            note_write(writes, item);
    }
}

static void note_writes(Writes *writes, const Statement *statement)
{
    if (!is_executable(statement))
        return;
    visit_operands(statement, note_node_writes, writes);
    StatementKind kind = statement->kind;
    if (kind == STATEMENT_ASSIGN || kind == STATEMENT_POINT || kind == STATEMENT_ASSIGN_LABEL)
        note_write(writes, statement->a);
    bool writes_items = kind == STATEMENT_ALLOCATE || kind == STATEMENT_DEALLOCATE ||
                        kind == STATEMENT_NULLIFY ||
                        (kind == STATEMENT_IO && strcmp(statement->name, "write") != 0);
    FOR_EACH (const Node, item, writes_items ? statement->items : NULL)
        note_write(writes, item);
    FOR_EACH (const Node, value, statement->values)
        note_write(writes, value);
    bool calls_intrinsic = kind == STATEMENT_CALL && statement->a->kind != NODE_CALL;
    FOR_EACH (const Node, item, calls_intrinsic ? statement->a->items : NULL)
        note_write(writes, item);
    FOR_EACH (const Statement, inner, statement->body)
        note_writes(writes, inner);
    FOR_EACH (const Statement, inner, statement->other)
        note_writes(writes, inner);
}

Writes statement_writes(const Statement *statement)
{
    Writes writes = {map_on_heap()};
    note_writes(&writes, statement);
    return writes;
}

static bool variable_may_change(const Writes *writes, const Symbol *variable)
{
    if (variable->kind != SYMBOL_VARIABLE)
        return false;
    if (map_has(writes->variables, variable) || variable->is_volatile)
        return true;
    if (variable->selector)
        return may_change(writes, variable->selector);
    if (has_other_names(variable) && writes->has_shared_store)
        return true;
    bool is_captured = variable->is_written && variable->scope && list_length(variable->scope->children);
    return writes->has_calls && (variable->is_static || is_captured || has_other_names(variable));
}

static bool asks_for_fixed_shape(const Node *node)
{
    const Node *array = list_at(node->items, 0);
    return node->kind == NODE_INTRINSIC && array && array->kind == NODE_VARIABLE &&
           !has_holder(array->symbol) &&
           g_strv_contains((const char *[]){"size", "lbound", "ubound", "len", "present", NULL}, node->text);
}

bool may_change(const Writes *writes, const Node *node)
{
    if (!node)
        return false;
    if (node->kind == NODE_VARIABLE)
        return variable_may_change(writes, node->symbol);
    if (node->kind == NODE_CALL || node->kind == NODE_FOREIGN)
        return true;
    if (node->kind == NODE_COMPONENT && node->symbol->is_pointer &&
        (writes->has_calls || writes->has_shared_store))
        return true;
    for (int i = asks_for_fixed_shape(node); i < list_length(node->items); i++)
        if (may_change(writes, list_at(node->items, i)))
            return true;
    return may_change(writes, node->a) || may_change(writes, node->b) || may_change(writes, node->c);
}

/* A scalar dummy that is passed on. */
typedef struct {
    const Symbol *from, *to;
} Handover;

typedef struct {
    Survey *survey;
    List *open; /* the constructs around the statement, outermost first */
    List *handovers;
    List *overrun; /* of Common */
} Walk;

static void find_labels(const Walk *walk, const List *statements)
{
    FOR_EACH (const Statement, statement, statements) {
        if (!is_executable(statement))
            continue;
        if (statement->label)
            map_put(walk->survey->holders, GINT_TO_POINTER(statement->label),
                    list_length(walk->open) ? list_copy(walk->open) : NULL);
        if (statement->kind == STATEMENT_ASSIGN_LABEL)
            list_add_once(walk->survey->assigned, GINT_TO_POINTER(statement->b->integer));
        list_add(walk->open, statement);
        find_labels(walk, statement->body);
        find_labels(walk, statement->other);
        list_truncate(walk->open, list_length(walk->open) - 1);
    }
}

static void note_jump(const Walk *walk, int label)
{
    map_add(walk->survey->targets, GINT_TO_POINTER(label));
    FOR_EACH (const Statement, holder, (List *)map_get(walk->survey->holders, GINT_TO_POINTER(label)))
        if (list_at(walk->open, holder_index) != holder)
            map_add(walk->survey->entered, holder);
}

static void note_overrun(const Walk *walk, Common *common)
{
    if (common)
        list_add_once(walk->overrun, common);
}

static void note_node(const Node *node, void *context)
{
    const Walk *walk = context;
    if (node->kind == NODE_LABEL)
        note_jump(walk, (int)node->integer);
    int position = 0;
    FOR_EACH (const Node, item, node->kind == NODE_CALL ? node->items : NULL) {
        const Symbol *dummy = next_dummy(node, item, &position);
        if (dummy && dummy->type && item->kind == NODE_VARIABLE && item->symbol->is_dummy && !item->rank)
            list_add(walk->handovers, NEW(Handover, item->symbol, dummy));
        if (dummy)
            note_overrun(walk, common_overrun_by_call(node, item, dummy));
    }
    note_overrun(walk, common_overrun_by_subscript(node, walk->open));
}

static void find_jumps(Walk *walk, const List *statements)
{
    FOR_EACH (const Statement, statement, statements) {
        if (!is_executable(statement))
            continue;
        if (statement->kind != STATEMENT_ASSIGN_LABEL)
            visit_operands(statement, note_node, walk);
        if (statement->kind == STATEMENT_ASSIGNED_GOTO && !list_length(statement->items))
            FOR_EACH (void, label, walk->survey->assigned)
                note_jump(walk, GPOINTER_TO_INT(label));
        list_add(walk->open, statement);
        find_jumps(walk, statement->body);
        find_jumps(walk, statement->other);
        list_truncate(walk->open, list_length(walk->open) - 1);
    }
}

static void note_scope_writes(Writes *writes, const Scope *scope)
{
    FOR_EACH (const Statement, statement, scope->fault ? NULL : scope->unit->body)
        note_writes(writes, statement);
}

static Survey *survey_new(void)
{
    return NEW(Survey, {map_new()}, {map_new()}, map_new(), map_new(), map_new(), list_new());
}

static Survey *survey_scope(const Scope *scope, List *handovers, List *overrun)
{
    Walk walk = {survey_new(), list_new(), handovers, overrun};
    note_scope_writes(&walk.survey->all, scope);
    FOR_EACH (const Scope, child, scope->children) {
        note_scope_writes(&walk.survey->all, child);
        note_scope_writes(&walk.survey->internal, child);
    }
    if (!scope->fault) {
        find_labels(&walk, scope->unit->body);
        find_jumps(&walk, scope->unit->body);
    }
    return walk.survey;
}

static void mark_sequenced(Globals *globals, Map *givers, const Symbol *dummy)
{
    if (map_add(globals->sequenced, dummy))
        FOR_EACH (const Symbol, giver, (List *)map_get(givers, dummy))
            mark_sequenced(globals, givers, giver);
}

void survey_procedures(Globals *globals, const List *procedures)
{
    List *handovers = list_new();
    FOR_EACH (const Symbol, procedure, procedures)
        if (has_body(procedure) && !map_has(globals->surveys, procedure->definition))
            map_put(globals->surveys, procedure->definition,
                    survey_scope(procedure->definition, handovers, globals->overrun));
    Map *givers = map_new();
    FOR_EACH (const Handover, handover, handovers)
        list_add(map_list(givers, handover->to), handover->from);
    FOR_EACH (const Handover, handover, handovers) {
        const DataType *from = handover->from->type, *to = handover->to->type;
        if (handover->to->rank || from->class != to->class || from->kind != to->kind)
            mark_sequenced(globals, givers, handover->from);
    }
}

const Survey *survey_of(Translator *t, const Scope *scope)
{
    if (!map_has(t->globals->surveys, scope))
        map_put(t->globals->surveys, scope, survey_new());
    return map_get(t->globals->surveys, scope);
}
