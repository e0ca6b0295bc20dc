/* Removes the cost of C++'s abstractions, so that the analyses see what a C programmer would have written:
 *
 *     std::vector<double> v(n);                 double *v = malloc(n * sizeof(double));
 *     for (double &e : v)                       for (i = 0; i != n; i++)
 *         e = std::max(e, floor);                   v[i] = v[i] < floor ? floor : v[i];
 *
 * It takes functions whose gotos are structured, in any order, and needs no analysis. Each keeps its
 * signature and its results. When unsure it leaves code as it is, which costs only time.
 */
#ifndef ADJOIN_FRONT_C_DISSOLVE_DISSOLVE_H
#define ADJOIN_FRONT_C_DISSOLVE_DISSOLVE_H

#include "ir/ir.h"

/* Calls of any other function stay, as do those of one that `stays_whole`. */
void dissolve_abstractions(const List *functions);

#endif
