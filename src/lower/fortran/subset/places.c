/* Gives each element the subscripts of its array's declaration, or else a pointer of rank 1 to go through. */
#include "lower/fortran/subset/restriction.h"

bool is_flat_pointer(const Expr *expr)
{
    return expr->kind == EXPR_VAR && type_is_pointer(expr->type) && variable_form(expr->var) == AS_FLAT;
}

Layout layout_of_array(const Expr *array)
{
    bool has_shape = array->kind == EXPR_VAR && array->var->kind != VAR_GLOBAL;
    return layout_of(declared_type(array), has_shape ? array->var->shape : NULL);
}

/* A guess at the least value of a simplified subscript, which takes unknown terms to be 0 or more. */
static long long least_value(const Restriction *r, const Expr *index)
{
    enum { NEGATIVE = -(1 << 30) };
    const Stmt *loop = index->kind == EXPR_VAR ? map_get(r->loops, index->var) : NULL;
    if (loop)
        return least_value(r, loop->value);
    if (index->kind == EXPR_INTEGER)
        return CLAMP(index->integer, NEGATIVE, -NEGATIVE);
    if (expr_is_op(index, OP_CONVERT))
        return least_value(r, index->operands[0]);
    if (expr_is_op(index, OP_NEG) || (expr_is_op(index, OP_SUB) && index->operands[1]->kind != EXPR_INTEGER))
        return NEGATIVE;
    if (!expr_is_op(index, OP_ADD) && !expr_is_op(index, OP_SUB) && !expr_is_op(index, OP_MUL))
        return 0;
    long long a = least_value(r, index->operands[0]);
    long long b = least_value(r, index->operands[1]);
    long long least = index->op == OP_ADD   ? a + b
                      : index->op == OP_SUB ? a - b
                      : MIN(a, b) < 0       ? NEGATIVE
                                            : a * b;
    return CLAMP(least, NEGATIVE, -NEGATIVE);
}

bool may_go_below(const Restriction *r, const Expr *pointer, const Expr *index)
{
    bool is_at_start = pointer->kind == EXPR_VAR && pointer->var->kind != VAR_GLOBAL &&
                       place_form(pointer) != AS_ADDRESS && !map_has(r->lowering->interior, pointer->var);
    return is_from_c(r->function) && type_is_pointer(pointer->type) && !is_at_start &&
           least_value(r, simplified(index)) < 0;
}

static Expr *subscripted(Restriction *r, Expr *array, const List *subscripts)
{
    Expr *element = expr_new(EXPR_ELEMENT, declared_type(array)->element, 2);
    Expr *tuple = expr_new(EXPR_OP, &type_offset, list_length(subscripts));
    tuple->op = OP_SUBSCRIPTS;
    FOR_EACH (Expr, subscript, subscripts)
        tuple->operands[subscript_index] = restrict_subscript(r, subscript);
    element->operands[0] = array;
    element->operands[1] = tuple;
    return element;
}

static Expr *pointee(Expr *designator)
{
    if (designator->kind == EXPR_ADDRESS)
        return designator->operands[0];
    Expr *element = expr_dereference(designator);
    element->type = declared_type(element);
    return element;
}

static Expr *through_pointer(Restriction *r, Expr *pointer, const Expr *index)
{
    return subscripted(r, hold_pointer(r, pointer, AS_FLAT), list_of(simplified_sum(index, 0, NULL, 1)));
}

/* A pure procedure can't have a pointer made from an address. NULL if an extent is missing. */
static List *divided_index(const Layout *layout, const Expr *index)
{
    List *subscripts = list_new();
    Expr *rest = simplified(index);
    for (int i = 0; i < layout->rank - 1; i++) {
        if (!layout->extent[i] || expr_is_number(layout->extent[i], 0))
            return NULL;
        Expr *within = expr_binary(OP_REM, expr_copy(rest), expr_copy(layout->extent[i]));
        list_add(subscripts, simplified_sum(within, 0, NULL, layout->lower[i]));
        rest = expr_binary(OP_DIV, rest, expr_copy(layout->extent[i]));
    }
    list_add(subscripts, simplified_sum(rest, 0, NULL, layout->lower[layout->rank - 1]));
    return subscripts;
}

static bool is_union_member(const Expr *place)
{
    return place->kind == EXPR_FIELD && place->field->owner->is_union;
}

