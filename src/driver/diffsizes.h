/* Finds nbdirsmax, the length of the first dimension of the user's derivative arrays. */
#ifndef ADJOIN_DRIVER_DIFFSIZES_H
#define ADJOIN_DRIVER_DIFFSIZES_H

#include "driver/driver.h"
#include "ir/ir.h"

/* The job's directions, with the stride settled: by an option, by a DIFFSIZES file, or else by default.
 * Unless an option did it, the output is to check it against the DIFFSIZES that its compiler sees.
 */
Directions settle_directions(const Job *job, const Program *program, Diagnostics *diags);

#endif
