#include "ir/type.h"

#include <stddef.h>
#include <string.h>

#define ARITHMETIC(type_kind, c_type) .kind = (type_kind), .bytes = sizeof(c_type), .spelling = #c_type

const Type type_void = {.kind = TYPE_VOID, .spelling = "void"};
const Type type_bool = {ARITHMETIC(TYPE_BOOL, _Bool), .is_unsigned = true};
const Type type_char = {ARITHMETIC(TYPE_INTEGER, char), .is_unsigned = (char)-1 > 0};
const Type type_byte = {ARITHMETIC(TYPE_INTEGER, unsigned char), .is_unsigned = true};
const Type type_int = {ARITHMETIC(TYPE_INTEGER, int)};
const Type type_long_long = {ARITHMETIC(TYPE_INTEGER, long long)};
const Type type_size = {ARITHMETIC(TYPE_INTEGER, size_t), .is_unsigned = true};
const Type type_offset = {ARITHMETIC(TYPE_INTEGER, ptrdiff_t)};
const Type type_float = {ARITHMETIC(TYPE_REAL, float)};
const Type type_double = {ARITHMETIC(TYPE_REAL, double)};
const Type type_long_double = {ARITHMETIC(TYPE_REAL, long double)};

const Type *type_pointer(const Type *target)
{
    static const char made;
    Map *pointers = map_cache(&made);
    if (!map_has(pointers, target))
        map_put(pointers, target,
                NEW(Type, .kind = TYPE_POINTER, .bytes = sizeof(void *), .element = target));
    return map_get(pointers, target);
}

const Type *type_described(const Type *target, int rank, bool is_polymorphic)
{
    int words = 1 + 3 * rank + is_polymorphic;
    return NEW(Type, .kind = TYPE_POINTER, .bytes = words * (int)sizeof(void *), .element = target,
               .rank = (unsigned char)rank, .is_polymorphic = is_polymorphic, .is_single = words == 1);
}

const Type *type_contiguous(const Type *described)
{
    Type *copy = arena_copy(described, sizeof *described);
    copy->is_contiguous = copy->rank > 0;
    return copy;
}

const Type *type_bounded(const Type *array_or_pointer, const Bounds *bounds)
{
    Type *copy = arena_copy(array_or_pointer, sizeof *array_or_pointer);
    copy->bounds = bounds;
    return copy;
}

const Type *type_with_element(const Type *type, const Type *element)
{
    Type *copy = arena_copy(type, sizeof *type);
    copy->element = element;
    copy->qualifiers = 0;
    copy->alias = NULL;
    return copy;
}

const Type *type_array(const Type *element, long length)
{
    return NEW(Type, .kind = TYPE_ARRAY, .element = element, .length = length);
}

const Type *type_complex(const Type *part)
{
    return NEW(Type, .kind = TYPE_COMPLEX, .bytes = 2 * part->bytes, .element = type_unqualified(part),
               .spelling = arena_format("%s _Complex", part->spelling));
}

const Type *type_record(Record *record)
{
    return NEW(Type, .kind = TYPE_RECORD, .record = record);
}

const Type *type_function(const Type *result, List *parameters, bool is_variadic)
{
    return NEW(Type, .kind = TYPE_FUNCTION, .element = result, .parameters = list_lasting(parameters),
               .is_variadic = is_variadic);
}

const Type *type_qualified(const Type *type, unsigned qualifiers)
{
    if ((type_innermost(type)->qualifiers & qualifiers) == qualifiers)
        return type;
    if (type->kind == TYPE_ARRAY)
        return type_with_element(type, type_qualified(type->element, qualifiers));
    Type *copy = arena_copy(type, sizeof *type);
    copy->qualifiers |= qualifiers;
    return copy;
}

static const Type *without_qualifiers(const Type *type)
{
    if (type->kind == TYPE_ARRAY)
        return type_with_element(type, type_unqualified(type->element));
    Type *copy = arena_copy(type, sizeof *type);
    copy->qualifiers = 0;
    if (copy->alias && copy->alias->type->qualifiers)
        copy->alias = NULL;
    return copy;
}

const Type *type_unqualified(const Type *type)
{
    if (!type_innermost(type)->qualifiers)
        return type;
    static const char made;
    Map *plain = map_cache(&made);
    if (!map_has(plain, type))
        map_put(plain, type, without_qualifiers(type));
    return map_get(plain, type);
}

static bool same_parameters(const Type *a, const Type *b)
{
    if (a->is_variadic != b->is_variadic || list_length(a->parameters) != list_length(b->parameters))
        return false;
    FOR_EACH (const Type, parameter, a->parameters)
        if (!type_same(parameter, list_at(b->parameters, parameter_index)))
            return false;
    return true;
}

