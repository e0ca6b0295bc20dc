/* Decides which procedure a reference calls, and pairs its arguments with the dummies. */
#include "base/generated.h"
#include "front/fortran/meaning/resolver.h"

void resolve_arguments(Scope *scope, List *arguments)
{
    FOR_EACH (Node, argument, arguments)
        resolve_argument(scope, argument);
}

static int dummy_position(const Symbol *procedure, const char *name)
{
    FOR_EACH (Symbol, dummy, procedure->dummies)
        if (is(dummy->name, name))
            return dummy_index;
    return -1;
}

List *pair_arguments(const Symbol *procedure, const List *arguments, Node *object, int passed)
{
    static const Node absent = {.kind = NODE_ABSENT, .type = &no_type};
    int count = list_length(procedure->dummies), next = 0;
    List *paired = list_new();
    for (int i = 0; i < count; i++)
        list_add(paired, object && i == passed ? object : &absent);
    FOR_EACH (Node, argument, arguments) {
        if (argument->kind == NODE_LABEL) {
            list_add(paired, argument);
            continue;
        }
        next += object && next == passed;
        int position = argument->kind == NODE_KEYWORD ? dummy_position(procedure, argument->text) : next++;
        if (position < 0 || position >= count || list_at(paired, position) != &absent)
            return NULL;
        paired->pdata[position] = argument->kind == NODE_KEYWORD ? argument->a : argument;
    }
    FOR_EACH (Symbol, dummy, procedure->dummies)
        if (list_at(paired, dummy_index) == &absent && !dummy->is_optional)
            return NULL;
    return paired;
}

static void fault_mismatch(Scope *scope, Span span, const Symbol *procedure)
{
    GString *dummies = text_new();
    FOR_EACH (Symbol, dummy, procedure->dummies)
        g_string_append_printf(dummies, dummy->is_optional ? "%s[%s]" : "%s%s", dummy_index ? ", " : "",
                               dummy->name);
    fault(scope, span, arena_format("call it as %s(%s)", procedure->name, dummies->str),
          "these arguments do not match those of '%s'", procedure->name);
}

/* Fills in a call's arguments and result. False after a fault. */
static bool call_through_interface(Scope *scope, Node *call, Symbol *interface, const List *arguments,
                                   Node *object, int passed)
{
    complete(scope, interface);
    call->items = pair_arguments(interface, arguments, object, passed);
    if (!call->items) {
        fault_mismatch(scope, call->span, interface);
        return false;
    }
    if (interface->result)
        complete(scope, interface->result);
    const Symbol *result = interface->result ? interface->result : interface;
    call->type = result->type;
    call->rank = result->rank;
    if (call->type->class == DATA_CHARACTER && call->type->length < 0)
        call->type = character_type(LENGTH_COMPUTED);
    FOR_EACH (Node, argument, interface->interface.is_elemental ? call->items : NULL)
        call->rank = MAX(call->rank, argument->rank);
    return true;
}

/* Tapenade needs no declaration of a function whose source it has, so projects strip interfaces from what
 * they give it. */
static const DataType *borrowed_type(const Scope *scope, Symbol *function)
{
    if (!scope->file->is_lenient || !function || !function->definition)
        return NULL;
    complete(function->definition, function);
    if (function->result)
        complete(function->definition, function->result);
    const Symbol *result = function->result;
    if (!result || result->rank || result->is_pointer || result->is_allocatable ||
        result->type->class < DATA_INTEGER || result->type->class > DATA_LOGICAL)
        return NULL;
    Scope *unit = scope->names->unit;
    unit->borrowed = unit->borrowed ? unit->borrowed : list_new();
    list_add_once(unit->borrowed, function);
    return result->type;
}

static bool call_implicitly(Scope *scope, Node *call, const Symbol *procedure, const List *arguments,
                            bool is_function)
{
    FOR_EACH (Node, argument, arguments) {
        if (argument->kind == NODE_KEYWORD) {
            fault(scope, argument->span, "give it an interface, or pass the arguments by position",
                  "'%s' has no interface here, so it cannot take keywords", procedure->name);
            return false;
        }
    }
    call->items = arguments ? (List *)arguments : list_new();
    call->type = is_function ? procedure->type->result : &no_type;
    call->type = call->type ? call->type : borrowed_type(scope, call->symbol);
    if (!call->type)
        fault_undeclared(scope, call->span, "no type is declared for the function", procedure->name);
    return call->type != NULL;
}

