/* Fortran may evaluate every operand, and rejects a constant operation that has no result. So an operand that
 * has to wait goes in an IF, and such a constant goes in a variable. */
#include "lower/fortran/subset/restriction.h"

static const Type logical = {TYPE_BOOL, 4, true, .spelling = "int", .is_default_kind = true};

static Expr *held(Restriction *r, const char *name, const Type *type, Expr *restricted)
{
    Var *var = new_local(r, name, type);
    emit_assign(&r->at, expr_var(var), restricted);
    return expr_var(var);
}

static bool may_fault(const Expr *node, const void *unused)
{
    (void)unused;
    if (node->kind == EXPR_ELEMENT) {
        const Expr *base = node->operands[0];
        return !is_dummy(base) || base->var->is_optional || expr_is_tuple(node->operands[1]);
    }
    if (node->kind != EXPR_OP)
        return false;
    if (node->op == OP_DIV || node->op == OP_REM)
        return node->operands[1]->count || node->operands[1]->kind == EXPR_VAR;
    OpForm form = op_info(node->op)->form;
    bool is_harmless =
        node->op == OP_FABS || node->op == OP_FMIN || node->op == OP_FMAX || node->op == OP_COPYSIGN;
    return form == FORM_ARRAY || (form == FORM_MATH && !is_harmless) || node->op == OP_POWI ||
           node->op == OP_SHIFT_LEFT || node->op == OP_SHIFT_RIGHT;
}

/* Restricts an operand that has to wait into `block`, and says whether it needn't after all. */
static bool try_eagerly(Restriction *r, const Expr *operation, Expr **operand, Block *block)
{
    Block *outer = emit_into(r, block);
    *operand = operation->op == OP_SELECT ? restrict_value(r, *operand) : restrict_condition(r, *operand);
    emit_into(r, outer);
    return !list_length(block) && (operation->is_eager || !expr_any(*operand, may_fault, NULL));
}

static Expr *restrict_logical(Restriction *r, Expr *operation)
{
    Expr **operands = operation->operands;
    operands[0] = restrict_condition(r, operands[0]);
    Block *second = list_new();
    if (operation->op == OP_NOT || try_eagerly(r, operation, &operands[1], second))
        return operation;
    Expr *outcome = held(r, "holds", &logical, operands[0]);
    Stmt *test = emit_if(&r->at, operation->op == OP_AND ? expr_copy(outcome) : expr_not(expr_copy(outcome)));
    test->body = second;
    emit_assign(&(Builder){second, r->at.span}, expr_copy(outcome), operands[1]);
    return expr_convert(operation->type, outcome);
}

static Expr *restrict_select(Restriction *r, Expr *choice)
{
    Expr **operands = choice->operands;
    Block *sides[] = {list_new(), list_new()};
    operands[0] = restrict_condition(r, operands[0]);
    bool is_eager = try_eagerly(r, choice, &operands[1], sides[0]);
    if (try_eagerly(r, choice, &operands[2], sides[1]) && is_eager)
        return choice;
    Var *chosen = new_local(r, "chosen", choice->type);
    Stmt *test = emit_if(&r->at, operands[0]);
    test->body = sides[0];
    test->other = sides[1];
    for (int i = 0; i < 2; i++)
        emit_assign(&(Builder){sides[i], r->at.span}, expr_var(chosen), operands[1 + i]);
    r->chosen = chosen;
    return expr_var(chosen);
}

static Expr *restrict_null_test(Restriction *r, Op op, Expr *pointer)
{
    for (;;) {
        if (pointer->kind == EXPR_ADDRESS && pointer->operands[0]->kind == EXPR_ELEMENT &&
            type_is_pointer(pointer->operands[0]->operands[0]->type))
            pointer = pointer->operands[0]->operands[0];
        else if (expr_is_reshaping(pointer) || expr_uncast(pointer) != pointer)
            pointer = pointer->operands[0];
        else
            break;
    }
    if (expr_is_op(pointer, OP_SELECT) && is_null(pointer->operands[2])) {
        Expr *is_set = expr_binary(OP_AND, pointer->operands[0], pointer->operands[1]);
        return restrict_value(r, op == OP_NE ? is_set : expr_not(is_set));
    }
    bool is_present = is_dummy(pointer) && !pointer->var->is_optional && place_form(pointer) != AS_ADDRESS;
    if (is_present || (pointer->kind != EXPR_OP && !expr_is_place(pointer)))
        return expr_integer(&type_int, (op == OP_EQ) == is_null(pointer));
    pointer = expr_is_place(pointer) ? restrict_place(r, pointer) : restrict_address(r, pointer);
    return expr_op(op, &type_int, pointer, expr_zero(pointer->type), NULL);
}

static Expr *as_pointer_variable(Restriction *r, Expr *pointer, PointerForm form)
{
    bool is_pointer = place_form(pointer) == form && !is_dummy(pointer) &&
                      !type_is_owner(declared_type(pointer)) &&
                      (form != AS_PROCEDURE || pointer->kind == EXPR_VAR);
    return is_pointer ? restrict_place(r, pointer) : hold_pointer(r, pointer, form);
}

