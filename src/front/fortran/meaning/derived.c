/* Derived types: their components, layout and bindings, and their constructors. */
#include "front/fortran/meaning/resolver.h"

/* The size of gfortran's descriptor of an array. */
enum { DESCRIPTOR_BYTES = 40, BYTES_PER_DIMENSION = 24 };

Symbol *find_component(const Symbol *type, const char *name)
{
    for (; type; type = type->parent)
        FOR_EACH (Symbol, component, type->components)
            if (is(component->name, name))
                return component;
    return NULL;
}

List *all_components(const Symbol *type)
{
    List *components = type->parent ? all_components(type->parent) : list_new();
    FOR_EACH (Symbol, component, type->components)
        if (!type->parent || component_index > 0)
            list_add(components, component);
    return components;
}

static void place_component(Symbol *type, Symbol *component)
{
    long bytes = element_bytes(component->type) * MAX(element_count(component), 0);
    int alignment = element_alignment(component->type);
    if (component->is_pointer || component->is_allocatable) {
        alignment = sizeof(void *);
        bytes = component->rank ? DESCRIPTOR_BYTES + BYTES_PER_DIMENSION * component->rank : alignment;
        bytes += component->type->is_polymorphic ? alignment : 0;
    }
    component->offset = (type->bytes + alignment - 1) / alignment * alignment;
    type->bytes = component->offset + bytes;
    type->declaration->alignment = MAX(type->declaration->alignment, alignment);
    component->declaration->stage = STAGE_COMPLETE;
    list_add(type->components, component);
}

/* Completes a type that another holds by value. False if that would have it hold itself. */
static bool complete_held(Symbol *holder, Symbol *held)
{
    if (held->declaration->stage == STAGE_COMPLETING) {
        fault(holder->scope, holder->span, "make the component a POINTER or ALLOCATABLE",
              "the type '%s' contains itself", holder->name);
        return false;
    }
    complete(holder->scope, held);
    return true;
}

static void inherit(Symbol *type, const char *name)
{
    const DataType *base = resolve_spec(type->scope, NEW(TypeSpec, "type", .name = name), NULL, type->span);
    if (base->imports)
        fault_missing_module(type->scope, type->span, base->imports,
                             arena_format("the parent of '%s'", type->name));
    if (base->class != DATA_DERIVED || !complete_held(type, base->derived))
        return;
    type->parent = base->derived;
    list_add_all(type->bindings, type->parent->bindings);
    Symbol *component = new_symbol(type->scope, SYMBOL_COMPONENT, name, type->span);
    component->type = base;
    place_component(type, component);
}

/* An integer has no derivative, so a fault in its declaration need hurt only those who use it. */
static void complete_component(Symbol *component)
{
    Resolver *resolver = component->scope->names->resolver;
    const Diagnostic **outer = resolver->blame;
    const TypeSpec *spec = component->declaration->spec;
    if (component->scope->file && component->scope->file->is_lenient && spec && is(spec->keyword, "integer"))
        resolver->blame = &component->declaration->fault;
    complete_entity(component);
    resolver->blame = outer;
}

static void add_components(Symbol *type, const Statement *declaration, bool is_private)
{
    FOR_EACH (Entity, entity, declaration->entities) {
        Symbol *component = new_symbol(type->scope, SYMBOL_COMPONENT, entity->name, entity->span);
        component->is_private = is_private;
        apply_entity(component, declaration, entity);
        complete_component(component);
        if (component->type->class == DATA_DERIVED && !component->is_pointer && !component->is_allocatable &&
            !complete_held(type, component->type->derived))
            component->type = &foreign_value;
        place_component(type, component);
    }
}

/* ---- Bindings ---- */

const Binding *find_binding(const Symbol *type, const char *name)
{
    FOR_EACH (Binding, binding, type->bindings)
        if (is(binding->name, name))
            return binding;
    return NULL;
}

