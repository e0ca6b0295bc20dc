/* Aggregates, with the braces and designators that keep -Wmissing-braces and -Wmissing-field-initializers
 * quiet. */
#include "print/c/printer.h"

static void print_item(Printer *printer, const Type *type, const Expr *value);

static void print_separator(Printer *printer, int *count)
{
    put(printer->page, (*count)++ ? "," GAP : "");
}

static bool is_zero(const Expr *value)
{
    return value->kind == EXPR_AGGREGATE && value->count == 0;
}

static void print_member(Printer *printer, const Field *field, const Expr *value)
{
    put_format(printer->page, ".%s = ", field_name(printer, field));
    print_item(printer, field->type, as_stored(field, value));
}

/* Designates the first member that has a name; false if none has. */
static bool print_first_zero(Printer *printer, const Record *record)
{
    FOR_EACH (const Field, field, record->fields) {
        if (field->name)
            print_member(printer, field, expr_zero(field->type));
        if (field->name || (field->type->record && print_first_zero(printer, field->type->record)))
            return true;
    }
    return false;
}

/* The members of an anonymous member are designated as if they were the record's own. */
static void print_designated(Printer *printer, const Expr *aggregate, int *count)
{
    const Record *record = aggregate->type->record;
    for (int i = 0; i < aggregate->count; i++) {
        const Field *field = record->is_union ? aggregate->field : list_at(record->fields, i);
        const Expr *value = aggregate->operands[i];
        if (field->name && !is_zero(value)) {
            print_separator(printer, count);
            print_member(printer, field, value);
        } else if (value->kind == EXPR_AGGREGATE) {
            print_designated(printer, value, count);
        }
    }
}

static bool can_go_by_position(const Expr *aggregate)
{
    if (aggregate->type->kind == TYPE_ARRAY)
        return true;
    const Record *record = aggregate->type->record;
    FOR_EACH (const Field, field, record->fields)
        if (!field->name || field->bits)
            return false;
    return !record->is_union && aggregate->count == list_length(record->fields);
}

static const Type *item_type(const Type *type, int position)
{
    if (type->kind == TYPE_ARRAY)
        return type->element;
    const Field *field = list_at(type->record->fields, position);
    return field ? field->type : NULL;
}

/* C++ can designate only the member of a union, and so a structure lists all that it has. */
static void print_cxx_members(Printer *printer, const Expr *aggregate)
{
    const Record *record = aggregate->type->record;
    int count = 0;
    if (record->is_union && aggregate->field != list_at(record->fields, 0)) {
        print_designated(printer, aggregate, &count);
        return;
    }
    FOR_EACH (const Field, field, record->fields) {
        bool is_padding = !field->name && !field->type->record;
        if (is_padding || (record->is_union && field_index) || field->type->length == LENGTH_UNKNOWN)
            continue;
        print_separator(printer, &count);
        const Expr *value =
            field_index < aggregate->count ? aggregate->operands[field_index] : expr_zero(field->type);
        print_item(printer, field->type, as_stored(field, value));
    }
}

static void print_items(Printer *printer, const Expr *aggregate, bool is_outermost)
{
    const Type *type = aggregate->type;
    int count = 0;
    if (printer->is_cxx && is_zero(aggregate))
        return;
    if (printer->is_cxx && type->record) {
        print_cxx_members(printer, aggregate);
        return;
    }
    if (can_go_by_position(aggregate)) {
        for (int i = 0; i < aggregate->count; i++) {
            print_separator(printer, &count);
            print_item(printer, item_type(type, i), aggregate->operands[i]);
        }
    } else {
        print_designated(printer, aggregate, &count);
    }
    if (count || !type_bytes(type))
        return;
    /* Only the outermost `{0}` is excused its inner braces. */
    const Type *first = item_type(type, 0);
    if (is_outermost || !first || !type_is_aggregate(first))
        put(printer->page, "0");
    else if (type->kind == TYPE_ARRAY)
        print_item(printer, first, expr_zero(first));
    else
        print_first_zero(printer, type->record);
}

