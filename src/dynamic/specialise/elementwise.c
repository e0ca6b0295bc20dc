/* Applies the table of diff/rules.h to whole arrays. A tangent there is only scaled element by element, so
 * the same formula gives each operand's adjoint, which is then summed over the dimensions that were expanded.
 */
#include "dynamic/specialise/specialiser.h"

#include "diff/rules.h"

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
    bool is_known = from->rank && to->rank;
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

Expr *masked(Specialiser *s, Expr *product, Expr *linear)
{
    /* An array is true if it has no NaN, which takes one pass and no call. */
    Fork fork = fork_open(s, COMPUTE(s, "eq", product, product));
    fork_else(s, &fork, product);
    return fork_close(s, &fork, let(s, APPLY("adjoin_mask", product, linear), expr_kind(product), NULL));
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
    if (decision(is_exception) == 0)
        return slope;
    Fork fork = fork_open(s, COMPUTE(s, "not", is_exception));
    fork_else(s, &fork, slope);
    Expr *call = APPLY("adjoin_undefined", slope, is_exception, number(formula->operands[1]->is_undefined));
    return fork_close(s, &fork, let(s, call, expr_kind(slope), NULL));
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
    return is_strong && !is_finite_slope(at) ? masked(s, value, list_at(operands, 0)) : value;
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

Expr *call_elementwise(Specialiser *s, const char *name, const List *arguments)
{
    Op op = op_for(name);
    if (!op || list_length(arguments) != op_info(op)->operands)
        return NULL;
    Expr *simpler = without_zeros(s, op, arguments);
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
        Expr *adjoint = build(&application, formula);
        if (s->findings->discards_elements && !kind_is_scalar(kind) && !is_affine(op, operands))
            adjoint = masked(s, adjoint, list_at(mapping.inputs, 0));
        application.tangents[argument_index] = NULL;
        map_close(s, &mapping,
                  reduce_to(s, with_kind(adjoint, kind_new(CLASS_FLOAT, expr_kind(target)->shape)),
                            passive(argument)));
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
