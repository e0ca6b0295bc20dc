/* Expressions, with the parentheses that C's grammar or -Wparentheses asks for.
 *
 * Operands are never reordered or regrouped, so floating-point results are those of the IR.
 */
#include "print/c/printer.h"

typedef struct {
    const char *text;
    Binding binding;
    Binding operands; /* what an operand must bind like to go without parentheses, unless it chains */
} Operator;

static const Operator operators[OP_COUNT] = {
    [OP_OR] = {"||", BINDS_OR, BINDS_EQUALITY},
    [OP_AND] = {"&&", BINDS_AND, BINDS_EQUALITY},
    [OP_BIT_OR] = {"|", BINDS_BIT_OR, BINDS_UNARY},
    [OP_BIT_XOR] = {"^", BINDS_BIT_XOR, BINDS_UNARY},
    [OP_BIT_AND] = {"&", BINDS_BIT_AND, BINDS_UNARY},
    [OP_EQ] = {"==", BINDS_EQUALITY, BINDS_SUM},
    [OP_NE] = {"!=", BINDS_EQUALITY, BINDS_SUM},
    [OP_LT] = {"<", BINDS_ORDER, BINDS_SUM},
    [OP_LE] = {"<=", BINDS_ORDER, BINDS_SUM},
    [OP_GT] = {">", BINDS_ORDER, BINDS_SUM},
    [OP_GE] = {">=", BINDS_ORDER, BINDS_SUM},
    [OP_SHIFT_LEFT] = {"<<", BINDS_SHIFT, BINDS_UNARY},
    [OP_SHIFT_RIGHT] = {">>", BINDS_SHIFT, BINDS_UNARY},
    [OP_ADD] = {"+", BINDS_SUM, BINDS_PRODUCT},
    [OP_SUB] = {"-", BINDS_SUM, BINDS_PRODUCT},
    [OP_DISTANCE] = {"-", BINDS_SUM, BINDS_PRODUCT},
    [OP_MUL] = {"*", BINDS_PRODUCT, BINDS_UNARY},
    [OP_DIV] = {"/", BINDS_PRODUCT, BINDS_UNARY},
    [OP_REM] = {"%", BINDS_PRODUCT, BINDS_UNARY},
};

const char *operator_text(Op op)
{
    return operators[op].text;
}

bool parenthesis_open(Printer *printer, Binding own, Binding context)
{
    if (own < context)
        put(printer->page, "(");
    return own < context;
}

void parenthesis_close(Printer *printer, bool is_open)
{
    if (is_open)
        put(printer->page, ")");
}

void print_cast(Printer *printer, const Type *type)
{
    put(printer->page, "(");
    print_type(printer, type_unqualified(type));
    put(printer->page, ")");
}

static bool is_narrow(const Type *type)
{
    return type_is_integral(type) && type->bytes < type_int.bytes;
}

const Expr *negated_operand(const Expr *expr)
{
    if (is_narrow(expr->type))
        return NULL;
    return expr_is_op(expr, OP_NEG) ? expr->operands[0] : negative_constant_magnitude(expr);
}

static void print_prefixed(Printer *printer, const char *prefix, const Expr *operand, Binding context)
{
    bool is_open = parenthesis_open(printer, BINDS_UNARY, context);
    put(printer->page, prefix);
    /* Two minus signs would make one token. */
    bool may_be_signed =
        expr_is_op(operand, OP_NEG) || operand->kind == EXPR_INTEGER || operand->kind == EXPR_REAL;
    print_expr(printer, operand, *prefix == '-' && may_be_signed ? BINDS_POSTFIX : BINDS_UNARY);
    parenthesis_close(printer, is_open);
}

static bool is_dereference(const Expr *place)
{
    return place->kind == EXPR_ELEMENT && place->is_dereference && expr_is_number(place->operands[1], 0);
}

static void print_field(Printer *printer, const Expr *place)
{
    const Expr *record = place->operands[0];
    while (record->kind == EXPR_FIELD && !record->field->name)
        record = record->operands[0];
    need_type(printer, record->type);
    print_expr(printer, is_dereference(record) ? record->operands[0] : record, BINDS_POSTFIX);
    put(printer->page, is_dereference(record) ? "->" : ".");
    put(printer->page, field_name(printer, place->field));
}

/* An anonymous member can only be reached whole by its offset in the nearest record that has a name. */
static const Expr *anonymous_member(const Expr *place)
{
    long offset = 0;
    const Expr *record = place;
    for (; record->kind == EXPR_FIELD && !record->field->name; record = record->operands[0])
        offset += record->field->offset;
    Expr *bytes = expr_convert(type_pointer(&type_byte), expr_address((Expr *)record));
    Expr *start = expr_address(expr_element(bytes, expr_integer(&type_offset, offset)));
    return expr_dereference(expr_convert(type_pointer(place->type), start));
}

