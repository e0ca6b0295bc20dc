/* A rule is a formula in the operands a, b and c, their tangents da, db and dc, and the result r. It serves
 * every precision, and complex values too where the operation is holomorphic. Reverse mode transposes it, so
 * a tangent may only be added, negated, converted, chosen between, or multiplied or divided by a coefficient,
 * and each appears at most once.
 *
 * strong_mul and strong_div stand where the slope of a function can be infinite: there a zero tangent must
 * give zero rather than NaN. At kinks the choices are Tapenade's. `undefined` stands where there is no slope:
 * it is 0, unless the output's language lets the user choose.
 */
#include "diff/rules.h"

#include "analysis/activity.h"
#include "analysis/signs.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* From 0.5 up: ten steps of the recurrence, then the asymptotic series, to the precision of a double. */
#define STEP(z, shift) "1 / pow(" z " + " #shift ", 2) + "
#define TERM(factor, z, power) " + " #factor " / pow(" z " + 10, " #power ")"
// clang-format off
#define TRIGAMMA(z) \
    STEP(z, 0) STEP(z, 1) STEP(z, 2) STEP(z, 3) STEP(z, 4) STEP(z, 5) STEP(z, 6) STEP(z, 7) STEP(z, 8) \
    STEP(z, 9) "1 / (" z " + 10)" TERM(0.5, z, 2) TERM(1, z, 3) " / 6" TERM(1, z, 5) " / -30" \
    TERM(1, z, 7) " / 42" TERM(1, z, 9) " / -30" TERM(5, z, 11) " / 66" TERM(691, z, 13) " / -2730" \
    TERM(7, z, 15) " / 6"
// clang-format on
#define PI "3.14159265358979323846264338328"

