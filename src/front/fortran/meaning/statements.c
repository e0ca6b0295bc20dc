/* Resolves executable statements, and the scopes of the constructs among them. */
#include "front/fortran/meaning/resolver.h"

static void resolve_statements(Scope *scope, const List *statements);

static void resolve_each(Scope *scope, const List *nodes)
{
    FOR_EACH (Node, node, nodes)
        resolve_expression(scope, node);
}

/* ---- Statement functions ---- */

static bool defines_statement_function(Scope *scope, const Statement *statement)
{
    const Node *left = statement->a;
    if (left->kind != NODE_APPLY || left->a->kind != NODE_NAME)
        return false;
    FOR_EACH (Node, item, left->items)
        if (item->kind != NODE_NAME)
            return false;
    Symbol *known = lookup(scope, left->a->text);
    if (!known)
        return !guess_foreign(scope, left->a->text);
    if (known->kind != SYMBOL_VARIABLE)
        return false;
    complete(scope, known);
    return !known->rank && !known->is_dummy && !known->is_result && known->type->class != DATA_PROCEDURE &&
           known->declaration->home == scope;
}

static const DataType *type_of_name(Scope *scope, const Node *name)
{
    Symbol *known = lookup(scope, name->text);
    if (known && (known->kind == SYMBOL_VARIABLE || known->kind == SYMBOL_CONSTANT)) {
        complete(scope, known);
        return known->type;
    }
    const DataType *type = implicit_type(scope, name->text);
    if (!type)
        fault_undeclared(scope, name->span, "no type is declared for", name->text);
    return type ? type : &foreign_value;
}

static void define_statement_function(Scope *scope, Statement *statement)
{
    const Node *name = statement->a->a;
    Symbol *function = declare_name(scope, name->text, name->span);
    complete(scope, function);
    Scope *inner = new_construct(scope);
    function->dummies = list_new();
    FOR_EACH (Node, item, statement->a->items) {
        Symbol *dummy = declare_name(inner, item->text, item->span);
        dummy->type = type_of_name(scope, item);
        dummy->is_dummy = dummy->is_value = true;
        dummy->declaration->stage = STAGE_COMPLETE;
        list_add(function->dummies, dummy);
    }
    /* Until then it is not a function, so one that mentions itself cannot recur. */
    function->kind = SYMBOL_NAMELIST;
    resolve_expression(inner, statement->b);
    function->kind = SYMBOL_STATEMENT_FUNCTION;
    function->is_static = false;
    function->expression = statement->b;
    *statement = (Statement){.kind = STATEMENT_DECLARE, .span = statement->span, .line = statement->line};
}

/* ---- Assignments ---- */

static bool is_intrinsic_assignment(const Node *to, const Node *from)
{
    const DataType *a = to->type, *b = from->type;
    if (a->class == DATA_FOREIGN || b->class == DATA_FOREIGN)
        return true;
    if (from->rank && from->rank != to->rank)
        return false;
    if (a->class == DATA_DERIVED)
        return b->class == DATA_DERIVED && type_accepts(a, b);
    return is_numeric(a) ? is_numeric(b) : a->class == b->class && a->class != DATA_PROCEDURE;
}

/* Compilers let integers and logicals stand for each other here. */
static bool mixes_logical_and_integer(const Node *to, const Node *from)
{
    return (to->type->class == DATA_LOGICAL && from->type->class == DATA_INTEGER) ||
           (to->type->class == DATA_INTEGER && from->type->class == DATA_LOGICAL);
}

