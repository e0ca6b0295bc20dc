/* The derivatives of what builds a value from others: cells, structures, closures and concatenation. */
#include "dynamic/specialise/specialiser.h"

static List *varied_among(const List *values)
{
    List *varied = list_new();
    FOR_EACH (Expr, value, values)
        if (is_varied(value))
            list_add(varied, value);
    return varied;
}

/* The tangent of each value, in a map of the varied ones. */
static List *tangents_of(Specialiser *s, const Mapping *mapping, const List *values)
{
    List *tangents = list_new();
    int next = 0;
    FOR_EACH (Expr, value, values)
        list_add(tangents, is_varied(value) ? list_at(mapping->inputs, next++) : zeros_like(s, value));
    return tangents;
}

/* Two captured variables may be one in the output. */
static bool has_own_key(const Kind *kind, int position)
{
    const Part *part = list_at(kind->parts, position);
    return kind->class == CLASS_CELL || (part->key && kind_part(kind, part->key) == part);
}

static Expr *container_of(const Kind *kind, const List *values)
{
    if (kind->class == CLASS_CELL)
        return expr_node(OP_CELL, values);
    List *arguments = list_new();
    FOR_EACH (Part, part, kind->parts) {
        Expr *value = list_at(values, part_index);
        if (has_own_key(kind, part_index))
            list_add_all(arguments,
                         LIST(part->key,
                              kind_is_array(expr_kind(value)) ? value : expr_node(OP_CELL, list_of(value))));
    }
    return expr_named(OP_APPLY, "struct", arguments);
}

Expr *build_container(Specialiser *s, Expr *value, const Kind *kind, const List *parts)
{
    Step *step = step_new(STEP_MAPPED);
    Expr *target = let(s, value, kind, step);
    if (s->job->mode == MODE_TANGENT) {
        Mapping mapping = map_open(s, step, target, varied_among(parts));
        map_close(s, &mapping,
                  let(s, container_of(kind, tangents_of(s, &mapping, parts)), kind_unknown(false), NULL));
        return target;
    }
    FOR_EACH (Expr, source, parts) {
        if (!is_varied(source) || !has_own_key(kind, source_index))
            continue;
        Mapping mapping = map_open(s, step, target, list_of(source));
        Expr *key = kind->class == CLASS_CELL ? number(source_index + 1)
                                              : ((Part *)list_at(kind->parts, source_index))->key;
        Expr *link = expr_node(kind->class == CLASS_CELL ? OP_CONTENT : OP_MEMBER,
                               LIST(list_at(mapping.inputs, 0), key));
        map_close(s, &mapping, let(s, link, kind_new(CLASS_ANY, expr_kind(source)->shape), NULL));
    }
    return target;
}

static Expr *make_container(Specialiser *s, Class class, Shape shape, const List *keys, const List *values)
{
    List *parts = list_new();
    FOR_EACH (Expr, value, values)
        list_add(parts, NEW(Part, list_at(keys, value_index), kind_at_home(s, value)));
    const Kind *kind = kind_container(class, shape, parts);
    Expr *value = container_of(kind, all_passive(values));
    return kind->is_varied ? build_container(s, value, kind, values) : let(s, value, kind, NULL);
}

static Expr *concatenate(Specialiser *s, const char *name, Expr *dimension, const List *given);

Expr *make_cell(Specialiser *s, const List *values)
{
    int count = list_length(values);
    if (!any_spread(values))
        return make_container(s, CLASS_CELL, shape_fixed(count > 0, count), NULL, values);
    List *rows = list_new();
    FOR_EACH (Expr, value, values)
        list_add(rows, is_spread(value) ? CALL(s, "reshape", value->operands[0], number(1), first_of(s, NULL))
                                        : make_cell(s, list_of(value)));
    return concatenate(s, "horzcat", number(2), rows);
}

/* NULL unless it is one structure with constant names. */
static Expr *make_structure(Specialiser *s, const List *arguments)
{
    List *keys = list_new(), *values = list_new();
    for (int i = 0; i < list_length(arguments); i += 2) {
        const char *name = expr_kind(list_at(arguments, i))->text;
        Expr *value = list_at(arguments, i + 1);
        const Kind *kind = value ? expr_kind(value) : NULL;
        if (!name || !kind || kind->class == CLASS_ANY || kind->may_be_empty ||
            (kind->class == CLASS_CELL && !kind_is_scalar(kind)))
            return NULL;
        FOR_EACH (Expr, key, keys)
            if (g_str_equal(key->name, name))
                return NULL;
        list_add(keys, quoted(name));
        list_add(values,
                 kind->class == CLASS_CELL ? read_link(s, OP_CONTENT, value, LIST(number(1))) : value);
    }
    return make_container(s, CLASS_STRUCT, shape_fixed(1, 1), keys, values);
}

enum { MOST_SUMMED = 16 };

/* The first operands of a concatenation, whose extents are constants. */
typedef struct {
    int count;
    double extent;
} Prefix;

