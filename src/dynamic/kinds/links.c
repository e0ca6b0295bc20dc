#include "dynamic/kinds/links.h"

bool is_spread(const Expr *expr)
{
    return expr_is_op(expr, OP_CONTENT) && expr->count == 2 && expr_is_op(expr->operands[1], OP_WHOLE);
}

bool any_spread(const List *exprs)
{
    FOR_EACH (Expr, expr, exprs)
        if (is_spread(expr))
            return true;
    return false;
}

static bool is_numbered(const Expr *subscript)
{
    Class class = expr_kind(subscript)->class;
    return !is_spread(subscript) && (class == CLASS_FLOAT || class == CLASS_INTEGER);
}

/* The extent that subscript `position`, from 0, runs over. */
static Amount extent_under(const Kind *base, const Expr *link, int position)
{
    return position == link->count - 2 ? shape_count(&base->shape, position)
                                       : shape_along(&base->shape, position);
}

static Shape linearly_selected(const Shape *base, const Expr *subscript)
{
    const Shape *given = &expr_kind(subscript)->shape;
    if (expr_is_op(subscript, OP_WHOLE))
        return shape_matrix(shape_count(base, 0), amount_of(1));
    bool is_vector = shape_is_row(given) || shape_is_column(given);
    bool is_mask = expr_kind(subscript)->class == CLASS_LOGICAL;
    if (!is_numbered(subscript) && !(is_mask && shape_is_not_scalar(given)))
        return is_mask ? shape_matrix((Amount){0}, (Amount){0}) : (Shape){0};
    Amount count = is_mask ? (Amount){0} : shape_count(given, 0);
    bool is_matrix = amount_is_not_one(shape_along(given, 0)) && amount_is_not_one(shape_along(given, 1));
    /* A vector's subscripts take its direction; any other array takes theirs. */
    Shape own = !is_mask                                  ? *given
                : shape_is_row(given)                     ? shape_matrix(amount_of(1), count)
                : is_matrix && !shape_has_elements(given) ? shape_matrix(count, count)
                                                          : shape_matrix(count, amount_of(1));
    if ((shape_is_scalar(given) || is_matrix) && !is_mask)
        return own;
    if (shape_is_scalar(base) ||
        (amount_is_not_one(shape_along(base, 0)) && amount_is_not_one(shape_along(base, 1))))
        return own;
    if (!is_vector || !(shape_is_row(base) || shape_is_column(base)))
        return base->rank == 2 && given->rank == 2 ? shape_matrix((Amount){0}, (Amount){0}) : (Shape){0};
    Shape along = shape_is_row(base) ? shape_matrix(amount_of(1), count) : shape_matrix(count, amount_of(1));
    return shape_is_not_scalar(base) ? along : shape_join(&along, &own);
}

static Shape selected(const Kind *base, const Expr *link)
{
    if (link->op == OP_MEMBER || link->count == 1)
        return base->shape;
    if (any_spread(expr_operands(link, 1)))
        return (Shape){0};
    if (link->count == 2)
        return linearly_selected(&base->shape, link->operands[1]);
    Shape shape = shape_fixed(1, 1);
    for (int i = 0; i < link->count - 1; i++) {
        const Expr *subscript = link->operands[i + 1];
        shape = shape_with_extent(shape, i,
                                  expr_is_op(subscript, OP_WHOLE) ? extent_under(base, link, i)
                                  : is_numbered(subscript) ? shape_count(&expr_kind(subscript)->shape, 0)
                                                           : (Amount){0});
    }
    return shape;
}

Amount link_count(const Kind *base, const Expr *link)
{
    Shape shape = selected(base, link);
    return shape_count(&shape, 0);
}

bool link_is_scalar(const Expr *link)
{
    for (int i = 1; i < link->count; i++)
        if (!is_numbered(link->operands[i]) || !kind_is_scalar(expr_kind(link->operands[i])))
            return false;
    return link->count > 1;
}

bool link_is_distinct(const Expr *link)
{
    for (int i = 1; i < link->count; i++) {
        const Kind *kind = expr_kind(link->operands[i]);
        bool is_distinct = expr_is_op(link->operands[i], OP_WHOLE) || kind->class == CLASS_LOGICAL ||
                           kind->is_distinct || kind_is_scalar(kind);
        if (!is_distinct || is_spread(link->operands[i]))
            return false;
    }
    return true;
}

static Amount highest(const Kind *subscript)
{
    if (subscript->class == CLASS_LOGICAL)
        return shape_count(&subscript->shape, 0);
    return subscript->count == 1 ? subscript->entries[0] : subscript->high;
}

