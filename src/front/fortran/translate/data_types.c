/* Fortran's types as the IR's. */
#include "front/fortran/translate/procedures.h"
#include "front/fortran/translate/text.h"
#include "front/fortran/translate/values/values.h"

static const char *integer_spelling(int bytes)
{
    static const char *const spellings[] = {
        [1] = "signed char", [2] = "short", [4] = "int", [8] = "long long", [16] = "__int128"};
    return bytes > 0 && bytes < (int)G_N_ELEMENTS(spellings) && spellings[bytes] ? spellings[bytes] : "int";
}

static Type real_type(int kind)
{
    if (kind == 16)
        return (Type){TYPE_REAL, 16, .spelling = "_Float128"};
    return kind == 10 ? type_long_double : kind == 8 ? type_double : type_float;
}

static const Type *number_new(const DataType *data)
{
    Type type = {TYPE_INTEGER, data->kind, .spelling = integer_spelling(data->kind)};
    if (data->class == DATA_LOGICAL) {
        type.kind = TYPE_BOOL;
        type.is_unsigned = true;
        type.spelling = data->kind == 1 ? type_bool.spelling : type.spelling;
    } else if (data->class != DATA_INTEGER) {
        type = real_type(data->kind);
    }
    type.is_default_kind = data->is_default_kind;
    if (data->class == DATA_COMPLEX)
        type = *type_complex(arena_copy(&type, sizeof type));
    type.is_default_kind = data->is_default_kind;
    return arena_copy(&type, sizeof type);
}

static const Type *number_type(Translator *t, const DataType *data)
{
    const void *code = GINT_TO_POINTER(data->kind << 8 | (int)data->class << 1 | data->is_default_kind);
    const Type *type = map_get(t->globals->numbers, code);
    if (!type)
        map_put(t->globals->numbers, code, type = number_new(data));
    return type;
}

static const Type *character_type(const DataType *data)
{
    const char *length = data->length >= 0                ? arena_format("%ld", data->length)
                         : data->length == LENGTH_ASSUMED ? "*"
                                                          : ":";
    const char *kind = data->kind > 1 ? arena_format(", kind=%d", data->kind) : "";
    const char *attribute = data->length == LENGTH_COMPUTED ? ", ALLOCATABLE" : "";
    return NEW(Type, TYPE_OPAQUE, (int)CLAMP(data->length * MAX(data->kind, 1), 1, G_MAXINT),
               .spelling = arena_format("CHARACTER(len=%s%s)%s", length, kind, attribute),
               .is_verbatim = true);
}

const Symbol *first_alike(const Symbol *derived)
{
    return derived->same_as ? first_alike(derived->same_as) : derived;
}

static Module *defining_module(const Scope *scope)
{
    bool is_module = scope && scope->unit && !scope->procedure &&
                     (scope->unit->kind == UNIT_MODULE || scope->unit->kind == UNIT_SUBMODULE);
    return is_module ? scope->module : NULL;
}

static const Type *derived_type(Translator *t, const Symbol *derived);

static void define_fields(Translator *t, const Symbol *derived, Record *record)
{
    /* A component's type may be that of a procedure, or lead to a type, which needs these fields. */
    FOR_EACH (const Symbol, component, derived->components) {
        Field *field = NEW(Field, component->name, &type_int, record, component->offset,
                           .is_parent = derived->parent && component_index == 0);
        list_add(record->fields, field);
        map_put(t->globals->fields, component, field);
    }
    FOR_EACH (const Symbol, component, derived->components) {
        Field *field = list_at(record->fields, component_index);
        field->type = stored_type(t, component);
        field->model = procedure_model(t, component->type);
    }
    if (derived->parent)
        record_add_extension(derived_type(t, derived->parent)->record, record);
}

