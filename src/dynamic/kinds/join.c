/* Where paths meet, a kind keeps only what holds on each. Chains of joins are finite, so loops settle. */
#include "dynamic/kinds/kind.h"

enum { DEEPEST_PARTS = 8 };

typedef struct {
    bool is_hint;
    int depth;
} Joining;

static const Kind *join(const Kind *a, const Kind *b, Joining how);

static Amount joined(Amount a, Amount b, Joining how)
{
    return how.is_hint && b.symbol ? a : amount_join(a, b);
}

static Shape joined_shape(const Shape *a, const Shape *b, Joining how)
{
    Shape other = *b;
    for (int i = 0; how.is_hint && i < b->rank; i++)
        other.extents[i] = b->extents[i].symbol ? shape_along(a, i) : b->extents[i];
    return how.is_hint && b->identity.is_known ? *a : shape_join(a, &other);
}

static bool is_blank(const Kind *kind)
{
    return kind_is_array(kind) && shape_is(&kind->shape, 0, 0);
}

static const Kind *maybe_unset(const Kind *kind)
{
    Kind *copy = kind_copy(kind_outside(kind, 0));
    copy->may_be_unset = true;
    return copy;
}

/* Two structures mostly have their fields in the same order, which spares a search. */
static const Part *part_near(const Kind *kind, const Expr *key, int position)
{
    const Part *part = list_at(kind->parts, position);
    return part && keys_equal(part->key, key) ? part : kind_part(kind, key);
}

static void join_fields(Kind *kind, const Kind *a, const Kind *b, Joining how)
{
    kind->parts = list_new();
    FOR_EACH (Part, part, a->parts) {
        const Part *other = part_near(b, part->key, part_index);
        list_add(kind->parts,
                 NEW(Part, part->key, other ? join(part->kind, other->kind, how) : maybe_unset(part->kind)));
    }
    FOR_EACH (Part, part, b->parts)
        if (!part_near(a, part->key, part_index))
            list_add(kind->parts, NEW(Part, part->key, maybe_unset(part->kind)));
}

static bool have_same_keys(const Kind *a, const Kind *b)
{
    FOR_EACH (Part, part, a->parts)
        if (part_index >= list_length(b->parts) ||
            !keys_equal(part->key, ((Part *)list_at(b->parts, part_index))->key))
            return false;
    return !a->parts == !b->parts && list_length(a->parts) == list_length(b->parts);
}

static bool has_no_cells(const Kind *kind)
{
    return kind->parts && !list_length(kind->parts);
}

static void join_parts(Kind *kind, const Kind *a, const Kind *b, Joining how)
{
    bool is_same_thing =
        a->routine == b->routine && g_strcmp0(a->name, b->name) == 0 && a->is_twin == b->is_twin;
    if (++how.depth > DEEPEST_PARTS || !is_same_thing)
        return;
    if (a->parts && have_same_keys(a, b)) {
        kind->parts = list_new();
        FOR_EACH (Part, part, a->parts)
            list_add(kind->parts, NEW(Part, part->key,
                                      join(part->kind, ((Part *)list_at(b->parts, part_index))->kind, how)));
    } else if (kind->class == CLASS_STRUCT && a->parts && b->parts) {
        join_fields(kind, a, b, how);
    } else if (kind->class == CLASS_CELL) {
        const Kind *first = kind_of_any_part(has_no_cells(a) ? b : a);
        kind->element = join(first, kind_of_any_part(has_no_cells(b) ? a : b), how);
        if (has_no_cells(a) || has_no_cells(b))
            kind->element = kind_outside(kind->element, 0);
    }
    if (kind->parts || kind->class != CLASS_HANDLE) {
        kind->routine = a->routine;
        kind->name = a->name;
        kind->is_twin = a->is_twin;
    }
}

static const Kind *join_with_blank(const Kind *container, const Kind *blank, Joining how)
{
    how.depth++;
    Kind *kind = kind_copy(kind_outside(join(container, container, how), 0));
    kind->shape = shape_join(&kind->shape, &blank->shape);
    kind->may_be_empty = true;
    kind->may_be_unset |= blank->may_be_unset;
    kind->is_varied |= blank->is_varied;
    return kind;
}

