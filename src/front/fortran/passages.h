/* Keeps the text of each program unit, with what a linker must know to copy it. */
#ifndef ADJOIN_FRONT_FORTRAN_PASSAGES_H
#define ADJOIN_FRONT_FORTRAN_PASSAGES_H

#include "front/fortran/meaning/symbols.h"

/* Fills in the `passages` of each file. */
void keep_passages(const Meaning *meaning, const Program *program);

#endif
