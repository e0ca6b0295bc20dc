/* DATA, initialisers and default initialisation, as the constant expressions that globals start with.
 *
 * A character is an empty EXPR_AGGREGATE of its opaque type, whose `spelling` is the Fortran literal.
 */
#include "front/fortran/translate/procedures.h"
#include "front/fortran/translate/values/values.h"

enum { MOST_INITIAL_ELEMENTS = 1 << 22 };

static void refuse_value(Translator *t, const Node *node)
{
    refuse(t, node->span, "assign it at run time", "this initial value cannot be worked out");
}

static Expr *character_value(const Type *type, const char *text)
{
    GString *quoted = g_string_assign(text_new(), "'");
    for (const char *c = text; *c; c++) {
        if (g_ascii_iscntrl(*c))
            g_string_append_printf(quoted, "'//achar(%d)//'", *c);
        else
            g_string_append_len(quoted, *c == '\'' ? "''" : c, *c == '\'' ? 2 : 1);
    }
    Expr *value = expr_zero(type);
    expr_literal(value)->spelling = g_string_append_c(quoted, '\'')->str;
    return value;
}

static long element_count(const Type *type)
{
    return type->kind == TYPE_ARRAY ? type->length : 1;
}

/* The value of a record, from a constructor's `items` or, without them, by default. */
static Expr *record_value(Translator *t, const Symbol *derived, const List *items)
{
    const Type *type = element_type(t, exact_type(derived));
    Expr *record = expr_new(EXPR_AGGREGATE, type, list_length(derived->components));
    const List *components = constructor_components(derived);
    int position = list_length(components) - record->count;
    FOR_EACH (const Symbol, component, derived->components) {
        const Field *field = field_of(t, component);
        Node *item = list_at(items, position++);
        Expr **value = &record->operands[component_index];
        if (field->is_parent)
            *value = record_value(t, derived->parent, items);
        else if (!item || item->kind == NODE_ABSENT)
            *value = initial_value(t, component);
        else
            set_initial_values(t, value, field->type, 0,
                               list_of(NEW(Initial, 0, element_count(field->type), item)));
        *value = completed_value(*value);
    }
    return completed_value(record);
}

/* NULL means zero. */
static Expr *scalar_value(Translator *t, const Type *type, const Node *node)
{
    if (node_is_intrinsic(node, "null") || node_is_intrinsic(node, "c_null_ptr"))
        return NULL;
    if (node->kind == NODE_STRUCTURE)
        return record_value(t, node->type->derived, node->items);
    if (node->kind == NODE_STRING && type->is_verbatim)
        return character_value(type, node->text);
    if (node->kind == NODE_PROCEDURE)
        return expr_convert(type, procedure_address(t, node));
    if (node->kind == NODE_VARIABLE && node->symbol->kind == SYMBOL_CONSTANT && !type_is_pointer(type))
        return initial_value(t, node->symbol);
    if (type->is_verbatim && node->kind == NODE_FOREIGN && node->symbol) {
        Expr *value = expr_zero(type);
        expr_literal(value)->spelling = node->symbol->name;
        return value;
    }
    bool is_numeric = type_is_integral(type) || type_is_floating(type);
    const List *elements = (is_numeric && node->kind != NODE_STRING) || type->kind == TYPE_RECORD
                               ? evaluate_elements(t, node)
                               : NULL;
    if (!elements) {
        refuse_value(t, node);
        return NULL;
    }
    return is_numeric ? expr_convert(type, list_at(elements, 0)) : list_at(elements, 0);
}

static bool is_zero(const Expr *value)
{
    if (value && expr_is_op(value, OP_CONVERT))
        return is_zero(value->operands[0]);
    return !value || (value->kind == EXPR_AGGREGATE ? !value->count && !expr_spelling(value)
                                                    : expr_equal(value, expr_zero(value->type)));
}

/* An array's aggregate has room for all of its elements from the start. */
static void set_elements(Translator *t, Expr **array, const Type *type, long first, long count, Expr *value)
{
    if (is_zero(value) || count == 0)
        return;
    if (type->length > MOST_INITIAL_ELEMENTS || type->length == LENGTH_UNKNOWN) {
        refuse(t, t->at.span, "assign its values at run time",
               "an array with initial values has more than %d elements, or an unknown number",
               MOST_INITIAL_ELEMENTS);
        return;
    }
    if (!*array)
        *array = expr_new(EXPR_AGGREGATE, type_unqualified(type), (int)type->length);
    for (long i = first; i < MIN(first + count, type->length); i++)
        (*array)->operands[i] = i == first ? value : expr_copy(value);
}

/* Appends the elements of an array constant; false if they cannot be worked out. */
static bool add_elements(Translator *t, List *elements, const Type *type, const Node *node)
{
    if (!node->rank && node->kind != NODE_IMPLIED) {
        Expr *value = scalar_value(t, node->type ? element_type(t, node->type) : type, node);
        if (value && type->is_verbatim)
            value->type = type_unqualified(type);
        list_add(elements, value ? value : expr_zero(type));
        return true;
    }
    bool is_listed = node->kind == NODE_ARRAY &&
                     !(node->spec && type_is_scalar(type) && !type_same(type, element_type(t, node->type)));
    FOR_EACH (const Node, item, is_listed ? node->items : NULL)
        is_listed &= item->kind != NODE_IMPLIED;
    if (!is_listed) {
        const List *evaluated = evaluate_elements(t, node);
        list_add_all(elements, evaluated);
        return evaluated != NULL;
    }
    FOR_EACH (const Node, item, node->items)
        if (!add_elements(t, elements, type, item))
            return false;
    return true;
}

void set_initial_values(Translator *t, Expr **value, const Type *type, long first, const List *initial)
{
    const Type *element = type_innermost(type);
    FOR_EACH (const Initial, run, initial) {
        if (type->kind != TYPE_ARRAY) {
            *value = scalar_value(t, type, run->value);
            continue;
        }
        if (!run->value->rank) {
            set_elements(t, value, type, first + run->first, run->count,
                         scalar_value(t, element, run->value));
            continue;
        }
        List *elements = list_new();
        if (!add_elements(t, elements, element, run->value))
            refuse_value(t, run->value);
        FOR_EACH (Expr, each, elements)
            set_elements(t, value, type, first + run->first + each_index, 1,
                         type_is_scalar(element) ? expr_convert(element, each) : each);
    }
}

Expr *completed_value(Expr *value)
{
    if (!value || value->kind != EXPR_AGGREGATE)
        return value;
    expr_trim(value);
    const Type *type = value->type;
    for (int i = 0; i < value->count; i++) {
        const Field *field = type->kind == TYPE_RECORD ? list_at(type->record->fields, i) : NULL;
        if (!value->operands[i])
            value->operands[i] = expr_zero(field ? field->type : type->element);
    }
    return is_zero(value) ? NULL : value;
}

Expr *initial_value(Translator *t, const Symbol *symbol)
{
    const Type *type = stored_type(t, symbol);
    Expr *value = NULL;
    if (list_length(symbol->initial)) {
        set_initial_values(t, &value, type, 0, symbol->initial);
    } else if (!has_holder(symbol) && needs_initialisation(symbol->type)) {
        Expr *record = record_value(t, symbol->type->derived, NULL);
        if (!symbol->rank)
            return record;
        set_elements(t, &value, type, 0, type->length, record);
    }
    return completed_value(value);
}
