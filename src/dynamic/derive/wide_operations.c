/* The wide forms of the linear operations that maps use most. Each takes the shapes that it knows into the
 * code, and leaves the rest to a function of the runtime. */
#include "dynamic/derive/wide.h"

#include "base/words.h"

typedef struct {
    const Deriver *deriver;
    Builder *at;
    const char *name;
    const List *operands; /* of Widened */
    const Widened *first, *second, *result;
} Operation;

static bool is_wide(const Widened *operand)
{
    return operand && operand->form != AS_PASSIVE;
}

static List *exprs_from(const Operation *op, int first)
{
    List *exprs = list_new();
    FOR_EACH_OF (Widened, operand, list_rest(op->operands, first))
        list_add(exprs, operand->expr);
    return exprs;
}

/* The same call with other operands in front of the passive ones from `rest` on. */
static Expr *called_on(const Operation *op, List *leading, int rest)
{
    list_add_all(leading, exprs_from(op, rest));
    return expr_named(OP_APPLY, op->name, leading);
}

static Expr *expandable(const Widened *operand)
{
    return is_wide(operand) ? operand->expr : lifted(operand->expr);
}

static Expr *elementwise(const Operation *op)
{
    bool is_sum = is_one_of(op->name, "plus minus adjoin_mask");
    if (!is_sum && is_wide(op->second) && (is_wide(op->first) || !g_str_equal(op->name, "times")))
        return NULL;
    List *operands = list_new();
    FOR_EACH (Widened, operand, op->operands)
        list_add(operands, expandable(operand));
    /* Only the array that it changes is expanded. */
    return g_str_equal(op->name, "adjoin_mask") && !is_wide(op->first)
               ? NULL
               : expr_named(OP_APPLY, op->name, operands);
}

static Expr *unchanged(const Operation *op)
{
    return op->first->expr;
}

static Expr *expansion(const Operation *op)
{
    if (kind_is_scalar(op->first->kind))
        return APPLY("plus", op->first->expr,
                     APPLY("zeros", APPLY("horzcat", expr_constant(1), op->second->expr)));
    return APPLY("adjoin_wide_fitted", op->first->expr,
                 with_directions(op->deriver, list_of(op->second->expr)));
}

/* Whether the operands multiply as matrices, whatever their extents turn out to be. */
static bool conforms(const Shape *left, const Shape *right)
{
    return (shape_is_not_scalar(left) && shape_is_not_scalar(right)) ||
           (left->rank == 2 && right->rank == 2 && amounts_equal(left->extents[1], right->extents[0]));
}

static Expr *product(const Operation *op)
{
    const Widened *left = op->first, *right = op->second;
    if (list_length(op->operands) != 2 || is_wide(left) == is_wide(right))
        return NULL;
    if (kind_is_scalar(left->kind) || kind_is_scalar(right->kind))
        return APPLY("times", expandable(left), expandable(right));
    const Shape *a = &left->kind->shape, *b = &right->kind->shape;
    if (is_wide(right) && conforms(a, b) && shape_is_column(b) && left->kind->is_full)
        return APPLY("mtimes", right->expr, APPLY("transpose", left->expr));
    if (is_wide(left) && conforms(a, b) && shape_is_row(a) && shape_is_column(b) && right->kind->is_full)
        return APPLY("mtimes", folded(op->at, left->expr), right->expr);
    return APPLY(is_wide(left) ? "adjoin_wide_by_rows" : "adjoin_wide_by_columns",
                 expr_named(OP_HANDLE, "mtimes", NULL), left->expr, right->expr);
}

static Expr *solution(const Operation *op)
{
    bool is_left = g_str_equal(op->name, "mldivide");
    if (is_wide(is_left ? op->first : op->second))
        return NULL;
    return APPLY(is_left ? "adjoin_wide_by_columns" : "adjoin_wide_by_rows",
                 expr_named(OP_HANDLE, op->name, NULL), op->first->expr, op->second->expr);
}

