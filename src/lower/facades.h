/* Gives each head that comes from C++ the signature that its caller expects: see ir/facade.h.
 *
 *     double gas::f(const std::vector<double> &x, Model &m, int n)
 *     void gas::f_b(const std::vector<double> &x, std::vector<double> &xb, Model &m, Model &mb, int n, double
 * fb)
 */
#ifndef ADJOIN_LOWER_FACADES_H
#define ADJOIN_LOWER_FACADES_H

#include "ir/facade.h"
#include "lower/link.h"

/* Comes before linking, and makes those heads private. A List of Facade; NULL after reporting errors. */
List *plan_facades(const LinkInput *input);
/* Puts each in the Unit that defines its head. */
void place_facades(const List *facades, const List *units);

#endif
