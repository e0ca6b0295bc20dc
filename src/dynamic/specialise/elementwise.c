/* Applies the table of diff/rules.h to whole arrays. A tangent there is only scaled element by element, so
 * the same formula gives each operand's adjoint, which is then summed over the dimensions that were expanded.
 */
#include "dynamic/specialise/specialiser.h"

#include "base/words.h"
#include "diff/rules.h"

#include <math.h>

static const struct {
    const char *name;
    Op op;
    bool has_rule; /* otherwise formulas only use it */
} operations[] = {
    {"plus", OP_ADD, true},
    {"minus", OP_SUB, true},
    {"times", OP_MUL, true},
    {"rdivide", OP_DIV, true},
    {"uminus", OP_NEG, true},
    {"power", OP_POW, true},
    {"sqrt", OP_SQRT, true},
    {"cbrt", OP_CBRT, true},
    {"exp", OP_EXP, true},
    {"expm1", OP_EXPM1, true},
    {"log", OP_LOG, true},
    {"log2", OP_LOG2, true},
    {"log10", OP_LOG10, true},
    {"log1p", OP_LOG1P, true},
    {"sin", OP_SIN, true},
    {"cos", OP_COS, true},
    {"tan", OP_TAN, true},
    {"asin", OP_ASIN, true},
    {"acos", OP_ACOS, true},
    {"atan", OP_ATAN, true},
    {"atan2", OP_ATAN2, true},
    {"sinh", OP_SINH, true},
    {"cosh", OP_COSH, true},
    {"tanh", OP_TANH, true},
    {"asinh", OP_ASINH, true},
    {"acosh", OP_ACOSH, true},
    {"atanh", OP_ATANH, true},
    {"erf", OP_ERF, true},
    {"erfc", OP_ERFC, true},
    {"gamma", OP_TGAMMA, true},
    {"gammaln", OP_LGAMMA, true},
    {"lgamma", OP_LGAMMA, true},
    {"rem", OP_FMOD, true},
    {"mod", OP_FMOD, true},
    {"adjoin_digamma", OP_DIGAMMA},
    {"round", OP_ROUND},
    {"eq", OP_EQ},
};

List *elementwise_rule_names(void)
{
    List *names = list_new();
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
        if (operations[i].has_rule)
            list_add(names, operations[i].name);
    return names;
}

static Op op_for(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
        if (operations[i].has_rule && g_str_equal(operations[i].name, name))
            return operations[i].op;
    return OP_NONE;
}

static const char *name_for(Op op)
{
    size_t i = 0;
    while (operations[i].op != op)
        i++;
    return operations[i].name;
}

Expr *reduce_to(Specialiser *s, Expr *adjoint, Expr *operand)
{
    const Shape *from = &expr_kind(adjoint)->shape, *to = &expr_kind(operand)->shape;
    if (shapes_equal(from, to) || shape_is_scalar(from))
        return adjoint;
    if (shape_is_scalar(to))
        return COMPUTE(s, "sum",
                       shape_is_row(from) || shape_is_column(from)
                           ? adjoint
                           : read_link(s, OP_INDEX, adjoint, LIST(expr_node(OP_WHOLE, NULL))));
    /* Octave's sum down a [] has one column. */
    bool may_be_blank = amount_is(shape_along(to, 0), 1) &&
                        !amount_at_most(amount_of(1), shape_along(from, 0)) &&
                        !amount_at_most(amount_of(1), shape_along(from, 1));
    bool is_known = from->rank && to->rank && !may_be_blank;
    for (int i = 0; is_known && i < from->rank; i++) {
        Amount extent = shape_along(to, i);
        is_known =
            amount_is(extent, 1) || amount_is_not_one(extent) || amounts_equal(extent, from->extents[i]);
    }
    if (!is_known)
        return let(s, APPLY("adjoin_reduce", adjoint, COMPUTE(s, "size", operand)),
                   kind_new(CLASS_FLOAT, *to), NULL);
    for (int i = 0; i < from->rank; i++)
        if (amount_is(shape_along(to, i), 1) && !amount_is(from->extents[i], 1))
            adjoint = COMPUTE(s, "sum", adjoint, number(i + 1));
    return adjoint;
}

Expr *expand_to(Specialiser *s, Expr *tangent, Expr *result)
{
    const Kind *kind = expr_kind(result);
    if (shapes_equal(&expr_kind(tangent)->shape, &kind->shape) || kind_is_scalar(kind))
        return tangent;
    return let(s, APPLY("adjoin_expand", tangent, COMPUTE(s, "size", result)),
               kind_new(CLASS_FLOAT, kind->shape), NULL);
}

/* `remedy` applied to a value, which it changes only where that is not finite. `is_fine` says that it need
 * not be. A backward sweep can be repeated, so it tests its results instead: see derive/haste.h. */
