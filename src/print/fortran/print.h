/* A Unit as Fortran source. */
#ifndef ADJOIN_PRINT_FORTRAN_PRINT_H
#define ADJOIN_PRINT_FORTRAN_PRINT_H

#include "print/print.h"

const char *print_fortran(const Unit *unit, const RuntimeUse *use);

#endif
