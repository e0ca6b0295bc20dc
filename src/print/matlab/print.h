/* Routines of the dynamic IR as source that both MATLAB and Octave read. */
#ifndef ADJOIN_PRINT_MATLAB_PRINT_H
#define ADJOIN_PRINT_MATLAB_PRINT_H

#include "ir/dynamic.h"

/* Gives the variables of these routines distinct names, which no function that they call has. Parameters
 * and results get first choice. */
void name_variables(const List *routines);

void print_routine(GString *text, const Routine *routine);
const char *matlab_expression(const Expr *expr);

#endif
