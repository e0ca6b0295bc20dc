/* Turns the names in a head into the program's routines and variables. */
#ifndef ADJOIN_DIFF_LOOKUP_H
#define ADJOIN_DIFF_LOOKUP_H

#include "diff/signature.h"

/* The routine that a head names, or a root of the call graph if `head` is NULL. NULL after reporting errors.
 */
Function *lookup_routine(const Program *program, const Head *head, Diagnostics *diags);

/* Whether a name on the command line is this routine's. */
bool is_routine_name(const Function *function, const char *written);
/* With repeats. */
List *mentioned_functions(const Function *function);
/* The statements in a routine and in all that it reaches. */
int call_tree_size(Function *root);

/* Fills in the signature's ports and their listed components; false after reporting errors. */
bool lookup_ports(Signature *signature, const Analysis *analysis, const Head *head, Diagnostics *diags);
/* After that, names every port that holds reals in both lists. */
void list_all_reals(Signature *signature);

#endif