/* The part of the adjoint that an operand gets; NULL if only the run can tell where that is. */
static Expr *piece_of(Specialiser *s, Expr *adjoint, Expr *dimension, const List *operands, int position,
                      Prefix *prefix)
{
    const Shape *shape = &expr_kind(adjoint)->shape;
    Amount along = kind_value(expr_kind(dimension));
    if (!amount_is_constant(along) || !shape->rank || along.offset > shape->rank || along.offset < 1)
        return NULL;
    for (; prefix->count < position; prefix->count++) {
        const Shape *passed = &expr_kind(list_at(operands, prefix->count))->shape;
        Amount extent = shape_along(passed, (int)along.offset - 1);
        if (!shape_has_elements(passed) || !amount_is_constant(extent))
            break;
        prefix->extent += extent.offset;
    }
    /* Each piece adds up the extents before it. */
    if (position - prefix->count > MOST_SUMMED)
        return NULL;
    for (int i = prefix->count; i <= position; i++) {
        const Shape *own = &expr_kind(list_at(operands, i))->shape;
        if (!shape_has_elements(own) && (i == position || !shape_is(own, 0, 0)))
            return NULL;
    }
    Expr *last = number(prefix->extent), *first = NULL;
    for (int i = prefix->count; i <= position; i++) {
        first = i == position ? COMPUTE(s, "plus", last, number(1)) : NULL;
        last = COMPUTE(s, "plus", last, COMPUTE(s, "size", list_at(operands, i), dimension));
    }
    Expr *range =
        kind_is_scalar(expr_kind(list_at(operands, position))) ? first : COMPUTE(s, "colon", first, last);
    range = amount_is(shape_count(&expr_kind(range)->shape, 0), 1) ? first : range;
    List *subscripts = list_new();
    for (int i = 1; i <= shape->rank; i++)
        list_add(subscripts, i == along.offset ? range : expr_node(OP_WHOLE, NULL));
    bool is_vector =
        shape_is_not_scalar(shape) && (along.offset == 1 ? shape_is_column(shape) : shape_is_row(shape));
    return let(s, expr_link(OP_INDEX, adjoint, is_vector ? list_of(range) : subscripts),
               kind_new(expr_kind(adjoint)->class, expr_kind(list_at(operands, position))->shape), NULL);
}

static Expr *sizes_of(Specialiser *s, const List *operands)
{
    List *sizes = list_new();
    FOR_EACH (Expr, operand, operands)
        list_add(sizes, COMPUTE(s, "size", operand));
    return make_cell(s, sizes);
}

static void transpose_concatenation(Specialiser *s, Step *step, const Expr *target, Expr *dimension,
                                    const List *operands, Expr *sizes)
{
    Prefix prefix = {0};
    FOR_EACH (Expr, operand, operands) {
        if (!is_varied(operand))
            continue;
        Mapping mapping = map_open(s, step, target, list_of(operand));
        Expr *adjoint = list_at(mapping.inputs, 0);
        Expr *piece = piece_of(s, adjoint, dimension, operands, operand_index, &prefix);
        if (!piece)
            piece = COMPUTE(s, "adjoin_piece", adjoint, dimension, sizes, number(operand_index + 1));
        /* The adjoint of a full array must not be an adjoin_outer. */
        if (kind_is_array(expr_kind(target)) && !expr_kind(target)->is_full && expr_kind(operand)->is_full)
            piece = COMPUTE(s, "full", piece);
        map_close(s, &mapping, piece);
    }
}

static Expr *concatenate(Specialiser *s, const char *name, Expr *dimension, const List *given)
{
    bool has_cell = false;
    FOR_EACH (Expr, operand, given)
        has_cell |= expr_kind(operand)->class == CLASS_CELL && !expr_kind(operand)->may_be_empty;
    List *operands = list_new();
    FOR_EACH (Expr, operand, given) {
        const Kind *kind = expr_kind(operand);
        bool is_bare = has_cell && kind->class != CLASS_CELL && kind->class != CLASS_ANY;
        if (is_bare && shape_has_elements(&kind->shape))
            operand = make_cell(s, list_of(operand));
        else if (has_cell && kind->class != CLASS_CELL && !shape_is(&kind->shape, 0, 0) && is_varied(operand))
            operand = CALL(s, "adjoin_as_cells", operand);
        list_add(operands, operand);
    }
    if (list_length(operands) == 1)
        return list_at(operands, 0);
    List *leading = g_str_equal(name, "cat") ? list_of(passive(dimension)) : list_new();
    List *arguments = list_copy(leading);
    list_add_all(arguments, all_passive(operands));
    Amount along = kind_value(expr_kind(dimension));
    const Kind *kind = kind_concatenated(
        amount_is_constant(along) && along.offset <= MOST_ENTRIES ? (int)along.offset - 1 : -1, operands);
    if (!kind->is_varied)
        return let(s, expr_named(OP_APPLY, name, arguments), kind, NULL);
    Expr *sizes = s->job->mode == MODE_REVERSE ? sizes_of(s, operands) : NULL;
    Step *step = step_new(STEP_MAPPED);
    Expr *target = let(s, expr_named(OP_APPLY, name, arguments), kind, step);
    if (s->job->mode == MODE_REVERSE) {
        transpose_concatenation(s, step, target, passive(dimension), operands, sizes);
        return target;
    }
    Mapping mapping = map_open(s, step, target, varied_among(operands));
    list_add_all(leading, tangents_of(s, &mapping, operands));
    map_close(s, &mapping,
              let(s, expr_named(OP_APPLY, name, leading), kind_new(CLASS_ANY, kind->shape), NULL));
    return target;
}

Expr *call_constructor(Specialiser *s, const char *name, const List *arguments)
{
    if (g_str_equal(name, "struct"))
        return any_spread(arguments) ? NULL : make_structure(s, arguments);
    bool is_general = g_str_equal(name, "cat") && list_length(arguments) && !is_spread(list_at(arguments, 0));
    if ((!is_general && !g_str_equal(name, "horzcat") && !g_str_equal(name, "vertcat")) ||
        !any_varied(list_rest(arguments, is_general)))
        return NULL;
    Expr *dimension = is_general ? list_at(arguments, 0) : number(*name == 'h' ? 2 : 1);
    const List *operands = list_rest(arguments, is_general);
    if (any_spread(operands))
        return CALL(s, "adjoin_concatenated", dimension, make_cell(s, operands));
    return concatenate(s, name, dimension, operands);
}
