#include "ir/verify_expr.h"

#include "ir/arrays.h"
#include "ir/stmt.h"

static bool is_real(const Type *type)
{
    return type->kind == TYPE_REAL;
}

static bool is_arithmetic(const Type *type)
{
    return type_is_floating(type) || type->kind == TYPE_INTEGER;
}

static bool is_part_of(const Type *part, const Type *complex)
{
    return complex->kind == TYPE_COMPLEX && type_same(part, complex->element);
}

static bool all_have_type(const Expr *expr, int first, const Type *type)
{
    for (int i = first; i < expr->count; i++)
        if (!type_same(expr->operands[i]->type, type))
            return false;
    return true;
}

/* In these rules, `a` and `b` are the types of the first and last operands. */
static bool is_sound_operator(const Expr *expr, const Type *a, const Type *b)
{
    const Type *type = expr->type;
    switch (expr->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_DIV:
        if (is_part_of(a, type) || is_part_of(b, type))
            return type_same(a, type) || type_same(b, type);
        return is_arithmetic(type) && all_have_type(expr, 0, type);
    case OP_NEG:
        return is_arithmetic(type) && type_same(a, type);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
        return type->kind == TYPE_INTEGER && type_same(a, type) && type_is_integral(b);
    default:
        return type->kind == TYPE_INTEGER && all_have_type(expr, 0, type);
    }
}

static bool has_complex_form(Op op)
{
    return op == OP_SQRT || op == OP_POW || op == OP_EXP || op == OP_LOG || op == OP_LOG10 ||
           (op >= OP_SIN && op <= OP_ATANH && op != OP_ATAN2) || op == OP_CONJ || op == OP_CPROJ;
}

static bool is_sound_math(const Expr *expr, const Type *a, const Type *b)
{
    const Type *type = expr->type;
    bool needs_complex = expr->op == OP_CONJ || expr->op == OP_CPROJ;
    if (type->kind == TYPE_COMPLEX ? !has_complex_form(expr->op) : !is_real(type) || needs_complex)
        return false;
    switch (expr->op) {
    case OP_JN:
    case OP_YN:
        return type_same(a, &type_int) && type_same(b, type);
    case OP_LDEXP:
        return type_same(a, type) && type_same(b, &type_int);
    case OP_SCALBLN:
        return type_same(a, type) && b->kind == TYPE_INTEGER && b->bytes == sizeof(long);
    case OP_NEXTTOWARD:
        return type_same(a, type) && type_same(b, &type_long_double);
    default:
        return all_have_type(expr, 0, type);
    }
}

static bool is_convertible(const Type *to, const Type *from)
{
    return type_is_scalar(to) && type_is_scalar(from) && !(type_is_pointer(to) && type_is_floating(from)) &&
           !(type_is_floating(to) && type_is_pointer(from));
}

static bool is_sound_special(const Expr *expr, const Type *a, const Type *b)
{
    const Type *type = expr->type;
    switch (expr->op) {
    case OP_SELECT:
        return type_is_scalar(a) && type_is_scalar(type) && all_have_type(expr, 1, type);
    case OP_CONVERT:
        return is_convertible(type, a);
    case OP_DISTANCE:
        return type_is_data_pointer(a) && type_same(a, b) && type_same(type, &type_offset);
    case OP_COMPLEX:
        return is_part_of(a, type) && type_same(a, b);
    case OP_DIGAMMA:
        return is_real(type) && type_same(a, type);
    case OP_POWI:
        return is_arithmetic(type) && type_same(a, type) && b->kind == TYPE_INTEGER;
    case OP_IMIN:
    case OP_IMAX:
        return type->kind == TYPE_INTEGER && all_have_type(expr, 0, type);
    case OP_IABS:
        return type->kind == TYPE_INTEGER && !type->is_unsigned && type_same(a, type);
    default:
        return type_is_floating(type) && all_have_type(expr, 0, type);
    }
}