static bool is_called_rightly(Scope *scope, const Node *call, const char *name, bool is_function)
{
    if ((call->type->class != DATA_NONE) == is_function)
        return true;
    if (is_function)
        fault(scope, call->span, "use CALL", "'%s' is a subroutine, so it has no value", name);
    else
        fault(scope, call->span, "assign its value to a variable", "'%s' is a function, not a subroutine",
              name);
    return false;
}

/* `callee` is a procedure, or a variable or component that leads to one. */
static bool fill_call(Scope *scope, Node *call, Symbol *callee, const List *arguments, Node *object,
                      bool is_function)
{
    Symbol *interface = characteristics(callee);
    bool is_filled = interface ? call_through_interface(scope, call, interface, arguments, object,
                                                        passed_dummy(interface, callee->declaration->pass))
                               : call_implicitly(scope, call, callee, arguments, is_function);
    return is_filled && is_called_rightly(scope, call, callee->name, is_function);
}

static void finish_call(Scope *scope, Node *node, const Node *call, bool is_sound)
{
    *node = *call;
    if (is_sound)
        choose_copy(scope, node);
    else
        abandon(node);
}

void make_call(Scope *scope, Node *node, Symbol *procedure, const List *arguments, bool is_function)
{
    complete(scope, procedure);
    Node call = {.kind = NODE_CALL, .span = node->span};
    if (procedure->kind == SYMBOL_VARIABLE)
        call.a = NEW(Node, .kind = NODE_VARIABLE, .span = node->span, .text = procedure->name,
                     .symbol = procedure, .type = procedure->type);
    else
        call.symbol = link_procedure(procedure);
    finish_call(scope, node, &call, fill_call(scope, &call, procedure, arguments, NULL, is_function));
}

void resolve_indirect_call(Scope *scope, Node *node, bool is_function)
{
    resolve_arguments(scope, node->items);
    Node *pointer = node->a;
    Symbol *callee =
        pointer->kind == NODE_VARIABLE || pointer->kind == NODE_COMPONENT ? pointer->symbol : NULL;
    Node call = {.kind = NODE_CALL, .span = node->span, .a = pointer};
    if (!callee)
        fault(scope, node->span, "assign it to a procedure pointer first", "this cannot be called");
    finish_call(scope, node, &call,
                callee && fill_call(scope, &call, callee, node->items, pointer->a, is_function));
}

void resolve_foreign_call(Scope *scope, Node *node)
{
    resolve_arguments(scope, node->items);
    node->kind = NODE_FOREIGN;
    node->type = &foreign_value;
    if (!node->items)
        node->items = list_new();
    if (node->a->kind == NODE_ABSENT)
        abandon(node);
}

/* ---- Type-bound procedures ---- */

void make_bound_call(Scope *scope, Node *node, const Binding *binding, Node *object, const List *arguments)
{
    Symbol *interface = binding->interface->procedure;
    Node call = {
        .kind = NODE_CALL, .span = node->span, .symbol = binding->procedure ? binding->procedure : interface};
    if (object->type->is_polymorphic) {
        call.text = binding->name;
        call.b = object;
    }
    finish_call(scope, node, &call,
                call_through_interface(scope, &call, interface, arguments, object, binding->passed));
}

bool resolve_binding_call(Scope *scope, Node *node, bool is_function)
{
    Node *object = node->a->a;
    const char *name = node->a->text;
    resolve_expression(scope, object);
    Symbol *type = object->type->derived;
    if (!type)
        return false;
    complete(scope, type);
    const Binding *binding = find_binding(type, name);
    if (!binding && !generic_bindings(type, name))
        return false;
    resolve_arguments(scope, node->items);
    binding = binding ? binding : choose_binding(scope, name, object, node->items);
    if (binding)
        make_bound_call(scope, node, binding, object, node->items);
    else
        fault_no_specific(scope, node->span, name, node->items);
    if (node->kind != NODE_CALL || !is_called_rightly(scope, node, name, is_function))
        abandon(node);
    return true;
}

