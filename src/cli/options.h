/* The command line: Tapenade's options, a C compiler's, and a few of our own. */
#ifndef ADJOIN_CLI_OPTIONS_H
#define ADJOIN_CLI_OPTIONS_H

#include "base/diagnostics.h"
#include "driver/driver.h"
#include "validate/validate.h"

typedef struct {
    Job job;
    const char *output_folder; /* NULL for the current one */
    bool checks;
    Validation validation;
    const char *seed, *tolerance; /* as given; may be NULL */
    /* Each of these asks for a text in place of the job. */
    bool wants_help, wants_version, wants_cflags, wants_fflags, wants_libs, wants_matlab_path,
        wants_matlab_rules;
    const char *matlab_request; /* the file in which a MATLAB driver says what it wants; may be NULL */
    const List *compiler_words; /* what follows -compile; NULL without that */
    List *other_sources;        /* as given to -sources; may be NULL */
} Command;

/* `words` holds the arguments, without the program's name. NULL after reporting errors. */
Command *parse_command(const List *words, Diagnostics *diags);

/* In sections, since C limits the length of a string. NULL follows the last. */
extern const char *const command_help[];

#endif
