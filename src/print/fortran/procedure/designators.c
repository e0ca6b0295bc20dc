/* Places, what pointers lead to, addresses, and pointer assignment. */
#include "print/fortran/procedure/printer.h"

/* Stands for the extent of an array whose end is not known. */
static const char *const no_end = "2_8**40";

static bool is_flat(const Expr *expr)
{
    return expr->type->kind == TYPE_ARRAY || (type_is_pointer(expr->type) && place_form(expr) == AS_FLAT);
}

static Layout layout_of_place(const Expr *array)
{
    bool has_shape = array->kind == EXPR_VAR && array->var->kind != VAR_GLOBAL;
    return full_layout(declared_type(array), has_shape ? array->var->shape : NULL);
}

static const char *triplet_text(Printer *p, const Expr *section, int dimension)
{
    const Expr *whole = section->operands[0];
    Expr *const *triplet = section->operands[1 + dimension]->operands;
    /* Unless it can see that a section is contiguous, gfortran gives a CONTIGUOUS dummy a copy, whose
     * addresses mean nothing to the runtime once the call is over. */
    if (section->type->is_contiguous && dimension < section->type->rank - 1)
        return ":";
    const char *ends[2];
    for (int i = 0; i < 2; i++) {
        const Expr *end = triplet[i];
        bool is_own = expr_is_op(end, i ? OP_UPPER : OP_LOWER) && expr_equal(end->operands[0], whole) &&
                      expr_is_number(end->operands[1], dimension);
        ends[i] = is_own ? "" : loose_text(p, end);
    }
    if (expr_is_number(triplet[2], 1))
        return scratch_format("%s:%s", ends[0], ends[1]);
    return scratch_format("%s:%s:%s", ends[0], ends[1], loose_text(p, triplet[2]));
}

/* An object is named as itself, whatever ancestor of its type a component is wanted from. */
static const char *object_text(Printer *p, const Expr *record)
{
    while (record->kind == EXPR_FIELD && record->field->is_parent)
        record = record->operands[0];
    const Expr *pointer =
        record->kind == EXPR_ELEMENT && !expr_is_tuple(record->operands[1]) ? record->operands[0] : NULL;
    while (pointer && expr_is_op(pointer, OP_CONVERT))
        pointer = pointer->operands[0];
    if (pointer && pointer->kind == EXPR_ADDRESS)
        return object_text(p, pointer->operands[0]);
    return pointer ? target_text(p, pointer) : place_text(p, record);
}

/* `object` has the type `from`. */
static const char *ancestor_text(const char *object, const Type *from, const Type *to)
{
    const Record *record = from->kind == TYPE_RECORD && to->kind == TYPE_RECORD ? from->record : NULL;
    if (!record || record == to->record || to->record->is_abstract)
        return object;
    while (record_parent(record) != to->record)
        record = record_parent(record);
    return scratch_format("%s%%%s", object, name_of_field(list_at(record->fields, 0)));
}

/* Where the place is itself an array, `is_first` picks its first element. */
static const char *element_text(Printer *p, const Expr *place, bool is_first)
{
    g_autoptr(List) subscripts = list_on_heap();
    Layout inner = is_flat(place) ? layout_of_place(place) : (Layout){0};
    bool is_part = place->kind == EXPR_ELEMENT && expr_is_tuple(place->operands[1]);
    for (int i = 0; i < inner.rank && (is_first || is_part); i++)
        list_add(subscripts, is_first ? scratch_format("%ld", inner.lower[i]) : ":");
    for (; is_part; is_part = place->type->kind == TYPE_ARRAY && place->kind == EXPR_ELEMENT &&
                              expr_is_tuple(place->operands[1])) {
        const Expr *tuple = place->operands[1];
        for (int i = 0; i < tuple->count; i++)
            list_add(subscripts, loose_text(p, tuple->operands[i]));
        place = place->operands[0];
    }
    const char *base = expr_is_place(place) ? place_text(p, place) : target_text(p, place);
    return list_length(subscripts) ? scratch_format("%s(%s)", base, joined(subscripts)) : base;
}

/* A POINTER or ALLOCATABLE that is an element is the component of a box, unless it is a dummy. */
static bool is_boxed(const Expr *place)
{
    return place->kind == EXPR_ELEMENT && is_holder(declared_type(place)) &&
           (expr_is_tuple(place->operands[1]) || !is_dummy(place->operands[0]));
}

