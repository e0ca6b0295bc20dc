/* The command's part of -check: see validate/validate.h. */
#ifndef ADJOIN_CLI_CHECK_H
#define ADJOIN_CLI_CHECK_H

#include "cli/installation.h"
#include "cli/options.h"

/* Prints what it finds. False after reporting errors, a mismatch among them. */
bool run_check(const Command *command, const Installation *installation, Diagnostics *diags);

#endif
