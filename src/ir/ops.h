/* The pure operations of the IR, in one list that gives both their enum and their description.
 *
 * Operands have the type of the result, except where the form says otherwise. A complex sum, difference,
 * product or quotient may have one real operand, as in C, where that avoids arithmetic on a zero part.
 */
#ifndef ADJOIN_IR_OPS_H
#define ADJOIN_IR_OPS_H

typedef enum {
    FORM_OPERATOR,   /* a shift's count is any integer */
    FORM_COMPARISON, /* two operands of one scalar type; gives int 0 or 1 */
    FORM_LOGICAL,    /* any scalar operands, evaluated lazily; gives int 0 or 1 */
    FORM_MATH,       /* a function of math.h or complex.h, in the precision of its floating operands */
    FORM_PART,       /* the same, from a complex operand to a real result */
    FORM_TO_INTEGER, /* the same, with an integer result */
    FORM_CLASSIFY,   /* a type-generic test of math.h; gives int */
    FORM_ARRAY,      /* described in ir/arrays.h */
    FORM_SPECIAL,    /* described beside it */
    FORM_BLEND,      /* likewise; parts a value from its derivative, and is gone after linearising */
    FORM_DYNAMIC,    /* described in ir/dynamic.h */
} OpForm;

enum { OPERANDS_ANY = -1 };

