/* `adjoin -compile`: stands before a compiler's command, and has it compile the derivatives that its sources
 * ask for through Clad's header. */
#ifndef ADJOIN_CLI_COMPILE_COMPILE_H
#define ADJOIN_CLI_COMPILE_COMPILE_H

#include "cli/installation.h"
#include "cli/options.h"

/* Ends the process as the compiler ends, and so returns only after an error of adjoin's, which it has printed
 * or reported. Needs a deep stack. */
void run_compiler_command(const Command *command, const Installation *installation, Diagnostics *diags);

#endif