static void resolve_assignment(Scope *scope, Statement *statement)
{
    Node *to = statement->a, *from = statement->b;
    resolve_expression(scope, to);
    resolve_expression(scope, from);
    bool is_intrinsic = is_intrinsic_assignment(to, from);
    if (!is_intrinsic || to->type->class == DATA_DERIVED) {
        Node *call = NEW(Node, .span = statement->span);
        if (resolve_defined_operation(scope, call, "assignment(=)", to, from)) {
            statement->kind = STATEMENT_CALL;
            statement->a = call;
            statement->b = NULL;
            return;
        }
    }
    const Symbol *base = designator_base(to);
    bool is_pointer_result =
        to->kind == NODE_CALL && to->symbol && to->symbol->result && to->symbol->result->is_pointer;
    if (!is_intrinsic && !mixes_logical_and_integer(to, from))
        fault(scope, statement->span, "convert the value, or define the assignment", "cannot assign %s to %s",
              describe_value(from), describe_value(to));
    else if (base ? base->kind != SYMBOL_VARIABLE : !is_unknown(to->type) && !is_pointer_result)
        fault(scope, statement->span, "assign to a variable; if it is an array, declare its dimensions",
              "the left side of this assignment is not a variable");
}

/* ---- Constructs with names of their own ---- */

static void associate(Scope *construct, const char *name, Node *selector, const DataType *type)
{
    Symbol *symbol = declare_name(construct, name, selector->span);
    const Symbol *base = designator_base(selector);
    symbol->selector = selector;
    symbol->type = type;
    symbol->rank = selector->rank;
    symbol->shape = selector->rank ? SHAPE_ASSOCIATED : SHAPE_SCALAR;
    symbol->is_target = base && (base->is_target || base->is_pointer);
    symbol->declaration->stage = STAGE_COMPLETE;
    list_add(construct->symbols, symbol);
}

static void resolve_associate(Scope *scope, Statement *statement)
{
    statement->scope = new_construct(scope);
    FOR_EACH (Node, item, statement->items) {
        resolve_expression(scope, item);
        if (item->kind == NODE_KEYWORD)
            associate(statement->scope, item->text, item->a, item->type);
    }
    resolve_statements(statement->scope, statement->body);
}

static const DataType *resolve_named_type(Scope *scope, Statement *statement)
{
    if (!statement->spec)
        return NULL;
    const DataType *type = resolve_spec(scope, statement->spec, NULL, statement->span);
    if (type->class == DATA_DERIVED)
        require_type(scope, type->derived);
    return statement->spec->type = type;
}

/* How many extensions lie between them; -1 if the first does not descend from the second. */
static int descent(const Symbol *type, const Symbol *ancestor)
{
    int steps = 0;
    for (; type && type != ancestor; type = type->parent)
        steps++;
    return type ? steps : -1;
}

/* How well a guard (NULL for the default) suits every value of a type: 0 is best, and -1 not at all. */
static int guard_distance(const DataType *guard, const DataType *type)
{
    if (!guard)
        return G_MAXINT;
    if (guard->class != DATA_DERIVED || type->class != DATA_DERIVED)
        return guard->class == type->class && guard->kind == type->kind ? 0 : -1;
    int steps = descent(type->derived, guard->derived);
    if (guard->is_polymorphic)
        return steps < 0 ? -1 : steps + 1;
    return steps == 0 && !type->is_polymorphic ? 0 : -1;
}

/* In a copy, a CLASS(*) selector has its argument's type. The guard that suits all such values becomes the
 * default, and only those for narrower types stay beside it. */
static void narrow_guards(Scope *scope, Statement *statement, const DataType *type)
{
    List *guards = list_new();
    Statement *best = NULL;
    int least = G_MAXINT;
    FOR_EACH (Statement, guard, statement->body) {
        const DataType *tested = resolve_named_type(scope, guard);
        int distance = guard->kind == STATEMENT_CASE ? guard_distance(tested, type) : -1;
        if (distance >= 0 && distance <= least) {
            best = guard;
            least = distance;
        } else if (distance < 0 && tested && type->is_polymorphic &&
                   descent(tested->derived, type->derived) >= 0) {
            list_add(guards, guard);
        }
    }
    if (best) {
        best->spec = NULL;
        list_add(guards, best);
    }
    statement->body = guards;
}

