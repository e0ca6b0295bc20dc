/* A temporary folder, and the processes that work in it. An interrupt ends the process at hand, and then the
 * command too, once the folder is gone. */
#ifndef ADJOIN_CLI_WORKSHOP_H
#define ADJOIN_CLI_WORKSHOP_H

#include "base/diagnostics.h"

/* The folder; NULL after reporting an error. */
const char *workshop_open(Diagnostics *diags);
void workshop_close(const char *folder);

typedef struct {
    const char *failure; /* how it ended; NULL if it succeeded */
    const char *output;  /* both its streams */
    bool has_started;
} Ending;

/* `words` (of strings) go to the program as they are, with no shell. It runs in the current folder. */
Ending workshop_run(const char *folder, const List *words);

#endif
