/* Works out the calls whose results follow from what is known of their arguments: sizes, tests of class, and
 * arithmetic on small rows such as sizes and subscripts. */
#include "dynamic/kinds/builtins.h"

#include "base/words.h"

#include <math.h>
#include <string.h>

typedef enum { NO, YES, UNSURE } Answer;

static const Kind *kind_answer(Answer answer)
{
    Amount value = amount_of(answer);
    return answer == UNSURE ? NULL : kind_row(CLASS_LOGICAL, &value, 1);
}

static Answer answer(bool is_yes, bool is_no)
{
    return is_yes ? YES : is_no ? NO : UNSURE;
}

static Answer test_shape(const char *name, const Shape *shape)
{
    Amount rows = shape_along(shape, 0), columns = shape_along(shape, 1);
    bool is_deep = shape->rank > 2 && amount_is_not_one(shape->extents[shape->rank - 1]);
    if (g_str_equal(name, "isempty"))
        return answer(amount_is(shape_count(shape, 0), 0), shape_has_elements(shape));
    if (g_str_equal(name, "isscalar"))
        return answer(shape_is_scalar(shape), shape_is_not_scalar(shape));
    if (g_str_equal(name, "isrow"))
        return answer(shape_is_row(shape), is_deep || amount_is_not_one(rows));
    if (g_str_equal(name, "iscolumn"))
        return answer(shape_is_column(shape), is_deep || amount_is_not_one(columns));
    if (g_str_equal(name, "isvector"))
        return answer(shape_is_row(shape) || shape_is_column(shape),
                      is_deep || (amount_is_not_one(rows) && amount_is_not_one(columns)));
    if (g_str_equal(name, "ismatrix"))
        return answer(shape->rank == 2, is_deep);
    return g_str_equal(name, "issquare")
               ? answer(shape->rank == 2 && amounts_equal(rows, columns), shape_is_constant(shape))
               : UNSURE;
}

static Answer test_class(const char *name, const Kind *kind)
{
    static const struct {
        const char *names;
        Class first, last;
    } tests[] = {{"isnumeric numeric", CLASS_FLOAT, CLASS_INTEGER},
                 {"isfloat float", CLASS_FLOAT, CLASS_FLOAT},
                 {"isinteger integer", CLASS_INTEGER, CLASS_INTEGER},
                 {"islogical isbool logical", CLASS_LOGICAL, CLASS_LOGICAL},
                 {"ischar char", CLASS_TEXT, CLASS_TEXT},
                 {"iscell cell", CLASS_CELL, CLASS_CELL},
                 {"isstruct struct", CLASS_STRUCT, CLASS_STRUCT},
                 {"is_function_handle function_handle", CLASS_HANDLE, CLASS_HANDLE},
                 {"isobject", CLASS_OBJECT, CLASS_OBJECT},
                 {"adjoin_is_callable", CLASS_HANDLE, CLASS_OBJECT}};
    Class class = kind->is_twin ? CLASS_OBJECT : kind->class;
    if (class == CLASS_OBJECT && g_strcmp0(kind->name, name) == 0)
        return YES;
    if (class == CLASS_ANY || kind->may_be_empty)
        return UNSURE;
    if (g_str_equal(name, "isreal") || g_str_equal(name, "iscomplex") || g_str_equal(name, "issparse"))
        return !kind_is_array(kind) || !(name[2] == 's' ? kind->is_full : kind->is_real) ? UNSURE
                                                                                         : name[2] == 'r';
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
        if (is_one_of(name, tests[i].names) && (class != CLASS_ARRAY || tests[i].first > CLASS_TEXT))
            return class >= tests[i].first && class <= tests[i].last;
    return UNSURE;
}

static Answer compare_texts(const char *name, const Kind *a, const Kind *b)
{
    if (a->text && b->text)
        return (g_str_equal(name, "strcmpi") ? g_ascii_strcasecmp : strcmp)(a->text, b->text) == 0;
    bool is_number = a->class == CLASS_FLOAT || b->class == CLASS_FLOAT;
    return is_number && kind_is_array(a) && kind_is_array(b) && *name == 's' ? NO : UNSURE;
}

