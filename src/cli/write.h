/* Puts a job's files on the disk: all of them, each whole, or none. */
#ifndef ADJOIN_CLI_WRITE_H
#define ADJOIN_CLI_WRITE_H

#include "base/diagnostics.h"
#include "driver/driver.h"

/* `folder` is NULL for the current one. False after reporting an error. */
bool require_output_folder(const char *folder, Diagnostics *diags);

/* A file that is replaced is kept as `name~`. Returns the paths to announce; NULL after reporting an error.
 */
List *write_outputs(const Outcome *outcome, const char *folder, Diagnostics *diags);

#endif