static const Type *derived_type(Translator *t, const Symbol *derived)
{
    const Type *type = map_get(t->globals->records, derived);
    if (type)
        return type;
    if (derived->same_as) {
        type = derived_type(t, first_alike(derived));
        map_put(t->globals->records, derived, type);
        FOR_EACH (const Symbol, component, derived->components)
            map_put(t->globals->fields, component, list_at(type->record->fields, component_index));
        return type;
    }
    Record *record =
        NEW(Record, .name = derived->name, .fields = list_new(), .size = derived->bytes,
            .span = derived->span, .module = defining_module(derived->scope), .extensions = list_new(),
            .is_private = derived->is_private, .is_abstract = derived->is_abstract,
            .is_sequence = derived->is_sequence, .is_interoperable = derived->is_interoperable);
    map_put(t->globals->records, derived, type = type_record(record));
    define_fields(t, derived, record);
    return type;
}

const Type *element_type(Translator *t, const DataType *type)
{
    switch (type ? type->class : DATA_NONE) {
    case DATA_NONE:
        return &type_void;
    case DATA_CHARACTER:
        return character_type(type);
    case DATA_DERIVED:
        return derived_type(t, type->derived);
    case DATA_PROCEDURE:
        return procedure_type(t, type);
    case DATA_ADDRESS:
        return type_pointer(&type_void);
    case DATA_FOREIGN:
        return NEW(Type, TYPE_OPAQUE, sizeof(void *),
                   .spelling = type->spelling ? type->spelling : "CLASS(*)", .is_verbatim = true,
                   .imports = type->imports);
    default:
        return number_type(t, type);
    }
}

const Field *field_of(Translator *t, const Symbol *component)
{
    return map_get(t->globals->fields, component);
}

static bool is_constant(const Node *bound)
{
    return bound && bound->kind == NODE_INTEGER;
}

static long declared_extent(const Dimension *dimension)
{
    if (!is_constant(dimension->upper) || (dimension->lower && !is_constant(dimension->lower)))
        return LENGTH_UNKNOWN;
    return (long)MAX(0, dimension->upper->integer - (dimension->lower ? dimension->lower->integer : 1) + 1);
}

const Bounds *declared_bounds(const Symbol *symbol)
{
    if (!symbol->rank || !symbol->dimensions)
        return NULL;
    Bounds *bounds = arena_alloc(sizeof *bounds + (size_t)symbol->rank * sizeof bounds->dimensions[0]);
    bounds->rank = symbol->rank;
    for (int i = 0; i < symbol->rank; i++) {
        const Node *lower = symbol->dimensions[i].lower;
        bounds->dimensions[i].lower = is_constant(lower) ? (long)lower->integer : 1;
        bounds->dimensions[i].extent = declared_extent(&symbol->dimensions[i]);
    }
    return bounds;
}

long declared_length(const Symbol *symbol)
{
    long length = 1;
    for (int i = 0; i < symbol->rank; i++) {
        long extent = symbol->dimensions ? declared_extent(&symbol->dimensions[i]) : LENGTH_UNKNOWN;
        if (extent == LENGTH_UNKNOWN || __builtin_mul_overflow(length, extent, &length))
            return LENGTH_UNKNOWN;
    }
    return length;
}

bool has_holder(const Symbol *symbol)
{
    if (!symbol->type || symbol->type->class == DATA_PROCEDURE)
        return false;
    return symbol->is_pointer || symbol->is_allocatable;
}

const Type *declared_element(Translator *t, const Symbol *symbol, long computed_length)
{
    DataType data = symbol->type ? *symbol->type : (DataType){DATA_INTEGER, type_int.bytes};
    if (data.class == DATA_CHARACTER && data.length == LENGTH_COMPUTED)
        data.length = computed_length;
    return type_qualified(element_type(t, &data), symbol->is_volatile ? QUALIFIER_VOLATILE : 0);
}

const Type *holder_type(Translator *t, const Symbol *symbol)
{
    bool is_polymorphic = symbol->type->is_polymorphic && symbol->type->class == DATA_DERIVED;
    const Type *element = declared_element(t, symbol, LENGTH_DEFERRED);
    const Type *type = type_described(element, symbol->rank, is_polymorphic);
    if (symbol->is_pointer)
        return symbol->is_contiguous ? type_contiguous(type) : type;
    bool is_unshared = symbol->kind == SYMBOL_VARIABLE && !symbol->is_dummy && !symbol->is_result &&
                       !symbol->is_static && !symbol->is_shared_allocatable && !element->is_verbatim;
    return type_qualified(type_contiguous(type), is_unshared ? 0 : QUALIFIER_OWNER);
}

