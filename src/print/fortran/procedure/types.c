/* Types, and the declarations of variables and components. */
#include "print/fortran/procedure/printer.h"

#include <float.h>
#include <string.h>

int kind_of(const Type *type)
{
    if (type->kind == TYPE_COMPLEX)
        return kind_of(type->element);
    /* The 80 bits of x87 are stored in 16 bytes. */
    bool is_extended = type->kind == TYPE_REAL && LDBL_MANT_DIG == 64 &&
                       g_strcmp0(type->spelling, type_long_double.spelling) == 0;
    return is_extended ? 10 : type->bytes;
}

bool has_default_kind(const Printer *p, const Type *type)
{
    int kind = kind_of(type);
    if (type_is_integral(type))
        return kind == p->kinds.integer;
    bool may_be_default = type->is_default_kind || (p->function && is_from_c(p->function));
    return may_be_default &&
           (kind == p->kinds.real || (type->kind == TYPE_REAL && kind == p->kinds.double_precision));
}

/* NULL if C has no such type. */
static const char *c_kind(const Type *type)
{
    int kind = kind_of(type);
    if (type_is_integral(type))
        return type->kind == TYPE_BOOL ? (kind == 1 ? "C_BOOL" : NULL)
               : kind <= 8             ? scratch_format("C_INT%d_T", 8 * kind)
                                       : NULL;
    const char *real = kind == 4                            ? "C_FLOAT"
                       : kind == 8                          ? "C_DOUBLE"
                       : kind == kind_of(&type_long_double) ? "C_LONG_DOUBLE"
                                                            : NULL;
    return real && type->kind == TYPE_COMPLEX ? scratch_format("%s_COMPLEX", real) : real;
}

static const char *number_text(const Printer *p, const Type *type)
{
    static const char *const names[] = {[TYPE_BOOL] = "LOGICAL",
                                        [TYPE_INTEGER] = "INTEGER",
                                        [TYPE_REAL] = "REAL",
                                        [TYPE_COMPLEX] = "COMPLEX"};
    if (p->function && p->function->interface->label && c_kind(type))
        return scratch_format("%s(%s)", names[type->kind], c_kind(type));
    if (!has_default_kind(p, type))
        return scratch_format("%s(%d)", names[type->kind], kind_of(type));
    return type->kind == TYPE_REAL && kind_of(type) != p->kinds.real ? "DOUBLE PRECISION" : names[type->kind];
}

const Type *box_of(Printer *p, const Type *holder)
{
    Declaration held = declaration_of(
        p, NEW(Var, "p", type_with_element(holder, type_unqualified(holder->element)), VAR_GLOBAL));
    const char *key = scratch_format("box %s%s %d", held.head, held.shape, type_is_owner(holder));
    const Type *box = map_get(p->keyed, key);
    if (!box) {
        Record *record = NEW(Record, .name = "box", .fields = list_new());
        list_add(record->fields, NEW(Field, "p", holder, record));
        map_put(p->keyed, key, box = type_record(record));
    }
    return box;
}

const char *type_text(Printer *p, const Type *type)
{
    type = type_innermost(type);
    switch (type->kind) {
    case TYPE_RECORD:
        return scratch_format("%s(%s)", type->record->is_abstract ? "CLASS" : "TYPE",
                              name_of_record(p, type->record));
    case TYPE_POINTER:
        return is_holder(type) ? type_text(p, box_of(p, type)) : "TYPE(C_PTR)";
    case TYPE_OPAQUE:
        add_imports(p, type->imports);
        return type->spelling;
    case TYPE_VOID:
        return "CLASS(*)";
    default:
        return number_text(p, type);
    }
}

const char *pointee_text(Printer *p, const Type *pointer)
{
    const Type *type = type_innermost(pointer->element);
    if (pointer->is_polymorphic && type->kind == TYPE_RECORD)
        return scratch_format("CLASS(%s)", name_of_record(p, type->record));
    return type_text(p, type);
}

