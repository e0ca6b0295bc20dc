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

/* Runs on linearised code. Returns the statements that must open the head. */
Block *ignore_entry_derivatives(const Signature *signature, const Activity *activity, Shadows *shadows);

/* Whether all of a cell's elements can be named on entry. */
bool has_known_extent(const Cell *cell);

#endif