static Expr *remedied(Specialiser *s, Expr *remedy, Expr *(*is_fine)(Specialiser *, const Expr *remedy))
{
    Expr *value = remedy->operands[0];
    remedy->is_approximate = true;
    if (s->job->mode == MODE_REVERSE)
        return let(s, remedy, kind_passive(kind_mapped(expr_kind(value))), NULL);
    Fork fork = fork_open(s, is_fine(s, remedy));
    fork_else(s, &fork, value);
    return fork_close(s, &fork, let(s, remedy, expr_kind(value), NULL));
}

/* An array is true if all of it is, so this takes one pass and no call. */
static Expr *has_no_nan(Specialiser *s, const Expr *remedy)
{
    return COMPUTE(s, "eq", remedy->operands[0], remedy->operands[0]);
}

static Expr *has_no_exception(Specialiser *s, const Expr *remedy)
{
    return COMPUTE(s, "not", remedy->operands[1]);
}

Expr *masked(Specialiser *s, Expr *product, Expr *linear)
{
    return remedied(s, APPLY("adjoin_mask", product, linear), has_no_nan);
}

typedef struct {
    Specialiser *s;
    const List *operands;
    Expr *result;
    Expr *tangents[3];
} Application;

static Expr *build(Application *at, const Formula *formula);

/* `where ? 0 : slope`, element by element. */
static Expr *build_exception(Application *at, const Formula *formula)
{
    Specialiser *s = at->s;
    Expr *is_exception = build(at, formula->operands[0]);
    if (decision(is_exception) == 1 && !formula->operands[1]->is_undefined)
        return number(0);
    Expr *slope = build(at, formula->operands[2]);
    if (decision(COMPUTE(s, "not", is_exception)) == 1)
        return slope;
    return remedied(
        s, APPLY("adjoin_undefined", slope, is_exception, number(formula->operands[1]->is_undefined)),
        has_no_exception);
}

/* A power with a constant whole exponent has a finite slope wherever it is finite itself. */
static bool is_finite_slope(const Application *at)
{
    Amount exponent =
        list_length(at->operands) == 2 ? kind_value(expr_kind(list_last(at->operands))) : (Amount){0};
    return amount_is_constant(exponent) && exponent.offset >= 1;
}

static Expr *build(Application *at, const Formula *formula)
{
    Specialiser *s = at->s;
    if (!formula->op)
        return formula->is_tangent    ? at->tangents[formula->name - 'a']
               : formula->name == 'r' ? at->result
               : formula->name        ? list_at(at->operands, formula->name - 'a')
                                      : number((double)formula->number);
    if (formula->op == OP_SELECT)
        return build_exception(at, formula);
    List *operands = list_new();
    for (int i = 0; i < op_info(formula->op)->operands; i++)
        if (!formula_is_linear(formula->operands[i]) || !formula_vanishes(formula->operands[i], at->tangents))
            list_add(operands, build(at, formula->operands[i]));
    if (list_length(operands) < op_info(formula->op)->operands) {
        bool is_subtracted = formula->op == OP_SUB && formula_vanishes(formula->operands[0], at->tangents);
        return is_subtracted ? COMPUTE(s, "uminus", list_at(operands, 0)) : list_at(operands, 0);
    }
    bool is_strong = formula->op == OP_STRONG_MUL || formula->op == OP_STRONG_DIV;
    Op op = !is_strong ? formula->op : formula->op == OP_STRONG_MUL ? OP_MUL : OP_DIV;
    Expr *value = list_at(compute_all(s, name_for(op), operands, 1), 0);
    return is_strong && !is_finite_slope(at) && s->job->mode == MODE_TANGENT
               ? masked(s, value, list_at(operands, 0))
               : value;
}

/* The tangent of a passive operand in a rule drops out. NULL if nothing does. */
static Expr *without_zeros(Specialiser *s, Op op, const List *arguments)
{
    Expr *a = list_at(arguments, 0), *b = list_at(arguments, 1);
    if ((op != OP_ADD && op != OP_SUB) || expr_kind(a)->is_zero == expr_kind(b)->is_zero)
        return NULL;
    return expr_kind(b)->is_zero ? a : op == OP_ADD ? b : CALL(s, "uminus", b);
}

/* Whether the slope is a constant, and so finite. */
static bool is_affine(Op op, const List *operands)
{
    bool has_constant = ((Expr *)list_last(operands))->kind == EXPR_REAL;
    return op == OP_ADD || op == OP_SUB || op == OP_NEG || (op == OP_DIV && has_constant) ||
           (op == OP_MUL && (has_constant || ((Expr *)list_at(operands, 0))->kind == EXPR_REAL));
}

