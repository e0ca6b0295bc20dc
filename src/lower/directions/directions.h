/* Turns finished derivative code for one direction into code for many.
 *
 * Every number in a shadow becomes a *row*, with an element for each direction, and each run of assignments
 * to derivatives becomes one vector loop over the directions. Everything else runs once.
 */
#ifndef ADJOIN_LOWER_DIRECTIONS_DIRECTIONS_H
#define ADJOIN_LOWER_DIRECTIONS_DIRECTIONS_H

#include "diff/shadows.h"
#include "diff/signature.h"

/* `modes` has the Shadows of each mode. `functions` are the derivative routines of all the signatures' heads,
 * before lower_results. They are left with no derivative results. False after reporting errors. */
bool widen_directions(const Request *request, const Program *program, const List *modes,
                      const List *signatures, const List *functions, Diagnostics *diags);

#endif
