/* Fortran's types as C's. */
#include "lower/descriptors/lowerer.h"

void refuse_in_c(const Lowerer *lowerer, const char *what)
{
    diag_error(lowerer->diags, lowerer->span, "%s cannot be written in C", what);
    diag_help(lowerer->diags,
              "move it out of the routines that are converted, or keep the output in Fortran");
}

static void add_field(Record *record, const char *name, const Type *type)
{
    list_add(record->fields, NEW(Field, name, type, record, .offset = record->size));
    record->size += type_bytes(type);
}

static const char *element_name(const Type *element)
{
    const char *name = element->record ? element->record->name : element->spelling;
    return name ? g_strdelimit(arena_format("%s", name), " ", '_') : "pointer";
}

static const Type *structure_for(Lowerer *lowerer, const Type *described)
{
    FOR_EACH (Type, known, lowerer->described)
        if (type_same(known, described))
            return list_at(lowerer->structures, known_index);
    if (described->rank && described->is_polymorphic)
        refuse_in_c(lowerer, "a polymorphic array");
    Record *record = NEW(Record, .fields = list_new(), .size = 0);
    const Type *structure = type_record(record);
    list_add(lowerer->described, described);
    list_add(lowerer->structures, structure);
    const Type *element = type_unqualified(c_type(lowerer, described->element));
    record->name = described->rank ? arena_format("array%d_%s", described->rank, element_name(element))
                                   : arena_format("class_%s", element_name(element));
    add_field(record, "base", type_pointer(element));
    static const char *const bounds[] = {"lower", "extent", "stride"};
    for (size_t i = 0; described->rank && i < G_N_ELEMENTS(bounds); i++)
        add_field(record, bounds[i], type_array(&type_offset, described->rank));
    if (!described->rank)
        add_field(record, "type", &type_int);
    return structure;
}

static void lower_record(Lowerer *lowerer, Record *record)
{
    if (record->is_library || !record->fields || !map_add(lowerer->done, record))
        return;
    FOR_EACH (Field, field, record->fields)
        field->type = c_type(lowerer, field->type);
    if (!list_length(record->fields))
        add_field(record, "unused", &type_char);
}

static const Type *c_function_type(Lowerer *lowerer, const Type *type)
{
    List *parameters = list_new();
    FOR_EACH (Type, parameter, type->parameters)
        list_add(parameters, c_type(lowerer, parameter));
    return type_function(c_type(lowerer, type->element), parameters, type->is_variadic);
}

static const Type *c_plain_type(Lowerer *lowerer, const Type *type)
{
    switch (type->kind) {
    case TYPE_BOOL:
        return type->bytes == type_bool.bytes
                   ? &type_bool
                   : NEW(Type, TYPE_INTEGER, type->bytes, .spelling = type->spelling);
    case TYPE_INTEGER:
        if (type->bytes > type_long_long.bytes)
            refuse_in_c(lowerer, "an integer of this kind");
        return type;
    case TYPE_REAL:
        if (g_str_equal(type->spelling, "_Float128"))
            refuse_in_c(lowerer, "a real of quadruple precision");
        return type;
    case TYPE_COMPLEX:
        return type_complex(c_type(lowerer, type->element));
    case TYPE_POINTER:
        return type_is_described(type) ? structure_for(lowerer, type)
                                       : type_pointer(c_type(lowerer, type->element));
    case TYPE_ARRAY:
        /* C has no empty arrays. */
        return type_array(c_type(lowerer, type->element), type->length ? type->length : 1);
    case TYPE_FUNCTION:
        return c_function_type(lowerer, type);
    case TYPE_RECORD:
        lower_record(lowerer, type->record);
        return type_record(type->record);
    default:
        if (type->is_verbatim)
            refuse_in_c(lowerer, arena_format("a value of type %s", type->spelling));
        return type;
    }
}

const Type *c_type(Lowerer *lowerer, const Type *type)
{
    if (type->alias && !type->record)
        return type;
    const Type *plain = type->alias ? type : type_unqualified(c_plain_type(lowerer, type));
    unsigned kept = QUALIFIER_CONST | QUALIFIER_VOLATILE | (type_is_pointer(plain) ? QUALIFIER_RESTRICT : 0);
    return type_qualified(plain, type_innermost(type)->qualifiers & kept);
}

Var *c_variable(Lowerer *lowerer, Var *var)
{
    if (!map_add(lowerer->done, var))
        return var;
    var->type = c_type(lowerer, var->type);
    var->shape = NULL;
    var->initial = var->initial ? c_expr(lowerer, var->initial) : NULL;
    return var;
}

Expr *type_number(Lowerer *lowerer, const Type *type)
{
    int index = list_index(lowerer->records, type->record);
    if (index < 0) {
        list_add_once(lowerer->other_records, type->record);
        index = list_length(lowerer->records) + list_index(lowerer->other_records, type->record);
    }
    return expr_integer(&type_int, index + 1);
}
