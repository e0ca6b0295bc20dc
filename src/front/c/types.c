/* Lowers types. Records, enumerations and typedefs that several files declare alike become one. */
#include "front/c/reader.h"

#include <string.h>

bool has_variable_size(const AstType *type)
{
    return type->kind == AST_TYPE_ARRAY && (type->extent || has_variable_size(type->element));
}

const AstType *cell_type(const AstType *type)
{
    while (has_variable_size(type))
        type = type->element;
    return type;
}

static const char *tag_key(const AstDecl *decl)
{
    if (decl->name)
        return decl->qualified_name ? decl->qualified_name : decl->name;
    if (decl->kind == AST_DECL_ENUMERATION)
        return decl->members[0]->name;
    return decl->typedef_name ? decl->typedef_name : decl->is_anonymous_member ? "(member)" : "(unnamed)";
}

static bool are_alike(const AstDecl *a, const AstDecl *b, Map *assumed);

static bool types_are_alike(const AstType *a, const AstType *b, Map *assumed)
{
    if (a->kind != b->kind || a->bytes != b->bytes || a->is_unsigned != b->is_unsigned ||
        a->length != b->length || a->is_const != b->is_const || a->is_volatile != b->is_volatile ||
        a->count != b->count || a->is_variadic != b->is_variadic || g_strcmp0(a->spelling, b->spelling) != 0)
        return false;
    for (int i = 0; i < a->count; i++)
        if (!types_are_alike(a->parameters[i], b->parameters[i], assumed))
            return false;
    if (a->record)
        return are_alike(a->record, b->record, assumed);
    return !a->element || types_are_alike(a->element, b->element, assumed);
}

static bool members_are_alike(const AstDecl *a, const AstDecl *b, Map *assumed)
{
    return g_strcmp0(a->name, b->name) == 0 && a->offset == b->offset && a->bits == b->bits &&
           a->value == b->value && types_are_alike(a->type, b->type, assumed);
}

/* `assumed` holds the pairs already being compared, which ends the recursion through pointers. */
static bool are_alike(const AstDecl *a, const AstDecl *b, Map *assumed)
{
    if (a == b || !list_add_once(map_list(assumed, a), b))
        return true;
    if (a->kind != b->kind || a->is_union != b->is_union || !a->name != !b->name ||
        strcmp(tag_key(a), tag_key(b)) != 0)
        return false;
    if (a->kind == AST_DECL_TYPEDEF)
        return a->is_library == b->is_library && types_are_alike(a->type, b->type, assumed);
    if (a->kind == AST_DECL_RECORD && (a->definition == AST_DECLARED || b->definition == AST_DECLARED))
        return true;
    if (a->count != b->count || a->size != b->size || a->is_library != b->is_library)
        return false;
    for (int i = 0; i < a->count; i++)
        if (!members_are_alike(a->members[i], b->members[i], assumed))
            return false;
    return true;
}

/* The first declaration that is like this one. */
static const AstDecl *representative(Reader *reader, const AstDecl *decl)
{
    List *known = map_list(reader->tagged, tag_key(decl));
    FOR_EACH (const AstDecl, other, known)
        if (other == decl || are_alike(decl, other, map_new()))
            return other;
    list_add(known, decl);
    return decl;
}

/* Complete records go first, so that an incomplete one finds its completion in any file. */
void link_records(Reader *reader, const AstFile *tree)
{
    for (const AstDecl **record = tree->records; *record; record++)
        if ((*record)->definition != AST_DECLARED && (*record)->name)
            representative(reader, *record);
}

/* A member is initialised by assignment, which const would forbid. */
static const Type *without_const(const Type *type)
{
    unsigned qualifiers = type_innermost(type)->qualifiers;
    return qualifiers & QUALIFIER_CONST ? type_qualified(type_unqualified(type), qualifiers ^ QUALIFIER_CONST)
                                        : type;
}

static void add_fields(Reader *reader, Record *record, const AstDecl *decl)
{
    record->fields = list_new();
    for (int i = 0; i < decl->count; i++) {
        const AstDecl *field = decl->members[i];
        list_add(record->fields,
                 NEW(Field, .name = field->name, .type = without_const(lower_type(reader, field->type)),
                     .owner = record, .offset = field->offset, .bits = field->bits,
                     .alignment = field->alignment, .is_parent = field->is_parent, .part = field->part,
                     .is_reference = field->is_reference, .is_from_header = decl->is_from_header));
    }
    if (record_parent(record))
        record_add_extension(record_parent(record), record);
}

/* What a declaration or one like it has become, or NULL. `*decl` becomes the one to make it from. */
static void *known_entity(Reader *reader, const AstDecl **decl)
{
    const AstDecl *own = *decl;
    if (!map_has(reader->entities, own)) {
        *decl = representative(reader, own);
        if (map_has(reader->entities, *decl))
            map_put(reader->entities, own, map_get(reader->entities, *decl));
    }
    return map_get(reader->entities, own);
}

