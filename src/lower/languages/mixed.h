/* Links the derivatives of a program from join_programs, each in its own file's language. They call each
 * other through BIND(C), and passive calls cross as they did in the source. */
#ifndef ADJOIN_LOWER_LANGUAGES_MIXED_H
#define ADJOIN_LOWER_LANGUAGES_MIXED_H

#include "lower/link.h"

/* A List of Unit; NULL after reporting errors. */
List *link_mixed(const LinkInput *input);
/* The part of a program that is in C, or the rest. */
Program *program_in(const Program *program, bool is_c);

#endif
