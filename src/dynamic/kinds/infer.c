/* The kinds of a built-in's results: what its row of the table says, and the exceptions to that. */
#include "dynamic/kinds/builtins.h"

#include "base/words.h"
#include "dynamic/kinds/links.h"

/* Whether the result may be a mask or text, because an argument is. */
static bool may_keep_class(const char *name, const List *arguments)
{
    int values = g_str_equal(name, "sparse") && list_length(arguments) > 2 ? 2 : 0;
    if (list_length(arguments) && is_one_of(name, "diag sparse full"))
        return expr_kind(list_at(arguments, values))->class != CLASS_FLOAT;
    FOR_EACH (Expr, argument, arguments)
        if (kind_is_array(expr_kind(argument)) && expr_kind(argument)->class != CLASS_FLOAT)
            return is_one_of(
                name, "median cummax cummin trace toeplitz hankel meshgrid ndgrid bitand bitor bitxor");
    return false;
}

/* Arithmetic on an integer gives one, and on an object anything. Octave's `exp` and its like give floats. */
static Class arithmetic_class(const char *name, const List *arguments, const Builtin *builtin)
{
    Class class = may_keep_class(name, arguments) ? CLASS_ARRAY : CLASS_FLOAT;
    bool is_arithmetic = ((builtin->traits & KEEPS_WHOLE) &&
                          (builtin->shape == shape_of_elementwise || builtin->shape == shape_of_product)) ||
                         is_one_of(name, "rdivide ldivide power mpower");
    FOR_EACH (Expr, argument, arguments) {
        const Kind *kind = expr_kind(argument);
        if (kind->class == CLASS_OBJECT)
            return CLASS_ANY;
        if (builtin->shape == shape_of_filled && kind->class == CLASS_TEXT &&
            g_strcmp0(kind->text, "double") != 0)
            class = kind->text && strstr(kind->text, "int") ? CLASS_INTEGER : CLASS_ARRAY;
        else if (kind->class == CLASS_INTEGER && !(builtin->traits & IS_QUERY) &&
                 builtin->shape != shape_of_filled)
            class = is_arithmetic ? CLASS_INTEGER : CLASS_ARRAY;
    }
    return class;
}

static Kind *tabulated_kind(const char *name, const Builtin *builtin, const List *arguments, Shape shape)
{
    unsigned traits = builtin->traits;
    if ((traits & KEEPS_CLASS) && list_length(arguments)) {
        const Kind *first = expr_kind(list_at(arguments, 0));
        Kind *kind = kind_reshaped(kind_passive(first), first->class == CLASS_OBJECT ? (Shape){0} : shape);
        kind->is_zero = false;
        kind->low = kind->high = (Amount){0};
        return kind;
    }
    Kind *kind = kind_plain(
        builtin->class == CLASS_FLOAT ? arithmetic_class(name, arguments, builtin) : builtin->class, shape);
    bool are_real = true, are_whole = true, is_like = false;
    FOR_EACH (Expr, argument, arguments) {
        const Kind *given = expr_kind(argument);
        are_real &= given->is_real;
        are_whole &= given->is_whole;
        is_like |= g_strcmp0(given->text, "like") == 0;
        kind->is_full &=
            given->is_full || (traits & IS_QUERY) || (builtin->shape == shape_of_filled && !is_like);
    }
    kind->is_full &= !(traits & MAY_BE_SPARSE) && kind_is_array(kind);
    kind->is_real = !is_like && (kind->class == CLASS_LOGICAL || (traits & GIVES_REAL) ||
                                 (are_real && (traits & KEEPS_REAL)));
    kind->is_whole |= (traits & GIVES_WHOLE) || (are_whole && (traits & KEEPS_WHOLE));
    if (builtin->class == CLASS_CELL)
        kind->element = kind_empty();
    if (kind->class == CLASS_ANY)
        kind->shape = (Shape){0};
    return kind;
}

/* The classes of the containers that built-ins make, and the cells of `num2cell`. */
static void refine_container(Kind *kind, const char *name, const List *arguments, const Kind *first)
{
    bool is_written = g_str_equal(name, "adjoin_written") && !first->may_be_empty;
    if (is_one_of(name, "num2cell mat2cell struct2cell adjoin_pieces adjoin_blocks") ||
        (is_written && first->class == CLASS_CELL))
        *kind = *kind_new(CLASS_CELL, (Shape){0});
    else if (is_one_of(name, "struct cell2struct"))
        *kind = *kind_new(CLASS_STRUCT, (Shape){0});
    else if (is_one_of(name, "rmfield orderfields adjoin_distributed") && first->class == CLASS_STRUCT &&
             !first->is_twin && !first->may_be_empty)
        *kind = *kind_new(CLASS_STRUCT, first->shape);
    FOR_EACH_OF (Expr, value, g_str_equal(name, "struct") ? arguments : NULL)
        if (expr_kind(value)->class == CLASS_CELL && !expr_kind(value)->may_be_empty &&
            shape_is_not_scalar(&expr_kind(value)->shape))
            kind->shape = expr_kind(value)->shape;
    if (g_str_equal(name, "num2cell") && list_length(arguments) == 1 && kind_is_array(first)) {
        kind->shape = first->shape;
        kind->element = kind_reshaped(kind_passive(first), shape_fixed(1, 1));
    }
}

