/* Assignments and declarations of locals, in the short forms that people write. */
#include "print/c/printer.h"

static bool is_value_of(const Expr *operand, const Expr *target)
{
    if (expr_is_op(operand, OP_CONVERT) && operand->type->kind == target->type->kind)
        operand = operand->operands[0];
    return expr_equal(operand, target);
}

static void print_update(Printer *printer, const Expr *target, Op op, const Expr *amount)
{
    if ((op == OP_ADD || op == OP_SUB) && amount->kind == EXPR_INTEGER && amount->integer == 1 &&
        !expr_enumerator(amount)) {
        print_place(printer, target, BINDS_POSTFIX);
        put(printer->page, op == OP_ADD ? "++" : "--");
        return;
    }
    print_place(printer, target, BINDS_ANY);
    put_format(printer->page, " %s= ", operator_text(op));
    print_expr(printer, amount, BINDS_ANY);
}

/* `p += k`. These two return false, having printed nothing, if the assignment has no such form. */
static bool print_pointer_update(Printer *printer, const Expr *target, const Expr *value)
{
    const Expr *element = value->kind == EXPR_ADDRESS ? value->operands[0] : NULL;
    if (!element || element->kind != EXPR_ELEMENT || !expr_equal(element->operands[0], target) ||
        (printer->is_cxx && element->type->kind == TYPE_VOID))
        return false;
    const Expr *index = element->operands[1];
    const Expr *back = index->type->is_unsigned ? NULL : negated_operand(index);
    if (element->type->kind == TYPE_RECORD)
        need_type(printer, element->type);
    print_update(printer, target, back ? OP_SUB : OP_ADD, as_index(back ? back : index));
    return true;
}

/* `x *= e`, where C would do the arithmetic in the same type. */
static bool print_arithmetic_update(Printer *printer, const Expr *target, const Expr *value)
{
    if (expr_is_op(value, OP_CONVERT) && value->operands[0]->type->kind == target->type->kind)
        value = value->operands[0];
    if (value->kind != EXPR_OP || op_info(value->op)->form != FORM_OPERATOR || value->count != 2 ||
        !is_value_of(value->operands[0], target) || (target->kind == EXPR_FIELD && target->field->bits) ||
        !is_assignable(printer, target->type, &type_int))
        return false;
    Op op = value->op;
    const Expr *amount = value->operands[1];
    if (op == OP_ADD && negated_operand(amount)) {
        op = OP_SUB;
        amount = negated_operand(amount);
    }
    bool is_shift = op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT;
    amount = is_shift ? as_index(amount) : as_partner(amount, target);
    if (!type_same(type_common(target->type, is_shift ? target->type : amount->type), value->type))
        return false;
    print_update(printer, target, op, amount);
    return true;
}

/* The IR overlooks qualifiers, so it may write through a pointer to const. */
static const Expr *writable(const Printer *printer, const Expr *target)
{
    const Type *type = printed_type(printer, target);
    if (!type_is_const(type))
        return target;
    Expr *copy = expr_shallow_copy(target);
    if (target->kind == EXPR_VAR)
        return expr_dereference((Expr *)cast(type_pointer(without_const(type)), expr_address(copy)));
    const Expr *base = target->operands[0];
    const Type *base_type = printed_type(printer, base);
    copy->operands[0] =
        (Expr *)(type_is_pointer(base_type) ? cast(type_pointer(without_const(type)), expr_uncast(base))
                                            : writable(printer, base));
    return copy;
}

static void print_value(Printer *printer, const Stmt *stmt, const Type *type, bool is_initial)
{
    const Expr *value =
        stmt->target->kind == EXPR_FIELD ? as_stored(stmt->target->field, stmt->value) : stmt->value;
    put(printer->page, " = ");
    if (stmt->kind == STMT_CALL)
        print_call(printer, stmt, BINDS_ANY);
    else if (is_initial)
        print_initialiser(printer, type, value);
    else
        print_expr(printer, as_assigned(printer, type, value), BINDS_ANY);
}

void print_effect(Printer *printer, const Stmt *stmt)
{
    if (!stmt->target) {
        print_call(printer, stmt, BINDS_ANY);
        return;
    }
    const Expr *target = writable(printer, stmt->target);
    if (target->type->kind == TYPE_ARRAY) {
        print_array_assignment(printer, target, stmt->value);
        return;
    }
    bool is_deprecated = printer->is_cxx && target->type->qualifiers & QUALIFIER_VOLATILE;
    if (stmt->kind == STMT_ASSIGN && !is_deprecated &&
        (print_pointer_update(printer, target, stmt->value) ||
         print_arithmetic_update(printer, target, stmt->value)))
        return;
    print_place(printer, target, BINDS_ANY);
    print_value(printer, stmt, printed_type(printer, target), false);
}

Rank rank_of(const Var *var)
{
    return var->kind == VAR_PARAMETER ? RANK_PARAMETER : var->span.line ? RANK_USER : RANK_GENERATED;
}

void print_local(Printer *printer, const Stmt *declare, const Stmt *initial, bool is_first)
{
    const Var *var = declare->var;
    const VarUsage *usage = usage_of(printer->routine->usage, var);
    const Type *type = var->type;
    if (type_is_const(type) && (!initial || usage->assignments > 1 || usage->is_addressed)) {
        type = without_const(type);
        map_put(printer->routine->declared_types, var, type);
    }
    const Type *rest = declare->value ? type->element : type;
    if (is_first) {
        print_alignment(printer, var->alignment);
        print_before_name(printer, rest);
    } else {
        put(printer->page, "," GAP);
    }
    put_apart(printer->page, name_declare(printer->names, var, var->name, rank_of(var)));
    if (declare->value) {
        printer->needs.has_variable_length = true;
        put(printer->page, "[");
        print_expr(printer, as_index(declare->value), BINDS_ANY);
        put(printer->page, "]");
    }
    print_after_name(printer, rest);
    if (initial) {
        print_value(printer, initial, type, true);
    } else if (usage->may_be_read_unset && type_is_scalar(type)) {
        put(printer->page, " = ");
        print_initialiser(printer, type, expr_zero(type));
    }
}

void print_use_if_unread(Printer *printer, const Var *var)
{
    if (!usage_of(printer->routine->usage, var)->reads)
        put_line(printer->page, arena_format("(void)%s;", variable_name(printer, var)));
}
