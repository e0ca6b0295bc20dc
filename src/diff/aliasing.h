/* Finds the parameters that may lead to memory which a routine also reaches in another way.
 *
 * Fortran's compilers assume that there are none, and so may its programs: `call mul(x, x, y)` is valid
 * because `x` is only read. But its adjoint writes `xb` through two dummies.
 */
#ifndef ADJOIN_DIFF_ALIASING_H
#define ADJOIN_DIFF_ALIASING_H

#include "diff/shadows.h"
#include "diff/signature.h"

/* Runs on linearised code. Sets `may_overlap` on parameters, and `is_target` on the shadows of the globals
 * that they may overlap. */
void mark_overlapping_parameters(const Signature *signature, const Analysis *analysis, Shadows *shadows);

#endif
