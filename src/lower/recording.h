/* A head whose two sweeps are routines of their own, so that one recording serves many backward sweeps.
 *
 * Storage has been planned as for a callee, and so that the backward sweep neither reads nor restores what
 * the head leaves to its caller. What remains is to have the runtime put back all else that a sweep changes.
 */
#ifndef ADJOIN_LOWER_RECORDING_H
#define ADJOIN_LOWER_RECORDING_H

#include "storage/restore.h"

/* False after reporting what the head does that a recording cannot follow. */
bool can_record(const Signature *signature, const Analysis *analysis, Diagnostics *diags);
/* Tells the runtime of each block outside the workspace that a forward sweep allocates and a backward one
 * writes. */
void preserve_blocks(Function *forward, const Restoration *restoration);
/* Opens and closes both routines, once their code is final. */
void bracket_recording(const Signature *signature);

#endif