/* Pointer arithmetic needs the size of a record. */
static void need_elements(Printer *printer, const Expr *base)
{
    if (base->type->element->kind == TYPE_RECORD)
        need_type(printer, base->type->element);
}

void print_place(Printer *printer, const Expr *place, Binding context)
{
    if (place->kind == EXPR_VAR) {
        if (place->var->qualified_name)
            print_users_global(printer, place->var);
        else
            put(printer->page, variable_name(printer, place->var));
        return;
    }
    if (place->kind == EXPR_FIELD) {
        if (place->field->name)
            print_field(printer, place);
        else
            print_place(printer, anonymous_member(place), context);
        return;
    }
    need_elements(printer, place->operands[0]);
    if (is_dereference(place)) {
        print_prefixed(printer, "*", place->operands[0], context);
        return;
    }
    print_expr(printer, place->operands[0], BINDS_POSTFIX);
    put(printer->page, "[");
    print_expr(printer, as_index(place->operands[1]), BINDS_ANY);
    put(printer->page, "]");
}

/* Whether `p + k` reads better than `&p[k]`. */
static bool is_offset(const Expr *element)
{
    const Expr *base = element->operands[0], *index = as_index(element->operands[1]);
    if (!type_is_pointer(base->type) || base->kind == EXPR_STRING)
        return false;
    return element->type->kind == TYPE_VOID || !(expr_is_op(index, OP_ADD) || expr_is_op(index, OP_SUB));
}

/* C++ has no arithmetic on pointers to void. */
static Expr *as_counted(const Printer *printer, const Expr *pointer)
{
    bool is_void = printer->is_cxx && pointer->type->element->kind == TYPE_VOID;
    return (Expr *)(is_void ? cast(type_pointer(&type_byte), pointer) : pointer);
}

static void print_address(Printer *printer, const Expr *place, Binding context)
{
    if (place->kind == EXPR_ELEMENT && expr_is_number(place->operands[1], 0)) {
        print_expr(printer, place->operands[0], context);
    } else if (printer->is_cxx && place->type->kind == TYPE_VOID) {
        Expr *byte = expr_element(as_counted(printer, place->operands[0]), place->operands[1]);
        print_expr(printer, cast(type_pointer(place->type), expr_address(byte)), context);
    } else if (place->kind == EXPR_ELEMENT && is_offset(place)) {
        const Expr *index = place->operands[1];
        const Expr *back = index->type->is_unsigned ? NULL : negated_operand(index);
        bool is_open = parenthesis_open(printer, BINDS_SUM, context);
        need_elements(printer, place->operands[0]);
        print_expr(printer, place->operands[0], BINDS_SUM);
        put(printer->page, back ? " - " : " + ");
        print_expr(printer, as_index(back ? back : index), BINDS_PRODUCT);
        parenthesis_close(printer, is_open);
    } else {
        print_prefixed(printer, "&", place, context);
    }
}

static void convert_operands(Printer *printer, Op op, const Expr **a, const Expr **b)
{
    if (op == OP_DISTANCE) {
        need_elements(printer, *a);
        *a = as_counted(printer, *a);
    }
    if (op_info(op)->form == FORM_LOGICAL) {
        *a = as_condition(*a);
        *b = as_condition(*b);
    } else if (op_info(op)->form == FORM_COMPARISON || op == OP_DISTANCE) {
        as_matched(printer, a, b);
    } else if (operators[op].binding == BINDS_SHIFT) {
        *a = as_promoted(*a);
        *b = as_index(*b);
    } else {
        *b = as_partner(*b, *a);
        *a = as_partner(*a, *b);
    }
}

/* Whether a left operand goes without parentheses, as in `a + b - c`. */
static bool is_chained(const Expr *left, Op op)
{
    Binding binding = operators[op].binding;
    return left->kind == EXPR_OP && operators[left->op].binding == binding && !is_narrow(left->type) &&
           (binding < BINDS_EQUALITY || binding > BINDS_SHIFT);
}

static void print_chain(Printer *printer, const Expr *expr)
{
    Op op = expr->op;
    const Expr *a = expr->operands[0], *b = expr->operands[1];
    if (op == OP_ADD && negated_operand(b)) {
        op = OP_SUB;
        b = negated_operand(b);
    }
    convert_operands(printer, op, &a, &b);
    /* Compilers suspect a slip in `!a == b` and `!a & b`. */
    bool is_suspect = expr_is_op(a, OP_NOT) && operators[op].binding >= BINDS_BIT_OR;
    if (is_chained(a, op))
        print_chain(printer, a);
    else
        print_expr(printer, a, is_suspect ? BINDS_POSTFIX : operators[op].operands);
    put(printer->page, " ");
    put(printer->page, operators[op].text);
    put(printer->page, GAP);
    print_expr(printer, b, operators[op].operands);
}

