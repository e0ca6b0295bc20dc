/* Source text to the syntax tree. */
#ifndef ADJOIN_FRONT_FORTRAN_SYNTAX_PARSE_H
#define ADJOIN_FRONT_FORTRAN_SYNTAX_PARSE_H

#include "front/fortran/read.h"
#include "front/fortran/syntax/tree.h"

/* Reports every statement that is wrong, and goes on with the next. */
ParsedFile *parse_file(const FortranInput *input, Diagnostics *diags);

#endif
