/* The operations on described pointers, as arithmetic on their parts. */
#include "lower/descriptors/lowerer.h"
#include "lower/fortran/subset/subset.h"

enum { FIELD_BASE, FIELD_LOWER, FIELD_EXTENT, FIELD_STRIDE, FIELD_TYPE = FIELD_LOWER };

static Expr *offset(long long value)
{
    return expr_integer(&type_offset, value);
}

static Expr *apply(Op op, const Expr *a, const Expr *b)
{
    return expr_binary(op, expr_copy(a), expr_copy(b));
}

static bool is_extent(const Expr *count)
{
    const Expr *row = count->kind == EXPR_ELEMENT ? count->operands[0] : count;
    return row != count && row->kind == EXPR_FIELD && !row->field->owner->span.file &&
           g_str_equal(row->field->name, "extent");
}

static Expr *not_below_zero(Expr *count)
{
    if (count->kind == EXPR_INTEGER)
        return offset(MAX(count->integer, 0));
    return is_extent(count) ? count : expr_select(apply(OP_GT, count, offset(0)), count, offset(0));
}

static Expr *difference(const Expr *a, const Expr *b, long long constant)
{
    return expr_convert(&type_offset, simplified_sum(a, -1, b, constant));
}

/* An empty dimension starts at 1. */
static void set_lower(Descriptor *descriptor, int dimension, Expr *lower)
{
    const Expr *extent = descriptor->extent[dimension];
    g_assert(extent);
    if (extent->kind == EXPR_INTEGER || expr_is_number(lower, 1))
        descriptor->lower[dimension] = expr_is_number(extent, 0) ? offset(1) : lower;
    else
        descriptor->lower[dimension] = expr_select(expr_copy(extent), lower, offset(1));
}

void set_dimension(Descriptor *descriptor, int dimension, Expr *lower, Expr *extent)
{
    descriptor->rank = dimension + 1;
    descriptor->extent[dimension] = not_below_zero(extent);
    set_lower(descriptor, dimension, lower);
    descriptor->stride[dimension] =
        dimension ? apply(OP_MUL, descriptor->stride[dimension - 1], descriptor->extent[dimension - 1])
                  : offset(1);
}

static Expr *member(const Expr *structure, int field)
{
    return expr_field(expr_copy(structure), list_at(structure->type->record->fields, field));
}

static Descriptor of_place(Lowerer *lowerer, const Expr *place)
{
    const Expr *structure = c_expr(lowerer, place);
    Descriptor array = {place->type->rank, .base = member(structure, FIELD_BASE)};
    if (!array.rank)
        array.type = member(structure, FIELD_TYPE);
    for (int d = 0; d < array.rank; d++) {
        array.lower[d] = expr_element(member(structure, FIELD_LOWER), expr_integer(&type_int, d));
        array.extent[d] = expr_element(member(structure, FIELD_EXTENT), expr_integer(&type_int, d));
        array.stride[d] = d == 0 && place->type->is_contiguous
                              ? offset(1)
                              : expr_element(member(structure, FIELD_STRIDE), expr_integer(&type_int, d));
    }
    return array;
}

static Expr *distance_along(const Descriptor *array, int dimension, const Expr *subscript)
{
    return apply(OP_MUL, difference(subscript, array->lower[dimension], 0), array->stride[dimension]);
}

static Descriptor of_section(Lowerer *lowerer, const Expr *section)
{
    Descriptor whole = describe(lowerer, section->operands[0]);
    Descriptor part = whole;
    Expr *start = offset(0);
    part.rank = section->count == 1 ? whole.rank : 0;
    for (int d = 0; d + 1 < section->count; d++) {
        const Expr *subscript = section->operands[d + 1];
        bool is_range = expr_is_op(subscript, OP_TRIPLET);
        const Expr *first = c_index(lowerer, is_range ? subscript->operands[0] : subscript);
        start = expr_binary(OP_ADD, start, distance_along(&whole, d, first));
        if (!is_range)
            continue;
        const Expr *step = c_index(lowerer, subscript->operands[2]);
        Expr *span = difference(apply(OP_ADD, c_index(lowerer, subscript->operands[1]), step), first, 0);
        part.extent[part.rank] = not_below_zero(expr_is_number(step, 1) ? span : apply(OP_DIV, span, step));
        part.stride[part.rank++] = apply(OP_MUL, whole.stride[d], step);
    }
    for (int d = 0; d < part.rank; d++)
        part.lower[d] = offset(1);
    part.base = expr_address(expr_element(expr_copy(whole.base), start));
    return part;
}

