/* Lays the generated functions out in Fortran files, with whatever else they need, so that those link beside
 * the original's object files.
 *
 * A module that gains anything is copied from its text as NAME_diff, and so is each module that uses a copied
 * one. An external procedure that uses a copied module, or calls one that does, is copied as NAME_nodiff. Any
 * other passive procedure is called as it is. SAVE variables follow the rule of lower/link.h.
 */
#ifndef ADJOIN_LOWER_FORTRAN_LINK_LINK_H
#define ADJOIN_LOWER_FORTRAN_LINK_LINK_H

#include "lower/link.h"

/* Both return a List of Unit; NULL after reporting errors. */
List *link_fortran(const LinkInput *input);
/* The program itself, with its procedures printed from the IR wherever that says all that their text does. */
List *link_fortran_primal(const LinkInput *input);

#endif
