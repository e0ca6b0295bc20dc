/* Finds how each variable is used in the whole program: whether it may be written, and who shares it. */
#include "front/fortran/meaning/resolver.h"

typedef struct {
    Scope *unit;
    List *written; /* of Symbol: those whose `sources` are yet to be marked */
    Map *seen;     /* the statement functions and captured variables of this unit */
} Walk;

static void walk_node(Walk *walk, const Node *node);

static void mark_written(Walk *walk, Symbol *variable)
{
    if (!variable || variable->is_written || variable->kind == SYMBOL_CONSTANT)
        return;
    variable->is_written = true;
    list_add(walk->written, variable);
}

/* Notes that writing `alias` writes `variable`. */
static void add_source(Symbol *alias, Symbol *variable)
{
    if (!variable)
        return;
    if (!alias->declaration->sources)
        alias->declaration->sources = list_new();
    list_add(alias->declaration->sources, variable);
}

static void write_node(Walk *walk, const Node *node)
{
    if (!node)
        return;
    if (node->kind == NODE_IMPLIED) {
        FOR_EACH (Node, item, node->items)
            write_node(walk, item);
        return;
    }
    while (node->kind == NODE_KEYWORD || (node->kind == NODE_FOREIGN && node->a))
        node = node->a;
    mark_written(walk, designator_base(node));
}

static void share_allocatable(const Node *node)
{
    node = node->kind == NODE_KEYWORD ? node->a : node;
    if (node->kind == NODE_VARIABLE && node->symbol->is_allocatable)
        node->symbol->is_shared_allocatable = true;
}

static void walk_declaration(Walk *walk, const Symbol *variable)
{
    for (int i = 0; variable->dimensions && i < variable->rank; i++) {
        walk_node(walk, variable->dimensions[i].lower);
        walk_node(walk, variable->dimensions[i].upper);
    }
    walk_node(walk, variable->type->length_node);
}

static void use_variable(Walk *walk, Symbol *variable)
{
    variable->is_used = true;
    if (variable->kind == SYMBOL_NAMELIST)
        FOR_EACH (Symbol, member, variable->members)
            use_variable(walk, member);
    if (variable->kind != SYMBOL_VARIABLE || variable->scope != walk->unit->host || !is_internal(walk->unit))
        return;
    variable->is_shared_allocatable |= variable->is_allocatable;
    if (!variable->is_static && map_add(walk->seen, variable)) {
        walk_declaration(walk, variable);
        list_add(walk->unit->captured, variable);
    }
}

/* ---- Calls ---- */

static void mention_procedure(Walk *walk, Symbol *procedure)
{
    procedure->is_used = true;
    if (procedure->kind == SYMBOL_STATEMENT_FUNCTION) {
        if (map_add(walk->seen, procedure))
            walk_node(walk, procedure->expression);
    } else if (procedure->definition && is_internal(procedure->definition) && is_internal(walk->unit)) {
        Names *names = walk->unit->names;
        names->internal_callees = names->internal_callees ? names->internal_callees : list_new();
        list_add_once(names->internal_callees, procedure->definition);
    }
}

static bool leads_elsewhere(const Symbol *dummy)
{
    return dummy->is_pointer || dummy->type->class == DATA_DERIVED;
}

static void pass_argument(Walk *walk, const Node *actual, Symbol *dummy, bool has_body)
{
    if (dummy && dummy->is_allocatable)
        share_allocatable(actual);
    if (dummy && (dummy->is_value || (dummy->intent == INTENT_IN && !leads_elsewhere(dummy))))
        return;
    if (dummy && has_body)
        add_source(dummy, designator_base(actual));
    else if (!dummy || dummy->intent != INTENT_IN || dummy->is_pointer)
        write_node(walk, actual);
}

static void walk_call(Walk *walk, const Node *call)
{
    Symbol *callee = call->symbol;
    if (callee)
        mention_procedure(walk, callee);
    else if (call->a->type->interface)
        callee = call->a->type->interface->procedure;
    const Scope *body = call->symbol && !call->text ? callee->definition : NULL;
    int position = 0;
    FOR_EACH (Node, actual, call->items)
        if (actual->kind != NODE_LABEL)
            pass_argument(walk, actual, callee ? list_at(callee->dummies, position++) : NULL,
                          body && !body->is_interface);
}

static void walk_node(Walk *walk, const Node *node)
{
    if (!node)
        return;
    switch (node->kind) {
    case NODE_VARIABLE:
        use_variable(walk, node->symbol);
        return;
    case NODE_PROCEDURE:
        node->symbol->is_addressed = true;
        mention_procedure(walk, node->symbol);
        return;
    case NODE_CONTROL:
        write_node(walk, node->d);
        walk_node(walk, node->d);
        break;
    case NODE_CALL:
        walk_call(walk, node);
        break;
    case NODE_INTRINSIC:
    case NODE_FOREIGN:
        FOR_EACH (Node, item, node->items) {
            if (node->kind == NODE_FOREIGN || intrinsic_writes(node->text, item_index)) {
                write_node(walk, item);
                if (node->kind == NODE_FOREIGN || is(node->text, "move_alloc"))
                    share_allocatable(item);
            }
        }
        break;
    default:
        break;
    }
    walk_node(walk, node->a);
    walk_node(walk, node->kind == NODE_CALL && list_has(node->items, node->b) ? NULL : node->b);
    walk_node(walk, node->c);
    FOR_EACH (Node, item, node->items)
        walk_node(walk, item);
}

/* ---- Statements ---- */