static Answer compare_rows(const Kind *a, const Kind *b)
{
    if (!a->count || !b->count)
        return UNSURE;
    bool are_equal = a->count == b->count;
    for (int i = 0; are_equal && i < a->count; i++)
        are_equal = amounts_equal(a->entries[i], b->entries[i]) && amount_is_whole(a->entries[i]);
    return answer(are_equal, kind_is_constant(a) && kind_is_constant(b) && a->is_whole && b->is_whole);
}

static Answer test_match(const Kind *value, const Kind *choice)
{
    if (choice->class != CLASS_CELL || !choice->parts)
        return value->text || choice->text ? compare_texts("strcmp", value, choice)
                                           : compare_rows(value, choice);
    Answer found = NO;
    FOR_EACH (Part, part, choice->parts) {
        Answer one = test_match(value, part->kind);
        found = found == YES || one == NO ? found : one;
    }
    return found;
}

static Answer test_pair(const char *name, const Kind *a, const Kind *b)
{
    if (g_str_equal(name, "isa") && b->text)
        return test_class(b->text, a);
    if (g_str_equal(name, "isfield") && b->text && !a->may_be_empty) {
        const Part *part = kind_part(a, expr_text(b->text));
        bool is_known = a->class == CLASS_STRUCT && a->parts;
        return answer(is_known && part && !part->kind->may_be_unset, kind_is_array(a) || (is_known && !part));
    }
    if (g_str_equal(name, "size_equal"))
        return answer(shapes_equal(&a->shape, &b->shape),
                      shape_is_constant(&a->shape) && shape_is_constant(&b->shape));
    if (g_str_equal(name, "adjoin_matches"))
        return test_match(a, b);
    if (is_one_of(name, "strcmp strcmpi isequal"))
        return *name == 'i' && a->count ? compare_rows(a, b) : compare_texts(name, a, b);
    return UNSURE;
}

static const Kind *count_of(Amount count)
{
    Kind *kind = kind_number(count);
    kind->is_whole = true;
    return kind;
}

static const Kind *fold_size(const char *name, const Shape *shape, const List *arguments)
{
    bool has_rank = shape->rank == 2 || (shape->rank && amount_is_not_one(shape->extents[shape->rank - 1]));
    if (list_length(arguments) == 2 && g_str_equal(name, "size")) {
        const Kind *dimension = expr_kind(list_last(arguments));
        double number = kind_is_constant(dimension) ? dimension->entries[0].offset : 0;
        return !kind_is_scalar(dimension)
                   ? NULL
                   : count_of(number >= 1 && number <= MOST_PARTS ? shape_along(shape, (int)number - 1)
                                                                  : (Amount){0});
    }
    if (list_length(arguments) != 1)
        return NULL;
    if (g_str_equal(name, "size") && has_rank) {
        Kind *sizes = kind_row(CLASS_FLOAT, shape->extents, shape->rank);
        sizes->is_whole = true;
        return sizes;
    }
    if (g_str_equal(name, "numel") ||
        (g_str_equal(name, "length") && (shape_is_row(shape) || shape_is_column(shape))))
        return count_of(shape_count(shape, 0));
    if (g_str_equal(name, "length") && shape_is_constant(shape)) {
        double longest = 0;
        for (int i = 0; i < shape->rank; i++)
            longest = fmax(longest, shape->extents[i].offset);
        return count_of(amount_of(shape_has_elements(shape) ? longest : 0));
    }
    if (g_str_equal(name, "rows") || g_str_equal(name, "columns"))
        return count_of(shape_along(shape, *name == 'c'));
    if (g_str_equal(name, "adjoin_leading") && shape_leading(shape) >= 0)
        return count_of(amount_of(shape_leading(shape) + 1));
    return g_str_equal(name, "ndims") && has_rank ? count_of(amount_of(shape->rank)) : NULL;
}

