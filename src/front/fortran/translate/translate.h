/* Resolved Fortran to IR. */
#ifndef ADJOIN_FRONT_FORTRAN_TRANSLATE_TRANSLATE_H
#define ADJOIN_FRONT_FORTRAN_TRANSLATE_TRANSLATE_H

#include "front/fortran/meaning/symbols.h"

Program *translate_program(const Meaning *meaning, Diagnostics *diags);

#endif
