/* Works out the type, shape and value of a symbol from its declarations. */
#include "front/fortran/meaning/constants.h"

const DataType *implicit_type(Scope *scope, const char *name)
{
    int letter = g_ascii_islower(name[0]) ? name[0] - 'a' : -1;
    for (Scope *around = scope; around; around = around->host) {
        const Names *names = around->names;
        if (letter >= 0 && names->implicit[letter])
            return resolve_spec(around, names->implicit[letter], NULL, around->unit->span);
        if (names->has_implicit_none)
            return NULL;
        if (around->is_interface || (around->unit->kind == UNIT_SUBMODULE && names->unit == around))
            break;
    }
    return default_type(scope, name[0] >= 'i' && name[0] <= 'n' ? DATA_INTEGER : DATA_REAL);
}

const char *binding_label(Scope *scope, const Attribute *bind, const char *name)
{
    if (!bind->value)
        return name;
    const Node *label = evaluate(scope, resolved_copy(scope, bind->value));
    if (!label || label->kind != NODE_STRING) {
        fault(scope, bind->value->span, "give NAME= a character constant",
              "the binding label of '%s' is not a constant", name);
        return name;
    }
    const char *text = g_strstrip(arena_format("%s", label->text));
    return *text ? text : NULL;
}

/* ---- Types ---- */

static const DataType *declared_procedure_type(Symbol *symbol)
{
    const Declaration *declared = symbol->declaration;
    Scope *scope = declared->home;
    const TypeSpec *spec = declared->spec;
    if (declared->interface)
        return callable_type(declared->interface, NULL);
    if (!spec || !is(spec->keyword, "procedure"))
        return callable_type(NULL, spec ? resolve_spec(scope, spec, declared->length, symbol->span) : NULL);
    return resolve_spec(scope, spec, NULL, symbol->span);
}

static const DataType *declared_type(Symbol *symbol)
{
    const Declaration *declared = symbol->declaration;
    Scope *scope = declared->home;
    if (declared->given)
        return declared->given;
    if (declared->is_enumerator)
        return intrinsic_type(scope, DATA_INTEGER, 4);
    if (declared->is_external || (declared->spec && is(declared->spec->keyword, "procedure")))
        return declared_procedure_type(symbol);
    if (declared->spec)
        return resolve_spec(scope, declared->spec, declared->length, symbol->span);
    const DataType *type = implicit_type(scope, symbol->name);
    if (type)
        return type;
    /* A dummy may yet turn out to be a subroutine; using it as data is the fault. */
    if (symbol->is_dummy && !declared->dimensions)
        return callable_type(NULL, NULL);
    fault_undeclared(scope, symbol->span, "no type is declared for", symbol->name);
    return &foreign_value;
}

/* ---- Shapes ---- */

static ShapeKind shape_kind(const Symbol *symbol, const Node *last)
{
    if (last->kind == NODE_STAR)
        return SHAPE_ASSUMED_RANK;
    if (last->b)
        return last->b->kind == NODE_STAR ? SHAPE_ASSUMED_SIZE : SHAPE_EXPLICIT;
    return symbol->is_pointer || symbol->is_allocatable ? SHAPE_DEFERRED : SHAPE_ASSUMED;
}

static Node *resolve_bound(Scope *scope, const Node *written)
{
    Node *bound = resolved_copy(scope, written);
    long value = 0;
    if (bound->kind != NODE_INTEGER && evaluate_integer(scope, bound, &value))
        return integer_value(bound->type, value);
    /* As in the old `real a(x)`, which compilers truncate. */
    return bound->type->class == DATA_REAL ? conversion(scope, bound, default_type(scope, DATA_INTEGER))
                                           : bound;
}

static void complete_shape(Symbol *symbol)
{
    const List *written = symbol->declaration->dimensions;
    Scope *scope = symbol->declaration->home;
    if (!list_length(written))
        return;
    if (list_length(written) > MOST_DIMENSIONS) {
        fault(scope, symbol->span, "merge some of its dimensions", "'%s' has more than %d dimensions",
              symbol->name, MOST_DIMENSIONS);
        return;
    }
    symbol->shape = shape_kind(symbol, list_last(written));
    if (symbol->shape == SHAPE_ASSUMED_RANK)
        return;
    symbol->rank = list_length(written);
    symbol->dimensions = NEW_ARRAY(Dimension, symbol->rank);
    FOR_EACH (Node, range, symbol->shape == SHAPE_DEFERRED ? NULL : written) {
        Dimension *dimension = &symbol->dimensions[range_index];
        dimension->lower =
            range->a ? resolve_bound(scope, range->a) : integer_value(default_type(scope, DATA_INTEGER), 1);
        dimension->is_literal = range->b && range->b->kind == NODE_INTEGER;
        if (range->b && range->b->kind != NODE_STAR)
            dimension->upper = resolve_bound(scope, range->b);
    }
}

