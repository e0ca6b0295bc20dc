/* Folds addresses: conversions to a base class and back, and pairs of pointers into one array. */
#include "analysis/affine.h"
#include "front/c/dissolve/dissolver.h"

/* The member of a type that starts this far into a place, at any depth; NULL if there is none. */
static Expr *member_at(Expr *place, long offset, const Type *type)
{
    if (!offset && type_same(place->type, type))
        return place;
    const Record *record = place->type->kind == TYPE_RECORD ? place->type->record : NULL;
    FOR_EACH (Field, field, record && !record->is_union ? record->fields : NULL) {
        bool is_inside = offset >= field->offset && offset < field->offset + type_bytes(field->type);
        Expr *member = is_inside && !field->bits
                           ? member_at(expr_field(place, field), offset - field->offset, type)
                           : NULL;
        if (member)
            return member;
    }
    return NULL;
}

/* The same, but also among the records that hold the place. */
static Expr *object_at(Expr *place, long offset, const Type *type)
{
    Expr *object = member_at(place, offset, type);
    return object || place->kind != EXPR_FIELD
               ? object
               : object_at(place->operands[0], offset + place->field->offset, type);
}

/* Takes a constant number of bytes off a pointer, as a conversion from a later base class adds. */
static Expr *without_byte_offset(Expr *pointer, long *offset)
{
    pointer = expr_uncast(pointer);
    const Expr *byte = pointer->kind == EXPR_ADDRESS ? pointer->operands[0] : pointer;
    long long count = 0;
    if (byte == pointer || byte->kind != EXPR_ELEMENT || type_bytes(byte->type) != 1 ||
        !expr_is_op(byte->operands[0], OP_CONVERT) || !has_integer_value(byte->operands[1], &count) ||
        count < G_MININT || count > G_MAXINT)
        return pointer;
    *offset += (long)count;
    return without_byte_offset(byte->operands[0], offset);
}

static bool drops_const(const Type *to, const Type *from)
{
    return type_is_pointer(to) && type_is_pointer(from) &&
           ((type_is_const(from->element) && !type_is_const(to->element)) ||
            (type_is_pointer(to->element) && type_is_pointer(from->element) &&
             (drops_const(to->element, from->element) || drops_const(from->element, to->element))));
}

static Expr *retyped(const Type *type, Expr *pointer)
{
    bool is_needed = drops_const(type, pointer->type) || type->element->qualifiers & QUALIFIER_VOLATILE;
    return is_needed && pointer->kind != EXPR_INTEGER ? expr_op(OP_CONVERT, type, pointer, NULL, NULL)
                                                      : expr_convert(type, pointer);
}

Expr *fold_pointer_conversion(const Type *type, Expr *pointer)
{
    long offset = 0;
    Expr *start = without_byte_offset(pointer, &offset);
    if (type->element->kind == TYPE_RECORD && start->kind == EXPR_ADDRESS) {
        Expr *object = object_at(start->operands[0], offset, type->element);
        if (object)
            return retyped(type, expr_address(object));
    }
    return retyped(type, offset ? expr_uncast(pointer) : start);
}

/* Only here is a pointer known not to be null, nor to be used as an array. */
static Expr *converted_target(Expr *conversion)
{
    long offset = 0;
    Expr *start = without_byte_offset(conversion, &offset);
    if (start == conversion || !type_is_data_pointer(start->type) ||
        drops_const(conversion->type, start->type) ||
        conversion->type->element->qualifiers & QUALIFIER_VOLATILE || !type_bytes(start->type->element))
        return NULL;
    return object_at(expr_dereference(start), offset, conversion->type->element);
}

static bool is_wide(const Expr *index)
{
    return index->type->bytes == type_size.bytes;
}

