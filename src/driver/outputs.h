/* Chooses the linker for the languages of a job's inputs and outputs. */
#ifndef ADJOIN_DRIVER_OUTPUTS_H
#define ADJOIN_DRIVER_OUTPUTS_H

#include "lower/link.h"

/* A List of Unit, each ready for its printer; NULL after reporting errors. */
List *link_outputs(const LinkInput *input);

#endif
