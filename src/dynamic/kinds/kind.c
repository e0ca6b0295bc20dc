#include "dynamic/kinds/kind.h"

#include <string.h>

const Kind *expr_kind(const Expr *expr)
{
    static const Kind anything = {{TYPE_DYNAMIC}};
    return expr->type == &type_dynamic || expr->type->kind != TYPE_DYNAMIC ? &anything
                                                                           : (const Kind *)expr->type;
}

Expr *with_kind(const Expr *expr, const Kind *kind)
{
    Expr *copy = expr_shallow_copy(expr);
    copy->type = &kind->type;
    return copy;
}

bool is_varied(const Expr *expr)
{
    return expr_kind(expr)->is_varied;
}

bool any_varied(const List *exprs)
{
    FOR_EACH (Expr, expr, exprs)
        if (is_varied(expr))
            return true;
    return false;
}

Kind *kind_new(Class class, Shape shape)
{
    return NEW(Kind, {TYPE_DYNAMIC}, class, shape);
}

Kind *kind_copy(const Kind *kind)
{
    return arena_copy(kind, sizeof *kind);
}

Kind *kind_unknown(bool is_varied)
{
    return NEW(Kind, {TYPE_DYNAMIC}, .is_varied = is_varied);
}

Kind *kind_plain(Class class, Shape shape)
{
    Kind *kind = kind_new(class, shape);
    kind->is_real = kind->is_full = true;
    kind->is_whole = class == CLASS_LOGICAL || class == CLASS_INTEGER || class == CLASS_TEXT;
    return kind;
}

Kind *kind_number(Amount value)
{
    Kind *kind = kind_plain(CLASS_FLOAT, shape_fixed(1, 1));
    kind->is_whole = amount_is_whole(value);
    kind->count = value.is_known;
    kind->entries = arena_copy(&value, sizeof value);
    return kind;
}

Kind *kind_text(const char *text)
{
    /* MATLAB counts characters where Octave counts bytes. */
    Kind *kind =
        kind_plain(CLASS_TEXT, !g_str_is_ascii(text) ? shape_matrix(amount_of(1), (Amount){0})
                                                     : shape_fixed(*text != 0, (double)strlen(text)));
    kind->text = text;
    return kind;
}

Kind *kind_empty(void)
{
    Kind *kind = kind_plain(CLASS_FLOAT, shape_fixed(0, 0));
    kind->is_whole = true;
    return kind;
}

Kind *kind_container(Class class, Shape shape, List *parts)
{
    Kind *kind = kind_new(class, shape);
    kind->parts = parts;
    FOR_EACH (Part, part, parts)
        kind->is_varied |= part->kind->is_varied;
    if (class != CLASS_CELL || list_length(parts) <= MOST_PARTS)
        return kind;
    return kind_reshaped(kind, shape);
}

static List *mapped_parts(const List *parts, const Kind *(*map)(const Kind *))
{
    List *mapped = parts ? list_new() : NULL;
    FOR_EACH (Part, part, parts)
        list_add(mapped, NEW(Part, part->key, map(part->kind)));
    return mapped;
}

Kind *kind_reshaped(const Kind *kind, Shape shape)
{
    Kind *reshaped = kind_copy(kind);
    reshaped->shape = shape;
    reshaped->count = 0;
    reshaped->text = NULL;
    reshaped->home = NULL;
    reshaped->guessed = NULL;
    reshaped->is_distinct = reshaped->is_ascending = reshaped->may_be_unset = false;
    if (kind->class == CLASS_CELL && list_length(kind->parts)) {
        reshaped->element = kind_of_any_part(kind);
        reshaped->parts = NULL;
    }
    return reshaped;
}

bool kind_is_array(const Kind *kind)
{
    return kind->class >= CLASS_ARRAY && kind->class <= CLASS_TEXT;
}

bool kind_is_scalar(const Kind *kind)
{
    return shape_is_scalar(&kind->shape);
}

bool kind_may_be_large(const Kind *kind)
{
    for (int i = 0; i < kind->shape.rank; i++)
        if (amount_at_most(kind->shape.extents[i], amount_of(8)))
            return false;
    return true;
}

Amount kind_value(const Kind *kind)
{
    return kind->count == 1 ? kind->entries[0] : (Amount){0};
}

