/* Turns pointer expressions into designators, through local pointers where they are none, or into addresses.
 */
#include "lower/fortran/subset/restriction.h"

static const Type *c_pointer(void)
{
    return type_pointer(&type_void);
}

static Expr *as_address(Expr *operand)
{
    return expr_op(OP_CONVERT, c_pointer(), operand, NULL, NULL);
}

static bool is_pointer_conversion(const Expr *expr)
{
    return expr_is_op(expr, OP_CONVERT) && type_is_pointer(expr->operands[0]->type);
}

Expr *nullable_root(Expr *pointer)
{
    while (is_pointer_conversion(pointer) || expr_is_op(pointer, OP_REBOUND) ||
           (expr_is_op(pointer, OP_SECTION) && pointer->count == 1))
        pointer = pointer->operands[0];
    if (place_form(pointer) == AS_ADDRESS)
        return NULL;
    bool is_known =
        pointer->kind == EXPR_VAR && pointer->var->kind != VAR_GLOBAL && !type_is_owner(pointer->type);
    return is_known && !pointer->var->is_optional ? NULL : pointer;
}

static const char *name_for(const Expr *pointer)
{
    while (pointer->count && pointer->kind != EXPR_FIELD)
        pointer = pointer->operands[expr_is_op(pointer, OP_SELECT)];
    const char *name = pointer->kind == EXPR_FIELD ? pointer->field->name
                       : pointer->kind == EXPR_VAR ? pointer->var->name
                                                   : NULL;
    return name ? arena_format("%s_view", name) : "view";
}

static bool may_vary(const Expr *node, const void *context)
{
    const Restriction *r = context;
    if (node->kind == EXPR_ELEMENT)
        return node->operands[1]->kind != EXPR_INTEGER ||
               (type_is_pointer(node->operands[0]->type) && !is_dummy(node->operands[0]));
    if (node->kind == EXPR_VAR && node->var->kind == VAR_PARAMETER)
        return node->var->is_optional || node->var->is_value;
    if (expr_is_place(node))
        return !type_is_aggregate(node->type) || (node->kind == EXPR_VAR && map_has(r->allocated, node->var));
    return node->kind == EXPR_OP && node->op != OP_CONVERT;
}

static bool is_stored_pointer(const Expr *node, const void *unused)
{
    (void)unused;
    return node->kind == EXPR_ELEMENT && type_is_pointer(node->type);
}

static bool reads_real(const Expr *node, const void *unused)
{
    (void)unused;
    return node->kind == EXPR_OP && !type_is_floating(node->type) &&
           type_is_floating(node->operands[0]->type);
}

static Expr *doubtful_root(const Restriction *r, Expr *pointer)
{
    Expr *root = nullable_root(pointer);
    return root == r->dereferenced ? NULL : root;
}

static Var *new_pointer(Restriction *r, const Expr *value, PointerForm form)
{
    const Type *type = value->type;
    bool is_as_typed = form == AS_DESCRIBED || form == AS_PROCEDURE;
    Var *var = new_local(r, name_for(value),
                         is_as_typed ? type_unqualified(type) : type_described(type->element, 0, false));
    var->is_optional = is_null(value) || expr_is_op(value, OP_SELECT) || nullable_root((Expr *)value);
    var->model = value->kind == EXPR_VAR        ? value->var->model
                 : value->kind == EXPR_FIELD    ? value->field->model
                 : value->kind == EXPR_FUNCTION ? value->function
                                                : NULL;
    if (form == AS_FLAT)
        make_flat(var);
    return var;
}

