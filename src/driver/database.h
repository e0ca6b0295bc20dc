/* Compilation databases: the compile_commands.json that CMake, Meson and Bear write. */
#ifndef ADJOIN_DRIVER_DATABASE_H
#define ADJOIN_DRIVER_DATABASE_H

#include "front/c/read.h"

typedef struct {
    const char *path,
        *folder; /* of the source, and where the command runs; both hold in the current folder */
    const List *words;
} RecordedCommand;

/* One for each entry of the database in `text`, in order. NULL after reporting an error. */
List *database_commands(const char *path, const char *text, Diagnostics *diags);

/* The same as SourceInputs. */
List *parse_database(const char *path, const char *text, Diagnostics *diags);

#endif