/* What the table can't say. */
static void refine(Kind *kind, const char *name, const List *arguments)
{
    const Kind *first = list_length(arguments) ? expr_kind(list_at(arguments, 0)) : kind_unknown(false);
    const Kind *last = list_length(arguments) ? expr_kind(list_last(arguments)) : first;
    refine_container(kind, name, arguments, first);
    if (g_str_equal(name, "power") || g_str_equal(name, "mpower"))
        kind->is_real = first->is_real && last->is_whole && last->is_real;
    if (g_str_equal(name, "double") || g_str_equal(name, "single"))
        kind->class = CLASS_FLOAT;
    kind->is_full |= g_str_equal(name, "full");
    if (builtin_has(name, KEEPS_WHOLE) && find_builtin(name)->shape == shape_of_extreme)
        kind->class =
            first->class == CLASS_FLOAT || first->class == CLASS_INTEGER || first->class == CLASS_ANY
                ? kind->class
                : CLASS_ARRAY;
    kind->is_whole |= g_str_equal(name, "find");
    kind->is_real |= g_str_equal(name, "find");
    kind->is_distinct = g_str_equal(name, "find") || (first->is_distinct && builtin_has(name, KEEPS_CLASS) &&
                                                      find_builtin(name)->shape == shape_of_transposed);
    bool is_shift = (g_str_equal(name, "plus") || g_str_equal(name, "minus")) && first->is_whole &&
                    last->is_whole && kind->class == CLASS_FLOAT;
    if (is_shift && kind_is_scalar(last)) {
        Amount shift = *name == 'p' ? kind_value(last) : amount_minus(amount_of(0), kind_value(last));
        kind->is_distinct = first->is_distinct;
        kind->high = amount_plus(first->high, shift);
    } else if (is_shift && kind_is_scalar(first)) {
        kind->is_distinct = last->is_distinct;
        kind->high = *name == 'p' ? amount_plus(last->high, kind_value(first)) : (Amount){0};
    }
}

static List *several_sizes(const List *arguments, int results)
{
    List *kinds = list_new();
    const Shape *shape = &expr_kind(list_at(arguments, 0))->shape;
    for (int i = 0; i < results; i++) {
        Kind *kind = kind_number(list_length(arguments) > 1 ? (Amount){0}
                                 : i + 1 < results          ? shape_along(shape, i)
                                                            : shape_count(shape, i));
        kind->is_whole = true;
        list_add(kinds, kind);
    }
    return kinds;
}

/* The table says what these give otherwise. */
static bool may_give_structure(const char *name, const List *arguments, int result)
{
    if (!g_str_equal(name, "interp1"))
        return g_str_equal(name, "polyfit") && result == 1;
    bool has_option_pp = any_spread(arguments);
    FOR_EACH (Expr, argument, arguments) {
        const Kind *kind = expr_kind(argument);
        bool may_be_text = kind->class != CLASS_FLOAT && argument_index > 1;
        has_option_pp |= may_be_text && (!kind->text || g_ascii_strcasecmp(kind->text, "pp") == 0);
    }
    return has_option_pp;
}

List *infer_call(const char *name, const List *arguments, int results)
{
    const Builtin *builtin = find_builtin(name);
    bool is_counted = builtin && !any_spread(arguments);
    const Kind *folded = is_counted && results <= 1 ? fold_call(name, arguments) : NULL;
    if (folded)
        return list_of((Kind *)folded);
    if (is_counted && g_str_equal(name, "size") && results > 1 && list_length(arguments))
        return several_sizes(arguments, results);
    /* The second result of these is a position. */
    bool has_position =
        builtin && results == 2 && (builtin->shape == shape_of_extreme || g_str_equal(name, "sort"));
    Shape shape = is_counted && builtin->shape && (results <= 1 || has_position) ? builtin->shape(arguments)
                                                                                 : (Shape){0};
    List *kinds = list_new();
    for (int i = 0; i < MAX(results, 1); i++) {
        Kind *kind = builtin && (is_counted || !(builtin->traits & KEEPS_CLASS)) &&
                             !may_give_structure(name, arguments, i)
                         ? tabulated_kind(name, builtin, arguments, shape)
                         : kind_unknown(false);
        if (has_position && i) {
            kind = kind_plain(CLASS_FLOAT, shape);
            kind->is_whole = true;
        } else if (is_counted && results <= 1) {
            refine(kind, name, arguments);
        }
        kind->is_whole &= !i || has_position;
        list_add(kinds, kind);
    }
    return kinds;
}