Expr *hold_pointer(Restriction *r, Expr *pointer, PointerForm form)
{
    /* One that is the same wherever it is taken is set once. */
    bool is_constant = (form == AS_FLAT || form == AS_SCALAR) && !expr_any(pointer, may_vary, r) &&
                       !expr_any(pointer, is_stored_pointer, NULL) && !pointer->type->element->is_verbatim;
    List *known = is_constant ? r->views : r->recent;
    Block *home = is_constant ? r->entry : r->at.block;
    FOR_EACH (const Stmt, view, known)
        if (view->body == home && variable_form(view->var) == form && expr_equal(view->value, pointer))
            return expr_var(view->var);
    Block *outer = emit_into(r, home);
    Var *var = new_pointer(r, pointer, form);
    if (!expr_any(pointer, reads_real, NULL))
        list_add(known, NEW(Stmt, .var = var, .value = expr_copy(pointer), .body = home));
    assign_pointer(r, expr_var(var), pointer);
    emit_into(r, outer);
    return expr_var(var);
}

/* ---- Addresses ---- */

Expr *restrict_location(Restriction *r, Expr *pointer)
{
    Expr *address = restrict_address(r, pointer);
    if (expr_is_op(address, OP_CONVERT) && !type_is_pointer(address->operands[0]->type))
        return expr_convert(&type_offset, address->operands[0]);
    return expr_op(OP_CONVERT, &type_offset, address, NULL, NULL);
}

/* The element may be outside what Fortran takes to be the array, or Fortran may see no array. */
static bool needs_arithmetic(const Restriction *r, const Expr *element)
{
    const Expr *base = element->operands[0];
    if (type_is_described(base->type) || expr_is_number(element->operands[1], 0))
        return false;
    if (base->type->kind == TYPE_ARRAY)
        return is_from_c(r->function);
    return !is_flat_pointer(base) || may_go_below(r, base, element->operands[1]);
}

static Expr *address_of_place(Restriction *r, Expr *place)
{
    if (place->kind == EXPR_FIELD && place->field->owner->is_union)
        return restrict_address(r, expr_address(place->operands[0]));
    /* An array may be empty, and still has an address. */
    const Expr *array = place->kind == EXPR_ELEMENT ? place->operands[0] : place;
    if (place->kind == EXPR_ELEMENT && array->kind == EXPR_VAR && array->type->kind == TYPE_ARRAY &&
        (array->type->length == LENGTH_UNKNOWN || !array->type->length) &&
        expr_is_number(place->operands[1], 0))
        place = place->operands[0];
    if (place->kind != EXPR_ELEMENT || !needs_arithmetic(r, place))
        return as_address(expr_address(restrict_place(r, place)));
    Expr *start = restrict_location(r, expr_address(expr_element(place->operands[0], expr_zero(&type_int))));
    Expr *index = expr_convert(&type_offset, restrict_subscript(r, place->operands[1]));
    return as_address(expr_binary(
        OP_ADD, start, expr_binary(OP_MUL, index, expr_convert(&type_offset, expr_sizeof(place->type)))));
}

/* Of a pointer that is not null. */
static Expr *address_of_target(Restriction *r, Expr *pointer)
{
    if (expr_is_op(pointer, OP_VIEW))
        return restrict_address(r, pointer->operands[0]);
    return as_address(type_is_described(pointer->type) ? restrict_described(r, pointer, false)
                                                       : restrict_place(r, pointer));
}

Expr *restrict_address(Restriction *r, Expr *pointer)
{
    if (is_null(pointer))
        return expr_zero(c_pointer());
    if (is_pointer_conversion(pointer))
        return restrict_address(r, pointer->operands[0]);
    if (expr_is_op(pointer, OP_CONVERT))
        return as_address(expr_convert(&type_offset, restrict_value(r, pointer->operands[0])));
    if (pointer->kind == EXPR_ADDRESS)
        return address_of_place(r, pointer->operands[0]);
    if (pointer->kind == EXPR_STRING || pointer->kind == EXPR_FUNCTION)
        return as_address(pointer);
    Expr *root = doubtful_root(r, pointer);
    if (!root && !expr_is_op(pointer, OP_SELECT))
        return address_of_target(r, pointer);
    Var *address = new_local(r, "address", c_pointer());
    if (!root) {
        restrict_choice(r, expr_var(address), pointer);
        return expr_var(address);
    }
    Stmt *test = emit_if(&r->at, restrict_condition(r, expr_copy(root)));
    Block *outer = emit_into(r, test->body);
    Expr *value = address_of_target(r, pointer);
    emit_assign(&r->at, expr_var(address), value);
    emit_assign(&(Builder){test->other, r->at.span}, expr_var(address), expr_zero(c_pointer()));
    emit_into(r, outer);
    return expr_var(address);
}

