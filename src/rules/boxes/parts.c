/* The memory of a structure with allocatable components, which a black box may overwrite. */
#include "ir/arrays.h"
#include "ir/runtime.h"
#include "rules/boxes/sites.h"

static bool is_divisible(const Type *type)
{
    if (type_is_owner(type))
        return !type->is_polymorphic && !type_contains(type->element, type_is_pointer);
    bool is_known = type->kind == TYPE_RECORD && !type->record->is_library;
    FOR_EACH (Field, field, is_known ? type->record->fields : NULL)
        is_known &= is_divisible(field->type);
    return is_known || !type_contains(type, type_is_pointer);
}

bool has_known_parts(const Operand *operand)
{
    return operand->is_deep && !operand->is_optional && operand->held->kind == TYPE_RECORD &&
           type_is_pointer(operand->given) && operand->given->is_single && is_divisible(operand->held);
}

static Stretch *owned_part(Builder *at, const Expr *owner)
{
    const Type *untyped = type_pointer(&type_void);
    Stretch *part = NEW(Stretch, expr_var(emit_let(at, "start", expr_zero(untyped))),
                        expr_var(emit_let(at, "bytes", expr_zero(&type_offset))));
    Builder held = inside(emit_if(at, expr_copy(owner)));
    Expr *bytes = expr_convert(&type_offset, expr_sizeof(owner->type->element));
    List *lowers = list_new();
    for (int i = 0; i < owner->type->rank; i++) {
        bytes = expr_binary(OP_MUL, bytes, expr_bound(OP_EXTENT, expr_copy(owner), i));
        list_add(lowers, expr_bound(OP_LOWER, expr_copy(owner), i));
    }
    emit_assign(&held, expr_copy(part->bytes), bytes);
    Expr *first =
        owner->type->rank ? expr_subscripted(expr_copy(owner), lowers) : expr_dereference(expr_copy(owner));
    Builder filled = inside(emit_if(&held, expr_copy(part->bytes)));
    emit_assign(&filled, expr_copy(part->address), expr_address(first));
    return part;
}

static void add_parts(List *parts, Builder *at, Expr *place)
{
    const Type *type = place->type;
    /* Text has no address, and no derivative depends on it. */
    if ((type_is_owner(type) ? type->element : type_innermost(type))->is_verbatim)
        return;
    if (type_is_owner(type))
        list_add(parts, owned_part(at, place));
    else if (type->kind != TYPE_RECORD)
        list_add(parts, NEW(Stretch,
                            expr_address(type->kind == TYPE_ARRAY ? expr_element(place, expr_zero(&type_int))
                                                                  : place),
                            expr_convert(&type_offset, expr_sizeof(type))));
    else
        FOR_EACH (Field, field, type->record->fields)
            if (field->name)
                add_parts(parts, at, expr_field(expr_copy(place), field));
}

List *emit_stretches(Builder *at, const Expr *record)
{
    List *parts = list_new();
    add_parts(parts, at, expr_copy(record));
    return parts;
}

void emit_part_guards(Builder *at, const Expr *address, int how)
{
    const List *parts = emit_stretches(at, expr_dereference(expr_copy(address)));
    FOR_EACH (Stretch, part, parts)
        emit_call(at, NULL, runtime_function("adjoin_guard_runs"), part->address,
                  expr_integer(&type_int, how), part->bytes, expr_integer(&type_int, 1),
                  expr_integer(&type_int, 1), expr_integer(&type_size, 1), NULL);
}
