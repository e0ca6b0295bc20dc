/* The derivatives of include files: `g.inc` gives `g_b.inc`, if it declares anything that has a derivative.
 *
 * Each holds the original's text and then the new declarations. They are for drivers alone, since the other
 * outputs declare what they need for themselves.
 */
#ifndef ADJOIN_DRIVER_INCLUDES_H
#define ADJOIN_DRIVER_INCLUDES_H

#include "driver/driver.h"
#include "lower/link.h"

/* Adds them to the outcome's files, and all include files to its sources. `inputs` are SourceInputs, and
 * `linked` has been through its linker. */
void add_derivative_includes(const Job *job, const List *inputs, const LinkInput *linked, Outcome *outcome);

#endif
