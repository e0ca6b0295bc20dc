/* A matrix is measured on entry, so the allocatables that the head lists must keep their sizes. Assigning to
 * a whole one reallocates it only if it does not fit, and that can be an error at run time instead. */
#ifndef ADJOIN_MATRIX_PINNING_H
#define ADJOIN_MATRIX_PINNING_H

#include "diff/signature.h"

/* If it returns true the program has changed, and must be analysed again. */
bool pin_listed_arrays(const Signature *signature, const Analysis *analysis);

/* Reports one that is still allocated or deallocated after that. */
void refuse_moving_arrays(const Signature *signature, const Analysis *analysis, Diagnostics *diags);

#endif
