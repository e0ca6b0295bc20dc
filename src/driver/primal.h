/* The program as it was read, for -p and -verify. */
#ifndef ADJOIN_DRIVER_PRIMAL_H
#define ADJOIN_DRIVER_PRIMAL_H

#include "ir/unit.h"

/* A Unit for each source file with its own definitions, or one for them all. NULL after reporting the
 * functions that the front end could not read. */
List *primal_units(const Program *program, bool single_unit, Diagnostics *diags);

/* Runs the IR's verifier on every function; false after reporting faults. */
bool verify_program(const Program *program, Diagnostics *diags);

#endif