/* Projects hide a module's ALLOCATABLE from Tapenade behind bounds that are variables, or not even declared.
 */
static void complete_module_shape(Symbol *array)
{
    Resolver *resolver = array->scope->names->resolver;
    const Diagnostic **outer = resolver->blame;
    const Diagnostic *spared = NULL;
    resolver->blame = &spared;
    complete_shape(array);
    resolver->blame = outer;
    if (array->shape != SHAPE_EXPLICIT || (!spared && element_count(array) >= 0)) {
        share_fault(array->scope, spared);
        return;
    }
    array->shape = SHAPE_DEFERRED;
    array->dimensions = NEW_ARRAY(Dimension, array->rank);
    array->is_allocatable = array->has_false_bounds = true;
}

/* Of a constant declared with stars. */
static void take_shape_and_length(Symbol *constant, const Node *expression, const Node *value)
{
    const Scope *scope = constant->declaration->home;
    const Node *first = value ? value_element(value, 0) : NULL;
    if (constant->type->class == DATA_CHARACTER && constant->type->length == LENGTH_ASSUMED)
        constant->type = character_type((first ? first : expression)->type->length);
    if (constant->shape != SHAPE_ASSUMED_SIZE || expression->rank != constant->rank)
        return;
    constant->shape = SHAPE_EXPLICIT;
    for (int i = 0; i < constant->rank; i++) {
        Dimension *dimension = &constant->dimensions[i];
        long extent = static_extent(scope, value ? value : expression, i);
        if (extent >= 0)
            dimension->upper = integer_value(dimension->lower->type, dimension->lower->integer + extent - 1);
    }
}

/* ---- Values ---- */

static Node *enumerator_value(Symbol *constant)
{
    Symbol *previous = constant->declaration->previous;
    if (previous)
        complete(constant->scope, previous);
    const Node *before = previous ? previous->declaration->value : NULL;
    return integer_value(constant->type, before ? before->integer + 1 : 0);
}

static void complete_constant(Symbol *constant)
{
    Declaration *declared = constant->declaration;
    Scope *scope = declared->home;
    if (!declared->initial && !declared->is_enumerator) {
        fault(scope, constant->span, "give it one after =", "the constant '%s' has no value", constant->name);
        return;
    }
    Node *expression =
        declared->initial ? resolved_copy(scope, declared->initial) : enumerator_value(constant);
    Node *value = evaluate(scope, expression);
    take_shape_and_length(constant, expression, value);
    declared->expression = expression;
    declared->value = value ? convert_value(scope, value, constant->type) : NULL;
    if (constant->rank || constant->type->class == DATA_DERIVED)
        set_initial(constant, declared->value ? declared->value : expression);
}

static void complete_initial(Symbol *symbol)
{
    Scope *scope = symbol->declaration->home;
    Node *initial = copy_node(symbol->declaration->initial);
    resolve_argument(scope, initial);
    if (initial->kind == NODE_PROCEDURE)
        initial->symbol->is_addressed = true;
    set_initial(symbol, initial);
}

static bool has_constant_size(const Symbol *variable)
{
    return (variable->shape == SHAPE_DEFERRED || element_count(variable) >= 0) &&
           (variable->type->class != DATA_CHARACTER || variable->type->length != LENGTH_COMPUTED);
}

static bool is_static(const Symbol *variable)
{
    const Declaration *declared = variable->declaration;
    const Scope *scope = declared->home;
    if (variable->is_dummy || variable->is_result || declared->is_automatic)
        return false;
    return is_module(scope) || declared->is_saved || declared->is_in_common || declared->initial ||
           (scope->names->saves_all && has_constant_size(variable));
}