static const char *const rules[OP_COUNT] = {
    [OP_ADD] = "da + db",
    [OP_SUB] = "da - db",
    [OP_MUL] = "da * b + a * db",
    [OP_DIV] = "(da - r * db) / b",
    [OP_NEG] = "-da",
    [OP_SELECT] = "a ? db : dc",
    [OP_CONVERT] = "da",
    [OP_COMPLEX] = "da + db * I",
    [OP_STRONG_MUL] = "strong_mul(da, b) + (a == 0 ? 0 : a * db)",
    [OP_STRONG_DIV] = "strong_div(da - (r == 0 ? 0 : r * db), b)",
    [OP_DIGAMMA] =
        "da * (a >= 0.5 ? " TRIGAMMA("a") " : pow(" PI " / sin(" PI " * a), 2) - (" TRIGAMMA("(1 - a)") "))",
    [OP_SQRT] = "strong_mul(da, r == 0 ? undefined : 0.5 / r)",
    [OP_CBRT] = "strong_div(da, 3 * r * r)",
    [OP_POW] =
        "strong_mul(da, b == 0 ? 0 : b * pow(a, b - 1)) + strong_mul(db, a <= 0 ? undefined : r * log(a))",
    [OP_POWI] = "strong_mul(da, b == 0 ? 0 : b * powi(a, b - 1))",
    [OP_HYPOT] = "da * (r == 0 ? 0 : a / r) + db * (r == 0 ? 0 : b / r)",
    [OP_EXP] = "da * r",
    [OP_EXP2] = "da * (r * log(2))",
    [OP_EXP10] = "da * (r * log(10))",
    /* Not r + 1, which loses every digit for large negative a. */
    [OP_EXPM1] = "da * exp(a)",
    [OP_LOG] = "strong_div(da, a)",
    [OP_LOG2] = "strong_div(da, a * log(2))",
    [OP_LOG10] = "strong_div(da, a * log(10))",
    [OP_LOG1P] = "strong_div(da, 1 + a)",
    [OP_SIN] = "da * cos(a)",
    [OP_COS] = "-da * sin(a)",
    [OP_TAN] = "da * (1 + r * r)",
    /* Factored, because 1 - a * a loses digits as |a| nears 1, and to keep the complex branch cuts. */
    [OP_ASIN] = "strong_div(da, sqrt(1 - a) * sqrt(1 + a))",
    [OP_ACOS] = "-strong_div(da, sqrt(1 - a) * sqrt(1 + a))",
    [OP_ATAN] = "da / (1 + a * a)",
    [OP_ATAN2] = "strong_div(da * b - a * db, a * a + b * b)",
    [OP_SINH] = "da * cosh(a)",
    [OP_COSH] = "da * sinh(a)",
    [OP_TANH] = "da * (1 - r * r)",
    [OP_ASINH] = "da / hypot(a, 1)",
    [OP_ACOSH] = "strong_div(da, sqrt(a - 1) * sqrt(a + 1))",
    [OP_ATANH] = "strong_div(da, (1 - a) * (1 + a))",
    [OP_ERF] = "da * (1.12837916709551257389615890312 * exp(-a * a))",
    [OP_ERFC] = "-da * (1.12837916709551257389615890312 * exp(-a * a))",
    [OP_LGAMMA] = "da * digamma(a)",
    [OP_TGAMMA] = "da * (r * digamma(a))",
    [OP_J0] = "-da * j1(a)",
    [OP_J1] = "da * (0.5 * (j0(a) - jn(2, a)))",
    [OP_JN] = "db * (0.5 * (jn(a - 1, b) - jn(a + 1, b)))",
    [OP_Y0] = "-da * y1(a)",
    [OP_Y1] = "da * (0.5 * (y0(a) - yn(2, a)))",
    [OP_YN] = "db * (0.5 * (yn(a - 1, b) - yn(a + 1, b)))",
    [OP_FABS] = "da * (a >= 0 ? 1 : -1)",
    /* These pass over an operand that is NaN. */
    [OP_FMIN] = "or(a <= b, isnan(b)) ? da : db",
    [OP_FMAX] = "or(a >= b, isnan(b)) ? da : db",
    [OP_FDIM] = "a > b ? da - db : 0",
    [OP_FMA] = "da * b + a * db + dc",
    /* The quotient comes from the exact result, since a / b may round across a whole number. */
    [OP_FMOD] = "da - db * round((a - r) / b)",
    [OP_REMAINDER] = "da - db * round((a - r) / b)",
    [OP_COPYSIGN] = "da * (copysign(1, a) * copysign(1, b))",
    [OP_LDEXP] = "ldexp(da, b)",
    [OP_SCALBLN] = "scalbln(da, b)",
    [OP_NEXTAFTER] = "da",
    [OP_NEXTTOWARD] = "da",
    [OP_CONJ] = "conj(da)",
    [OP_CPROJ] = "da",
    [OP_CREAL] = "creal(da)",
    [OP_CIMAG] = "cimag(da)",
    [OP_CABS] = "creal(da * (r == 0 ? 0 : conj(a) / r))",
    [OP_CARG] = "cimag(strong_div(da, a))",
};

/* Where a complex operand needs another formula. */
static const char *const complex_rules[OP_COUNT] = {
    [OP_POW] =
        "strong_mul(da, b == 0 ? 0 : b * pow(a, b - 1)) + strong_mul(db, a == 0 ? undefined : r * log(a))",
    [OP_ASINH] = "da / sqrt(1 + a * a)",
};

static bool accept(const char **text, const char *token)
{
    *text += strspn(*text, " ");
    bool is_there = g_str_has_prefix(*text, token);
    *text += is_there ? strlen(token) : 0;
    return is_there;
}

static const Formula *parse(const char **text, int level);

/* primary = "-" primary | "(" formula ")" | number | name | function "(" formula {"," formula} ")" */
static const Formula *parse_primary(const char **text)
{
    if (accept(text, "-"))
        return NEW(Formula, .op = OP_NEG, .operands = {parse_primary(text)});
    if (accept(text, "(")) {
        const Formula *inner = parse(text, 0);
        accept(text, ")");
        return inner;
    }
    Formula *formula = NEW(Formula, .op = OP_NONE);
    const char *word =
        arena_format("%.*s", (int)strspn(*text, "abcdefghijklmnopqrstuvwxyzI0123456789._"), *text);
    *text += strlen(word);
    if (isdigit((unsigned char)*word)) {
        formula->number = strtold(word, NULL);
    } else if (g_str_equal(word, "undefined")) {
        formula->is_undefined = true;
    } else if (accept(text, "(")) {
        formula->op = op_named(word);
        for (int i = 0; i < op_info(formula->op)->operands; i++) {
            formula->operands[i] = parse(text, 0);
            accept(text, i + 1 < op_info(formula->op)->operands ? "," : ")");
        }
    } else {
        formula->is_tangent = word[1] != '\0';
        formula->name = word[formula->is_tangent];
    }
    return formula;
}

