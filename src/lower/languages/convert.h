/* Output in another language than the source's. It stands alone: it has its own copy of every variable and
 * passive routine that it uses, and of each routine that sets those variables, as NAME_nodiff. */
#ifndef ADJOIN_LOWER_LANGUAGES_CONVERT_H
#define ADJOIN_LOWER_LANGUAGES_CONVERT_H

#include "lower/link.h"

/* Each returns a List of Unit; NULL after reporting errors. The Units in C have yet to go through
 * lower_for_c. */
List *link_c_as_fortran(const LinkInput *input);
List *link_fortran_as_c(const LinkInput *input);
/* Gives a program the names that it has in C, and a file for each variable. */
void name_for_c(const LinkInput *input);

/* Turns the COMMON blocks of Units in C into structures, whose members follow each other as theirs do. */
void define_structures(const List *units);
/* The same input, with a public copy of every linkable routine among its heads. */
LinkInput with_all_copies(const LinkInput *input);

#endif