/* A variable, a constant or a component. */
void complete_entity(Symbol *symbol)
{
    Declaration *declared = symbol->declaration;
    Scope *scope = declared->home;
    if (declared->unsupported)
        fault(scope, symbol->span, "keep it out of the code that is differentiated",
              "'%s' is %s, which is not supported", symbol->name, declared->unsupported);
    symbol->type = declared_type(symbol);
    if (symbol->type->class == DATA_DERIVED && symbol->kind != SYMBOL_COMPONENT)
        require_type(scope, symbol->type->derived);
    if (symbol->kind == SYMBOL_VARIABLE && is_module(scope) && scope->file && scope->file->is_lenient &&
        !declared->initial && !declared->is_in_common)
        complete_module_shape(symbol);
    else
        complete_shape(symbol);
    if (declared->bind)
        symbol->label = binding_label(scope, declared->bind, symbol->name);

    if (symbol->kind == SYMBOL_CONSTANT)
        complete_constant(symbol);
    else if (declared->initial)
        complete_initial(symbol);
    if (symbol->kind != SYMBOL_VARIABLE)
        return;
    if (symbol->type->class == DATA_PROCEDURE && !symbol->is_dummy && !symbol->is_pointer) {
        symbol->kind = SYMBOL_PROCEDURE;
        declared->is_stub = true;
    } else {
        symbol->is_static = is_static(symbol);
    }
}

static void complete_by_kind(Symbol *symbol)
{
    if (symbol->kind == SYMBOL_TYPE) {
        complete_type(symbol);
    } else if (symbol->kind == SYMBOL_PROCEDURE) {
        complete_procedure(symbol);
    } else if (symbol->kind == SYMBOL_VARIABLE || symbol->kind == SYMBOL_CONSTANT) {
        if (symbol->declaration->is_intrinsic)
            return;
        complete_entity(symbol);
        list_add(symbol->scope->symbols, symbol);
    }
}

void complete(Scope *user, Symbol *symbol)
{
    Declaration *declared = symbol->declaration;
    if (declared->stage == STAGE_COLLECTED) {
        Resolver *resolver = user->names->resolver;
        const Diagnostic **outer = resolver->blame;
        resolver->blame = &declared->fault;
        declared->stage = STAGE_COMPLETING;
        complete_by_kind(symbol);
        declared->stage = STAGE_COMPLETE;
        resolver->blame = outer;
    }
    share_fault(user, declared->fault);
}

/* ---- Scopes ---- */

static void resolve_namelist(Scope *scope, const Statement *statement)
{
    Symbol *group = meaning_of_kind(lookup_here(scope, statement->name), SYMBOL_NAMELIST);
    FOR_EACH (Entity, entity, group ? statement->entities : NULL) {
        Symbol *member = data_named(scope, entity->name, entity->span);
        if (member)
            list_add(group->members, member);
    }
}

/* Several statements may continue one block. */
static void resolve_commons(Scope *scope)
{
    Map *blocks = NULL;
    FOR_EACH (Statement, statement, scope->names->storage) {
        if (statement->kind != STATEMENT_COMMON)
            continue;
        blocks = blocks ? blocks : map_new_by_text();
        if (!map_has(blocks, statement->name))
            note_common(scope, statement->name, map_list(blocks, statement->name));
        FOR_EACH (Entity, entity, statement->entities)
            list_add(map_get(blocks, statement->name), declare_name(scope, entity->name, entity->span));
    }
}

void complete_scope(Scope *scope)
{
    Resolver *resolver = scope->names->resolver;
    FOR_EACH (Symbol, symbol, scope->names->declared) {
        /* A fault hurts only the users of a procedure, or of anything that a module declares. */
        const Diagnostic *spared = NULL;
        resolver->blame = is_module(scope) || symbol->kind != SYMBOL_VARIABLE ? &spared : NULL;
        complete(scope, symbol);
        if (symbol->kind == SYMBOL_TYPE)
            require_type(scope, symbol);
        resolver->blame = NULL;
    }
    resolve_commons(scope);
    FOR_EACH (Statement, statement, scope->names->storage) {
        if (statement->kind == STATEMENT_EQUIVALENCE)
            note_equivalence(scope, statement);
        else if (statement->kind == STATEMENT_DATA)
            resolve_data(scope, statement);
        else if (statement->kind == STATEMENT_NAMELIST)
            resolve_namelist(scope, statement);
    }
}