/* The adjoint of a scalar that scales an array, as one inner product; NULL for any other operand. */
static Expr *adjoint_of_scale(const Application *at, Op op, int position)
{
    Specialiser *s = at->s;
    const Kind *result = expr_kind(at->result);
    Expr *scale = list_at(at->operands, position), *adjoint = at->tangents[position];
    if ((op != OP_MUL && (op != OP_DIV || !position)) || !kind_is_scalar(expr_kind(scale)) ||
        !shape_is_not_scalar(&result->shape) || !result->is_full)
        return NULL;
    Expr *array = op == OP_MUL ? list_at(at->operands, 1 - position) : at->result;
    const List *all = LIST(expr_node(OP_WHOLE, NULL));
    bool is_column = shape_is_column(&result->shape);
    Expr *row = COMPUTE(s, "transpose", is_column ? adjoint : read_link(s, OP_INDEX, adjoint, all));
    Expr *product = COMPUTE(s, "mtimes", row, is_column ? array : read_link(s, OP_INDEX, array, all));
    product = with_kind(product, kind_new(CLASS_FLOAT, shape_fixed(1, 1)));
    product = remedied(s, APPLY("adjoin_masked_sum", product, adjoint, array), NULL);
    return op == OP_MUL ? product : COMPUTE(s, "rdivide", COMPUTE(s, "uminus", product), scale);
}

static Expr *adjoint_of_operand(Application *at, Op op, const Formula *formula, int position)
{
    Expr *adjoint = adjoint_of_scale(at, op, position);
    if (adjoint)
        return adjoint;
    adjoint = build(at, formula);
    /* An element that the program discards may not be finite. */
    if (!is_affine(op, at->operands))
        adjoint = masked(at->s, adjoint, at->tangents[position]);
    adjoint = with_kind(adjoint, kind_new(CLASS_FLOAT, expr_kind(at->result)->shape));
    return reduce_to(at->s, adjoint, list_at(at->operands, position));
}

/* The slope at 0 of a function that keeps 0, or [] if that has none. NULL for any other function, and for
 * one whose slope is as sparse as its argument. */
static Expr *slope_at_zero(Specialiser *s, const char *name, const List *arguments)
{
    if (is_one_of(name, "sin tan asin atan sinh tanh asinh atanh expm1 log1p"))
        return number(1);
    if (g_str_equal(name, "erf"))
        return number(2 / sqrt(G_PI));
    Amount exponent = kind_value(expr_kind(list_last(arguments)));
    bool is_root = g_str_equal(name, "power") && amount_is_constant(exponent) && exponent.offset > 0 &&
                   exponent.offset < 1 && !is_varied(list_last(arguments));
    return is_root || is_one_of(name, "sqrt cbrt") ? first_of(s, NULL) : NULL;
}

/* NULL unless the first argument may be a large sparse matrix, which the result would be too. */
static Expr *call_on_nonzeros(Specialiser *s, const char *name, const List *arguments)
{
    const Kind *kind = expr_kind(list_at(arguments, 0));
    if (kind->is_full || kind->class != CLASS_FLOAT || kind->shape.rank != 2 || !kind_may_be_large(kind) ||
        in_rule(s))
        return NULL;
    Routine *rule = find_rule(s->path, "adjoin_on_nonzeros");
    Expr *slope = is_running(s, rule) ? NULL : slope_at_zero(s, name, arguments);
    if (!slope)
        return NULL;
    List *all = LIST(make_handle(s, name), slope);
    list_add_all(all, arguments);
    return first_of(s, inline_routine(s, rule, NULL, all, 1, NULL));
}

Expr *call_elementwise(Specialiser *s, const char *name, const List *arguments)
{
    Op op = op_for(name);
    if (!op || list_length(arguments) != op_info(op)->operands)
        return NULL;
    Expr *simpler = without_zeros(s, op, arguments);
    simpler = simpler ? simpler : call_on_nonzeros(s, name, arguments);
    if (simpler)
        return simpler;
    List *operands = all_passive(arguments);
    const Kind *kind = list_at(infer_call(name, operands, 1), 0);
    if (kind->class == CLASS_INTEGER)
        return list_at(compute_all(s, name, operands, 1), 0);
    Step *step = step_new(STEP_MAPPED);
    Expr *target = let(s, expr_named(OP_APPLY, name, operands), kind_mapped(kind), step);
    const Formula *formula = rule_formula(op, true);
    Application application = {s, operands, passive(target)};
    List *varied = list_new();
    FOR_EACH (Expr, argument, arguments) {
        if (!is_varied(argument))
            continue;
        list_add(varied, argument);
        if (s->job->mode == MODE_TANGENT)
            continue;
        Mapping mapping = map_open(s, step, target, list_of(argument));
        application.tangents[argument_index] = list_at(mapping.inputs, 0);
        map_close(s, &mapping, adjoint_of_operand(&application, op, formula, argument_index));
        application.tangents[argument_index] = NULL;
    }
    if (s->job->mode == MODE_TANGENT) {
        Mapping mapping = map_open(s, step, target, varied);
        int next = 0;
        FOR_EACH (Expr, argument, arguments)
            application.tangents[argument_index] =
                is_varied(argument) ? list_at(mapping.inputs, next++) : NULL;
        Expr *tangent = build(&application, formula);
        /* Any other formula has every operand in it, or the result. */
        bool may_be_smaller = (op == OP_ADD || op == OP_SUB || op == OP_FMOD) && list_length(varied) == 1;
        map_close(s, &mapping, may_be_smaller ? expand_to(s, tangent, passive(target)) : tangent);
    }
    return target;
}