static Expr *as_pointer_to(const Type *type, Expr *place)
{
    return expr_op(OP_CONVERT, type_pointer(type), expr_address(place), NULL, NULL);
}

static Expr *restrict_flat_element(Restriction *r, Expr *array, Expr *index)
{
    if (is_union_member(array))
        return through_pointer(r, as_pointer_to(array->type->element, array->operands[0]), index);
    Layout layout = layout_of_array(array);
    List *subscripts = split_index(r->shapes, &layout, index);
    if (!subscripts && r->function->interface->is_pure && !r->function->origin)
        subscripts = divided_index(&layout, index);
    if (subscripts)
        return subscripted(r, restrict_place(r, array), subscripts);
    return through_pointer(r, expr_address(expr_element(array, expr_zero(&type_int))), index);
}

static Expr *restrict_element(Restriction *r, Expr *element)
{
    Expr *base = element->operands[0];
    Expr *index = element->operands[1];
    r->dereferenced = type_is_pointer(base->type) ? nullable_root(base) : NULL;
    if (base->type->rank) {
        List *subscripts = list_new();
        for (int i = 0; i < index->count; i++)
            list_add(subscripts, index->operands[i]);
        if (expr_is_op(base, OP_CONVERT) && !expr_is_place(expr_uncast(base)))
            base = hold_pointer(r, base, AS_DESCRIBED);
        return subscripted(r, restrict_described(r, base, true), subscripts);
    }
    if (base->type->is_polymorphic)
        return pointee(restrict_described(r, base, true));
    if (may_go_below(r, base, index))
        return element->type->kind == TYPE_ARRAY
                   ? through_pointer(r, expr_address(element), expr_zero(&type_int))
                   : pointee(hold_pointer(r, as_pointer_to(element->type, element), AS_SCALAR));
    if (base->type->kind == TYPE_ARRAY || is_flat_pointer(base))
        return restrict_flat_element(r, base, index);
    if (expr_is_number(index, 0) && element->type->kind != TYPE_ARRAY)
        return pointee(restrict_scalar(r, base));
    return through_pointer(r, base, index);
}

/* In `a(i)%v(k)` of a polymorphic dummy, gfortran 12 subscripts `v` with the stride and offset of `a`. */
static void detach_from_class_array(Restriction *r, Expr *member)
{
    while (member->operands[0]->kind == EXPR_FIELD)
        member = member->operands[0];
    Expr *record = member->operands[0];
    const Expr *base = record->kind == EXPR_ELEMENT ? expr_uncast(record->operands[0]) : NULL;
    while (base && expr_is_reshaping(base))
        base = expr_uncast(base->operands[0]);
    bool is_source_pure = r->function->interface->is_pure && !r->function->origin;
    if (base && base->type->is_polymorphic && base->type->rank && is_dummy(base) && !is_source_pure)
        member->operands[0] = expr_dereference(hold_pointer(r, expr_address(record), AS_SCALAR));
}

Expr *in_node_of(Expr *old, Expr *restricted)
{
    if (old->kind != EXPR_ELEMENT || restricted->kind != EXPR_ELEMENT || old->operands[0]->kind != EXPR_VAR ||
        restricted->operands[0] != old->operands[0])
        return restricted;
    bool is_scratch = old->is_scratch;
    *old = *restricted;
    old->is_scratch = is_scratch;
    old->operands[1] = restricted->operands[1];
    return old;
}

Expr *restrict_place(Restriction *r, Expr *place)
{
    if (place->kind == EXPR_ELEMENT)
        return restrict_element(r, place);
    if (is_union_member(place))
        return restrict_element(r, expr_dereference(as_pointer_to(place->type, place->operands[0])));
    if (place->kind == EXPR_FIELD) {
        if (place->field->bits)
            refuse_in_fortran(r, "a bit-field", "make it a whole integer, or write C");
        if (place->field->owner->is_library && is_from_c(r->function))
            refuse_in_fortran(r, "a member of a library's structure",
                              "move this into a routine of its own, or write C");
        if (place->type->kind == TYPE_ARRAY)
            detach_from_class_array(r, place);
        place->operands[0] = restrict_place(r, place->operands[0]);
    } else if (place->var->is_library && !place->var->module && is_from_c(r->function)) {
        refuse_in_fortran(r, arena_format("the C library's variable '%s'", place->var->name),
                          "remove its use, or write C");
    }
    return place;
}
