/* What Fortran declares of a generated routine, beside the types of its parameters. */
#ifndef ADJOIN_LOWER_INTERFACES_H
#define ADJOIN_LOWER_INTERFACES_H

#include "diff/shadows.h"
#include "diff/signature.h"

/* A head keeps its original's declared form as far as Tapenade's conventions do, and declares for itself what
 * those leave out of its parameters. The other functions, which only generated code calls, keep none. */
void settle_interfaces(const Signature *signature, Shadows *shadows, const List *functions);

#endif