static Amount compared(const char *name, Amount a, Amount b)
{
    bool are_constant = amount_is_constant(a) && amount_is_constant(b);
    if (!are_constant && (!amount_is_whole(a) || !amount_is_whole(b)))
        return (Amount){0};
    bool is_less = are_constant ? a.offset < b.offset : amount_at_most(amount_plus(a, amount_of(1)), b);
    bool is_more = are_constant ? a.offset > b.offset : amount_at_most(amount_plus(b, amount_of(1)), a);
    if (!is_less && !is_more && !amounts_equal(a, b))
        return (Amount){0};
    return amount_of(is_one_of(name, is_less ? "lt le ne" : is_more ? "gt ge ne" : "eq le ge"));
}

static Amount combined(const char *name, Amount a, Amount b)
{
    if (g_str_equal(name, "plus"))
        return amount_plus(a, b);
    if (g_str_equal(name, "minus"))
        return amount_minus(a, b);
    if (is_one_of(name, "times mtimes"))
        return amount_times(a, b);
    if (is_one_of(name, "eq ne lt le gt ge"))
        return compared(name, a, b);
    if (!amount_is_constant(a) || !amount_is_constant(b))
        return (Amount){0};
    double x = a.offset, y = b.offset;
    bool are_whole = amount_is_whole(a) && amount_is_whole(b);
    return is_one_of(name, "rdivide mrdivide")                          ? amount_of(x / y)
           : is_one_of(name, "power mpower") && are_whole && y >= 0     ? amount_of(pow(x, y))
           : is_one_of(name, "mod rem") && are_whole && x >= 0 && y > 0 ? amount_of(fmod(x, y))
           : is_one_of(name, "max min") && are_whole ? amount_of(name[1] == 'a' ? fmax(x, y) : fmin(x, y))
           : is_one_of(name, "and or") && are_whole
               ? amount_of(*name == 'a' ? x != 0 && y != 0 : x != 0 || y != 0)
               : (Amount){0};
}

static Amount transformed(const char *name, Amount a)
{
    if (is_one_of(name, "uminus uplus double full real conj"))
        return g_str_equal(name, "uminus") ? amount_times(a, amount_of(-1)) : a;
    static const struct {
        const char *name;
        double (*function)(double);
    } functions[] = {{"floor", floor}, {"ceil", ceil}, {"fix", trunc},
                     {"round", round}, {"abs", fabs},  {"sqrt", sqrt}};
    for (size_t i = 0; amount_is_constant(a) && i < G_N_ELEMENTS(functions); i++)
        if (g_str_equal(name, functions[i].name) && !isnan(functions[i].function(a.offset)))
            return amount_of(functions[i].function(a.offset));
    return g_str_equal(name, "not") ? compared("eq", a, amount_of(0)) : (Amount){0};
}

static const Kind *fold_entries(const char *name, const Kind *a, const Kind *b)
{
    int count = b ? MAX(a->count, b->count) : a->count;
    if (!a->count || (b && (!b->count || (a->count != b->count && MIN(a->count, b->count) > 1))))
        return NULL;
    if (b && count > 1 && is_one_of(name, "mtimes mrdivide mpower") &&
        (b->count > 1 ? name[1] != 't' || a->count > 1 : name[1] == 'p'))
        return NULL;
    Amount entries[MOST_ENTRIES];
    for (int i = 0; i < count; i++) {
        entries[i] = b ? combined(name, a->entries[i % a->count], b->entries[i % b->count])
                       : transformed(name, a->entries[i]);
        /* x - x is not 0 for every x. */
        bool is_exact =
            (kind_is_constant(a) && (!b || kind_is_constant(b))) || (a->is_whole && (!b || b->is_whole));
        if (!entries[i].is_known || (amount_is_constant(entries[i]) && !is_exact))
            return NULL;
    }
    Class class = find_builtin(name)->class;
    if (a->class == CLASS_LOGICAL && is_one_of(name, "full real conj max min"))
        return NULL;
    Kind *kind = kind_row(class, entries, count);
    kind->is_real = class == CLASS_LOGICAL || (a->is_real && (!b || b->is_real));
    kind->is_full = a->is_full && (!b || b->is_full);
    return kind;
}

