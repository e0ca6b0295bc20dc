/* What the form of a real expression shows of its sign, NaNs and overflow aside. It looks through registers
 * to their definitions. */
#ifndef ADJOIN_ANALYSIS_SIGNS_H
#define ADJOIN_ANALYSIS_SIGNS_H

#include "ir/ir.h"

/* As a sum of squares and a constant above zero is. */
bool is_surely_positive(const Expr *expr);

#endif