/* ---- Designators ---- */

/* A call through a pointer may be resolved to a procedure of another interface, on a path that is not taken.
 */
static bool is_unrelated(const Type *from, const Type *to)
{
    return from->kind == TYPE_RECORD && to->kind != TYPE_VOID &&
           (to->kind != TYPE_RECORD || !record_extends(from->record, to->record));
}

static bool is_upcast(const Expr *expr)
{
    if (expr_is_op(expr, OP_CONVERT) && expr->operands[0]->type->is_polymorphic &&
        type_is_pointer(expr->type) && is_unrelated(expr->operands[0]->type->element, expr->type->element))
        return false;
    return expr_is_op(expr, OP_CONVERT) && expr->operands[0]->type->is_polymorphic && !is_downcast(expr) &&
           expr->type->rank == expr->operands[0]->type->rank && !is_c_pointer(expr->type);
}

static bool is_scalar_designator(const Expr *pointer)
{
    if (is_upcast(pointer) || is_loosening(pointer) || pointer->kind == EXPR_ADDRESS ||
        (expr_is_op(pointer, OP_SECTION) && !pointer->type->rank))
        return true;
    return pointer->kind == EXPR_STRING ? pointer->type->element->is_verbatim
                                        : place_form(pointer) != AS_ADDRESS;
}

Expr *restrict_scalar(Restriction *r, Expr *pointer)
{
    if (!is_scalar_designator(pointer))
        return hold_pointer(r, pointer, AS_SCALAR);
    if (pointer->kind == EXPR_OP)
        return restrict_described(r, pointer, true);
    if (pointer->kind == EXPR_ADDRESS)
        return expr_address(restrict_place(r, pointer->operands[0]));
    if (is_flat_pointer(pointer))
        return expr_address(restrict_place(r, expr_element(pointer, expr_zero(&type_int))));
    return pointer->kind == EXPR_STRING ? pointer : restrict_place(r, pointer);
}

/* A view of all of some leading dimensions of a flat array, or of a run of its last, as a section of that
 * array whose subscripts are yet to be restricted. NULL for any other. */
static Expr *view_as_section(const Restriction *r, const Expr *view)
{
    Expr *array = view->operands[0];
    const Expr *index = expr_zero(&type_int);
    if (array->kind == EXPR_ADDRESS && array->operands[0]->kind == EXPR_ELEMENT) {
        index = array->operands[0]->operands[1];
        array = array->operands[0]->operands[0];
    }
    bool is_overlaid = array->kind == EXPR_FIELD && array->field->owner->is_union;
    if ((array->type->kind != TYPE_ARRAY && !is_flat_pointer(array)) || is_overlaid)
        return NULL;
    Layout layout = layout_of_array(array);
    List *subscripts = split_index(r->shapes, &layout, index);
    if (!subscripts || view->type->rank > layout.rank)
        return NULL;
    for (int i = 0; i < view->type->rank; i++) {
        Expr *first = list_at(subscripts, i);
        const Expr *extent = view->operands[1 + i];
        if (i < layout.rank - 1 &&
            !(expr_is_number(first, layout.lower[i]) && is_extent_of(r->shapes, layout.extent[i], extent)))
            return NULL;
        subscripts->pdata[i] =
            expr_triplet(first, simplified_sum(first, 1, extent, -1), expr_integer(&type_int, 1));
    }
    Expr *section = expr_section(array, subscripts);
    section->type = type_contiguous(section->type);
    return section;
}

