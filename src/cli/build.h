/* Builds the program of -check, with the compilers and flags that the environment names. */
#ifndef ADJOIN_CLI_BUILD_H
#define ADJOIN_CLI_BUILD_H

#include "cli/installation.h"
#include "driver/driver.h"

typedef struct {
    const Installation *installation;
    const char *folder;
    Diagnostics *diags;
    List *objects;      /* the user's, which a second program shares; NULL until they are built */
    const char *output; /* of the compiler that has failed; may be NULL */
} Build;

/* The program's path; NULL after reporting an error. */
const char *build_check(Build *build, const Outcome *outcome);

#endif