static void resolve_select_type(Scope *scope, Statement *statement)
{
    Node *head = statement->a;
    const char *name = head->kind == NODE_KEYWORD || head->kind == NODE_NAME ? head->text : "selector";
    resolve_expression(scope, head);
    Node *selector = head->kind == NODE_KEYWORD ? head->a : head;
    if (scope->names->unit->names->is_copy && selector->type->class != DATA_FOREIGN) {
        narrow_guards(scope, statement, selector->type);
        if (!selector->type->is_polymorphic) {
            const Statement *only = list_at(statement->body, 0);
            statement->kind = STATEMENT_ASSOCIATE;
            statement->a = NULL;
            statement->items = list_of(head);
            statement->body = only ? only->body : list_new();
            statement->scope = new_construct(scope);
            associate(statement->scope, name, selector, selector->type);
            resolve_statements(statement->scope, statement->body);
            return;
        }
    }
    FOR_EACH (Statement, guard, statement->body) {
        const DataType *type = resolve_named_type(scope, guard);
        guard->scope = new_construct(scope);
        associate(guard->scope, name, selector, type ? type : selector->type);
        resolve_statements(guard->scope, guard->body);
    }
}

static void resolve_concurrent(Scope *scope, Statement *statement)
{
    Scope *inner = statement->scope = new_construct(scope);
    FOR_EACH (Node, control, statement->items) {
        declare_index(inner, control->d, statement->spec);
        resolve_control(scope, control);
    }
    resolve_expression(inner, statement->a);
    resolve_statements(inner, statement->body);
}

static void resolve_block(Scope *scope, Statement *statement)
{
    statement->scope = new_construct(scope);
    collect_declarations(statement->scope, statement->body);
    complete_scope(statement->scope);
    resolve_statements(statement->scope, statement->body);
}

/* ---- The rest ---- */

static void resolve_condition(Scope *scope, Node *condition, bool may_be_array)
{
    resolve_expression(scope, condition);
    if (condition && condition->type->class != DATA_FOREIGN &&
        (condition->type->class != DATA_LOGICAL || (condition->rank && !may_be_array)))
        fault(scope, condition->span, "write a comparison, or reduce an array with ANY or ALL",
              "a condition cannot be %s", describe_value(condition));
}

static void resolve_do(Scope *scope, Statement *loop)
{
    if (loop->a) {
        resolve_control(scope, loop->a);
        const Node *counter = loop->a->d;
        if (counter->kind != NODE_VARIABLE || counter->rank ||
            (!is_numeric(counter->type) && counter->type->class != DATA_FOREIGN))
            fault(scope, counter->span, "count with a local integer",
                  "this cannot be the variable of a DO loop");
    }
    resolve_condition(scope, loop->b, false);
    resolve_statements(scope, loop->body);
}

static bool has_record(const List *items)
{
    FOR_EACH (Node, item, items)
        if (item->kind == NODE_IMPLIED ? has_record(item->items) : item->type->class == DATA_DERIVED)
            return true;
    return false;
}

static void import_generic(Scope *scope, Statement *statement, const Symbol *generic)
{
    FOR_EACH (Symbol, part, generic->declaration->parts)
        import_generic(scope, statement, part);
    if (!list_length(generic->declaration->specifics))
        return;
    if (is_module(generic->scope))
        list_add(statement->imports, NEW(Import, generic->scope->module, generic->name));
    else
        fault(scope, statement->span, "move its INTERFACE block to a module, or bind it to the type",
              "'%s' is defined inside a procedure, which is not supported", generic->name);
}

