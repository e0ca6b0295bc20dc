/* The typedefs, structures, unions and enumerations that a unit needs, each after what it depends on. */
#include "print/c/printer.h"

typedef struct {
    Printer *printer;
    Map *declared; /* the aliases and tags that may be mentioned */
    Map *defined;  /* the records and enumerations whose definitions have begun */
} Definer;

static void provide(Definer *definer, const Type *type, bool needs_size);

static bool is_anonymous_member(const Field *field)
{
    return !field->name && field->type->kind == TYPE_RECORD;
}

static bool points_to_own_tag(const Field *field)
{
    const Type *type = field->type;
    return type_is_pointer(type) && !type->alias && !type->element->alias &&
           type->element->record == field->owner;
}

static void provide_fields(Definer *definer, const Record *record)
{
    FOR_EACH (const Field, field, record->fields) {
        const Type *type = field_type(field), *inner = type_innermost(type);
        /* A record that has no name of its own takes its field's. */
        if (field->name && inner->record && !inner->record->name && !inner->alias)
            name_symbol(definer->printer->names, inner->record, field->name, SYMBOL_TAG);
        if (is_anonymous_member(field))
            provide_fields(definer, type->record);
        else if (!points_to_own_tag(field))
            provide(definer, type, true);
    }
}

static const char *keyword(const Type *type)
{
    return type->kind != TYPE_RECORD ? "enum" : type->record->is_union ? "union" : "struct";
}

/* The pragma, which is the more portable, also caps what a field asks for and packs anonymous members. */
static bool is_packed_by_pragma(const Record *record)
{
    FOR_EACH (const Field, field, record->fields)
        if (field->alignment > 1 || (is_anonymous_member(field) && !field->type->record->packing))
            return record->packing > 1;
    return record->packing > 0;
}

static void print_fields(Printer *printer, const Record *record, bool has_pragma)
{
    put_line(printer->page, " {");
    printer->page->depth++;
    FOR_EACH (const Field, field, record->fields) {
        bool aligns_type = printer->is_cxx && is_anonymous_member(field);
        print_alignment(printer, aligns_type ? 0 : field->alignment);
        if (is_anonymous_member(field)) {
            put(printer->page, keyword(field->type));
            print_alignment(printer, aligns_type ? field->alignment : 0);
            print_fields(printer, field->type->record, has_pragma);
        } else {
            print_declarator(printer, field_type(field), field->name ? field_name(printer, field) : "");
            if (field->bits || !field->name)
                put_format(printer->page, " : %d", field->bits);
        }
        put_line(printer->page, ";");
    }
    if (printer->is_cxx && !record->size && !list_length(record->fields))
        put_line(printer->page, "char nothing[0];");
    printer->page->depth--;
    put(printer->page, "}");
    if (record->packing == 1 && !has_pragma)
        put(printer->page, " __attribute__((packed))");
    if (record->may_alias)
        put(printer->page, " __attribute__((may_alias))");
    if (record->alignment)
        put_format(printer->page, " __attribute__((aligned(%d))) ", record->alignment);
}

static void print_enumerators(Printer *printer, const Enumeration *enumeration)
{
    put(printer->page, " {" SEAM OPEN);
    long long implied = 0;
    FOR_EACH (const Enumerator, enumerator, enumeration->enumerators) {
        put(printer->page, enumerator_index ? "," GAP : "");
        put(printer->page, enumerator_name(printer, enumerator));
        if (enumerator->value != implied || implied == INT_MAX + 1LL)
            put_format(printer->page, " = %lld", enumerator->value);
        implied = MIN(enumerator->value, LLONG_MAX - 1) + 1;
    }
    put(printer->page, CLOSE "}");
}

