/* Which of the pointers that a head reaches hold something of its caller's, and so need a shadow on entry. */
#ifndef ADJOIN_MATRIX_GIVEN_H
#define ADJOIN_MATRIX_GIVEN_H

#include "diff/signature.h"

/* Sets Cell.is_given. Like the refusal below, it reads the statements, and so comes before differentiation.
 */
void mark_given_pointers(const Analysis *analysis);

/* Reports an argument that keeps memory of the head's from one call to the next, whose shadow nobody would.
 */
void refuse_kept_blocks(const Signature *signature, const Analysis *analysis, Diagnostics *diags);
/* The same for any block of an argument's that comes or goes, where the shadows are not the head's to free.
 */
void refuse_moving_blocks(const Signature *signature, const Analysis *analysis, Diagnostics *diags);

#endif