bool kind_is_constant(const Kind *kind)
{
    for (int i = 0; i < kind->count; i++)
        if (!amount_is_constant(kind->entries[i]))
            return false;
    return kind->count > 0;
}

static const char *settled_name(const Expr *key)
{
    return key->kind == EXPR_STRING                           ? key->name
           : expr_is_op(key, OP_NAME) && key->var->keeps_name ? key->var->name
                                                              : NULL;
}

bool keys_equal(const Expr *a, const Expr *b)
{
    if (!a || !b)
        return a == b;
    const char *first = settled_name(a), *second = settled_name(b);
    return first && second ? g_str_equal(first, second)
                           : expr_is_op(a, OP_NAME) && expr_is_op(b, OP_NAME) && a->var == b->var;
}

const Part *kind_part(const Kind *kind, const Expr *key)
{
    FOR_EACH (Part, part, kind->parts)
        if (keys_equal(part->key, key))
            return part;
    return NULL;
}

const Kind *kind_of_any_part(const Kind *kind)
{
    const Kind *joined = kind->element;
    FOR_EACH (Part, part, kind->parts)
        joined = joined ? kind_join(joined, part->kind) : part->kind;
    return joined ? joined : kind_unknown(kind->is_varied);
}

bool kind_holds(const Kind *kind, Class class)
{
    FOR_EACH (Part, part, kind->parts)
        if (kind_holds(part->kind, class))
            return true;
    return kind->class == class || (kind->element && kind_holds(kind->element, class));
}

const Kind *kind_passive(const Kind *kind)
{
    if (!kind->is_varied)
        return kind;
    Kind *passive = kind_copy(kind);
    passive->is_varied = false;
    passive->parts = mapped_parts(kind->parts, kind_passive);
    passive->element = kind->element ? kind_passive(kind->element) : NULL;
    return passive;
}

const Kind *kind_active(const Kind *kind)
{
    if (kind->class == CLASS_INTEGER || kind->class == CLASS_LOGICAL || kind->class == CLASS_TEXT)
        return kind;
    Kind *active = kind_copy(kind);
    active->parts = mapped_parts(kind->parts, kind_active);
    active->element = kind->element ? kind_active(kind->element) : NULL;
    active->is_varied = active->element ? active->element->is_varied : !kind->parts;
    FOR_EACH (Part, part, active->parts)
        active->is_varied |= part->kind->is_varied;
    active->count = 0;
    active->is_whole = active->is_zero = false;
    return active;
}

const Kind *kind_outside(const Kind *kind, int depth)
{
    Kind *outer = kind_copy(kind);
    outer->shape = shape_outside(kind->shape, depth);
    outer->low = amount_outside(kind->low, depth);
    outer->high = amount_outside(kind->high, depth);
    for (int i = 0; i < kind->count; i++)
        if (kind->entries[i].is_known && !amount_outside(kind->entries[i], depth).is_known)
            outer->count = 0;
    outer->home = kind->home_depth < depth ? kind->home : NULL;
    outer->element = kind->element ? kind_outside(kind->element, depth) : NULL;
    outer->parts = kind->parts ? list_new() : NULL;
    FOR_EACH (Part, part, kind->parts)
        list_add(outer->parts, NEW(Part, part->key, kind_outside(part->kind, depth)));
    return outer;
}

Kind *kind_named(const Kind *kind, int depth)
{
    Kind *named = kind_copy(kind);
    named->shape = shape_named(kind->shape, depth);
    named->home = NULL;
    if (kind->class == CLASS_FLOAT && kind_is_scalar(kind) && !kind_value(kind).is_known) {
        Amount value = amount_named((Symbol){depth, kind->is_whole, .low = kind->low, .high = kind->high});
        named->count = 1;
        named->entries = arena_copy(&value, sizeof value);
    }
    return named;
}

const Kind *kind_general(const Kind *kind)
{
    Kind *general = kind_copy(kind);
    general->shape.identity = general->low = general->high = (Amount){0};
    for (int i = 0; i < kind->shape.rank && !(kind->class == CLASS_CELL && kind->parts); i++)
        general->shape.extents[i] = amount_join(kind->shape.extents[i], amount_of(1));
    general->count = 0;
    general->text = NULL;
    general->home = NULL;
    general->is_distinct = general->is_whole = general->is_zero = false;
    general->parts = mapped_parts(kind->parts, kind_general);
    general->element = kind->element ? kind_general(kind->element) : NULL;
    return general;
}
