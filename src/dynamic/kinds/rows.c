/* The kinds of ranges and concatenations, whose elements are known one by one if they are few. */
#include "dynamic/kinds/builtins.h"

Kind *kind_row(Class class, const Amount *entries, int count)
{
    Kind *kind = kind_plain(class, shape_fixed(1, count));
    kind->entries = arena_copy(entries, sizeof(Amount) * (size_t)count);
    kind->count = count;
    kind->is_whole = kind->is_distinct = kind->is_ascending = true;
    kind->high = entries[0];
    for (int i = 0; i < count; i++) {
        kind->is_whole &= amount_is_whole(entries[i]);
        kind->high = amount_at_most(kind->high, entries[i])   ? entries[i]
                     : amount_at_most(entries[i], kind->high) ? kind->high
                                                              : (Amount){0};
        for (int j = 0; j < i; j++) {
            Amount gap = amount_minus(entries[i], entries[j]);
            kind->is_distinct &= amount_is_constant(gap) && gap.offset != 0;
            kind->is_ascending &= gap.offset > 0;
        }
    }
    return kind;
}

const Kind *kind_range(const List *arguments)
{
    const Kind *first = expr_kind(list_at(arguments, 0)), *last = expr_kind(list_last(arguments));
    const Kind *step =
        list_length(arguments) == 3 ? expr_kind(list_at(arguments, 1)) : kind_number(amount_of(1));
    Amount from = kind_value(first), by = kind_value(step), to = kind_value(last), count = {0};
    Amount span = amount_minus(to, from);
    if (amount_is(by, 1) || amount_is(by, -1))
        count = amount_plus(amount_times(span, by), amount_of(1));
    else if (amount_is_constant(span) && amount_is_constant(by) && amount_is_whole(span) &&
             amount_is_whole(by) && by.offset != 0)
        count = amount_of(span.offset / by.offset + 1);
    /* The interpreters let the last element pass the bound by a rounding error. */
    count = amount_is_constant(count) && !amount_is_whole(span) ? (Amount){0} : amount_count(count);
    bool is_other = false;
    FOR_EACH (Expr, bound, arguments)
        is_other |= expr_kind(bound)->class == CLASS_INTEGER || expr_kind(bound)->class == CLASS_TEXT;
    if (!is_other && amount_is_constant(count) && count.offset >= 1 && count.offset <= MOST_ENTRIES &&
        amount_is_whole(from)) {
        Amount entries[MOST_ENTRIES];
        for (int i = 0; i < count.offset; i++)
            entries[i] = amount_plus(from, amount_of(i * by.offset));
        return kind_row(CLASS_FLOAT, entries, (int)count.offset);
    }
    Kind *kind = kind_plain(is_other ? CLASS_ARRAY : CLASS_FLOAT, shape_matrix(amount_of(1), count));
    kind->is_whole = first->is_whole && step->is_whole;
    kind->is_distinct = true;
    kind->is_ascending = amount_at_most(amount_of(0), by);
    if (amount_is_constant(by)) {
        kind->low = by.offset > 0 ? from : to;
        kind->high = by.offset > 0 ? to : from;
    }
    return kind;
}

static Shape concatenated_shape(int dimension, const List *kinds)
{
    if (list_length(kinds) == 1)
        return ((Kind *)list_at(kinds, 0))->shape;
    /* An empty operand is passed over, whatever its extents. */
    Shape shape = {0};
    Amount total = amount_of(0);
    int rank = 2;
    FOR_EACH (Kind, kind, kinds) {
        if (shape_is(&kind->shape, 0, 0))
            continue;
        bool is_sure = shape_has_elements(&kind->shape);
        shape = is_sure && !shape.rank ? kind->shape : shape;
        total = amount_plus(total, is_sure ? shape_along(&kind->shape, dimension) : (Amount){0});
        rank = rank && kind->shape.rank ? MAX(rank, kind->shape.rank) : 0;
    }
    if (dimension < 0 || amount_is(total, 0))
        return (Shape){0};
    return shape.rank ? shape_with_extent(shape, dimension, total)
                      : shape_with_extent((Shape){rank}, dimension, total);
}