static bool is_inside(const Kind *base, const Expr *link, int position)
{
    const Expr *subscript = link->operands[position + 1];
    /* A colon takes its extent from the value where the array is still empty. */
    if (expr_is_op(subscript, OP_WHOLE))
        return link->count == 2 || amount_at_most(amount_of(1), extent_under(base, link, position));
    const Kind *kind = expr_kind(subscript);
    return !is_spread(subscript) &&
           ((link->count == 2 && kind->class == CLASS_LOGICAL && shapes_equal(&kind->shape, &base->shape)) ||
            amount_at_most(highest(kind), extent_under(base, link, position)));
}

bool link_exists(const Kind *base, const Expr *link)
{
    if (base->may_be_unset || base->may_be_empty)
        return false;
    if (link->op == OP_MEMBER) {
        const Part *part = kind_part(base, link->operands[1]);
        return part && !part->kind->may_be_unset;
    }
    for (int i = 0; i < link->count - 1; i++)
        if (!is_inside(base, link, i))
            return false;
    return true;
}

/* The positions, from 0, that one constant subscript selects; -1 if it is not such. */
static int constant_positions(const Expr *link, int available, int positions[MOST_PARTS])
{
    if (link->count != 2)
        return -1;
    const Kind *subscript = expr_kind(link->operands[1]);
    if (expr_is_op(link->operands[1], OP_WHOLE)) {
        for (int i = 0; i < available; i++)
            positions[i] = i;
        return available;
    }
    if (!is_numbered(link->operands[1]))
        return -1;
    if (amount_is(shape_count(&subscript->shape, 0), 0))
        return 0;
    for (int i = 0; i < subscript->count; i++) {
        if (!amount_is_constant(subscript->entries[i]) || !amount_is_whole(subscript->entries[i]) ||
            subscript->entries[i].offset < 1 || subscript->entries[i].offset > available)
            return -1;
        positions[i] = (int)subscript->entries[i].offset - 1;
    }
    return subscript->count ? subscript->count : -1;
}

static const Kind *kind_indexed(const Kind *base, const Expr *link)
{
    if (base->class == CLASS_ANY || base->class == CLASS_OBJECT)
        return kind_unknown(base->is_varied);
    Kind *kind = kind_reshaped(base, selected(base, link));
    kind->may_be_empty &= !shape_has_elements(&kind->shape);
    int positions[MOST_PARTS];
    bool has_cells = base->class == CLASS_CELL && base->parts;
    int count = constant_positions(link, has_cells ? list_length(base->parts) : base->count, positions);
    if (has_cells && count >= 0) {
        List *parts = list_new();
        for (int i = 0; i < count; i++)
            list_add(parts, list_at(base->parts, positions[i]));
        return kind_container(CLASS_CELL, kind->shape, parts);
    }
    if (base->count && count > 0 && shape_is_row(&kind->shape)) {
        Amount *entries = NEW_ARRAY(Amount, count);
        for (int i = 0; i < count; i++)
            entries[i] = base->entries[positions[i]];
        kind->entries = entries;
        kind->count = count;
    }
    return kind;
}

const Kind *kind_linked(const Kind *base, const Expr *link)
{
    if (link->op == OP_INDEX)
        return kind_indexed(base, link);
    if (link->op == OP_CONTENT)
        return base->class == CLASS_CELL ? kind_of_any_part(kind_indexed(base, link))
                                         : kind_unknown(base->is_varied);
    const Part *part = kind_part(base, link->operands[1]);
    if (part)
        return part->kind;
    return base->class == CLASS_STRUCT && link->operands[1]->kind != EXPR_STRING
               ? kind_of_any_part(base)
               : kind_unknown(base->is_varied);
}

static Amount larger(Amount a, Amount b)
{
    return amount_at_most(b, a) ? a : amount_at_most(a, b) && amount_is_whole(b) ? b : (Amount){0};
}

/* The extent after a store, which is known only if the subscript's highest element is. */
static Amount grown_extent(Amount extent, const Expr *subscript)
{
    const Kind *kind = expr_kind(subscript);
    bool is_exact =
        is_numbered(subscript) && (kind->count == 1 || (kind->is_distinct && kind_is_constant(kind)));
    return is_exact ? larger(extent, highest(kind)) : (Amount){0};
}

