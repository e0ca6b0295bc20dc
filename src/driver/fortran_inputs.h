/* What a Fortran file's name and options say about how to read it. */
#ifndef ADJOIN_DRIVER_FORTRAN_INPUTS_H
#define ADJOIN_DRIVER_FORTRAN_INPUTS_H

#include "driver/driver.h"
#include "ir/ir.h"

/* `inputs` holds at least one SourceInput, all Fortran. NULL after reporting errors. */
Program *read_fortran_inputs(const Job *job, const List *inputs, Diagnostics *diags);

/* As gfortran has it, a name in capitals does. */
bool name_asks_for_preprocessor(const char *path);

#endif
