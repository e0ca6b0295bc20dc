/* Types as C spells them, by the source's own names where it had any. */
#include "print/c/printer.h"

const void *tagged_entity(const Type *type)
{
    if (type->kind == TYPE_RECORD)
        return type->record;
    /* An enumeration of another size needs an extension; its underlying type serves as well. */
    return type->kind == TYPE_INTEGER && type->bytes == type_int.bytes ? type->enumeration : NULL;
}

bool is_erased(const Printer *printer, const Enumeration *enumeration)
{
    return printer->is_cxx && enumeration && !enumeration->is_library;
}

static const char *source_tag(const Type *type)
{
    return type->kind == TYPE_RECORD ? type->record->name : type->enumeration->name;
}

/* A typedef straight to a type without a tag is how the source refers to that type. */
static void note_type_name(Printer *printer, const Alias *alias)
{
    while (alias->type->alias && alias->type->alias != alias && !alias->is_library)
        alias = alias->type->alias;
    const void *entity = tagged_entity(alias->type);
    if (entity && !source_tag(alias->type) && !alias->type->qualifiers &&
        !map_has(printer->type_names, entity))
        map_put(printer->type_names, entity, alias);
}

void need_type(Printer *printer, const Type *type)
{
    if (type->alias) {
        note_type_name(printer, type->alias);
        roll_add(&printer->needs.types, type->alias, type);
    } else if (tagged_entity(type)) {
        roll_add(&printer->needs.types, tagged_entity(type), type);
    }
}

const char *tag_name(Printer *printer, const Type *type)
{
    bool is_library = type->kind == TYPE_RECORD ? type->record->is_library : type->enumeration->is_library;
    return name_symbol(printer->names, tagged_entity(type), source_tag(type),
                       is_library ? SYMBOL_LIBRARY_TAG : SYMBOL_TAG);
}

const char *alias_name(Printer *printer, const Alias *alias)
{
    return name_symbol(printer->names, alias, alias->name, alias->is_library ? SYMBOL_LIBRARY : SYMBOL_TYPE);
}

const char *enumerator_name(Printer *printer, const Enumerator *enumerator)
{
    const Enumeration *owner = enumerator->owner;
    if (!map_has(printer->needs.types.seen, owner))
        need_type(printer, NEW(Type, .kind = TYPE_INTEGER, .bytes = type_int.bytes, .enumeration = owner));
    return name_symbol(printer->names, enumerator, enumerator->name,
                       owner->is_library ? SYMBOL_LIBRARY : SYMBOL_TYPE);
}

const char *field_name(const Printer *printer, const Field *field)
{
    return field->owner->is_library ? field->name : name_field(printer->names, field->name);
}

const Type *without_const(const Type *type)
{
    unsigned qualifiers = type_innermost(type)->qualifiers;
    return qualifiers & QUALIFIER_CONST
               ? type_qualified(type_unqualified(type), qualifiers & ~(unsigned)QUALIFIER_CONST)
               : type;
}

const Type *plain_type(const Type *arithmetic)
{
    Type *plain = arena_copy(arithmetic, sizeof *plain);
    plain->qualifiers = 0;
    plain->alias = NULL;
    plain->enumeration = NULL;
    return plain;
}

/* The IR assigns whole records freely, which a `const` member would forbid. */
const Type *field_type(const Field *field)
{
    return field->owner->is_library ? field->type : without_const(field->type);
}

void print_qualifiers(Printer *printer, unsigned qualifiers)
{
    if (qualifiers & QUALIFIER_CONST)
        put_apart(printer->page, "const");
    if (qualifiers & QUALIFIER_VOLATILE)
        put_apart(printer->page, "volatile");
    if (qualifiers & QUALIFIER_RESTRICT)
        put_apart(printer->page, printer->is_cxx ? "__restrict" : "restrict");
}

void print_alignment(Printer *printer, int alignment)
{
    if (alignment)
        put_apart(
            printer->page,
            arena_format(printer->is_cxx ? "__attribute__((aligned(%d))) " : "_Alignas(%d) ", alignment));
}

static const char *specifier(Printer *printer, const Type *type)
{
    if (printer->is_cxx && type->kind == TYPE_BOOL)
        return "bool";
    if (is_erased(printer, type->enumeration))
        type = plain_type(type);
    need_type(printer, type);
    const void *entity = tagged_entity(type);
    const Alias *alias = type->alias ? type->alias : map_get(printer->type_names, entity);
    if (alias)
        return alias_name(printer, alias);
    if (type->record)
        return arena_format("%s %s", type->record->is_union ? "union" : "struct", tag_name(printer, type));
    if (entity && source_tag(type))
        return arena_format("enum %s", tag_name(printer, type));
    if (type->kind == TYPE_COMPLEX && printer->is_in_prologue[HEADER_COMPLEX])
        return arena_format("%s %s", type->element->spelling, library_macro(printer, "complex", "_Complex"));
    const Claim *claim = map_get(printer->names->claims, type->spelling);
    bool is_keyword = claim && claim->header == HEADER_NONE;
    return is_keyword ? type->spelling : name_library(printer->names, type->spelling);
}

static bool is_derived(const Type *type, TypeKind kind)
{
    return type->kind == kind && !type->alias;
}

static bool has_suffix(const Type *type)
{
    return is_derived(type, TYPE_ARRAY) || is_derived(type, TYPE_FUNCTION);
}

static const Type *suffix_operand(const Type *type)
{
    return type->kind == TYPE_FUNCTION ? type_unqualified(type->element) : type->element;
}

void print_before_name(Printer *printer, const Type *type)
{
    if (has_suffix(type)) {
        print_before_name(printer, suffix_operand(type));
    } else if (is_derived(type, TYPE_POINTER)) {
        print_before_name(printer, type->element);
        put_apart(printer->page, has_suffix(type->element) ? "(*" : "*");
        print_qualifiers(printer, type->qualifiers);
    } else {
        unsigned implied =
            type->alias && !printer->is_cxx ? type_innermost(type->alias->type)->qualifiers : 0;
        print_qualifiers(printer, type_innermost(type)->qualifiers & ~implied);
        put_apart(printer->page, specifier(printer, type));
    }
}

static void print_parameter_types(Printer *printer, const Type *function)
{
    put(printer->page, "(" OPEN);
    FOR_EACH (const Type, parameter, function->parameters) {
        put(printer->page, parameter_index ? "," GAP : "");
        print_type(printer, type_unqualified(parameter));
    }
    if (list_length(function->parameters))
        put(printer->page, function->is_variadic ? "," GAP "..." : "");
    else
        put(printer->page, !function->is_variadic ? "void" : printer->is_cxx ? "..." : "");
    put(printer->page, CLOSE ")");
}

void print_after_name(Printer *printer, const Type *type)
{
    if (is_derived(type, TYPE_POINTER))
        put(printer->page, has_suffix(type->element) ? ")" : "");
    else if (is_derived(type, TYPE_ARRAY))
        put(printer->page, type->length == LENGTH_UNKNOWN ? "[]" : arena_format("[%ld]", type->length));
    else if (is_derived(type, TYPE_FUNCTION))
        print_parameter_types(printer, type);
    else
        return;
    print_after_name(printer, suffix_operand(type));
}

void print_declarator(Printer *printer, const Type *type, const char *name)
{
    print_before_name(printer, type);
    put_apart(printer->page, name);
    print_after_name(printer, type);
}

void print_type(Printer *printer, const Type *type)
{
    print_declarator(printer, type, "");
}
