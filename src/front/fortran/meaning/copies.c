/* Assumed rank and CLASS(*). A procedure with such a dummy is copied for each set of ranks and types that it
 * is called with. In a copy the dummy has an ordinary shape and type, so SELECT RANK is decided, and SELECT
 * TYPE is on a known class. A procedure with an assumed rank itself stays as it was parsed. */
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

static bool is_unlimited(const Symbol *dummy)
{
    const TypeSpec *spec = dummy->declaration->spec;
    return spec && is(spec->keyword, "class") && is(spec->name, "*") && !dummy->is_pointer &&
           !dummy->is_allocatable;
}

static bool is_name_of(const Node *node, const Symbol *dummy)
{
    node = node && node->kind == NODE_KEYWORD ? node->a : node;
    return node && node->kind == NODE_NAME && is(node->text, dummy->name);
}

/* Whether parsed statements put the dummy in another object, where its type is lost again. */
static bool stores(const List *statements, const Symbol *dummy)
{
    FOR_EACH (Statement, statement, statements) {
        FOR_EACH (Node, specifier, statement->kind == STATEMENT_ALLOCATE ? statement->values : NULL)
            if (is_name_of(specifier, dummy))
                return true;
        const List *body = statement->kind == STATEMENT_SELECT_TYPE ? NULL : statement->body;
        if (is_name_of(statement->b, dummy) || stores(body, dummy) || stores(statement->other, dummy))
            return true;
    }
    return false;
}

void keep_parsed(Scope *scope)
{
    bool has_unlimited = false;
    FOR_EACH (Symbol, dummy, scope->procedure && !scope->is_interface ? scope->procedure->dummies : NULL) {
        if (is_unlimited(dummy) && stores(scope->unit->body, dummy))
            return;
        has_unlimited |= is_unlimited(dummy);
    }
    if (has_unlimited)
        scope->procedure->declaration->parsed = copy_unit(scope->unit);
}

/* NULL for a type that a copy cannot have. */
static const char *type_label(const DataType *type)
{
    static const char *const names[] = {[DATA_INTEGER] = "integer",
                                        [DATA_REAL] = "real",
                                        [DATA_COMPLEX] = "complex",
                                        [DATA_LOGICAL] = "logical"};
    if (type->class == DATA_DERIVED)
        return arena_format("%s%s", type->is_polymorphic ? "class_" : "", type->derived->name);
    return is_numeric(type) || type->class == DATA_LOGICAL
               ? arena_format("%s%d", names[type->class], type->kind)
               : NULL;
}

static const DataType *argument_type(const Scope *scope, const Node *actual)
{
    return actual->kind == NODE_ABSENT ? default_type(scope, DATA_INTEGER) : actual->type;
}

/* The type that a dummy has in the copy for this argument; NULL if it keeps its own. */
static const DataType *given_type(const Symbol *procedure, const Symbol *dummy, const Node *actual)
{
    if (!procedure->declaration->parsed || !is_unlimited(dummy) || !actual)
        return NULL;
    const DataType *type = argument_type(procedure->definition, actual);
    return type_label(type) ? type : NULL;
}

/* As in "f_rank2_real8"; NULL if a rank is not known, or a copy would be no different. `key` tells apart
 * types that have one name. */
static const char *copy_name(const Symbol *procedure, const List *arguments, GString *key)
{
    GString *suffix = text_new();
    FOR_EACH (Symbol, dummy, procedure->dummies) {
        const Node *actual = list_at(arguments, dummy_index);
        const DataType *type = given_type(procedure, dummy, actual);
        if (type) {
            g_string_append_printf(suffix, "_%s", type_label(type));
            g_string_append_printf(key, "%d %p ", dummy_index, (void *)type->derived);
        }
        if (!has_assumed_rank(dummy))
            continue;
        if (!actual || is_unknown(actual->type) ||
            (actual->kind == NODE_VARIABLE && actual->symbol->shape == SHAPE_ASSUMED_SIZE))
            return NULL;
        g_string_append_printf(suffix, "_rank%d", actual->rank);
    }
    g_string_append(key, suffix->str);
    return suffix->len ? arena_format("%s%s", procedure->name, suffix->str) : NULL;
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
    const ProgramUnit *parsed = procedure->declaration->parsed;
    Scope *scope =
        new_scope(resolver, copy_unit(parsed ? parsed : original->unit), original->file, original->host);
    Symbol *copy = scope->procedure = new_symbol(scope, SYMBOL_PROCEDURE, procedure->name, procedure->span);
    scope->names->is_copy = true;
    collect_unit(scope);
    copy->name = name;
    copy->scope = procedure->scope;
    copy->comment = procedure->comment;
    copy->declaration->bind = NULL;
    if (!scope->host && !map_has(scope->names->own, procedure->name))
        enter_symbol(scope, procedure->name, (Symbol *)procedure);
    FOR_EACH (Symbol, dummy, procedure->dummies) {
        Symbol *own = list_at(copy->dummies, dummy_index);
        const Node *actual = list_at(arguments, dummy_index);
        own->declaration->given = given_type(procedure, dummy, actual);
        if (has_assumed_rank(dummy))
            give_rank(own, actual->rank);
    }
    list_add(resolver->meaning->procedures, copy);
    FOR_EACH (Scope, child, scope->children)
        list_add(resolver->meaning->procedures, child->procedure);
    list_add(scope->host && is_internal(scope) ? scope->host->children : resolver->meaning->scopes, scope);
    return copy;
}

void choose_copy(Scope *scope, Node *call)
{
    Symbol *procedure = call->symbol;
    const Scope *body = procedure && !call->text ? procedure->definition : NULL;
    if (!body || body->is_interface)
        return;
    if ((!assumed_rank_dummy(procedure) && !procedure->declaration->parsed) ||
        body->unit->kind == UNIT_MODULE_PROCEDURE || list_length(body->entries) || has_saved_state(body))
        return;
    GString *key = text_new();
    const char *name = copy_name(procedure, call->items, key);
    if (!name)
        return;
    Declaration *declared = procedure->declaration;
    declared->copies = declared->copies ? declared->copies : map_new_by_text();
    if (!map_has(declared->copies, key->str))
        map_put(declared->copies, key->str, make_copy(procedure, name, call->items));
    call->symbol = map_get(declared->copies, key->str);
    complete(scope, call->symbol);
}

void decide_select_rank(Scope *scope, Statement *statement)
{
    const Node *head = statement->a, *name = head->kind == NODE_KEYWORD ? head->a : head;
    Symbol *selector = name->kind == NODE_NAME ? data_named(scope, name->text, name->span) : NULL;
    if (!selector)
        fault(scope, name->span, "name a dummy of assumed rank",
              "this cannot be the selector of SELECT RANK");
    int selected = selector ? selector->rank : 0;
    const Statement *chosen = NULL;
    FOR_EACH (Statement, guard, selector ? statement->body : NULL) {
        const Node *rank = resolved_copy(scope, list_at(guard->items, 0));
        if (rank ? rank->kind == NODE_INTEGER && rank->integer == selected : !chosen)
            chosen = guard;
    }
    statement->kind = STATEMENT_BLOCK;
    statement->a = NULL;
    statement->body = chosen ? chosen->body : list_new();
    statement->scope = new_construct(scope);
    if (selector)
        enter_symbol(statement->scope, head->text, selector);
}
