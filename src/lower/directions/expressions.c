/* Wide expressions. The nodes that come in keep their narrow types, though their variables may not have. */
#include "ir/arrays.h"
#include "lower/directions/widener.h"

static const Field *checked_field(Widener *widener, const Field *field)
{
    if (field->bits)
        refuse_widening(widener, "a bit-field overwrites a real that has a derivative",
                        "give the two separate memory");
    return field->bits ? field : wide_field(widener, field);
}

/* For a number, this is its row. */
static Expr *wide_place(Widener *widener, Expr *place)
{
    if (place->kind == EXPR_VAR) {
        widen_variable(widener, place->var);
        return expr_var(place->var);
    }
    Expr *outer = widen(widener, place->operands[0]);
    if (place->kind == EXPR_FIELD)
        return expr_field(outer, checked_field(widener, place->field));
    Expr *index = widen(widener, place->operands[1]);
    if (is_spaced(widener, place->type) && !expr_is_tuple(index))
        index = expr_binary(OP_MUL, stride_of(widener), index);
    return place->is_dereference ? expr_dereference(outer) : expr_element(outer, index);
}

/* The operands from `first` on, after one for the directions if that is not NULL. */
static List *wide_operands(Widener *widener, Expr *directions, const Expr *expr, int first)
{
    List *operands = directions ? list_of(directions) : list_new();
    for (int i = first; i < expr->count; i++)
        list_add(operands, widen(widener, expr->operands[i]));
    return operands;
}

/* Whether a number's row is a run of elements, rather than a place of its own. */
static bool is_in_flat_array(const Widener *widener, const Expr *number)
{
    const Expr *base = number->kind == EXPR_ELEMENT ? number->operands[0] : NULL;
    return base && (widener->is_flat || (base->kind == EXPR_VAR && map_has(widener->rows, base->var)));
}

static Expr *number_at(Widener *widener, Expr *number, Expr *direction)
{
    if (!is_in_flat_array(widener, number))
        return expr_element(wide_place(widener, number), direction);
    Expr *base = widen(widener, number->operands[0]);
    Expr *index = number->operands[1];
    if (base->type->rank)
        return expr_subscripted(base, expr_is_tuple(index)
                                          ? wide_operands(widener, expr_plus(direction, 1), index, 0)
                                          : list_of(expr_plus(direction, 1)));
    if (number->operands[0]->type->is_single && expr_is_number(index, 0))
        return expr_element(base, direction);
    return expr_element(base, expr_offset(direction, stride_of(widener), widen(widener, index)));
}

Expr *split_part(Widener *widener, Expr *number, int part)
{
    Expr *row = expr_address(number_at(widener, number, expr_zero(&type_int)));
    return expr_element(expr_convert(type_pointer(number->type->element), row),
                        expr_plus(expr_copy(widener->direction), (long long)part * widener->stride));
}

static Expr *wide_number(Widener *widener, Expr *number)
{
    if (!widener->direction) {
        refuse_widening(widener, "a derivative is used where only one direction can be",
                        "this is a fault in adjoin: please report it");
        return number;
    }
    if (widener->splits_complex && number->type->kind == TYPE_COMPLEX)
        return expr_op(OP_COMPLEX, number->type, split_part(widener, number, 0),
                       split_part(widener, expr_copy(number), 1), NULL);
    return number_at(widener, number, expr_copy(widener->direction));
}

static Expr *unscaled_address(Widener *widener, const Expr *element)
{
    Expr *base = element->operands[0];
    const Type *narrow = type_pointer(element->type);
    Expr *start =
        type_is_pointer(base->type) ? widen(widener, base) : expr_address(wide_place(widener, base));
    Expr *moved = expr_element(expr_convert(narrow, start), widen(widener, element->operands[1]));
    return expr_convert(wide_type(widener, narrow), expr_address(moved));
}

static Expr *wide_address(Widener *widener, Expr *place)
{
    if (place->kind == EXPR_ELEMENT && type_is_integral(place->type) && !widener->spaces_pointers &&
        is_among_pointers(widener, place))
        return unscaled_address(widener, place);
    bool is_first_of_row = is_number(place->type) && (widener->is_flat || is_in_flat_array(widener, place));
    return expr_address(is_first_of_row ? number_at(widener, place, expr_zero(&type_int))
                                        : wide_place(widener, place));
}

