/* What objects of derived types do by themselves: default initialisation, deep copying, and emptying their
 * owners. The code is in line, but for types that are recursive or own a great deal, which get routines. */
#include "front/fortran/translate/procedures.h"
#include "front/fortran/translate/values/values.h"

static const List *possible_types(const DataType *type)
{
    if (type->class != DATA_DERIVED)
        return NULL;
    return type->is_polymorphic ? concrete_types(type->derived) : list_of(type->derived);
}

/* How many owners inline code would visit, counting no further than `most`. */
static int count_owners(const DataType *type, int most)
{
    int count = 0;
    const List *types = most > 0 ? possible_types(type) : NULL;
    FOR_EACH (Symbol, derived, types)
        FOR_EACH (Symbol, component, derived->components) {
            count += component->is_allocatable;
            if (!component->is_pointer)
                count += count_owners(component->type, most - count);
        }
    return count;
}

bool has_owners(const DataType *type)
{
    return count_owners(type, 1) > 0;
}

static bool holds_defined_part(const DataType *type, List *seen)
{
    const List *types = possible_types(type);
    FOR_EACH (Symbol, derived, types) {
        if (!list_add_once(seen, derived))
            continue;
        FOR_EACH (Symbol, component, derived->components)
            if (!component->is_pointer && component->type->class == DATA_DERIVED &&
                (component->type->derived->assignment || holds_defined_part(component->type, seen)))
                return true;
    }
    return false;
}

bool has_defined_parts(const DataType *type)
{
    return type->class == DATA_DERIVED && holds_defined_part(type, list_new());
}

bool has_deep_copy(const DataType *type)
{
    return has_owners(type) || has_defined_parts(type);
}

List *constructor_components(const Symbol *derived)
{
    List *components = derived->parent ? constructor_components(derived->parent) : list_new();
    FOR_EACH (Symbol, component, derived->components)
        if (!derived->parent || component_index > 0)
            list_add(components, component);
    return components;
}

/* ---- Routines ---- */

/* Works on the components of `to`. `from` is NULL for a release. */
typedef void Members(Translator *t, const Symbol *derived, const Expr *to, const Expr *from, CopyKind kind);

static Expr *add_parameter(Function *routine, const char *name, const Type *record)
{
    Var *parameter = NEW(Var, name, type_described(record, 0, false), VAR_PARAMETER, routine->span);
    list_add(routine->parameters, parameter);
    return expr_dereference(expr_var(parameter));
}

static Function *routine_for(Translator *t, Members *members, const Symbol *derived, bool is_copy,
                             CopyKind kind)
{
    const char *verb = !is_copy             ? "release"
                       : kind == COPY_MOVE  ? "move"
                       : kind == COPY_CLONE ? "clone"
                                            : "assign";
    const void *home = t->function->module ? (void *)t->function->module : (void *)t->scope->file;
    const char *name = arena_format("%s_%s", verb, derived->name);
    List *made = map_list(map_cache(derived), home);
    FOR_EACH (Function, earlier, made)
        if (strcmp(earlier->name, name) == 0)
            return earlier;
    Function *routine = NEW(Function, name, &type_void, list_new(), list_new(), derived->span);
    list_add(made, routine);
    add_helper(t, routine);
    const Type *record = element_type(t, exact_type(derived));
    const Expr *to = add_parameter(routine, is_copy ? "to" : "object", record);
    const Expr *from =
        is_copy
            ? add_parameter(routine, "from", type_qualified(record, kind == COPY_MOVE ? 0 : QUALIFIER_CONST))
            : NULL;
    Translator *inner = scratch_translator(t, t->scope);
    inner->function = routine;
    inner->at = (Builder){inner->control->declarations = routine->body, derived->span};
    Block *outer = open_cleanup(inner);
    members(inner, derived, to, from, kind);
    close_cleanup(inner, outer);
    if (routine->unreadable)
        routine->body = NULL;
    return routine;
}