/* A pointer takes its target's length, and none of its attributes. */
static const char *pointer_type_text(Printer *p, const Type *pointer)
{
    const char *text = pointee_text(p, pointer);
    if (!pointer->element->is_verbatim)
        return text;
    GString *changed = g_string_assign(text_new(), text);
    g_string_replace(changed, ", ALLOCATABLE", "", 1);
    g_string_replace(changed, "len=*", "len=:", 1);
    return changed->str;
}

const char *deferred_shape(int rank)
{
    static const char colons[] = ":,:,:,:,:,:,:,:,:,:,:,:,:,:,:";
    return rank ? scratch_format("(%.*s)", 2 * rank - 1, colons) : "";
}

Layout full_layout(const Type *type, const List *shape)
{
    Layout layout = type->element->kind == TYPE_ARRAY ? full_layout(type->element, NULL) : (Layout){0};
    Layout own = layout_of(type, shape);
    for (int i = 0; i < own.rank && layout.rank < MOST_DIMENSIONS; i++) {
        layout.lower[layout.rank] = own.lower[i];
        layout.extent[layout.rank++] = own.extent[i];
    }
    return layout;
}

const char *bounds_text(Printer *p, const Layout *layout)
{
    g_autoptr(List) bounds = list_on_heap();
    for (int i = 0; i < layout->rank; i++) {
        long lower = layout->lower[i];
        const char *last = layout->extent[i]
                               ? loose_text(p, simplified_sum(layout->extent[i], 0, NULL, lower - 1))
                           : i < layout->rank - 1 ? "1"
                                                  : "*";
        list_add(bounds, lower == 1 ? last : scratch_format("%ld:%s", lower, last));
    }
    return scratch_format("(%s)", joined(bounds));
}

static const char *with(const char *head, bool condition, const char *attribute)
{
    return condition ? scratch_format("%s, %s", head, attribute) : head;
}

static const char *procedure_text(Printer *p, const Var *var, const Type *pointer)
{
    const Function *model = var->model && var->model->interface ? var->model : model_of_type(pointer);
    const Type *result = pointer->element->element;
    bool is_nested = p->host && p->host->host;
    if (is_nested || !(needs_interface(model) || model->interface->is_pure))
        return scratch_format("PROCEDURE(%s)", result->kind == TYPE_VOID ? "" : type_text(p, result));
    /* gfortran 12 takes a CLASS dummy of a restated interface for another type, and then drops stores. */
    if (model->module && !model->is_private && !model->interface->is_elemental && !p->host &&
        !p->is_interface)
        return scratch_format("PROCEDURE(%s)", module_entity(p, model, model->module, upper(model->name)));
    FOR_EACH (const Function, known, p->models)
        if ((!var->model || known->origin == var->model) && type_same(function_type(known), pointer->element))
            return scratch_format("PROCEDURE(%s)", known->name);
    Function *abstract = arena_copy(model, sizeof *model);
    Interface *interface = arena_copy(model->interface, sizeof *interface);
    abstract->name = claim_name(p, "PROCEDURE_FORM");
    abstract->origin = (Function *)var->model;
    abstract->interface = interface;
    abstract->is_separate = interface->is_recursive = false;
    interface->label = interface->label ? "" : NULL;
    list_add(p->models, abstract);
    return scratch_format("PROCEDURE(%s)", abstract->name);
}

static Declaration holder_declaration(Printer *p, const Var *var, const Type *type)
{
    if (!type_is_data_pointer(type))
        return (Declaration){with(procedure_text(p, var, type), true, "POINTER"), ""};
    const char *head =
        with(pointer_type_text(p, type), true, type_is_owner(type) ? "ALLOCATABLE" : "POINTER");
    return (Declaration){with(head, type->is_contiguous && !type_is_owner(type), "CONTIGUOUS"),
                         deferred_shape(type->rank)};
}