Expr *fit_pointer(const Widener *widener, const Type *type, Expr *pointer)
{
    type = type_unqualified(type);
    if (expr_is_number(expr_uncast(pointer), 0))
        return expr_zero(type);
    if (type->rank && !pointer->type->rank) {
        Expr *row =
            expr_view(expr_convert(type_pointer(type->element), pointer), list_of(stride_of(widener)));
        return pointer->kind == EXPR_ADDRESS
                   ? row
                   : expr_op(OP_SELECT, type, expr_copy(pointer), row, expr_zero(type));
    }
    bool is_to_row = pointer->kind == EXPR_ADDRESS && pointer->type->element->kind == TYPE_ARRAY &&
                     type_same(pointer->type->element->element, type->element);
    return is_to_row ? expr_address(expr_element(pointer->operands[0], expr_zero(&type_int)))
                     : expr_convert(type, pointer);
}

static Expr *wide_reshaping(Widener *widener, const Expr *expr)
{
    Expr *array = widen(widener, expr->operands[0]);
    bool gains = is_number(expr->type->element);
    Expr *one = expr_integer(&type_int, 1);
    if (expr->op == OP_VIEW)
        return expr_view(fit_pointer(widener, type_pointer(array->type->element), array),
                         wide_operands(widener, gains ? stride_of(widener) : NULL, expr, 1));
    if (expr->op == OP_REBOUND)
        return expr_rebound(array, wide_operands(widener, gains ? one : NULL, expr, 1));
    Expr *all = gains ? expr_triplet(one, stride_of(widener), expr_copy(one)) : NULL;
    Expr *section = expr_section(array, expr->count > 1 ? wide_operands(widener, all, expr, 1) : NULL);
    section->type = expr->type->is_contiguous ? type_contiguous(section->type) : section->type;
    return section;
}

static void check_conversion(Widener *widener, const Type *to, const Type *from)
{
    if (!type_is_data_pointer(to) || !type_is_data_pointer(from))
        return;
    if ((to->element->is_verbatim && is_number(from->element)) ||
        (from->element->is_verbatim && is_number(to->element)))
        refuse_widening(widener, "a real that has a derivative is given an unlimited polymorphic type",
                        "pass it as a real");
}

static Expr *wide_pointer(Widener *widener, Expr *pointer)
{
    if (pointer->kind == EXPR_ADDRESS)
        return wide_address(widener, pointer->operands[0]);
    if (expr_is_reshaping(pointer))
        return wide_reshaping(widener, pointer);
    if (pointer->op == OP_MEMBERS)
        refuse_widening(widener, "an array of one component of a derived type has no array of derivatives",
                        "point to the whole elements, or copy the component to an array of its own");
    const Type *type = wide_value_type(widener, pointer->type);
    if (pointer->op == OP_SELECT)
        return expr_op(OP_SELECT, type, widen(widener, pointer->operands[0]),
                       widen_to(widener, type, pointer->operands[1]),
                       widen_to(widener, type, pointer->operands[2]));
    check_conversion(widener, pointer->type, pointer->operands[0]->type);
    return widen_to(widener, type, pointer->operands[0]);
}

static bool is_shadow_pointer(const Expr *expr)
{
    return type_is_pointer(expr->type) && is_shadow(expr);
}

/* An operation that gives an integer, about one shadow pointer or two. */
static Expr *wide_inquiry(Widener *widener, const Expr *expr)
{
    int side = !is_shadow_pointer(expr->operands[0]);
    Expr *pointer = widen(widener, expr->operands[side]);
    Expr *other = expr->operands[!side];
    if (expr->op == OP_IS_TYPE || expr->op == OP_EXTENDS)
        return expr_type_test(expr->op, pointer, wide_type(widener, other->measured));
    if (op_info(expr->op)->form == FORM_ARRAY)
        return expr_bound(expr->op, pointer,
                          (int)other->integer + is_number(expr->operands[0]->type->element));
    if (!expr_is_number(expr_uncast(other), 0))
        pointer = fit_pointer(widener, wide_value_type(widener, expr->operands[side]->type), pointer);
    other = widen_to(widener, pointer->type, other);
    return expr_op(expr->op, expr->type, side ? other : pointer, side ? pointer : other, NULL);
}

