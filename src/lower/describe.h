/* The comment above a generated routine: what it does to each derivative argument, in plain words. */
#ifndef ADJOIN_LOWER_DESCRIBE_H
#define ADJOIN_LOWER_DESCRIBE_H

#include "diff/shadows.h"
#include "diff/signature.h"

const char *describe_head(const Signature *signature, const Analysis *analysis, const Shadows *shadows,
                          const Directions *directions);

typedef enum {
    PART_TANGENT,
    PART_TANGENTS /* for many directions */,
    PART_FORWARD,
    PART_BACKWARD,
    PART_RECORDING /* a head's forward sweep */
} Part;

const char *describe_callee(const Function *function, Part part);

#endif