static Record *record_of(Reader *reader, const AstDecl *decl)
{
    Record *record = known_entity(reader, &decl);
    if (record)
        return record;
    record = NEW(Record, .name = decl->name, .size = decl->size, .packing = decl->packing,
                 .alignment = decl->alignment, .is_union = decl->is_union, .is_library = decl->is_library,
                 .span = span_of(decl->position));
    map_put(reader->entities, decl, record);
    if (decl->definition != AST_DECLARED)
        add_fields(reader, record, decl);
    return record;
}

static const Enumeration *enumeration_of(Reader *reader, const AstDecl *decl)
{
    Enumeration *enumeration = known_entity(reader, &decl);
    if (enumeration)
        return enumeration;
    enumeration =
        NEW(Enumeration, .name = decl->name, .enumerators = list_new(), .is_library = decl->is_library);
    for (int i = 0; i < decl->count; i++)
        list_add(enumeration->enumerators, NEW(Enumerator, .name = decl->members[i]->name,
                                               .value = decl->members[i]->value, .owner = enumeration));
    map_put(reader->entities, decl, enumeration);
    return enumeration;
}

const Enumerator *enumerator_of(Reader *reader, const AstDecl *decl)
{
    return list_at(enumeration_of(reader, decl->owner)->enumerators, decl->index);
}

static const Type *named(const Type *type, const Alias *alias)
{
    Type *copy = arena_copy(type, sizeof *type);
    copy->alias = alias;
    return copy;
}

static const Type *lower_record(Reader *reader, const AstDecl *decl)
{
    const Type *type = type_record(record_of(reader, decl));
    /* Nothing else can spell a library's record that has no tag. */
    if (decl->is_library && decl->typedef_name)
        return named(type, NEW(Alias, .name = decl->typedef_name, .type = type, .is_library = true));
    return type;
}

static const Type *lower_function_type(Reader *reader, const AstType *type)
{
    List *parameters = list_new();
    for (int i = 0; i < type->count; i++)
        list_add(parameters, lower_type(reader, type->parameters[i]));
    return type_function(type_unqualified(lower_type(reader, type->element)), parameters, type->is_variadic);
}

static const Type *lower_plain_type(Reader *reader, const AstType *type)
{
    static const TypeKind leaves[] = {[AST_TYPE_BOOL] = TYPE_BOOL,
                                      [AST_TYPE_INTEGER] = TYPE_INTEGER,
                                      [AST_TYPE_REAL] = TYPE_REAL,
                                      [AST_TYPE_UNSUPPORTED] = TYPE_OPAQUE};
    switch (type->kind) {
    case AST_TYPE_VOID:
        return &type_void;
    case AST_TYPE_COMPLEX:
        return type_complex(lower_type(reader, type->element));
    case AST_TYPE_POINTER:
        return type_pointer(lower_type(reader, cell_type(type->element)));
    case AST_TYPE_ARRAY:
        return type_array(lower_type(reader, cell_type(type->element)),
                          has_variable_size(type) ? LENGTH_UNKNOWN : type->length);
    case AST_TYPE_RECORD:
        return lower_record(reader, type->record);
    case AST_TYPE_FUNCTION:
        return lower_function_type(reader, type);
    case AST_TYPE_VA_LIST:
        return NEW(Type, .kind = TYPE_OPAQUE, .bytes = type->bytes, .spelling = "va_list");
    default:
        return NEW(Type, .kind = leaves[type->kind], .bytes = type->bytes, .is_unsigned = type->is_unsigned,
                   .spelling = type->spelling,
                   .enumeration = type->enumeration ? enumeration_of(reader, type->enumeration) : NULL);
    }
}

/* A library's reserved names are its own business, and a variable length is not part of the IR's type. */
static bool keeps_alias(const AstType *type)
{
    const AstDecl *alias = type->alias;
    return alias && type->kind != AST_TYPE_VA_LIST &&
           !(alias->is_library && g_str_has_prefix(alias->name, "__")) && !list_length(type_extents(type));
}

static const Alias *alias_of(Reader *reader, const AstDecl *decl)
{
    const Alias *alias = known_entity(reader, &decl);
    if (alias)
        return alias;
    const Type *type = lower_type(reader, decl->type);
    /* Through a record's fields, lowering the type may have come back to this name. */
    if (!map_has(reader->entities, decl))
        map_put(reader->entities, decl,
                NEW(Alias, .name = decl->name, .type = type, .is_library = decl->is_library));
    return map_get(reader->entities, decl);
}

const Type *lower_type(Reader *reader, const AstType *type)
{
    const Type *lowered = map_get(reader->types, type);
    if (lowered)
        return lowered;
    if (keeps_alias(type)) {
        const Alias *alias = alias_of(reader, type->alias);
        lowered = named(alias->type, alias);
    } else {
        lowered = lower_plain_type(reader, type);
    }
    lowered = type_qualified(lowered, (type->is_const ? QUALIFIER_CONST : 0U) |
                                          (type->is_volatile ? QUALIFIER_VOLATILE : 0U) |
                                          (type->is_restrict ? QUALIFIER_RESTRICT : 0U));
    map_put(reader->types, type, lowered);
    return lowered;
}
