#include "diff/cursor.h"

#include "ir/arrays.h"

Expr *shape_extent(const Var *parameter)
{
    Expr *count = NULL;
    FOR_EACH (Expr, extent, parameter->shape) {
        if (expr_is_number(extent, -1))
            return NULL;
        Expr *factor = expr_convert(&type_offset, expr_copy(extent));
        count = count ? expr_binary(OP_MUL, count, factor) : factor;
    }
    return count;
}

static Expr *declared_extent(const Object *object)
{
    return object->extent ? expr_copy(object->extent) : object->via ? NULL : shape_extent(object->var);
}

bool is_behind_changing_global(const Object *object)
{
    return object->via && object->via->is_written && object->var->kind == VAR_GLOBAL &&
           !cell_is_owner(object->via);
}

static const Type *pointer_to(const Object *object)
{
    if (!object->via)
        return object->var->type;
    const Type *declared = object->via->parent->type;
    return declared && type_is_pointer(declared) ? declared : object->via->type;
}

/* Whether it is part of a member that only some extension of its object's declared record has. */
static bool is_in_extension(const Cell *cell)
{
    const Cell *whole = cell->object->whole;
    while (cell != whole && cell->parent != whole)
        cell = cell->parent;
    return cell->field && whole->type->record && !record_extends(whole->type->record, cell->field->owner);
}

bool has_known_extent(const Cell *cell)
{
    const Object *object = cell->object;
    for (const Cell *above = cell->parent; above; above = above->parent)
        if (above->is_merged || (above->field && type_bytes(above->field->type) == 0))
            return false;
    if (object->kind == OBJECT_VARIABLE)
        return type_bytes(object->var->type) > 0;
    if (object->kind != OBJECT_ENTRY || !object->whole->type || object->is_linked ||
        is_behind_changing_global(object))
        return false;
    const Type *pointer = pointer_to(object);
    if (object->is_subscripted && !declared_extent(object) && !type_is_described(pointer) &&
        !pointer->is_single)
        return false;
    if (!type_is_described(pointer) && is_in_extension(cell))
        return false;
    return type_is_pointer(pointer) && type_same(type_innermost(pointer->element), object->whole->type) &&
           (!object->via || has_known_extent(object->via));
}

void cursor_enter_array(Cursor *cursor, Expr *count)
{
    Stmt *loop = emit_for(&cursor->at, "i", expr_zero(count->type), count);
    cursor->at = inside(loop);
    cursor->primal = expr_element(cursor->primal, expr_var(loop->var));
    cursor->shadow = cursor->shadow ? expr_element(cursor->shadow, expr_var(loop->var)) : NULL;
}

/* A nest of loops lets an array keep its dimensions. Returns the subscript. */
static Expr *open_dimensions(Cursor *cursor, const List *extents)
{
    Expr *subscript = NULL;
    FOR_EACH (Expr, extent, extents) {
        Stmt *loop =
            emit_for(&cursor->at, "i", expr_integer(extent->type, 1), expr_plus(expr_copy(extent), 1));
        Expr *within = expr_plus(expr_var(loop->var), -1);
        subscript = subscript ? expr_offset(within, expr_copy(extent), subscript) : within;
        cursor->at = inside(loop);
    }
    return subscript;
}

void cursor_enter_shaped(Cursor *cursor, const List *extents)
{
    Expr *subscript = open_dimensions(cursor, extents);
    cursor->primal = expr_element(cursor->primal, expr_copy(subscript));
    cursor->shadow = cursor->shadow ? expr_element(cursor->shadow, subscript) : NULL;
}

static List *constant_extents(const Bounds *bounds)
{
    List *extents = list_new();
    for (int i = bounds->rank - 1; i >= 0; i--)
        list_add(extents, expr_integer(&type_int, bounds->dimensions[i].extent));
    return extents;
}

void cursor_enter_declared(Cursor *cursor)
{
    const Type *array = cursor->primal->type;
    if (array->bounds)
        cursor_enter_shaped(cursor, constant_extents(array->bounds));
    else
        cursor_enter_array(cursor, expr_integer(&type_offset, array->length));
}

