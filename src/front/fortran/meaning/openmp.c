/* OpenMP's constructs: which statements each holds, and what its clauses mean.
 *
 * A construct gets a scope with a variable for each private name. What the clauses do with those is spelt as
 * ordinary statements, in which `$x` is the `x` of the scope outside.
 */
#include "front/fortran/meaning/resolver.h"

/* ---- Nesting ---- */

static bool has_word(const Statement *statement, const char *word)
{
    return statement->kind == STATEMENT_OPENMP &&
           g_strv_contains((const char *const *)split_text(statement->name, " "), word);
}

static Node *find_clause(const Statement *statement, const char *name)
{
    FOR_EACH (Node, clause, statement->values)
        if (is(clause->text, name))
            return clause;
    return NULL;
}

static bool governs_loop(const Statement *statement)
{
    static const char *const words[] = {"do", "simd", "loop", "taskloop", "distribute"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (has_word(statement, words[i]))
            return !has_word(statement, "ordered");
    return false;
}

static bool stands_alone(const Statement *statement)
{
    static const char *const names[] = {"barrier", "flush", "taskwait", "taskyield", "section", NULL};
    return g_strv_contains(names, statement->name) ||
           (find_clause(statement, "depend") && has_word(statement, "ordered"));
}

static bool ends(const Statement *end, const Statement *construct)
{
    return end && has_word(end, "end") && is(end->name + strlen("end "), construct->name);
}

static List *gather(Scope *scope, const List *flat, int *next, const Statement *open);

/* Gives a directive its body, from the statements that follow it. */
static void fill_construct(Scope *scope, const List *flat, int *next, Statement *construct)
{
    bool is_single =
        governs_loop(construct) || (has_word(construct, "atomic") && !find_clause(construct, "capture"));
    Statement *first = list_at(flat, *next);
    if (stands_alone(construct)) {
        construct->body = list_new();
        return;
    }
    if (is_single && first && first->kind == STATEMENT_OPENMP && !has_word(first, "end")) {
        ++*next;
        fill_construct(scope, flat, next, first);
    } else {
        *next += is_single && first;
    }
    construct->body = !is_single ? gather(scope, flat, next, construct) : first ? list_of(first) : list_new();
    const Statement *end = list_at(flat, *next);
    if (ends(end, construct)) {
        list_add_all(construct->values, end->values);
        ++*next;
    } else if (!is_single) {
        fault(scope, construct->span, "end it in the same block of statements",
              "this !$OMP construct has no end");
    }
}

static List *gather(Scope *scope, const List *flat, int *next, const Statement *open)
{
    List *statements = list_new();
    for (Statement *statement; (statement = list_at(flat, *next)) && !(open && ends(statement, open));) {
        ++*next;
        /* The END of a loop that shares its last statement with an outer one comes after both. */
        if (has_word(statement, "end"))
            continue;
        if (statement->kind == STATEMENT_OPENMP && !statement->body)
            fill_construct(scope, flat, next, statement);
        list_add(statements, statement);
    }
    return statements;
}

void nest_directives(Scope *scope, List *statements)
{
    FOR_EACH (Statement, statement, statements)
        if (statement->kind == STATEMENT_OPENMP && !statement->body) {
            list_replace(statements, gather(scope, statements, &(int){0}, NULL));
            return;
        }
}

/* ---- Statements that the clauses stand for ---- */

typedef struct {
    Scope *outer, *inner;
    Statement *construct;
    List *opening, *last, *combining, *copying;
    Map *listed; /* the set of names that a clause has */
} Sharing;

static Node *name_node(const Sharing *sharing, const char *name)
{
    return NEW(Node, .kind = NODE_NAME, .span = sharing->construct->span, .text = name);
}

static Node *outer_node(const Sharing *sharing, const char *name)
{
    return name_node(sharing, arena_format("$%s", name));
}

/* `second` may be NULL. */
static Node *applied(const Sharing *sharing, const char *function, Node *first, Node *second)
{
    Node *call = NEW(Node, .kind = NODE_APPLY, .span = first->span, .a = name_node(sharing, function),
                     .items = list_of(first));
    if (second)
        list_add(call->items, second);
    /* The program may have its own meaning for the name. */
    if (!map_has(sharing->inner->names->own, function) && lookup(sharing->outer, function)) {
        Symbol *intrinsic = new_symbol(sharing->inner, SYMBOL_VARIABLE, function, first->span);
        intrinsic->declaration->is_intrinsic = true;
        call->a->text = arena_format("$$%s", function);
        enter_symbol(sharing->inner, call->a->text, intrinsic);
    }
    return call;
}

static Node *literal(const Sharing *sharing, NodeKind kind, int value)
{
    return NEW(Node, .kind = kind, .span = sharing->construct->span,
               .text = value ? arena_format("%d", value) : "0", .integer = value);
}

static Statement *add(const Sharing *sharing, List *statements, StatementKind kind, Node *a, Node *b)
{
    list_add(statements, NEW(Statement, kind, .span = sharing->construct->span, .a = a, .b = b,
                             .line = sharing->construct->line));
    return list_last(statements);
}

/* Where statements go that need the outer variable to be allocated. */
static List *if_there(const Sharing *sharing, List *statements, const Symbol *own)
{
    if (!own->is_allocatable)
        return statements;
    Node *is_there = applied(sharing, "allocated", outer_node(sharing, own->name), NULL);
    return add(sharing, statements, STATEMENT_IF, is_there, NULL)->body = list_new();
}

static Node *bound_of(const Sharing *sharing, const char *which, const Symbol *array, int dimension)
{
    return applied(sharing, which, outer_node(sharing, array->name),
                   literal(sharing, NODE_INTEGER, dimension + 1));
}

static void give_shape(const Sharing *sharing, Symbol *own, const Symbol *outer)
{
    own->dimensions = outer->dimensions;
    own->shape = outer->shape;
    if (own->is_allocatable) {
        Node *object = name_node(sharing, own->name);
        if (own->rank)
            object = NEW(Node, .kind = NODE_APPLY, .span = object->span, .a = object, .items = list_new());
        for (int i = 0; i < own->rank; i++)
            list_add(object->items,
                     NEW(Node, .kind = NODE_RANGE, .span = object->span,
                         .a = bound_of(sharing, "lbound", own, i), .b = bound_of(sharing, "ubound", own, i)));
        Statement *allocation =
            add(sharing, if_there(sharing, sharing->opening, own), STATEMENT_ALLOCATE, NULL, NULL);
        allocation->items = list_of(object);
        allocation->values = list_new();
    } else if (own->rank && !own->is_pointer && element_count(outer) < 0) {
        own->shape = SHAPE_EXPLICIT;
        own->dimensions = NEW_ARRAY(Dimension, own->rank);
        for (int i = 0; i < own->rank; i++) {
            Node *lower = outer->dimensions ? outer->dimensions[i].lower : NULL;
            if (!lower || lower->kind != NODE_INTEGER)
                lower = resolved_copy(sharing->inner, bound_of(sharing, "lbound", own, i));
            own->dimensions[i] =
                (Dimension){lower, resolved_copy(sharing->inner, bound_of(sharing, "ubound", own, i))};
        }
    }
}

/* NULL if the name is not that of a variable, or of one that can be declared again. */
static Symbol *privatise(const Sharing *sharing, const char *name)
{
    Symbol *own = map_get(sharing->inner->names->own, name);
    Symbol *outer = own || name[0] == '/' ? NULL : data_named(sharing->outer, name, sharing->construct->span);
    const DataType *type = outer ? outer->type : NULL;
    if (!outer || outer->kind != SYMBOL_VARIABLE || outer->is_thread_local || type->is_polymorphic ||
        type->class == DATA_PROCEDURE || outer->shape == SHAPE_ASSUMED_SIZE ||
        (type->class == DATA_CHARACTER && type->length < 0)) {
        sharing->construct->is_doubted |= !own;
        return own;
    }
    enter_symbol(sharing->inner, arena_format("$%s", name), outer);
    own = declare_name(sharing->inner, name, outer->span);
    own->type = type;
    own->rank = outer->rank;
    own->is_pointer = outer->is_pointer;
    own->is_allocatable = outer->is_allocatable;
    own->is_target = outer->is_target;
    own->is_contiguous = outer->is_pointer && outer->is_contiguous;
    own->declaration->stage = STAGE_COMPLETE;
    own->declaration->is_read = true;
    give_shape(sharing, own, outer);
    list_add(sharing->inner->symbols, own);
    return own;
}

static void add_copy(const Sharing *sharing, List *statements, const Symbol *own, Node *to, Node *from)
{
    add(sharing, if_there(sharing, statements, own), own->is_pointer ? STATEMENT_POINT : STATEMENT_ASSIGN, to,
        from);
}

/* Where combining a value twice changes nothing, each thread starts from the value so far. */
static Node *starting_value(const Sharing *sharing, const char *op, const char *name)
{
    if (strchr("+-*", op[0]) || is(op, "ieor"))
        return literal(sharing, NODE_INTEGER, op[0] == '*');
    return g_str_has_suffix(op, "eqv.") ? literal(sharing, NODE_LOGICAL, is(op, ".eqv."))
                                        : outer_node(sharing, name);
}

static void reduce(const Sharing *sharing, const char *op, const char *name)
{
    static const char *const known[] = {"+",   "-",   "*",    ".and.", ".or.", ".eqv.", ".neqv.",
                                        "max", "min", "iand", "ior",   "ieor", NULL};
    const Symbol *outer = data_named(sharing->outer, name, sharing->construct->span);
    bool is_known =
        op && g_strv_contains(known, op) && outer && !outer->is_pointer && outer->type->class != DATA_DERIVED;
    const Symbol *own = is_known ? privatise(sharing, name) : NULL;
    sharing->construct->is_doubted |= !own;
    if (!own)
        return;
    add_copy(sharing, sharing->opening, own, name_node(sharing, name), starting_value(sharing, op, name));
    Node *whole = outer_node(sharing, name), *part = name_node(sharing, name);
    add_copy(sharing, sharing->combining, own, outer_node(sharing, name),
             g_ascii_isalpha(op[0]) ? applied(sharing, op, whole, part)
                                    : NEW(Node, .kind = NODE_BINARY, .span = part->span,
                                          .text = is(op, "-") ? "+" : op, .a = whole, .b = part));
}

static void obey(const Sharing *sharing, const char *clause, const char *modifier, const char *name)
{
    map_add(sharing->listed, name);
    if (is(clause, "reduction")) {
        reduce(sharing, modifier, name);
    } else if (is(clause, "copyprivate")) {
        const Symbol *variable = data_named(sharing->outer, name, sharing->construct->span);
        bool is_scalar =
            variable && !variable->rank && !variable->is_pointer && variable->type->class <= DATA_LOGICAL;
        sharing->construct->is_doubted |= !is_scalar;
        if (is_scalar)
            add(sharing, sharing->copying, STATEMENT_ASSIGN, name_node(sharing, name),
                name_node(sharing, name));
    } else if (modifier) {
        sharing->construct->is_doubted = true;
    } else if (!is(clause, "shared")) {
        const Symbol *own = privatise(sharing, name);
        if (own && is(clause, "firstprivate"))
            add_copy(sharing, sharing->opening, own, name_node(sharing, name), outer_node(sharing, name));
        if (own && is(clause, "lastprivate"))
            add_copy(sharing, sharing->last, own, outer_node(sharing, name), name_node(sharing, name));
    }
}

/* ---- What no clause names ---- */

static void share_by_default(const Sharing *sharing, const char *clause, const Node *node)
{
    if (!node)
        return;
    const Symbol *symbol = node->kind == NODE_NAME ? lookup(sharing->outer, node->text) : NULL;
    bool is_variable = symbol && symbol->kind == SYMBOL_VARIABLE && !symbol->is_thread_local &&
                       !symbol->declaration->is_external && !symbol->declaration->is_intrinsic;
    if (is_variable && !map_has(sharing->listed, node->text))
        obey(sharing, clause, NULL, node->text);
    /* A scalar that is applied is a function. */
    const Symbol *base =
        node->kind == NODE_APPLY && node->a->kind == NODE_NAME ? lookup(sharing->outer, node->a->text) : NULL;
    if (!base || base->rank)
        share_by_default(sharing, clause, node->a);
    share_by_default(sharing, clause, node->b);
    share_by_default(sharing, clause, node->c);
    FOR_EACH (Node, item, node->items)
        share_by_default(sharing, clause, item);
}

/* DO variables are private. `clause` is what DEFAULT says of the rest, or NULL. */
static void share_unlisted(const Sharing *sharing, const char *clause, const List *statements)
{
    FOR_EACH (Statement, statement, statements) {
        const Node *counter = statement->kind == STATEMENT_DO && statement->a ? statement->a->d : NULL;
        if (counter && counter->kind == NODE_NAME && !map_has(sharing->listed, counter->text))
            obey(sharing, "private", NULL, counter->text);
        if (statement->kind == STATEMENT_BLOCK || statement->kind < STATEMENT_ASSIGN)
            continue;
        if (clause && statement->kind == STATEMENT_ASSIGN && statement->a->kind == NODE_NAME &&
            !lookup(sharing->outer, statement->a->text))
            data_named(sharing->outer, statement->a->text, statement->span);
        FOR_EACH (Node, item, clause ? statement->items : NULL)
            share_by_default(sharing, clause, item);
        share_by_default(sharing, clause, clause ? statement->a : NULL);
        share_by_default(sharing, clause, clause ? statement->b : NULL);
        share_unlisted(sharing, clause, statement->body);
        share_unlisted(sharing, clause, statement->other);
    }
}

static void add_part(const Sharing *sharing, const char *name, List *statements)
{
    if (!list_length(statements))
        return;
    Statement *part = add(sharing, sharing->construct->body, STATEMENT_OPENMP, NULL, NULL);
    part->name = name;
    part->body = statements;
}

/* A SECTION directive takes the statements up to the next. */
static List *in_sections(const Sharing *sharing, const List *statements)
{
    List *sections = list_new();
    FOR_EACH (Statement, statement, statements) {
        if (has_word(statement, "section") || !list_length(sections)) {
            Statement *section = add(sharing, sections, STATEMENT_OPENMP, NULL, NULL);
            section->name = "section";
            section->body = list_new();
        }
        if (!has_word(statement, "section"))
            list_add(((Statement *)list_last(sections))->body, statement);
    }
    return sections;
}

void resolve_sharing(Scope *scope, Statement *construct)
{
    Sharing sharing = {scope,      new_construct(scope), construct,  list_new(),
                       list_new(), list_new(),           list_new(), map_new_by_text()};
    const Node *by_default = find_clause(construct, "default"),
               *schedule = find_clause(construct, "schedule");
    construct->scope = sharing.inner;
    construct->is_doubted = find_clause(construct, "filter");
    construct->is_nowait = find_clause(construct, "nowait");
    construct->is_balanced = schedule && schedule->b && !is(schedule->b->text, "static");
    FOR_EACH (Node, clause, construct->values) {
        FOR_EACH (Node, item, clause->items)
            obey(&sharing, clause->text, clause->b->text, item->text);
        if (clause->a && has_word(construct, "parallel"))
            resolve_expression(scope, *(is(clause->text, "if") ? &construct->a : &construct->b) = clause->a);
    }
    const char *unlisted = by_default && by_default->b && g_str_has_suffix(by_default->b->text, "private")
                               ? by_default->b->text
                               : NULL;
    if (has_word(construct, "parallel") || has_word(construct, "task") || governs_loop(construct))
        share_unlisted(&sharing, unlisted, construct->body);
    construct->values = NULL;

    Statement *first = list_at(construct->body, 0);
    if (first && first->kind == STATEMENT_DO && (has_word(construct, "do") || has_word(construct, "loop")))
        first->is_shared_out = true;
    list_add_all(sharing.opening,
                 has_word(construct, "sections") ? in_sections(&sharing, construct->body) : construct->body);
    construct->body = sharing.opening;
    add_part(&sharing, "last", sharing.last);
    add_part(&sharing, "critical", sharing.combining);
    add_part(&sharing, "broadcast", sharing.copying);
}

/* ---- Routines ---- */

Scope *scope_of_query(Scope *scope, const Node *name)
{
    static const char *const queries[] = {"omp_get_thread_num", "omp_get_num_threads", "omp_get_max_threads",
                                          NULL};
    const Symbol *known = g_str_has_prefix(name->text, "omp_") ? lookup(scope, name->text) : NULL;
    if (!g_strv_contains(queries, name->text) || (known && known->kind != SYMBOL_FOREIGN))
        return scope;
    Scope *own = new_construct(scope);
    Declaration *declared = declare_name(own, name->text, name->span)->declaration;
    declared->spec = NEW(TypeSpec, "integer", .bytes = type_int.bytes);
    declared->is_external = true;
    return own;
}