static void emit_members(Translator *t, Members *members, const DataType *type, Expr *to, Expr *from,
                         CopyKind kind)
{
    enum { MOST_INLINE = 24 };
    if (count_owners(exact_type(type->derived), MOST_INLINE + 1) <= MOST_INLINE)
        members(t, type->derived, to, from, kind);
    else
        emit_call(&t->at, NULL, routine_for(t, members, type->derived, from != NULL, kind), expr_address(to),
                  from ? expr_address(from) : NULL, NULL);
}

/* ---- Initialising ---- */

void emit_initial_value(Translator *t, const Storage *storage, const Symbol *component)
{
    const Initial *first = list_at(component->initial, 0);
    if (!component->is_pointer && (!first || has_owners(component->type)))
        emit_initialisation(t, storage, component->is_allocatable);
    if (!first)
        return;
    if (list_length(component->initial) == 1) {
        emit_definition(t, storage, component, first->value);
        return;
    }
    Storage table = *storage;
    table.place = constant_global(t, arena_format("default_%s", component->name),
                                  type_unqualified(storage->place->type), component->initial);
    emit_array_copy(t, whole_array(storage), whole_array(&table), COPY_CLONE);
}

static void initialise_plain(Translator *t, const Array *array, void *unused)
{
    (void)unused;
    Position position = {0};
    Nest outer = enter_elements(t, array, 0, &position);
    const Expr *record = element_at(t, array, &position);
    FOR_EACH (Symbol, component, array->type->derived->components)
        emit_initial_value(t, component_storage(t, expr_copy(record), component), component);
    leave(t, outer);
}

void initialise_elements(Translator *t, const Array *array)
{
    if (needs_initialisation(array->type))
        emit_for_dynamic_types(t, array, needs_initialisation, initialise_plain, NULL);
}

void emit_initialisation(Translator *t, const Storage *storage, bool is_allocatable)
{
    if (is_allocatable)
        emit_assign(&t->at, expr_copy(storage->pointer), expr_zero(storage->pointer->type));
    else if (needs_initialisation(storage->type))
        initialise_elements(t, whole_array(storage));
}

/* ---- Releasing ---- */

static void release_members(Translator *t, const Symbol *derived, const Expr *record, const Expr *unused,
                            CopyKind kind)
{
    (void)unused;
    (void)kind;
    FOR_EACH (Symbol, component, derived->components)
        if (!component->is_pointer)
            emit_release(t, component_storage(t, expr_copy(record), component), component->is_allocatable);
}

static void release_plain(Translator *t, const Array *array, void *unused)
{
    (void)unused;
    Position position = {0};
    Nest outer = enter_elements(t, array, 0, &position);
    emit_members(t, release_members, array->type, element_at(t, array, &position), NULL, COPY_CLONE);
    leave(t, outer);
}

void release_owners(Translator *t, const Array *array)
{
    if (has_owners(array->type))
        emit_for_dynamic_types(t, array, has_owners, release_plain, NULL);
}

void emit_release(Translator *t, const Storage *storage, bool is_allocatable)
{
    if (has_owners(storage->type)) {
        Nest outer = enter_if(t, is_allocatable ? is_not_null(storage->pointer) : NULL);
        release_owners(t, whole_array(storage));
        leave(t, outer);
    }
    if (is_allocatable)
        emit_deallocate(&t->at, expr_copy(storage->pointer));
}

/* ---- Copying ---- */

/* Only text can carry over a length or an unlimited dynamic type. */
static void assign_text_owner(Translator *t, const Storage *to, Expr *from, bool is_owner)
{
    Text *text = text_start(t, "text");
    const char *target = text_holder(text, expr_copy(to->pointer));
    say(text, "%s = %s", target, is_owner ? text_holder(text, from) : text_input(text, from));
    emit_text(text, NULL);
}