void cursor_enter(Cursor *cursor)
{
    int rank = cursor->primal->type->rank;
    if (!rank) {
        cursor->primal = expr_dereference(cursor->primal);
        cursor->shadow = cursor->shadow ? expr_dereference(cursor->shadow) : NULL;
        return;
    }
    List *subscripts[] = {list_new(), list_new()};
    for (int i = rank - 1; i >= 0; i--) {
        Stmt *loop = emit_for(&cursor->at, "i", expr_bound(OP_LOWER, expr_copy(cursor->primal), i),
                              expr_plus(expr_bound(OP_UPPER, expr_copy(cursor->primal), i), 1));
        cursor->at = inside(loop);
        list_insert(subscripts[0], 0, expr_var(loop->var));
        list_insert(subscripts[1], 0, expr_var(loop->var));
    }
    cursor->primal = expr_subscripted(cursor->primal, subscripts[0]);
    cursor->shadow = cursor->shadow ? expr_subscripted(cursor->shadow, subscripts[1]) : NULL;
}

static void downcast(Expr *element, const Type *extension)
{
    Expr **pointer = &element->operands[0];
    *pointer = expr_convert(type_with_element((*pointer)->type, extension), *pointer);
    element->type = extension;
}

/* The field of an extension is there only in some of the objects that a polymorphic pointer leads to. */
static void enter_field(Cursor *cursor, const Field *field)
{
    if (!record_extends(cursor->primal->type->record, field->owner)) {
        const Type *extension = type_record(field->owner);
        bool is_polymorphic =
            cursor->primal->kind == EXPR_ELEMENT && cursor->primal->operands[0]->type->is_polymorphic;
        if (!is_polymorphic || !record_extends(field->owner, cursor->primal->type->record)) {
            /* It is never there, so the code goes nowhere. */
            cursor->at.block = list_new();
            cursor->primal = expr_var(var_new("absent", extension));
            cursor->shadow = expr_var(var_new("absent", shadow_type(cursor->shadows, extension)));
        } else {
            cursor->at = inside(emit_if(
                &cursor->at, expr_type_test(OP_EXTENDS, expr_copy(cursor->primal->operands[0]), extension)));
            downcast(cursor->primal, extension);
            downcast(cursor->shadow, shadow_type(cursor->shadows, extension));
        }
    }
    cursor->primal = expr_member(cursor->primal, field);
    cursor->shadow = expr_member(cursor->shadow, shadow_field(cursor->shadows, field));
}

/* Fortran says which of its dummies may be absent. In C any may be null. */
static bool may_be_null(const Object *object)
{
    const Type *type = object->var->type;
    return object->via || object->var->is_optional ||
           !(type->bounds || type->is_single || type_is_described(type));
}

static void enter_object(Cursor *cursor, const Object *object)
{
    if (may_be_null(object))
        cursor->at = inside(emit_if(&cursor->at, expr_copy(cursor->primal)));
    Expr *count = type_is_described(cursor->primal->type) ? NULL : declared_extent(object);
    if (!count)
        cursor_enter(cursor);
    else if (cursor->primal->type->bounds && !object->extent)
        cursor_enter_shaped(cursor, object->var->shape);
    else
        cursor_enter_array(cursor, count);
}

void cursor_reach(Cursor *cursor, const Cell *position)
{
    const Object *object = position->object;
    if (position->parent) {
        cursor_reach(cursor, position->parent);
        enter_field(cursor, position->field);
    } else if (object->via) {
        cursor_reach(cursor, object->via->parent);
    } else {
        cursor->primal = expr_var(object->var);
        cursor->shadow = expr_var(shadow_variable(cursor->shadows, object->var));
    }
    if (!position->parent && object->kind == OBJECT_ENTRY)
        enter_object(cursor, object);
    while (cursor->primal->type->kind == TYPE_ARRAY)
        cursor_enter_declared(cursor);
}
