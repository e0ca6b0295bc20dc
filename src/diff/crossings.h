/* Blocks of a library whose allocator is malloc only under a `proviso` (ir.h), such as Eigen's.
 *
 * Generated code always uses malloc for them. That is right for a block that it both makes and frees, so
 * each routine that shares one with another is written anew. If a block may pass to or from other code, the
 * output builds only where the proviso holds. When unsure, it takes a block to pass.
 */
#ifndef ADJOIN_DIFF_CROSSINGS_H
#define ADJOIN_DIFF_CROSSINGS_H

#include "diff/signature.h"

/* A dependent's seed is in the block that it has on entry, so a branch that would replace that block ends the
 * program instead. If it returns true the program has changed, and must be analysed again. */
bool forbid_resizing(const Analysis *analysis, const List *terminals);

/* Needs to know which routines are active. */
void guard_crossings(const Analysis *analysis);

#endif