/* A record's size is a multiple of that of any number in it. */
static Descriptor of_members(Lowerer *lowerer, const Expr *members)
{
    Descriptor array = describe(lowerer, members->operands[0]);
    Expr *first = expr_dereference(expr_copy(array.base));
    const Type *record = first->type;
    for (int i = 1; i < members->count; i++)
        first = member(first, (int)members->operands[i]->integer);
    Expr *step =
        expr_convert(&type_offset, expr_binary(OP_DIV, expr_sizeof(record), expr_sizeof(first->type)));
    array.base = expr_address(first);
    for (int d = 0; d < array.rank; d++) {
        array.lower[d] = offset(1);
        array.stride[d] = apply(OP_MUL, array.stride[d], step);
    }
    return array;
}

static Expr *either(const Expr *condition, const Expr *a, const Expr *b)
{
    return !a || expr_equal(a, b) ? expr_copy(a)
                                  : expr_select(expr_copy(condition), expr_copy(a), expr_copy(b));
}

static Descriptor of_choice(Lowerer *lowerer, const Expr *choice)
{
    const Expr *condition = c_condition(lowerer, choice->operands[0]);
    Descriptor a = describe(lowerer, choice->operands[1]);
    Descriptor b = describe(lowerer, choice->operands[2]);
    a.base = either(condition, a.base, b.base);
    a.type = either(condition, a.type, b.type);
    for (int d = 0; d < a.rank; d++) {
        a.lower[d] = either(condition, a.lower[d], b.lower[d]);
        a.extent[d] = either(condition, a.extent[d], b.extent[d]);
        a.stride[d] = either(condition, a.stride[d], b.stride[d]);
    }
    return a;
}

static Descriptor of_null(Lowerer *lowerer, const Type *type)
{
    Descriptor array = {.base = expr_zero(type_pointer(c_type(lowerer, type->element))),
                        .type = expr_zero(&type_int)};
    for (int d = 0; d < type->rank; d++)
        set_dimension(&array, d, offset(1), offset(0));
    return array;
}

Descriptor describe(Lowerer *lowerer, const Expr *pointer)
{
    const Type *type = pointer->type;
    if (!type_is_described(type) && !expr_is_reshaping(pointer))
        return (Descriptor){.base = c_expr(lowerer, pointer),
                            .type = type->element->record ? type_number(lowerer, type->element) : NULL};
    if (expr_is_place(pointer))
        return of_place(lowerer, pointer);
    if (pointer->kind != EXPR_OP)
        return of_null(lowerer, type);
    if (pointer->op == OP_SECTION)
        return of_section(lowerer, pointer);
    if (pointer->op == OP_MEMBERS)
        return of_members(lowerer, pointer);
    if (pointer->op == OP_SELECT)
        return of_choice(lowerer, pointer);
    Descriptor array = describe(lowerer, pointer->operands[0]);
    for (int d = 0; d + 1 < pointer->count; d++) {
        Expr *bound = c_index(lowerer, pointer->operands[d + 1]);
        if (pointer->op == OP_VIEW)
            set_dimension(&array, d, offset(1), bound);
        else
            set_lower(&array, d, bound);
    }
    if (!type_same(type->element, pointer->operands[0]->type->element))
        array.base = expr_convert(type_pointer(c_type(lowerer, type->element)), array.base);
    return array;
}

