/* Sources as Clang has parsed them, which are kept while a derivative is tried with ever more of them. */
#ifndef ADJOIN_CLI_COMPILE_PARSED_H
#define ADJOIN_CLI_COMPILE_PARSED_H

#include "cli/compile/invocation.h"
#include "driver/driver.h"
#include "front/c/read.h"

/* With the options of its own command and then the job's, and with the standard library of `compiler`. NULL
 * after reporting errors. */
SourceInput *parse_operand(const Operand *source, bool is_attached, const Invocation *compiler,
                           const Job *job, Diagnostics *diags);

/* Whether it has a definition for other sources to link to. */
bool parsed_defines(const SourceInput *input, const char *label);

/* These take a list of SourceInput. */

/* Parses again those that a job has found to be too much skimmed. True if there were any, and no errors. */
bool parse_in_full(const List *inputs, const Job *job, Diagnostics *diags);

/* The user's name for a function; NULL if none of them has it. */
const char *parsed_name(const List *inputs, const char *label);

/* The names of the user's classes through which the first one's requests may make virtual calls. */
List *dispatching_classes(const List *inputs);

#endif