static void define_tagged(Definer *definer, const Type *type)
{
    Printer *printer = definer->printer;
    const Record *record = type->kind == TYPE_RECORD ? type->record : NULL;
    const Alias *alias = map_get(printer->type_names, tagged_entity(type));
    if (record)
        provide_fields(definer, record);
    map_add(definer->declared, tagged_entity(type));

    put_c_blank_line(printer->page);
    const char *guard = printer->header ? alias ? alias->name : record ? record->name : NULL : NULL;
    if (guard)
        put_line(printer->page, arena_format("#ifndef ADJOIN_HAS_%s\n#define ADJOIN_HAS_%s", guard, guard));
    bool has_pragma = record && is_packed_by_pragma(record);
    if (has_pragma)
        put_line(printer->page, arena_format("#pragma pack(push, %d)", record->packing));
    put(printer->page, alias ? "typedef " : "");
    put(printer->page, keyword(type));
    if (!alias && (record || type->enumeration->name))
        put_apart(printer->page, tag_name(printer, type));
    if (record)
        print_fields(printer, record, has_pragma);
    else
        print_enumerators(printer, type->enumeration);
    put_apart(printer->page, alias ? alias_name(printer, alias) : "");
    put_line(printer->page, ";");
    if (has_pragma)
        put_line(printer->page, "#pragma pack(pop)");
    if (guard)
        put_line(printer->page, "#endif");
    put_c_blank_line(printer->page);
}

static void provide_tagged(Definer *definer, const Type *type, bool needs_size)
{
    const void *entity = tagged_entity(type);
    bool is_record = type->kind == TYPE_RECORD;
    if (is_record ? type->record->is_library &&
                        (type->record->fields || !type->record->name || definer->printer->is_cxx)
                  : type->enumeration->is_library)
        return;
    bool can_wait = is_record && !map_has(definer->printer->type_names, entity);
    if (can_wait && (!needs_size || !type->record->fields)) {
        if (map_add(definer->declared, entity))
            put_line(definer->printer->page,
                     arena_format("%s %s;", keyword(type), tag_name(definer->printer, type)));
    } else if (map_add(definer->defined, entity)) {
        define_tagged(definer, type);
    }
}

static void provide_alias(Definer *definer, const Alias *alias, bool needs_size)
{
    Printer *printer = definer->printer;
    const void *entity = tagged_entity(alias->type);
    bool names_entity = entity && map_get(printer->type_names, entity) == alias;
    if (!names_entity && map_add(definer->declared, alias)) {
        /* `typedef struct node Node;` declares the tag too, unless an outer scope has it. */
        if (alias->type->kind == TYPE_RECORD && !alias->type->alias && !printer->is_cxx)
            map_add(definer->declared, entity);
        provide(definer, alias->type, false);
        put(printer->page, "typedef");
        print_declarator(printer, alias->type, alias_name(printer, alias));
        put_line(printer->page, ";");
    }
    if (names_entity || needs_size)
        provide(definer, alias->type, needs_size);
}

static bool is_in_users_header(const Printer *printer, const Type *type)
{
    const char *name = type->alias         ? type->alias->name
                       : type->record      ? type->record->name
                       : type->enumeration ? type->enumeration->name
                                           : NULL;
    return printer->header && name && map_has(printer->header->known_names, name);
}

/* Prints whatever must come before a mention of the type. */
static void provide(Definer *definer, const Type *type, bool needs_size)
{
    if (is_in_users_header(definer->printer, type) || is_erased(definer->printer, type->enumeration))
        return;
    if (type->alias) {
        need_type(definer->printer, type);
        if (!type->alias->is_library)
            provide_alias(definer, type->alias, needs_size);
    } else if (tagged_entity(type)) {
        provide_tagged(definer, type, needs_size);
    } else if (type->element) {
        provide(definer, type->element, type->kind == TYPE_ARRAY);
        FOR_EACH (const Type, parameter, type->parameters)
            provide(definer, type_unqualified(parameter), false);
    }
}

void print_type_definitions(Printer *printer)
{
    Definer definer = {printer, map_new(), map_new()};
    /* What only these definitions mention need not be complete. */
    const List *mentioned = list_copy(printer->needs.types.items);
    FOR_EACH (const Type, type, mentioned)
        provide(&definer, type, true);
}
