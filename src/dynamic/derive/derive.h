/* Differentiates a specialised program. Its steps hold their linear maps already, so what is left is to find
 * the useful ones, and to run those forwards or backwards. */
#ifndef ADJOIN_DYNAMIC_DERIVE_DERIVE_H
#define ADJOIN_DYNAMIC_DERIVE_DERIVE_H

#include "dynamic/step.h"

typedef struct {
    const char *head_name;       /* "f" gives g_f, or rec_f and ret_f */
    const char *variable_prefix; /* of derivatives */
    bool is_inner;               /* is called from another derivative, whose globals it shares */
} Derivation;

/* The head's routines come first: its tangent, or its forward and backward sweeps. A wide tangent has a first
 * parameter, the number of directions. The forward sweep has a
 * last result, the tape, which is the backward one's first parameter. The derivative of a call that has none
 * raises an error when it is reached; that is reported as an error here if it always is, and otherwise as a
 * warning. */
List *derive(const Specialised *program, Derivation derivation, Diagnostics *diags);

#endif