static const char *unboxed_text(Printer *p, const Expr *element)
{
    const Expr *base = element->operands[0];
    if (expr_is_tuple(element->operands[1]))
        return element_text(p, element, false);
    return expr_is_place(base) ? place_text(p, base) : target_text(p, base);
}

const char *place_text(Printer *p, const Expr *place)
{
    if (place->kind == EXPR_VAR)
        return name_of_variable(p, place->var);
    if (place->kind == EXPR_ELEMENT)
        return is_boxed(place) ? scratch_format("%s%%p", unboxed_text(p, place)) : unboxed_text(p, place);
    const char *object = object_text(p, place->operands[0]);
    if (place->field->is_parent && place->type->record->is_abstract)
        return object;
    return scratch_format("%s%%%s", object, name_of_field(place->field));
}

static bool is_whole_array(const Expr *section)
{
    Layout layout = is_flat(section->operands[0]) ? layout_of_place(section->operands[0]) : (Layout){0};
    bool is_whole = layout.rank == section->count - 1;
    for (int i = 0; is_whole && i < layout.rank; i++) {
        const Expr *triplet = section->operands[1 + i];
        is_whole = expr_is_op(triplet, OP_TRIPLET) && layout.lower[i] == 1 && layout.extent[i] &&
                   expr_is_number(triplet->operands[0], 1) && expr_is_number(triplet->operands[2], 1) &&
                   expr_is_number(simplified_sum(triplet->operands[1], -1, layout.extent[i], 0), 0);
    }
    return is_whole;
}

static const char *section_text(Printer *p, const Expr *section)
{
    if (is_whole_array(section))
        return place_text(p, section->operands[0]);
    g_autoptr(List) subscripts = list_on_heap();
    for (int i = 1; i < section->count; i++)
        list_add(subscripts, expr_is_op(section->operands[i], OP_TRIPLET)
                                 ? triplet_text(p, section, i - 1)
                                 : loose_text(p, section->operands[i]));
    return scratch_format("%s(%s)", place_text(p, section->operands[0]), joined(subscripts));
}

static const char *members_text(Printer *p, const Expr *members)
{
    const char *text = target_text(p, members->operands[0]);
    const List *path = members_path(members);
    FOR_EACH (const Field, field, path)
        text = field->is_parent ? text : scratch_format("%s%%%s", text, name_of_field(field));
    return text;
}

const char *target_text(Printer *p, const Expr *designator)
{
    int length = 0;
    switch (designator->kind) {
    case EXPR_STRING:
        return string_text(designator, false, &length);
    case EXPR_FUNCTION:
        return name_of_function(p, designator->function);
    case EXPR_ADDRESS:
        return place_text(p, designator->operands[0]);
    case EXPR_OP:
        if (designator->op == OP_SECTION)
            return section_text(p, designator);
        if (designator->op == OP_MEMBERS)
            return members_text(p, designator);
        const Expr *operand = designator->operands[0];
        if (designator->type->is_polymorphic)
            return target_text(p, operand);
        return ancestor_text(target_text(p, operand), operand->type->element, designator->type->element);
    default:
        if (type_is_pointer(designator->type) && place_form(designator) == AS_SCALAR)
            return place_text(p, expr_dereference((Expr *)designator));
        return place_text(p, designator);
    }
}

/* ---- Addresses ---- */

static bool is_target(const Expr *designator)
{
    const Var *var = designated_variable(designator);
    return !var || ((var->is_target || var->may_overlap) && !var->block);
}

static const char *string_address(Printer *p, const Expr *string)
{
    int length = 0;
    const char *literal = string_text(string, true, &length);
    const char *key = scratch_format("string %s", literal);
    const char *name = map_get(p->keyed, key);
    if (!name) {
        map_put(p->keyed, key, name = claim_name(p, "text"));
        FortranPage *outer = write_to(p, p->constants);
        put_code(p, "CHARACTER(%d), TARGET, SAVE :: %s = %s", length, name, literal);
        write_to(p, outer);
    }
    return scratch_format("C_LOC(%s(1:1))", name);
}

static bool may_be_polymorphic(const Expr *designator)
{
    const Type *element = designator->type->element;
    if (element->kind != TYPE_RECORD)
        return false;
    if (designator->kind == EXPR_ADDRESS && designator->operands[0]->kind == EXPR_ELEMENT)
        designator = designator->operands[0]->operands[0];
    return element->record->is_abstract || expr_uncast(designator)->type->is_polymorphic;
}