/* NULL if it is no designator. */
static Expr *natural_form(const Restriction *r, Expr *pointer)
{
    if (expr_is_op(pointer, OP_VIEW))
        return view_as_section(r, pointer);
    if (expr_is_op(pointer, OP_SECTION) && expr_is_op(pointer->operands[0], OP_VIEW)) {
        Expr *whole = view_as_section(r, pointer->operands[0]);
        if (whole) {
            pointer->operands[0] = whole;
            fold_pointers(&pointer, NULL);
        }
        return pointer;
    }
    if (is_loosening(pointer))
        return pointer;
    if (expr_is_op(pointer, OP_CONVERT) && !pointer->operands[0]->type->is_polymorphic)
        return pointer->type->is_polymorphic && pointer->type->rank == pointer->operands[0]->type->rank
                   ? pointer
                   : NULL;
    return expr_is_place(pointer) || expr_is_op(pointer, OP_SECTION) || is_upcast(pointer) ? pointer : NULL;
}

static Expr *restrict_section(Restriction *r, Expr *section)
{
    Expr *whole = section->operands[0];
    if (type_is_described(whole->type) && !expr_is_place(whole))
        whole = hold_pointer(r, whole, AS_DESCRIBED);
    else
        whole = restrict_place(r, whole);
    section->operands[0] = whole;
    for (int i = 1; i < section->count; i++) {
        Expr *subscript = section->operands[i];
        for (int k = 0; expr_is_op(subscript, OP_TRIPLET) && k < subscript->count; k++)
            subscript->operands[k] = restrict_subscript(r, subscript->operands[k]);
        section->operands[i] =
            expr_is_op(subscript, OP_TRIPLET) ? subscript : restrict_subscript(r, subscript);
    }
    return section;
}

static Expr *restrict_conversion(Restriction *r, Expr *conversion, bool keeps_bounds)
{
    Expr *operand = conversion->operands[0];
    /* The dynamic type must not show through a conversion that hid it. */
    const Type *type = operand->type;
    bool hides_type = is_upcast(operand) && !type->is_polymorphic && !type->element->record->is_abstract;
    if (hides_type)
        conversion->operands[0] = hold_pointer(r, operand, type->rank ? AS_DESCRIBED : AS_SCALAR);
    else
        conversion->operands[0] = type_is_described(type) ? restrict_described(r, operand, keeps_bounds)
                                                          : restrict_scalar(r, operand);
    return conversion;
}

Expr *restrict_described(Restriction *r, Expr *pointer, bool keeps_bounds)
{
    /* Strings take their length along, so a conversion to another length says nothing. */
    if (expr_is_op(pointer, OP_CONVERT) && pointer->type->rank && pointer->type->element->is_verbatim &&
        pointer->type->rank == pointer->operands[0]->type->rank)
        return restrict_described(r, pointer->operands[0], keeps_bounds);
    bool is_renumbering =
        expr_is_op(pointer, OP_REBOUND) || (expr_is_op(pointer, OP_SECTION) && pointer->count == 1);
    if (is_renumbering && !keeps_bounds)
        return restrict_described(r, pointer->operands[0], false);
    if (expr_is_op(pointer, OP_MEMBERS)) {
        pointer->operands[0] = restrict_described(r, pointer->operands[0], false);
        return pointer;
    }
    Expr *natural = is_renumbering ? NULL : natural_form(r, pointer);
    if (!natural)
        return hold_pointer(r, pointer, type_is_described(pointer->type) ? AS_DESCRIBED : AS_SCALAR);
    if (expr_is_op(natural, OP_SECTION))
        return restrict_section(r, natural);
    return expr_is_place(natural) ? restrict_place(r, natural)
                                  : restrict_conversion(r, natural, keeps_bounds);
}

/* ---- Pointer assignment ---- */

