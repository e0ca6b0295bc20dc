/* Jobs on MATLAB source. */
#ifndef ADJOIN_DRIVER_MATLAB_MATLAB_H
#define ADJOIN_DRIVER_MATLAB_MATLAB_H

#include "base/diagnostics.h"
#include "driver/driver.h"

/* One from the command line. `heads` holds Heads. False after reporting errors. */
bool compile_matlab(const Job *job, const List *heads, Outcome *outcome, Diagnostics *diags);

/* One from the runtime's drivers, in the JSON that docs/architecture.md describes. It writes its own files,
 * and gives the reply; NULL after reporting an error. */
const char *answer_matlab_request(const char *request_file, const char *rules, Diagnostics *diags);

/* A line for each group of rules: its name, a colon, and the built-ins. */
const char *list_matlab_rules(const char *rules);

#endif