/* ---- Names ---- */

static void call_foreign(Scope *scope, Node *node, Symbol *foreign)
{
    refer_to(scope, node->a, foreign);
    resolve_foreign_call(scope, node);
    bool is_test = is(foreign->name, "c_associated");
    if ((is_test || is(foreign->name, "c_loc")) && list_length(node->items) == 1 &&
        is_generated_source(node->span.file))
        *node = (Node){.kind = NODE_INTRINSIC,
                       .span = node->span,
                       .text = foreign->name,
                       .items = node->items,
                       .type = is_test ? default_type(scope, DATA_LOGICAL)
                                       : NEW(DataType, .class = DATA_ADDRESS)};
}

static void call_intrinsic(Scope *scope, Node *node, const char *name, bool is_function)
{
    if (resolve_intrinsic(scope, node, name, is_function))
        return;
    fault_no_specific(scope, node->span, name, node->items);
    abandon(node);
}

static void call_generic(Scope *scope, Node *node, Symbol *generic, bool is_function)
{
    const char *name = node->a->text;
    Symbol *specific = choose_specific(scope, name, node->items, node->span);
    Symbol *type = meaning_of_kind(generic, SYMBOL_TYPE), *foreign = meaning_of_kind(generic, SYMBOL_FOREIGN);
    if (specific)
        make_call(scope, node, specific, node->items, is_function);
    else if (type && is_function)
        resolve_constructor(scope, node, type);
    else if (foreign)
        call_foreign(scope, node, foreign);
    else
        call_intrinsic(scope, node, name, is_function);
}

static bool is_data(const Symbol *symbol)
{
    const Declaration *declared = symbol->declaration;
    return symbol->kind == SYMBOL_VARIABLE && symbol->type->class != DATA_PROCEDURE && !symbol->is_result &&
           (declared->is_read || declared->is_in_common || declared->initial || symbol->rank ||
            symbol->selector);
}

/* Whether the symbol has only been given a type, as an intrinsic or an external function may be. */
static bool is_only_typed(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_VARIABLE && !symbol->is_dummy && !symbol->is_result &&
           symbol->type->class != DATA_PROCEDURE;
}

/* A name that is not known to be a procedure is an intrinsic if it can be, and else an external procedure.
 * One that may come from a module without source does so, unless an input defines it. */
static void call_undeclared(Scope *scope, Node *node, Symbol *symbol, bool is_function)
{
    const char *name = node->a->text;
    bool is_defined = is_defined_externally(scope, name);
    Symbol *foreign = symbol || is_defined ? NULL : guess_foreign(scope, name);
    if (is_intrinsic_name(name, is_function)) {
        if (resolve_intrinsic(scope, node, name, is_function)) {
            if (symbol)
                symbol->declaration->is_intrinsic = true;
            return;
        }
        if (!is_defined && !foreign && !symbol && is_function) {
            call_intrinsic(scope, node, name, is_function);
            return;
        }
    }
    if (foreign) {
        call_foreign(scope, node, foreign);
        return;
    }
    symbol = symbol ? symbol : declare_name(scope->names->unit, name, node->span);
    make_procedure(scope, symbol, is_function);
    make_call(scope, node, symbol, node->items, is_function);
}

/* %VAL and its kin only matter to a routine without source, which text calls. */
static void call_built_in(Scope *scope, Node *node)
{
    const char *name = node->a->text;
    if (is(name, "%ref") && list_length(node->items) == 1) {
        *node = *(Node *)list_at(node->items, 0);
        return;
    }
    fault(scope, node->span, "give the procedure an interface, with VALUE for that dummy",
          "%s is not supported", name);
    abandon(node);
}

static Symbol *procedure_with_result(const Symbol *result)
{
    FOR_EACH (Symbol, entry, result->scope->entries)
        if (entry->result == result)
            return entry;
    return result->scope->procedure;
}