static Expr *transposition(const Operation *op)
{
    Expr *wide = op->first->expr;
    if (g_str_equal(op->name, "ctranspose"))
        wide = APPLY("conj", wide);
    if (shape_is_row(&op->first->kind->shape))
        return folded(op->at, wide);
    return APPLY("permute", wide, APPLY("horzcat", expr_constant(1), expr_constant(3), expr_constant(2)));
}

/* What only moves, copies or zeroes elements is applied to their numbers, which then select them. */
static Expr *rearrangement(const Operation *op)
{
    Expr *wide = named(op->at, "d", op->first->expr), *numbers = APPLY("adjoin_wide_numbers", wide);
    Expr *selected = *op->name ? called_on(op, list_of(numbers), 1)
                               : expr_link(OP_INDEX, named(op->at, "numbers", numbers), exprs_from(op, 1));
    return APPLY("adjoin_wide_selected", wide, selected);
}

static Expr *selection(const Operation *op)
{
    bool is_all = list_length(op->operands) == 2 && expr_is_op(op->second->expr, OP_WHOLE);
    if (is_all)
        return folded(op->at, op->first->expr);
    if (list_length(op->operands) < 3 || any_spread(exprs_from(op, 1)))
        return rearrangement(op);
    List *subscripts = exprs_from(op, 1);
    list_insert(subscripts, 0, expr_node(OP_WHOLE, NULL));
    return expr_link(OP_INDEX, named(op->at, "d", op->first->expr), subscripts);
}

static Expr *reshaping(const Operation *op)
{
    if (g_str_equal(op->name, "reshape") && list_length(op->operands) > 2)
        return called_on(op, LIST(op->first->expr, directions_of(op->deriver)), 1);
    if (g_str_equal(op->name, "reshape") && shape_is_row(&op->second->kind->shape))
        return APPLY("reshape", op->first->expr, with_directions(op->deriver, list_of(op->second->expr)));
    return op->result->value ? shaped_for(op->deriver, op->first->expr, op->result->value)
                             : rearrangement(op);
}

static Expr *next_dimension(Expr *dimension)
{
    return dimension->kind == EXPR_REAL ? expr_constant((double)expr_real(dimension) + 1)
                                        : APPLY("plus", dimension, expr_constant(1));
}

/* A call whose last argument, if it has them all, is a dimension. `defaults` lists those before that one. */
static Expr *along_dimension(const Operation *op, List *defaults)
{
    list_add(defaults, expr_blank());
    List *arguments =
        LIST(expr_named(OP_HANDLE, op->name, NULL), op->first->expr, expr_node(OP_CELL, defaults));
    list_add_all(arguments, exprs_from(op, 1));
    return expr_named(OP_APPLY, "adjoin_wide_along", arguments);
}

static Expr *summation(const Operation *op)
{
    const Kind *kind = op->first->kind;
    int leading = shape_leading(&kind->shape), count = list_length(op->operands);
    if (kind_is_not_blank(kind) && count == 1 && leading >= 0)
        return APPLY(op->name, op->first->expr, expr_constant(leading + 2));
    if (kind_is_not_blank(kind) && count == 2 && op->second->kind->class == CLASS_FLOAT &&
        kind_is_scalar(op->second->kind))
        return APPLY(op->name, op->first->expr, next_dimension(op->second->expr));
    return along_dimension(op, list_new());
}

static Expr *differences(const Operation *op)
{
    const Shape *shape = &op->first->kind->shape;
    int leading = shape_leading(shape);
    if (op->second || leading < 0 || !amount_at_most(amount_of(2), shape_along(shape, leading)))
        return along_dimension(op, list_of(expr_constant(1)));
    return APPLY("diff", op->first->expr, expr_constant(1), expr_constant(leading + 2));
}

static Expr *transform(const Operation *op)
{
    return along_dimension(op, list_of(expr_blank()));
}

