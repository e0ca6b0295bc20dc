/* MATLAB's operators, for the parser and the printer. */
#ifndef ADJOIN_FRONT_MATLAB_OPERATORS_H
#define ADJOIN_FRONT_MATLAB_OPERATORS_H

/* From the loosest binding to the tightest. Each associates to the left. */
typedef enum {
    LEVEL_LAMBDA,
    LEVEL_LAZY_OR,
    LEVEL_LAZY_AND,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_COMPARISON,
    LEVEL_RANGE,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_PREFIX,
    LEVEL_POWER,
    LEVEL_PRIMARY,
} Level;

typedef struct {
    const char *symbol;
    const char *function; /* NULL for the lazy ones */
    Level level;
    int operands;
} MatlabOperator;

/* A symbol comes before any that it starts with, and MATLAB's spelling before Octave's. A NULL one ends it.
 */
extern const MatlabOperator matlab_operators[];

/* NULL if no operator stands for this function. */
const MatlabOperator *operator_for(const char *function, int operands);

#endif
