/* Decides what a name is, and what brackets and components after it mean. */
#include "base/generated.h"
#include "front/fortran/meaning/constants.h"

Symbol *designator_base(const Node *node)
{
    while (node->kind == NODE_SUBSCRIPT || node->kind == NODE_SUBSTRING || node->kind == NODE_COMPONENT ||
           node->kind == NODE_PART)
        node = node->a;
    return node->kind == NODE_VARIABLE ? node->symbol : NULL;
}

Symbol *designator_last(const Node *node)
{
    while (node->kind == NODE_SUBSCRIPT || node->kind == NODE_SUBSTRING || node->kind == NODE_PART)
        node = node->a;
    return node->kind == NODE_VARIABLE || node->kind == NODE_COMPONENT ? node->symbol : NULL;
}

bool node_is_designator(const Node *node)
{
    return designator_base(node) != NULL;
}

void make_foreign(Node *node, Symbol *symbol)
{
    *node = (Node){.kind = NODE_FOREIGN,
                   .span = node->span,
                   .text = symbol->name,
                   .symbol = symbol,
                   .type = &foreign_value};
}

/* A scalar constant that is no record stands as its value, or failing that, as what defines it. */
static void substitute_constant(Scope *scope, Node *node, Symbol *constant)
{
    const Declaration *declared = constant->declaration;
    Span span = node->span;
    /* A computed value lacks some of the digits of the widest kind. */
    if (declared->value && (constant->type->kind < LARGEST_KIND || declared->value->text)) {
        *node = *declared->value;
        node->symbol = constant;
    } else if (declared->expression && is_numeric(constant->type)) {
        *node = *conversion(scope, declared->expression, constant->type);
    } else if (declared->expression) {
        *node = *declared->expression;
    } else {
        fault(scope, span, "define it from other constants", "the constant '%s' depends on itself",
              constant->name);
        abandon(node);
    }
    node->span = span;
}

void refer_to(Scope *scope, Node *node, Symbol *symbol)
{
    complete(scope, symbol);
    if (symbol->declaration->fault) {
        abandon(node);
    } else if (symbol->kind == SYMBOL_FOREIGN && is(symbol->name, "c_null_ptr") &&
               is_generated_source(node->span.file)) {
        *node = (Node){.kind = NODE_INTRINSIC,
                       .span = node->span,
                       .text = symbol->name,
                       .items = list_new(),
                       .type = NEW(DataType, .class = DATA_ADDRESS)};
    } else if (symbol->kind == SYMBOL_FOREIGN) {
        make_foreign(node, symbol);
    } else if (symbol->kind == SYMBOL_CONSTANT && !symbol->rank && symbol->type->class != DATA_DERIVED) {
        substitute_constant(scope, node, symbol);
    } else {
        symbol->declaration->is_read = symbol->type->class != DATA_PROCEDURE;
        *node = (Node){.kind = NODE_VARIABLE,
                       .span = node->span,
                       .text = symbol->name,
                       .symbol = symbol,
                       .type = symbol->type,
                       .rank = symbol->rank};
    }
}

static Symbol *declare_implicitly(Scope *scope, const char *name, Span span)
{
    Scope *unit = scope->names->unit;
    bool is_typed = implicit_type(scope, name);
    Symbol *foreign = is_typed ? guess_foreign_variable(scope, name, span) : guess_foreign(scope, name);
    if (foreign) {
        enter_symbol(scope, name, foreign);
        return foreign;
    }
    if (is_typed)
        return declare_name(unit, name, span);
    fault_undeclared(scope, span, "no type is declared for", name);
    return NULL;
}

Symbol *data_named(Scope *scope, const char *name, Span span)
{
    Symbol *symbol = lookup(scope, name);
    symbol = symbol ? symbol : declare_implicitly(scope, name, span);
    if (!symbol)
        return NULL;
    complete(scope, symbol);
    bool is_data = symbol->kind == SYMBOL_VARIABLE || symbol->kind == SYMBOL_CONSTANT ||
                   symbol->kind == SYMBOL_NAMELIST || symbol->kind == SYMBOL_FOREIGN;
    if (is_data && !symbol->declaration->is_intrinsic)
        return symbol;
    fault(scope, span, "give it its arguments in brackets, or give the variable another name",
          "'%s' is not a variable or a constant here", name);
    return NULL;
}

