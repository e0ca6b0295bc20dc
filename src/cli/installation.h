/* Where the rest of adjoin is: found from the executable, so that an installation can be moved. */
#ifndef ADJOIN_CLI_INSTALLATION_H
#define ADJOIN_CLI_INSTALLATION_H

#include "base/diagnostics.h"

typedef struct {
    const char *executable, *shim;
    const char *runtime_headers, *runtime_programs;
    const char *matlab_path, *matlab_rules;
    const char *tapenade_home;          /* holds bin/tapenade and ADFirstAidKit/ */
    const char *cflags, *fflags, *libs; /* what builds generated code, quoted for a shell */
} Installation;

/* NULL after reporting an error. */
Installation *find_installation(Diagnostics *diags);

#endif
