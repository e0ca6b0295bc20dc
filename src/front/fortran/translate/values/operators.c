/* Literals and operators, with Fortran's conversions. */
#include "front/fortran/translate/values/values.h"

static Expr *literal(Translator *t, const Node *node)
{
    const Type *type = node->kind == NODE_BOZ ? &type_long_long : element_type(t, node->type);
    Expr *value = node->kind == NODE_REAL ? expr_number(type, node->real) : expr_integer(type, node->integer);
    value->is_named = node->symbol != NULL;
    expr_literal(value)->spelling = node->symbol              ? node->symbol->name
                                    : node->kind == NODE_REAL ? node->text
                                                              : NULL;
    return value;
}

const Type *logical_type(Translator *t)
{
    return element_type(t, NEW(DataType, DATA_LOGICAL, t->meaning->kinds.integer, true));
}

Expr *translate_scalar(Translator *t, const Node *node)
{
    if (node_is_literal(node))
        return literal(t, node);
    if (node->kind == NODE_PROCEDURE)
        return procedure_address(t, node);
    if (node_is_elemental(node))
        return apply_elemental(t, &(Operands){node, node_operands(node)});
    if (node_is_selection(node) && node->kind != NODE_SUBSTRING && !needs_text(node))
        return translate_place(t, node);
    return element_at(t, translate_value(t, node, NULL), NULL);
}

Expr *operand_value(Translator *t, const Operands *operands, int index)
{
    const Node *node = list_at(operands->nodes, index);
    if (!node_is_given(node))
        return NULL;
    return operands->arrays ? element_at(t, operands->arrays[index], operands->position)
                            : translate_scalar(t, node);
}

Deferred operand_aside(Translator *t, const Operands *operands, int index)
{
    Nest outer = enter_aside(t);
    return leave_aside(t, outer, operand_value(t, operands, index));
}

static bool is_existence_test(const Node *node, const void *unused)
{
    (void)unused;
    return node_is_intrinsic(node, "present") || node_is_intrinsic(node, "allocated") ||
           node_is_intrinsic(node, "associated");
}

bool is_guard(const Node *condition)
{
    return node_has(condition, is_existence_test, NULL);
}

static Expr *connective(Translator *t, Op op, const Operands *operands)
{
    Expr *left = operand_value(t, operands, 0);
    Deferred right = operand_aside(t, operands, 1);
    if (!needs_statements(&right)) {
        Expr *result = expr_binary(op, left, right.value);
        result->is_eager = !is_guard(list_at(operands->nodes, 0));
        return result;
    }
    const DataType *type = operands->node->type;
    Deferred settled = {.value = expr_integer(element_type(t, type), op == OP_OR)};
    return op == OP_AND ? choose(t, type, left, right, settled) : choose(t, type, left, settled, right);
}

Expr *values_equal(Expr *a, Expr *b)
{
    const Type *logical = a->type->kind == TYPE_BOOL ? a->type : b->type->kind == TYPE_BOOL ? b->type : NULL;
    if (!logical)
        return expr_binary(OP_EQ, a, b);
    return expr_op(OP_EQ, &type_int, expr_convert(logical, a), expr_convert(logical, b), NULL);
}

static Expr *power(const Type *type, Expr *base, Expr *exponent)
{
    if (exponent->type->kind == TYPE_INTEGER)
        return expr_op(OP_POWI, type, expr_convert(type, base), exponent, NULL);
    return expr_op(OP_POW, type, expr_convert(type, base), expr_convert(type, exponent), NULL);
}

static Op operator_named(const char *name)
{
    static const struct {
        const char *name;
        Op op;
    } operators[] = {{"+", OP_ADD}, {"-", OP_SUB},   {"*", OP_MUL},     {"/", OP_DIV},    {"**", OP_POW},
                     {"==", OP_EQ}, {"/=", OP_NE},   {"<", OP_LT},      {"<=", OP_LE},    {">", OP_GT},
                     {">=", OP_GE}, {".or.", OP_OR}, {".and.", OP_AND}, {".not.", OP_NOT}};
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
        if (strcmp(name, operators[i].name) == 0)
            return operators[i].op;
    return OP_NONE;
}

static Expr *binary(Translator *t, const Operands *operands)
{
    const Node *node = operands->node;
    Op op = operator_named(node->text);
    if (op == OP_AND || op == OP_OR)
        return connective(t, op, operands);
    Expr *a = operand_value(t, operands, 0), *b = operand_value(t, operands, 1);
    const Type *type = element_type(t, node->type);
    if (op == OP_NONE) {
        Expr *same = values_equal(expr_convert(type, a), b);
        return strcmp(node->text, ".eqv.") == 0 ? same : expr_not(same);
    }
    if (op == OP_POW)
        return power(type, a, b);
    Expr *result = expr_binary(op, a, b);
    return op_info(op)->form == FORM_COMPARISON ? result : expr_convert(type, result);
}

static Expr *unary(Translator *t, const Operands *operands)
{
    Op op = operator_named(operands->node->text);
    Expr *value = operand_value(t, operands, 0);
    if (op == OP_NOT)
        return expr_op(OP_NOT, &type_int, value, NULL, NULL);
    return op == OP_ADD ? value : expr_convert(element_type(t, operands->node->type), expr_negate(value));
}

static Expr *call_element(Translator *t, const Operands *operands)
{
    Expr **elements = NEW_ARRAY(Expr *, list_length(operands->nodes) + 1);
    for (int i = 0; i < list_length(operands->nodes); i++)
        elements[i] = operand_value(t, operands, i);
    const Storage *result = translate_element_call(t, operands->node, elements);
    return result ? storage_scalar(result) : NULL;
}

Expr *apply_elemental(Translator *t, const Operands *operands)
{
    switch (operands->node->kind) {
    case NODE_CALL:
        return call_element(t, operands);
    case NODE_INTRINSIC:
        return apply_intrinsic(t, operands);
    case NODE_UNARY:
        return unary(t, operands);
    case NODE_BINARY:
        return binary(t, operands);
    case NODE_COMPLEX:
        return complex_of(element_type(t, operands->node->type), operand_value(t, operands, 0),
                          operand_value(t, operands, 1));
    default: {
        Expr *value = operand_value(t, operands, 0);
        value->is_parenthesised = value->kind == EXPR_OP && type_is_floating(value->type);
        return value;
    }
    }
}
