/* Adjoint liveness: drops from the forward sweep whatever the gradient does not need.
 *
 * Input and output stay, and so does every change to state that a later call could depend on: all but the
 * varied reals that the caller can reach, which the interface leaves unspecified.
 *
 * It also serves the tangent behind a Hessian, which delivers everything but the gradient.
 */
#ifndef ADJOIN_STORAGE_LIVENESS_H
#define ADJOIN_STORAGE_LIVENESS_H

#include "diff/signature.h"

/* Runs right after linearising, while the analysis's labels still stand. */
void remove_needless_primal(const Signature *signature, const Activity *activity);

/* Whether the routine must leave this cell as the original would. */
bool must_be_delivered(const Signature *signature, const Activity *activity, const Cell *cell);

#endif
