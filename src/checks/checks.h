/* Warnings about what is likely to be a mistake in the source, or to make its derivative meaningless.
 *
 * They change nothing, and take one walk over what the first analysis has found. When unsure they say
 * nothing. docs/messages.md describes each.
 */
#ifndef ADJOIN_CHECKS_CHECKS_H
#define ADJOIN_CHECKS_CHECKS_H

#include "analysis/activity.h"

void check_call_tree(const Activity *activity, Diagnostics *diags);

/* ---- What the files of this folder share ---- */

void check_assignment_before_use(const Analysis *analysis, Diagnostics *diags);

#endif