static bool is_output_specifier(const Statement *statement, const Node *specifier)
{
    static const char *const outputs[] = {"iostat", "iomsg", "size", "newunit", "id", "stat", "errmsg", NULL};
    const char *name = specifier->text;
    if (specifier->kind != NODE_KEYWORD)
        return false;
    if (is(name, "unit"))
        return is(statement->name, "write") && specifier->type->class == DATA_CHARACTER;
    if (is(statement->name, "inquire"))
        return !is(name, "file");
    return g_strv_contains(outputs, name) ||
           (is(statement->name, "read") && specifier->a->kind == NODE_VARIABLE &&
            specifier->a->symbol->kind == SYMBOL_NAMELIST);
}

static void walk_scope(Walk *walk, const Scope *scope)
{
    FOR_EACH (Symbol, symbol, scope->symbols) {
        if (symbol->kind != SYMBOL_VARIABLE)
            continue;
        walk_declaration(walk, symbol);
        if (symbol->selector)
            add_source(symbol, designator_base(symbol->selector));
        /* A pointer, or a procedure that cannot be read, may do anything. */
        bool is_unknown_use =
            symbol->intent != INTENT_IN && (walk->unit->fault || (symbol->is_target && !symbol->selector));
        if (symbol->intent == INTENT_OUT || symbol->is_volatile || symbol->declaration->links ||
            is_unknown_use)
            mark_written(walk, symbol);
        FOR_EACH (Initial, initial, symbol->is_pointer ? symbol->initial : NULL)
            write_node(walk, initial->value);
    }
}

static void walk_statements(Walk *walk, const List *statements)
{
    FOR_EACH (Statement, statement, statements) {
        StatementKind kind = statement->kind;
        if (kind < STATEMENT_ASSIGN)
            continue;
        if (kind == STATEMENT_ASSIGN || kind == STATEMENT_POINT || kind == STATEMENT_ASSIGN_LABEL)
            write_node(walk, statement->a);
        if (kind == STATEMENT_POINT)
            write_node(walk, statement->b);
        if (statement->scope)
            walk_scope(walk, statement->scope);
        if (statement->spec && statement->spec->type)
            walk_node(walk, statement->spec->type->length_node);
        walk_node(walk, statement->a);
        walk_node(walk, statement->b);
        bool writes_items = kind == STATEMENT_ALLOCATE || kind == STATEMENT_DEALLOCATE ||
                            kind == STATEMENT_NULLIFY ||
                            (kind == STATEMENT_IO && is(statement->name, "read"));
        FOR_EACH (Node, item, statement->items) {
            walk_node(walk, item);
            write_node(walk, writes_items ? item : NULL);
        }
        FOR_EACH (Node, specifier, statement->values) {
            walk_node(walk, specifier);
            write_node(walk, is_output_specifier(statement, specifier) ? specifier : NULL);
        }
        walk_statements(walk, statement->body);
        walk_statements(walk, statement->other);
    }
}

/* ---- The whole program ---- */

static void inherit_captures(const Scope *host)
{
    FOR_EACH (Scope, unit, host->children) {
        List *callees = unit->names->internal_callees;
        if (!callees)
            continue;
        Map *seen = map_new();
        FOR_EACH (Symbol, variable, unit->captured)
            map_add(seen, variable);
        FOR_EACH (Scope, callee, callees)
            map_add(seen, callee);
        FOR_EACH (Scope, callee, callees) {
            FOR_EACH (Scope, next, callee->names->internal_callees)
                if (map_add(seen, next))
                    list_add(callees, next);
            FOR_EACH (Symbol, variable, callee->captured)
                if (map_add(seen, variable))
                    list_add(unit->captured, variable);
        }
    }
}

static void walk_unit(List *written, Scope *unit)
{
    Walk walk = {unit, written, map_new()};
    walk_scope(&walk, unit);
    walk_statements(&walk, unit->names->is_left_as_parsed ? NULL : unit->unit->body);
    FOR_EACH (Scope, child, unit->children) {
        walk_unit(written, child);
        FOR_EACH (Symbol, symbol, child->fault ? unit->symbols : NULL)
            mark_written(&walk, symbol->intent == INTENT_IN ? NULL : symbol);
    }
    inherit_captures(unit);
}

/* Keeps the variables and constants that are sound, and ties together those that share storage. */
static void finish_symbols(Scope *scope)
{
    int kept = 0;
    FOR_EACH (Symbol, symbol, scope->symbols) {
        const Declaration *declared = symbol->declaration;
        bool is_data = symbol->kind == SYMBOL_VARIABLE || symbol->kind == SYMBOL_CONSTANT;
        if (!is_data || declared->is_intrinsic ||
            (declared->fault && !symbol->is_dummy && !symbol->is_result))
            continue;
        scope->symbols->pdata[kept++] = symbol;
        order_initials(scope, symbol);
        Symbol *first = symbol->area ? list_at(symbol->area->members, 0) : NULL;
        if (first && first != symbol) {
            add_source(first, symbol);
            add_source(symbol, first);
        }
    }
    list_truncate(scope->symbols, kept);
}

void find_usage(Resolver *resolver)
{
    FOR_EACH (Scope, scope, resolver->scopes)
        finish_symbols(scope);
    FOR_EACH (Scope, scope, resolver->constructs)
        finish_symbols(scope);
    Walk walk = {.written = list_new()};
    FOR_EACH (Scope, unit, resolver->meaning->scopes)
        walk_unit(walk.written, unit);
    FOR_EACH (Symbol, variable, walk.written) {
        FOR_EACH (Symbol, source, variable->declaration->sources)
            mark_written(&walk, source);
        FOR_EACH (Symbol, member, variable->kind == SYMBOL_NAMELIST ? variable->members : NULL)
            mark_written(&walk, member);
    }
    FOR_EACH (Scope, scope, resolver->scopes)
        FOR_EACH (Symbol, symbol, scope->symbols)
            if (symbol->declaration->twin)
                symbol->declaration->twin->is_used |= symbol->is_used;
}
