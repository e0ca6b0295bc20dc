#include "analysis/puns.h"

/* The outermost union that a place is part of, or NULL. */
static const Expr *union_around(const Expr *place)
{
    const Expr *found = NULL;
    for (; place->kind != EXPR_VAR && !type_is_pointer(place->operands[0]->type); place = place->operands[0])
        if (place->kind == EXPR_FIELD && place->field->owner->is_union)
            found = place->operands[0];
    return found;
}

/* The store to a union that comes last before a statement, in its block or those around it. */
static const Stmt *previous_store(const Stmt *stmt, const Expr *whole)
{
    for (; stmt; stmt = stmt->facts->parent) {
        const Stmt *parent = stmt->facts->parent;
        const Block *block = !parent                        ? stmt->facts->function->body
                             : list_has(parent->body, stmt) ? parent->body
                                                            : parent->other;
        bool is_before = false;
        FOR_EACH_REVERSED (Stmt, earlier, block) {
            const Expr *stored = is_before && earlier->target ? union_around(earlier->target) : NULL;
            if (stored && expr_equal(stored, whole))
                return earlier;
            is_before |= earlier == stmt;
        }
    }
    return NULL;
}

/* A tagged union's members are read under a test of the tag. A pun reads one member right after storing
 * another, or reads with no test at all. */
static bool is_union_pun(const Stmt *stmt, const Expr *place, const Expr *whole)
{
    const Stmt *store = previous_store(stmt, whole);
    if (store && store->facts->guard == stmt->facts->guard)
        return type_is_floating(store->target->type) && !type_same(store->target->type, place->type);
    bool is_ever_stored = false;
    FOR_EACH_CELL (cell, place->cells)
        is_ever_stored |= cell->is_written && cell->object->kind != OBJECT_ENTRY;
    if (store && !is_ever_stored)
        return place_variable(whole) != NULL;
    return !stmt->facts->guard && !is_ever_stored;
}

static bool is_through_field(const Expr *place)
{
    while (place->kind == EXPR_ELEMENT && !type_is_pointer(place->operands[0]->type))
        place = place->operands[0];
    return place->kind == EXPR_FIELD;
}

static bool is_to_reals(const Type *pointer)
{
    return type_is_pointer(pointer) && type_contains(pointer->element, type_is_floating);
}

static bool is_bit_operation_on(const Expr *node, const void *place)
{
    bool is_bitwise = node->kind == EXPR_OP && node->op >= OP_BIT_AND && node->op <= OP_SHIFT_RIGHT;
    return is_bitwise && (node->operands[0] == place || node->operands[node->count - 1] == place);
}

/* An integer as wide as a real that it lies over is taken for its bits if it is worked on as bits, or if it
 * is unsigned and no structure is there to hold a tag. */
static bool is_taken_as_bits(const Stmt *stmt, const Expr *place, const Cell *cell)
{
    bool is_as_wide = false;
    FOR_EACH (Cell, other, cell->holds == HOLDS_INTEGER ? cell->parent->children : NULL)
        is_as_wide |= cell_is_floating(other) && other->type->bytes == place->type->bytes;
    const Type *held = cell->parent->type;
    bool is_untagged =
        held && !cell->parent->field && (held->record ? held->record->is_union : type_is_floating(held));
    bool is_size = place->type->alias && g_str_equal(place->type->alias->name, "size_t");
    return is_as_wide && (expr_any(stmt->value, is_bit_operation_on, place) ||
                          (is_untagged && place->type->is_unsigned && !is_size &&
                           (!is_through_field(place) || union_around(place))));
}

bool is_type_pun(const Stmt *stmt, const Expr *place, const Cell *cell)
{
    if (is_taken_as_bits(stmt, place, cell))
        return true;
    const Expr *whole = union_around(place);
    if (whole)
        return is_union_pun(stmt, place, whole);
    const Type *held = cell->parent->type;
    if (is_through_field(place) && (!held || held->kind == TYPE_RECORD))
        return false;
    if (place->type->bytes == 1)
        return true;
    if (!held || !type_is_scalar(held) || held->bytes == 1)
        return false;
    /* A work array that is carved into reals and integers has both stored in it, through separate pointers.
     */
    Expr **pointer = place_pointer(place);
    bool is_cast_in_place =
        pointer && expr_is_op(*pointer, OP_CONVERT) && is_to_reals(expr_uncast(*pointer)->type);
    bool is_lone = cell->object->kind == OBJECT_VARIABLE && cell->object->var->type->kind != TYPE_ARRAY;
    return !cell->is_written || is_cast_in_place || is_lone;
}