static bool are_integers(const Expr *expr, int first)
{
    for (int i = first; i < expr->count; i++)
        if (expr->operands[i]->type->kind != TYPE_INTEGER || expr_is_op(expr->operands[i], OP_SUBSCRIPTS))
            return false;
    return true;
}

static bool is_sound_reshaping(const Expr *expr, const Type *a)
{
    const Type *type = expr->type;
    if (!type_is_data_pointer(a) || !type_is_pointer(type) || !type_same(a->element, type->element) ||
        !are_integers(expr, 1))
        return false;
    if (expr->op == OP_VIEW)
        return !type_is_described(a) && type->rank == expr->count - 1;
    if (expr->op == OP_REBOUND || expr->count == 1)
        return a->rank && type_same(a, type) && (expr->op == OP_SECTION || a->rank == expr->count - 1);
    int rank = 0;
    for (int i = 1; i < expr->count; i++)
        rank += expr_is_op(expr->operands[i], OP_TRIPLET);
    return a->rank == expr->count - 1 && type->rank == rank;
}

static bool is_sound_array_operation(const Expr *expr, const Type *a)
{
    const Expr *last = expr->operands[expr->count - 1];
    if (expr_is_reshaping(expr))
        return is_sound_reshaping(expr, a);
    if (expr->op == OP_MEMBERS) {
        const Field *member = a->rank ? list_last(members_path(expr)) : NULL;
        return member && expr->type->rank == a->rank && type_same(member->type, expr->type->element);
    }
    if (expr->type->kind != TYPE_INTEGER)
        return false;
    switch (expr->op) {
    case OP_LOWER:
    case OP_UPPER:
    case OP_EXTENT:
        return last->kind == EXPR_INTEGER && last->integer >= 0 && last->integer < a->rank;
    case OP_IS_CONTIGUOUS:
        return a->rank > 0;
    case OP_IS_TYPE:
    case OP_EXTENDS:
        return a->is_polymorphic && last->kind == EXPR_SIZEOF;
    default:
        return are_integers(expr, 0);
    }
}

static bool is_sound_operation(const Expr *expr)
{
    const Type *a = expr->operands[0]->type, *b = expr->operands[expr->count - 1]->type;
    bool gives_int = type_same(expr->type, &type_int);
    switch (op_info(expr->op)->form) {
    case FORM_OPERATOR:
        return is_sound_operator(expr, a, b);
    case FORM_COMPARISON:
        return gives_int && type_is_scalar(a) && type_same(a, b) &&
               (a->kind != TYPE_COMPLEX || expr->op == OP_EQ || expr->op == OP_NE);
    case FORM_LOGICAL:
        return gives_int && type_is_scalar(a) && type_is_scalar(b);
    case FORM_MATH:
        return is_sound_math(expr, a, b);
    case FORM_PART:
        return is_part_of(expr->type, a);
    case FORM_TO_INTEGER:
        return expr->type->kind == TYPE_INTEGER && is_real(a);
    case FORM_ARRAY:
        return is_sound_array_operation(expr, a);
    case FORM_CLASSIFY:
        return gives_int && is_real(a) && is_real(b);
    default:
        return is_sound_special(expr, a, b);
    }
}

static const char *operation_fault(const Expr *expr)
{
    if (expr->op <= OP_NONE || expr->op >= OP_COUNT)
        return "an operation is of no known kind";
    const OpInfo *info = op_info(expr->op);
    if (info->operands == OPERANDS_ANY ? expr->count == 0 : expr->count != info->operands)
        return arena_format("'%s' has %d operands, not %d", info->name, expr->count, info->operands);
    return is_sound_operation(expr) ? NULL
                                    : arena_format("the types of '%s' and its operands disagree", info->name);
}