static void print_select(Printer *printer, const Expr *expr)
{
    const Expr *condition = as_condition(expr->operands[0]);
    const Expr *arms[] = {expr->operands[1], expr->operands[2]};
    for (int i = 0; i < 2 && type_is_pointer(expr->type); i++)
        if (arms[i]->kind != EXPR_INTEGER &&
            !is_assignable(printer, expr->type, printed_type(printer, arms[i])))
            arms[i] = cast(expr->type, arms[i]);
    as_matched(printer, &arms[0], &arms[1]);
    bool is_arithmetic = condition->kind == EXPR_OP && op_info(condition->op)->form == FORM_OPERATOR;
    print_expr(printer, condition, is_arithmetic ? BINDS_UNARY : BINDS_OR);
    put(printer->page, GAP "? ");
    print_expr(printer, arms[0], BINDS_OR);
    put(printer->page, GAP ": ");
    print_expr(printer, arms[1], BINDS_ANY);
}

static void print_infix(Printer *printer, const Expr *expr, Binding context)
{
    bool is_open = parenthesis_open(printer, operators[expr->op].binding, context);
    put(printer->page, OPEN);
    if (expr->op == OP_SELECT)
        print_select(printer, expr);
    else
        print_chain(printer, expr);
    put(printer->page, CLOSE);
    parenthesis_close(printer, is_open);
}

static void print_operation(Printer *printer, const Expr *expr, Binding context)
{
    const Expr *first = expr->operands[0];
    if (expr->op == OP_NEG || expr->op == OP_BIT_NOT)
        print_prefixed(printer, expr->op == OP_NEG ? "-" : "~", as_promoted(first), context);
    else if (expr->op == OP_NOT)
        print_prefixed(printer, "!", as_condition(first), context);
    else if (expr->op == OP_SELECT || operators[expr->op].text)
        print_infix(printer, expr, context);
    else
        print_math(printer, expr);
}

/* All but a cast that the expression itself needs. */
static void print_uncast(Printer *printer, const Expr *expr, Binding context)
{
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_REAL:
    case EXPR_STRING:
        print_constant(printer, expr, context);
        break;
    case EXPR_SIZEOF:
        put(printer->page, "sizeof");
        print_cast(printer, expr->measured);
        break;
    case EXPR_AGGREGATE:
        print_compound_literal(printer, expr);
        break;
    case EXPR_FUNCTION:
        put(printer->page, function_name(printer, expr->function));
        break;
    case EXPR_VAR:
    case EXPR_ELEMENT:
    case EXPR_FIELD:
        if (printer->held_call && expr->kind == EXPR_VAR && expr->var == stmt_assigned(printer->held_call))
            print_call(printer, printer->held_call, context);
        else
            print_place(printer, expr, context);
        break;
    case EXPR_ADDRESS:
        print_address(printer, expr->operands[0], context);
        break;
    case EXPR_OP:
        if (expr->op != OP_CONVERT)
            print_operation(printer, expr, context);
        else
            print_expr(printer, as_cast(printer, expr->type, expr->operands[0]), context);
        break;
    }
}

/* Whether C would otherwise give the expression another type. */
static bool needs_cast(const Printer *printer, const Expr *expr)
{
    if (expr->kind == EXPR_FIELD && expr->field->bits)
        return promoted_bit_field(expr) != expr || expr->type->bytes > type_int.bytes;
    /* The cast chooses among overloads. */
    if (printer->is_cxx && expr->kind == EXPR_FUNCTION && expr->function->is_library)
        return map_has(printer->names->claims, expr->function->name);
    for (int i = 0; expr->kind == EXPR_FUNCTION && i < list_length(expr->function->parameters); i++)
        if (has_rows(printer, expr->function, i))
            return true;
    return expr->kind == EXPR_OP &&
           (expr->op == OP_CONVERT || (op_info(expr->op)->form == FORM_OPERATOR && is_narrow(expr->type)));
}

void print_expr(Printer *printer, const Expr *expr, Binding context)
{
    if (expr_is_op(expr, OP_CONVERT) && expr->macro) {
        put(printer->page, name_library(printer->names, expr->macro));
        return;
    }
    if (!needs_cast(printer, expr)) {
        print_uncast(printer, expr, context);
        return;
    }
    bool is_open = parenthesis_open(printer, BINDS_UNARY, context);
    print_cast(printer, expr->type);
    print_uncast(printer, expr, BINDS_UNARY);
    parenthesis_close(printer, is_open);
}
