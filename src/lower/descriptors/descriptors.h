/* Rewrites what came from Fortran into the part of the IR that C can say.
 *
 * A described pointer becomes a structure, passed by value:
 *
 *     struct array2_double { double *base; ptrdiff_t lower[2], extent[2], stride[2]; };
 *
 * where `base` is the first element, strides count elements, and an empty dimension starts at 1. A
 * polymorphic scalar is `base` and `type`. A procedure takes every scalar by address, as Fortran does, unless
 * it is a VALUE. A LOGICAL is an integer of its size. Verbatim text, but for STOP, has no translation.
 */
#ifndef ADJOIN_LOWER_DESCRIPTORS_DESCRIPTORS_H
#define ADJOIN_LOWER_DESCRIPTORS_DESCRIPTORS_H

#include "ir/unit.h"

/* `units` are all those of the output. False after reporting what C cannot say. */
bool lower_for_c(const List *units, const Program *program, Diagnostics *diags);

#endif
