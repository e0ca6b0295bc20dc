#include "ir/arrays.h"

/* `first` may be NULL. */
static Expr *operation_on(Op op, const Type *type, Expr *first, const List *rest)
{
    int skipped = first != NULL;
    Expr *expr = expr_new(EXPR_OP, type_unqualified(type), skipped + list_length(rest));
    expr->op = op;
    if (first)
        expr->operands[0] = first;
    FOR_EACH (Expr, operand, rest)
        expr->operands[skipped + operand_index] = operand;
    return expr;
}

Expr *expr_offset(Expr *within, Expr *extent, Expr *rest)
{
    bool is_first = expr_is_number(within, 0) && expr_is_number(rest, 0);
    if (is_first)
        return expr_zero(&type_offset);
    if (within->kind == EXPR_INTEGER && extent->kind == EXPR_INTEGER && rest->kind == EXPR_INTEGER)
        return expr_integer(&type_offset, within->integer + extent->integer * rest->integer);
    return expr_op(OP_OFFSET, &type_offset, within, extent, rest);
}

Expr *expr_subscripted(Expr *described, const List *subscripts)
{
    return expr_element(described, operation_on(OP_SUBSCRIPTS, &type_offset, NULL, subscripts));
}

Expr *expr_triplet(Expr *first, Expr *last, Expr *stride)
{
    return expr_op(OP_TRIPLET, &type_offset, first, last, stride);
}

Expr *expr_section(Expr *described, const List *subscripts)
{
    const Type *whole = described->type;
    if (!subscripts)
        return operation_on(OP_SECTION, whole, described, NULL);
    int rank = 0;
    FOR_EACH (Expr, subscript, subscripts)
        rank += expr_is_op(subscript, OP_TRIPLET);
    const Type *type = type_described(whole->element, rank, whole->is_polymorphic);
    const Expr *first = list_at(subscripts, 0);
    bool is_run = rank == 1 && expr_is_op(first, OP_TRIPLET) && expr_is_number(first->operands[2], 1);
    return operation_on(OP_SECTION, whole->is_contiguous && is_run ? type_contiguous(type) : type, described,
                        subscripts);
}

Expr *expr_view(Expr *bare, const List *extents)
{
    const Type *type = type_described(bare->type->element, list_length(extents), false);
    return operation_on(OP_VIEW, type_contiguous(type), bare, extents);
}

Expr *expr_rebound(Expr *described, const List *lowers)
{
    return operation_on(OP_REBOUND, described->type, described, lowers);
}

Expr *expr_members(Expr *described, const List *path)
{
    List *numbers = list_new();
    FOR_EACH (const Field, field, path)
        list_add(numbers, expr_integer(&type_int, list_index(field->owner->fields, field)));
    const Type *member = ((const Field *)list_last(path))->type;
    return operation_on(OP_MEMBERS, type_described(member, described->type->rank, false), described, numbers);
}

List *members_path(const Expr *members)
{
    List *path = list_new();
    const Type *type = members->operands[0]->type->element;
    for (int i = 1; i < members->count; i++) {
        const Expr *number = members->operands[i];
        const Field *field = type->record && number->kind == EXPR_INTEGER
                                 ? list_at(type->record->fields, (int)number->integer)
                                 : NULL;
        if (!field)
            return NULL;
        list_add(path, field);
        type = field->type;
    }
    return path;
}

Expr *expr_bound(Op op, Expr *described, int dimension)
{
    return expr_op(op, &type_offset, described, expr_integer(&type_int, dimension), NULL);
}

Expr *expr_is_contiguous(Expr *described)
{
    if (described->type->is_contiguous)
        return expr_integer(&type_int, 1);
    return expr_op(OP_IS_CONTIGUOUS, &type_int, described, NULL, NULL);
}

Expr *expr_type_test(Op op, Expr *polymorphic, const Type *type)
{
    return expr_op(op, &type_int, polymorphic, expr_sizeof(type), NULL);
}

Expr *expr_member(Expr *record, const Field *field)
{
    while (record->type->record != field->owner)
        record = expr_field(record, list_at(record->type->record->fields, 0));
    return expr_field(record, field);
}

bool expr_is_reshaping(const Expr *expr)
{
    return expr_is_op(expr, OP_SECTION) || expr_is_op(expr, OP_VIEW) || expr_is_op(expr, OP_REBOUND);
}

bool expr_is_tuple(const Expr *expr)
{
    return expr_is_op(expr, OP_SUBSCRIPTS) || expr_is_op(expr, OP_TRIPLET);
}