int passed_dummy(const Symbol *procedure, const Attribute *pass)
{
    if (!procedure || (pass && is(pass->name, "nopass")))
        return -1;
    FOR_EACH (Symbol, dummy, procedure->dummies)
        if (!pass || !pass->word || is(dummy->name, pass->word))
            return dummy_index;
    return -1;
}

static Symbol *procedure_named(Symbol *type, const char *name, Span span)
{
    Symbol *procedure = specific_meaning(lookup(type->scope, name));
    if (procedure && procedure->kind == SYMBOL_VARIABLE)
        complete(type->scope, procedure);
    if (procedure && procedure->kind == SYMBOL_PROCEDURE && characteristics(procedure))
        return procedure;
    const Symbol *foreign = procedure ? procedure : guess_foreign(type->scope, name);
    if (foreign && foreign->imports)
        fault_missing_module(type->scope, span, foreign->imports, arena_format("the binding to '%s'", name));
    else
        fault_undeclared(type->scope, span, "there is no procedure with an interface called", name);
    return NULL;
}

static void add_binding(Symbol *type, const Statement *statement, const Entity *entity)
{
    bool is_deferred = statement->spec && statement->spec->name;
    const char *name = is_deferred ? statement->spec->name : entity->target ? entity->target : entity->name;
    Symbol *procedure = procedure_named(type, name, entity->span);
    if (!procedure)
        return;
    const Attribute *pass = find_attribute(statement->attributes, "nopass");
    pass = pass ? pass : find_attribute(statement->attributes, "pass");
    const Symbol *interface = characteristics(procedure);
    Binding *binding = NEW(Binding, entity->name, is_deferred ? NULL : link_procedure(procedure),
                           interface->definition, passed_dummy(interface, pass));
    int position = list_index(type->bindings, find_binding(type, entity->name));
    if (position >= 0)
        type->bindings->pdata[position] = binding;
    else
        list_add(type->bindings, binding);
}

static void add_bindings(Symbol *type, const Statement *statement)
{
    Declaration *declared = type->declaration;
    FOR_EACH (Entity, entity, statement->entities) {
        if (is(statement->name, "generic")) {
            declared->generics = declared->generics ? declared->generics : map_new_by_text();
            list_add(map_list(declared->generics, entity->name), entity->target);
        } else if (is(statement->name, "final")) {
            Symbol *final = procedure_named(type, entity->name, entity->span);
            if (final)
                list_add(type->finals, link_procedure(final));
        } else {
            add_binding(type, statement, entity);
        }
    }
}

List *generic_bindings(const Symbol *type, const char *name)
{
    List *bindings = NULL;
    for (const Symbol *owner = type; owner; owner = owner->parent) {
        Map *generics = owner->declaration->generics;
        FOR_EACH (const char, specific, generics ? map_get(generics, name) : NULL) {
            bindings = bindings ? bindings : list_new();
            if (find_binding(type, specific))
                list_add_once(bindings, find_binding(type, specific));
        }
    }
    return bindings;
}

/* ---- Whole types ---- */

void complete_type(Symbol *type)
{
    const Statement *definition = type->declaration->statement;
    type->type = derived_type(type, false);
    type->components = list_new();
    type->bindings = list_new();
    type->finals = list_new();
    type->extensions = list_new();
    type->is_abstract = find_attribute(definition->attributes, "abstract");
    type->is_interoperable = find_attribute(definition->attributes, "bind");
    const Attribute *extends = find_attribute(definition->attributes, "extends");
    if (extends && extends->word)
        inherit(type, extends->word);

    bool is_private = false;
    FOR_EACH (Statement, statement, definition->body) {
        if (statement->kind == STATEMENT_UNSUPPORTED)
            fault(type->scope, statement->span, "declare the type in standard Fortran", "%s is not supported",
                  statement->name);
        type->is_sequence |= find_attribute(statement->attributes, "sequence") != NULL;
        is_private |= !statement->spec && find_attribute(statement->attributes, "private");
        add_components(type, statement, is_private);
    }
    int alignment = element_alignment(type->type);
    type->bytes = (type->bytes + alignment - 1) / alignment * alignment;
    FOR_EACH (Statement, statement, definition->other)
        if (statement->kind == STATEMENT_BINDING)
            add_bindings(type, statement);
    list_add(type->scope->names->resolver->meaning->types, type);
}