static void resolve_name(Scope *scope, Node *node)
{
    Symbol *symbol = data_named(scope, node->text, node->span);
    if (symbol && symbol->type->class == DATA_PROCEDURE && !symbol->declaration->is_external &&
        !symbol->declaration->spec) {
        fault_undeclared(scope, node->span, "no type is declared for", node->text);
        symbol = NULL;
    }
    if (symbol)
        refer_to(scope, node, symbol);
    else
        abandon(node);
}

/* NULL if the name is that of data. */
static Symbol *procedure_argument(Scope *scope, const Node *name)
{
    Symbol *symbol = specific_meaning(lookup(scope, name->text));
    if (symbol && symbol->declaration->is_intrinsic)
        return intrinsic_procedure(scope, symbol->name, name->span);
    if (!symbol || (symbol->kind != SYMBOL_PROCEDURE && symbol->kind != SYMBOL_VARIABLE))
        return NULL;
    complete(scope, symbol);
    return symbol->kind == SYMBOL_PROCEDURE || symbol->type->class == DATA_PROCEDURE ? symbol : NULL;
}

void resolve_argument(Scope *scope, Node *node)
{
    if (node->kind == NODE_KEYWORD && !node->type) {
        resolve_argument(scope, node->a);
        node->type = node->a->type;
        node->rank = node->a->rank;
        return;
    }
    Symbol *procedure = node->kind == NODE_NAME ? procedure_argument(scope, node) : NULL;
    if (!procedure) {
        resolve_expression(scope, node);
    } else if (procedure->kind == SYMBOL_VARIABLE) {
        refer_to(scope, node, procedure);
    } else {
        const DataType *type =
            procedure->declaration->is_stub ? procedure->type : callable_type(procedure->definition, NULL);
        *node = (Node){.kind = NODE_PROCEDURE,
                       .span = node->span,
                       .text = procedure->name,
                       .symbol = link_procedure(procedure),
                       .type = type};
    }
}

/* ---- Components ---- */

static void resolve_part(Scope *scope, Node *node)
{
    const DataType *type = node->a->type;
    if (type->class == DATA_COMPLEX && (is(node->text, "re") || is(node->text, "im"))) {
        node->kind = NODE_PART;
        node->integer = is(node->text, "im");
        node->type = type_as(scope, type, DATA_REAL);
        node->rank = node->a->rank;
        fold(scope, node);
    } else if (is(node->text, "kind") || (is(node->text, "len") && type->class == DATA_CHARACTER)) {
        node->items = list_of(node->a);
        resolve_intrinsic(scope, node, node->text, true);
    } else {
        fault(scope, node->span, "declare it with a derived type", "a value of %s has no component '%s'",
              describe_value(node->a), node->text);
        abandon(node);
    }
}

static void fault_no_component(Scope *scope, Node *node, const Symbol *type)
{
    List *names = list_new();
    const List *components = all_components(type);
    FOR_EACH (Symbol, component, components)
        list_add(names, component->name);
    FOR_EACH (Binding, binding, type->bindings)
        list_add(names, binding->name);
    const char *nearest = nearest_name(node->text, names);
    fault(scope, node->span, nearest ? arena_format("did you mean '%s'?", nearest) : "add it to the type",
          "the type '%s' has no component '%s'", type->name, node->text);
    abandon(node);
}

static void resolve_member(Scope *scope, Node *node)
{
    resolve_expression(scope, node->a);
    const DataType *type = node->a->type;
    if (type->class == DATA_FOREIGN) {
        node->kind = NODE_FOREIGN;
        bool is_of_status =
            is(node->text, "mpi_source") || is(node->text, "mpi_tag") || is(node->text, "mpi_error");
        node->type = is_of_status && !node->a->rank ? default_type(scope, DATA_INTEGER) : &foreign_value;
        node->rank = node->a->rank;
        return;
    }
    if (type->class != DATA_DERIVED) {
        resolve_part(scope, node);
        return;
    }
    complete(scope, type->derived);
    Symbol *component = find_component(type->derived, node->text);
    if (!component) {
        fault_no_component(scope, node, type->derived);
        return;
    }
    share_fault(scope, component->declaration->fault);
    node->kind = NODE_COMPONENT;
    node->symbol = component;
    node->type = component->type;
    node->rank = MAX(component->rank, node->a->rank);
    fold(scope, node);
}

