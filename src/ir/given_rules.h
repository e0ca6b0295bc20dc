/* The derivatives that a source in C++ gives a routine under Clad's conventions. The shim includes this.
 *
 * Each comes behind an *adapter*. That takes the routine's parameters, and then the address of its result if
 * that holds reals and goes by value. A parameter that leads to reals is followed by its tangent, of the same
 * type, or by the address of its adjoint. Any other result is returned, though not by an adjoint.
 */
#ifndef ADJOIN_IR_GIVEN_RULES_H
#define ADJOIN_IR_GIVEN_RULES_H

#include <stdbool.h>

typedef enum {
    GIVEN_TANGENT,
    GIVEN_ADJOINT,
    GIVEN_ADDRESS, /* a tangent that only says where a result points */
    GIVEN_KINDS
} GivenKind;

typedef struct {
    const char *name;      /* NULL if there is no such rule */
    const char *wanted;    /* the signature that it should have had; NULL if it fits, and has an adapter */
    const bool *is_paired; /* for each of the adapter's values, whether a derivative follows */
    int result;            /* which of those leads to the result or a new object; -1 if none */
} GivenRule;

#endif
