/* Tapenade's notation for what to differentiate: `f(y)/(x)`. */
#ifndef ADJOIN_DRIVER_HEAD_H
#define ADJOIN_DRIVER_HEAD_H

#include "base/diagnostics.h"
#include "diff/request.h"

/* The Heads in one -head string; NULL after reporting an error. */
List *parse_heads(const char *text, Diagnostics *diags);

#endif