/* formula = operand {operator operand} ["?" formula ":" formula], with C's precedences */
static const Formula *parse(const char **text, int level)
{
    static const struct {
        const char *token;
        Op op;
        int level;
    } operators[] = {{"?", OP_SELECT, 0}, {"==", OP_EQ, 1}, {"<=", OP_LE, 1},
                     {">=", OP_GE, 1},    {">", OP_GT, 1},  {"+", OP_ADD, 2},
                     {"-", OP_SUB, 2},    {"*", OP_MUL, 3}, {"/", OP_DIV, 3}};
    const Formula *left = parse_primary(text);
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        if (operators[i].level < level || !accept(text, operators[i].token))
            continue;
        Formula *formula = NEW(Formula, .op = operators[i].op, .operands = {left});
        formula->operands[1] = parse(text, operators[i].level + 1);
        if (formula->op == OP_SELECT && accept(text, ":"))
            formula->operands[2] = parse(text, 0);
        left = formula;
        i = (size_t)-1;
    }
    return left;
}

static const Formula *parsed(const char *rule)
{
    Map *formulas = map_cache((const void *)rules);
    const char *text = rule;
    if (!map_has(formulas, rule))
        map_put(formulas, rule, parse(&text, 0));
    return map_get(formulas, rule);
}

const Formula *rule_formula(Op op, bool is_complex)
{
    return parsed(is_complex && complex_rules[op] ? complex_rules[op] : rules[op]);
}

static const Type *real_part(const Type *type)
{
    return type->kind == TYPE_COMPLEX ? type->element : type;
}

bool formula_is_linear(const Formula *formula)
{
    return formula && (formula->is_tangent || formula_is_linear(formula->operands[0]) ||
                       formula_is_linear(formula->operands[1]) || formula_is_linear(formula->operands[2]));
}

bool formula_vanishes(const Formula *formula, Expr *const tangents[3])
{
    if (!formula->op)
        return formula->is_tangent ? !tangents[formula->name - 'a'] : !formula->name && formula->number == 0;
    for (int i = 0; i < op_info(formula->op)->operands; i++)
        if (formula_is_linear(formula->operands[i]) && !formula_vanishes(formula->operands[i], tangents))
            return false;
    return formula_is_linear(formula);
}

static bool is_constant(const Expr *expr)
{
    return expr->kind == EXPR_REAL && expr->type->kind == TYPE_REAL;
}

/* Whole numbers stay integers until they meet a real, and so take its precision. */
static Expr *build_leaf(const RuleInput *input, const Formula *formula)
{
    const Type *real = real_part(input->operation->type);
    if (formula->is_tangent)
        return input->tangents[formula->name - 'a'];
    if (formula->name == 'I') {
        Expr *unit = expr_number(real, 1);
        unit->type = type_complex(real);
        return unit;
    }
    if (formula->name)
        return input->value(input->context, formula->name == 'r' ? RULE_RESULT : formula->name - 'a');
    int whole = (int)formula->number;
    if ((long double)whole == formula->number)
        return expr_integer(&type_int, whole);
    return expr_number(real, real->bytes == type_float.bytes    ? (float)formula->number
                             : real->bytes == type_double.bytes ? (double)formula->number
                                                                : formula->number);
}

/* Constant exponents are common, and pow is slow. */
static Expr *build_power(const Type *type, Expr *base, Expr *exponent)
{
    if (expr_is_number(exponent, 0))
        return expr_number(type, 1);
    if (expr_is_number(exponent, 1))
        return base;
    if (expr_is_number(exponent, 2))
        return expr_binary(OP_MUL, base, expr_copy(base));
    return expr_op(type_is_integral(exponent->type) ? OP_POWI : OP_POW, type, base, exponent, NULL);
}