bool type_same(const Type *a, const Type *b)
{
    if (a == b)
        return true;
    if (a->kind != b->kind)
        return false;
    switch (a->kind) {
    case TYPE_POINTER:
        return a->rank == b->rank && a->is_polymorphic == b->is_polymorphic &&
               type_same(a->element, b->element);
    case TYPE_ARRAY:
        return a->length == b->length && type_same(a->element, b->element);
    case TYPE_RECORD:
        return a->record == b->record;
    case TYPE_FUNCTION:
        return type_same(a->element, b->element) && same_parameters(a, b);
    case TYPE_OPAQUE:
        return strcmp(a->spelling, b->spelling) == 0;
    default:
        return a->bytes == b->bytes && a->is_unsigned == b->is_unsigned;
    }
}

long type_bytes(const Type *type)
{
    if (type->kind == TYPE_ARRAY)
        return type->length == LENGTH_UNKNOWN ? 0 : type->length * type_bytes(type->element);
    return type->kind == TYPE_RECORD ? type->record->size : type->bytes;
}

const Type *type_innermost(const Type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}

static const Type *promoted(const Type *type)
{
    bool is_narrow = type->kind == TYPE_BOOL || (type->kind == TYPE_INTEGER && type->bytes < type_int.bytes);
    return is_narrow ? &type_int : type_unqualified(type);
}

const Type *type_common(const Type *a, const Type *b)
{
    if (a->kind == TYPE_COMPLEX || b->kind == TYPE_COMPLEX) {
        const Type *part =
            type_common(a->kind == TYPE_COMPLEX ? a->element : a, b->kind == TYPE_COMPLEX ? b->element : b);
        return a->kind == TYPE_COMPLEX && type_same(part, a->element) ? type_unqualified(a)
                                                                      : type_complex(part);
    }
    a = promoted(a);
    b = promoted(b);
    if (a->kind != b->kind)
        return a->kind == TYPE_REAL ? a : b;
    if (a->bytes != b->bytes)
        return a->bytes > b->bytes ? a : b;
    return b->is_unsigned && !a->is_unsigned ? b : a;
}

bool type_contains(const Type *type, bool (*test)(const Type *))
{
    type = type_innermost(type);
    if (type->kind != TYPE_RECORD)
        return test(type);
    FOR_EACH (const Field, field, type->record->fields)
        if (type_contains(field->type, test))
            return true;
    return false;
}

bool type_has_union(const Type *type)
{
    type = type_innermost(type);
    FOR_EACH (Field, field, type->kind == TYPE_RECORD ? type->record->fields : NULL)
        if (type->record->is_union || type_has_union(field->type))
            return true;
    return false;
}

bool type_may_have_shadow(const Type *type)
{
    return type_is_floating(type) || type_is_data_pointer(type);
}

bool type_is_const(const Type *type)
{
    return type_innermost(type)->qualifiers & QUALIFIER_CONST;
}

void record_add_extension(Record *parent, const Record *extension)
{
    parent->extensions = parent->extensions ? parent->extensions : list_new();
    list_add(parent->extensions, extension);
}

Record *record_parent(const Record *record)
{
    const Field *first = list_at(record->fields, 0);
    return first && first->is_parent ? first->type->record : NULL;
}

Record *record_root(const Record *record)
{
    return record_parent(record) ? record_root(record_parent(record)) : (Record *)record;
}

bool record_extends(const Record *record, const Record *ancestor)
{
    return record && (record == ancestor || record_extends(record_parent(record), ancestor));
}

List *record_family(const Record *record)
{
    List *family = list_of(record_root(record));
    FOR_EACH (Record, member, family)
        list_add_all(family, member->extensions);
    return family;
}

long type_alignment(const Type *type)
{
    type = type_innermost(type);
    long alignment = type->kind == TYPE_COMPLEX ? type->element->bytes
                     : type_is_pointer(type)    ? type_size.bytes
                                                : MAX(type->bytes, 1);
    FOR_EACH (Field, field, type->kind == TYPE_RECORD ? type->record->fields : NULL)
        alignment = MAX(alignment, type_alignment(field->type));
    return alignment;
}

long aligned_to(long offset, long alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

const Type *type_counted_from_one(const Type *array_or_pointer, long extent)
{
    Bounds *bounds = arena_alloc(sizeof *bounds + sizeof bounds->dimensions[0]);
    bounds->rank = 1;
    bounds->dimensions[0].lower = 1;
    bounds->dimensions[0].extent = extent;
    return type_bounded(array_or_pointer, bounds);
}
