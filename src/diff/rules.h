/* The derivative of every operation, each written once as a tangent. */
#ifndef ADJOIN_DIFF_RULES_H
#define ADJOIN_DIFF_RULES_H

#include "ir/expr.h"

/* What a rule is applied to. `value(context, i)` gives a new expression for operand i, or for the result when
 * i is RULE_RESULT; it is called only for those that the derivative needs. */
typedef struct {
    const Expr *operation;
    Expr *tangents[3]; /* of the operands; NULL stands for zero */
    Expr *(*value)(void *context, int index);
    void *context;
    bool is_plain;
} RuleInput;

enum { RULE_RESULT = -1 };

/* The operation's tangent, linear in those of its operands; NULL stands for zero. */
Expr *rule_apply(const RuleInput *input);

/* A rule as parsed, for values that have no static type: an operation, a number or a name. */
typedef struct Formula {
    Op op;
    const struct Formula *operands[3];
    char name; /* a, b or c for an operand, r for the result, I for the imaginary unit; 0 for a number */
    bool is_tangent, is_undefined;
    long double number;
} Formula;

const Formula *rule_formula(Op op, bool is_complex);
bool formula_is_linear(const Formula *formula);
/* Whether a linear formula is zero because the tangents in it are NULL. */
bool formula_vanishes(const Formula *formula, Expr *const tangents[3]);

#endif
