/* Tapenade's notation for what to differentiate: `f(y)/(x)`. */
#ifndef ADJOIN_DRIVER_HEAD_H
#define ADJOIN_DRIVER_HEAD_H

#include "base/diagnostics.h"
#include "diff/request.h"

/* The Heads in one -head string; NULL after reporting an error. */
List *parse_heads(const char *text, Diagnostics *diags);
/* Adds the variables of each -outvars and -vars string to every head's lists. With no head, it adds one for
 * the default routine. */
void add_listed_variables(List *heads, const List *dependents, const List *independents, Diagnostics *diags);

#endif
