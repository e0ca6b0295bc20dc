/* The kinds of a call's arguments, from the description that the runtime's drivers make of them. */
#ifndef ADJOIN_DRIVER_MATLAB_ARGUMENTS_H
#define ADJOIN_DRIVER_MATLAB_ARGUMENTS_H

#include "dynamic/kinds/kind.h"
#include "front/matlab/path.h"

#include <jansson.h>

/* `scopes` lists the files in which a handle was most likely made. */
const Kind *described_kind(const json_t *description, Path *path, const List *scopes, Diagnostics *diags);

/* A member's text, or NULL if it is absent or empty. */
const char *json_text(const json_t *object, const char *key);

#endif