void emit_text_definition(Translator *t, const Storage *storage, bool is_allocatable, const Node *value)
{
    if (is_allocatable) {
        Nest outer = enter_if(t, node_is_allocatable(value) ? is_not_null(translate_holder(t, value)) : NULL);
        assign_text_owner(
            t, storage,
            value->rank ? pass_described(t, value, INTENT_IN, false) : translate_reference(t, value), false);
        leave(t, outer);
        return;
    }
    const Array *source =
        needs_text(value) ? whole_array(translate_text(t, value, storage->type)) : translate_array(t, value);
    const Array *target = whole_array(storage);
    emit_array_copy(t, target,
                    source->rank && source->rank != target->rank ? refolded(source, target) : source,
                    COPY_CLONE);
}

static void copy_owner(Translator *t, const Storage *to, const Storage *from, CopyKind kind)
{
    emit_release(t, to, true);
    if (kind == COPY_MOVE) {
        emit_move_allocation(&t->at, expr_copy(from->pointer), expr_copy(to->pointer));
        return;
    }
    Nest outer = enter_if(t, is_not_null(from->pointer));
    const Array *source = whole_array(from);
    if (is_text_type(to->type))
        assign_text_owner(t, to, expr_copy(from->pointer), true);
    else
        emit_allocation_from(t, to, source, source, kind);
    leave(t, outer);
}

/* NULL if the component's type has no defined assignment that suits it. */
static const Binding *defined_assignment(const DataType *type, int rank)
{
    const Binding *binding = type->class == DATA_DERIVED ? type->derived->assignment : NULL;
    return binding && binding->procedure && (!rank || binding->procedure->interface.is_elemental) ? binding
                                                                                                  : NULL;
}

static void copy_members(Translator *t, const Symbol *derived, const Expr *to, const Expr *from,
                         CopyKind kind)
{
    FOR_EACH (Symbol, component, derived->components) {
        const Storage *target = component_storage(t, expr_copy(to), component);
        const Storage *source = component_storage(t, expr_copy(from), component);
        CopyKind own =
            kind == COPY_ASSIGN && defined_assignment(component->type, component->rank) ? COPY_DEFINED : kind;
        if (component->is_allocatable)
            copy_owner(t, target, source, own);
        else if (target->pointer)
            emit_assign(&t->at, expr_copy(target->pointer), expr_copy(source->pointer));
        else
            emit_array_copy(t, whole_array(target), whole_array(source), own);
    }
}

static void call_assignment(Translator *t, const DataType *type, Expr *to, Expr *from)
{
    Node *object = NEW(Node, NODE_STRUCTURE, .span = t->at.span, .type = type);
    Node call = {NODE_CALL, .span = t->at.span, .items = list_of(object), .type = NEW(DataType, DATA_NONE),
                 .symbol = type->derived->assignment->procedure};
    list_add(call.items, object);
    translate_element_call(t, &call, (Expr *[]){to, from});
}

void emit_copy(Translator *t, const DataType *type, Expr *to, Expr *from, CopyKind kind)
{
    if (to->type->kind == TYPE_OPAQUE) {
        emit_text_copy(t, to, from);
        return;
    }
    if (to->type->kind != TYPE_RECORD) {
        emit_store(t, to, from);
        return;
    }
    if (from->type->kind != TYPE_RECORD || !record_extends(from->type->record, to->type->record)) {
        refuse(t, t->at.span, "give both sides the same type, or define the assignment",
               "a value of another type is assigned to an object of type '%s'", type->derived->name);
        return;
    }
    type = exact_type(type->derived);
    from = ancestor_part(from, to->type->record);
    /* Fortran has no name for the part that an abstract parent makes up, so it goes by its components. */
    if (kind == COPY_DEFINED && defined_assignment(type, 0))
        call_assignment(t, type, to, from);
    else if (has_owners(type) || type->derived->is_abstract ||
             (kind != COPY_CLONE && kind != COPY_MOVE && has_defined_parts(type)))
        emit_members(t, copy_members, type, to, from, kind == COPY_DEFINED ? COPY_ASSIGN : kind);
    else
        emit_assign(&t->at, to, from);
}
