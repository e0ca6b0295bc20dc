/* Makes one program of a C program and a Fortran one, as a linker would. */
#ifndef ADJOIN_LOWER_LANGUAGES_JOIN_H
#define ADJOIN_LOWER_LANGUAGES_JOIN_H

#include "ir/ir.h"

/* Side by side, with nothing matched. */
Program *gather_programs(const Program *c, const Program *fortran);
/* Names are matched by binding label, or else as `name_`. A declaration whose definition is in the other
 * language becomes a bridge (see Function), and C's view of a variable becomes Fortran's. NULL after
 * reporting errors. */
Program *join_programs(const Program *c, const Program *fortran, Diagnostics *diags);

bool is_in_c(const Function *function);
/* What C calls it; NULL if it has no such name. */
const char *function_symbol(const Function *fortran);

#endif
