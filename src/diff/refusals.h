/* The programs whose derivative would be wrong. Each check returns true after reporting errors. */
#ifndef ADJOIN_DIFF_REFUSALS_H
#define ADJOIN_DIFF_REFUSALS_H

#include "diff/signature.h"

/* Through a routine without source, a file, a pun or memory that can have no shadow. */
bool refuse_lost_derivatives(const Activity *activity, Diagnostics *diags);
/* Dependents for which a reverse routine's caller could give no seed. */
bool refuse_unseedable(const Signature *signature, const List *terminals, Diagnostics *diags);
/* Private pointers whose shadows nobody could set. */
bool refuse_hidden_workspaces(const List *terminals, Diagnostics *diags);
/* Copies of a union with active reals of two sizes, whose adjoints could only be added knowing which it
 * holds. */
bool refuse_mixed_copies(const Analysis *analysis, Diagnostics *diags);

#endif