Expr *fold_element(Expr *base, Expr *index, bool is_dereference)
{
    /* A subscript is widened anyway. */
    while (expr_is_op(index, OP_CONVERT) && is_wide(index) && index->type->kind == TYPE_INTEGER &&
           index->operands[0]->type->kind == TYPE_INTEGER &&
           index->operands[0]->type->bytes >= type_int.bytes &&
           index->operands[0]->type->bytes <= type_size.bytes)
        index = index->operands[0];
    bool is_first = expr_is_number(index, 0);
    Expr *target = is_first && expr_is_op(base, OP_CONVERT) ? converted_target(base) : NULL;
    if (target)
        return target;
    if (is_first && is_dereference)
        return expr_dereference(base);
    Expr *element = expr_element(base, index);
    const Expr *inner = element->kind == EXPR_ELEMENT && element->operands[0]->kind == EXPR_ADDRESS
                            ? element->operands[0]->operands[0]
                            : NULL;
    if (!inner || inner->kind != EXPR_ELEMENT)
        return element;
    /* Unsigned subscripts that are as wide as a pointer wrap round as it does. */
    return expr_element(inner->operands[0],
                        expr_binary(OP_ADD, fold_conversion(&type_size, inner->operands[1]),
                                    fold_conversion(&type_size, element->operands[1])));
}

/* A pointer as a subscript, from a pointer or an array. */
typedef struct {
    const Expr *base;
    Polynomial *index;
} Position;

static Position position_of(const Expr *pointer, PointerOrigin *origin, void *context)
{
    Position position = {pointer, list_new()};
    while (type_is_pointer(position.base->type)) {
        const Expr *known = origin(position.base, context);
        const Expr *base = known ? known : position.base;
        if (expr_is_op(base, OP_CONVERT) && type_same(base->type, base->operands[0]->type)) {
            position.base = base->operands[0];
        } else if (base->kind == EXPR_ADDRESS && base->operands[0]->kind == EXPR_ELEMENT) {
            position.index = polynomial_sum(position.index, polynomial_of(base->operands[0]->operands[1]));
            position.base = base->operands[0]->operands[0];
        } else {
            break;
        }
    }
    return position;
}

/* Of the terms that have this sign, without it. */
static Expr *sum_of(const Polynomial *polynomial, int sign)
{
    Expr *sum = expr_zero(&type_offset);
    FOR_EACH (Term, term, polynomial) {
        Expr *product = expr_integer(&type_offset, MAX(sign * term->coefficient, 0));
        for (int i = 0; i < term->count; i++)
            product =
                expr_binary(OP_MUL, product, fold_conversion(&type_offset, expr_copy(term->factors[i])));
        sum = expr_binary(OP_ADD, sum, product);
    }
    return sum;
}

/* The variable that an address is strictly inside of, so that it is no other's; else NULL. */
static const Var *variable_around(const Expr *pointer)
{
    pointer = expr_uncast(pointer);
    const Expr *place = pointer->kind == EXPR_ADDRESS ? pointer->operands[0] : NULL;
    for (; place && place->kind != EXPR_VAR; place = place->operands[0]) {
        const Expr *index = place->kind == EXPR_ELEMENT ? place->operands[1] : NULL;
        if (index && (place->operands[0]->type->kind != TYPE_ARRAY || index->kind != EXPR_INTEGER ||
                      index->integer >= place->operands[0]->type->length))
            return NULL;
    }
    return place ? place->var : NULL;
}

Expr *fold_pointer_pair(const Expr *operation, PointerOrigin *origin, void *context)
{
    Op op = operation->op;
    const Var *left = variable_around(operation->operands[0]),
              *right = variable_around(operation->operands[1]);
    if (left && right && left != right && !(left->is_weak && right->is_weak) && (op == OP_EQ || op == OP_NE))
        return expr_integer(&type_int, op == OP_NE);
    Position a = position_of(operation->operands[0], origin, context);
    Position b = position_of(operation->operands[1], origin, context);
    if (!expr_identical(a.base, b.base))
        return NULL;
    const Polynomial *gap = polynomial_difference(a.index, b.index);
    return expr_binary(op == OP_DISTANCE ? OP_SUB : op, sum_of(gap, 1), sum_of(gap, -1));
}
