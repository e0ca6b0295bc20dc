/* The C printer. */
#ifndef ADJOIN_PRINT_C_PRINT_H
#define ADJOIN_PRINT_C_PRINT_H

#include "ir/unit.h"

const char *print_c(const Unit *unit);

#endif