static Expr *build_function(const RuleInput *input, Op op, Expr *a, Expr *b)
{
    const Type *real = real_part(input->operation->type);
    g_assert(a && (b || (op != OP_JN && op != OP_YN && op != OP_POWI)));
    if (op == OP_JN || op == OP_YN)
        return expr_op(op, b->type, a, b, NULL);
    if (op == OP_POWI)
        return build_power(a->type, a, b);
    if (op == OP_ISNAN && is_constant(a))
        return expr_integer(&type_int, isnan(expr_real(a)) != 0);
    if (op == OP_OR && expr_is_number(b, 0))
        return a;
    if (op == OP_OR || op == OP_ISNAN)
        return expr_op(op, &type_int, a, b, NULL);
    if (op == OP_LDEXP || op == OP_SCALBLN)
        return expr_op(op, a->type, a, b, NULL);
    if (op_info(op)->form == FORM_PART)
        return expr_op(op, real, expr_convert(type_complex(real), a), NULL, NULL);
    /* A slope that is finite wherever the operands are needs no guard. */
    if (op == OP_STRONG_MUL && !has_singular_operation(b))
        return expr_binary(OP_MUL, a, b);
    /* Where a logarithm's slope is infinite so is its value, which only a branch can discard. */
    if (op == OP_STRONG_DIV && input->is_plain && input->operation->op >= OP_LOG &&
        input->operation->op <= OP_LOG1P)
        return expr_binary(OP_DIV, a, b);
    const Type *type = type_common(real, b ? type_common(a->type, b->type) : a->type);
    a = expr_convert(type, a);
    b = b ? expr_convert(type, b) : NULL;
    if (op == OP_POW)
        return build_power(type, a, b);
    return expr_op(op, type, a, b, NULL);
}

static Expr *build_operator(Op op, Expr *a, Expr *b)
{
    Expr *built = expr_binary(op, a, b);
    if (built->count != 2 || !is_constant(built->operands[0]) || !is_constant(built->operands[1]))
        return built;
    long double left = expr_real(built->operands[0]);
    long double right = expr_real(built->operands[1]);
    if (op == OP_EQ || op == OP_LE)
        return expr_integer(&type_int, op == OP_EQ ? left == right : left <= right);
    /* Only what is exact in every precision. */
    bool is_exact = op == OP_SUB && (long double)(float)(left - right) == left - right;
    return is_exact ? expr_number(built->type, left - right) : built;
}

static Expr *build(const RuleInput *input, const Formula *formula)
{
    if (!formula->op)
        return build_leaf(input, formula);
    Expr *operands[3] = {NULL};
    for (int i = 0; i < op_info(formula->op)->operands; i++)
        if (!formula_is_linear(formula->operands[i]) ||
            !formula_vanishes(formula->operands[i], input->tangents))
            operands[i] = build(input, formula->operands[i]);
    Expr *a = operands[0];
    Expr *b = operands[1];
    if (formula->op == OP_SELECT) {
        Expr *zero = expr_integer(&type_int, 0);
        return expr_select(a, b ? b : zero, operands[2] ? operands[2] : zero);
    }
    if (formula->op == OP_NEG || (formula->op == OP_SUB && !a))
        return expr_negate(a ? a : b);
    if ((formula->op == OP_ADD || formula->op == OP_SUB) && (!a || !b))
        return a ? a : b;
    OpForm form = op_info(formula->op)->form;
    Expr *built = form == FORM_OPERATOR || form == FORM_COMPARISON ? build_operator(formula->op, a, b)
                                                                   : build_function(input, formula->op, a, b);
    /* Either side of a kink will do for a value that is within rounding of it. */
    built->is_approximate =
        built->kind == EXPR_OP && (type_is_integral(built->type) || built->op == OP_COPYSIGN);
    return built;
}

Expr *rule_apply(const RuleInput *input)
{
    const Expr *operation = input->operation;
    const Formula *formula = operation->op == OP_SQRT && is_surely_positive(operation->operands[0])
                                 ? parsed("da * (0.5 / r)")
                                 : rule_formula(operation->op, operation->type->kind == TYPE_COMPLEX);
    return formula_vanishes(formula, input->tangents) ? NULL
                                                      : expr_convert(operation->type, build(input, formula));
}