/* A type that is being completed will check what it leads to when something else requires it. */
void require_type(Scope *user, Symbol *type)
{
    Declaration *declared = type->declaration;
    complete(user, type);
    if (declared->is_checked || declared->stage != STAGE_COMPLETE)
        return;
    declared->is_checked = true;
    Resolver *resolver = user->names->resolver;
    const Diagnostic **outer = resolver->blame;
    resolver->blame = &declared->fault;
    FOR_EACH (Symbol, component, type->components)
        if (component->type->class == DATA_DERIVED)
            require_type(user, component->type->derived);
    resolver->blame = outer;
    share_fault(user, declared->fault);
}

static bool declared_alike(const Symbol *a, const Symbol *b)
{
    if (!same_data_type(a->type, b->type) || list_length(a->components) != list_length(b->components))
        return false;
    FOR_EACH (Symbol, component, a->components) {
        const Symbol *other = list_at(b->components, component_index);
        if (!is(component->name, other->name) || !same_data_type(component->type, other->type) ||
            component->rank != other->rank || element_count(component) != element_count(other))
            return false;
    }
    return true;
}

static const Binding *own_assignment(const Symbol *type)
{
    const List *bindings = generic_bindings(type, "assignment(=)");
    FOR_EACH (Binding, binding, bindings) {
        const List *dummies = binding->interface->procedure->dummies;
        bool fits = list_length(dummies) == 2;
        FOR_EACH (Symbol, dummy, dummies)
            fits = fits && !dummy->rank && type_accepts(dummy->type, type->type);
        if (fits)
            return binding;
    }
    return NULL;
}

void finish_types(Meaning *meaning)
{
    List *sound = list_new();
    Map *by_name = map_new_by_text();
    FOR_EACH (Symbol, type, meaning->types) {
        if (type->declaration->fault)
            continue;
        list_add(sound, type);
        if (type->parent)
            list_add(type->parent->extensions, type);
        type->assignment = own_assignment(type);
        if (!type->is_sequence && !type->is_interoperable)
            continue;
        List *namesakes = map_list(by_name, type->name);
        FOR_EACH (Symbol, earlier, namesakes)
            if (!type->same_as && declared_alike(earlier, type))
                type->same_as = earlier;
        if (!type->same_as)
            list_add(namesakes, type);
    }
    meaning->types = sound;
}

/* ---- Constructors ---- */

/* A value for an ancestor as a whole stands for one for each of its components. */
static void give_component(Node *constructor, const List *components, Symbol *component, Node *value)
{
    int position = list_index(components, component);
    if (position >= 0) {
        constructor->items->pdata[position] = value;
        return;
    }
    const List *inherited = all_components(component->type->derived);
    FOR_EACH (Symbol, part, inherited) {
        Node *piece = value->kind == NODE_STRUCTURE
                          ? list_at(value->items, part_index)
                          : NEW(Node, .kind = NODE_COMPONENT, .span = value->span, .a = value, .symbol = part,
                                .type = part->type, .rank = part->rank);
        give_component(constructor, components, part, piece);
    }
}

void resolve_constructor(Scope *scope, Node *node, Symbol *type)
{
    require_type(scope, type);
    const List *arguments = node->items, *components = all_components(type);
    *node = (Node){
        .kind = NODE_STRUCTURE, .span = node->span, .type = type->type, .symbol = type, .items = list_new()};
    for (int i = 0; i < list_length(components); i++)
        list_add(node->items, absent_node(node->span));
    FOR_EACH (Node, argument, arguments) {
        bool is_named = argument->kind == NODE_KEYWORD;
        Symbol *component =
            is_named ? find_component(type, argument->text) : list_at(components, argument_index);
        if (component)
            give_component(node, components, component, is_named ? argument->a : argument);
        else
            fault(scope, argument->span, "give one value for each component",
                  "the type '%s' has no component for this value", type->name);
    }
}