static bool is_inquiry(const Expr *expr)
{
    OpForm form = expr->kind == EXPR_OP ? op_info(expr->op)->form : FORM_SPECIAL;
    return (form == FORM_COMPARISON || form == FORM_ARRAY) && expr->count == 2 &&
           (is_shadow_pointer(expr->operands[0]) || is_shadow_pointer(expr->operands[1]));
}

/* The test that a shadow has the bounds of its primal must take in the dimension that only it has. */
static Expr *with_row_test(const Widener *widener, const Expr *narrow, Expr *wide)
{
    const Expr *bound = expr_is_op(narrow, OP_NE) ? narrow->operands[1] : NULL;
    if (!bound || !expr_is_op(bound, OP_LOWER) || !expr_is_number(bound->operands[1], 0) ||
        !is_shadow(bound->operands[0]) || !is_number(bound->operands[0]->type->element))
        return wide;
    const Expr *array = wide->operands[1]->operands[0];
    Expr *either = expr_binary(
        OP_OR, expr_binary(OP_NE, expr_bound(OP_LOWER, expr_copy(array), 0), expr_integer(&type_int, 1)),
        expr_binary(OP_NE, expr_bound(OP_UPPER, expr_copy(array), 0), stride_of(widener)));
    wide = expr_binary(OP_OR, either, wide);
    either->is_eager = wide->is_eager = true;
    return wide;
}

Expr *widen(Widener *widener, Expr *expr)
{
    if (!expr)
        return NULL;
    if (expr_is_place(expr) && is_shadow(expr))
        return is_number(expr->type) ? wide_number(widener, expr) : wide_place(widener, expr);
    if (is_shadow_pointer(expr))
        return wide_pointer(widener, expr);
    if (is_inquiry(expr))
        return wide_inquiry(widener, expr);
    Expr *wide = expr;
    for (int i = 0; i < expr->count; i++) {
        Expr *operand = widen(widener, expr->operands[i]);
        if (operand != expr->operands[i] && wide == expr)
            wide = expr_shallow_copy(expr);
        if (wide != expr)
            wide->operands[i] = operand;
    }
    return with_row_test(widener, expr, wide);
}

static Expr *wide_members(Widener *widener, const Type *type, const Expr *narrow)
{
    const List *fields = type->record->fields;
    Expr *wide = expr_new(EXPR_AGGREGATE, type, list_length(fields));
    FOR_EACH (Field, field, fields)
        wide->operands[field_index] = expr_zero(field->type);
    for (int i = 0; i < narrow->count; i++) {
        const Field *field = wide_field(widener, list_at(narrow->type->record->fields, i));
        if (field)
            wide->operands[list_index(fields, field)] = widen_to(widener, field->type, narrow->operands[i]);
    }
    return wide;
}

static Expr *wide_elements(Widener *widener, const Type *type, const Expr *narrow)
{
    int step = is_spaced(widener, type->element) ? widener->stride : 1;
    Expr *wide = expr_new(EXPR_AGGREGATE, type, narrow->count * step);
    for (int i = 0; i < wide->count; i++)
        wide->operands[i] = i % step ? expr_zero(type->element)
                                     : widen_to(widener, type->element, narrow->operands[i / step]);
    return wide;
}

/* A constant that holds addresses, and otherwise zeros. */
static Expr *wide_aggregate(Widener *widener, const Type *type, const Expr *narrow)
{
    if (!narrow->count || !type_contains(type, type_is_data_pointer))
        return expr_zero(type);
    const Record *record = narrow->type->record;
    if (record && record->is_union) {
        Expr *wide = expr_new(EXPR_AGGREGATE, type, 1);
        wide->field = wide_field(widener, narrow->field);
        wide->operands[0] = wide->field ? widen_to(widener, wide->field->type, narrow->operands[0]) : NULL;
        return wide->field ? wide : expr_zero(type);
    }
    return record ? wide_members(widener, type, narrow) : wide_elements(widener, type, narrow);
}

Expr *widen_to(Widener *widener, const Type *type, Expr *expr)
{
    if (type_is_data_pointer(type) && type_is_pointer(expr->type))
        return fit_pointer(widener, type, widen(widener, expr));
    if (type_is_aggregate(type) && !expr_is_place(expr) && !type_same(type, expr->type))
        return wide_aggregate(widener, type_unqualified(type), expr);
    return widen(widener, expr);
}
