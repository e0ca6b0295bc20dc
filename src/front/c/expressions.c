/* Lowers an expression for its value, or for its effects alone. */
#include "front/c/reader.h"

#include <string.h>

const AstNode *without_conversions(const AstNode *node)
{
    while (node->kind == AST_CAST && !node->is_explicit)
        node = node->children[0];
    return node;
}

/* C computes with a narrow bit-field as an int, whatever its type says. */
static bool is_narrow_field(const Expr *value)
{
    return value->kind == EXPR_FIELD && value->field->bits > 0 &&
           value->field->bits < type_int.bytes * CHAR_BIT && !type_same(value->type, &type_int);
}

Expr *converted(const Type *type, Expr *value)
{
    if (!type_is_scalar(type) || type_same(type, value->type))
        return value;
    /* Old code passes functions around as pointers of no particular type. */
    if (type_is_pointer(type) && !type_is_data_pointer(type) &&
        !type_is_data_pointer(expr_uncast(value)->type))
        value = expr_uncast(value);
    Expr *result = expr_convert(type, value);
    if (result->kind == EXPR_INTEGER && type_is_integral(type))
        expr_literal(result)->enumerator = expr_enumerator(value);
    return result;
}

/* The IR takes `long` for `long long`, and ignores qualifiers. A C compiler does neither. */
static bool is_spelt_alike(const Type *a, const Type *b)
{
    if (a->kind == TYPE_POINTER || a->kind == TYPE_ARRAY)
        return a->element->qualifiers == b->element->qualifiers && is_spelt_alike(a->element, b->element);
    return a->kind != TYPE_INTEGER || a == &type_size || b == &type_size ||
           strcmp(a->spelling, b->spelling) == 0;
}

static Expr *lower_cast(Reader *reader, const AstNode *node, Var *hint)
{
    const Type *type = lower_type(reader, node->type);
    if (node->is_explicit)
        bind_extents(reader, node->type);
    bool keeps_type = type_same(type, lower_type(reader, node->children[0]->type));
    Expr *value = lower_into(reader, node->children[0], keeps_type ? hint : NULL);
    if (node->text && expr_is_op(value, OP_CONVERT))
        value->macro = node->text;
    if (keeps_type && is_narrow_field(value))
        return expr_convert(type, expr_convert(&type_int, value));
    if (node->is_explicit && type_is_scalar(type) && type_same(type, value->type) &&
        !is_spelt_alike(type, value->type) && !(hint && value->kind == EXPR_VAR && value->var == hint))
        return expr_op(OP_CONVERT, type, value, NULL, NULL);
    return converted(type, value);
}

static Expr *lower_constant(Reader *reader, const AstNode *node)
{
    const Type *type = type_unqualified(lower_type(reader, node->type));
    Expr *constant = expr_new(type_is_floating(type) ? EXPR_REAL : EXPR_INTEGER, type, 0);
    expr_literal(constant)->spelling = node->text;
    if (constant->kind == EXPR_REAL)
        expr_literal(constant)->real = node->real;
    else
        constant->integer = node->integer;
    if (node->decl && node->decl->is_library)
        expr_literal(constant)->spelling = g_str_has_prefix(node->decl->name, "__") ? NULL : node->decl->name;
    else if (node->decl && constant->kind == EXPR_INTEGER)
        expr_literal(constant)->enumerator = enumerator_of(reader, node->decl);
    return constant;
}

static Expr *lower_unary(Reader *reader, const AstNode *node)
{
    Expr *operand = lower_value(reader, node->children[0]);
    const Type *type = lower_type(reader, node->type);
    if (node->op == OP_NOT)
        return expr_op(OP_NOT, &type_int, operand, NULL, NULL);
    if (node->op == OP_NEG)
        return expr_negate(operand);
    return expr_op(type->kind == TYPE_COMPLEX ? OP_CONJ : OP_BIT_NOT, type, operand, NULL, NULL);
}

static Expr *lower_part(Reader *reader, const AstNode *node)
{
    Expr *whole = lower_value(reader, node->children[0]);
    if (whole->type->kind == TYPE_COMPLEX)
        return expr_op(node->op, whole->type->element, whole, NULL, NULL);
    return node->op == OP_CREAL ? whole : expr_zero(whole->type);
}

/* An unsigned offset would wrap around in its own width. */
static Expr *backwards(Expr *offset)
{
    bool is_unsigned = type_common(offset->type, offset->type)->is_unsigned;
    return expr_negate(is_unsigned ? expr_convert(&type_offset, offset) : offset);
}

Expr *apply_operator(Reader *reader, Op op, const AstType *left_type, Expr *left, Expr *right)
{
    if (op == OP_COMPLEX)
        return expr_op(op, type_complex(type_unqualified(left->type)), left, right, NULL);
    if (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT)
        return expr_op(op, left->type, left, right, NULL);
    if (!type_is_pointer(left->type) || op_info(op)->form == FORM_COMPARISON)
        return expr_binary(op, left, right);
    if (type_is_pointer(right->type))
        return pointer_distance(reader, left_type->element, left, right);
    return pointer_plus(reader, left_type->element, left, op == OP_SUB ? backwards(right) : right);
}