const Type *stored_type(Translator *t, const Symbol *symbol)
{
    if (has_holder(symbol))
        return holder_type(t, symbol);
    const Type *element = declared_element(t, symbol, LENGTH_COMPUTED);
    return symbol->rank ? type_bounded(type_array(element, declared_length(symbol)), declared_bounds(symbol))
                        : element;
}

bool needs_initialisation(const DataType *type)
{
    if (!type || type->class != DATA_DERIVED)
        return false;
    FOR_EACH (const Symbol, component, type->derived->components)
        if (component->is_allocatable || list_length(component->initial) ||
            (!component->is_pointer && needs_initialisation(component->type)))
            return true;
    return type->is_polymorphic;
}

/* Whether it is a part of the object itself, rather than of something that the object points to. */
static bool is_own_part(const Node *node, const Symbol *object)
{
    for (; node_is_designator(node) && node->kind != NODE_VARIABLE; node = node->a)
        if (node->kind == NODE_COMPONENT && node->symbol->is_pointer)
            return false;
    return node->kind == NODE_VARIABLE && node->symbol == object;
}

/* Whether the statements change nothing that outlives the object. */
static bool only_tidies(const List *statements, const Symbol *object)
{
    FOR_EACH (const Statement, statement, statements) {
        bool is_tidying = statement->kind < STATEMENT_ASSIGN || statement->kind == STATEMENT_IF ||
                          statement->kind == STATEMENT_RETURN || statement->kind == STATEMENT_CONTINUE ||
                          (statement->kind == STATEMENT_ASSIGN && is_own_part(statement->a, object));
        if (statement->kind == STATEMENT_DEALLOCATE || statement->kind == STATEMENT_NULLIFY) {
            is_tidying = true;
            FOR_EACH (const Node, item, statement->items)
                is_tidying &= item->kind == NODE_COMPONENT && is_own_part(item->a, object) &&
                              (statement->kind == STATEMENT_NULLIFY || item->symbol->is_allocatable);
        }
        if (statement->kind >= STATEMENT_ASSIGN &&
            (!is_tidying || node_has(statement->a, node_is_call, NULL) ||
             node_has(statement->b, node_is_call, NULL) || !only_tidies(statement->body, object) ||
             !only_tidies(statement->other, object)))
            return false;
    }
    return true;
}

static const Symbol *effective_final(const Symbol *derived, bool with_extensions, List *seen)
{
    if (!list_add_once(seen, derived))
        return NULL;
    FOR_EACH (const Symbol, final, derived->finals)
        if (!has_body(final) || final->definition->fault ||
            !only_tidies(final->definition->unit->body, list_at(final->dummies, 0)))
            return final;
    const Symbol *found = NULL;
    FOR_EACH (const Symbol, part, derived->components)
        if (!found && !part->is_pointer && part->type && part->type->class == DATA_DERIVED)
            found = effective_final(part->type->derived, part->type->is_polymorphic, seen);
    FOR_EACH (const Symbol, extension, with_extensions ? derived->extensions : NULL)
        found = found ? found : effective_final(extension, true, seen);
    return found;
}

/* A Fortran compiler finalises the objects of the output by itself, shadows too, and at other times. */
void check_finalisation(Translator *t, const DataType *type)
{
    if (!type || type->class != DATA_DERIVED)
        return;
    const Symbol *final = effective_final(type->derived, type->is_polymorphic, list_new());
    if (final)
        refuse(t, t->at.span, "call it explicitly, in place of making it FINAL",
               "an object of type '%s' is finalised here by '%s', which does more than deallocate its "
               "allocatable components",
               type->derived->name, final->name);
}
