/* The terms of Clad's estimate of error, which are not quite those of -estimate-error (diff/roundings.h).
 *
 * Every function's parameters count, and so does what a call's result is assigned to. Temporaries, the
 * initialisers of arrays and the bodies in system headers do not, nor does a copy that drops digits.
 */
#ifndef ADJOIN_CLAD_TERMS_H
#define ADJOIN_CLAD_TERMS_H

#include "ir/stmt.h"

/* A copy of the function in which the terms are marked. It calls such copies too, which `copies` gains. */
Function *with_error_terms(Function *function, List *copies);

#endif