static Expr *lower_binary(Reader *reader, const AstNode *node)
{
    if (op_info(node->op)->form == FORM_LOGICAL)
        return lower_logical(reader, node);
    Expr *left = lower_value(reader, node->children[0]);
    int mark = next_statement(reader);
    Expr *right = lower_value(reader, node->children[1]);
    keep_value(reader, mark, &left);
    if (node->op == OP_ADD && type_is_pointer(right->type))
        return apply_operator(reader, OP_ADD, node->children[1]->type, right, left);
    return apply_operator(reader, node->op, node->children[0]->type, left, right);
}

static void lower_first_effects(Reader *reader, const AstNode *node, int count)
{
    for (int i = 0; i < count; i++)
        lower_sequenced_effects(reader, node->children[i]->children[0]);
}

Expr *lower_into(Reader *reader, const AstNode *node, Var *hint)
{
    switch (node->kind) {
    case AST_CONSTANT:
        return lower_constant(reader, node);
    case AST_ZERO:
        return expr_zero(lower_type(reader, node->type));
    case AST_LOAD:
        /* Another file may have declared the object a little differently. */
        return converted(lower_type(reader, node->type), lower_value(reader, node->children[0]));
    case AST_PART:
        return lower_part(reader, node);
    case AST_DECAY:
        return lower_decay(reader, node->children[0]);
    case AST_ADDRESS:
        return lower_address(reader, node->children[0]);
    case AST_CAST:
        return lower_cast(reader, node, hint);
    case AST_UNARY:
        return lower_unary(reader, node);
    case AST_BINARY:
        return lower_binary(reader, node);
    case AST_COMMA:
        lower_sequenced_effects(reader, node->children[0]);
        return lower_into(reader, node->children[1], hint);
    case AST_EFFECTS:
        lower_first_effects(reader, node, node->count - 1);
        return lower_into(reader, node->children[node->count - 1]->children[0], hint);
    case AST_FULL:
        return lower_full_expression(reader, node, hint, true);
    case AST_CONDITIONAL:
        return lower_conditional(reader, node, hint);
    case AST_ASSIGN:
        return lower_assignment(reader, node, FOR_VALUE);
    case AST_INCREMENT:
        return lower_increment(reader, node, FOR_VALUE);
    case AST_CALL:
        return lower_call(reader, node, hint, true);
    case AST_VA_ARG:
        return lower_va_arg(reader, node, hint);
    case AST_SIZEOF:
        return lower_sizeof(reader, node);
    case AST_BLOCK_VALUE:
        return lower_block_value(reader, node, true);
    default:
        return lower_place(reader, node);
    }
}

Expr *lower_value(Reader *reader, const AstNode *node)
{
    return lower_into(reader, node, NULL);
}

static void find_volatile(Expr **read, void *is_found)
{
    *(bool *)is_found |= (*read)->type->qualifiers & QUALIFIER_VOLATILE && type_is_scalar((*read)->type);
}

static void discard(Reader *reader, Expr *value)
{
    bool is_volatile = false;
    expr_walk_reads(&value, find_volatile, &is_volatile);
    if (is_volatile && type_is_scalar(value->type))
        save_value(reader, "ignored", value);
}

void lower_effects(Reader *reader, const AstNode *node)
{
    if (node->kind == AST_CAST) {
        bind_extents(reader, node->type);
        lower_effects(reader, node->children[0]);
    } else if (node->kind == AST_COMMA) {
        lower_sequenced_effects(reader, node->children[0]);
        lower_effects(reader, node->children[1]);
    } else if (node->kind == AST_CONDITIONAL ||
               (node->kind == AST_BINARY && op_info(node->op)->form == FORM_LOGICAL)) {
        lower_branch_effects(reader, node);
    } else if (node->kind == AST_ASSIGN) {
        lower_assignment(reader, node, FOR_EFFECT);
    } else if (node->kind == AST_INCREMENT) {
        lower_increment(reader, node, FOR_EFFECT);
    } else if (node->kind == AST_CALL) {
        lower_call(reader, node, NULL, false);
    } else if (node->kind == AST_BLOCK_VALUE) {
        lower_block_value(reader, node, false);
    } else if (node->kind == AST_EFFECTS) {
        lower_first_effects(reader, node, node->count);
    } else if (node->kind == AST_FULL) {
        lower_full_expression(reader, node, NULL, false);
    } else if (node->kind == AST_GUARDED) {
        lower_guarded(reader, node);
    } else if (node->kind == AST_THROW) {
        lower_throw(reader, node);
    } else if (node->kind == AST_DEREFERENCE && !node->type->is_volatile) {
        lower_effects(reader, node->children[0]);
    } else {
        discard(reader, lower_value(reader, node));
    }
}

void assign_variable(Reader *reader, Var *var, Expr *value)
{
    cancel_increment(reader, var);
    if (value->kind != EXPR_VAR || value->var != var)
        emit_assign(&reader->frame.at, expr_var(var), converted(var->type, value));
}