static Declaration array_declaration(Printer *p, const Var *var)
{
    Layout layout = full_layout(var->type, var->kind == VAR_GLOBAL ? NULL : var->shape);
    const char *head = type_text(p, var->type->element);
    if (var->kind == VAR_LOCAL && type_is_pointer(var->type))
        return (Declaration){with(pointer_type_text(p, var->type), true, "POINTER, CONTIGUOUS"),
                             deferred_shape(layout.rank)};
    if (map_has(p->allocated, var))
        return (Declaration){with(head, true, "ALLOCATABLE"), deferred_shape(layout.rank)};
    return (Declaration){head, bounds_text(p, &layout)};
}

static Declaration dummy_declaration(Printer *p, const Var *var)
{
    const Type *type = var->type;
    if (!type_is_data_pointer(type))
        return (Declaration){procedure_text(p, var, type), ""};
    if (is_holder(type->element) && !type->rank)
        return holder_declaration(p, var, type->element);
    return (Declaration){with(pointee_text(p, type), type->is_contiguous, "CONTIGUOUS"),
                         deferred_shape(type->rank)};
}

static Declaration bare_declaration(Printer *p, const Var *var)
{
    const Type *type = var->type;
    PointerForm form = type_is_pointer(type) ? variable_form(var) : AS_ADDRESS;
    if (type->kind == TYPE_ARRAY || form == AS_FLAT)
        return array_declaration(p, var);
    if (form == AS_ADDRESS)
        return (Declaration){with(type_is_pointer(type) ? "TYPE(C_PTR)" : type_text(p, type),
                                  map_has(p->allocated, var), "ALLOCATABLE"),
                             ""};
    return var->kind == VAR_PARAMETER ? dummy_declaration(p, var) : holder_declaration(p, var, type);
}

Declaration declaration_of(Printer *p, const Var *var)
{
    static const char *const intents[] = {NULL, "INTENT(IN)", "INTENT(OUT)", "INTENT(INOUT)"};
    Declaration declaration = bare_declaration(p, var);
    const char *head = declaration.head;
    bool is_dummy_argument = var->kind == VAR_PARAMETER && var != p->result;
    bool is_procedure = g_str_has_prefix(head, "PROCEDURE");
    bool is_pointer = strstr(head, ", POINTER") != NULL;
    const Type *held = is_dummy_argument && type_is_pointer(var->type) ? var->type->element : var->type;
    head = with(head, is_dummy_argument && var->is_value, "VALUE");
    head = with(head, is_dummy_argument && var->intent && !var->is_value && (is_pointer || !is_procedure),
                intents[var->intent]);
    head = with(head, is_dummy_argument && var->is_optional, "OPTIONAL");
    head = with(head, (var->is_target || var->may_overlap) && !is_pointer && !is_procedure && !var->block,
                "TARGET");
    head = with(head,
                type_innermost(held)->qualifiers & QUALIFIER_VOLATILE && var->intent != INTENT_IN &&
                    !var->is_value,
                "VOLATILE");
    return (Declaration){head, declaration.shape};
}

static int alignment_of(const Type *type)
{
    type = type_innermost(type);
    int alignment = type->kind == TYPE_COMPLEX  ? type->element->bytes
                    : type->kind == TYPE_OPAQUE ? 1
                                                : MAX(type->bytes, 1);
    FOR_EACH (const Field, field, type->kind == TYPE_RECORD ? type->record->fields : NULL) {
        int inner = alignment_of(field->type);
        alignment = MAX(alignment, inner);
    }
    return MIN(alignment, type_long_long.bytes);
}

int union_word(const Record *record)
{
    int word = alignment_of(type_record((Record *)record));
    while (record->size % word)
        word /= 2;
    return word;
}

bool is_bound_to_c(const Record *record)
{
    if (record->is_union)
        return true;
    return record->is_interoperable && !type_contains(type_record((Record *)record), is_holder) &&
           list_length(record->fields);
}
