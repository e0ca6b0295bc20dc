/* What a file for any arguments takes a parameter to be, from how the function uses it. A good guess spares
 * tests and calls at each step. The file tests it on entry, and a wrong one costs only a call of the
 * compiler. */
#ifndef ADJOIN_DRIVER_MATLAB_GUESSES_H
#define ADJOIN_DRIVER_MATLAB_GUESSES_H

#include "dynamic/kinds/kind.h"

Kind *guess_parameter(const Routine *routine, const Var *parameter);
/* A condition, as text, that holds where the guess is wrong. */
const char *test_against_guess(const Kind *guess);

#endif