static const Kind *fold_reduction(const char *name, const Kind *row)
{
    static const char *const steps[][2] = {{"sum", "plus"}, {"prod", "times"}, {"any", "or"},
                                           {"all", "and"},  {"max", "max"},    {"min", "min"}};
    for (size_t i = 0; row->count > 1 && row->is_whole && i < G_N_ELEMENTS(steps); i++) {
        Amount total = g_str_equal(name, steps[i][0]) ? row->entries[0] : (Amount){0};
        for (int j = 1; total.is_known && j < row->count; j++)
            total = combined(steps[i][1], total, row->entries[j]);
        if (total.is_known)
            return kind_row(find_builtin(name)->class, &total, 1);
    }
    return NULL;
}

static const Kind *fold_constant(const char *name)
{
    if (is_one_of(name, "true false"))
        return kind_answer(*name == 't');
    return g_str_equal(name, "pi")      ? kind_number(amount_of(G_PI))
           : g_str_equal(name, "eps")   ? kind_number(amount_of(ldexp(1, -52)))
           : is_one_of(name, "inf Inf") ? kind_number(amount_of(INFINITY))
                                        : NULL;
}

const Kind *fold_call(const char *name, const List *arguments)
{
    int count = list_length(arguments);
    if (is_one_of(name, "horzcat vertcat"))
        return kind_passive(kind_concatenated(*name == 'h', arguments));
    if (!count)
        return fold_constant(name);
    const Kind *a = expr_kind(list_at(arguments, 0)),
               *b = count == 2 ? expr_kind(list_last(arguments)) : NULL;
    if (g_str_equal(name, "cat"))
        return kind_passive(kind_concatenated(
            kind_is_constant(a) && a->entries[0].offset <= MOST_ENTRIES ? (int)a->entries[0].offset - 1 : -1,
            list_rest(arguments, 1)));
    if (g_str_equal(name, "colon") && count >= 2 && count <= 3)
        return kind_range(arguments);
    if (count > 2)
        return NULL;
    if (b && is_one_of(name, "zeros ones") && amount_is(kind_value(a), 1) && kind_is_constant(b) &&
        b->count == 1 && b->is_whole && b->entries[0].offset >= 1 && b->entries[0].offset <= HIGHEST_RANK) {
        Amount entry = amount_of(*name == 'o');
        return kind_row(CLASS_FLOAT, (Amount[HIGHEST_RANK]){entry, entry, entry, entry},
                        (int)b->entries[0].offset);
    }
    if (!b && a->text && is_one_of(name, "lower upper") && g_str_is_ascii(a->text))
        return kind_text(arena_adopt((*name == 'l' ? g_ascii_strdown : g_ascii_strup)(a->text, -1), g_free));
    if (!b && g_str_equal(name, "class") && a->name && a->class != CLASS_HANDLE)
        return kind_text(a->name);
    if (!b && g_str_equal(name, "func2str") && a->name && a->class == CLASS_HANDLE)
        return kind_text(a->name);
    Answer tested = b ? test_pair(name, a, b) : builtin_has(name, IS_QUERY) ? test_class(name, a) : UNSURE;
    if (tested == UNSURE && !b)
        tested = test_shape(name, &a->shape);
    if (tested != UNSURE)
        return kind_answer(tested);
    if (builtin_has(name, IS_QUERY))
        return fold_size(name, &a->shape, arguments);
    const Kind *reduced = b ? NULL : fold_reduction(name, a);
    return reduced ? reduced : fold_entries(name, a, b);
}
