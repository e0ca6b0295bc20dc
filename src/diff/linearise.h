/* Turns the active instances into their tangents, in place.
 *
 * Each active assignment gets a linear one beside it, and each pointer that may lead to active memory gets a
 * shadow that follows it:
 *
 *     p = &v[k];             p = &v[k];  pd = &vd[k];
 *     y = sin(*p) * b;       temp = sin(*p);  yd = *pd * cos(*p) * b + temp * bd;  y = temp * b;
 *
 * Shadows in memory start as zero. A call has its shadow arguments beside its arguments, and a result's
 * derivative is in `shadow`. New statements share the facts of the one they came from.
 */
#ifndef ADJOIN_DIFF_LINEARISE_H
#define ADJOIN_DIFF_LINEARISE_H

#include "diff/shadows.h"
#include "diff/signature.h"

void linearise(const Signature *signature, const Activity *activity, Shadows *shadows);

#endif