/* filter(b, a, d, [], 1) */
static Expr *filtering(const Operation *op)
{
    const Widened *signal = list_at(op->operands, 2), *dimension = list_at(op->operands, 4);
    if (is_wide(op->first) || is_wide(op->second) || !is_wide(signal) || !dimension ||
        !expr_is_number(dimension->expr, 1) ||
        !shape_is(&((Widened *)list_at(op->operands, 3))->kind->shape, 0, 0))
        return NULL;
    return APPLY("filter", op->first->expr, op->second->expr, signal->expr, expr_blank(), expr_constant(2));
}

/* The operands of a full one commute. */
static Expr *convolution(const Operation *op)
{
    const Widened *wide = is_wide(op->first) ? op->first : op->second,
                  *kernel = is_wide(op->first) ? op->second : op->first;
    if (is_wide(kernel) || (wide == op->second && list_length(op->operands) > 2))
        return NULL;
    return called_on(op, LIST(wide->expr, lifted(kernel->expr)), 2);
}

static Expr *kronecker_product(const Operation *op)
{
    return list_length(op->operands) == 2 && is_wide(op->first) != is_wide(op->second)
               ? APPLY("adjoin_wide_kron", expandable(op->first), expandable(op->second))
               : NULL;
}

static Expr *concatenation(const Operation *op)
{
    bool is_general = g_str_equal(op->name, "cat"), are_filled = true;
    if (is_general && is_wide(op->first))
        return NULL;
    Expr *dimension = is_general ? op->first->expr : expr_constant(*op->name == 'h' ? 2 : 1);
    List *parts = list_new();
    FOR_EACH_OF (Widened, operand, list_rest(op->operands, is_general)) {
        if (!is_wide(operand) && !kind_is_array(operand->kind))
            return NULL;
        if (shape_is(&operand->kind->shape, 0, 0))
            continue;
        are_filled &= shape_has_elements(&operand->kind->shape);
        /* What is passive in a linear map is zero. */
        list_add(parts, is_wide(operand) ? operand->expr : wide_zeros(op->deriver, operand->expr));
    }
    if (are_filled && list_length(parts) && expr_is_number(dimension, 1))
        return expr_named(OP_APPLY, "horzcat", parts);
    if (!are_filled && !op->result->value)
        return NULL;
    list_insert(parts, 0, next_dimension(dimension));
    if (!are_filled)
        list_insert(parts, 0,
                    with_directions(op->deriver, list_of(APPLY("size", expr_copy(op->result->value)))));
    return list_length(parts) > 1 ? expr_named(OP_APPLY, are_filled ? "cat" : "adjoin_wide_cat", parts)
                                  : NULL;
}

Expr *widen_operation(const Deriver *deriver, Builder *at, const char *name, const List *operands,
                      const Widened *result)
{
    static const struct {
        const char *names;
        Expr *(*widen)(const Operation *);
        bool is_unary; /* linear in its first operand alone */
    } forms[] = {
        {"plus minus times rdivide uminus real imag conj double adjoin_mask adjoin_undefined", elementwise},
        {"mtimes", product},
        {"mldivide mrdivide", solution},
        {"horzcat vertcat cat", concatenation},
        {"filter", filtering},
        {"convn", convolution},
        {"kron", kronecker_product},
        {"full", unchanged, true},
        {"adjoin_expand", expansion, true},
        {"transpose ctranspose", transposition, true},
        {"reshape squeeze vec", reshaping, true},
        {"sum cumsum", summation, true},
        {"diff", differences, true},
        {"fft ifft", transform, true},
        {"permute ipermute repmat diag tril triu circshift fftshift ifftshift rot90 resize "
         "adjoin_flipped adjoin_window",
         rearrangement, true},
    };
    Operation op = {deriver, at, name, operands, list_at(operands, 0), list_at(operands, 1), result};
    bool is_unary = true;
    FOR_EACH_OF (Widened, operand, list_rest(operands, 1))
        is_unary &= !is_wide(operand);
    if (!*name)
        return is_unary ? selection(&op) : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (is_one_of(name, forms[i].names))
            return is_unary || !forms[i].is_unary ? forms[i].widen(&op) : NULL;
    return NULL;
}
