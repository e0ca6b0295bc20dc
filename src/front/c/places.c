/* Lowers what designates an object, and the operators that store to one. */
#include "front/c/reader.h"

/* Lowers a subscript's operands. */
static Expr *lower_base(Reader *reader, const AstNode *subscript, Expr **index)
{
    Expr *pointer = lower_value(reader, subscript->children[0]);
    int mark = next_statement(reader);
    *index = lower_value(reader, subscript->children[1]);
    keep_value(reader, mark, &pointer);
    return pointer;
}

static Expr *lower_member(Reader *reader, const AstNode *node)
{
    Expr *record = lower_value(reader, node->children[0]);
    return expr_field(record, list_at(record->type->record->fields, node->decl->index));
}

/* C lays a complex number out as an array of its two parts. */
static Expr *part_in_memory(Reader *reader, const AstNode *node)
{
    Expr *parts =
        expr_convert(type_pointer(lower_type(reader, node->type)), lower_address(reader, node->children[0]));
    return expr_element(parts, expr_integer(&type_int, node->op == OP_CIMAG));
}

Expr *lower_place(Reader *reader, const AstNode *node)
{
    Expr *index = NULL;
    switch (node->kind) {
    case AST_NAME:
        return expr_var(variable_of(reader, node->decl));
    case AST_DEREFERENCE:
        return expr_dereference(
            converted(lower_type(reader, node->children[0]->type), lower_value(reader, node->children[0])));
    case AST_SUBSCRIPT: {
        Expr *pointer = lower_base(reader, node, &index);
        return subscripted(node->children[0], pointer, index);
    }
    case AST_MEMBER:
        return lower_member(reader, node);
    case AST_PART:
        return part_in_memory(reader, node);
    case AST_ASSIGN:
        return lower_assignment(reader, node, FOR_PLACE);
    case AST_INCREMENT:
        return lower_increment(reader, node, FOR_PLACE);
    case AST_TEMPORARY:
        return lower_temporary(reader, node);
    case AST_LITERAL:
        return lower_literal(reader, node);
    default:
        g_assert(node->kind == AST_STRING);
        return expr_dereference(
            expr_convert(type_pointer(lower_type(reader, node->type)), lower_string(reader, node)));
    }
}

static Expr *first_element(Expr *array)
{
    return expr_address(expr_element(array, expr_integer(&type_int, 0)));
}

Expr *lower_address(Reader *reader, const AstNode *node)
{
    if (node->kind == AST_NAME && node->decl->kind == AST_DECL_FUNCTION)
        return expr_function(function_of(reader, node->decl));
    if (node->kind == AST_DEREFERENCE)
        return lower_value(reader, node->children[0]);
    if (node->kind == AST_SUBSCRIPT && (has_variable_size(node->type) || node->type->kind == AST_TYPE_VOID)) {
        Expr *index = NULL;
        Expr *pointer = lower_base(reader, node, &index);
        return pointer_plus(reader, node->type, pointer, index);
    }
    Expr *place = lower_place(reader, node);
    return has_variable_size(node->type) ? first_element(place) : expr_address(place);
}

Expr *lower_decay(Reader *reader, const AstNode *array)
{
    if (array->kind == AST_STRING)
        return lower_string(reader, array);
    if (array->type->kind == AST_TYPE_VA_LIST)
        return lower_value(reader, array);
    if (array->type->kind != AST_TYPE_ARRAY || has_variable_size(array->type))
        return lower_address(reader, array);
    return first_element(lower_place(reader, array));
}

/* What an assignment stores to: a place, or one part of the complex number in it. */
typedef struct {
    Expr *place;
    Op part;
} Target;

static Target lower_target(Reader *reader, const AstNode *node)
{
    if (node->kind == AST_PART && node->children[0]->type->kind == AST_TYPE_COMPLEX)
        return (Target){lower_place(reader, node->children[0]), node->op};
    return (Target){lower_place(reader, node), OP_NONE};
}

static Expr *held_by(Target target)
{
    Expr *place = expr_copy(target.place);
    return target.part ? expr_op(target.part, place->type->element, place, NULL, NULL) : place;
}

static Expr *whole_value(Target target, Expr *value)
{
    const Type *type = target.place->type;
    if (!target.part)
        return converted(type, value);
    Expr *given = converted(type->element, value);
    Expr *kept = held_by((Target){target.place, target.part == OP_CREAL ? OP_CIMAG : OP_CREAL});
    return target.part == OP_CREAL ? expr_op(OP_COMPLEX, type, given, kept, NULL)
                                   : expr_op(OP_COMPLEX, type, kept, given, NULL);
}

/* Returns the value of the assignment. */
static Expr *store(Reader *reader, Target target, Expr *value, Purpose purpose)
{
    int mark = next_statement(reader);
    value = whole_value(target, value);
    if (target.place->kind == EXPR_VAR)
        assign_variable(reader, target.place->var, value);
    else
        emit_assign(&reader->frame.at, expr_copy(target.place), value);
    if (purpose == FOR_EFFECT)
        return NULL;
    bool is_bit_field = target.place->kind == EXPR_FIELD && target.place->field->bits;
    if ((value->kind == EXPR_INTEGER || value->kind == EXPR_REAL) && !is_bit_field && purpose == FOR_VALUE)
        return expr_copy(value);
    keep_location(reader, mark, target.place);
    return held_by(target);
}

Expr *lower_assignment(Reader *reader, const AstNode *node, Purpose purpose)
{
    const AstNode *left = node->children[0];
    Var *hint = !node->op && left->kind == AST_NAME ? variable_of(reader, left->decl) : NULL;
    Expr *value = lower_into(reader, node->children[1], hint);
    int mark = next_statement(reader);
    Target target = lower_target(reader, left);
    keep_value(reader, mark, &value);
    if (node->op) {
        const Type *type = lower_type(reader, node->operand_type);
        Expr *old = held_by(target);
        bool stays_real = type->kind == TYPE_COMPLEX && old->type->kind != TYPE_COMPLEX;
        value = apply_operator(reader, node->op, left->type, stays_real ? old : converted(type, old), value);
    }
    return store(reader, target, value, purpose);
}

Expr *lower_increment(Reader *reader, const AstNode *node, Purpose purpose)
{
    Frame *frame = &reader->frame;
    const AstType *type = node->children[0]->type;
    Target target = lower_target(reader, node->children[0]);
    Expr *old = held_by(target);
    Expr *one = expr_integer(&type_int, 1);
    if (purpose == FOR_EFFECT || !node->is_postfix)
        return store(reader, target, apply_operator(reader, node->op, type, old, one), purpose);

    if (old->kind == EXPR_VAR && !is_exposed(reader, old->var)) {
        frame->increments = frame->increments ? frame->increments : list_new();
        emit_assign(&(Builder){frame->increments, frame->at.span}, target.place,
                    apply_operator(reader, node->op, type, expr_copy(old), one));
    } else {
        old = save_value(reader, earlier_name(old), old);
        store(reader, target, apply_operator(reader, node->op, type, expr_copy(old), one), FOR_EFFECT);
    }
    return old;
}