/* ---- Brackets ---- */

static void resolve_subscripts(Scope *scope, Node *node)
{
    const Symbol *array = node->a->symbol;
    if (list_length(node->items) != array->rank) {
        fault(scope, node->span, "give one subscript for each dimension",
              "'%s' has rank %d, but its subscripts number %d", array->name, array->rank,
              list_length(node->items));
        abandon(node);
        return;
    }
    node->kind = NODE_SUBSCRIPT;
    node->type = node->a->type;
    node->rank = node->a->kind == NODE_COMPONENT ? node->a->a->rank : 0;
    FOR_EACH (Node, subscript, node->items) {
        resolve_expression(scope, subscript);
        node->rank += subscript->rank > 0;
        if (subscript->type->class == DATA_REAL)
            node->items->pdata[subscript_index] =
                conversion(scope, subscript, default_type(scope, DATA_INTEGER));
        else if (subscript->kind == NODE_KEYWORD || subscript->rank > 1 ||
                 (subscript->type->class != DATA_INTEGER && subscript->type->class != DATA_FOREIGN))
            fault(scope, subscript->span, "use an integer, a range or a vector of integers",
                  "this cannot be a subscript of '%s'", array->name);
    }
    fold(scope, node);
}

static bool is_one_range(const List *items)
{
    return list_length(items) == 1 && ((const Node *)list_at(items, 0))->kind == NODE_RANGE;
}

static void resolve_substring(Scope *scope, Node *node)
{
    Node *range = list_at(node->items, 0);
    resolve_expression(scope, range);
    long first = 1, last = node->a->type->length;
    bool is_known = (!range->a || evaluate_integer(scope, range->a, &first)) &&
                    (range->b ? evaluate_integer(scope, range->b, &last) : last >= 0);
    *node = (Node){.kind = NODE_SUBSTRING,
                   .span = node->span,
                   .rank = node->a->rank,
                   .a = node->a,
                   .b = range->a,
                   .c = range->b,
                   .type = character_type(is_known ? MAX(last - first + 1, 0) : LENGTH_COMPUTED)};
    fold(scope, node);
}

/* What the brackets apply to has been resolved. */
static void resolve_brackets(Scope *scope, Node *node)
{
    const Node *base = node->a;
    bool is_whole = base->kind == NODE_VARIABLE || base->kind == NODE_COMPONENT;
    if (is_whole && base->symbol->rank) {
        resolve_subscripts(scope, node);
    } else if (base->type->class == DATA_CHARACTER && is_one_range(node->items)) {
        resolve_substring(scope, node);
    } else if (base->type->class == DATA_PROCEDURE) {
        resolve_indirect_call(scope, node, true);
    } else if (base->type->class == DATA_FOREIGN) {
        resolve_foreign_call(scope, node);
    } else {
        fault(scope, node->span, "declare it with dimensions", "'%s' is not an array or a function",
              base->text ? base->text : "this");
        abandon(node);
    }
}

/* A scalar with brackets after it is really a function, unless they hold a substring's range. */
static bool is_called(Scope *scope, Symbol *symbol, const List *items)
{
    if (!symbol || (symbol->kind != SYMBOL_VARIABLE && symbol->kind != SYMBOL_CONSTANT))
        return true;
    if (symbol->declaration->is_intrinsic)
        return true;
    complete(scope, symbol);
    if (symbol->rank || symbol->declaration->fault || symbol->kind == SYMBOL_CONSTANT || symbol->selector)
        return false;
    return !is_one_range(items);
}

void resolve_reference(Scope *scope, Node *node)
{
    if (node->kind == NODE_NAME) {
        resolve_name(scope, node);
        return;
    }
    if (node->kind == NODE_MEMBER) {
        resolve_member(scope, node);
        return;
    }
    Node *base = node->a;
    if (base->kind == NODE_NAME) {
        scope = scope_of_query(scope, base);
        Symbol *symbol = lookup(scope, base->text);
        if (is_called(scope, symbol, node->items)) {
            resolve_named_call(scope, node, symbol, true);
            return;
        }
        refer_to(scope, base, symbol);
    } else if (base->kind == NODE_MEMBER && resolve_binding_call(scope, node, true)) {
        return;
    }
    resolve_expression(scope, base);
    resolve_brackets(scope, node);
}
