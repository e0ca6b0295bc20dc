/* -context: makes a main program check the derivative of a head, wherever it calls that head.
 *
 * A *harness* has the head's own arguments. It makes their derivatives, gives those the kit's weights, calls
 * the derivative, and has the kit print one number. The head's callers call it in the head's place.
 */
#ifndef ADJOIN_CONTEXT_CONTEXT_H
#define ADJOIN_CONTEXT_CONTEXT_H

#include "diff/shadows.h"
#include "diff/signature.h"

/* Whether the inputs have a main program. */
bool has_main_program(const Program *program);

/* The set of a head's pointer parameters that lead to one element, as far as it uses them. It must be asked
 * while the analysis lasts. */
Map *lone_parameters(const Signature *signature, const Analysis *analysis);

/* For a head that is finished. Its `origin` is the head's. NULL after reporting an error. */
Function *make_harness(const Signature *signature, Shadows *shadows, Map *lone, Diagnostics *diags);

/* The same place, as one that can be assigned. */
Expr *assignable_place(Expr *place);

/* Changes the functions in C that lead to the heads. Returns the files that the output must then replace. The
 * Fortran linker does the same in the text of callers. */
List *call_harnesses(const Program *program, const List *harnesses);

#endif