static Expr *row_of(const Type *type, Expr *const *items)
{
    Expr *row = expr_new(EXPR_AGGREGATE, type, (int)type->length);
    for (int i = 0; i < row->count; i++)
        row->operands[i] = expr_convert(type->element, expr_copy(items[i]));
    return row;
}

Expr *c_pointer(Lowerer *lowerer, const Descriptor *descriptor, const Type *type)
{
    const Type *lowered = type_unqualified(c_type(lowerer, type));
    if (!type_is_described(type))
        return expr_convert(lowered, expr_copy(descriptor->base));
    const List *fields = lowered->record->fields;
    Expr *value = expr_new(EXPR_AGGREGATE, lowered, list_length(fields));
    Expr *const *rows[] = {NULL, descriptor->lower, descriptor->extent, descriptor->stride};
    FOR_EACH (Field, field, fields)
        value->operands[field_index] = field_index == FIELD_BASE
                                           ? expr_convert(field->type, expr_copy(descriptor->base))
                                       : type->rank ? row_of(field->type, rows[field_index])
                                                    : expr_copy(descriptor->type);
    return value;
}

Expr *c_element(Lowerer *lowerer, const Expr *element)
{
    Descriptor array = describe(lowerer, element->operands[0]);
    const Expr *subscripts = element->operands[1];
    if (!array.rank)
        return expr_dereference(array.base);
    Expr *index = offset(0);
    for (int d = 0; d < subscripts->count; d++)
        index =
            expr_binary(OP_ADD, index, distance_along(&array, d, c_index(lowerer, subscripts->operands[d])));
    return expr_element(array.base, index);
}

static Expr *is_contiguous(const Descriptor *array)
{
    Expr *all = expr_integer(&type_int, 1);
    Expr *wanted = offset(1);
    for (int d = 0; d < array->rank; d++) {
        Expr *fits = expr_binary(OP_OR, apply(OP_LE, array->extent[d], offset(1)),
                                 apply(OP_EQ, array->stride[d], wanted));
        all = d ? expr_binary(OP_AND, all, fits) : fits;
        wanted = apply(OP_MUL, wanted, array->extent[d]);
    }
    return all;
}

static Expr *are_same(Lowerer *lowerer, const Expr *left, const Expr *right)
{
    Descriptor a = describe(lowerer, left);
    Descriptor b = describe(lowerer, right);
    Expr *same = apply(OP_EQ, a.base, b.base);
    for (int d = 0; left->kind != EXPR_INTEGER && right->kind != EXPR_INTEGER && d < a.rank; d++)
        same = expr_binary(OP_AND, expr_binary(OP_AND, same, apply(OP_EQ, a.extent[d], b.extent[d])),
                           apply(OP_EQ, a.stride[d], b.stride[d]));
    return same;
}

static Expr *has_type(Lowerer *lowerer, const Expr *number, Record *record, bool or_extension)
{
    Expr *test = apply(OP_EQ, number, type_number(lowerer, type_record(record)));
    FOR_EACH (Record, extension, or_extension ? record->extensions : NULL)
        test = expr_binary(OP_OR, test, has_type(lowerer, number, extension, true));
    return test;
}

Expr *c_inquiry(Lowerer *lowerer, const Expr *expr)
{
    if (expr->op == OP_EQ || expr->op == OP_NE) {
        Expr *same = are_same(lowerer, expr->operands[0], expr->operands[1]);
        return expr->op == OP_EQ ? same : expr_not(same);
    }
    Descriptor array = describe(lowerer, expr->operands[0]);
    if (expr->op == OP_IS_CONTIGUOUS)
        return is_contiguous(&array);
    if (expr->op == OP_IS_TYPE || expr->op == OP_EXTENDS)
        return has_type(lowerer, array.type ? array.type : offset(0), expr->operands[1]->measured->record,
                        expr->op == OP_EXTENDS);
    long long d = expr->operands[1]->integer;
    if (expr->op == OP_EXTENT)
        return array.extent[d];
    Expr *lower = array.lower[d];
    return expr->op == OP_LOWER ? lower : expr_plus(apply(OP_ADD, lower, array.extent[d]), -1);
}