static const char *designator_address(Printer *p, const Expr *designator)
{
    const Type *element = type_innermost(designator->type->element);
    const Expr *place = designator->kind == EXPR_ADDRESS ? designator->operands[0] : NULL;
    const Expr *whole = place ? place : designator;
    Layout layout = is_flat(whole) && whole->kind == EXPR_VAR ? layout_of_place(whole) : (Layout){0};
    bool may_be_empty = false;
    for (int i = 0; i < layout.rank; i++)
        may_be_empty |=
            layout.extent[i] && (layout.extent[i]->kind != EXPR_INTEGER || layout.extent[i]->integer < 1);
    if (!place && type_is_described(designator->type) && may_be_polymorphic(designator))
        return scratch_format("%s(%s)", class_address_helper(p, designator->type),
                              target_text(p, designator));
    if (designator->type->rank || may_be_empty)
        return scratch_format("%s(%s)", address_helper(p, element, true), target_text(p, designator));
    if (!place && place_form(designator) == AS_SCALAR)
        place = expr_dereference((Expr *)designator);
    if (place && is_holder(declared_type(place)) && !is_boxed(place))
        return scratch_format("%s(%s)", holder_address_helper(p, declared_type(place)), place_text(p, place));
    bool is_direct = is_target(designator) && !may_be_polymorphic(designator);
    const char *first = place && is_boxed(place) ? unboxed_text(p, place)
                        : is_flat(place ? place : designator)
                            ? element_text(p, place ? place : designator, true)
                            : target_text(p, designator);
    return scratch_format("%s(%s)", is_direct ? "C_LOC" : address_helper(p, element, false), first);
}

const char *address_text(Printer *p, const Expr *pointer)
{
    if (is_null(pointer))
        return "C_NULL_PTR";
    if (!type_is_pointer(pointer->type))
        return scratch_format("TRANSFER(%s, C_NULL_PTR)", value_text(p, pointer));
    if (expr_is_op(pointer, OP_CONVERT) && is_c_pointer(pointer->type))
        return address_text(p, pointer->operands[0]);
    if (pointer->kind == EXPR_STRING)
        return string_address(p, pointer);
    if (!type_is_data_pointer(pointer->type))
        return scratch_format("%s(C_FUNLOC(%s))", procedure_address_helper(p), target_text(p, pointer));
    if (expr_is_place(pointer) && place_form(pointer) == AS_ADDRESS)
        return place_text(p, pointer);
    return designator_address(p, pointer);
}

static const char *presence_text(Printer *p, const Expr *pointer)
{
    if (place_form(pointer) == AS_ADDRESS)
        return scratch_format("C_ASSOCIATED(%s)", address_text(p, pointer));
    const char *test = is_dummy(pointer)                       ? "PRESENT"
                       : type_is_owner(declared_type(pointer)) ? "ALLOCATED"
                                                               : "ASSOCIATED";
    return scratch_format("%s(%s)", test, place_text(p, pointer));
}

Phrase pointer_test_phrase(Printer *p, const Expr *comparison)
{
    const Expr *a = comparison->operands[0];
    const Expr *b = comparison->operands[1];
    bool is_negated = (comparison->op == OP_EQ) == is_null(b);
    const char *text = presence_text(p, a);
    if (!is_null(b)) {
        const char *same = scratch_format("ASSOCIATED(%s, %s)", place_text(p, a),
                                          expr_is_place(b) ? place_text(p, b) : target_text(p, b));
        bool may_both_be_null =
            expr_is_place(b) && (b->kind != EXPR_VAR || b->var->is_optional || b->var->kind == VAR_GLOBAL);
        text = may_both_be_null
                   ? scratch_format("(%s .OR. .NOT. (%s .OR. %s))", same, text, presence_text(p, b))
                   : same;
    }
    return is_negated ? (Phrase){scratch_format(".NOT. %s", text), LEVEL_NOT} : (Phrase){text, LEVEL_PRIMARY};
}

/* ---- Pointer assignment ---- */

static bool is_interoperable(const Type *type)
{
    return type->kind == TYPE_RECORD ? is_bound_to_c(type->record)
                                     : !is_holder(type) && type->kind != TYPE_OPAQUE;
}