static Shape grown(const Kind *base, const Expr *link)
{
    const Shape *shape = &base->shape;
    if (base->may_be_unset)
        return link->count <= 3 && shape->rank == 2 ? shape_matrix((Amount){0}, (Amount){0}) : (Shape){0};
    if (link_exists(base, link))
        return *shape;
    if (any_spread(expr_operands(link, 1)) || !shape->rank)
        return (Shape){0};
    if (link->count > 2 && link->count - 1 < shape->rank)
        return (Shape){shape->rank};
    if (link->count > 2) {
        Shape larger_shape = *shape;
        for (int i = 0; i < link->count - 1; i++)
            if (!is_inside(base, link, i))
                larger_shape = shape_with_extent(larger_shape, i,
                                                 grown_extent(shape_along(shape, i), link->operands[i + 1]));
        return larger_shape;
    }
    /* One subscript makes a row of anything but a column, and can't make a matrix grow. */
    Amount count = grown_extent(shape_count(shape, 0), link->operands[1]);
    if (shape_is_row(shape) || (shape_is(shape, 0, 0) && link_is_scalar(link)))
        return shape_matrix(amount_of(1), count);
    if (!amount_at_most(amount_of(2), shape_along(shape, 0)))
        return (Shape){shape->rank};
    if (shape_is_column(shape))
        return shape_matrix(count, amount_of(1));
    return amount_at_most(amount_of(2), shape_along(shape, 1)) ? *shape : (Shape){shape->rank};
}

static bool has_no_elements(const Kind *kind)
{
    return amount_is(shape_count(&kind->shape, 0), 0) && !kind->may_be_unset;
}

static const Kind *with_part(const Kind *base, Class class, Shape shape, int position, Part part)
{
    List *parts = list_copy(base->parts);
    if (position < 0 || position == list_length(parts))
        list_add(parts, NEW(Part, part.key, part.kind));
    else
        parts->pdata[position] = NEW(Part, part.key, part.kind);
    Kind *kind = kind_container(class, shape, parts);
    kind->name = base->name;
    kind->is_twin = base->is_twin;
    return kind;
}

static const Kind *with_member(const Kind *base, const Expr *link, const Kind *value)
{
    bool is_new = kind_is_array(base);
    Class class = is_new ? CLASS_STRUCT : base->class;
    bool has_room =
        list_length(base->parts) < MOST_FIELDS || base->name || kind_part(base, link->operands[1]);
    if ((base->parts || is_new) && link->operands[1]->kind == EXPR_STRING && has_room) {
        const Kind *known = base;
        /* Its other fields may be missing. */
        if (base->may_be_unset || base->may_be_empty)
            known = kind_join(base, kind_container(CLASS_STRUCT, shape_fixed(1, 1), list_new()));
        int position = known->parts ? list_index(known->parts, kind_part(known, link->operands[1])) : -1;
        return with_part(known, class, shape_fixed(1, 1), position, (Part){link->operands[1], value});
    }
    Kind *kind = kind_new(class, class == CLASS_STRUCT ? shape_fixed(1, 1) : (Shape){0});
    kind->is_varied = base->is_varied || value->is_varied;
    return kind;
}

/* `cells` holds what the link's cells get. */
static const Kind *with_cells(const Kind *base, const Expr *link, const Kind *cells)
{
    Shape shape = grown(base, link);
    int positions[MOST_PARTS];
    bool is_exact = (base->parts || has_no_elements(base)) && !base->may_be_unset && !base->may_be_empty;
    if (is_exact && list_length(cells->parts) == 1 && link_is_scalar(link) &&
        constant_positions(link, list_length(base->parts) + 1, positions) == 1)
        return with_part(base, CLASS_CELL, shape, positions[0], *(Part *)list_at(cells->parts, 0));
    const Kind *element = kind_of_any_part(cells);
    if (!has_no_elements(base))
        element = kind_join(element, base->class == CLASS_CELL ? kind_of_any_part(base)
                                                               : kind_unknown(base->is_varied));
    if (!link_exists(base, link))
        element = kind_join(element, kind_empty());
    Kind *kind = kind_new(CLASS_CELL, shape);
    kind->element = element;
    kind->is_varied = element->is_varied || base->is_varied;
    return kind;
}