static Expr *restrict_pointer_comparison(Restriction *r, Expr *test)
{
    Expr **operands = test->operands;
    bool is_equality = test->op == OP_EQ || test->op == OP_NE;
    if (is_equality && (is_null(operands[0]) || is_null(operands[1])))
        return restrict_null_test(r, test->op, operands[is_null(operands[0])]);
    PointerForm form = stored_form(operands[0]->type);
    bool are_scalars = place_form(operands[0]) == AS_SCALAR && !is_from_c(r->function) &&
                       !is_holder(operands[0]->type->element);
    bool are_procedures = form == AS_PROCEDURE && type_same(expr_uncast(operands[0])->type->element->element,
                                                            expr_uncast(operands[1])->type->element->element);
    if (is_equality && (form == AS_DESCRIBED || are_procedures || are_scalars)) {
        form = are_scalars ? AS_SCALAR : form;
        for (int i = 0; i < 2; i++) {
            operands[i] = form == AS_PROCEDURE ? expr_uncast(operands[i]) : operands[i];
            if (i == 0 || operands[i]->kind != EXPR_FUNCTION)
                operands[i] = as_pointer_variable(r, operands[i], form);
        }
        return test;
    }
    Expr *size = expr_convert(&type_offset, expr_sizeof(operands[0]->type->element));
    Expr *a = restrict_location(r, operands[0]);
    Expr *b = restrict_location(r, operands[1]);
    if (test->op == OP_DISTANCE)
        return expr_convert(test->type, expr_binary(OP_DIV, expr_binary(OP_SUB, a, b), size));
    return expr_binary(test->op, a, b);
}

static bool is_variable(const Expr *node, const void *unused)
{
    (void)unused;
    return expr_is_place(node);
}

/* Whether an operand, being a constant, might make the operation an error. */
static bool is_suspect(const Expr *operation, int position)
{
    const Expr *operand = operation->operands[position];
    Op op = operation->op;
    if (op == OP_DIV || op == OP_REM || op == OP_FMOD)
        return position == 1 && expr_is_number(operand, 0);
    if (position > 0 || op_info(op)->form != FORM_MATH || expr_any(operation, is_variable, NULL))
        return false;
    bool is_total =
        op == OP_FABS || op == OP_FMIN || op == OP_FMAX || op == OP_ATAN || op == OP_SIN || op == OP_COS;
    bool is_positive = operand->kind == EXPR_REAL && expr_real(operand) > 0;
    return !is_total && !(is_positive && (op == OP_SQRT || op == OP_LOG));
}

static Expr *restrict_inquiry(Restriction *r, Expr *inquiry)
{
    Expr *array = inquiry->operands[0];
    bool is_type_test = inquiry->op == OP_IS_TYPE || inquiry->op == OP_EXTENDS;
    while (is_type_test && expr_is_op(array, OP_CONVERT) && array->operands[0]->type->is_polymorphic &&
           record_extends(inquiry->operands[1]->measured->record, array->operands[0]->type->element->record))
        array = array->operands[0];
    if (array->type->kind == TYPE_ARRAY)
        inquiry->operands[0] = restrict_place(r, array);
    else if (is_type_test && expr_is_op(array, OP_CONVERT))
        inquiry->operands[0] = hold_pointer(r, array, AS_DESCRIBED);
    else
        inquiry->operands[0] =
            restrict_described(r, array, inquiry->op == OP_LOWER || inquiry->op == OP_UPPER);
    if (!is_type_test)
        return inquiry;
    Var *outcome = new_local(r, "matches", &logical);
    Stmt *test = emit(&r->at, STMT_ASSIGN);
    test->target = expr_var(outcome);
    test->value = inquiry;
    return expr_convert(&type_int, expr_var(outcome));
}

static Expr *restrict_operation(Restriction *r, Expr *operation)
{
    Op op = operation->op;
    OpForm form = op_info(op)->form;
    Expr **operands = operation->operands;
    if (op == OP_OFFSET)
        return expr_convert(operation->type, restrict_subscript(r, operation));
    if (form == FORM_ARRAY)
        return restrict_inquiry(r, operation);
    if (form == FORM_LOGICAL)
        return restrict_logical(r, operation);
    if (op == OP_SELECT)
        return restrict_select(r, operation);
    if (op == OP_CONVERT && type_is_pointer(operands[0]->type))
        return expr_convert(operation->type, operation->type->kind == TYPE_BOOL
                                                 ? restrict_condition(r, operands[0])
                                                 : restrict_location(r, operands[0]));
    if (type_is_pointer(operands[0]->type))
        return restrict_pointer_comparison(r, operation);
    if (op == OP_FPCLASSIFY)
        refuse_in_fortran(r, "fpclassify", "use isnan, isinf or isnormal");
    for (int i = 0; i < operation->count; i++) {
        operands[i] = in_node_of(operands[i], restrict_value(r, operands[i]));
        if (is_suspect(operation, i))
            operands[i] = held(r, "operand", operands[i]->type, operands[i]);
    }
    return operation;
}

Expr *restrict_value(Restriction *r, Expr *value)
{
    if (expr_is_place(value))
        return restrict_place(r, value);
    return value->kind == EXPR_OP ? restrict_operation(r, expr_own(&value)) : value;
}

Expr *restrict_condition(Restriction *r, Expr *condition)
{
    return type_is_pointer(condition->type) ? restrict_null_test(r, OP_NE, condition)
                                            : restrict_value(r, condition);
}

Expr *restrict_subscript(Restriction *r, const Expr *subscript)
{
    return restrict_value(r, simplified(subscript));
}
