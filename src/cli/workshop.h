/* A temporary folder, and the processes that work in it. An interrupt ends the process at hand, and then the
 * command too, once the folder is gone. */
#ifndef ADJOIN_CLI_WORKSHOP_H
#define ADJOIN_CLI_WORKSHOP_H

#include "base/diagnostics.h"

/* The folder, which has this name if that is free. NULL after reporting an error. */
const char *workshop_open(const char *name, Diagnostics *diags);
void workshop_close(const char *folder);

typedef struct {
    const char *failure; /* how it ended; NULL if it succeeded */
    const char *output;  /* both its streams */
    bool has_started;
} Ending;

/* `words` (of strings) go to the program as they are, with no shell. It runs in the current folder. */
Ending workshop_run(const char *folder, const List *words);

/* Starts one with this process's streams, except that standard output goes to the file `printed` unless that
 * is NULL. Gives 0 after an interrupt or after reporting an error. */
GPid workshop_start(const List *words, const char *printed, Diagnostics *diags);
/* Gives the status as from waitpid. */
int workshop_wait(GPid process);

void refuse_program(const char *program, const char *cause, Diagnostics *diags);

#endif