static const Kind *join(const Kind *a, const Kind *b, Joining how)
{
    if (is_blank(a) && b->class > CLASS_TEXT)
        return join_with_blank(b, a, how);
    if (is_blank(b) && a->class > CLASS_TEXT)
        return join_with_blank(a, b, how);
    Class class = a->class == b->class                   ? a->class
                  : kind_is_array(a) && kind_is_array(b) ? CLASS_ARRAY
                                                         : CLASS_ANY;
    Kind *kind = kind_new(class, joined_shape(&a->shape, &b->shape, how));
    kind->is_varied = a->is_varied || b->is_varied;
    kind->is_real = a->is_real && b->is_real;
    kind->is_full = a->is_full && b->is_full;
    kind->is_whole = a->is_whole && b->is_whole;
    kind->is_distinct = a->is_distinct && b->is_distinct;
    kind->is_ascending = a->is_ascending && b->is_ascending;
    kind->is_tainted = a->is_tainted || b->is_tainted;
    kind->may_be_unset = a->may_be_unset || b->may_be_unset;
    kind->may_be_empty = a->may_be_empty || b->may_be_empty;
    kind->low = joined(a->low, b->low, how);
    kind->high = joined(a->high, b->high, how);
    kind->text = g_strcmp0(a->text, b->text) == 0 ? a->text : NULL;
    kind->home = how.is_hint || a->home == b->home ? a->home : NULL;
    kind->home_depth = a->home_depth;
    kind->guessed = a->guessed ? a->guessed : b->guessed;
    kind->entries = a->entries;
    kind->count = a->count == b->count && a->class == b->class ? a->count : 0;
    for (int i = 0; i < kind->count; i++)
        if (a->entries[i].is_known && !joined(a->entries[i], b->entries[i], how).is_known)
            kind->count = 0;
    /* A varied value is never folded away. */
    if (kind->is_varied && kind_is_constant(kind))
        kind->count = 0;
    if (class > CLASS_TEXT)
        join_parts(kind, a, b, how);
    return kind;
}

const Kind *kind_join(const Kind *a, const Kind *b)
{
    return a == b ? a : join(a, b, (Joining){0});
}

const Kind *kind_widened(const Kind *kind, const Kind *hint)
{
    /* A closure's keys are new on each attempt. */
    return kind_holds(kind, CLASS_HANDLE) ? kind : join(kind, hint, (Joining){.is_hint = true});
}

static bool say_same(Amount a, Amount b)
{
    return a.is_known ? amounts_equal(a, b) || (a.offset != a.offset && b.offset != b.offset) : !b.is_known;
}

bool kinds_equal(const Kind *a, const Kind *b)
{
    if (!a || !b || a == b)
        return a == b;
    bool is_equal = a->class == b->class && a->is_varied == b->is_varied && a->is_real == b->is_real &&
                    a->is_full == b->is_full && a->is_whole == b->is_whole &&
                    a->is_distinct == b->is_distinct && a->is_ascending == b->is_ascending &&
                    a->is_tainted == b->is_tainted && a->may_be_unset == b->may_be_unset &&
                    a->may_be_empty == b->may_be_empty && a->is_twin == b->is_twin && a->count == b->count &&
                    a->home == b->home && a->routine == b->routine && g_strcmp0(a->name, b->name) == 0 &&
                    g_strcmp0(a->text, b->text) == 0 && say_same(a->low, b->low) &&
                    say_same(a->high, b->high) && a->shape.rank == b->shape.rank &&
                    say_same(a->shape.identity, b->shape.identity) && have_same_keys(a, b) &&
                    kinds_equal(a->element, b->element);
    for (int i = 0; is_equal && i < a->shape.rank; i++)
        is_equal = say_same(a->shape.extents[i], b->shape.extents[i]);
    for (int i = 0; is_equal && i < a->count; i++)
        is_equal = say_same(a->entries[i], b->entries[i]);
    FOR_EACH (Part, part, is_equal ? a->parts : NULL)
        is_equal = kinds_equal(part->kind, ((Part *)list_at(b->parts, part_index))->kind);
    return is_equal;
}