void print_aiming(Printer *p, const Expr *target, const char *address, const List *extents)
{
    const char *pointer = place_text(p, target);
    if (place_form(target) == AS_ADDRESS) {
        put_code(p, "%s = %s", pointer, address);
        return;
    }
    if (place_form(target) == AS_PROCEDURE) {
        put_code(p, "CALL C_F_PROCPOINTER(TRANSFER(%s, C_NULL_FUNPTR), %s)", address, pointer);
        return;
    }
    g_autoptr(List) texts = list_on_heap();
    Layout layout = is_flat(target) ? layout_of_place(target) : (Layout){0};
    for (int i = 0; i < layout.rank; i++)
        list_add(texts, layout.extent[i]  ? loose_text(p, layout.extent[i])
                        : layout.rank > 1 ? "HUGE(0_4)"
                                          : no_end);
    FOR_EACH (const Expr, extent, extents)
        list_add(texts, loose_text(p, extent));
    const Type *element = type_innermost(target->type->element);
    int rank = list_length(texts);
    if (!rank)
        put_code(p, "CALL C_F_POINTER(%s, %s)", address, pointer);
    else
        put_code(p, "CALL %s(%s, %s, [%s%s])",
                 is_interoperable(element) ? "C_F_POINTER" : view_helper(p, element, rank), address, pointer,
                 rank == 1 && layout.rank ? "" : "INTEGER(8) :: ", joined(texts));
}

static const char *rebound_text(Printer *p, const Expr *target, const List *lowers)
{
    return list_length(lowers) ? scratch_format("%s(%s)", place_text(p, target), joined(lowers))
                               : place_text(p, target);
}

static List *operands_after_first(const Expr *operation)
{
    List *rest = list_new();
    for (int i = 1; i < operation->count; i++)
        list_add(rest, operation->operands[i]);
    return rest;
}

static void print_downcast(Printer *p, const Expr *target, const Expr *conversion)
{
    const Type *type = conversion->type->element;
    const char *object = place_text(p, conversion->operands[0]);
    put_code(p, "SELECT TYPE (%s)", object);
    put_code(p, "%s IS (%s)", type->kind == TYPE_RECORD ? "CLASS" : "TYPE",
             type->kind == TYPE_RECORD ? name_of_record(p, type->record) : type_text(p, type));
    p->page->depth++;
    put_code(p, "%s => %s", place_text(p, target), object);
    p->page->depth--;
    put_code(p, "END SELECT");
}

static void print_pointing(Printer *p, const Expr *target, const Expr *value)
{
    List *lowers = list_new();
    FOR_EACH (const Expr, lower, expr_is_op(value, OP_REBOUND) ? operands_after_first(value) : NULL)
        list_add(lowers, scratch_format("%s:", loose_text(p, lower)));
    value = list_length(lowers) ? value->operands[0] : value;
    if (expr_is_op(value, OP_VIEW)) {
        print_aiming(p, target, address_text(p, value->operands[0]), operands_after_first(value));
    } else if (!type_is_data_pointer(value->type) || is_target(value)) {
        put_code(p, "%s => %s", rebound_text(p, target, lowers), target_text(p, value));
        return;
    } else {
        const char *array = target_text(p, value);
        put_code(p, "CALL %s(%s, %s)", aiming_helper(p, declared_type(target)), place_text(p, target), array);
        for (int i = list_length(lowers);
             i < value->type->rank && expr_is_place(expr_uncast(value)) && !is_dummy(value); i++)
            list_add(lowers, scratch_format("LBOUND(%s, %d):", array, i + 1));
    }
    if (list_length(lowers))
        put_code(p, "%s => %s", rebound_text(p, target, lowers), place_text(p, target));
}

static bool is_subscripted(const Expr *node, const void *unused)
{
    (void)unused;
    return expr_is_tuple(node);
}

/* After a procedure pointer's `=>`, gfortran 12 takes an element of a polymorphic array for a call. */
static void print_procedure_component(Printer *p, const Expr *target, const Expr *component)
{
    const char *object = claim_name(p, "object");
    put_code(p, "ASSOCIATE (%s => %s)", object, object_text(p, component->operands[0]));
    p->page->depth++;
    put_code(p, "%s => %s%%%s", place_text(p, target), object, name_of_field(component->field));
    p->page->depth--;
    put_code(p, "END ASSOCIATE");
}

void print_pointer_assignment(Printer *p, const Expr *target, const Expr *value)
{
    if (is_null(value) && place_form(target) != AS_ADDRESS)
        put_code(p, "NULLIFY (%s)", place_text(p, target));
    else if (is_c_pointer(value->type))
        print_aiming(p, target, address_text(p, value), NULL);
    else if (is_downcast(value))
        print_downcast(p, target, value);
    else if (!type_is_data_pointer(value->type) && value->kind == EXPR_FIELD &&
             expr_any(value, is_subscripted, NULL))
        print_procedure_component(p, target, value);
    else
        print_pointing(p, target, value);
}