/* Whether the source wrote characters, and a string can say the same. */
static bool is_text(const Printer *printer, const Expr *value)
{
    const Type *type = value->type;
    if (type->kind != TYPE_ARRAY || type->element->kind != TYPE_INTEGER || type->element->bytes != 1)
        return false;
    /* C++ needs room for the null. */
    if (printer->is_cxx && value->count == type->length)
        return false;
    bool has_character = false;
    for (int i = 0; i < value->count; i++) {
        const Expr *item = value->operands[i];
        if (item->kind != EXPR_INTEGER || (!item->integer && i + 1 < value->count))
            return false;
        has_character |= expr_spelling(item) && *expr_spelling(item) == '\'';
    }
    return has_character;
}

static void print_text(Printer *printer, const Expr *value)
{
    char *text = arena_alloc((size_t)value->count + 1);
    for (int i = 0; i < value->count; i++)
        text[i] = (char)value->operands[i]->integer;
    print_constant(printer, expr_string(text), BINDS_ANY);
}

static void print_item(Printer *printer, const Type *type, const Expr *value)
{
    if (is_text(printer, value)) {
        print_text(printer, value);
        return;
    }
    if (value->kind != EXPR_AGGREGATE) {
        print_expr(printer, as_listed(printer, type, value), BINDS_ANY);
        return;
    }
    put(printer->page, "{" OPEN);
    print_items(printer, value, false);
    put(printer->page, CLOSE "}");
}

static void print_outermost(Printer *printer, const Expr *aggregate)
{
    put(printer->page, "{" SEAM OPEN);
    if (type_is_aggregate(aggregate->type))
        print_items(printer, aggregate, true);
    else
        put(printer->page, "0");
    put(printer->page, CLOSE "}");
}

void print_initialiser(Printer *printer, const Type *type, const Expr *value)
{
    if (value->kind != EXPR_AGGREGATE)
        print_expr(printer, as_assigned(printer, type, value), BINDS_ANY);
    else if (is_text(printer, value))
        print_text(printer, value);
    else
        print_outermost(printer, value);
}

void print_compound_literal(Printer *printer, const Expr *aggregate)
{
    print_cast(printer, aggregate->type);
    print_outermost(printer, aggregate);
}

/* Prints `name(target, ` for memset or memcpy. */
static void start_memory_call(Printer *printer, const char *name, const Type *second, const Expr *target)
{
    const Type *memory = type_pointer(&type_void);
    List *parameters = list_of((void *)memory);
    list_add(parameters, second);
    list_add(parameters, &type_size);
    put_format(printer->page, "%s(" OPEN,
               library_function(printer, name, type_function(memory, parameters, false)));
    Expr *start = expr_address(expr_element((Expr *)target, expr_integer(&type_int, 0)));
    print_expr(printer, as_assigned(printer, memory, start), BINDS_ANY);
    put(printer->page, "," GAP);
}

void print_array_assignment(Printer *printer, const Expr *target, const Expr *aggregate)
{
    Expr *literal = expr_shallow_copy(aggregate);
    if (is_zero(aggregate) || target->type->length == LENGTH_UNKNOWN) {
        start_memory_call(printer, "memset", &type_int, target);
        put(printer->page, "0," GAP "sizeof ");
        print_place(printer, target, BINDS_UNARY);
        put(printer->page, is_zero(aggregate) ? CLOSE ")" : CLOSE ")," GAP);
        literal->type = type_array(aggregate->type->element, aggregate->count);
    }
    if (is_zero(aggregate))
        return;
    start_memory_call(printer, "memcpy", type_pointer(type_qualified(&type_void, QUALIFIER_CONST)), target);
    if (printer->is_cxx) {
        put_format(printer->page, "%s<", name_library(printer->names, "adjoin_temporary"));
        print_type(printer, literal->type);
        put(printer->page, ">(");
        print_outermost(printer, literal);
    } else {
        put(printer->page, "(");
        print_compound_literal(printer, literal);
    }
    put(printer->page, ")," GAP);
    print_expr(printer, expr_sizeof(literal->type), BINDS_ANY);
    put(printer->page, CLOSE ")");
}
