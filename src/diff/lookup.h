/* Turns the names in a head into the program's routines and variables. */
#ifndef ADJOIN_DIFF_LOOKUP_H
#define ADJOIN_DIFF_LOOKUP_H

#include "diff/signature.h"

/* The routine that a head names, or a root of the call graph if `head` is NULL. NULL after reporting errors.
 */
Function *lookup_routine(const Program *program, const Head *head, Diagnostics *diags);

/* Fills in the signature's ports and their listed components; false after reporting errors. */
bool lookup_ports(Signature *signature, const Analysis *analysis, const Head *head, Diagnostics *diags);

#endif