static const char *aggregate_fault(const Expr *expr)
{
    const Type *type = expr->type;
    if (type->kind == TYPE_ARRAY) {
        if (type->length != LENGTH_UNKNOWN && expr->count > type->length)
            return "an aggregate is longer than its array";
        return all_have_type(expr, 0, type->element) ? NULL : "an aggregate's element has the wrong type";
    }
    if (type->kind != TYPE_RECORD)
        return type->kind == TYPE_OPAQUE && !expr->count ? NULL : "an aggregate is neither array nor record";
    const Record *record = type->record;
    if (record->is_union && expr->count && (expr->count > 1 || !list_has(record->fields, expr->field)))
        return "a union's aggregate is not for one of its fields";
    for (int i = 0; i < expr->count; i++) {
        const Field *field = record->is_union ? expr->field : list_at(record->fields, i);
        if (!field || !type_same(field->type, expr->operands[i]->type))
            return "an aggregate does not match its record's fields";
    }
    return NULL;
}

static const char *element_fault(const Expr *expr)
{
    const Expr *base = expr->operands[0];
    if (!type_is_data_pointer(base->type) && !(base->type->kind == TYPE_ARRAY && expr_is_place(base)))
        return "what is subscripted is neither a pointer nor an array place";
    if (!type_is_integral(expr->operands[1]->type))
        return "a subscript is not an integer";
    if (base->type->rank != (expr_is_op(expr->operands[1], OP_SUBSCRIPTS) ? expr->operands[1]->count : 0))
        return "the subscripts do not match the rank of their pointer";
    return type_same(expr->type, base->type->element) ? NULL : "an element does not have its array's type";
}

static const char *field_fault(const Expr *expr)
{
    const Expr *record = expr->operands[0];
    if (!expr_is_place(record) || record->type->kind != TYPE_RECORD)
        return "a field is taken from what is not a record place";
    if (!expr->field || expr->field->owner != record->type->record)
        return "a field is not one of its record's";
    return type_same(expr->type, expr->field->type) ? NULL : "a field does not have its declared type";
}

static const char *address_fault(const Expr *expr)
{
    const Expr *place = expr->operands[0];
    if (!expr_is_place(place) || (place->kind == EXPR_FIELD && place->field->bits))
        return "the address is taken of what has none";
    return type_is_pointer(expr->type) && type_same(expr->type->element, place->type)
               ? NULL
               : "an address does not point to its place's type";
}

static const char *leaf_fault(const Expr *expr)
{
    const Type *type = expr->type;
    switch (expr->kind) {
    case EXPR_INTEGER:
        return type_is_integral(type) || (type_is_pointer(type) && !expr->integer)
                   ? NULL
                   : "an integer constant is neither an integer nor a null pointer";
    case EXPR_REAL:
        return type_is_floating(type) ? NULL : "a real constant is not of a floating type";
    case EXPR_STRING:
        return expr_spelling(expr) && type_is_data_pointer(type) ? NULL
                                                                 : "a string lacks its text or pointer type";
    case EXPR_SIZEOF:
        return expr->measured && type_same(type, &type_size) ? NULL : "a size is not a size_t, or of no type";
    case EXPR_FUNCTION:
        return expr->function && type_is_pointer(type) &&
                       type_same(type->element, function_type(expr->function))
                   ? NULL
                   : arena_format("the address of '%s' does not have its type",
                                  expr->function ? expr->function->name : "");
    default:
        return expr->var && type_same(type, expr->var->type)
                   ? NULL
                   : arena_format("'%s' is used with another type than its own",
                                  expr->var ? expr->var->name : "");
    }
}

const char *expr_node_fault(const Expr *expr)
{
    static const char *const miscounted = "an expression has the wrong number of operands";
    if (!expr->type)
        return "an expression has no type";
    switch (expr->kind) {
    case EXPR_OP:
        return operation_fault(expr);
    case EXPR_AGGREGATE:
        return aggregate_fault(expr);
    case EXPR_ELEMENT:
        return expr->count == 2 ? element_fault(expr) : miscounted;
    case EXPR_FIELD:
        return expr->count == 1 ? field_fault(expr) : miscounted;
    case EXPR_ADDRESS:
        return expr->count == 1 ? address_fault(expr) : miscounted;
    default:
        return expr->count == 0 ? leaf_fault(expr) : miscounted;
    }
}