static Expr *restrict_view(Restriction *r, Expr *view)
{
    Expr *section = view_as_section(r, view);
    if (section)
        return restrict_section(r, section);
    view->operands[0] = restrict_address(r, view->operands[0]);
    for (int i = 1; i < view->count; i++)
        view->operands[i] = restrict_subscript(r, view->operands[i]);
    return view;
}

static Expr *restrict_array_target(Restriction *r, Expr *value)
{
    if (expr_is_op(value, OP_SECTION) && value->count == 1) {
        List *ones = list_new();
        for (int i = 0; i < value->type->rank; i++)
            list_add(ones, expr_integer(&type_int, 1));
        value = expr_rebound(value->operands[0], ones);
    }
    if (!expr_is_op(value, OP_REBOUND))
        return expr_is_op(value, OP_VIEW) ? restrict_view(r, value) : restrict_described(r, value, true);
    Expr *array = value->operands[0];
    value->operands[0] =
        expr_is_op(array, OP_VIEW) ? restrict_view(r, array) : restrict_described(r, array, false);
    for (int i = 1; i < value->count; i++)
        value->operands[i] = restrict_subscript(r, value->operands[i]);
    return value;
}

static bool is_plain_run(const Expr *pointer)
{
    return is_flat_pointer(pointer) && pointer->var->kind == VAR_LOCAL && pointer->type->bounds->rank == 1 &&
           pointer->type->element->kind != TYPE_ARRAY;
}

static bool goes_by_address(const Expr *target, const Expr *value)
{
    PointerForm form = place_form(target);
    if (form == AS_PROCEDURE)
        return !is_null(value) && type_is_data_pointer(expr_uncast(value)->type);
    if (form == AS_FLAT)
        return !is_null(value) && !(is_plain_run(target) && is_plain_run(value));
    if (form == AS_SCALAR && !is_null(value) && !is_downcast(value))
        return !is_scalar_designator(value) || is_holder(target->type->element) ||
               (is_flat_pointer(value) && value->var->is_optional);
    return form == AS_ADDRESS;
}

static Expr *restrict_target(Restriction *r, const Expr *target, Expr *value)
{
    if (is_null(value))
        return expr_zero(target->type);
    if (is_downcast(value)) {
        Expr *object = value->operands[0];
        bool is_pointer =
            object->kind == EXPR_VAR && object->var->kind == VAR_LOCAL && !type_is_owner(object->type);
        value->operands[0] = is_pointer ? object : hold_pointer(r, object, AS_DESCRIBED);
        return value;
    }
    switch (place_form(target)) {
    case AS_PROCEDURE:
        value = expr_uncast(value);
        return expr_is_place(value) ? restrict_place(r, value) : value;
    case AS_SCALAR:
        return restrict_scalar(r, value);
    case AS_DESCRIBED:
        return restrict_array_target(r, value);
    default:
        return value;
    }
}

static void emit_pointing(Restriction *r, Expr *target, Expr *value)
{
    Stmt *stmt = emit(&r->at, STMT_ASSIGN);
    stmt->target = target;
    stmt->value = value;
}

void assign_pointer(Restriction *r, Expr *target, Expr *value)
{
    if (expr_is_op(value, OP_SELECT)) {
        restrict_choice(r, target, value);
        return;
    }
    if (goes_by_address(target, value)) {
        emit_pointing(r, target, restrict_address(r, value));
        return;
    }
    /* One POINTER can be assigned to another whatever its state. */
    Expr *root = doubtful_root(r, value);
    if (!root || !(is_dummy(root) || type_is_owner(declared_type(root)) || is_downcast(value))) {
        emit_pointing(r, target, restrict_target(r, target, value));
        return;
    }
    Stmt *test = emit_if(&r->at, restrict_condition(r, expr_copy(root)));
    Block *outer = emit_into(r, test->body);
    emit_pointing(r, expr_copy(target), restrict_target(r, target, value));
    emit_into(r, test->other);
    emit_pointing(r, target, expr_zero(target->type));
    emit_into(r, outer);
}
