/* A Unit as Fortran source. */
#ifndef ADJOIN_PRINT_FORTRAN_PRINT_H
#define ADJOIN_PRINT_FORTRAN_PRINT_H

#include "ir/unit.h"

const char *print_fortran(const Unit *unit);

#endif
