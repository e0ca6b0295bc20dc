/* Compilation databases: the compile_commands.json that CMake, Meson and Bear write. */
#ifndef ADJOIN_DRIVER_DATABASE_H
#define ADJOIN_DRIVER_DATABASE_H

#include "front/c/read.h"

/* A SourceInput for each entry of the database in `text`, in order, with paths that hold in the current
 * folder. NULL after reporting an error. */
List *parse_database(const char *path, const char *text, Diagnostics *diags);

#endif