static const Kind *concatenated_cells(int dimension, const List *operands)
{
    List *kinds = list_new(), *parts = list_new();
    const Kind *element = NULL;
    FOR_EACH (Kind, operand, operands) {
        const Kind *cells = operand->class == CLASS_CELL ? operand : kind_new(CLASS_CELL, (Shape){0});
        if (operand->class != CLASS_CELL)
            ((Kind *)cells)->is_varied = operand->is_varied;
        list_add(kinds, cells);
        element = element ? kind_join(element, kind_of_any_part(cells)) : kind_of_any_part(cells);
        bool is_in_order =
            cells->parts && !cells->may_be_empty && (dimension == 1 || shape_is_column(&cells->shape));
        parts = is_in_order ? parts : NULL;
        FOR_EACH (Part, part, parts ? cells->parts : NULL)
            list_add(parts, part);
    }
    Kind *kind = kind_container(CLASS_CELL, concatenated_shape(dimension, kinds), parts);
    if (!parts) {
        kind->element = element;
        kind->is_varied = element && element->is_varied;
    }
    return kind;
}

const Kind *kind_concatenated(int dimension, const List *arguments)
{
    List *kinds = list_new();
    bool has_cell = false, has_elements = false;
    FOR_EACH (Expr, argument, arguments)
        has_elements |= shape_has_elements(&expr_kind(argument)->shape);
    FOR_EACH (Expr, argument, arguments) {
        const Kind *kind = expr_kind(argument);
        has_cell |= kind->class == CLASS_CELL && !kind->may_be_empty;
        bool is_passed_over =
            has_elements ? amount_is(shape_count(&kind->shape, 0), 0) : shape_is(&kind->shape, 0, 0);
        if (!is_passed_over || kind->class != CLASS_FLOAT)
            list_add(kinds, kind);
    }
    if (!list_length(kinds))
        return dimension == 0 || dimension == 1 ? kind_empty() : kind_plain(CLASS_FLOAT, (Shape){0});
    if (has_cell)
        return concatenated_cells(dimension, kinds);
    const Kind *joined = list_at(kinds, 0);
    Amount entries[MOST_ENTRIES];
    int count = 0;
    /* Even a [] that is passed over makes numbers of a mask. */
    bool has_float = list_length(kinds) < list_length(arguments), has_other = false;
    GString *text = dimension == 1 ? text_new() : NULL;
    FOR_EACH (Kind, kind, kinds) {
        joined = kind_join(joined, kind);
        has_float |= kind->class == CLASS_FLOAT;
        has_other |= kind->class != CLASS_FLOAT && kind->class != CLASS_LOGICAL;
        text = text && kind->text ? g_string_append(text, kind->text) : NULL;
        count = count >= 0 && kind->count && count + kind->count <= MOST_ENTRIES &&
                        (dimension == 1 || kind->count == 1)
                    ? count
                    : -1;
        for (int i = 0; count >= 0 && i < kind->count; i++)
            entries[count++] = kind->entries[i];
    }
    if (text)
        return kind_text(text->str);
    /* Past the second dimension, each [] adds a page to an empty result. */
    bool has_blank_pages = dimension > 1 && !has_elements && list_length(kinds) < list_length(arguments);
    Kind *kind = kind_reshaped(joined, joined->class == CLASS_ANY || has_blank_pages
                                           ? (Shape){0}
                                           : concatenated_shape(dimension, kinds));
    kind->class = has_float && !has_other ? CLASS_FLOAT : kind->class;
    kind->low = kind->high = (Amount){0};
    if (count > 0 && !kind->is_varied) {
        const Kind *row = kind_row(kind->class, entries, count);
        kind->is_distinct = row->is_distinct;
        kind->high = row->high;
        kind->entries = row->entries;
        kind->count = shape_is_row(&kind->shape) ? count : 0;
    }
    return kind;
}
