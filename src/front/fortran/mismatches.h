/* Warns of arguments that do not agree with their dummies, or that overlap. A compiler can't see either
 * across files, and both usually run, so they are translated as they stand. */
#ifndef ADJOIN_FRONT_FORTRAN_MISMATCHES_H
#define ADJOIN_FRONT_FORTRAN_MISMATCHES_H

#include "front/fortran/meaning/symbols.h"

void report_mismatches(const Meaning *meaning, Diagnostics *diags);

#endif
