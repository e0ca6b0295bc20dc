/* Makes a head indifferent to what its derivative arguments and globals hold on entry, wherever the signature
 * says that this is ignored: tangents of what is not independent, adjoints of what is not dependent.
 *
 * What has a known extent is cleared on entry. For the rest, a reverse routine clears each element as the
 * forward sweep writes its primal, and a tangent routine clears each when it first meets it.
 */
#ifndef ADJOIN_DIFF_ENTRY_H
#define ADJOIN_DIFF_ENTRY_H

#include "diff/shadows.h"
#include "diff/signature.h"

/* The statements that open the head and, in reverse mode, that go between its sweeps and close it. */
typedef struct {
    Block *opening, *turn, *closing;
} Boundary;

/* Runs on linearised code. */
Boundary settle_boundary(const Signature *signature, const Activity *activity, Shadows *shadows);

#endif