/* X(constant, name, operands, form). A math operation's name is that of its C function for double. */
#define IR_OPS(X)                                                                                            \
    X(ADD, "add", 2, FORM_OPERATOR)                                                                          \
    X(SUB, "sub", 2, FORM_OPERATOR)                                                                          \
    X(MUL, "mul", 2, FORM_OPERATOR)                                                                          \
    X(DIV, "div", 2, FORM_OPERATOR)                                                                          \
    X(REM, "rem", 2, FORM_OPERATOR)                                                                          \
    X(NEG, "neg", 1, FORM_OPERATOR)                                                                          \
    X(BIT_AND, "bit_and", 2, FORM_OPERATOR)                                                                  \
    X(BIT_OR, "bit_or", 2, FORM_OPERATOR)                                                                    \
    X(BIT_XOR, "bit_xor", 2, FORM_OPERATOR)                                                                  \
    X(BIT_NOT, "bit_not", 1, FORM_OPERATOR)                                                                  \
    X(SHIFT_LEFT, "shift_left", 2, FORM_OPERATOR)                                                            \
    X(SHIFT_RIGHT, "shift_right", 2, FORM_OPERATOR)                                                          \
    X(EQ, "eq", 2, FORM_COMPARISON)                                                                          \
    X(NE, "ne", 2, FORM_COMPARISON)                                                                          \
    X(LT, "lt", 2, FORM_COMPARISON)                                                                          \
    X(LE, "le", 2, FORM_COMPARISON)                                                                          \
    X(GT, "gt", 2, FORM_COMPARISON)                                                                          \
    X(GE, "ge", 2, FORM_COMPARISON)                                                                          \
    X(AND, "and", 2, FORM_LOGICAL)                                                                           \
    X(OR, "or", 2, FORM_LOGICAL)                                                                             \
    X(NOT, "not", 1, FORM_LOGICAL)                                                                           \
    X(SELECT, "select", 3, FORM_SPECIAL)         /* a ? b : c on scalars, evaluated lazily */                \
    X(CONVERT, "convert", 1, FORM_SPECIAL)       /* from any scalar type to the result's */                  \
    X(DISTANCE, "distance", 2, FORM_SPECIAL)     /* pointer a - pointer b, in elements */                    \
    X(COMPLEX, "complex", 2, FORM_SPECIAL)       /* from real and imaginary parts */                         \
    X(STRONG_MUL, "strong_mul", 2, FORM_SPECIAL) /* a * b, but 0 when a is 0, whatever b is */               \
    X(STRONG_DIV, "strong_div", 2, FORM_SPECIAL) /* a / b, likewise */                                       \
    X(DIGAMMA, "digamma", 1, FORM_SPECIAL)       /* the derivative of lgamma */                              \
    X(POWI, "powi", 2, FORM_SPECIAL)             /* any number, to a power of any integer type */            \
    X(IMIN, "min", 2, FORM_SPECIAL)              /* of integers */                                           \
    X(IMAX, "max", 2, FORM_SPECIAL)              /* likewise */                                              \
    X(OFFSET, "offset", 3, FORM_ARRAY)                                                                       \
    X(SUBSCRIPTS, "subscripts", OPERANDS_ANY, FORM_ARRAY)                                                    \
    X(TRIPLET, "triplet", 3, FORM_ARRAY)                                                                     \
    X(SECTION, "section", OPERANDS_ANY, FORM_ARRAY)                                                          \
    X(VIEW, "view", OPERANDS_ANY, FORM_ARRAY)                                                                \
    X(REBOUND, "rebound", OPERANDS_ANY, FORM_ARRAY)                                                          \
    X(MEMBERS, "members", OPERANDS_ANY, FORM_ARRAY)                                                          \
    X(LOWER, "lower", 2, FORM_ARRAY)                                                                         \
    X(UPPER, "upper", 2, FORM_ARRAY)                                                                         \
    X(EXTENT, "extent", 2, FORM_ARRAY)                                                                       \
    X(IS_CONTIGUOUS, "is_contiguous", 1, FORM_ARRAY)                                                         \
    X(IS_TYPE, "is_type", 2, FORM_ARRAY)                                                                     \
    X(EXTENDS, "extends", 2, FORM_ARRAY)                                                                     \
    X(SQRT, "sqrt", 1, FORM_MATH)                                                                            \
    X(CBRT, "cbrt", 1, FORM_MATH)                                                                            \
    X(POW, "pow", 2, FORM_MATH)                                                                              \
    X(HYPOT, "hypot", 2, FORM_MATH)                                                                          \
    X(EXP, "exp", 1, FORM_MATH)                                                                              \
    X(EXP2, "exp2", 1, FORM_MATH)                                                                            \
    X(EXP10, "exp10", 1, FORM_MATH)                                                                          \
    X(EXPM1, "expm1", 1, FORM_MATH)                                                                          \
    X(LOG, "log", 1, FORM_MATH)                                                                              \
    X(LOG2, "log2", 1, FORM_MATH)                                                                            \
    X(LOG10, "log10", 1, FORM_MATH)                                                                          \
    X(LOG1P, "log1p", 1, FORM_MATH)                                                                          \
    X(SIN, "sin", 1, FORM_MATH)                                                                              \
    X(COS, "cos", 1, FORM_MATH)                                                                              \
    X(TAN, "tan", 1, FORM_MATH)                                                                              \
    X(ASIN, "asin", 1, FORM_MATH)                                                                            \
    X(ACOS, "acos", 1, FORM_MATH)                                                                            \
    X(ATAN, "atan", 1, FORM_MATH)                                                                            \
    X(ATAN2, "atan2", 2, FORM_MATH)                                                                          \
    X(SINH, "sinh", 1, FORM_MATH)                                                                            \
    X(COSH, "cosh", 1, FORM_MATH)                                                                            \
    X(TANH, "tanh", 1, FORM_MATH)                                                                            \
    X(ASINH, "asinh", 1, FORM_MATH)                                                                          \
    X(ACOSH, "acosh", 1, FORM_MATH)                                                                          \
    X(ATANH, "atanh", 1, FORM_MATH)                                                                          \
    X(ERF, "erf", 1, FORM_MATH)                                                                              \
    X(ERFC, "erfc", 1, FORM_MATH)                                                                            \
    X(LGAMMA, "lgamma", 1, FORM_MATH)                                                                        \
    X(TGAMMA, "tgamma", 1, FORM_MATH)                                                                        \
    X(J0, "j0", 1, FORM_MATH)                                                                                \
    X(J1, "j1", 1, FORM_MATH)                                                                                \
    X(JN, "jn", 2, FORM_MATH) /* the first operand is an int, as for YN */                                   \
    X(Y0, "y0", 1, FORM_MATH)                                                                                \
    X(Y1, "y1", 1, FORM_MATH)                                                                                \
    X(YN, "yn", 2, FORM_MATH)                                                                                \
    X(FABS, "fabs", 1, FORM_MATH)                                                                            \
    X(FMIN, "fmin", 2, FORM_MATH)                                                                            \
    X(FMAX, "fmax", 2, FORM_MATH)                                                                            \
    X(FDIM, "fdim", 2, FORM_MATH)                                                                            \
    X(FMA, "fma", 3, FORM_MATH)                                                                              \
    X(FMOD, "fmod", 2, FORM_MATH)                                                                            \
    X(REMAINDER, "remainder", 2, FORM_MATH)                                                                  \
    X(COPYSIGN, "copysign", 2, FORM_MATH)                                                                    \
    X(LDEXP, "ldexp", 2, FORM_MATH)     /* the second operand is an int; scalbn is the same */               \
    X(SCALBLN, "scalbln", 2, FORM_MATH) /* the second operand is a long */                                   \
    X(NEXTAFTER, "nextafter", 2, FORM_MATH)                                                                  \
    X(NEXTTOWARD, "nexttoward", 2, FORM_MATH) /* the second operand is a long double */                      \
    X(FLOOR, "floor", 1, FORM_MATH)                                                                          \
    X(CEIL, "ceil", 1, FORM_MATH)                                                                            \
    X(TRUNC, "trunc", 1, FORM_MATH)                                                                          \
    X(ROUND, "round", 1, FORM_MATH)                                                                          \
    X(RINT, "rint", 1, FORM_MATH)                                                                            \
    X(NEARBYINT, "nearbyint", 1, FORM_MATH)                                                                  \
    X(LOGB, "logb", 1, FORM_MATH)                                                                            \
    X(CONJ, "conj", 1, FORM_MATH)                                                                            \
    X(CPROJ, "cproj", 1, FORM_MATH)                                                                          \
    X(CREAL, "creal", 1, FORM_PART)                                                                          \
    X(CIMAG, "cimag", 1, FORM_PART)                                                                          \
    X(CABS, "cabs", 1, FORM_PART)                                                                            \
    X(CARG, "carg", 1, FORM_PART)                                                                            \
    X(ILOGB, "ilogb", 1, FORM_TO_INTEGER)                                                                    \
    X(LROUND, "lround", 1, FORM_TO_INTEGER)                                                                  \
    X(LLROUND, "llround", 1, FORM_TO_INTEGER)                                                                \
    X(LRINT, "lrint", 1, FORM_TO_INTEGER)                                                                    \
    X(LLRINT, "llrint", 1, FORM_TO_INTEGER)                                                                  \
    X(IABS, "abs", 1, FORM_SPECIAL) /* of an int, long or long long */                                       \
    X(ISNAN, "isnan", 1, FORM_CLASSIFY)                                                                      \
    X(ISINF, "isinf", 1, FORM_CLASSIFY)                                                                      \
    X(ISFINITE, "isfinite", 1, FORM_CLASSIFY)                                                                \
    X(ISNORMAL, "isnormal", 1, FORM_CLASSIFY)                                                                \
    X(SIGNBIT, "signbit", 1, FORM_CLASSIFY)                                                                  \
    X(FPCLASSIFY, "fpclassify", 1, FORM_CLASSIFY)                                                            \
    X(ISGREATER, "isgreater", 2, FORM_CLASSIFY)                                                              \
    X(ISGREATEREQUAL, "isgreaterequal", 2, FORM_CLASSIFY)                                                    \
    X(ISLESS, "isless", 2, FORM_CLASSIFY)                                                                    \
    X(ISLESSEQUAL, "islessequal", 2, FORM_CLASSIFY)                                                          \
    X(ISLESSGREATER, "islessgreater", 2, FORM_CLASSIFY)                                                      \
    X(ISUNORDERED, "isunordered", 2, FORM_CLASSIFY)                                                          \
    X(BLEND, "blend", 2, FORM_BLEND)         /* the value of a, with the derivative of b */                  \
    X(TANGENT, "tangent", 1, FORM_BLEND)     /* the tangent of a, as a passive value */                      \
    X(SEED, "seed", 2, FORM_BLEND)           /* zero, whose tangent is the value of a, if b is active */     \
    X(IS_VARIED, "is_varied", 1, FORM_BLEND) /* the whole condition of a branch; a is not evaluated */       \
    X(APPLY, "apply", OPERANDS_ANY, FORM_DYNAMIC)                                                            \
    X(INDEX, "index", OPERANDS_ANY, FORM_DYNAMIC)                                                            \
    X(CONTENT, "content", OPERANDS_ANY, FORM_DYNAMIC)                                                        \
    X(MEMBER, "member", 2, FORM_DYNAMIC)                                                                     \
    X(WHOLE, "whole", 0, FORM_DYNAMIC)                                                                       \
    X(END, "end", 0, FORM_DYNAMIC)                                                                           \
    X(CELL, "cell", OPERANDS_ANY, FORM_DYNAMIC)                                                              \
    X(HANDLE, "handle", 0, FORM_DYNAMIC)                                                                     \
    X(LAMBDA, "lambda", OPERANDS_ANY, FORM_DYNAMIC)                                                          \
    X(NAME, "name", 0, FORM_DYNAMIC)                                                                         \
    X(TARGETS, "targets", OPERANDS_ANY, FORM_DYNAMIC)                                                        \
    X(IGNORED, "ignored", 0, FORM_DYNAMIC)                                                                   \
    X(ASSIGNED, "assigned", 2, FORM_DYNAMIC)                                                                 \
    X(ATTEMPT, "attempt", 1, FORM_DYNAMIC)

#define OP_CONSTANT(constant, name, operands, form) OP_##constant,
typedef enum { OP_NONE, IR_OPS(OP_CONSTANT) OP_COUNT } Op;
#undef OP_CONSTANT

typedef struct {
    const char *name;
    int operands;
    OpForm form;
} OpInfo;

const OpInfo *op_info(Op op);
/* OP_NONE if no operation has this name. */
Op op_named(const char *name);

#endif