/* A compiler finds a type's own bindings for input and output by itself, but not an INTERFACE block. */
static void import_defined_transfers(Scope *scope, Statement *statement)
{
    bool is_formatted = false, has_records = has_record(statement->items);
    FOR_EACH (Node, specifier, statement->values) {
        bool is_group = specifier->a && specifier->a->symbol && specifier->a->symbol->kind == SYMBOL_NAMELIST;
        is_formatted |= is_group || is(specifier->text, "fmt");
        has_records |= is_group;
    }
    if (!has_records)
        return;
    const char *name = arena_format("%s(%sformatted)", statement->name, is_formatted ? "" : "un");
    statement->imports = list_new();
    for (Scope *around = scope; around; around = host_for(around, name)) {
        const Symbol *generic = lookup_here(around, name);
        if (generic && generic->kind == SYMBOL_GENERIC)
            import_generic(scope, statement, generic);
    }
}

static void resolve_transfer(Scope *scope, Statement *statement)
{
    resolve_each(scope, statement->values);
    FOR_EACH (Node, item, statement->items) {
        if (item->kind == NODE_IMPLIED)
            resolve_implied(scope, item, false);
        else
            resolve_expression(scope, item);
    }
    import_defined_transfers(scope, statement);
}

/* An ELSE IF chain is followed in a loop, since it can be longer than the stack is deep. */
static void resolve_branches(Scope *scope, Statement *statement)
{
    for (;;) {
        resolve_condition(scope, statement->a, statement->kind == STATEMENT_WHERE);
        /* In a copy for one rank, the other branch may ask for dimensions that there are not. */
        if (scope->names->unit->names->is_copy && statement->a && statement->a->kind == NODE_LOGICAL)
            *(statement->a->integer ? &statement->other : &statement->body) = list_new();
        resolve_statements(scope, statement->body);
        Statement *next = list_at(statement->other, 0);
        if (list_length(statement->other) != 1 || next->kind != statement->kind)
            break;
        statement = next;
    }
    resolve_statements(scope, statement->other);
}

static void resolve_statement(Scope *scope, Statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_ASSIGN:
        resolve_assignment(scope, statement);
        break;
    case STATEMENT_POINT:
        resolve_argument(scope, statement->a);
        resolve_argument(scope, statement->b);
        break;
    case STATEMENT_CALL:
        resolve_subroutine_call(scope, statement->a);
        break;
    case STATEMENT_IF:
    case STATEMENT_WHERE:
        resolve_branches(scope, statement);
        break;
    case STATEMENT_DO:
        resolve_do(scope, statement);
        break;
    case STATEMENT_CONCURRENT:
    case STATEMENT_FORALL:
        resolve_concurrent(scope, statement);
        break;
    case STATEMENT_SELECT_TYPE:
        resolve_select_type(scope, statement);
        break;
    case STATEMENT_SELECT_RANK:
        decide_select_rank(scope, statement);
        resolve_statements(statement->scope, statement->body);
        break;
    case STATEMENT_ASSOCIATE:
        resolve_associate(scope, statement);
        break;
    case STATEMENT_BLOCK:
        resolve_block(scope, statement);
        break;
    case STATEMENT_OPENMP:
        resolve_sharing(scope, statement);
        resolve_statements(statement->scope, statement->body);
        break;
    case STATEMENT_IO:
        resolve_transfer(scope, statement);
        break;
    default:
        resolve_named_type(scope, statement);
        resolve_expression(scope, statement->a);
        resolve_expression(scope, statement->b);
        resolve_arguments(scope, statement->items);
        resolve_each(scope, statement->values);
        resolve_statements(scope, statement->body);
    }
}

static void resolve_statements(Scope *scope, const List *statements)
{
    nest_directives(scope, (List *)statements);
    FOR_EACH (Statement, statement, statements)
        if (statement->kind >= STATEMENT_ASSIGN)
            resolve_statement(scope, statement);
}

void resolve_body(Scope *scope)
{
    FOR_EACH (Statement, statement, scope->unit->body) {
        if (statement->kind == STATEMENT_ASSIGN && defines_statement_function(scope, statement))
            define_statement_function(scope, statement);
        else if (statement->kind >= STATEMENT_ASSIGN && statement->kind != STATEMENT_UNSUPPORTED)
            break;
    }
    resolve_statements(scope, scope->unit->body);
}