/* `bessel_jn(first, last, x)` is `bessel_jn([(order, order = first, last)], x)`. */
static void list_bessel_orders(Node *call)
{
    if ((!is(call->a->text, "bessel_jn") && !is(call->a->text, "bessel_yn")) || list_length(call->items) != 3)
        return;
    static const char *const keywords[] = {"n1", "n2", "x"};
    Node *given[3] = {NULL};
    FOR_EACH (Node, item, call->items)
        for (int i = 0; i < 3; i++)
            if (item->kind == NODE_KEYWORD ? is(item->text, keywords[i]) : item_index == i)
                given[i] = item->kind == NODE_KEYWORD ? item->a : item;
    if (!given[0] || !given[1] || !given[2])
        return;
    Node *order = NEW(Node, .kind = NODE_NAME, .span = call->span, .text = "order");
    Node *control = NEW(Node, .kind = NODE_CONTROL, .span = call->span, .a = given[0], .b = given[1],
                        .d = copy_node(order));
    Node *loop = NEW(Node, .kind = NODE_IMPLIED, .span = call->span, .a = control, .items = list_of(order));
    call->items = list_of(NEW(Node, .kind = NODE_ARRAY, .span = call->span, .items = list_of(loop)));
    list_add(call->items, given[2]);
}

void resolve_named_call(Scope *scope, Node *node, Symbol *symbol, bool is_function)
{
    if (!symbol || symbol->declaration->is_intrinsic)
        list_bessel_orders(node);
    resolve_arguments(scope, node->items);
    if (symbol && symbol->kind == SYMBOL_VARIABLE)
        complete(scope, symbol);
    if (node->a->text[0] == '%') {
        call_built_in(scope, node);
    } else if (symbol && symbol->declaration->is_intrinsic) {
        call_intrinsic(scope, node, symbol->name, is_function);
    } else if (symbol && is_data(symbol)) {
        fault(scope, node->span, "give it dimensions if it is an array, or declare it EXTERNAL",
              "'%s' is used both as a scalar variable and with brackets after it", symbol->name);
        abandon(node);
    } else if (!symbol || is_only_typed(symbol)) {
        call_undeclared(scope, node, symbol, is_function);
    } else if (symbol->kind == SYMBOL_GENERIC) {
        call_generic(scope, node, symbol, is_function);
    } else if (symbol->kind == SYMBOL_TYPE && is_function) {
        resolve_constructor(scope, node, symbol);
    } else if (symbol->kind == SYMBOL_FOREIGN) {
        call_foreign(scope, node, symbol);
    } else if (symbol->is_result && symbol->type->class != DATA_PROCEDURE) {
        make_call(scope, node, procedure_with_result(symbol), node->items, is_function);
    } else if (symbol->kind == SYMBOL_VARIABLE || symbol->declaration->is_stub) {
        make_procedure(scope, symbol, is_function);
        make_call(scope, node, symbol, node->items, is_function);
    } else if (symbol->kind == SYMBOL_PROCEDURE || symbol->kind == SYMBOL_STATEMENT_FUNCTION) {
        make_call(scope, node, symbol, node->items, is_function);
    } else {
        fault(scope, node->span, "give one of them another name", "'%s' is not a procedure here",
              symbol->name);
        abandon(node);
    }
}

void resolve_subroutine_call(Scope *scope, Node *node)
{
    if (node->kind != NODE_APPLY)
        *node = (Node){
            .kind = NODE_APPLY, .span = node->span, .a = arena_copy(node, sizeof *node), .items = list_new()};
    Node *callee = node->a;
    if (callee->kind == NODE_NAME) {
        resolve_named_call(scope, node, lookup(scope, callee->text), false);
        return;
    }
    if (callee->kind == NODE_MEMBER && resolve_binding_call(scope, node, false))
        return;
    resolve_expression(scope, callee);
    if (callee->type->class == DATA_PROCEDURE) {
        resolve_indirect_call(scope, node, false);
        return;
    }
    if (callee->type->class != DATA_FOREIGN)
        fault(scope, node->span, "call a subroutine or a procedure pointer", "this cannot be called");
    resolve_foreign_call(scope, node);
}
