/* Assumed rank. A procedure with such a dummy is copied for each set of ranks that it is called with, and in
 * a copy the dummy has an ordinary shape and SELECT RANK is decided. The procedure itself stays as it was
 * parsed.
 */
#include "front/fortran/meaning/resolver.h"

static List *copy_units(const List *units);

static List *copy_statements(const List *statements)
{
    List *copies = statements ? list_new() : NULL;
    FOR_EACH (Statement, statement, statements) {
        Statement *copy = arena_copy(statement, sizeof *statement);
        copy->a = copy_node(statement->a);
        copy->b = copy_node(statement->b);
        copy->spec = statement->spec ? arena_copy(statement->spec, sizeof(TypeSpec)) : NULL;
        copy->items = copy_nodes(statement->items);
        copy->values = copy_nodes(statement->values);
        copy->body = copy_statements(statement->body);
        copy->other = copy_statements(statement->other);
        list_add(copies, copy);
    }
    return copies;
}

static ProgramUnit *copy_unit(const ProgramUnit *unit)
{
    ProgramUnit *copy = arena_copy(unit, sizeof *unit);
    copy->body = copy_statements(unit->body);
    copy->units = copy_units(unit->units);
    return copy;
}

static List *copy_units(const List *units)
{
    List *copies = list_new();
    FOR_EACH (ProgramUnit, unit, units)
        list_add(copies, copy_unit(unit));
    return copies;
}

/* The dummy need not be complete. */
static bool has_assumed_rank(const Symbol *dummy)
{
    const Node *last = list_last(dummy->declaration->dimensions);
    return last && last->kind == NODE_STAR;
}

const Symbol *assumed_rank_dummy(const Symbol *procedure)
{
    FOR_EACH (Symbol, dummy, procedure ? procedure->dummies : NULL)
        if (has_assumed_rank(dummy))
            return dummy;
    return NULL;
}

/* Copies would not share these. */
static bool has_saved_state(const Scope *scope)
{
    FOR_EACH (Symbol, symbol, scope->names->declared)
        if (symbol->kind == SYMBOL_VARIABLE &&
            (symbol->declaration->is_saved || symbol->declaration->initial))
            return true;
    FOR_EACH (Statement, statement, scope->names->storage)
        if (statement->kind == STATEMENT_DATA)
            return true;
    FOR_EACH (Scope, child, scope->children)
        if (has_saved_state(child))
            return true;
    return scope->names->saves_all;
}

/* As in "f_rank2_0"; NULL if a rank is not known. */
static const char *copy_name(const Symbol *procedure, const List *arguments)
{
    GString *ranks = text_new();
    FOR_EACH (Symbol, dummy, procedure->dummies) {
        const Node *actual = list_at(arguments, dummy_index);
        if (!has_assumed_rank(dummy))
            continue;
        if (!actual || is_unknown(actual->type) ||
            (actual->kind == NODE_VARIABLE && actual->symbol->shape == SHAPE_ASSUMED_SIZE))
            return NULL;
        g_string_append_printf(ranks, "%s%d", ranks->len ? "_" : "", actual->rank);
    }
    return arena_format("%s_rank%s", procedure->name, ranks->str);
}

static void give_rank(Symbol *dummy, int rank)
{
    List *dimensions = list_new();
    while (list_length(dimensions) < rank)
        list_add(dimensions, NEW(Node, .kind = NODE_RANGE, .span = dummy->span));
    dummy->declaration->dimensions = dimensions;
}

static Symbol *make_copy(const Symbol *procedure, const char *name, const List *arguments)
{
    const Scope *original = procedure->definition;
    Resolver *resolver = original->names->resolver;
    Scope *scope = new_scope(resolver, copy_unit(original->unit), original->file, original->host);
    Symbol *copy = scope->procedure = new_symbol(scope, SYMBOL_PROCEDURE, procedure->name, procedure->span);
    scope->names->is_copy = true;
    collect_unit(scope);
    copy->name = name;
    copy->scope = procedure->scope;
    copy->comment = procedure->comment;
    copy->declaration->bind = NULL;
    if (!scope->host && !map_has(scope->names->own, procedure->name))
        enter_symbol(scope, procedure->name, (Symbol *)procedure);
    FOR_EACH (Symbol, dummy, procedure->dummies)
        if (has_assumed_rank(dummy))
            give_rank(list_at(copy->dummies, dummy_index),
                      ((const Node *)list_at(arguments, dummy_index))->rank);
    list_add(resolver->meaning->procedures, copy);
    FOR_EACH (Scope, child, scope->children)
        list_add(resolver->meaning->procedures, child->procedure);
    list_add(is_internal(scope) ? scope->host->children : resolver->meaning->scopes, scope);
    return copy;
}

void choose_ranks(Scope *scope, Node *call)
{
    Symbol *procedure = call->symbol;
    const Scope *body = procedure && !call->text ? procedure->definition : NULL;
    if (!body || body->is_interface)
        return;
    if (!assumed_rank_dummy(procedure) || body->unit->kind == UNIT_MODULE_PROCEDURE ||
        list_length(body->entries) || has_saved_state(body))
        return;
    const char *name = copy_name(procedure, call->items);
    if (!name)
        return;
    Declaration *declared = procedure->declaration;
    declared->copies = declared->copies ? declared->copies : map_new_by_text();
    if (!map_has(declared->copies, name))
        map_put(declared->copies, name, make_copy(procedure, name, call->items));
    call->symbol = map_get(declared->copies, name);
    complete(scope, call->symbol);
}

void decide_select_rank(Scope *scope, Statement *statement)
{
    const Node *head = statement->a, *name = head->kind == NODE_KEYWORD ? head->a : head;
    Symbol *selector = name->kind == NODE_NAME ? data_named(scope, name->text, name->span) : NULL;
    if (!selector)
        fault(scope, name->span, "name a dummy of assumed rank",
              "this cannot be the selector of SELECT RANK");
    const Statement *chosen = NULL;
    FOR_EACH (Statement, guard, selector ? statement->body : NULL) {
        const Node *rank = resolved_copy(scope, list_at(guard->items, 0));
        if (rank ? rank->kind == NODE_INTEGER && rank->integer == selector->rank : !chosen)
            chosen = guard;
    }
    statement->kind = STATEMENT_BLOCK;
    statement->a = NULL;
    statement->body = chosen ? chosen->body : list_new();
    statement->scope = new_construct(scope);
    if (selector)
        enter_symbol(statement->scope, head->text, selector);
}