static const Kind *with_structures(const Kind *base, const Expr *link, const Kind *value)
{
    Shape shape = grown(base, link);
    if (shape_is_scalar(&shape) && link_is_scalar(link))
        return kind_reshaped(value, shape);
    Kind *kind = kind_reshaped(has_no_elements(base) || kind_is_array(base) ? kind_outside(value, 0)
                                                                            : kind_join(base, value),
                               shape);
    kind->may_be_empty = false;
    kind->is_varied |= base->is_varied;
    /* New elements and new fields are filled with []. */
    bool is_inside_array = link_exists(base, link);
    const List *parts = kind->parts;
    kind->parts = parts ? list_new() : NULL;
    FOR_EACH (Part, part, parts) {
        const Part *old = kind_part(base, part->key);
        Kind *field = kind_copy(is_inside_array && old && !old->kind->may_be_unset
                                    ? part->kind
                                    : kind_join(part->kind, kind_empty()));
        field->may_be_unset &=
            !kind_part(value, part->key) || kind_part(value, part->key)->kind->may_be_unset;
        list_add(kind->parts, NEW(Part, part->key, field));
    }
    return kind;
}

static const Kind *with_entry(const Kind *base, const Expr *link, const Kind *value, Kind *kind)
{
    int positions[MOST_PARTS];
    if (base->count && value->count == 1 && base->class == value->class && !kind->is_varied &&
        !base->may_be_unset && link_is_scalar(link) &&
        constant_positions(link, base->count, positions) == 1) {
        Amount *entries = arena_copy(base->entries, sizeof(Amount) * (size_t)base->count);
        entries[positions[0]] = value->entries[0];
        kind->entries = entries;
        kind->count = base->count;
    }
    return kind;
}

static const Kind *with_elements(const Kind *base, const Expr *link, const Kind *value)
{
    if (base->class == CLASS_CELL || (value->class == CLASS_CELL && base->class != CLASS_ANY))
        return with_cells(base, link,
                          value->class == CLASS_CELL  ? value
                          : value->class == CLASS_ANY ? kind_unknown(value->is_varied)
                                                      : kind_container(CLASS_CELL, shape_fixed(1, 1),
                                                                       list_of(NEW(Part, NULL, value))));
    if (value->class == CLASS_STRUCT && base->class != CLASS_ANY)
        return with_structures(base, link, value);
    if (!kind_is_array(base) || (!kind_is_array(value) && !shape_has_elements(&base->shape)))
        return kind_unknown(base->is_varied || value->is_varied);
    bool stays = base->class == value->class || base->class == CLASS_INTEGER ||
                 (base->class == CLASS_FLOAT && value->class != CLASS_INTEGER &&
                  (shape_has_elements(&base->shape) || value->is_varied));
    bool is_converted = value->is_varied && base->class != CLASS_LOGICAL && base->class != CLASS_TEXT;
    Kind *kind = kind_new(stays ? base->class : is_converted ? CLASS_FLOAT : CLASS_ARRAY, grown(base, link));
    kind->is_varied = (base->is_varied || value->is_varied) && kind->class != CLASS_INTEGER;
    kind->is_real = base->is_real && value->is_real;
    kind->is_full = base->is_full && (value->is_full || link_is_scalar(link));
    kind->is_whole = base->is_whole && value->is_whole;
    kind->is_tainted = base->is_tainted || value->is_tainted;
    return with_entry(base, link, value, kind);
}

/* What a chain goes on from, where the link may be new. */
static const Kind *kind_within(const Kind *base, const Expr *link)
{
    if (kind_is_array(base) || (has_no_elements(base) && link->op != OP_INDEX))
        return kind_empty();
    if (link->op == OP_MEMBER && base->parts && link->operands[1]->kind == EXPR_STRING &&
        !kind_part(base, link->operands[1]))
        return kind_empty();
    const Kind *inner = kind_linked(base, link);
    if (link_exists(base, link) || inner->class == CLASS_ANY || link->op == OP_INDEX)
        return inner;
    return kind_join(inner, kind_empty());
}

static const Kind *stored_from(const Kind *base, const List *links, int first, const Kind *value)
{
    const Expr *link = list_at(links, first);
    if (!link)
        return value;
    if (first + 1 < list_length(links))
        value = stored_from(kind_within(base, link), links, first + 1, value);
    if (link->op == OP_MEMBER)
        return with_member(base, link, value);
    if (link->op == OP_INDEX)
        return with_elements(base, link, value);
    if (base->class == CLASS_OBJECT)
        return kind_unknown(base->is_varied || value->is_varied);
    return with_cells(base, link,
                      kind_container(CLASS_CELL, shape_fixed(1, 1), list_of(NEW(Part, NULL, value))));
}

const Kind *kind_stored(const Kind *base, const List *links, const Kind *value)
{
    return stored_from(base ? base : kind_empty(), links, 0, value);
}
