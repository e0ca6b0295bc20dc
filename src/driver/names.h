/* The name patterns that a job's options come to, and the names of its files. */
#ifndef ADJOIN_DRIVER_NAMES_H
#define ADJOIN_DRIVER_NAMES_H

#include "base/diagnostics.h"
#include "driver/driver.h"
#include "ir/unit.h"

/* For the names in one mode's code. Fortran's are kept in lower case. */
Naming mode_naming(const Job *job, Mode mode, bool is_for_fortran);
/* The same, with the routine pattern that stands for the whole output: both modes, or none. */
Naming output_naming(const Job *job, bool is_for_fortran);

const char *output_name(const Job *job, const Unit *unit);
/* Of the derivative of the include file at this path. */
const char *include_name(const Job *job, const char *path);
/* Of the file of messages. */
const char *log_name(const Job *job, const char *first_input);
/* False after reporting errors. */
bool require_distinct_names(const Job *job, const List *units, Diagnostics *diags);

#endif
